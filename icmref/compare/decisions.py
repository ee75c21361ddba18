"""ICM beside another model: which decisions of a hand change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from icmref import engine
from icmref.model.cards import CLASSES
from icmref.model.equilibrium import USUALLY, Equilibrium
from icmref.model.models import CHIPS, ICM, RUIN
from icmref.model.played import Played
from icmref.model.spot import Spot
from icmref.model.strategy import has_a_free_decision, is_sampled, whole_game, with_strategy
from icmref.model.tree import FOLD, PUSH
from icmref.support import remembering
from icmref.support.errors import InputError

# A model whose error is under this share of the largest equity has only that of its rounding.
_MERE_ROUNDING = 1e-9


@dataclass(frozen=True)
class Switch:
    """The hands whose usual action is `before` under ICM, and `after` under the other model."""

    before: str
    after: str
    hands: Sequence[str]


@dataclass(frozen=True)
class Change:
    """The hands whose usual action differs at one decision, which `switches` lists by action.

    Of those, `added` go all in at least half the time only under the other model, and `dropped` only under ICM.
    """

    decision: str
    added: Sequence[str]
    dropped: Sequence[str]
    switches: Sequence[Switch] = ()

    @property
    def count(self) -> int:
        """How many hands change."""
        return sum(len(switch.hands) for switch in self.switches)


@dataclass(frozen=True)
class Changes:
    """Both equilibria. `cost[seat]` is what that seat could gain, under the other model, if all played as under ICM.

    `too_close` holds the differences that the model's error or the solves' could have made, which are no `changes`.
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
    if depth is None and model == spot.model and spot.valuation.has_depth:
        depth = spot.depth
    return spot.under(model, depth)


def _usual_hands(frequencies: Mapping[str, float]) -> set[str]:
    return {hand for hand, often in frequencies.items() if often >= USUALLY}


def _has_rough_values(spot: Spot, found: Equilibrium) -> bool:
    """Whether the model's values have more error than their rounding."""
    if not spot.valuation.slow:
        return False
    return found.error > _MERE_ROUNDING * max(found.equities)


def _settled_pushes(spot: Spot, found: Equilibrium) -> dict[str, set[str]]:
    """For each decision of push/fold on the exact tables, the hands whose play is not down to the model's error.

    The play must gain more than that error. It must also stay the same when the values are disturbed and the hand is
    solved again, since an error moves the other seats' ranges too.
    """
    if not _has_rough_values(spot, found):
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


def _usual(played: Played, hand: str) -> str:
    """The hand's usual action. In push/fold that is a push from half the time up."""
    if played.game.is_push_fold:
        return PUSH if played.found.strategy[played.name][hand] >= USUALLY else FOLD
    return played.usual(hand)


def _slack(played: Played) -> float:
    """How far a solve that ends at its tolerance may have left a hand's values at this decision.

    The tolerance is per hand dealt, so it allows more at a rare decision. Nor is the solve any closer than the most
    that a hand is seen to give up there.
    """
    seen = max(map(played.given_up, played.hands), default=0.0)
    return played.error + max(played.found.tolerance / played.reach, seen)


def _past_the_slack(icm: Played, other: Played, hands: Sequence[str]) -> set[str]:
    """Those of the hands whose two usual actions move apart in value by more than both solves leave open.

    Where the other model's values are rough, its action must also lead by more than their error.
    """
    # ICM is in money and the other model may be in chips, so ICM's figures are brought to the other's scale.
    scale = sum(other.found.equities) / sum(icm.found.equities)
    slack = scale * _slack(icm) + _slack(other)
    is_rough = _has_rough_values(other.game, other.found)
    settled = set()
    for hand in hands:
        before = _usual(icm, hand)
        after = _usual(other, hand)
        lead_before = icm.value(hand, before) - icm.value(hand, after)
        lead_after = other.value(hand, after) - other.value(hand, before)
        if scale * lead_before + lead_after > slack and not (is_rough and lead_after <= other.error):
            settled.add(hand)
    return settled


def _change(icm: Played, other: Played, hands: Sequence[str]) -> Change:
    """The change that these hands make, each of which has another usual action under each model."""
    by_actions: dict[tuple[str, str], list[str]] = {}
    for hand in hands:
        by_actions.setdefault((_usual(icm, hand), _usual(other, hand)), []).append(hand)
    pushed_before = _usual_hands(icm.found.strategy[icm.name])
    pushed_after = _usual_hands(other.found.strategy[other.name])
    return Change(
        decision=icm.name,
        added=[hand for hand in hands if hand in pushed_after - pushed_before],
        dropped=[hand for hand in hands if hand in pushed_before - pushed_after],
        switches=[Switch(before, after, those) for (before, after), those in by_actions.items()],
    )


def differences(
    icm_spot: Spot, icm: Equilibrium, other_spot: Spot, other: Equilibrium
) -> tuple[list[Change], list[Change]]:
    """The changes at the decisions that are met under both models, and those that are too close to call."""
    # Only such a search goes on past its tolerance to the rounding of doubles, and is quick enough to repeat.
    is_counted_push_fold = other_spot.is_push_fold and not is_sampled(other_spot)
    settled_pushes = _settled_pushes(other_spot, other) if is_counted_push_fold else {}
    changes = []
    too_close = []
    for name in icm.strategy:
        before = Played(icm_spot, icm, name)
        after = Played(other_spot, other, name)
        if not before.reach or not after.reach:
            continue
        hands = CLASSES if is_counted_push_fold else [hand for hand in before.hands if hand in after.hands]
        differing = [hand for hand in hands if _usual(before, hand) != _usual(after, hand)]
        settled = settled_pushes[name] if is_counted_push_fold else _past_the_slack(before, after, differing)
        if clear := [hand for hand in differing if hand in settled]:
            changes.append(_change(before, after, clear))
        if close := [hand for hand in differing if hand not in settled]:
            too_close.append(_change(before, after, close))
    return changes, too_close


def _cost(spot: Spot, played: Equilibrium) -> tuple[list[float], float]:
    """What each seat gains in this spot by a best response to the strategy, and the error of any of those gains."""
    if not has_a_free_decision(spot):
        return [0.0] * len(spot.stacks), 0.0
    from icmref.engine.tree.responses import best_responses

    found = best_responses(with_strategy(spot, played.actions))
    return list(found.gains), max(most - gain for most, gain in zip(found.most, found.gains, strict=True))


@remembering.one_question()
def changes_from_icm(spot: Spot, model: str | None = None, depth: object = None) -> Changes:
    """Solve the hand under ICM and under another model."""
    if not spot.payouts:
        raise InputError("a comparison with ICM needs payouts; pass --payouts 65,35")
    spot = whole_game(spot)
    icm_spot = spot.under(ICM.name)
    other_spot = _under_other_model(spot, model, depth)
    other = engine.nash(other_spot)
    icm = engine.nash(icm_spot)
    changes, too_close = differences(icm_spot, icm, other_spot, other)
    cost, cost_error = _cost(other_spot, icm)
    return Changes(
        icm_spot=icm_spot,
        other_spot=other_spot,
        icm=icm,
        other=other,
        changes=changes,
        too_close=too_close,
        cost=cost,
        cost_error=cost_error,
    )
