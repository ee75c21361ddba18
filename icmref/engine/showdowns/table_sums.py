"""Counts for ranges from the tables between classes, in exact integers."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Floats, Integers
from icmref.engine.jit import kernel
from icmref.engine.showdowns import orders, tables
from icmref.engine.showdowns.deck import CLASS_COUNT
from icmref.model.ranges import Range
from icmref.support.cache import Counts

# A count is under 2 ** 32, and 169 ** 2 of them, each times two limbs, stay under 2 ** 63.
_LIMB_BITS = 8


@kernel()
def _unfold(table: Counts, views: Integers) -> Counts:
    """`views[k]` reorders a row of the table for the first player's class being the k-th lowest of the three."""
    unfolded = np.empty((CLASS_COUNT * (CLASS_COUNT + 1) // 2, CLASS_COUNT, 13), np.uint32)
    row = 0
    for high in range(CLASS_COUNT):
        for middle in range(high + 1):
            for low in range(middle + 1):
                for order in range(13):
                    count = table[row, order]
                    unfolded[middle + high * (high + 1) // 2, low, views[0, order]] = count
                    unfolded[low + high * (high + 1) // 2, middle, views[1, order]] = count
                    unfolded[low + middle * (middle + 1) // 2, high, views[2, order]] = count
                row += 1
    return unfolded


@cache
def unfolded() -> Counts:
    """[the others' classes a <= b][the first player's class][order], so that one pair of opponents is one long row."""
    views = np.array([orders.view(3, chosen) for chosen in permutations(range(3)) if chosen[1] < chosen[2]])
    return _unfold(tables.THREE_WAY.counts(), views)


@kernel()
def _against_two(rows: Counts, second: Integers, third: Integers) -> Integers:
    """The weighted sums of the rows, apart for those where the second player has the higher class."""
    sums = np.zeros((2, rows.shape[1]), np.int64)
    for high in range(CLASS_COUNT):
        for low in range(high + 1):
            for swapped in range(1 + (low < high)):
                weight = np.uint32(second[high] * third[low] if swapped else second[low] * third[high])
                if weight:
                    row, total = rows[low + high * (high + 1) // 2], sums[swapped]
                    for entry in range(len(row)):
                        total[entry] += np.int64(np.uint64(weight) * np.uint64(row[entry]))
    return sums


def _limbs(weights: Sequence[int]) -> Iterator[tuple[int, Integers]]:
    for shift in range(0, max(1, max(weights).bit_length()), _LIMB_BITS):
        yield shift, np.array([weight >> shift & (1 << _LIMB_BITS) - 1 for weight in weights])


def against(others: Sequence[Sequence[int]]) -> NDArray[Any]:
    """[class][order]: deals × boards for each whole class as the first player, against one or two lists of weights."""
    if len(others) == 1:
        table = tables.HEADS_UP.counts()
        parts = [(shift, np.einsum("hao,a->ho", table, limb)) for shift, limb in _limbs(others[0])]
    else:
        rows, swap, parts = unfolded().reshape(-1, CLASS_COUNT * 13), orders.view(3, (0, 2, 1)), []
        for second_shift, second in _limbs(others[0]):
            for third_shift, third in _limbs(others[1]):
                straight, swapped = _against_two(rows, second, third).reshape(2, CLASS_COUNT, 13)
                parts.append((second_shift + third_shift, straight + swapped[:, swap]))
    return np.asarray(parts[0][1] if len(parts) == 1 else sum(part.astype(object) << shift for shift, part in parts))


@kernel("contract")
def _against_two_in_doubles(rows: Counts, second: Floats, third: Floats) -> Floats:
    """As `_against_two`. Summed by blocks, so that a term meets at most 2 * 169 roundings."""
    sums, block = np.zeros((2, rows.shape[1])), np.empty(rows.shape[1])
    for high in range(CLASS_COUNT):
        for swapped in range(2):
            lower, higher = (third, second) if swapped else (second, third)
            if not higher[high]:
                continue
            block[:] = 0.0
            for low in range(high + 1 - swapped):
                weight, row = lower[low], rows[low + high * (high + 1) // 2]
                for entry in range(len(row) if weight else 0):
                    block[entry] += weight * row[entry]
            for entry in range(len(block)):
                sums[swapped, entry] += higher[high] * block[entry]
    return sums


def is_long(hands: Range) -> bool:
    """Whether the weights have so many digits that exact counts take many passes over the three-way table."""
    return hands.scale >= 1 << _LIMB_BITS


def against_in_doubles(second: Floats, third: Floats) -> Floats:
    """`against` for two lists of frequencies, in one pass."""
    rows = unfolded().reshape(-1, CLASS_COUNT * 13)
    straight, swapped = _against_two_in_doubles(rows, second, third).reshape(2, CLASS_COUNT, 13)
    return np.asarray(straight + swapped[:, orders.view(3, (0, 2, 1))])
