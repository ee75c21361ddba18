"""Small fields in numpy alone: the place matrix by the sum over subsets, one place at a time.

With R the set of players who are still unplaced, and reach[everyone] = 1,

    step[R, i] = reach[R] * stack[i] / chips[R]
    reach[R] = sum(step[R + i, i] for i outside R)
    chance[i, n - |R|] = sum(step[R, i] for R of that size that contain i)

Loading the compiler takes longer than a whole final table does here, so the command line uses this for equities
too. Derived in docs/icm-methods.md, "Subsets".
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import UNIT_ROUNDOFF, Floats, Integers

# The work doubles with each player, so larger fields go to the clock integral.
MAX_PLAYERS = 14
# Sets times spots held at once, which keeps a large batch's arrays in cache.
_CHUNK = 1 << 16


def relative_bound(players: int) -> float:
    """A proven bound on the relative error of any subset sum over this many players.

    No term is negative, so it is enough to count the roundings that one term passes through.
    """
    for_the_places = players * (2 * players + 4)
    for_the_last_sum = 2.0 ** (players - 1) + 4 * players
    return (for_the_places + for_the_last_sum) * UNIT_ROUNDOFF


def chips_of_sets(stacks: Floats) -> Floats:
    """The chips that each set of players holds in each spot of a batch, as [set as a bit mask][spot]."""
    chips = np.zeros((1, len(stacks)))
    for stack in stacks.T:
        chips = np.concatenate([chips, chips + stack])
    return chips


class _Place(NamedTuple):
    """The steps by which one place is taken. A step is a player and a set of unplaced players that holds that one."""

    sets: Integers  # The sets of players who may still be unplaced, rising.
    step_sets: Integers  # Each step's position in `sets`, as [player][step].
    arrivals: Integers  # The steps that leave each of the next place's sets, numbered row by row, as [arrival][set].


@cache
def _places(players: int) -> list[_Place]:
    """The steps of each place, from the first down."""
    every_set = np.arange(1 << players)
    sizes = np.bitwise_count(every_set)
    player_bits = 1 << np.arange(players)[:, None]
    by_place = []
    for place in range(players):
        sets = every_set[sizes == players - place]
        _, holding = np.nonzero(sets & player_bits)
        step_sets = holding.reshape(players, -1)
        left = sets[step_sets] ^ player_bits
        arrivals = np.argsort(left, axis=None, kind="stable").reshape(-1, place + 1)
        by_place.append(_Place(sets, step_sets, arrivals.T.copy()))
    return by_place


def _chunk_chances(stacks: Floats) -> Floats:
    """`place_chances` for a few spots, which run along the last axis."""
    spots, players = stacks.shape
    chips = chips_of_sets(stacks)
    own_stacks = np.ascontiguousarray(stacks.T)[:, None]
    reach = np.ones((1, spots))
    chances = np.empty((spots, players, players))
    for index, place in enumerate(_places(players)):
        steps = own_stacks / chips.take(place.sets, axis=0).take(place.step_sets, axis=0)
        steps *= reach.take(place.step_sets, axis=0)
        chances[:, :, index] = steps.sum(axis=1).T
        reach = steps.reshape(-1, spots).take(place.arrivals, axis=0).sum(axis=0)
    return chances


def place_chances(stacks: Floats) -> Floats:
    """The chance of each finish for a batch of positive stacks, as [spot][player][place]."""
    spots, players = stacks.shape
    step = _CHUNK // 2**players
    return np.concatenate([_chunk_chances(stacks[first : first + step]) for first in range(0, spots, step)])
