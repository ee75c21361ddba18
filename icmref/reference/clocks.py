"""ICM for any field, in doubles, with a proven bound. docs/large-fields.md has the proof, step by step.

Give each player an exponential clock whose rate is their share of the chips. The clocks ring in the ICM order. With
x = share × t, and N the number of other clocks that have rung by the time t,

    equity = ∫ x exp(−x) E[prize[N]] d(log t).

The integral is summed by the trapezoid rule. No term is negative, so nothing cancels.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from math import atan, cos, exp, expm1, floor, log, pi, sqrt

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from icmref.model.answer import Answer
from icmref.model.table import Table
from icmref.reference.equities import paid_places, worth_without_chips

Floats = NDArray[np.float64]

# Each of the three cuts loses at most this much of the largest prize, times the player's share of the chips.
_CUT = 1e-12
# The relative error of one operation in doubles.
_ROUNDING = 2.0**-53
# The one assumption: exp and expm1 are right to four units in the last place, which is so many roundings.
_ROUNDINGS_OF_EXP = 8
# More than all that underflow can lose, as a share of the largest prize.
_UNDERFLOW = 1e-280


def step_for(places: int) -> float:
    """The step in log t. It has few bits, so that every multiple of it is exact."""
    return floor(0.8 / sqrt(places + 8) * 2**20) / 2**20


def _trapezoid_error(step: float, places: int) -> float:
    """The rule's relative error for any stacks. Every angle gives a bound, and this one about the least."""
    angle = atan(2 * pi / (step * places))
    return 2 / cos(angle) ** places / expm1(2 * pi * angle / step)


def _rounding_error(players: int, places: int, nodes: int) -> float:
    """The relative error of all the roundings that one term of the sum can meet."""
    in_the_rates = 2 * places * (_ROUNDINGS_OF_EXP + 2)
    in_the_clocks = players * _ROUNDINGS_OF_EXP
    in_the_groups = players * (players.bit_length() + 2)
    in_the_sum = nodes + 10
    return expm1(1.01 * _ROUNDING * (in_the_rates + in_the_clocks + in_the_groups + in_the_sum))


def _counts_that_matter(mean: float, places: int, negligible: float) -> int:
    """A count of rung clocks that pays nothing or, by Chernoff's bound, is reached with a negligible chance."""
    for counts in range(floor(mean) + 1, places):
        if counts - mean + counts * log(mean / counts) < log(negligible):
            return counts
    return places


def _mixed(values: Floats, chances: Floats, length: int) -> Floats:
    """For each row and each m below `length`, Σ chances[j] values[m + j]. Values past the end are 0."""
    width = chances.shape[1]
    padded = np.zeros((len(values), length + width - 1))
    kept = values[:, : padded.shape[1]]
    padded[:, : kept.shape[1]] = kept
    return np.asarray(np.einsum("rmj,rj->rm", sliding_window_view(padded, width, axis=1), chances))


def _chances_by_level(x: Floats, counts: int) -> list[Floats]:
    """For single players, then pairs, fours and so on up to everyone: the chance that m have rung, as [group][m]."""
    level = np.column_stack([np.exp(-x), -np.expm1(-x)])[:, :counts]
    levels = [level]
    while len(level) > 1:
        one, other = level[0::2], level[1::2]
        width = level.shape[1]
        # The chance of m is Σ one[m − j] other[j].
        level = _mixed(np.pad(one, [(0, 0), (width - 1, 0)]), other[:, ::-1].copy(), min(2 * width - 1, counts))
        levels.append(level)
    return levels


def _expected_prizes(levels: Sequence[Floats], prizes: Floats) -> Floats:
    """Each player's prize if they ring now, averaged over the other clocks."""
    # The expected prize of a member of the group, if m others in it have rung, as [group][m].
    expected = prizes[None]
    for level in reversed(levels[:-1]):
        width = level.shape[1]
        one, other = level[0::2], level[1::2]
        halves = [_mixed(expected, other, width), _mixed(expected, one, width)]
        expected = np.stack(halves, axis=1).reshape(level.shape)
    return expected[:, 0]


def _integrand(shares: Floats, prizes: Floats, step: float) -> Iterator[Floats]:
    """Each player's integrand at node after node, from before any clock rings until the prizes are gone."""
    players = len(shares)
    negligible = _CUT * shares.min() / 2
    # Clocks that never ring fill the field up to a power of two.
    rates = np.pad(shares, (0, 2 ** (players - 1).bit_length() - players))
    for node in count(floor(log(_CUT) / step)):
        x = rates * exp(node * step)
        counts = _counts_that_matter(-np.expm1(-x).sum(), len(prizes), negligible)
        levels = _chances_by_level(x, counts)
        yield (x * np.exp(-x) * _expected_prizes(levels, prizes[:counts]))[:players]
        a_prize_is_left = levels[-1].sum()
        if a_prize_is_left < negligible:
            return


def equities(table: Table) -> Answer[list[float]]:
    """Each player's equity, in seat order. It has a relative bound too, if the first prize is the largest."""
    chips = sum(table.live, Fraction(0))
    places = paid_places(table)
    largest = max(table.prizes[:places]) or Fraction(1)
    shares = np.array([float(stack / chips) for stack in table.live])
    prizes = np.array([float(prize / largest) for prize in table.prizes[:places]])

    step = step_for(places)
    sums = np.zeros(len(shares))
    nodes = 0
    for heights in _integrand(shares, prizes, step):
        sums += heights
        nodes += 1
    found = sums * step

    relative = _trapezoid_error(step, places) + _rounding_error(len(shares), places, nodes)
    # The 1% covers the products of these small errors, and the rounding of the bounds themselves.
    errors = 1.01 * (relative * found + 3 * _CUT * shares + _UNDERFLOW)
    relative_error = float((errors / (found - errors)).max()) if prizes[0] == 1 else None

    worth = dict(zip(table.live, (found * float(largest)).tolist(), strict=True))
    worth[Fraction(0)] = float(worth_without_chips(table))
    error = max(float(errors.max() * largest), _ROUNDING * worth[Fraction(0)])
    return Answer([worth[stack] for stack in table.stacks], "clocks", "bounded", error, relative_error)
