"""The three-way table, as a sum over triples of the hand types of `suit_types`.

Each of the four suits corrects the count by ranks alone in the same way, so for three classes

    count(order) = Σ over triples of types: deals × (count by ranks alone + 4 × (with flushes - by ranks alone)),

where the last difference is over the boards with three or more of one suit. A finishing order's count on those is a
weighted population count. Derived in docs/showdown-methods.md, "Tables".
"""

from itertools import permutations
from typing import Any

import numpy as np
from numba.extending import intrinsic

from icmref.engine.arrays import Integers
from icmref.engine.jit import inlined, kernel
from icmref.engine.showdowns import orders
from icmref.engine.showdowns.deck import SUIT_COUNT
from icmref.engine.showdowns.orders import THREE_WAY_ORDERS
from icmref.engine.showdowns.suit_types import VARIANTS, BoardBits, HandTypes
from icmref.support.cache import Counts

Triple = tuple[int, int, int]

# The six ways to seat three players, and where each order goes in each seating, as [seating][order].
_SEATINGS = np.array(list(permutations(range(3))))
_SEATED_ORDERS = np.array([orders.view(3, seating) for seating in permutations(range(3))])


def _population_count(typing_context: Any, word_type: Any) -> Any:
    """The signature and the code that numba needs in order to count a word's set bits in one instruction."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return word_type(word_type), generate


_ones: Any = intrinsic(_population_count)


@kernel()
def table_row(low: int, middle: int, high: int) -> int:
    """The table's row for three classes in rising order. Rows are sorted by the high class, and then the middle one."""
    return low + middle * (middle + 1) // 2 + high * (high + 1) * (high + 2) // 6


@kernel()
def _count_deals(sizes: Integers, masks: Integers, variants: Integers, triple: Triple, deals: Integers) -> bool:
    """Count the deals of three types from their combos, as [variant of a][of b][of c], and say if there are any."""
    a, b, c = triple
    deals.fill(0)
    possible = False
    for i in range(sizes[a]):
        for j in range(sizes[b]):
            if masks[a, i] & masks[b, j]:
                continue
            used = masks[a, i] | masks[b, j]
            for k in range(sizes[c]):
                if not used & masks[c, k]:
                    deals[variants[a, i], variants[b, j], variants[c, k]] += 1
                    possible = True
    return possible


@kernel()
def _weigh(boards: BoardBits, triple: Triple, start: int, free: Integers, ways: Integers) -> None:
    """For each word from `start` on: the boards that three types leave free, and the ways to draw the other cards."""
    a, b, c = triple
    free_a = boards.free[a]
    free_b = boards.free[b]
    free_c = boards.free[c]
    taken = boards.taken
    for at in range(len(boards.paired) - start):
        word = np.uint64(start + at)
        free[at] = free_a[word] & free_b[word] & free_c[word]
        first = boards.stock[0, word] - taken[a, 0, word] - taken[b, 0, word] - taken[c, 0, word]
        second = boards.stock[1, word] - taken[a, 1, word] - taken[b, 1, word] - taken[c, 1, word]
        ways[at] = (first * second) >> boards.paired[word]  # Halved for a pair, whose cards come in either order.


@kernel()
def _tally(beats: Integers, triple: Triple, start: int, free: Integers, ways: Integers, counts: Integers) -> None:
    """counts[order] = Σ over the words from `start` on of ways × (the free boards on which a, b and c finish so).

    Two comparisons fix an order. `n132` counts the boards with a first, b third and c second. The counts are separate
    variables so that they stay in registers.
    """
    a, b, c = triple
    a_beats_b = beats[a, b][start:]
    b_beats_a = beats[b, a][start:]
    a_beats_c = beats[a, c][start:]
    c_beats_a = beats[c, a][start:]
    b_beats_c = beats[b, c][start:]
    c_beats_b = beats[c, b][start:]
    n111 = n113 = n122 = n123 = n131 = n132 = n212 = n213 = n221 = n231 = n311 = n312 = n321 = 0
    for word in range(len(a_beats_b)):
        live = free[word]
        weight = ways[word]
        a_over_b = live & a_beats_b[word]
        b_over_a = live & b_beats_a[word]
        a_over_c = live & a_beats_c[word]
        c_over_a = live & c_beats_a[word]
        b_over_c = live & b_beats_c[word]
        c_over_b = live & c_beats_b[word]
        a_ties_b = live ^ a_over_b ^ b_over_a
        a_ties_c = live ^ a_over_c ^ c_over_a
        b_ties_c = live ^ b_over_c ^ c_over_b
        n111 += weight * _ones(a_ties_b & b_ties_c)
        n113 += weight * _ones(a_ties_b & b_over_c)
        n122 += weight * _ones(a_over_b & b_ties_c)
        n123 += weight * _ones(a_over_b & b_over_c)
        n131 += weight * _ones(a_ties_c & c_over_b)
        n132 += weight * _ones(a_over_c & c_over_b)
        n212 += weight * _ones(b_over_a & a_ties_c)
        n213 += weight * _ones(b_over_a & a_over_c)
        n221 += weight * _ones(c_over_a & a_ties_b)
        n231 += weight * _ones(c_over_a & a_over_b)
        n311 += weight * _ones(b_ties_c & c_over_a)
        n312 += weight * _ones(b_over_c & c_over_a)
        n321 += weight * _ones(c_over_b & b_over_a)
    for order, count in enumerate((n111, n113, n122, n123, n131, n132, n212, n213, n221, n231, n311, n312, n321)):
        counts[order] = count


