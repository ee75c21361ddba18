"""The chances in the reference's tree, worked by hand from docs/pushfold.md in a deck of 11 cards.

The deck holds two each of the aces, kings and queens, and five low cards. Each range is one pair, and no straight or
flush can help a pair, so the higher pair wins. The decider holds the aces, which leaves C(9, 2) = 36 hands for the
next seat and C(7, 2) = 21 for the one after.
"""

from fractions import Fraction as F

from icmref import reference
from tests.strategies import CARDS

ACES, KINGS, QUEENS = "AsAh", "KsKh", "QsQh"
DECK = ["As", "Ah", "Ks", "Kh", "Qs", "Qh", "2c", "3d", "4c", "7d", "8c"]


def solved(seats, ranges, **keys):
    dead = [card for card in CARDS if card not in DECK]
    spot = {"stacks": [10] * seats, "blinds": [1, 2], "dead": dead, "ranges": ranges}
    return reference.push_fold(spot | keys, [ACES])


def chances(found, *, push):
    """The chance of each ending that can follow the action, by its players and their places."""
    pairs = zip(found.leaves, found.hands[ACES].chances, strict=True)
    return {(leaf.all_in, leaf.places): chance for leaf, chance in pairs if chance and leaf.push == push}


def test_a_value_is_the_sum_of_each_endings_chance_times_its_equity():
    found = solved(2, {"call": KINGS})
    assert chances(found, push=True) == {((0, 1), (1, 2)): F(1, 36), ((0,), (1,)): F(35, 36)}
    assert found.hands[ACES].push == F(1, 36) * 20 + F(35, 36) * 12
    assert found.hands[ACES].fold == 9


def test_a_weight_scales_the_chance_of_a_call():
    assert chances(solved(2, {"call": f"{KINGS}:0.25"}), push=True)[(0, 1), (1, 2)] == F(1, 144)


def test_with_active_removal_a_fold_tells_nothing_about_the_other_cards():
    found = solved(3, {"open": "none", "call": KINGS, "overcall": QUEENS})
    assert chances(found, push=True) == {
        ((0, 1, 2), (1, 2, 3)): F(1, 36) * F(1, 21),
        ((0, 1), (1, 2)): F(1, 36) * F(20, 21),
        ((0, 2), (1, 2)): F(35, 36) * F(1, 36),
        ((0,), (1,)): F(35, 36) * F(35, 36),
    }
    assert chances(found, push=False) == {((2,), (1,)): 1}


def test_with_full_removal_each_seat_is_as_likely_to_hold_the_one_pair_of_kings():
    found = solved(3, {"open": "none", "call": KINGS, "overcall": QUEENS}, card_removal="full")
    assert chances(found, push=True) == {
        ((0, 1, 2), (1, 2, 3)): F(1, 36) * F(1, 21),
        ((0, 1), (1, 2)): F(1, 36) * F(20, 21),
        ((0, 2), (1, 2)): F(1, 36),
        ((0,), (1,)): F(34, 36),
    }


def test_a_folded_hand_keeps_its_cards_out_of_play_and_takes_no_place():
    found = solved(3, {"open": KINGS, "call": f"{QUEENS},{ACES}", "overcall": "none"})
    assert chances(found, push=False) == {
        ((1, 2), (1, 2)): F(1, 36) * F(1, 21),
        ((1,), (1,)): F(1, 36) * F(20, 21),
        ((2,), (1,)): F(35, 36),
    }


def test_a_folded_hand_stops_counting_at_the_third_all_in():
    # The big blind overcalls with the very aces that the decider has folded.
    found = solved(4, {"open": KINGS, "call": QUEENS, "overcall": ACES})
    assert chances(found, push=False)[(1, 2, 3), (2, 3, 1)] == F(1, 36) * F(1, 21) * F(1, 21)


def test_the_hands_of_those_already_all_in_count():
    found = solved(3, {"open": KINGS, "call": "none", "overcall": QUEENS}, decision="SB vs BTN")
    assert chances(found, push=True) == {((0, 1, 2), (2, 1, 3)): F(1, 21), ((0, 1), (2, 1)): F(20, 21)}
