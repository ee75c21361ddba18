"""Lists of numbers typed as one flag."""

import re
from collections.abc import Sequence
from fractions import Fraction

from icmref.formats.numerals import Column, Mark
from icmref.formats.sheet import amounts_in, claims_in
from icmref.model.errors import InputError, quote

# What stands in a list of claims for a seat that has none.
BLANKS = frozenset(("", "-", "–", "—", "_", "?", "n/a", "N/A"))


def split(text: str, flag: str) -> list[str]:
    """The items. Commas separate them unless the list has semicolons, spaces or slashes, in that order of strength."""
    text = re.sub(r" */ *", "/", text.strip().removeprefix("[").removesuffix("]").strip())
    if ";" in text:
        items = [item.strip() for item in text.split(";")]
    elif re.search(r"[ \t\r\n]", text):
        items = re.split(r"[ \t\r\n]*,[ \t\r\n]+|[ \t\r\n]+", text)
    else:
        items = text.split("/" if "/" in text else ",")
    if not items[-1].strip(","):
        items.pop()
    if not items:
        raise InputError(f"{flag} is empty")
    for item in items:
        if re.fullmatch(r"0[0-9]+", item):
            raise InputError(
                f'{flag}: {quote(item)} looks like part of a number; write 4000,3000 or "4,000 3,000" or "4 000; 3 000"'
            )
    return items


def read_amounts(text: str, flag: str, noun: str, decimal: Mark | None) -> list[Fraction]:
    """Stacks or payouts."""
    return amounts_in(Column.parse(split(text, flag), lambda index: f"{noun} {index + 1}", decimal), ".")


def read_claims(
    text: str, flag: str, decimal: Mark | None, payouts: Sequence[Fraction], percent: bool = False
) -> list[str | None]:
    """Claims in seat order, with None for a seat that is skipped."""
    items = split(text, flag)
    seats = [seat for seat, item in enumerate(items) if item not in BLANKS]
    column = Column.parse([items[seat] for seat in seats], lambda index: f"claim {seats[index] + 1}", decimal)
    claims = dict(zip(seats, claims_in(column, ".", payouts, percent), strict=True))
    return [claims.get(seat) for seat in range(len(items))]
