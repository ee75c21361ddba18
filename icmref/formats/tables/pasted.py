"""Lists pasted from a page, with a label and one number on each line: `Ada Finch – 97,250,000`, `1st $500`."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from icmref.formats import lists
from icmref.formats.numerals import Column, Mark, is_number, tidy
from icmref.formats.sheet import Sheet, amounts_in
from icmref.formats.tables import places
from icmref.formats.tables.delimited import SUMMARY, TOTAL
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import quote

_LONGEST_LINE, _LONGEST_NUMBER = 400, 80
_BULLET = re.compile(r"[-*•·]\s+")
_RANK = re.compile(r"(?:seat\s*[0-9]+\s*[:.-]|[0-9]+[.):])\s+(?=\D)", re.IGNORECASE)
_BLINDS_AFTER = re.compile(r"\s*\([0-9.,]+\s*(?:bbs?|big blinds?)\)$", re.IGNORECASE)
# What may stand between a label and its number. A comma does only after a label that does not end in a digit.
_BREAK = re.compile(r"\s*[:=|;\t]\s*|\s+[-—]\s+|\s*—\s*|(?<=\D),\s*|,\s+|\s+")
_WORD_BREAK = re.compile(r"[\s;|:]+|,(?![0-9]{3}(?![0-9]))")
_TWO_CELLS = re.compile(r"[0-9]{4,},[0-9]+|[0-9]+,[0-9]{1,2}")
_TITLE = re.compile(r"\b(day|level|table|final|event|counts?|payouts?|prizes?|tournament|hand)\b", re.IGNORECASE)


class _Line(NamedTuple):
    row: int
    label: str
    mark: str | None  # What parts the label from the number; None if there is no number.
    value: str


def _split(row: int, text: str, by_place: bool) -> _Line:
    """At the first break that leaves a number after it."""
    if len(text) > _LONGEST_LINE:
        raise InputError(f"row {row} is longer than {_LONGEST_LINE} characters, and no header names the columns")
    line = _BLINDS_AFTER.sub("", tidy(text)) if text.endswith(")") else tidy(text)
    line = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
    if is_number(line):
        return _Line(row, "", "", line)
    line = line[rank.end() :] if not by_place and (rank := _RANK.match(line)) else line
    for gap in _BREAK.finditer(line, max(0, len(line) - _LONGEST_NUMBER)):
        value = line[gap.end() :]
        if is_number(value) and not value.startswith("- "):
            return _Line(row, line[: gap.start()], gap[0].strip(" ") or ("  " if len(gap[0]) > 1 else " "), value)
    return _Line(row, line, None, "")


def _is_title(line: _Line, following: _Line, usual: str | None) -> bool:
    """A line that holds a number, as `Day 7` does, could be an entry, so it must also stand apart from the list."""
    if line.mark and places.PLACES.fullmatch(line.label):
        return False
    apart, worded = following.row > line.row + 1, bool(_TITLE.search(line.label))
    odd = line.mark is None or (line.mark == " " and usual not in (" ", "  "))
    if line.mark is None and not re.search("[0-9]", line.label):
        return True
    if apart + worded + odd >= 2:
        return True
    if worded or odd:
        raise InputError(
            f"row {line.row}: {quote(line.label)} could be a title or an entry; a title needs a blank line after it"
        )
    return False


def _lines(text: str, by_place: bool) -> tuple[list[_Line], list[str]]:
    """The lines of the list, and notes on those above it that were taken for a title."""
    rows = [(row, line.strip()) for row, line in enumerate(text.split("\n"), 1) if line.strip(" \t`-=")]
    if len(rows) > MAX_PLAYERS + 10:
        raise UnsupportedError(f"there are more than {MAX_PLAYERS:,} rows")
    lines = [_split(row, line, by_place) for row, line in rows]
    marks = Counter(line.mark for line in reversed(lines) if line.mark is not None)
    usual, start = max(marks, key=marks.__getitem__, default=None), 0
    while start < len(lines) - 1 and _is_title(lines[start], lines[start + 1], usual):
        start += 1
    for line in lines[start:]:
        if line.mark is None:
            raise InputError(
                f'row {line.row}: {quote(line.label)} does not end in a number, and no header row names "chips"'
            )
    return lines[start:], [f"row {row}, {quote(line)}, was taken for a title" for row, line in rows[:start]]


def _amounts(lines: Sequence[_Line], noun: str, decimal: Mark | None) -> list[Fraction]:
    column = Column.parse([line.value for line in lines], lambda index: f"row {lines[index].row}, {noun}", decimal)
    return amounts_in(column, None)


def _without_total(lines: list[_Line], values: list[Fraction]) -> tuple[list[_Line], list[Fraction]]:
    label = lines[-1].label
    if len(lines) > 1 and any(TOTAL.fullmatch(word) for word in label.split()) and values[-1] == sum(values[:-1]):
        return lines[:-1], values[:-1]
    if TOTAL.fullmatch(label):
        raise InputError(f"row {lines[-1].row}: the total is not the sum of the rows above it; mend or remove the row")
    return lines, values


def _check_one_number(line: _Line, rows: int, decimal: Mark | None) -> None:
    """Refuse a line that may hold two numbers."""
    if SUMMARY.fullmatch(line.label) or "/" in line.value:
        raise InputError(f"row {line.row}: {quote(line.label)} looks like no player; remove the row")
    # A name may hold a seat or a count, as `Player 2` does, and before a colon any plain number.
    words = _WORD_BREAK.split(line.label)
    named = line.mark == ":" and ":" not in line.label
    figures = [
        word for word in words if not (word.isdecimal() and (named or float(word) <= max(rows, 10))) and is_number(word)
    ]
    spaced = line.mark == " " and re.search(r"[0-9] [0-9]", line.value) and not re.search(r" 0[0-9]{2}\b", line.value)
    two_cells = decimal is None and _TWO_CELLS.fullmatch(line.value)
    if spaced or two_cells or figures or is_number(line.label):
        raise InputError(
            f"row {line.row} may hold more than one number; put a colon before the chips, add a header row, or pass "
            "--columns player,chips,prize (or --decimal , for a decimal comma)"
        )


def _is_one_list(text: str) -> bool:
    return "\n" not in text.strip() and not re.search(r"[^\W\d_]{2}", text)


def read_stacks(text: str, decimal: Mark | None) -> Sheet:
    """Names and chips."""
    if _is_one_list(text):
        return Sheet(lists.read_amounts(text, "the list", "stack", decimal))
    lines, notes = _lines(text, by_place=False)
    for line in lines[:-1]:
        _check_one_number(line, len(lines), decimal)
    lines, stacks = _without_total(lines, _amounts(lines, "chips", decimal))
    _check_one_number(lines[-1], len(lines), decimal)
    return Sheet(stacks, names=[line.label for line in lines], notes=notes)


def read_prizes(text: str, decimal: Mark | None) -> Sheet:
    """Prizes, each after its place or places, or alone and in order."""
    if _is_one_list(text):
        return Sheet((), lists.read_amounts(text, "the list", "payout", decimal), percent_payouts="%" in text)
    lines, notes = _lines(text, by_place=True)
    has_total = any(TOTAL.fullmatch(word) for word in lines[-1].label.split())
    lines, values = lines[: len(lines) - has_total], _amounts(lines, "prize", decimal)
    prizes = values[: len(lines)]
    if any(line.label for line in lines):
        prizes = places.by_place([line.label for line in lines], prizes, [line.row for line in lines])
    elif all(line.value.startswith((f"{place} ", f"{place},")) for place, line in enumerate(lines, 1)):
        raise InputError(
            f"row {lines[0].row}: {quote(lines[0].value)} could be a place and a prize; "
            "write 1st, or pass --columns place,prize"
        )
    # Printed percentages are rounded, so their total is allowed to miss by a hundredth.
    if has_total and abs(values[-1] - sum(prizes)) > values[-1] / 100:
        raise InputError("the total is not the sum of the prizes, taking a range's prize to be for each of its places")
    return Sheet((), prizes, notes=notes, percent_payouts="%" in lines[0].value)
