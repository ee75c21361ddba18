"""`icmref compare --results`."""

from dataclasses import replace
from pathlib import Path

import click

from icmref.cli import csv_flag
from icmref.cli.output import echo_json
from icmref.cli.progress import progress
from icmref.compare.results import score_results
from icmref.formats.flags import RuinFlags, SpotFlags, TableFlags
from icmref.report import plots, text
from icmref.report import results as report
from icmref.support.errors import InputError


def _check_flags(table_flags: TableFlags, spot_flags: SpotFlags, ruin_flags: RuinFlags) -> None:
    """Refuse the flags that would have no effect."""
    gives_a_table = replace(table_flags, decimal=None, columns=None, pick=None) != TableFlags()
    gives_a_hand = bool(spot_flags.given().keys() - {"model"})
    if gives_a_table or gives_a_hand or ruin_flags != RuinFlags():
        raise InputError(
            "--results takes its tables from its own file, and goes only with --model, --max-players, --decimal, "
            "--columns, --pick, --plot, --csv and --json"
        )


def run(
    file: str,
    max_players: int | None,
    table_flags: TableFlags,
    spot_flags: SpotFlags,
    ruin_flags: RuinFlags,
    plot: Path | None,
    csv: str | None,
    as_json: bool,
) -> None:
    """Score the models on the file, and print and write what the flags ask for."""
    _check_flags(table_flags, spot_flags, ruin_flags)
    csv_flag.check(csv, TableFlags(file), as_json)
    if plot:
        plots.check(plot)
    with progress("Reading"):
        found = score_results(
            file,
            model=spot_flags.model,
            max_players=max_players,
            decimal=table_flags.decimal,
            columns=table_flags.columns,
            pick=table_flags.pick,
        )
        if plot:
            plots.scores(found, plot)
    csv_flag.write(csv, found)
    if as_json:
        echo_json(report.as_json(found))
    elif csv == csv_flag.STANDARD_OUTPUT:
        for line in [*report.omissions(found), *text.notes(found.notes)]:
            click.echo(line, err=True)
    else:
        click.echo(report.readable(found))
