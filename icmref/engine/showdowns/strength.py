"""Hand strengths as two tables: by ranks alone, and by the ranks held in one suit. A hand has the greater of the two.

Seven cards are read directly from bit masks of the ranks held once, twice and so on.
"""

from functools import cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Integers
from icmref.engine.jit import kernel
from icmref.engine.showdowns.deck import BOARD_CARDS, FLUSH_CARDS, HOLE_CARDS, RANK_COUNT

Strengths = NDArray[np.int16]

# A score is three fields of bits. From the top: its category, a mask of the ranks that make the category, and a mask of
# the ranks that break ties. So the better hand has the greater score.
_MAKERS = RANK_COUNT
_CATEGORY = 2 * RANK_COUNT
_HIGH_CARD = 0 << _CATEGORY
_PAIR = 1 << _CATEGORY
_TWO_PAIR = 2 << _CATEGORY
_TRIPS = 3 << _CATEGORY
_STRAIGHT = 4 << _CATEGORY
_FLUSH = 5 << _CATEGORY
_FULL_HOUSE = 6 << _CATEGORY
_QUADS = 7 << _CATEGORY
_STRAIGHT_FLUSH = 8 << _CATEGORY

_ACE = RANK_COUNT - 1


class Tables(NamedTuple):
    """Strengths on one scale, where the better hand has the greater."""

    plain: Strengths  # Without a flush, as [pair of ranks in the hand][multiset of the board's ranks].
    flush: Strengths  # For each mask of the ranks in one suit: its best flush, or 0 if it has too few.


def _pair_index() -> Integers:
    index = np.zeros((RANK_COUNT, RANK_COUNT), np.int64)
    for pair, (low, high) in enumerate(RANK_PAIRS):
        index[low, high] = pair
        index[high, low] = pair
    return index


def _multisets_below() -> Integers:
    rows = [np.arange(RANK_COUNT)]
    while len(rows) < BOARD_CARDS:
        rows.append(np.cumsum(rows[-1]))
    return np.array(rows)


# The 91 pairs of ranks that a hand can have.
RANK_PAIRS = np.array(list(combinations_with_replacement(range(RANK_COUNT), HOLE_CARDS)))
# The position in RANK_PAIRS of two ranks, in either order.
PAIR_INDEX = _pair_index()
# At [i][r], how many multisets of i + 1 ranks have all of them under r.
MULTISETS_BELOW = _multisets_below()


@cache
def multisets(size: int) -> Integers:
    """Every multiset of this many ranks, as rising rows, sorted by the highest rank, then the next, and so on."""
    rows = sorted(combinations_with_replacement(range(RANK_COUNT), size), key=lambda ranks: ranks[::-1])
    return np.array(rows, np.int64).reshape(len(rows), size)


def position(ranks: Integers) -> Integers:
    """The row of `multisets` that holds the ranks along the last axis, which may be in any order."""
    earlier_rows = MULTISETS_BELOW[np.arange(ranks.shape[-1]), np.sort(ranks)]
    return np.asarray(earlier_rows.sum(axis=-1))


def repeats(ranks: Integers) -> Integers:
    """For each card of each row, how many earlier cards of that row have its rank."""
    same_rank = ranks[:, :, None] == ranks[:, None, :]
    return np.asarray(np.tril(same_rank, -1).sum(axis=2))


@kernel()
def _highest(mask: int, count: int) -> int:
    """The mask with only its highest `count` bits kept."""
    kept = 0
    for rank in range(_ACE, -1, -1):
        bit = 1 << rank
        if count > 0 and mask & bit:
            kept |= bit
            count -= 1
    return kept


@kernel()
def _straight(mask: int) -> int:
    """A bit that rises with the best straight in these ranks, or 0 if there is none."""
    ranks = (mask << 1) | (mask >> _ACE)  # The ace plays low too.
    starts_five = ranks & (ranks >> 1) & (ranks >> 2) & (ranks >> 3) & (ranks >> 4)
    return _highest(starts_five, 1)


@kernel()
def _plain_score(once: int, twice: int, thrice: int, quads: int) -> int:
    """The score of seven cards without a flush, from masks of the ranks that they hold at least so many times."""
    trips = _highest(thrice, 1)
    pair = _highest(twice, 1)
    two_pair = _highest(twice, 2)
    if quads:
        return _QUADS | (quads << _MAKERS) | _highest(once & ~quads, 1)
    if trips and twice & ~trips:
        return _FULL_HOUSE | (trips << _MAKERS) | _highest(twice & ~trips, 1)
    if _straight(once):
        return _STRAIGHT | _straight(once)
    if trips:
        return _TRIPS | (trips << _MAKERS) | _highest(once & ~trips, 2)
    if two_pair != pair:
        return _TWO_PAIR | (two_pair << _MAKERS) | _highest(once & ~two_pair, 1)
    if pair:
        return _PAIR | (pair << _MAKERS) | _highest(once & ~pair, 3)
    return _HIGH_CARD | _highest(once, 5)


@kernel()
def _plain_scores(hands: Integers, boards: Integers) -> Integers:
    """The score of each row of ranks in `hands` with each in `boards`, as [hand][board]."""
    scores = np.empty((len(hands), len(boards)), np.int64)
    for hand in range(len(hands)):
        for board in range(len(boards)):
            once = twice = thrice = quads = 0
            for card in range(HOLE_CARDS + BOARD_CARDS):
                rank = hands[hand, card] if card < HOLE_CARDS else boards[board, card - HOLE_CARDS]
                bit = 1 << rank
                quads |= thrice & bit
                thrice |= twice & bit
                twice |= once & bit
                once |= bit
            scores[hand, board] = _plain_score(once, twice, thrice, quads)
    return scores


@kernel()
def _flush_scores() -> Integers:
    """The score of each mask of ranks as cards of one suit, or 0 if they are too few for a flush."""
    scores = np.zeros(1 << RANK_COUNT, np.int64)
    for mask in range(len(scores)):
        too_few = _highest(mask, FLUSH_CARDS - 1) == mask
        if too_few:
            continue
        if _straight(mask):
            scores[mask] = _STRAIGHT_FLUSH | _straight(mask)
        else:
            scores[mask] = _FLUSH | _highest(mask, FLUSH_CARDS)
    return scores


@cache
def tables() -> Tables:
    """Both tables. A strength is a score's position among all scores, which fits 16 bits."""
    plain = _plain_scores(RANK_PAIRS, multisets(BOARD_CARDS))
    flush = _flush_scores()
    ladder = np.unique(np.concatenate([plain.ravel(), flush]))
    return Tables(np.searchsorted(ladder, plain).astype(np.int16), np.searchsorted(ladder, flush).astype(np.int16))
