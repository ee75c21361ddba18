"""A spot's true values for a verification: where they are sampled, on ever more deals until a budget ends."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from icmref import engine, reference
from icmref.engine.tree import SAMPLES
from icmref.model.numbers import whole
from icmref.model.pushfold import PushFold
from icmref.model.spot import Spot
from icmref.verify.case import Case

# The most deals, unless the case gives another budget.
BUDGET = 3_200_000
_GROWTH = 4
_LARGEST_BUDGET = 10_000_000


def rounds(samples: object) -> Iterator[int]:
    """Ever more deals, up to this budget, or to the default one for None."""
    budget = BUDGET if samples is None else whole(samples, "samples", 1000, _LARGEST_BUDGET)
    deals = SAMPLES
    while deals < budget:
        yield deals
        deals *= _GROWTH
    yield budget


class Values:
    """Finds hands' values, and remembers them, since each column of a file asks about the same hands."""

    def __init__(self, case: Case, spot: Spot) -> None:
        self._case = case
        self._spot = spot
        self._known: dict[tuple[tuple[str, ...], int], PushFold] = {}

    def rounds(self) -> Iterator[int]:
        """The deals in each round."""
        return rounds(self._case.samples)

    def of(self, hands: Sequence[str], samples: int) -> PushFold:
        """The hands' values, from this many deals where they are sampled. A hand's do not depend on the others."""
        key = tuple(hands), samples
        if key not in self._known:
            if self._case.exact:
                self._known[key] = reference.push_fold(self._spot, hands)
            else:
                self._known[key] = engine.push_fold(self._spot, hands, samples=samples, seed=self._case.seed)
        return self._known[key]


def whole_of(spot: Spot) -> Fraction:
    """What the seats' values are parts of: the pool, or the chips at the table."""
    return spot.pool if spot.payouts else sum(spot.stacks, Fraction(0))
