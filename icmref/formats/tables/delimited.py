"""The sheet in a table of rows and columns: CSV, TSV and the like, as spreadsheets save them."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile

from icmref.formats.chip_counts import BigBlinds, with_units
from icmref.formats.columns import amounts_in, claims_in
from icmref.formats.numerals import Column, Mark, is_number
from icmref.formats.sheet import Hints, OtherColumn, Sheet
from icmref.formats.tables import account, odd_rows
from icmref.formats.tables.account import LeftOut
from icmref.formats.tables.header import (
    ROLE_WORDS,
    Header,
    RoleWords,
    find_header,
    given_header,
    is_title,
    kind_of_claim,
)
from icmref.formats.tables.place_columns import placed
from icmref.formats.tables.rows import Layout, Row, check_row_count, split_rows
from icmref.model.claim import Unjudged
from icmref.model.notes import UnreadNote
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import quote

# A row for each player, and one for their total.
_MAX_ROWS = MAX_PLAYERS + 1
# What parts the columns of a table that is aligned with spaces.
_WIDE_GAP = re.compile(r" {2,}")


def read_delimited(text: str, hints: Hints, needed: str) -> Sheet | None:
    """The sheet in a table whose columns are named, by a header or by --columns, or None if the text is no such table.

    `needed` is the column that the caller is after: "chips" or "prize".
    """
    if hints.columns:
        given = given_header(text, hints.columns)
        if needed not in given.positions:
            raise InputError(f"--columns does not name {needed}")
        return _read_table(text, given, hints.decimal)

    text, header = with_header(text, needed)
    if header is None or is_title(text, header):
        return None
    return _read_table(text, header, hints.decimal)


def with_header(text: str, needed: str, words: RoleWords = ROLE_WORDS) -> tuple[str, Header | None]:
    """The text, with tabs between its columns if spaces align them, and its header if it has one."""
    header = find_header(text, needed, words)
    if header is None and _WIDE_GAP.search(text):
        text = _WIDE_GAP.sub("\t", text)
        header = find_header(text, needed, words)
    return text, header


def _read_table(text: str, header: Header, decimal: Mark | None) -> Sheet:
    rows = body(text, header)
    layout = Layout(header.positions, decimal)
    if layout.has("chips"):
        found = odd_rows.of_players(rows, layout)
        sheet = _read_players(found.kept, layout, header)
        of_players = {row.number for row in found.kept[: len(sheet.stacks)]}
        others = [row for row in rows if row.number not in of_players]
        sheet = replace(sheet, unread=_claims_of_no_player(others, header))
    else:
        found = odd_rows.of_prizes(rows, layout)
        sheet = _read_prizes(found.kept, layout, header)
    left_out = account.notes_of([*titles(text, header), *found.left_out])
    return replace(sheet, notes=[*sheet.notes, *left_out, *account.read_in_doubt(found.doubts)])


def titles(text: str, header: Header) -> list[LeftOut]:
    """The rows above the header, but for the `sep=;` that tells a spreadsheet the separator."""
    above = takewhile(lambda row: row.number < header.row.number, split_rows(text, header.separator))
    return [LeftOut(row.number, row.text, "a title") for row in above if not row.text.startswith("sep=")]


def body(text: str, header: Header) -> list[Row]:
    """The rows below the header, less any that repeat it."""
    check_row_count(text, header.separator, header.row.number, _MAX_ROWS)
    separator = header.separator
    headings = header.row.cells
    width = max(position for position, heading in enumerate(headings) if heading) + 1
    rows = []
    previous = header.row
    for row in split_rows(text, separator):
        if row.number <= header.row.number or row.cells == headings:
            continue
        if any(row.cells[width:]):
            raise InputError(
                f"row {row.number} has more cells than the header; put quotes round a value that holds "
                f"{quote(separator)}, or name the extra column"
            )
        skips_lines = row.number > previous.number + 1
        if skips_lines and any("\n" in cell and separator in cell for cell in row.cells):
            raise InputError(
                f"row {row.number} ends a quote that an earlier row opened, and would swallow the rows between"
            )
        rows.append(row)
        previous = row
        if len(rows) > _MAX_ROWS:
            raise UnsupportedError(f"there are more than {MAX_PLAYERS:,} rows")
    return rows


def _read_prizes(rows: Sequence[Row], layout: Layout, header: Header) -> Sheet:
    """The sheet in a table of prizes alone, which a column of places puts in order if it has one."""
    paid = layout.filled(rows, "prize")
    prizes = layout.numbers(paid, "prize")
    payouts, of_places = placed(amounts_in(prizes, likely=None) if paid else [], paid, header)
    unread = _unread_columns(paid, header, read=[header.positions["prize"], *of_places])
    notes = _notes_of_columns(unread, header)
    return Sheet(stacks=(), payouts=payouts, percent_payouts=_has_percentages(prizes), notes=notes)


def _read_players(rows: Sequence[Row], layout: Layout, header: Header) -> Sheet:
    """The sheet in a table with a row for each player. The prize column lists the payouts, whoever sits in the row."""
    players = _players(rows, layout)
    chips = layout.numbers(players, "chips")
    paid = layout.filled(rows, "prize")
    prizes = layout.numbers(paid, "prize")
    claimers = layout.with_value(players, "claimed")
    claimed = layout.numbers(claimers, "claimed")
    likely = shared_mark([chips, prizes, claimed])

    stacks = with_units(amounts_in(chips, likely), layout.cells(players, "chips"))
    if header.counts_big_blinds:
        stacks = list(map(BigBlinds, stacks))
    payouts, of_places = placed(amounts_in(prizes, likely) if paid else [], paid, header)
    read = [position for role, position in header.positions.items() if role != "place"]
    unread = _unread_columns(players, header, read=[*read, *of_places])
    of_numbers = [position for position, cells in unread.items() if _may_be_claims(position, cells, header)]
    of_text = [position for position in unread if position not in of_numbers]
    claims = claims_in(claimed, likely, payouts, percent="%" in header.heading("claimed"))
    return Sheet(
        stacks=stacks,
        payouts=payouts,
        claims=_claims_by_seat(claims, claimers, players),
        other_columns=[_other_column(header.row.cell(position), unread[position]) for position in of_numbers],
        names=layout.cells(players, "player"),
        bounties=_bounties(players, layout, likely),
        percent_payouts=_has_percentages(prizes),
        notes=[*_notes(header, of_places), *_notes_of_columns(of_text, header)],
    )


def _players(rows: Sequence[Row], layout: Layout) -> Sequence[Row]:
    """The rows that have chips. Any below them may only go on with the list of prizes."""
    players = layout.filled(rows, "chips")
    if not players:
        raise InputError("there are no chip counts under the header")
    for row in rows[len(players) :]:
        if layout.cell(row, "player") or not layout.is_blank(row, "claimed"):
            raise InputError(f"row {row.number}, chips is empty; write 0 for a bust, or remove the row")
    return players


def shared_mark(columns: Sequence[Column]) -> Mark | None:
    """The decimal mark that some of the columns show and none contradicts."""
    shown = {column.shown_mark for column in columns if column.shown_mark}
    return shown.pop() if len(shown) == 1 else None


def _has_percentages(column: Column) -> bool:
    return any("%" in cell for cell in column.cells)


def _claims_by_seat(claims: Sequence[str], claimers: Sequence[Row], players: Sequence[Row]) -> list[str | None]:
    """Each player's claim, or None for a player who has none. The list is empty if nobody has one."""
    if not claims:
        return []
    by_row = {row.number: claim for row, claim in zip(claimers, claims, strict=True)}
    return [by_row.get(row.number) for row in players]


