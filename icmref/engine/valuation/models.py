"""What stacks are worth once a hand is over. docs/models.md defines each model.

A `Model` takes a spot and positions that the hand can end in, and gives [position][seat]. What it gives a seat without
chips is not used.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from icmref.engine import arrays
from icmref.engine.arrays import Floats
from icmref.engine.equities import equity
from icmref.engine.valuation import weitzman
from icmref.model.answer import Answer
from icmref.model.spot import Spot
from icmref.support import progress
from icmref.support.errors import UnsupportedError

# Stacks valued at once, which keeps a large field's batch small.
_BATCH_STACKS = 200_000
_BOUNTY_ROUNDINGS = 32
_MAX_RUIN_PLAYERS = 4
_RUIN_DIGITS = 16


class Position(NamedTuple):
    """Each seat has `parts / unit` chips. `bounties` is empty where there are none."""

    parts: tuple[int, ...]
    unit: int
    bounties: tuple[Fraction, ...]


Model = Callable[[Spot, Sequence[Position]], Answer[Floats]]
# From [row][player] and the payouts to [row][player].
_Prizes = Callable[[Floats, Floats], Answer[Floats]]


def _chips(spot: Spot, positions: Sequence[Position]) -> Answer[Floats]:
    return Answer(np.array([[part / each.unit for part in each.parts] for each in positions]), "chips", "bounded")


def _standing(prizes: _Prizes) -> Model:
    """A model that looks at the stacks alone. Under each of them the bounties that remain go by chip share."""

    def model(spot: Spot, positions: Sequence[Position]) -> Answer[Floats]:
        chips, seats = _chips(spot, positions).values, len(spot.stacks)
        others, payouts = arrays.floats(spot.other_stacks), arrays.floats(spot.payouts)
        parts = np.array_split(chips, min(len(chips), len(chips) * spot.players // _BATCH_STACKS + 1))
        values, estimated, error = [], False, 0.0
        for part in parts:
            answer = prizes(np.hstack([part, np.tile(others, (len(part), 1))]), payouts)
            values.append(answer.values[:, :seats].copy())
            progress.advance("Valuing the endings", len(values) / len(parts))
            estimated, error = estimated or answer.accuracy == "estimated", max(error, answer.error)
        equities = np.concatenate(values)
        if any(spot.bounties):
            elsewhere = sum(spot.bounties[seats:])
            heads = np.array([[float(sum(each.bounties) + elsewhere)] for each in positions])
            equities += chips / float(sum(spot.stacks) + sum(spot.other_stacks)) * heads
            error += _BOUNTY_ROUNDINGS * arrays.UNIT_ROUNDOFF * float(spot.pool)
        return Answer(equities, spot.model, "estimated" if estimated else "bounded", error)

    return model


def _ruin_places(stacks: Floats) -> tuple[Floats, float]:
    """[player][place] for positive stacks in the limit of small bets, and the error of any entry."""
    if len(stacks) <= 2:
        shares = stacks / stacks.sum()
        return np.column_stack([shares, shares[::-1]])[:, : len(stacks)], 0.0
    from fem import conformal, elements

    exact = list(map(Fraction, stacks.tolist()))
    outcome = conformal.solve(exact, _RUIN_DIGITS) if len(stacks) == 3 else elements.solve(exact)
    return np.array(outcome.places, float), float(outcome.error)


def _ruin(stacks: Floats, payouts: Floats) -> Answer[Floats]:
    if stacks.shape[1] > _MAX_RUIN_PLAYERS:
        raise UnsupportedError(
            f"the model ruin takes at most {_MAX_RUIN_PLAYERS} players, other tables included, not {stacks.shape[1]:,}"
        )
    prizes, values, error = arrays.padded(payouts, stacks.shape[1]), np.zeros(stacks.shape), 0.0
    for row, (chips, equities) in enumerate(zip(stacks, values, strict=True)):
        progress.advance("Solving gambler's ruin", row / len(stacks))
        places, off = _ruin_places(chips[chips > 0])
        equities[chips > 0], error = places @ prizes[: len(places)], max(error, off)
    by_elements = np.count_nonzero(stacks, axis=1).max() == _MAX_RUIN_PLAYERS
    # Rounding a stack moves a chance by at most three times as much, relatively.
    error = (error + 32 * arrays.UNIT_ROUNDOFF) * float(prizes.sum())
    return Answer(values, "ruin", "estimated" if by_elements else "bounded", error)


STANDING: dict[str, Model] = {
    "chips": _chips,
    "icm": _standing(lambda stacks, payouts: equity.answer(stacks, payouts, "busted")),
    "weitzman": _standing(partial(weitzman.answer, shared=False)),
    "weitzman-shared": _standing(partial(weitzman.answer, shared=True)),
    "ruin": _standing(_ruin),
}
