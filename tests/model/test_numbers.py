from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from icmref import InputError, engine, reference
from icmref.model.numbers import amount, parse_seed
from icmref.model.repeats import written_out
from icmref.support.errors import UnsupportedError
from icmref.support.wording import fixed_text, fraction_text


@pytest.mark.parametrize("tenth", ["0.1", 0.1, Decimal("0.1"), Fraction(1, 10), "1/10", "1e-1", np.float64(0.1)])
def test_a_tenth_is_exact_however_it_is_given(tenth):
    assert amount(tenth, "stack") == Fraction(1, 10)


@pytest.mark.parametrize("side", [reference.icm, engine.icm, engine.icm_answer])
@pytest.mark.parametrize(
    ("stacks", "payouts", "message"),
    [
        ([5, 3, -2], [1], "stack 3 is negative"),
        ([5, 3], [1, -1], "payout 2 is negative"),
        ([5, float("nan")], [1], "stack 2 is not a finite number"),
        (np.array([5, np.inf]), [1], "stack 2 is not a finite number"),
        ([5, 3], [float("nan")], "payout 1 is not a finite number"),
        ([5, "five"], [1], 'stack 2 is not a number: "five"'),
        ([5, None], [1], "stack 2 is not a number"),
        ([5, True], [1], "stack 2 is not a number"),
        ([5, [3]], [1], "stack 2 is not a number"),
        ([5, "1/0"], [1], "stack 2 divides by zero"),
        ([5, "1e999999999"], [1], "stack 2 is out of range"),
        ([5, "1e-999999999"], [1], "stack 2 is out of range"),
        ([5, Decimal("1e999999999")], [1], "stack 2 is out of range"),
        ([5, 1e31], [1], "stack 2 is out of range"),
        ([5, 1e-31], [1], "stack 2 is out of range"),
        ([5, 10**400], [1], "stack 2 has more than 200 digits"),
        ([0, 0], [1], "no player has any chips"),
        ([], [1], "there are no stacks"),
        ([1], [], "there are no payouts"),
        ("53", [1], "must be a list"),
        ({5, 3}, [1], "must be a list"),
        (np.float64(5), [1], "must be a list"),
        (np.ones(1_000_001), [1], "more than 1,000,000 stacks"),
    ],
)
def test_bad_input_is_refused_with_its_place_and_cause(side, stacks, payouts, message):
    with pytest.raises(InputError, match=message):
        side(stacks, payouts)


def test_input_error_is_a_value_error():
    assert issubclass(InputError, ValueError)


def test_fractions_print_past_the_limit_on_int_digits():
    assert fraction_text(Fraction(10**5000, 3)) == "1" + "0" * 5000 + "/3"


def test_fixed_text_rounds_the_exact_value():
    assert fixed_text(Fraction(2 * 10**30, 3), 2) == "6" * 30 + ".67"
    assert fixed_text(Fraction(-12345678, 1000), 1, grouped=True) == "-12,345.7"


def test_a_seed_has_up_to_64_bits():
    assert parse_seed(2**64 - 1) == 2**64 - 1
    with pytest.raises(InputError, match="the seed must be a whole number"):
        parse_seed(2**64)


def test_repeats_are_refused_once_they_pass_a_million_values_together():
    assert len(written_out(["999998x5", "2x7"])) == 1_000_000
    with pytest.raises(UnsupportedError, match="the repeats make more than 1,000,000 values"):
        written_out(["999999x5", "2x7"])
