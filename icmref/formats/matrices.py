"""A claimed matrix with a row for each player: typed, in a file of text or JSON, or given from Python."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from icmref.formats import documents, exact_json, files, lists
from icmref.formats.columns import claims_in
from icmref.formats.matrix_labels import Labels, Shape, positions_of
from icmref.formats.matrix_text import Cells, find_cells, is_nan
from icmref.formats.numerals import Column, Mark, is_number
from icmref.formats.sheet import OtherColumn
from icmref.model import frames, repeats
from icmref.model.claim import Unjudged
from icmref.model.numbers import is_row, listed
from icmref.support.errors import InputError
from icmref.support.wording import quote

Rows = Sequence[Sequence[object]]

# What calculators print for a player's factor against themselves. Of these, only 1 is also a usual factor.
_PLACEHOLDER = re.compile(r"(?:0|-?1)(?:\.0*)?|nan|None", re.IGNORECASE)
_ONE = re.compile(r"1(?:\.0*)?")
_BETWEEN_ROWS = re.compile(r"\]\s*,?\s*\[|[;\n]")
_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]+%?")
# Stands for the prizes in reading the numbers: entries are small, so 33,929 is no number of thousands.
_ANY_ENTRY = Fraction(1)


class MatrixClaims(NamedTuple):
    """Every entry, row by row, with None where there is no claim; and the numbers that stood beside the matrix."""

    entries: list[object]
    unread: Sequence[Unjudged] = ()


def is_placeholder(entry: object) -> bool:
    """Whether an entry on the diagonal only fills the space."""
    return entry is None or frames.is_na(entry) or bool(_PLACEHOLDER.fullmatch(str(entry)))


def _cut(entries: Sequence[object], width: int) -> Rows:
    """A flat list as rows of this width."""
    if len(entries) > width and len(entries) % width:
        raise InputError(f"there are {len(entries):,} claims, which are no whole rows of {width:,}; _ skips an entry")
    return [entries[start : start + width] for start in range(0, len(entries), width)]


def _padded(rows: Rows, size: int) -> list[object]:
    """The rows' entries in one list, with None where a row stops short."""
    if len(rows) > size:
        raise InputError(f"there are {len(rows):,} rows of claims for {size:,} players")
    entries: list[object] = []
    for number, row in enumerate(rows, 1):
        if len(row) > size:
            raise InputError(f"row {number} has {len(row):,} claims for {size:,} players")
        entries += [*row, *[None] * (size - len(row))]
    return entries


def _with_or_without_diagonal(as_given: Rows, short_rows: Rows, size: int) -> list[object]:
    """The factors of a claim that fits two readings: `as_given`, or as `short_rows` that leave out the diagonal."""
    with_it = _padded(as_given, size)
    without_it = _padded([[*row[:seat], None, *row[seat:]] for seat, row in enumerate(short_rows)], size)
    diagonal = [row[seat] for seat, row in enumerate(as_given) if seat < len(row)]
    if not all(map(is_placeholder, diagonal)):
        return without_it
    if not any(_ONE.fullmatch(str(entry)) for entry in diagonal):
        return with_it
    # A 1 could be a factor or a placeholder. That does not matter if one reading claims all that the other does.
    claimed = [at for at, entry in enumerate(with_it) if entry is not None and at % (size + 1)]
    if all(str(with_it[at]) == str(without_it[at]) for at in claimed):
        return without_it
    raise InputError("it is not clear whether these rows hold the diagonal; write _ for a player against themselves")


def _of_rows(rows: Rows, shape: Shape) -> list[object]:
    if not shape.has_diagonal and {len(row) for row in rows if row} == {shape.size - 1}:
        return _with_or_without_diagonal(rows, rows, shape.size)
    return _padded(rows, shape.size)


def flattened(given: object, shape: Shape) -> list[object]:
    """Every entry, row by row, from rows or from a flat list. It is None where a row stops short.

    Bubble factors may leave out the diagonal.
    """
    items = listed(frames.as_rows(given), "claim")
    if all(map(is_row, items)):
        return _of_rows([listed(row, "claim") for row in items], shape)
    rows = _cut(items, shape.size)
    if not shape.has_diagonal and len(items) == shape.size * (shape.size - 1):
        return _with_or_without_diagonal(rows, _cut(items, shape.size - 1), shape.size)
    return _of_rows(rows, shape)


