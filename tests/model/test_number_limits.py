"""The limits on numbers and lists in docs/input.md, each tried at its edge and just past it."""

from fractions import Fraction as F

import numpy as np
import pytest

from icmref.model.claim import Claim
from icmref.model.numbers import amount, as_written, check_count, listed
from icmref.support.errors import InputError, UnsupportedError


@pytest.mark.parametrize("form", [F, str, float])
@pytest.mark.parametrize("value", [0, F(1, 10**30), 10**30])
def test_an_amount_is_zero_or_from_1e_minus_30_to_1e30(value, form):
    assert amount(form(value), "stack") == value


@pytest.mark.parametrize("form", [F, str])
@pytest.mark.parametrize("value", [F(1, 10**30 + 1), 10**30 + 1])
def test_an_amount_just_outside_that_is_refused(value, form):
    with pytest.raises(InputError, match="stack is out of range"):
        amount(form(value), "stack")


def test_a_number_may_be_200_characters_long():
    assert amount("1." + "0" * 198, "stack") == 1
    with pytest.raises(InputError, match="stack is longer than 200 characters"):
        amount("1." + "0" * 199, "stack")


def test_a_whole_number_or_a_fraction_may_have_200_digits_in_all():
    assert as_written(10**200 - 1, "stack") == 10**200 - 1
    with pytest.raises(InputError, match="stack has more than 200 digits"):
        amount(F(10**101 + 1, 10**101), "stack")


def test_an_exponent_is_read_up_to_400_which_takes_in_every_double():
    assert Claim.parse("1e-400", "claim").value == F(1, 10**400)
    with pytest.raises(InputError, match="claim is out of range"):
        Claim.parse("1e-401", "claim")


def test_a_list_may_hold_a_million():
    check_count(1_000_000, "stack")
    with pytest.raises(UnsupportedError, match="there are more than 1,000,000 stacks"):
        check_count(1_000_001, "stack")


@pytest.mark.parametrize(("value", "kind"), [(None, "empty"), ([3], "a list"), (True, "a bool")])
def test_what_is_not_a_number_is_called_what_it_is(value, kind):
    with pytest.raises(InputError, match=f"stack is not a number but {kind}"):
        amount(value, "stack")


def test_an_array_without_dimensions_is_no_list():
    with pytest.raises(InputError, match="the stacks must be a list of numbers"):
        listed(np.array(5.0), "stack")
