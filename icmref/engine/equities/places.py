"""The player × place matrix."""

import numpy as np

from icmref.engine import arrays
from icmref.engine.arrays import Amounts, Floats, Spots
from icmref.engine.equities import equity, numpy_subsets
from icmref.engine.equities.equity import CHECK_FINENESS, SAFETY, SHARED_ROUNDING
from icmref.model.answer import Answer
from icmref.model.places import Places
from icmref.model.table import Table, ZeroStacks, check_matrix_size
from icmref.support.errors import InputError, UnsupportedError

# 800 MB of doubles.
MAX_BATCH_ENTRIES = 100_000_000


def _live_chances(stacks: Floats, fineness: float) -> Floats:
    """The place matrices of a batch of positive stacks. numba loads only if the field is large."""
    if stacks.shape[1] <= numpy_subsets.MAX_PLAYERS:
        return numpy_subsets.place_chances(stacks)
    from icmref.engine.equities import clock_integral

    return np.array([clock_integral.place_chances(spot, fineness) for spot in stacks])


def _chances(stacks: Floats, fineness: float = 1.0) -> Floats:
    """`finish_probabilities` for checked stacks. Players without chips share the last places."""
    players = stacks.shape[-1]
    check_matrix_size(players)
    if stacks.size * players > MAX_BATCH_ENTRIES:
        raise UnsupportedError(f"a batch of place matrices holds at most {MAX_BATCH_ENTRIES:,} entries; split it")
    batch = stacks.reshape(-1, players)
    result = np.zeros((*batch.shape, players))
    for live, busted, live_stacks in arrays.by_live_count(batch):
        count = live_stacks.shape[1]
        result[live, :count] = _live_chances(live_stacks, fineness).reshape(-1, count)
        if count < players:
            result[busted, count:] = 1 / (players - count)
    return result.reshape(*stacks.shape, players)


def finish_probabilities(stacks: Spots) -> Floats:
    """The chance of each player in each place, as [player][place], or [spot][player][place] for a batch.

    It takes up to 2,000 players, and every entry is within 1e-12, absolute.

    >>> finish_probabilities([2, 1, 1])[0].round(4)
    array([0.5   , 0.3333, 0.1667])
    """
    return _chances(arrays.spots(stacks))


def answer(stacks: Floats) -> Answer[Floats]:
    """`finish_probabilities` for checked stacks, with the method and the error."""
    values = _chances(stacks)
    live = arrays.most_live(stacks)
    if live <= numpy_subsets.MAX_PLAYERS:
        return Answer(values, "subsets", "bounded", numpy_subsets.relative_bound(live))
    finer = _chances(stacks, CHECK_FINENESS)
    change = float(np.abs(values - finer).max())
    return Answer(values, "division", "estimated", SAFETY * change + SHARED_ROUNDING)


def places(
    stacks: Amounts,
    payouts: Amounts | None = None,
    *,
    zero_stacks: ZeroStacks = "busted",
    bounties: Amounts | None = None,
) -> Places:
    """One table's chances of each place, and its equities if there are payouts, with their errors and as rows.

    >>> row = places([2, 1, 1]).rows()[0]
    >>> row["seat"], row["place"], row["value"], row["accuracy"]
    (1, 1, 0.5, 'bounded')
    """
    if payouts is None and bounties is not None:
        raise InputError("bounties change only the equities, which need payouts")
    table = Table.parse(stacks, [0] if payouts is None else payouts, zero_stacks, bounties)
    chips = arrays.floats(table.stacks)
    chances = answer(chips)
    if payouts is None:
        return Places(table.stacks, chances)
    prizes = arrays.floats(table.payouts_with_bounties)
    return Places(table.stacks, chances, equity.answer(chips, prizes, table.zero_stacks, compiled=False))
