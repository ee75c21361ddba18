"""Small fields in numpy alone: the place matrix by the sum over subsets, one place at a time.

With R the set of players who are still unplaced, and reach[everyone] = 1,

    step[R, i] = reach[R] * stack[i] / chips[R]
    reach[R] = sum(step[R + i, i] for i outside R)
    chance[i, n - |R|] = sum(step[R, i] for R of that size that contain i)

Loading the compiler takes longer than a whole final table does here, so the command line uses this for equities
too. Derived in docs/icm-methods.md, "Subsets".
"""

from functools import cache

import numpy as np

from icmref.engine.arrays import UNIT_ROUNDOFF, Floats, Integers

# The work doubles with each player, so larger fields go to the clock integral.
MAX_PLAYERS = 14
# Sets times spots held at once, which keeps a large batch within a few megabytes.
_CHUNK = 1 << 18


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


@cache
def _unplaced_sets(players: int) -> list[list[Integers]]:
    """The sets of unplaced players from which a player can take a place, as [place][player][set]."""
    sets = np.arange(1 << players)
    sizes = np.bitwise_count(sets)
    by_place = []
    for place in range(players):
        unplaced = sets[sizes == players - place]
        by_place.append([unplaced[(unplaced & (1 << player)) != 0] for player in range(players)])
    return by_place


def _chunk_chances(stacks: Floats) -> Floats:
    """`place_chances` for a few spots."""
    spots, players = stacks.shape
    everyone = (1 << players) - 1
    chips = chips_of_sets(stacks)
    reach = np.zeros_like(chips)
    reach[everyone] = 1.0
    chances = np.empty((spots, players, players))
    for place, by_player in enumerate(_unplaced_sets(players)):
        for player, unplaced in enumerate(by_player):
            step = reach[unplaced] * (stacks[:, player] / chips[unplaced])
            reach[unplaced ^ (1 << player)] += step
            chances[:, player, place] = step.sum(axis=0)
    return chances


def place_chances(stacks: Floats) -> Floats:
    """The chance of each finish for a batch of positive stacks, as [spot][player][place]."""
    spots, players = stacks.shape
    step = _CHUNK // 2**players
    return np.concatenate([_chunk_chances(stacks[first : first + step]) for first in range(0, spots, step)])
