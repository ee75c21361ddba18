"""A few pseudo-players in place of a crowd.

Everything that the clock integral needs from a player is a smooth function of the stack. So the players of one
crowded octave are replaced by Chebyshev points that carry their interpolation weights, and the result at those points
is interpolated back. Derived in docs/icm-methods.md, "Pseudo-players".
"""

import math
from dataclasses import dataclass

import numpy as np

from icmref.engine.arrays import Floats, Integers
from icmref.engine.jit import kernel

# Interpolation over an octave converges like 5.8 ** -POINTS.
POINTS = 24
# From this many players on, the series in `integrands` converges at a pseudo-player for every mode that matters.
CROWDED = 512
_EXPONENTS = 2048
_MANTISSA_BITS = 52
_BIAS = 1023
# Stacks are gathered by octave into blocks of this many, so that the recurrences run in vector registers.
_BLOCK = 256

_ANGLES = np.pi * (np.arange(POINTS) + 0.5) / POINTS
_MANTISSAS = 1.5 + 0.5 * np.cos(_ANGLES)
# Values at the points -> Chebyshev coefficients. The angle is reduced in integers to keep the cosines exact.
_TRANSFORM = np.cos(np.outer(range(POINTS), range(1, 2 * POINTS, 2)) % (4 * POINTS) * (np.pi / 2 / POINTS)) * 2 / POINTS
_TRANSFORM[0] /= 2


@dataclass(frozen=True)
class Crowd:
    """Players and pseudo-players ("points"), from the largest stack down."""

    sizes: Floats
    counts: Floats  # How many players a point stands for. A pseudo-player's is fractional, and may be negative.
    floors: Floats  # No player that the point stands for has less. Equal to the size for a real player.
    ahead: Floats  # The counts of all earlier points, summed exactly at each octave's edge. One longer than the rest.
    slots: Integers  # For each binary exponent, its number among the crowded octaves, or -1.
    pseudo: Integers  # [crowded octave][Chebyshev point] -> point
    real: Integers  # The real players' points, in seat order.

    def cutoff(self, places: int) -> float:
        """A stack that at least `places` players reach."""
        edges = np.flatnonzero(np.r_[self.floors[1:] != self.floors[:-1], True])
        return float(self.floors[edges[np.searchsorted(self.ahead[edges + 1], places)]])


@kernel()
def _census(stacks: Floats) -> Integers:
    counts = np.zeros(_EXPONENTS, np.int64)
    for bits in stacks.view(np.uint64):
        counts[bits >> np.uint64(_MANTISSA_BITS)] += 1
    return counts


@kernel("contract")
def _position(bits: int) -> float:
    """Where a stack lies in its octave, from -1 to 1."""
    return (bits & ((1 << _MANTISSA_BITS) - 1)) * 2.0 ** (1 - _MANTISSA_BITS) - 1.0


@kernel("contract", "reassoc")
def _block_moments(xs: Floats, previous: Floats, current: Floats, moments: Floats) -> None:
    for i in range(len(xs)):
        previous[i], current[i] = xs[i], 1.0
    moments[0] = len(xs)
    for degree in range(1, POINTS):
        total = 0.0
        for i in range(len(xs)):
            value = 2 * xs[i] * current[i] - previous[i]
            previous[i], current[i] = current[i], value
            total += value
        moments[degree] = total


@kernel()
def _add_block(xs: Floats, scratch: Floats, sums: Floats, lost: Floats) -> None:
    _block_moments(xs, scratch[0], scratch[1], scratch[2])
    # Compensated: a million equal stacks round the same way at every addition.
    for degree in range(POINTS):
        term = scratch[2, degree] - lost[degree]
        total = sums[degree] + term
        lost[degree], sums[degree] = (total - sums[degree]) - term, total


