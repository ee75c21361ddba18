"""Figures from "How ICMIZER Makes Calculations" and from a separate plain implementation, and the rules of the tree."""

import json
import re
import shutil
import subprocess
import tomllib
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest

from icmref import InputError, engine, reference

EXAMPLE = Path(__file__).parents[2] / "docs/examples/button-aces.toml"
ACES = tomllib.loads(EXAMPLE.read_text())
HEADS_UP = {"stacks": [1000, 1000], "blinds": [50, 100]}


def test_known_showdown_counts():
    three = engine.showdown(["AsKs", "QsQh", "7h6h"]).orderings
    assert (three[1, 2, 3], three[1, 3, 2], three[1, 1, 1], sum(three.values())) == (494_868, 23_676, 4_803, 1_370_754)
    assert engine.showdown(["AsAh", "66+,A8s+,A9o+"]).orderings == {
        (1, 2): 131_602_674,
        (1, 1): 2_888_790,
        (2, 1): 21_328_200,
    }
    assert float(engine.showdown(["AA", "QQ@1,22"]).equities[0]) == pytest.approx(0.822101, abs=5e-7)


def test_every_figure_of_the_articles_tree(cli):
    push, fold = json.loads(cli(["pushfold", EXAMPLE, "--hand", "AA", "--json"]).out)["hands"]["AA"]["tree"]
    small_blind, big_blind, steal = push["branches"]
    both, alone = small_blind["branches"]
    equities = [branch["equity"] for branch in (push, small_blind, both, alone, big_blind, steal, fold["branches"][1])]
    assert equities == pytest.approx([44.29616, 52.13503, 51.09482, 52.13566, 50.95014, 43.51314, 40.81617], abs=5e-6)
    assert [branch["chance"] for branch in push["branches"]] == pytest.approx(
        [35 / 1225, 0.0721633, 0.8992653], abs=5e-8
    )
    assert both["chance_given_parent"] == pytest.approx(0.000607903, abs=5e-10)
    assert big_blind["branches"][2]["stacks"] == ["2000", "2875", "4125"]


def test_full_card_removal_changes_the_big_blinds_call():
    found = engine.push_fold(ACES | {"card_removal": "full"}, ["AA"])
    called = sum(c for c, leaf in zip(found.hands["AA"].chances, found.leaves, strict=True) if leaf.all_in == (0, 2))
    assert called == pytest.approx(0.0723563, abs=5e-8)


def test_a_tie_is_not_half_a_win():
    spot = {"stacks": [1000] * 4, "blinds": [50, 100], "payouts": [50, 30, 20], "decision": "BB vs SB"}
    value = engine.push_fold(spot | {"ranges": {"SB": "AdKc"}}, ["AsKh"]).hands["AsKh"]
    assert (value.push, value.fold) == pytest.approx((24.74647, 23.34392), abs=5e-6)


def test_the_chance_of_busting_is_the_chance_of_being_called_and_beaten(cli):
    line = "pushfold --stacks 900,1000 --blinds 50,100 --range call=KhKd --hand AcAs --json"
    push, fold = json.loads(cli(line).out)["hands"]["AcAs"]["tree"]
    assert (push["bust"], fold["bust"]) == (pytest.approx(317_694 / 1_712_304 / 1225), 0)


def test_a_big_blind_with_nothing_to_call_stays_in_with_any_two_cards():
    found = engine.push_fold(
        {"stacks": [80, 1000, 1000], "blinds": [50, 100], "ranges": {"call": "none", "open": "none"}}, ["AA"]
    )
    assert {leaf.all_in for leaf in found.leaves if leaf.push} == {(0, 2)}
    assert found.hands["AA"].push == pytest.approx(210 * float(engine.showdown(["AA", "random"]).equities[0]))


def test_nine_seats_sum_to_one_and_other_tables_share_the_prizes():
    ranges = {"open": "22+,Ax", "call": "99+,AQ+", "overcall": "KK+"}
    spot = {
        "stacks": list(range(1000, 1900, 100)),
        "blinds": [50, 100],
        "payouts": [9, 5, 3] + [1] * 27,
        "ranges": ranges,
    }
    found = engine.push_fold(spot | {"other_stacks": [1500] * 91})
    pushed = np.array([leaf.push for leaf in found.leaves])
    chances = np.array([value.chances for value in found.hands.values()])
    np.testing.assert_allclose([chances @ pushed, chances @ ~pushed], 1, rtol=1e-13)
    walk = found.leaves[-1]
    assert found.accuracy == "estimated"
    assert walk.equities == pytest.approx(engine.icm([*walk.stacks, *[1500] * 91], spot["payouts"])[:9])


@pytest.mark.parametrize("side", [engine, reference])
def test_a_hand_that_cannot_occur_is_none(side):
    found = side.push_fold(HEADS_UP | {"decision": "BB vs SB", "ranges": {"SB": "AsAh"}}, ["AsKs", "AdAc"])
    assert found.hands["AsKs"] is None
    assert found.hands["AdAc"].push == pytest.approx(1000)


def test_an_impossible_hand_is_shown_as_such(cli):
    line = 'pushfold --stacks 9,9,9 --blinds 1,2 --decision "BB vs BTN SB" --range open=AA --range call=AA'
    grid = cli(line).out
    assert ("Cannot occur here: AA,A2s+,A2o+" in grid, "nan" in grid.lower()) == (True, False)
    assert json.loads(cli(f"{line} --json").out)["hands"]["AKs"] is None
    assert "AA cannot occur" in cli(f"{line} --hand AA").out


