"""Judges code that samples: asks again and again, measures the noise, and tests the mean for bias.

docs/samplers.md has the rule, and what it can miss.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from math import log, sqrt
from typing import Any, NamedTuple

import numpy as np

from icmref.conformance.checker.judging import Finding, attempt_at, judge_attempt, judge_reply
from icmref.conformance.checker.questions import Question
from icmref.conformance.checker.settings import Settings
from icmref.engine.arrays import Floats
from icmref.model.notes import WarningNote
from icmref.protocol.grading import Attempt, Numbers
from icmref.protocol.messages import as_float, shaped
from icmref.protocol.registry import OPERATIONS
from icmref.support.errors import InputError

# The most that the chance may be that sound code fails anywhere in a run.
FALSE_ALARMS = 0.001
# The sampler is taken to play at least so many games for an answer. With fewer, a rare prize may look like bias.
FEWEST_GAMES = 1000

# The answers are looked at when there are so many. A few may be alike by chance, so the first looks fail nothing.
_LOOKS = (2, 4, 8, 16, 32, 64)
_FAILING_LOOKS = _LOOKS[2:]
# Noise alone makes the squared errors add up to the squared standard errors. A case passes at so many times that...
_ORDINARY_SQUARES = 3
# ...if no one value is off by more than so many of the largest standard error.
_ORDINARY_ERRORS = 4
# Once a slight bias has been shown in so many cases of an operation, no other gets more than one failing look.
_SHOWN_OFTEN_ENOUGH = 20
# A known fault is named only if it is within so many standard errors of the mean.
_REPRODUCING_ERRORS = 3
_TOO_LARGE_TO_SQUARE = 1e100


class _Sample(NamedTuple):
    """The mean of some answers to one question, as an attempt."""

    attempt: Attempt
    numbers: Numbers
    # Each value's standard deviation from one answer to the next.
    spreads: Floats
    answers: int
    # The most that one game can give a value.
    at_stake: float

    @property
    def widest_standard_errors(self) -> Floats:
        """Those of a sound sampler of the fewest games. A game's variance is at most its mean times its maximum."""
        true = np.abs(self.numbers.true)
        variances = true * np.maximum(true, self.at_stake)
        return np.asarray(np.sqrt(variances / (FEWEST_GAMES * self.answers)))

    @property
    def standard_errors(self) -> Floats:
        """As measured, but no wider than a sound sampler's can be, so that more noise excuses nothing more."""
        return np.minimum(self.spreads / sqrt(self.answers), self.widest_standard_errors)


def _t_quantile(answers: int, chance: float) -> float:
    """How many standard errors from the truth the mean of so many answers is with this chance, on either side."""
    from scipy.special import stdtrit

    return -float(stdtrit(answers - 1, chance / 2))


