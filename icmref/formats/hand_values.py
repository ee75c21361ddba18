"""A push/fold calculator's table: a number for each hand, as rows or as the 13 by 13 grid."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from icmref.formats import exact_json, files
from icmref.formats.lists import BLANKS
from icmref.formats.numerals import Column, Mark, is_number, tidy
from icmref.formats.sheet import claims_in
from icmref.model.cards import CLASSES, RANKS
from icmref.model.hands import parse_hands
from icmref.support import progress
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote

# Every combo on a line of its own, with room to spare.
_MAX_LINES, _MAX_CHARACTERS = 3000, 1_000_000
_RANK_ROW, _SIDE = list(reversed(RANKS)), len(RANKS)
_HAND_WORDS = {"hand", "hands", "combo", "cards", "holecards"}
# Header words for each quantity, without case, spaces, marks or units.
_HEADERS = {
    "push": r"(ev)?(push|shove|call|allin)(ev)?",
    "fold": r"(ev)?fold(ev)?",
    "difference": r"(ev)?(diff|difference|delta|pushminusfold)(ev)?",
}
_LIKE_AN_ENTRY = re.compile(r"\b(([2-9TJQKA])\2|[TJQKA][2-9TJQKA][so]?|[2-9]{2}[so])\+?[\s,;:=|\"]+[^\w\s]{0,2}\.?\d")


class _Row(NamedTuple):
    """Only a row that is `delimited`, by more than spaces, can have an empty cell."""

    number: int
    text: str
    cells: list[str]
    delimited: bool


class _Value(NamedTuple):
    row: int
    hand: str
    text: str


def _row(number: int, line: str) -> _Row:
    """Parted by the strongest separator that the line has. A quoted cell may hold a comma."""
    line = re.sub(r"^ *\||\| *$", "", line)
    separator = next((mark for mark in "\t;|" if mark in line), None)
    if separator is None and "," in line and (" " not in line.strip() or re.search(r'"|, | ,|^\S*[^\d\s],', line)):
        separator = ","
    parts = re.split(rf'{re.escape(separator)}(?=(?:[^"]*"[^"]*")*[^"]*$)', line) if separator else line.split()
    return _Row(number, tidy(line), [tidy(part).strip('":') for part in parts], separator is not None)


def _hand(text: str) -> str | None:
    with suppress(InputError):
        name, *others = parse_hands([text] if len(text) <= len("10h10s") else [""])
        return None if others else name
    return None


def _value(row: int, hand: str, text: str) -> _Value:
    if not (name := _hand(hand)):
        raise InputError(f"row {row}: {quote(hand)} is not one hand, such as AKs or AsKh")
    return _Value(row, name, text)


def _grid_rows(rows: Sequence[_Row]) -> list[_Row]:
    """The rows of a grid, without the ranks that label all of them or none."""
    firsts = [row.cells[0].upper() for row in rows]
    for start in range(len(rows)):
        if firsts[start : start + _SIDE] == _RANK_ROW:
            return [row._replace(cells=row.cells[1:]) for row in rows[start : start + _SIDE]]
    return [
        row
        for row in rows
        if len(row.cells) >= _SIDE and all(cell in BLANKS or is_number(cell) for cell in row.cells[1:])
    ]


def _in_grid(rows: Sequence[_Row]) -> Iterator[_Value]:
    """Aces come first, and suited hands are above the diagonal."""
    if len(rows) != _SIDE:
        raise InputError(f"a grid has 13 rows of 13 values, and this has {len(rows)} such rows; write - for no value")
    for at, row in enumerate(rows):
        if any(row.cells[_SIDE:]) or (len(row.cells) < _SIDE and not row.delimited):
            raise InputError(f"row {row.number} is not 13 values, after the rank {_RANK_ROW[at]} if all rows have one")
        yield from (_Value(row.number, *pair) for pair in zip(CLASSES[_SIDE * at :], row.cells[:_SIDE], strict=False))


def _titles(row: _Row) -> list[str]:
    """A header's cells, which may hold single spaces where wider ones part them."""
    return re.split(" {2,}", row.text) if not row.delimited and "  " in row.text else row.cells


def _words(row: _Row) -> list[str]:
    return [re.sub(r"\((?!push|fold|call).*\)|[\W_]", "", cell.lower()) for cell in _titles(row)]


def _chosen_column(header: _Row, hand_at: int, of: str) -> int:
    words = _words(header)
    named = {key: [at for at, word in enumerate(words) if re.fullmatch(form, word)] for key, form in _HEADERS.items()}
    # A lone column of values needs no name.
    found = named[of] if any(named.values()) else [at for at, word in enumerate(words) if word and at != hand_at]
    others = [key for key, columns in named.items() if len(columns) == 1 and key != of]
    if len(found) != 1:
        way_out = f"pass --of {others[0]}" if others else f'head exactly one column "{of}"'
        raise InputError(f"row {header.number} does not show which column is the {of}; {way_out}")
    for other in others:
        progress.remark(f"Note: the {other} column is not checked; --of {other} checks it.")
    return found[0]


