"""The heads-up chart: one equilibrium for every tenth of a big blind."""

from dataclasses import replace
from fractions import Fraction
from itertools import groupby

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.solver import targets
from icmref.engine.valuation.positions import plain_values
from icmref.model.cards import CLASSES
from icmref.model.equilibrium import USUALLY, Chart
from icmref.model.spot import Spot
from icmref.support import progress
from icmref.support.errors import InputError

_STEPS_A_BLIND = 10


def _runs(stacks: list[float], played: Floats) -> list[tuple[float, float]]:
    """Each run of stacks at which one hand usually goes all in, as its least and its most."""
    runs = []
    for plays, group in groupby(range(len(stacks)), lambda at: played[at] >= USUALLY):
        if plays:
            run = list(group)
            runs.append((stacks[run[0]], stacks[run[-1]]))
    return runs


def _by_hand(stacks: list[float], played: Floats) -> dict[str, list[tuple[float, float]]]:
    """Each hand's runs, from one decision's frequencies as [stack][hand]."""
    return {hand: _runs(stacks, column) for hand, column in zip(CLASSES, played.T, strict=True)}


def solve(spot: Spot, top: int) -> Chart:
    """The chart for this spot's blinds and ante. It starts at the first stack that leaves the big blind a choice."""
    big_blind = spot.blinds[1]
    posted = (big_blind + spot.ante + spot.bb_ante) / big_blind
    steps = range(int(posted * _STEPS_A_BLIND) + 1, top * _STEPS_A_BLIND + 1)
    if not steps:
        raise InputError(f"the blind and ante take all of {top} big blinds; raise the chart's top stack")
    solutions = []
    for step in progress.tracked("Solving each stack", steps):
        stack = Fraction(step, _STEPS_A_BLIND) * big_blind
        solutions.append(targets.searched(replace(spot, stacks=(stack, stack)), plain_values).best)
    stacks = [step / _STEPS_A_BLIND for step in steps]
    pushes, calls = np.stack([solution.strategy for solution in solutions], axis=1)
    worst = max(solution.gap for solution in solutions) / float(big_blind)
    return Chart(_by_hand(stacks, pushes), _by_hand(stacks, calls), stacks, worst)
