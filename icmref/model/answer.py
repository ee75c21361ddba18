"""An answer together with how it was obtained."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar, get_args

from icmref.support.reprs import ShortRepr

# From the strongest promise to the weakest.
Accuracy = Literal["exact", "bounded", "estimated", "sampled"]
Values_co = TypeVar("Values_co", covariant=True)


def weakest(accuracies: Iterable[Accuracy]) -> Accuracy:
    """The accuracy of an answer that is put together from parts with these."""
    return max(accuracies, key=get_args(Accuracy).index)


@dataclass(frozen=True, repr=False)
class Answer(ShortRepr, Generic[Values_co]):
    """Values, the method that gave them, and how far they may be from the truth.

    `error` is absolute, and holds for every entry of `values`. So does `relative_error`, unless it is None. `accuracy`
    says what kind of error that is: `exact` (none), `bounded` (proven), `estimated` (not proven) or `sampled` (a 99.9%
    confidence interval).
    """

    values: Values_co
    method: str
    accuracy: Accuracy
    error: float = 0.0
    relative_error: float | None = None
