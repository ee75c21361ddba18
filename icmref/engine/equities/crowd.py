"""A few pseudo-players in place of a crowd.

Everything that the clock integral needs from a player is a smooth function of the stack. So the players of one
crowded octave are replaced by Chebyshev points that carry their interpolation weights, and the result at those points
is interpolated back. Derived in docs/icm-methods.md, "Pseudo-players".
"""

import math
from dataclasses import dataclass

import numpy as np

from icmref.engine.arrays import EXPONENT_BIAS, MANTISSA_BITS, Floats, Integers
from icmref.engine.jit import kernel

# Interpolation over an octave converges like 5.8 ** -POINTS.
POINTS = 24
# From this many players on, the series in `integrands` converges at a pseudo-player for every mode that matters.
CROWDED = 512
# A stack's octave is its exponent as a double stores it, which takes 11 bits.
_OCTAVES = 1 << 11
# The slot of an octave whose players are taken singly.
_UNCROWDED = -1
# Stacks are gathered by octave into blocks of this many, so that the recurrences run in vector registers.
_BLOCK = 256
# Each kernel for a block works in this many rows of scratch space.
_SCRATCH_ROWS = 3


def _chebyshev_transform() -> Floats:
    """The matrix from values at the points to the coefficients of their Chebyshev series, as [degree][point]."""
    # Angles are counted in steps of π / (2 POINTS), and reduced to one turn in integers to keep the cosines exact.
    steps = np.outer(range(POINTS), range(1, 2 * POINTS, 2)) % (4 * POINTS)
    transform: Floats = np.cos(steps * (np.pi / 2 / POINTS)) * 2 / POINTS
    transform[0] /= 2
    return transform


_TRANSFORM = _chebyshev_transform()
# The Chebyshev points of the octave from 1 to 2, falling.
_UNIT_POINTS = 1.5 + 0.5 * np.cos(np.pi * (np.arange(POINTS) + 0.5) / POINTS)


@dataclass(frozen=True)
class Crowd:
    """Players and pseudo-players ("points"), from the largest stack down."""

    sizes: Floats  # Each point's stack.
    counts: Floats  # How many players a point stands for. A pseudo-player's is fractional, and may be negative.
    floors: Floats  # No player that the point stands for has less. Equal to the size for a single player.
    ahead: Floats  # The counts of all earlier points, summed exactly at each octave's edge. One longer than the rest.
    slots: Integers  # Each octave's number among the crowded ones, or _UNCROWDED.
    pseudo_points: Integers  # The pseudo-players' positions among the points, as [slot][Chebyshev point].
    single_points: Integers  # The single players' positions among the points, in seat order.

    def cutoff(self, places: int) -> float:
        """A stack that at least `places` players reach."""
        # Only at the last of the points with one floor is the count so far a number of whole players.
        is_last = np.append(self.floors[1:] != self.floors[:-1], True)
        last_points = np.flatnonzero(is_last)
        players_so_far = self.ahead[last_points + 1]
        enough = last_points[np.searchsorted(players_so_far, places)]
        return float(self.floors[enough])


@kernel()
def _census(stacks: Floats) -> Integers:
    """How many of the stacks lie in each octave."""
    counts = np.zeros(_OCTAVES, np.int64)
    for bits in stacks.view(np.uint64):
        counts[bits >> np.uint64(MANTISSA_BITS)] += 1
    return counts


@kernel("contract")
def _position(bits: int) -> float:
    """Where the stack with these bits lies in its octave, from -1 to 1."""
    mantissa = bits & ((1 << MANTISSA_BITS) - 1)
    return mantissa * 2.0 ** (1 - MANTISSA_BITS) - 1.0


@kernel("contract", "reassoc")
def _block_moments(xs: Floats, previous: Floats, current: Floats, moments: Floats) -> None:
    """moments[k] = Σ T_k(x) over a block, by T_(k+1) = 2 x T_k - T_(k-1) from T_0 = 1 and T_-1 = x."""
    for i in range(len(xs)):
        previous[i] = xs[i]
        current[i] = 1.0
    moments[0] = len(xs)
    for degree in range(1, POINTS):
        total = 0.0
        for i in range(len(xs)):
            following = 2 * xs[i] * current[i] - previous[i]
            previous[i] = current[i]
            current[i] = following
            total += following
        moments[degree] = total


@kernel()
def _add_block(xs: Floats, scratch: Floats, sums: Floats, lost: Floats) -> None:
    """Add a block's moments to its octave's sums. `lost` carries what rounding has taken from each sum."""
    previous = scratch[0]
    current = scratch[1]
    moments = scratch[2]
    _block_moments(xs, previous, current, moments)
    # Compensated: a million equal stacks round the same way at every addition.
    for degree in range(POINTS):
        term = moments[degree] - lost[degree]
        total = sums[degree] + term
        lost[degree] = (total - sums[degree]) - term
        sums[degree] = total


