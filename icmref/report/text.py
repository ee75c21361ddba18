"""Aligned columns, and the wording that every report shares.

Tables are padded here, not by rich: rich wraps or cuts a number to fit the terminal, and takes minutes over a
million rows.
"""

import math
from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction

from icmref.model.answer import Accuracy
from icmref.model.notes import WarningNote
from icmref.support.wording import fixed_text, fraction_text, printable

_NAME_LENGTH = 32
# Amounts as given are shown in full up to this many decimals, and as fractions beyond.
_GIVEN_DECIMALS = 30
# Equities are shown to at least cents, and the average one to this many digits.
_EQUITY_DIGITS = 6


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def columns(header: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int] = (0,)) -> str:
    """A table. Columns are aligned to the right, but for those in `left`."""
    lines = [header, *rows]
    widths = [max(_width(line[at]) for line in lines) for at in range(len(header))]

    def cell(at: int, text: str) -> str:
        padding = " " * (widths[at] - _width(text))
        return text + padding if at in left else padding + text

    return "\n".join("  ".join(map(cell, range(len(line)), line)).rstrip() for line in lines)


def labels(names: Sequence[str], players: int) -> list[str]:
    """Each seat's number and, where there is one, its name, made safe for a terminal."""
    digits = len(str(players))

    def label(seat: int) -> str:
        name = names[seat] if seat < len(names) else ""
        shown = printable(name[:_NAME_LENGTH]) + ("..." if len(name) > _NAME_LENGTH else "")
        return f"{seat + 1:>{digits}} {shown}".rstrip()

    return [label(seat) for seat in range(players)]


def given(value: Fraction) -> str:
    """A stack or a prize, exactly."""
    if value.denominator == 1:
        return f"{value.numerator:,}"
    if 10**_GIVEN_DECIMALS % value.denominator:
        return fraction_text(value)
    return fixed_text(value, _GIVEN_DECIMALS, grouped=True).rstrip("0")


def equity_decimals(pool: Fraction, players: int) -> int:
    """How many decimals suit equities of this size."""
    return max(2, _EQUITY_DIGITS - 1 - math.floor(math.log10(pool / players))) if pool else 2


def error_text(error: float | Decimal) -> str:
    """An error to two digits, rounded up so that a bound stays one."""
    return f"{Context(prec=2, rounding=ROUND_CEILING).create_decimal(Decimal(str(error))):.1e}"


def accuracy(method: str, kind: Accuracy, error: float | Decimal, relative_error: float | None = None) -> str:
    """How an answer was obtained, as the end of a sentence."""
    if kind == "exact":
        return f"exact (method: {method})"
    size = f"{error_text(error)} absolute" if relative_error is None else f"{error_text(relative_error)} relative"
    wording = {
        "bounded": f"bounded, error at most {size}",
        "estimated": f"estimated, error about {size} or less",
        "sampled": f"sampled, within {size} at 99.9% confidence",
    }
    return f"{wording[kind]} (method: {method})"


def notes(lines: Iterable[str]) -> list[str]:
    """Notes and warnings, one a line."""
    return [f"Warning: {line.reason}." if isinstance(line, WarningNote) else f"Note: {line}." for line in lines]


def paragraphs(*parts: str | Sequence[str]) -> str:
    """The parts that hold anything, with a blank line between them."""
    return "\n\n".join(part if isinstance(part, str) else "\n".join(part) for part in parts if part)
