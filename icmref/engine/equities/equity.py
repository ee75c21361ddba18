"""ICM equities: check the input, set the busted players aside, and pick the method."""

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import cast

import numpy as np

from icmref.engine import arrays, quick_input
from icmref.engine.arrays import Amounts, Floats, Spots
from icmref.engine.equities import numpy_subsets
from icmref.model.answer import Answer
from icmref.model.table import ZeroStacks, parse_zero_stacks
from icmref.support.errors import InputError

# An error estimate compares the answer with one on nodes this much closer together...
CHECK_FINENESS = 1.3
# ...multiplies the difference by this...
SAFETY = 4.0
# ...and adds this much, relative, for the roundings that both runs share. They are worst, at about a third of this,
# where a few giants stand above a crowd and the prizes are steep.
SHARED_ROUNDING = 5e-13


@cache
def _kernels(module: str) -> ModuleType:
    """A module of kernels. numba loads on the first call that needs it, and later calls skip the import machinery."""
    return import_module(f"icmref.engine.equities.{module}")


def _uses_subsets(players: int, compiled: bool) -> bool:
    """Whether so many live players are summed over subsets. More go to the clock integral."""
    most: int = _kernels("compiled_subsets").MAX_PLAYERS if compiled else numpy_subsets.MAX_PLAYERS
    return players <= most


def _live_equities(stacks: Floats, prizes: Floats, fineness: float, compiled: bool) -> Floats:
    """Equities as [spot][player], for a batch of positive stacks and one prize for each place."""
    if not _uses_subsets(len(prizes), compiled):
        by_spot = [_kernels("clock_integral").equities(spot, prizes, fineness) for spot in stacks]
        if len(by_spot) == 1:  # Spares a copy of what may be a million values.
            return cast(Floats, by_spot[0][None])
        return np.array(by_spot)
    if not compiled:
        return numpy_subsets.place_chances(stacks) @ prizes
    (paid_places,) = prizes.nonzero()
    paying = prizes[: paid_places[-1] + 1 if len(paid_places) else 0]
    if len(stacks) == 1:
        return _live_spot(stacks[0].copy(), paying)[None]
    return cast(Floats, _kernels("compiled_subsets").many_spots(stacks, paying))


def _busted_equity(prizes: Floats, live: int, zero_stacks: ZeroStacks) -> float:
    """What each player without chips gets, from one prize for each place."""
    if zero_stacks == "paid":
        return 0.0
    return float(prizes[live:].sum()) / (len(prizes) - live)


def equities(
    stacks: Floats, payouts: Floats, zero_stacks: ZeroStacks = "busted", fineness: float = 1.0, compiled: bool = True
) -> Floats:
    """`icm` for checked arrays.

    `fineness` divides the widths of the clock integral's panels. Without `compiled`, small fields do without numba.
    """
    players = stacks.shape[-1]
    batch = stacks.reshape(-1, players)
    prizes = arrays.padded(payouts, players)
    if batch.size > 0 and batch.all():
        return _live_equities(batch, prizes, fineness, compiled).reshape(stacks.shape)
    result = np.zeros(batch.shape)
    for live, busted, live_stacks in arrays.by_live_count(batch):
        count = live_stacks.shape[1]
        result[live] = _live_equities(live_stacks, prizes[:count], fineness, compiled).ravel()
        if count < players:
            result[busted] = _busted_equity(prizes, count, zero_stacks)
    return result.reshape(stacks.shape)


def _live_spot(stacks: Floats, payouts: Floats) -> Floats:
    """Equities for one spot of positive stacks, compiled."""
    subsets = _kernels("compiled_subsets")
    if len(stacks) <= subsets.MAX_PLAYERS:
        return cast(Floats, subsets.one_spot(stacks, payouts))
    return cast(Floats, _kernels("clock_integral").equities(stacks, arrays.padded(payouts, len(stacks))))


