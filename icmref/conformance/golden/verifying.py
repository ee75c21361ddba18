"""Holds golden files to their hashes, and to what the reference generates."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from icmref.conformance.golden import inexact, layout
from icmref.conformance.golden.generating import generate, render
from icmref.conformance.golden.reading import read_all_hashes, read_cases, read_inexact_manifest
from icmref.formats import files
from icmref.support.errors import InputError
from icmref.support.wording import printable

# Enough of a line to show its case's id.
_BYTES_SHOWN = 60


def _first_difference(name: str, stored: bytes, fresh: bytes) -> Iterator[str]:
    """The first line at which the two differ, if there is one."""
    pairs = zip_longest(stored.split(b"\n"), fresh.split(b"\n"))
    for number, (old, new) in enumerate(pairs, 1):
        if old != new:
            line = old or new or b""
            start = printable(files.decode_output(line[:_BYTES_SHOWN]))
            yield f"{name}, line {number} differs from what is generated now: {start}"
            return


def _hash_problems(path: Path, listed_hash: str) -> Iterator[str]:
    if not path.is_file():
        yield f"{path.name} is missing"
    elif layout.digest(files.read_bytes(path)) != listed_hash:
        yield f"{path.name} does not match its hash in {layout.MANIFEST}"


def _shipped_problems(resample: bool) -> Iterator[str]:
    """The shipped files must be just what the corpus's questions generate."""
    folder = layout.locate()
    for name, listed_hash in read_all_hashes(folder).items():
        yield from _hash_problems(folder / name, listed_hash)
    for name, fresh in generate(resample).items():
        path = folder / name
        stored = files.read_bytes(path) if path.is_file() else b""
        yield from _first_difference(name, stored, fresh)


def _export_problems(folder: Path, resample: bool) -> Iterator[str]:
    """An export is regenerated from its own inputs, so that one from an earlier release still verifies."""
    kinds = {name: kind for kind in inexact.KINDS for name in read_inexact_manifest(folder, kind.key)}
    for name, listed_hash in read_all_hashes(folder).items():
        path = folder / name
        yield from _hash_problems(path, listed_hash)
        if name == layout.SCHEMA or not path.is_file():
            continue
        stored = files.read_bytes(path)
        try:
            cases = read_cases(path)
            fresh = kinds[name].render(cases, cases, resample) if name in kinds else render(cases)
            yield from _first_difference(name, stored, fresh)
        except InputError as error:
            yield f"{name} cannot be regenerated: {error}"


def problems(folder: Path | None = None, resample: bool = True) -> Iterator[str]:
    """What is wrong with the shipped corpus, or with an export. Without `resample`, inexact files are only hashed."""
    return _shipped_problems(resample) if folder is None else _export_problems(folder, resample)
