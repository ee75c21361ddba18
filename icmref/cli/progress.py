"""A progress bar on standard error, for work that turns out to be long."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Shorter work shows nothing, and does not wait for rich to load.
_PATIENCE_SECONDS = 0.7


@contextmanager
def progress(description: str) -> Iterator[Callable[[float], None]]:
    """A function to call with the share of the work that is done. The bar appears only on a terminal."""
    share: list[float | None] = [None]
    finished = threading.Event()

    def show() -> None:
        if finished.wait(_PATIENCE_SECONDS):
            return
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        columns = (*Progress.get_default_columns()[:3], TimeElapsedColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(description, total=None)
            while not finished.wait(0.1):
                bar.update(task, completed=share[0], total=None if share[0] is None else 1)

    watcher = threading.Thread(target=show, daemon=True)
    if sys.stderr.isatty():
        watcher.start()
    try:
        yield lambda done: share.__setitem__(0, done)
    finally:
        finished.set()
        if watcher.is_alive():
            watcher.join()
