"""Builds the tables of finishing orders between classes of hands. Derived in docs/showdown-methods.md, "Tables"."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations_with_replacement, permutations
from queue import SimpleQueue
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Integers
from icmref.engine.showdowns import enumeration, orders, runouts, type_triples
from icmref.engine.showdowns.deck import CLASS_COUNT, COMBO_CARDS, COMBO_CLASSES
from icmref.engine.showdowns.strength import RANK_PAIRS
from icmref.support import jobs, progress
from icmref.support.cache import Counts

# Each thread adds into a copy of the table, so this many keep the build under 2 GB.
_MAX_THREADS = 8


def _in_parallel(task: str, work: Callable[[int], None], costs: Sequence[float]) -> None:
    """Do each numbered piece of work, and report progress by their costs."""
    done, total = 0.0, sum(costs)
    pool = ThreadPoolExecutor(min(jobs.cores(), _MAX_THREADS))
    try:
        for cost, _ in zip(costs, pool.map(work, range(len(costs))), strict=True):
            done += cost
            progress.advance(task, done / total)
    finally:
        pool.shutdown(cancel_futures=True)


def heads_up() -> Counts:
    """[class][class][order], from every distinct deal."""
    table, game = np.zeros((CLASS_COUNT, CLASS_COUNT, 3), np.uint32), runouts.runouts(())

    def row(first: int) -> None:
        totals = np.zeros((CLASS_COUNT, 1, 4), np.int64)
        for chunk in enumeration.distinct(
            [np.flatnonzero(first == COMBO_CLASSES), np.flatnonzero(first <= COMBO_CLASSES)]
        ):
            runouts.count(
                game, 0, COMBO_CARDS[chunk.combos], COMBO_CLASSES[chunk.combos[:, 1]], chunk.copies[:, None], totals
            )
        table[first, first:] = totals[first:, 0, orders.codes(2)]
        table[first:, first] = table[first, first:][:, orders.view(2, (1, 0))]

    _in_parallel("Building the heads-up table, once", row, range(CLASS_COUNT, 0, -1))
    return table


def _by_ranks() -> Integers:
    """[pair of ranks][pair][pair][order]: the boards of one deal, if no suit made a flush."""
    game = runouts.runouts(())
    game = game._replace(suited=game.suited[:0], links=game.links[:0])
    triples = np.array(list(combinations_with_replacement(range(len(RANK_PAIRS)), 3)))
    ranks = RANK_PAIRS[triples].reshape(-1, 6)
    suits = np.tril(ranks[:, :, None] == ranks[:, None], -1).sum(axis=2)
    possible = (suits < 4).all(axis=1)
    triples, cards = triples[possible], (4 * ranks + suits)[possible].reshape(-1, 3, 2)
    totals, pieces = np.zeros((len(cards), 1, 27), np.int64), np.array_split(np.arange(len(cards)), 64)

    def piece(number: int) -> None:
        rows = pieces[number]
        runouts.count(game, 0, cards[rows], rows, np.ones((len(rows), 1), np.int64), totals)

    _in_parallel("Building the three-way table, once (ranks)", piece, [1] * len(pieces))
    table = np.zeros((len(RANK_PAIRS),) * 3 + (13,), np.int64)
    for chosen in permutations(range(3)):
        first, second, third = triples[:, chosen].T[:, :, None]
        table[first, second, third, orders.view(3, chosen)] = totals[:, 0, orders.codes(3)]
    return table


def three_way() -> Counts:
    """[classes a <= b <= c, in the order of `type_triples.table_row`][order]."""
    by_ranks, types = _by_ranks(), type_triples.hand_types(COMBO_CARDS, COMBO_CLASSES)
    boards = type_triples.board_bits(types)
    shape = (type_triples.table_row(0, 0, CLASS_COUNT), 13)
    spare: SimpleQueue[NDArray[Any]] = SimpleQueue()
    copies = [np.zeros(shape, np.uint32) for _ in range(min(jobs.cores(), _MAX_THREADS))]
    for copy in copies:
        spare.put(copy)
    views = np.array([orders.view(3, chosen) for chosen in permutations(range(3))])

    def first_type(first: int) -> None:
        table = spare.get()
        type_triples.add_triples(first, types, boards, by_ranks, views, table)
        spare.put(table)

    _in_parallel(
        "Building the three-way table, once (flushes)", first_type, [left**2 for left in range(len(types.pair), 0, -1)]
    )
    return np.asarray(np.sum(copies, axis=0, dtype=np.uint32))
