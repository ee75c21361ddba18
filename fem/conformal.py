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
from typing import Any

import mpmath
from mpmath.ctx_iv import MPIntervalContext
from mpmath.libmp import to_rational

from fem.outcome import Order, Outcome

_GUARD_DIGITS = 10
# Each term of the series is smaller than the last by exp(π√3), which is over this many digits.
_DIGITS_A_TERM = 2.36


class _Map:
    """The conformal map in one mpmath context, ordinary or interval."""

    def __init__(self, context: Any, digits: int) -> None:
        context.dps = digits
        self.context, self.terms = context, ceil(digits / _DIGITS_A_TERM)
        self.slope = context.pi / context.sqrt(3)
        self.nome = -context.exp(-3 * self.slope)
        self.corner = self._derivative(context.mpf(1), context.mpf(0))

    def number(self, value: Fraction) -> Any:
        return self.context.mpf(value.numerator) / value.denominator

    def _derivative(self, second: Any, third: Any) -> Any:
        """℘'(z) up to a constant factor, where the other two players hold these shares."""
        context = self.context
        turn = context.pi * (second + third)
        u = context.mpc(context.cos(turn), context.sin(turn)) * context.exp(self.slope * (third - second))

        def term(x: Any) -> Any:
            return x * (1 + x) / ((1 - x) * (1 - x) * (1 - x))

        total, power = term(u), self.nome
        for _ in range(self.terms):
            total += term(u * power) - term(1 / u * power)
            power *= self.nome
        if isinstance(context, MPIntervalContext):
            # |u| and 1/|u| are under 6.2, and a small term is under 1.2 |x|, so the tail is under 16 |power|.
            tail = context.mpf([-16, 16]) * power
            total += context.mpc(tail, tail)
        return total

    def __call__(self, second: Any, third: Any) -> Any:
        return self._derivative(second, third) / self.corner

    def angle(self, w: Any, left: Any, right: Any) -> Any:
        """The harmonic measure of the real segment from `left` to `right`, seen from w."""
        height = abs(w.imag)
        across = (w.real - left) * (w.real - right) + height * height
        return self.context.atan2(height * (right - left), across) / self.context.pi


def _fraction(raw: Any) -> Fraction:
    return Fraction(*map(int, to_rational(raw)))


def _last(shares: Sequence[Fraction], player: int, mapping: _Map) -> tuple[Fraction, Fraction]:
    """The middle and radius of an interval that holds the player's chance of going out first."""
    others = (mapping.number(share) for seat, share in enumerate(shares) if seat != player)
    low, high = map(_fraction, mapping.angle(mapping(*others), -1, 1)._mpi_)
    return (low + high) / 2, (high - low) / 2


def _out_first_and_winner(shares: Sequence[Fraction], order: Order, mapping: _Map) -> tuple[Fraction, Fraction]:
    """The chance of one order, and an estimate of its error.

    It is the winner's mean share at the first bust, which is the integral over s of the chance that it passes s.
    """
    second, winner = (mapping.number(shares[player]) for player in order[1:])
    w = mapping(second, winner)
    nearest = winner + (1 - second - winner) / 2
    value, error = mapping.context.quad(
        lambda s: mapping.angle(w, -1, mapping(1 - s, s).real), [0, nearest, 1], error=True
    )
    return _fraction(value._mpf_), _fraction(mapping.context.mpf(error)._mpf_)


def solve(stacks: Sequence[Fraction], digits: int, orders: bool = False) -> Outcome:
    """Places to `digits` significant digits, in interval arithmetic. Orders, by quadrature, are estimates."""
    shares = [stack / sum(stacks) for stack in stacks]
    # A leader's chance of going out first falls like the cube of the others' share, and the map has a triple pole.
    working = digits + _GUARD_DIGITS + 6 * ceil(-log10(min(shares)))
    mapping = _Map(MPIntervalContext(), working)
    last, radii = zip(*(_last(shares, player, mapping) for player in range(3)), strict=True)
    places = [[share, 1 - share - chance, chance] for share, chance in zip(shares, last, strict=True)]
    if not orders:
        return Outcome(places, "bounded", max(radii))
    # Places leave one degree of freedom among the orders. The integrand is smoothest for the largest stack.
    a, b, c = sorted(range(3), key=lambda player: -shares[player])
    working = digits + _GUARD_DIGITS + 3 * ceil(-log10(shares[b])) + ceil(-log10(shares[c]))
    known, error = _out_first_and_winner(shares, (a, b, c), _Map(mpmath.MPContext(), working))
    chances: dict[Order, Fraction] = {(a, b, c): known, (a, c, b): last[a] - known, (b, a, c): shares[c] - known}
    chances[b, c, a] = last[b] - chances[b, a, c]
    chances[c, a, b] = shares[b] - chances[a, c, b]
    chances[c, b, a] = last[c] - chances[c, a, b]
    error += 2 * max(radii) + Fraction(10) ** (_GUARD_DIGITS // 2 - working)
    return Outcome(places, "estimated", error, {order: chances[order] for order in permutations(range(3))})