@kernel()
def _moments(stacks: Floats, slots: Integers, octaves: int, singles: int) -> tuple[Floats, Floats]:
    """Each crowded octave's sums of Chebyshev polynomials, and the stacks of everyone else."""
    sums, lost = np.zeros((octaves, POINTS)), np.zeros((octaves, POINTS))
    blocks, filled, scratch = np.empty((octaves, _BLOCK)), np.zeros(octaves, np.int64), np.empty((3, _BLOCK))
    others, found, patterns = np.empty(singles), 0, stacks.view(np.int64)
    for seat in range(len(stacks)):
        slot = slots[patterns[seat] >> _MANTISSA_BITS]
        if slot < 0:
            others[found] = stacks[seat]
            found += 1
            continue
        blocks[slot, filled[slot]] = _position(patterns[seat])
        filled[slot] += 1
        if filled[slot] == _BLOCK:
            _add_block(blocks[slot], scratch, sums[slot], lost[slot])
            filled[slot] = 0
    for slot in range(octaves):
        _add_block(blocks[slot][: filled[slot]], scratch, sums[slot], lost[slot])
    return sums, others


@kernel("contract")
def _evaluate_block(seats: Integers, stacks: Floats, series: Floats, scratch: Floats, equities: Floats) -> None:
    """Clenshaw's recurrence."""
    xs, later, current, patterns = scratch[0], scratch[1], scratch[2], stacks.view(np.int64)
    for i in range(len(seats)):
        xs[i], later[i], current[i] = _position(patterns[seats[i]]), 0.0, 0.0
    for degree in range(POINTS - 1, 0, -1):
        coefficient = series[degree]
        for i in range(len(seats)):
            later[i], current[i] = current[i], coefficient + 2 * xs[i] * current[i] - later[i]
    for i in range(len(seats)):
        equities[seats[i]] = stacks[seats[i]] * (series[0] + xs[i] * current[i] - later[i])


@kernel()
def _interpolate(stacks: Floats, slots: Integers, series: Floats, singles: Floats, equities: Floats) -> None:
    blocks, filled = np.empty((len(series), _BLOCK), np.int64), np.zeros(len(series), np.int64)
    scratch, found, patterns = np.empty((3, _BLOCK)), 0, stacks.view(np.int64)
    for seat in range(len(stacks)):
        slot = slots[patterns[seat] >> _MANTISSA_BITS]
        if slot < 0:
            equities[seat] = stacks[seat] * singles[found]
            found += 1
            continue
        blocks[slot, filled[slot]] = seat
        filled[slot] += 1
        if filled[slot] == _BLOCK:
            _evaluate_block(blocks[slot], stacks, series[slot], scratch, equities)
            filled[slot] = 0
    for slot in range(len(series)):
        _evaluate_block(blocks[slot][: filled[slot]], stacks, series[slot], scratch, equities)


def gather(stacks: Floats) -> Crowd:
    """The points that stand for these positive stacks."""
    census = _census(stacks)
    exponents = np.flatnonzero(census >= CROWDED)
    slots = np.full(_EXPONENTS, -1)
    slots[exponents] = np.arange(len(exponents))
    moments, singles = _moments(stacks, slots, len(exponents), len(stacks) - int(census[exponents].sum()))
    bases = np.array([math.ldexp(1.0, int(exponent) - _BIAS) for exponent in exponents])
    sizes = np.r_[np.outer(bases, _MANTISSAS).ravel(), singles]
    weights = moments @ _TRANSFORM
    order = np.argsort(-sizes, kind="stable")
    points = np.argsort(order)
    pseudo, real = points[: weights.size].reshape(weights.shape), points[weights.size :]
    whole = np.zeros(len(sizes) + 1)
    whole[real + 1], whole[pseudo[:, -1] + 1] = 1, census[exponents]
    ahead = np.cumsum(whole)
    ahead[pseudo[:, 1:]] += np.cumsum(weights[:, :-1], axis=1)
    counts = np.r_[weights.ravel(), np.ones(len(singles))]
    return Crowd(sizes[order], counts[order], np.r_[bases.repeat(POINTS), singles][order], ahead, slots, pseudo, real)


def scatter(crowd: Crowd, stacks: Floats, per_chip: Floats) -> Floats:
    """Every player's equity, from the equity per chip at the points."""
    equities = np.empty(len(stacks))
    _interpolate(stacks, crowd.slots, per_chip[crowd.pseudo] @ _TRANSFORM.T, per_chip[crowd.real], equities)
    return equities
