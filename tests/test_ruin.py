import csv
import json
import os
import select
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction as F
from functools import partial
from pathlib import Path

import numpy as np
import pandas
import pytest
from hypothesis import given

import icmref
from icmref import InputError, reference, ruin
from icmref.conformance import golden
from icmref.report import plots
from icmref.support import progress
from tests import strategies

PRIZES = [50, 30, 20]


@pytest.mark.parametrize(
    ("stacks", "options", "method", "bet"),
    [
        ([3, 2, 1], {}, "exact", 1),
        ([25, 87, 88], {}, "markov", 1),
        ([16_900_000, 30_100_000, 81_700_000], {}, "conformal", None),
        ([16_900_000, 30_100_000, 81_700_000], {"bet": 400_000 // 4}, "markov", 100_000),
        (["0.5", "1.5", 1], {}, "conformal", None),
        (["0.5", "1.5", 1], {"bet": "0.5"}, "exact", F(1, 2)),
        ([400, 300, 200, 100], {}, "fem", None),
        ([500, 400, 300, 200, 100], {"error": 0.05}, "sampled", None),
        ([10, 20, 30], {"digits": 30}, "markov", 1),
        ([1, 1, 1, 2, 2, 2, 3], {}, "exact", 1),
        ([10**9, 0, 3], {}, "exact", 1),
    ],
)
def test_the_best_method_that_fits_is_chosen_and_named(stacks, options, method, bet):
    found = ruin.solve(stacks, **options)
    assert (found.method, found.bet) == (method, bet)


@given(strategies.stacks(largest=2), strategies.payouts(falling=False))
def test_two_players_equal_icm(stacks, payouts):
    assert ruin.solve(stacks, payouts=payouts).equities == reference.icm(stacks, payouts)


def test_zero_stacks_follow_the_icm_convention():
    found = ruin.solve([0, 2, 1, 1, 0], payouts=[50, 30, 20, 6, 2])
    assert found.places[:2] == [[0, 0, 0, F(1, 2), F(1, 2)], [F(1, 2), F(5, 14), F(1, 7), 0, 0]]
    assert found.equities[:2] == [4, F(270, 7)]
    assert ruin.solve([0, 3, 1], payouts=PRIZES, zero_stacks="paid").equities == [0, 45, 35]
    assert ruin.solve([0, 3, 0], orders=True).orders == {(0, 2, 1): F(1, 2), (2, 0, 1): F(1, 2)}


@pytest.mark.parametrize("digits", [None, 1, 7, 50])
def test_the_stated_errors_include_the_last_rounding(digits):
    found = ruin.solve([5, 7, 11], "markov", payouts=PRIZES, digits=digits, orders=True)
    true = ruin.solve([5, 7, 11], "exact", payouts=PRIZES, orders=True)
    exact = np.vectorize(F)
    assert np.abs(exact(found.places) - true.places).max() <= F(found.error) < F(1, 10 ** (digits or 16))
    assert np.abs(exact(found.equities) - true.equities).max() <= F(found.equity_error)
    assert max(abs(F(found.orders[order]) - chance) for order, chance in true.orders.items()) <= F(found.error)


def test_an_error_too_small_for_a_double_is_still_stated():
    assert 0 < ruin.solve([1, 2, 3], "conformal", digits=400).error < Decimal("1e-400")


def test_a_sampled_equitys_interval_covers_the_closed_form():
    found, true = (ruin.solve([25, 87, 88], method, payouts=PRIZES) for method in ("sampled", "conformal"))
    assert found.accuracy == "sampled"
    assert np.abs(np.subtract(found.equities, true.equities)).max() <= found.equity_error < 1e-3


def test_the_readmes_table_has_the_values_of_an_earlier_independent_sampler():
    # They are from a walk on spheres with other controls, and have standard errors under 80.
    earlier = [4195521, 4008338, 3409754, 3185331, 2700345, 2504238, 2451366, 1610765, 1367273]
    table = icmref.load(Path(__file__).parents[1] / "docs/examples/final-table.csv")
    found = ruin.solve(table.stacks, payouts=table.payouts)
    assert found.equities == pytest.approx(earlier, abs=4 * 80)
    assert found.equity_error < 2e-5 * table.pool
    assert found.error < 5e-3 / 4
    assert sum(found.equities) == pytest.approx(table.pool, rel=1e-14)


@pytest.mark.parametrize(
    ("stacks", "payouts", "share_of_pool"),
    [
        ([900, 50, 30, 10, 10], [40, 25, 16, 11, 8], 3e-5),
        ([500, 300, 250, 200, 150, 100], [1, 1, 1, 1], 2.5e-4),
        ([9600, 200, 100, 100], [1, 1, 1], 3e-5),
        ([3000, 3000, 3000, 30], [1, 1], 3e-5),
        ([10**9, 4, 2, 1], [0, 1], 3e-5),
    ],
)
def test_default_equities_are_narrow(stacks, payouts, share_of_pool):
    found = ruin.solve(stacks, payouts=payouts)
    assert found.equity_error <= share_of_pool * sum(payouts)
    assert found.error <= 1e-3


@pytest.mark.parametrize(
    ("asked", "error", "equity_error"),
    [("--error 0.2%", 2e-3, 1), ("--equity-error 0.05", 1, 0.05), ("--equity-error 0,05% --error 0,002", 2e-3, 0.05)],
)
def test_sampling_goes_on_to_the_errors_that_are_asked_for(cli, asked, error, equity_error):
    line = "ruin --stacks 50,30,25,20,15,10 --payouts 25,25,25,25 --method sampled --json"
    found = json.loads(cli(f"{line} {asked}").out)
    # The stricter of the two is met, and not by much.
    assert 0.5 < max(found["error"] / error, found["equity_error"] / equity_error) <= 1


def test_busted_players_stand_beside_a_sampled_table():
    found = ruin.solve([25, 0, 87, 88], "sampled", payouts=[*PRIZES, 7], error=0.01)
    true = ruin.solve([25, 87, 88], "conformal", payouts=PRIZES).equities
    assert found.equities[1] == 7
    assert np.delete(found.equities, 1) == pytest.approx(true, abs=found.equity_error)


def test_a_batch_gives_what_each_table_gives_alone():
    tables = [[2, 1, 1], [500, 400, 300, 200, 100], [3, 1]]
    payouts = [PRIZES, [9, 5, 3, 1], [4]]
    alone = [ruin.solve(stacks, payouts=paid, error=0.01) for stacks, paid in zip(tables, payouts, strict=True)]
    told = []
    assert ruin.solve(tables, payouts=payouts, error=0.01, progress=told.append) == alone
    assert told == [0, 1 / 3, 2 / 3, 1]
    for block in (np.array([[2, 1, 1], [1, 2, 1]]), pandas.DataFrame([[2, 1, 1], [1, 2, 1]])):
        assert [found.equities[0] for found in ruin.solve(block, payouts=PRIZES)] == [F(270, 7), F(215, 7)]


def test_the_protocol_takes_one_table_a_request(cli):
    assert "one table's" in cli("serve", '{"id": 1, "op": "ruin", "input": {"stacks": [[2, 1, 1]]}}').out


@pytest.mark.parametrize("name", ["exact", "markov", "conformal"])
def test_another_method_confirms_every_golden_case(name):
    for case in golden.load():
        if case["op"] == "ruin" and case["input"].get("method") == name:
            stacks, stored = case["input"]["stacks"], np.array(case["decimal"]["places"], float)
            total = sum(map(F, stacks))
            if name == "markov" and total > (20 if len(stacks) > 3 else 60):
                continue  # Past `exact`; the tests of fem/ hold these to published figures and to the limit.
            other = ruin.solve(stacks, {"exact": "markov", "markov": "exact", "conformal": "fem"}[name])
            assert np.abs(np.array(other.places, float) - stored).max() <= other.error + 2e-16, case["id"]


@pytest.mark.parametrize(
    ("stacks", "options", "message"),
    [
        ([25, 87, 88], {"method": "exact"}, "takes 3 players to 80 chips, not 200; method markov fits"),
        ([10**9] * 3, {"method": "markov"}, "to 3,000 chips, not 3,000,000,000; method conformal fits"),
        ([10**9] * 4, {"method": "conformal"}, "takes 3 players; method fem fits"),
        ([10**9] * 5, {"method": "fem"}, "takes 3 or 4 players; method sampled fits"),
        ([1] * 7, {"method": "markov"}, "at most 6 players; method exact fits"),
        ([0.5, 1, 1], {"method": "exact"}, "whole number of bets; method conformal fits"),
        ([10**6] * 3, {"bet": 10}, "choose a larger bet"),
        (
            [1000] * 3,
            {"method": "markov", "digits": 1000},
            "cannot give 1000 digits at this size; method conformal fits",
        ),
        ([10**6] * 4, {"digits": 30}, "no method gives 30 digits"),
        (range(100, 110), {"equity_error": "0.0001%", "payouts": [1] * 5}, "would take about"),
        # A typical table with these prizes would take a fortieth as long.
        ([10**6] + [1] * 9, {"equity_error": "0.0003%", "payouts": [1] * 9}, "would take about"),
        ([range(100, 110)] * 200, {"error": 1e-4}, "sampling 200 tables would take"),
        ([4, 6, 7], {"equity_error": 1}, "needs payouts"),
        ([4, 6, 7], {"equity_error": 2e-5, "payouts": PRIZES}, "at least 0.0001, a millionth of the pool"),
        ([[4, 6, 7], [4, -6]], {}, "table 2: stack 2 is negative"),
        ([[4, 6, 7], [4, 6]], {"payouts": [PRIZES] * 3}, "2 tables, but 3 lists of payouts"),
        ([[4, 6, 7], 4], {}, "stack 1"),
        ([1] * 11, {}, "at most 10 players"),
        ([1] * 5, {"orders": True}, "at most 4 players"),
        ([4, 6, 7], {"bet": 2}, "stack 3 is not a whole number of bets"),
        ([4, 6, 7], {"bet": 0}, "the bet is zero"),
        ([4, 6, 7], {"bet": 1, "method": "fem"}, "takes no bet"),
        ([4, 6, 7], {"method": "guess"}, "unknown method"),
        ([4, 6, 7], {"error": 1e-9}, "at least 0.0001"),
        ([4, 6, 7], {"seed": -1}, "the seed must be"),
        ([4, 6, -7], {}, "stack 3 is negative"),
    ],
)
def test_a_size_past_a_limit_is_refused_with_a_way_out(stacks, options, message, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    with pytest.raises(InputError, match=message):
        ruin.solve(stacks, **options)


def test_the_scan_finds_wikipedias_states_and_the_corrected_percentages():
    chance, equity, relative_equity, relative_chance = ruin.scan(3, 200, PRIZES).extremes
    assert chance.stacks == equity.stacks == (25, 87, 88)
    assert (relative_equity.stacks, relative_chance.stacks) == ((21, 89, 90), (198, 1, 1))
    assert chance.places[1].relative == pytest.approx(0.2275, abs=5e-5)
    assert relative_equity.places[1].relative == pytest.approx(0.2634, abs=5e-5)
    assert relative_equity.size == pytest.approx(0.01447, abs=5e-6)
    assert relative_chance.size == pytest.approx(43.08, abs=5e-3)
    assert equity.equity.ruin == pytest.approx(25.33408007, abs=5e-9)


def test_a_winner_take_all_scan_has_no_extreme_equity():
    assert [extreme.measure for extreme in ruin.scan(3, 20, [100]).extremes] == ["chance", "relative chance"]


def test_a_difference_within_its_error_is_marked(cli):
    even, uneven = (
        cli(f"compare --stacks {stacks} --payouts 50,30,20 --method sampled").out for stacks in ("5,5,5", "25,87,88")
    )
    # First place is known, and even stacks leave the models nothing to differ on.
    assert [line.split()[-1] for line in even.splitlines()[1:3]] == ["0.00%", "~"]
    assert uneven.splitlines()[2].endswith("%")


def test_a_large_comparison_ends_with_the_equities(cli):
    rows = cli("compare --stacks 1,1,1,1,2 --payouts 50,30,20").out.split("\n\n")[1].splitlines()[1:]
    assert [row.split()[:3] for row in rows] == [[str(seat), f"({1 + seat // 5})", "equity"] for seat in range(1, 6)]


def test_a_comparison_subtracts_ruin_from_icm():
    found = ruin.compare([2, 1, 1], PRIZES)
    assert found.places[0][2].difference == pytest.approx(1 / 6 - 1 / 7)
    assert found.places[0][2].relative == pytest.approx(1 / 6)
    assert found.equities[0].difference == pytest.approx(115 / 3 - 270 / 7)


def test_a_relative_difference_is_withheld_when_ruin_is_lost_in_its_error():
    assert ruin.compare([198, 1, 1], PRIZES, "sampled", error=0.02).places[0][2].relative is None


def test_json_and_the_protocol_give_the_same_result(cli):
    printed = json.loads(cli("ruin --stacks 2,1,1 --orders --json").out)
    served = cli("serve", '{"id": 1, "op": "ruin", "input": {"stacks": [2, 1, 1], "orders": true}}')
    assert json.loads(served.out)["result"] == printed
    assert (printed["places"][0], printed["method"], printed["error"]) == (["1/2", "5/14", "1/7"], "exact", 0)
    assert printed["orders"]["1,2,3"] == "1/14"
    assert json.loads(cli("compare --stacks 2,1,1 --payouts 1 --json").out)["places"][0][2]["ruin"] == 1 / 7


def test_a_scan_exports_every_state(cli, tmp_path):
    run = cli(["compare", "--scan", "--chips", 4, "--payouts", "50,30,20", "--csv", tmp_path / "scan.csv", "--json"])
    rows = {row["stack_1"]: row for row in csv.DictReader((tmp_path / "scan.csv").read_text().splitlines())}
    assert json.loads(run.out)["states"] == len(rows) == 2
    assert float(rows["2"]["ruin_place_3"]) == pytest.approx(1 / 7)
    assert float(rows["2"]["icm_equity"]) == pytest.approx(115 / 3)


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("compare --scan --chips 40 --payouts 5,3,2 --plot", "A has all 40"),
        ("compare --scan --chips 3 --payouts 2,1 --plot", "A has all 3"),
        ("compare --scan --players 4 --chips 24 --payouts 4,3,2,1 --plot", "the others hold"),
        ("compare - --plot", "$a_{$"),
        ("ruin --stacks 1,2,3 --mesh", "144 cells"),
        ("ruin --stacks 1,2,3,4 --mesh", "2,197 cells"),
    ],
)
def test_pictures(cli, tmp_path, line, text):
    run = cli([*line.split(), tmp_path / "picture.svg"], "player,chips,prize\n$a_{$,2,5\n李,1,3\nC,1,2\n")
    assert (run.status, run.err) == (0, "")
    assert text in (tmp_path / "picture.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare --stacks 1,2,3 --payouts 1 --plot x.gif", "ends in .png"),
        ("compare --scan --payouts 1", "a scan takes"),
        ("compare --scan --chips 9", "needs --payouts"),
        ("compare --scan --chips 9 --payouts 0", "no place pays"),
        ("compare --scan --players 4 --chips 9999999999 --payouts 1", "from 4 to 200"),
        ("compare --stacks 1,2,3 --payouts 1 --chips 5", "go with --scan"),
        ("ruin --stacks 1,2 --mesh x.png", "3 or 4 live players"),
    ],
)
def test_bad_flags(cli, line, message):
    run = cli(line)
    assert (run.status, message in run.err) == (2, True)


