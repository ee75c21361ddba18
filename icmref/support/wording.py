"""Users' text, numbers and times, as messages and reports show them."""

from decimal import Decimal
from fractions import Fraction

_QUOTE_LENGTH = 40
# The no-break, narrow and ideographic spaces, which Python does not count as printable.
_ODD_SPACES = "\xa0\u202f\u3000"
_SECONDS_IN = {"years": 365 * 86_400, "days": 86_400, "hours": 3600, "minutes": 60}


def _shown(character: str) -> str:
    if character.isprintable():
        return character
    if character in _ODD_SPACES:
        return " "
    return ascii(character).strip("'")


def printable(text: str) -> str:
    """The text with control characters escaped, so that it cannot steer a terminal or break a line."""
    return text if text.isprintable() else "".join(map(_shown, text))


def shortened(text: str, length: int) -> str:
    """The text made printable, and cut with an ellipsis if it has more than this many characters."""
    return printable(text[:length]) + ("..." if len(text) > length else "")


def quote(text: str) -> str:
    """A user's text as it appears in a message: short, on one line and in quotes."""
    return f'"{shortened(text, _QUOTE_LENGTH)}"'


def counted(count: int, noun: str) -> str:
    """The count with its noun, as in `1 hand` or `1,326 hands`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def fraction_text(value: Fraction) -> str:
    """The fraction as `1265/28`, or as `45` if it is whole."""
    # Decimal is the way round Python's limit on printing long ints.
    top, bottom = Decimal(value.numerator), Decimal(value.denominator)
    return str(top) if bottom == 1 else f"{top}/{bottom}"


def amount_text(value: Fraction) -> str:
    """The amount exactly and without separators: as a decimal where that ends, and otherwise as a fraction."""
    decimals = value.denominator.bit_length()
    if value.denominator == 1 or 10**decimals % value.denominator:
        return fraction_text(value)
    return fixed_text(value, decimals).rstrip("0")


def fixed_text(value: Fraction | float, decimals: int, *, grouped: bool = False) -> str:
    """The value correctly rounded to this many decimals, with halves going to even."""
    grouping = "," if grouped else ""
    if isinstance(value, Fraction):
        sign, digits, _ = Decimal(round(value * 10**decimals)).as_tuple()
        return f"{Decimal((sign, digits, -decimals)):{grouping}f}"
    return f"{value:z{grouping}.{decimals}f}"


def _two_digits(value: float) -> str:
    rounded = float(f"{value:.2g}")
    return f"{rounded:,.0f}"


def duration(seconds: float) -> str:
    """A forecast, no more precise than it deserves, as in `about 3 hours`."""
    for unit, size in _SECONDS_IN.items():
        if seconds >= 2 * size:
            return f"about {_two_digits(seconds / size)} {unit}"
    return f"about {_two_digits(seconds)} seconds"
