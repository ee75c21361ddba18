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

# A decimal mark. Whichever of the two is not the decimal mark may group thousands.
Mark = Literal[".", ","]
_MARKS: tuple[Mark, Mark] = (".", ",")
_OTHER_MARK: dict[Mark, Mark] = {".": ",", ",": "."}

# Characters that stand for plain ones. Unicode's own folding would turn the footnote mark in 5² into a digit.
_ODD_SPACES = "\xa0\u2007\u2009\u202f\u3000"
_INVISIBLES = "\u200b\u200e\u200f\ufeff"
_FULL_WIDTH_OFFSET = ord("！") - ord("!")
_LOOKALIKES = str.maketrans(
    {
        "’": "'",
        "−": "-",
        "–": "-",
        **dict.fromkeys(_ODD_SPACES, " "),
        **dict.fromkeys(_INVISIBLES, ""),
        **{chr(code + _FULL_WIDTH_OFFSET): chr(code) for code in range(ord("!"), ord("~") + 1)},
    }
)

CURRENCY = r"""
    (?: [a-z]{0,2} [$¢-¥\u20a0-\u20bf]   # a currency's sign, perhaps after its country, as in R$
      | usd | eur | gbp | cad | aud | nzd | chf | sek | nok | dkk | pln | czk | huf | rub
      | uah | brl | mxn | ars | inr | cny | rmb | jpy | krw | hkd | sgd | php | zar
      | kr\.? | zł | kč
    )
"""
_CURRENCY = re.compile(CURRENCY, re.IGNORECASE | re.VERBOSE)
_UNIT = rf"(?: {CURRENCY} | chips )"
_NUMBER = re.compile(
    rf"""
    (?P<sign> [+-]? ) [ ]?                                      # -$5
    (?: {_UNIT} [ ]? )?
    (?P<inner_sign> [+-]? )                                     # $-5
    (?P<digits> [.,]? [0-9] (?: [0-9.,' ]* [0-9] )? [.,]? )     # with any marks, which _DIGITS then reads
    (?: (?<= [.,] ) --? )?                                      # 500,- has no cents
    (?P<exponent> e [+-]? [0-9]{{1,3}} )? [ ]?
    (?P<scale> k | m | mio\.? | mil | million | b | bn | billion )? [ ]?
    (?: (?P<percent> % ) | {_UNIT} )?
    """,
    re.IGNORECASE | re.VERBOSE,
)
# The exponent that a scale stands for, by its first letter.
_SCALE_EXPONENTS = {"k": "e3", "m": "e6", "b": "e9"}

# The digits of a number under each decimal mark.
_DIGITS = {
    ".": re.compile(
        r"""
        (?P<whole>
            [0-9]*                                                                 # 1234567
          | [1-9][0-9]{0,2} (?P<gap> [,' ] ) [0-9]{3} (?: (?P=gap) [0-9]{3} )*     # 1,234,567
          | [1-9][0-9]? (?: , [0-9]{2} )+ , [0-9]{3}                               # 12,34,567, as in India
        )
        (?: \. (?P<decimals> [0-9]* ) )?
        """,
        re.VERBOSE,
    ),
    ",": re.compile(
        r"""
        (?P<whole>
            [0-9]*                                                                 # 1234567
          | [1-9][0-9]{0,2} (?P<gap> [.' ] ) [0-9]{3} (?: (?P=gap) [0-9]{3} )*     # 1.234.567
        )
        (?: , (?P<decimals> [0-9]* ) )?
        """,
        re.VERBOSE,
    ),
}
_NOT_A_DIGIT = re.compile(r"\D")
_RATIO = re.compile(r"[0-9]+/[0-9]+")

# Two short cuts, for speed alone: what every number starts with, and the commonest numbers that have one reading.
_DIGIT_SOON = re.compile(r"[^0-9]{0,12}[0-9]")
_USUAL = re.compile(
    r"""
    \$?
    (?P<digits>
        [1-9][0-9]{0,2} (?: ,[0-9]{3} ){2,9}   # 1,234,567
      | [0-9]{1,30} \. [0-9]{1,2}              # 1234.56
    )
    """,
    re.VERBOSE,
)


def tidy(text: str) -> str:
    """The text without invisible characters, typographic variants or space around it."""
    if text.isascii():
        return text.strip()
    return text.translate(_LOOKALIKES).strip()


def is_fragment(text: str) -> bool:
    """Whether this looks like the `000` that is left when `5,000` is split at its comma."""
    return len(text) > 1 and text[0] == "0" and text.isdigit()


def is_number(text: str) -> bool:
    """Whether the text is a number in some style."""
    return bool(_readings(tidy(text)))


def has_currency(text: str) -> bool:
    """Whether a number has a currency beside it."""
    return _CURRENCY.search(text) is not None