def test_a_missing_extra_gets_a_hint(cli, monkeypatch):
    monkeypatch.setattr(plots.canvas, "find_spec", lambda name: None)
    assert "pip install matplotlib" in cli("compare --stacks 1,2,3 --payouts 1 --plot x.png").err


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_long_solve_shows_progress_on_a_terminal():
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "icmref", "ruin", "--stacks", "1,2,3,4,5,6,7", "--error", "2e-4", "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ) as process:
        os.close(theirs)
        shown = b""
        while b"Solving" not in shown and select.select([ours], [], [], 30)[0]:
            shown += os.read(ours, 1000)
        process.terminate()
        assert (b"Solving" in shown, process.stdout.read()) == (True, b"")
    os.close(ours)


def test_the_sampler_takes_over_where_the_elements_are_too_rough(monkeypatch):
    monkeypatch.setattr("fem.elements._ERROR_FLOOR", {4: 0.03})
    solve = partial(ruin.solve, [400, 300, 200, 100], payouts=PRIZES)
    assert [solve(error=error).method for error in (0.04, 0.02)] == ["fem", "sampled"]
    assert [solve(equity_error=error).method for error in (4, 2)] == ["fem", "sampled"]


@pytest.mark.parametrize(
    ("call", "task"),
    [
        (partial(ruin.solve, [25, 87, 88], "markov"), "Solving gambler's ruin"),
        (partial(ruin.solve, [25, 87, 88], "fem"), "Solving gambler's ruin"),
        (partial(ruin.solve, [25, 87, 88], "sampled"), "Solving gambler's ruin"),
        (partial(ruin.compare, [25, 87, 88], PRIZES), "Solving gambler's ruin"),
        (partial(ruin.scan, 3, 40, PRIZES), "Scanning"),
    ],
)
def test_a_listener_hears_progress_unasked_and_a_callback_hears_the_same(call, task):
    heard, told = [], []
    with progress.heard_by(progress.Listener(advance=lambda *report: heard.append(report))):
        call()
    call(progress=told.append)
    assert heard == [(task, share) for share in told]
    assert told == sorted(told)
    assert 0 <= told[0] <= told[-1] <= 1
    assert told[-1] > 0


