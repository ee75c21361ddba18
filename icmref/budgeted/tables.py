"""The reference's answers about a table, within their limits."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from icmref.budgeted.effort import EFFORT_A_SECOND, count_steps, effort, rationals_for, rationals_for_factors
from icmref.model.answer import Answer
from icmref.model.numbers import Number, whole
from icmref.model.table import Table, ZeroStacks, check_matrix_size, parse_stacks
from icmref.reference import equities, precise, weitzman
from icmref.reference.equities import paid_places
from icmref.support.errors import UnsupportedError

# Admits 1,000 players in two sizes with all paid, or in three sizes with 150 paid.
_MAX_PRECISE_STEPS = 2_000_000
# The error is reported as a double, which must not underflow.
_MAX_PRECISION = 250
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


def icm_digits(
    stacks: Iterable[Number], payouts: Iterable[Number], digits: int = 30, *, zero_stacks: ZeroStacks = "busted"
) -> Answer[list[Decimal]]:
    """Each player's ICM equity to `digits` significant digits, with a proven bound on the error.

    >>> icm_digits([3] * 10 + [1] * 990, [100], digits=12).values[0]  # 100 * 3/1020
    Decimal('0.294117647059')
    """
    table = Table.parse(stacks, payouts, zero_stacks)
    digits = whole(digits, "digits", 1, _MAX_PRECISION)
    places = paid_places(table)
    if count_steps(table.live, places, _MAX_PRECISE_STEPS) > _MAX_PRECISE_STEPS:
        raise UnsupportedError(
            f"{len(set(table.live)):,} distinct stack sizes over {places:,} places is too large for the many-digit "
            "reference, which takes 1,000 players in two sizes, or in three with 150 paid; use the engine"
        )
    return precise.equities(table, digits)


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
    """What the row player risks over what they gain, all in against the column player with no blinds.

    An entry is None on the diagonal, for a player without chips, and where there is nothing to gain.
    It takes 12 players with all paid, like `icm`, but values a table for each pair, so that many take minutes.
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
    """Exact equities if the next bust is drawn inversely to the stacks. If `shared`, the others split its chips.

    >>> malmuth_weitzman([2, 1, 1], [50, 30, 20], shared=True)
    [Fraction(38, 1), Fraction(31, 1), Fraction(31, 1)]
    """
    return weitzman_of(Table.parse(stacks, payouts), shared)
