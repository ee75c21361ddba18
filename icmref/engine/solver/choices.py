"""A hand's decisions as choices between two, which is all that the searches know.

A decision with more than two actions is a chain: fold or go on; call or go on; raise or push. A *strategy* is
[choice][hand], the chance of going on. In pure push/fold each decision is one choice, and going on is the push.
"""

from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Flags, Floats, Integers
from icmref.engine.showdowns import classes
from icmref.engine.showdowns.deck import CLASS_COUNT
from icmref.model.betting import in_order
from icmref.model.lines import step_of
from icmref.model.spot import Spot
from icmref.model.tree import Decision, Node, Turn, next_choice_or_end

# The weight in a mean of play that the hand never gets to, so that it has a mean all the same.
_SELDOM = 1e-12


class Choice(NamedTuple):
    """Whether to stop at one of a turn's branches, or go on to the larger bets, which come before it."""

    turn: Turn
    branch: int


def _turns(node: Node, last: dict[int, tuple[Decision, int]]) -> list[tuple[Turn, tuple[Decision, int] | None]]:
    """Each turn with a choice, and the same seat's decision before it with the branch that it took there."""
    node = next_choice_or_end(node)
    if not isinstance(node, Turn):
        return []
    seat = node.decision.seat
    found = [(node, last.get(seat))]
    for at, branch in enumerate(node.branches):
        found += _turns(branch.node, last | {seat: (node.decision, at)})
    return found


def from_frequencies(frequencies: Floats) -> Floats:
    """One decision's rows of a strategy, from how often each branch is taken, as [branch][hand]."""
    this_or_larger = np.cumsum(frequencies, axis=0)[::-1]
    gets_here = this_or_larger[:-1]
    goes_on = np.divide(this_or_larger[1:], gets_here, out=np.zeros_like(gets_here), where=gets_here > 0)
    # A range's frequencies sum to 1, but for their rounding.
    goes_on[0] = this_or_larger[1]
    return np.minimum(goes_on, 1)


class Choices:
    """The choices of a tree, numbered so that each comes after those that lead its seat to it.

    A *range* is how often each hand makes all of a seat's choices so far. There is one for going on at each choice,
    then one for stopping at each, and last `any_two`. `before` holds the range with which a seat comes to a choice.
    """

    def __init__(self, tree: Node) -> None:
        found = {turn.decision: (turn, earlier) for turn, earlier in _turns(tree, {})}
        self.decisions = in_order(list(found))
        self.turns = [found[decision][0] for decision in self.decisions]
        self.all = [Choice(turn, at) for turn in self.turns for at in range(len(turn.branches) - 1, 0, -1)]
        self._numbers = {(turn.decision, at): number for number, (turn, at) in enumerate(self.all)}
        self.any_two = 2 * len(self.all)
        before = []
        for number, (turn, at) in enumerate(self.all):
            earlier = found[turn.decision][1]
            if at < len(turn.branches) - 1:
                before.append(number - 1)
            else:
                before.append(self.any_two if earlier is None else self.range_after(*earlier))
        self.before: Integers = np.array(before, np.int64)
        self.seats: Integers = np.array([choice.turn.decision.seat for choice in self.all], np.int64)

    def __len__(self) -> int:
        return len(self.all)

    @property
    def are_single(self) -> bool:
        """Whether each seat has at most one choice in a hand, as in pure push/fold."""
        return bool((self.before == self.any_two).all())

    def number(self, decision: Decision, branch: int) -> int:
        """The choice of whether to stop at this branch."""
        return self._numbers[decision, branch]

    def stopping(self, choice: int) -> int:
        """The range that stops at a choice. The one that goes on has the choice's own number."""
        return len(self.all) + choice

    def range_after(self, decision: Decision, branch: int) -> int:
        """The range of a seat that has taken this branch."""
        return self.stopping(self.number(decision, branch)) if branch else self.number(decision, 1)

    def rows(self, turn: Turn) -> slice:
        """The choices of one decision."""
        last = self.number(turn.decision, 1)
        return slice(last - len(turn.branches) + 2, last + 1)

    def frequencies(self, strategy: Floats, turn: Turn) -> Floats:
        """How often each hand takes each branch of a decision, as [branch][hand]."""
        goes_on = strategy[self.rows(turn)]
        gets_here = np.cumprod(np.vstack([np.ones(CLASS_COUNT), goes_on]), axis=0)
        return np.vstack([gets_here[:-1] * (1 - goes_on), gets_here[-1]])[::-1]

    def ranges(self, strategy: Floats) -> Floats:
        """Every range, as [range][hand]."""
        ranges = np.ones((self.any_two + 1, CLASS_COUNT))
        for choice, before in enumerate(self.before.tolist()):
            ranges[choice] = ranges[before] * strategy[choice]
            ranges[self.stopping(choice)] = ranges[before] * (1 - strategy[choice])
        return ranges

    def free(self, spot: Spot) -> Flags:
        """Which choices are not locked."""
        return np.array([spot.lock_for(choice.turn.decision) is None for choice in self.all], np.bool_)

    def with_locks(self, spot: Spot, strategy: Floats) -> Floats:
        """The strategy with the spot's locks put in."""
        held = strategy.copy()
        for turn in self.turns:
            if spot.lock_for(turn.decision):
                played = [classes.frequencies(step_of(spot, turn, branch).held) for branch in turn.branches]
                held[self.rows(turn)] = from_frequencies(np.array(played))
        return held

    def over_stopping_first(self, strategy: Floats, advantage: Floats, turn: Turn) -> Floats:
        """What each branch gains over the fold or the check, as [branch][hand], from each choice's advantage."""
        rows = self.rows(turn)
        gains = [np.zeros(CLASS_COUNT)]
        on_arrival = advantage[rows.start]
        for choice in range(rows.start + 1, rows.stop):
            stopping = on_arrival - strategy[choice] * advantage[choice]
            gains.append(stopping)
            on_arrival = stopping + advantage[choice]
        return np.array([*gains, on_arrival])[::-1]


class Mean:
    """The mean of some strategies. A hand's play at a choice counts as often as it plays its way there."""

    def __init__(self) -> None:
        self._total: Floats | float = 0.0
        self._weight: Floats | float = 0.0

    def add(self, strategy: Floats, own_reach: Floats) -> None:
        weight = own_reach + _SELDOM
        self._total += weight * strategy
        self._weight += weight

    @property
    def strategy(self) -> Floats:
        return np.asarray(self._total / self._weight)
