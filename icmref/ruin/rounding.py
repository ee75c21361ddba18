"""From a method's fractions to the numbers that callers get, with errors that cover that last rounding."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction

from icmref.model.answer import Accuracy
from icmref.model.ruin import Value

# An error is stated to two digits, and rounded up so that a bound stays one.
_TWO_DIGITS_UP = Context(prec=2, rounding=ROUND_CEILING)


def _decimal(value: Fraction, context: Context) -> Decimal:
    return context.divide(Decimal(value.numerator), Decimal(value.denominator))


def rounded(
    values: Sequence[Fraction], error: Fraction, accuracy: Accuracy, digits: int | None
) -> tuple[list[Value], float | Decimal]:
    """The values as callers get them, and the error of any of them then, given their `error` before.

    Exact values stay Fractions. Others become Decimals if `digits` were asked for, and floats if not.
    """
    if accuracy == "exact":
        return list(values), 0.0
    results: list[Value]
    if digits:
        context = Context(prec=digits)
        results = [_decimal(value, context) for value in values]
    else:
        results = [float(value) for value in values]
    if accuracy == "sampled":  # Its allowance for bias has room for a double's rounding.
        return results, float(error)
    largest_move = max(abs(Fraction(result) - value) for result, value in zip(results, values, strict=True))
    total_error = _decimal(error + largest_move, _TWO_DIGITS_UP)
    if digits:
        return results, total_error
    return results, float(total_error)
