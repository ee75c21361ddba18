"""The outcome of a whole check, and the file of failures that a project has chosen to live with."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from icmref.conformance.checker.grouping import Group
from icmref.conformance.checker.judging import Finding, Kind
from icmref.formats import exact_json, files
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError

_FORMAT, _VERSION = "icmref-known-failures", 1


def read_known(path: Path) -> dict[str, str]:
    """Each known failure's id and verdict."""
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


def update_known(path: Path, known: Mapping[str, str], findings: Sequence[Finding]) -> dict[str, str]:
    """Write what fails now. Entries for cases that were not asked this time are kept."""
    asked = {each.question.id for each in findings if each.kind != "skipped"}
    failures = {name: kind for name, kind in known.items() if name not in asked}
    failures |= {each.question.id: each.kind for each in findings if each.failed}
    lines = ",\n".join(f"{exact_json.dumps(name)}: {exact_json.dumps(kind)}" for name, kind in sorted(failures.items()))
    write_atomically(path, f'{{"format": "{_FORMAT}", "version": {_VERSION}, "failures": {{\n{lines}\n}}}}\n'.encode())
    return failures


def is_known(finding: Finding, known: Mapping[str, str]) -> bool:
    """Whether it is listed, and still fails in the listed way."""
    return finding.failed and known.get(finding.question.id) == finding.kind


@dataclass(frozen=True)
class Problem:
    """A group of new failures, its smallest example, and the command that replays that."""

    group: Group
    example: Finding
    replay: str | None


@dataclass(frozen=True)
class Summary:
    """Every finding, and what to make of them."""

    findings: Sequence[Finding]
    problems: Sequence[Problem]
    known: Mapping[str, str]
    notes: Sequence[str]

    def counts(self, op: str) -> Counter[Kind]:
        return Counter(each.kind for each in self.findings if each.question.op == op)

    @property
    def ops(self) -> list[str]:
        return list(dict.fromkeys(each.question.op for each in self.findings))

    @property
    def answered(self) -> list[Finding]:
        """The valid cases that got finite numbers."""
        return [each for each in self.findings if each.question.expected and each.kind in ("right", "wrong")]

    @property
    def worst(self) -> Finding | None:
        return max(self.answered, key=lambda each: each.error or 0, default=None)

    @property
    def largest_field(self) -> int:
        """The most players in a case that was answered rightly."""
        return max((each.question.players for each in self.answered if each.kind == "right"), default=0)

    @property
    def now_passing(self) -> list[str]:
        return [each.question.id for each in self.findings if each.kind == "right" and each.question.id in self.known]

    @property
    def passed(self) -> bool:
        replayed_refusal = len(self.findings) == 1 and self.findings[0].kind == "right"
        return bool(self.answered or replayed_refusal) and not self.problems and not self.now_passing
