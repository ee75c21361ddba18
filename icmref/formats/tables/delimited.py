"""Tables of rows and columns: CSV, TSV and the like, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import compress, islice
from typing import NamedTuple

from icmref.formats.lists import BLANKS
from icmref.formats.numerals import Column, Mark, is_fragment, is_number, tidy
from icmref.formats.sheet import Hints, Sheet, amounts_in, claims_in
from icmref.formats.tables import places
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import quote

# Header words for each column.
_HEADERS = {
    "player": ("player", "playername", "name", "nickname", "nick"),
    "chips": ("chip", "chipcount", "stack", "chipstack", "stacksize"),
    "prize": ("prize", "payout", "prizemoney", "winning", "amount"),
    "place": ("place", "finish", "placing", "position", "rank"),
    "bounty": ("bounty", "bountie", "bountyvalue", "bountyamount", "ko"),
    "claimed": ("claimed", "claim", "claimedequity", "icm", "icmvalue", "icmequity", "equity", "ev"),
}
_SEPARATORS = ",;\t|"
_TITLE_ROWS = 50
_SCALE = re.compile(r"\b(k|m|000s?|thousands?|millions?)\b", re.IGNORECASE)
SUMMARY = re.compile(
    r"(grand )?(totals?|sum|average|avg\.?|median)( (chips?|stack|pool|prizes?|in play))*:?"
    r"|chips in play|blinds?|antes?|prize ?pool|(players|entries)( left| remaining)?",
    re.IGNORECASE,
)
TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|totale|totaal|итого):?", re.IGNORECASE)


class _Row(NamedTuple):
    number: int
    cells: Sequence[str]

    def cell(self, index: int | None) -> str:
        return "" if index is None or index >= len(self.cells) else self.cells[index]


def _rows(text: str, separator: str) -> Iterator[_Row]:
    """The rows that hold anything, but for the rules of a Markdown table."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if "".join(cells).strip(" \t-:=\xa0"):
                yield _Row(reader.line_num, [cell.strip() for cell in cells])
    except csv.Error as error:
        raise InputError(f"row {reader.line_num}: {error}; is a quote left open?") from None


def _word(header: str) -> str:
    """`Chip Counts ($)` -> `chipcount`."""
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]", "", tidy(header[:100]).lower()).removesuffix("s")


def _columns(header: _Row) -> dict[str, int]:
    """The position of each column that the header names."""
    columns = {}
    for role, words in _HEADERS.items():
        found = [at for at, cell in enumerate(header.cells) if _word(cell) in words]
        # `stack` wins over `stack (bb)` and `chips %`, and then the column's own name over its other names.
        found = [at for at in found if not re.search(r"[(\[%]", header.cells[at])] or found
        found = [at for at in found if header.cells[at].lower() == role] or found
        if len(found) > 1 and role not in ("player", "place"):
            raise InputError(f"row {header.number}: columns {found[0] + 1} and {found[1] + 1} could both be {role}")
        if found and role in ("prize", "claimed", "bounty") and _SCALE.search(header.cells[found[0]]):
            raise InputError(
                f"row {header.number}: {quote(header.cells[found[0]])} has a scale; write 50k in the cells"
            )
        if found:
            columns[role] = found[0]
    return columns


def find_header(text: str, needed: str) -> tuple[str, _Row, dict[str, int]] | None:
    """The separator and the row that name the most columns, `needed` among them."""
    head = "\n".join(text.split("\n", 4 * _TITLE_ROWS)[: 4 * _TITLE_ROWS])
    found = [
        (separator, row, columns)
        for separator in _SEPARATORS
        for row in islice(_rows(head, separator), _TITLE_ROWS)
        if needed in (columns := _columns(row)) and not any(map(is_number, row.cells))
    ]
    # A lone column has no separator, and reading it by tabs leaves its commas alone.
    return max(found, key=lambda entry: (len(entry[2]), len(entry[1].cells), entry[0] == "\t"), default=None)


