"""Aligned columns, and the wording that every report shares.

Tables are padded here, not by rich: rich wraps or cuts a number to fit the terminal, and takes minutes over a
million rows.
"""

import math
from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

from icmref.model.answer import Accuracy
from icmref.model.notes import WarningNote
from icmref.support.wording import fixed_text, fraction_text, shortened

# A longer name is cut short, so that one player cannot push every figure off the screen.
_NAME_LENGTH = 32
# Amounts as given are shown in full up to this many decimals, and as fractions beyond.
_GIVEN_DECIMALS = 30
# A typical equity is shown to this many significant digits, and always to the cent.
_EQUITY_DIGITS = 6
_CENT_DECIMALS = 2
# A list of amounts is cut short after this many, which is about what one line holds.
AMOUNTS_LISTED = 12
# An error from 1 up to this is written out, and any other takes an exponent.
_LARGEST_PLAIN_ERROR = 10**9


def _width(text: str) -> int:
    """How many cells of a terminal the text takes. A Chinese character, say, takes two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _aligned(cells: Sequence[str], widths: Sequence[int], left: Sequence[int]) -> str:
    """One line of a table."""
    padded = []
    for column, cell in enumerate(cells):
        padding = " " * (widths[column] - _width(cell))
        padded.append(cell + padding if column in left else padding + cell)
    return "  ".join(padded).rstrip()


def columns(header: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int] = (0,)) -> str:
    """The header and the rows as a table. Columns are aligned to the right, but for those whose index is in `left`."""
    lines = [header, *rows]
    widths = []
    for column in range(len(header)):
        widths.append(max(_width(line[column]) for line in lines))
    return "\n".join(_aligned(line, widths, left) for line in lines)


def labels(names: Sequence[str], players: int) -> list[str]:
    """Each seat's number and, where there is one, its name, made safe for a terminal."""
    digits = len(str(players))

    def label(seat: int) -> str:
        name = names[seat] if seat < len(names) else ""
        return f"{seat + 1:>{digits}} {shortened(name, _NAME_LENGTH)}".rstrip()

    return [label(seat) for seat in range(players)]


def given(value: Fraction) -> str:
    """A stack or a prize, exactly: in decimals where those end, and otherwise as a fraction."""
    if value.denominator == 1:
        return f"{value.numerator:,}"
    decimals_end = 10**_GIVEN_DECIMALS % value.denominator == 0
    if decimals_end:
        return fixed_text(value, _GIVEN_DECIMALS, grouped=True).rstrip("0")
    return fraction_text(value)


def decimals_for(typical: Fraction | float) -> int:
    """How many decimals suit values of about this size."""
    if not typical:
        return _CENT_DECIMALS
    digits_before_point = math.floor(math.log10(typical)) + 1
    return max(_CENT_DECIMALS, _EQUITY_DIGITS - digits_before_point)


def equity_decimals(pool: Fraction, players: int) -> int:
    """How many decimals suit the equities of the players who share this pool."""
    return decimals_for(pool / players)


def supported_decimals(error: Fraction | float | Decimal, wanted: int) -> int:
    """The decimals to show of a value with this error: as many as are wanted, down to the error's first digit.

    A negative count stands for whole tens, hundreds and so on. Every report takes its digits from this one rule.
    """
    size = float(error)
    if not size:
        return wanted
    # Through its text: the double nearest 1e-6 is a little less than that, and would start a digit later.
    first_digit = Decimal(str(size)).adjusted()
    return min(wanted, -first_digit)


def to_decimals(value: Fraction | float, decimals: int) -> str:
    """The value with its thousands grouped, rounded to a count of decimals that may be negative."""
    if decimals >= 0:
        return fixed_text(value, decimals, grouped=True)
    return fixed_text(round(Fraction(value), decimals), 0, grouped=True)


def supported(value: Fraction | float, error: Fraction | float | Decimal, wanted: int) -> str:
    """The value to the decimals that are wanted, or to fewer if its error supports no more."""
    return to_decimals(value, supported_decimals(error, wanted))


def is_zero(shown: str) -> bool:
    """Whether a number's text has no digit but 0."""
    return set(shown) <= {"0", "."}


def signed(value: Fraction | float, error: Fraction | float, wanted: int) -> str:
    """The value as `supported` gives it, with a sign. It loses that only if its error leaves no digit but 0."""
    size = supported(-value if value < 0 else value, error, wanted)
    if is_zero(size) and supported_decimals(error, wanted) < wanted:
        return size
    return f"-{size}" if value < 0 else f"+{size}"


def significant(value: float, error: float) -> str:
    """The value to six significant digits, or to fewer if its error supports no more."""
    wanted = _EQUITY_DIGITS - 1 - math.floor(math.log10(abs(value))) if value else 0
    return supported(value, error, max(0, wanted))


def to_digits(value: float, digits: int, error: float = 0.0) -> str:
    """The value to so many significant digits, or to fewer if its error supports no more. It has no exponent.

    >>> to_digits(-114.2, 2), to_digits(0.75, 4), to_digits(0.00004321, 4, error=0.000002)
    ('-110', '0.75', '0.000043')
    """
    if not value:
        return "0"
    wanted = digits - 1 - Decimal(str(value)).adjusted()
    shown = supported(value, error, wanted)
    is_cut_by_its_error = supported_decimals(error, wanted) < wanted
    return shown if is_cut_by_its_error or "." not in shown else shown.rstrip("0").rstrip(".")


def _rounded(value: float | Decimal, digits: int, rounding: str) -> Decimal:
    # Through its text: the double nearest 0.1 is a little more than 0.1, and would round up to 0.11.
    return Context(prec=digits, rounding=rounding).create_decimal(Decimal(str(value)))


def rounded_down(value: float, digits: int) -> str:
    """A lower figure to so many significant digits, so that it stays one."""
    return to_digits(float(_rounded(value, digits, ROUND_FLOOR)), digits)


def rounded_up(value: float, digits: int) -> str:
    """An upper figure to so many significant digits, so that it stays one."""
    return to_digits(float(_rounded(value, digits, ROUND_CEILING)), digits)


def error_text(error: float | Decimal) -> str:
    """An error to two digits, rounded up so that a bound stays one. One that is a sum of money looks like one."""
    two_digits = _rounded(error, 2, ROUND_CEILING)
    if 1 <= two_digits < _LARGEST_PLAIN_ERROR:
        return f"{two_digits:,f}"
    return f"{two_digits:.1e}"


def accuracy(method: str, kind: Accuracy, error: float | Decimal, relative_error: float | None = None) -> str:
    """How an answer was obtained, as the end of a sentence. It quotes the relative error where there is one."""
    if kind == "exact":
        return f"exact (method: {method})"
    size = f"{error_text(error)} absolute" if relative_error is None else f"{error_text(relative_error)} relative"
    wording = {
        "bounded": f"bounded, error at most {size}",
        "estimated": f"estimated, error about {size} or less",
        "sampled": f"sampled, within {size} at 99.9% confidence",
    }
    return f"{wording[kind]} (method: {method})"


def _note(line: str) -> str:
    if isinstance(line, WarningNote):
        return f"Warning: {line.reason}."
    return f"Note: {line}."


def notes(lines: Iterable[str]) -> list[str]:
    """Each note or warning as a sentence that opens by saying which it is."""
    return [_note(line) for line in lines]


def paragraphs(*parts: str | Sequence[str]) -> str:
    """The parts that hold anything, with a blank line between them. A part is some text, or a list of lines."""
    texts = []
    for part in parts:
        if part:
            texts.append(part if isinstance(part, str) else "\n".join(part))
    return "\n\n".join(texts)
