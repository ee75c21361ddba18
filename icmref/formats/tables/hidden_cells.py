"""The cells of a worksheet that show something and hold nothing: merged ones, and formulas with no saved value.

openpyxl says nothing of either when it reads a sheet row by row, so they are taken from the sheet's XML.
"""

import io
import re
from typing import NamedTuple

from defusedxml.ElementTree import iterparse

from icmref.support.errors import UnsupportedError
from icmref.support.limits import MAX_PLAYERS

# A sheet without either tag is spared the second reading.
_TAGS = re.compile(rb"[<:](?:f[ >/]|mergeCell )")

# A cell's row and column, each counted from 1.
Position = tuple[int, int]


class HiddenCells(NamedTuple):
    """`merged` holds each cell that shows the value of the one above it, and `unsaved` each formula's cell by name."""

    merged: set[Position]
    unsaved: dict[Position, str]


def hidden_cells(xml: bytes) -> HiddenCells:
    """Those of this sheet. A value that is merged across columns is a heading, and stays in the first."""
    from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

    found = HiddenCells(set(), {})
    if not _TAGS.search(xml):
        return found
    merged_count = 0
    for _, element in iterparse(io.BytesIO(xml)):
        tag = element.tag.rpartition("}")[2]
        if tag == "mergeCell":
            column, top, _, bottom = range_boundaries(element.get("ref"))
            merged_count += max(0, bottom - top)
            if merged_count > MAX_PLAYERS:
                raise UnsupportedError(f"there are more than {MAX_PLAYERS:,} merged cells")
            found.merged.update((row, column) for row in range(top + 1, bottom + 1))
        elif tag == "c" and element.find("{*}f") is not None:
            # A formula whose result is empty text has no value either, and says that it is text.
            if element.get("r") and not element.findtext("{*}v") and element.get("t", "n") == "n":
                found.unsaved[coordinate_to_tuple(element.get("r"))] = element.get("r")
        elif tag == "row":
            element.clear()
    return found
