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

# A digit of this size leaves room under _EXACT_BELOW for it to mend the error of the digit before.
_BASE = 2**32
# Sums of a few dozen whole numbers under this are exact in doubles.
_EXACT_BELOW = 2.0**46
# A scan's smallest chance is known to this, relative.
SCAN_PRECISION = 1e-10
# A value of `in_order` is rounded once for each of its digits, and a scan needs far fewer digits than this.
_DIGIT_ROUNDINGS = 16
# The most that rounding to a double moves a chance.
_UNIT_ROUNDOFF = 2.0**-53


def _two_player_digits(chips: int) -> Iterator[tuple[Floats, Fraction]]:
    """What `_digits` yields for two players. There f is the second player's chip share, so this is long division."""
    remainder = chips - np.arange(chips + 1)
    while True:
        digit, remainder = np.divmod(remainder * _BASE, chips)
        yield digit.astype(np.float64), Fraction(1)


def _check_exact(*vectors: Floats) -> None:
    """Raise unless these whole numbers are small enough for a residual that is formed from them to be exact."""
    if not max(np.abs(vector).max() for vector in vectors) < _EXACT_BELOW:
        raise ArithmeticError("a digit outgrew exact arithmetic")


def _digits(players: int, chips: int) -> Iterator[tuple[Floats, Fraction]]:
    """Each next digit of f at every state, and a bound on what is still missing, in units of that digit.

    The digits never end. For three or more players they are zero at bust states.
    """
    if players == 2:
        yield from _two_player_digits(chips)
    grid = Grid(players, chips)
    residual = np.zeros(grid.size)
    # The sum of the squared stacks grows by 2 a flip on average and stays under chips², which limits the game's length.
    most_mean_flips = Fraction(chips**2, 2)
    for smaller_game_digit, missing_at_boundary in _digits(players - 1, chips):
        boundary = np.zeros(grid.size)
        boundary[grid.first_player_bust] = smaller_game_digit
        right_side = grid.subtract_image(boundary, residual * _BASE)
        digit = np.rint(grid.solve(right_side))
        _check_exact(boundary, right_side, digit)
        residual = grid.subtract_image(digit, right_side)
        missing_each_flip = Fraction(int(np.abs(residual).max()), grid.moves)
        yield digit, missing_at_boundary + most_mean_flips * missing_each_flip


def _share_done(scale: int, smallest: int, needed: int) -> float:
    """The bits that have been found, as a share of those that will take the smallest numerator to `needed`."""
    bits_found = log2(scale)
    bits_in_all = bits_found + log2(needed) - log2(max(1, smallest))
    return bits_found / bits_in_all


def solve(stacks: Sequence[int], digits: int, progress: Progress = quiet) -> Outcome:
    """Places and orders, each to `digits` significant digits however small it is."""
    players = len(stacks)
    orders = list(permutations(range(players)))
    ranks = lattice.rank_of_stacks(np.array(stacks)[np.array(orders)])
    # Each order's chance is its numerator over `scale`. `error` is in the numerators' units.
    numerators = [0] * len(orders)
    scale = 1
    for digit, missing in _digits(players, sum(stacks)):
        numerators = [old * _BASE + int(new) for old, new in zip(numerators, digit[ranks], strict=True)]
        scale *= _BASE
        error = missing * factorial(players - 1)  # A place is a sum of this many orders.
        needed = int(error * 10**digits) + 1
        if min(numerators) >= needed:
            break
        progress(_share_done(scale, min(numerators), needed))
    chances = {order: Fraction(numerator, scale) for order, numerator in zip(orders, numerators, strict=True)}
    return Outcome(places_of(chances), "bounded", error / scale, chances)


def in_order(players: int, chips: int, progress: Progress = quiet) -> Iterator[tuple[Floats, float]]:
    """Ever better values of f on the whole lattice, each with a bound on its error before rounding to doubles.

    Every step improves the same array in place.
    """
    values = np.zeros(lattice.size(players, chips))
    unit = 1.0
    for done, (digit, missing) in enumerate(_digits(players, chips)):
        unit /= _BASE
        values += digit * unit
        # The caller decides when to stop, so one more digit is assumed.
        progress((done + 1) / (done + 2))
        yield values, float(missing + 1) * unit


def _scanned_states(players: int, chips: int) -> Integers:
    """The states in which everyone has chips and the first player's opponents are in rising order."""
    stacks = lattice.states(players, chips)
    all_live = stacks.all(axis=1)
    opponents_rise = (np.diff(stacks[:, 1:]) >= 0).all(axis=1)
    return stacks[all_live & opponents_rise]


def _first_players_places(stacks: Integers, f: Floats) -> Floats:
    """The first player's chance of each place at these states, as [state][place], from f on the whole lattice."""
    players = stacks.shape[1]
    places = np.zeros(stacks.shape)
    for order in permutations(range(players)):
        place = players - 1 - order.index(0)
        places[:, place] += f[lattice.rank_of_stacks(stacks[:, order])]
    return places


def scan(players: int, chips: int, progress: Progress = quiet) -> tuple[Integers, Floats, float]:
    """Every state whose later stacks rise, the first player's chance of each place there, and a bound on its error.

    The states are [state][player], and the chances [state][place].
    """
    stacks = _scanned_states(players, chips)
    orders_in_a_place = factorial(players - 1)
    for f, error in in_order(players, chips, progress):
        bound = error * orders_in_a_place
        if bound > SCAN_PRECISION / chips:  # Too coarse for the chance of winning from one chip, so not worth summing.
            continue
        places = _first_players_places(stacks, f)
        if bound <= SCAN_PRECISION * places.min():
            break
    # The sum for a place is rounded once more for each of its orders.
    roundings = _DIGIT_ROUNDINGS + orders_in_a_place
    return stacks, places, bound + roundings * _UNIT_ROUNDOFF