def test_a_callback_leaves_the_listener_in_place():
    heard, told = [], []
    with progress.heard_by(progress.Listener(advance=lambda task, share: heard.append(share))):
        ruin.solve([25, 87, 88], "sampled", progress=told.append)
    assert heard == told
    assert told[-1] == 1


def test_a_small_solution_shows_its_values():
    assert repr(ruin.solve([3, 1], payouts=[4])) == (
        "Solution(places=[[3/4, 1/4], [1/4, 3/4]], method='exact', accuracy='exact', error=0.0, bet=1, "
        "equities=[3, 1], equity_error=0.0)"
    )


def test_large_answers_have_short_reprs():
    scan = ruin.scan(5, 20, PRIZES)
    answers = [
        ruin.solve([5, 7, 11], payouts=PRIZES, digits=500, orders=True),
        ruin.solve([7, 11, 22], "exact", payouts=PRIZES),
        ruin.compare(range(101, 111), PRIZES, error=0.1),
        scan,
        *scan.extremes,
    ]
    assert max(len(repr(answer)) for answer in answers) < 400


def test_the_names_that_load_on_first_use_are_listed_and_no_others_are_found():
    assert {"compare", "scan", "solve"} <= set(dir(ruin))
    assert not hasattr(ruin, "nothing")


@pytest.mark.parametrize("method", ["sampled", "fem"])
def test_equal_stacks_get_equal_places_orders_and_equities(method):
    found = ruin.solve([7, 3, 7], method, payouts=PRIZES, error=0.02, orders=True)
    assert found.places[0] == found.places[2] != found.places[1]
    assert found.equities[0] == found.equities[2]
    assert all(chance == found.orders[tuple(2 - seat for seat in order)] for order, chance in found.orders.items())

    true = ruin.solve([7, 3, 7], "conformal", orders=True)
    assert np.abs(np.subtract(found.places, true.places)).max() <= found.error
    assert found.orders == pytest.approx(true.orders, abs=found.error)
    totals = [*np.sum(found.places, axis=0), *np.sum(found.places, axis=1), sum(found.orders.values())]
    assert totals == pytest.approx([1] * 7, abs=1e-15 if method == "sampled" else 3 * found.error)
