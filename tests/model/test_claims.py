"""A claim is a number together with the precision that it was printed with."""

from fractions import Fraction as F

import pytest

from icmref.model.claim import Claim
from icmref.support.errors import InputError


@pytest.mark.parametrize(
    ("printed", "value", "unit", "digits", "decimals"),
    [
        ("12.50", F(25, 2), F(1, 100), 4, 2),
        (12.5, F(25, 2), F(1, 10), 3, 1),
        (1200, 1200, 1, 4, 0),
        ("1.2e3", 1200, 100, 2, 1),
        ("-0.007", F(-7, 1000), F(1, 1000), 1, 3),
    ],
)
def test_a_claim_is_as_precise_as_its_last_printed_digit(printed, value, unit, digits, decimals):
    assert Claim.parse(printed, "") == Claim(value, unit, digits, percent=False, decimals=decimals)


@pytest.mark.parametrize("printed", ["25/2", F(25, 2)])
def test_a_fraction_claims_to_be_exact(printed):
    assert Claim.parse(printed, "") == Claim(F(25, 2), unit=0, digits=0, percent=False)


@pytest.mark.parametrize(("printed", "unit"), [("0e9", 1), ("0", 1), ("0.00", F(1, 100))])
def test_a_zero_is_never_vaguer_than_a_whole_number(printed, unit):
    assert Claim.parse(printed, "").unit == unit


def test_a_claim_is_a_percentage_by_its_sign_or_by_the_callers_word():
    percentage = Claim(F(25, 2), F(1, 10), 3, percent=True, decimals=1)
    assert Claim.parse("12.5 % ", "") == percentage
    assert Claim.parse("12.5", "", percent=True) == percentage


@pytest.mark.parametrize(("short", "full"), [("12.5", "12.500"), ("-7", "-7.000"), ("0.02", "0.020")])
def test_trailing_zeros_that_a_source_dropped_can_be_put_back(short, full):
    assert Claim.parse(short, "").with_decimals(3) == Claim.parse(full, "")


@pytest.mark.parametrize("printed", ["12.500", "12.5001", "1.2500e1", "25/2"])
def test_a_claim_that_has_enough_decimals_is_left_as_it_is(printed):
    claim = Claim.parse(printed, "")
    assert claim.with_decimals(3) == claim


@pytest.mark.parametrize("sign", [1, -1])
def test_a_claim_may_be_far_above_any_prize_but_not_past_1e120(sign):
    assert Claim.parse(sign * 10**120, "").value == sign * 10**120
    with pytest.raises(InputError, match="claim 3 is out of range"):
        Claim.parse(sign * (10**120 + 1), "claim 3")
