"""Conventions and known faults of equity calculators, each as the shares or the counts that it would print."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from icmref.engine.arrays import Floats, floats
from icmref.engine.showdowns import solve_matchup
from icmref.model.ranges import Range
from icmref.model.showdown import Matchup, Places, Showdown
from icmref.verify.verdict import Cause

TIES_IGNORED = Cause("ties-ignored", "convention", "the values are chances of winning alone, without the ties")
TIES_AS_WINS = Cause("ties-as-wins", "fault", "a tie counts as a whole win")
TIES_HALVED = Cause("ties-halved", "fault", "every tie counts as half the pot, however many share it")
WEIGHTS_IGNORED = Cause("weights-ignored", "fault", "every hand in a range is played in full, whatever its weight")
DEAD_CARDS_IGNORED = Cause("dead-cards-ignored", "fault", "the dead cards are left in the deck")
TIES_AS_SHARES = Cause("ties-as-shares", "convention", "a tied board is counted as part of a win for each tied player")
WINNERS_ONLY = Cause("winners-only", "convention", "the counts record who won, and not the order of the losers")

# The share of the pot that each gives a player who ties.
_FOR_A_TIE = {TIES_IGNORED: 0.0, TIES_AS_WINS: 1.0, TIES_HALVED: 0.5}


def _ties_as_shares(true: Showdown) -> dict[Places, Fraction]:
    counts: dict[Places, Fraction] = defaultdict(Fraction)
    for places, count in true.orderings.items():
        winners = [player for player, place in enumerate(places) if place == 1]
        for winner in winners:
            broken = [2 if place == 1 else place for place in places]
            broken[winner] = 1
            counts[tuple(broken)] += Fraction(count, len(winners))
    return counts


def _winners_only(true: Showdown) -> dict[Places, Fraction]:
    counts: dict[Places, Fraction] = defaultdict(Fraction)
    for places, count in true.orderings.items():
        behind_the_winners = places.count(1) + 1
        counts[tuple(1 if place == 1 else behind_the_winners for place in places)] += count
    return counts


def count_imitations(true: Showdown) -> Iterator[tuple[Cause, dict[Places, Fraction]]]:
    """The counts of finishing orders that each would give, where the pot shares are right."""
    yield TIES_AS_SHARES, _ties_as_shares(true)
    yield WINNERS_ONLY, _winners_only(true)


def of_ties(true: Showdown) -> Iterator[tuple[Cause, Floats]]:
    """The pot shares that each other way of counting a tie would give."""
    counts = np.array(list(true.orderings.values()), float)
    is_first = np.array(list(true.orderings)) == 1
    is_tie = is_first.sum(axis=1, keepdims=True) > 1
    for cause, share in _FOR_A_TIE.items():
        yield cause, counts @ (is_first * np.where(is_tie, share, 1)) / counts.sum()


def of_other_matchups(matchup: Matchup) -> Iterator[tuple[Cause, Floats]]:
    """The pot shares where a part of the question is ignored. Each takes as long as the question itself."""
    if any(hands.scale > 1 for hands in matchup.ranges):
        unweighted = tuple(Range.of(hands.weights) for hands in matchup.ranges)
        yield WEIGHTS_IGNORED, floats(solve_matchup(replace(matchup, ranges=unweighted)).equities)
    if matchup.dead:
        yield DEAD_CARDS_IGNORED, floats(solve_matchup(replace(matchup, dead=())).equities)


def imitations(matchup: Matchup, true: Showdown) -> Iterator[tuple[Cause, Floats]]:
    """The pot shares that each known fault or convention would give."""
    yield from of_ties(true)
    yield from of_other_matchups(matchup)
