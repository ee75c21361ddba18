"""`icmref compare`."""

from pathlib import Path
from typing import Any

import click

from icmref import ruin
from icmref.cli.options import TableSource, json_option, output_path, table_options
from icmref.cli.progress import progress
from icmref.cli.ruin import method_keywords, method_options
from icmref.formats import exact_json
from icmref.model.errors import InputError
from icmref.model.storage import write_atomically
from icmref.report import plots, text
from icmref.report import ruin as report


def _scan(source: TableSource, players: int, chips: int, plot: Path | None, csv: Path | None, as_json: bool) -> str:
    if source.payouts is None:
        raise InputError("a scan needs --payouts")
    payouts = source.overrides()["payouts"]
    with progress("Scanning") as advance:
        scan = ruin.scan(players, chips, payouts, progress=advance)
        if plot:
            plots.heat_map(scan, plot)
        if csv:
            write_atomically(csv, report.scan_csv(scan))
    return exact_json.dumps(report.scan_json(scan)) if as_json else report.scan(scan)


@click.command()
@table_options
@method_options
@click.option("--scan", is_flag=True, help="Search every state of a game for the largest differences.")
@click.option("--players", type=int, metavar="N", help="The players in a scan: 3 (default), 4 or 5.")
@click.option("--chips", type=int, metavar="N", help="The chips in a scan.")
@click.option("--plot", type=output_path, help="Draw a table as bars, or a scan as a heat map (.png, .svg or .pdf).")
@click.option("--csv", type=output_path, help="Write every state of a scan.")
@json_option
def command(
    method: str | None,
    bet: str | None,
    error: str | None,
    seed: int,
    scan: bool,
    players: int | None,
    chips: int | None,
    plot: Path | None,
    csv: Path | None,
    as_json: bool,
    **table_flags: Any,
) -> None:
    """ICM beside gambler's ruin, for one table or a whole game.

    \b
    Example:
      icmref compare --stacks 25,87,88 --payouts 50,30,20
      icmref compare --scan --players 3 --chips 200 --payouts 50,30,20 --plot map.png
    """
    source = TableSource(**table_flags)
    if plot:
        plots.check(plot)
    if scan:
        if chips is None or source.file or source.stacks or bet or error or method not in (None, "markov"):
            raise InputError(
                "a scan takes --players, --chips and --payouts in place of a table, and uses method markov"
            )
        click.echo(_scan(source, 3 if players is None else players, chips, plot, csv, as_json))
        return
    if players is not None or chips is not None or csv:
        raise InputError("--players, --chips and --csv go with --scan")
    sheet = source.sheet()
    table, labels = sheet.table(), text.labels(sheet.names, len(sheet.stacks) + len(sheet.other_stacks))
    with progress("Solving") as advance:
        found = ruin.compare(
            table.stacks,
            table.payouts,
            method,
            zero_stacks=table.zero_stacks,
            progress=advance,
            **method_keywords(source, bet, error, seed),
        )
    if plot:
        plots.bars(found, labels, plot)
    click.echo(exact_json.dumps(report.comparison_json(found)) if as_json else report.comparison(table, labels, found))
