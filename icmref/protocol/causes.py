"""What the records share in explaining a wrong result."""

from collections.abc import Iterator

import numpy as np

from icmref.engine.arrays import Floats
from icmref.protocol.grading import Attempt, Numbers
from icmref.verify.claims import Claimed
from icmref.verify.verdict import Cause

# More decimals than this are within the default tolerance, for amounts of the usual size.
_MAX_DECIMALS = 8
# A value that was rounded up or down is off by at most one unit, and a little more in doubles.
_UNITS_OFF = 1 + 1e-9
# The double that stands for a short decimal is this close to it, as a share of itself.
_DOUBLE_ERROR = 1e-14


def as_claims(attempt: Attempt, numbers: Numbers) -> Claimed:
    """A result's numbers as `verify` takes them, with the tolerance for their margins."""
    return Claimed(range(len(numbers.found)), numbers.found, attempt.margins(numbers.found))


def has_decimals(values: Floats, decimals: int) -> bool:
    """Whether no value has more than so many decimals."""
    return np.allclose(values, values.round(decimals), rtol=_DOUBLE_ERROR, atol=0)


def _rounded(decimals: int) -> Cause:
    advice = f"the true values, cut to {decimals} decimals; pass --tolerance {10.0**-decimals:.{decimals}f}"
    return Cause("rounded", "convention", advice)


# The number of decimals that each cause of rounding speaks of.
ROUNDINGS = {_rounded(decimals): decimals for decimals in range(_MAX_DECIMALS + 1)}


def roundings(numbers: Numbers) -> Iterator[Cause]:
    """A cause for each number of decimals to which the true values may have been cut. Zeros alone show none."""
    if not numbers.found.any():
        return
    largest_gap = np.abs(numbers.found - numbers.true).max()
    for cause, decimals in ROUNDINGS.items():
        if largest_gap <= 10.0**-decimals * _UNITS_OFF and has_decimals(numbers.found, decimals):
            yield cause
