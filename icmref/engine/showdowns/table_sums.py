"""Counts against ranges, as weighted sums of the tables between classes. For two opponents,

    count[class][order] = Σ over classes j, k of second[j] * third[k] * table[class, j, k][order].

The sums are in exact integers, or in doubles where that is much quicker. See docs/showdown-methods.md, "Tables".
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Floats, Integers
from icmref.engine.jit import inlined, kernel
from icmref.engine.showdowns import orders, tables
from icmref.engine.showdowns.deck import CLASS_COUNT
from icmref.engine.showdowns.orders import THREE_WAY_ORDERS
from icmref.model.ranges import Range
from icmref.support.cache import Counts

# Weights are cut into limbs of this many bits. A count is under 2 ** 32, and 169 ** 2 of them, each times two limbs,
# stay under 2 ** 63.
_LIMB_BITS = 8
_LIMB_MASK = (1 << _LIMB_BITS) - 1
_CLASS_PAIRS = CLASS_COUNT * (CLASS_COUNT + 1) // 2
# A row of `unfolded` gives the lower class to the second player. The sums over the rows that are taken as they stand,
# and over those that are taken with the second and third players exchanged, are kept apart until the end.
_STRAIGHT = 0
_SWAPPED = 1


@inlined
def _pair_row(low: int, high: int) -> int:
    """The row of `unfolded` for two opponents' classes, in rising order."""
    return low + high * (high + 1) // 2


@kernel()
def _unfold(table: Counts, low_first: Integers, middle_first: Integers, high_first: Integers) -> Counts:
    """Copy each row of the table three times, with each of its classes first. The views say where its orders go."""
    unfolded = np.empty((_CLASS_PAIRS, CLASS_COUNT, THREE_WAY_ORDERS), np.uint32)
    row = 0
    for high in range(CLASS_COUNT):
        for middle in range(high + 1):
            for low in range(middle + 1):
                for order in range(THREE_WAY_ORDERS):
                    count = table[row, order]
                    unfolded[_pair_row(middle, high), low, low_first[order]] = count
                    unfolded[_pair_row(low, high), middle, middle_first[order]] = count
                    unfolded[_pair_row(low, middle), high, high_first[order]] = count
                row += 1
    return unfolded


@cache
def unfolded() -> Counts:
    """The three-way table with one long row for each pair of opponents.

    It is [the opponents' classes, low + high (high + 1) / 2][the first player's class][order].
    """
    low_first = orders.view(3, (0, 1, 2))
    middle_first = orders.view(3, (1, 0, 2))
    high_first = orders.view(3, (2, 0, 1))
    return _unfold(tables.THREE_WAY.counts(), low_first, middle_first, high_first)


def _flat_rows() -> Counts:
    """`unfolded`, as [pair of opponents][class and order]."""
    return unfolded().reshape(_CLASS_PAIRS, -1)


def _joined(sums: NDArray[Any]) -> NDArray[Any]:
    """The straight and the swapped sums of flat rows added together, as [class][order]."""
    by_class = sums.reshape(len(sums), CLASS_COUNT, THREE_WAY_ORDERS)
    swap = orders.view(3, (0, 2, 1))
    return np.asarray(by_class[_STRAIGHT] + by_class[_SWAPPED][:, swap])


@inlined
def _add_row(weight: int, row: Counts, total: Integers) -> None:
    """total += weight * row, for a weight under 2 ** 32. Products of 32 bits by 32 vectorise best."""
    short_weight = np.uint32(weight)
    for entry in range(len(row)):
        total[entry] += np.int64(np.uint64(short_weight) * np.uint64(row[entry]))


@kernel()
def _against_one(rows: Counts, weights: Integers) -> Integers:
    """The sum of the rows, for one limb of the opponent's weights."""
    total = np.zeros(rows.shape[1], np.int64)
    for row in range(CLASS_COUNT):
        if weights[row]:
            _add_row(weights[row], rows[row], total)
    return total


