"""The flags that several commands share, and the table that they describe."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import click

from icmref.formats import files, lists
from icmref.formats.numerals import Mark
from icmref.formats.sheet import Sheet
from icmref.formats.tables import parse_table
from icmref.model.errors import InputError
from icmref.model.table import Table

Command = TypeVar("Command", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")


output_path = click.Path(dir_okay=False, path_type=Path)


def options(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Several of click's decorators as one."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


# The flags that `TableSource` takes. A spot has no use for --zero-stacks.
source_options = options(
    click.argument("file", required=False),
    click.option("--stacks", metavar="LIST", help="Chips in seat order, such as 4000,3000,2000."),
    click.option("--payouts", metavar="LIST", help="Prizes from first place down; replaces those of the file."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, where 1.500 is ambiguous."),
)
table_options = options(
    source_options,
    click.option(
        "--zero-stacks",
        type=click.Choice(["busted", "paid"]),
        help="A zero stack has just busted and takes its prize (default), or has been paid already.",
    ),
)


@dataclass(frozen=True)
class TableSource:
    """Where a command's table comes from: a file, flags, or both."""

    file: str | None
    stacks: str | None
    payouts: str | None
    decimal: Mark | None
    zero_stacks: str | None = None

    @cached_property
    def text(self) -> str:
        """The file, read once, since standard input cannot be read again."""
        return files.read_text(self.file) if self.file is not None else ""

    def number(self, flag: str | None, place: str) -> Fraction | None:
        """Another flag's amount, in the same number style."""
        return None if flag is None else lists.read_one(flag, place, self.decimal)

    def sheet(self) -> Sheet:
        if self.file is not None and self.stacks is not None:
            raise InputError("give a file or --stacks, not both; a list with spaces needs quotes")
        if self.file is not None:
            text = self.text
            with files.named(self.file):
                sheet = parse_table(text, self.decimal)
        elif self.stacks is not None:
            sheet = Sheet(lists.read_amounts(self.stacks, "--stacks", "stack", self.decimal))
        else:
            raise InputError("give a table: a file, or --stacks 4000,3000,2000 --payouts 65,35")
        if self.payouts is not None:
            sheet = replace(sheet, payouts=lists.read_amounts(self.payouts, "--payouts", "payout", self.decimal))
        return replace(sheet, zero_stacks=self.zero_stacks or sheet.zero_stacks)


def table_of(sheet: Sheet) -> Table:
    """The ICM question that a sheet asks."""
    if not sheet.payouts:
        raise InputError("there are no payouts; pass --payouts 65,35, or add a prize column")
    return Table.parse(sheet.stacks, sheet.payouts, sheet.zero_stacks or "busted")
