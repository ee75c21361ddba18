"""Choosing one of the hands, sheets or structures in a file."""

from collections.abc import Sequence
from typing import TypeVar

from icmref.support.errors import InputError
from icmref.support.wording import counted, quote

Item = TypeVar("Item")

# A message lists this many names, so that it stays on one line.
_LISTED = 5
# No file holds a billion items, and `int` refuses a very long text.
_LONGEST_POSITION = 9


def pick_one(items: Sequence[tuple[str, Item]], pick: str | None, noun: str) -> Item:
    """The item that `pick` names, or failing that the one at that position from 1. A lone item needs no `pick`.

    `items` pairs each name with its item. A name may be picked with `#` in front, as hands are numbered.
    """
    if not items:
        raise InputError(f"it holds no {noun}")
    names = [name for name, _ in items]
    index = _picked_index(names, pick)
    if index is None:
        listed = ", ".join(quote(name) for name in names[:_LISTED])
        if len(names) > _LISTED:
            listed += ", ..."
        raise InputError(f"it holds {counted(len(names), noun)} ({listed}); pass --pick with a name or a position")
    _, item = items[index]
    return item


def _picked_index(names: Sequence[str], pick: str | None) -> int | None:
    """The index that `pick` stands for, or None if it does not single one out."""
    if pick is None:
        return 0 if len(names) == 1 else None
    name = pick.lstrip("#")
    if names.count(name) == 1:
        return names.index(name)
    if pick.isdecimal() and len(pick) <= _LONGEST_POSITION and 1 <= int(pick) <= len(names):
        return int(pick) - 1
    return None
