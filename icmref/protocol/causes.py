"""What the records share in explaining a wrong result."""

from collections.abc import Iterator

import numpy as np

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
    margins = attempt.tolerance.margins(numbers.found, attempt.pool)
    return Claimed(range(len(numbers.found)), numbers.found, margins)


def roundings(numbers: Numbers) -> Iterator[Cause]:
    """A cause for each number of decimals to which the true values may have been cut."""
    gaps = np.abs(numbers.found - numbers.true)
    for decimals in range(_MAX_DECIMALS + 1):
        unit = 10.0**-decimals
        if (gaps > unit * _UNITS_OFF).any():
            return
        if np.allclose(numbers.found, numbers.found.round(decimals), rtol=_DOUBLE_ERROR, atol=0):
            advice = f"the true values, cut to {decimals} decimals; pass --tolerance {unit:.{decimals}f}"
            yield Cause("rounded", "convention", advice)
