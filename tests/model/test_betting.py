"""Who may act and how a hand can end, worked by hand from docs/conventions.md. The blinds are 100 and 200."""

import pytest

from icmref.model.betting import check_decision, decisions, tree_of
from icmref.model.tree import Bet, End, ends
from icmref.support.errors import InputError, UnsupportedError
from tests.model.spots import spot_of


def decision_names(spot):
    return [spot.name(decision) for decision in decisions(spot)]


def who_is_left(spot):
    """The players at each end, in the tree's order: every push before its fold."""
    return [" ".join(spot.seats[seat] for seat in end.players) for end in ends(tree_of(spot))]


def test_heads_up_there_are_two_decisions_and_three_ends():
    spot = spot_of([1000, 1000])
    assert decision_names(spot) == ["SB", "BB vs SB"]
    assert who_is_left(spot) == ["SB BB", "SB", "BB"]


def test_three_seats_have_six_decisions_and_seven_ends():
    spot = spot_of([1000] * 3)
    assert decision_names(spot) == ["BTN", "SB", "SB vs BTN", "BB vs BTN", "BB vs SB", "BB vs BTN SB"]
    assert who_is_left(spot) == ["BTN SB BB", "BTN SB", "BTN BB", "BTN", "SB BB", "SB", "BB"]


@pytest.mark.parametrize(("seats", "count", "endings"), [(4, 13, 14), (6, 40, 41), (9, 128, 129), (10, 174, 175)])
def test_every_group_of_one_to_three_seats_is_an_end(seats, count, endings):
    # There are C(n, 1) + C(n, 2) + C(n, 3) such groups, and a tree of two-way choices has one end more than choices.
    spot = spot_of([1000] * seats)
    assert len(decisions(spot)) == count
    assert len(set(who_is_left(spot))) == endings


def test_a_choice_is_between_a_push_for_everything_and_a_fold():
    root = tree_of(spot_of([1000, 1000]))
    assert [(branch.action, branch.bet) for branch in root.branches] == [("push", Bet(0, None)), ("fold", None)]
    assert root.after("push").after("push") == End(players=(0, 1), bets=(Bet(0, None), Bet(1, None)))


def test_a_walk_ends_the_hand_without_a_turn_for_the_big_blind():
    assert tree_of(spot_of([1000, 1000])).after("fold") == End.all_in([1])


def test_a_seat_that_faces_three_all_ins_can_only_fold():
    big_blind = tree_of(spot_of([1000] * 4)).after("push").after("push").after("push")
    assert [branch.action for branch in big_blind.branches] == ["fold"]
    assert big_blind.after("fold").players == (0, 1, 2)


def test_a_cap_of_two_leaves_no_overcall():
    spot = spot_of([1000] * 3, max_all_in=2)
    assert decision_names(spot) == ["BTN", "SB", "SB vs BTN", "BB vs BTN", "BB vs SB"]
    assert who_is_left(spot) == ["BTN SB", "BTN BB", "BTN", "SB BB", "SB", "BB"]


def test_a_seat_that_posting_puts_all_in_is_in_every_end_and_in_no_decision():
    spot = spot_of([1000, 60, 1000])
    assert decision_names(spot) == ["BTN", "BB vs BTN"]
    assert who_is_left(spot) == ["BTN SB BB", "BTN SB", "SB BB"]


def test_a_seat_that_posting_puts_all_in_counts_toward_the_cap_before_its_turn():
    spot = spot_of([1000, 1000, 150], max_all_in=2)
    assert decision_names(spot) == ["BTN", "SB"]
    assert who_is_left(spot) == ["BTN BB", "SB BB", "BB"]


@pytest.mark.parametrize(("ante", "stack"), [(0, 150), (0, 200), (25, 225)])
def test_a_big_blind_with_nothing_to_call_stays_in(ante, stack):
    spot = spot_of([stack, 1000], ante=ante)
    assert decision_names(spot) == ["SB"]
    assert who_is_left(spot) == ["SB BB", "BB"]


@pytest.mark.parametrize("keys", [{}, {"bb_ante": 200}])
def test_a_big_blind_with_one_chip_to_call_has_a_choice(keys):
    assert decision_names(spot_of([201, 1000], **keys)) == ["SB", "BB vs SB"]


def test_a_big_blind_has_a_choice_if_any_one_of_the_all_ins_is_larger_than_its_blind():
    assert decision_names(spot_of([150, 1000, 1000])) == ["BTN", "SB", "SB vs BTN", "BB vs SB", "BB vs BTN SB"]


def test_a_big_blind_with_nothing_to_call_still_folds_at_the_cap():
    spot = spot_of([150, 150, 1000], max_all_in=2)
    assert who_is_left(spot) == ["BTN SB", "BTN BB", "SB BB", "BB"]


def test_a_small_blind_that_covers_an_all_in_big_blind_stays_in():
    spot = spot_of([1000, 1000, 80])
    assert decision_names(spot) == ["BTN", "SB vs BTN"]
    assert who_is_left(spot) == ["BTN SB BB", "BTN BB", "SB BB"]


def test_a_small_blind_with_nothing_to_call_has_a_choice_while_the_big_blind_can_act():
    assert "SB vs BTN" in decision_names(spot_of([50, 1000, 1000]))


def test_nobody_acts_when_posting_puts_everyone_all_in():
    assert tree_of(spot_of([100, 200])) == End.all_in([0, 1])


def test_posting_may_fill_the_cap_but_not_pass_it():
    assert who_is_left(spot_of([1000, 50, 50], max_all_in=2)) == ["SB BB"]
    with pytest.raises(UnsupportedError, match="posting puts 3 players all in, and max_all_in is 2"):
        tree_of(spot_of([10, 50, 50], ante=10, max_all_in=2))


@pytest.mark.parametrize(
    ("stacks", "name", "reason"),
    [
        ([1000, 60, 1000], "SB", "posting has put that seat all in"),
        ([1000] * 3, "BB vs BTN SB", "at most 2 players are all in at once"),
        ([1000] * 3, "BB", "that seat has nothing to call"),
        ([150, 1000, 1000], "BB vs BTN", "that seat has nothing to call"),
    ],
)
def test_a_decision_without_a_choice_is_refused_with_the_reason(stacks, name, reason):
    spot = spot_of(stacks, max_all_in=2)
    with pytest.raises(InputError, match=f'there is no decision "{name}": {reason}'):
        check_decision(spot, spot.parse_decision(name))
