"""The states of a game, bust ones included, numbered so that a function on them is one flat array.

A state is stored by its running totals y_1 <= ... <= y_(k-1), ranked with y_1 changing fastest. A "row" holds the
states that differ only in how the first two players split their chips.
"""

from math import comb

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]


def size(players: int, chips: int) -> int:
    """The number of states."""
    return comb(chips + players - 1, players - 1)


def totals(players: int, chips: int) -> Integers:
    """Every state's running totals, in order of rank, as [state][player]. The last column is `chips`."""
    found = np.array([[chips]])
    for _ in range(players - 1):
        counts = found[:, 0] + 1
        earlier = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        found = np.column_stack([earlier, np.repeat(found, counts, axis=0)])
    return found


def rank(running: Integers) -> Integers:
    """The position of the states with these running totals, which lie along the last axis."""
    position = np.zeros(running.shape[:-1], np.int64)
    below = np.arange(int(running.max(initial=0)) + 1)
    for player in range(running.shape[-1] - 1):
        position += below[running[..., player]]
        below = np.cumsum(below)
    return position


def states(players: int, chips: int) -> Integers:
    """Every state's stacks, in order of rank."""
    return np.diff(totals(players, chips), prepend=0)
