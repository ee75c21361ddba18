"""The file of failures that a project has chosen to live with. docs/check.md shows its format."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import get_args

from icmref.conformance.checker.judging import Finding, Kind
from icmref.formats import exact_json, files
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError

_FORMAT = "icmref-known-failures"
_VERSION = 1

# Each known failure's verdict, by the id of its question.
Known = Mapping[str, str]


def read_known(path: Path) -> Known:
    """The failures that the file lists."""
    text = files.read_text(path)
    with files.named(path):
        document = exact_json.loads(text)
        if not isinstance(document, dict) or document.get("format") != _FORMAT:
            raise InputError("not a known-failures file; --update writes one")
        if document.get("version") != str(_VERSION):
            raise InputError(f"not in format version {_VERSION}; a newer icmref may read it")
        failures = document.get("failures")
        if not isinstance(failures, dict) or not all(kind in get_args(Kind) for kind in failures.values()):
            raise InputError('"failures" must map ids to verdicts')
    return failures


def _write(path: Path, known: Known) -> None:
    """One failure a line and in order, so that a change to the file is easy to review."""
    entries = [f"{exact_json.dumps(name)}: {exact_json.dumps(kind)}" for name, kind in sorted(known.items())]
    lines = ",\n".join(entries)
    text = f'{{"format": "{_FORMAT}", "version": {_VERSION}, "failures": {{\n{lines}\n}}}}\n'
    write_atomically(path, text.encode())


def update_known(path: Path, known: Known, findings: Sequence[Finding]) -> Known:
    """Write what fails in this run, and return it. Entries for cases that were not asked are kept."""
    if not any(each.result for each in findings):
        raise InputError("nothing was answered, so the known failures were not updated; run without --update")
    asked = {each.question.id for each in findings if each.kind != "skipped"}
    kept = {name: kind for name, kind in known.items() if name not in asked}
    failures = kept | {each.question.id: each.kind for each in findings if each.failed}
    _write(path, failures)
    return failures


def is_known(finding: Finding, known: Known) -> bool:
    """Whether it is listed, and still fails in the listed way."""
    return finding.failed and known.get(finding.question.id) == finding.kind
