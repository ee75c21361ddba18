"""Why claimed equities are wrong: the causes that reproduce them, and failing that, what they look like."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from icmref.engine.arrays import Floats, floats
from icmref.model.claim import Claim
from icmref.model.table import Table
from icmref.verify.faults import CATALOGUE
from icmref.verify.verdict import Cause, Check

# Imitations are computed in doubles, and so were the claims that they imitate.
_SLACK = 1e-11
# In a larger field, some other seat matches a lone claim by chance.
_MAX_PARTIAL_REORDER = 10
# Relative differences under this are typical of a few thousand sampled tournaments.
_SAMPLING_NOISE = 0.02

SEATS_OUT_OF_ORDER = Cause("seats-out-of-order", "fault", "the values are right, but belong to other seats")
PERCENT_OF_POOL = Cause("percent-of-pool", "convention", "the values are percent of the pool (--percent)")
FRACTION_OF_POOL = Cause("fraction-of-pool", "convention", "the values are fractions of the pool, from 0 to 1")
MONEY = Cause("money-not-percent", "convention", "the values are money, not percent of the pool")
PERCENT_OF_ALL_PRIZES = Cause(
    "percent-of-all-prizes", "convention", "the values are percent of all listed prizes, those paid out included"
)
WITHOUT_LAST_PRIZE = Cause(
    "without-locked-prize", "convention", "the last prize, which every player has locked up, is left out"
)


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
        return bool(((gaps < self.margins * (1 - _SLACK)) | (gaps <= _SLACK * np.abs(self.values))).all())

    def fit_reordered(self, values: Floats) -> bool:
        """Whether each claim matches a different seat's value."""
        if len(self.seats) < len(values) and len(values) > _MAX_PARTIAL_REORDER:
            return False
        unused = iter(np.sort(values).tolist())
        pairs = sorted(zip(self.values.tolist(), self.margins.tolist(), strict=True))
        return all(
            any(abs(claim - value) < margin + _SLACK * abs(claim) or claim == value for value in unused)
            for claim, margin in pairs
        )


def claimed(claims: Mapping[int, Claim], tolerance: Fraction | None) -> Claimed:
    """The claims, each with its printed precision or the tolerance as its margin."""
    values = np.array([float(claim.value) for claim in claims.values()])
    margins = np.array([float(claim.unit if tolerance is None else tolerance) for claim in claims.values()])
    return Claimed(list(claims), values, margins, any(claim.percent for claim in claims.values()))


def causes(table: Table, true: Floats, claims: Claimed) -> Iterator[Cause]:
    """Every known cause that reproduces all of the claims. `true` holds each seat's equity in money."""
    stacks, payouts, pool = floats(table.stacks), floats(table.payouts), float(table.pool)
    scale = 100 / pool if claims.percent else 1.0
    for cause, imitate in CATALOGUE.items():
        values = imitate(stacks, payouts)
        if values is None or not np.isfinite(values).all():
            continue
        # A calculator takes its percentages of whatever it believes the pool to be.
        if claims.fit(values * scale) or (claims.percent and values.any() and claims.fit(values * 100 / values.sum())):
            yield cause
    if not pool:
        return
    readings = {MONEY: true} if claims.percent else {PERCENT_OF_POOL: true * 100 / pool}
    readings[FRACTION_OF_POOL] = true / pool
    if any(table.payouts[len(table.stacks) :]):
        readings[PERCENT_OF_ALL_PRIZES] = true * 100 / payouts.sum()
    if table.prizes[-1]:
        readings[WITHOUT_LAST_PRIZE] = (true - float(table.prizes[-1])) * scale
    yield from (cause for cause, values in readings.items() if claims.fit(values))
    if claims.fit_reordered(true * scale):
        yield SEATS_OUT_OF_ORDER


def symptoms(checks: Sequence[Check], total: Fraction | None) -> Iterator[str]:
    """What can be said of claims that no cause reproduces. `total` is what they should sum to, if all are there."""
    if any(check.claimed < 0 for check in checks):
        yield "an equity cannot be negative; look for an overflowing integer or a negative stack"
    if total is not None:
        claimed_total = sum(check.claimed for check in checks)
        if abs(claimed_total - total) > sum(check.unit for check in checks) + total * Fraction(_SLACK):
            yield f"the claims sum to {float(claimed_total):,.10g}, and the pool is {float(total):,.10g}"
        elif all(abs(check.difference) <= Fraction(_SAMPLING_NOISE) * check.true for check in checks):
            yield "the claims sum to the pool and are all within 2%, as sampled values are; --tolerance allows for that"
    # Zeros at the end of every claim may be padding, as in 38,400 or 4089787.0.
    for step in (Fraction(10) ** power for power in range(6, -7, -1)):
        if all(check.claimed and check.claimed % step == 0 and abs(check.difference) < step for check in checks):
            rounding = f"rounded to multiples of {float(step):,.10g}"
            yield f"the claims agree if they were {rounding}; pass --tolerance {float(step / 2):.10g}"
            break
