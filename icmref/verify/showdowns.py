"""Judge claimed shares of a pot."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from icmref.engine.arrays import Floats, floats
from icmref.engine.showdowns import solve_matchup
from icmref.model.numbers import Number
from icmref.model.ranges import Range
from icmref.model.showdown import Matchup, Places, Showdown
from icmref.verify.claims import as_arrays, parse_claims, parse_tolerance, remarks
from icmref.verify.diagnosis import SEATS_OUT_OF_ORDER
from icmref.verify.verdict import Cause, Check, Verdict, judge

TIES_IGNORED = Cause("ties-ignored", "convention", "the values are chances of winning alone, without the ties")
TIES_AS_WINS = Cause("ties-as-wins", "fault", "a tie counts as a whole win")
TIES_HALVED = Cause("ties-halved", "fault", "every tie counts as half the pot, however many share it")
WEIGHTS_IGNORED = Cause("weights-ignored", "fault", "every hand in a range is played in full, whatever its weight")
DEAD_CARDS_IGNORED = Cause("dead-cards-ignored", "fault", "the dead cards are left in the deck")
TIES_AS_SHARES = Cause("ties-as-shares", "convention", "a tied board is counted as part of a win for each tied player")
WINNERS_ONLY = Cause("winners-only", "convention", "the counts record who won, and not the order of the losers")


def count_imitations(true: Showdown) -> Iterator[tuple[Cause, dict[Places, Fraction]]]:
    """The counts of finishing orders that each would give, where the pot shares are right."""
    shared: dict[Places, Fraction] = defaultdict(Fraction)
    winners: dict[Places, Fraction] = defaultdict(Fraction)
    for places, count in true.orderings.items():
        tied = places.count(1)
        winners[tuple(1 if place == 1 else tied + 1 for place in places)] += count
        for winner in (player for player, place in enumerate(places) if place == 1):
            broken = tuple(2 if place == 1 and player != winner else place for player, place in enumerate(places))
            shared[broken] += Fraction(count, tied)
    yield TIES_AS_SHARES, shared
    yield WINNERS_ONLY, winners


def imitations(matchup: Matchup, true: Showdown) -> Iterator[tuple[Cause, Floats]]:
    """The pot shares that each known fault or convention would give."""
    first, counts = np.array(list(true.orderings)) == 1, np.array(list(true.orderings.values()), float)
    tied = first.sum(axis=1, keepdims=True) > 1
    for cause, share in ((TIES_IGNORED, 0), (TIES_AS_WINS, 1), (TIES_HALVED, 0.5)):
        yield cause, counts @ (first * np.where(tied, share, 1)) / counts.sum()
    if any(hands.scale > 1 for hands in matchup.ranges):
        plain = tuple(Range.of(hands.weights) for hands in matchup.ranges)
        yield WEIGHTS_IGNORED, floats(solve_matchup(replace(matchup, ranges=plain)).equities)
    if matchup.dead:
        yield DEAD_CARDS_IGNORED, floats(solve_matchup(replace(matchup, dead=())).equities)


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


def showdown(
    ranges: Sequence[str],
    claim: Iterable[Number | None],
    *,
    board: str = "",
    dead: str = "",
    percent: bool = False,
    tolerance: Number | None = None,
) -> Verdict:
    """Judge claimed pot shares, in the order of `ranges`. They are percent if any is above 1.

    >>> showdown(["AcAs", "KhKd"], ["81.06"]).causes[0].name
    'ties-ignored'
    """
    return judge_matchup(Matchup.parse(ranges, board, dead), claim, percent, tolerance)
