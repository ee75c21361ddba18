"""Further questions that test what a failure is due to: the same input again, and the input with one change."""

import time
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from icmref.conformance.checker.judging import Finding
from icmref.conformance.checker.questions import Question, in_place_of
from icmref.protocol.registry import OPERATIONS

# What is spent on the changes of one run, since each may cost a restart or a time-out.
_SECONDS = 30
# A feature is tested on so many failures, and at most this share of them may survive the change.
_PROBES = 5
_SURVIVING = 0.2
# In search of those, so many are changed.
_LOOKED_AT = 200
# So many wrong answers are asked for again.
_REPEATS = 6
# Two answers differ if their errors differ by this share. Sums in another order differ by far less.
_DIFFERENT = 0.01
# The largest error that noise accounts for, over the largest that it was seen to make.
_BEYOND_THE_SEEN = 10


class Trial(NamedTuple):
    """The failures on which a feature was tested, and those of them that went away without it."""

    tested: Sequence[Finding]
    cured: Sequence[Finding]

    @property
    def confirms(self) -> bool:
        """Whether the feature has been shown to be the cause."""
        return bool(self.cured) and len(self.tested) - len(self.cured) <= _SURVIVING * len(self.tested)


def can_be_changed(feature: str, failures: Sequence[Finding]) -> bool:
    """Whether any of these inputs has a change that takes the feature away."""
    questions = (each.question for each in failures)
    return any(OPERATIONS[each.op].without(feature, each.input) is not None for each in questions)


def _changes_that_alone(feature: str, question: Question, changed: Question) -> bool:
    """Whether the changed question lacks the feature, and has every other that the first one has."""
    operation = OPERATIONS[question.op]
    before = operation.features(question.input, operation.flags(question.input, question.flags))
    return feature not in changed.features and before - {feature} <= changed.features


class Experiments:
    """Puts only questions that are `wanted`, so that none goes beyond what the user has declared."""

    def __init__(self, put: Callable[[Question], Finding], wanted: Callable[[Question], bool]) -> None:
        self._put = put
        self._wanted = wanted
        self._seconds_left: float = _SECONDS
        # By operation: the error, as a share of the pool, up to which a wrong answer may be noise alone.
        self._noise: dict[str, float] = {}

    def noise(self, failures: Sequence[Finding]) -> float:
        """Ask some of one operation's wrong answers again. Returns the error that noise accounts for, or else 0."""
        by_size = sorted(failures, key=lambda each: each.error or 0)
        seen = [0.0]
        for first in by_size[:: max(1, len(by_size) // _REPEATS)]:
            second = self._put(first.question)
            if first.error and second.error and abs(first.error - second.error) > _DIFFERENT * first.error:
                seen.append(max(first.error, second.error))
        noise = self._noise[failures[0].question.op] = _BEYOND_THE_SEEN * max(seen)
        return noise

    def _changed(self, feature: str, question: Question) -> Question | None:
        if question.expected is None:
            return None
        asked = OPERATIONS[question.op].without(feature, question.input)
        if asked is None or asked == question.input:
            return None
        changed = in_place_of(question, asked, question.flags - {feature})
        return changed if changed is not None and self._wanted(changed) else None

    def _goes_away(self, failure: Finding, changed: Question) -> bool | None:
        """Whether the changed question gets a right answer, or at least numbers where the failure had none.

        None if it fails in another manner, which may hide the first.
        """
        after = self._put(changed)
        if after.kind == "right":
            return True
        if after.kind == "wrong":
            return failure.kind != "wrong" or (after.error or inf) <= self._noise.get(changed.op, 0)
        return False if after.manner == failure.manner else None

    def cure(self, feature: str, failure: Finding) -> Question | None:
        """The failure's question without the feature, if the failure then goes away."""
        changed = self._changed(feature, failure.question)
        return changed if changed is not None and self._goes_away(failure, changed) else None

    def _probes(self, feature: str, failures: Sequence[Finding]) -> Iterator[tuple[Finding, Question]]:
        """The failures from which the feature can be taken alone, the plainest first, and each without it."""
        deadline = time.monotonic() + self._seconds_left
        plainest = sorted(failures, key=lambda each: (len(each.question.features), each.question.players))
        for failure in plainest[:_LOOKED_AT]:
            if time.monotonic() > deadline:
                return
            changed = self._changed(feature, failure.question)
            if changed is not None and _changes_that_alone(feature, failure.question, changed):
                yield failure, changed

    def trial(self, feature: str, failures: Sequence[Finding]) -> Trial:
        """Test whether the feature causes these failures. None is tested where no change takes away just that."""
        start = time.monotonic()
        tested: list[Finding] = []
        cured: list[Finding] = []
        for failure, changed in self._probes(feature, failures):
            goes_away = self._goes_away(failure, changed)
            if goes_away is not None:
                tested.append(failure)
            if goes_away:
                cured.append(failure)
            if len(tested) == _PROBES or len(tested) - len(cured) > _SURVIVING * _PROBES:
                break
        self._seconds_left -= time.monotonic() - start
        return Trial(tested, cured)
