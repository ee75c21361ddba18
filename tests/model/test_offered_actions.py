"""What a spot's `raises` and `calls` offer, worked by hand from docs/nash.md. The blinds are 100 and 200."""

import pytest

from icmref.model.betting import actions_before, cap_binds, decisions, tree_of
from icmref.support.errors import InputError
from tests.model.spots import spot_of

DEEP = [5000] * 3


def offered(stacks, *path, **keys):
    """The names of each branch after these actions, from the largest bet down."""
    node = tree_of(spot_of(stacks, **keys))
    for name in path:
        node = node.after(name)
    return ["=".join(branch.names) for branch in node.branches]


@pytest.mark.parametrize("antes", [{}, {"ante": 25}, {"bb_ante": 200}])
def test_each_raise_is_a_multiple_of_the_bet_before_it_whatever_the_antes(antes):
    keys = {"raises": [[2, 2.5], 3]} | antes
    assert offered(DEEP, **keys) == ["push", "500", "400", "fold"]
    assert offered(DEEP, "500", **keys) == ["push", "1500", "fold"]
    assert offered(DEEP, "500", "1500", **keys) == ["push", "fold"]


def test_a_size_that_is_short_of_a_full_raise_becomes_the_least_raise():
    assert offered(DEEP, "600", raises=[3, 1.5], ante=25) == ["push", "1000", "fold"]


@pytest.mark.parametrize(("odd_chip", "total"), [("whole", "403"), ("split", "402.4")])
def test_a_raise_is_rounded_up_only_for_whole_chips(odd_chip, total):
    assert offered(DEEP, raises=["2.012"], odd_chip=odd_chip) == ["push", total, "fold"]


@pytest.mark.parametrize(
    ("stacks", "names"),
    [
        ([425, 5000, 5000], ["push", "fold"]),
        ([426, 5000, 5000], ["push", "400", "fold"]),
        ([5000, 300, 425], ["push", "fold"]),
        ([5000, 300, 426], ["push", "400", "fold"]),
    ],
)
def test_a_raise_that_puts_the_seat_or_all_others_all_in_is_left_to_the_push(stacks, names):
    assert offered(stacks, raises=[2], ante=25) == names


def test_calls_offer_a_limp_and_a_flat_call_and_the_big_blind_checks_instead():
    assert offered(DEEP, calls=True) == ["push", "call", "fold"]
    assert offered(DEEP, "400", raises=[2], calls=True) == ["push", "call", "fold"]
    assert offered(DEEP, "call", "call", calls=True) == ["push", "check"]


def test_a_call_of_everything_is_left_to_the_push():
    assert offered([1000, 1000], "push", calls=True) == ["push", "fold"]
    assert offered([1000, 5000], "push", calls=True) == ["push", "fold"]


def test_no_raise_is_offered_where_the_betting_is_closed():
    keys = {"raises": [3.5, 3, 3], "calls": True}
    assert offered([5000, 1199, 5000], "700", "push", "call", **keys) == ["call=push", "fold"]
    assert offered([5000, 1200, 5000], "700", "push", "call", **keys) == ["push", "3600", "call", "fold"]


def test_closed_betting_still_lets_a_seat_push_against_those_who_have_no_more():
    assert offered([5000, 1199, 1199], "700", "push", "push", raises=[3.5]) == ["push", "fold"]


def test_decisions_go_by_seat_and_then_from_the_smallest_bet_to_the_push():
    spot = spot_of([5000, 5000], raises=[[2, 3]], calls=True)
    facing_the_first_bet = [spot.name(each) for each in decisions(spot) if each.seat == len(each.bets) == 1]
    assert facing_the_first_bet == ["BB vs SB:200", "BB vs SB:400", "BB vs SB:600", "BB vs SB"]


def test_the_bets_before_a_decision_are_named_by_what_they_did():
    spot = spot_of([5000, 825, 5000, 5000], ante=25, raises=[2], calls=True)
    decision = spot.parse_decision("BB vs CO:400 BTN SB:800")
    assert [action for _, action in actions_before(spot, decision)] == ["400", "push", "call"]


def test_the_cap_binds_only_if_it_folds_the_last_seat():
    spot = spot_of([5000] * 4)
    assert [cap_binds(spot, entered) for entered in ([0, 1, 2], [0, 1, 3], [0, 1])] == [True, False, False]


@pytest.mark.parametrize(
    ("raises", "message"),
    [
        ([[1.5, 3]], "the least raise is to 2"),
        ([2, [1, 3]], "raise 2 is a multiple of the bet before it, so it must be above 1"),
        ([[2, 400]], "and not a number of chips"),
    ],
)
def test_one_bad_size_among_good_ones_is_refused(raises, message):
    with pytest.raises(InputError, match=message):
        spot_of(DEEP, raises=raises)
