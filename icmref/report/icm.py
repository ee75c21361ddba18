"""The report of `icmref icm`."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from icmref.model.answer import Answer
from icmref.model.table import Table
from icmref.report import text
from icmref.support.wording import fixed_text, fraction_text

# A matrix of longer fractions is unreadable, so it is shown in decimals.
_FRACTION_LENGTH = 24
_PRIZES_SHOWN = 12


def payouts(table: Table) -> str:
    """The prizes as they were understood."""
    heads = sum(table.bounties, Fraction(0))
    paid = (table.prizes[0] - heads, *table.prizes[1 : len(table.payouts)])
    shown = " / ".join(map(text.given, paid[:_PRIZES_SHOWN]))
    more = f" / ... ({len(paid):,} places)" if len(paid) > _PRIZES_SHOWN else ""
    return f"Prizes: {shown}{more}.{f' Bounties: {text.given(heads)}.' * bool(heads)} Pool: {text.given(table.pool)}."


def equities(table: Table, labels: Sequence[str], answer: Answer[Any], decimals: int | None) -> str:
    """Each player's chips and equity."""
    exact = answer.accuracy == "exact"
    places = text.equity_decimals(table.pool, len(labels)) if decimals is None else decimals
    chips, pool = float(sum(table.live)), float(table.pool)

    def row(label: str, stack: Fraction, value: Any) -> list[str]:
        money = f"{value:,f}" if isinstance(value, Decimal) else fixed_text(value, places, grouped=True)
        share = f"{100 * float(value) / pool:.4f}" if pool and (answer.relative_error or 0) < 1e-6 else "-"
        fraction = [fraction_text(value)] if exact else []
        return [label, text.given(stack), f"{100 * float(stack) / chips:.2f}", money, share, *fraction]

    header = ["player", "chips", "% of chips", "equity", "% of pool", *["exact"] * exact]
    how = text.accuracy(answer.method, answer.accuracy, answer.error, answer.relative_error)
    body = text.columns(header, map(row, labels, table.stacks, answer.values), left=(0, 5))
    return text.paragraphs(body, [payouts(table), f"Equities are {how}.", *text.notes(table.notes())])


def _matrix(title: str, header: Sequence[str], labels: Sequence[str], rows: Any, scale: int, decimals: int) -> str:
    """Short fractions as they are, and anything else times `scale` in decimals. None and NaN show as a dash."""
    values = [value for row in rows for value in row if value is not None]
    exact = bool(values) and isinstance(values[0], Fraction)
    short = exact and all(value.denominator < 10 ** (_FRACTION_LENGTH // 2) for value in values)

    def cell(value: Any) -> str:
        if value is None or value != value:
            return "-"
        return fraction_text(value) if short else fixed_text(value * scale, decimals)

    unit = ", in percent" if scale == 100 and not short else ""
    source = "; rounded from the exact fractions, which --json prints" if exact and not short else ""
    body = text.columns(
        ["player", *header], ([label, *map(cell, row)] for label, row in zip(labels, rows, strict=True))
    )
    return f"{title}{unit}{source}\n{body}"


def places(labels: Sequence[str], answer: Answer[Any]) -> str:
    """The player × place matrix."""
    body = _matrix(
        "Chance of each place", [str(place + 1) for place in range(len(labels))], labels, answer.values, 100, 3
    )
    return f"{body}\nChances are {text.accuracy(answer.method, answer.accuracy, answer.error)}."


def bubble(labels: Sequence[str], seats: Sequence[int], factors: Any, premiums: Any) -> str:
    """Bubble factors and risk premiums among the chosen seats."""
    header, rows = [str(seat + 1) for seat in seats], [labels[seat] for seat in seats]
    return text.paragraphs(
        _matrix("Bubble factors, row all in against column", header, rows, factors, 1, 3),
        _matrix("Risk premiums, row all in against column", header, rows, premiums, 100, 2),
    )
