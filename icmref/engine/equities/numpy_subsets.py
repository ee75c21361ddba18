"""Small fields in numpy alone: the place matrix by the sum over subsets, one place at a time.

Loading the compiler takes longer than a whole final table does here, so the command line uses this for equities
too. Derived in docs/icm-methods.md, "Subsets".
"""

from functools import cache

import numpy as np

from icmref.engine.arrays import UNIT_ROUNDOFF, Floats, Integers

MAX_PLAYERS = 14
# States times spots held at once, which keeps a large batch within a few megabytes.
_CHUNK = 1 << 18


def relative_bound(players: int) -> float:
    """A proven bound on the relative error of any subset sum over this many players.

    No term is negative, so it is enough to count the roundings that one term passes through.
    """
    return (2 * players**2 + 8 * players + 2.0 ** (players - 1)) * UNIT_ROUNDOFF


@cache
def _sets(players: int) -> list[list[Integers]]:
    """For each place and player, the sets of unplaced players from which that player can take that place."""
    masks = np.arange(1 << players)
    member = [(masks >> player & 1).astype(bool) for player in range(players)]
    size = np.sum(member, axis=0)
    return [[masks[held & (size == players - place)] for held in member] for place in range(players)]


def _chunk(stacks: Floats) -> Floats:
    spots, players = stacks.shape
    chips = np.zeros((1, spots))
    for stack in stacks.T:
        chips = np.concatenate([chips, chips + stack])
    reach = np.zeros_like(chips)
    reach[-1] = 1.0
    chances = np.empty((spots, players, players))
    for place, layer in enumerate(_sets(players)):
        for player, unplaced in enumerate(layer):
            step = reach[unplaced] * (stacks[:, player] / chips[unplaced])
            reach[unplaced ^ (1 << player)] += step
            chances[:, player, place] = step.sum(axis=0)
    return chances


def place_chances(stacks: Floats) -> Floats:
    """[spot][player][place] for a batch of positive stacks."""
    step = _CHUNK >> stacks.shape[1]
    return np.concatenate([_chunk(stacks[first : first + step]) for first in range(0, len(stacks), step)])
