"""The catalogue: conventions and known faults of ICM calculators, each as the equities that it would print.

To add one, write a function under `@_entry`. It takes stacks and payouts, and returns None where it does
not apply.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import permutations, product
from math import perm
from typing import Literal

import numpy as np

from icmref.engine.arrays import Floats, padded
from icmref.engine.equities.equity import equities
from icmref.engine.valuation.stacks import of_batch
from icmref.model.models import MODELS, Model
from icmref.support.errors import UnsupportedError
from icmref.verify.verdict import Cause

Imitation = Callable[[Floats, Floats], Floats | None]
CATALOGUE: dict[Cause, Imitation] = {}

# Limits on the imitations that are not linear in the field.
_MAX_ORDERS = 400_000
_MAX_CHAIN_PLAYERS = 200
_MAX_SUBSET_PLAYERS = 9
_MAX_ORDERED_PLACES = 9
# Cancellation shows in the printed digits only where a stack is under this share of the largest.
_CANCELLING_SHARE = 1e-4
# A stack under this share of the chips makes a sampler's random ** (1 / share) underflow nearly every time.
_UNDERFLOW_SHARE = 1e-6


def _entry(kind: Literal["convention", "fault"], description: str) -> Callable[[Imitation], Imitation]:
    def register(imitation: Imitation) -> Imitation:
        CATALOGUE[Cause(imitation.__name__.replace("_", "-"), kind, description)] = imitation
        return imitation

    return register


def _icm(stacks: Floats, payouts: Floats) -> Floats:
    return equities(stacks, payouts, compiled=False)


def _surplus(stacks: Floats, payouts: Floats) -> float:
    """The money in the prizes below the last live place."""
    return float(payouts[np.count_nonzero(stacks) :].sum())


def _without_surplus(stacks: Floats, payouts: Floats) -> Floats:
    """Equities from the prizes that the live players reach."""
    return _icm(stacks, payouts[: np.count_nonzero(stacks)])


@_entry("fault", "each player's share of the chips times the pool, which is not ICM")
def chip_share(stacks: Floats, payouts: Floats) -> Floats:
    return stacks * float(payouts[: len(stacks)].sum() / stacks.sum())


@_entry("fault", "a chip chop: the last prize for everyone and the rest by share of the chips, which is not ICM")
def chip_chop(stacks: Floats, payouts: Floats) -> Floats:
    prizes = padded(payouts, len(stacks))
    return float(prizes[-1]) + stacks * float((prizes - prizes[-1]).sum() / stacks.sum())


def _under(model: Model, stacks: Floats, payouts: Floats) -> Floats | None:
    """The equities under another model, if it takes the table. With two players left, they are those of ICM."""
    if np.count_nonzero(stacks) <= 2:
        return None
    try:
        return of_batch(model, stacks[None], padded(payouts, len(stacks))).values.ravel()
    except UnsupportedError:
        return None


# Each of these causes has the name of its model.
OTHER_MODELS = {
    Cause(model.name, "convention", model.mistaken_for_icm): model
    for model in MODELS.values()
    if model.mistaken_for_icm
}
CATALOGUE |= {cause: partial(_under, model) for cause, model in OTHER_MODELS.items()}


@_entry("convention", "a zero stack gets nothing, as if it had been paid already (--zero-stacks paid)")
def bust_paid_nothing(stacks: Floats, payouts: Floats) -> Floats | None:
    return None if stacks.all() else _without_surplus(stacks, payouts)


@_entry("convention", "a zero stack has just busted and takes its prize (--zero-stacks busted)")
def bust_takes_prize(stacks: Floats, payouts: Floats) -> Floats | None:
    return None if stacks.all() else _icm(stacks, payouts)


@_entry("convention", "several zero stacks take their places in seat order instead of sharing them")
def busts_in_seat_order(stacks: Floats, payouts: Floats) -> Floats | None:
    live = np.count_nonzero(stacks)
    if len(stacks) - live < 2:
        return None
    values = _icm(stacks, payouts)
    values[stacks == 0] = padded(payouts, len(stacks))[live:]
    return values


@_entry("convention", "prizes below the last live place are spread equally over the live players")
def surplus_spread_equally(stacks: Floats, payouts: Floats) -> Floats | None:
    surplus = _surplus(stacks, payouts)
    if not surplus:
        return None
    return _without_surplus(stacks, payouts) + (stacks > 0) * surplus / np.count_nonzero(stacks)


@_entry("convention", "prizes below the last live place are spread in proportion to the equities")
def surplus_spread_in_proportion(stacks: Floats, payouts: Floats) -> Floats | None:
    surplus = _surplus(stacks, payouts)
    if not surplus:
        return None
    values = _without_surplus(stacks, payouts)
    return values * (1 + surplus / values.sum()) if values.any() else None


@_entry("fault", "prizes below the last live place are all added to that place")
def surplus_to_last_place(stacks: Floats, payouts: Floats) -> Floats | None:
    live = np.count_nonzero(stacks)
    return _icm(stacks, np.r_[payouts[: live - 1], payouts[live - 1 :].sum()]) if payouts[live:].any() else None


@_entry("fault", "zero for everyone, from code that needs a live player for every prize")
def all_zero(stacks: Floats, payouts: Floats) -> Floats | None:
    return np.zeros(len(stacks)) if len(payouts) > np.count_nonzero(stacks) else None


@_entry("convention", "the prizes are sorted from largest to smallest instead of taken by position")
def prizes_sorted(stacks: Floats, payouts: Floats) -> Floats | None:
    return _icm(stacks, np.sort(payouts)[::-1].copy()) if (payouts[1:] > payouts[:-1]).any() else None


@_entry("fault", "the prizes are read from last to first")
def prizes_reversed(stacks: Floats, payouts: Floats) -> Floats:
    return _icm(stacks, payouts[::-1].copy())


@_entry("fault", "only the first three prizes are counted")
def only_three_places(stacks: Floats, payouts: Floats) -> Floats | None:
    return _icm(stacks, payouts[:3]) if payouts[3:].any() else None


@_entry("fault", "the recursion removes only the latest finisher, so it is wrong from third place on")
def forgets_earlier_finishers(stacks: Floats, payouts: Floats) -> Floats | None:
    if not 3 <= len(stacks) <= _MAX_CHAIN_PLAYERS or not stacks.all():
        return None
    follows = stacks * (1 - np.eye(len(stacks)))
    follows /= follows.sum(axis=1, keepdims=True)
    chances = stacks / stacks.sum()
    values = np.zeros(len(stacks))
    for prize in payouts[: len(stacks)]:
        values += prize * chances
        chances = chances @ follows
    return values


@_entry("fault", "each earlier finisher is weighted by their overall chance of that place, not given those before them")
def independent_finishers(stacks: Floats, payouts: Floats) -> Floats | None:
    players = len(stacks)
    if not 3 <= players <= _MAX_SUBSET_PLAYERS or not stacks.all():
        return None
    # The chance that each set of players has been drawn for the places so far. One may be drawn for several.
    drawn: dict[frozenset[int], float] = {frozenset(): 1.0}
    values = np.zeros(players)
    for prize in payouts[:players]:
        chances = np.zeros(players)
        for gone, weight in drawn.items():
            left = np.where([seat in gone for seat in range(players)], 0, stacks)
            chances += weight * left / left.sum()
        values += prize * chances
        following: dict[frozenset[int], float] = defaultdict(float)
        for (gone, weight), seat in product(drawn.items(), range(players)):
            following[gone | {seat}] += weight * chances[seat]
        drawn = following
    return values


@_entry("fault", "remaining chips are found by subtracting from the total, which cancels beside a giant stack")
def cancellation(stacks: Floats, payouts: Floats) -> Floats | None:
    places = min(len(payouts), len(stacks))
    can_cancel = 0 < stacks.min() < _CANCELLING_SHARE * stacks.max()
    if not can_cancel or places > _MAX_ORDERED_PLACES or perm(len(stacks), places) > _MAX_ORDERS:
        return None
    orders = np.array(list(permutations(range(len(stacks)), places)))
    shares = (stacks / sum(stacks.tolist()))[orders]
    left = np.subtract.accumulate(np.c_[np.ones(len(orders)), shares[:, :-1]], axis=1)
    with np.errstate(all="ignore"):
        winnings = np.outer((shares / left).prod(axis=1), payouts[:places])
    return np.bincount(orders.ravel(), winnings.ravel()).astype(np.float64)


@_entry("fault", "a sampler's random keys underflow for tiny stacks, which then finish in reverse seat order")
def sampling_underflow(stacks: Floats, payouts: Floats) -> Floats | None:
    tiny = stacks < _UNDERFLOW_SHARE * stacks.sum()
    if np.count_nonzero(tiny) < 2 or tiny.all() or not stacks.all():
        return None
    values = _icm(np.where(tiny, 0, stacks), payouts)
    values[tiny] = padded(payouts, len(stacks))[::-1][: tiny.sum()]
    return values
