"""The golden files: generate, read, verify and export. docs/protocol.md describes the format."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path
from typing import Any

from icmref import reference
from icmref.conformance.golden import corpus
from icmref.conformance.golden.corpus.case import FLAGS, Case
from icmref.formats import exact_json, files
from icmref.model.fields import fields
from icmref.protocol import operations
from icmref.protocol.operations import Result, perform
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import printable

VERSION = 1
MANIFEST = "manifest.json"
SCHEMA = "schema.json"
# Enough to give any double correctly rounded.
_DECIMALS = Context(prec=20)
_VALUES = ("equities", "places", "hands", "amounts")
_GENERATED = ("result", "decimal", "rejected")


def locate() -> Path:
    """The shipped corpus: that of the checkout, when the package runs from one."""
    package = Path(__file__).resolve().parents[2]
    return package / "_golden" if (package / "_golden").is_dir() else package.parent / "golden"


def _decimal(value: Any) -> Any:
    if isinstance(value, list):
        return [_decimal(item) for item in value]
    if isinstance(value, dict) or value is None:
        return value and {key: _decimal(item) for key, item in value.items()}
    exact = Fraction(value)
    return f"{_DECIMALS.divide(Decimal(exact.numerator), Decimal(exact.denominator)).normalize(_DECIMALS):f}"


def _solve(case: Case) -> Result:
    if "digits" not in case:
        return perform(case["op"], case["input"], "reference")
    if case["op"] == "ruin" and isinstance(case["input"], dict):
        return perform("ruin", case["input"] | {"digits": case["digits"]}, "reference")
    given, digits = fields(case["input"], ["stacks", "payouts"]), case["digits"]
    return operations.result("equities", reference.icm_digits(given["stacks"], given["payouts"], digits))


def answered(question: Case) -> Case:
    """The case with the reference's answer, or its refusal."""
    case = {key: value for key, value in question.items() if key not in _GENERATED}
    try:
        result = {key: value for key, value in _solve(case).items() if key != "notes"}
    except UnsupportedError:
        raise
    except InputError as error:
        return case | {"rejected": str(error)}
    return case | {
        "result": result,
        "decimal": {key: _decimal(rows) for key, rows in result.items() if key in _VALUES},
    }


def _document(header: Mapping[str, Any], key: str, items: Sequence[Any]) -> bytes:
    """Canonical bytes: ASCII, keys in a fixed order, and one item a line."""
    lines = ",\n".join(map(exact_json.dumps, items))
    return f'{exact_json.dumps(header)[:-1]}, "{key}": [\n{lines}\n]}}\n'.encode("ascii")


def _render(questions: Sequence[Case]) -> bytes:
    generator = "fem" if any(question["op"] == "ruin" for question in questions) else "reference"
    header = {"format": "icmref-golden", "version": VERSION, "generator": generator}
    return _document(header, "cases", [answered(question) for question in questions])


def generate() -> dict[str, bytes]:
    """Every file of the corpus, computed afresh."""
    contents = {name: _render(questions) for name, questions in corpus.questions().items()}
    contents[SCHEMA] = files.read_bytes(locate() / SCHEMA)
    entries = [{"name": name, "sha256": sha256(data).hexdigest()} for name, data in contents.items()]
    header = {"format": "icmref-golden-manifest", "version": VERSION, "flags": FLAGS}
    return contents | {MANIFEST: _document(header, "files", entries)}


def _items(path: Path, key: str, required: Sequence[str]) -> list[dict[str, Any]]:
    """The list under `key` in a versioned golden document."""
    data = files.read_bytes(path)
    try:
        document = exact_json.loads(files.decode(data))
        if not isinstance(document, dict) or not isinstance(document.get(key), list):
            raise InputError(f'not a golden file: it has no list of "{key}"')
        if document.get("version") != str(VERSION):
            raise InputError(f"not in format version {VERSION}; a newer icmref may read it")
        for index, item in enumerate(document[key], 1):
            if not isinstance(item, dict) or not all(isinstance(item.get(field), str) for field in required):
                raise InputError(f"entry {index} lacks one of {', '.join(required)}")
    except InputError as error:
        raise InputError(f"{files.label(path)}: {error}") from None
    return list(document[key])


def _manifest(folder: Path) -> dict[str, str]:
    hashes = {entry["name"]: entry["sha256"] for entry in _items(folder / MANIFEST, "files", ("name", "sha256"))}
    if not hashes.keys() - {SCHEMA} or any(Path(name).name != name or not name.isprintable() for name in hashes):
        raise InputError(f"{files.label(folder / MANIFEST)}: it must list files of cases in its own folder")
    return hashes


def _cases(path: Path) -> list[Case]:
    return [case | {"input": case.get("input")} for case in _items(path, "cases", ("id", "op"))]


def load(folder: Path | None = None) -> list[Case]:
    """Every case of the shipped corpus, or of an export."""
    folder = folder or locate()
    return [case for name in _manifest(folder) if name != SCHEMA for case in _cases(folder / name)]


def _difference(name: str, stored: bytes, fresh: bytes) -> Iterator[str]:
    for number, (old, new) in enumerate(zip_longest(stored.split(b"\n"), fresh.split(b"\n")), 1):
        if old != new:
            start = printable((old or new or b"")[:60].decode(errors="replace"))
            yield f"{name}, line {number} differs from what is generated now: {start}"
            return


def problems(folder: Path | None = None) -> Iterator[str]:
    """What is wrong with the shipped corpus, or with an export.

    An export is regenerated from its own inputs, so that one from an earlier release still verifies.
    """
    root = folder or locate()
    hashes = _manifest(root)
    for name, expected in hashes.items():
        if not (root / name).is_file():
            yield f"{name} is missing"
            continue
        stored = files.read_bytes(root / name)
        if sha256(stored).hexdigest() != expected:
            yield f"{name} does not match its hash in {MANIFEST}"
        if folder and name != SCHEMA:
            try:
                yield from _difference(name, stored, _render(_cases(root / name)))
            except InputError as error:
                yield f"{name} cannot be regenerated: {error}"
    if not folder:
        for name, fresh in generate().items():
            yield from _difference(name, files.read_bytes(root / name) if (root / name).is_file() else b"", fresh)


def export(folder: Path, regenerate: bool = False) -> list[str]:
    """Write the corpus to a folder and return the files' names. Only golden files are ever replaced."""
    root = locate()
    contents = (
        generate() if regenerate else {name: files.read_bytes(root / name) for name in [*_manifest(root), MANIFEST]}
    )
    for name, data in contents.items():
        path = folder / name
        if path.is_file() and (old := files.read_bytes(path)) != data and b'"icmref-golden' not in old[:400]:
            raise InputError(f"{files.label(path)} exists and is not a golden file; choose another folder")
    for name, data in contents.items():
        write_atomically(folder / name, data)
    return list(contents)
