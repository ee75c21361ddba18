"""The answer at one decision: each hand's values, and the endings that they come from."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from icmref.model.answer import Accuracy
from icmref.model.range_notation import parse_range
from icmref.model.ranges import Range
from icmref.model.showdown import Places
from icmref.model.tree import FOLD, PUSH, Turn, passive_action
from icmref.support.reprs import ShortRepr

NO_HAND = "this decision cannot arise: the ranges of those who have acted cannot be dealt together"


class Move(NamedTuple):
    """An action by its name, and the total that the seat then has in front, antes aside, or None if all in."""

    seat: int
    action: str
    total: Fraction | None = None


@dataclass(frozen=True, repr=False)
class Leaf(ShortRepr):
    """One way for a hand to end, as listed in `PushFold.leaves`. Seats count from 0.

    - `action`: what the deciding seat did. `push` says whether that was an all-in.
    - `moves`: the later bets, and the later folds of seats that had bet.
    - `all_in` and `places`: the seats that were still in, and their places at the showdown. Where more than three show
      their cards on sampled deals, those who win nothing share last place.
    - `checked_down`: whether the hand reached a flop with chips behind.
    - `stacks` and `equities`: every seat's, after the hand.
    """

    push: bool
    all_in: tuple[int, ...]
    places: Places
    stacks: Sequence[Fraction]
    equities: Sequence[Fraction | float]
    action: str = ""
    moves: tuple[Move, ...] = ()
    checked_down: bool = False

    def __post_init__(self) -> None:
        if not self.action:
            object.__setattr__(self, "action", PUSH if self.push else FOLD)


@dataclass(frozen=True, repr=False)
class HandValue(ShortRepr):
    """What one hand is worth after each action, as found in `PushFold.hands`.

    `actions` maps every action's name to its value. `push` and `fold` repeat two of them: `fold` is the check's value
    where checking is free, and `push` is NaN where the decision offers none. `chances[i]` is the chance of
    `PushFold.leaves[i]`, given that leaf's action. `error` is absolute, on any value, and does not depend on which
    other hands were asked for.
    """

    push: Fraction | float
    fold: Fraction | float
    chances: Sequence[Fraction | float]
    error: float = 0.0
    actions: Mapping[str, Fraction | float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.actions:
            object.__setattr__(self, "actions", {PUSH: self.push, FOLD: self.fold})

    @classmethod
    def of(cls, turn: Turn, values: Sequence[Fraction | float], chances: Any, error: float = 0.0) -> "HandValue":
        """The hand with these values, one for each branch of the turn."""
        actions = {name: value for branch, value in zip(turn.branches, values, strict=True) for name in branch.names}
        return cls(actions.get(PUSH, math.nan), actions[passive_action(actions)], chances, error, actions)

    @property
    def difference(self) -> Fraction | float:
        """Push minus fold."""
        return self.push - self.fold


@dataclass(frozen=True)
class Sample:
    """The fewest deals that any hand's chances rest on, and the absolute error of any leaf's equity for the decider."""

    deals: int
    leaf_error: float


@dataclass(frozen=True, repr=False)
class PushFold(ShortRepr):
    """The value of each action at one decision, from `push_fold`. Values are in the payouts' unit, or in chips.

    `hands` maps each hand's name to a `HandValue`, or to None if it cannot occur at the decision. `leaves` lists the
    ways that play can end, each a `Leaf`. `error` is absolute, on all values at once. `sample` is None unless deals
    were sampled. It then has `deals`, the fewest behind any hand, and `leaf_error`, the error of any leaf's equity.
    """

    hands: Mapping[str, HandValue | None]
    leaves: Sequence[Leaf]
    method: str
    accuracy: Accuracy
    error: float
    notes: Sequence[str]
    sample: Sample | None = None

    @cached_property
    def actions(self) -> list[str]:
        """The decision's actions, from the largest bet down. Of two names for one bet, this has the first."""
        return list(dict.fromkeys(leaf.action for leaf in self.leaves)) or [PUSH, FOLD]

    def best_action(self, value: HandValue) -> str | None:
        """The action that is known to be worth most to this hand, or None if the best two are too close to call."""
        *_, second, best = sorted(self.actions, key=lambda action: value.actions[action])
        doubt = 2 * self.error  # That of each of the two values.
        return best if value.actions[best] - value.actions[second] > doubt else None


def best_range(found: PushFold, action: str = PUSH) -> Range:
    """The hands for which this action is known to be the best."""
    gaining = [name for name, value in found.hands.items() if value and found.best_action(value) == action]
    return parse_range(",".join(gaining))
