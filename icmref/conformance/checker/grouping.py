"""Failures, grouped by what best explains them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal

from icmref.conformance.checker.judging import Finding
from icmref.conformance.checker.runner import LARGE
from icmref.conformance.golden.corpus.case import FLAGS

# Flags that describe a case without suggesting a fault.
_UNTELLING = {"published", "misprint", "one-chip-walk", "small-bets"}
# Errors under this share of the pool, spread over all kinds of case, look like rounding or sampling.
_SMALL_ERROR = 0.01
# Smaller fields are nearly all of the cases, and larger ones have flags of their own.
_TELLING_SIZES = range(4, 13)


@dataclass(frozen=True)
class Group:
    """Failures of one operation and kind. A `reproduced` cause gives their very numbers; a `likely` one only fits the
    pattern of what fails."""

    findings: Sequence[Finding]
    name: str
    basis: Literal["reproduced", "likely", "unknown"]
    description: str

    @property
    def example(self) -> Finding:
        """The smallest, and of those the first."""
        return min(self.findings, key=lambda finding: finding.question.players or inf)

    def holds(self, finding: Finding) -> bool:
        """Whether another finding is a failure of the same sort."""
        names = {cause.name for cause in finding.causes} if self.basis == "reproduced" else finding.question.flags
        unnamed = self.name not in FLAGS and self.basis != "reproduced"
        return finding.kind == self.findings[0].kind and (self.name in names or (unnamed and not finding.causes))


def _best(failures: Sequence[Finding], passes: Sequence[Finding]) -> Group:
    """The cause that reproduces the most failures, or the flag whose cases fail most tellingly."""
    if large := [each for each in failures if each.kind == "timed out" and each.question.players >= LARGE]:
        advice = (
            f"too slow at {min(each.question.players for each in large):,} players; see --max-players and --timeout"
        )
        return Group(large, "too-slow", "likely", advice)
    scored: list[tuple[float, Group]] = []
    for cause, count in Counter(cause for each in failures for cause in each.causes).items():
        group = Group([each for each in failures if cause in each.causes], cause.name, "reproduced", cause.description)
        scored.append((count + 0.5, group))
    passing = Counter(flag for each in passes for flag in each.question.flags)
    for flag, count in sorted(Counter(flag for each in failures for flag in each.question.flags - _UNTELLING).items()):
        rate = count / (count + passing[flag])
        elsewhere = (len(failures) - count) / max(1, len(failures) - count + len(passes) - passing[flag])
        if rate > 2 * elsewhere and (len(passes) > passing[flag] or flag == "invalid"):
            group = Group([each for each in failures if flag in each.question.flags], flag, "likely", FLAGS[flag])
            scored.append((count * rate, group))
    least = min(each.question.players for each in failures)
    if least in _TELLING_SIZES and not any(each.question.players >= least for each in passes):
        scored.append(
            (len(failures), Group(failures, "field-size", "likely", f"everything from {least} players on fails"))
        )
    worst = max(each.error or 1 for each in failures)
    if (
        worst < _SMALL_ERROR
        and len(failures) > len(passes)
        and 2 * sum(bool(each.causes) for each in failures) < len(failures)
    ):
        advice = f"no error is over {worst:.1e} of the pool, as in code that rounds or samples; see --tolerance"
        scored.append((len(failures), Group(failures, "rounded-or-sampled", "likely", advice)))
    unknown = Group(failures, "unexplained", "unknown", "no known fault or kind of case explains it")
    return max(scored, key=lambda pair: pair[0], default=(0, unknown))[1]


def groups(failures: Sequence[Finding], findings: Sequence[Finding]) -> Iterator[Group]:
    """Every one of `failures` in exactly one group. `findings` are all of the run's, which show what passes."""
    for op, kind in dict.fromkeys((each.question.op, each.kind) for each in failures):
        left = [each for each in failures if (each.question.op, each.kind) == (op, kind)]
        passes = [each for each in findings if each.question.op == op and each.kind == "right"]
        while left:
            group = _best(left, passes)
            yield group
            taken = {each.question.id for each in group.findings}
            left = [each for each in left if each.question.id not in taken]
