"""`icmref verify`."""

from typing import Any

import click

from icmref.cli.options import TableSource, json_option, table_of, table_options
from icmref.formats import exact_json, lists
from icmref.model.errors import InputError
from icmref.report import text
from icmref.report import verdict as report
from icmref.verify.equities import judge_table


@click.command()
@table_options
@click.option("--claim", metavar="LIST", help="Claimed equities in seat order. Fewer than the seats is fine; _ skips.")
@click.option("--percent", is_flag=True, help="The claims are percent of the pool, as a % sign also says.")
@click.option("--tolerance", metavar="X", help="Allow this much, in the claims' unit, not the printed precision.")
@json_option
def command(claim: str | None, percent: bool, tolerance: str | None, as_json: bool, **table_flags: Any) -> int:
    """Judge claimed equities, and explain a mismatch.

    FILE is a table in CSV, JSON or TOML with a claimed column, or - for standard input. Exit status: 0 agrees,
    1 disagrees, 2 bad input.

    \b
    Example:
      icmref verify --stacks 2000,2875,4125 --payouts 65,35 --claim 24.68
    """
    source = TableSource(**table_flags)
    sheet = source.sheet()
    table = table_of(sheet)
    claims = (
        sheet.claims if claim is None else lists.read_claims(claim, "--claim", source.decimal, table.payouts, percent)
    )
    if not claims:
        raise InputError("there is nothing to verify; pass --claim, or add a claimed column")
    in_percent = percent or any(str(value).endswith("%") for value in claims)
    if tolerance is not None and "%" in tolerance and not in_percent:
        raise InputError("--tolerance is in the claims' unit, and these claims are money")
    verdict, true = judge_table(table, claims, percent, source.number(tolerance, "the tolerance"))
    if as_json:
        click.echo(exact_json.dumps(report.as_json(verdict)))
    else:
        click.echo(report.equities(table, text.labels(sheet.names, len(table.stacks)), verdict, true))
    return 0 if verdict.agrees else 1
