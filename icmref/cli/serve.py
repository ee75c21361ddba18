"""`icmref serve`."""

import sys

import click

from icmref.cli.options import Command
from icmref.protocol.operation import Side
from icmref.protocol.server import replies


@click.command(cls=Command)
@click.option(
    "--with", "side", type=click.Choice(["engine", "reference"]), default="engine", help="Who answers (default engine)."
)
def command(side: Side) -> None:
    """Answer JSON Lines requests on standard input.

    \b
    Example:
      echo '{"id": 1, "op": "icm", "input": {"stacks": [3, 1], "payouts": [70, 30]}}' | icmref serve
    """
    for line in replies(sys.stdin.buffer, side):
        sys.stdout.write(line + "\n")
        sys.stdout.flush()
