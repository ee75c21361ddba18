"""What ICM says of each player at one table."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from icmref.model.answer import Answer
from icmref.model.rows import Row, Tabular, of_places
from icmref.support.reprs import ShortRepr


@dataclass(frozen=True, repr=False)
class Places(ShortRepr, Tabular):
    """One table under ICM, from `engine.places`. It iterates over tidy rows, so `pandas.DataFrame` takes it.

    `chances` is an `Answer` with values as [player][place], and `equities` one with values as [player]. Either is None
    if it was not asked for.
    """

    stacks: tuple[Fraction, ...]
    chances: Answer[Any] | None
    equities: Answer[Any] | None = None

    def __iter__(self) -> Iterator[Row]:
        return of_places(self)
