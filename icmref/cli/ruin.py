"""`icmref ruin`."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import click

from icmref import ruin
from icmref.cli.options import Command, Flag, TableSource, json_option, json_text, options, output_path, table_options
from icmref.cli.progress import progress
from icmref.model.table import Table
from icmref.protocol.operations import ruin_result
from icmref.report import plots, text
from icmref.report import ruin as report
from icmref.ruin.running import element_mesh

_method_flag = partial(click.option, cls=Flag, heading="Gambler's ruin")
method_options = options(
    _method_flag("--method", type=click.Choice(ruin.METHODS), help="By default, the best that fits."),
    _method_flag(
        "--bet", metavar="CHIPS", help="What changes hands in one flip (default 1); it must divide every stack."
    ),
    _method_flag(
        "--error", metavar="X", help="For method sampled: the half-width of the 99.9% interval (default 5e-3)."
    ),
    _method_flag("--seed", type=int, default=0, metavar="N", help="For method sampled (default 0)."),
)


def method_keywords(source: TableSource, bet: str | None, error: str | None, seed: int) -> dict[str, Any]:
    """The flags of `method_options`, but for the method itself, as `ruin.solve` and `ruin.compare` take them."""
    margin = source.number(error, "the error")
    return {
        "bet": source.number(bet, "the bet"),
        "error": margin and margin / (100 if "%" in (error or "") else 1),
        "seed": seed,
    }


def _draw_mesh(table: Table, path: Path) -> None:
    cells, degree = element_mesh(len(table.live))
    shares = [float(stack / sum(table.live)) for stack in table.live]
    plots.mesh(cells, shares, degree, path)


@click.command(cls=Command)
@table_options
@method_options
@click.option("--digits", type=int, metavar="N", help="Significant digits, from method markov or conformal.")
@click.option("--orders", is_flag=True, help="Add the chance of each elimination order, for up to 4 players.")
@click.option("--mesh", type=output_path, help="Draw the mesh that method fem uses (.png, .svg or .pdf).")
@json_option
def command(
    method: str | None,
    bet: str | None,
    error: str | None,
    seed: int,
    digits: int | None,
    orders: bool,
    mesh: Path | None,
    as_json: bool,
    **table_flags: Any,
) -> None:
    """Places and equities under gambler's ruin.

    Random pairs of players flip for one bet until one has all the chips. Payouts are optional.

    \b
    Example:
      icmref ruin --stacks 16900000,30100000,81700000 --payouts 50,30,20
    """
    source = TableSource(**table_flags)
    sheet = source.sheet()
    table = replace(sheet, payouts=sheet.payouts or [Fraction(0)]).table()
    if mesh:
        plots.check(mesh)
        _draw_mesh(table, mesh)
    with progress("Solving"):
        solution = ruin.solve(
            table.stacks,
            method,
            payouts=table.payouts_with_bounties if sheet.payouts else None,
            digits=digits,
            orders=orders,
            zero_stacks=table.zero_stacks,
            **method_keywords(source, bet, error, seed),
        )
    labels = text.labels(sheet.names, len(table.stacks))
    click.echo(
        json_text(ruin_result(solution), table.notes() if sheet.payouts else [])
        if as_json
        else report.solution(table, labels, solution, digits)
    )
