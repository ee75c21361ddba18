"""What every kind of claimed number goes through: find the truth well enough, judge, and look for a cause."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from icmref.model.claim import Claim, Unjudged
from icmref.support.wording import fixed_text
from icmref.verify.precision import Figure, Rule, is_a_digit_off, is_too_wide, judge_source
from icmref.verify.question import Question, Truth, best_truth
from icmref.verify.rivals import Rivalry
from icmref.verify.verdict import Check, Outcome, Verdict

_REMARKS: dict[Outcome, str] = {
    "truncated": "truncated rather than rounded",
    "rounded up": "rounded up rather than to the nearest",
    "float noise": "off only by the rounding of doubles, under 1e-12 relative; a tolerance of 0 judges every digit",
    "unresolved": "right as far as the true value is known; digits within its error were not checked",
}
_NAMED_IN_A_REMARK = 6


def _listing(names: Sequence[str]) -> str:
    shown = ", ".join(names[:_NAMED_IN_A_REMARK])
    more = len(names) - _NAMED_IN_A_REMARK
    return f"{shown} and {more:,} more" if more > 0 else shown


def _on_weak_agreement(question: Question, checks: Sequence[Check], reading: Sequence[Claim]) -> Iterator[str]:
    """What to know about claims that agree only in a weak sense."""
    for outcome, remark in _REMARKS.items():
        names = [question.name(check.seat) for check in checks if check.outcome == outcome]
        if names:
            yield f"claim {names[0]} is {remark}" if len(names) == 1 else f"claims {_listing(names)} are {remark}"
    for check, claim in zip(checks, reading, strict=True):
        if check.outcome not in ("wrong", "equal") and claim.unit > abs(check.true):
            yield f"claim {question.name(check.seat)} says little: its last digit is worth more than the true value"
            break


def _on_near_misses(question: Question, checks: Sequence[Check], reading: Sequence[Claim]) -> Iterator[str]:
    """Why claims are wrong that are less than their own last digit from the truth."""
    wrong = [(check, claim) for check, claim in zip(checks, reading, strict=True) if check.outcome == "wrong"]
    for check, claim in wrong:
        if claim.unit <= abs(check.difference) < check.unit:
            decimals = len(str(claim.unit.denominator)) - 1
            in_full = fixed_text(claim.value, decimals, grouped=True)
            yield f"claim {question.name(check.seat)} is read as {in_full}, since one source prints with one precision"
            break
    if question.rule.tolerance is None and any(abs(check.difference) < claim.unit for check, claim in wrong):
        yield "no one way of rounding gives these claims, and their last digit is large enough to hide another answer"


def _why_undecided(figure: Figure, rule: Rule) -> str:
    if is_too_wide(figure, rule):
        return "for which our interval is too wide"
    if is_a_digit_off(figure, rule):
        return "a whole last digit off, which only our own error could excuse; --exact may decide"
    if rule.tolerance is None:
        return "whose last digit is worth so much that almost any value would pass"
    if rule.is_of_a_large_field and rule.tolerance < rule.whole:
        return "far off for so large a field, though within this tolerance"
    return "that any value would pass with this tolerance"


def _undecided(checks: Sequence[Check], reading: Sequence[Claim], rule: Rule) -> list[Unjudged]:
    """The count of the undecided claims for each reason."""
    reasons: Counter[str] = Counter()
    for check, claim in zip(checks, reading, strict=True):
        if not check.judged:
            reasons[_why_undecided(Figure(claim, check.true, check.error), rule)] += 1
    return [Unjudged(count, reason) for reason, count in reasons.items()]


def judge_figures(question: Question) -> tuple[Verdict, Truth]:
    """The verdict on the claims, and the truth that they were judged by."""
    truth = best_truth(question)
    rivalry = Rivalry(question, truth)
    figures = [Figure(claim, truth.values[at], truth.errors[at]) for at, claim in question.claims.items()]
    outcomes, reading = judge_source(figures, question.rule, rivalry.context())
    checks = [
        Check(at, claim.value, true, claim.unit, claim.percent, outcome, error=error)
        for at, (claim, true, error), outcome in zip(question.claims, figures, outcomes, strict=True)
    ]
    notes = [*_on_weak_agreement(question, checks, reading), *_on_near_misses(question, checks, reading)]
    causes = []
    if "wrong" in outcomes:
        causes = rivalry.causes()
    elif any(check.judged for check in checks):
        notes += rivalry.not_ruled_out(reading)
    verdict = Verdict(
        checks=tuple(checks),
        causes=tuple(causes),
        notes=tuple(notes),
        method=truth.method,
        accuracy=truth.accuracy,
        error=truth.error,
        unjudged=tuple(_undecided(checks, reading, question.rule)),
    )
    return verdict, truth


def is_left_open(verdict: Verdict) -> bool:
    """Whether the truth's error has kept some claim, or some of its digits, from being judged."""
    return any(check.error and check.outcome in ("undecided", "unresolved") for check in verdict.checks)


def with_notes(verdict: Verdict, before: Iterable[str] = (), after: Iterable[str] = ()) -> Verdict:
    """The verdict with these notes around its own."""
    return replace(verdict, notes=(*before, *verdict.notes, *after))


def unclaimed(claims: Mapping[int, Claim], count: int, noun: str) -> Iterator[str]:
    """A note of the players or hands for which nothing was claimed, if there are any."""
    if len(claims) < count:
        yield f"{count - len(claims):,} of {count:,} {noun} had no claim to check"