class Sampler:
    """Judges each question by several answers. The run has at most `cases` questions."""

    def __init__(self, settings: Settings, cases: int) -> None:
        self._tolerance = settings.tolerance
        self._hero = settings.hero
        self._chance_a_look = FALSE_ALARMS / cases / len(_FAILING_LOOKS)
        self._slight_biases: Counter[str] = Counter()
        self._answers = 0
        # Each judged case's largest spread, as a share of the pool.
        self._noises: list[float] = []

    def _values(self, question: Question, reply: Mapping[str, Any]) -> Floats | None:
        """The values in a reply, or None unless they are all there and finite. Nothing else of it is judged."""
        operation = OPERATIONS[question.op]
        result = reply.get("result")
        if not isinstance(result, dict) or operation.values_key not in result:
            return None
        bare = {operation.values_key: result[operation.values_key]}
        try:
            found = operation.judged_numbers(attempt_at(question, bare, self._tolerance, self._hero)).found
        except InputError:
            return None
        return found if (np.abs(found) < _TOO_LARGE_TO_SQUARE).all() else None

    def _sample(self, question: Question, answers: list[Floats]) -> _Sample:
        assert question.expected is not None
        operation = OPERATIONS[question.op]
        true = question.expected[operation.values_key]
        is_alone = self._hero and operation.is_by_seat
        # Measured from the first answer, so that answers which are all alike have no spread, and are their own mean.
        offsets = np.array(answers) - answers[0]
        mean = answers[0] + offsets.mean(axis=0)
        result = {operation.values_key: shaped(iter(mean.tolist()), like=true[0] if is_alone else true)}
        attempt = attempt_at(question, result, self._tolerance, self._hero)
        at_stake = operation.most_at_stake(question.input) * attempt.pool
        return _Sample(attempt, operation.judged_numbers(attempt), offsets.std(axis=0, ddof=1), len(answers), at_stake)

    def _chance_a_value(self, sample: _Sample) -> float:
        """That with which a sound sampler's value may break one of the two limits on it, at one look."""
        return self._chance_a_look / len(sample.spreads) / 2

    def _unseen(self, sample: _Sample, answers: int) -> float:
        """What outcomes may add to a value that are so rare that none of the games in so many answers had them."""
        return sample.at_stake * -log(self._chance_a_value(sample)) / (FEWEST_GAMES * answers)

    def _is_ordinary(self, sample: _Sample) -> bool:
        """Whether the mean is as near the truth as its noise leads one to expect."""
        our_error = as_float(sample.attempt.expected.get("error", 0))
        attempt = sample.attempt.allowing(our_error + self._unseen(sample, _LOOKS[-1]))
        found, true = sample.numbers
        excess = (np.abs(found - true) - attempt.margins(true)).clip(min=0)
        if (excess**2).sum() > _ORDINARY_SQUARES * (sample.standard_errors**2).sum():
            return False
        return attempt._replace(noise=_ORDINARY_ERRORS * float(sample.standard_errors.max())).admits(sample.numbers)

    def _with_near_causes(self, finding: Finding, sample: _Sample) -> Finding:
        """The finding with those of its causes that match the mean as closely as its noise leads one to expect."""
        if not finding.causes:
            return finding
        closely = sample.attempt.allowing(self._unseen(sample, _LOOKS[-1]))
        near = judge_attempt(finding.question, closely._replace(noise=_REPRODUCING_ERRORS * sample.standard_errors))
        return replace(finding, near_causes=near.causes)

    def _tested(self, question: Question, sample: _Sample) -> Finding:
        """The finding for the mean, which is wrong only if no sound sampler would be so far off."""
        unseen = self._unseen(sample, sample.answers)
        if not sample.spreads.any():  # Then rare outcomes cannot account for much of a large field's pool.
            return judge_attempt(question, sample.attempt.allowing(unseen))
        chance = self._chance_a_value(sample)
        by_student = _t_quantile(sample.answers, chance) * sample.spreads / sqrt(sample.answers)
        by_bernstein = sqrt(2 * log(2 / chance)) * sample.widest_standard_errors
        noise = np.minimum(by_student, by_bernstein) + unseen
        finding = judge_attempt(question, sample.attempt._replace(noise=noise))
        return replace(finding, noise=float(noise.max()) / sample.attempt.pool)

    def _decided(self, question: Question, sample: _Sample) -> Finding | None:
        """The finding that these answers give, or None if more are needed."""
        if self._is_ordinary(sample):
            error = float(np.abs(sample.numbers.found - sample.numbers.true).max()) / sample.attempt.pool
            return Finding(question, "right", result=sample.attempt.result, error=error)
        if sample.answers not in _FAILING_LOOKS:
            return None
        finding = self._with_near_causes(self._tested(question, sample), sample)
        if finding.failed:
            self._slight_biases[question.op] += sample.answers > _FAILING_LOOKS[0]
            return replace(finding, answers=sample.answers)
        if self._slight_biases[question.op] >= _SHOWN_OFTEN_ENOUGH:
            return Finding(question, "skipped", "a slight bias has been shown in enough other cases")
        return None

    def judge(self, question: Question, ask: Callable[[], Mapping[str, Any]]) -> Finding:
        """The finding for a valid question. A reply without numbers is judged alone, as soon as it comes."""
        answers: list[Floats] = []
        for look in _LOOKS:
            while len(answers) < look:
                reply = ask()
                values = self._values(question, reply)
                if values is None:
                    return judge_reply(question, reply, self._tolerance, self._hero)
                answers.append(values)
                self._answers += 1
            sample = self._sample(question, answers)
            if finding := self._decided(question, sample):
                self._noises.append(float(sample.spreads.max()) / sample.attempt.pool)
                return finding
        return Finding(question, "skipped", f"too close to call after {_LOOKS[-1]} answers")

    def notes(self) -> Iterator[str]:
        """What was measured, and what the verdicts cover."""
        if not self._noises:
            return
        noisy = [noise for noise in self._noises if noise]
        if not noisy:
            yield WarningNote(
                "every case got the same answer each time, so no noise was measured; "
                "let a sampler's seed vary, or leave out --sampled to judge exact code closely"
            )
            return
        yield (
            f"{len(noisy):,} of {len(self._noises):,} cases showed noise, over {self._answers:,} answers; "
            f"in the median one, the standard deviation was {np.median(noisy):.1e} of the pool"
        )
        yield (
            f"the means were tested for bias; a sound sampler of {FEWEST_GAMES:,} games or more fails under "
            f"{FALSE_ALARMS:.1%} of runs, and a bias of under about three standard deviations may pass in a case"
        )
