"""A list of claims, read; and claims as arrays, to which other values can be matched."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from icmref.engine.arrays import Floats
from icmref.model import frames
from icmref.model.claim import Claim
from icmref.model.numbers import listed
from icmref.support.errors import InputError
from icmref.verify.precision import readings

# Imitations are computed in doubles, and so were the claims that they imitate.
SLACK = 1e-11
# In a larger field, some other seat matches a lone claim by chance.
_MAX_PARTIAL_REORDER = 10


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


@dataclass(frozen=True)
class Claimed:
    """Claims as arrays: the positions that they are for, their values, and how far off each may be."""

    seats: Sequence[int]
    values: Floats
    margins: Floats
    percent: bool = False

    @classmethod
    def of(cls, claims: Mapping[int, Claim], tolerance: Fraction | None) -> "Claimed":
        """The claims, each with the tolerance as its margin, or else the coarsest last digit that it may have."""
        values = np.array([float(claim.value) for claim in claims.values()])
        if tolerance is None:
            units = [[float(claim.unit) for claim in reading] for reading in readings(list(claims.values()))]
            margins = np.max(units, axis=0)
        else:
            margins = np.full(len(claims), float(tolerance))
        return cls(list(claims), values, margins, are_percent(claims))

    def fit(self, values: Floats, error: float = 0.0) -> bool:
        """Whether these values, one for each position and known to within `error`, reproduce every claim."""
        gaps = np.abs(self.values - values[list(self.seats)]) - error
        within_margin = gaps < self.margins * (1 - SLACK)
        within_rounding = gaps <= SLACK * np.abs(self.values)
        return bool((within_margin | within_rounding).all())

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
