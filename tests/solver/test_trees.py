"""Equilibria of trees with raises, limps and calls, held to the audit, which shares no code with the solver."""

from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import icmref
from icmref import InputError, engine, verify
from icmref.model.betting import tree_of
from icmref.model.spot_keys import parse_spot
from icmref.model.strategy import whole_game, with_strategy
from icmref.model.tree import choices
from icmref.protocol.operations.nash import _claimed_play
from tests import strategies

HEADS_UP = {"stacks": [18, 18], "blinds": [0.5, 1]}
THREE = {"stacks": [2000, 1500, 1000], "blinds": [50, 100], "payouts": [65, 35]}
FIVE = {"stacks": [2000, 1500, 1000, 2400, 1700], "blinds": [50, 100], "ante": 10, "payouts": [50, 30, 20]}


def offered(keys):
    game = whole_game(keys)
    return {game.name(turn.decision): [branch.action for branch in turn.branches] for turn in choices(tree_of(game))}


def test_raises_are_multiples_of_the_bet_and_a_push_is_always_offered():
    assert offered({"stacks": [2000, 2000], "blinds": [50, 100], "ante": 10, "raises": [[2, 2.5], 3]}) == {
        "SB": ["push", "250", "200", "fold"],
        "BB vs SB": ["push", "fold"],
        "BB vs SB:250": ["push", "750", "fold"],
        "SB vs SB:250 BB": ["push", "fold"],
        "SB vs SB:250 BB:750": ["push", "fold"],
        "BB vs SB:250 BB:750 SB": ["push", "fold"],
        "BB vs SB:200": ["push", "600", "fold"],
        "SB vs SB:200 BB": ["push", "fold"],
        "SB vs SB:200 BB:600": ["push", "fold"],
        "BB vs SB:200 BB:600 SB": ["push", "fold"],
    }


def test_calls_are_offered_only_where_they_differ_from_a_push():
    assert offered({"stacks": [3000, 500], "blinds": [50, 100], "calls": True}) == {
        "SB": ["push", "call", "fold"],
        "BB vs SB": ["push", "fold"],
        "BB vs SB:100": ["push", "check"],
        "SB vs SB:100 BB": ["push", "fold"],
    }
    assert offered(THREE | {"stacks": [500, 1500, 1000], "calls": True})["SB vs BTN"] == ["push", "call", "fold"]


@pytest.mark.parametrize(
    ("changes", "decision", "actions"),
    [
        ({"stacks": [2000, 200], "raises": [2]}, "SB", ["push", "fold"]),
        ({"raises": [4, 1.1]}, "BB vs SB:400", ["push", "700", "fold"]),
        ({"raises": [2.255], "odd_chip": "whole"}, "SB", ["push", "226", "fold"]),
        ({"raises": [2], "locks": {"SB": {"300": "AA"}}}, "SB", ["300", "fold"]),
        ({"decision": "BB vs SB:230"}, "SB", ["push", "230", "fold"]),
        ({"ranges": {"SB": {"230": "none"}}}, "SB", ["230", "fold"]),
    ],
)
def test_which_sizes_a_decision_has(changes, decision, actions):
    assert offered({"stacks": [2000, 2000], "blinds": [50, 100]} | changes)[decision] == actions


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"raises": [1.5]}, "the least raise is to 2"),
        ({"raises": [200]}, "not a number of chips"),
        ({"raises": [2, 1]}, "must be above 1"),
        ({"raises": 2}, "must be a list"),
        ({"raises": [2, []]}, "there are no"),
        ({"calls": "yes"}, "true or false"),
        ({"decision": "BB vs SB:150"}, "least raise"),
        ({"locks": {"SB": "AA"}, "decision": "BB vs SB:200"}, "there is no decision"),
        (
            {"stacks": [10_000] * 9, "raises": [2, 3], "calls": True},
            r"about [\d,]+ nodes.*max_all_in to 3, or leave out calls, or offer fewer raises",
        ),
    ],
)
def test_a_game_that_cannot_be_solved_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        engine.nash({"stacks": [2000, 2000], "blinds": [50, 100]} | changes)


