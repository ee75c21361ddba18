"""Telling a table's rows of totals, averages and the like from its players and prizes."""

import re
from collections.abc import Sequence

from icmref.formats.columns import amounts_in
from icmref.formats.tables.rows import Layout, Row
from icmref.support.errors import InputError

# The label of a total, in English, German, Italian, Dutch or Russian.
TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|summe|gesamt|totale|totaal|итого):?", re.IGNORECASE)
# The label of any figure that describes the tournament, and would be misread as a player's stack.
SUMMARY = re.compile(
    r"""
      (?: grand[ ] )? (?: totals? | sum | average | avg\.? | median )   # a statistic
      (?: [ ] (?: chips? | stack | pool | prizes? | in[ ]play ) )* :?   # and what it is of
    | chips[ ]in[ ]play
    | blinds? | antes?
    | prize[ ]?pool
    | (?: players | entries ) (?: [ ]left | [ ]remaining )?
    """,
    re.IGNORECASE | re.VERBOSE,
)


def mentions_total(label: str) -> bool:
    """Whether any word of the label means a total, as in `Total pool`. A player may be called that too."""
    return any(TOTAL.fullmatch(word) for word in label.split())


def _is_called_total(row: Row) -> bool:
    """Whether some cell of the row says `Total` and nothing else."""
    return any(TOTAL.fullmatch(cell) for cell in row.cells)


def _sums_up(last: Row, above: Sequence[Row], role: str, layout: Layout) -> bool:
    """Whether the last row's value in this role's column is the sum of those above."""
    if layout.is_blank(last, role):
        return False
    column = layout.numbers([*layout.filled(above, role), last], role)
    # Either decimal mark will do where both fit: only the sum is tested here, and the values are read later.
    *values, total = amounts_in(column, likely=",")
    return total == sum(values)


def _holds_only_a_prize(row: Row, layout: Layout) -> bool:
    written = [cell for cell in row.cells if cell]
    return written == [layout.cell(row, "prize")]


def _hints_at_total(last: Row, above: Sequence[Row], layout: Layout) -> bool:
    """Whether anything but its chips suggests that the last row is a total."""
    if layout.cell(above[0], "player") and not layout.cell(last, "player"):
        return True
    if any(mentions_total(cell) for cell in last.cells):
        return True
    return len(above) > 1 and _sums_up(last, above, "prize", layout)


def _is_total(last: Row, above: Sequence[Row], layout: Layout) -> bool:
    """Whether the last row of a table of players is a total. One that says so and does not add up is refused."""
    if _is_called_total(last):
        if layout.is_blank(last, "chips") or _sums_up(last, above, "chips", layout):
            return True
        raise InputError(f"row {last.number}: the total is not the sum of the chips above it; mend or remove the row")
    if _holds_only_a_prize(last, layout):
        paid = layout.with_value(above, "prize")
        return len(paid) > 1 and _sums_up(last, paid, "prize", layout)
    # A real player can hold the sum of the others' chips, so that alone does not show a total.
    return _hints_at_total(last, above, layout) and _sums_up(last, above, "chips", layout)


def players_without_total(rows: list[Row], layout: Layout) -> list[Row]:
    """The rows of a table of players, less a last row of totals."""
    if len(rows) < 2:
        return rows
    *above, last = rows
    return above if _is_total(last, above, layout) else rows


def prizes_without_total(rows: list[Row], layout: Layout) -> list[Row]:
    """The rows of a table of prizes alone, less a last row that is called a total.

    A last row that has no place and is the sum of the others could be a total or a prize, and is refused.
    """
    if rows and _is_called_total(rows[-1]):
        rows = rows[:-1]
    # Of two rows, the second is the sum of those above whenever the two prizes are equal.
    if len(rows) > 2:
        *above, last = rows
        if not layout.cell(last, "place") and _sums_up(last, above, "prize", layout):
            raise InputError(f"row {last.number} is the sum of the prizes above it; call it Total, or remove it")
    return rows
