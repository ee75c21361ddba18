"""How far a mean over sampled deals may be from the truth, by Maurer and Pontil's empirical Bernstein inequality."""

import math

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
