"""The answers of the gambler's-ruin model, alone and beside ICM."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from icmref.model.answer import Accuracy
from icmref.model.rows import SAFE_DIVISOR, Row, Tabular, of_comparison, of_scan, of_solution, scan_columns
from icmref.support.reprs import ShortRepr

METHODS = ("exact", "markov", "fem", "conformal", "sampled")

# Fractions from the exact method, Decimals where digits were asked for, and floats otherwise.
Value: TypeAlias = Fraction | Decimal | float


@dataclass(frozen=True, repr=False)
class Solution(ShortRepr, Tabular):
    """Gambler's ruin for one table, from `ruin.solve`.

    Values are Fractions from the method `exact`, Decimals where `digits` was given, and floats otherwise.

    - `places[player][place]`: the chance of that place.
    - `equities[player]`: the expected prize, if there are payouts.
    - `orders`: if asked for, maps the players, from the first out to the winner, to the chance of that order.
    - `bet`: the chips that change hands in one flip, or None for the limit of small bets.
    - `error` and `equity_error`: absolute, on any place or order, and on any equity.
    - `stacks`: the input, kept to label the rows.
    """

    places: list[list[Value]]
    method: str
    accuracy: Accuracy
    error: float | Decimal
    bet: Fraction | None
    equities: list[Value] | None = None
    equity_error: float | Decimal | None = None
    orders: dict[tuple[int, ...], Value] | None = None
    stacks: tuple[Fraction, ...] = field(default=(), repr=False, compare=False)

    def __iter__(self) -> Iterator[Row]:
        return of_solution(self)


@dataclass(frozen=True)
class Gap:
    """One quantity under both models. `error` covers the errors of both.

    `difference` is ICM minus ruin. `relative` is that over the ruin value, or None where that value is too uncertain to
    divide by. They are fields and not properties, since pandas makes columns of a dataclass's fields alone.
    """

    icm: float
    ruin: float
    error: float
    difference: float = field(init=False, repr=False, compare=False)
    relative: float | None = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        difference = self.icm - self.ruin
        can_divide = self.ruin > SAFE_DIVISOR * self.error
        object.__setattr__(self, "difference", difference)
        object.__setattr__(self, "relative", difference / self.ruin if can_divide else None)


@dataclass(frozen=True, repr=False)
class Comparison(ShortRepr, Tabular):
    """ICM beside gambler's ruin, from `ruin.compare`.

    `places[player][place]` and `equities[player]` each hold a `Gap`. `solution` is ruin's own `Solution`.
    """

    places: list[list[Gap]]
    equities: list[Gap]
    solution: Solution

    def __iter__(self) -> Iterator[Row]:
        return of_comparison(self)


@dataclass(frozen=True, repr=False)
class Extreme(ShortRepr):
    """The stacks at which ICM and gambler's ruin differ most by one `measure`, and the `size` of that difference.

    `places` and `equity` are the first player's there, as `Gap` objects. After a search, `error` is the half-width of
    the size's 99.9% interval. Where every state was solved it is None, and the stacks are ints.
    """

    measure: str
    size: float
    stacks: tuple[float, ...]
    places: list[Gap]
    equity: Gap
    error: float | None = None


@dataclass(frozen=True, repr=False)
class Search(ShortRepr):
    """How a scan sampled the limit of small bets. It tried only `tables` tables, so its extremes are no proof.

    `chips` is the unit of the stacks. `left_out` maps what was not measured to the reason. The arrays are [state]: the
    number of its table, from 1, and the errors of its chances and of its equity.
    """

    tables: int
    chips: int
    seed: int
    left_out: dict[str, str]
    table_numbers: NDArray[np.int64]
    errors: NDArray[np.float64]
    equity_errors: NDArray[np.float64]


@dataclass(frozen=True, repr=False)
class Scan(ShortRepr, Tabular):
    """The first player's chances under both models for every set of stacks in a game, from `ruin.scan`.

    A set of stacks is a state, and the order of the opponents does not matter. `stacks` is an array [state][player],
    and `icm` and `ruin` are [state][place]. `error` bounds the error of any chance. `extremes` has an `Extreme` for
    each measure. If `search` is not None, the states are only those that it tried, and the errors are those of
    sampling.
    """

    stacks: NDArray[Any]
    icm: NDArray[np.float64]
    ruin: NDArray[np.float64]
    prizes: list[float]
    error: float
    extremes: list[Extreme]
    search: Search | None = None

    def __iter__(self) -> Iterator[Row]:
        return of_scan(self)

    def columns(self) -> dict[str, Any]:
        """The same table by column, which is far quicker and smaller for many states. A constant one is one value."""
        return scan_columns(self, slice(None))
