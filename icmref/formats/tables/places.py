"""Payouts listed by place, such as `10th-13th 1.40%`, where a range of places each get that prize."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from icmref.formats.numerals import tidy
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import quote

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")

_ORDINAL_ENDING = r"(?:(?:st|nd|rd|th|º|°)[.)]?|[.)])"
_PLACES = re.compile(
    rf"""
    (?: places? [ ]? )?                                 # Place 3
    \#? (?P<first> [0-9]{{1,9}} ) {_ORDINAL_ENDING}?    # 3, #3, 3rd or 3.
    (?:
        [ ]? (?: - | — | ~ | to ) [ ]?                      # 3-5 or 3rd to 5th
        \#? (?P<last> [0-9]{{1,9}} ) {_ORDINAL_ENDING}?
    )?
    (?: [ ] places? )?                                  # 3rd place
    """,
    re.IGNORECASE | re.VERBOSE,
)
_IN_WORDS = {
    "winner": 1,
    "runner-up": 2,
    "runner up": 2,
    **{word: place for place, word in enumerate(ORDINALS, 1)},
    **{f"{word} place": place for place, word in enumerate(ORDINALS, 1)},
}
_ORDINAL = re.compile(r"[0-9]+(?:st|nd|rd|th)\b", re.IGNORECASE)
# What parts a place from the name after it. `3rd and 4th` and `3rd 4th` have no name there.
_BEFORE_A_NAME = re.compile(r"[\s:,|;-]+(?!and\b|to\b|thr|or\b)[^\W\d]", re.IGNORECASE)
# What a spreadsheet makes of a range such as 4-6: `4-Jun`, `Apr-06`, `06.04.2025` or `2025-04-06 00:00:00`.
_DATE = re.compile(
    r"""
      [0-9]{1,2} [-. ]+ [^\W\d]{3,4} \.?
    | [^\W\d]{3} [- ] [0-9]{1,2}
    | [0-9]{1,4} [-./] [0-9]{1,2} [-./] [0-9]{2,4} (?: [ ] [0-9:]+ )?
    """,
    re.VERBOSE,
)


class _Run(NamedTuple):
    """The places from `first` to `last`, which each get the prize on this row."""

    first: int
    last: int
    row: int
    prize: Fraction


def span(label: str) -> tuple[int, int] | None:
    """The first and the last place that a label stands for, or None if it is no place or range of places."""
    label = tidy(label)
    if match := _PLACES.fullmatch(label):
        first = int(match["first"])
        return first, int(match["last"] or first)
    place = _IN_WORDS.get(label.lower())
    return None if place is None else (place, place)


def is_range(label: str) -> bool:
    """Whether the label stands for more than one place."""
    found = span(label)
    return found is not None and found[0] != found[1]


def is_date(label: str) -> bool:
    """Whether the label looks like a range of places that a spreadsheet has turned into a date."""
    return span(label) is None and _DATE.fullmatch(label) is not None


def starts_with_ordinal(label: str) -> bool:
    """Whether the label starts as `3rd` does."""
    return _ORDINAL.match(label) is not None


def leading_place(label: str) -> str:
    """The label if it is a place, or the place that it starts with if a name follows. Otherwise it is empty."""
    if span(label):
        return label
    match = _PLACES.match(label)
    if match is None or (is_date(label) and "-" in label):
        return ""
    return match.group() if _BEFORE_A_NAME.match(label, match.end()) else ""


def not_a_place(label: str, row: int) -> InputError:
    """The refusal of a label that should be a place."""
    if is_date(label):
        return InputError(
            f"row {row}: {quote(label)} is a date where a place should be; a spreadsheet makes one of a range such as "
            "4-6, so write 4th-6th"
        )
    return InputError(f"row {row}: {quote(label)} is not a place, such as 3rd or 10-13")


def _run(label: str, prize: Fraction, row: int) -> _Run:
    found = span(label)
    if found is None or not 1 <= found[0] <= found[1]:
        raise not_a_place(label, row)
    return _Run(*found, row, prize)


def _without_echoes(runs: Sequence[_Run]) -> list[_Run]:
    """The runs in order. A range that stands on one row for each of its places, with one prize, is kept once."""
    kept = []
    for (first, last, _), group in groupby(sorted(runs), lambda run: (run.first, run.last, run.prize)):
        alike = list(group)
        kept += alike[:1] if len(alike) == last - first + 1 else alike
    return kept


def by_place(labels: Sequence[str], prizes: Sequence[Fraction], rows: Sequence[int]) -> list[Fraction]:
    """One prize for each place, from first down. The labels may come in any order, but must leave no gap."""
    runs = [_run(label, prize, row) for label, prize, row in zip(labels, prizes, rows, strict=True)]
    payouts: list[Fraction] = []
    for run in _without_echoes(runs):
        next_place = len(payouts) + 1
        if run.first < next_place:
            raise InputError(f"row {run.row}: place {run.first} is paid twice")
        if run.first > next_place:
            raise InputError(f"row {run.row}: place {next_place} is missing")
        if run.last > MAX_PLAYERS:
            raise UnsupportedError(f"row {run.row}: there are more than {MAX_PLAYERS:,} paid places")
        payouts += [run.prize] * (run.last - run.first + 1)
    return payouts
