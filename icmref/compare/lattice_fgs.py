"""FGS at every state of a tournament at once.

Depth d plays d hands and then applies ICM. So it is d passes over the lattice, from the last of those hands back to the
first, and each pass solves one hand in every state against the values of the pass before.
"""

from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.tournament.solver import Stage
from icmref.engine.tournament.states import States
from icmref.support import jobs, progress

_TASK = "Playing FGS at every state"
# For forecasts, by the players: what one hand takes on the machine of docs/benchmarks.md.
_SECONDS = {2: 0.0005, 3: 0.003}

# Some hands in the order of play, each as the number of its level.
_Hands = tuple[int, ...]


class Simulated(NamedTuple):
    """The values before some hands, and an estimate of their errors, both as [state][seat]."""

    values: Floats
    errors: Floats


def _one_hand_earlier(stage: Stage, later: Simulated) -> Simulated:
    """The errors add up: those that are carried back, what interpolation misses, and this hand's exploitability."""
    play, values = stage.one_hand(later.values)
    missed = stage.states.rounding_errors(stage.stacks, later.values)
    after_endings = stage.onward.carried(later.errors) + missed[:, :, None]
    errors = (play.by_seat * after_endings).sum(axis=1) + np.maximum(play.gains, 0)
    return Simulated(values, errors * stage.states.is_live)


def _hands(states: States, depth: int) -> _Hands:
    return tuple(min(hand, len(states.stakes) - 1) for hand in range(depth))


def _passes(states: States, deepest: int) -> list[_Hands]:
    """The hands that are left at any point of any depth, the fewest first. Depths share them once the blinds stay."""
    left = {_hands(states, depth)[played:] for depth in range(1, deepest + 1) for played in range(depth)}
    return sorted(left, key=lambda hands: (len(hands), hands))


def by_depth(states: States, deepest: int) -> dict[int, Simulated]:
    """FGS at each depth from 1, for a first hand at the first of the states' levels."""
    passes = _passes(states, deepest)
    seconds = len(passes) * len(states) * _SECONDS[states.width]
    jobs.admit("playing FGS at every state", seconds / jobs.busy_cores(), "lower the depth")
    stages = [Stage(states, stakes) for stakes in states.stakes[:deepest]]
    before: dict[_Hands, Simulated] = {(): Simulated(states.icm, np.zeros(states.icm.shape))}
    for hands in progress.tracked(_TASK, passes):
        before[hands] = _one_hand_earlier(stages[hands[0]], before[hands[1:]])
    return {depth: before[_hands(states, depth)] for depth in range(1, deepest + 1)}
