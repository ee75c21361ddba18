"""What the positions that a hand can end in are worth, under the spot's model."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from icmref.engine import arrays
from icmref.engine.arrays import Floats
from icmref.engine.valuation import stacks
from icmref.model.answer import Answer
from icmref.model.models import Model
from icmref.model.spot import Spot
from icmref.support import progress

# Stacks valued at once, which keeps a large field's batch small.
_BATCH_STACKS = 200_000
_BOUNTY_ROUNDINGS = 32


class Position(NamedTuple):
    """The seats after a hand. Each has `parts / unit` chips. `bounties` is empty where there are none."""

    parts: tuple[int, ...]
    unit: int
    bounties: tuple[Fraction, ...]

    @property
    def stacks(self) -> tuple[Fraction, ...]:
        """Each seat's chips."""
        return tuple(Fraction(part, self.unit) for part in self.parts)


# From a spot and positions to each seat's equity, as [position][seat]. What it gives a seat without chips is not used.
Valuer = Callable[[Spot, Sequence[Position]], Answer[Floats]]


def _of_prizes(spot: Spot, chips: Floats, model: Model) -> Answer[Floats]:
    """What each seat can expect of the prizes, with the other tables beside it."""
    others = arrays.floats(spot.other_stacks)
    prizes = arrays.padded(arrays.floats(spot.payouts), spot.players)
    batches = np.array_split(chips, min(len(chips), len(chips) * spot.players // _BATCH_STACKS + 1))
    parts = []
    for batch in progress.tracked("Valuing the endings", batches):
        field = np.hstack([batch, np.tile(others, (len(batch), 1))])
        found = stacks.of_batch(model, field, prizes)
        at_the_table = found.values[:, : len(spot.stacks)].copy()  # A copy lets the rest of the field be freed.
        parts.append(stacks.joined(at_the_table, [found]))
    return stacks.joined(np.concatenate([part.values for part in parts]), parts)


def of_chips(spot: Spot, chips: Floats, bounties: Floats, model: Model) -> Answer[Floats]:
    """The values under a model that looks at the stacks alone. Without payouts, a stack is worth its chips.

    `chips` is [position][seat], and `bounties` is the sum of those that are left at the table in each position.
    """
    if not spot.payouts:
        return Answer(chips, "chips", "bounded")
    found = _of_prizes(spot, chips, model)
    if not any(spot.bounties):
        return found
    bounties_left = bounties[:, None] + float(sum(spot.bounties[len(spot.stacks) :]))
    chip_shares = chips / float(sum(spot.stacks) + sum(spot.other_stacks))
    rounding = _BOUNTY_ROUNDINGS * arrays.UNIT_ROUNDOFF * float(spot.pool)
    return stacks.joined(found.values + chip_shares * bounties_left, [found], rounding)


def standing_values(spot: Spot, positions: Sequence[Position], model: Model) -> Answer[Floats]:
    """`of_chips` for these positions."""
    chips = np.array([[part / each.unit for part in each.parts] for each in positions])
    return of_chips(spot, chips, np.array([float(sum(each.bounties)) for each in positions]), model)


def plain_values(spot: Spot, positions: Sequence[Position]) -> Answer[Floats]:
    """The values under ICM, or in chips, whatever model the spot names. This is quick, and reports no progress."""
    with progress.quietly():
        return standing_values(spot, positions, spot.plain_model)


def model_values(spot: Spot, positions: Sequence[Position]) -> Answer[Floats]:
    """The values under the model that the spot names."""
    model = spot.valuation
    if not model.plays_hands:
        return standing_values(spot, positions, model)
    play: Valuer = resolve_name(model.engine)
    return play(spot, positions)
