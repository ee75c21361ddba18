"""`icmref pushfold`."""

from pathlib import Path
from typing import Any

import click

from icmref import engine, reference
from icmref.cli.options import Command, TableSource, json_option, json_text, output_path, source_options
from icmref.cli.progress import progress
from icmref.cli.spots import spot_of, spot_options, take_spot_flags, unit_option
from icmref.engine.tree import SAMPLES
from icmref.model.units import in_unit
from icmref.protocol.operations import push_fold_result
from icmref.report import page, tree
from icmref.report import pushfold as report
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError


@click.command(cls=Command)
@source_options
@spot_options
@click.option(
    "--hand", "hands", multiple=True, metavar="HAND", help="Print this hand's outcome tree, such as AA or AsKh."
)
@unit_option
@click.option("--html", type=output_path, help="Write the grid as one page, in which a click opens a hand's tree.")
@click.option("--exact", is_flag=True, help="Use the reference. It is slow, and says how long it will take.")
@click.option(
    "--samples", type=int, default=SAMPLES, metavar="N", help="Deals a hand, where full card removal is sampled."
)
@click.option("--seed", type=int, default=0, metavar="N", help="For those deals (default 0).")
@json_option
def command(
    hands: tuple[str, ...],
    unit: str | None,
    html: Path | None,
    exact: bool,
    samples: int,
    seed: int,
    as_json: bool,
    **flags: Any,
) -> None:
    """The value of going all in and of folding, for every hand.

    FILE is a spot, an HRC export, a hand history or a table. Flags replace its keys. Stacks are in acting order, before
    posting, the big blind last. Without payouts, values are chips.

    \b
    Example:
      icmref pushfold docs/examples/button-aces.toml --hand AA
      icmref pushfold --stacks 1000,1000 --blinds 50,100 --range "BB vs SB=22+,Ax"
    """
    spot_flags = take_spot_flags(flags)
    source = TableSource(**flags)
    sheet = source.sheet()
    spot, scale, unit_name = in_unit(spot_of(source, sheet, spot_flags), unit)
    if html and hands:
        raise InputError("the page holds every hand's tree, so --html takes no --hand")
    with progress("Solving"):
        if exact:
            found = reference.push_fold(spot, hands or None)
        else:
            found = engine.push_fold(spot, hands or None, samples=samples, seed=seed)
    view = report.View(spot, found, scale, unit_name, sheet.names)
    if html:
        write_atomically(html, page.of_decision(view))
    if as_json:
        output, shape = push_fold_result(found), tree.branches(spot, found)
        for name, value in found.hands.items():
            if hands and value:
                output["hands"][name]["tree"] = list(tree.for_hand(spot, found, value, shape))
        click.echo(json_text(output))
    else:
        click.echo(report.trees(view) if hands else report.grid(view, click.style))
