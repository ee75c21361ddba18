"""A file of real results: a row for each player, with the event, their chips, their place and their prize."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from icmref.formats import files
from icmref.formats.chip_counts import without_unit
from icmref.formats.columns import amounts_in
from icmref.formats.histories import glance
from icmref.formats.numerals import is_number, tidy
from icmref.formats.sheet import Hints
from icmref.formats.tables import account, delimited, places
from icmref.formats.tables.account import LeftOut
from icmref.formats.tables.header import ROLE_WORDS, STANDINGS, Header, RoleWords, find_header, given_header
from icmref.formats.tables.rows import Layout, Row
from icmref.model.finishes import Finisher, Finishes, Unusable, fault_of, finish_of
from icmref.model.notes import UnreadNote
from icmref.support.errors import InputError
from icmref.support.wording import counted, quote

_EVENT_WORDS = ("event", "tournament", "tourney")
_FINISH_WORDS = ("finish", "finishing", "finished", "final")
# The headings that leave no doubt, in the form that header.py compares.
_SURE_WORDS: RoleWords = {
    "event": [word + ending for word in _EVENT_WORDS for ending in ("", "id", "name", "no", "number")],
    "chips": ROLE_WORDS["chips"],
    "place": [
        *("place", "placing", "placement", "finish", "finished"),
        *(word + ending for word in _FINISH_WORDS for ending in ("place", *STANDINGS)),
    ],
    "prize": [*ROLE_WORDS["prize"], "won", "prizewon", "amountwon", "earning"],
}
# These serve only where no heading above does: beside `finish`, a `rank` is the standing in chips.
_DOUBTFUL_WORDS: RoleWords = {
    "event": ("table", "tableid", "finaltable", "game", "gameid", "id"),
    "place": (*STANDINGS, "result"),
    "prize": ("cash", "money", "paid"),
}
_WANTED = "a header must name the columns event, chips, place and prize, or pass --columns"

# The mark of a tie, as in `T3` or `=3`. Those who tie then repeat a place.
_TIE_MARK = re.compile(r"^(?:T-?|=)(?=[0-9])", re.IGNORECASE)
# pandas writes whole numbers so in a column that has a blank.
_ZERO_DECIMALS = re.compile(r"(?<=[0-9])[.,]0{1,2}(?:e0)?$")
_TOTAL = re.compile(r"\W*(?:grand |sub-?)?(?:totals?|sum)\W*", re.IGNORECASE)


def _has_header(text: str) -> bool:
    return find_header(text, "chips", _SURE_WORDS) is not None


def _text_of(data: bytes, pick: str | None) -> tuple[str, list[str]]:
    """The text of a file or of a workbook's sheet, and any note of which sheet that is."""
    if not glance.is_zip(data):
        return files.decode(data), []
    from icmref.formats import archives
    from icmref.formats.tables import workbook

    archive = archives.opened(data)
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("it is a zip, and no xlsx workbook; unpack it, or save it as CSV")
    archives.check_size(archive, archive.namelist())
    return workbook.picked_sheet(data, pick, _has_header)


def _with_header(text: str, columns: str | None) -> tuple[str, Header]:
    """The text as `delimited.with_header` leaves it, and a header that has all four roles."""
    if not text.strip():
        raise InputError("it is empty")
    if columns:
        given = given_header(text, columns, _SURE_WORDS)
        if missing := [role for role in _SURE_WORDS if role not in given.positions]:
            raise InputError(f"--columns does not name {missing[0]}")
        return text, given

    text, sure = delimited.with_header(text, "chips", _SURE_WORDS)
    if sure is None:
        raise InputError(f"no column is headed chips; {_WANTED}")
    words = {}
    for role, sure_words in _SURE_WORDS.items():
        words[role] = sure_words if role in sure.positions else _DOUBTFUL_WORDS[role]
    header = find_header(text, "chips", words) or sure
    if missing := [role for role in words if role not in header.positions]:
        raise InputError(f"row {header.row.number}: no column is headed {missing[0]}; {_WANTED}")
    return text, header


def _notes_of_columns(header: Header) -> list[str]:
    """Notes of which column was read as what, unless each has its role's own name, and of those that were not read."""
    if header.is_given:
        return []
    notes = []
    if any(header.heading(role).lower() != role for role in header.positions):
        notes.append("read " + ", ".join(f"{role} from {quote(header.heading(role))}" for role in header.positions))
    for position, heading in enumerate(header.row.cells):
        if heading and position not in header.positions.values():
            notes.append(UnreadNote(f"the column {quote(heading)} is not read"))
    return notes


