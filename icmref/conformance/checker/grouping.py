"""Failures, grouped by what best explains them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple

from icmref.conformance.checker.judging import Finding, Kind
from icmref.conformance.checker.patience import LARGE_FIELD
from icmref.conformance.golden.flags import FLAGS

# Flags that describe a case without suggesting a fault.
_UNTELLING_FLAGS = {"published", "misprint", "one-chip-walk", "small-bets"}
# A flag is a likely cause only if its cases fail more than this many times as often as the others.
_TELLING_RATIO = 2
# Smaller fields are nearly all of the cases, and larger ones have flags of their own.
_TELLING_SIZES = range(4, 13)
# Errors under this share of the pool, spread over all kinds of case, look like rounding or sampling.
_SMALL_ERROR = 0.01
# Added to a reproduced cause's score, so that it beats a likely one that covers as many failures.
_FOR_REPRODUCING = 0.5


@dataclass(frozen=True)
class Group:
    """Failures of one operation and kind, with one explanation.

    A `reproduced` cause gives their very numbers. A `likely` one only fits the pattern of what fails.
    """

    findings: Sequence[Finding]
    name: str
    basis: Literal["reproduced", "likely", "unknown"]
    description: str

    @property
    def example(self) -> Finding:
        """The one with the fewest players, and of those the first. A case without any comes last."""
        return min(self.findings, key=lambda finding: finding.question.players or inf)

    def holds(self, finding: Finding) -> bool:
        """Whether another finding is a failure of the same sort."""
        if finding.kind != self.findings[0].kind:
            return False
        if self.basis == "reproduced":
            return any(cause.name == self.name for cause in finding.causes)
        if self.name in FLAGS:
            return self.name in finding.question.flags
        return not finding.causes


class _Candidate(NamedTuple):
    """An explanation, and about how many failures it accounts for."""

    group: Group
    score: float


def _too_slow(failures: Sequence[Finding]) -> Group | None:
    slow = [each for each in failures if each.kind == "timed out" and each.question.players >= LARGE_FIELD]
    if not slow:
        return None
    players = min(each.question.players for each in slow)
    return Group(slow, "too-slow", "likely", f"too slow at {players:,} players; see --max-players and --timeout")


def _by_cause(failures: Sequence[Finding]) -> Iterator[_Candidate]:
    """Each cause that reproduces some of the failures."""
    counts = Counter(cause for each in failures for cause in each.causes)
    for cause, count in counts.items():
        reproduced = [each for each in failures if cause in each.causes]
        yield _Candidate(Group(reproduced, cause.name, "reproduced", cause.description), count + _FOR_REPRODUCING)


def _by_flag(failures: Sequence[Finding], passes: Sequence[Finding]) -> Iterator[_Candidate]:
    """Each flag whose cases fail far more often than the rest."""
    failing = Counter(flag for each in failures for flag in each.question.flags - _UNTELLING_FLAGS)
    passing = Counter(flag for each in passes for flag in each.question.flags)
    for flag in sorted(failing):
        other_failures = len(failures) - failing[flag]
        other_passes = len(passes) - passing[flag]
        # Where nothing else passes, a flag singles nothing out. But an invalid input explains its own failure.
        if not other_passes and flag != "invalid":
            continue
        rate = failing[flag] / (failing[flag] + passing[flag])
        rate_elsewhere = other_failures / max(1, other_failures + other_passes)
        if rate > _TELLING_RATIO * rate_elsewhere:
            flagged = [each for each in failures if flag in each.question.flags]
            yield _Candidate(Group(flagged, flag, "likely", FLAGS[flag]), failing[flag] * rate)


def _by_field_size(failures: Sequence[Finding], passes: Sequence[Finding]) -> Iterator[_Candidate]:
    """The size from which on nothing passes, if there is one."""
    least = min(each.question.players for each in failures)
    if least in _TELLING_SIZES and all(each.question.players < least for each in passes):
        group = Group(failures, "field-size", "likely", f"everything from {least} players on fails")
        yield _Candidate(group, len(failures))


def _by_small_errors(failures: Sequence[Finding], passes: Sequence[Finding]) -> Iterator[_Candidate]:
    """Rounding or sampling, if most cases fail, all by little, and most for no known cause."""
    worst = max(each.error or 1 for each in failures)  # A failure without numbers is no small one.
    reproduced = [each for each in failures if each.causes]
    if worst < _SMALL_ERROR and len(failures) > len(passes) and len(reproduced) < len(failures) / 2:
        advice = f"no error is over {worst:.1e} of the pool, as in code that rounds or samples; see --tolerance"
        yield _Candidate(Group(failures, "rounded-or-sampled", "likely", advice), len(failures))


def _best(failures: Sequence[Finding], passes: Sequence[Finding]) -> Group:
    """The group that accounts for the most of these failures. On a tie, the earlier explanation wins."""
    too_slow = _too_slow(failures)
    if too_slow is not None:
        return too_slow
    candidates = [
        *_by_cause(failures),
        *_by_flag(failures, passes),
        *_by_field_size(failures, passes),
        *_by_small_errors(failures, passes),
    ]
    if not candidates:
        return Group(failures, "unexplained", "unknown", "no known fault or kind of case explains it")
    return max(candidates, key=lambda candidate: candidate.score).group


def groups(failures: Sequence[Finding], findings: Sequence[Finding]) -> Iterator[Group]:
    """Every one of `failures` in exactly one group. `findings` are all of the run's, which show what passes."""
    by_op_and_kind: dict[tuple[str, Kind], list[Finding]] = {}
    for failure in failures:
        by_op_and_kind.setdefault((failure.question.op, failure.kind), []).append(failure)
    for (op, _), left in by_op_and_kind.items():
        passes = [each for each in findings if each.question.op == op and each.kind == "right"]
        while left:
            group = _best(left, passes)
            yield group
            taken = {each.question.id for each in group.findings}
            left = [each for each in left if each.question.id not in taken]
