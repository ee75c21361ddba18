"""`icmref compare`."""

from dataclasses import replace
from pathlib import Path

import click

from icmref import ruin
from icmref.cli import compare_results, compare_tournament, csv_flag
from icmref.cli.options import Command, json_option, output_path, ruin_options, spot_options, table_options
from icmref.cli.output import echo_json, echo_notes, echo_unused_model, read_sheet
from icmref.cli.progress import progress
from icmref.compare import decisions, scans, tables
from icmref.formats.flags import RuinFlags, SpotFlags, TableFlags
from icmref.formats.numerals import Mark
from icmref.formats.sheet import Sheet
from icmref.model.models import ICM, MODELS, RUIN, TOURNAMENT, Model
from icmref.model.table import Table
from icmref.report import models as by_model
from icmref.report import plots, text
from icmref.report import ruin as by_ruin
from icmref.report import scans as by_scan
from icmref.support.errors import InputError

_SCAN_PLAYERS = 3


def _check_scan(table_flags: TableFlags, flags: RuinFlags, players: int, chips: int | None) -> None:
    """Refuse the flags that a scan would ignore."""
    method = "sampled" if scans.is_searched(players, chips) else "markov"
    has_table = table_flags.file or table_flags.stacks or table_flags.field or table_flags.average
    if has_table or flags.method not in (None, method):
        raise InputError(
            f"a scan takes --players, --chips and --payouts in place of a table, and this one uses method {method}"
        )
    if flags.bet or flags.error or flags.equity_error:
        raise InputError("a scan takes no --bet, --error or --equity-error, since it sets its own")


def _scan(
    table_flags: TableFlags,
    ruin_flags: RuinFlags,
    players: int,
    chips: int | None,
    plot: Path | None,
    csv: str | None,
    as_json: bool,
) -> None:
    _check_scan(table_flags, ruin_flags, players, chips)
    prizes = table_flags.changes().payouts
    if prizes is None:
        raise InputError("a scan needs --payouts")
    echo_notes(prizes)
    with progress("Scanning"):
        scan = ruin.scan(players, chips, prizes.payouts, seed=ruin_flags.seed)
        if plot:
            draw = plots.heat_map if scan.search is None else plots.tables_tried
            draw(scan, plot)
    csv_flag.write(csv, scan)
    if as_json:
        echo_json(by_scan.scan_json(scan))
    elif csv != csv_flag.STANDARD_OUTPUT:
        click.echo(by_scan.scan(scan))


def _table_under_ruin(
    table: Table, flags: RuinFlags, decimal: Mark | None, plot: Path | None, csv: str | None, as_json: bool
) -> None:
    labels = text.labels(table.names, len(table.stacks))
    options = flags.keywords(decimal)
    with progress("Solving"):
        found = ruin.compare(table.stacks, table.payouts_with_bounties, zero_stacks=table.zero_stacks, **options)
    if plot:
        plots.bars(found, labels, plot)
    csv_flag.write(csv, found, table)
    if as_json:
        echo_json(by_ruin.comparison_json(found), table.notes())
    elif csv != csv_flag.STANDARD_OUTPUT:
        click.echo(by_ruin.comparison(table, labels, found))


def _table_under(model: Model, table: Table, csv: str | None, as_json: bool) -> None:
    by_icm, other = tables.beside_icm(model, table)
    csv_flag.write(csv, tables.as_rows(model, table, by_icm, other), table)
    if as_json:
        echo_json(by_model.table_json(model, by_icm, other), table.notes())
    elif csv != csv_flag.STANDARD_OUTPUT:
        click.echo(by_model.of_table(table, model, by_icm, other))


def _hand(sheet: Sheet, flags: SpotFlags, decimal: Mark | None, as_json: bool) -> int:
    if flags.decision is not None:
        raise InputError("compare looks at every decision of the hand, so it takes no --decision")
    spot = replace(flags, model=None, depth=None).over(sheet, decimal)
    with progress("Solving"):
        found = decisions.changes_from_icm(spot, flags.model, flags.depth)
    if as_json:
        echo_json(by_model.spot_json(found), found.other.notes)
    else:
        click.echo(by_model.of_spot(found))
    return 0 if found.icm.converged and found.other.converged else 1


