"""The worst and the best that can follow an end at which play goes on unseen. docs/tree-methods.md proves the bounds.

Under ICM with prizes that do not rise, a seat gains from having more chips, and from the others' chips being less even.
So its worst is to lose all it can while the rest level out, and its best to win all it can while one seat takes the
rest.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.valuation.positions import Position, plain_values
from icmref.model.spot import Spot
from icmref.model.tree import End


class Bracket(NamedTuple):
    """Each seat's equity lies within `spread` of `middle`."""

    middle: Floats
    spread: Floats


class _Extreme(NamedTuple):
    """Every seat's chips, the bounty cash that leaves the pool, and whether the seat in question gets it."""

    stacks: Sequence[Fraction]
    cash: Fraction
    is_won: bool


def _with_chips(spot: Spot, end: End, seat: int, own: Fraction, is_level: bool) -> list[Fraction]:
    """The stacks if the seat ends with `own`, and the other players share the rest equally or one takes it."""
    stacks = [chips - wager for chips, wager in zip(spot.in_play, spot.wagers(end), strict=True)]
    others = [other for other in end.players if other != seat]
    stacks[seat] = own
    rest = sum(spot.stacks) - sum(chips for other, chips in enumerate(stacks) if other not in others)
    for other in others:
        stacks[other] = Fraction(rest) / len(others) if is_level else Fraction(0)
    if not is_level:
        stacks[others[0]] = Fraction(rest)
    return stacks


def _cash_on(spot: Spot, seats: Sequence[int]) -> Fraction:
    """What knocking these seats out pays."""
    heads = [spot.bounties[seat] for seat in seats] if spot.bounties else []
    return sum(heads, Fraction(0)) * (1 - spot.progressive)


def _extremes(spot: Spot, end: End, seat: int) -> tuple[_Extreme, _Extreme]:
    """The seat's worst and its best."""
    wagers = spot.wagers(end)
    chips = spot.in_play[seat]
    others = [other for other in end.players if other != seat]
    least = most = chips - wagers[seat]
    covered = []
    if seat in end.players:
        folded = spot.dead_ante + sum(wager for other, wager in enumerate(wagers) if other not in end.players)
        least = max(Fraction(0), chips - max(spot.in_play[other] for other in others))
        most = chips + folded + sum(min(chips, spot.in_play[other]) for other in others)
        covered = [other for other in others if spot.in_play[other] <= chips]
    worst = _Extreme(_with_chips(spot, end, seat, least, is_level=True), _cash_on(spot, others), is_won=False)
    best = _Extreme(_with_chips(spot, end, seat, most, is_level=False), _cash_on(spot, covered), is_won=True)
    return worst, best


def _position(stacks: Sequence[Fraction]) -> Position:
    unit = lcm(*(chips.denominator for chips in stacks))
    return Position(tuple(int(chips * unit) for chips in stacks), unit, ())


def bracket(spot: Spot, end: End) -> Bracket:
    """The bracket of each seat's equity, under ICM or in chips."""
    seats = range(len(spot.stacks))
    if list(spot.payouts) != sorted(spot.payouts, reverse=True):
        half = np.full(len(seats), float(spot.pool) / 2)
        return Bracket(half, half)
    extremes = [extreme for seat in seats for extreme in _extremes(spot, end, seat)]
    of_prizes = plain_values(replace(spot, bounties=()), [_position(extreme.stacks) for extreme in extremes]).values
    all_chips = sum(spot.stacks) + sum(spot.other_stacks)
    values = []
    for row, (stacks, cash, is_won) in enumerate(extremes):
        seat = row // 2
        of_bounties = (cash if is_won else 0) + stacks[seat] / all_chips * (sum(spot.bounties) - cash)
        values.append(of_prizes[row, seat] + float(of_bounties if spot.payouts else 0))
    worst, best = np.array(values).reshape(len(seats), 2).T
    return Bracket((worst + best) / 2, (best - worst) / 2)
