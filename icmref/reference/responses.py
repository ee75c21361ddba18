"""The exact exploitability of a strategy, in any betting tree: what each seat gains by a best response to the others.

A seat's value at an end is the chance of getting there with each class, times its equity. At another seat's turn it is
the sum over the branches. At its own turn the strategy takes each branch as often as it says, and a best response takes
the best one. Arrays hold Fractions, one for each class that the seat can be dealt.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icmref.model.betting import first_decision, tree_of
from icmref.model.cards import CLASSES
from icmref.model.equilibrium import Certificate
from icmref.model.lines import Step, decisions_met, step_of
from icmref.model.ranges import Range
from icmref.model.showdown import Places
from icmref.model.spot import Spot
from icmref.model.tree import End, Node, Turn
from icmref.reference import pots

ByClass = NDArray[Any]
Steps = tuple[Step, ...]
# For a seat, the other seats' steps and the end that they lead to: the chance that the seat is dealt each class, that
# the others take those steps, and that the end's players finish in each order.
Chances = Callable[[int, Steps, End], Mapping[Places, ByClass]]


def by_class(hands: Range) -> ByClass:
    """How often each class is played."""
    return np.array(list(hands.frequencies().values()))


def _steps(spot: Spot, turn: Turn) -> Iterator[Step]:
    """The step of each branch. A solver's doubles may sum to a little over 1, so each gets at most what is left."""
    left = np.full(len(CLASSES), Fraction(1))
    for branch in turn.branches:
        often = np.minimum(by_class(step_of(spot, turn, branch).held), left)
        left = left - often
        yield Step(turn.decision, branch.action, branch.bet, Range.of_classes(dict(zip(CLASSES, often, strict=True))))


def _ways_on(spot: Spot, seat: int, turn: Turn, others: Steps) -> Iterator[tuple[Step, Node, Steps]]:
    """Each step from a turn, what follows it, and the others' steps by then. Only this seat can leave its ranges."""
    for step, branch in zip(_steps(spot, turn), turn.branches, strict=True):
        if step.seat == seat:
            yield step, branch.node, others
        elif step.is_taken:
            yield step, branch.node, (*others, step)


def _ends_from(spot: Spot, seat: int, node: Node, others: Steps) -> Iterator[tuple[Steps, End]]:
    if isinstance(node, End):
        yield others, node
        return
    for _, after, others_then in _ways_on(spot, seat, node, others):
        yield from _ends_from(spot, seat, after, others_then)


def ends_met(spot: Spot, seat: int) -> list[tuple[Steps, End]]:
    """Every end to which this seat can bring play, with the other seats' steps on the way."""
    return list(_ends_from(spot, seat, tree_of(spot), ()))


def free_seats(spot: Spot) -> set[int]:
    """The seats that can meet a decision which is not locked. No other seat can gain."""
    return {decision.seat for decision in decisions_met(spot) if spot.lock_for(decision) is None}


class _View:
    """The hand as one seat sees it, which is with its own cards out of the deck."""

    def __init__(self, spot: Spot, seat: int, chances: Chances, worth: pots.Worth) -> None:
        self._spot = spot
        self._seat = seat
        self._chances = chances
        self._worth = worth

    def _at_end(self, end: End, others: Steps) -> NDArray[Any]:
        """Every seat's equity at this end, times the chance of getting there, as [seat][class]."""
        total = np.full((len(self._spot.stacks), len(CLASSES)), Fraction(0))
        for places, chance in self._chances(self._seat, others, end).items():
            equities = pots.values(self._spot, end, dict(zip(end.players, places, strict=True)), self._worth)
            total += np.outer(np.array(equities), chance)
        return total

    def values(self, node: Node, others: Steps = ()) -> tuple[NDArray[Any], ByClass]:
        """From this node on: the strategy's values as [seat][class], and the seat's own under its best response."""
        if isinstance(node, End):
            at_end = self._at_end(node, others)
            return at_end, at_end[self._seat]
        played, best, frequencies = [], [], []
        for step, after, others_then in _ways_on(self._spot, self._seat, node, others):
            played_after, best_after = self.values(after, others_then)
            played.append(played_after)
            best.append(best_after)
            frequencies.append(by_class(step.held))
        if node.decision.seat != self._seat:
            # How often another seat takes each branch is already in the chances of the ends.
            return np.sum(played, axis=0), np.sum(best, axis=0)
        if self._spot.lock_for(node.decision) is not None:
            return _mixed(frequencies, played), _mixed(frequencies, best)
        return _mixed(frequencies, played), np.max(best, axis=0)


def _mixed(frequencies: list[ByClass], values: list[NDArray[Any]]) -> NDArray[Any]:
    """The value of taking each branch as often as this."""
    return np.asarray(sum(often * value for often, value in zip(frequencies, values, strict=True)))


def viewing_seats(spot: Spot) -> set[int]:
    """The seats whose view of the hand a certificate needs."""
    return free_seats(spot) | {first_decision(spot).seat}


def certificate(spot: Spot, chances: Chances, worth: pots.Worth) -> Certificate:
    """Each seat's gain and equity under the spot's ranges.

    With active card removal, the seats differ on whose cards count. The equities are as the first to decide sees them.
    """
    worth = cache(worth)  # Many endings leave the same stacks.
    gains = [Fraction(0)] * len(spot.stacks)
    equities = []
    for seat in viewing_seats(spot):
        played, best = _View(spot, seat, chances, worth).values(tree_of(spot))
        gains[seat] = best.sum() - played[seat].sum()
        if seat == first_decision(spot).seat:
            equities = played.sum(axis=1).tolist()
    return Certificate(gains, equities)