@kernel()
def _against_two(rows: Counts, second: Integers, third: Integers) -> Integers:
    """The straight and the swapped sum of the flat rows, for one limb of each opponent's weights."""
    sums = np.zeros((2, rows.shape[1]), np.int64)
    for high in range(CLASS_COUNT):
        for low in range(high + 1):
            if second[low] and third[high]:
                _add_row(second[low] * third[high], rows[_pair_row(low, high)], sums[_STRAIGHT])
            if low < high and second[high] and third[low]:
                _add_row(second[high] * third[low], rows[_pair_row(low, high)], sums[_SWAPPED])
    return sums


def _limbs(weights: Sequence[int]) -> Iterator[tuple[int, Integers]]:
    """Each limb's shift, and that limb of every weight. There is at least one."""
    bits = max(1, max(weights).bit_length())
    for shift in range(0, bits, _LIMB_BITS):
        yield shift, np.array([(weight >> shift) & _LIMB_MASK for weight in weights])


def _parts_against_one(weights: Sequence[int]) -> Iterator[tuple[int, Integers]]:
    """For each limb of the opponent's weights: its shift, and its counts as [class][order]."""
    # The rows have the opponent first.
    rows = tables.HEADS_UP.counts().reshape(CLASS_COUNT, -1)
    swap = orders.view(2, (1, 0))
    for shift, limb in _limbs(weights):
        yield shift, _against_one(rows, limb).reshape(CLASS_COUNT, -1)[:, swap]


def _parts_against_two(second: Sequence[int], third: Sequence[int]) -> Iterator[tuple[int, Integers]]:
    """For each pair of limbs of the opponents' weights: their shift, and their counts as [class][order]."""
    for second_shift, second_limb in _limbs(second):
        for third_shift, third_limb in _limbs(third):
            yield second_shift + third_shift, _joined(_against_two(_flat_rows(), second_limb, third_limb))


def against(others: Sequence[Sequence[int]]) -> NDArray[Any]:
    """Deals × boards as [the first player's whole class][order], against one or two lists of weights by class."""
    parts = list(_parts_against_one(*others) if len(others) == 1 else _parts_against_two(*others))
    if len(parts) == 1:
        _, counts = parts[0]
        return counts
    # Longer weights need Python's ints.
    return np.asarray(sum(counts.astype(object) << shift for shift, counts in parts))


@kernel("contract")
def _add_block(rows: Counts, lower: Floats, high: int, frequency: float, block: Floats, total: Floats) -> None:
    """total += frequency * Σ_low lower[low] * (the row of low and high). `block` is scratch space."""
    block[:] = 0.0
    for low in range(len(lower)):
        weight = lower[low]
        if weight:
            row = rows[_pair_row(low, high)]
            for entry in range(len(row)):
                block[entry] += weight * row[entry]
    for entry in range(len(block)):
        total[entry] += frequency * block[entry]


@kernel("contract")
def _against_two_in_doubles(rows: Counts, second: Floats, third: Floats) -> Floats:
    """As `_against_two`, for frequencies. Summed by blocks, so that a term meets at most 2 * 169 roundings."""
    sums = np.zeros((2, rows.shape[1]))
    block = np.empty(rows.shape[1])
    for high in range(CLASS_COUNT):
        if third[high]:
            _add_block(rows, second[: high + 1], high, third[high], block, sums[_STRAIGHT])
        if second[high]:
            _add_block(rows, third[:high], high, second[high], block, sums[_SWAPPED])
    return sums


def is_long(hands: Range) -> bool:
    """Whether the weights have so many digits that exact counts take many passes over the three-way table."""
    return hands.scale > _LIMB_MASK


def against_in_doubles(second: Floats, third: Floats) -> Floats:
    """`against` for two lists of frequencies, in one pass."""
    return _joined(_against_two_in_doubles(_flat_rows(), second, third))
