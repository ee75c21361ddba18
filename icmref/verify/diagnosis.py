"""Why claimed equities are wrong: the causes that reproduce them, and failing that, what they look like."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from icmref.engine.arrays import Floats, floats
from icmref.model.table import Table
from icmref.verify.claims import SLACK, Claimed
from icmref.verify.faults import CATALOGUE
from icmref.verify.verdict import Cause, Check

# Relative differences under this are typical of a few thousand sampled tournaments.
_SAMPLING_NOISE = 0.02

SEATS_OUT_OF_ORDER = Cause("seats-out-of-order", "fault", "the values are right, but belong to other seats")
PERCENT_OF_POOL = Cause("percent-of-pool", "convention", "the values are percent of the pool (--percent)")
FRACTION_OF_POOL = Cause("fraction-of-pool", "convention", "the values are fractions of the pool, from 0 to 1")
MONEY = Cause("money-not-percent", "convention", "the values are money, not percent of the pool")
PERCENT_OF_ALL_PRIZES = Cause(
    "percent-of-all-prizes", "convention", "the values are percent of all listed prizes, those paid out included"
)
BOUNTIES_IGNORED = Cause("bounties-ignored", "fault", "the bounties are left out")
WITHOUT_LAST_PRIZE = Cause(
    "without-locked-prize", "convention", "the last prize, which every player has locked up, is left out"
)


def causes(table: Table, true: Floats, claims: Claimed) -> Iterator[Cause]:
    """Every known cause that reproduces all of the claims. `true` holds each seat's equity in money."""
    stacks, payouts, pool = floats(table.stacks), floats(table.payouts_with_bounties), float(table.pool)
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
    if any(table.payouts_with_bounties[len(table.stacks) :]):
        readings[PERCENT_OF_ALL_PRIZES] = true * 100 / payouts.sum()
    if heads := float(sum(table.bounties)):
        prizes_alone = true - heads * stacks / stacks.sum()
        readings[BOUNTIES_IGNORED] = prizes_alone * (100 / (pool - heads) if claims.percent and pool > heads else 1)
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
        if abs(claimed_total - total) > sum(check.unit for check in checks) + total * Fraction(SLACK):
            yield f"the claims sum to {float(claimed_total):,.10g}, and the pool is {float(total):,.10g}"
        elif all(abs(check.difference) <= Fraction(_SAMPLING_NOISE) * check.true for check in checks):
            yield "the claims sum to the pool and are all within 2%, as sampled values are; --tolerance allows for that"
    # Zeros at the end of every claim may be padding, as in 38,400 or 4089787.0.
    for step in (Fraction(10) ** power for power in range(6, -7, -1)):
        if all(check.claimed and check.claimed % step == 0 and abs(check.difference) < step for check in checks):
            rounding = f"rounded to multiples of {float(step):,.10g}"
            yield f"the claims agree if they were {rounding}; pass --tolerance {float(step / 2):.10g}"
            break
