"""The results of a showdown by number, and what each is worth. A result is valued when a deal first needs it.

Ten players can finish in a hundred million orders, but only who wins each pot matters. So the players are taken from
the largest wager down, and each gets a digit: worse than the best so far, level with it, or better. Up to three players
keep their whole order, as they do in the exact tables.
"""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.showdowns import orders
from icmref.engine.showdowns.tables import TABLE_HANDS
from icmref.engine.tree.endings import Valued, of_endings
from icmref.engine.tree.pots import Ending
from icmref.model.lines import Line
from icmref.model.pushfold import Leaf
from icmref.model.showdown import Places
from icmref.model.spot import Spot
from icmref.model.tree import End
from icmref.support import progress

WORSE, LEVEL, BETTER = DIGITS = (0, 1, 2)
# Fewer are valued too soon for a progress bar of their own.
_MANY_ENDINGS = 5000


class Showdown(NamedTuple):
    """An end's players in the order of their digits, and every seat's equity as [result][seat], NaN if unknown."""

    players: tuple[int, ...]
    equities: Floats


def result_count(players: int) -> int:
    """One more than the largest number that a result of so many players may have."""
    return orders.code_count(players) if players <= TABLE_HANDS else int(len(DIGITS) ** (players - 1))


def _scores(players: int, result: int) -> list[int]:
    """A score for each player in turn that gives this result. Lower is better."""
    if players <= TABLE_HANDS:
        return [int(ahead) for ahead in np.unravel_index(result, (players,) * players)]
    best = 0
    scores = [best]
    for digit in np.unravel_index(result, (len(DIGITS),) * (players - 1)):
        if digit == BETTER:
            best -= 1
        scores.append(1 if digit == WORSE else best)
    return scores


class Results:
    """What a spot's results are worth. One of these may serve every decision and every seat of the spot."""

    def __init__(self, spot: Spot) -> None:
        self._spot = spot
        self._showdowns: dict[End, Showdown] = {}
        self._valued: dict[Ending, Valued] = {}
        self.error = 0.0

    def of(self, end: End) -> Showdown:
        """What is known of this end. An open one has a single result, which no cards decide."""
        if end not in self._showdowns:
            wagers = self._spot.wagers(end)
            players = () if end.is_open else end.players
            if len(players) > TABLE_HANDS:
                players = tuple(sorted(players, key=lambda seat: -wagers[seat]))
            unknown = np.full((result_count(max(1, len(players))), len(wagers)), np.nan)
            self._showdowns[end] = Showdown(players, unknown)
        return self._showdowns[end]

    def places(self, end: End, result: int) -> Places:
        """Places for the end's players, in seat order, that give this result."""
        players = self.of(end).players
        if not players:
            return ()
        by_seat = dict(zip(players, _scores(len(players), result), strict=True))
        return orders.ranked(tuple(by_seat[seat] for seat in end.players))

    def learn(self, ends: Sequence[End], results: Sequence[int]) -> None:
        """Value these results, one of each end."""
        endings = [Ending(end, self.places(end, result)) for end, result in zip(ends, results, strict=True)]
        with progress.quietly() if len(endings) < _MANY_ENDINGS and not self._spot.valuation.slow else nullcontext():
            found = of_endings(self._spot, endings)
        for end, result, equities in zip(ends, results, found.equities.values, strict=True):
            self.of(end).equities[result] = equities
        self._valued |= dict.fromkeys(endings, found)
        self.error = max(self.error, found.equities.error)

    def met(self) -> Iterator[tuple[Places, Sequence[Fraction]]]:
        """The places and the stacks of each ending that has been valued, in the order in which they were."""
        for found in {id(each): each for each in self._valued.values()}.values():
            for ending, position in zip(found.endings, found.positions, strict=True):
                yield ending.places, position.stacks

    def spread(self, end: End) -> Floats:
        """How far each seat's equity may be from the one result of an open end."""
        ending = Ending(end, ())
        if ending not in self._valued:
            self.learn([end], [0])
        return self._valued[ending].spreads[end]

    def leaf(self, line: Line, result: int) -> Leaf:
        """The ending of this line with this result, which has been valued."""
        places = self.places(line.end, result)
        return self._valued[Ending(line.end, places)].leaf(line, places)
