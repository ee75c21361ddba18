"""`icmref verify` on played hands: each decision is printed as it is judged, and then the verdict."""

import signal
import sys
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import click

from icmref.cli.main import INTERRUPTED
from icmref.cli.progress import progress
from icmref.formats import exact_json
from icmref.report import conclusion, played_hands, played_page, text
from icmref.support.atomic import write_atomically
from icmref.verify.case import Case
from icmref.verify.judging import judge_case
from icmref.verify.played_verdict import Entry, PlayedDecision, PlayedVerdict, PlayInterrupted


class _Text:
    """Prints a table, whose header waits for its first row."""

    def __init__(self) -> None:
        self._has_header = False
        self._has_lines = False

    def entry(self, entry: Entry) -> None:
        lines = played_hands.lines(entry)
        if isinstance(entry, PlayedDecision) and not self._has_header:
            lines.insert(0, played_hands.header())
            self._has_header = True
        if lines:
            click.echo("\n".join(lines))
            self._has_lines = True

    def end(self, verdict: PlayedVerdict) -> None:
        if self._has_lines:
            click.echo()
        click.echo(text.paragraphs(played_hands.summary(verdict), conclusion.lines(verdict)))


class _Json:
    """Prints one object, with an entry on each line. Nothing is printed until the input has been accepted."""

    _OPENING = '{"entries": ['

    def __init__(self) -> None:
        self._is_open = False

    def entry(self, entry: Entry) -> None:
        before = "," if self._is_open else self._OPENING
        click.echo(f"{before}\n{exact_json.dumps(played_hands.entry_json(entry))}", nl=False)
        self._is_open = True

    def end(self, verdict: PlayedVerdict) -> None:
        before = "" if self._is_open else self._OPENING
        other_fields = exact_json.dumps(played_hands.verdict_json(verdict)).removeprefix("{")
        click.echo(f"{before}\n], {other_fields}")


def _end_at_ctrl_c() -> None:
    """Ctrl-C reaches the workers too. They end at once and without a word, and the main process reports."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _workers(jobs: int, cleanup: ExitStack) -> Executor | None:
    if jobs == 1:
        return None
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), initializer=_end_at_ctrl_c)
    cleanup.callback(pool.shutdown, cancel_futures=True)
    return pool


def _judged(case: Case) -> tuple[PlayedVerdict, int]:
    """The verdict and the exit status. After Ctrl-C, the verdict is on the hands so far."""
    try:
        # On a terminal the rows show the progress, and a bar would be drawn across them.
        with progress("Reading hands", has_a_bar=not sys.stdout.isatty()):
            verdict = judge_case(case).verdict
    except PlayInterrupted as stop:
        return stop.verdict, INTERRUPTED
    assert isinstance(verdict, PlayedVerdict)
    return verdict, 0 if verdict.agrees else 1


def run(case: Case, jobs: int, html: Path | None, as_json: bool) -> int:
    """Judge the case's hands, and return the exit status."""
    printer = _Json() if as_json else _Text()
    with ExitStack() as cleanup:
        rows: IO[bytes] | None = cleanup.enter_context(TemporaryFile()) if html else None

        def hear(entry: Entry) -> None:
            printer.entry(entry)
            if rows:
                rows.write(played_page.row(entry))

        verdict, status = _judged(replace(case, each=hear, executor=_workers(jobs, cleanup)))
        printer.end(verdict)
        if html and rows:
            write_atomically(html, played_page.page(verdict, rows))
    return status
