"""Short cuts from the usual kinds of list to doubles. Parsing each amount exactly costs more than a final table does.

Nothing here refuses anything, or checks an amount's range. Where an amount is valid, its double is the one that exact
parsing would give. Input that may not be so gives None, and is left to `arrays`.
"""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icmref.model import frames
from icmref.model.numbers import check_denominators
from icmref.support.errors import UnsupportedError
from icmref.support.limits import MAX_EXPONENT, MAX_PLAYERS

# numpy's letters for signed integers, unsigned integers and floats...
REAL_KINDS = "iuf"
# ...and for objects and text.
_OTHER_KINDS = "OU"

_SEQUENCES = (list, tuple)
# Types are matched exactly, since a bool is an int, and one of numpy's time spans is one of its integers.
_NUMPY_TYPES = [np.dtype(code).type for code in np.typecodes["AllInteger"] + np.typecodes["Float"]]
_MACHINE_TYPES = frozenset((int, float, *_NUMPY_TYPES))
_DECIMAL_TYPES = frozenset((str, Decimal))
_RATIO_TYPES = frozenset((int, Fraction))

# Decimals of this form, and ratios of numbers under this, are within the limits on digits, and cannot round to zero.
_SHORT_DECIMAL = re.compile(r"[0-9]{1,20}(?:\.[0-9]{0,20})?")
_SHORT_WHOLE = 10**MAX_EXPONENT


def _from_decimals(values: Sequence[str | Decimal]) -> NDArray[np.float64] | None:
    texts = list(map(str, values))
    if not all(map(_SHORT_DECIMAL.fullmatch, texts)):
        return None
    return np.fromiter(map(float, texts), np.float64, len(texts))


def _from_ratios(values: Sequence[Fraction]) -> NDArray[np.float64] | None:
    ratios = [value.as_integer_ratio() for value in values]
    if not all(0 <= top < _SHORT_WHOLE and bottom < _SHORT_WHOLE for top, bottom in ratios):
        return None
    try:
        check_denominators(values, "amount")
    except UnsupportedError:
        return None
    return np.array([top / bottom for top, bottom in ratios])


def _from_items(values: Sequence[Any]) -> NDArray[np.float64] | None:
    if _MACHINE_TYPES.issuperset(map(type, values)):
        try:
            return np.fromiter(values, np.float64, len(values))
        except OverflowError:
            return None
    if _DECIMAL_TYPES.issuperset(map(type, values)):
        return _from_decimals(values)
    if _RATIO_TYPES.issuperset(map(type, values)):
        return _from_ratios(values)
    return None


def doubles(values: Any) -> NDArray[np.float64] | None:
    """A list, tuple, array or Series of 1 to MAX_PLAYERS numbers as a new array, or None if there is no quick way."""
    if isinstance(values, _SEQUENCES):
        return _from_items(values) if 0 < len(values) <= MAX_PLAYERS else None
    if type(values) is not np.ndarray:  # A subclass may have masked values.
        if not frames.is_pandas(values):
            return None
        values = values.to_numpy()
    if values.ndim != 1 or not 0 < len(values) <= MAX_PLAYERS:
        return None
    kind = values.dtype.kind
    if kind in REAL_KINDS:
        # Always a copy: a read-only array, such as pandas gives, would have each kernel compiled once more.
        copy: NDArray[np.float64] = values.astype(np.float64)
        return copy
    return _from_items(values.tolist()) if kind in _OTHER_KINDS else None


def rows(batch: Iterable[object]) -> NDArray[np.float64] | None:
    """`doubles` for each row of a batch, or None if one has no quick way or they differ in length."""
    found: list[NDArray[np.float64]] = []
    for row in batch:
        array = doubles(row)
        if array is None or (found and len(array) != len(found[0])):
            return None
        found.append(array)
    return np.array(found)
