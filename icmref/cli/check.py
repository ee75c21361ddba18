"""`icmref check`."""

from pathlib import Path
from typing import Any

import click

from icmref.cli.options import Command, json_option, output_path
from icmref.cli.progress import progress
from icmref.conformance.checker import checking, templates
from icmref.conformance.checker.editions import LATEST
from icmref.conformance.checker.options import DEFAULT_TIMEOUT, Options
from icmref.conformance.checker.settings import DEFAULT_CASES, convention_names
from icmref.formats import exact_json
from icmref.protocol.grading import RELATIVE_TOLERANCE
from icmref.protocol.registry import OPERATIONS
from icmref.report import check as report
from icmref.support.atomic import write_atomically

# From a hundredth of a second to a day.
_SECONDS = click.FloatRange(0.01, 86_400)
_CASE_COUNT = click.IntRange(0, 100_000)


@click.command(cls=Command, context_settings={"allow_interspersed_args": False})
@click.argument("program", nargs=-1, metavar="[-- COMMAND ARGS...]")
@click.option("--python", metavar="MODULE:FUNCTION", help="Check a Python function, in a process of its own.")
@click.option("--args", metavar="NAMES", help="The inputs that it takes, in order (default stacks,payouts).")
@click.option("--interpreter", metavar="PYTHON", help="The Python to run it in, such as .venv/bin/python.")
@click.option("--export", type=output_path, help="Write the questions as JSON Lines, or as CSV for a .csv name.")
@click.option("--answers", metavar="FILE", help="Judge a file of answers to those questions.")
@click.option("--init", type=click.Choice(list(templates.LANGUAGES)), help="Write an adapter to fill in.")
@click.option("--op", multiple=True, metavar="OP", help=f"Only these operations: {', '.join(OPERATIONS)}.")
@click.option("--hero", is_flag=True, help="The reply is the first seat's value alone.")
@click.option("--sampled", is_flag=True, help="The code samples: measure its noise, and test it for bias.")
@click.option("--tolerance", metavar="X", help="Also allow this much; with a % sign, this share of the pool.")
@click.option(
    "--relative-tolerance", metavar="X", help=f"Allow this share of each value (default {RELATIVE_TOLERANCE:g})."
)
@click.option(
    "--convention", multiple=True, metavar="NAME", help=f"Accept its answers: {', '.join(convention_names())}."
)
@click.option("--skip", multiple=True, metavar="FLAG", help="Leave out the cases with this flag.")
@click.option("--max-players", type=click.IntRange(1), metavar="N", help="Leave out larger fields.")
@click.option("--timeout", type=_SECONDS, metavar="S", help=f"Seconds for one reply (default {DEFAULT_TIMEOUT:g}).")
@click.option(
    "--cases", type=_CASE_COUNT, default=DEFAULT_CASES, metavar="N", help=f"Random ICM cases (default {DEFAULT_CASES})."
)
@click.option("--seed", type=int, default=0, metavar="N", help="For the random cases (default 0).")
@click.option("--case", metavar="ID|JSON", help="Run one golden case, or one request.")
@click.option(
    "--corpus", type=int, default=LATEST, metavar="N", help=f"Ask only the cases of this edition (default {LATEST})."
)
@click.option("--known-failures", type=click.Path(dir_okay=False, path_type=Path), help="Failures to live with.")
@click.option("--update", is_flag=True, help="Write the present failures to that file.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark in a CSV of answers.")
@click.option("--junit", type=output_path, help="Also write JUnit XML.")
@json_option
def command(**flags: Any) -> int:
    """Test any implementation against the reference.

    COMMAND speaks JSON Lines, as `icmref serve` does, and is run without a shell. Exit status: 0 passed, 1 failed,
    2 bad input.

    \b
    Example:
      icmref check --init javascript && icmref check -- node adapter.js
      icmref check --python pokerkit:calculate_icm --args payouts,stacks
    """
    options = Options(**flags)
    if options.only_writes_a_file:
        click.echo(checking.write_file(options))
        return 0
    with progress("Checking"):
        summary = checking.check(options)
    if options.junit:
        write_atomically(options.junit, report.junit(summary))
    click.echo(exact_json.dumps(report.as_json(summary)) if options.as_json else report.readable(summary))
    return 0 if summary.passed else 1
