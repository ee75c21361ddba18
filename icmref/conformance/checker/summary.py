"""The outcome of a whole check."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from icmref.conformance.checker.grouping import Group
from icmref.conformance.checker.judging import Finding, Kind
from icmref.conformance.checker.known_failures import Known, has_grown, is_known
from icmref.conformance.checker.questions import Question


@dataclass(frozen=True)
class Problem:
    """A group of new failures, and its smallest example.

    Where the cause is a feature of the input, `cure` is the example without it, which does not fail so.
    """

    group: Group
    example: Finding
    cure: Question | None = None


@dataclass(frozen=True)
class Summary:
    """Every finding, and what to make of them."""

    findings: Sequence[Finding]
    problems: Sequence[Problem]
    known: Known
    notes: Sequence[str]
    corpus: int
    # Gives the command that puts a question again, or None if there is no program.
    replay: Callable[[Question], str | None]

    @property
    def ops(self) -> list[str]:
        """The operations that have findings, in the order in which they were asked."""
        return list(dict.fromkeys(each.question.op for each in self.findings))

    def counts(self, op: str) -> Counter[Kind]:
        """How many of one operation's questions got each verdict."""
        return Counter(each.kind for each in self.findings if each.question.op == op)

    @property
    def skipped(self) -> list[Finding]:
        """The questions that were not asked or not answered."""
        return [each for each in self.findings if each.kind == "skipped"]

    @property
    def answered(self) -> list[Finding]:
        """The valid cases that got finite numbers."""
        return [each for each in self.findings if each.is_answered]

    @property
    def worst(self) -> Finding | None:
        """The answer with the largest error, if anything was answered.

        A right answer to a sampled case may differ by our own noise, so it counts only where there is no other.
        """
        telling = [each for each in self.answered if each.failed or not each.question.is_sampled]
        return max(telling or self.answered, key=lambda each: each.error or 0, default=None)

    @property
    def largest_field(self) -> int:
        """The most players in a case that was answered rightly."""
        return max((each.question.players for each in self.answered if each.kind == "right"), default=0)

    @property
    def still_failing(self) -> list[str]:
        """The ids of the known failures that fail as they are listed."""
        return [each.question.id for each in self.findings if is_known(each, self.known)]

    @property
    def grown(self) -> list[Finding]:
        """The known failures whose error is larger than is listed."""
        return [each for each in self.findings if has_grown(each, self.known)]

    @property
    def now_passing(self) -> list[str]:
        """The ids of the known failures that no longer fail: they are right, or have become unsupported."""
        passing = (each.question.id for each in self.findings if each.kind in ("right", "unsupported"))
        return [name for name in passing if name in self.known]

    @property
    def passed(self) -> bool:
        """Whether something was shown to be right, nothing new fails, and the known failures are up to date."""
        if self.problems or self.now_passing:
            return False
        # The replay of one invalid case passes by refusing it.
        is_one_right_reply = len(self.findings) == 1 and self.findings[0].kind == "right"
        return bool(self.answered) or is_one_right_reply