def _by_column(header: _Row, rows: Sequence[_Row], of: str) -> Iterator[_Value]:
    words = _words(header)
    hand_at = next(at for at, word in enumerate(words) if word in _HAND_WORDS)
    at = _chosen_column(header, hand_at, of)
    for row in (row for row in rows if _words(row) != words):
        if any(row.cells[len(words) :]) or (len(row.cells) != len(words) and not row.delimited):
            raise InputError(
                f"row {row.number} does not have the header's {len(words)} cells; part them with tabs or semicolons"
            )
        cells = row.cells + [""] * len(words)
        percent = "%" in _titles(header)[at] and cells[at] not in BLANKS
        yield _value(row.number, cells[hand_at], cells[at].rstrip("%") + "%" if percent else cells[at])


def _in_pairs(rows: Sequence[_Row]) -> Iterator[_Value]:
    """Each row holds one or more hands, each followed by its value."""
    for row in rows:
        words = [word.strip(":") for cell in row.cells for word in cell.split()]
        # 99 could be a hand or a value, so only a hand with a letter in it shows that a row has several.
        if len(words) % 2 or (len(words) > 2 and all(map(is_number, words[2::2]))):
            raise InputError(
                f"row {row.number} is not one hand and one value; columns need a header such as hand;push;fold, and "
                "decimal commas need semicolons between the cells"
            )
        yield from (_value(row.number, hand, text) for hand, text in zip(words[::2], words[1::2], strict=True))


def _values(rows: Sequence[_Row], of: str) -> Iterator[_Value]:
    if grid := _grid_rows(rows):
        return _in_grid(grid)
    first = next((at for at, row in enumerate(rows) if _LIKE_AN_ENTRY.search(row.text)), len(rows))
    headers = [at for at, row in enumerate(rows[:first]) if len(row.cells) > 1 and _HAND_WORDS & set(_words(row))]
    # A title may speak of hands too, but seldom has a cell for each column.
    if headers and (rows[headers[-1]].delimited or len(_words(rows[headers[-1]])) <= len(_HEADERS) + 1):
        return _by_column(rows[headers[-1]], rows[headers[-1] + 1 :], of)
    starts = [at for at, row in enumerate(rows) if at == first or _hand(row.cells[0].partition(" ")[0])]
    if not starts:
        raise InputError("it holds neither rows of a hand and a value, such as AKs 1.56, nor a 13 by 13 grid")
    return _in_pairs(rows[starts[0] :])


def _from_text(text: str, of: str, decimal: Mark | None, ceiling: Sequence[Fraction]) -> dict[str, object]:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if re.search(r"\w", line)]
    if len(lines) > _MAX_LINES or any(len(line) > _MAX_LINES for _, line in lines):
        raise UnsupportedError(f"a table of hands has at most {_MAX_LINES:,} rows, and as many characters in each")
    values = [value for value in _values([_row(*line) for line in lines], of) if value.text not in BLANKS]
    if not values:
        raise InputError("it holds no values")
    cells = Column.parse([each.text for each in values], lambda at: f"row {values[at].row}, {values[at].hand}", decimal)
    claims: dict[str, object] = {}
    for value, number in zip(values, claims_in(cells, ".", ceiling), strict=True):
        if value.hand in claims:
            raise InputError(f"row {value.row}: {value.hand} is listed twice")
        claims[value.hand] = number
    return claims


def read_hand_values(source: str, of: str, decimal: Mark | None, ceiling: Sequence[Fraction]) -> dict[str, object]:
    """Each hand's claim as text. `of` picks among columns. JSON maps hands to values, or is a `pushfold` result.

    `ceiling` is the prizes or the chips, which show that 44,296 is no number of thousands.
    """
    text = files.read_text(source)
    with files.named(source):
        if len(text) > _MAX_CHARACTERS:
            raise UnsupportedError(f"a table of hands has at most {_MAX_CHARACTERS:,} characters")
        if not text.lstrip().startswith("{"):
            return _from_text(text, of, decimal, ceiling)
        document = exact_json.unwrapped(exact_json.loads(text), "hands")
        if not isinstance(document, dict):
            raise InputError('"hands" must map hands to values')
        if missing := [hand for hand, value in document.items() if isinstance(value, dict) and of not in value]:
            raise InputError(f"{quote(missing[0])} has no {of}; --of names what is claimed")
        return {hand: value[of] if isinstance(value, dict) else value for hand, value in document.items()}
