"""Progress on standard error, for work that turns out to be long."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from icmref.model.progress import listener

# Shorter work shows no bar, and does not wait for rich to load.
_PATIENCE_SECONDS = 0.7


@contextmanager
def progress(description: str) -> Iterator[Callable[[float], None]]:
    """Listen to the work inside, and give it a function to call with the share done. The bar needs a terminal."""
    task: str = description
    share: float | None = None
    finished = threading.Event()

    def hear(text: str, done: float | None) -> None:
        nonlocal task, share
        if done is None:
            sys.stderr.write(f"{text}\n")
        else:
            task, share = text, done

    def show() -> None:
        if finished.wait(_PATIENCE_SECONDS):
            return
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        columns = (*Progress.get_default_columns()[:3], TimeElapsedColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            row = bar.add_task(task, total=None)
            while not finished.wait(0.1):
                bar.update(row, description=task, completed=share, total=None if share is None else 1)

    watcher, token = threading.Thread(target=show, daemon=True), listener.set(hear)
    if sys.stderr.isatty():
        watcher.start()
    try:
        yield lambda done: hear(description, done)
    finally:
        listener.reset(token)
        finished.set()
        if watcher.is_alive():
            watcher.join()
