"""A question about claimed numbers, and the search for a truth that is good enough to decide it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from icmref.engine.arrays import Floats
from icmref.model.answer import Accuracy, Answer
from icmref.model.claim import Claim
from icmref.support.errors import UnsupportedError
from icmref.verify.claims import Claimed
from icmref.verify.precision import Figure, Rule, is_open
from icmref.verify.readings import finest_reading
from icmref.verify.verdict import Cause


@dataclass(frozen=True)
class Truth:
    """True values by position, each with its error, in the claims' unit.

    `error` is the one that a verdict reports. `title` names the model, where its name alone does not say enough.
    """

    values: Mapping[int, Fraction]
    errors: Mapping[int, Fraction]
    method: str
    accuracy: Accuracy
    error: float
    title: str | None = None

    @classmethod
    def of(cls, answer: Answer[Iterable[Any]], scale: Fraction = Fraction(1)) -> "Truth":
        """The answer's values times `scale`. A value of None is one that does not exist."""
        values = {at: Fraction(value) for at, value in enumerate(answer.values) if value is not None}
        if scale != 1:
            values = {at: value * scale for at, value in values.items()}
        if answer.relative_error:
            relative = Fraction(answer.relative_error)
            errors = {at: value * relative for at, value in values.items()}
        else:
            errors = dict.fromkeys(values, Fraction(answer.error) * scale)
        return cls(values, errors, answer.method, answer.accuracy, float(answer.error))

    def as_array(self, positions: int) -> Floats:
        """The values in doubles, with NaN where there is none."""
        return np.array([float(self.values.get(at, np.nan)) for at in range(positions)])


# One way to find the truth, given the positions that are wanted. It returns None if it is past its limit.
Attempt = Callable[[Sequence[int]], Truth | None]


def quick_then_exact(quickly: Callable[[], Truth], exactly: Callable[[], Truth], insist: bool) -> list[Attempt]:
    """The quick way, and then the exact one if that is within its limit. With `insist`, the exact one alone."""

    def exactly_if_possible(wanted: Sequence[int]) -> Truth | None:
        try:
            return exactly()
        except UnsupportedError:
            return None

    return [lambda wanted: exactly()] if insist else [lambda wanted: quickly(), exactly_if_possible]


class Rival(NamedTuple):
    """Another answer: what a convention or a fault gives at every position, in the claims' unit, to within `error`.

    If it rounds a step on the way, `unrounded` is what it would give without that.
    """

    cause: Cause
    values: Floats
    error: float = 0.0
    unrounded: Floats | None = None


Rivals = Callable[[Floats], Iterable[Rival]]


def _no_rivals(true: Floats) -> Iterable[Rival]:
    return ()


@dataclass(frozen=True)
class Question:
    """One source's claims about a list of `positions` numbers, and all that is needed to judge and explain them."""

    claims: Mapping[int, Claim]
    positions: int
    rule: Rule
    # Ever better ways to find the truth. Each is tried only for the claims that the one before has left open.
    attempts: Iterable[Attempt]
    # What a remark calls the claim at a position.
    name: Callable[[int], str] = lambda at: str(at + 1)
    # From the true values to other answers, in three groups by what they cost: those that are always looked at, those
    # that are if a claim is wrong or coarse, and those that are only if nothing else explains a wrong one.
    quick_rivals: Rivals = _no_rivals
    further_rivals: Rivals = _no_rivals
    slow_rivals: Rivals = _no_rivals
    may_be_reordered: bool = False
    # The terms that a calculator may round before it sums them, as [position][term], if there are any.
    terms: Callable[[], Floats | None] = lambda: None
    # The claims as arrays, if whoever asks has made them already.
    claimed: Claimed | None = None


def best_truth(question: Question) -> Truth:
    """The truth, known well enough to decide each claim if any attempt can.

    A claim keeps the value that first decided it, so its outcome does not depend on how long the others took.
    """
    as_read = dict(zip(question.claims, finest_reading(list(question.claims.values())), strict=True))
    wanted = list(question.claims)
    known: Truth | None = None
    for attempt in question.attempts:
        better = attempt(wanted)
        if better is None:
            break
        if known is not None and better.accuracy != "exact":
            decided = set(question.claims).difference(wanted)
            values = {**known.values, **better.values, **{at: known.values[at] for at in decided}}
            errors = {**known.errors, **better.errors, **{at: known.errors[at] for at in decided}}
            better = replace(better, values=values, errors=errors, error=known.error if decided else better.error)
        known = better
        figures = {at: Figure(as_read[at], known.values[at], known.errors[at]) for at in wanted}
        wanted = [at for at, figure in figures.items() if is_open(figure, question.rule.tolerance)]
        if not wanted:
            break
    assert known is not None
    return known
