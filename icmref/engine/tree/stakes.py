"""What a hand is played for: the scale that tolerances are shares of. docs/nash.md, "Tolerance"."""

from itertools import combinations

import numpy as np

from icmref.engine.tree.endings import valued
from icmref.engine.valuation.positions import plain_values
from icmref.model.spot import DEFAULT_MAX_ALL_IN, Spot
from icmref.model.tree import End

# Deeper stacks than this many pots are seldom put in, so they add nothing.
_POTS = 100
# A swing of under this many times the values' error, for each seat, is rounding.
_NOISE = 100


def _typical_ends(spot: Spot) -> list[End]:
    """Each seat alone, and then each two. Where posting puts seats all in, those with nobody and with each other seat.

    These are a yardstick and no part of the game, so it does not matter whether the betting can end in each.
    """
    free = [seat for seat in range(len(spot.stacks)) if seat not in spot.forced]
    if not spot.forced:
        return [End.all_in(seats) for size in (1, 2) for seats in combinations(free, size)]
    joining = free if len(spot.forced) < DEFAULT_MAX_ALL_IN else []
    return [End.all_in(spot.forced), *(End.all_in([*spot.forced, seat]) for seat in joining)]


def largest_swing(spot: Spot) -> float:
    """The most that one seat can win: from its worst to its best ending with one or two players all in."""
    found = valued(spot, _typical_ends(spot), plain_values).equities
    return float(np.ptp(found.values, axis=0).max())


def at_stake(spot: Spot) -> float:
    """Half the sum of the seats' swings in equity, under ICM or chip EV. It is at most the pool, and 0 for no swing."""
    found = valued(spot, _typical_ends(spot), plain_values).equities
    seats = len(spot.stacks)
    swings = np.ptp(found.values, axis=0)
    stake = min(float(swings.sum()) / 2, float(found.values[0].sum()))
    if not spot.forced:
        uncontested = found.values[:seats]
        one_pot = float(np.ptp(uncontested, axis=0).max())
        stake = min(stake, _POTS * one_pot)
    return stake if stake > _NOISE * seats * found.error else 0.0
