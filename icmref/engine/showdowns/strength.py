"""Hand strengths as two tables: by ranks alone, and by the ranks held in one suit. A hand has the greater of the two.

Seven cards are read directly from bit masks of the ranks held once, twice and so on.
"""

from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Integers
from icmref.engine.jit import kernel

Strengths = NDArray[np.int16]

# The 91 pairs of ranks that a hand can have, and each pair's position among them.
RANK_PAIRS = np.array(list(combinations_with_replacement(range(13), 2)))
PAIR_INDEX = np.zeros((13, 13), np.int64)
PAIR_INDEX[RANK_PAIRS[:, 0], RANK_PAIRS[:, 1]] = PAIR_INDEX[RANK_PAIRS[:, 1], RANK_PAIRS[:, 0]] = range(len(RANK_PAIRS))

_CATEGORY = 26


@cache
def multisets(size: int) -> Integers:
    """Every multiset of this many ranks, as sorted rows, in the order of `position`."""
    rows = sorted(combinations_with_replacement(range(13), size), key=lambda ranks: ranks[::-1])
    return np.array(rows, np.int64).reshape(len(rows), size)


# MULTISETS_BELOW[i, r]: the multisets of i + 1 ranks whose highest is under r.
MULTISETS_BELOW = np.array([np.arange(13)] * 5)
for _size in range(1, 5):
    MULTISETS_BELOW[_size] = np.cumsum(MULTISETS_BELOW[_size - 1])


def position(ranks: Integers) -> Integers:
    """The row of `multisets` that holds the ranks along the last axis, which may be in any order."""
    return np.asarray(MULTISETS_BELOW[np.arange(ranks.shape[-1]), np.sort(ranks)].sum(axis=-1))


@kernel()
def _highest(mask: int, count: int) -> int:
    """The mask's highest `count` bits."""
    kept = 0
    for rank in range(12, -1, -1):
        if count and mask >> rank & 1:
            kept, count = kept | 1 << rank, count - 1
    return kept


@kernel()
def _straight(mask: int) -> int:
    """A bit that rises with the best straight, or 0."""
    low = mask << 1 | mask >> 12  # The ace plays low too.
    return _highest(low & low >> 1 & low >> 2 & low >> 3 & low >> 4, 1)


@kernel()
def _by_ranks(once: int, twice: int, thrice: int, quads: int) -> int:
    trips, pairs = _highest(thrice, 1), _highest(twice, 2)
    if quads:
        return 7 << _CATEGORY | quads << 13 | _highest(once & ~quads, 1)
    if trips and twice & ~trips:
        return 6 << _CATEGORY | trips << 13 | _highest(twice & ~trips, 1)
    if _straight(once):
        return 4 << _CATEGORY | _straight(once)
    if trips:
        return 3 << _CATEGORY | trips << 13 | _highest(once & ~trips, 2)
    if pairs & pairs - 1:
        return 2 << _CATEGORY | pairs << 13 | _highest(once & ~pairs, 1)
    return 1 << _CATEGORY | pairs << 13 | _highest(once & ~pairs, 3) if pairs else _highest(once, 5)


@kernel()
def _scores(hands: Integers, boards: Integers) -> tuple[Integers, Integers]:
    plain, flush = np.empty((len(hands), len(boards)), np.int64), np.zeros(1 << 13, np.int64)
    for hand in range(len(hands)):
        for board in range(len(boards)):
            once = twice = thrice = quads = 0
            for card in range(7):
                bit = 1 << (hands[hand, card] if card < 2 else boards[board, card - 2])
                quads, thrice, twice, once = quads | thrice & bit, thrice | twice & bit, twice | once & bit, once | bit
            plain[hand, board] = _by_ranks(once, twice, thrice, quads)
    for mask in range(len(flush)):
        if _highest(mask, 5) != _highest(mask, 4):
            flush[mask] = 8 << _CATEGORY | _straight(mask) if _straight(mask) else 5 << _CATEGORY | _highest(mask, 5)
    return plain, flush


@cache
def tables() -> tuple[Strengths, Strengths]:
    """[pair of ranks][multiset of five] without a flush, and [mask of a suit's ranks] with one, or else 0."""
    plain, flush = _scores(RANK_PAIRS, multisets(5))
    levels = np.unique(np.r_[plain.ravel(), flush])
    return np.searchsorted(levels, plain).astype(np.int16), np.searchsorted(levels, flush).astype(np.int16)
