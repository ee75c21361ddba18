"""The rows of a delimited table, and the cells that they hold in each named column."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from icmref.formats.chip_counts import without_unit
from icmref.formats.lists import BLANKS
from icmref.formats.numerals import Column, Mark, is_fragment
from icmref.formats.tables.labels import unemphasised
from icmref.support.csv_files import allow_long_cells
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import quote

# A row of these alone is empty, or is a rule such as Markdown's `|:---|---:|`.
_FILLER = " \t-:=+_─┼\xa0"
_DIGIT = re.compile(r"\d")
# What a workbook's cell reads as if it holds a formula that was never worked out. The cell's name follows.
UNSAVED_FORMULA = "=unsaved:"


class Row(NamedTuple):
    """A row's cells. `number` is the line on which it ends, counted from 1."""

    number: int
    cells: Sequence[str]

    @property
    def text(self) -> str:
        """What the row holds, for a message."""
        return ", ".join(cell for cell in self.cells if cell)

    def cell(self, position: int | None) -> str:
        """The cell at this position, which is empty if there is no such column or the row stops short of it."""
        if position is None or position >= len(self.cells):
            return ""
        return self.cells[position]


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that hold anything, with no space around their cells."""
    allow_long_cells()
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if "".join(cells).strip(_FILLER):
                yield Row(reader.line_num, [unemphasised(cell).strip() for cell in cells])
    except csv.Error as error:
        raise InputError(f"row {reader.line_num}: {error}; is a quote left open?") from None


def check_row_count(text: str, separator: str, lines_above: int, most: int) -> None:
    """Refuse a table in which more than `most` rows hold a digit, in a small part of the time that reading them takes.

    Headers seldom hold a digit, so they may repeat. A fault in the text is left for `split_rows` to name.
    """
    if text.count("\n") < most:
        return
    allow_long_cells()
    lines = islice(io.StringIO(text), lines_above, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    with_digits = filter(_DIGIT.search, map("".join, reader))
    with suppress(csv.Error):
        if any(islice(with_digits, most, None)):
            raise UnsupportedError(f"there are more than {MAX_PLAYERS:,} rows")


@dataclass(frozen=True)
class Layout:
    """How to read a table's rows: the position of each role's column, and the decimal mark if the user gave one.

    A role is what a column holds, such as "chips". One that the table lacks reads as a column of empty cells.
    """

    positions: Mapping[str, int]
    decimal: Mark | None

    def has(self, role: str) -> bool:
        """Whether the table has a column for this role."""
        return role in self.positions

    def cell(self, row: Row, role: str) -> str:
        """The row's cell in this role's column."""
        return row.cell(self.positions.get(role))

    def cells(self, rows: Sequence[Row], role: str) -> list[str]:
        """Each row's cell in this role's column."""
        position = self.positions.get(role)
        return [row.cell(position) for row in rows]

    def is_blank(self, row: Row, role: str) -> bool:
        """Whether the row has no value in this role's column."""
        return self.cell(row, role) in BLANKS

    def with_value(self, rows: Sequence[Row], role: str) -> list[Row]:
        """The rows that have a value in this role's column, wherever they stand."""
        position = self.positions.get(role)
        return [row for row in rows if row.cell(position) not in BLANKS]

    def filled(self, rows: Sequence[Row], role: str) -> Sequence[Row]:
        """The rows down to the last with a value in this role's column.

        A gap above that row is refused, since it would shift the values below.
        """
        blank = [cell in BLANKS for cell in self.cells(rows, role)]
        if not any(blank):
            return rows
        first_blank = blank.index(True)
        if not all(blank[first_blank:]):
            raise InputError(f"row {rows[first_blank].number}, {role} is empty; write 0 if there is none")
        return rows[:first_blank]

    def numbers(self, rows: Sequence[Row], role: str) -> Column:
        """The rows' cells in this role's column, read as numbers of one style."""

        def place(index: int) -> str:
            return f"row {rows[index].number}, {role}"

        cells = self.cells(rows, role)
        for index, cell in enumerate(cells):
            if cell.startswith(UNSAVED_FORMULA):
                raise InputError(
                    f"{place(index)}: cell {cell.removeprefix(UNSAVED_FORMULA)} holds a formula with no saved value; "
                    "open the workbook in a spreadsheet and save it"
                )
            if is_fragment(cell):
                raise InputError(
                    f"{place(index)}: {quote(cell)} looks like the end of a number; put quotes round numbers that "
                    "hold commas"
                )
        if role == "chips":
            cells = [without_unit(cell) for cell in cells]
        return Column.parse(cells, place, self.decimal)
