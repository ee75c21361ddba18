"""Every model beside the solved tournament: `compare --scan --model tournament` and `scan_tournament`."""

import csv
import json
from functools import cache

import numpy as np
import pytest

from icmref import engine, reference, ruin, scan_tournament
from icmref.model.tournament_scan import Distance
from tests.future.programs import one_hand_earlier

TWO = {"stacks": [4, 3], "blinds": [1, 2], "payouts": [1]}
THREE = {"stacks": [2, 2, 2], "blinds": [1, 1], "payouts": [50, 30, 20]}
PUBLISHED = {"stacks": [4500] * 3, "blinds": [300, 600], "payouts": [50, 30, 20]}
SCAN = "compare --scan --model tournament"
HEADS_UP = f"{SCAN} --players 2 --chips 7 --blinds 1,2 --payouts 1 --depth 2"


def by_programs(levels):
    """The chances of TWO's seats, as [the small blind's chips - 1][seat], if ICM follows hands at these levels."""
    values = np.arange(8) / 7
    for level in reversed(levels):
        values = one_hand_earlier(values, level)
    return np.array([values, 1 - values]).T[1:-1]


@cache
def heads_up_for_ever():
    """Each hand ends most of these games, so 16 are as good as all."""
    return by_programs([(1, 2, 0)] * 16)


@pytest.fixture(scope="module")
def three():
    return scan_tournament(THREE, depth=1)


def test_heads_up_errors_are_those_of_linear_programs(cli):
    found = json.loads(cli(f"{HEADS_UP} --json").out)
    names = [(each["model"], each["depth"]) for each in found["models"]]
    still = [(model, None) for model in ("icm", "weitzman", "weitzman-shared", "ruin")]
    assert (names, found["states"], found["accuracy"]) == ([*still, ("fgs", 1), ("fgs", 2)], 6, "estimated")
    for each in found["models"]:
        # Heads-up, each model that plays no hand gives a share of the chips.
        differences = by_programs([(1, 2, 0)] * (each["depth"] or 0)) - heads_up_for_ever()
        largest = each["largest"]
        assert each["mean"]["size"] == pytest.approx(np.abs(differences).mean(), abs=2e-7)
        assert largest["size"] == pytest.approx(differences.max(), abs=2e-7)
        named = differences[int(largest["stacks"][0]) - 1, found["seats"].index(largest["seat"])]
        assert largest["value"] - largest["solved"] == pytest.approx(named, abs=2e-7) == largest["size"]
    assert [each["mean"]["ranks"] for each in found["models"]] == [[3, 6]] * 4 + [[2, 2], [1, 1]]


def test_the_first_hand_is_at_the_spots_blinds_and_the_levels_follow():
    found = scan_tournament(TWO | {"levels": [[1, 1, 1], [1, 2, 0]]}, depth=3)
    levels = [(1, 2, 0), (1, 1, 1), (1, 2, 0)]
    for depth in (1, 2, 3):
        assert found.fit("fgs", depth).values == pytest.approx(by_programs(levels[:depth]), abs=2e-7)
    at_third_hand = np.r_[0, heads_up_for_ever()[:, 0], 1]
    true = one_hand_earlier(one_hand_earlier(at_third_hand, levels[1]), levels[0])
    assert found.solved[:, 0] == pytest.approx(true[1:-1], abs=2e-7)


def test_three_players_are_scanned_at_every_state_under_each_model(three):
    states = [[first, second, 6 - first - second] for first in range(1, 5) for second in range(1, 6 - first)]
    assert three.stacks.tolist() == states
    prizes = THREE["payouts"]
    for model, equities in {
        "icm": lambda stacks: reference.icm(stacks, prizes),
        "weitzman": lambda stacks: reference.malmuth_weitzman(stacks, prizes),
        "weitzman-shared": lambda stacks: reference.malmuth_weitzman(stacks, prizes, shared=True),
        "ruin": lambda stacks: ruin.solve(stacks, "conformal", payouts=prizes).equities,
    }.items():
        true = np.array([equities(stacks) for stacks in states], float)
        distances = np.abs(true - three.solved)
        fit = three.fit(model)
        assert fit.values == pytest.approx(true, abs=1e-8)
        assert (fit.mean.size, fit.largest.size) == pytest.approx((distances.mean(), distances.max()))
        assert distances[fit.state, fit.seat] == pytest.approx(distances.max())


def test_depth_1_is_what_the_solver_of_one_hand_gives_under_icm(three):
    fit = three.fit("fgs", 1)
    for stacks in ([2, 2, 2], [3, 1, 2]):
        state = three.stacks.tolist().index(stacks)
        true = engine.nash(THREE | {"stacks": stacks}).equities
        assert fit.values[state] == pytest.approx(true, abs=fit.errors[state])
        assert fit.errors[state] < np.abs(three.fit("icm").values[state] - true).max() / 2


