"""ICM equities: check the input, set the busted players aside, and pick the method."""

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import cast

import numpy as np

from icmref.engine import arrays
from icmref.engine.arrays import Amounts, Floats, Spots
from icmref.engine.equities import numpy_subsets
from icmref.model.answer import Answer
from icmref.model.table import ZeroStacks, parse_zero_stacks
from icmref.support.errors import InputError
from icmref.support.limits import MAX_PLAYERS

# An error estimate compares the answer with one on nodes this much closer together...
CHECK_FINENESS = 1.3
# ...multiplies the difference by this...
SAFETY = 4.0
# ...and adds this much, relative, for the roundings that both runs share. They are worst, at about a third of this,
# where a few giants stand above a crowd and the prizes are steep.
SHARED_ROUNDING = 5e-13


@cache
def _lazy(module: str) -> ModuleType:
    """A module of kernels. numba loads on the first call that needs it, and later calls skip the import machinery."""
    return import_module(f"icmref.engine.equities.{module}")


def _uses_subsets(players: int, compiled: bool) -> bool:
    return bool(players <= (_lazy("compiled_subsets").MAX_PLAYERS if compiled else numpy_subsets.MAX_PLAYERS))


def _live_equities(stacks: Floats, prizes: Floats, fineness: float, compiled: bool) -> Floats:
    if _uses_subsets(len(prizes), compiled):
        if not compiled:
            return numpy_subsets.place_chances(stacks) @ prizes
        result: Floats = _lazy("compiled_subsets").many_spots(stacks, np.trim_zeros(prizes, "b"))
        return result
    from icmref.engine.equities import clock_integral

    if len(stacks) == 1:
        return clock_integral.equities(stacks[0], prizes, fineness)[None]
    return np.array([clock_integral.equities(spot, prizes, fineness) for spot in stacks])


def equities(
    stacks: Floats, payouts: Floats, zero_stacks: ZeroStacks = "busted", fineness: float = 1.0, compiled: bool = True
) -> Floats:
    """`icm` for checked arrays. Without `compiled`, small fields do without numba."""
    batch = stacks.reshape(-1, stacks.shape[-1])
    prizes = arrays.padded(payouts, batch.shape[1])
    if batch.size and batch.all():
        return _live_equities(batch, prizes, fineness, compiled).reshape(stacks.shape)
    result = np.zeros(batch.shape)
    for live, busted, live_stacks in arrays.by_live_count(batch):
        count = live_stacks.shape[1]
        result[live] = _live_equities(live_stacks, prizes[:count], fineness, compiled).ravel()
        if zero_stacks == "busted" and count < len(prizes):
            result[busted] = prizes[count:].mean()
    return result.reshape(stacks.shape)


def _ordinary_spot(stacks: Spots, payouts: Amounts) -> Floats | None:
    """Equities for plain lists of valid numbers, none a bust. The general checks cost more than a small sum."""
    if not (arrays.is_plain(stacks) and arrays.is_plain(payouts)):
        return None
    if not (0 < len(stacks) <= MAX_PLAYERS and 0 < len(payouts) <= MAX_PLAYERS):
        return None
    try:
        chips, prizes = np.array(stacks, np.float64), np.array(payouts, np.float64)
    except OverflowError:
        return None
    subsets = _lazy("compiled_subsets")
    if not subsets.ordinary(chips, prizes):
        return None
    if len(chips) <= subsets.MAX_PLAYERS:
        return cast(Floats, subsets.one_spot(chips, prizes))
    return cast(Floats, _lazy("clock_integral").equities(chips, arrays.padded(prizes, len(chips))))


def _bounty_values(stacks: Floats, bounties: Amounts) -> Floats:
    """Each player's chip share of the bounties on players who still have chips."""
    heads = arrays.vector(bounties, "bounty")
    if len(heads) != stacks.shape[-1]:
        raise InputError(f"there are {len(heads):,} bounties for {stacks.shape[-1]:,} players")
    return np.asarray(
        stacks * ((heads * (stacks > 0)).sum(axis=-1, keepdims=True) / stacks.sum(axis=-1, keepdims=True))
    )


def icm(
    stacks: Spots, payouts: Amounts, *, zero_stacks: ZeroStacks = "busted", bounties: Amounts | None = None
) -> Floats:
    """Each player's ICM equity, in the order of `stacks`. Two-dimensional stacks are a batch, one spot a row.

    For prizes that do not rise, every equity is within 1e-12, relative. `icm_answer` also reports the error.

    >>> icm([50, 30, 20], [70, 30]).round(4)
    array([45.1786, 32.25  , 22.5714])
    """
    convention = parse_zero_stacks(zero_stacks)
    if bounties is not None:
        return icm(stacks, payouts, zero_stacks=convention) + _bounty_values(arrays.spots(stacks), bounties)
    if (result := _ordinary_spot(stacks, payouts)) is not None:
        return result
    return equities(arrays.spots(stacks), arrays.vector(payouts, "payout"), convention)


def answer(stacks: Floats, payouts: Floats, zero_stacks: ZeroStacks, compiled: bool = True) -> Answer[Floats]:
    """`icm_answer` for checked arrays."""
    values = equities(stacks, payouts, zero_stacks, compiled=compiled)
    live = int(np.max(np.count_nonzero(stacks, axis=-1), initial=1))
    prizes = arrays.padded(payouts, stacks.shape[-1])
    falling = bool((prizes[1:] <= prizes[:-1]).all())
    largest = float(values.max(initial=0))
    if _uses_subsets(live, compiled):
        # Averaging the busted players' prizes rounds at most once for each.
        bound = numpy_subsets.relative_bound(live) + (len(prizes) - live) * arrays.UNIT_ROUNDOFF
        return Answer(values, "subsets", "bounded", bound * largest, bound if falling else None)
    from icmref.engine.equities import clock_integral

    change = SAFETY * np.abs(values - equities(stacks, payouts, zero_stacks, CHECK_FINENESS, compiled))
    error = float(change.max()) + SHARED_ROUNDING * (largest if falling else float(prizes.max()))
    relative = float(np.max(change[values > 0] / values[values > 0], initial=0)) + SHARED_ROUNDING if falling else None
    return Answer(
        values, clock_integral.method(live, len(clock_integral.contested(prizes[:live]))), "estimated", error, relative
    )


def icm_answer(stacks: Spots, payouts: Amounts, *, zero_stacks: ZeroStacks = "busted") -> Answer[Floats]:
    """The values of `icm`, with the method and a bound (small fields) or an estimate (large ones) of the error.

    The estimate takes a second evaluation, so it costs a little over twice what `icm` does.

    >>> large = icm_answer([1] * 10_000, [1] * 1_500)
    >>> large.accuracy, large.relative_error < 1e-12, float(large.values[0].round(12))
    ('estimated', True, 0.15)
    """
    return answer(arrays.spots(stacks), arrays.vector(payouts, "payout"), parse_zero_stacks(zero_stacks))
