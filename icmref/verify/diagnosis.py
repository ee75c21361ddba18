"""Why claimed equities are wrong: the other answers that they may be, and failing that, what they look like."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from icmref.engine.arrays import Floats, floats
from icmref.model.table import Table
from icmref.verify.claims import SLACK, Claimed
from icmref.verify.faults import CATALOGUE, OTHER_MODELS
from icmref.verify.question import Rival
from icmref.verify.rivals import SEATS_OUT_OF_ORDER, each_name_once
from icmref.verify.verdict import Cause, Check

# Relative differences under this are typical of a few thousand sampled tournaments.
_SAMPLING_NOISE = Fraction(2, 100)
# Zeros at the end of every claim may be padding, as in 38,400 or 4089787.0, for a rounding to any of these steps.
_ROUNDING_STEPS = [Fraction(10) ** power for power in range(6, -7, -1)]

# A chip chop by hand rounds each share to whole percent, or to one or two decimals of a percent.
_SHARE_DECIMALS = (2, 3, 4)

PERCENT_OF_POOL = Cause("percent-of-pool", "convention", "the values are percent of the pool (--percent)")
FRACTION_OF_POOL = Cause("fraction-of-pool", "convention", "the values are fractions of the pool, from 0 to 1")
MONEY = Cause("money-not-percent", "convention", "the values are money, not percent of the pool")
PERCENT_OF_ALL_PRIZES = Cause(
    "percent-of-all-prizes", "convention", "the values are percent of all listed prizes, those paid out included"
)
ALL_ZERO = Cause("all-zero", "fault", "zero for everyone")
ROUNDED_CHIP_CHOP = Cause("chip-chop", "fault", "a chip chop from shares of the chips that were rounded first")
BOUNTIES_IGNORED = Cause("bounties-ignored", "fault", "the bounties are left out")
WITHOUT_LAST_PRIZE = Cause(
    "without-locked-prize", "convention", "the last prize, which every player has locked up, is left out"
)


def _imitations(table: Table) -> Iterator[tuple[Cause, Floats | None]]:
    stacks = floats(table.stacks)
    shares = stacks / stacks.sum()
    payouts = floats(table.payouts_with_bounties)
    has_bounties = any(table.bounties)
    for cause, imitate in CATALOGUE.items():
        if has_bounties and cause in OTHER_MODELS:
            # Under another model, the chance of first place need not be the chip share that bounties go by.
            values = imitate(stacks, floats(table.payouts))
            yield cause, None if values is None else values + shares * float(sum(table.bounties))
        else:
            yield cause, imitate(stacks, payouts)
    yield ALL_ZERO, np.zeros(len(stacks))


def _rounded_chip_chops(table: Table, percent: bool) -> Iterator[Rival]:
    """The chip chops from shares that were rounded first, in money or in percent."""
    stacks = floats(table.stacks)
    shares = stacks / stacks.sum()
    last_prize = float(table.prizes[-1])
    contested = float(table.pool) - len(stacks) * last_prize
    scale = 100 / float(table.pool) if percent else 1.0
    unrounded = (last_prize + shares * contested) * scale
    for decimals in _SHARE_DECIMALS:
        values = (last_prize + shares.round(decimals) * contested) * scale
        yield Rival(ROUNDED_CHIP_CHOP, values, unrounded=unrounded)
        if percent and values.any():
            yield Rival(ROUNDED_CHIP_CHOP, values * 100 / values.sum(), unrounded=unrounded)


def catalogued(table: Table, percent: bool) -> Iterator[Rival]:
    """What each entry of the catalogue gives for the table, in money or in percent."""
    for cause, values in _imitations(table):
        if values is None or not np.isfinite(values).all():
            continue
        yield Rival(cause, values * 100 / float(table.pool) if percent else values)
        if percent and values.any():  # A calculator takes its percentages of whatever it believes the pool to be.
            yield Rival(cause, values * 100 / values.sum())
    yield from _rounded_chip_chops(table, percent)


def restated(table: Table, true: Floats, percent: bool) -> Iterator[Rival]:
    """The true equities, which are given in money, in each other unit and without each part that may be left out."""
    pool = float(table.pool)
    if not pool:
        return
    stacks = floats(table.stacks)
    payouts = floats(table.payouts_with_bounties)
    yield Rival(MONEY, true) if percent else Rival(PERCENT_OF_POOL, true * 100 / pool)
    yield Rival(FRACTION_OF_POOL, true / pool)
    if payouts[len(stacks) :].any():
        yield Rival(PERCENT_OF_ALL_PRIZES, true * 100 / payouts.sum())
    if bounties := float(sum(table.bounties)):
        prizes_alone = true - bounties * stacks / stacks.sum()
        has_prizes = pool > bounties
        yield Rival(
            BOUNTIES_IGNORED, prizes_alone * 100 / (pool - bounties) if percent and has_prizes else prizes_alone
        )
    if table.prizes[-1]:
        unlocked = true - float(table.prizes[-1])
        yield Rival(WITHOUT_LAST_PRIZE, unlocked * 100 / pool if percent else unlocked)


def in_other_units(table: Table, true: Floats, claims: Claimed) -> Iterator[Rival]:
    """Those of `restated` that could explain these claims. Zeros are no sign that the unit is a large one."""
    for rival in restated(table, true, claims.percent):
        if claims.values.any() or rival.cause in (BOUNTIES_IGNORED, WITHOUT_LAST_PRIZE):
            yield rival


def causes(table: Table, true: Floats, claims: Claimed) -> Iterator[Cause]:
    """Every known cause that reproduces all of the claims. `true` holds each seat's equity in money."""
    rivals = (*catalogued(table, claims.percent), *in_other_units(table, true, claims))
    yield from each_name_once(rival.cause for rival in rivals if claims.fit(rival.values))
    if table.pool and claims.fit_reordered(true * 100 / float(table.pool) if claims.percent else true):
        yield SEATS_OUT_OF_ORDER


def _could_be_padded(check: Check, step: Fraction) -> bool:
    return check.claimed != 0 and check.claimed % step == 0 and abs(check.difference) < step


def symptoms(checks: Sequence[Check], total: Fraction | None) -> Iterator[str]:
    """What can be said of claims that no cause reproduces. `total` is what they should sum to, if all are there."""
    if any(check.claimed < 0 for check in checks):
        yield "an equity cannot be negative; look for an overflowing integer or a negative stack"
    if total is not None:
        claimed_total = sum(check.claimed for check in checks)
        rounding = sum(check.unit for check in checks) + total * Fraction(SLACK)
        if abs(claimed_total - total) > rounding:
            yield f"the claims sum to {float(claimed_total):,.10g}, and the pool is {float(total):,.10g}"
        elif all(abs(check.difference) <= _SAMPLING_NOISE * check.true for check in checks):
            yield "the claims sum to the pool and are all within 2%, as sampled values are; --tolerance allows for that"
    for step in _ROUNDING_STEPS:
        if step > max(check.unit for check in checks) and all(_could_be_padded(check, step) for check in checks):
            rounded = f"rounded to multiples of {float(step):,.10g}"
            yield f"the claims agree if they were {rounded}; pass --tolerance {float(step / 2):.10g}"
            break