def test_models_within_their_errors_share_their_ranks():
    everyone = [Distance(1, 0.1), Distance(1.15, 0.1), Distance(1.3, 0.1), Distance(2, 0.1)]
    assert [each.ranks_among(everyone) for each in everyone] == [(1, 2), (1, 3), (2, 3), (4, 4)]


def test_rounding_is_no_finding(cli):
    """The blinds put both all in until one has won, so a share of the chips is right."""
    lines = cli(f"{SCAN} --players 2 --chips 10 --blinds 100,200 --payouts 65,35 --depth 1").out.splitlines()
    assert [line.split()[-6:] for line in lines[3:8]] == [["~0.0000", "0.0001", "1-5"] * 2] * 5


def test_the_rows_hold_every_seat_at_every_state(cli):
    run = cli(f"{HEADS_UP} --csv -")
    rows = list(csv.DictReader(run.out.splitlines()))
    assert (len(rows), "Note: odd chips" in run.err) == (6 * 6 * 2, True)
    by_depth = {"": by_programs([]), "1": by_programs([(1, 2, 0)]), "2": by_programs([(1, 2, 0)] * 2)}
    for row in rows:
        place = int(row["stack_1"]) - 1, int(row["seat"]) - 1
        value, solved = by_depth[row["depth"]][place], heads_up_for_ever()[place]
        shown = [float(row[column]) for column in ("value", "solved", "difference")]
        assert shown == pytest.approx([value, solved, value - solved], abs=2e-7)
        assert row["position"] == ("SB", "BB")[place[1]]


def test_a_spots_file_gives_the_game_and_what_is_not_used_is_named(cli, tmp_path):
    file = tmp_path / "spot.json"
    file.write_text(json.dumps(TWO | {"dead": "As"}))
    from_file = json.loads(cli([*SCAN.split(), file, "--depth", 2, "--json"]).out)
    assert from_file["models"] == json.loads(cli(f"{HEADS_UP} --json").out)["models"]
    assert "does not use the spot's dead" in from_file["notes"][-1]


def test_the_plot_names_each_model_and_seat(cli, tmp_path):
    line = f"{SCAN} --chips 6 --blinds 1,1 --payouts 50,30,20 --depth 1 --plot"
    assert cli([*line.split(), tmp_path / "scan.svg"]).status == 0
    picture = (tmp_path / "scan.svg").read_text(encoding="utf-8")
    labels = ("shared Malmuth-Weitzman", "FGS at depth 1", "ICM's range", "chips of BTN", "chips of BB")
    assert [label for label in labels if label not in picture] == []


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--blinds 1,2 --payouts 2,1", "pass --chips"),
        ("--chips 7 --payouts 2,1", "needs its blinds"),
        ("--chips 7 --blinds 1,2", "needs payouts"),
        ("--chips 7 --blinds 1,2 --payouts 2,2,2", "every place pays the same"),
        ("--chips 7 --blinds 1,2 --payouts 2,1 --players 4", "from 2 to 3"),
        ("--stacks 5,5,5,5 --blinds 1,2 --payouts 2,1", "2 or 3 players"),
        ("--stacks 4,3 --chips 7 --blinds 1,2 --payouts 2,1", "not both"),
        ("--chips 7 --blinds 1,2 --payouts 2,1 --depth 21", "from 0 to 20"),
        ("--chips 7 --blinds 1,2 --payouts 2,1 --seed 1 --every-hand", "takes no --every-hand or --seed"),
        ("--chips 7 --blinds 1,2 --payouts 2,1 --plot scan.txt", "ends in .png"),
    ],
)
def test_a_game_that_cannot_be_scanned_is_refused(cli, flags, cause):
    run = cli(f"{SCAN} {flags}")
    assert (run.status, run.out) == (2, "")
    assert cause in run.err


@pytest.mark.slow
def test_the_game_of_ganzfried_and_sandholm():
    """Their figures, as near as docs/published.md says that ours are."""
    found = scan_tournament(PUBLISHED, depth=0)
    icm = found.fit("icm")
    assert len(found.stacks) == 946
    assert icm.mean.size == pytest.approx(0.37, abs=0.015)
    assert icm.largest.size == pytest.approx(2.99, abs=0.115)
    assert (found.stacks[icm.state].tolist(), found.spot.seats[icm.seat]) == ([300, 12300, 900], "BB")
    assert found.exploitability < 0.0488
