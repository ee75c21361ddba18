"""Payouts listed by place, such as `10th-13th 1.40%`, where a range of places each get that prize."""

import re
from collections.abc import Sequence
from fractions import Fraction

from icmref.formats.numerals import tidy
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import quote

_ONE = r"#?([0-9]{1,9})(?:st|nd|rd|th|\.|º|°)?"
PLACES = re.compile(rf"(?:places? ?)?{_ONE}(?: ?(?:-|—|to) ?{_ONE})?(?: places?)?", re.IGNORECASE)


def by_place(labels: Sequence[str], prizes: Sequence[Fraction], rows: Sequence[int]) -> list[Fraction]:
    """One prize for each place, from first down. The labels may come in any order, but must leave no gap."""
    runs = []
    for label, prize, row in zip(labels, prizes, rows, strict=True):
        if not (match := PLACES.fullmatch(tidy(label))) or int(match[2] or match[1]) < int(match[1]):
            raise InputError(f"row {row}: {quote(label)} is not a place, such as 3rd or 10-13")
        runs.append((int(match[1]), int(match[2] or match[1]), row, prize))
    payouts: list[Fraction] = []
    for first, last, row, prize in sorted(runs):
        if first != len(payouts) + 1:
            fault = f"place {first} is paid twice" if first <= len(payouts) else f"place {len(payouts) + 1} is missing"
            raise InputError(f"row {row}: {fault}")
        if last > MAX_PLAYERS:
            raise UnsupportedError(f"row {row}: there are more than {MAX_PLAYERS:,} paid places")
        payouts += [prize] * (last - first + 1)
    return payouts
