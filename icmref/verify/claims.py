"""A list of claims, read; and claims as arrays, to which other values can be matched."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from icmref.engine.arrays import Floats
from icmref.model import frames
from icmref.model.claim import Claim
from icmref.model.numbers import listed
from icmref.support.errors import InputError
from icmref.verify.precision import Rule
from icmref.verify.readings import readings

# Imitations are computed in doubles, and so were the claims that they imitate.
SLACK = 1e-11
# In a larger field, some other seat matches a lone claim by chance.
_MAX_PARTIAL_REORDER = 10
# A certainty that was summed in floats, be they of single precision, is no larger than this.
_LARGEST_CHANCE = Fraction("1.000001")


def parse_claims(claim: object, count: int, noun: str, percent: bool) -> dict[int, Claim]:
    """The claims by position, for `count` players, hands or entries. None skips one."""
    values = listed(claim, "claim")
    if len(values) > count:
        raise InputError(f"there are {len(values):,} claims for {count:,} {noun}")
    claims = {}
    for at, value in enumerate(values):
        if value is not None and not frames.is_na(value):
            claims[at] = Claim.parse(value, f"claim {at + 1}", percent)
    if not claims:
        raise InputError("there are no claims")
    if len({claim.percent for claim in claims.values()}) > 1:
        raise InputError("some claims have a percent sign and some do not; give them all in one unit")
    return claims


def are_percent(claims: Mapping[int, Claim]) -> bool:
    """Whether claims that have been parsed together are in percent."""
    return next(iter(claims.values())).percent


def as_chances(claims: Mapping[int, Claim]) -> Mapping[int, Claim]:
    """Claimed chances or shares, which are percent if any is above 1 by more than the rounding of floats."""
    if any(claim.value > _LARGEST_CHANCE for claim in claims.values()):
        return {at: replace(claim, percent=True) for at, claim in claims.items()}
    return claims


def last_digits(claims: Sequence[Claim], small_digit: Fraction = Fraction(0)) -> list[Fraction]:
    """The coarsest last digit that each of one source's claims may have. `small_digit` is as for `readings`."""
    each_as_read = zip(*readings(claims, small_digit), strict=True)
    return [max(claim.unit for claim in as_read) for as_read in each_as_read]


@dataclass(frozen=True)
class Claimed:
    """Claims as arrays: the positions that they are for, their values, and how far off each may be."""

    seats: Sequence[int]
    values: Floats
    margins: Floats
    percent: bool = False

    @classmethod
    def of(cls, claims: Mapping[int, Claim], rule: Rule) -> "Claimed":
        """The claims, each with the tolerance as its margin, or else the coarsest last digit that it may have."""
        values = np.array([float(claim.value) for claim in claims.values()])
        if rule.tolerance is None:
            margins = np.array(last_digits(list(claims.values()), rule.small_digit), float)
        else:
            margins = np.full(len(claims), float(rule.tolerance))
        return cls(list(claims), values, margins, are_percent(claims))

    @cached_property
    def _widest_gaps(self) -> Floats:
        """The most that a value may differ from each claim: less than its margin, or else by rounding alone."""
        under_margin = np.nextafter(self.margins * (1 - SLACK), -np.inf)
        widest: Floats = np.fmax(under_margin, SLACK * np.abs(self.values))
        return widest

    def fit(self, values: Floats, error: float = 0.0) -> bool:
        """Whether these values, one for each position and known to within `error`, reproduce every claim."""
        # Most values miss the first claim already, which is far quicker to see than to compare arrays.
        if self.seats and abs(self.values[0] - values[self.seats[0]]) - error > self._widest_gaps[0]:
            return False
        gaps = np.abs(self.values - values[list(self.seats)]) - error
        return bool((gaps <= self._widest_gaps).all())

    def fit_reordered(self, values: Floats) -> bool:
        """Whether each claim matches a different position's value."""
        if len(self.seats) < len(values) and len(values) > _MAX_PARTIAL_REORDER:
            return False
        # Both rise, so each claim takes the first value that it matches among those that are left.
        unused = iter(np.sort(values).tolist())
        for claim, margin in sorted(zip(self.values.tolist(), self.margins.tolist(), strict=True)):
            if not any(claim == value or abs(claim - value) < margin + SLACK * abs(claim) for value in unused):
                return False
        return True
