"""Malmuth-Weitzman: the next bust is drawn inversely to the stacks. If `shared`, the others split its chips equally.

Whatever the order in which a set B has gone, a survivor then holds stack + chips[B] / (players - |B|). So either way
this is a sum over sets, as ICM is. Derived in docs/models.md.
"""

import numpy as np

from icmref.engine import arrays
from icmref.engine.arrays import Amounts, Floats, Spots
from icmref.model.answer import Answer
from icmref.support.errors import UnsupportedError

# A nine-seat tree then takes a few seconds.
MAX_PLAYERS = 14
# States times spots held at once.
_CHUNK = 1 << 17


def _chunk(stacks: Floats, shared: bool) -> Floats:
    spots, players = stacks.shape
    gone = np.zeros((1, spots))
    for stack in stacks.T:
        gone = np.concatenate([gone, gone + stack * shared])
    sets, bits = np.arange(1 << players), 1 << np.arange(players)
    reach, chances = np.zeros_like(gone), np.empty((spots, players, players))
    reach[0] = 1.0
    for busts in range(players):
        layer = sets[np.bitwise_count(sets) == busts]
        alive, extra = (layer & bits[:, None]) == 0, gone[layer] / (players - busts)
        rates = alive[:, :, None] / (stacks.T[:, None] + extra)
        steps = rates * (reach[layer] / rates.sum(axis=0))
        chances[:, :, players - 1 - busts] = steps.sum(axis=1).T
        for bit, here, step in zip(bits, alive, steps, strict=True):
            reach[layer[here] | bit] += step[here]
    return chances


def _place_chances(stacks: Floats, shared: bool) -> Floats:
    """[spot][player][place] for a batch of positive stacks."""
    if stacks.shape[1] > MAX_PLAYERS:
        raise UnsupportedError(
            f"the model weitzman takes at most {MAX_PLAYERS} players, other tables included, not {stacks.shape[1]:,}"
        )
    step = _CHUNK >> stacks.shape[1]
    return np.concatenate([_chunk(stacks[first : first + step], shared) for first in range(0, len(stacks), step)])


def _relative_bound(players: int) -> float:
    """No term is negative. One meets under 4 n + 12 roundings for each bust, and then those of the last sums."""
    return (players * (4 * players + 14) + 2.0 ** (players - 1)) * arrays.UNIT_ROUNDOFF


def answer(stacks: Floats, payouts: Floats, shared: bool) -> Answer[Floats]:
    """Equities for a batch. Players without chips share the last places."""
    prizes, values = arrays.padded(payouts, stacks.shape[1]), np.zeros(stacks.shape)
    for live, busted, live_stacks in reversed(list(arrays.by_live_count(stacks))):
        count = live_stacks.shape[1]
        values[live] = (_place_chances(live_stacks, shared) @ prizes[:count]).ravel()
        values[busted] = prizes[count:].sum() / max(1, len(prizes) - count)
    bound = _relative_bound(min(MAX_PLAYERS, len(prizes))) + len(prizes) * arrays.UNIT_ROUNDOFF
    return Answer(values, "subsets", "bounded", bound * float(values.max()))


def malmuth_weitzman(stacks: Spots, payouts: Amounts, *, shared: bool = False) -> Floats:
    """Each player's Malmuth-Weitzman equity. With `shared`, the others split a busted player's chips equally.

    Batches and zero stacks are as in `icm`.

    >>> malmuth_weitzman([2, 1, 1], [50, 30, 20], shared=True).round(4)
    array([38., 31., 31.])
    """
    chips = arrays.spots(stacks)
    return answer(chips.reshape(-1, chips.shape[-1]), arrays.vector(payouts, "payout"), shared).values.reshape(
        chips.shape
    )


def equities(stacks: Floats, prizes: Floats) -> Answer[Floats]:
    """The model `weitzman`: each player's equity, as [row][player]."""
    return answer(stacks, prizes, shared=False)


def shared_equities(stacks: Floats, prizes: Floats) -> Answer[Floats]:
    """The model `weitzman-shared`: each player's equity, as [row][player]."""
    return answer(stacks, prizes, shared=True)
