"""ICM to many digits with mpmath, for large fields that have only a few distinct stack sizes."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from icmref.model.answer import Answer
from icmref.model.numbers import Number, whole
from icmref.model.table import Table, ZeroStacks
from icmref.reference import subsets
from icmref.support.errors import UnsupportedError

# Admits 1,000 players in two sizes with all paid, or in three sizes with 150 paid.
MAX_STEPS = 2_000_000
# The error is reported as a double, which must not underflow.
MAX_PRECISION = 250
# Nothing is subtracted, so each rounding adds at most one unit to the relative error, and no value depends on as
# many as 10 ** 9 roundings within MAX_STEPS.
_GUARD_DIGITS = 12


def icm_digits(
    stacks: Iterable[Number], payouts: Iterable[Number], digits: int = 30, *, zero_stacks: ZeroStacks = "busted"
) -> Answer[list[Decimal]]:
    """Each player's ICM equity to `digits` significant digits, with a proven bound on the error.

    >>> icm_digits([3] * 10 + [1] * 990, [100], digits=12).values[0]  # 100 * 3/1020
    Decimal('0.294117647059')
    """
    import mpmath

    table = Table.parse(stacks, payouts, zero_stacks)
    digits = whole(digits, "digits", 1, MAX_PRECISION)
    counts, places = list(Counter(table.live).values()), subsets.paid_places(table)
    if subsets.count_steps(counts, places, MAX_STEPS) > MAX_STEPS:
        raise UnsupportedError(
            f"{len(counts):,} distinct stack sizes over {places:,} places is too large for the many-digit reference, "
            "which takes 1,000 players in two sizes, or in three with 150 paid; use the engine"
        )
    context = mpmath.MPContext()
    context.dps = digits + _GUARD_DIGITS

    def number(value: Fraction) -> Any:
        return context.mpf(value.numerator) / value.denominator

    values = subsets.equities(table, number, lambda value: Decimal(context.nstr(value, digits, strip_zeros=False)))
    relative_error = 10.0 ** (1 - digits)
    return Answer(values, "subsets", "bounded", float(max(values)) * relative_error, relative_error)
