"""The other answers beside the claims: which explain wrong ones, and which right ones are too coarse to rule out."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from icmref.engine.arrays import Floats
from icmref.model.claim import Claim
from icmref.verify.claims import Claimed
from icmref.verify.precision import Context, prints
from icmref.verify.question import Question, Rival, Truth
from icmref.verify.readings import readings
from icmref.verify.verdict import Cause

SEATS_OUT_OF_ORDER = Cause("seats-out-of-order", "fault", "the values are right, but belong to other seats")

# Another answer that is within this share of the whole is the same answer.
_SAME_ANSWER = 1e-9


def each_name_once(causes: Iterable[Cause]) -> list[Cause]:
    """The causes without any that repeat a name, as the variants of one fault do."""
    first_of_name: dict[str, Cause] = {}
    for cause in causes:
        first_of_name.setdefault(cause.name, cause)
    return list(first_of_name.values())


class Rivalry:
    """One question's rivals. Each group is computed when it is first needed."""

    def __init__(self, question: Question, truth: Truth) -> None:
        self._question = question
        self._true = truth.as_array(question.positions)
        self._error = float(max(truth.errors[at] for at in question.claims))
        self._claimed = question.claimed or Claimed.of(question.claims, question.rule)

    @cached_property
    def _quick(self) -> list[Rival]:
        return list(self._question.quick_rivals(self._true))

    @cached_property
    def _usual(self) -> list[Rival]:
        return [*self._quick, *self._question.further_rivals(self._true)]

    @cached_property
    def _is_near_miss(self) -> bool:
        """Whether every claim is less than a last digit from the truth, and so would fit any harmless rival too."""
        return self._claimed.fit(self._true)

    def _is_the_truth(self, values: Floats, error: float) -> bool:
        """Whether these values, known to within `error`, are just the truth by another route."""
        same_within = self._error + error + _SAME_ANSWER * float(self._question.rule.whole)
        return bool((np.abs(values - self._true)[self._claimed.seats] <= same_within).all())

    def _other_answers(self) -> Iterator[list[float]]:
        """What each rival gives for the claims. One that is the truth but for its rounding is no other answer."""
        for rival in self._usual:
            before_rounding = rival.values if rival.unrounded is None else rival.unrounded
            if not self._is_the_truth(before_rounding, rival.error):
                yield rival.values[self._claimed.seats].tolist()

    def _terms(self) -> list[list[float]] | None:
        terms = self._question.terms()
        return None if terms is None else [terms[at].tolist() for at in self._claimed.seats]

    def context(self) -> Context:
        """What the claims' stray digits are held against."""
        return Context(self._other_answers, self._terms)

    def _prints_the_claims(self, rival: Rival, reading: Sequence[Claim]) -> bool:
        """Whether the rival would print these very claims, and is not just the truth by another route."""
        if not self._claimed.fit(rival.values) or self._is_the_truth(rival.values, rival.error):
            return False
        return prints(reading, rival.values[self._claimed.seats], self._question.rule)

    def _reproduces(self, rival: Rival) -> bool:
        if not self._claimed.fit(rival.values, rival.error):
            return False
        if rival.error:  # A rough rival explains nothing if the truth would fit as well with that error.
            return not self._claimed.fit(self._true, rival.error + self._error)
        if self._is_near_miss:
            every_reading = readings(list(self._question.claims.values()), self._question.rule.small_digit)
            return any(self._prints_the_claims(rival, reading) for reading in every_reading)
        return True

    def _is_reordered(self) -> bool:
        if not self._question.may_be_reordered or not self._claimed.fit_reordered(self._true):
            return False
        claimed_order = np.argsort(self._claimed.values, kind="stable")
        true_order = np.argsort(self._true[self._claimed.seats], kind="stable")
        return not (self._is_near_miss and np.array_equal(claimed_order, true_order))

    def causes(self) -> list[Cause]:
        """Every known cause that reproduces all of the claims, of which some are wrong."""
        causes = [rival.cause for rival in self._usual if self._reproduces(rival)]
        if self._is_reordered():
            causes.append(SEATS_OUT_OF_ORDER)
        if causes or self._is_near_miss:
            return each_name_once(causes)
        for rival in self._question.slow_rivals(self._true):
            if self._reproduces(rival):
                return [rival.cause]
        return []

    def not_ruled_out(self, reading: Sequence[Claim]) -> Iterator[str]:
        """A note of the other answers that would print these very claims, of which none is wrong."""
        rule = self._question.rule
        finest = rule.tolerance or min(claim.unit for claim in reading)
        rivals = self._usual if finest > rule.small_digit else self._quick
        causes = each_name_once(rival.cause for rival in rivals if self._prints_the_claims(rival, reading))
        if causes:
            subject = "the claims are too coarse" if rule.tolerance is None else "the tolerance is too wide"
            yield f"{subject} to rule out {', '.join(cause.name for cause in causes)}"