@click.command(cls=Command)
@table_options
@spot_options
@ruin_options
@click.option("--scan", is_flag=True, help="Search a whole game for the largest differences.")
@click.option("--players", type=int, metavar="N", help="A scan's players: 3 (default) to 10, or a tournament's 2 or 3.")
@click.option("--chips", type=int, metavar="N", help="The chips in a scan. Optional from 5 players.")
@click.option("--results", metavar="FILE", help="Score the models on tables whose finishes are known.")
@click.option("--max-players", type=int, metavar="N", help="Score only the tables of up to this many players.")
@click.option("--plot", type=output_path, help="Draw the table, the scan or the scores (.png, .svg or .pdf).")
@csv_flag.option
@json_option
def command(
    table_flags: TableFlags,
    spot_flags: SpotFlags,
    ruin_flags: RuinFlags,
    scan: bool,
    players: int | None,
    chips: int | None,
    results: str | None,
    max_players: int | None,
    plot: Path | None,
    csv: str | None,
    as_json: bool,
) -> int:
    """ICM beside gambler's ruin, or another model.

    FILE is a table or a spot, or - for standard input. --scan takes a whole game instead.
    --scan --model tournament says how far each model is from the solved push/fold game, with FGS up to --depth (6).
    With --blinds, or with --model and a spot, it solves the hand under both and lists the decisions that change.
    --results takes a file with the columns event, chips, place and prize, and says which model fits it best.

    \b
    Example:
      icmref compare --stacks 25,87,88 --payouts 50,30,20
      icmref compare --stacks 4000,3000,2000 --payouts 65,35 --blinds 100,200 --model ruin
      icmref compare --scan --players 3 --chips 200 --payouts 50,30,20 --plot map.png
      icmref compare --scan --players 6 --payouts 40,25,15,10,6,4
      icmref compare --scan --model tournament --chips 3000 --blinds 300,600 --payouts 50,30,20
      icmref compare --results docs/examples/finishes.csv --model weitzman
    """
    if results is not None:
        if scan or players is not None or chips is not None:
            raise InputError("--results takes no --scan, --players or --chips; --max-players limits its tables")
        compare_results.run(results, max_players, table_flags, spot_flags, ruin_flags, plot, csv, as_json)
        return 0
    if max_players is not None:
        raise InputError("--max-players goes with --results")
    model = MODELS[spot_flags.model] if spot_flags.model else RUIN
    if scan and model is TOURNAMENT:
        compare_tournament.run(table_flags, spot_flags, ruin_flags, players, chips, plot, csv, as_json)
        return 0
    flags_of_a_hand = spot_flags.given().keys() - {"model"}
    flags_of_ruin = scan or plot or ruin_flags != RuinFlags()
    if flags_of_ruin and (flags_of_a_hand or model is not RUIN):
        way_out = "; --scan --model tournament takes blinds, and compares every model" if scan else ""
        raise InputError(
            "--scan, --plot, --method, --bet, --error, --equity-error and --seed "
            f"are for a table under ruin, without blinds{way_out}"
        )
    csv_flag.check(csv, table_flags, as_json)
    if plot:
        plots.check(plot)
    if scan:
        _scan(table_flags, ruin_flags, _SCAN_PLAYERS if players is None else players, chips, plot, csv, as_json)
        return 0
    if players is not None or chips is not None:
        raise InputError("--players and --chips go with --scan")
    sheet = read_sheet(table_flags)
    wants_the_table = plot or replace(ruin_flags, seed=0) != RuinFlags()
    if flags_of_a_hand or (spot_flags.model and "blinds" in sheet.spot and not wants_the_table):
        if csv is not None:
            raise InputError("--csv is for a table or a scan, and this is a hand with blinds; use --json")
        return _hand(sheet, spot_flags, table_flags.decimal, as_json)
    echo_unused_model(sheet, (ICM, model))
    if model is RUIN:
        _table_under_ruin(sheet.table(), ruin_flags, table_flags.decimal, plot, csv, as_json)
    else:
        _table_under(model, sheet.table(), csv, as_json)
    return 0
