"""The one door for what users bring: a file's form is recognised by its content."""

import os
import re
from dataclasses import replace
from pathlib import Path

from icmref.formats import exact_json, files
from icmref.formats.documents import load_toml, read_document
from icmref.formats.histories import phh, pokerstars
from icmref.formats.hrc import exports, structures
from icmref.formats.picking import pick_one
from icmref.formats.sheet import Hints, Sheet
from icmref.formats.tables import delimited, pasted
from icmref.formats.tables.header import find_header
from icmref.support.errors import InputError
from icmref.support.wording import quote

NO_HINTS = Hints()

_TOML_KEY = re.compile(r"^[ \t]*[\"']?(starting_stacks|stacks|payouts)[\"']?[ \t]*=", re.MULTILINE)
_ZIP = b"PK\x03\x04"
_FENCE = re.compile(r"^```.*$", re.MULTILINE)


def _from_text(text: str, hints: Hints, needed: str) -> Sheet:
    """`needed` is the column that the caller is after: chips or prize."""
    text = _FENCE.sub("", text) if "```" in text else text
    if not text.strip():
        raise InputError("it is empty")
    if text.lstrip().startswith("{"):
        document = exact_json.loads(text)
        if structures.is_structure(document):
            return structures.read_structure(document, hints.pick)
        return exports.read_settings(document) if "handdata" in document else read_document(document)
    if pokerstars.is_history(text):
        return pokerstars.read_history(text, hints.pick)
    if _TOML_KEY.search(text):
        document = load_toml(text)
        hands = phh.hands(document)
        return phh.read_hand(pick_one(hands, hints.pick, "hand")) if hands else read_document(document)
    if sheet := delimited.read_delimited(text, hints, needed):
        return sheet
    return (pasted.read_stacks if needed == "chips" else pasted.read_prizes)(text, hints.decimal)


def _from_zip(data: bytes, hints: Hints, needed: str) -> Sheet:
    from icmref.formats import archives
    from icmref.formats.tables import workbook

    with archives.opened(data) as archive:
        names = archive.namelist()
        if "xl/workbook.xml" not in names:
            return exports.read_export(names, lambda name: archives.member(archive, name), hints.pick)
        archives.check_size(archive, names)
    sheets = list(workbook.sheets(data).items())
    headed = [(name, text) for name, text in sheets if find_header(text, needed)]
    choices = [(name, (name, text)) for name, text in (sheets if hints.pick or not headed else headed)]
    name, text = pick_one(choices, hints.pick if len(sheets) > 1 else None, "sheet")
    sheet = _from_text(text, hints, needed)
    return replace(sheet, notes=[f"read the sheet {quote(name)}"] * (len(sheets) > 1) + list(sheet.notes))


def _from_folder(folder: Path, hints: Hints) -> Sheet:
    patterns = (f"{depth}{name}" for depth in ("", "*/") for name in ("settings.json", "equity.json", "nodes/*.json"))
    names = [path.relative_to(folder).as_posix() for pattern in patterns for path in folder.glob(pattern)]
    return exports.read_export(names, lambda name: files.read_bytes(folder / name), hints.pick)


def parse(data: bytes | str, hints: Hints = NO_HINTS, needed: str = "chips") -> Sheet:
    """What a file's contents hold. With `needed` as "prize", it may hold payouts alone."""
    if isinstance(data, bytes) and data.startswith(_ZIP):
        sheet = _from_zip(data, hints, needed)
    else:
        sheet = _from_text(files.decode(data) if isinstance(data, bytes) else data, hints, needed)
    if needed == "chips" and not sheet.stacks:
        raise InputError("it holds no stacks; a file of payouts goes after --payouts")
    if needed == "prize" and not sheet.payouts:
        raise InputError("it holds no payouts")
    return sheet


def read(source: str | Path, hints: Hints = NO_HINTS, needed: str = "chips", data: bytes | None = None) -> Sheet:
    """A file, a folder, or standard input for "-". `data` is its contents, if they have been read. Errors name it."""
    is_folder = data is None and source != "-" and os.path.isdir(source)
    contents = b"" if is_folder else files.read_bytes(source) if data is None else data
    with files.named(source):
        return _from_folder(Path(source), hints) if is_folder else parse(contents, hints, needed)
