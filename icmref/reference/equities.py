"""A table's ICM equities, places and bubble factors, from the subset method."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from icmref.model.table import Table
from icmref.reference import subsets

# Turns a Fraction into the type to compute in, such as another library's rationals.
NumberType = Callable[[Fraction], Any]


def _fraction(rational: Any) -> Fraction:
    return Fraction(int(rational.numerator), int(rational.denominator))


def paid_places(table: Table) -> int:
    """The places that live players compete for, up to the last one that pays."""
    contested = table.prizes[: len(table.live)]
    return max((place for place, prize in enumerate(contested, 1) if prize), default=1)


def worth_without_chips(table: Table) -> Fraction:
    """Those without chips share the last prizes equally."""
    last_prizes = table.prizes[len(table.live) :]
    return sum(last_prizes, Fraction(0)) / max(1, len(last_prizes))


def worth_by_size(table: Table, number: NumberType) -> dict[Fraction, Any]:
    """The expected prize of a stack of each size."""
    prizes = [number(prize) for prize in table.prizes[: paid_places(table)]]
    worth = {}
    for size, chances in subsets.place_chances(Counter(table.live), len(prizes), number).items():
        worth[size] = subsets.total([chance * prize for chance, prize in zip(chances, prizes, strict=True)])
    if len(table.live) < len(table.stacks):
        worth[Fraction(0)] = number(worth_without_chips(table))
    return worth


def equities(table: Table, rational: NumberType = Fraction) -> list[Fraction]:
    """Each player's exact equity, in seat order."""
    worth = {size: _fraction(value) for size, value in worth_by_size(table, rational).items()}
    return [worth[stack] for stack in table.stacks]


def finish_probabilities(stacks: Sequence[Fraction], rational: NumberType = Fraction) -> list[list[Fraction]]:
    """The exact chance of each player in each place, as [player][place]."""
    live = [stack for stack in stacks if stack]
    busted = len(stacks) - len(live)
    rows = {}
    for size, chances in subsets.place_chances(Counter(live), len(live), rational).items():
        rows[size] = [_fraction(chance) for chance in chances] + [Fraction(0)] * busted
    if busted:
        rows[Fraction(0)] = [Fraction(0)] * len(live) + [Fraction(1, busted)] * busted
    return [list(rows[stack]) for stack in stacks]


def bubble_factors(table: Table, rational: NumberType = Fraction) -> list[list[Fraction | None]]:
    """What the row player risks over what they gain, all in against the column player with no blinds."""
    # Those who busted earlier stay below a player who busts now, so they are left out.
    live = {seat: stack for seat, stack in enumerate(table.stacks) if stack}
    first_prize, *other_prizes = table.payouts_with_bounties

    def worth(stacks: dict[int, Fraction], cash_paid: Fraction) -> dict[int, Fraction]:
        left = Table(tuple(stacks.values()), (first_prize - cash_paid, *other_prizes))
        return dict(zip(stacks, equities(left, rational), strict=True))

    @cache
    def after(winner: int, loser: int) -> dict[int, Fraction]:
        at_stake = min(live[winner], live[loser])
        stacks = live | {winner: live[winner] + at_stake, loser: live[loser] - at_stake}
        cash = Fraction(0)
        if table.bounties and not stacks[loser]:
            cash = table.bounties[loser] * (1 - table.progressive)
        values = worth(stacks, cash)
        return values | {winner: values[winner] + cash}

    now = worth(live, Fraction(0))

    def factor(hero: int, villain: int) -> Fraction | None:
        if hero == villain or hero not in live or villain not in live:
            return None
        risk = now[hero] - after(villain, hero)[hero]
        gain = after(hero, villain)[hero] - now[hero]
        return risk / gain if gain else None

    everyone = range(len(table.stacks))
    return [[factor(hero, villain) for villain in everyone] for hero in everyone]
