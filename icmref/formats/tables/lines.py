"""One line of a pasted list, taken apart: `3. Ada Finch – 97,250,000 (97 BB)` has a rank, a label and a number."""

import re
from typing import Literal, NamedTuple

from icmref.formats.chip_counts import BIG_BLINDS_UNIT, is_figure, is_in_big_blinds
from icmref.formats.numerals import has_currency, tidy
from icmref.formats.tables.labels import unemphasised
from icmref.model import repeats
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS

# A line for each player, and a few for titles and a total.
_MAX_LINES = MAX_PLAYERS + 10
# Every gap near a line's end is tried as the start of its number, so these two bound the work on one line.
_LONGEST_LINE = 400
_LONGEST_NUMBER = 80
# A line of these alone is empty, a rule or a Markdown fence.
_FILLER = " \t\xa0`-=_*~+|:—–─[],;"

_BULLET = re.compile(r"[-*•·>]\s+")
_RANK = re.compile(
    r"""
    (?: seat \s* [0-9]+ \s* [:.-] (?= \s+ [^0-9\s] | .* \s .* \s )   # Seat 3:, unless that is all the label there is
      | [0-9]+ [.):]                                               # 3. or 3)
      | (?: \#[0-9]+ | [0-9]+ (?:st|nd|rd|th) ) [.):]? (?= \s+ \w )   # #3 or 3rd
    ) \s+
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A rank that has no mark of its own. It is one only in a list whose lines count up.
BARE_RANK = re.compile(r"(?P<rank>[1-9][0-9]{0,6})(?:\s*[|;]\s*|,\s*(?=[^\W\d])|\s+-\s+|\s+)")
# The same figure in another unit, or a word that says that a prize is for each of its places.
_ASIDE = re.compile(
    rf"""
      \( ~? [0-9.,]+ \s* (?: {BIG_BLINDS_UNIT} | % ) \) $
    | (?P<each> \(? \b (?: each | apiece | ea\.? | per[ ]player ) \)? ) $
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A lobby gives a prize both ways. The share is read as if it stood in brackets after the money.
_SHARE = r"(?<![0-9.,])(?P<share>[0-9][0-9.,]{0,8} ?%)"
_MONEY = r"(?P<money>[$€£] ?[0-9][0-9.,]{0,20})"
_SHARE_AND_MONEY = re.compile(rf"{_SHARE}[\s|]+{_MONEY}$")
_MONEY_AND_SHARE = re.compile(rf"{_MONEY}[\s|]+{_SHARE}$")
_LONGEST_ASIDE = 30
_IN_BRACKETS = re.compile(r"(?P<label>.*\S)\s*\((?P<value>[^()]+?)(?: in chips)?\)")

# What may stand between a label and its number.
_GAP = re.compile(
    r"""
      \s* (?: [:=|;\t→] | -> | => ) \s*
    | \s+ [-—] \s+       # A hyphen needs spaces round it, or it is a minus or part of a name.
    | \s* — \s*
    | \s* \.{3,} \s*
    | (?<=\D) , \s*      # A comma between digits belongs to a number,
    | , \s+              # unless a space follows it.
    | \s+
    """,
    re.VERBOSE,
)
# The marks of gaps that are only spaces: one, or more than one.
SPACE = " "
SPACES = "  "

Unit = Literal["money", "big blinds", "percent", "plain"]


class Line(NamedTuple):
    """A line and its parts. Lines that no empty line or rule parts have the same `block`.

    `mark` is what stands between the label and the number, `value`. Both are empty if the line ends in no number, and
    the mark and the label are empty for a bare number. `aside` is what follows the number, and `times` is how many
    entries a repeat such as `3x500` stands for.
    """

    row: int
    block: int
    text: str
    is_ranked: bool = False
    label: str = ""
    mark: str = ""
    value: str = ""
    aside: str = ""
    times: int = 1

    @property
    def unit(self) -> Unit:
        """What the number counts, as far as it says."""
        if self.value[0].isdecimal() and self.value[-1].isdecimal():
            return "plain"
        if is_in_big_blinds(self.value):
            return "big blinds"
        if self.value.endswith("%"):
            return "percent"
        return "money" if has_currency(self.value) else "plain"

    @property
    def says_each(self) -> bool:
        """Whether the number is said to be for each of several."""
        aside = _ASIDE.fullmatch(self.aside)
        return bool(aside and aside["each"])


def is_filler(text: str) -> bool:
    """Whether a line is empty, or only a rule."""
    return not text.strip(_FILLER)


def whole_lines(text: str) -> list[Line]:
    """The lines that hold anything, tidy but not yet taken apart."""
    lines: list[Line] = []
    block = 0
    for row, line in enumerate(text.split("\n"), 1):
        if len(line.strip()) > _LONGEST_LINE and not is_filler(line):
            raise InputError(f"row {row} is longer than {_LONGEST_LINE} characters, and no header names the columns")
        line = tidy(line)
        if is_filler(line):
            block += 1
            continue
        lines.append(Line(row, block, unemphasised(line).strip("| ").removesuffix(",")))
        if len(lines) > _MAX_LINES:
            raise UnsupportedError(f"there are more than {MAX_PLAYERS:,} rows")
    if not lines:
        raise InputError("there are no values")
    return lines


def without_bullet(text: str) -> str:
    """The text without the `- ` that marks an item of a list."""
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else text


def as_player(line: Line, has_bare_ranks: bool) -> Line:
    """The line taken apart, with any rank dropped from its label."""
    text = without_bullet(line.text)
    rank = BARE_RANK.match(text) if has_bare_ranks else _RANK.match(text)
    if rank is None:
        return _taken_apart(line, text)
    return _taken_apart(line, text[rank.end() :], is_ranked=True)


def as_prize(line: Line, needs_label: bool = False) -> Line:
    """The line taken apart, with any place kept as its label. With `needs_label`, `2 500` is a place and a prize."""
    text = without_bullet(line.text)
    if "%" in text:
        text = _SHARE_AND_MONEY.sub(r"\g<money> (\g<share>)", text)
        text = _MONEY_AND_SHARE.sub(r"\g<money> (\g<share>)", text)
    return _taken_apart(line, text, needs_label=needs_label)


def _taken_apart(line: Line, text: str, is_ranked: bool = False, needs_label: bool = False) -> Line:
    """The line with the parts of `text`, which is what is left of it after any bullet and rank."""
    aside = ""
    if not text[-1:].isdecimal() and (found := _ASIDE.search(text, max(0, len(text) - _LONGEST_ASIDE))):
        before = text[: found.start()].rstrip()
        if _parts(before, needs_label) is not None:
            aside = found.group()
            text = before
    times, repeated = repeats.parted(text)
    if repeated != text and is_figure(repeated):
        return Line(line.row, line.block, line.text, is_ranked, value=repeated, aside=aside, times=times)
    label, mark, value = _parts(text, needs_label) or (text, "", "")
    return Line(line.row, line.block, line.text, is_ranked, label, mark, value, aside)


def _parts(text: str, needs_label: bool) -> tuple[str, str, str] | None:
    """The label, the mark and the number, parted at the first gap that leaves a number. None if no gap does."""
    if not needs_label and is_figure(text):
        return "", "", text
    for gap in _GAP.finditer(text, max(0, len(text) - _LONGEST_NUMBER)):
        value = text[gap.end() :]
        # A hyphen with a space after it is a gap, and not a minus.
        if is_figure(value) and not value.startswith("- "):
            return text[: gap.start()], _mark(gap.group()), value
    if text.endswith(")") and (found := _IN_BRACKETS.fullmatch(text)) and is_figure(found["value"]):
        return found["label"], "(", found["value"]
    return ("", "", text) if needs_label and is_figure(text) else None


def _mark(gap: str) -> str:
    """The gap in a form that is the same on every line of a list, however its lines are aligned."""
    if mark := gap.strip():
        return mark[0].replace("—", "-")
    if "\t" in gap:
        return "\t"
    return SPACES if len(gap) > 1 else SPACE
