"""`--csv`, which `icm`, `ruin` and `compare` share."""

import os
from collections.abc import Iterable
from pathlib import Path

import click

from icmref.cli.progress import progress
from icmref.formats.flags import TableFlags
from icmref.model.rows import Row, with_names
from icmref.model.table import Table
from icmref.report import text
from icmref.support import csv_files
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError

# As the flag's value, it puts the rows in place of the report.
STANDARD_OUTPUT = "-"

# The name stays text, since a Path would make "-" of "./-" too.
option = click.option(
    "--csv",
    type=click.Path(dir_okay=False, allow_dash=True),
    metavar="FILE",
    help="Write the answer as rows. With -, print them in place of the report.",
)


def _is_same_file(one: str, other: str) -> bool:
    return os.path.exists(one) and os.path.exists(other) and os.path.samefile(one, other)


def check(csv: str | None, table_flags: TableFlags, as_json: bool) -> None:
    """Refuse, before any work is done, rows that would be mixed with JSON or would replace the input."""
    if csv is None:
        return
    if csv == STANDARD_OUTPUT:
        if as_json:
            raise InputError("--csv - and --json would both print; give --csv a file")
        return
    for source in (table_flags.file, table_flags.payouts):
        if source is not None and _is_same_file(source, csv):
            raise InputError("--csv would replace a file that is read; choose another name")


def write(csv: str | None, rows: Iterable[Row], table: Table | None = None) -> None:
    """Write the rows where the flag says, if it was given, with the names of the table's players."""
    if csv is None:
        return
    pieces = csv_files.encoded(rows if table is None else with_names(rows, table.names))
    if csv != STANDARD_OUTPUT:
        with progress("Writing"):
            write_atomically(Path(csv), pieces)
        return
    for piece in pieces:
        click.echo(piece, nl=False)
    # There is no report to hold them, and a convention must show wherever it affects the answer.
    if table is not None:
        for line in text.notes(table.notes() if table.pool else table.source_notes):
            click.echo(line, err=True)
