"""A claimed matrix with a row for each player: typed, in a file of text or JSON, or given from Python."""

import csv
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from icmref.formats import exact_json, files, lists
from icmref.formats.columns import claims_in
from icmref.formats.numerals import Column, Mark, is_number, tidy
from icmref.formats.sheet import OtherColumn
from icmref.formats.tables.header import place_headed
from icmref.model import frames
from icmref.model.numbers import listed
from icmref.support.errors import InputError
from icmref.support.wording import quote

Rows = Sequence[Sequence[object]]

# What calculators print for a player's factor against themselves.
_PLACEHOLDER = re.compile(r"0|-?1|(?:0|-?1)\.0*|nan|None", re.IGNORECASE)
_BETWEEN_ROWS = re.compile(r"\]\s*,?\s*\[|[;\n]")
_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]+%?")
_LETTER_OR_DIGIT = re.compile(r"\w")
_SEPARATORS = "\t;|"
# Stands for the prizes in reading the numbers: entries are small, so 33,929 is no number of thousands.
_ANY_ENTRY = Fraction(1)


class Shape(NamedTuple):
    """What is known of the matrix: its side, the players' names, and whether its diagonal has a meaning."""

    size: int
    names: Sequence[str] = ()
    has_diagonal: bool = True


def is_placeholder(entry: object) -> bool:
    """Whether an entry on the diagonal only fills the space."""
    return entry is None or frames.is_na(entry) or bool(_PLACEHOLDER.fullmatch(str(entry)))


def is_row(value: object) -> bool:
    """Whether an item of a list is itself a list."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _in_rows(entries: Sequence[object], shape: Shape) -> Rows:
    """A flat list as rows. One of bubble factors may leave out the diagonal."""
    width = shape.size
    without_diagonal = not shape.has_diagonal and not all(map(is_placeholder, entries[:: shape.size + 1]))
    if without_diagonal and len(entries) == shape.size * (shape.size - 1):
        width -= 1
    if len(entries) > width and len(entries) % width:
        raise InputError(f"there are {len(entries):,} claims, which are no whole rows of {width:,}; _ skips an entry")
    return [entries[start : start + width] for start in range(0, len(entries), width)]


def flattened(given: object, shape: Shape) -> list[object]:
    """Every entry, row by row, from rows or from a flat list. It is None where a row stops short."""
    items = listed(frames.as_rows(given), "claim")
    rows = [listed(row, "claim") for row in items] if all(map(is_row, items)) else _in_rows(items, shape)
    if len(rows) > shape.size:
        raise InputError(f"there are {len(rows):,} rows of claims for {shape.size:,} players")
    lacks_diagonal = (
        not shape.has_diagonal and all(len(row) == shape.size - 1 for row in rows) and not is_placeholder(rows[0][0])
    )
    entries: list[object] = []
    for seat, row in enumerate(rows):
        if len(row) > shape.size:
            raise InputError(f"row {seat + 1} has {len(row):,} claims for {shape.size:,} players")
        whole = [*row[:seat], None, *row[seat:]] if lacks_diagonal else row
        entries += [*whole, *[None] * (shape.size - len(whole))]
    return entries


def _numbers(rows: Sequence[Sequence[str]], decimal: Mark | None, percent: bool = False) -> Rows:
    """The cells as plain numbers, all of one style, with None for a blank."""
    filled = [(row, at) for row, cells in enumerate(rows) for at, cell in enumerate(cells) if cell not in lists.BLANKS]

    def place(index: int) -> str:
        row, at = filled[index]
        return f"row {row + 1}, claim {at + 1}"

    column = Column.parse([rows[row][at] for row, at in filled], place, decimal)
    read = dict(zip(filled, claims_in(column, ".", [_ANY_ENTRY], percent), strict=True))
    return [[read.get((row, at)) for at in range(len(cells))] for row, cells in enumerate(rows)]


def typed(text: str, shape: Shape, decimal: Mark | None) -> list[object]:
    """The entries of a flag: one list, or rows that are parted by semicolons, line ends or brackets."""
    parts = [part.strip(" \t\r[]") for part in _BETWEEN_ROWS.split(text.strip().removesuffix(";"))]
    are_single = all(is_number(part) or part in lists.BLANKS for part in parts)
    if len(parts) > 1 and are_single and decimal is None and any(map(_DECIMAL_COMMA.fullmatch, parts)):
        if not all(part.startswith("0,") or "," not in part for part in parts):
            raise InputError("--claim: a comma may be a decimal mark here, or part a row; pass --decimal")
    elif decimal == ".":
        are_single = are_single and "," not in text
    if len(parts) == 1 or are_single:
        (entries,) = _numbers([lists.split(text, "--claim", decimal)], decimal)
        return flattened(entries, shape)
    return flattened(_numbers([lists.split(part, "--claim", decimal) for part in parts], decimal), shape)


def _cells(lines: Sequence[str], decimal: Mark | None) -> list[list[str]]:
    """Each line's cells, parted by the strongest separator that every line has, or else by spaces."""
    for separator in _SEPARATORS if decimal == "," else _SEPARATORS + ",":
        if all(separator in line for line in lines):
            rows = csv.reader((line.strip("| ") for line in lines), delimiter=separator, skipinitialspace=True)
            return [[tidy(cell) for cell in row] for row in rows]
    return [tidy(line).split() for line in lines]


