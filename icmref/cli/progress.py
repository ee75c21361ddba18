"""Progress on standard error, for work that turns out to be long."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from icmref.support.progress import Listener, heard_by

# Shorter work shows no bar, and does not wait for rich to load.
_PATIENCE_SECONDS = 0.7
_REDRAW_SECONDS = 0.1


class _Bar(threading.Thread):
    """Draws the latest task and its share, until the work has finished."""

    def __init__(self, task: str) -> None:
        super().__init__(daemon=True)
        self.task = task
        self.share: float | None = None
        self.finished = threading.Event()

    def advance(self, task: str, done: float) -> None:
        self.task = task
        self.share = done

    def run(self) -> None:
        if self.finished.wait(_PATIENCE_SECONDS):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

        columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            row = bar.add_task(self.task, total=None)
            while not self.finished.wait(_REDRAW_SECONDS):
                total = None if self.share is None else 1
                bar.update(row, description=self.task, completed=self.share, total=total)


def _remark(text: str) -> None:
    sys.stderr.write(f"{text}\n")


@contextmanager
def progress(task: str, has_a_bar: bool = True) -> Iterator[None]:
    """Show what the work inside reports. `task` describes it until it says more. The bar needs a terminal."""
    bar = _Bar(task)
    if has_a_bar and sys.stderr.isatty():
        bar.start()
    try:
        with heard_by(Listener(bar.advance, _remark)):
            yield
    finally:
        bar.finished.set()
        if bar.is_alive():
            bar.join()
