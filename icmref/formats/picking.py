"""Choosing one of the hands, sheets or structures in a file."""

from collections.abc import Sequence
from typing import TypeVar

from icmref.support.errors import InputError
from icmref.support.wording import quote

Item = TypeVar("Item")

_LISTED = 5


def pick_one(items: Sequence[tuple[str, Item]], pick: str | None, noun: str) -> Item:
    """The only item, or the one with this name, or failing that at this position from 1."""
    if not items:
        raise InputError(f"it holds no {noun}")
    named = [item for name, item in items if pick is not None and name == pick.lstrip("#")]
    if len(named) == 1 or (len(items) == 1 and pick in (None, "1")):
        return named[0] if named else items[0][1]
    if pick and pick.isdecimal() and len(pick) < 10 and 1 <= int(pick) <= len(items):
        return items[int(pick) - 1][1]
    names = ", ".join(quote(name) for name, _ in items[:_LISTED]) + ", ..." * (len(items) > _LISTED)
    raise InputError(
        f"it holds {len(items):,} {noun}{'s' * (len(items) > 1)} ({names}); pass --pick with a name or a position"
    )
