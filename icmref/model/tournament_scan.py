"""How far each model is from the solved tournament, over all of its states. See docs/scans.md."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.model.answer import Accuracy
from icmref.model.lattice import Lattice
from icmref.model.rows import Row, Tabular, of_tournament_scan
from icmref.model.spot import Spot
from icmref.support.reprs import ShortRepr


class Distance(NamedTuple):
    """A distance from the solved game. `error` estimates how far the game's error and the model's can have moved it."""

    size: float
    error: float

    def is_surely_under(self, other: "Distance") -> bool:
        """Whether it is smaller than the other by more than both errors."""
        return self.size + self.error < other.size - other.error

    def ranks_among(self, everyone: Sequence["Distance"]) -> tuple[int, int]:
        """The best and the worst rank that the errors allow it, where 1 is the smallest. It is one of `everyone`."""
        smaller = sum(other.is_surely_under(self) for other in everyone)
        larger = sum(self.is_surely_under(other) for other in everyone)
        return 1 + smaller, len(everyone) - larger


@dataclass(frozen=True, repr=False, eq=False)
class ModelFit(ShortRepr):
    """One model beside the solved game. `values` is [state][seat], and `errors` is the model's own at each state.

    `mean` and `largest` are over all states and seats. The largest is at `state` and `seat`, which count from 0.
    """

    model: str
    depth: int | None
    title: str
    mean: Distance
    largest: Distance
    state: int
    seat: int
    values: NDArray[np.float64]
    errors: NDArray[np.float64]
    method: str
    accuracy: Accuracy


@dataclass(frozen=True, repr=False, eq=False)
class TournamentScan(ShortRepr, Tabular):
    """Every model beside the solved game, which is that of `spot`. `stacks` and `solved` are [state][seat].

    `lattice_errors` estimates what interpolation costs the solved values at each state. `exploitability` is the most
    that a player gains by any deviation, from any state on.
    """

    fits: tuple[ModelFit, ...]
    spot: Spot
    lattice: Lattice
    stacks: NDArray[np.float64]
    solved: NDArray[np.float64]
    lattice_errors: NDArray[np.float64]
    exploitability: float
    notes: Sequence[str]

    @property
    def errors(self) -> NDArray[np.float64]:
        """The estimated error of the solved values at each state."""
        return self.lattice_errors + self.exploitability

    def fit(self, model: str, depth: int | None = None) -> ModelFit:
        """The fit of the model with this name, at this depth if it has one."""
        return {(each.model, each.depth): each for each in self.fits}[model, depth]

    def __iter__(self) -> Iterator[Row]:
        return of_tournament_scan(self)