def _ordinary_spot(stacks: Spots, payouts: Amounts, zero_stacks: ZeroStacks) -> Floats | None:
    """Equities for one spot that is quick to read and clearly valid, or None for any other input.

    This is a short cut: the general checks cost more than a final table's whole sum.
    """
    chips = quick_input.doubles(stacks)
    if chips is None:
        return None
    prizes = quick_input.doubles(payouts)
    if prizes is None:
        return None
    live = _kernels("compiled_subsets").live_if_ordinary(chips, prizes)
    if live == len(chips):
        return _live_spot(chips, prizes)
    if live == 0:
        return None
    result = np.full(len(chips), _busted_equity(arrays.padded(prizes, len(chips)), live, zero_stacks))
    has_chips = chips > 0
    result[has_chips] = _live_spot(chips[has_chips], prizes)
    return result


def _bounty_values(stacks: Floats, bounties: Amounts) -> Floats:
    """Each player's chip share of the bounties on players who still have chips."""
    heads = arrays.vector(bounties, "bounty")
    if len(heads) != stacks.shape[-1]:
        raise InputError(f"there are {len(heads):,} bounties for {stacks.shape[-1]:,} players")
    unclaimed = np.where(stacks > 0, heads, 0.0).sum(axis=-1, keepdims=True)
    per_chip = unclaimed / stacks.sum(axis=-1, keepdims=True)
    return np.asarray(stacks * per_chip)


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
    result = _ordinary_spot(stacks, payouts, convention)
    if result is not None:
        return result
    return equities(arrays.spots(stacks), arrays.vector(payouts, "payout"), convention)


def _never_rise(prizes: Floats) -> bool:
    """Whether no place pays more than the one before. Only then is an error also stated in relative terms."""
    return bool((prizes[1:] <= prizes[:-1]).all())


def _bounded(values: Floats, prizes: Floats, live: int) -> Answer[Floats]:
    """The answer for equities that were summed over subsets."""
    # Averaging the busted players' prizes rounds at most once for each.
    busted = len(prizes) - live
    relative = numpy_subsets.relative_bound(live) + busted * arrays.UNIT_ROUNDOFF
    error = relative * float(values.max(initial=0))
    return Answer(values, "subsets", "bounded", error, relative if _never_rise(prizes) else None)


def _estimated(values: Floats, finer: Floats, prizes: Floats, live: int) -> Answer[Floats]:
    """The answer for equities that were integrated, given the same on closer nodes.

    See docs/icm-methods.md, "The error estimate".
    """
    from icmref.engine.equities import clock_integral

    method = clock_integral.method(live, len(clock_integral.contested(prizes[:live])))
    doubt = SAFETY * np.abs(values - finer)
    if not _never_rise(prizes):
        error = float(doubt.max()) + SHARED_ROUNDING * float(prizes.max())
        return Answer(values, method, "estimated", error, None)
    error = float(doubt.max()) + SHARED_ROUNDING * float(values.max(initial=0))
    positive = values > 0
    relative = float(np.max(doubt[positive] / values[positive], initial=0)) + SHARED_ROUNDING
    return Answer(values, method, "estimated", error, relative)


def answer(stacks: Floats, payouts: Floats, zero_stacks: ZeroStacks, compiled: bool = True) -> Answer[Floats]:
    """`icm_answer` for checked arrays."""
    values = equities(stacks, payouts, zero_stacks, compiled=compiled)
    prizes = arrays.padded(payouts, stacks.shape[-1])
    live = arrays.most_live(stacks)
    if _uses_subsets(live, compiled):
        return _bounded(values, prizes, live)
    finer = equities(stacks, payouts, zero_stacks, CHECK_FINENESS, compiled)
    return _estimated(values, finer, prizes, live)


def icm_answer(stacks: Spots, payouts: Amounts, *, zero_stacks: ZeroStacks = "busted") -> Answer[Floats]:
    """The values of `icm`, with the method and a bound (small fields) or an estimate (large ones) of the error.

    The estimate takes a second evaluation, so it costs a little over twice what `icm` does.

    >>> large = icm_answer([1] * 10_000, [1] * 1_500)
    >>> large.accuracy, large.relative_error < 1e-12, float(large.values[0].round(12))
    ('estimated', True, 0.15)
    """
    return answer(arrays.spots(stacks), arrays.vector(payouts, "payout"), parse_zero_stacks(zero_stacks))
