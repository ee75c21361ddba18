"""What a record is given to grade another implementation's result, and what it gives back."""

from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from icmref.engine.arrays import Floats
from icmref.protocol.messages import Input, Result, as_float
from icmref.support.limits import LARGEST_SMALL_FIELD, LEAST_SIZE, MOST_OF_ALL_VALUES, MOST_OF_ONE_VALUE

if TYPE_CHECKING:
    from icmref.verify.verdict import Cause

# Sound code in doubles stays far within this, and an error of one in a million is far outside.
RELATIVE_TOLERANCE = 1e-9
# A share of the pool: room for values near zero, which sound code may find as the difference of large ones.
ROUNDING_FLOOR = 1e-12
# The most that a sampled result's own error excuses, as a share of the pool. Without a limit it could excuse anything.
WIDEST_ERROR = 0.01


def is_sampled(result: Result) -> bool:
    """Whether a result says that it is sampled, and to what error."""
    return result.get("accuracy") == "sampled" and "error" in result


def excused(declared_error: object, pool: float) -> float:
    """How much the error that a sampled result declares adds to the tolerance."""
    error = as_float(declared_error)
    return min(error, WIDEST_ERROR * pool) if error > 0 else 0.0


class Tolerance(NamedTuple):
    """A value may be off by the sum of these: a share of itself, an amount, and a share of the pool."""

    relative: float = RELATIVE_TOLERANCE
    absolute: float = 0.0
    of_pool: float = 0.0

    def passes_anything(self, pool: float) -> bool:
        """Whether it is as large as the pool."""
        return self.absolute + self.of_pool * pool >= pool

    def margins(self, values: Floats, pool: float) -> Floats:
        """How far off each of these values may be."""
        return np.asarray(self.relative * np.abs(values) + self.absolute + (self.of_pool + ROUNDING_FLOOR) * pool)


class Restated(NamedTuple):
    """The result that declared conventions give. `pool` is what a whole is worth, if they change the unit."""

    expected: Result
    pool: float | None = None


class Numbers(NamedTuple):
    """The numbers of a result and the true ones, as flat arrays in the same order."""

    found: Floats
    true: Floats


class Attempt(NamedTuple):
    """Another implementation's `result` for a valid input, with what it is held to."""

    asked: Input
    expected: Result
    result: Result
    tolerance: Tolerance
    # What a whole is worth, in the unit of the values.
    pool: float
    # Whether a declared convention has put the values in a unit other than the input's own.
    in_declared_unit: bool
    players: int = 0
    # Whether the result holds the first seat's value alone.
    hero: bool = False
    # What each value may be off by besides, because the result is a mean of answers whose noise was measured.
    noise: Floats | float = 0.0

    def allowing(self, error: float) -> "Attempt":
        """The same attempt, with this amount added to its tolerance."""
        return self._replace(tolerance=self.tolerance._replace(absolute=self.tolerance.absolute + error))

    def _sizes(self, values: Floats) -> Floats:
        """Each value, or a part of the average player's if that is more."""
        return np.maximum(np.abs(values), LEAST_SIZE * self.pool / self.players)

    def margins(self, values: Floats) -> Floats:
        """How far off each of these values may be."""
        allowed = self.tolerance.margins(values, self.pool)
        if self.players > LARGEST_SMALL_FIELD:
            allowed = np.minimum(allowed, MOST_OF_ONE_VALUE * self._sizes(values))
        return allowed + self.noise

    def admits(self, numbers: Numbers) -> bool:
        """Whether these numbers are near enough to the true ones."""
        gaps = np.abs(numbers.found - numbers.true)
        if (gaps > self.margins(numbers.true)).any():
            return False
        if self.players <= LARGEST_SMALL_FIELD:
            return True
        return bool((gaps - self.noise).clip(min=0).sum() <= MOST_OF_ALL_VALUES * self._sizes(numbers.true).sum())


class Grade(NamedTuple):
    """The verdict on an attempt. `error` is a share of the pool, and `causes` reproduce a wrong result."""

    kind: Literal["right", "wrong", "not a number", "skipped"]
    detail: str = ""
    error: float | None = None
    causes: "tuple[Cause, ...]" = ()