def test_heads_up_with_a_min_raise():
    # The value is that of the linear program, which tests/benchmarks/solving.py solves with HiGHS.
    found = engine.nash(HEADS_UP | {"raises": [2]})
    assert found.equities[0] - 18 == pytest.approx(0.0903693, abs=5e-8)
    assert (found.converged, found.tolerance) == (True, pytest.approx(1e-9))
    assert found.strategy["SB"] == found.actions["SB"]["push"]
    assert [found.actions["SB"][action]["AA"] for action in ("push", "2", "fold")] == [0, 1, 0]
    assert engine.nash(HEADS_UP | {"raises": [2]}) == found


@pytest.mark.parametrize(
    "keys",
    [
        HEADS_UP | {"raises": [2], "calls": True},
        HEADS_UP | {"stacks": [30, 24], "raises": [2.5, 3], "ante": 0.1, "payouts": [65, 35]},
        HEADS_UP | {"raises": [2], "locks": {"BB vs SB:2": {"push": "66+,AT+", "call": "K7+:0.5"}}},
        HEADS_UP | {"raises": [2], "other_stacks": [10, 30], "payouts": [50, 30, 20]},
        THREE | {"raises": [2]},
        # A raise commits the stack, so ranges swing between it and the push, and stale counts mislead.
        {"stacks": [50, 50, 50], "blinds": [0, 9], "ante": 2, "raises": [2]},
        THREE | {"raises": [2], "card_removal": "full", "model": "weitzman"},
        THREE | {"calls": True, "bounties": [10, 10, 20], "progressive": 0.5, "max_all_in": 2},
        THREE | {"raises": [2], "locks": {"BTN": {"200": "77+,AT+", "push": "22-66"}}},
        FIVE | {"decision": "BB vs CO:250 SB", "max_all_in": 3},
        {"stacks": [900, 40, 700, 150], "blinds": [50, 100], "raises": [2], "calls": True, "max_all_in": 3},
        icmref.load(Path(__file__).parents[2] / "docs/examples/re-shove.toml"),
    ],
)
def test_the_audit_confirms_a_trees_equilibrium(keys):
    found = engine.nash(keys)
    audit = verify.strategy(keys, found.actions)
    assert audit.exploitability <= found.tolerance
    assert audit.gains == pytest.approx(found.gains, abs=found.error, rel=0)
    assert audit.equities == pytest.approx(found.equities, abs=found.error, rel=0)


def trees(seats):
    def variant(keys, raises, calls, full):
        is_full = full and len(keys["stacks"]) <= 3
        return keys | {"raises": raises, "calls": calls, "max_all_in": 3, "card_removal": ["active", "full"][is_full]}

    sizes = st.sampled_from([[], [2], [2.5]])
    every = st.builds(variant, strategies.tables(seats), sizes, st.booleans(), st.booleans())
    return every.filter(lambda keys: len(parse_spot(keys).forced) <= 3)


