"""Three players and small bets in closed form.

Put a player's winning corner at 0 and the others at exp(±iπ/6)/√3. Then w = ℘'(z)/℘'(corner), for Weierstrass's
function on the hexagonal lattice, maps the triangle to a half-plane and the side where that player is bust to
[-1, 1]. Their chance of going out first is the angle that this segment subtends, over π. Derived in
docs/ruin-methods.md, "Conformal".
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations
from math import ceil, log10
from typing import Any, NamedTuple

import mpmath
from mpmath.ctx_iv import MPIntervalContext
from mpmath.libmp import to_rational

from fem.outcome import Order, Outcome

_PLAYERS = range(3)
# Carried beyond the digits asked for, to absorb rounding.
_GUARD_DIGITS = 10
# A leader's chance of going out first falls like the cube of the others' share, and the map has a triple pole. Each of
# the two costs this many digits for every power of ten by which a share is small.
_CUBE = 3
# Each term of the series is smaller than the last by exp(π√3), which is over this many digits.
_DIGITS_A_TERM = 2.36
# |u| and 1/|u| are under 6.2, and a small |g(x)| is under 1.2 |x|. So the terms from qⁿ on sum to under 16 |qⁿ|.
_TAIL_FACTOR = 16


class _Chance(NamedTuple):
    value: Fraction
    error: Fraction


def _g(x: Any) -> Any:
    """The function from which each term of the series for ℘' is made."""
    return x * (1 + x) / ((1 - x) * (1 - x) * (1 - x))


class _Map:
    """The conformal map for one player, in one mpmath context, ordinary or interval.

    A point of the triangle is given by the shares of the other two players, `second` and `third`.
    """

    def __init__(self, context: Any, digits: int) -> None:
        context.dps = digits
        self.context = context
        self._terms = ceil(digits / _DIGITS_A_TERM)
        self._pi_over_root_3 = context.pi / context.sqrt(3)
        self._q = -context.exp(-3 * self._pi_over_root_3)
        self._at_corner = self._derivative(context.mpf(1), context.mpf(0))

    def number(self, value: Fraction) -> Any:
        """The fraction as a number of this context."""
        return self.context.mpf(value.numerator) / value.denominator

    def _derivative(self, second: Any, third: Any) -> Any:
        """℘'(z) up to a constant factor, as g(u) + Σ (g(qⁿu) - g(qⁿ/u)) with u = exp(2πiz)."""
        context = self.context
        argument = context.pi * (second + third)
        modulus = context.exp(self._pi_over_root_3 * (third - second))
        u = context.mpc(context.cos(argument), context.sin(argument)) * modulus
        total = _g(u)
        power = self._q
        for _ in range(self._terms):
            total += _g(u * power) - _g(1 / u * power)
            power *= self._q
        if isinstance(context, MPIntervalContext):
            tail = context.mpf([-_TAIL_FACTOR, _TAIL_FACTOR]) * power
            total += context.mpc(tail, tail)
        return total

    def image(self, second: Any, third: Any) -> Any:
        """The point w of the half-plane to which this point of the triangle is mapped."""
        return self._derivative(second, third) / self._at_corner

    def chance_to_hit(self, w: Any, left: Any, right: Any) -> Any:
        """The chance that Brownian motion from w first meets the real line between `left` and `right`.

        It is the angle that the segment subtends at w, over π.
        """
        height = abs(w.imag)
        cross_product = height * (right - left)
        dot_product = (w.real - left) * (w.real - right) + height * height
        return self.context.atan2(cross_product, dot_product) / self.context.pi


def _fraction(raw: Any) -> Fraction:
    """The exact value of one of mpmath's raw numbers."""
    numerator, denominator = to_rational(raw)
    return Fraction(int(numerator), int(denominator))


def _decades(share: Fraction) -> int:
    """By how many powers of ten the share is under 1, rounded up."""
    return ceil(-log10(share))


def _out_first(shares: Sequence[Fraction], player: int, mapping: _Map) -> _Chance:
    """The player's chance of going out first, as the middle and the radius of an interval that holds it."""
    second, third = (mapping.number(shares[other]) for other in _PLAYERS if other != player)
    interval = mapping.chance_to_hit(mapping.image(second, third), -1, 1)
    low, high = map(_fraction, interval._mpi_)
    return _Chance((low + high) / 2, (high - low) / 2)


def _one_order(shares: Sequence[Fraction], order: Order, digits: int) -> _Chance:
    """The chance of one order, and an estimate of its error.

    It is the winner's mean share at the first bust, which is the integral over s of the chance that it passes s.
    """
    _, second, winner = (shares[player] for player in order)
    working_digits = digits + _GUARD_DIGITS + _CUBE * _decades(second) + _decades(winner)
    mapping = _Map(mpmath.MPContext(), working_digits)
    second_share = mapping.number(second)
    winner_share = mapping.number(winner)
    w = mapping.image(second_share, winner_share)

    def chance_of_passing(s: Any) -> Any:
        return mapping.chance_to_hit(w, -1, mapping.image(1 - s, s).real)

    # The integrand falls fastest at the nearest point of the side, so the quadrature is split there.
    nearest = winner_share + (1 - second_share - winner_share) / 2
    value, error = mapping.context.quad(chance_of_passing, [0, nearest, 1], error=True)
    quadrature_error = _fraction(mapping.context.mpf(error)._mpf_)
    # Rounding is allowed to have spoilt half of the guard digits.
    rounding_error = Fraction(10) ** (_GUARD_DIGITS // 2 - working_digits)
    return _Chance(_fraction(value._mpf_), quadrature_error + rounding_error)


def _all_orders(
    shares: Sequence[Fraction], out_first: Sequence[Fraction], order: Order, known: Fraction
) -> dict[Order, Fraction]:
    """The chances of all six orders, from the `known` chance of one.

    A player's two orders as the winner sum to their share, and their two as the first out sum to `out_first`.
    """
    a, b, c = order
    chances: dict[Order, Fraction] = {order: known}
    chances[a, c, b] = out_first[a] - chances[a, b, c]
    chances[b, a, c] = shares[c] - chances[a, b, c]
    chances[b, c, a] = out_first[b] - chances[b, a, c]
    chances[c, a, b] = shares[b] - chances[a, c, b]
    chances[c, b, a] = out_first[c] - chances[c, a, b]
    return {each: chances[each] for each in permutations(_PLAYERS)}


def solve(stacks: Sequence[Fraction], digits: int, orders: bool = False) -> Outcome:
    """Places to `digits` significant digits, in interval arithmetic. Orders, by quadrature, are estimates."""
    shares = [stack / sum(stacks) for stack in stacks]
    working_digits = digits + _GUARD_DIGITS + 2 * _CUBE * _decades(min(shares))
    mapping = _Map(MPIntervalContext(), working_digits)
    intervals = [_out_first(shares, player, mapping) for player in _PLAYERS]
    out_first = [interval.value for interval in intervals]
    place_error = max(interval.error for interval in intervals)
    # First place goes by chip share, and second place is what is left.
    places = [[share, 1 - share - last, last] for share, last in zip(shares, out_first, strict=True)]
    if not orders:
        return Outcome(places, "bounded", place_error)

    # Places leave one degree of freedom among the orders. The integrand is smoothest for the largest stack.
    largest_first = tuple(sorted(_PLAYERS, key=lambda player: -shares[player]))
    known = _one_order(shares, largest_first, digits)
    chances = _all_orders(shares, out_first, largest_first, known.value)
    # Any order is made from the known one and at most two chances of going out first.
    return Outcome(places, "estimated", known.error + 2 * place_error, chances)