def _readings(text: str) -> dict[Mark, str]:
    """The plain number for each decimal mark under which the text is one.

    >>> _readings("$1,500")
    {'.': '1500', ',': '1.500'}
    >>> _readings("18,7k")
    {',': '18.7e3'}
    """
    if text.isascii() and text.isdigit() and len(text) <= MAX_DIGITS:
        return {".": text, ",": text}
    if not _DIGIT_SOON.match(text):
        return {}
    if usual := _USUAL.fullmatch(text):
        return {".": usual["digits"].replace(",", "")}
    if _RATIO.fullmatch(text):
        return {".": text, ",": text}
    if len(text) > MAX_CLAIM_DIGITS:
        return {}
    number = _NUMBER.fullmatch(text)
    return _readings_of_parts(number) if number else {}


def _readings_of_parts(number: re.Match[str]) -> dict[Mark, str]:
    """The readings of a text that `_NUMBER` has taken apart. There are none if its parts do not go together."""
    if number["sign"] and number["inner_sign"]:
        return {}
    sign = number["sign"] or number["inner_sign"]
    exponent = number["exponent"] or ""
    percent = number["percent"] or ""
    if scale := number["scale"]:
        if exponent or percent:
            return {}
        exponent = _SCALE_EXPONENTS[scale[0].lower()]

    readings = {}
    for mark in _MARKS:
        digits = _DIGITS[mark].fullmatch(number["digits"])
        if digits is None:
            continue
        whole = _NOT_A_DIGIT.sub("", digits["whole"])
        is_grouped = whole != digits["whole"]
        if is_grouped and number["exponent"]:
            continue  # Nobody groups thousands before an exponent, so 1.125e3 has one reading.
        decimals = f".{digits['decimals']}" if digits["decimals"] else ""
        readings[mark] = f"{sign}{whole}{decimals}{exponent}{percent}"
    return readings


@dataclass(frozen=True)
class Column:
    """Cells that share one style.

    `place` names a cell by its index, for messages. `readings` holds the plain numbers under each decimal mark that
    fits every cell.
    """

    cells: Sequence[str]
    place: Callable[[int], str]
    readings: dict[Mark, list[str]]

    @classmethod
    def parse(cls, cells: Sequence[str], place: Callable[[int], str], decimal: Mark | None) -> "Column":
        """The column of these cells, under `decimal` alone if the user gave one. Some mark must fit them all."""
        readings: dict[Mark, list[str]] = {mark: [] for mark in _MARKS if decimal in (None, mark)}
        settled_by = f"--decimal {decimal}" if decimal else ""
        for index, cell in enumerate(cells):
            found = _readings(tidy(cell))
            if not found:
                as_written(cell, place(index), MAX_CLAIM_DIGITS)  # Raises a more exact error, where it knows one.
                raise InputError(f"{place(index)} is not a number: {quote(cell)}")
            if len(found) == 1:
                (mark,) = found
                if mark not in readings:
                    raise InputError(
                        f"{place(index)}: {quote(cell)} does not use the same decimal mark as {settled_by}"
                    )
                if len(readings) > 1:
                    readings = {mark: readings[mark]}
                    settled_by = quote(cell)
            for mark, values in readings.items():
                values.append(found[mark])
        return cls(cells, place, readings)

    @property
    def shown_mark(self) -> Mark | None:
        """The decimal mark, if only one fits."""
        if len(self.readings) != 1:
            return None
        (mark,) = self.readings
        return mark

    def values(self, likely: Mark | None = None, ceiling: float | None = None) -> list[str]:
        """The plain numbers.

        Where `1,500` or `1.500` is all there is to go on, `ceiling` is the most that a value can be, and `likely` is
        the decimal mark to fall back on. A column that they do not settle is refused.
        """
        if self.shown_mark:
            return self.readings[self.shown_mark]
        with_point = self.readings["."]
        with_comma = self.readings[","]
        if with_point == with_comma:
            return with_point
        doubtful = [index for index in range(len(self.cells)) if with_point[index] != with_comma[index]]
        if mark := self._settle(doubtful, likely, ceiling):
            return self.readings[mark]

        index = doubtful[0]
        options = [Decimal(values[index].rstrip("%")).normalize() for values in (with_point, with_comma)]
        raise InputError(
            f"{self.place(index)}: {quote(self.cells[index])} could be {max(options):f} or {min(options):f}; "
            "pass --decimal"
        )

    def _settle(self, doubtful: Sequence[int], likely: Mark | None, ceiling: float | None) -> Mark | None:
        """The decimal mark, or None, for the cells at these indices, which each have one mark and then three digits."""
        marks: set[Mark] = {"," if "," in tidy(self.cells[index]) else "." for index in doubtful}
        if len(marks) > 1:
            return None
        (written,) = marks
        as_thousands = [self.readings[_OTHER_MARK[written]][index] for index in doubtful]

        if as_thousands[0].endswith("%"):
            ceiling = 100
        if ceiling is not None and all(abs(float(value.rstrip("%"))) > ceiling for value in as_thousands):
            return written
        # Few count millions in thousands, so 1,250M is as likely a European's 1.25M.
        if written == "," and all(value.endswith(("e6", "e9")) for value in as_thousands):
            return None
        # Otherwise the comma in 1,500 groups thousands, and the point in 1.250M is a decimal point.
        all_scaled = all("e" in value.lower() for value in as_thousands)
        if written == "," or all_scaled:
            return "."
        return likely
