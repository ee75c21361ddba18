"""ICM questions as the rows of a CSV file, and the answers that a user has filled in beside them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from icmref.conformance.checker.questions import Question
from icmref.formats.numerals import Column, Mark
from icmref.protocol.operations.icm import ICM_OP
from icmref.support.csv_files import allow_long_cells
from icmref.support.errors import InputError

# A row has this many columns of each kind: those of one full table.
_SEATS = 10
# The first line that has the column equity_1. What follows that name parts the cells.
_HEADER = re.compile(r'^.*equity_1"? *(?P<delimiter>[,;\t|]).*$', re.MULTILINE | re.IGNORECASE)
# What a spreadsheet shows for a formula that fails, as in #DIV/0! or Err:502, and what a program prints.
_NOT_A_NUMBER = re.compile(r"#.*|Err:\d+|[+-]?(?:nan|inf|infinity)", re.IGNORECASE)
# What a user may write in place of the first equity.
_REFUSALS = ("rejected", "unsupported")


class Row(NamedTuple):
    """A row that has been answered. `cells` are its equities as they are written, one for each player."""

    place: str
    id: str
    version: str
    cells: list[str]

    @property
    def refusal(self) -> str | None:
        """The word that stands in place of the equities, if one does."""
        word = self.cells[0].lower()
        return word if word in _REFUSALS else None


class Answers(NamedTuple):
    """The answered rows of a file, and what parts its cells."""

    rows: list[Row]
    delimiter: str


def _columns(kind: str) -> list[str]:
    return [f"{kind}_{seat}" for seat in range(1, _SEATS + 1)]


def fits_a_row(question: Question) -> bool:
    """Whether the question is about ICM, with only stacks and payouts, and few enough of those."""
    if question.op != ICM_OP.name or question.input.keys() != {"stacks", "payouts"}:
        return False
    return all(len(amounts) <= _SEATS for amounts in question.input.values())


def _padded(amounts: Sequence[str]) -> list[str]:
    return [*amounts, *[""] * (_SEATS - len(amounts))]


def questions_text(questions: Sequence[Question], version: int) -> str:
    """The file for these questions, with empty cells for the equities."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["id", "version", *_columns("stack"), *_columns("prize"), *_columns("equity")])
    for question in questions:
        stacks = _padded(question.input["stacks"])
        prizes = _padded(question.input["payouts"])
        writer.writerow([question.id, version, *stacks, *prizes, *_padded([])])
    return text.getvalue()


def _checked_header(names: Sequence[str]) -> list[str]:
    header = [name.strip().lower() for name in names]
    for needed in ["id", *_columns("stack"), *_columns("equity")]:
        if header.count(needed) != 1:
            raise InputError(f"the header must have exactly one column {needed}")
    return header


def _records(text: str, delimiter: str, lines_above: int) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row under the header as its place, such as "row 4", and its cells by the names of their columns."""
    allow_long_cells()
    reader = csv.DictReader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, restval="")
    try:
        reader.fieldnames = _checked_header(reader.fieldnames or ())
        for record in reader:
            place = f"row {lines_above + reader.line_num}"
            surplus_cells = record.pop(None, ())
            if any(surplus_cells):
                raise InputError(f"{place} has more cells than the header")
            yield place, {name: cell.strip() for name, cell in record.items()}
    except csv.Error as error:
        raise InputError(f"row {lines_above + reader.line_num}: {error}") from None


def read_rows(text: str) -> Answers:
    """The rows that have any equity filled in. Lines above the header are passed over."""
    header = _HEADER.search(text)
    if not header:
        raise InputError("it is neither JSON Lines nor a table with the columns that --export writes")
    lines_above = text.count("\n", 0, header.start())
    rows = []
    for place, record in _records(text[header.start() :], header["delimiter"], lines_above):
        cells = [record[name] for name in _columns("equity")]
        if not any(cells):
            continue
        # A formula that is filled across may leave something under the empty seats.
        players = sum(record[name] != "" for name in _columns("stack"))
        rows.append(Row(place, record["id"], record.get("version", ""), cells[: max(players, 1)]))
    return Answers(rows, header["delimiter"])


def _numbers(answers: Answers, decimal: Mark | None) -> dict[str, Any]:
    """The number in each cell that should have one, by its text. They are read together, to settle the decimal mark."""
    cells = []
    places = []
    for row in answers.rows:
        if row.refusal:
            continue
        for name, cell in zip(_columns("equity"), row.cells, strict=False):
            if cell and not _NOT_A_NUMBER.fullmatch(cell):
                cells.append(cell)
                places.append(f"{row.place}, {name}")
    column = Column.parse(cells, lambda index: places[index], decimal)
    # A spreadsheet parts cells with commas only where the decimal mark is a point.
    likely_mark: Mark | None = "." if answers.delimiter == "," else None
    return dict(zip(cells, column.values(likely_mark), strict=True))


def replies(answers: Answers, decimal: Mark | None) -> list[dict[str, Any]]:
    """Each row as a reply of the protocol. A cell that is empty, or shows an error, is null."""
    numbers = _numbers(answers, decimal)
    found: list[dict[str, Any]] = []
    for row in answers.rows:
        if row.refusal:
            found.append({row.refusal: "so marked"})
        else:
            found.append({"result": {ICM_OP.values_key: [numbers.get(cell) for cell in row.cells]}})
    return found
