"""The reference's answers about a table, within their limits."""

from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

from icmref.budgeted.effort import (
    EFFORT_A_SECOND,
    count_steps,
    effort,
    rationals_for,
    rationals_for_factors,
    seconds_by_clocks,
)
from icmref.model.answer import Answer
from icmref.model.numbers import Number, whole
from icmref.model.table import Table, ZeroStacks, check_matrix_size, parse_stacks
from icmref.reference import clocks, equities, precise, weitzman
from icmref.reference.equities import paid_places
from icmref.support import jobs
from icmref.support.errors import UnsupportedError

# Admits 1,000 players in two sizes with all paid, or in three sizes with 150 paid.
_MAX_PRECISE_STEPS = 2_000_000
# The error is reported as a double, which must not underflow.
_MAX_PRECISION = 250
_DEFAULT_DIGITS = 30
# Up to so many players, the clocks' bound is under 1e-10 relative, however many are paid. That gives so many digits.
_MAX_CLOCKS = 15_000
_DIGITS_BY_CLOCKS = 10
# Each further player makes the fractions twice as long and twice as many. This many take a few seconds.
_MAX_WEITZMAN_PLAYERS = 11


def is_quick(table: Table) -> bool:
    """Whether the table's exact equities take no more than about a second."""
    return effort(table.live, paid_places(table)) <= EFFORT_A_SECOND


def icm_of(table: Table) -> list[Fraction]:
    """The exact ICM equities of a table that is already parsed."""
    return equities.equities(table, rationals_for(table.live, paid_places(table)))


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
    return icm_of(Table.parse(stacks, payouts, zero_stacks, bounties))


def _by_clocks(table: Table) -> Answer[list[float]]:
    if len(table.live) > _MAX_CLOCKS:
        raise UnsupportedError(
            f"{len(table.live):,} players with such stacks are too many for the reference, which takes "
            f"{_MAX_CLOCKS:,}; use the engine"
        )
    jobs.admit("the reference", seconds_by_clocks(table.live, paid_places(table)), "use the engine", limit=jobs.DAY)
    return clocks.equities(table)


def icm_bounded(
    stacks: Iterable[Number],
    payouts: Iterable[Number],
    *,
    zero_stacks: ZeroStacks = "busted",
    bounties: Iterable[Number] | None = None,
) -> Answer[list[float]]:
    """Each player's ICM equity in a field of up to 15,000, with a proven bound on the error.

    The bound is under 1e-10 relative. If a lower place pays more than the first, it is only absolute.

    >>> found = icm_bounded(range(1, 101), [5050])  # Where the winner takes all, an equity is a share of the chips.
    >>> round(found.values[41], 9), found.relative_error < 1e-10
    (42.0, True)
    """
    return _by_clocks(Table.parse(stacks, payouts, zero_stacks, bounties))


def _has_few_sizes(table: Table) -> bool:
    """Whether the subset method can give many digits."""
    return count_steps(table.live, paid_places(table), _MAX_PRECISE_STEPS) <= _MAX_PRECISE_STEPS


def _to_digits(found: Answer[list[float]], digits: int) -> Answer[list[Decimal]]:
    """The clocks' answer, rounded. Their own error is at most a tenth of the one that is stated."""
    values = [Decimal(f"{value:.{digits - 1}e}") for value in found.values]
    relative_error = 10.0 ** (1 - digits)
    error = max(found.values) * relative_error + found.error
    return Answer(values, found.method, "bounded", error, found.relative_error and relative_error)


def icm_digits(
    stacks: Iterable[Number],
    payouts: Iterable[Number],
    digits: int = _DEFAULT_DIGITS,
    *,
    zero_stacks: ZeroStacks = "busted",
) -> Answer[list[Decimal]]:
    """Each player's ICM equity to `digits` significant digits, with a proven bound on the error.

    More than 10 digits need a small field, or one with few distinct stacks.

    >>> icm_digits([3] * 10 + [1] * 990, [100], digits=12).values[0]  # 100 * 3/1020
    Decimal('0.294117647059')
    """
    table = Table.parse(stacks, payouts, zero_stacks)
    digits = whole(digits, "digits", 1, _MAX_PRECISION)
    if _has_few_sizes(table):
        return precise.equities(table, digits)
    if digits <= _DIGITS_BY_CLOCKS:
        return _to_digits(_by_clocks(table), digits)
    raise UnsupportedError(
        f"{len(set(table.live)):,} distinct stack sizes over {paid_places(table):,} places is too large for the "
        "many-digit reference, which takes 1,000 players in two sizes, or in three with 150 paid; "
        f"ask for at most {_DIGITS_BY_CLOCKS} digits, or use the engine"
    )


def proven_icm(table: Table) -> Answer[Any]:
    """The reference's best answer: fractions, or else many digits, or else doubles. None is an estimate."""
    with suppress(UnsupportedError):
        return Answer(icm_of(table), "subsets", "exact")
    return precise.equities(table, _DEFAULT_DIGITS) if _has_few_sizes(table) else _by_clocks(table)


def finish_probabilities(stacks: Iterable[Number]) -> list[list[Fraction]]:
    """The exact chance of each player in each place, as [player][place].

    >>> finish_probabilities([2, 1, 1])[0]
    [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)]
    """
    parsed = parse_stacks(stacks)
    check_matrix_size(len(parsed))
    live = [stack for stack in parsed if stack]
    return equities.finish_probabilities(parsed, rationals_for(live, len(live)))


def bubble_factors_of(table: Table, *, patient: bool = False) -> list[list[Fraction | None]]:
    """The exact bubble factors of a table that is already parsed: within seconds, or minutes if `patient`."""
    rational = rationals_for_factors(table.live, paid_places(table), patient=patient)
    check_matrix_size(len(table.stacks))
    return equities.bubble_factors(table, rational)


def bubble_factors(
    stacks: Iterable[Number],
    payouts: Iterable[Number],
    *,
    bounties: Iterable[Number] | None = None,
    progressive: Number = 0,
) -> list[list[Fraction | None]]:
    """Exact bubble factors, as [player][opponent]: the equity risked over the equity to gain, all in with no blinds.

    An entry is None on the diagonal, for a player without chips, and where there is nothing to gain. Like `icm`, it
    takes 12 players with all paid, but that many take minutes, since it values a table for each pair.
    """
    return bubble_factors_of(Table.parse(stacks, payouts, "busted", bounties, progressive), patient=True)


def weitzman_of(table: Table, shared: bool = False) -> list[Fraction]:
    """The exact Malmuth-Weitzman equities of a table that is already parsed."""
    if len(table.live) > _MAX_WEITZMAN_PLAYERS:
        limit = _MAX_WEITZMAN_PLAYERS
        raise UnsupportedError(f"the exact Malmuth-Weitzman takes at most {limit} players, not {len(table.live):,}")
    return weitzman.equities(table, shared)


def shared_weitzman_of(table: Table) -> list[Fraction]:
    """The same, where the others split a busted player's chips."""
    return weitzman_of(table, shared=True)


def malmuth_weitzman(stacks: Iterable[Number], payouts: Iterable[Number], *, shared: bool = False) -> list[Fraction]:
    """Exact equities under Malmuth-Weitzman, where the chance of busting next is proportional to 1 / stack.

    With `shared`, the others split a busted player's chips equally.

    >>> malmuth_weitzman([2, 1, 1], [50, 30, 20], shared=True)
    [Fraction(38, 1), Fraction(31, 1), Fraction(31, 1)]
    """
    return weitzman_of(Table.parse(stacks, payouts), shared)
