"""Where to sample the clock integral: Gauss panels whose widths follow the stacks.

The first panel is linear in t and the rest in log t. Over log t no feature of the integrand is narrower than
1 / sqrt(I), where I = sum(x² / (exp(x) - 1)) and x = stack * t. Derived in docs/icm-methods.md, "Nodes".
"""

import math

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.jit import kernel

PANEL_NODES = 32
# A tail of probability exp(-TAIL) is dropped. It is far below a double's last digit.
TAIL = 42.0
# The first panel ends when the whole field's rate times t is this: its nodes integrate exp(-x) to rounding so far.
_FIRST_PANEL = 64.0
# A later panel spans this many feature widths.
_WIDTHS = 13.0
# Added to I, so that a panel spans at most about 4 in log t even where few clocks are ringing.
_LEAST_INFORMATION = 12.0
# Bennett's inequality divides by a variance, which is kept at least this large.
LEAST_VARIANCE = 1e-12
# Under this, x² / (exp(x) - 1) is taken as x, since the difference would cancel.
_SMALL_EXPONENT = 1e-4
# Each step of Newton's method doubles the digits of the Gauss nodes, and the first guess has about three.
_NEWTON_STEPS = 6


def _gauss_legendre(count: int) -> tuple[Floats, Floats]:
    """The nodes and weights of the Gauss rule on [0, 1], for an even count n.

    The nodes are the roots of P(cos θ) = Σ_j g_j g_(n-j) cos((n - 2j) θ), where g_j = (1/2)(3/4)...((2j - 1)/2j).
    Newton's method on the angle keeps full precision at the ends. Half of the roots mirror the others.
    """
    g = np.cumprod([1.0] + [(2 * j - 1) / (2 * j) for j in range(1, count + 1)])
    coefficients = g * g[::-1]
    frequencies = count - 2 * np.arange(count + 1)
    angles = np.pi * (np.arange(count // 2) + 0.75) / (count + 0.5)  # The usual first guess.
    for _ in range(_NEWTON_STEPS):
        phases = np.outer(angles, frequencies)
        values = np.cos(phases) @ coefficients
        descents = np.sin(phases) @ (coefficients * frequencies)
        angles += values / descents
    lower_nodes = np.sin(angles / 2) ** 2
    upper_nodes = np.cos(angles[::-1] / 2) ** 2
    weights = 1 / descents**2
    return np.concatenate([lower_nodes, upper_nodes]), np.concatenate([weights, weights[::-1]])


_NODES, _WEIGHTS = _gauss_legendre(PANEL_NODES)


@kernel()
def _survey(sizes: Floats, counts: Floats, time: float, places: int) -> tuple[float, bool]:
    """I at this time, and whether more than `places` clocks have all but surely rung, by Bennett's inequality."""
    information = 0.0
    # The mean number of clocks that have rung, less the places, and the variance of that number.
    excess = -float(places)
    variance = LEAST_VARIANCE
    for point in range(len(sizes)):
        x = sizes[point] * time
        silent = math.exp(-x)
        from_one_clock = x if x < _SMALL_EXPONENT else x * x * silent / (1 - silent)
        information += counts[point] * from_one_clock
        excess += counts[point] * (1 - silent)
        variance += counts[point] * silent * (1 - silent)
    if excess <= 0:
        return information, False
    # A place is still open with a chance of at most exp(-exponent).
    exponent = (variance + excess) * math.log1p(excess / variance) - excess
    return information, exponent > TAIL


@kernel()
def _log_spans(sizes: Floats, counts: Floats, places: int, start: float, end: float, widths: float) -> list[float]:
    """The lengths in log t of panels of so many feature widths, from `start` until `end` or all places are won."""
    spans = []
    information, decided = _survey(sizes, counts, start, places)
    while start < end and not decided:
        # Three samples find the peak of I over a trial panel. Shortening the panel can only lower that peak.
        trial = widths / math.sqrt(information + _LEAST_INFORMATION)
        at_middle, _ = _survey(sizes, counts, start * math.exp(trial / 2), places)
        at_end, _ = _survey(sizes, counts, start * math.exp(trial), places)
        peak = max(information, at_middle, at_end)
        span = widths / math.sqrt(peak + _LEAST_INFORMATION)
        if start * math.exp(span) >= end:
            spans.append(math.log(end / start))
            break
        spans.append(span)
        start *= math.exp(span)
        information, decided = _survey(sizes, counts, start, places)
    return spans


@kernel()
def choose(sizes: Floats, counts: Floats, places: int, cutoff: float, fineness: float) -> tuple[Floats, Floats]:
    """The times and weights of a rule, for `counts[p]` players of stack `sizes[p]` who contest `places` places.

    At least `places` players have a stack of `cutoff` or more. `fineness` divides the panels' widths.
    """
    # By this time all of those players' clocks have rung, but for a chance of exp(-TAIL).
    end = (TAIL + math.log(places)) / cutoff
    chips = 0.0
    for point in range(len(sizes)):
        chips += sizes[point] * counts[point]
    linear_end = min(end, _FIRST_PANEL / fineness / chips)
    spans = _log_spans(sizes, counts, places, linear_end, end, _WIDTHS / fineness)

    times = np.empty((1 + len(spans)) * PANEL_NODES)
    weights = np.empty(len(times))
    for node in range(PANEL_NODES):
        times[node] = linear_end * _NODES[node]
        weights[node] = linear_end * _WEIGHTS[node]
    start = linear_end
    for panel, span in enumerate(spans, 1):
        for node in range(PANEL_NODES):
            time = start * math.exp(span * _NODES[node])
            times[panel * PANEL_NODES + node] = time
            weights[panel * PANEL_NODES + node] = _WEIGHTS[node] * (span * time)  # dt = t d(log t).
        start *= math.exp(span)
    return times, weights
