"""The flags that several commands share, and the table that they describe."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from icmref.formats import exact_json, lists, loading
from icmref.formats.numerals import Mark
from icmref.formats.sheet import Hints, Sheet
from icmref.support.errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")


output_path = click.Path(dir_okay=False, path_type=Path)


class Flag(click.Option):
    """A flag that several commands share, and that --help lists under a heading of its own."""

    def __init__(self, *names: Any, heading: str, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.heading = heading


class Command(click.Command):
    """Lists its own flags first."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for flag in self.get_params(ctx):
            if isinstance(flag, click.Option) and (record := flag.get_help_record(ctx)):
                sections.setdefault(flag.heading if isinstance(flag, Flag) else "Options", []).append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records, col_max=24)


def options(*decorators: Callable[[Any], Any]) -> Callable[[Function], Function]:
    """Several of click's decorators as one."""

    def decorate(command: Function) -> Function:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def json_text(output: Mapping[str, object], notes: Sequence[str] = ()) -> str:
    """What --json prints. It always has `notes`, since a convention must show wherever it affects the answer."""
    return exact_json.dumps({**output, "notes": output.get("notes", notes)})


def names_a_file(flag: str) -> bool:
    """Whether a flag that takes a list or a file was given a file, be it one that is missing."""
    return flag == "-" or os.path.exists(flag) or bool(re.search(r"\.[a-z]{3,4}(#|$)", flag))


_table_flag = partial(click.option, cls=Flag, heading="The table")
# The flags that `TableSource` takes. A spot has no use for --zero-stacks.
_SOURCE_FLAGS = (
    _table_flag("--stacks", metavar="LIST", help="Chips in seat order, such as 4000,3000,2000."),
    _table_flag("--payouts", metavar="LIST|FILE", help="Prizes from first place down; replaces those of the file."),
    _table_flag("--bounties", metavar="LIST", help="Each player's bounty, in seat order."),
    _table_flag(
        "--progressive", metavar="SHARE", help="The part of a bounty that goes onto the winner's head, as 0.5."
    ),
    _table_flag("--decimal", type=click.Choice([".", ","]), help="The decimal mark, where 1.500 is ambiguous."),
    _table_flag("--columns", metavar="NAMES", help="For a file without a header, such as player,_,chips."),
    _table_flag("--pick", metavar="NAME|N", help="One of the file's hands, sheets or payout structures."),
)
source_options = options(click.argument("file", required=False), *_SOURCE_FLAGS)
table_flags = options(
    *_SOURCE_FLAGS,
    _table_flag(
        "--zero-stacks",
        type=click.Choice(["busted", "paid"]),
        help="A zero stack has just busted and takes its prize (default), or has been paid already.",
    ),
)


table_options = options(click.argument("file", required=False), table_flags)


def _echo(sheet: Sheet) -> None:
    for note in sheet.notes:
        click.echo(f"Note: {note}.", err=True)


@dataclass(frozen=True)
class TableSource:
    """Where a command's table comes from: a file, flags, or both. `data` is the file's contents, if already read."""

    file: str | None
    stacks: str | None
    payouts: str | None
    bounties: str | None
    progressive: str | None
    decimal: Mark | None
    columns: str | None
    pick: str | None
    zero_stacks: str | None = None
    data: bytes | None = None

    @property
    def hints(self) -> Hints:
        return Hints(self.decimal, self.columns, self.pick)

    def number(self, flag: str | None, place: str) -> Fraction | None:
        """Another flag's amount, in the same number style."""
        return None if flag is None else lists.read_one(flag, place, self.decimal)

    def _payouts(self, flag: str) -> dict[str, Any]:
        if not names_a_file(flag):
            return {
                "payouts": lists.read_amounts(flag, "--payouts", "payout", self.decimal),
                "percent_payouts": "%" in flag,
            }
        if flag == self.file == "-":
            raise InputError("the table and the payouts cannot both come from standard input")
        # --pick and --columns are for the table's file unless there is none; FILE#NAME picks from this one.
        path, _, name = (flag, "", "") if os.path.exists(flag) else flag.partition("#")
        hints = Hints(self.decimal) if self.file else self.hints
        found = loading.read(path, replace(hints, pick=name or hints.pick), "prize")
        _echo(found)
        given = {"payouts": found.payouts, "percent_payouts": found.percent_payouts}
        return given | ({"progressive": found.progressive} if found.progressive else {})

    def overrides(self) -> dict[str, Any]:
        """The fields of a Sheet that the flags replace."""
        given: dict[str, Any] = {} if self.payouts is None else self._payouts(self.payouts)
        if self.stacks is not None:
            given["stacks"] = lists.read_amounts(self.stacks, "--stacks", "stack", self.decimal)
        if self.bounties is not None:
            given["bounties"] = lists.read_amounts(self.bounties, "--bounties", "bounty", self.decimal)
        if (share := self.number(self.progressive, "progressive")) is not None:
            given["progressive"] = share / 100 if "%" in (self.progressive or "") else share
        return given | ({"zero_stacks": self.zero_stacks} if self.zero_stacks else {})

    def sheet(self) -> Sheet:
        """The file with the flags put over it. How the file was read is echoed on standard error."""
        if self.file is None and self.stacks is None:
            raise InputError("give a table: a file, or --stacks 4000,3000,2000 --payouts 65,35")
        sheet = Sheet(()) if self.file is None else loading.read(self.file, self.hints, data=self.data)
        if self.file is not None and self.stacks is not None and not sheet.spot:
            raise InputError("give a file or --stacks, not both; a list with spaces needs quotes")
        sheet = replace(sheet, **self.overrides())
        _echo(sheet)
        return sheet
