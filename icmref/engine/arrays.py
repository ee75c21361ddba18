"""Callers' stacks and payouts as checked arrays of doubles."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from icmref.model.numbers import Number, amount, amounts, check_count
from icmref.support.errors import InputError
from icmref.support.limits import MAX_EXPONENT

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Amounts: TypeAlias = Sequence[Number] | NDArray[Any]
Spots: TypeAlias = Amounts | Sequence[Amounts]

LARGEST = float(10**MAX_EXPONENT)
SMALLEST = float(f"1e-{MAX_EXPONENT}")
UNIT_ROUNDOFF = 2.0**-53
_PLAIN = frozenset((int, float))


def is_plain(values: object) -> bool:
    """Whether this is a list or tuple of ints and floats alone. numpy would read True or "nan" as a number too."""
    return isinstance(values, list | tuple) and _PLAIN.issuperset(map(type, values))


def floats(values: Sequence[Fraction]) -> Floats:
    """Amounts that have been checked already, each correctly rounded."""
    return np.array([value.numerator / value.denominator for value in values])


def _numeric(values: object) -> Floats | None:
    """The values as doubles, if they are machine numbers in a regular shape."""
    if isinstance(values, np.ndarray):
        if np.any(getattr(values, "mask", False)):
            raise InputError("an array has masked values; remove them")
        return np.asarray(values, np.float64, order="C") if values.dtype.kind in "iuf" and values.ndim else None
    if is_plain(values) or (isinstance(values, list | tuple) and all(map(is_plain, values))):
        try:
            return np.array(values, np.float64)
        except (OverflowError, ValueError):
            return None
    return None


def _check_range(values: Floats, noun: str) -> None:
    if values.size == 0 or (values.min() >= SMALLEST and values.max() <= LARGEST):
        return
    bad = np.argwhere((values != 0) & ~((values >= SMALLEST) & (values <= LARGEST)))
    if len(bad):
        spot = f"spot {bad[0][0] + 1}: " if values.ndim == 2 else ""
        amount(float(values[tuple(bad[0])]), f"{spot}{noun} {bad[0][-1] + 1}")


def vector(values: object, noun: str) -> Floats:
    """One list of valid amounts."""
    array = _numeric(values)
    if array is None or array.ndim != 1:
        return floats(amounts(values, noun))
    check_count(len(array), noun)
    _check_range(array, noun)
    return array


def _rows(spots: Sequence[object] | NDArray[Any]) -> Floats:
    rows = [vector(row, f"spot {index}: stack") for index, row in enumerate(spots, 1)]
    for index, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"spot {index} has {len(row)} stacks and spot 1 has {len(rows[0])}; a batch has one size")
    return np.array(rows)


def spots(stacks: object) -> Floats:
    """One spot's stacks, or a batch with one spot a row. Every spot has chips."""
    array = _numeric(stacks)
    if array is not None and array.ndim <= 2:
        check_count(array.shape[-1], "stack")
        _check_range(array, "stack")
    elif _is_batch(stacks):
        assert isinstance(stacks, list | tuple | np.ndarray)
        array = _rows(stacks)
    else:
        array = vector(stacks, "stack")
    if not array.all() and not (has_chips := array.any(axis=-1)).all():
        spot = f"spot {np.argmin(has_chips) + 1}: " if array.ndim == 2 else ""
        raise InputError(f"{spot}no player has any chips")
    return array


def _is_batch(stacks: object) -> bool:
    if isinstance(stacks, np.ndarray):
        return stacks.ndim > 1 and len(stacks) > 0
    return isinstance(stacks, list | tuple) and bool(stacks) and isinstance(stacks[0], list | tuple | np.ndarray)


def by_live_count(batch: Floats) -> Iterator[tuple[NDArray[np.bool_], NDArray[np.bool_], Floats]]:
    """For each number of players with chips: masks of those spots' live and busted seats, and their live stacks."""
    has_chips = batch > 0
    counts = has_chips.sum(axis=1, keepdims=True)
    for count in sorted(set(counts.ravel().tolist())):
        live = has_chips & (counts == count)
        yield live, ~has_chips & (counts == count), batch[live].reshape(-1, count)


def padded(payouts: Floats, players: int) -> Floats:
    """Exactly one prize for each place."""
    prizes = np.zeros(players)
    prizes[: len(payouts)] = payouts[:players]
    return prizes
