"""The cells of a matrix in a file of text, apart from the header and the labels that it may have."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from icmref.formats.lists import BLANKS
from icmref.formats.matrix_labels import Labels, Shape, is_corner, is_label
from icmref.formats.numerals import Mark, is_number, tidy
from icmref.support.csv_files import allow_long_cells
from icmref.support.errors import InputError

_SEPARATORS = "\t;|"
_OUTER_BARS = re.compile(r"^ *\||\| *$")
_WIDE_GAP = re.compile(r" {2,}")
_BETWEEN_CELLS = re.compile(r"[\s,;|]+")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class Cells(NamedTuple):
    """A matrix's entries as text, [row][column], and its labels."""

    rows: Sequence[Sequence[str]]
    labels: Labels


def is_nan(entry: object) -> bool:
    """Whether this is NaN, as a float or as text."""
    return str(entry).lower() == "nan"


def _is_entry(cell: str) -> bool:
    return cell in BLANKS or is_number(cell) or is_nan(cell)


def _skips_a_row(line: str) -> bool:
    """Whether the line is a row of blanks, such as `- - -`, as against an empty line or a rule."""
    return bool(line.strip()) and all(cell in BLANKS for cell in _BETWEEN_CELLS.split(line))


def _cells(lines: Iterable[str], separator: str) -> list[list[str]]:
    """Each line's cells, where quotes may hold the separator."""
    allow_long_cells()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        return [[tidy(cell) for cell in row] for row in reader]
    except csv.Error as error:
        raise InputError(f"row {reader.line_num}: {error}; is a quote left open?") from None


def _split(lines: Sequence[str], decimal: Mark | None) -> list[list[str]]:
    """Each line's cells, parted by the strongest separator that every line has, or else by spaces."""
    for separator in _SEPARATORS if decimal == "," else _SEPARATORS + ",":
        if all(separator in line for line in lines):
            inner = (_OUTER_BARS.sub("", line) for line in lines)
            return _cells(inner, separator)
    # Where wide gaps part all the columns, a label such as `place 1` may hold a space.
    by_gaps = [_WIDE_GAP.split(tidy(line)) for line in lines]
    by_spaces = [tidy(line).split() for line in lines]
    widths = {len(row) for row in by_gaps}
    has_joined_numbers = any(" " in cell and all(map(_is_entry, cell.split())) for row in by_gaps for cell in row)
    return by_gaps if len(widths) == 1 and widths != {1} and not has_joined_numbers else by_spaces


def _rows(text: str, decimal: Mark | None) -> list[list[str]]:
    """Each row's cells. A row of blanks has none, and holds its place so that those below it do not shift."""
    lines = [line for line in text.splitlines() if _LETTER_OR_DIGIT.search(line) or _skips_a_row(line)]
    while lines and _skips_a_row(lines[-1]):
        lines.pop()
    if not lines:
        raise InputError("it holds no values")
    filled = iter(_split([line for line in lines if not _skips_a_row(line)], decimal))
    rows = [[] if _skips_a_row(line) else next(filled) for line in lines]
    # In Markdown, the line under the headings is a rule, be it as short as |-|-|.
    if len(rows) > 2 and not rows[1] and "|" in lines[1] and not all(map(_is_entry, rows[0][1:])):
        del rows[1]
    return rows


def _counts_up(cells: Sequence[str]) -> bool:
    """Whether the cells are 1, 2, 3 and so on, or 0, 1, 2 as pandas writes."""
    return any(list(cells) == [str(first + at) for at in range(len(cells))] for first in (0, 1))


def _has_header(rows: Sequence[Sequence[str]], shape: Shape) -> bool:
    """Whether the first row labels the columns. One that holds a value is never taken to, so that none is lost."""
    if len(rows) < 2 or not rows[0]:
        return False
    corner, *headings = rows[0]
    if not all(map(_is_entry, headings)):
        return all(cell.isdecimal() or not is_number(cell) for cell in headings)
    if not all(cell.isdecimal() for cell in headings):
        return False
    if not headings:
        return not _is_entry(corner) and is_label(corner, shape)
    if corner:
        return is_corner(corner) or (len(rows) > shape.size and _counts_up(rows[0]))
    # A blank and a 1 could be a row of bubble factors.
    return len(headings) > 1 and _counts_up(headings)


def _has_labels(rows: Sequence[Sequence[str]], header: Sequence[str], shape: Shape) -> bool:
    """Whether each of these rows opens with its label."""
    firsts = [row[0] for row in rows]
    if not all(map(_is_entry, firsts)):
        return True
    if header:
        return is_corner(header[0]) or all(len(row) > len(header) for row in rows)
    is_too_wide = all(len(row) > shape.size for row in rows)
    if is_too_wide:
        return all(first.isdecimal() for first in firsts)
    return len(rows) > 1 and firsts == [str(seat) for seat in range(1, len(rows) + 1)]


def _without_empty_end(cells: Sequence[str]) -> list[str]:
    kept = list(cells)
    while kept and not kept[-1]:
        kept.pop()
    return kept


def find_cells(text: str, shape: Shape, decimal: Mark | None) -> Cells:
    """The entries and the labels in this text."""
    rows = _rows(text, decimal)
    header = _without_empty_end(rows.pop(0)) if _has_header(rows, shape) else []
    filled = [row for row in rows if row]
    if not _has_labels(filled, header, shape):
        return Cells(rows, Labels((), header))
    corner = ""
    if header:
        is_narrower = all(len(_without_empty_end(row)) > len(header) for row in filled)
        if is_corner(header[0]) or not (is_narrower or is_label(header[0], shape)):
            corner, *header = header
    # Among labelled rows, one of blanks has no place to hold, unless the labels say nothing of the order.
    if len(filled) < len(rows) and not all(is_label(row[0], shape) for row in filled):
        raise InputError("a row of blanks has no label, and the others have; give it one, or remove it")
    return Cells([row[1:] for row in filled], Labels([row[0] for row in filled], header, corner))
