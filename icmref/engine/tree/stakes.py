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


def _contested_ends(spot: Spot) -> list[End]:
    """The typical ends and, beside a seat that posting puts all in, each two others, who may play for far more."""
    ends = _typical_ends(spot)
    if spot.forced and len(spot.forced) + 2 <= spot.cap:
        free = [seat for seat in range(len(spot.stacks)) if seat not in spot.forced]
        ends += [End.all_in([*spot.forced, *pair]) for pair in combinations(free, 2)]
    return ends


def largest_swing(spot: Spot) -> float:
    """The most that one seat can win: from its worst to its best ending in which up to two choose to go all in."""
    found = valued(spot, _contested_ends(spot), plain_values).equities
    return float(np.ptp(found.values, axis=0).max())


def at_stake(spot: Spot) -> float:
    """Half the sum of the seats' swings in equity, under ICM or chip EV.

    It is at most the pool, and is 0 only where no seat can win more than rounding.
    """
    found = valued(spot, _typical_ends(spot), plain_values).equities
    seats = len(spot.stacks)
    swings = np.ptp(found.values, axis=0)
    stake = min(float(swings.sum()) / 2, float(found.values[0].sum()))
    if not spot.forced:
        uncontested = found.values[:seats]
        one_pot = float(np.ptp(uncontested, axis=0).max())
        stake = min(stake, _POTS * one_pot)
    noise = _NOISE * seats * found.error
    if stake > noise:
        return stake
    # Beside very deep stacks the blinds are lost in rounding, and an all-in is still for real money.
    return noise if largest_swing(spot) > noise else 0.0
