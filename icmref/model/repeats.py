"""Repeats in a list: `154x62500` stands for 154 items of 62500."""

import re
from collections.abc import Iterable
from typing import TypeVar

from icmref.support.errors import UnsupportedError
from icmref.support.limits import MAX_PLAYERS

Item = TypeVar("Item")

_REPEAT = re.compile(r"(?P<count>[1-9][0-9]{0,17}) ?[xX×] ?(?P<item>[^0-9xX×]{0,4}[0-9].*)")


def parted(text: str) -> tuple[int, str]:
    """How many items the text stands for, and the text of one.

    >>> parted("154x62500"), parted("62500")
    ((154, '62500'), (1, '62500'))
    """
    repeat = _REPEAT.fullmatch(text)
    return (int(repeat["count"]), repeat["item"]) if repeat else (1, text)


def check_total(count: int) -> None:
    """Refuse repeats that make more items than any list may have, before they are written out."""
    if count > MAX_PLAYERS:
        raise UnsupportedError(f"the repeats make more than {MAX_PLAYERS:,} values; the count comes first: 154x62500")


def written_out(items: Iterable[Item]) -> list[Item | str]:
    """The items, with each repeat replaced by as many as it stands for."""
    every: list[Item | str] = []
    for item in items:
        if not isinstance(item, str):
            every.append(item)
            continue
        count, text = parted(item)
        if count > 1:
            check_total(len(every) + count)
        every += [text] * count
    return every