@pytest.mark.parametrize("side", [engine, reference])
@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, 'the range for "BB vs SB" is missing'),
        ({"decision": "BB vs SB"}, 'the range for "SB" is missing'),
        ({"decision": "BTN"}, "the seats are SB BB"),
        ({"decision": "SB vs BB"}, "must be earlier seats"),
        ({"decision": "BB"}, "nothing to call"),
        ({"stacks": [40, 1000], "decision": "SB"}, "posting has put that seat all in"),
        ({"stacks": [1000] * 4, "decision": "BB vs CO BTN SB"}, "at most 3 players are all in"),
        ({"stacks": [1, 1, 1, 1, 1000, 1000], "ante": 5}, "posting puts 4 players all in"),
        ({"decision": "BB vs SB", "ranges": {"SB": "none"}}, "cannot be dealt together"),
        (
            {"stacks": [900] * 3, "decision": "BB vs BTN SB", "ranges": {"open": "AsKs", "call": "AsQs"}},
            "dealt together",
        ),
        ({"ranges": {"BB vs SB": "AA,KZ"}}, 'the range for "BB vs SB": unknown token "KZ" at position 4'),
        ({"ranges": {"BB vs SB": "AA", "bb vs sb": "KK"}}, "given twice"),
        ({"stacks": [1000, 0]}, "stack 2 is zero"),
        ({"stacks": [1000] * 11}, "2 to 10 seats"),
        ({"blinds": [100, 50]}, "the small blind and then the big"),
        ({"ante": 1, "bb_ante": 1}, "not both"),
        ({"odd_chip": "whole", "ante": 0.5}, "whole numbers"),
        ({"card_removal": "some"}, 'must be "active" or "full"'),
        ({"antes": 1}, 'unknown key "antes"'),
    ],
)
def test_bad_spots(side, keys, message):
    with pytest.raises(InputError, match=message):
        side.push_fold(HEADS_UP | keys, ["72o"])


@pytest.mark.parametrize("side", [engine, reference])
@pytest.mark.parametrize(
    ("ranges", "cards", "message"),
    [
        (["AsKs", "AsQd"], {}, "As is used twice: in range 1 and in range 2"),
        (["AA", "KK"], {"board": "2c3c", "dead": "3c"}, "3c is used twice: in the board and in the dead cards"),
        (["AA", "AA", "AA"], {}, "cannot be dealt together"),
        (["AA", "KK"], {"board": "AsAhAd"}, "cannot be dealt together"),
        (["AA", "none"], {}, "range 2 is empty"),
        (["AA"], {}, "2 to 6 ranges"),
        (["AA", "KK"], {"board": "2c3c4c5c6c7c"}, "at most 5"),
        (["random"] * 5, {}, "would take about"),
    ],
)
def test_bad_showdowns(side, ranges, cards, message):
    with pytest.raises(InputError, match=message):
        side.showdown(ranges, **cards)


def test_ranges_that_mostly_clash_are_not_refused_as_too_long():
    assert engine.showdown(["QQ+"] * 6).equities == [F(1, 6)] * 6


def test_the_reference_says_how_long_a_big_job_will_take(cli, monkeypatch):
    def interrupt(matchup):
        raise KeyboardInterrupt

    monkeypatch.setattr("icmref.reference.showdowns.orderings", interrupt)
    run = cli(["pushfold", EXAMPLE, "--hand", "AA", "--exact"])
    assert (run.status, bool(re.match(r"The reference will take about \d+ (minutes|hours)", run.err))) == (130, True)


def test_exact_prints_fractions(cli):
    # One hand in 1,225 calls. AcAs wins 1,388,072 of 1,712,304 boards against it and ties 6,538.
    push = F(1224, 1225) * 1100 + F(2000 * 1_388_072 + 1000 * 6538, 1225 * 1_712_304)
    assert (
        f"push = {push}\n"
        in cli("pushfold --stacks 1000,1000 --blinds 50,100 --range call=KhKd --hand AcAs --exact").out
    )


def test_units_and_flags_over_a_file(cli):
    def fold(*flags):
        return re.search(
            r"fold ([\d.,]+),", cli(["pushfold", EXAMPLE, "--hand", "AA", "--range", "sb=none", *flags]).out
        )[1]

    assert [fold(), fold("--payouts", "650,350"), fold("--payouts", "13,7", "--unit", "percent")] == [
        "40.8162",
        "408.162",
        "40.8162",
    ]
    assert [fold("--unit", "chips"), fold("--unit", "bb")] == ["3,975.00", "19.8750"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_click_on_the_page_opens_the_hands_tree(cli, tmp_path):
    page = tmp_path / "page.html"
    cli(["pushfold", EXAMPLE, "--html", page])
    assert not re.search(r"https?:|src=|href=", page.read_text(encoding="utf-8"))
    with page.open("a") as file:
        file.write("<script>document.querySelector('[data-hand=AA]').click()</script>")
    browser = ["chromium", "--headless", "--no-sandbox", f"--user-data-dir={tmp_path}", "--dump-dom", page.as_uri()]
    shown = subprocess.run(browser, capture_output=True, text=True, timeout=120, check=True).stdout
    assert "<td>7.2163</td><td>7.2163</td><td>50.9501</td>" in shown
