"""The one policy for long jobs: say how long one will take, and refuse a hopeless one before it starts.

Each method forecasts its own seconds, from its count of steps and their cost on the machine of docs/benchmarks.md.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from icmref.support import progress
from icmref.support.errors import UnsupportedError
from icmref.support.wording import duration

Piece = TypeVar("Piece")
Result = TypeVar("Result")

HOUR = 3600
# The reference runs only when it is asked for by name, by someone who expects to wait.
DAY = 24 * HOUR
_WORTH_SAYING_SECONDS = 10
_MOST_BUSY_CORES = 4

_seconds_left: ContextVar[float | None] = ContextVar("seconds_left", default=None)


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """A scope for work that nobody has asked for. It refuses the job that would take its forecasts past `seconds`."""
    token = _seconds_left.set(seconds)
    try:
        yield
    finally:
        _seconds_left.reset(token)


def admit(work: str, seconds: float, way_out: str, limit: float = HOUR) -> None:
    """Let `work`, such as "sampling", go ahead with this forecast, or refuse it and name the way out."""
    left = _seconds_left.get()
    if seconds > limit or (left is not None and seconds > left):
        raise UnsupportedError(f"{work} would take {duration(seconds)}; {way_out}")
    if left is not None:
        _seconds_left.set(left - seconds)
    if seconds > _WORTH_SAYING_SECONDS:
        progress.remark(f"{work[0].upper()}{work[1:]} will take {duration(seconds)}.")


def cores() -> int:
    """How many threads a job may use."""
    return os.cpu_count() or 1


def busy_cores() -> int:
    """How many cores a forecast may count on. Beyond a few, threads wait for each other's turns in Python."""
    return min(cores(), _MOST_BUSY_CORES)


def side_by_side(
    work: Callable[[Piece], Result], pieces: Iterable[Piece], threads: int | None = None
) -> Iterator[Result]:
    """Each piece's result in turn, worked out on all cores. Pieces that have not begun are dropped on Ctrl-C."""
    pool = ThreadPoolExecutor(threads or cores())
    try:
        yield from pool.map(work, pieces)
    finally:
        pool.shutdown(cancel_futures=True)
