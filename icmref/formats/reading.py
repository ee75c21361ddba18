"""The one door for the files that users bring: a file's form is recognised by its content, and gives a Sheet."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Literal

from icmref.formats import exact_json, files
from icmref.formats.documents import load_toml, read_document
from icmref.formats.histories import glance
from icmref.formats.hrc import exports, structures
from icmref.formats.sheet import Hints, Sheet
from icmref.formats.tables import text as table_text
from icmref.formats.tables.header import find_header
from icmref.support.errors import InputError

NO_HINTS = Hints()

# The column that the caller is after. A file that is read for its prizes may hold nothing else.
Needed = Literal["chips", "prize"]

_TOML_KEY = re.compile(r"""^[ \t]*["']?(?:stacks|payouts)["']?[ \t]*=""", re.MULTILINE)
_MARKDOWN_FENCE = re.compile(r"^```.*$", re.MULTILINE)
WORKBOOK_FILE = "xl/workbook.xml"
_EXPORT_FILES = ("settings.json", "equity.json", "nodes/*.json")


def _holding(needed: Needed, sheet: Sheet) -> Sheet:
    """The sheet, which is refused if it lacks what is needed."""
    if needed == "chips" and not sheet.stacks:
        raise InputError("it holds no stacks; a file of payouts goes after --payouts")
    if needed == "prize" and not sheet.payouts:
        raise InputError("it holds no payouts")
    return sheet


def _from_json(text: str, hints: Hints) -> Sheet:
    document = exact_json.loads(text)
    if structures.is_structure(document):
        return structures.read_structure(document, hints.pick)
    if "handdata" in document:
        return exports.read_settings(document)
    return read_document(document)


def is_json_or_toml(text: str) -> bool:
    """Whether the text is a document, whose comments or strings may quote a hand without making it a history."""
    return text.lstrip().startswith("{") or _TOML_KEY.search(text) is not None


def _from_text(text: str, hints: Hints, needed: Needed) -> Sheet:
    if "```" in text:
        text = _MARKDOWN_FENCE.sub("", text)
    if not text.strip():
        raise InputError("it is empty")
    is_document = is_json_or_toml(text)
    if glance.may_be_history(text):
        from icmref.formats.histories import sheets

        if history := sheets.from_text(text, hints.pick, needed == "prize", is_document):
            return history
    if text.lstrip().startswith("{"):
        return _from_json(text, hints)
    if is_document:
        return read_document(load_toml(text))
    return table_text.read(text, hints, needed)


def _from_workbook(data: bytes, hints: Hints, needed: Needed) -> Sheet:
    """The sheet that is picked, or else the only one with the header that is needed."""
    from icmref.formats.tables import workbook

    text, notes = workbook.picked_sheet(data, hints.pick, lambda text: find_header(text, needed) is not None)
    sheet = _from_text(text, hints, needed)
    return replace(sheet, notes=[*notes, *sheet.notes])


def _from_zip(data: bytes, hints: Hints, needed: Needed) -> Sheet:
    from icmref.formats import archives

    archive = archives.opened(data)
    names = archive.namelist()
    if WORKBOOK_FILE in names:
        archives.check_size(archive, names)
        return _from_workbook(data, hints, needed)
    if exports.is_export(names):
        return exports.read_export(names, lambda name: archives.member(archive, name), hints.pick)

    from icmref.formats.histories import sheets

    return sheets.from_zip(data, hints.pick, needed == "prize")


def export_files_in(folder: Path) -> list[str]:
    """The paths, in this folder or in one just inside it, that an export would have."""
    patterns = [*_EXPORT_FILES, *(f"*/{pattern}" for pattern in _EXPORT_FILES)]
    return [path.relative_to(folder).as_posix() for pattern in patterns for path in folder.glob(pattern)]


def _from_folder(folder: Path, hints: Hints, needed: Needed) -> Sheet:
    """An export in this folder or in one just inside it, or else a hand history."""
    names = export_files_in(folder)
    if exports.is_export(names):
        return exports.read_export(names, lambda name: files.read_bytes(folder / name), hints.pick)

    from icmref.formats.histories import sheets

    return _holding(needed, sheets.from_folder(folder, hints.pick, needed == "prize"))


def parse(data: bytes | str, hints: Hints = NO_HINTS, needed: Needed = "chips") -> Sheet:
    """What a file's contents hold."""
    if isinstance(data, str):
        sheet = _from_text(data, hints, needed)
    elif glance.is_zip(data):
        sheet = _from_zip(data, hints, needed)
    else:
        sheet = _from_text(glance.decode(data), hints, needed)
    return _holding(needed, sheet)


def read(source: str | Path, hints: Hints = NO_HINTS, needed: Needed = "chips", data: bytes | None = None) -> Sheet:
    """A file, a folder, or standard input for "-". `data` is its contents, if they have been read. Errors name it."""
    is_folder = source != "-" and os.path.isdir(source)
    if data is None and not is_folder:
        data = files.read_bytes(source)
    with files.named(source):
        sheet = _from_folder(Path(source), hints, needed) if data is None else parse(data, hints, needed)
    return replace(sheet, source=str(source))
