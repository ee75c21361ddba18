"""A table as a user gave it, and the step from its columns of text to plain numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from icmref.formats.numerals import Column, Mark
from icmref.model.claim import Claim
from icmref.model.errors import InputError, quote
from icmref.model.numbers import amount, check_count


@dataclass(frozen=True)
class Sheet:
    """What a file holds. Any part but the stacks may be missing. A claim is text, to keep its precision."""

    stacks: Sequence[Fraction]
    payouts: Sequence[Fraction] = ()
    claims: Sequence[object] = ()
    names: Sequence[str] = ()
    zero_stacks: str | None = None


def amounts_in(column: Column, likely: Mark | None) -> list[Fraction]:
    """A column of stacks or prizes. Percentages count as their numbers, if all are percentages."""
    values = column.values(likely)
    if len({value.endswith("%") for value in values if value != "0"}) > 1:
        index = next(index for index, value in enumerate(values) if value.endswith("%"))
        raise InputError(f"{column.place(index)}: {quote(column.cells[index])} is a percentage, and others are not")
    check_count(len(values), "value")
    # Twenty digits are within the limits, so the common case needs no place name.
    return [
        Fraction(int(value)) if len(value) <= 20 and value.isdigit() else amount(value.rstrip("%"), column.place(index))
        for index, value in enumerate(values)
    ]


def claims_in(column: Column, likely: Mark | None, payouts: Sequence[Fraction], percent: bool = False) -> list[str]:
    """A column of claims. No equity is twice the top prize, which often settles what `38,393` means."""
    ceiling = 100.0 if percent else max(100.0, 2 * float(max(payouts))) if payouts else None
    values = column.values(likely, ceiling)
    for index, value in enumerate(values):
        Claim.parse(value, column.place(index))
    return [value.rstrip("%") + "%" for value in values] if percent else values
