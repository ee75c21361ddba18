"""The three-way table for ranges that are given by a few coordinates. docs/future-methods.md, "A smaller table".

A range x is close to sum(u[i] * basis[i]) with u = encoder @ x. The counts against two ranges are bilinear, so

    counts[hand][order] ≈ sum(u[i] * v[j] * core[i][j][hand][order]),

where `core` holds the exact counts against each two ranges of the basis. The basis is the one whose counts miss least,
in the mean square, over ranges such as players use. Its first members matter most, so any number of them will do.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Floats, Integers
from icmref.engine.jit import kernel
from icmref.engine.showdowns import orders, table_sums
from icmref.engine.solver.evaluation import HANDS
from icmref.engine.solver.game import tables_for
from icmref.engine.solver.plan import ORDERS

Singles = NDArray[np.float32]

MOST_COORDINATES = 48
# The kernel takes coordinates this many at a time, so their number is a multiple of it.
_AT_ONCE = 8
# The entries of a row of the table, rounded up to whole blocks. A block's core stays in the processor's cache.
_ENTRIES = HANDS * ORDERS
_BLOCK = 320
_BLOCKS = -(-_ENTRIES // _BLOCK)

# A typical range holds the hands that do best against this many of the best classes...
_RIVAL_CLASSES = (3, 6, 12, 25, 50, 100, 169)
# ...with or without this much credit for holding that rival's cards.
_BLOCKER_CREDITS = (0.0, 0.15)
# A range counts inversely to this power of its size, so that the narrow ones are fitted too.
_NARROWNESS = 0.75
# Any two cards count as so many typical ranges, since with them a range's folds are fitted as well as its pushes.
_ANY_TWO_WEIGHT = 300.0
# Each class alone counts this much, so that no range is foreign to the basis.
_SINGLE_CLASS_WEIGHT = 1e-4
# The counts against one class in so many are enough to say which ranges fare alike.
_SAMPLED_CLASSES = 5


class Compressed(NamedTuple):
    encoder: Floats  # [coordinate][hand]
    core: Singles  # [block][the second range's coordinate][the first's][entry of the block]


def _typical_ranges() -> Floats:
    """Ranges of every size, in several orders of strength, as [range][hand]."""
    ties, wins, losses = tables_for(False).heads_up.transpose(1, 0, 2)  # Each is [other hand][hand].
    deals = ties + wins + losses
    won = wins + ties / 2
    best_first = np.argsort(-won.sum(axis=0), kind="stable")
    ranges = []
    for count in _RIVAL_CLASSES:
        rival = best_first[:count]
        met = deals[rival].sum(axis=0)
        for credit in _BLOCKER_CREDITS:
            strength = won[rival].sum(axis=0) / met - credit * met / met.mean()
            place = np.argsort(np.argsort(-strength, kind="stable"))
            ranges.append(place <= np.arange(HANDS)[:, None])
    return np.concatenate(ranges).astype(np.float64)


def _against(third: int) -> Singles:
    """The exact counts where the third player holds this class, as [the second's class][hand and order]."""
    second = np.arange(HANDS)
    low, high = np.minimum(second, third), np.maximum(second, third)
    rows = table_sums.unfolded()[low + high * (high + 1) // 2]
    rows[third + 1 :] = rows[third + 1 :][:, :, orders.view(3, (0, 2, 1))]
    return np.asarray(rows.reshape(HANDS, -1), np.float32)


def _basis() -> tuple[Floats, Floats]:
    """The basis and the encoder, both as [coordinate][hand]."""
    combos = tables_for(False).combos
    typical = _typical_ranges()
    weighted = typical / (typical @ combos)[:, None] ** _NARROWNESS
    any_two = weighted[-1]
    spread = weighted.T @ weighted + _ANY_TWO_WEIGHT * np.outer(any_two, any_two)
    root = np.linalg.cholesky(spread + _SINGLE_CLASS_WEIGHT * np.eye(HANDS))
    # How alike two classes are in the counts that they give.
    likeness = np.zeros((HANDS, HANDS))
    for third in range(0, HANDS, _SAMPLED_CLASSES):
        counts = _against(third) / np.sqrt(combos[third] * np.repeat(combos, ORDERS))
        likeness += counts @ counts.T
    _, directions = np.linalg.eigh(root.T @ likeness @ root)
    largest = directions[:, ::-1][:, :MOST_COORDINATES]
    return (root @ largest).T, np.linalg.solve(root.T, largest).T


@cache
def table() -> Compressed:
    """The compressed table, worked out from the exact one on first need."""
    basis, encoder = _basis()
    members = basis.astype(np.float32)
    by_third = np.zeros((HANDS, MOST_COORDINATES, _BLOCKS * _BLOCK), np.float32)
    for third in range(HANDS):
        by_third[third, :, :_ENTRIES] = members @ _against(third)
    core = np.tensordot(members, by_third, axes=1)  # [second coordinate][first coordinate][entry]
    in_blocks = core.reshape(MOST_COORDINATES, MOST_COORDINATES, _BLOCKS, _BLOCK).transpose(2, 0, 1, 3)
    return Compressed(np.ascontiguousarray(encoder), np.ascontiguousarray(in_blocks))


@kernel("contract", "reassoc", allocates=False)
def _combine(weights: Singles, rows: Singles, total: Singles) -> None:
    """total = weights @ rows, for as many of the rows as there are weights."""
    for entry in range(_BLOCK):
        total[entry] = 0
    for first in range(0, len(weights), _AT_ONCE):
        w, r = weights[first : first + _AT_ONCE], rows[first : first + _AT_ONCE]
        w0, w1, w2, w3, w4, w5, w6, w7 = w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]
        for entry in range(_BLOCK):
            lower = w0 * r[0, entry] + w1 * r[1, entry] + w2 * r[2, entry] + w3 * r[3, entry]
            upper = w4 * r[4, entry] + w5 * r[5, entry] + w6 * r[6, entry] + w7 * r[7, entry]
            total[entry] += lower + upper


@kernel("contract", "reassoc")
def count_pairs(compressed: Compressed, coordinates: int, ranges: Floats, pairs: Integers, sums: Floats) -> None:
    """Put each pair's counts into `sums`, as `evaluation.State` has them, from so many coordinates of each range.

    Pairs that share their first range share most of the work.
    """
    encoded = np.zeros((len(ranges), coordinates), np.float32)
    slot = np.full(len(ranges), -1)  # For each range that is first in a pair, its place in `halves`.
    is_used = np.zeros(len(ranges), np.bool_)
    firsts = 0
    for pair in range(len(pairs)):
        is_used[pairs[pair, 0]] = is_used[pairs[pair, 1]] = True
        if slot[pairs[pair, 0]] < 0:
            slot[pairs[pair, 0]] = firsts
            firsts += 1
    for held in range(len(ranges)):
        for coordinate in range(coordinates if is_used[held] else 0):
            total = 0.0
            for hand in range(HANDS):
                total += compressed.encoder[coordinate, hand] * ranges[held, hand]
            encoded[held, coordinate] = total

    halves = np.empty((firsts, coordinates, _BLOCK), np.float32)
    counts = np.empty(_BLOCK, np.float32)
    for block in range(_BLOCKS):
        for second in range(coordinates):
            # A product of two late coordinates is small twice over, so it is left out.
            kept = coordinates // _AT_ONCE // (second // _AT_ONCE + 1) * _AT_ONCE
            for held in range(len(ranges)):
                if slot[held] >= 0:
                    _combine(encoded[held, :kept], compressed.core[block, second], halves[slot[held], second])
        start = block * _BLOCK
        for pair in range(len(pairs)):
            _combine(encoded[pairs[pair, 1]], halves[slot[pairs[pair, 0]]], counts)
            straight = sums[pair, 0, start:]
            for entry in range(min(_BLOCK, _ENTRIES - start)):
                straight[entry] = counts[entry]
