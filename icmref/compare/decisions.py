"""ICM beside another model: which decisions of a hand change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from icmref import engine
from icmref.model.cards import CLASSES
from icmref.model.equilibrium import USUALLY, Equilibrium
from icmref.model.models import CHIPS, ICM, RUIN
from icmref.model.spot import Spot
from icmref.model.strategy import has_a_free_decision, whole_game, with_strategy
from icmref.model.tree import PUSH
from icmref.support.errors import InputError

# A model whose error is under this share of the largest equity has only that of its rounding.
_MERE_ROUNDING = 1e-9


@dataclass(frozen=True)
class Change:
    """The hands that go all in at least half the time under one model and not under the other."""

    decision: str
    added: Sequence[str]
    dropped: Sequence[str]


@dataclass(frozen=True)
class Changes:
    """Both equilibria. `cost[seat]` is what that seat could gain, under the other model, if all played as under ICM.

    `too_close` holds the differences that the other model's own error could have made, which are no `changes`.
    `cost_error` is absolute, on any cost.
    """

    icm_spot: Spot
    other_spot: Spot
    icm: Equilibrium
    other: Equilibrium
    changes: Sequence[Change]
    too_close: Sequence[Change]
    cost: Sequence[float]
    cost_error: float


def _under_other_model(spot: Spot, model: str | None, depth: object) -> Spot:
    """The spot under the model that is asked for, or else its own. Beside ICM and chip EV, that is gambler's ruin."""
    if model is None:
        model = RUIN.name if spot.valuation in (ICM, CHIPS) else spot.model
    if depth is None and model == spot.model and spot.valuation.plays_hands:
        depth = spot.depth
    return spot.under(model, depth)


def _usual_hands(frequencies: Mapping[str, float]) -> set[str]:
    return {hand for hand, often in frequencies.items() if often >= USUALLY}


def _settled_hands(spot: Spot, found: Equilibrium) -> dict[str, set[str]]:
    """For each decision, the hands whose play is not down to the error of the model's values.

    The play must gain more than that error. It must also stay the same when the values are disturbed and the hand is
    solved again, since an error moves the other seats' ranges too.
    """
    if spot.valuation.plays_hands or not spot.valuation.slow or found.error <= _MERE_ROUNDING * max(found.equities):
        return {name: set(CLASSES) for name in found.strategy}
    from icmref.engine.solver.disturbed import disturbed_strategies

    again = disturbed_strategies(spot)
    settled = {}
    for name, frequencies in found.strategy.items():
        usual = _usual_hands(frequencies)
        gains = {hand: (lead or 0) if hand in usual else -(lead or 0) for hand, lead in found.advantages[name].items()}
        settled[name] = {hand for hand in CLASSES if gains[hand] > found.error}
        for strategy in again:
            settled[name] -= usual ^ _usual_hands(strategy[name].get(PUSH, {}))
    return settled


def _changes(icm: Equilibrium, other: Equilibrium, among: Mapping[str, set[str]]) -> Iterator[Change]:
    """The decisions that change for some of these hands, of those that are met under both models."""
    for name in icm.strategy:
        before = _usual_hands(icm.strategy[name]) & among[name]
        after = _usual_hands(other.strategy[name]) & among[name]
        if before != after and icm.reach[name] and other.reach[name]:
            added = [hand for hand in CLASSES if hand in after - before]
            dropped = [hand for hand in CLASSES if hand in before - after]
            yield Change(name, added, dropped)


def _cost(spot: Spot, played: Equilibrium) -> tuple[list[float], float]:
    """What each seat gains in this spot by a best response to the strategy, and the error of any of those gains."""
    if not has_a_free_decision(spot):
        return [0.0] * len(spot.stacks), 0.0
    from icmref.engine.tree.responses import best_responses

    found = best_responses(with_strategy(spot, played.actions))
    return list(found.gains), max(most - gain for most, gain in zip(found.most, found.gains, strict=True))


def changes_from_icm(spot: Spot, model: str | None = None, depth: object = None) -> Changes:
    """Solve the hand under ICM and under another model."""
    if not spot.payouts:
        raise InputError("a comparison with ICM needs payouts; pass --payouts 65,35")
    spot = whole_game(spot)
    icm_spot = spot.under(ICM.name)
    other_spot = _under_other_model(spot, model, depth)
    other = engine.nash(other_spot)
    icm = engine.nash(icm_spot)
    settled = _settled_hands(other_spot, other)
    unsettled = {name: set(CLASSES) - hands for name, hands in settled.items()}
    cost, cost_error = _cost(other_spot, icm)
    return Changes(
        icm_spot=icm_spot,
        other_spot=other_spot,
        icm=icm,
        other=other,
        changes=list(_changes(icm, other, settled)),
        too_close=list(_changes(icm, other, unsettled)),
        cost=cost,
        cost_error=cost_error,
    )
