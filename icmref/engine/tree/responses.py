"""What each seat gains by a best response to a strategy. It comes from the tree's values, and never from the solver."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.tree.values import Met, at_every_decision
from icmref.model.answer import Accuracy
from icmref.model.spot import Spot
from icmref.model.tree import Decision

# A gain carries the error of two values, and as much again for the chance of meeting the decision.
_ERRORS_IN_A_GAIN = 4


class Misplay(NamedTuple):
    """For each class at one decision: how often it pushes, push minus fold, and what it loses per hand dealt.

    `error` is that of either value.
    """

    played: Floats
    advantage: Floats
    loss: Floats
    error: float


@dataclass(frozen=True)
class Responses:
    """Each seat's gain and equity, and what is lost at each decision that is met and is not locked.

    `error` is absolute, on any gain or equity.
    """

    gains: tuple[float, ...]
    equities: tuple[float, ...]
    misplays: dict[Decision, Misplay]
    notes: tuple[str, ...]
    method: str
    accuracy: Accuracy
    error: float


def _played(spot: Spot, decision: Decision) -> Floats:
    return np.array(list(spot.range_for(decision).frequencies().values()), float)


def _misplay(played: Floats, met: Met) -> Misplay:
    advantage = np.array([value.difference if value else 0 for value in met.found.hands.values()], float)
    loss = met.reach * (np.maximum(advantage, 0) - advantage * played)
    return Misplay(played, advantage, loss, met.found.error)


def _equities(spot: Spot, first: Decision, met: Met) -> tuple[Floats, float]:
    """Every seat's equity and its error, from the first decision, which sees the whole hand."""
    leaves = met.found.leaves
    pushes = _played(spot, first)[:, None]
    takes_action = np.where([leaf.push for leaf in leaves], pushes, 1 - pushes)
    given_action = np.array([value.chances for value in met.found.hands.values() if value], float)
    worth = np.array([leaf.equities for leaf in leaves], float)
    # The decision's error is in proportion to the decider's largest equity, and another seat's may be larger.
    largest_over_own = worth.max() / (worth[:, first.seat].max() or 1)
    return met.reach @ (given_action * takes_action) @ worth, 2 * met.found.error * float(largest_over_own)


def best_responses(spot: Spot) -> Responses:
    """The responses to the spot's ranges. A seat acts once, so its gain is the sum of what its decisions lose."""
    every = at_every_decision(spot)
    gains = [0.0] * len(spot.stacks)
    errors = [0.0] * len(spot.stacks)
    misplays = {}
    for decision, met in every.items():
        played = _played(spot, decision)
        if not spot.lock_for(decision):
            misplays[decision] = _misplay(played, met)
            gains[decision.seat] += float(misplays[decision].loss.sum())
            errors[decision.seat] += _ERRORS_IN_A_GAIN * met.found.error * float(met.reach.sum())
    first, at_first = next(iter(every.items()))
    equities, equity_error = _equities(spot, first, at_first)
    return Responses(
        gains=tuple(gains),
        equities=tuple(equities.tolist()),
        misplays=misplays,
        notes=tuple(at_first.found.notes),
        method=at_first.found.method,
        accuracy=at_first.found.accuracy,
        error=max(*errors, equity_error),
    )
