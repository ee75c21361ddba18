"""Reads the golden files, shipped or exported."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from icmref.conformance.golden import layout
from icmref.conformance.golden.corpus.case import Case
from icmref.formats import exact_json, files
from icmref.support.errors import InputError


def _checked_items(document: object, key: str, required: Sequence[str]) -> list[dict[str, Any]]:
    if not isinstance(document, dict) or not isinstance(document.get(key), list):
        raise InputError(f'not a golden file: it has no list of "{key}"')
    if document.get("version") != str(layout.VERSION):
        raise InputError(f"not in format version {layout.VERSION}; a newer icmref may read it")
    items: list[Any] = document[key]
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict) or not all(isinstance(item.get(field), str) for field in required):
            raise InputError(f"entry {number} lacks one of {', '.join(required)}")
    return items


def _read_items(path: Path, key: str, required: Sequence[str], may_be_absent: bool = False) -> list[dict[str, Any]]:
    """The objects that a golden file lists under `key`. Each has text under every `required` key."""
    data = files.read_bytes(path)
    with files.named(path):
        document = exact_json.loads(files.decode(data))
        if may_be_absent and isinstance(document, dict):
            document.setdefault(key, [])
        return _checked_items(document, key, required)


def _is_plain_name(name: str) -> bool:
    """Whether it is a file's name alone, which cannot lead out of the folder."""
    return Path(name).name == name and name.isprintable()


def read_manifest(folder: Path) -> dict[str, str]:
    """The hash of each file that the folder's manifest lists, by name."""
    path = folder / layout.MANIFEST
    hashes = {entry["name"]: entry["sha256"] for entry in _read_items(path, "files", ["name", "sha256"])}
    has_cases = any(name != layout.SCHEMA for name in hashes)
    if not has_cases or not all(map(_is_plain_name, hashes)):
        raise InputError(f"{files.label(path)}: it must list files of cases in its own folder")
    return hashes


def read_inexact_manifest(folder: Path, key: str) -> dict[str, str]:
    """The same for the files of sampled or of bounded cases, by their key. An export need not have any."""
    path = folder / layout.MANIFEST
    entries = _read_items(path, key, ["name", "sha256"], may_be_absent=True)
    hashes = {entry["name"]: entry["sha256"] for entry in entries}
    if not all(map(_is_plain_name, hashes)):
        raise InputError(f"{files.label(path)}: it must list files of cases in its own folder")
    return hashes


def read_all_hashes(folder: Path) -> dict[str, str]:
    """The hash of every file that the manifest lists, under any key."""
    sampled, bounded = (read_inexact_manifest(folder, key) for key in (layout.SAMPLED_FILES, layout.BOUNDED_FILES))
    return read_manifest(folder) | sampled | bounded


def read_cases(path: Path) -> list[Case]:
    """The cases of one file. A missing input is null, which every operation rejects."""
    cases = _read_items(path, "cases", ["id", "op"])
    for case in cases:
        case.setdefault("input", None)
    return cases


def load(folder: Path | None = None) -> list[Case]:
    """Every case of the shipped corpus, or of an export, but for the sampled and the bounded ones."""
    root = folder or layout.locate()
    cases = []
    for name in read_manifest(root):
        if name != layout.SCHEMA:
            cases += read_cases(root / name)
    return cases


def _load_inexact(root: Path, key: str) -> list[Case]:
    return [case for name in read_inexact_manifest(root, key) for case in read_cases(root / name)]


def load_sampled(folder: Path | None = None) -> list[Case]:
    """The cases whose values are right only to their `error`."""
    return _load_inexact(folder or layout.locate(), layout.SAMPLED_FILES)


def load_bounded(folder: Path | None = None) -> list[Case]:
    """The large fields, whose values are proven to be within their `relative_error`."""
    return _load_inexact(folder or layout.locate(), layout.BOUNDED_FILES)
