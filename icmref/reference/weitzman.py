"""Malmuth-Weitzman in exact rationals, as its definition reads."""

from fractions import Fraction
from functools import cache

from icmref.model.table import Table


def equities(table: Table, shared: bool) -> list[Fraction]:
    """The equities if the next bust is drawn inversely to the stacks. If `shared`, the others split its chips."""

    def after_bust(stacks: tuple[Fraction, ...], out: int) -> list[Fraction]:
        """Everyone's equity once this player has taken the last place that is left."""
        others = stacks[:out] + stacks[out + 1 :]
        if shared:
            others = tuple(stack + stacks[out] / len(others) for stack in others)
        values = worth(others)
        return [*values[:out], table.prizes[len(others)], *values[out:]]

    @cache
    def worth(stacks: tuple[Fraction, ...]) -> list[Fraction]:
        rates = [1 / stack for stack in stacks]
        weighted = [Fraction(0)] * len(stacks)
        for out, rate in enumerate(rates):
            for player, value in enumerate(after_bust(stacks, out)):
                weighted[player] += rate * value
        return [value / sum(rates) for value in weighted]

    of_live = iter(worth(table.live))
    last_prizes = table.prizes[len(table.live) :]
    return [next(of_live) if stack else sum(last_prizes, Fraction(0)) / len(last_prizes) for stack in table.stacks]
