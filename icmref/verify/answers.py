"""Judge a claimed list of numbers against an answer that the case brings with it, as a new operation's does."""

from fractions import Fraction

from icmref.support.errors import InputError
from icmref.verify.case import Case, Judgement
from icmref.verify.claims import are_percent, parse_claims
from icmref.verify.figures import judge_figures, unclaimed, with_notes
from icmref.verify.precision import Rule
from icmref.verify.question import Question, Truth, quick_then_exact


def judge_numbers(case: Case) -> Judgement:
    """Judge the claims, in the order of the answer's values. No fault is known that could explain them."""
    answer = case.answer
    assert answer is not None
    first = Truth.of(answer(case.exact))
    count = len(first.values)
    claims = parse_claims(case.listed_claims(()), count, "values", case.in_percent)
    if are_percent(claims):
        raise InputError("these values have no pool, so a claim cannot be in percent")
    whole = sum(map(abs, first.values.values()), Fraction(0))
    attempts = quick_then_exact(lambda: first, lambda: Truth.of(answer(True)), case.exact)
    verdict, _ = judge_figures(Question(claims, count, Rule(whole, whole / count, case.margin(False)), attempts))
    return Judgement(with_notes(verdict, after=unclaimed(claims, count, "values")), heading="value")
