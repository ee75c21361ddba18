"""The three-way table's sum over hand types, with boards as bits.

For one suit, a hand is one of 338 types: its ranks, and which of its cards are in the suit. The 36,608 board types with
three or more of the suit are packed 64 to a word, such that a word's boards share their off-suit ranks and so their
weight. "a beats b" is then a bit set, and a finishing order's count is a weighted population count. Derived in
docs/showdown-methods.md, "Tables".
"""

from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from icmref.engine.arrays import Integers
from icmref.engine.jit import kernel
from icmref.engine.showdowns import runouts, strength
from icmref.engine.showdowns.strength import PAIR_INDEX, multisets

_PERMUTATIONS = np.array(list(permutations(range(3))))
# Stands for the rank of an off-suit card that the board does not have.
_NO_RANK = 13


class Types(NamedTuple):
    """The hand types, for suit 0."""

    pair: Integers
    in_suit: Integers  # A mask of ranks.
    off_suit: Integers  # [type][rank]: how many it holds.
    classes: Integers  # [type][variant]: a hand with no card in the suit may be suited or not.
    combos: Integers  # [type][up to 9][card mask or 0, variant]


class Boards(NamedTuple):
    """Arrays over words. Those before `four_suited` have three cards of the suit."""

    beats: Integers  # [type][type][word]
    beats_by_ranks: Integers  # [pair][pair][word]
    free: Integers  # [type][word]: the boards that do not need its cards of the suit.
    taken: NDArray[np.int8]  # [type][off-suit card][word]: how many of that card's rank the type holds off-suit.
    stock: NDArray[np.int8]  # [off-suit card][word]: the choices for it when no hand is dealt.
    paired: NDArray[np.int8]  # [word]: whether the two off-suit cards share a rank.
    four_suited: int


