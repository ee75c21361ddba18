"""Writes the golden files to a folder of the user's."""

from pathlib import Path

from icmref.conformance.golden import layout
from icmref.conformance.golden.generating import generate
from icmref.conformance.golden.reading import read_all_hashes
from icmref.formats import files
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError

# Files of cases, the manifest and the schema all have this within their first bytes.
_MARK = f'"{layout.CASES_FORMAT}'.encode()
_MARKED_WITHIN = 400


def _shipped() -> dict[str, bytes]:
    folder = layout.locate()
    names = [*read_all_hashes(folder), layout.MANIFEST]
    return {name: files.read_bytes(folder / name) for name in names}


def _check_replaceable(path: Path, data: bytes) -> None:
    if not path.is_file():
        return
    existing = files.read_bytes(path)
    if existing != data and _MARK not in existing[:_MARKED_WITHIN]:
        raise InputError(f"{files.label(path)} exists and is not a golden file; choose another folder")


def export(folder: Path, regenerate: bool = False) -> list[str]:
    """Write the corpus to a folder and return the files' names. Only golden files are ever replaced."""
    contents = generate() if regenerate else _shipped()
    for name, data in contents.items():
        _check_replaceable(folder / name, data)
    for name, data in contents.items():
        write_atomically(folder / name, data)
    return list(contents)
