"""Counts of deals and boards, worked by hand. On this turn only the two other aces save the aces, of 44 rivers."""

from fractions import Fraction as F

from icmref import reference

TURN = "Ks 7d 2c 9h"


def test_counts_are_whole_numbers_unless_a_range_is_weighted():
    counts = reference.showdown(["AcAs", "KhKd"], board=TURN).orderings
    assert counts == {(1, 2): 2, (2, 1): 42}
    assert {type(count) for count in counts.values()} == {int}


def test_a_deal_counts_as_the_product_of_its_weights():
    found = reference.showdown(["AcAs:0.5", "KhKd:0.5"], board=TURN)
    assert found.orderings == {(1, 2): F(1, 2), (2, 1): F(21, 2)}
    assert found.equities == [F(2, 44), F(42, 44)]
