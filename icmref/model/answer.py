"""An answer together with how it was obtained."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

Accuracy = Literal["exact", "bounded", "estimated", "sampled"]
Values_co = TypeVar("Values_co", covariant=True)


@dataclass(frozen=True)
class Answer(Generic[Values_co]):
    """Values, the method that gave them, and how far they may be from the truth.

    `error` is absolute and holds for every entry. `relative_error`, where given, holds for every entry too.
    `accuracy` says whether those are proven bounds or estimates.
    """

    values: Values_co
    method: str
    accuracy: Accuracy
    error: float = 0.0
    relative_error: float | None = None
