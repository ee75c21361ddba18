"""The sheet in a table of rows and columns: CSV, TSV and the like, as spreadsheets save them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from icmref.formats.columns import amounts_in, claims_in
from icmref.formats.numerals import Column, Mark, is_number, tidy
from icmref.formats.sheet import Hints, OtherColumn, Sheet
from icmref.formats.tables import places, totals
from icmref.formats.tables.header import Header, find_header, given_header, is_title, kind_of_claim
from icmref.formats.tables.rows import Layout, Row, check_row_count, split_rows
from icmref.model.claim import Unjudged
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

    header = find_header(text, needed)
    if header is None and _WIDE_GAP.search(text):
        text = _WIDE_GAP.sub("\t", text)
        header = find_header(text, needed)
    if header is None or is_title(text, header):
        return None
    return _read_table(text, header, hints.decimal)


def _read_table(text: str, header: Header, decimal: Mark | None) -> Sheet:
    check_row_count(text, header.separator, header.row.number, _MAX_ROWS)
    rows = _body(text, header)
    layout = Layout(header.positions, decimal)
    if layout.has("chips"):
        sheet = _read_players(totals.players_without_total(rows, layout), layout, header)
        return replace(sheet, unread=_claims_of_no_player(rows[len(sheet.stacks) :], header))
    return _read_prizes(totals.prizes_without_total(rows, layout), layout)


def _body(text: str, header: Header) -> list[Row]:
    """The rows below the header, less any that repeat it."""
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


def _read_prizes(rows: Sequence[Row], layout: Layout) -> Sheet:
    """The sheet in a table of prizes alone, which its place column puts in order if it has one."""
    paid = layout.filled(rows, "prize")
    prizes = layout.numbers(paid, "prize")
    payouts = amounts_in(prizes, likely=None) if paid else []
    if layout.has("place"):
        payouts = _by_place(payouts, paid, layout)
    return Sheet(stacks=(), payouts=payouts, percent_payouts=_has_percentages(prizes))


def _read_players(rows: Sequence[Row], layout: Layout, header: Header) -> Sheet:
    """The sheet in a table with a row for each player. The prize column lists the payouts, whoever sits in the row."""
    players = _players(rows, layout)
    chips = layout.numbers(players, "chips")
    paid = layout.filled(rows, "prize")
    prizes = layout.numbers(paid, "prize")
    claimers = layout.with_value(players, "claimed")
    claimed = layout.numbers(claimers, "claimed")
    likely = _shared_mark([chips, prizes, claimed])

    stacks = amounts_in(chips, likely)
    payouts = amounts_in(prizes, likely) if paid else []
    if _places_order_the_prizes(payouts, paid, layout):
        payouts = _by_place(payouts, paid, layout)
    claims = claims_in(claimed, likely, payouts, percent="%" in header.heading("claimed"))
    return Sheet(
        stacks=stacks,
        payouts=payouts,
        claims=_claims_by_seat(claims, claimers, players),
        other_columns=_other_columns(players, header),
        names=layout.cells(players, "player"),
        bounties=_bounties(players, layout, likely),
        percent_payouts=_has_percentages(prizes),
        notes=_notes(header),
    )


def _players(rows: Sequence[Row], layout: Layout) -> Sequence[Row]:
    """The rows that have chips. Any below them may only go on with the list of prizes."""
    players = layout.filled(rows, "chips")
    if not players:
        raise InputError("there are no chip counts under the header")
    for row in rows[len(players) :]:
        if layout.cell(row, "player") or not layout.is_blank(row, "claimed"):
            raise InputError(f"row {row.number}, chips is empty; write 0 for a bust, or remove the row")
    for row, name in zip(players, layout.cells(players, "player"), strict=True):
        if totals.SUMMARY.fullmatch(name):
            raise InputError(f"row {row.number}: {quote(name)} looks like no player; remove the row")
    return players


def _shared_mark(columns: Sequence[Column]) -> Mark | None:
    """The decimal mark that some of the columns show and none contradicts."""
    shown = {column.shown_mark for column in columns if column.shown_mark}
    return shown.pop() if len(shown) == 1 else None


def _places_order_the_prizes(prizes: list[Fraction], paid: Sequence[Row], layout: Layout) -> bool:
    """Whether a place column that stands beside chips says which place each prize is for."""
    if not layout.has("place"):
        return False
    labels = layout.cells(paid, "place")
    if not all(places.is_place(tidy(label)) for label in labels):
        return False  # It holds something else, such as positions at the table.
    # Bare numbers beside prizes that already run from first down are the players' ranks or seats.
    bare_numbers = all(label.isdecimal() for label in labels)
    return not (bare_numbers and prizes == sorted(prizes, reverse=True))


def _by_place(prizes: Sequence[Fraction], paid: Sequence[Row], layout: Layout) -> list[Fraction]:
    return places.by_place(layout.cells(paid, "place"), prizes, [row.number for row in paid])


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


def _other_columns(players: Sequence[Row], header: Header) -> list[OtherColumn]:
    """The columns that hold numbers and play no role, but for one that only counts the rows."""
    if header.is_given:
        return []
    others = []
    for position, heading in enumerate(header.row.cells):
        if position in header.positions.values():
            continue
        cells = [row.cell(position) for row in players]
        kind = kind_of_claim(heading)
        counts_rows = kind is None and all(cell == str(number) for number, cell in enumerate(cells, 1))
        if not counts_rows and any(map(is_number, cells)):
            others.append(OtherColumn(heading, cells, kind))
    return others


def _claims_of_no_player(rows: Sequence[Row], header: Header) -> list[Unjudged]:
    """The numbers that these rows, which are below the players, hold in the columns of claims."""
    columns = [position for position, heading in enumerate(header.row.cells) if kind_of_claim(heading)]
    unread = []
    for row in rows:
        if count := sum(is_number(row.cell(position)) for position in columns):
            unread.append(Unjudged(count, f"in row {row.number}, which is a total or has no player"))
    return unread


def _notes(header: Header) -> list[str]:
    """A note of which column was read as what, unless every heading is its role's own name."""
    if all(header.heading(role).lower() == role for role in header.positions):
        return []
    sources = [f"{role} from {quote(header.heading(role))}" for role in header.positions if role != "place"]
    return [f"read {', '.join(sources)}"]
