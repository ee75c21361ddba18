"""The warning that the cap on all-ins binds often."""

import json
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from icmref import engine, reference, verify
from icmref.model.betting import cap_binds, tree_of
from icmref.model.notes import WarningNote
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import FOLD, End

FOUR = {"stacks": [20] * 4, "blinds": [1, 2]}
# A frequency that is the same for every hand makes the cards irrelevant. The big blind is folded by force when the
# three before it go all in, which is in 0.5 × 0.4 × 0.3 = 6% of hands.
COIN_FLIPS = {"open": "random:0.5", "call": "random:0.4", "overcall": "random:0.3"}


def warnings(found):
    return [note for note in found.notes if isinstance(note, WarningNote)]


def percent(found):
    (warning,) = warnings(found)
    return float(re.search(r"([\d.]+)%", warning)[1])


def test_nash_the_audit_and_pushfold_give_the_chance_per_hand_dealt():
    answers = [
        engine.nash(FOUR | {"locks": COIN_FLIPS}),
        verify.strategy(FOUR, COIN_FLIPS),
        engine.push_fold(FOUR | {"ranges": COIN_FLIPS}),
        engine.push_fold(FOUR | {"ranges": COIN_FLIPS, "decision": "SB vs CO BTN"}, ["AA"]),
    ]
    for found in answers:
        (warning,) = warnings(found)
        assert warning.startswith("warning: the cap of 3 all-ins folds a seat by force in 6.0% of hands dealt")


@pytest.mark.parametrize(("overcall", "warned"), [("random:0.049", False), ("random:0.051", True)])
def test_the_warning_starts_at_one_hand_in_a_hundred(overcall, warned):
    assert bool(warnings(engine.nash(FOUR | {"locks": COIN_FLIPS | {"overcall": overcall}}))) == warned


def test_a_decision_that_the_cap_cannot_touch_has_no_warning():
    assert warnings(engine.push_fold(FOUR | {"ranges": COIN_FLIPS, "decision": "BB vs CO"}, ["AA"])) == []


def test_without_the_deciders_range_the_figure_is_for_its_likeliest_hand_and_action():
    # After a push the small blind calls with QQ+. That is 18 of 1,225 combos beside 72o, and 13 beside AA.
    ranges = {"SB": "none", "call": "QQ+"}
    found = engine.push_fold({"stacks": [20] * 3, "blinds": [1, 2], "max_all_in": 2, "ranges": ranges}, ["AA", "72o"])
    assert "in 1.5% of the hands in which BTN goes all in here with 72o" in warnings(found)[0]


def test_a_rare_cap_from_the_decision_on_has_no_warning():
    # Beside AA, 7 of 1,225 combos are KK+.
    spot = {"stacks": [20] * 3, "blinds": [1, 2], "max_all_in": 2, "ranges": {"SB": "none", "call": "KK+"}}
    assert warnings(engine.push_fold(spot, ["AA"])) == []


def test_a_fold_may_be_the_action_that_leads_to_the_cap():
    ranges = {"BTN": "random:0.5", "SB": "none", "SB vs BTN": "random:0.4", "call": "none"}
    found = engine.push_fold(FOUR | {"max_all_in": 2, "ranges": ranges}, ["AA"])
    assert "in 20.0% of the hands in which CO folds here with AA" in warnings(found)[0]


def test_the_reference_warns_that_an_all_in_which_fills_the_cap_always_folds_the_next_seat():
    low_cards = "".join(rank + suit for rank in "23456789T" for suit in "cdhs")  # A small deck is quick.
    spot = {"stacks": [20] * 3, "blinds": [1, 2], "max_all_in": 2, "decision": "SB vs BTN", "dead": low_cards}
    assert percent(reference.push_fold(spot | {"ranges": {"BTN": "KhKd", "call": "none"}}, ["AcAs"])) == 100


def test_a_sampled_figure_has_whole_percents():
    with_a_dead_card = FOUR | {"ranges": COIN_FLIPS, "card_removal": "full", "dead": "2c"}
    found = engine.push_fold(with_a_dead_card, ["AA"], samples=100_000)
    assert "in about 12% of the hands in which CO goes all in here with AA" in warnings(found)[0]


def test_short_stacks_with_bounties_warn_in_text_in_json_and_on_the_page(cli, tmp_path):
    spot = {"stacks": [500, 600, 700, 3000, 3000], "blinds": [100, 200], "payouts": [100, 60, 40], "bounties": [50] * 5}
    result = json.loads(cli("nash - --json", json.dumps(spot)).out)
    # In every other hand the big blind has a decision, or gets a walk.
    reach = result["reach"]
    decides = sum(often for name, often in reach.items() if name.startswith("BB"))
    walks = reach["SB"] - reach["BB vs SB"]
    (warning,) = [note for note in result["notes"] if note.startswith("warning")]
    assert float(re.search(r"([\d.]+)%", warning)[1]) == pytest.approx(100 * (1 - decides - walks), abs=0.5)

    sentence = f"W{warning[1:]}."
    assert sentence in cli("verify -", json.dumps(spot | {"ranges": result["ranges"]})).out
    run = cli(["pushfold", "-", "--html", tmp_path / "page.html"], json.dumps(spot | {"ranges": result["ranges"]}))
    assert sentence in run.out
    assert sentence in (tmp_path / "page.html").read_text(encoding="utf-8")


def ends_with_forced_folds(node, after_one=False):
    if isinstance(node, End):
        yield node, after_one
        return
    is_forced = [branch.action for branch in node.branches] == [FOLD]
    for branch in node.branches:
        yield from ends_with_forced_folds(branch.node, after_one or is_forced)


@given(st.lists(st.sampled_from([1, 2, 3, 20]), min_size=2, max_size=6), st.integers(0, 1), st.integers(2, 3))
def test_the_cap_binds_at_just_the_ends_that_follow_a_forced_fold(stacks, ante, cap):
    spot = parse_spot({"stacks": stacks, "blinds": [1, 2], "ante": ante, "max_all_in": cap})
    assume(len(spot.forced) <= cap)
    for end, after_one in ends_with_forced_folds(tree_of(spot)):
        assert cap_binds(spot, end.players) == after_one
