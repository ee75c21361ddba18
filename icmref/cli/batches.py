"""`icmref verify` on many files, or on a JSON Lines file of cases."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context

import click

from icmref.cli.progress import progress
from icmref.formats import case_lines, exact_json, files
from icmref.report import verdict as report
from icmref.support.errors import InputError
from icmref.support.progress import advance
from icmref.verify.batches import Options, judge_named


def _cases(sources: Sequence[str], first: case_lines.Contents | None) -> Iterator[tuple[str, object]]:
    """A table file is left for the worker to read, and a file of cases is streamed from here."""
    for number, source in enumerate(sources):
        name = files.label(source)
        try:
            contents = first or case_lines.sniff(source)
            if contents is None or isinstance(contents, bytes):
                if source == "-":
                    raise InputError("among many files, standard input must be JSON Lines")
                yield name, source
            else:
                size = os.path.getsize(source) if source != "-" else 0
                for row, done, line in contents:
                    advance("Verifying", (number + (done / size if size else 0)) / len(sources))
                    yield f"{name}:{row}", line
        except InputError as error:
            yield name, error
        advance("Verifying", (number + 1) / len(sources))


def run(sources: Sequence[str], first: case_lines.Contents | None, options: Options, jobs: int, as_json: bool) -> int:
    """Print a line for each case as it is ready, and then a summary. `first` is a lone source that is already open."""
    counts: Counter[str] = Counter(dict.fromkeys(("agree", "disagree", "bad"), 0))
    with ExitStack() as stack:
        stack.enter_context(progress("Verifying"))
        pool = ProcessPoolExecutor(jobs, get_context("spawn")) if jobs > 1 else None
        if pool:
            stack.callback(pool.shutdown, cancel_futures=True)
        for item in judge_named(_cases(sources, first), options, pool):
            counts["bad" if item.verdict is None else "agree" if item.verdict else "disagree"] += 1
            click.echo(exact_json.dumps(report.item_json(item)) if as_json else report.item_line(item))
    summary = f"\n{counts['agree']:,} agree, {counts['disagree']:,} disagree, {counts['bad']:,} could not be read."
    click.echo(exact_json.dumps({"summary": counts}) if as_json else summary)
    return 2 if counts["bad"] else 1 if counts["disagree"] else 0
