"""The exact exploitability of a heads-up strategy: what each player gains by a best response to the other.

The small blind folds, which is a walk, or pushes. The big blind then folds, which is a steal, or calls. Arrays hold
Fractions, and their axes are the small blind's class and then the big blind's.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icmref.model.betting import decisions
from icmref.model.cards import CLASSES
from icmref.model.equilibrium import Certificate
from icmref.model.spot import Spot
from icmref.model.tree import End
from icmref.reference import pots
from icmref.reference.heads_up_table import ORDERS

_SMALL_BLIND, _BIG_BLIND = _SEATS = (0, 1)


def _all_in_frequencies(spot: Spot, seat: int) -> NDArray[Any]:
    """How often each class goes all in. A seat without a decision is in with every hand."""
    for decision in decisions(spot):
        if decision.seat == seat:
            return np.array(list(spot.range_for(decision).frequencies().values()))
    return np.array([Fraction(1)] * len(CLASSES))


def _may_deviate(spot: Spot, seat: int) -> bool:
    return any(decision.seat == seat and not spot.lock_for(decision) for decision in decisions(spot))


def _gain(advantage: NDArray[Any], played: NDArray[Any]) -> Fraction:
    """A best response takes every advantage that is positive, and the strategy takes each as often as it plays."""
    return Fraction(sum(np.maximum(advantage, 0) - played * advantage))


def certificate(spot: Spot, table: NDArray[Any], worth: pots.Worth) -> Certificate:
    """Each seat's gain and equity under the spot's ranges. `table` is that of heads_up_table.py."""

    def values(places: Mapping[int, int]) -> list[Fraction]:
        return pots.values(spot, End.all_in(places), places, worth)

    walk = values({_BIG_BLIND: 1})
    steal = values({_SMALL_BLIND: 1})
    showdowns = [values(dict(zip(_SEATS, places, strict=True))) for places in ORDERS]
    pushes = _all_in_frequencies(spot, _SMALL_BLIND)
    calls = _all_in_frequencies(spot, _BIG_BLIND)
    counts = table.astype(object)
    deals = counts.sum(axis=2)
    gains, equities = [], []
    for seat in _SEATS:
        # This seat's value in each kind of ending, weighted by how often the two classes meet.
        walked = deals * walk[seat]
        stolen = deals * steal[seat]
        called = counts @ np.array([after[seat] for after in showdowns])
        after_push = stolen @ (1 - calls) + called @ calls
        after_fold = walked.sum(axis=1)
        equities.append((pushes @ after_push + (1 - pushes) @ after_fold) / deals.sum())
        if not _may_deviate(spot, seat):
            gains.append(Fraction(0))
        elif seat == _SMALL_BLIND:
            gains.append(_gain(after_push - after_fold, pushes) / deals.sum())
        else:
            gains.append(_gain(pushes @ (called - stolen), calls) / deals.sum())
    return Certificate(gains, equities)
