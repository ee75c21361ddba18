"""The states of a game, bust ones included, numbered so that a function on them is one flat array.

A state is given by its stacks, or by their running totals y_1 <= ... <= y_k, of which the last is all the chips. Its
rank is its number when the states are counted with y_1 changing fastest.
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
    """Every state's running totals, in order of rank, as [state][player]."""
    # The columns are built from the last to the first. Before a total y can stand any of 0, 1, ..., y.
    later = np.array([[chips]])
    for _ in range(players - 1):
        choices = later[:, 0] + 1
        group_starts = np.cumsum(choices) - choices
        earlier = np.arange(choices.sum()) - np.repeat(group_starts, choices)
        later = np.column_stack([earlier, np.repeat(later, choices, axis=0)])
    return later


def states(players: int, chips: int) -> Integers:
    """Every state's stacks, in order of rank, as [state][player]."""
    return np.diff(totals(players, chips), prepend=0)


def rank(running: Integers) -> Integers:
    """The rank of each state, given by its running totals along the last axis.

    It is the sum over i < k of C(y_i + i - 1, i), the number of ways to choose the first i totals all under y_i.
    """
    ranks = np.zeros(running.shape[:-1], np.int64)
    largest = int(running.max(initial=0))
    ways_under = np.arange(largest + 1)
    for player in range(running.shape[-1] - 1):
        ranks += ways_under[running[..., player]]
        ways_under = np.cumsum(ways_under)
    return ranks


def rank_of_stacks(stacks: Integers) -> Integers:
    """The rank of each state, given by its stacks along the last axis."""
    return rank(np.cumsum(stacks, axis=-1))
