"""Payouts listed by place, such as `10th-13th 1.40%`, where a range of places each get that prize."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from icmref.formats.numerals import tidy
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import quote

_ORDINAL_ENDING = r"(?:st|nd|rd|th|\.|º|°)"
_PLACES = re.compile(
    rf"""
    (?: places? [ ]? )?                                 # Place 3
    \#? (?P<first> [0-9]{{1,9}} ) {_ORDINAL_ENDING}?    # 3, #3, 3rd or 3.
    (?:
        [ ]? (?: - | — | to ) [ ]?                      # 3-5 or 3rd to 5th
        \#? (?P<last> [0-9]{{1,9}} ) {_ORDINAL_ENDING}?
    )?
    (?: [ ] places? )?                                  # 3rd place
    """,
    re.IGNORECASE | re.VERBOSE,
)


class _Run(NamedTuple):
    """The places from `first` to `last`, which each get the prize on this row."""

    first: int
    last: int
    row: int
    prize: Fraction


def is_place(label: str) -> bool:
    """Whether a label that is already tidy is written as a place or a range of places."""
    return _PLACES.fullmatch(label) is not None


def _run(label: str, prize: Fraction, row: int) -> _Run:
    if match := _PLACES.fullmatch(tidy(label)):
        first = int(match["first"])
        last = int(match["last"] or first)
        if first <= last:
            return _Run(first, last, row, prize)
    raise InputError(f"row {row}: {quote(label)} is not a place, such as 3rd or 10-13")


def by_place(labels: Sequence[str], prizes: Sequence[Fraction], rows: Sequence[int]) -> list[Fraction]:
    """One prize for each place, from first down. The labels may come in any order, but must leave no gap."""
    runs = [_run(label, prize, row) for label, prize, row in zip(labels, prizes, rows, strict=True)]
    payouts: list[Fraction] = []
    for run in sorted(runs):
        next_place = len(payouts) + 1
        if run.first < next_place:
            raise InputError(f"row {run.row}: place {run.first} is paid twice")
        if run.first > next_place:
            raise InputError(f"row {run.row}: place {next_place} is missing")
        if run.last > MAX_PLAYERS:
            raise UnsupportedError(f"row {run.row}: there are more than {MAX_PLAYERS:,} paid places")
        payouts += [run.prize] * (run.last - run.first + 1)
    return payouts
