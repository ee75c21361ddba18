"""`icmref equity`."""

import click

from icmref.budgeted.cards import showdown_of
from icmref.cli.options import Command, json_option
from icmref.cli.output import echo_json
from icmref.cli.progress import progress
from icmref.engine.showdowns import solve_matchup
from icmref.model.showdown import Matchup
from icmref.protocol.operations.showdown import SHOWDOWN_OP
from icmref.report import showdown as report


@click.command(cls=Command)
@click.argument("ranges", nargs=-1, required=True)
@click.option("--board", default="", metavar="CARDS", help="The board so far, such as Ks7d2c.")
@click.option("--dead", default="", metavar="CARDS", help="Cards that are out of the deck.")
@click.option("--orders", is_flag=True, help="Add the count of every finishing order.")
@click.option("--exact", is_flag=True, help="Use the reference, and print fractions.")
@json_option
def command(ranges: tuple[str, ...], board: str, dead: str, orders: bool, exact: bool, as_json: bool) -> None:
    """Exact pot shares of 2 to 6 hands or ranges.

    \b
    Example:
      icmref equity AA "66+,A8s+,A9o+"
    """
    matchup = Matchup.parse(ranges, board, dead)
    with progress("Counting boards"):
        found = showdown_of(matchup) if exact else solve_matchup(matchup)
    if as_json:
        echo_json(SHOWDOWN_OP.result(found), matchup.notes())
    else:
        click.echo(report.showdown(matchup, found, exact, orders))
