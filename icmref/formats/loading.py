"""`icmref.load`: the Table or the Spot in a file, for Python."""

import os
from collections.abc import Iterable
from dataclasses import replace

from icmref.formats import reading
from icmref.formats.numerals import Mark
from icmref.formats.sheet import Hints, Sheet
from icmref.model.numbers import Number, amounts
from icmref.model.spot import Spot
from icmref.model.table import Table

FileName = str | os.PathLike[str]


def _with_payouts(sheet: Sheet, payouts: Iterable[Number] | FileName, decimal: Mark | None) -> Sheet:
    if isinstance(payouts, str | os.PathLike):
        return sheet.with_payouts_of(reading.read(os.fspath(payouts), Hints(decimal), "prize"))
    return replace(sheet, payouts=amounts(payouts, "payout"), percent_payouts=False)


def load(
    path: FileName,
    *,
    payouts: Iterable[Number] | FileName | None = None,
    decimal: Mark | None = None,
    columns: str | None = None,
    pick: str | int | None = None,
    decision: str | None = None,
) -> Table | Spot:
    """Read any file that the commands read. It gives a `Spot` if the file has blinds, and otherwise a `Table`.

    `payouts` is a list or another file, and replaces those of this one. `decimal` names the decimal mark, `columns`
    names the columns of a file without a header, and `pick` chooses one hand of a history. There, `decision` may be
    `hero` or a player's name.

    >>> table = load("docs/examples/final-table.csv")
    >>> table.names[0], int(table.stacks[0]), int(table.payouts[0])
    ('Stack 1', 74600000, 8000000)
    """
    sheet = reading.read(os.fspath(path), Hints(decimal, columns, None if pick is None else str(pick)))
    if payouts is not None:
        sheet = _with_payouts(sheet, payouts, decimal)
    sheet = sheet.with_doubts_in_the_answer()
    if decision is not None:
        return sheet.as_spot({"decision": decision})
    if "blinds" in sheet.spot and not sheet.not_a_spot:
        return sheet.as_spot()
    return sheet.table() if sheet.payouts else replace(sheet.table_or_unpaid(), payouts=())
