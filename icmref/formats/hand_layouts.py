"""Finding each hand's cell in a calculator's table: in the 13 by 13 grid, under a header, or beside the hand."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from icmref.formats.hand_quantities import Quantities, bare_word
from icmref.formats.lists import BLANKS
from icmref.formats.numerals import is_number, tidy
from icmref.model.cards import CLASSES, RANKS
from icmref.model.hands import parse_hands
from icmref.support.errors import InputError
from icmref.support.wording import quote

_GRID_SIDE = len(RANKS)
_GRID_RANKS = list(reversed(RANKS))
_LONGEST_HAND = len("10h10s")

# The headings of the column of hands, as `bare_word` leaves them.
_HAND_WORDS = {"hand", "hands", "combo", "cards", "holecards"}
# A title may speak of hands too, but seldom in as few words as `hand push fold difference`.
_MOST_WORDS_IN_A_HEADER = 4
_WIDE_GAP = re.compile(r" {2,}")

# From the strongest down. A comma is weaker than all of them, since it may belong to a number.
_SEPARATORS = "\t;|"
_OUTER_BARS = re.compile(r"^ *\||\| *$")
_SIGN_OF_CSV = re.compile(
    r"""
      "                 # a quoted cell
    | ,[ ] | [ ],       # a space beside a comma
    | ^ \S* [^\d\s] ,   # a comma in the first word that follows no digit
    """,
    re.VERBOSE,
)
# A separator is outside quotes if an even number of quotes follows it.
_OUTSIDE_QUOTES = r'(?=(?:[^"]*"[^"]*")*[^"]*$)'

_LIKE_AN_ENTRY = re.compile(
    r"""
    \b
    (?: (?P<rank> [2-9TJQKA] ) (?P=rank)   # a pair
      | [TJQKA] [2-9TJQKA] [so]?           # a hand with a letter in it
      | [2-9]{2} [so]                      # two digits, which are a hand only with s or o
    )
    \+?
    [\s,;:=|"]+                            # what parts it from its value
    [^\w\s]{0,2} \.? \d                    # the start of a number, after any sign and currency
    """,
    re.VERBOSE,
)


class Entry(NamedTuple):
    """A hand, by its usual name, with the text of one value and the row that holds it. The text may be blank.

    `of` is the quantity that its column's heading names, and `heading` is set instead for a column that is not read.
    """

    row: int
    hand: str
    text: str
    of: str | None = None
    heading: str | None = None


class HandTable(NamedTuple):
    """A table's entries, what its title speaks of, if anything, and the count of values in the rows around it."""

    entries: list[Entry]
    title: str | None
    values_outside: int


class _Row(NamedTuple):
    """A line and its cells. Only a row that is `delimited`, by more than spaces, can have an empty cell."""

    number: int
    text: str
    cells: list[str]
    delimited: bool


def find_table(lines: Mapping[int, str], quantities: Quantities) -> HandTable:
    """The table in these lines, which are given by number."""
    rows = [_split(number, line) for number, line in lines.items()]
    entries, others = _entries_and_other_rows(rows, quantities)
    first_row = min((entry.row for entry in entries), default=0)
    title = None
    for row in others:
        # In push/fold, a bare number above the table is no total to raise to.
        if row.number < first_row and not (quantities.is_push_fold and is_number(row.text)):
            title = quantities.spoken_of(row.text) or title
    return HandTable(entries, title, sum(_count_values(row) for row in others if not _heads_a_grid(row)))


def _entries_and_other_rows(rows: Sequence[_Row], quantities: Quantities) -> tuple[list[Entry], Sequence[_Row]]:
    if grid := _grid_rows(rows):
        inside = {row.number for row in grid}
        return list(_in_grid(grid)), [row for row in rows if row.number not in inside]
    first_entry = _first_like_an_entry(rows, quantities)
    header = _header_index(rows[:first_entry], quantities)
    if header is not None:
        return list(_under_header(rows[header], rows[header + 1 :], quantities)), rows[:header]
    for index, row in enumerate(rows):
        first_word = row.cells[0].partition(" ")[0]
        if index == first_entry or _hand_name(first_word):
            return list(_in_pairs(rows[index:])), rows[:index]
    raise InputError("it holds neither rows of a hand and a value, such as AKs 1.56, nor a 13 by 13 grid")


def _heads_a_grid(row: _Row) -> bool:
    """Whether the row ends in the 13 ranks. They must run down from the ace."""
    ranks = [cell.upper().replace("10", "T") for cell in row.cells if cell][-_GRID_SIDE:]
    if sorted(ranks) != sorted(_GRID_RANKS):
        return False
    if ranks != _GRID_RANKS:
        raise InputError(f"row {row.number}: the columns of a grid must run from A down to 2")
    return True


def _count_values(row: _Row) -> int:
    """The values in a row of hands with values, or of numbers after at most a label. Prose holds none."""
    label, *rest = row.cells
    values = [cell for cell in rest if cell not in BLANKS]
    if not all(map(is_number, values)) or not values:
        return len(_LIKE_AN_ENTRY.findall(row.text)) if _LIKE_AN_ENTRY.match(row.text) else 0
    if is_number(label) and label not in _GRID_RANKS and _hand_name(label) is None:
        return 1 + len(values)
    return len(values)


def _separator(line: str) -> str | None:
    """The strongest separator that the line has, or None if only spaces part its cells."""
    for separator in _SEPARATORS:
        if separator in line:
            return separator
    # The comma in `AKs 1,50` is a decimal mark.
    if "," in line and (" " not in line.strip() or _SIGN_OF_CSV.search(line)):
        return ","
    return None


def _split(number: int, line: str) -> _Row:
    """The line as a row. A quoted cell may hold the separator."""
    line = _OUTER_BARS.sub("", line)
    separator = _separator(line)
    parts = re.split(re.escape(separator) + _OUTSIDE_QUOTES, line) if separator else line.split()
    cells = [tidy(part).strip('":') for part in parts]
    return _Row(number, tidy(line), cells, delimited=separator is not None)


def _hand_name(text: str) -> str | None:
    """The usual name of the one class or combo that the text stands for, or None."""
    if len(text) > _LONGEST_HAND:
        return None
    try:
        names = list(parse_hands([text]))
    except InputError:
        return None
    return names[0] if len(names) == 1 else None


def _entry(row: _Row, hand: str, text: str) -> Entry:
    name = _hand_name(hand)
    if name is None:
        raise InputError(f"row {row.number}: {quote(hand)} is not one hand, such as AKs or AsKh")
    return Entry(row.number, name, text)


def _grid_rows(rows: Sequence[_Row]) -> list[_Row]:
    """The rows that look like a grid's, without the ranks that label either all of them or none."""
    labels = [row.cells[0].upper() for row in rows]
    for start in range(len(rows)):
        end = start + _GRID_SIDE
        if labels[start:end] == _GRID_RANKS:
            return [row._replace(cells=row.cells[1:]) for row in rows[start:end]]
    return [row for row in rows if _is_like_a_grid_row(row)]


def _is_like_a_grid_row(row: _Row) -> bool:
    # The first cell may be anything, so that a row with a stray label is refused and not passed over.
    return len(row.cells) >= _GRID_SIDE and all(cell in BLANKS or is_number(cell) for cell in row.cells[1:])


def _in_grid(rows: Sequence[_Row]) -> Iterator[Entry]:
    """The entries of a grid in which aces come first, and suited hands are above the diagonal."""
    if len(rows) != _GRID_SIDE:
        raise InputError(f"a grid has 13 rows of 13 values, and this has {len(rows)} such rows; write - for no value")
    for index, row in enumerate(rows):
        too_long = any(row.cells[_GRID_SIDE:])
        too_short = len(row.cells) < _GRID_SIDE and not row.delimited
        if too_long or too_short:
            rank = _GRID_RANKS[index]
            raise InputError(f"row {row.number} is not 13 values, after the rank {rank} if all rows have one")
        hands = CLASSES[index * _GRID_SIDE : (index + 1) * _GRID_SIDE]
        for hand, cell in zip(hands, row.cells, strict=False):
            yield Entry(row.number, hand, cell)


def _first_like_an_entry(rows: Sequence[_Row], quantities: Quantities) -> int:
    """The index of the first row with something like a hand and a number, or the count of rows if none has."""
    for index, row in enumerate(rows):
        # In `hand,55,200`, the pair is a total to raise to.
        if _LIKE_AN_ENTRY.search(row.text) and not _is_plainly_a_header(row, quantities):
            return index
    return len(rows)


def _headings(row: _Row) -> list[str]:
    """The row's cells as a header's, which may hold single spaces where wider gaps part them."""
    if not row.delimited and "  " in row.text:
        return _WIDE_GAP.split(row.text)
    return row.cells


def _words(row: _Row) -> list[str]:
    return [bare_word(heading) for heading in _headings(row)]


def _names(row: _Row, quantities: Quantities) -> list[str | None]:
    """The action or the difference that each of the row's headings speaks of."""
    return [quantities.spoken_of(heading) for heading in _headings(row)]


def _is_plainly_a_header(row: _Row, quantities: Quantities) -> bool:
    """Whether one heading is that of the hands, and each other speaks of an action or a difference."""
    return bool(_HAND_WORDS.intersection(_words(row))) and _names(row, quantities).count(None) == 1


def _header_index(rows: Sequence[_Row], quantities: Quantities) -> int | None:
    """The index of the last row that names a column of hands, or None if there is none or it is a title."""
    for index in reversed(range(len(rows))):
        row = rows[index]
        words = _words(row)
        if len(row.cells) > 1 and _HAND_WORDS.intersection(words):
            is_header = row.delimited or len(words) <= _MOST_WORDS_IN_A_HEADER or _is_plainly_a_header(row, quantities)
            return index if is_header else None
    return None


def _columns(header: _Row, hand_column: int, quantities: Quantities) -> dict[int, str | None]:
    """The quantity in each column that is read, by position. A lone column may have a name that speaks of none."""
    names = _names(header, quantities)
    columns: dict[int, str | None] = {}
    for position, quantity in enumerate(quantities.of_columns(names)):
        if quantity in columns.values():
            raise InputError(f'row {header.number} does not show which column is the {quantity}; head one "{quantity}"')
        if quantity is not None:
            columns[position] = quantity
    if columns:
        return columns
    if any(names):
        raise InputError(f"row {header.number} names no column that can be judged: {quantities.in_words}")
    named = [position for position, word in enumerate(_words(header)) if word and position != hand_column]
    if len(named) != 1:
        way_out = f'head exactly one column "{quantities.names[0]}"'
        raise InputError(f"row {header.number} does not show which column is which; {way_out}")
    return {named[0]: None}


def _under_header(header: _Row, rows: Sequence[_Row], quantities: Quantities) -> Iterator[Entry]:
    """The entries of rows whose columns the header names. A row that repeats the header is passed over."""
    words = _words(header)
    headings = _headings(header)
    width = len(words)
    hand_column = next(position for position, word in enumerate(words) if word in _HAND_WORDS)
    columns = _columns(header, hand_column, quantities)
    for row in rows:
        if _words(row) == words and _names(row, quantities) == _names(header, quantities):
            continue
        if any(row.cells[width:]) or (len(row.cells) != width and not row.delimited):
            raise InputError(
                f"row {row.number} does not have the header's {width} cells; part them with tabs or semicolons"
            )
        cells = row.cells[:width] + [""] * (width - len(row.cells))
        hand = _entry(row, cells[hand_column], "")
        for position, text in enumerate(cells):
            if position in columns:
                in_percent = "%" in headings[position] and text not in BLANKS
                yield hand._replace(text=text.rstrip("%") + "%" if in_percent else text, of=columns[position])
            elif position != hand_column and is_number(text):
                yield hand._replace(text=text, heading=headings[position])


def _in_pairs(rows: Sequence[_Row]) -> Iterator[Entry]:
    """The entries of rows that hold one or more hands, each followed by its value."""
    for row in rows:
        words = [word.strip(":") for word in " ".join(row.cells).split()]
        hands = words[0::2]
        values = words[1::2]
        # 99 could be a hand or a value, so only a hand with a letter in it shows that a row has several.
        may_be_columns = len(hands) > 1 and all(is_number(hand) for hand in hands[1:])
        if len(hands) != len(values) or may_be_columns:
            raise InputError(
                f"row {row.number} is not one hand and one value; columns need a header such as hand;push;fold, and "
                "decimal commas need semicolons between the cells"
            )
        for hand, text in zip(hands, values, strict=True):
            yield _entry(row, hand, text)
