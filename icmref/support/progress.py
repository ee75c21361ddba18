"""The one way for long work to say what it is doing, to whoever listens. Nothing here prints."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")


def _ignore(*message: object) -> None:
    """Hear a message and do nothing."""


class Listener(NamedTuple):
    """`advance` hears a task's description and the share of it that is done, and `remark` hears a sentence."""

    advance: Callable[[str, float], None] = _ignore
    remark: Callable[[str], None] = _ignore


_NOBODY = Listener()
_listener: ContextVar[Listener] = ContextVar("listener", default=_NOBODY)


def advance(task: str, done: float) -> None:
    """Report the share of a task that is done."""
    _listener.get().advance(task, done)


def remark(text: str) -> None:
    """Say something that a waiting user should know now."""
    _listener.get().remark(text)


def tracked(task: str, items: Sequence[Item]) -> Iterator[Item]:
    """The items in turn, reporting before each the share of them that is done."""
    for done, item in enumerate(items):
        advance(task, done / len(items))
        yield item


@contextmanager
def heard_by(listener: Listener) -> Iterator[None]:
    """Send what the work inside reports to this listener alone."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def quietly() -> AbstractContextManager[None]:
    """Silence a small part of a task that reports its own progress."""
    return heard_by(_NOBODY)


def only_remarks() -> AbstractContextManager[None]:
    """Silence the shares of a part of a task, which may still say that it will take long."""
    return heard_by(Listener(remark=_listener.get().remark))


def also_told(callback: Callable[[float], None] | None) -> AbstractContextManager[None]:
    """Give each share that is done to a caller's `progress` function too, if there is one."""
    outer = _listener.get()

    def tell_both(task: str, done: float) -> None:
        outer.advance(task, done)
        if callback is not None:
            callback(done)

    return heard_by(Listener(tell_both, outer.remark))
