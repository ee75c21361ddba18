"""How well the models predict real finishes. Amounts are shares of each table's pool. See docs/results.md."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from icmref.model.answer import Accuracy
from icmref.model.finishes import Unusable
from icmref.model.rows import Row, Tabular, of_scores
from icmref.support.reprs import ShortRepr

# The confidence of the intervals over tables: the usual one for data, and not the 99.9% of our own samplers.
CONFIDENCE = 0.95


class Band(NamedTuple):
    """The stacks from `least` times their table's average, up to but without `under` times it."""

    least: float
    under: float


# A multiple of the average means the same at a table of any size, which a share of the chips does not.
BANDS = tuple(Band(least, under) for least, under in pairwise((0.0, 0.25, 0.5, 1.0, 2.0, math.inf)))


@dataclass(frozen=True)
class Mean:
    """A mean over players. Its standard error takes each table as one observation, so one table alone has none.

    `error` is how far the models' own errors can have moved the value. The scatter of a sampled model is no part of
    it, since the standard error takes that in.
    """

    value: float
    standard_error: float | None
    error: float
    tables: int
    players: int

    @property
    def margin(self) -> float | None:
        """Half the width of the confidence interval, by Student's t."""
        from scipy.special import stdtrit

        if self.standard_error is None:
            return None
        return float(stdtrit(self.tables - 1, (1 + CONFIDENCE) / 2)) * self.standard_error

    @property
    def differs_from_zero(self) -> bool:
        """Whether zero lies outside the confidence interval, even once the models' own errors widen it."""
        margin = self.margin
        return margin is not None and abs(self.value) > margin + self.error


@dataclass(frozen=True, repr=False)
class Score(ShortRepr):
    """One model on the tables that it takes, and ICM on the same tables.

    `difference` is `mse` minus `icm_mse`. A bias is the equity minus the prize won, for each band that has players.
    `accuracy` is the weakest at any table, and `equity_error` the largest error of an equity. `noise` is the most that
    sampling adds to `mse`, in expectation.
    """

    model: str
    mse: Mean
    icm_mse: Mean
    difference: Mean
    bias: dict[Band, Mean]
    icm_bias: dict[Band, Mean]
    method: str
    accuracy: Accuracy
    equity_error: float
    noise: float


@dataclass(frozen=True)
class Lead:
    """The two models with the least mean squared error on the tables that all take, and the best's minus the next's."""

    best: str
    runner_up: str
    difference: Mean


@dataclass(frozen=True, repr=False)
class Scores(ShortRepr, Tabular):
    """The scores by model, and an account of every table that some or all of them leave out.

    `refusals` holds, for a model that cannot take some table, its reason for the smallest one. A model that takes no
    table has no score. `too_large` counts the tables past `max_players`. `rising_prizes` names the scored events at
    which some worse place pays more.
    """

    tables: int
    players: int
    models: dict[str, Score]
    lead: Lead | None
    refusals: dict[str, str]
    left_out: list[Unusable]
    too_large: int
    rising_prizes: list[str]
    notes: list[str]

    def __iter__(self) -> Iterator[Row]:
        return of_scores(self)