def _numbers(rows: Sequence[Sequence[str]], decimal: Mark | None, percent: bool = False) -> Rows:
    """The cells as plain numbers, all of one style, with None for a blank. NaN is left as it is."""
    read: list[list[object]] = [[cell if is_nan(cell) else None for cell in cells] for cells in rows]
    filled = []
    for row, cells in enumerate(rows):
        filled += [(row, at) for at, cell in enumerate(cells) if cell not in lists.BLANKS and not is_nan(cell)]

    def place(index: int) -> str:
        row, at = filled[index]
        return f"row {row + 1}, claim {at + 1}"

    column = Column.parse([rows[row][at] for row, at in filled], place, decimal)
    for (row, at), claim in zip(filled, claims_in(column, ".", [_ANY_ENTRY], percent), strict=True):
        read[row][at] = claim
    return read


def typed(text: str, shape: Shape, decimal: Mark | None) -> list[object]:
    """The entries of a flag: one list, or rows that are parted by semicolons, line ends or brackets."""
    parts = [part.strip(" \t\r[]") for part in _BETWEEN_ROWS.split(text.strip().removesuffix(";"))]
    are_single = all(is_number(part) or part in lists.BLANKS or is_nan(part) for part in parts)
    if len(parts) > 1 and are_single and decimal is None and any(map(_DECIMAL_COMMA.fullmatch, parts)):
        if not all(part.startswith("0,") or "," not in part for part in parts):
            raise InputError("--claim: a comma may be a decimal mark here, or part a row; pass --decimal")
    elif decimal == ".":
        are_single = are_single and "," not in text
    if len(parts) == 1 or are_single:
        (entries,) = _numbers([lists.split(text, "--claim", decimal)], decimal)
        return flattened(entries, shape)
    rows = []
    count = 0
    for part in parts:
        rows.append(lists.split(part, "--claim", decimal))
        count += len(rows[-1])
        repeats.check_total(count)
    return flattened(_numbers(rows, decimal), shape)


def _under_headings(row: Sequence[object], columns: Sequence[int], number: int) -> list[object]:
    """One row's entries, each in the column that its heading names."""
    if any(entry is not None for entry in row[len(columns) :]):
        raise InputError(f"row {number} has more claims than there are headings")
    by_position = dict(zip(columns, row, strict=False))
    return [by_position.get(position) for position in range(max(columns) + 1)]


def _arranged(cells: Cells, shape: Shape, decimal: Mark | None) -> list[object]:
    """Every entry, row by row, where its labels put it."""
    labels = cells.labels
    found = positions_of(labels, shape)
    percent = any("%" in text for text in (labels.corner, *labels.columns))
    rows = _numbers(cells.rows, decimal, percent)
    if found.columns:
        rows = [_under_headings(row, found.columns, number) for number, row in enumerate(rows, 1)]
    if found.rows:
        by_position = dict(zip(found.rows, rows, strict=True))
        rows = [by_position.get(position, ()) for position in range(max(found.rows) + 1)]
    # Headings say where the diagonal is.
    entries = _padded(rows, shape.size) if found.columns else _of_rows(rows, shape)
    if not found.is_transposed:
        return entries
    entries += [None] * (shape.size**2 - len(entries))
    return [entry for player in range(shape.size) for entry in entries[player :: shape.size]]


def read(source: str, key: str, shape: Shape, decimal: Mark | None) -> MatrixClaims:
    """The claims in a file: rows of text, with or without a header and labels, or JSON that may hold them as `key`."""
    text = files.read_text(source)
    with files.named(source):
        if not text.lstrip().startswith(("{", "[")):
            return MatrixClaims(_arranged(find_cells(text, shape, decimal), shape, decimal))
        rows, unread = documents.claim_in(exact_json.loads(text), key)
        if isinstance(rows, dict):
            raise InputError(f"it has no {quote(key)}")
        return MatrixClaims(flattened(rows, shape), unread)


def in_columns(columns: Sequence[OtherColumn], shape: Shape, decimal: Mark | None) -> list[object]:
    """The entries in a table's own columns, which are headed by places."""
    rows = list(zip(*(column.cells for column in columns), strict=True))
    return _arranged(Cells(rows, Labels((), [column.heading for column in columns])), shape, decimal)
