"""What a hand is played for: the scale that tolerances are shares of. docs/nash.md, "Tolerance"."""

from itertools import combinations

import numpy as np

from icmref.engine.tree import pots
from icmref.engine.valuation.models import STANDING
from icmref.model.spot import MAX_ALL_IN, Spot
from icmref.support import progress

# Deeper stacks than this many pots are seldom put in, so they add nothing.
_POTS = 100
# A swing of under this many times the values' error, for each seat, is rounding.
_NOISE = 100


def at_stake(spot: Spot) -> float:
    """Half the sum of the seats' swings in equity, under ICM or chip EV. It is at most the pool, and 0 for no swing."""
    free = [seat for seat in range(len(spot.stacks)) if seat not in spot.forced]
    sizes = range(min(2, MAX_ALL_IN + 1 - len(spot.forced))) if spot.forced else (1, 2)
    ends = pots.endings(tuple(sorted(spot.forced + some)) for size in sizes for some in combinations(free, size))
    with progress.quietly():
        found = pots.values(spot, ends, STANDING[spot.plain_model])[1]
    stake = min(float(np.ptp(found.values, axis=0).sum()) / 2, float(found.values[0].sum()))
    if not spot.forced:
        stake = min(stake, _POTS * float(np.ptp(found.values[: len(free)], axis=0).max()))
    return stake if stake > _NOISE * len(spot.stacks) * found.error else 0.0
