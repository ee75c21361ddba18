"""What every kind of verification does with claims: read them, remark on them, and match other values to them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from icmref.engine.arrays import Floats
from icmref.model.claim import Claim
from icmref.model.numbers import amount, listed
from icmref.support.errors import InputError
from icmref.verify.verdict import REMARKS, Check

# Imitations are computed in doubles, and so were the claims that they imitate.
SLACK = 1e-11
# In a larger field, some other seat matches a lone claim by chance.
_MAX_PARTIAL_REORDER = 10
_SEATS_NAMED = 6


def parse_claims(claim: object, count: int, noun: str, percent: bool) -> dict[int, Claim]:
    """The claims by position, for `count` players or hands. None skips one."""
    values = listed(claim, "claim")
    if len(values) > count:
        raise InputError(f"there are {len(values):,} claims for {count:,} {noun}")
    claims = {
        at: Claim.parse(value, f"claim {at + 1}", percent) for at, value in enumerate(values) if value is not None
    }
    if not claims:
        raise InputError("there are no claims")
    if len({claim.percent for claim in claims.values()}) > 1:
        raise InputError("some claims have a percent sign and some do not; give them all in one unit")
    return claims


def parse_tolerance(tolerance: object) -> Fraction | None:
    """An absolute margin, or None to judge by printed precision."""
    return None if tolerance is None else amount(tolerance, "the tolerance")


def remarks(checks: Sequence[Check], count: int, noun: str) -> Iterator[str]:
    """What to know about claims that agree only in a weak sense, or are missing."""
    for outcome, remark in REMARKS.items():
        if seats := [check.hand or str(check.seat + 1) for check in checks if check.outcome == outcome]:
            more = f" and {len(seats) - _SEATS_NAMED:,} more" if len(seats) > _SEATS_NAMED else ""
            named = ", ".join(seats[:_SEATS_NAMED]) + more
            yield f"claim {named} is {remark}" if len(seats) == 1 else f"claims {named} are {remark}"
    if coarse := [
        check for check in checks if check.outcome not in ("equal", "wrong") and check.unit > abs(check.true)
    ]:
        name = coarse[0].hand or coarse[0].seat + 1
        yield f"claim {name} says little: its last digit is worth more than the true value"
    if len(checks) < count:
        yield f"{count - len(checks):,} of {count:,} {noun} had no claim to check"


@dataclass(frozen=True)
class Claimed:
    """Claims as arrays: the seats that they are for, their values, and how far off each may be."""

    seats: Sequence[int]
    values: Floats
    margins: Floats
    percent: bool = False

    def fit(self, values: Floats) -> bool:
        """Whether these values, one for each seat of the table, reproduce every claim."""
        gaps = np.abs(self.values - values[list(self.seats)])
        return bool(((gaps < self.margins * (1 - SLACK)) | (gaps <= SLACK * np.abs(self.values))).all())

    def fit_reordered(self, values: Floats) -> bool:
        """Whether each claim matches a different seat's value."""
        if len(self.seats) < len(values) and len(values) > _MAX_PARTIAL_REORDER:
            return False
        unused = iter(np.sort(values).tolist())
        pairs = sorted(zip(self.values.tolist(), self.margins.tolist(), strict=True))
        return all(
            any(abs(claim - value) < margin + SLACK * abs(claim) or claim == value for value in unused)
            for claim, margin in pairs
        )


def as_arrays(claims: Mapping[int, Claim], tolerance: Fraction | None) -> Claimed:
    """The claims, each with its printed precision or the tolerance as its margin."""
    values = np.array([float(claim.value) for claim in claims.values()])
    margins = np.array([float(claim.unit if tolerance is None else tolerance) for claim in claims.values()])
    return Claimed(list(claims), values, margins, any(claim.percent for claim in claims.values()))