def _given_header(text: str, names: str) -> tuple[str, _Row, dict[str, int]]:
    """The header that --columns stands in for."""
    header = _Row(0, [name.strip() or "_" for name in names.split(",")])
    if unknown := [name for name in header.cells if name not in (*_HEADERS, "_")]:
        raise InputError(f"--columns: {quote(unknown[0])} is not one of {', '.join(_HEADERS)} and _")
    for separator in "\t|;, ":
        if any(len(row.cells) == len(header.cells) for row in islice(_rows(text, separator), 1)):
            return separator, header, _columns(header)
    raise InputError(f"--columns names {len(header.cells)} columns, and the first row has another number")


def _body(text: str, separator: str, header: _Row) -> list[_Row]:
    rows, last = [], header.number
    width = max(index for index, cell in enumerate(header.cells) if cell) + 1
    for row in _rows(text, separator):
        if row.number <= header.number or row.cells == header.cells:
            continue
        if any(row.cells[width:]):
            raise InputError(
                f"row {row.number} has more cells than the header; put quotes round a value that holds "
                f"{quote(separator)}, or name the extra column"
            )
        if row.number > last + 1 and any("\n" in cell and separator in cell for cell in row.cells):
            raise InputError(
                f"row {row.number} ends a quote that an earlier row opened, and would swallow the rows between"
            )
        rows.append(row)
        last = row.number
        if len(rows) > MAX_PLAYERS + 1:
            raise UnsupportedError(f"there are more than {MAX_PLAYERS:,} rows")
    return rows


def _column(rows: Sequence[_Row], at: int | None, role: str, decimal: Mark | None) -> Column:
    cells = [row.cell(at) for row in rows]
    if row := next(compress(rows, map(is_fragment, cells)), None):
        raise InputError(
            f"row {row.number}, {role}: {quote(row.cell(at))} looks like the end of a number; put quotes round "
            "numbers that hold commas"
        )
    return Column.parse(cells, lambda index: f"row {rows[index].number}, {role}", decimal)


def _filled(rows: Sequence[_Row], at: int | None, role: str) -> Sequence[_Row]:
    """The rows down to the last with a value in this column. A gap above it would shift the values below."""
    empty = [row.cell(at) in BLANKS for row in rows]
    count = empty.index(True) if True in empty else len(rows)
    if not all(empty[count:]):
        raise InputError(f"row {rows[count].number}, {role} is empty; write 0 if there is none")
    return rows[:count]


def _sums_up(rows: Sequence[_Row], at: int | None, role: str, decimal: Mark | None) -> bool:
    """Whether the last row's value in this column is the sum of those above."""
    *body, last = rows
    if last.cell(at) in BLANKS:
        return False
    *values, total = amounts_in(_column([*_filled(body, at, role), last], at, role, decimal), ",")
    return total == sum(values)


def _without_total(rows: list[_Row], at: dict[str, int], decimal: Mark | None) -> list[_Row]:
    """Drop a totals row. A real player can hold the sum of the others' chips, so that alone does not show one."""
    if len(rows) < 2:
        return rows
    *body, last = rows
    if any(TOTAL.fullmatch(cell) for cell in last.cells):
        if last.cell(at["chips"]) in BLANKS or _sums_up(rows, at["chips"], "chips", decimal):
            return body
        raise InputError(f"row {last.number}: the total is not the sum of the chips above it; mend or remove the row")
    if [cell for cell in last.cells if cell] == [last.cell(at.get("prize"))]:
        paid = [row for row in body if row.cell(at["prize"]) not in BLANKS]
        return body if len(paid) > 1 and _sums_up([*paid, last], at["prize"], "prize", decimal) else rows
    unnamed = body[0].cell(at.get("player")) and not last.cell(at.get("player"))
    hinted = unnamed or any(TOTAL.fullmatch(word) for cell in last.cells for word in cell.split())
    if hinted or (len(body) > 1 and _sums_up(rows, at.get("prize"), "prize", decimal)):
        return body if _sums_up(rows, at["chips"], "chips", decimal) else rows
    return rows


def _payouts(
    rows: Sequence[_Row], at: dict[str, int], prize: Column, likely: Mark | None, strict: bool
) -> list[Fraction]:
    """By the place column, if any. Beside chips, one that holds no places is something else, such as seats."""
    prizes, paid = amounts_in(prize, likely) if prize.cells else [], rows[: len(prize.cells)]
    labels = [row.cell(at.get("place")) for row in paid]
    if "place" not in at or not (strict or all(places.PLACES.fullmatch(tidy(label)) for label in labels)):
        return prizes
    if not strict and all(map(str.isdecimal, labels)) and prizes == sorted(prizes, reverse=True):
        return prizes  # Already from first down, so the numbers are the players' ranks or seats.
    return places.by_place(labels, prizes, [row.number for row in paid])


