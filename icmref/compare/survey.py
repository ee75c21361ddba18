"""One table under ICM, by the engine or the reference: its equities, places, bubble factors and risk premiums."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import isnan
from typing import Any

from icmref.budgeted.tables import bubble_factors_of, finish_probabilities, icm_digits
from icmref.compare.best_known import engine_icm, exact_icm
from icmref.engine.arrays import floats
from icmref.engine.equities import bubble, places
from icmref.model.answer import Accuracy, Answer
from icmref.model.places import Places
from icmref.model.seats import MAX_SEATS
from icmref.model.table import Table, check_matrix_size
from icmref.support.errors import UnsupportedError

# A row for each of the chosen seats, and an entry for each opponent among them, or None where there is no value.
Matrix = list[list[Fraction | float | None]]


@dataclass(frozen=True)
class Survey:
    """What is known of a table. The matrices are empty or None for a large field, unless they were asked for."""

    table: Table
    equities: Answer[Any]
    places: Answer[Any] | None
    seats: Sequence[int]
    bubble_factors: Matrix

    @property
    def factors_accuracy(self) -> Accuracy:
        """Whether the bubble factors are the reference's or the engine's."""
        is_engines = any(isinstance(factor, float) for row in self.bubble_factors for factor in row)
        return "estimated" if is_engines else "exact"

    @property
    def risk_premiums(self) -> Matrix:
        """The chance of winning that a call needs, over the half that it needs in chips."""
        return [[_risk_premium(factor) for factor in row] for row in self.bubble_factors]

    def as_places(self) -> Places:
        """The part that has rows: the chances of each place, if there are any, and the equities."""
        return Places(self.table.stacks, self.places, self.equities)


def _risk_premium(factor: Fraction | float | None) -> Fraction | float | None:
    if factor is None or factor == -1:
        return None
    return factor / (1 + factor) - Fraction(1, 2)


def _equities(table: Table, exact: bool, digits: int | None) -> Answer[Any]:
    if exact:
        return exact_icm(table)
    if digits is not None:
        return icm_digits(table.stacks, table.payouts_with_bounties, digits, zero_stacks=table.zero_stacks)
    return engine_icm(table)


def place_chances(table: Table, exact: bool) -> Answer[Any]:
    """The chance of each player in each place, as [player][place]."""
    if exact:
        return Answer(finish_probabilities(table.stacks), "subsets", "exact")
    return places.answer(floats(table.stacks))


def bubble_factors(table: Table, seats: Sequence[int], exact: bool) -> Matrix:
    """The factors among these seats. They are exact where that is asked for and within the reference's reach."""
    if exact:
        with suppress(UnsupportedError):
            factors = bubble_factors_of(table)
            return [[factors[row][column] for column in seats] for row in seats]
    return [[None if isnan(value) else value for value in row] for row in bubble.of_table(table, seats).tolist()]


def survey(
    table: Table, *, seated: int, seats: Sequence[int] | None, exact: bool, digits: int | None, all_places: bool
) -> Survey:
    """The survey of a table whose first `seated` players sit together.

    Up to one poker table, the matrices fit a screen and are given unasked.
    """
    if seats is None:
        seats = range(seated) if seated <= MAX_SEATS else ()
    bubble.check_seats(len(seats))
    with_places = all_places or len(table.stacks) <= MAX_SEATS
    if with_places:
        check_matrix_size(len(table.stacks))
    return Survey(
        table=table,
        equities=_equities(table, exact, digits),
        places=place_chances(table, exact) if with_places else None,
        seats=seats,
        bubble_factors=bubble_factors(table, seats, exact) if len(seats) > 1 else [],
    )