def hand_types(cards: Integers, class_of: Integers) -> Types:
    """Groups the combos, given as [combo][card], into types."""
    pair, in_suit = PAIR_INDEX[tuple(cards.T // 4)], ((cards % 4 == 0) << cards // 4).sum(axis=1)
    _, firsts, type_of = np.unique(pair << 13 | in_suit, return_index=True, return_inverse=True)
    off_suit = ((cards[firsts, :, None] // 4 == np.arange(_NO_RANK + 1)) & (cards[firsts, :, None] % 4 > 0)).sum(axis=1)
    classes, combos = np.zeros((len(firsts), 2), np.int64), np.zeros((len(firsts), 9, 2), np.int64)
    for kind in range(len(firsts)):
        members = np.flatnonzero(type_of == kind)
        classes[kind], variants = np.unique(class_of[members], return_inverse=True)
        combos[kind, : len(members)] = np.column_stack([(1 << cards[members]).sum(axis=1), variants])
    return Types(pair[firsts], in_suit[firsts], off_suit, classes, combos)


def _packed(bits: NDArray[np.bool_]) -> Integers:
    return np.packbits(bits, axis=-1).view(np.int64)


def board_bits(types: Types) -> Boards:
    """Who beats whom on each board type."""
    plain, flush = strength.tables()
    suited, draws, rests = [], [], []
    for size in (3, 4, 5):
        masks, made = runouts.suited_draws(size, 5 - size)
        padding = -len(masks) % 64
        for rest, column in zip(multisets(5 - size).tolist(), made.T, strict=True):
            suited.append(np.pad(masks, (0, padding)))
            draws.append(np.pad(column, (0, padding)))
            rests += [[*rest, _NO_RANK, _NO_RANK][:2]] * (len(suited[-1]) // 64)
    shown, ranks = np.concatenate(suited), np.array(rests).T
    by_ranks = np.ascontiguousarray(plain[:, np.concatenate(draws)])
    with_flushes = np.maximum(by_ranks[types.pair], flush[shown | types.in_suit[:, None]])
    beats, beats_by_ranks = (
        np.empty((len(rows), len(rows), len(rests)), np.int64) for rows in (with_flushes, by_ranks)
    )
    for bits, rows in ((beats, with_flushes), (beats_by_ranks, by_ranks)):
        for index, row in enumerate(rows):
            bits[index] = _packed(row > rows)
    paired = (ranks[0] == ranks[1]) & (ranks[0] != _NO_RANK)
    return Boards(
        beats,
        beats_by_ranks,
        _packed((shown > 0) & (shown & types.in_suit[:, None] == 0)),
        np.ascontiguousarray(types.off_suit[:, ranks], np.int8),
        np.ascontiguousarray(np.where(ranks == _NO_RANK, 1, 3) - [0 * paired, paired], np.int8),
        paired.astype(np.int8),
        int((ranks[1] != _NO_RANK).sum()),
    )


def _population_count(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_ones: Any = intrinsic(_population_count)


@kernel()
def table_row(low: int, middle: int, high: int) -> int:
    """The row of three classes, in rising order, in the table."""
    return low + middle * (middle + 1) // 2 + high * (high + 1) * (high + 2) // 6


@kernel()
def _tally(beats: Integers, a: int, b: int, c: int, start: int, free: Integers, ways: Integers, out: Integers) -> None:
    """The weighted count of the free boards from word `start` on, for each order of a, b and c."""
    ab, ba, ac, ca = beats[a, b][start:], beats[b, a][start:], beats[a, c][start:], beats[c, a][start:]
    bc, cb = beats[b, c][start:], beats[c, b][start:]
    n111 = n113 = n122 = n123 = n131 = n132 = n212 = n213 = n221 = n231 = n311 = n312 = n321 = 0
    for word in range(len(ab)):
        live, weight = free[word], ways[word]
        a_b, b_a, a_c, c_a = live & ab[word], live & ba[word], live & ac[word], live & ca[word]
        b_c, c_b = live & bc[word], live & cb[word]
        tied_ab, tied_ac, tied_bc = live ^ a_b ^ b_a, live ^ a_c ^ c_a, live ^ b_c ^ c_b
        n111 += weight * _ones(tied_ab & tied_bc)
        n113 += weight * _ones(tied_ab & b_c)
        n122 += weight * _ones(a_b & tied_bc)
        n123 += weight * _ones(a_b & b_c)
        n131 += weight * _ones(tied_ac & c_b)
        n132 += weight * _ones(a_c & c_b)
        n212 += weight * _ones(b_a & tied_ac)
        n213 += weight * _ones(b_a & a_c)
        n221 += weight * _ones(c_a & tied_ab)
        n231 += weight * _ones(c_a & a_b)
        n311 += weight * _ones(tied_bc & c_a)
        n312 += weight * _ones(b_c & c_a)
        n321 += weight * _ones(c_b & b_a)
    for order, value in enumerate((n111, n113, n122, n123, n131, n132, n212, n213, n221, n231, n311, n312, n321)):
        out[order] = value


@kernel()
def _weigh(boards: Boards, a: int, b: int, c: int, start: int, free: Integers, ways: Integers) -> None:
    """Which boards these three types leave possible, and in how many ways each word's off-suit cards can come."""
    free_a, free_b, free_c, taken = boards.free[a], boards.free[b], boards.free[c], boards.taken
    for at in range(len(boards.paired) - start):
        word = np.uint64(start + at)
        free[at] = free_a[word] & free_b[word] & free_c[word]
        first = boards.stock[0, word] - taken[a, 0, word] - taken[b, 0, word] - taken[c, 0, word]
        second = boards.stock[1, word] - taken[a, 1, word] - taken[b, 1, word] - taken[c, 1, word]
        ways[at] = first * second >> boards.paired[word]


@kernel()
def _deals(combos: Integers, a: int, b: int, c: int, deals: Integers) -> bool:
    """Count the deals of three types for each choice of variants, and say whether there are any."""
    deals[:] = 0
    for i in range(combos.shape[1]):
        for j in range(combos.shape[1] if combos[a, i, 0] else 0):
            if combos[b, j, 0] and not combos[a, i, 0] & combos[b, j, 0]:
                for k in range(combos.shape[1]):
                    if not combos[c, k, 0]:
                        break
                    free = not (combos[a, i, 0] | combos[b, j, 0]) & combos[c, k, 0]
                    deals[combos[a, i, 1] + 2 * combos[b, j, 1] + 4 * combos[c, k, 1]] += free
    return bool(deals.any())


@kernel()
def _spread(kinds: Integers, classes: Integers, deals: int, counts: Integers, views: Integers, table: Any) -> None:
    """Add to the table for each distinct seating of the three types that has their classes in rising order."""
    for seating in range(len(_PERMUTATIONS)):
        x, y, z = _PERMUTATIONS[seating, 0], _PERMUTATIONS[seating, 1], _PERMUTATIONS[seating, 2]
        swaps_twins = (x > y and kinds[x] == kinds[y]) or (y > z and kinds[y] == kinds[z])
        if classes[x] <= classes[y] <= classes[z] and not (swaps_twins or (x > z and kinds[x] == kinds[z])):
            row = table_row(classes[x], classes[y], classes[z])
            for order in range(13):
                # Partial sums may wrap round; the total fits.
                table[row, views[seating, order]] += np.uint32(deals * counts[order])


@kernel()
def add_triples(a: int, types: Types, boards: Boards, by_ranks: Integers, views: Integers, table: Any) -> None:
    """Add the counts for all types a <= b <= c. By symmetry, each of the four suits adds the same correction."""
    free, ways = np.empty(len(boards.paired), np.int64), np.empty(len(boards.paired), np.int64)
    counts, plain, deals = np.empty(13, np.int64), np.empty(13, np.int64), np.empty(8, np.int64)
    kinds, classes, pair = np.empty(3, np.int64), np.empty(3, np.int64), types.pair
    suited = (types.in_suit & types.in_suit - 1) > 0
    for b in range(a, len(pair)):
        for c in range(b, len(pair)):
            if not _deals(types.combos, a, b, c, deals):
                continue
            # Three of a suit on the board make a flush only with two in a hand.
            start = 0 if suited[a] or suited[b] or suited[c] else boards.four_suited
            _weigh(boards, a, b, c, start, free, ways)
            _tally(boards.beats, a, b, c, start, free, ways, counts)
            _tally(boards.beats_by_ranks, pair[a], pair[b], pair[c], start, free, ways, plain)
            for order in range(13):
                counts[order] = by_ranks[pair[a], pair[b], pair[c], order] + 4 * (counts[order] - plain[order])
            kinds[0], kinds[1], kinds[2] = a, b, c
            for variants in range(8):
                if deals[variants]:
                    for seat in range(3):
                        classes[seat] = types.classes[kinds[seat], variants >> seat & 1]
                    _spread(kinds, classes, deals[variants], counts, views, table)
