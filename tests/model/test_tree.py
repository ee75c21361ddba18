"""The betting tree holds more than push/fold: here a seat acts twice, and for less than its stack."""

from fractions import Fraction as F

import pytest

from icmref.engine.tree.endings import valued
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import Bet, Branch, Decision, End, Turn, choices, ends, estimated_size, path_to
from icmref.reference import pots

SB, BB = 0, 1
RAISE, SHOVE, CALL = Bet(SB, F(250)), Bet(BB), Bet(SB)

FACING_THE_SHOVE = Turn(
    Decision(SB, (RAISE, SHOVE)),
    (Branch("push", CALL, End((SB, BB), (CALL, SHOVE))), Branch("fold", None, End((BB,), (RAISE, SHOVE)))),
)
FACING_THE_RAISE = Turn(
    Decision(BB, (RAISE,)),
    (
        Branch("push", SHOVE, FACING_THE_SHOVE),
        Branch("call", Bet(BB, F(250)), End((SB, BB), (RAISE, Bet(BB, F(250))))),
        Branch("fold", None, End((SB,), (RAISE,))),
    ),
)
TREE = Turn(Decision(SB), (Branch("250", RAISE, FACING_THE_RAISE), Branch("fold", None, End((BB,), ()))))


def test_a_seat_may_have_several_turns():
    assert [turn.decision.seat for turn in choices(TREE)] == [SB, BB, SB]
    assert TREE.after("250").after("push") == FACING_THE_SHOVE


def test_a_decision_is_found_by_the_bets_before_it():
    taken, turn = path_to(TREE, Decision(SB, (RAISE, SHOVE)))
    assert ([branch.action for _, branch in taken], turn) == (["250", "push"], FACING_THE_SHOVE)


@pytest.mark.parametrize("decision", [Decision(BB, (Bet(SB, F(300)),)), Decision(BB), Decision(SB, (RAISE,))])
def test_a_decision_that_the_tree_lacks_has_no_path(decision):
    assert path_to(TREE, decision) is None


def test_both_sides_settle_bets_of_any_amount():
    spot = parse_spot({"stacks": [1000, 700], "blinds": [50, 100], "ante": 10})
    worked_by_hand = [
        *([1000, 700], [1700, 0], [300, 1400]),  # All in: a tie, a win and a loss for the small blind.
        [740, 960],  # The raise folds to the shove, and loses its 250 and its ante.
        *([1000, 700], [1260, 440], [740, 960]),  # The raise is called.
        [1110, 590],
        [940, 760],
    ]
    known = valued(spot, ends(TREE))
    by_reference = [
        pots.settle(spot, end, dict(zip(end.players, places, strict=True))) for end, places in known.endings
    ]
    assert known.stacks == by_reference == worked_by_hand


def test_the_size_of_a_tree_whose_paths_are_all_alike_is_estimated_exactly():
    def with_two_branches(node):
        return Turn(Decision(SB), lambda: (Branch("push", SHOVE, node), Branch("fold", None, node)))

    assert estimated_size(with_two_branches(with_two_branches(with_two_branches(End.all_in([BB]))))) == 1 + 2 + 4 + 8
