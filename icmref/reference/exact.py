"""ICM in exact rationals."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from math import gcd, lcm
from typing import Any

from icmref.model.numbers import Number
from icmref.model.table import Table, ZeroStacks, check_matrix_size, parse_stacks
from icmref.reference import subsets
from icmref.support.errors import UnsupportedError

# Effort is counted in steps times the digits that a step handles. The limit admits 12 players, all paid, with
# stacks of 1e18, and keeps any admitted job to seconds.
MAX_EFFORT = 5_000_000_000
# What one step costs the interpreter, in the same unit.
_STEP_OVERHEAD = 4_000
# What each bit of the stacks' common denominator adds to a step, which must cancel it.
_GCD_EFFORT = 30
# Above this, FLINT's rationals repay the time that they take to load.
_FLINT_EFFORT = 30_000_000


def effort(live: Sequence[Fraction], places: int) -> int:
    """A forecast of the work for the first `places` places. It is cheap to compute, whatever the field."""
    players = Counter(live)
    steps = subsets.count_steps(list(players.values()), places, MAX_EFFORT // _STEP_OVERHEAD)
    if steps * _STEP_OVERHEAD > MAX_EFFORT:
        return steps * _STEP_OVERHEAD
    unit = Fraction(gcd(*(size.numerator for size in players)), 1)
    denominator = 1
    for size in players:
        denominator = lcm(denominator, size.denominator)
        if _GCD_EFFORT * denominator.bit_length() * steps > MAX_EFFORT:
            return MAX_EFFORT + 1
    chips = int(sum(size * count for size, count in players.items()) * denominator / unit)
    # A denominator divides the product of the distinct chip totals that the states hold.
    digits = min(steps // len(players), chips) * (chips.bit_length() * 3 // 10 + 1)
    return steps * (_STEP_OVERHEAD + digits)


def _rationals(live: Sequence[Fraction], places: int, repeats: int = 1) -> Callable[[Fraction], Any]:
    """The rational type to compute in. Refuses a job that is too large."""
    work = effort(live, places) * repeats
    if work > MAX_EFFORT:
        raise UnsupportedError(
            f"{len(live):,} players over {places:,} places is too large for the exact reference, "
            "which takes 12 players with all paid and more where few are paid; use the engine"
        )
    if work < _FLINT_EFFORT:
        return Fraction
    from flint import fmpq

    return lambda value: fmpq(value.numerator, value.denominator)


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


def table_equities(table: Table) -> list[Fraction]:
    """`icm` for a table that is already parsed."""
    equities: list[Fraction] = subsets.equities(table, _rationals(table.live, subsets.paid_places(table)), _fraction)
    return equities


def icm(
    stacks: Iterable[Number],
    payouts: Iterable[Number],
    *,
    zero_stacks: ZeroStacks = "busted",
    bounties: Iterable[Number] | None = None,
) -> list[Fraction]:
    """Each player's exact ICM equity, in the order of `stacks`.

    >>> icm([50, 30, 20], [70, 30])
    [Fraction(1265, 28), Fraction(129, 4), Fraction(158, 7)]
    """
    return table_equities(Table.parse(stacks, payouts, zero_stacks, bounties))


def finish_probabilities(stacks: Iterable[Number]) -> list[list[Fraction]]:
    """The exact chance of each player in each place, as [player][place].

    >>> finish_probabilities([2, 1, 1])[0]
    [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)]
    """
    parsed = parse_stacks(stacks)
    check_matrix_size(len(parsed))
    live = [stack for stack in parsed if stack]
    busted = len(parsed) - len(live)
    chances = subsets.place_chances(Counter(live), len(live), _rationals(live, len(live)))
    rows = {size: [_fraction(chance) for chance in row] + [Fraction(0)] * busted for size, row in chances.items()}
    rows[Fraction(0)] = [Fraction(0)] * len(live) + [Fraction(1, busted) for _ in range(busted)]
    return [list(rows[stack]) for stack in parsed]


def bubble_factors(
    stacks: Iterable[Number],
    payouts: Iterable[Number],
    *,
    bounties: Iterable[Number] | None = None,
    progressive: Number = 0,
) -> list[list[Fraction | None]]:
    """What the row player risks over what they gain, all in against the column player with no blinds.

    An entry is None on the diagonal, for a player without chips, and where there is nothing to gain.
    """
    return table_bubble_factors(Table.parse(stacks, payouts, "busted", bounties, progressive))


def table_bubble_factors(table: Table) -> list[list[Fraction | None]]:
    """`bubble_factors` for a table that is already parsed."""
    seats = [seat for seat, stack in enumerate(table.stacks) if stack]
    number = _rationals(table.live, subsets.paid_places(table), repeats=len(seats) ** 2)
    check_matrix_size(len(table.stacks))

    @cache
    def equities(winner: int, loser: int) -> dict[int, Fraction]:
        # Those who busted earlier stay below a player who busts now, so they are left out.
        after = {seat: table.stacks[seat] for seat in seats}
        at_stake = min(after[winner], after[loser])
        after[winner] += at_stake
        after[loser] -= at_stake
        cash = table.bounties[loser] * (1 - table.progressive) if table.bounties and not after[loser] else 0
        left = Table(tuple(after.values()), (table.payouts_with_bounties[0] - cash, *table.payouts_with_bounties[1:]))
        values = dict(zip(seats, subsets.equities(left, number, _fraction), strict=True))
        return values | {winner: values[winner] + cash}

    def factor(hero: int, villain: int) -> Fraction | None:
        if hero == villain or not (table.stacks[hero] and table.stacks[villain]):
            return None
        now, win, lose = equities(hero, hero)[hero], equities(hero, villain)[hero], equities(villain, hero)[hero]
        return (now - lose) / (win - now) if win != now else None

    everyone = range(len(table.stacks))
    return [[factor(hero, villain) for villain in everyone] for hero in everyone]
