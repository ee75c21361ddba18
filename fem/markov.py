"""The one-chip walk to any number of digits, with a proven bound.

The unknown is f(x), the chance that the players go out in the order listed; other orders are f at permuted stacks. It
is found one base-2³² digit at a time. Doubles suggest each digit, and the residual is kept in exact integers, so the
bound owes nothing to the solver. Derived in docs/ruin-methods.md, "Markov".
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from math import factorial, log2

import numpy as np

from fem import lattice
from fem.lattice import Floats, Integers
from fem.multigrid import Grid
from fem.outcome import Outcome, Progress, places_of, quiet

_BASE = 2**32
# Sums of a few dozen whole numbers under this are exact in doubles.
_EXACT_BELOW = 2.0**46
# A scan's smallest chance is known to this, relative.
SCAN_PRECISION = 1e-10


def _digits(players: int, chips: int) -> Iterator[tuple[Floats, Fraction]]:
    """Each next digit of f at every state, and a bound on what is still missing, in units of that digit."""
    if players == 2:
        remainder = chips - np.arange(chips + 1)
        while True:
            digit, remainder = np.divmod(remainder * _BASE, chips)
            yield digit.astype(np.float64), Fraction(1)
    grid = Grid(players, chips)
    residual = np.zeros(grid.size)
    # The sum of the squared stacks grows by 2 a flip on average and stays under chips², which limits the game's length.
    flips = Fraction(chips**2, 2)
    for smaller, missing in _digits(players - 1, chips):
        edge = np.zeros(grid.size)
        edge[grid.first_bust] = smaller
        wanted = grid.subtract_image(edge, residual * _BASE)
        digit = np.rint(grid.solve(wanted))
        if not max(np.abs(values).max() for values in (edge, wanted, digit)) < _EXACT_BELOW:
            raise ArithmeticError("a digit outgrew exact arithmetic")
        residual = grid.subtract_image(digit, wanted)
        yield digit, missing + flips * Fraction(int(np.abs(residual).max()), grid.degree)


def _positions(stacks: Integers, order: Sequence[int]) -> Integers:
    return lattice.rank(np.cumsum(stacks[..., order], axis=-1))


def solve(stacks: Sequence[int], digits: int, progress: Progress = quiet) -> Outcome:
    """Places and orders, each to `digits` significant digits however small it is."""
    players, chips = len(stacks), sum(stacks)
    orders = list(permutations(range(players)))
    positions = lattice.rank(np.cumsum(np.array(stacks)[np.array(orders)], axis=1))
    numerators, scale = [0] * len(orders), 1
    for digit, missing in _digits(players, chips):
        numerators = [old * _BASE + int(new) for old, new in zip(numerators, digit[positions], strict=True)]
        scale *= _BASE
        error = missing * factorial(players - 1)
        needed = int(error * 10**digits) + 1
        if min(numerators) >= needed:
            break
        progress(log2(scale) / (log2(scale) + log2(needed) - log2(max(1, min(numerators)))))
    chances = {order: Fraction(numerator, scale) for order, numerator in zip(orders, numerators, strict=True)}
    return Outcome(places_of(chances), "bounded", error / scale, chances)


def in_order(players: int, chips: int, progress: Progress = quiet) -> Iterator[tuple[Floats, float]]:
    """Ever better values of f on the whole lattice, each with a bound on its error before rounding to doubles."""
    values, scale = np.zeros(lattice.size(players, chips)), 1.0
    for done, (digit, missing) in enumerate(_digits(players, chips), 1):
        scale /= _BASE
        values += digit * scale
        progress(done / (done + 1))
        yield values, float(missing + 1) * scale


def scan(players: int, chips: int, progress: Progress = quiet) -> tuple[Integers, Floats, float]:
    """Every state whose later stacks rise, the first player's chance of each place there, and a bound on its error."""
    stacks = lattice.states(players, chips)
    stacks = stacks[stacks.all(axis=1) & (np.diff(stacks[:, 1:]) >= 0).all(axis=1)]
    for values, error in in_order(players, chips, progress):
        bound = error * factorial(players - 1)
        if bound > SCAN_PRECISION / chips:  # Too coarse for the chance of winning from one chip, so not worth summing.
            continue
        places = np.zeros(stacks.shape)
        for order in permutations(range(players)):
            places[:, players - 1 - order.index(0)] += values[_positions(stacks, order)]
        if bound <= SCAN_PRECISION * places.min():
            break
    # Each value is rounded once for each of its few digits, and once more as it is summed.
    return stacks, places, bound + (16 + factorial(players - 1)) * 2.0**-53
