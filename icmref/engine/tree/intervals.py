"""How far a mean over sampled deals may be from the truth, by Maurer and Pontil's empirical Bernstein inequality."""

import math

import numpy as np

from icmref.model.pushfold import PushFold
from icmref.model.spot import Spot

_MISS_CHANCE = 1e-3


def _bernstein(variance: float, spread: float, deals: int, means: int) -> float:
    """The half-width of an interval that holds for this many means at once, of values that lie within `spread`."""
    # A mean can miss on two sides, and the inequality spends its chance twice.
    log = math.log(4 * means / _MISS_CHANCE)
    return math.sqrt(2 * variance * log / (deals - 1)) + 7 * spread * log / (3 * (deals - 1))


def half_width(variance: float, spread: float, deals: int) -> float:
    """The error of one mean over these deals. It is at most `spread`, the width of the range that its values lie in."""
    if deals < 2:
        return spread
    return min(spread, _bernstein(variance, spread, deals, means=1))


def half_widths(spot: Spot, found: PushFold, samples: int, hands_covered: int) -> dict[str, float]:
    """For each hand that occurs, an interval on its two values. Those of `hands_covered` hands all hold at once."""
    occurring = {name: value.chances for name, value in found.hands.items() if value}
    if not occurring:
        return {}
    chances = np.array(list(occurring.values()))
    equity = np.array([leaf.equities[spot.decision.seat] for leaf in found.leaves])
    after_push = np.array([leaf.push for leaf in found.leaves])
    widths = []
    for action in (after_push, ~after_push):
        weights, values = chances[:, action], equity[action]
        means = weights @ values
        variances = (weights * (values - means[:, None]) ** 2).sum(axis=1)
        spread = float(np.ptp(values))
        widths.append([_bernstein(variance, spread, samples, 2 * hands_covered) for variance in variances.tolist()])
    return dict(zip(occurring, np.max(widths, axis=0).tolist(), strict=True))
