"""An xlsx workbook's sheets as tab-separated text, so that they are read by the rules for CSV."""

import csv
import io
import re
import warnings
from decimal import Decimal
from importlib.util import find_spec
from typing import Any

from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS

_MAX_COLUMNS = 64


def _cell_text(cell: Any) -> str:
    """A number keeps the zeros that its format shows, and is marked so that its point cannot be taken for thousands."""
    if isinstance(cell.value, bool) or not isinstance(cell.value, int | float):
        return "" if cell.value is None else str(cell.value)
    form = re.sub(r'"[^"]*"|\\.', "", cell.number_format or "").split(";")[0]
    whole, _, part = f"{Decimal(repr(cell.value)).scaleb(2 * ('%' in form)).normalize():f}".partition(".")
    part = part.ljust(len(shown[1]) if (shown := re.search(r"\.(0+)", form)) else 0, "0")
    return (f"{whole}.{part}e0" if part else whole) + "%" * ("%" in form)


def _sheet_text(sheet: Any) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    sheet.reset_dimensions()  # Some writers declare a wrong size, which would cut the table short.
    for number, row in enumerate(sheet.iter_rows(max_col=_MAX_COLUMNS)):
        if number > MAX_PLAYERS + 50_000:
            raise UnsupportedError(f"there are more than {MAX_PLAYERS:,} rows")
        cells = list(map(_cell_text, row))
        writer.writerow(cells[: max((at for at, cell in enumerate(cells, 1) if cell), default=0)])
    return text.getvalue()


def sheets(data: bytes) -> dict[str, str]:
    """Each sheet that holds anything, by name. A formula gives the value that was last saved for it."""
    if not find_spec("openpyxl"):
        raise InputError("xlsx needs the xlsx extra: pip install openpyxl")
    import openpyxl

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            texts = {sheet.title: _sheet_text(sheet) for sheet in book.worksheets}
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML reader meets.
        raise InputError(f"the workbook cannot be read: {error}") from None
    return {name: text for name, text in texts.items() if text.strip()}
