"""`icmref ruin`."""

from pathlib import Path

import click

from icmref import ruin
from icmref.cli import csv_flag
from icmref.cli.options import Command, json_option, output_path, ruin_options, table_options
from icmref.cli.output import echo_json, read_sheet
from icmref.cli.progress import progress
from icmref.formats.flags import RuinFlags, TableFlags
from icmref.model.models import RUIN
from icmref.model.table import Table
from icmref.protocol.operations.ruin import RUIN_OP
from icmref.report import plots, text
from icmref.report import ruin as report
from icmref.ruin.running import element_mesh


def _draw_mesh(table: Table, path: Path) -> None:
    plots.check(path)
    cells, degree = element_mesh(len(table.live))
    labels = text.labels(table.names, len(table.stacks))
    live_labels = [label for label, stack in zip(labels, table.stacks, strict=True) if stack]
    plots.mesh(cells, table.live, live_labels, degree, path)


@click.command(cls=Command)
@table_options
@ruin_options
@click.option("--digits", type=int, metavar="N", help="Significant digits, from method markov or conformal.")
@click.option("--orders", is_flag=True, help="Add the chance of each elimination order, for up to 4 players.")
@click.option("--mesh", type=output_path, help="Draw the mesh that method fem uses (.png, .svg or .pdf).")
@csv_flag.option
@json_option
def command(
    table_flags: TableFlags,
    ruin_flags: RuinFlags,
    digits: int | None,
    orders: bool,
    mesh: Path | None,
    csv: str | None,
    as_json: bool,
) -> None:
    """Places and equities under gambler's ruin.

    Random pairs of players flip for one bet until one has all the chips. Payouts are optional.

    \b
    Example:
      icmref ruin --stacks 16900000,30100000,81700000 --payouts 50,30,20
    """
    csv_flag.check(csv, table_flags, as_json)
    sheet = read_sheet(table_flags, only=[RUIN])
    table = sheet.table_or_unpaid()
    if mesh:
        _draw_mesh(table, mesh)
    with progress("Solving"):
        solution = ruin.solve(
            table.stacks,
            payouts=table.payouts_with_bounties if sheet.payouts else None,
            digits=digits,
            orders=orders,
            zero_stacks=table.zero_stacks,
            **ruin_flags.keywords(table_flags.decimal),
        )
    csv_flag.write(csv, solution, table)
    if as_json:
        echo_json(RUIN_OP.result(solution), table.notes() if sheet.payouts else list(table.source_notes))
    elif csv != csv_flag.STANDARD_OUTPUT:
        click.echo(report.solution(table, text.labels(table.names, len(table.stacks)), solution, digits))
