"""Malmuth-Weitzman in exact rationals, as its definition reads."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache

from icmref.model.numbers import Number
from icmref.model.table import Table
from icmref.support.errors import UnsupportedError

# Each further player makes the fractions twice as long and twice as many. This many take a few seconds.
MAX_PLAYERS = 11


def seconds(players: int) -> float:
    """A forecast of the time for one table."""
    return 4e-6 * 3.3 ** min(players, MAX_PLAYERS)


def table_equities(table: Table, shared: bool = False) -> list[Fraction]:
    """`malmuth_weitzman` for a table that is already parsed."""
    if len(table.live) > MAX_PLAYERS:
        raise UnsupportedError(
            f"the exact Malmuth-Weitzman takes at most {MAX_PLAYERS} players, not {len(table.live):,}"
        )

    @cache
    def worth(stacks: tuple[Fraction, ...]) -> list[Fraction]:
        equities, rates = [Fraction(0)] * len(stacks), [1 / stack for stack in stacks]
        for out, rate in enumerate(rates):
            others = tuple(
                stack + shared * stacks[out] / (len(stacks) - 1) for stack in stacks[:out] + stacks[out + 1 :]
            )
            after = [*worth(others)[:out], table.prizes[len(others)], *worth(others)[out:]]
            equities = [equity + rate * value for equity, value in zip(equities, after, strict=True)]
        return [equity / sum(rates) for equity in equities]

    live, last = iter(worth(table.live)), table.prizes[len(table.live) :]
    return [next(live) if stack else sum(last, Fraction(0)) / len(last) for stack in table.stacks]


def malmuth_weitzman(stacks: Iterable[Number], payouts: Iterable[Number], *, shared: bool = False) -> list[Fraction]:
    """Exact equities if the next bust is drawn inversely to the stacks. If `shared`, the others split its chips.

    >>> malmuth_weitzman([2, 1, 1], [50, 30, 20], shared=True)
    [Fraction(38, 1), Fraction(31, 1), Fraction(31, 1)]
    """
    return table_equities(Table.parse(stacks, payouts), shared)
