"""Judge claimed shares of a pot."""

from fractions import Fraction

from icmref.engine.arrays import floats
from icmref.engine.showdowns import solve_matchup
from icmref.model.showdown import Matchup
from icmref.verify.case import Case, Judgement
from icmref.verify.claims import as_arrays, parse_claims, parse_tolerance, remarks
from icmref.verify.diagnosis import SEATS_OUT_OF_ORDER
from icmref.verify.showdown_faults import imitations
from icmref.verify.verdict import Check, Verdict, judge


def judge_matchup(matchup: Matchup, claim: object, percent: bool, tolerance: object) -> Verdict:
    """`showdown` for a matchup that is already parsed."""
    players, margin = len(matchup.ranges), parse_tolerance(tolerance)
    claims = parse_claims(claim, players, "players", percent)
    percent = any(each.percent or each.value > 1 for each in claims.values())
    true, scale = solve_matchup(matchup), 100 if percent else 1
    checks = tuple(
        Check(seat, each.value, share, each.unit, percent, judge(each, share, Fraction(0), margin))
        for seat, each in claims.items()
        for share in [true.equities[seat] * scale]
    )
    claimed, shares, causes = as_arrays(claims, margin), floats(true.equities) * scale, []
    if not all(check.agrees for check in checks) and not claimed.fit(shares):
        causes = [cause for cause, values in imitations(matchup, true) if claimed.fit(values * scale)]
        causes += [SEATS_OUT_OF_ORDER] * claimed.fit_reordered(shares)
    notes = (*matchup.notes(), *remarks(checks, players, "players"))
    return Verdict(checks, tuple(causes), notes, true.method, true.accuracy, true.error)


def judge_showdown(case: Case) -> Judgement:
    matchup = case.matchup or Matchup.parse(case.spot_flags.ranges, case.board, case.spot_flags.dead)
    claims = case.listed_claims([Fraction(100)])
    return Judgement(judge_matchup(matchup, claims, case.in_percent, case.margin(claims)), matchup=matchup)