@given(trees((2, 3)), st.integers(1, 20))
@settings(max_examples=max(1, settings.default.max_examples // 4))
def test_the_solver_and_the_audit_measure_a_rough_strategy_of_a_tree_alike(keys, steps):
    found = engine.nash(keys, steps=steps)
    assert found.steps <= max(steps, 2)
    if found.actions:
        audit = verify.strategy(keys, found.actions, tolerance=10**9)
        assert audit.gains == pytest.approx(found.gains, abs=found.error, rel=0)
        assert audit.equities == pytest.approx(found.equities, abs=found.error, rel=0)


@pytest.mark.slow
@given(trees((2, 5)))
def test_random_trees_reach_their_tolerance(keys):
    assert engine.nash(keys).converged


def test_each_actions_value_and_each_decisions_reach_are_those_of_pushfold():
    keys = THREE | {"raises": [2], "calls": True, "card_removal": "full"}
    found = engine.nash(keys, steps=10)
    for name in ("BTN", "BB vs BTN:100", "BTN vs BTN:200 SB:200 BB"):
        spot = with_strategy(keys | {"decision": name}, found.actions)
        true = engine.push_fold(spot, ["AJo"]).hands["AJo"]
        gains = {action: by_hand["AJo"] for action, by_hand in found.values[name].items()}
        assert gains == pytest.approx({action: true.actions[action] - true.fold for action in gains}, abs=1e-9)
    combos = np.array([6 if len(hand) == 2 else 4 if hand[2] == "s" else 12 for hand in found.strategy["BTN"]])
    assert found.reach["SB vs BTN:200"] == pytest.approx(combos @ list(found.actions["BTN"]["200"].values()) / 1326)
    assert any("are checked down" in note for note in found.notes)


def test_a_locked_tree_keeps_its_lock():
    found = engine.nash(HEADS_UP | {"locks": {"SB": {"2": "QQ+,72o:0.25", "call": "55", "push": "AK"}}})
    played = {
        action: {hand: F(often) for hand, often in row.items() if often} for action, row in found.actions["SB"].items()
    }
    assert played["2"] == {"AA": 1, "KK": 1, "QQ": 1, "72o": F(1, 4)}
    assert (played["call"], played["push"]) == ({"55": 1}, {"AKs": 1, "AKo": 1})
    assert found.converged


def test_a_table_of_push_and_fold_is_pure_push_fold():
    found = engine.nash(FIVE)
    assert with_strategy(FIVE, found.actions).is_push_fold


def test_a_fold_where_a_check_is_free_is_audited_as_a_fold():
    keys = HEADS_UP | {"calls": True}
    actions = dict(engine.nash(keys).actions)
    actions["BB vs SB:1"] = {"push": actions["BB vs SB:1"]["push"], "fold": actions["BB vs SB:1"]["check"]}
    assert verify.strategy(keys, actions).exploitability > 0.1


@pytest.mark.parametrize("tree", [{"ranges": {"SB": {"2": "22+", "push": "none"}}}, {"decision": "BB vs SB:2"}])
def test_a_strategy_cannot_leave_out_the_spots_own_actions(tree):
    push_fold = engine.nash(HEADS_UP).strategy
    with pytest.raises(InputError, match='"BB vs SB:2" is missing'):
        verify.strategy(HEADS_UP | tree, push_fold)
    assert verify.strategy(HEADS_UP | tree, push_fold | {"other": "QQ+"}).exploitability > 0.1


@pytest.mark.parametrize(
    "keys",
    [
        {"stacks": [15, 10], "raises": [2], "locks": {"BB vs SB": {"call": "TT+"}}},
        {"stacks": [1.8, 10], "locks": {"open": {"2": "22+,Ax"}}},
        {"ranges": {"SB": {"call": "22+", "push": "none"}, "BB vs SB:1": {"check": "random"}}},
    ],
)
def test_a_result_can_be_fed_back_whatever_its_actions_were_called(keys):
    assert verify.strategy(HEADS_UP | keys, engine.nash(HEADS_UP | keys).actions).agrees


def test_a_hand_with_nothing_left_to_solve_says_so():
    assert any("nothing to solve" in note for note in engine.nash(HEADS_UP | {"locks": {"other": "TT+"}}).notes)


def test_check_takes_a_call_of_the_last_push_as_a_push():
    game = whole_game(HEADS_UP | {"stacks": [10, 18], "calls": True})
    actions = dict(engine.nash(game).actions)
    replied = actions | {"BB vs SB": {"call": actions["BB vs SB"]["push"], "fold": actions["BB vs SB"]["fold"]}}
    assert _claimed_play({"actions": replied}, game) == actions
