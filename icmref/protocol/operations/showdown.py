"""The operation `showdown`: each range's share of the pot, and the count of each finishing order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np

from icmref.budgeted.cards import showdown_of
from icmref.engine.arrays import Floats
from icmref.engine.showdowns import solve_matchup
from icmref.model.answer import Answer
from icmref.model.fields import fields
from icmref.model.showdown import Matchup, Places, Showdown
from icmref.protocol import changes, drawing
from icmref.protocol.grading import Attempt, Numbers
from icmref.protocol.messages import Input, Result, as_float
from icmref.protocol.operation import Operation
from icmref.protocol.simplifying import shorter
from icmref.support.errors import InputError

if TYPE_CHECKING:
    from icmref.verify.case import Case
    from icmref.verify.claims import Claimed
    from icmref.verify.verdict import Cause

# This stands apart from the showdown's own limit, so that a seed's questions stay the same if that rises.
_MOST_DRAWN_HANDS = 6


def _orderings(counts: Mapping[Places, int | Fraction]) -> dict[str, int | Fraction]:
    """The counts, keyed like "1,1,3". A whole count is a JSON number, even from weighted ranges."""
    orderings = {}
    for places, count in counts.items():
        key = ",".join(map(str, places))
        orderings[key] = count if count % 1 else int(count)
    return orderings


class Showdowns(Operation[Matchup]):
    """The pot shares are always judged, and the counts if a reply has them."""

    name = "showdown"
    values_key = "equities"
    arguments = ("ranges",)
    optional_arguments = MappingProxyType({"board": "", "dead": ""})
    drawn_flags = frozenset(["board"])
    accepts_conventions = True
    is_by_seat = True

    def parse(self, asked: object) -> Matchup:
        return Matchup.parse(**fields(asked, ["ranges"], ["board", "dead"]))

    def by_engine(self, matchup: Matchup) -> Showdown:
        return solve_matchup(matchup)

    def by_reference(self, matchup: Matchup) -> Showdown:
        return showdown_of(matchup)

    def result(self, found: Showdown) -> Result:
        shares = Answer(found.equities, found.method, found.accuracy)
        return super().result(shares) | {"orderings": _orderings(found.orderings)}

    def notes(self, matchup: Matchup, found: Showdown) -> list[str]:
        return matchup.notes()

    def draw(self, random: Random) -> Input:
        dealt = drawing.draw_cards(random, players=random.randint(2, _MOST_DRAWN_HANDS))
        return {"ranges": dealt.hands, "board": dealt.flop}

    def can_transform(self, asked: Input) -> bool:
        # Before the flop, the reference has too many boards to visit.
        return "board" in asked

    def transformed(self, asked: Input, random: Random) -> Input:
        return drawing.reseated(asked, "ranges", random)

    def simpler(self, asked: Input) -> Iterator[Input]:
        """The input with fewer players, and then with fewer hands in one range."""
        ranges = asked["ranges"]
        for fewer in shorter(ranges):
            yield asked | {"ranges": fewer}
        for seat, hands in enumerate(ranges):
            for tokens in shorter(hands.split(",")):
                yield asked | {"ranges": [*ranges[:seat], ",".join(tokens), *ranges[seat + 1 :]]}

    def without(self, feature: str, asked: Input) -> Input | None:
        return changes.of_showdown(feature, asked)

    def players(self, asked: Input) -> int:
        return len(asked.get("ranges") or ())

    def conventions(self) -> Iterable["Cause"]:
        from icmref.verify import showdown_faults

        return [showdown_faults.TIES_IGNORED, showdown_faults.TIES_AS_SHARES, showdown_faults.WINNERS_ONLY]

    def numbers(self, result: Result, expected: Result) -> Numbers:
        """The pot shares and then, if the result has counts, those as shares of the true total."""
        shares = super().numbers(result, expected)
        counts = result.get("orderings")
        if counts is None:
            return shares
        if not isinstance(counts, dict):
            raise InputError('"orderings" is not an object')
        true_counts = expected["orderings"]
        total = sum(as_float(count) for count in true_counts.values())
        orders = sorted({*counts, *true_counts})
        found = [as_float(counts.get(order, 0)) / total for order in orders]
        true = [as_float(true_counts.get(order, 0)) / total for order in orders]
        return Numbers(np.append(shares.found, found), np.append(shares.true, true))

    def imitated(self, attempt: Attempt, claimed: "Claimed", true: Floats) -> Iterator["Cause"]:
        """The causes of wrong pot shares or, if those are right, of wrong counts."""
        from icmref.verify import rivals, showdown_faults
        from icmref.verify.claims import Claimed

        matchup = self.parse(attempt.asked)
        showdown = self.by_engine(matchup)
        players = len(matchup.ranges)
        shares = Claimed(claimed.seats[:players], claimed.values[:players], claimed.margins[:players])
        if shares.fit(true):
            yield from self._miscounts(attempt.result, showdown, margin=float(claimed.margins.max()))
            return
        for cause, values in showdown_faults.imitations(matchup, showdown):
            if shares.fit(values):
                yield cause
        if shares.fit_reordered(true[:players]):
            yield rivals.SEATS_OUT_OF_ORDER

    def _miscounts(self, result: Result, showdown: Showdown, margin: float) -> Iterator["Cause"]:
        """The ways of counting that give the result's orderings."""
        from icmref.verify import showdown_faults

        for cause, counts in showdown_faults.count_imitations(showdown):
            imitation = {"equities": showdown.equities, "orderings": _orderings(counts)}
            numbers = self.numbers(result, imitation)
            if np.allclose(numbers.found, numbers.true, rtol=0, atol=margin):
                yield cause

    def shown_keys(self, result: Result) -> list[str]:
        return ["equities", "orderings"] if "orderings" in result else ["equities"]

    def remarks(self, results: Sequence[Result]) -> list[str]:
        if all("orderings" in result for result in results):
            return []
        return ["showdown results had no orderings, so only their equities were judged"]

    def claim_case(self, asked: object, claim: object, defaults: "Case") -> "Case":
        return replace(defaults, kind="showdown", matchup=self.parse(asked), claim=claim)


SHOWDOWN_OP = Showdowns()