@kernel()
def _swaps_twins(triple: Triple, first: int, second: int) -> bool:
    """Whether seating these two players in this order exchanges two of one type, which makes no new deals."""
    return first > second and triple[first] == triple[second]


@inlined
def _add_seatings(triple: Triple, classes: Triple, deals: int, counts: Integers, table: Counts) -> None:
    """Add deals × counts to the table, for each distinct seating of three types that has their classes rising."""
    for seating in range(len(_SEATINGS)):
        x = _SEATINGS[seating, 0]
        y = _SEATINGS[seating, 1]
        z = _SEATINGS[seating, 2]
        if not classes[x] <= classes[y] <= classes[z]:
            continue
        if _swaps_twins(triple, x, y) or _swaps_twins(triple, y, z) or _swaps_twins(triple, x, z):
            continue
        row = table_row(classes[x], classes[y], classes[z])
        for order in range(THREE_WAY_ORDERS):
            # Partial sums may wrap round; the total fits.
            table[row, _SEATED_ORDERS[seating, order]] += np.uint32(deals * counts[order])


@kernel()
def _add_variants(classes: Integers, triple: Triple, deals: Integers, counts: Integers, table: Counts) -> None:
    """Add three types' counts to the table, for each choice of their classes[type][variant] that has any deals."""
    a, b, c = triple
    for i in range(VARIANTS):
        for j in range(VARIANTS):
            for k in range(VARIANTS):
                if deals[i, j, k]:
                    chosen = (classes[a, i], classes[b, j], classes[c, k])
                    _add_seatings(triple, chosen, deals[i, j, k], counts, table)


@kernel()
def add_triples(a: int, types: HandTypes, boards: BoardBits, by_ranks: Integers, table: Counts) -> None:
    """Add to the table the terms of all the types a <= b <= c, for one a.

    `by_ranks` is one deal's count over all boards if flushes did not count, as [pair of ranks][pair][pair][order].
    """
    type_count = len(types.pair)
    words = len(boards.paired)
    free = np.empty(words, np.int64)
    ways = np.empty(words, np.int64)
    deals = np.empty((VARIANTS, VARIANTS, VARIANTS), np.int64)
    with_flushes = np.empty(THREE_WAY_ORDERS, np.int64)
    without_flushes = np.empty(THREE_WAY_ORDERS, np.int64)
    counts = np.empty(THREE_WAY_ORDERS, np.int64)
    for b in range(a, type_count):
        for c in range(b, type_count):
            triple = (a, b, c)
            if not _count_deals(types.combo_count, types.combo_masks, types.combo_variants, triple, deals):
                continue
            # Three of a suit on the board make a flush only with two in a hand.
            has_two = types.both_in_suit[a] or types.both_in_suit[b] or types.both_in_suit[c]
            start = 0 if has_two else boards.four_suited
            pairs = (types.pair[a], types.pair[b], types.pair[c])
            _weigh(boards, triple, start, free, ways)
            _tally(boards.beats, triple, start, free, ways, with_flushes)
            _tally(boards.beats_by_ranks, pairs, start, free, ways, without_flushes)
            for order in range(THREE_WAY_ORDERS):
                correction = with_flushes[order] - without_flushes[order]
                counts[order] = by_ranks[pairs[0], pairs[1], pairs[2], order] + SUIT_COUNT * correction
            _add_variants(types.classes, triple, deals, counts, table)
