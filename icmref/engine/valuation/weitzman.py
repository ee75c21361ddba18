"""Malmuth-Weitzman: the next bust is drawn inversely to the stacks. If `shared`, the others split its chips equally.

Whatever the order in which a set B has gone, a survivor then holds stack + chips[B] / (players - |B|). So either way
this is a sum over sets, as ICM is. Derived in docs/models.md.
"""

import numpy as np

from icmref.engine import arrays
from icmref.engine.arrays import Amounts, Floats, Spots
from icmref.engine.equities.numpy_subsets import chips_of_sets
from icmref.model.answer import Answer
from icmref.support.errors import UnsupportedError

# The work doubles with each player. At this many, a nine-seat tree takes a few seconds.
MAX_PLAYERS = 14
# Sets times spots held at once, which keeps a large batch within a few megabytes.
_CHUNK = 1 << 17


def _chunk_chances(stacks: Floats, shared: bool) -> Floats:
    """`_place_chances` for a few spots. A set of players is a bit mask, and the spots run along the last axis."""
    spots, players = stacks.shape
    sets = np.arange(1 << players)
    player_bits = 1 << np.arange(players)
    # As [set][spot]: the chips that a set leaves to the survivors, and the chance that it is the first to go.
    bequest = chips_of_sets(stacks) if shared else np.zeros((len(sets), spots))
    reach = np.zeros((len(sets), spots))
    reach[0] = 1.0
    chances = np.empty((spots, players, players))
    for busts in range(players):
        survivors = players - busts
        gone = sets[np.bitwise_count(sets) == busts]
        # These four are [player][set in `gone`], and then [spot].
        alive = (gone & player_bits[:, None]) == 0
        held = stacks.T[:, None] + bequest[gone] / survivors
        rates = alive[:, :, None] / held
        busts_next = rates * (reach[gone] / rates.sum(axis=0))
        chances[:, :, survivors - 1] = busts_next.sum(axis=1).T
        for bit, is_alive, chance in zip(player_bits, alive, busts_next, strict=True):
            reach[gone[is_alive] | bit] += chance[is_alive]
    return chances


def _place_chances(stacks: Floats, shared: bool) -> Floats:
    """The chance of each finish for a batch of positive stacks, as [spot][player][place]."""
    spots, players = stacks.shape
    if players > MAX_PLAYERS:
        raise UnsupportedError(
            f"the model weitzman takes at most {MAX_PLAYERS} players, other tables included, not {players:,}"
        )
    step = _CHUNK // 2**players
    return np.concatenate([_chunk_chances(stacks[first : first + step], shared) for first in range(0, spots, step)])


def _relative_bound(players: int) -> float:
    """A proven bound on the relative error of an equity among this many live players.

    No term is negative. One meets under 4 n + 12 roundings for each bust, and then those of the last sums.
    """
    roundings = players * (4 * players + 14) + 2.0 ** (players - 1)
    return roundings * arrays.UNIT_ROUNDOFF


def answer(stacks: Floats, payouts: Floats, shared: bool) -> Answer[Floats]:
    """Equities for a checked batch, as [spot][player]. Players without chips share the last places."""
    players = stacks.shape[1]
    prizes = arrays.padded(payouts, players)
    values = np.zeros(stacks.shape)
    # The largest field comes first, so that one over the limit is refused before any work is done.
    for live, busted, live_stacks in reversed(list(arrays.by_live_count(stacks))):
        count = live_stacks.shape[1]
        values[live] = (_place_chances(live_stacks, shared) @ prizes[:count]).ravel()
        if count < players:
            values[busted] = prizes[count:].mean()
    # Averaging the busted players' prizes rounds at most once for each.
    bound = _relative_bound(min(MAX_PLAYERS, players)) + players * arrays.UNIT_ROUNDOFF
    return Answer(values, "subsets", "bounded", bound * float(values.max()))


def malmuth_weitzman(stacks: Spots, payouts: Amounts, *, shared: bool = False) -> Floats:
    """Each player's equity under Malmuth-Weitzman, where the chance of busting next is proportional to 1 / stack.

    With `shared`, the others split a busted player's chips equally. Batches and zero stacks are as in `icm`.

    >>> malmuth_weitzman([2, 1, 1], [50, 30, 20], shared=True).round(4)
    array([38., 31., 31.])
    """
    chips = arrays.spots(stacks)
    batch = chips.reshape(-1, chips.shape[-1])
    found = answer(batch, arrays.vector(payouts, "payout"), shared)
    return found.values.reshape(chips.shape)


def equities(stacks: Floats, prizes: Floats) -> Answer[Floats]:
    """The model `weitzman`: each player's equity, as [row][player]."""
    return answer(stacks, prizes, shared=False)


def shared_equities(stacks: Floats, prizes: Floats) -> Answer[Floats]:
    """The model `weitzman-shared`: each player's equity, as [row][player]."""
    return answer(stacks, prizes, shared=True)
