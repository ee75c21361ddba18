"""The one door for a table in a file: its form is recognised by content."""

import re
from pathlib import Path

from icmref.formats import exact_json, files
from icmref.formats.delimited import read_delimited
from icmref.formats.documents import load_toml, read_document
from icmref.formats.numerals import Mark
from icmref.formats.sheet import Sheet
from icmref.model.errors import InputError

_TOML_KEY = re.compile(r"^[ \t]*\"?stacks\"?[ \t]*=", re.MULTILINE)


def parse_table(text: str, decimal: Mark | None = None) -> Sheet:
    """A table from CSV or its relatives, JSON or TOML."""
    if not text.strip():
        raise InputError("it is empty")
    if text.lstrip().startswith("{"):
        return read_document(exact_json.loads(text))
    if _TOML_KEY.search(text):
        return read_document(load_toml(text))
    return read_delimited(text, decimal)


def read_table(source: str | Path, decimal: Mark | None = None) -> Sheet:
    """A table from a file, or from standard input for "-". Errors name the file."""
    text = files.read_text(source)
    with files.named(source):
        return parse_table(text, decimal)
