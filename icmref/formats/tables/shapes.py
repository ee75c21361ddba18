"""The shape of a pasted line, and the signs that one does not belong to the list round it.

A line with no sign is an entry. A line with two is left out, and named in a note. A line with one has two readings.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from icmref.formats.tables import labels
from icmref.formats.tables.account import APART, WORDING, LeftOut, two_readings
from icmref.formats.tables.lines import SPACE, SPACES, Line, Unit
from icmref.support.errors import InputError
from icmref.support.wording import quote

OTHER_MARK = "another mark stands before its number"
ADDS_UP = "it is the sum of the others"
NO_NUMBER = "it does not end in a number"

_DIGIT = re.compile(r"[0-9]")
_BLANK_MARKS = (SPACE, SPACES, "\t")


class Shape(NamedTuple):
    """What the entries of one list have in common."""

    is_ranked: bool
    has_label: bool
    mark: str
    unit: Unit

    @classmethod
    def of(cls, line: Line) -> "Shape":
        """The shape of a line that ends in a number. Columns that are aligned have gaps of any width."""
        mark = SPACE if line.mark == SPACES else line.mark
        return cls(line.is_ranked, bool(line.label), mark, line.unit)


def usual_shape(lines: Sequence[Line]) -> Shape:
    """The commonest shape among lines that end in numbers. A tie goes to the lowest line, since titles are on top."""
    ((shape, _),) = Counter(map(Shape.of, reversed(lines))).most_common(1)
    return shape


def differences(line: Line, usual: Shape) -> list[str]:
    """Each way in which a line is not of the usual shape."""
    if not line.value:
        return [NO_NUMBER]
    shape = Shape.of(line)
    if shape == usual:
        return []
    signs = []
    if shape.is_ranked != usual.is_ranked:
        signs.append("it has a rank and the others have none" if shape.is_ranked else "it has no rank")
    if shape.has_label != usual.has_label:
        signs.append("it has a label and the others have none" if shape.has_label else "it has no label")
    elif _has_other_mark(line.mark, usual.mark):
        signs.append(OTHER_MARK)
    # A stack may be in chips or in big blinds, and nothing is nothing in any unit.
    is_a_stack_too = {shape.unit, usual.unit} == {"plain", "big blinds"} or line.value == "0"
    if shape.unit != usual.unit and not is_a_stack_too:
        signs.append("its number is in another unit")
    return signs


def _has_other_mark(mark: str, usual: str) -> bool:
    if mark in _BLANK_MARKS and usual in _BLANK_MARKS:
        return mark == SPACE and usual == "\t"
    return mark != usual


def reads_as_no_entry(line: Line) -> bool:
    """Whether anything in the line's wording suggests a title, a footer or a summary."""
    is_a_heading = (not line.value and line.label.endswith(":")) or line.text.startswith(("# ", "##", "//"))
    # A player's line with a remark after its number has many words too.
    is_prose = _is_long(line) and not _DIGIT.search(line.text)
    return is_a_heading or is_prose or labels.is_summary(line.label) or labels.has_telling_word(line.label)


def _is_long(line: Line) -> bool:
    return len(line.label.split()) >= labels.WORDS_IN_A_SENTENCE


def taken_for(line: Line, first: Line, last: Line) -> str:
    """What a line is if it is no entry, given the first and the last line that are."""
    if line.value and labels.mentions_total(line.label):
        return "a total"
    if line.row < first.row:
        return "a title"
    return "a footer" if line.row > last.row else "a heading"


def left_out(line: Line, signs: Iterable[str], first: Line, last: Line) -> LeftOut:
    """The account of a line that shows some sign of being no entry. If the signs are too few, it is refused.

    `first` and `last` are the outermost lines that are sure to be entries.
    """
    signs = set(signs)
    what = "a total" if ADDS_UP in signs else taken_for(line, first, last)
    if reads_as_no_entry(line):
        signs.add(WORDING)
    if line.row < first.row and not _DIGIT.search(line.text):
        return LeftOut(line.row, line.text, what)
    # Below the list, `Cy: 2,0OO` is more likely a slip than a footer.
    is_a_slip = line.row > first.row and not line.value and _DIGIT.search(line.text) and not _is_long(line)
    if is_a_slip and WORDING not in signs:
        raise two_readings(line.row, line.text, what, NO_NUMBER)
    # Among the entries, or ranked as they are, a line of any odd shape is most likely an entry that is badly typed.
    is_among_them = first.row < line.row < last.row or (line.is_ranked and first.is_ranked)
    if len(signs) > 1 and (not is_among_them or not signs.isdisjoint((WORDING, APART))):
        return LeftOut(line.row, line.text, what)
    raise two_readings(line.row, line.text, what, min(signs))


def no_list(lines: Sequence[Line], needed: str) -> InputError:
    """The refusal of a text in which no line ends in a number."""
    line = next((line for line in lines if _DIGIT.search(line.text)), lines[-1])
    return InputError(
        f'row {line.row}: {quote(line.text)} does not end in a number, and no header row names "{needed}"'
    )
