"""The heads-up chart: one equilibrium for every tenth of a big blind."""

from dataclasses import replace
from fractions import Fraction
from itertools import groupby

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.solver import targets
from icmref.engine.valuation.models import STANDING
from icmref.model.cards import CLASSES
from icmref.model.equilibrium import Chart
from icmref.model.spot import Spot
from icmref.support import progress
from icmref.support.errors import InputError

_PARTS = 10


def _runs(stacks: list[float], played: Floats) -> dict[str, list[tuple[float, float]]]:
    """`played` is [stack][hand]."""
    chart = {}
    for hand, column in zip(CLASSES, played.T, strict=True):
        runs = [list(run) for plays, run in groupby(range(len(stacks)), (column >= 0.5).__getitem__) if plays]
        chart[hand] = [(stacks[run[0]], stacks[run[-1]]) for run in runs]
    return chart


def solve(spot: Spot, top: int) -> Chart:
    """The chart for this spot's blinds and ante. It starts at the first stack that leaves the big blind a choice."""
    big_blind, strategies, worst = spot.blinds[1], list[Floats](), 0.0
    posted = (big_blind + spot.ante + spot.bb_ante) / big_blind
    stacks = [Fraction(tenths, _PARTS) for tenths in range(int(posted * _PARTS) + 1, top * _PARTS + 1)]
    if not stacks:
        raise InputError(f"the blind and ante take all of {top} big blinds; raise the chart's top stack")
    for stack in stacks:
        progress.advance("Solving each stack", len(strategies) / len(stacks))
        best = targets.searched(replace(spot, stacks=(stack * big_blind,) * 2), STANDING["chips"]).best
        strategies.append(best.strategy)
        worst = max(worst, best.gap / float(big_blind))
    sizes = list(map(float, stacks))
    push, call = (_runs(sizes, played) for played in np.swapaxes(strategies, 0, 1))
    return Chart(push, call, sizes, worst)
