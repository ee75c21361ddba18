"""Callers' stacks and payouts as checked arrays of doubles."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import NDArray

from icmref.engine import quick_input
from icmref.engine.quick_input import REAL_KINDS
from icmref.model import frames
from icmref.model.numbers import Number, amount, amounts, check_count
from icmref.support.errors import InputError
from icmref.support.limits import MAX_EXPONENT

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]
Amounts: TypeAlias = Sequence[Number] | NDArray[Any]
# One spot's stacks, or a batch with one spot a row.
Spots: TypeAlias = Amounts | Sequence[Amounts]

# An amount is zero, or lies between these.
LARGEST = float(10**MAX_EXPONENT)
SMALLEST = float(f"1e-{MAX_EXPONENT}")

# A double's bits are a sign, its binary exponent plus a bias, and then the mantissa.
MANTISSA_BITS = 52
EXPONENT_BIAS = 1023
# The most that one rounding changes a double, relative to its size.
UNIT_ROUNDOFF = 2.0**-53
# Whole numbers that may reach this are kept as Python's ints.
INT64_LIMIT = 2**63

_PLAIN_TYPES = frozenset((int, float))


def _is_plain(values: object) -> bool:
    """Whether this is a list or tuple of ints and floats alone. numpy would read True or "nan" as a number too."""
    return isinstance(values, list | tuple) and _PLAIN_TYPES.issuperset(map(type, values))


def _has_plain_rows(values: object) -> bool:
    return isinstance(values, list | tuple) and all(_is_plain(row) for row in values)


def floats(values: Sequence[Fraction]) -> Floats:
    """Amounts that have been checked already, each correctly rounded."""
    return np.array([value.numerator / value.denominator for value in values])


def _without_labels(values: Any) -> object:
    """A DataFrame or a Series as an array if it holds machine numbers, and otherwise as lists."""
    array = values.to_numpy()
    return array if array.dtype.kind in REAL_KINDS else frames.as_rows(values)


def _as_doubles(values: object) -> Floats | None:
    """The values as doubles, if they are machine numbers in a regular shape. Others must be parsed one by one."""
    if isinstance(values, np.ndarray):
        if hasattr(values, "mask") and np.any(values.mask):
            raise InputError("an array has masked values; remove them")
        if values.dtype.kind not in REAL_KINDS or values.ndim == 0:
            return None
        return np.asarray(values, np.float64, order="C")
    if _is_plain(values) or _has_plain_rows(values):
        try:
            return np.array(values, np.float64)
        except (OverflowError, ValueError):  # An int is too large, or the rows differ in length.
            return None
    return None


def _check_range(values: Floats, noun: str) -> None:
    """Refuse the first value that is not a valid amount."""
    if values.size == 0 or (values.min() >= SMALLEST and values.max() <= LARGEST):
        return
    valid = (values == 0) | ((values >= SMALLEST) & (values <= LARGEST))
    if valid.all():
        return
    index = tuple(np.argwhere(~valid)[0])
    place = f"{noun} {index[-1] + 1}"
    if values.ndim == 2:
        place = f"spot {index[0] + 1}: {place}"
    # The model raises the error, so that it reads the same however the value came in.
    amount(float(values[index]), place)


def _is_clearly_valid(values: Floats) -> bool:
    """Whether each is zero or strictly within the limits. One that is on a limit may have been rounded onto it."""
    return bool(((values == 0) | ((values > SMALLEST) & (values < LARGEST))).all())


def _parse_vector(values: object, noun: str) -> Floats:
    """`vector` for amounts whose errors must come from their exact values."""
    array = quick_input.doubles(values)
    if array is not None and _is_clearly_valid(array):
        return np.abs(array)  # An exact zero has no sign.
    return floats(amounts(values, noun))


def vector(values: object, noun: str) -> Floats:
    """One list of valid amounts. An error calls each of them a `noun`."""
    if frames.is_pandas(values) and not frames.is_frame(values):
        values = _without_labels(values)
    array = _as_doubles(values)
    if array is None or array.ndim != 1:
        return _parse_vector(values, noun)
    check_count(len(array), noun)
    _check_range(array, noun)
    return array


def _is_batch(stacks: object) -> TypeGuard[Iterable[object]]:
    """Whether the stacks come as rows, of which there is at least one."""
    if isinstance(stacks, np.ndarray):
        return stacks.ndim > 1 and len(stacks) > 0
    if isinstance(stacks, list | tuple) and stacks:
        return isinstance(stacks[0], list | tuple | np.ndarray) or frames.is_pandas(stacks[0])
    return False


def _parse_batch(batch: Iterable[object]) -> Floats:
    """A batch's stacks, checked all at once if they are valid, and otherwise row by row."""
    array = quick_input.rows(batch)
    if array is not None and _is_clearly_valid(array):
        return array
    rows = [vector(row, f"spot {index}: stack") for index, row in enumerate(batch, 1)]
    for index, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"spot {index} has {len(row)} stacks and spot 1 has {len(rows[0])}; a batch has one size")
    return np.array(rows)


def _check_chips(stacks: Floats) -> None:
    """Refuse a spot in which every stack is zero."""
    if stacks.all():
        return
    has_chips = stacks.any(axis=-1)
    if not has_chips.all():
        spot = f"spot {np.argmin(has_chips) + 1}: " if stacks.ndim == 2 else ""
        raise InputError(f"{spot}no player has any chips")


def spots(stacks: object) -> Floats:
    """One spot's valid stacks, or a batch with one spot a row. Every spot has chips."""
    if frames.is_one_column(stacks):  # A column of chips is one table, and no batch of lone players.
        stacks = frames.as_list(stacks, "the stacks")
    elif frames.is_pandas(stacks):
        stacks = _without_labels(stacks)
    array = _as_doubles(stacks)
    if array is not None and array.ndim <= 2:
        check_count(array.shape[-1], "stack")
        _check_range(array, "stack")
    elif _is_batch(stacks):
        array = _parse_batch(stacks)
    else:
        array = vector(stacks, "stack")
    _check_chips(array)
    return array


def most_live(stacks: Floats) -> int:
    """The most players with chips in any one spot, or 1 for an empty batch."""
    return int(np.max(np.count_nonzero(stacks, axis=-1), initial=1))


def by_live_count(batch: Floats) -> Iterator[tuple[Flags, Flags, Floats]]:
    """The spots of a batch in groups that have the same number of players with chips, the fewest first.

    A group is a mask of its live seats and a mask of its busted ones, each shaped like the batch, and then its live
    stacks as [spot of the group][live player].
    """
    has_chips = batch > 0
    counts = has_chips.sum(axis=1, keepdims=True)
    for count in sorted(set(counts.ravel().tolist())):
        in_group = counts == count
        live = in_group & has_chips
        busted = in_group & ~has_chips
        yield live, busted, batch[live].reshape(-1, count)


def padded(payouts: Floats, players: int) -> Floats:
    """Exactly one prize for each place: surplus prizes are dropped, and missing ones are zero."""
    prizes = np.zeros(players)
    prizes[: len(payouts)] = payouts[:players]
    return prizes
