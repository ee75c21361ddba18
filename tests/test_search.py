"""The scan of five to ten players, by sampling and search."""

import csv
import json
import math
import os

import pytest

from icmref import ruin
from icmref.compare import scans, search, shapes
from icmref.support.errors import InputError

PRIZES = [40, 25, 17, 11, 7]
SCAN = "compare --scan --players 5 --payouts 40,25,17,11,7"


@pytest.fixture
def little_effort(monkeypatch):
    """A search of about a dozen tables."""
    monkeypatch.setattr(search, "_RANDOM_TABLES", {5: 2, 6: 2})
    monkeypatch.setattr(search, "_FACTORS", ())
    monkeypatch.setattr(search, "_TIGHTENING", 2)
    monkeypatch.setattr(shapes, "_RATIOS", (0.25, 3.0))


@pytest.mark.parametrize(
    ("players", "chips", "is_searched"),
    [(3, 3000, False), (4, 200, False), (5, 50, False), (5, 51, True), (5, None, True), (6, 6, True), (10, None, True)],
)
def test_a_game_is_searched_only_if_it_is_too_large_to_walk(players, chips, is_searched):
    assert scans.is_searched(players, chips) == is_searched


def test_the_climb_leaves_a_poor_start_for_the_peak(little_effort, monkeypatch):
    monkeypatch.setattr(search, "_RANDOM_TABLES", {5: 0})
    monkeypatch.setattr(shapes, "_RATIOS", (0.06,))
    monkeypatch.setattr(search, "_FACTORS", (2.0, 2.0))
    (chance,) = ruin.scan(5, None, [1]).extremes
    # The walk of 50 chips has its largest difference, 0.0768, at 3/11/12/12/12.
    assert chance.size == pytest.approx(0.0768, abs=0.002 + chance.error)
    assert 4000 < chance.stacks[0] < 9000


def test_a_winner_is_valued_again_on_other_games(little_effort, monkeypatch):
    seeds = []

    def compare(*table, seed, **errors):
        seeds.append(seed)
        return ruin.compare(*table, seed=seed, **errors)

    monkeypatch.setattr(search, "compare", compare)
    found = ruin.scan(5, None, PRIZES)
    tables = found.search.tables
    assert set(seeds[:tables]).isdisjoint(seeds[tables:])
    for extreme in found.extremes:
        state = found.stacks.tolist().index(list(extreme.stacks))
        assert extreme.equity.error < 0.51 * found.search.equity_errors[state]


@pytest.mark.slow
def test_each_size_is_within_its_interval_of_a_closer_value(little_effort):
    found = ruin.scan(5, None, PRIZES)
    assert [extreme.measure for extreme in found.extremes] == ["chance", "equity", "relative equity"]
    for extreme in found.extremes:
        closer = ruin.compare(extreme.stacks, PRIZES, error=5e-4, seed=1)
        sizes = {
            "chance": max(abs(gap.difference) for gap in closer.places[0]),
            "equity": abs(closer.equities[0].difference),
            "relative equity": abs(closer.equities[0].relative),
        }
        assert extreme.size == pytest.approx(sizes[extreme.measure], abs=extreme.error)
        assert extreme.error < extreme.size / 20


def test_a_seed_gives_one_scan_on_any_number_of_cores(little_effort, monkeypatch):
    def scanned(cores, seed):
        monkeypatch.setattr(os, "cpu_count", lambda: cores)
        found = ruin.scan(5, None, [1], seed=seed)
        return found.ruin.tolist(), found.extremes

    assert scanned(1, seed=7) == scanned(3, seed=7) != scanned(3, seed=8)


def test_the_chips_only_set_the_unit(little_effort):
    (usual,) = ruin.scan(6, None, [1]).extremes
    (few,) = ruin.scan(6, 10, [1]).extremes
    assert few.size == usual.size
    assert sum(usual.stacks) == 100_000
    assert few.stacks == pytest.approx([stack / 10_000 for stack in usual.stacks])


