"""What the reference's tree does beyond giving the engine's values."""

from fractions import Fraction

import pytest

from icmref import InputError, reference
from tests.strategies import CARDS

DECK = [
    "As",
    "Ah",
    "Ks",
    "Kh",
    "Qs",
    "Qh",
    "Js",
    "Jh",
    "Ts",
    "9s",
    "2c",
    "3d",
    "4c",
    "5d",
    "7h",
    "8c",
    "8d",
    "6c",
    "6d",
]
SMALL_DECK = {"blinds": [1, 2], "dead": "".join(card for card in CARDS if card not in DECK)}


def seats(count, removal):
    return SMALL_DECK | {
        "stacks": [9] * count,
        "card_removal": removal,
        "decision": "BB vs SB",
        "ranges": {"open": "AsAh"},
    }


def test_a_hand_that_cannot_occur_is_none_beside_those_that_can():
    found = reference.push_fold(seats(7, "active"), ["AsKs", "KsKh"])
    assert (found.hands["AsKs"], found.hands["KsKh"].fold, found.accuracy, found.error) == (None, 7, "exact", 0)


def test_a_hand_that_cannot_occur_is_none_even_if_no_other_is_asked_for():
    assert reference.push_fold(seats(2, "active"), ["AsKs"]).hands == {"AsKs": None}


def test_a_decision_whose_all_ins_cannot_be_dealt_together_is_refused():
    spot = seats(3, "active") | {"decision": "BB vs BTN SB", "ranges": {"open": "AsAh", "call": "AsKs"}}
    with pytest.raises(InputError, match="this decision cannot arise"):
        reference.push_fold(spot, ["QsQh"])


def test_full_card_removal_takes_six_seats():
    with pytest.raises(InputError, match="at most 6 seats"):
        reference.push_fold(seats(7, "full"), ["KsKh"])
    # This one is admitted, and then found to be a long job.
    with pytest.raises(InputError, match="would take"):
        reference.push_fold(seats(6, "full") | {"dead": ""}, ["KsKh"])


def test_a_hopeless_showdown_is_refused():
    with pytest.raises(InputError, match="would take"):
        reference.showdown(["random"] * 3)


def chance_of(found, hand, action, players):
    """The chance, after this action, that just these seats are in at the end."""
    endings = zip(found.hands[hand].chances, found.leaves, strict=True)
    return sum(chance for chance, leaf in endings if (leaf.action, leaf.all_in) == (action, players))


def test_a_raisers_cards_count_even_if_the_raiser_folds():
    ranges = {"BTN": {4: "AsAh"}, "BB vs BTN:4 SB": "AsQs,QsQh", "other": "none"}
    spot = SMALL_DECK | {"stacks": [20] * 3, "decision": "SB vs BTN:4", "ranges": ranges}
    # Of the 15 cards left, which make 105 combos, the big blind can hold the queens but not the ace.
    assert chance_of(reference.push_fold(spot, ["KsKh"]), "KsKh", "push", (1, 2)) == Fraction(1, 105)


@pytest.mark.parametrize(("limit", "overcall"), [(3, Fraction(2, 105)), (4, Fraction(1, 78))])
def test_a_folded_deciders_cards_go_back_for_a_third_hand_only_if_at_most_three_enter(limit, overcall):
    ranges = {"open": "KsKh", "call": "QsQh", "overcall": "AsAh,JsJh"}
    spot = SMALL_DECK | {"stacks": [20] * 4, "max_all_in": limit, "ranges": ranges}
    # The first two hands come from 17 and 15 cards, and the third from 15 with the aces or 13 without.
    assert chance_of(reference.push_fold(spot, ["AsAh"]), "AsAh", "fold", (1, 2, 3)) == overcall / 136 / 105
