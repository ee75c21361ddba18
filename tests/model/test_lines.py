"""What is known at a decision and how play goes on from it, worked by hand from docs/pushfold.md.

Each range has a size of its own, so a step's count of combos shows which range it has.
"""

import pytest

from icmref.model.cards import CLASS_COMBOS
from icmref.model.lines import alike_pieces, history, lines
from icmref.model.ranges import Range
from icmref.support.errors import InputError
from tests.model.spots import spot_of

RANGES = {"open": "AA", "call": "AKs", "overcall": "AKo"}
OPENS, CALLS, OVERCALLS, ALL = 6, 4, 12, 1326


def described(spot, steps):
    """Each step as its seat, its action, and how many combos take it."""
    return [(spot.seats[step.seat], "in" if step.bets else "folds", step.held.combos) for step in steps]


def lines_after(spot, action):
    return [described(spot, line.steps) for line in lines(spot) if line.action == action]


def test_each_later_seat_takes_the_range_for_the_all_ins_that_it_faces():
    assert lines_after(spot_of([1000] * 3, ranges=RANGES), "push") == [
        [("SB", "in", CALLS), ("BB", "in", OVERCALLS)],
        [("SB", "in", CALLS), ("BB", "folds", ALL - OVERCALLS)],
        [("SB", "folds", ALL - CALLS), ("BB", "in", CALLS)],
        [("SB", "folds", ALL - CALLS), ("BB", "folds", ALL - CALLS)],
    ]


def test_play_goes_on_after_the_decider_folds():
    assert lines_after(spot_of([1000] * 3, ranges=RANGES), "fold") == [
        [("SB", "in", OPENS), ("BB", "in", CALLS)],
        [("SB", "in", OPENS), ("BB", "folds", ALL - CALLS)],
        [("SB", "folds", ALL - OPENS)],
    ]


def test_the_last_seats_lines_have_no_steps_and_end_with_the_earlier_all_ins():
    found = lines(spot_of([1000] * 3, decision="BB vs BTN"))
    assert [(line.action, line.steps, line.end.players) for line in found] == [("push", (), (0, 2)), ("fold", (), (0,))]


def test_a_seat_without_a_choice_needs_no_range_and_acts_with_every_hand():
    covered = spot_of([150, 1000])
    assert lines_after(covered, "push") == [[("BB", "in", ALL)]]
    capped = spot_of([1000] * 3, max_all_in=2, decision="SB vs BTN", ranges={"call": "AKs"})
    assert lines_after(capped, "push") == [[("BB", "folds", ALL)]]


def test_a_branch_that_no_hand_takes_is_left_out_and_needs_no_further_ranges():
    spot = spot_of([1000] * 3, ranges={"SB vs BTN": "none", "BB vs BTN": "random", "SB": "none"})
    assert lines_after(spot, "push") == [[("SB", "folds", ALL), ("BB", "in", ALL)]]
    assert lines_after(spot, "fold") == [[("SB", "folds", ALL)]]


def test_a_range_of_every_hand_half_the_time_takes_both_branches():
    spot = spot_of([1000, 1000], ranges={"call": "random:0.5"})
    assert lines_after(spot, "push") == [[("BB", "in", 663)], [("BB", "folds", 663)]]


def test_with_active_removal_only_the_all_ins_are_known_and_a_fold_needs_no_range():
    spot = spot_of([1000] * 4, decision="BB vs BTN", ranges={"BTN": "AA"})
    assert described(spot, history(spot)) == [("BTN", "in", 6)]


def test_with_full_removal_the_folds_are_known_too():
    spot = spot_of([1000] * 4, decision="BB vs BTN", ranges=RANGES, card_removal="full")
    assert described(spot, history(spot)) == [
        ("CO", "folds", ALL - OPENS),
        ("BTN", "in", OPENS),
        ("SB", "folds", ALL - CALLS),
    ]


def test_a_seat_that_posting_put_all_in_is_known_to_hold_any_hand_even_before_its_turn():
    spot = spot_of([1000, 1000, 150], decision="SB vs BTN", ranges=RANGES)
    assert described(spot, history(spot)) == [("BB", "in", ALL), ("BTN", "in", OPENS)]
    assert lines_after(spot, "push") == [[]]


@pytest.mark.parametrize("walk", [history, lines])
def test_a_decision_that_the_hand_lacks_is_refused(walk):
    with pytest.raises(InputError, match='there is no decision "BB"'):
        walk(spot_of([1000, 1000], decision="BB"))


@pytest.mark.parametrize(("calling", "pieces"), [("AA", 1), ("KK", 1), ("AsAh", 6)])
def test_a_hand_is_valued_combo_by_combo_only_if_its_own_later_range_tells_them_apart(calling, pieces):
    ranges = {"SB": {400: "AA"}, "BB vs SB:400": "AdAc,QQ", "SB vs SB:400 BB": calling}
    spot = spot_of([5000, 5000], decision="SB", ranges=ranges)
    assert len(alike_pieces(spot, lines(spot), Range.of(CLASS_COMBOS["AA"]))) == pieces
