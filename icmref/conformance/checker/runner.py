"""Puts questions to an implementation, and judges its replies under what the user has declared."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from icmref.conformance.checker import editions
from icmref.conformance.checker.generated import generated
from icmref.conformance.checker.judging import Finding, judge_reply
from icmref.conformance.checker.patience import Patience, asking_order
from icmref.conformance.checker.questions import Question
from icmref.conformance.checker.replies import NoReplyError
from icmref.conformance.checker.sampling import Sampler
from icmref.conformance.checker.settings import Settings
from icmref.protocol.grading import Restated
from icmref.protocol.registry import OPERATIONS
from icmref.support import progress
from icmref.verify.diagnosis import BOUNTIES_IGNORED

# Gives the reply to a question, or None if there is none to judge. Raises NoReplyError.
Ask = Callable[[Question], Mapping[str, Any] | None]

# The verdicts on a reply that has the shape of the answer, whatever its numbers.
_WELL_SHAPED = ("right", "wrong", "not a number")


def ignores_bounties(finding: Finding) -> bool:
    """Whether the answer counts as unsupported because it is right but for the bounties."""
    return finding.kind == "unsupported" and finding.detail == BOUNTIES_IGNORED.name


class Runner:
    """One implementation under test. It is put at most `cases` questions, which share a sampler's false alarms."""

    def __init__(self, ask: Ask, settings: Settings, cases: int = 1) -> None:
        self._ask = ask
        self._settings = settings
        self._patience = Patience()
        self.sampler = Sampler(settings, cases) if settings.sampled else None
        # By the question's id. A finding holds its question as restated, and that question may be put again.
        self._restatements: dict[str, Restated] = {}
        # What became of each trial that did not show that the implementation takes its operation.
        self.lost_trials: list[Finding] = []
        # The same for the trials of extensions.
        self.lost_extensions: list[Finding] = []

    def _restated(self, question: Question) -> Question:
        """The question with the answer that the declared conventions give."""
        if not self._settings.conventions or question.expected is None:
            return question
        restated = self._restatements.get(question.id)
        if restated is None:
            restated = OPERATIONS[question.op].restated(question.input, question.expected, self._settings.conventions)
            self._restatements[question.id] = restated
        return replace(question, expected=restated.expected, pool=restated.pool)

    def _with_allowances(self, wrong: Finding) -> Finding:
        """A wrong finding, or a passing one in its place if one of its causes is allowed."""
        question = wrong.question
        # Most code has no notion of bounties, and its adapter never looks for them.
        if BOUNTIES_IGNORED in wrong.causes:
            return Finding(question, "unsupported", BOUNTIES_IGNORED.name)
        declared = [cause for cause in wrong.causes if cause.name in self._settings.conventions]
        if declared and OPERATIONS[question.op].accepts_conventions:
            return Finding(question, "right", f"by the convention {declared[0].name}", wrong.result)
        return replace(wrong, causes=tuple(cause for cause in wrong.causes if cause not in declared))

    def _reply(self, question: Question) -> Mapping[str, Any]:
        reply = self._ask(question)
        if reply is None:
            raise NoReplyError("skipped", "not answered")
        self._patience.has_replied = True
        return reply

    def _judged(self, question: Question) -> Finding:
        if self.sampler and question.expected and OPERATIONS[question.op].can_be_averaged:
            return self.sampler.judge(question, lambda: self._reply(question))
        return judge_reply(question, self._reply(question), self._settings.tolerance, self._settings.hero)

    def put(self, question: Question) -> Finding:
        """Ask, judge and explain one question, whatever has gone before."""
        question = self._restated(question)
        try:
            finding = self._judged(question)
        except NoReplyError as error:
            finding = Finding(question, error.kind, str(error))
            if finding.failed:
                self._patience.stops.append(finding)
        return self._with_allowances(finding) if finding.kind == "wrong" else finding

    def _excuse(self, question: Question) -> str | None:
        """Why the question is unwanted or hopeless, if it is."""
        return self._settings.excuse(question) or self._patience.excuse(question)

    def _asked_or_skipped(self, question: Question) -> Finding:
        excuse = self._excuse(question)
        return Finding(question, "skipped", excuse) if excuse else self.put(question)

    def _not_taken(self, question: Question, reason: str) -> Finding:
        """The finding for a question whose trial was lost."""
        excuse = self._excuse(question)
        if excuse:
            return Finding(question, "skipped", excuse)
        return Finding(question, "unsupported", reason)

    def _with_extension(self, op: str, questions: Sequence[Question]) -> Iterator[Finding]:
        """A finding for each question. Those that use newer keys come last, and count only if their trial is taken.

        An adapter that is older than the keys may ignore them, refuse them or crash, and naming the operation does not
        say that it knows them.
        """
        operation = OPERATIONS[op]
        newer = []
        for question in questions:
            if operation.uses_extension(question.input):
                newer.append(question)
            else:
                yield self._asked_or_skipped(question)
        trial = next((each for each in newer if operation.extension and each.id == operation.extension.trial), None)
        if trial is None:
            yield from map(self._asked_or_skipped, newer)
            return
        finding = self._asked_or_skipped(trial)
        if finding.kind in (*_WELL_SHAPED, "skipped"):
            yield finding
            yield from (self._asked_or_skipped(question) for question in newer if question is not trial)
        else:
            self.lost_extensions.append(finding)
            yield from (self._not_taken(question, f"{trial.id} was not taken") for question in newer)

    def of_one_op(self, op: str, questions: Sequence[Question]) -> Iterator[Finding]:
        """A finding for each of these fixed questions.

        An adapter may do anything with an operation that is newer than itself. So unless the user names such an
        operation, its trial is put first, and only a reply of the right shape lets any of its questions count.
        """
        trial = next((question for question in questions if question.id == OPERATIONS[op].trial), None)
        if trial is None or self._settings.names_its_ops:
            yield from self._with_extension(op, questions)
            return
        finding = self._asked_or_skipped(trial)
        if finding.kind in _WELL_SHAPED:
            yield finding
            yield from (self._asked_or_skipped(question) for question in questions if question is not trial)
        else:
            self.lost_trials.append(finding)
            yield from (self._not_taken(question, f"not judged without --op {op}") for question in questions)

    def _run_op(self, op: str, golden: Sequence[Question]) -> list[Finding]:
        fixed = sorted((question for question in golden if question.op == op), key=asking_order)
        findings = []
        for finding in self.of_one_op(op, fixed):
            findings.append(finding)
            progress.advance(f"Checking {op}", len(findings) / len(fixed))
        # The reference does not work out new questions for a program that has answered none of the fixed ones.
        if fixed and all(finding.result is None for finding in findings):
            return findings
        if not fixed and self._settings.corpus < editions.LATEST:  # The operation is newer than the pinned corpus.
            return findings
        questions = generated(op, golden, self._settings.count, self._settings.seed)
        distinct = {question.id: question for question in questions}
        return [*findings, *map(self._asked_or_skipped, distinct.values())]

    def run(self, golden: Sequence[Question]) -> list[Finding]:
        """For each operation, the golden questions with the large fields last, and then generated ones."""
        findings = []
        for op in self._settings.ops:
            findings += self._run_op(op, golden)
        return findings
