"""The report of `icmref icm`."""

import math
from collections.abc import Collection, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from icmref.model.answer import Answer
from icmref.model.table import Table
from icmref.report import text
from icmref.support.wording import fixed_text, fraction_text

# Exact, to the digits that were asked for, or from the engine.
Equity: TypeAlias = Fraction | Decimal | float
# An entry that has no value is None or NaN.
Entry: TypeAlias = Fraction | float | None
# Row by row, as nested lists or as an array.
Matrix: TypeAlias = Collection[Collection[Entry]]

# A matrix is unreadable once a denominator reaches this, so it is then shown in decimals.
_LONG_DENOMINATOR = 10**12
# A share of the pool is shown to six digits. An equity with this relative error does not determine them.
_TOO_ROUGH_FOR_SHARES = 1e-6


def payouts(table: Table) -> str:
    """The prizes, the bounties and the pool as they were understood, on one line."""
    bounties = sum(table.bounties, Fraction(0))
    # The table counts the bounties as part of the first prize, and pads the prizes with zeros.
    first = table.prizes[0] - bounties
    paid = [first, *table.prizes[1 : len(table.payouts)]]

    listed = [text.given(prize) for prize in paid[: text.AMOUNTS_LISTED]]
    if len(paid) > text.AMOUNTS_LISTED:
        listed.append(f"... ({len(paid):,} places)")
    sentences = [f"Prizes: {' / '.join(listed)}."]
    if bounties:
        sentences.append(f"Bounties: {text.given(bounties)}.")
    sentences.append(f"Pool: {text.given(table.pool)}.")
    return " ".join(sentences)


def _money(equity: Equity, decimals: int) -> str:
    """The equity to this many decimals. A Decimal holds just the digits that were asked for, and keeps them all."""
    if isinstance(equity, Decimal):
        return f"{equity:,f}"
    return fixed_text(equity, decimals, grouped=True)


def _equity_columns(table: Table, labels: Sequence[str], answer: Answer[Collection[Equity]], decimals: int) -> str:
    """A row for each player, which ends with the fraction where the answer is exact."""
    exact = answer.accuracy == "exact"
    chips = float(sum(table.live))
    pool = float(table.pool)
    precise = answer.relative_error is None or answer.relative_error < _TOO_ROUGH_FOR_SHARES

    def row(label: str, stack: Fraction, equity: Equity) -> list[str]:
        of_chips = f"{100 * float(stack) / chips:.2f}"
        of_pool = f"{100 * float(equity) / pool:.4f}" if pool and precise else "-"
        cells = [label, text.given(stack), of_chips, _money(equity, decimals), of_pool]
        if exact:
            cells.append(fraction_text(Fraction(equity)))
        return cells

    header = ["player", "chips", "% of chips", "equity", "% of pool"]
    left = [header.index("player")]
    if exact:
        header.append("exact")
        left.append(header.index("exact"))
    return text.columns(header, map(row, labels, table.stacks, answer.values), left)


def equities(table: Table, labels: Sequence[str], answer: Answer[Collection[Equity]], decimals: int | None) -> str:
    """Each player's chips and equity, and then the prizes and the accuracy. Without `decimals`, the pool sets them."""
    if decimals is None:
        decimals = text.equity_decimals(table.pool, len(labels))
    how = text.accuracy(answer.method, answer.accuracy, answer.error, answer.relative_error)
    footer = [payouts(table), f"Equities are {how}.", *text.notes(table.notes())]
    return text.paragraphs(_equity_columns(table, labels, answer, decimals), footer)


def _fractions_in(matrix: Matrix) -> list[Fraction]:
    """The values of an exact matrix. Any other matrix gives an empty list."""
    fractions = []
    for row in matrix:
        for entry in row:
            if isinstance(entry, Fraction):
                fractions.append(entry)
            elif entry is not None:
                return []
    return fractions


def _matrix(
    title: str, header: Sequence[str], labels: Sequence[str], matrix: Matrix, *, percent: bool, decimals: int
) -> str:
    """The matrix under its title: in fractions if it is exact and they are all short, and otherwise in decimals.

    `percent` and `decimals` apply to the latter. An entry that has no value shows as a dash.
    """
    fractions = _fractions_in(matrix)
    exact = bool(fractions)
    in_fractions = exact and all(fraction.denominator < _LONG_DENOMINATOR for fraction in fractions)
    scale = 100 if percent else 1

    def cell(entry: Entry) -> str:
        if entry is None or (isinstance(entry, float) and math.isnan(entry)):
            return "-"
        if in_fractions:
            return fraction_text(Fraction(entry))
        return fixed_text(entry * scale, decimals)

    if not in_fractions:
        if percent:
            title += ", in percent"
        if exact:
            title += "; rounded from the exact fractions, which --json prints"
    rows = [[label, *map(cell, entries)] for label, entries in zip(labels, matrix, strict=True)]
    body = text.columns(["player", *header], rows)
    return f"{title}\n{body}"


def places(labels: Sequence[str], answer: Answer[Matrix]) -> str:
    """Each player's chance of each place, and the accuracy."""
    header = [str(place) for place in range(1, len(labels) + 1)]
    body = _matrix("Chance of each place", header, labels, answer.values, percent=True, decimals=3)
    how = text.accuracy(answer.method, answer.accuracy, answer.error)
    return f"{body}\nChances are {how}."


def bubble(labels: Sequence[str], seats: Sequence[int], factors: Matrix, premiums: Matrix) -> str:
    """The bubble factors and the risk premiums among the chosen seats. `labels` are those of the whole field."""
    header = [str(seat + 1) for seat in seats]
    chosen = [labels[seat] for seat in seats]
    return text.paragraphs(
        _matrix("Bubble factors, row all in against column", header, chosen, factors, percent=False, decimals=3),
        _matrix("Risk premiums, row all in against column", header, chosen, premiums, percent=True, decimals=2),
    )
