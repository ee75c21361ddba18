"""Puts questions to an implementation, and decides which are not worth asking."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from icmref.conformance.checker.causes import reproduce
from icmref.conformance.checker.child import NoReplyError
from icmref.conformance.checker.conventions import CONVENTIONS, restated
from icmref.conformance.checker.generated import generated
from icmref.conformance.checker.judging import VALUES, Finding, Tolerance, judge
from icmref.conformance.checker.questions import Question
from icmref.conformance.golden.corpus.case import FLAGS
from icmref.support import progress
from icmref.support.errors import InputError
from icmref.support.wording import quote
from icmref.verify.diagnosis import BOUNTIES_IGNORED

# Gives the reply to a question, or None if there is none to judge. Raises NoReplyError.
Ask = Callable[[Question], Mapping[str, Any] | None]

# From this size on, a time-out is put down to the size.
LARGE = 8
# Each time-out or crash costs a wait or a restart, so only so many are spent on one operation...
_MAX_WAITS, _MAX_RESTARTS = 4, 40
# ...and only so many on questions that have the same flags.
_MAX_ALIKE = 2
# A program that has never replied is given up on after this many attempts.
_MAX_SILENT = 2


@dataclass(frozen=True)
class Settings:
    """What the user has declared."""

    ops: Sequence[str]
    tolerance: Tolerance = field(default_factory=Tolerance)
    conventions: frozenset[str] = frozenset()
    skip: frozenset[str] = frozenset()
    max_players: int | None = None
    count: int = 200
    seed: int = 0

    def checked(self) -> "Settings":
        """These settings, if every name in them is known."""
        named = (("op", self.ops, VALUES), ("convention", self.conventions, CONVENTIONS), ("flag", self.skip, FLAGS))
        for noun, names, known in named:
            if unknown := set(names).difference(known):
                raise InputError(f"unknown {noun} {quote(min(unknown))}; choose from {', '.join(known)}")
        return self

    def excuse(self, question: Question) -> str | None:
        """Why the user does not want this question asked."""
        if skipped := question.flags & self.skip:
            return f"--skip {min(skipped)}"
        return "--max-players" if self.max_players is not None and question.players > self.max_players else None


def _paid(question: Question) -> int:
    return min(question.players, len(question.input.get("payouts") or ()) or question.players)


class Runner:
    """Remembers what has gone wrong, so as not to wait for the same failure again and again."""

    def __init__(self, ask: Ask, settings: Settings) -> None:
        self._ask, self.settings = ask, settings
        self._replied = False
        self._stopped: list[Finding] = []

    def _hopeless(self, question: Question) -> str | None:
        if not self._stopped:
            return None
        if not self._replied and len(self._stopped) >= _MAX_SILENT + 2 * (self._stopped[0].kind == "crashed"):
            return "the program has never replied"
        stopped = [each for each in self._stopped if each.question.op == question.op]
        slow = [each.question for each in stopped if each.kind != "crashed"]
        large = [each for each in slow if LARGE <= each.players <= question.players]
        if any(_paid(each) <= _paid(question) for each in large) or len(large) >= _MAX_ALIKE:
            return "a smaller field timed out"
        if Counter(each.question.flags for each in stopped)[question.flags] >= _MAX_ALIKE:
            return "cases like it stopped the program"
        if len(slow) - sum(each.players >= LARGE for each in slow) >= _MAX_WAITS or len(stopped) >= _MAX_RESTARTS:
            return "too many cases stopped the program"
        return None

    def put(self, question: Question) -> Finding:
        """Ask, judge and explain one question, whatever has gone before."""
        question = restated(question, self.settings.conventions)
        try:
            reply = self._ask(question)
        except NoReplyError as error:
            self._stopped.append(Finding(question, error.kind, str(error)))
            return self._stopped[-1]
        if reply is None:
            return Finding(question, "skipped", "not answered")
        self._replied = True
        finding = judge(question, reply, self.settings.tolerance)
        if finding.kind != "wrong" or finding.result is None:
            return finding
        causes = (
            finding.causes if question.op == "nash" else reproduce(question, finding.result, self.settings.tolerance)
        )
        if BOUNTIES_IGNORED in causes:  # Most code has no notion of bounties, and its adapter never looks for them.
            return Finding(question, "unsupported", BOUNTIES_IGNORED.name)
        declared = [cause.name for cause in causes if cause.name in self.settings.conventions]
        if declared and question.op in ("showdown", "pushfold", "nash"):
            return Finding(question, "right", f"by the convention {declared[0]}", finding.result)
        return replace(finding, causes=tuple(cause for cause in causes if cause.name not in declared))

    def each(self, questions: Iterable[Question]) -> Iterator[Finding]:
        """A finding for each question."""
        for question in questions:
            reason = self.settings.excuse(question) or self._hopeless(question)
            yield Finding(question, "skipped", reason) if reason else self.put(question)

    def run(self, golden: Sequence[Question]) -> list[Finding]:
        """For each operation, the golden corpus with the large fields last, and then generated questions."""
        findings: list[Finding] = []
        for op in self.settings.ops:
            own = [question for question in golden if question.op == op]
            own.sort(key=lambda each: (each.players, _paid(each)) if each.players >= LARGE else (0, 0))
            found = []
            for finding in self.each(own):
                found.append(finding)
                progress.advance(f"Checking {op}", len(found) / len(own))
            if any(each.result is not None for each in found):
                asked = {
                    question.id: question for question in generated(op, golden, self.settings.count, self.settings.seed)
                }
                found += self.each(asked.values())
            findings += found
        return findings
