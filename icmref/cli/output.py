"""What every command prints in the same way: JSON, and how its file was read."""

from collections.abc import Collection, Mapping, Sequence

import click

from icmref.formats import exact_json
from icmref.formats.flags import TableFlags
from icmref.formats.sheet import Sheet
from icmref.model.models import ICM, MODELS, RUIN, Model
from icmref.report import text
from icmref.support.wording import quote


def echo_json(output: Mapping[str, object], notes: Sequence[str] = ()) -> None:
    """Print the JSON. It always has `notes`, since a convention must show wherever it affects the answer."""
    click.echo(exact_json.dumps({**output, "notes": output.get("notes", notes)}))


def echo_notes(sheet: Sheet) -> None:
    """Say on standard error how a file was read."""
    unread = [column.note for column in sheet.other_columns if column.kind is None]
    for line in text.notes([*sheet.notes, *unread]):
        click.echo(line, err=True)


def _command_for(model: Model) -> str:
    """The command line that values a file under this model."""
    if model in (ICM, RUIN):
        return f"icmref {model.name} FILE"
    if model.plays_hands:
        return "icmref nash FILE"
    return f"icmref compare FILE --model {model.name}"


def echo_unused_model(sheet: Sheet, shown: Collection[Model]) -> None:
    """Say on standard error if the file names a model whose values are not shown, or has keys for further hands."""
    idle = [key for key in ("levels", "every_hand") if sheet.spot.get(key)]
    if idle:
        for line in text.notes([f"this plays no hands, so it does not use the file's {' or '.join(idle)}"]):
            click.echo(line, err=True)
    if "model" not in sheet.spot:
        return
    name = str(sheet.spot["model"])
    model = MODELS.get(name)
    if model in shown:
        return
    way_out = f"the models are {', '.join(MODELS)}" if model is None else f"`{_command_for(model)}` takes it"
    titles = " and ".join(each.title for each in shown)
    for line in text.notes([f"the file's model {quote(name)} is not used, since this gives {titles}; {way_out}"]):
        click.echo(line, err=True)


def read_sheet(table_flags: TableFlags, data: bytes | None = None, *, only: Collection[Model] = ()) -> Sheet:
    """The table that these flags give, once it has been said how its file was read.

    `only` holds the models of a command that takes no other.
    """
    sheet = table_flags.sheet(data)
    echo_notes(sheet)
    if only:
        echo_unused_model(sheet, only)
    return sheet
