"""`icmref deal`."""

from fractions import Fraction
from typing import Any

import click

from icmref import ruin
from icmref.cli.options import Command, TableSource, json_option, json_text, table_options
from icmref.cli.progress import progress
from icmref.cli.ruin import method_keywords, method_options
from icmref.compare import deals
from icmref.protocol.operations import deal_result
from icmref.report import deal as report
from icmref.report import text
from icmref.support.errors import UnsupportedError


@click.command(cls=Command)
@table_options
@click.option("--keep", metavar="AMOUNT", help="Money left to play for, taken from first prize.")
@click.option("--unit", metavar="AMOUNT", help="Round to multiples of this (default 0.01).")
@method_options
@json_option
def command(
    keep: str | None,
    unit: str | None,
    method: str | None,
    bet: str | None,
    error: str | None,
    seed: int,
    as_json: bool,
    **table_flags: Any,
) -> None:
    """A deal by ICM, beside a chip chop and gambler's ruin.

    Each column sums exactly to the money that is shared.

    \b
    Example:
      icmref deal --stacks 5000,3000,2000 --payouts 500,300,200 --keep 50 --unit 5
    """
    source = TableSource(**table_flags)
    sheet, kept = source.sheet(), source.number(keep, "keep") or Fraction(0)
    table = deals.shared(sheet.table(), kept)
    size = deals.parse_unit(table, source.number(unit, "the unit"))
    by_icm = deals.icm_amounts(table, size)
    if as_json:
        click.echo(json_text(deal_result(by_icm), table.notes()))
        return
    columns = {"ICM": by_icm.values, "chip chop": deals.apportion(table, deals.chip_chop(table), size)}
    options = method_keywords(source, bet, error, seed)
    solution: ruin.Solution | str
    try:
        with progress("Solving gambler's ruin"):
            solution = ruin.solve(table.stacks, method, payouts=table.prizes, **options)
        columns["ruin"] = deals.apportion(table, [Fraction(value) for value in solution.equities or ()], size)
    except UnsupportedError as refusal:
        solution = str(refusal)
    click.echo(report.deal(table, text.labels(sheet.names, len(table.stacks)), columns, kept, size, by_icm, solution))
