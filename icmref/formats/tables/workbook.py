"""An xlsx workbook's sheets as tab-separated text, so that they are read by the rules for CSV."""

import csv
import io
import re
import warnings
from collections.abc import Callable
from decimal import Decimal
from importlib.util import find_spec
from typing import Any

from defusedxml import DefusedXmlException

from icmref.formats.picking import pick_one
from icmref.formats.tables.hidden_cells import HiddenCells, hidden_cells
from icmref.formats.tables.rows import UNSAVED_FORMULA
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import quote

# One stray cell can make every row thousands of columns wide, so only this many are read.
_MAX_COLUMNS = 64
# Empty rows count too, so there is room for them beside the players.
_MAX_ROWS = MAX_PLAYERS + 50_000

# In a number format, text in quotes or after a backslash is shown as it is, and says nothing of the number.
_LITERAL_TEXT = re.compile(r'"[^"]*"|\\.')
_FIXED_DECIMALS = re.compile(r"\.(?P<zeros>0+)")


def _number_text(value: float, number_format: str) -> str:
    """The number with all its digits, and with the zeros and the percent sign that its format shows."""
    # A format has up to four sections, of which the first is for positive numbers.
    form = _LITERAL_TEXT.sub("", number_format).split(";")[0]
    number = Decimal(repr(value))
    unit = ""
    if "%" in form:
        number = number.scaleb(2)
        unit = "%"
    whole, _, decimals = f"{number.normalize():f}".partition(".")
    if fixed := _FIXED_DECIMALS.search(form):
        decimals = decimals.ljust(len(fixed["zeros"]), "0")
    if not decimals:
        return f"{whole}{unit}"
    # The exponent shows that the point in 1.125 does not mark thousands.
    return f"{whole}.{decimals}e0{unit}"


def _cell_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number_text(value, cell.number_format or "")
    return str(value)


def _as_shown(cells: list[str], number: int, above: list[str], hidden: HiddenCells) -> list[str]:
    """The cells of the row with this number, with those that are merged filled in from the row above."""
    if not hidden.merged and not hidden.unsaved:
        return cells
    # A row that has nothing of its own only makes the one above it taller.
    has_own_cells = any(cells)
    shown = []
    for index, cell in enumerate(cells):
        position = (number, index + 1)
        if position in hidden.unsaved:
            cell = UNSAVED_FORMULA + hidden.unsaved[position]
        elif position in hidden.merged and has_own_cells and index < len(above):
            cell = above[index]
        shown.append(cell)
    return shown


def _sheet_text(sheet: Any) -> str:
    """A line for each row, without the empty cells at its end."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    sheet.reset_dimensions()  # Some writers declare a wrong size, which would cut the table short.
    with sheet._get_source() as source:  # openpyxl has no public way to a sheet's XML.
        hidden = hidden_cells(source.read())
    cells: list[str] = []
    for index, row in enumerate(sheet.iter_rows(max_col=_MAX_COLUMNS)):
        if index > _MAX_ROWS:
            raise UnsupportedError(f"there are more than {MAX_PLAYERS:,} rows")
        cells = _as_shown([_cell_text(cell) for cell in row], index + 1, cells, hidden)
        while cells and not cells[-1]:
            cells.pop()
        writer.writerow(cells)
    return text.getvalue()


def _reason(error: Exception) -> str:
    """Why openpyxl has failed. It reads XML through defusedxml, and wraps some errors in one that says less."""
    cause = error.__cause__ or error
    return "its XML declares entities" if isinstance(cause, DefusedXmlException) else str(cause)


def sheets(data: bytes) -> dict[str, str]:
    """The text of each sheet that holds anything, by name. A formula gives the value that was last saved for it."""
    if not find_spec("openpyxl"):
        raise InputError("xlsx needs the xlsx extra: pip install openpyxl")
    import openpyxl

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles and extensions, which are not read.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            texts = {sheet.title: _sheet_text(sheet) for sheet in book.worksheets}
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML reader meets.
        raise InputError(f"the workbook cannot be read: {_reason(error)}") from None
    return {name: text for name, text in texts.items() if text.strip()}


def picked_sheet(data: bytes, pick: str | None, has_header: Callable[[str], bool]) -> tuple[str, list[str]]:
    """The text of the sheet that is picked, or else of the only one with the header, and a note if there are others."""
    texts = sheets(data)
    headed = [name for name, text in texts.items() if has_header(text)]
    names = headed if headed and not pick else list(texts)
    has_several = len(texts) > 1
    name = pick_one([(name, name) for name in names], pick if has_several else None, "sheet")
    notes = [f"read the sheet {quote(name)}"] if has_several else []
    return texts[name], notes
