"""Judge claimed shares of a pot."""

from collections.abc import Iterator
from fractions import Fraction

from icmref.engine.arrays import Floats
from icmref.engine.showdowns import solve_matchup
from icmref.model.answer import Answer
from icmref.model.showdown import Matchup
from icmref.verify import showdown_faults
from icmref.verify.case import Case, Judgement
from icmref.verify.claims import are_percent, as_chances, parse_claims
from icmref.verify.figures import judge_figures, unclaimed, with_notes
from icmref.verify.precision import Rule
from icmref.verify.question import Question, Rival, Truth


def judge_showdown(case: Case) -> Judgement:
    """Judge claimed pot shares, in the order of the ranges, always exactly. They are percent if any is above 1."""
    matchup = case.matchup or Matchup.parse(case.spot_flags.ranges, case.board, case.spot_flags.dead)
    players = len(matchup.ranges)
    claims = as_chances(parse_claims(case.listed_claims([Fraction(100)]), players, "players", case.in_percent))
    margin = case.margin(are_percent(claims))
    pot = Fraction(100 if are_percent(claims) else 1)
    found = solve_matchup(matchup)
    truth = Truth.of(Answer(found.equities, found.method, found.accuracy), pot)

    def of_ties(true: Floats) -> Iterator[Rival]:
        return (Rival(cause, shares * float(pot)) for cause, shares in showdown_faults.of_ties(found))

    def of_other_matchups(true: Floats) -> Iterator[Rival]:
        return (Rival(cause, shares * float(pot)) for cause, shares in showdown_faults.of_other_matchups(matchup))

    question = Question(
        claims,
        players,
        Rule(pot, pot / players, margin),
        [lambda wanted: truth],
        quick_rivals=of_ties,
        further_rivals=of_other_matchups,
        may_be_reordered=True,
    )
    verdict, _ = judge_figures(question)
    return Judgement(with_notes(verdict, matchup.notes(), unclaimed(claims, players, "players")), matchup=matchup)
