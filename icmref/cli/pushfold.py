"""`icmref pushfold`."""

from pathlib import Path

import click

from icmref import engine, reference
from icmref.cli.options import Command, json_option, output_path, seated_table_options, spot_options, unit_option
from icmref.cli.output import echo_json, read_sheet
from icmref.cli.progress import progress
from icmref.engine.tree import SAMPLES
from icmref.formats.flags import SpotFlags, TableFlags
from icmref.model.pushfold import PushFold
from icmref.model.spot import Spot
from icmref.model.units import in_unit
from icmref.protocol.operations.pushfold import PUSH_FOLD_OP
from icmref.report import outcomes, page, tree
from icmref.report import pushfold as report
from icmref.report.view import View
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError


def with_trees(spot: Spot, found: PushFold) -> dict[str, object]:
    """The JSON of these values, with each hand's outcome tree."""
    output = PUSH_FOLD_OP.result(found)
    shape = tree.branches(spot, found)
    on_the_tree = outcomes.Outcomes(spot, found)
    for name, value in found.hands.items():
        if value:
            output["hands"][name]["tree"] = outcomes.as_json(spot, found, on_the_tree.of(value, shape))
    return output


@click.command(cls=Command)
@seated_table_options
@spot_options
@click.option(
    "--hand", "hands", multiple=True, metavar="HAND", help="Print this hand's outcome tree, such as AA or AsKh."
)
@click.option(
    "--rows",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"The most rows of a tree: {report.ROWS}, or all for push/fold with up to three all in.",
)
@unit_option
@click.option("--html", type=output_path, help="Write the grid as one page, in which a click opens a hand's tree.")
@click.option("--exact", is_flag=True, help="Use the reference. It is slow, and says how long it will take.")
@click.option(
    "--samples", type=int, default=SAMPLES, metavar="N", help="Deals a hand, where more than three hands count."
)
@click.option("--seed", type=int, default=0, metavar="N", help="For those deals (default 0).")
@json_option
def command(
    table_flags: TableFlags,
    spot_flags: SpotFlags,
    hands: tuple[str, ...],
    rows: int | None,
    unit: str | None,
    html: Path | None,
    exact: bool,
    samples: int,
    seed: int,
    as_json: bool,
) -> None:
    """The value of each action at a decision, for every hand.

    FILE is a spot, an HRC export, a hand history or a table. Flags replace its keys. Stacks are in acting order, before
    posting, the big blind last. Without payouts, values are chips.

    \b
    Example:
      icmref pushfold docs/examples/button-aces.toml --hand AA
      icmref pushfold --stacks 1000,1000 --blinds 50,100 --range "BB vs SB=22+,Ax"
    """
    sheet = read_sheet(table_flags)
    spot, scale, unit_title = in_unit(spot_flags.over(sheet, table_flags.decimal), unit)
    if not hands and not html:
        hands = sheet.known_hands(spot, spot_flags.decision)
    if html and hands:
        raise InputError("the page holds every hand's tree, so --html takes no --hand")
    if rows and (as_json or not hands):
        raise InputError("--rows goes with --hand, and not with --json, which lists every branch")
    with progress("Solving"):
        if exact:
            found = reference.push_fold(spot, hands or None)
        else:
            found = engine.push_fold(spot, hands or None, samples=samples, seed=seed)
    view = View(spot, found, scale, unit_title, spot.names)
    if html:
        write_atomically(html, page.of_decision(view))
    if as_json:
        echo_json(with_trees(spot, found) if hands else PUSH_FOLD_OP.result(found), found.notes)
    else:
        click.echo(report.trees(view, rows) if hands else report.grid(view, click.style))
