"""Lists pasted from a page, with a label and one number on each line: `Ada Finch – 97,250,000`, `1st $500`."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from icmref.formats import lists
from icmref.formats.columns import amounts_in
from icmref.formats.numerals import Column, Mark, is_number, tidy
from icmref.formats.sheet import Sheet
from icmref.formats.tables import places
from icmref.formats.tables.totals import SUMMARY, TOTAL, mentions_total
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import quote

# A line for each player, and a few for titles and a total.
_MAX_LINES = MAX_PLAYERS + 10
# Every gap near a line's end is tried as the start of its number, so these two bound the work on one line.
_LONGEST_LINE = 400
_LONGEST_NUMBER = 80
# A line of these alone is empty, a rule or a Markdown fence.
_FILLER = " \t`-="
# A name may hold a seat's number, however short the list.
_MOST_SEATS = 10
# Printed percentages are rounded, so their total may miss their sum by this share.
_TOTAL_TOLERANCE = Fraction(1, 100)

# What is dropped from a line: `- `, then `3. ` or `Seat 3: `, and at its end `(97 BB)`.
_BULLET = re.compile(r"[-*•·]\s+")
_RANK = re.compile(r"(?:seat\s*[0-9]+\s*[:.-]|[0-9]+[.):])\s+(?=\D)", re.IGNORECASE)
_IN_BIG_BLINDS = re.compile(r"\s*\([0-9.,]+\s*(?:bbs?|big blinds?)\)$", re.IGNORECASE)

# What may stand between a label and its number.
_GAP = re.compile(
    r"""
      \s* [:=|;\t] \s*
    | \s+ [-—] \s+       # A hyphen needs spaces round it, or it is a minus or part of a name.
    | \s* — \s*
    | (?<=\D) , \s*      # A comma between digits belongs to a number,
    | , \s+              # unless a space follows it.
    | \s+
    """,
    re.VERBOSE,
)
# The marks of gaps that are only spaces: one, or more than one.
_SPACE = " "
_SPACES = "  "

_BETWEEN_WORDS = re.compile(
    r"""
      [\s;|:]+
    | , (?! [0-9]{3} (?![0-9]) )   # a comma that does not mark thousands
    """,
    re.VERBOSE,
)
# `5000,70` and `50,7` are each two cells of a CSV row, or one number with a decimal comma.
_TWO_CELLS = re.compile(r"[0-9]{4,},[0-9]+|[0-9]+,[0-9]{1,2}")
_SPACED_DIGITS = re.compile(r"[0-9] [0-9]")
# No number starts as the `050` of `2 050` does, so the space before it marks thousands.
_PADDED_GROUP = re.compile(r" 0[0-9]{2}\b")
_TITLE_WORD = re.compile(r"\b(?:day|level|table|final|event|counts?|payouts?|prizes?|tournament|hand)\b", re.IGNORECASE)
_DIGIT = re.compile(r"[0-9]")
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")


class _Line(NamedTuple):
    """A line as its label and its number, either of which may be empty.

    `mark` is what parts them. It is empty for a bare number, and None for a line that has no number.
    """

    row: int
    label: str
    mark: str | None
    value: str


def read_stacks(text: str, decimal: Mark | None) -> Sheet:
    """The names and chips in a list."""
    if _is_one_line_of_numbers(text):
        return Sheet(stacks=lists.read_amounts(text, "the list", "stack", decimal))
    lines, notes = _entries(text, drop_ranks=True)
    # The last line may be a total, and is checked once that is known.
    for line in lines[:-1]:
        _check_player(line, len(lines), decimal)
    stacks = _amounts(lines, "chips", decimal)
    if _ends_in_total(lines, stacks):
        lines.pop()
        stacks.pop()
    _check_player(lines[-1], len(lines), decimal)
    return Sheet(stacks=stacks, names=[line.label for line in lines], notes=notes)


def read_prizes(text: str, decimal: Mark | None) -> Sheet:
    """The prizes in a list, where each follows its place or places, or all stand alone and in order."""
    if _is_one_line_of_numbers(text):
        payouts = lists.read_amounts(text, "the list", "payout", decimal)
        return Sheet(stacks=(), payouts=payouts, percent_payouts="%" in text)
    lines, notes = _entries(text, drop_ranks=False)
    prizes = _amounts(lines, "prize", decimal)
    total = None
    if mentions_total(lines[-1].label):
        total_line = lines.pop()
        total = prizes.pop()
        if not prizes:
            raise InputError(f"row {total_line.row} is a total with no prizes above it; list the prize for each place")

    if any(line.label for line in lines):
        prizes = places.by_place([line.label for line in lines], prizes, [line.row for line in lines])
    else:
        _check_bare_prizes(lines)
    if total is not None and abs(total - sum(prizes)) > total * _TOTAL_TOLERANCE:
        raise InputError("the total is not the sum of the prizes, taking a range's prize to be for each of its places")
    return Sheet(stacks=(), payouts=prizes, notes=notes, percent_payouts="%" in lines[0].value)


def _is_one_line_of_numbers(text: str) -> bool:
    """Whether the text is what a flag such as --stacks takes. One letter may be the k of `4k`; two make a word."""
    return "\n" not in text.strip() and not _TWO_LETTERS.search(text)


def _entries(text: str, drop_ranks: bool) -> tuple[list[_Line], list[str]]:
    """The lines of the list, and a note for each line above it that was taken for a title."""
    texts = {row: line.strip() for row, line in enumerate(text.split("\n"), 1) if line.strip(_FILLER)}
    if not texts:
        raise InputError("there are no values")
    if len(texts) > _MAX_LINES:
        raise UnsupportedError(f"there are more than {MAX_PLAYERS:,} rows")
    lines = [_split(row, line, drop_ranks) for row, line in texts.items()]
    titles = _titles(lines)
    entries = lines[len(titles) :]
    for line in entries:
        if line.mark is None:
            raise InputError(
                f'row {line.row}: {quote(line.label)} does not end in a number, and no header row names "chips"'
            )
    notes = [f"row {title.row}, {quote(texts[title.row])}, was taken for a title" for title in titles]
    return entries, notes


def _split(row: int, text: str, drop_ranks: bool) -> _Line:
    """The line parted at the first gap that leaves a number after it."""
    if len(text) > _LONGEST_LINE:
        raise InputError(f"row {row} is longer than {_LONGEST_LINE} characters, and no header names the columns")
    line = tidy(text)
    if text.endswith(")"):
        line = _IN_BIG_BLINDS.sub("", line)
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    if is_number(line):
        return _Line(row, label="", mark="", value=line)
    if drop_ranks and (rank := _RANK.match(line)):
        line = line[rank.end() :]

    earliest = max(0, len(line) - _LONGEST_NUMBER)
    for gap in _GAP.finditer(line, earliest):
        value = line[gap.end() :]
        # A hyphen with a space after it is a gap, and not a minus.
        if is_number(value) and not value.startswith("- "):
            label = line[: gap.start()]
            return _Line(row, label, _mark(gap.group()), value)
    return _Line(row, label=line, mark=None, value="")


def _mark(gap: str) -> str:
    """The gap in a form that is the same on every line of a list, however its lines are aligned."""
    if mark := gap.strip(" "):
        return mark
    return _SPACES if len(gap) > 1 else _SPACE


def _titles(lines: Sequence[_Line]) -> list[_Line]:
    """The lines at the top that are titles. The last line is never one."""
    # Counted from the bottom, so that a tie goes to an entry's mark and not to a title's.
    counts = Counter(line.mark for line in reversed(lines) if line.mark is not None)
    usual_mark = max(counts, key=lambda mark: counts[mark], default=None)
    titles = []
    for line, following in pairwise(lines):
        if not _is_title(line, following, usual_mark):
            break
        titles.append(line)
    return titles


def _is_title(line: _Line, following: _Line, usual_mark: str | None) -> bool:
    """Whether a line at the top is a title.

    One that holds a number, as `Day 7` does, could be an entry. It is a title if it shows two of three signs, and is
    refused if its only sign is its wording or its shape.
    """
    if line.mark and places.is_place(line.label):
        return False
    if line.mark is None and not _DIGIT.search(line.label):
        return True
    stands_apart = following.row > line.row + 1
    has_title_word = _TITLE_WORD.search(line.label) is not None
    has_odd_shape = line.mark is None or (line.mark == _SPACE and usual_mark not in (_SPACE, _SPACES))
    signs = [stands_apart, has_title_word, has_odd_shape]
    if signs.count(True) >= 2:
        return True
    if has_title_word or has_odd_shape:
        raise InputError(
            f"row {line.row}: {quote(line.label)} could be a title or an entry; a title needs a blank line after it"
        )
    return False


def _amounts(lines: Sequence[_Line], noun: str, decimal: Mark | None) -> list[Fraction]:
    cells = [line.value for line in lines]
    column = Column.parse(cells, lambda index: f"row {lines[index].row}, {noun}", decimal)
    return amounts_in(column, likely=None)


def _ends_in_total(lines: Sequence[_Line], stacks: Sequence[Fraction]) -> bool:
    """Whether the last line is the total of the stacks. One that is called just that and does not add up is refused."""
    last = lines[-1]
    if len(lines) > 1 and mentions_total(last.label) and stacks[-1] == sum(stacks[:-1]):
        return True
    if TOTAL.fullmatch(last.label):
        raise InputError(f"row {last.row}: the total is not the sum of the rows above it; mend or remove the row")
    return False


def _check_player(line: _Line, line_count: int, decimal: Mark | None) -> None:
    """Refuse a line that is not one player with one number."""
    # A slash is more likely that of `Blinds 100/200` than that of a fraction.
    if SUMMARY.fullmatch(line.label) or "/" in line.value:
        raise InputError(f"row {line.row}: {quote(line.label)} looks like no player; remove the row")
    if _label_holds_a_figure(line, line_count) or _value_may_be_two(line, decimal):
        raise InputError(
            f"row {line.row} may hold more than one number; put a colon before the chips, add a header row, or pass "
            "--columns player,chips,prize (or --decimal , for a decimal comma)"
        )


def _label_holds_a_figure(line: _Line, line_count: int) -> bool:
    """Whether the label holds a number that could be the stack.

    A name may hold a seat or a rank, as `Player 2` does, and before the line's only colon any whole number.
    """
    ends_at_colon = line.mark == ":" and ":" not in line.label
    for word in _BETWEEN_WORDS.split(line.label):
        if word.isdecimal() and (ends_at_colon or int(word) <= max(line_count, _MOST_SEATS)):
            continue
        if is_number(word):
            return True
    return is_number(line.label)


def _value_may_be_two(line: _Line, decimal: Mark | None) -> bool:
    """Whether the value could be two numbers, as in `Ada 2 500` and `Ada,5000,70`."""
    if line.mark == _SPACE and _SPACED_DIGITS.search(line.value) and not _PADDED_GROUP.search(line.value):
        return True
    return decimal is None and _TWO_CELLS.fullmatch(line.value) is not None


def _check_bare_prizes(lines: Sequence[_Line]) -> None:
    """Refuse a list such as `1 500`, `2 300`, whose thousands count up as places would."""
    if all(line.value.startswith((f"{place} ", f"{place},")) for place, line in enumerate(lines, 1)):
        raise InputError(
            f"row {lines[0].row}: {quote(lines[0].value)} could be a place and a prize; "
            "write 1st, or pass --columns place,prize"
        )