@kernel()
def _moments(stacks: Floats, slots: Integers, slot_count: int, single_count: int) -> tuple[Floats, Floats]:
    """Σ T_k(x) over the stacks of each crowded octave, as [slot][k], and then the stacks of everyone else."""
    sums = np.zeros((slot_count, POINTS))
    lost = np.zeros((slot_count, POINTS))
    blocks = np.empty((slot_count, _BLOCK))
    filled = np.zeros(slot_count, np.int64)
    scratch = np.empty((_SCRATCH_ROWS, _BLOCK))
    singles = np.empty(single_count)
    next_single = 0
    bits = stacks.view(np.int64)
    for seat in range(len(stacks)):
        slot = slots[bits[seat] >> MANTISSA_BITS]
        if slot == _UNCROWDED:
            singles[next_single] = stacks[seat]
            next_single += 1
            continue
        blocks[slot, filled[slot]] = _position(bits[seat])
        filled[slot] += 1
        if filled[slot] == _BLOCK:
            _add_block(blocks[slot], scratch, sums[slot], lost[slot])
            filled[slot] = 0
    for slot in range(slot_count):
        _add_block(blocks[slot][: filled[slot]], scratch, sums[slot], lost[slot])
    return sums, singles


@kernel("contract")
def _evaluate_block(seats: Integers, stacks: Floats, series: Floats, scratch: Floats, equities: Floats) -> None:
    """equity = stack * Σ series[k] T_k(x) for a block of seats, by Clenshaw's recurrence."""
    xs = scratch[0]
    later = scratch[1]
    current = scratch[2]
    bits = stacks.view(np.int64)
    for i in range(len(seats)):
        xs[i] = _position(bits[seats[i]])
        later[i] = 0.0
        current[i] = 0.0
    for degree in range(POINTS - 1, 0, -1):
        coefficient = series[degree]
        for i in range(len(seats)):
            earlier = coefficient + 2 * xs[i] * current[i] - later[i]
            later[i] = current[i]
            current[i] = earlier
    for i in range(len(seats)):
        equities[seats[i]] = stacks[seats[i]] * (series[0] + xs[i] * current[i] - later[i])


@kernel()
def _interpolate(stacks: Floats, slots: Integers, series: Floats, singles: Floats, equities: Floats) -> None:
    """Fill in every equity, from the equity per chip: a Chebyshev series for each slot, or a value for each single."""
    slot_count = len(series)
    blocks = np.empty((slot_count, _BLOCK), np.int64)
    filled = np.zeros(slot_count, np.int64)
    scratch = np.empty((_SCRATCH_ROWS, _BLOCK))
    next_single = 0
    bits = stacks.view(np.int64)
    for seat in range(len(stacks)):
        slot = slots[bits[seat] >> MANTISSA_BITS]
        if slot == _UNCROWDED:
            equities[seat] = stacks[seat] * singles[next_single]
            next_single += 1
            continue
        blocks[slot, filled[slot]] = seat
        filled[slot] += 1
        if filled[slot] == _BLOCK:
            _evaluate_block(blocks[slot], stacks, series[slot], scratch, equities)
            filled[slot] = 0
    for slot in range(slot_count):
        _evaluate_block(blocks[slot][: filled[slot]], stacks, series[slot], scratch, equities)


def _counts_ahead(pseudo_points: Integers, single_points: Integers, weights: Floats, players: Integers) -> Floats:
    """`Crowd.ahead`, from the pseudo-players' weights and the number of players in each crowded octave."""
    # An octave's weights sum to its players only up to rounding, so they are counted whole, after its last point.
    whole = np.zeros(pseudo_points.size + len(single_points) + 1)
    whole[single_points + 1] = 1
    whole[pseudo_points[:, -1] + 1] = players
    ahead = np.cumsum(whole)
    ahead[pseudo_points[:, 1:]] += np.cumsum(weights[:, :-1], axis=1)
    return ahead


def gather(stacks: Floats) -> Crowd:
    """The points that stand for these positive stacks."""
    census = _census(stacks)
    crowded = np.flatnonzero(census >= CROWDED)
    slots = np.full(_OCTAVES, _UNCROWDED)
    slots[crowded] = np.arange(len(crowded))
    single_count = len(stacks) - int(census[crowded].sum())
    moments, singles = _moments(stacks, slots, len(crowded), single_count)
    weights = moments @ _TRANSFORM
    octave_floors = np.array([math.ldexp(1.0, int(octave) - EXPONENT_BIAS) for octave in crowded])

    # The pseudo-players are listed first and the single players after them, and then all are sorted together.
    sizes = np.concatenate([np.outer(octave_floors, _UNIT_POINTS).ravel(), singles])
    counts = np.concatenate([weights.ravel(), np.ones(single_count)])
    floors = np.concatenate([octave_floors.repeat(POINTS), singles])
    order = np.argsort(-sizes, kind="stable")
    points = np.argsort(order)
    pseudo_points = points[: weights.size].reshape(weights.shape)
    single_points = points[weights.size :]
    ahead = _counts_ahead(pseudo_points, single_points, weights, census[crowded])
    return Crowd(sizes[order], counts[order], floors[order], ahead, slots, pseudo_points, single_points)


def scatter(crowd: Crowd, stacks: Floats, per_chip: Floats) -> Floats:
    """Every player's equity, from the equity per chip at the points."""
    series = per_chip[crowd.pseudo_points] @ _TRANSFORM.T
    equities = np.empty(len(stacks))
    _interpolate(stacks, crowd.slots, series, per_chip[crowd.single_points], equities)
    return equities
