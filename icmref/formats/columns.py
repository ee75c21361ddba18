"""From a column of text to the amounts or the claims that it holds."""

from collections.abc import Sequence
from fractions import Fraction

from icmref.formats.numerals import Column, Mark
from icmref.model.claim import Claim
from icmref.model.numbers import amount, check_count, check_denominators
from icmref.support.errors import InputError
from icmref.support.wording import quote

_WHOLE_POOL = 100.0


def _check_one_unit(column: Column, values: Sequence[str]) -> None:
    if len({value.endswith("%") for value in values if value != "0"}) > 1:
        index = next(index for index, value in enumerate(values) if value.endswith("%"))
        raise InputError(f"{column.place(index)}: {quote(column.cells[index])} is a percentage, and others are not")


def amounts_in(column: Column, likely: Mark | None) -> list[Fraction]:
    """A column of stacks or prizes. Percentages count as their numbers, if all are percentages."""
    values = column.values(likely)
    _check_one_unit(column, values)
    check_count(len(values), "value")
    known: dict[str, Fraction] = {}  # Long columns repeat themselves.
    for index, value in enumerate(values):
        if value in known:
            continue
        try:
            known[value] = amount(value.rstrip("%"), "")
        except InputError:
            # Naming a cell takes longer than reading it, so the error is raised again with its place.
            amount(value.rstrip("%"), column.place(index))
    check_denominators(known.values(), "value")
    return [known[value] for value in values]


def claims_in(column: Column, likely: Mark | None, payouts: Sequence[Fraction], percent: bool = False) -> list[str]:
    """A column of claims. No equity is twice the top prize, which often settles what `38,393` means."""
    ceiling = None
    if percent:
        ceiling = _WHOLE_POOL
    elif payouts:
        ceiling = max(_WHOLE_POOL, 2 * float(max(payouts)))
    values = column.values(likely, ceiling)
    for index, value in enumerate(values):
        Claim.parse(value, column.place(index))
    return [value.rstrip("%") + "%" for value in values] if percent else values
