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


def _gauss_legendre(count: int) -> tuple[Floats, Floats]:
    """Nodes and weights on [0, 1]. Newton's method on the angle keeps full precision at the ends."""
    angle = np.pi * (np.arange(count // 2) + 0.75) / (count + 0.5)
    terms = np.cumprod([1.0, *((2 * j - 1) / (2 * j) for j in range(1, count + 1))])
    series, frequency = terms * terms[::-1], count - 2 * np.arange(count + 1)
    for _ in range(6):
        phase = np.outer(angle, frequency)
        slope = np.sin(phase) @ (series * frequency)
        angle += np.cos(phase) @ series / slope
    weights = 1 / slope**2
    return np.r_[np.sin(angle / 2) ** 2, np.cos(angle[::-1] / 2) ** 2], np.r_[weights, weights[::-1]]


_NODES, _WEIGHTS = _gauss_legendre(PANEL_NODES)


@kernel()
def _survey(sizes: Floats, counts: Floats, time: float, places: int) -> tuple[float, bool]:
    """I at this time, and whether more than `places` clocks have all but surely rung, by Bennett's inequality."""
    information, excess, variance = 0.0, -float(places), 1e-12
    for point in range(len(sizes)):
        x = sizes[point] * time
        silent = math.exp(-x)
        information += counts[point] * (x if x < 1e-4 else x * x * silent / (1 - silent))
        excess += counts[point] * (1 - silent)
        variance += counts[point] * silent * (1 - silent)
    over = excess > 0 and (variance + excess) * math.log1p(excess / variance) - excess > TAIL
    return information, over


@kernel()
def choose(sizes: Floats, counts: Floats, places: int, cutoff: float, fineness: float) -> tuple[Floats, Floats]:
    """Times and weights, for `counts[p]` players of stack `sizes[p]` who contest `places` places.

    At least `places` players have a stack of `cutoff` or more. `fineness` divides the panels' widths.
    """
    end = (TAIL + math.log(places)) / cutoff
    chips = 0.0
    for point in range(len(sizes)):
        chips += sizes[point] * counts[point]
    first = min(end, _FIRST_PANEL / fineness / chips)
    spans, start, widths = [0.0], first, _WIDTHS / fineness
    information, over = _survey(sizes, counts, start, places)
    while start < end and not over:
        # Three samples find the peak of I over a trial panel. Shortening the panel can only lower that peak.
        span = widths / math.sqrt(information + _LEAST_INFORMATION)
        for part in (0.5, 1.0):
            information = max(information, _survey(sizes, counts, start * math.exp(span * part), places)[0])
        span = widths / math.sqrt(information + _LEAST_INFORMATION)
        if start * math.exp(span) >= end:
            span, over = math.log(end / start), True
        else:
            information, over = _survey(sizes, counts, start * math.exp(span), places)
        start *= math.exp(span)
        spans.append(span)
    times, weights = np.empty(len(spans) * PANEL_NODES), np.empty(len(spans) * PANEL_NODES)
    start = first
    for panel, span in enumerate(spans):
        for node in range(PANEL_NODES):
            time = start * (math.exp(span * _NODES[node]) if panel else _NODES[node])
            times[panel * PANEL_NODES + node] = time
            weights[panel * PANEL_NODES + node] = _WEIGHTS[node] * (span * time if panel else start)
        start *= math.exp(span)
    return times, weights
