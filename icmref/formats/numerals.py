"""Numbers as people write them: `$4.658.452`, `1'000`, `850k`, `18,7`, `30.00%`.

The style is decided for a whole column at once, since one value alone is often ambiguous. The result is plain text
such as `4658452` or `30.00%`, which keeps the printed precision.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from icmref.model.numbers import as_written
from icmref.support.errors import InputError
from icmref.support.limits import MAX_CLAIM_DIGITS, MAX_DIGITS
from icmref.support.wording import quote

Mark = Literal[".", ","]
_MARKS: tuple[Mark, Mark] = (".", ",")

_CODES = "usd|eur|gbp|cad|aud|nzd|chf|sek|nok|dkk|pln|czk|huf|rub|uah|brl|mxn|ars|inr|cny|rmb|jpy|krw|hkd|sgd|php|zar"
_UNIT = rf"(?:[a-z]{{0,2}}[$¢-¥\u20a0-\u20bf]|{_CODES}|kr\.?|zł|kč|chips)"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]?) ?(?:{_UNIT} ?)?(?P<inner_sign>[+-]?)(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)"
    rf"(?P<exponent>e[+-]?[0-9]{{1,3}})? ?(?P<scale>k|m|mio\.?|bn)? ?(?:(?P<percent>%)|{_UNIT})?",
    re.IGNORECASE,
)
_POWERS = {"k": 3, "m": 6, "b": 9}
# Not Unicode's own folding, which would turn the footnote mark in 5² into a digit.
_LOOKALIKES = str.maketrans("’−–\xa0\u2007\u2009\u202f\u3000", "'--     ", "\u200b\u200e\u200f\ufeff") | {
    wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)
}
# Thousands are grouped in threes, or in India by a three and then twos.
_BODIES = {
    mark: re.compile(
        rf"(?P<whole>[0-9]*|[1-9][0-9]{{0,2}}([{group}' ])[0-9]{{3}}(?:\2[0-9]{{3}})*"
        rf"|[1-9][0-9]?(?:[{india}][0-9]{{2}})+[{india}][0-9]{{3}})(?:[{mark}](?P<part>[0-9]*))?"
    )
    for mark, group, india in ((".", ",", ","), (",", ".", "_"))
}
# Two short cuts, for speed alone: what every number starts with, and the commonest ones that have one reading.
_DIGIT_SOON = re.compile(r"[^0-9]{0,12}[0-9]")
_USUAL = re.compile(r"\$?([1-9][0-9]{0,2}(?:,[0-9]{3}){2,9}|[0-9]{1,30}\.[0-9]{1,2})")
_RATIO = re.compile(r"[0-9]+/[0-9]+")


def tidy(text: str) -> str:
    """The text without invisible characters, typographic variants or space around it."""
    return (text if text.isascii() else text.translate(_LOOKALIKES)).strip()


def is_fragment(text: str) -> bool:
    """Whether this looks like the `000` that is left when `5,000` is split at its comma."""
    return len(text) > 1 and text[0] == "0" and text.isdigit()


def _readings(text: str) -> dict[Mark, str]:
    """The plain number for each decimal mark under which the text is one."""
    if text.isascii() and text.isdigit() and len(text) <= MAX_DIGITS:
        return {".": text, ",": text}
    if not _DIGIT_SOON.match(text):
        return {}
    if usual := _USUAL.fullmatch(text):
        return {".": usual[1].replace(",", "")}
    if _RATIO.fullmatch(text):
        return {".": text, ",": text}
    if len(text) > MAX_CLAIM_DIGITS or not (match := _NUMBER.fullmatch(text)):
        return {}
    if (match["scale"] and (match["exponent"] or match["percent"])) or (match["sign"] and match["inner_sign"]):
        return {}
    exponent = f"e{_POWERS[match['scale'][0].lower()]}" if match["scale"] else match["exponent"] or ""
    return {
        mark: (match["sign"] + match["inner_sign"] + re.sub(r"\D", "", body["whole"]))
        + (f".{body['part']}" if body["part"] else "")
        + (exponent + (match["percent"] or ""))
        for mark in _MARKS
        if (body := _BODIES[mark].fullmatch(match["digits"]))
        and not (match["exponent"] and body["whole"] and not body["whole"].isdigit())  # No thousands in 1.125e3.
    }


def is_number(text: str) -> bool:
    """Whether the text is a number in some style."""
    return bool(_readings(tidy(text)))


@dataclass(frozen=True)
class Column:
    """Cells that share one style. `place` names a cell by its index, and `readings` holds each style that fits all."""

    cells: Sequence[str]
    place: Callable[[int], str]
    readings: dict[Mark, list[str]]

    @classmethod
    def parse(cls, cells: Sequence[str], place: Callable[[int], str], decimal: Mark | None) -> "Column":
        readings: dict[Mark, list[str]] = {mark: [] for mark in _MARKS if decimal in (None, mark)}
        witness = ""
        for index, cell in enumerate(cells):
            found = _readings(tidy(cell))
            if not found:
                as_written(cell, place(index))  # Says why, for the cases that it knows.
                raise InputError(f"{place(index)} is not a number: {quote(cell)}")
            if len(found) < len(_MARKS) and found.keys().isdisjoint(readings):
                other = f"--decimal {decimal}" if decimal else witness
                raise InputError(f"{place(index)}: {quote(cell)} does not use the same decimal mark as {other}")
            if len(found) < len(readings):
                readings, witness = {mark: readings[mark] for mark in found}, quote(cell)
            for mark, values in readings.items():
                values.append(found[mark])
        return cls(cells, place, readings)

    @property
    def shown_mark(self) -> Mark | None:
        """The decimal mark, if the cells themselves settle it."""
        return next(iter(self.readings)) if len(self.readings) == 1 else None

    def values(self, likely: Mark | None = None, ceiling: float | None = None) -> list[str]:
        """The plain numbers. `likely` and `ceiling` help where `1,500` or `1.500` is all there is to go on."""
        if self.shown_mark or self.readings["."] == self.readings[","]:
            return next(iter(self.readings.values()))
        point, comma = self.readings["."], self.readings[","]
        doubtful = [index for index in range(len(point)) if point[index] != comma[index]]
        if mark := self._settle(doubtful, likely, ceiling):
            return self.readings[mark]
        index = doubtful[0]
        options = sorted(Decimal(values[index].rstrip("%")) for values in (point, comma))
        small, large = (f"{option.normalize():f}" for option in options)
        raise InputError(f"{self.place(index)}: {quote(self.cells[index])} could be {large} or {small}; pass --decimal")

    def _settle(self, doubtful: Sequence[int], likely: Mark | None, ceiling: float | None) -> Mark | None:
        """The decimal mark, for cells that each have one separator with three digits after it."""
        separators: set[Mark] = {"," if "," in tidy(self.cells[index]) else "." for index in doubtful}
        if len(separators) > 1:
            return None
        (separator,) = separators
        as_thousands = [self.readings["." if separator == "," else ","][index] for index in doubtful]
        limit = 100 if as_thousands[0].endswith("%") else ceiling
        if limit is not None and all(abs(float(value.rstrip("%"))) > limit for value in as_thousands):
            return separator
        scaled = all("e" in value.lower() for value in as_thousands)  # As in 1.250M.
        return "." if separator == "," or scaled else likely
