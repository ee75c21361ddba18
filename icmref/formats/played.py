"""Whether the files that a user names are hand histories, and then the sheet of every hand in them."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from icmref.formats import case_lines, files, reading
from icmref.formats.flags import Changes
from icmref.formats.histories import glance
from icmref.formats.histories.hand import Refusal
from icmref.formats.hrc import exports
from icmref.formats.sheet import Sheet
from icmref.support.errors import InputError

if TYPE_CHECKING:
    from icmref.formats.histories.sources import Texts

# Each call goes through a history's hands afresh, so that they are never all in memory.
History: TypeAlias = Callable[[], Iterator[Sheet | Refusal]]


def _may_be_a_history(source: str, data: bytes | None) -> bool:
    """Whether a file, or a folder if there is no data, is worth loading the readers of hands for."""
    if data is None:
        return not exports.is_export(reading.export_files_in(Path(source)))
    if glance.is_zip(data):
        from icmref.formats import archives

        names = archives.opened(data).namelist()
        return reading.WORKBOOK_FILE not in names and not exports.is_export(names)
    return glance.may_be_history(glance.decode(data))


def _contents(source: str, data: bytes | None) -> bytes | None:
    """The file's bytes, or None for a folder."""
    return data if data is not None or os.path.isdir(source) else files.read_bytes(source)


def _texts(source: str, data: bytes | None) -> "Texts":
    """The texts of a file, a zip or a folder that may hold hands."""
    from icmref.formats.histories import sites, sources

    if data is None:
        return sources.texts_in_folder(Path(source))
    if glance.is_zip(data):
        return sources.texts_in_zip(data)
    text = glance.decode(data)
    is_another_document = reading.is_json_or_toml(text) and not sites.is_document(text)
    return [] if is_another_document else [sources.Text("", text)]


def _is_a_history(source: str, data: bytes | None) -> bool:
    """Whether it holds a hand. Whatever cannot be read is no history, and is refused by whoever reads it next."""
    if data is None and not (os.path.isfile(source) or os.path.isdir(source)):
        return False  # A pipe can be read only once.
    if source.lower().endswith(case_lines.SUFFIXES):
        return False  # A batch is streamed, and must not be read whole.
    try:
        contents = _contents(source, data)
        if not _may_be_a_history(source, contents):
            return False
        from icmref.formats.histories import sources

        return sources.holds_a_hand(_texts(source, contents))
    except InputError:
        return False


def are_histories(names: Sequence[str], data: bytes | None = None) -> bool:
    """Whether there are files, and each is a history. `data` is the contents of a lone one, if they have been read."""
    return bool(names) and all(_is_a_history(name, data) for name in names)


def _sheets(names: Sequence[str], data: bytes | None, changes: Changes) -> Iterator[Sheet | Refusal]:
    from icmref.formats.histories import sources

    for name in names:
        with files.named(name):
            for hand in sources.hands_of(_texts(name, _contents(name, data))):
                source = "/".join(part for part in (name, hand.source) if part) if len(names) > 1 else hand.source
                if isinstance(hand, Refusal):
                    yield replace(hand, source=source)
                else:
                    yield changes.over(Sheet.of_hand(replace(hand, source=source)))


def history(names: Sequence[str], changes: Changes, data: bytes | None = None) -> History:
    """The hands of these histories, each with the same payouts and field."""
    for key in ("stacks", "bounties", "zero_stacks"):
        if key in changes.fields:
            raise InputError(f"each hand has its own seats, so --{key.replace('_', '-')} needs --pick to choose one")
    return partial(_sheets, names, data, changes)
