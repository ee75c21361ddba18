"""A tolerance never exceeds what can be won."""

import pytest

from icmref import engine, verify
from icmref.conformance.checker.judging import judge_reply
from icmref.conformance.checker.questions import fresh
from icmref.engine.tree.stakes import largest_swing
from icmref.model.spot_keys import parse_spot
from icmref.protocol.grading import Tolerance

DEEP = 10**15
# A seat ends with from 0 to 20 chips, so 20 is all that can be won.
HEADS_UP = {"stacks": [10, 10], "blinds": [1, 2]}
FOLD_EVERYTHING = {"SB": "none", "BB vs SB": "none"}


@pytest.mark.parametrize("stacks", [[DEEP, DEEP], [DEEP, 1, DEEP], [DEEP, DEEP, DEEP], [DEEP, DEEP, 1, DEEP]])
def test_blinds_that_are_lost_in_rounding_still_leave_an_all_in_at_stake(stacks):
    keys = {"stacks": stacks, "blinds": [1, 2], "payouts": [5, 3]}
    found = engine.nash(keys)
    assert found.converged
    assert found.tolerance < 1e-11
    assert "nothing is at stake" not in "".join(found.notes)
    # With next to nothing to win from the blinds, the first seat risks its stack with aces at most.
    first = next(iter(found.strategy.values()))
    assert first["KK"] < 0.01
    assert verify.strategy(keys, found.strategy).agrees


def test_two_deep_stacks_play_for_the_prizes_beside_a_seat_that_is_all_in():
    # The button takes 5 if it wins, and nothing if the small blind wins the main pot and the big blind the rest.
    spot = parse_spot({"stacks": [DEEP, 1, DEEP], "blinds": [1, 2], "payouts": [5, 3]})
    assert largest_swing(spot) == pytest.approx(5)


@pytest.mark.parametrize("tolerance", [None, 9])
def test_equal_prizes_leave_no_more_tolerance_than_their_rounding(tolerance):
    found = engine.nash(HEADS_UP | {"payouts": [5, 5]}, tolerance=tolerance)
    assert found.converged
    assert found.tolerance < 1e-14
    assert "nothing is at stake, so any strategy is as good as this one" in found.notes


def test_a_tolerance_that_any_play_would_meet_gives_way_to_the_default(cli):
    assert engine.nash(HEADS_UP, tolerance=19.9).tolerance == 19.9
    run = cli("nash --stacks 10,10 --blinds 1,2 --tolerance 20")
    assert "Warning: any play would meet that tolerance" in run.out
    assert "nothing is at stake" not in run.out
    assert run.out.endswith("within the tolerance of 2e-09.\n")
    assert cli("nash --stacks 10,10 --blinds 1,2 --tolerance 20 --steps 1").status == 1


def test_check_does_not_widen_an_audit_to_all_that_can_be_won():
    def judged(allowed, **result):
        return judge_reply(fresh("nash", HEADS_UP), {"result": result}, Tolerance(absolute=allowed))

    assert judged(19.9, strategy=FOLD_EVERYTHING).kind == "right"
    assert judged(20, strategy=FOLD_EVERYTHING).kind == "wrong"
    sound = engine.nash(HEADS_UP)
    assert judged(20, strategy=sound.ranges, equities=list(sound.equities)).kind == "right"
    # Ten times this tolerance is more than both stacks.
    assert judged(5, strategy=sound.ranges, equities=[40, -20]).kind == "wrong"
