"""The names of seats and of decisions, from docs/pushfold.md."""

import pytest

from icmref.model.tree import Bet, Decision
from icmref.support.errors import InputError
from tests.model.spots import spot_of


@pytest.mark.parametrize(
    "names",
    [
        "SB BB",
        "BTN SB BB",
        "CO BTN SB BB",
        "HJ CO BTN SB BB",
        "LJ HJ CO BTN SB BB",
        "UTG LJ HJ CO BTN SB BB",
        "UTG UTG+1 LJ HJ CO BTN SB BB",
        "UTG UTG+1 UTG+2 LJ HJ CO BTN SB BB",
        "UTG UTG+1 UTG+2 UTG+3 LJ HJ CO BTN SB BB",
    ],
)
def test_seats_are_named_back_from_the_big_blind(names):
    seats = tuple(names.split())
    assert spot_of([1000] * len(seats)).seats == seats


@pytest.mark.parametrize(
    ("name", "decision"),
    [
        ("CO", Decision(0)),
        ("SB vs BTN", Decision(2, (Bet(1),))),
        ("BB vs CO SB", Decision(3, (Bet(0), Bet(2)))),
    ],
)
def test_a_decision_is_named_by_its_seat_and_those_already_all_in(name, decision):
    spot = spot_of([1000] * 4)
    assert spot.name(decision) == name
    assert spot.parse_decision(name) == decision


@pytest.mark.parametrize(
    "text", ["bb vs co btn", "BB vs. CO, BTN", "BB vs BTN CO", "BB vs UTG BU", " BB  vs CO Button"]
)
def test_case_commas_order_and_other_names_of_seats_do_not_matter(text):
    assert spot_of([1000] * 4).parse_decision(text) == Decision(3, (Bet(0), Bet(1)))


@pytest.mark.parametrize("text", ["", "MP", "HJ", "UTG", "BB vs", "BB SB", "BB vs CO", "vs SB"])
def test_a_name_that_three_seats_lack_is_refused_with_the_seats_that_there_are(text):
    with pytest.raises(InputError, match=r"unknown decision .*; the seats are BTN SB BB"):
        spot_of([1000] * 3).parse_decision(text)


@pytest.mark.parametrize("text", ["SB vs BB", "SB vs BTN BB", "SB vs SB", "BB vs SB SB", "BB vs BTN BU"])
def test_those_all_in_must_be_earlier_seats_and_each_named_once(text):
    with pytest.raises(InputError, match="must be earlier seats, each named once"):
        spot_of([1000] * 3).parse_decision(text)


def test_a_seat_that_posting_put_all_in_may_be_named_or_not():
    spot = spot_of([1000, 1000, 150])
    assert spot.parse_decision("SB vs BTN BB") == spot.parse_decision("SB vs BTN") == Decision(1, (Bet(0),))


@pytest.mark.parametrize(
    ("stacks", "seat"), [([1000, 1000, 1000], 0), ([25, 1000, 1000], 1), ([25, 125, 1000], 2), ([25, 125, 225], 0)]
)
def test_the_default_decision_is_that_of_the_first_seat_with_chips_left(stacks, seat):
    assert spot_of(stacks, ante=25).decision == Decision(seat)
