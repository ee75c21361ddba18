"""`icmref deal`."""

from fractions import Fraction

import click

from icmref.cli.options import Command, json_option, ruin_options, table_options
from icmref.cli.output import echo_json, read_sheet
from icmref.cli.progress import progress
from icmref.compare import deals
from icmref.formats.flags import RuinFlags, TableFlags, typed_amount
from icmref.model.models import ICM, RUIN
from icmref.protocol.operations.deal import DEAL_OP
from icmref.report import deal as report


@click.command(cls=Command)
@table_options
@click.option("--keep", metavar="AMOUNT", help="Money left to play for, taken from first prize.")
@click.option("--unit", metavar="AMOUNT", help="Round to multiples of this (default 0.01).")
@ruin_options
@json_option
def command(table_flags: TableFlags, keep: str | None, unit: str | None, ruin_flags: RuinFlags, as_json: bool) -> None:
    """A deal by ICM, beside a chip chop and gambler's ruin.

    Each column sums exactly to the money that is shared.

    \b
    Example:
      icmref deal --stacks 5000,3000,2000 --payouts 500,300,200 --keep 50 --unit 5
    """
    decimal = table_flags.decimal
    sheet = read_sheet(table_flags, only=[ICM] if as_json else [ICM, RUIN])
    kept = typed_amount(keep, "keep", decimal) or Fraction(0)
    table = deals.shared(sheet.table(), kept)
    coin = deals.parse_unit(table, typed_amount(unit, "the unit", decimal))
    if as_json:
        echo_json(DEAL_OP.result(deals.icm_amounts(table, coin)), table.notes())
        return
    with progress("Solving gambler's ruin"):
        found = deals.every_deal(table, coin, ruin_flags.keywords(decimal))
    click.echo(report.deal(table, found, kept, coin))
