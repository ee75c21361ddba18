"""CSV: cells as long as the limits allow on the way in, and rows that a spreadsheet opens safely on the way out."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from icmref.support.limits import MAX_CELL_LENGTH
from icmref.support.wording import printable

# Rows are encoded this many at a time, to bound the memory.
_ROWS_AT_ONCE = 10_000
# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA_SIGNS = ("=", "+", "-", "@")


def allow_long_cells() -> None:
    """Let the csv module read a cell of MAX_CELL_LENGTH. Its limit is the whole process's, so it is never lowered."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))


def _as_text(text: str) -> str:
    """The text on one line, with an apostrophe before it if a spreadsheet would otherwise compute it."""
    shown = printable(text)
    return f"'{shown}" if shown.lstrip().startswith(_FORMULA_SIGNS) else shown


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if math.isnan(value) else value
    return _as_text(value) if isinstance(value, str) else value


def encoded(rows: Iterable[Mapping[str, object]]) -> Iterator[bytes]:
    """A header and the rows as UTF-8, in pieces. Every row has the same keys in the same order. NaN is left blank."""
    stream = iter(rows)
    has_header = False
    while piece := list(islice(stream, _ROWS_AT_ONCE)):
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        if not has_header:
            writer.writerow(piece[0].keys())
            has_header = True
        writer.writerows(map(_cell, row.values()) for row in piece)
        yield text.getvalue().encode()
