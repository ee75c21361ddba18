"""The answer to a push/fold spot: each hand's values, and the endings that they come from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from icmref.model.answer import Accuracy
from icmref.model.range_notation import parse_range
from icmref.model.ranges import Range
from icmref.model.showdown import Places
from icmref.support.reprs import ShortRepr

NO_HAND = "this decision cannot arise: the ranges of those who have acted cannot be dealt together"


@dataclass(frozen=True, repr=False)
class Leaf(ShortRepr):
    """One ending: who was all in, their places at the showdown, and every seat's stack and equity afterwards."""

    push: bool
    all_in: tuple[int, ...]
    places: Places
    stacks: Sequence[Fraction]
    equities: Sequence[Fraction | float]


@dataclass(frozen=True, repr=False)
class HandValue(ShortRepr):
    """What one hand is worth if it goes all in and if it folds. `chances[i]` is that of leaf i, given its action.

    `error` is absolute, on either value, and does not depend on which other hands were asked for.
    """

    push: Fraction | float
    fold: Fraction | float
    chances: Sequence[Fraction | float]
    error: float = 0.0

    @property
    def difference(self) -> Fraction | float:
        """Push minus fold."""
        return self.push - self.fold


@dataclass(frozen=True)
class Sample:
    """How many deals each hand's chances come from, and the absolute error of any leaf's equity for the decider."""

    deals: int
    leaf_error: float


@dataclass(frozen=True, repr=False)
class PushFold(ShortRepr):
    """Values in the payouts' unit, or in chips. A hand that cannot occur at the decision maps to None.

    `error` is absolute, on any push or fold value. `sample` is None unless the chances are sampled.
    """

    hands: Mapping[str, HandValue | None]
    leaves: Sequence[Leaf]
    method: str
    accuracy: Accuracy
    error: float
    notes: Sequence[str]
    sample: Sample | None = None


def best_range(found: PushFold) -> Range:
    """The hands that are known to gain by going all in."""
    doubt = 2 * found.error  # That of the push, and that of the fold.
    gaining = [name for name, value in found.hands.items() if value and value.difference > doubt]
    return parse_range(",".join(gaining))