def _is_entry(cell: str) -> bool:
    return cell in lists.BLANKS or is_number(cell)


def _without_labels(rows: list[list[str]], shape: Shape) -> list[list[str]]:
    """The rows without the name or the seat that opens each, if they have one. The seats must be in order."""
    labels = [row[0] for row in rows]
    are_seats = labels == [str(seat) for seat in range(1, len(rows) + 1)] and len(rows) > 1
    is_too_wide = all(len(row) > shape.size for row in rows)
    if not are_seats and all(map(_is_entry, labels)) and not (is_too_wide and labels == ["1"]):
        return rows
    for seat, label in enumerate(labels):
        if label in shape.names and label not in shape.names[seat : seat + 1]:
            raise InputError(f"row {seat + 1} is for {quote(label)}, who has another seat; list the rows in seat order")
    return [row[1:] for row in rows]


def _check_header(header: Sequence[str], shape: Shape) -> None:
    """Refuse headings that name the places, or the players, in another order than the one that is assumed."""
    places = [place for heading in header if (place := place_headed(heading))]
    seats = [shape.names.index(heading) + 1 for heading in header if heading and heading in shape.names]
    for numbers in (places, seats):
        if numbers != list(range(1, len(numbers) + 1)):
            raise InputError("the columns must run from the first place, or the first seat, without a gap")


def _from_text(text: str, shape: Shape, decimal: Mark | None) -> Rows:
    lines = [line for line in text.splitlines() if _LETTER_OR_DIGIT.search(line)]
    if not lines:
        raise InputError("it holds no values")
    rows = _cells(lines, decimal)
    first = rows[0]
    counts_columns = first[1:] == [str(number) for number in range(1, len(first))] and not is_number(first[0])
    percent = False
    if len(rows) > 1 and (counts_columns or not all(map(_is_entry, first[1:]))):
        _check_header(first, shape)
        percent = "%" in lines[0]
        rows = rows[1:]
    return _numbers(_without_labels(rows, shape), decimal, percent)


def read(source: str, key: str, shape: Shape, decimal: Mark | None) -> list[object]:
    """The entries of a file: rows of text, with or without a header and labels, or JSON that may hold them as `key`."""
    text = files.read_text(source)
    with files.named(source):
        if text.lstrip().startswith(("{", "[")):
            rows = exact_json.unwrapped(exact_json.loads(text), key)
            if isinstance(rows, dict):
                raise InputError(f"it has no {quote(key)}")
            return flattened(rows, shape)
        return flattened(_from_text(text, shape, decimal), shape)


def in_columns(columns: Sequence[OtherColumn], shape: Shape, decimal: Mark | None) -> list[object]:
    """The entries in a table's own columns, which are headed by places."""
    _check_header([column.heading for column in columns], shape)
    rows = list(zip(*(column.cells for column in columns), strict=True))
    return flattened(_numbers(rows, decimal, percent="%" in columns[0].heading), shape)