def test_relative_equity_is_left_out_where_a_place_pays_nothing(little_effort):
    shares = []
    found = ruin.scan(5, None, [65, 35], progress=shares.append)
    assert [extreme.measure for extreme in found.extremes] == ["chance", "equity"]
    assert list(found.search.left_out) == ["relative equity", "relative chance"]
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_the_report_gives_intervals_and_says_that_it_is_no_proof(little_effort, cli, tmp_path):
    run = cli([*SCAN.split(), "--plot", tmp_path / "scan.svg"])
    assert run.status == 0
    assert all("±" in line for line in run.out.splitlines()[1:4])
    for words in ("Tried 9 tables of 5 players", "only set the unit", "Left out: relative chance", "no proof"):
        assert words in run.out
    picture = (tmp_path / "scan.svg").read_text(encoding="utf-8")
    for words in ("Largest in equity", "Largest in chance", "Error bars", "100k"):
        assert words in picture


def test_winner_take_all_is_scanned_and_drawn_by_chance_alone(little_effort, cli, tmp_path):
    line = "compare --scan --players 5 --chips 60 --payouts 1 --plot"
    run = cli([*line.split(), tmp_path / "scan.svg"])
    assert "Left out: equity, since with equal prizes" in run.out
    assert "Largest in equity" not in (tmp_path / "scan.svg").read_text(encoding="utf-8")


def test_rows_and_json_are_marked_as_sampled(little_effort, cli, tmp_path):
    answer = json.loads(cli([*SCAN.split(), "--seed", 3, "--json", "--csv", tmp_path / "scan.csv"]).out)
    rows = list(csv.DictReader((tmp_path / "scan.csv").read_text().splitlines()))
    assert (answer["accuracy"], answer["states"], answer["search"]["seed"]) == ("sampled", len(rows), 3)
    assert "no proof" in answer["search"]["caveat"]
    assert all(0 < extreme["error"] < extreme["size"] for extreme in answer["extremes"])
    assert {int(row["table"]) for row in rows} == set(range(1, answer["search"]["tables"] + 1))
    assert {row["accuracy"] for row in rows} == {"sampled"}
    # The first table is even, so everybody has a fifth of the pool.
    assert float(rows[0]["ruin_equity"]) == pytest.approx(20, abs=float(rows[0]["equity_error"]))
    lost_in_error = [row for row in rows if float(row["ruin_place_5"]) < float(row["error"])]
    assert {row["relative_place_5"] for row in lost_in_error} == {""}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--players 11", "from 3 to 10"),
        ("--players 4", "takes a number of chips"),
        ("--players 6 --chips 5", "from 6 to"),
        ("--players 6 --method markov", "uses method sampled"),
        ("--players 5 --chips 20 --method sampled", "uses method markov"),
        ("--players 6 --equity-error 1", "takes no --bet, --error or --equity-error"),
    ],
)
def test_a_scan_refuses_what_it_cannot_do(cli, flags, message):
    run = cli(f"compare --scan --payouts 2,1 {flags}")
    assert run.status == 2
    assert message in run.err


def test_a_search_refuses_a_negative_seed():
    with pytest.raises(InputError, match="the seed"):
        ruin.scan(6, None, PRIZES, seed=-1)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1])
def test_the_search_finds_what_the_walk_of_fifty_chips_does(seed):
    walked = ruin.scan(5, 50, PRIZES).extremes[:3]
    for found, by_walk in zip(ruin.scan(5, None, PRIZES, seed=seed).extremes, walked, strict=True):
        # The walk's stacks move in fiftieths, so it can miss a peak by a little.
        assert found.size == pytest.approx(by_walk.size, rel=0.02)
        assert found.stacks[0] / shapes.CHIPS == pytest.approx(by_walk.stacks[0] / 50, abs=0.03)


def test_a_relative_difference_is_blank_unless_ruin_is_over_ten_times_its_error(little_effort):
    rows = list(ruin.scan(6, None, [40, 25, 15, 10, 6, 4]).rows())
    for row in rows:
        by_icm, by_ruin = row["icm_place_2"], row["ruin_place_2"]
        wanted = by_icm / by_ruin - 1 if by_ruin > 10 * row["error"] else math.nan
        assert row["relative_place_2"] == pytest.approx(wanted, nan_ok=True)
    assert {math.isnan(row["relative_place_2"]) for row in rows} == {False, True}
