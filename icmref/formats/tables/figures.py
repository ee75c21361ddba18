"""Refusing a pasted line in which more than one number could be the stack."""

import re
from collections import Counter
from collections.abc import Sequence

from icmref.formats.chip_counts import is_figure
from icmref.formats.numerals import Mark
from icmref.formats.tables.lines import SPACE, Line
from icmref.support.errors import InputError
from icmref.support.wording import quote

# A name may hold a seat's number, however short the list.
MOST_SEATS = 10

_BETWEEN_WORDS = re.compile(
    r"""
      [\s;|:=]+
    | , (?! [0-9]{3} (?![0-9]) )   # a comma that does not mark thousands
    | (?<= [^0-9] ) ,
    """,
    re.VERBOSE,
)
_DIGIT = re.compile(r"[0-9]")
# `5000,70`, `50,7` and `1,5000` are each two cells of a CSV row, or one number with a decimal comma.
_TWO_CELLS = re.compile(r"[0-9]{4,},[0-9]+|[0-9]+,[0-9]{1,2}|[1-9][0-9]*,[0-9]{4,}")
_SPACED_DIGITS = re.compile(r"[0-9] [0-9]")
# No number starts as the `050` of `2 050` does, so what stands before it marks thousands.
_PADDED_GROUP = re.compile(r"[ ,]0[0-9]{2}\b")
# In `1 500 000`, the first group could be the end of a name such as `Player 1`.
_SEAT_THEN_NUMBER = re.compile(r"[0-9]{1,2} (?P<rest>[1-9][0-9]{2}\b.*)")
_TAKES_A_NUMBER = re.compile(r"player|seat|villain|stack|p", re.IGNORECASE)


def check_one_number_each(lines: Sequence[Line], decimal: Mark | None) -> None:
    """Refuse the first line that may hold two numbers, and name both readings."""
    label_counts = Counter(line.label for line in lines)
    commas_group = any("," in line.value and _PADDED_GROUP.search(line.value) for line in lines)
    for line in lines:
        if figure := _figure_in_label(line, len(lines)):
            raise _refusal(line, figure)
        if "/" in line.value:
            # A slash is more likely that of `Blinds 100/200` than that of a fraction.
            raise _refusal(line, line.value.partition("/")[0])
        if rest := _after_a_seat(line, label_counts[line.label]):
            raise _refusal(line, rest)
        if "," in line.value and _comma_may_part_cells(line, decimal, commas_group):
            raise _refusal(line, line.value.partition(",")[0])


def _refusal(line: Line, other: str) -> InputError:
    return InputError(
        f"row {line.row} may hold more than one number: the stack could be {quote(line.value)} or {quote(other)}; "
        "give each player a line with a colon before the chips, add a header row, or pass --columns "
        "player,chips,prize (or --decimal , for a decimal comma)"
    )


def _figure_in_label(line: Line, line_count: int) -> str | None:
    """A number in the label that could be the stack.

    A name may hold a seat or a rank, as `Player 2` does, and before the line's only colon any whole number. One in
    brackets is a remark, unless the line ends in money or a share, which a stack seldom is.
    """
    if not _DIGIT.search(line.label):
        return None
    ends_at_colon = line.mark == ":" and ":" not in line.label and "," not in line.label
    for word in _BETWEEN_WORDS.split(line.label):
        if line.unit in ("money", "percent"):
            word = word.strip("()[]")
        if word.isdecimal() and (ends_at_colon or int(word) <= max(line_count, MOST_SEATS)):
            continue
        if is_figure(word):
            return word
    return line.label if is_figure(line.label) else None


def _after_a_seat(line: Line, lines_with_its_label: int) -> str | None:
    """The `500` of `Ada 2 500`, where the first digits could be the end of the name."""
    if line.mark != SPACE or not _SPACED_DIGITS.search(line.value):
        return None
    if not _PADDED_GROUP.search(line.value):
        return line.value.partition(" ")[2]
    name_is_cut_short = lines_with_its_label > 1 or _TAKES_A_NUMBER.fullmatch(line.label)
    found = _SEAT_THEN_NUMBER.fullmatch(line.value)
    return found["rest"] if found and name_is_cut_short else None


def _comma_may_part_cells(line: Line, decimal: Mark | None, commas_group: bool) -> bool:
    """Whether the value could be cells of a CSV row, as in `Ada,5000,70` and `Ada,500,100`.

    `commas_group` says that some line of the list shows its commas to mark thousands.
    """
    if decimal is None and _TWO_CELLS.fullmatch(line.value):
        return True
    follows_a_bare_comma = line.mark == "," and f",{line.value}" in line.text
    return follows_a_bare_comma and not commas_group and decimal != ","
