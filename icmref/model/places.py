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
    """ICM's `chances` as [player][place] and its `equities` as [player], or None for either if it was not asked for."""

    stacks: tuple[Fraction, ...]
    chances: Answer[Any] | None
    equities: Answer[Any] | None = None

    def __iter__(self) -> Iterator[Row]:
        return of_places(self)
