"""Finding the list of prizes in a text that holds the players too."""

import re
from typing import NamedTuple

from icmref.formats.chip_counts import is_figure
from icmref.formats.numerals import is_fragment
from icmref.formats.tables.lines import is_filler

_PRIZES = r"(?: payouts? | prizes? | prize[ ]money ) (?: [ ] (?: structure | table | left | remaining ) )?"
_MARKS = r"[^\w\n]{0,40}"
# A line that heads prizes: a title, or a header row that names no chips.
_TITLE = re.compile(rf"{_MARKS} (?: remaining [ ] )? {_PRIZES} {_MARKS}", re.IGNORECASE | re.VERBOSE)
_HEADER = re.compile(
    rf"{_MARKS} (?: places? | pos(?:ition)? | finish | rank ) {_MARKS} {_PRIZES} (?! .* (?:chip|stack) ) \D{{0,80}}",
    re.IGNORECASE | re.VERBOSE,
)
# A line that is a whole list, as `Payouts: 50/30/20` is.
_WHOLE_LIST = re.compile(
    rf"{_MARKS} {_PRIZES} \** [ ]? [:=,;\t] \** \s* (?P<list> [^0-9]{{0,4}} [0-9] .*)", re.IGNORECASE | re.VERBOSE
)
# A place and then a prize, with no name between. `1. 500` could be a rank and a stack, so it needs a currency.
_PLACE_AND_PRIZE = re.compile(
    r"""
    [-*•\s|]{0,6}
    (?: [0-9]+ (?:st|nd|rd|th) (?: [ ]place )? \W{1,40} (?: usd[ ]? | eur[ ]? )? [0-9]
      | [0-9]+ (?: [.):\s|,;-] [^\w$€£]{0,40} ) (?: [$€£] [ ]? [0-9] | [0-9][0-9., ]{0,20} [%€] )
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
# What no text with prizes lacks. It spares a long list of players the search line by line.
_ANY_SIGN = re.compile(r"payout|prize|1st|[$€£%]", re.IGNORECASE)
_BETWEEN_GROUPS = re.compile(r"(?<=[0-9]{3})[, ](?=[0-9])")
_DIGIT = re.compile(r"[0-9]")
_STARTS_WITH_A_NUMBER = re.compile(r"\W{0,8}(?:[0-9]|total|place|first|second|third|winner)", re.IGNORECASE)


class Sections(NamedTuple):
    """A text as two, each with the other's lines left empty so that rows keep their numbers."""

    players: str
    prizes: str
    first_row: int
    last_row: int


def split(text: str) -> Sections | None:
    """The players and the prizes of a text that has a list of each, or else None."""
    if not _ANY_SIGN.search(text):
        return None
    lines = text.split("\n")
    for start, line in enumerate(lines):
        if whole := _WHOLE_LIST.fullmatch(line):
            if not is_one_number(whole["list"]):
                return _sections(lines, start, [whole["list"]])
        elif _TITLE.fullmatch(line) or _HEADER.fullmatch(line):
            if (end := _end(lines, start + 1)) is not None:
                header = line if _HEADER.fullmatch(line) else ""
                return _sections(lines, start, [header, *lines[start + 1 : end]])
        elif _PLACE_AND_PRIZE.match(line):
            end = _end(lines, start)
            # One such line may be a player's.
            return _sections(lines, start, lines[start:end]) if end is not None and end - start > 1 else None
    return None


def is_one_number(text: str) -> bool:
    """Whether what follows a word such as `Payouts:` is one number. After a plural, `500,300,200` is three."""
    groups = _BETWEEN_GROUPS.split(text.strip())
    return is_figure(text) and "/" not in text and (len(groups) < 2 or any(map(is_fragment, groups)))


def _end(lines: list[str], start: int) -> int | None:
    """The index after the run of prizes that starts here, below any empty lines. None if there is no such run."""
    index = start
    while index < len(lines) and is_filler(lines[index]):
        index += 1
    first = index
    while index < len(lines) and _DIGIT.search(lines[index]) and _STARTS_WITH_A_NUMBER.match(lines[index]):
        index += 1
    return index if index > first else None


def _sections(lines: list[str], start: int, prizes: list[str]) -> Sections | None:
    end = start + len(prizes)
    rest = [*lines[:start], *[""] * len(prizes), *lines[end:]]
    if not any(map(_DIGIT.search, rest)):
        return None
    return Sections("\n".join(rest), "\n" * start + "\n".join(prizes), start + 1, end)
