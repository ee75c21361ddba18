"""The file of failures that a project has chosen to live with. docs/check.md shows its format."""

from collections.abc import Mapping, Sequence
from math import inf, isfinite
from pathlib import Path
from typing import NamedTuple, get_args

from icmref.conformance.checker.judging import Finding, Kind
from icmref.formats import exact_json, files
from icmref.formats.exact_json import Numeral
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError
from icmref.support.wording import quote

_FORMAT = "icmref-known-failures"
_VERSION = 2
# Version 1 has each verdict alone, in place of an object.
_VERSIONS_READ = ("1", "2")
# An error is written to three digits, and may differ a little from one machine to another.
_NOT_YET_GROWN = 1.02


class Listed(NamedTuple):
    """A known failure's verdict and, if it has one, its error as a share of the pool."""

    verdict: str
    error: float | None = None


# By the id of the question.
Known = Mapping[str, Listed]


def _listed(name: str, entry: object) -> Listed:
    given = entry if isinstance(entry, dict) else {"verdict": entry}
    verdict = given.get("verdict")
    error = given.get("error")
    if verdict not in get_args(Kind) or not given.keys() <= set(Listed._fields):
        raise InputError(f'{quote(name)} must have a "verdict", such as "wrong", and at most an "error" besides')
    if error is not None and not (isinstance(error, Numeral) and 0 <= float(error) < inf):
        raise InputError(f'the "error" of {quote(name)} must be a number, and not negative')
    return Listed(str(verdict), None if error is None else float(error))


def read_known(path: Path) -> Known:
    """The failures that the file lists."""
    text = files.read_text(path)
    with files.named(path):
        document = exact_json.loads(text)
        if not isinstance(document, dict) or document.get("format") != _FORMAT:
            raise InputError("not a known-failures file; --update writes one")
        if document.get("version") not in _VERSIONS_READ:
            raise InputError(f"not in format version {' or '.join(_VERSIONS_READ)}; a newer icmref may read it")
        failures = document.get("failures")
        if not isinstance(failures, dict):
            raise InputError('"failures" must map ids to verdicts')
        return {name: _listed(name, entry) for name, entry in failures.items()}


def _line(name: str, listed: Listed) -> str:
    entry = {key: value for key, value in listed._asdict().items() if value is not None}
    return f"{exact_json.dumps(name)}: {exact_json.dumps(entry)}"


def _write(path: Path, known: Known) -> None:
    """One failure a line and in order, so that a change to the file is easy to review."""
    lines = ",\n".join(_line(name, listed) for name, listed in sorted(known.items()))
    text = f'{{"format": "{_FORMAT}", "version": {_VERSION}, "failures": {{\n{lines}\n}}}}\n'
    write_atomically(path, text.encode())


def _as_listed(failure: Finding) -> Listed:
    if failure.error is None or not isfinite(failure.error):
        return Listed(failure.kind)
    return Listed(failure.kind, float(f"{failure.error + failure.noise:.3g}"))


def update_known(path: Path, known: Known, findings: Sequence[Finding]) -> Known:
    """Write what fails in this run, and return it. Entries for cases that were not asked are kept."""
    if not any(each.result for each in findings):
        raise InputError("nothing was answered, so the known failures were not updated; run without --update")
    asked = {each.question.id for each in findings if each.kind != "skipped"}
    kept = {name: listed for name, listed in known.items() if name not in asked}
    failures = kept | {each.question.id: _as_listed(each) for each in findings if each.failed}
    _write(path, failures)
    return failures


def _has_its_verdict(finding: Finding, known: Known) -> bool:
    listed = known.get(finding.question.id)
    return finding.failed and listed is not None and listed.verdict == finding.kind


def has_grown(finding: Finding, known: Known) -> bool:
    """Whether it is listed with its verdict, but with a smaller error."""
    if not _has_its_verdict(finding, known):
        return False
    size = known[finding.question.id].error
    return size is not None and (finding.error or 0) - finding.noise > _NOT_YET_GROWN * size


def is_known(finding: Finding, known: Known) -> bool:
    """Whether it is listed, and fails in the listed way and by no more."""
    return _has_its_verdict(finding, known) and not has_grown(finding, known)
