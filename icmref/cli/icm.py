"""`icmref icm`."""

import click

from icmref.budgeted import formulas
from icmref.cli import csv_flag
from icmref.cli.options import Command, json_option, table_options
from icmref.cli.output import echo_json, read_sheet
from icmref.compare.survey import survey
from icmref.formats import lists
from icmref.formats.flags import TableFlags
from icmref.model.models import ICM
from icmref.report import survey as report
from icmref.support.errors import InputError


def _symbolic(table_flags: TableFlags) -> formulas.Formulas:
    """Formulas in the names that the lists hold. With numbers alone, every stack and paying prize gets a name."""
    stacks = [] if table_flags.stacks is None else lists.split(table_flags.stacks, "--stacks")
    payouts = [] if table_flags.payouts is None else lists.split(table_flags.payouts, "--payouts")
    if table_flags.bounties is not None:
        raise InputError("--symbolic takes no bounties; add their sum to the first prize")
    if table_flags.zero_stacks == "paid":
        raise InputError("--symbolic takes a zero stack as just busted; leave out those who have been paid")
    if table_flags.file is None and any(map(formulas.is_name, stacks + payouts)):
        if table_flags.field is not None or table_flags.average is not None:
            raise InputError("--field needs stacks and payouts that are numbers")
        return formulas.in_names(stacks, payouts)
    return formulas.of_table(read_sheet(table_flags, only=[ICM]).table())


@click.command(cls=Command)
@table_options
@click.option("--exact", is_flag=True, help="Use the reference, and print fractions.")
@click.option("--digits", type=int, metavar="N", help="Equities to N proven digits: up to 10 for a large field.")
@click.option("--symbolic", is_flag=True, help="Print formulas. Stacks and payouts may be names, such as a,b,c.")
@click.option("--places", "all_places", is_flag=True, help="Print the place matrix for more than 10 players too.")
@click.option("--seats", metavar="LIST", help="Bubble factors among these seats of a larger field, such as 1-9.")
@click.option("--decimals", type=click.IntRange(0, 100), metavar="N", help="Decimals shown for each equity.")
@csv_flag.option
@json_option
def command(
    table_flags: TableFlags,
    exact: bool,
    digits: int | None,
    symbolic: bool,
    all_places: bool,
    seats: str | None,
    decimals: int | None,
    csv: str | None,
    as_json: bool,
) -> None:
    """Equities, places, bubble factors and risk premiums.

    FILE is a table, a spot, an HRC export or a hand history, or - for standard input.

    \b
    Example:
      icmref icm --stacks 5000,3000,2000 --payouts 50,30,20
    """
    if [exact, symbolic, digits is not None].count(True) > 1:
        raise InputError("choose one of --exact, --digits and --symbolic")
    csv_flag.check(csv, table_flags, as_json)
    if symbolic and csv is not None:
        raise InputError("--csv writes numbers, so it takes no --symbolic")
    if seats is not None and csv == csv_flag.STANDARD_OUTPUT:
        raise InputError("the rows hold no bubble factors, so --csv - takes no --seats; give --csv a file")
    if symbolic:
        in_names = _symbolic(table_flags)
        if as_json:
            echo_json(report.formulas_json(in_names))
        else:
            click.echo(report.formulas(in_names))
        return
    sheet = read_sheet(table_flags, only=[ICM])
    table = sheet.table()
    chosen = None if seats is None else lists.read_seats(seats, len(table.stacks))
    found = survey(table, seated=len(sheet.stacks), seats=chosen, exact=exact, digits=digits, all_places=all_places)
    csv_flag.write(csv, found.as_places(), table)
    if as_json:
        echo_json(report.as_json(found))
    elif csv != csv_flag.STANDARD_OUTPUT:
        click.echo(report.readable(found, decimals))
