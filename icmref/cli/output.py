"""What every command prints in the same way: JSON, and how its file was read."""

from collections.abc import Mapping, Sequence

import click

from icmref.formats import exact_json
from icmref.formats.flags import TableFlags
from icmref.formats.sheet import Sheet
from icmref.report import text


def echo_json(output: Mapping[str, object], notes: Sequence[str] = ()) -> None:
    """Print the JSON. It always has `notes`, since a convention must show wherever it affects the answer."""
    click.echo(exact_json.dumps({**output, "notes": output.get("notes", notes)}))


def echo_notes(sheet: Sheet) -> None:
    """Say on standard error how a file was read."""
    unread = [column.note for column in sheet.other_columns if column.kind is None]
    for line in text.notes([*sheet.notes, *unread]):
        click.echo(line, err=True)


def read_sheet(table_flags: TableFlags, data: bytes | None = None) -> Sheet:
    """The table that these flags give, once it has been said how its file was read."""
    sheet = table_flags.sheet(data)
    echo_notes(sheet)
    return sheet
