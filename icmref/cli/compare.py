"""`icmref compare`."""

from fractions import Fraction
from pathlib import Path
from typing import Any

import click

from icmref import ruin
from icmref.cli.options import Command, TableSource, json_option, json_text, output_path, table_options
from icmref.cli.progress import progress
from icmref.cli.ruin import method_keywords, method_options
from icmref.cli.spots import spot_of, spot_options, take_spot_flags
from icmref.compare import decisions, tables
from icmref.formats.sheet import Sheet
from icmref.model.models import MODELS
from icmref.model.units import in_unit
from icmref.report import models as by_model
from icmref.report import plots, text
from icmref.report import ruin as report
from icmref.report.nash import Solved
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError


def _scan(source: TableSource, players: int, chips: int, plot: Path | None, csv: Path | None, as_json: bool) -> str:
    if source.payouts is None:
        raise InputError("a scan needs --payouts")
    payouts = source.overrides()["payouts"]
    with progress("Scanning"):
        scan = ruin.scan(players, chips, payouts)
        if plot:
            plots.heat_map(scan, plot)
        if csv:
            write_atomically(csv, report.scan_csv(scan))
    return json_text(report.scan_json(scan)) if as_json else report.scan(scan)


def _of_table(sheet: Sheet, model: str, as_json: bool) -> str:
    table = sheet.table()
    answers, labels = tables.beside_icm(MODELS[model], table), text.labels(sheet.names, len(table.stacks))
    return (
        json_text(by_model.table_json(model, answers), table.notes())
        if as_json
        else by_model.of_table(table, labels, model, answers)
    )


def _of_spot(source: TableSource, sheet: Sheet, flags: dict[str, Any], as_json: bool) -> int:
    if "decision" in flags:
        raise InputError("compare looks at every decision of the hand, so it takes no --decision")
    spot = spot_of(source, sheet, {key: value for key, value in flags.items() if key not in ("model", "depth")})
    model = flags.get("model", "ruin" if spot.model in ("icm", "chips") else spot.model)
    depth = flags.get("depth", spot.depth if model == spot.model == "fgs" else None)
    with progress("Solving"):
        found = decisions.changes_from_icm(spot, model, depth)
    plain, other = (
        Solved(each, solution, Fraction(1), in_unit(each, None)[2], sheet.names)
        for each, solution in ((spot.under("icm"), found.icm), (spot.under(model, depth), found.other))
    )
    click.echo(
        json_text(by_model.spot_json(model, found), found.other.notes)
        if as_json
        else by_model.of_spot(plain, other, found)
    )
    return int(not (found.icm.converged and found.other.converged))


@click.command(cls=Command)
@table_options
@spot_options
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
    **flags: Any,
) -> int:
    """ICM beside gambler's ruin, or another model.

    FILE is a table or a spot, or - for standard input. --scan takes a whole game instead.
    With --blinds, or with --model and a spot, it solves the hand under both and lists the decisions that change.

    \b
    Example:
      icmref compare --stacks 25,87,88 --payouts 50,30,20
      icmref compare --stacks 4000,3000,2000 --payouts 65,35 --blinds 100,200 --model ruin
      icmref compare --scan --players 3 --chips 200 --payouts 50,30,20 --plot map.png
    """
    spot_flags = take_spot_flags(flags)
    source, model = TableSource(**flags), spot_flags.get("model", "ruin")
    if (scan or plot or method or bet or error or seed) and (spot_flags.keys() - {"model"} or model != "ruin"):
        raise InputError(
            "--scan, --plot, --method, --bet, --error and --seed are for a table under ruin, without blinds"
        )
    if plot:
        plots.check(plot)
    if scan:
        if chips is None or source.file or source.stacks or bet or error or method not in (None, "markov"):
            raise InputError(
                "a scan takes --players, --chips and --payouts in place of a table, and uses method markov"
            )
        click.echo(_scan(source, 3 if players is None else players, chips, plot, csv, as_json))
        return 0
    if players is not None or chips is not None or csv:
        raise InputError("--players, --chips and --csv go with --scan")
    sheet = source.sheet()
    if spot_flags.keys() - {"model"} or (
        spot_flags and "blinds" in sheet.spot and not (plot or method or bet or error)
    ):
        return _of_spot(source, sheet, spot_flags, as_json)
    if model != "ruin":
        click.echo(_of_table(sheet, model, as_json))
        return 0
    table, labels = sheet.table(), text.labels(sheet.names, len(sheet.stacks) + len(sheet.other_stacks))
    with progress("Solving"):
        found = ruin.compare(
            table.stacks,
            table.payouts_with_bounties,
            method,
            zero_stacks=table.zero_stacks,
            **method_keywords(source, bet, error, seed),
        )
    if plot:
        plots.bars(found, labels, plot)
    click.echo(
        json_text(report.comparison_json(found), table.notes()) if as_json else report.comparison(table, labels, found)
    )
    return 0
