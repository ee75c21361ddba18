"""ICM to many digits: the subset method in mpmath, for large fields that have only a few distinct stack sizes."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from icmref.model.answer import Answer
from icmref.model.table import Table
from icmref.reference.equities import worth_by_size

# Nothing is subtracted, so each rounding adds at most one unit to the relative error. These digits make room for
# 10 ** 9 roundings, which no value depends on in a job that the callers admit.
_GUARD_DIGITS = 12


def equities(table: Table, digits: int) -> Answer[list[Decimal]]:
    """Each player's equity to this many significant digits, with a proven bound on the error."""
    import mpmath

    context = mpmath.MPContext()
    context.dps = digits + _GUARD_DIGITS

    def number(value: Fraction) -> Any:
        return context.mpf(value.numerator) / value.denominator

    worth = {}
    for size, value in worth_by_size(table, number).items():
        worth[size] = Decimal(context.nstr(value, digits, strip_zeros=False))
    values = [worth[stack] for stack in table.stacks]
    relative_error = 10.0 ** (1 - digits)
    return Answer(values, "subsets", "bounded", float(max(values)) * relative_error, relative_error)
