"""Results that are kept for as long as one question lasts, and no longer.

A report may ask for the same costly values several times. Whoever answers the whole question opens a scope, and the
code that works the values out keeps them in it. Outside a scope nothing is kept.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_kept: ContextVar[dict[Hashable, dict[Any, Any]] | None] = ContextVar("kept", default=None)


@contextmanager
def one_question() -> Iterator[None]:
    """A scope, which also serves as a decorator. One that lies inside another is part of it."""
    outer = _kept.get()
    token = _kept.set({} if outer is None else outer)
    try:
        yield
    finally:
        _kept.reset(token)


def kept(subject: Hashable) -> dict[Any, Any]:
    """What the scope has on this subject, for the caller to read and add to."""
    scope = _kept.get()
    return {} if scope is None else scope.setdefault(subject, {})
