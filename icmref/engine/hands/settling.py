"""The chips, bounties and prizes after every ending of many push/fold hands.

These are the rules of `tree/pots.py` and `tree/endings.py`, compiled. The tests hold the two to each other.
"""

from typing import NamedTuple

import numpy as np

from icmref.engine import arrays
from icmref.engine.arrays import Floats, Integers
from icmref.engine.hands.batch import Hands, Posts, Shape, Stakes
from icmref.engine.jit import inlined, kernel
from icmref.engine.showdowns.tables import TABLE_HANDS


class Settled(NamedTuple):
    """What each seat has after each ending, as [hand][ending][seat]. `cash` is the bounties won and a bust's prize."""

    stacks: Integers
    bounties: Floats
    cash: Floats

    def in_rows(self) -> "Settled":
        """The same as [hand and ending][seat]."""
        width = self.stacks.shape[-1]
        return Settled(self.stacks.reshape(-1, width), self.bounties.reshape(-1, width), self.cash.reshape(-1, width))


@inlined
def _share_pots(
    wagers: Integers, dead: int, places: Integers, from_button: Integers, left: Integers, stacks: Integers
) -> None:
    """Each group of tied hands, from the best down, collects what its members' wagers match of all that is left."""
    seats = len(wagers)
    for seat in range(seats):
        left[seat] = wagers[seat]
    for place in range(1, TABLE_HANDS + 1):
        while True:
            winners = 0
            level = -1  # The smallest live wager closes a pot, even if it is a loser's.
            for seat in range(seats):
                if places[seat] and (left[seat] or dead):
                    winners += places[seat] == place
                    level = left[seat] if level < 0 else min(level, left[seat])
            if not winners:
                break
            pot = dead
            for seat in range(seats):
                pot += min(left[seat], level)
            each, odd_parts = divmod(pot, winners)
            for seat in from_button:
                if places[seat] == place and (left[seat] or dead):
                    stacks[seat] += each + (odd_parts > 0)
                    odd_parts -= 1
            for seat in range(seats):
                left[seat] = max(0, left[seat] - level)
            dead = 0
    for seat in range(seats):
        stacks[seat] += left[seat]


@inlined
def _pay_bounty(loser: int, wagers: Integers, places: Integers, kept: float, heads: Floats, cash: Floats) -> None:
    """The best hands among those that cover the loser share its bounty, and keep a part of it on their own heads."""
    best = TABLE_HANDS
    for seat in range(len(wagers)):
        if places[seat] and wagers[seat] >= wagers[loser]:
            best = min(best, places[seat])
    takers = 0
    for seat in range(len(wagers)):
        takers += places[seat] == best and wagers[seat] >= wagers[loser]
    share = heads[loser] / takers
    heads[loser] = 0.0
    for seat in range(len(wagers)):
        if places[seat] == best and wagers[seat] >= wagers[loser]:
            cash[seat] += share * (1 - kept)
            heads[seat] += share * kept


@inlined
def _prize(loser: int, before: Integers, after: Integers, last_prizes: Floats) -> float:
    """Of those who bust together, the larger starting stack finishes higher, and equal ones share."""
    below = level = 0
    for seat in range(len(before)):
        below += not after[seat] and before[seat] < before[loser]
        level += not after[seat] and before[seat] == before[loser]
    total = 0.0
    for place in range(below, below + level):
        total += last_prizes[place]
    return total / level


@kernel()
def _settle(
    hands: Hands, posts: Posts, places: Integers, from_button: Integers, last_prizes: Floats, kept: float, out: Settled
) -> None:
    seats = places.shape[1]
    wagers = np.empty(seats, np.int64)
    left = np.empty(seats, np.int64)
    for hand in range(len(hands.stacks)):
        for ending in range(len(places)):
            stacks, heads, cash = out.stacks[hand, ending], out.bounties[hand, ending], out.cash[hand, ending]
            for seat in range(seats):
                wagers[seat] = posts.in_play[hand, seat] if places[ending, seat] else posts.posted[hand, seat]
                stacks[seat] = posts.in_play[hand, seat] - wagers[seat]
                heads[seat] = hands.bounties[hand, seat]
            _share_pots(wagers, posts.dead_ante[hand], places[ending], from_button, left, stacks)
            for seat in range(seats):
                if not stacks[seat]:
                    _pay_bounty(seat, wagers, places[ending], kept, heads, cash)
                    cash[seat] += _prize(seat, hands.stacks[hand, :seats], stacks, last_prizes)


def settled(stakes: Stakes, shape: Shape, hands: Hands) -> Settled:
    """Every ending of hands that have this shape. The rows keep the width that they have in `hands`."""
    spot = stakes.spot
    count, width = hands.stacks.shape
    size = (count, len(shape.places), width)
    out = Settled(np.zeros(size, np.int64), np.zeros(size), np.zeros(size))
    prizes = arrays.padded(arrays.floats(spot.payouts), shape.seats + len(spot.other_stacks))
    last_prizes = prizes[::-1][: shape.seats].copy()
    posts = stakes.posts(hands.stacks[:, : shape.seats])
    _settle(hands, posts, shape.places, shape.from_button, last_prizes, float(spot.progressive), out)
    return out
