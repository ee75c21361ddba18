"""Lists of numbers typed as one flag."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from icmref.formats.numerals import Column, Mark, is_fragment
from icmref.formats.sheet import amounts_in, claims_in
from icmref.support.errors import InputError
from icmref.support.wording import quote

# What stands in a list of claims for a seat that has none.
BLANKS = frozenset(("", "-", "–", "—", "_", "?", "n/a", "N/A"))


def _items(text: str) -> list[str]:
    if ";" in text:
        return [item.strip() for item in text.split(";")]
    if re.search(r"[ \t\r\n]", text):
        return re.split(r"[ \t\r\n]*,[ \t\r\n]+|[ \t\r\n]+", text)
    return text.split("/" if "/" in text else ",")


def _doubtful(text: str, items: Sequence[str], decimal: Mark | None) -> str | None:
    """An item whose comma may have been meant to separate values, or that such a comma has cut off."""
    commas_separate = re.search(r",[ \t\r\n]", text) and not all("," in item for item in items)
    for item in items:
        if is_fragment(item):
            return item
        decimal_comma = decimal != "," and re.search(r",(?![0-9]{3}(?![0-9])|[0-9]{2},)|[0-9]{4},", item)
        if "," in item and ";" not in text and (commas_separate or decimal_comma):
            return item
    return None


def split(text: str, flag: str, decimal: Mark | None = None) -> list[str]:
    """The items. Commas separate them unless the list has semicolons, spaces or slashes, in that order of strength."""
    text = re.sub(r" */ *", "/", text.strip().removeprefix("[").removesuffix("]").strip().removesuffix(","))
    items = _items(text)
    if not items[-1]:
        items.pop()
    if not items:
        raise InputError(f"{flag} is empty")
    if item := _doubtful(text, items, decimal):
        raise InputError(
            f"{flag}: it is not clear where the values part at {quote(item)}; "
            'put semicolons between them, as in "4,000; 1,5; 1/3"'
        )
    return items


def read_amounts(text: str, flag: str, noun: str, decimal: Mark | None) -> list[Fraction]:
    """Stacks or payouts."""
    return amounts_in(Column.parse(split(text, flag, decimal), lambda index: f"{noun} {index + 1}", decimal), ".")


def read_claims(
    text: str, flag: str, decimal: Mark | None, payouts: Sequence[Fraction], percent: bool = False
) -> list[str | None]:
    """Claims in seat order, with None for a seat that is skipped."""
    items = split(text, flag, decimal)
    # No equity is above the top prize, so 1265/28 is one fraction and not two claims.
    ratio = re.fullmatch(r"([0-9]+)/[0-9]+", text.strip())
    if ratio and payouts and Decimal(ratio[1]) > (100 if percent else max(payouts)):
        items = [ratio[0]]
    if decimal == "," and re.fullmatch(r"[^,;/\s]+,[^,;/\s]+", text.strip()):
        items = [text.strip()]
    seats = [seat for seat, item in enumerate(items) if item not in BLANKS]
    column = Column.parse([items[seat] for seat in seats], lambda index: f"claim {seats[index] + 1}", decimal)
    claims = dict(zip(seats, claims_in(column, ".", payouts, percent), strict=True))
    return [claims.get(seat) for seat in range(len(items))]


def read_one(text: str, flag: str, decimal: Mark | None) -> Fraction:
    """A flag that holds one amount."""
    return amounts_in(Column.parse([text], lambda index: flag, decimal), ".")[0]


def named_ranges(flags: Sequence[str], noun: str = "range") -> dict[str, str]:
    """Ranges from flags such as `BB vs SB=22+,A2s+`."""
    ranges: dict[str, str] = {}
    for flag in flags:
        name, _, hands = (part.strip() for part in flag.partition("="))
        if not hands:
            raise InputError(f'--{noun} {quote(flag)} needs a decision and hands, as in "BB vs SB=22+,A2s+" or SB=none')
        if name in ranges:
            raise InputError(f"the {noun} for {quote(name)} is given twice")
        ranges[name] = hands
    return ranges