def _bounties(players: Sequence[Row], layout: Layout, likely: Mark | None) -> list[Fraction]:
    """Each player's bounty, where a blank is 0. The list is empty if all are blank."""
    hunted = layout.with_value(players, "bounty")
    if not hunted:
        return []
    bounties = amounts_in(layout.numbers(hunted, "bounty"), likely)
    by_row = {row.number: bounty for row, bounty in zip(hunted, bounties, strict=True)}
    return [by_row.get(row.number, Fraction(0)) for row in players]


def _unread_columns(rows: Sequence[Row], header: Header, read: Collection[int]) -> dict[int, list[str]]:
    """By position, the cells of each column that holds anything and is not read, but for one that counts the rows."""
    if header.is_given:
        return {}
    unread = {}
    for position, heading in enumerate(header.row.cells):
        if position in read:
            continue
        cells = [row.cell(position) for row in rows]
        counts_rows = kind_of_claim(heading) is None and all(
            cell.strip("#.") == str(number) for number, cell in enumerate(cells, 1)
        )
        if any(cells) and not counts_rows:
            unread[position] = cells
    return unread


def _may_be_claims(position: int, cells: Sequence[str], header: Header) -> bool:
    return position != header.positions.get("place") and any(map(is_number, cells))


def _other_column(heading: str, cells: Sequence[str]) -> OtherColumn:
    return OtherColumn(heading, cells, kind_of_claim(heading))


def _notes_of_columns(positions: Iterable[int], header: Header) -> list[str]:
    """A note for each of these columns, that it is not read."""
    headings = {position: header.row.cell(position) for position in positions}
    names = [f"the column {quote(heading)}" if heading else f"column {at + 1}" for at, heading in headings.items()]
    return [UnreadNote(f"{name} is not read") for name in names]


def _claims_of_no_player(rows: Sequence[Row], header: Header) -> list[Unjudged]:
    """The numbers that these rows, which are not those of players, hold in the columns of claims."""
    columns = [position for position, heading in enumerate(header.row.cells) if kind_of_claim(heading)]
    unread = []
    for row in rows:
        if count := sum(is_number(row.cell(position)) for position in columns):
            unread.append(Unjudged(count, f"in row {row.number}, which is a total or has no player"))
    return unread


def _notes(header: Header, of_places: Sequence[int]) -> list[str]:
    """A note of which column was read as what, unless every heading is its role's own name."""
    if all(header.heading(role).lower() == role for role in header.positions):
        return []
    sources = [f"{role} from {quote(header.heading(role))}" for role in header.positions if role != "place"]
    sources += [f"places from {quote(header.row.cell(position))}" for position in of_places]
    return [f"read {', '.join(sources)}"]
