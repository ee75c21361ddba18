"""ICM beside another model: which decisions of a hand change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from icmref import engine
from icmref.model.cards import CLASSES
from icmref.model.equilibrium import USUALLY, Equilibrium
from icmref.model.models import CHIPS, ICM, RUIN
from icmref.model.spot import Spot
from icmref.model.strategy import free_decisions, with_strategy
from icmref.support.errors import InputError


@dataclass(frozen=True)
class Change:
    """The hands that go all in at least half the time under one model and not under the other."""

    decision: str
    added: Sequence[str]
    dropped: Sequence[str]


@dataclass(frozen=True)
class Changes:
    """Both equilibria. `cost[seat]` is what that seat could gain, under the other model, if all played as under ICM."""

    icm_spot: Spot
    other_spot: Spot
    icm: Equilibrium
    other: Equilibrium
    changes: Sequence[Change]
    cost: Sequence[float]


def _under_other_model(spot: Spot, model: str | None, depth: object) -> Spot:
    """The spot under the model that is asked for, or else its own. Beside ICM and chip EV, that is gambler's ruin."""
    if model is None:
        model = RUIN.name if spot.valuation in (ICM, CHIPS) else spot.model
    if depth is None and model == spot.model and spot.valuation.plays_hands:
        depth = spot.depth
    return spot.under(model, depth)


def _usual_hands(frequencies: Mapping[str, float]) -> set[str]:
    return {hand for hand, often in frequencies.items() if often >= USUALLY}


def _changes(icm: Equilibrium, other: Equilibrium) -> Iterator[Change]:
    """The decisions that change, among those that are met under both models."""
    for name in icm.strategy:
        before = _usual_hands(icm.strategy[name])
        after = _usual_hands(other.strategy[name])
        if before != after and icm.reach[name] and other.reach[name]:
            added = [hand for hand in CLASSES if hand in after - before]
            dropped = [hand for hand in CLASSES if hand in before - after]
            yield Change(name, added, dropped)


def _cost(spot: Spot, played: Equilibrium) -> list[float]:
    """What each seat gains in this spot by a best response to the strategy."""
    if not free_decisions(spot):
        return [0.0] * len(spot.stacks)
    from icmref.engine.tree.responses import best_responses

    return list(best_responses(with_strategy(spot, played.strategy)).gains)


def changes_from_icm(spot: Spot, model: str | None = None, depth: object = None) -> Changes:
    """Solve the hand under ICM and under another model."""
    if not spot.payouts:
        raise InputError("a comparison with ICM needs payouts; pass --payouts 65,35")
    icm_spot = spot.under(ICM.name)
    other_spot = _under_other_model(spot, model, depth)
    other = engine.nash(other_spot)
    icm = engine.nash(icm_spot)
    return Changes(icm_spot, other_spot, icm, other, list(_changes(icm, other)), _cost(other_spot, icm))