def _is_title(text: str, separator: str, header: _Row) -> bool:
    """A lone word such as "Payouts" above labelled lines is a title, and not a header."""
    below = next((row for row in _rows(text, separator) if row.number > header.number), None)
    if len(header.cells) > 1 or not header.number or below is None:
        return False
    return len(below.cells) > 1 or (bool(re.search("[ ,:;]", below.cells[0])) and not is_number(below.cells[0]))


def read_delimited(text: str, hints: Hints, needed: str) -> Sheet | None:
    """A table whose columns are named, or None. The prize column lists the payouts, whoever sits in the row."""
    found = _given_header(text, hints.columns) if hints.columns else find_header(text, needed)
    if not found and (aligned := re.sub(r" {2,}", "\t", text)) != text:
        found, text = find_header(aligned, needed), aligned
    if not found or _is_title(text, *found[:2]):
        return None
    (separator, header, at), decimal = found, hints.decimal
    if needed not in at:
        raise InputError(f"--columns does not name {needed}")
    rows = _body(text, separator, header)
    if "chips" not in at:
        rows = rows[: len(rows) - bool(rows and any(map(TOTAL.fullmatch, rows[-1].cells)))]
        if len(rows) > 2 and not rows[-1].cell(at.get("place")) and _sums_up(rows, at["prize"], "prize", decimal):
            raise InputError(f"row {rows[-1].number} is the sum of the prizes above it; call it Total, or remove it")
        prizes = _column(_filled(rows, at["prize"], "prize"), at["prize"], "prize", decimal)
        return Sheet((), _payouts(rows, at, prizes, None, strict=True), percent_payouts="%" in "".join(prizes.cells))
    rows = _without_total(rows, at, decimal)
    players = _filled(rows, at["chips"], "chips")
    if not players:
        raise InputError("there are no chip counts under the header")
    for row in rows[len(players) :]:
        if row.cell(at.get("player")) or row.cell(at.get("claimed")) not in BLANKS:
            raise InputError(f"row {row.number}, chips is empty; write 0 for a bust, or remove the row")
    for row in players:
        if SUMMARY.fullmatch(row.cell(at.get("player"))):
            raise InputError(f"row {row.number}: {quote(row.cell(at['player']))} looks like no player; remove the row")
    claimers = [row for row in players if row.cell(at.get("claimed")) not in BLANKS]
    chips = _column(players, at["chips"], "chips", decimal)
    prize = _column(_filled(rows, at.get("prize"), "prize"), at.get("prize"), "prize", decimal)
    claimed = _column(claimers, at.get("claimed"), "claimed", decimal)
    marks = {column.shown_mark for column in (chips, prize, claimed)} - {None}
    likely = marks.pop() if len(marks) == 1 else None
    stacks, payouts = amounts_in(chips, likely), _payouts(rows, at, prize, likely, strict=False)
    percent = "%" in header.cell(at.get("claimed"))
    values = claims_in(claimed, likely, payouts, percent)
    claims = dict(zip((row.number for row in claimers), values, strict=True))
    names = [row.cell(at.get("player")) for row in players]
    hunted = [row for row in players if row.cell(at.get("bounty")) not in BLANKS]
    heads = amounts_in(_column(hunted, at["bounty"], "bounty", decimal), likely) if hunted else []
    by_row = dict(zip((row.number for row in hunted), heads, strict=True))
    bounties = [by_row.get(row.number, Fraction(0)) for row in players] if hunted else []
    used = ", ".join(f"{role} from {quote(header.cells[column])}" for role, column in at.items() if role != "place")
    plain = all(header.cells[column].lower() == role for role, column in at.items())
    claimed_values = [claims.get(row.number) for row in players] if claims else []
    return Sheet(
        stacks,
        payouts,
        claimed_values,
        names,
        bounties=bounties,
        percent_payouts="%" in "".join(prize.cells),
        notes=[f"read {used}"] * (not plain),
    )
