"""A number that someone else printed, and the precision that they printed it with."""

from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from icmref.model.frames import NARROW_FLOATS
from icmref.model.numbers import as_written
from icmref.support.errors import InputError
from icmref.support.limits import MAX_CLAIM_DIGITS, MAX_EXPONENT

# Far above any prize, and low enough that a claim converts to a double.
_LARGEST = 10 ** (4 * MAX_EXPONENT)


@dataclass(frozen=True)
class Claim:
    """A printed number. `unit` is the worth of its last digit, and `digits` counts its significant ones.

    `decimals` counts those after the point as it was written, so 5.270e6 has three. A fraction claims to be exact, so
    its unit and digits are 0.
    """

    value: Fraction
    unit: Fraction
    digits: int
    percent: bool
    decimals: int = 0

    @classmethod
    def parse(cls, value: object, place: str, percent: bool = False) -> "Claim":
        """A number or its text. Text keeps its trailing zeros, and may end in a percent sign."""
        if isinstance(value, str) and value.rstrip().endswith("%"):
            value = value.rstrip().removesuffix("%")
            percent = True
        # Widened to a double, the float32 44.3 would claim to be 44.29999923706055, to the last digit.
        if type(value).__name__ in NARROW_FLOATS:
            value = str(value)
        written = as_written(value, place, MAX_CLAIM_DIGITS)
        exact = Fraction(written)
        if abs(exact) > _LARGEST:
            raise InputError(f"{place} is out of range")
        if not isinstance(written, Decimal):
            return cls(exact, Fraction(0), 0, percent)
        _, digits, exponent = written.as_tuple()
        if not exact:  # 0e9 and 0M are no vaguer than 0.
            decimals = max(-int(exponent), 0)
            return cls(exact, Fraction(1, 10**decimals), len(digits), percent, decimals)
        mantissa, _, _ = str(value).lower().partition("e")
        _, _, after_the_point = mantissa.strip().partition(".")
        return cls(exact, Fraction(10) ** int(exponent), len(digits), percent, len(after_the_point))

    def with_decimals(self, decimals: int) -> "Claim":
        """The claim with trailing zeros put back, for a source that is known to print this many decimals."""
        unit = Fraction(1, 10**decimals)
        if self.unit <= unit:
            return self
        return replace(self, unit=unit, digits=len(str(abs(self.value) // unit)), decimals=decimals)


@dataclass(frozen=True)
class Unjudged:
    """A `count` of claims that were not judged. `what` is a phrase that says which, such as "in the push column"."""

    count: int
    what: str
