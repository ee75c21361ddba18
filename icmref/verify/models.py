"""ICM beside another model: what a table is worth under each, and which decisions of a hand change."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from icmref import engine
from icmref.engine import arrays
from icmref.engine.arrays import Floats
from icmref.engine.equities import equity
from icmref.engine.valuation import weitzman
from icmref.model.answer import Answer
from icmref.model.equilibrium import Equilibrium
from icmref.model.spot import Spot
from icmref.model.table import Table
from icmref.support.errors import InputError
from icmref.verify.strategies import strategy


@dataclass(frozen=True)
class Change:
    """The hands that go all in at least half the time under one model and not under the other."""

    decision: str
    added: Sequence[str]
    dropped: Sequence[str]


@dataclass(frozen=True)
class Changes:
    """Both equilibria. `cost[seat]` is what that seat could gain, under the other model, if all played as under ICM."""

    icm: Equilibrium
    other: Equilibrium
    changes: Sequence[Change]
    cost: Sequence[float]


def of_table(table: Table, model: str) -> tuple[Answer[Floats], Answer[Floats]]:
    """Equities under ICM and under this model. Chip EV shares out what the players with chips can win."""
    if model == "fgs":
        raise InputError("the model fgs plays hands, so it needs their blinds; pass --blinds 100,200")
    stacks, prizes = arrays.floats(table.stacks), arrays.floats(table.prizes)
    icm = equity.answer(stacks, prizes, "busted", compiled=False)
    if model == "icm":
        return icm, icm
    chip_share, heads = stacks / stacks.sum(), sum(table.bounties, Fraction(0))
    # Two sums over the players, and a few more roundings for the amounts and the product.
    share_error = (2 * len(stacks) + 8) * arrays.UNIT_ROUNDOFF * float(table.pool)
    if model == "chips":
        shares = np.where(stacks > 0, chip_share * prizes[: len(table.live)].sum(), icm.values)
        return icm, Answer(shares, "chip share", "bounded", share_error)
    # A table keeps its bounties in first prize, but they go by chip share under every model.
    prizes[0] = table.prizes[0] - heads
    found = weitzman.answer(stacks[None], prizes, shared=model == "weitzman-shared")
    error = found.error + share_error
    return icm, Answer(found.values[0] + chip_share * float(heads), found.method, found.accuracy, error)


def of_spot(spot: Spot, model: str, depth: object = None) -> Changes:
    """Solve the hand under ICM and under this model."""
    if not spot.payouts:
        raise InputError("a comparison with ICM needs payouts; pass --payouts 65,35")
    plain, changed = spot.under("icm"), spot.under(model, depth)
    other, icm, changes = engine.nash(changed), engine.nash(plain), []
    for name, before in icm.strategy.items():
        was, now = ({hand for hand, often in each.items() if often >= 0.5} for each in (before, other.strategy[name]))
        if was != now and icm.reach[name] and other.reach[name]:
            changes.append(
                Change(name, *([hand for hand in before if hand in some] for some in (now - was, was - now)))
            )
    cost = strategy(changed, icm.strategy, tolerance=10**30).gains if icm.strategy else other.gains
    return Changes(icm, other, changes, list(map(float, cost)))
