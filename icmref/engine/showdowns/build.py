"""Builds the tables of finishing orders between classes of hands. Derived in docs/showdown-methods.md, "Tables"."""

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement, permutations
from math import comb
from queue import SimpleQueue

import numpy as np

from icmref.engine.arrays import Integers
from icmref.engine.showdowns import enumeration, known_hands, orders, runouts, strength, suit_types, type_triples
from icmref.engine.showdowns.deck import CLASS_COUNT, COMBO_CARDS, COMBO_CLASSES, HOLE_CARDS, SUIT_COUNT
from icmref.engine.showdowns.orders import HEADS_UP_ORDERS, THREE_WAY_ORDERS
from icmref.engine.showdowns.strength import RANK_PAIRS
from icmref.support import jobs, progress
from icmref.support.cache import Counts

HEADS_UP_SHAPE = (CLASS_COUNT, CLASS_COUNT, HEADS_UP_ORDERS)
# One row for each multiset of three classes.
THREE_WAY_SHAPE = (comb(CLASS_COUNT + 2, 3), THREE_WAY_ORDERS)

# Each thread adds into a copy of the table, so this many keep the build under 2 GB.
_MAX_THREADS = 8
# The count by ranks is cut into this many pieces, so that all threads have work and progress shows.
_PIECES = 64
# The mask of the board and the dead cards. A table has neither.
_NONE_GONE = 0


def _threads() -> int:
    return min(jobs.cores(), _MAX_THREADS)


def _in_parallel(task: str, work: Callable[[int], None], costs: Sequence[float]) -> None:
    """Do each numbered piece of work, and report progress by their costs."""
    total = sum(costs)
    done = 0.0
    for cost, _ in zip(costs, jobs.side_by_side(work, range(len(costs)), _threads()), strict=True):
        done += cost
        progress.advance(task, done / total)


def heads_up() -> Counts:
    """The heads-up table, counted from every distinct deal, as [class][class][order]."""
    game = runouts.runouts(())
    table = np.zeros(HEADS_UP_SHAPE, np.uint32)

    def fill_row_and_column(first: int) -> None:
        own_combos = np.flatnonzero(first == COMBO_CLASSES)
        rival_combos = np.flatnonzero(first <= COMBO_CLASSES)
        totals = np.zeros((CLASS_COUNT, 1, HEADS_UP_ORDERS), np.int64)
        for deals in enumeration.distinct([own_combos, rival_combos]):
            rival_classes = COMBO_CLASSES[deals.combos[:, 1]]
            weights = deals.copies[:, None]
            cards = COMBO_CARDS[deals.combos]
            known_hands.count(game, _NONE_GONE, cards, orders.codes(2), rival_classes, weights, totals)
        by_order = totals[first:, 0]
        table[first, first:] = by_order
        table[first:, first] = by_order[:, orders.view(2, (1, 0))]

    rival_class_counts = range(CLASS_COUNT, 0, -1)
    _in_parallel("Building the heads-up table, once", fill_row_and_column, rival_class_counts)
    return table


def _deals_by_ranks() -> tuple[Integers, Integers]:
    """Each multiset of three pairs of ranks that the deck allows, and one deal of each, as [deal][player][card]."""
    triples = np.array(list(combinations_with_replacement(range(len(RANK_PAIRS)), 3)))
    ranks = RANK_PAIRS[triples].reshape(len(triples), -1)
    # The cards of a rank take the suits in turn.
    suits = strength.repeats(ranks)
    possible = (suits < SUIT_COUNT).all(axis=1)
    cards = SUIT_COUNT * ranks + suits
    return triples[possible], cards[possible].reshape(-1, 3, HOLE_CARDS)


def _by_ranks() -> Integers:
    """The boards of one deal if flushes did not count, as [pair of ranks][pair][pair][order]."""
    game = runouts.runouts(()).without_flushes()
    triples, deals = _deals_by_ranks()
    totals = np.zeros((len(deals), 1, THREE_WAY_ORDERS), np.int64)
    pieces = np.array_split(np.arange(len(deals)), _PIECES)

    def count_piece(number: int) -> None:
        rows = pieces[number]
        weights = np.ones((len(rows), 1), np.int64)
        known_hands.count(game, _NONE_GONE, deals[rows], orders.codes(3), rows, weights, totals)

    _in_parallel("Building the three-way table, once (ranks)", count_piece, [1] * _PIECES)
    by_order = totals[:, 0]
    pairs = len(RANK_PAIRS)
    table = np.zeros((pairs, pairs, pairs, THREE_WAY_ORDERS), np.int64)
    for seating in permutations(range(3)):
        first, second, third = (triples[:, player, None] for player in seating)
        table[first, second, third, orders.view(3, seating)] = by_order
    return table


def three_way() -> Counts:
    """The three-way table, as [three classes, numbered by `type_triples.table_row`][order]."""
    by_ranks = _by_ranks()
    types = suit_types.hand_types()
    boards = suit_types.board_bits(types)
    copies = [np.zeros(THREE_WAY_SHAPE, np.uint32) for _ in range(_threads())]
    idle_copies: SimpleQueue[Counts] = SimpleQueue()
    for copy in copies:
        idle_copies.put(copy)

    def add_first_type(first: int) -> None:
        table = idle_copies.get()
        type_triples.add_triples(first, types, boards, by_ranks, table)
        idle_copies.put(table)

    # The other two types are any from the first on.
    costs = [later_types**2 for later_types in range(len(types.pair), 0, -1)]
    _in_parallel("Building the three-way table, once (flushes)", add_first_type, costs)
    return np.asarray(np.sum(copies, axis=0, dtype=np.uint32))