def _what_else(row: Row, layout: Layout) -> str | None:
    """What a row is, if it is no player's."""
    # A spreadsheet's total may add up the places too. Without a place, its label may stand in any column.
    labels = row.cells if layout.is_blank(row, "place") else [layout.cell(row, "event"), layout.cell(row, "place")]
    if any(map(_TOTAL.fullmatch, labels)):
        return "a total"
    first, *others = row.cells
    if not any(others) and not is_number(first):
        return "a remark"
    return None


def _events(rows: Sequence[Row], layout: Layout) -> list[str]:
    """Each row's event. A blank stands for the event above it, as in a sheet that names each only once.

    Names that differ only in case, spacing, a last stop or the encoding of an accent all take the first spelling.
    """
    events: list[str] = []
    spellings: dict[str, str] = {}
    for row in rows:
        event = " ".join(tidy(layout.cell(row, "event")).split())
        if event:
            folded = unicodedata.normalize("NFC", event).casefold().removesuffix(".")
            events.append(spellings.setdefault(folded, event))
        elif events:
            events.append(events[-1])
        else:
            raise InputError(f"row {row.number}, event is empty")
    return events


def _place(row: Row, layout: Layout) -> int | None:
    """The row's place, or None if it has none. Those who share a range of places all take its first."""
    if layout.is_blank(row, "place"):
        return None
    cell = layout.cell(row, "place")
    span = places.span(_ZERO_DECIMALS.sub("", _TIE_MARK.sub("", tidy(cell))))
    if span is None or span[0] < 1:
        raise InputError(f"row {row.number}, place is not a place such as 1 or 1st: {quote(cell)}")
    first, _ = span
    return first


def _finishers(rows: Sequence[Row], layout: Layout) -> list[Finisher]:
    """The player in each row."""
    filled = {role: layout.with_value(rows, role) for role in ("chips", "prize")}
    columns = {role: layout.numbers(filled[role], role) for role in filled}
    likely = delimited.shared_mark(list(columns.values()))

    def by_row(role: str) -> dict[int, Fraction]:
        amounts = amounts_in(columns[role], likely) if filled[role] else []
        return {row.number: amount for row, amount in zip(filled[role], amounts, strict=True)}

    chips = by_row("chips")
    prizes = by_row("prize")
    return [Finisher(row.number, chips.get(row.number), _place(row, layout), prizes.get(row.number)) for row in rows]


def _fault_of_units(players: Sequence[Finisher], in_big_blinds: set[int]) -> str | None:
    """Why these players' stacks cannot be compared, given the rows of the file that count big blinds."""
    rows = [player.row for player in players if player.row in in_big_blinds]
    if 0 < len(rows) < len(players):
        return f"row {rows[0]} counts big blinds, and others count chips"
    return None


def _by_event(rows: Sequence[Row], layout: Layout, notes: list[str]) -> Finishes:
    """The events in the order in which they first appear, wherever their other rows stand."""
    events: dict[str, list[Finisher]] = {}
    for event, player in zip(_events(rows, layout), _finishers(rows, layout), strict=True):
        events.setdefault(event, []).append(player)
    stacks = zip(rows, layout.cells(rows, "chips"), strict=True)
    in_big_blinds = {row.number for row, cell in stacks if without_unit(cell) != cell}

    usable = []
    left_out = []
    for event, players in events.items():
        if fault := fault_of(players) or _fault_of_units(players, in_big_blinds):
            left_out.append(Unusable(event, fault))
        else:
            usable.append(finish_of(event, players))
    return Finishes(usable, left_out, notes)


def parse(data: bytes, hints: Hints) -> Finishes:
    """The results in a file's contents."""
    text, notes = _text_of(data, hints.pick)
    text, header = _with_header(text, hints.columns)
    layout = Layout(header.positions, hints.decimal)
    rows = []
    other_rows = delimited.titles(text, header)
    for row in delimited.body(text, header):
        if what := _what_else(row, layout):
            other_rows.append(LeftOut(row.number, row.text, what))
        else:
            rows.append(row)
    if not rows:
        raise InputError("there are no players under the header")

    notes += [*_notes_of_columns(header), *account.notes_of(other_rows)]
    if unnamed := layout.cells(rows, "event").count(""):
        notes.append(f"a blank event is read as the one above it, in {counted(unnamed, 'row')}")
    return _by_event(rows, layout, notes)


def read(source: str | Path, hints: Hints) -> Finishes:
    """The results in a file, or in standard input for "-". Errors name it."""
    data = files.read_bytes(source)
    with files.named(source):
        return parse(data, hints)
