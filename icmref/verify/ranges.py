"""Judge a range that is claimed to be the best at one decision, by what each hand loses and never by equality."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from icmref import engine
from icmref.engine.arrays import Floats
from icmref.formats.hand_quantities import Quantities, listing
from icmref.model.claim import Unjudged
from icmref.model.models import CHIPS
from icmref.model.pushfold import HandValue, PushFold, best_range
from icmref.model.range_notation import parse_range
from icmref.model.range_text import range_text
from icmref.model.spot import Spot
from icmref.model.tree import FOLD, PUSH
from icmref.model.units import in_unit
from icmref.support.errors import InputError
from icmref.verify import further_hands, sampling, tree_faults
from icmref.verify.case import Case, Judgement
from icmref.verify.precision import WIDEST_INTERVAL
from icmref.verify.verdict import Cause, Mistake, RangeVerdict

# A wide tolerance would let a cause fit by chance, so under a cause the worst loss must also fall to this share.
_LEFT_BY_A_CAUSE = 0.1


class _Claimed(NamedTuple):
    """How often each hand is claimed to take the action. Otherwise it takes the best of the `others`."""

    played: Mapping[str, Fraction]
    action: str
    others: list[str]

    def advantage(self, value: HandValue) -> float:
        """What the action gains over the best other."""
        return float(value.actions[self.action] - max(value.actions[other] for other in self.others))

    def loss(self, name: str, value: HandValue) -> float:
        """What this hand gives up."""
        return _loss(self.advantage(value), self.played[name])


def _loss(advantage: float, played: Fraction) -> float:
    """What a hand gives up by taking an action this often, where that gains `advantage` over the best other."""
    return max(advantage, 0) - advantage * float(played)


def _is_mistake(claimed: _Claimed, name: str, value: HandValue, margin: float) -> bool:
    return claimed.loss(name, value) > margin + 2 * value.error


def _is_open(claimed: _Claimed, name: str, value: HandValue, margin: float, spot: Spot) -> bool:
    """Whether the hand is not known to be a mistake, and yet may lose notably more than the margin."""
    doubt = 2 * value.error
    worst = max(_loss(claimed.advantage(value) + side * doubt, claimed.played[name]) for side in (-1, 1))
    is_wide = 2 * doubt > max(margin, float(WIDEST_INTERVAL * sampling.whole_of(spot)))
    return is_wide and worst > margin and not _is_mistake(claimed, name, value, margin)


def _still_open(spot: Spot, found: PushFold, claimed: _Claimed, margin: float) -> list[str]:
    return [name for name, value in found.hands.items() if value and _is_open(claimed, name, value, margin, spot)]


def _values(case: Case, spot: Spot, claimed: _Claimed, margin: float) -> PushFold:
    """Every hand's values. Where they are sampled, a hand gets more deals for as long as its play is open."""
    values = sampling.Values(case, spot)
    first_round, *later_rounds = values.rounds()
    found = values.of(list(claimed.played), first_round)
    for samples in later_rounds if found.sample else ():
        if still_open := _still_open(spot, found, claimed, margin):
            found = replace(found, hands={**found.hands, **values.of(still_open, samples).hands})
    return found


def _worst_loss(values: Floats, actions: list[str], claimed: _Claimed) -> float:
    """The most that any hand gives up, if these are the values as [hand][action]."""
    column = actions.index(claimed.action)
    best_other = np.delete(values, column, axis=1).max(axis=1)
    advantages = np.nan_to_num(values[:, column] - best_other).tolist()
    return max(_loss(advantage, often) for advantage, often in zip(advantages, claimed.played.values(), strict=True))


def _causes(spot: Spot, found: PushFold, claimed: _Claimed, margin: float) -> Iterator[Cause]:
    """The faults and conventions under which the range is the best."""
    worst = _worst_loss(tree_faults.values(found), found.actions, claimed)
    allowed = min(margin, _LEFT_BY_A_CAUSE * worst) + 2 * found.error
    if worst <= 2 * allowed:
        return  # The true values all but fit as well, so no cause explains anything.
    for cause, values in tree_faults.imitations(spot, found):
        if _worst_loss(values, found.actions, claimed) <= allowed:
            yield cause
    if spot.payouts and not found.sample:
        in_chips = engine.push_fold(spot.under(CHIPS.name), list(claimed.played))
        if _worst_loss(tree_faults.values(in_chips), in_chips.actions, claimed) <= 2 * in_chips.error:
            yield tree_faults.CHIP_EV


def _unjudged(spot: Spot, found: PushFold, claimed: _Claimed, margin: float) -> Iterator[Unjudged]:
    occurring = {name: value for name, value in found.hands.items() if value}
    if len(occurring) < len(claimed.played):
        yield Unjudged(len(claimed.played) - len(occurring), "for hands that cannot occur here")
    losses = [claimed.loss(name, value) for name, value in occurring.items()]
    most_at_stake = max((abs(claimed.advantage(value)) for value in occurring.values()), default=0)
    if margin >= most_at_stake and max(losses, default=0) > 2 * found.error:
        yield Unjudged(len(occurring), "that any play would pass with this tolerance")
    elif still_open := len(_still_open(spot, found, claimed, margin)):
        yield Unjudged(still_open, "for which our interval is too wide")


def _claimed(played: Mapping[str, Fraction], of: str | None, spot: Spot) -> _Claimed:
    """The claim that these hands take the action `of`, or by default the decision's only bet."""
    quantities = Quantities.at(spot)
    action = quantities.actions[quantities.asked(of)]
    others = [other for other in dict.fromkeys(quantities.actions.values()) if other != action]
    return _Claimed(played, action, others)


def _on_the_action(claimed: _Claimed) -> Iterator[str]:
    """A note of what the range was taken to claim, unless it is a push against a fold."""
    if (claimed.action, claimed.others) == (PUSH, [FOLD]):
        return
    reading = f"the range is of the hands that take the action {claimed.action}"
    if len(claimed.others) == 1:
        yield f"{reading}, and the others take {claimed.others[0]}"
    else:
        yield f"{reading}; which of {listing(claimed.others)} the others take is not judged"


def _fit_under(case: Case, claimed: _Claimed, margin: float, spot: Spot) -> further_hands.Fit:
    """How the range stands to a spot with another depth."""
    found = _values(case, spot, claimed, margin)
    has_a_mistake = any(value and _is_mistake(claimed, name, value, margin) for name, value in found.hands.items())
    return further_hands.Fit(not has_a_mistake, is_rough=further_hands.is_approximate(spot))


def judge_range(case: Case) -> Judgement:
    """Judge the claimed range. A hand is a mistake if it is known to give up more than the tolerance."""
    if case.claim is not None or case.exact:
        raise InputError("--claim-range takes no --claim or --exact")
    hands = parse_range(case.claim_range, "the claimed range")
    shown = in_unit(case.spot(), case.spot_unit)
    spot = shown.spot
    scale = float(shown.scale)
    margin = float((case.margin(False) or 0) / shown.scale)
    claimed = _claimed(hands.frequencies(), case.of, spot)
    found = _values(case, spot, claimed, margin)
    advice: list[str] = []
    if not found.sample and _still_open(spot, found, claimed, margin):
        finer = further_hands.in_full(spot, lambda game: _values(case, game, claimed, margin))
        advice += () if finer else further_hands.advice(spot)
        found = finer or found
    mistakes = []
    for name, value in found.hands.items():
        if value and _is_mistake(claimed, name, value, margin):
            advantage = claimed.advantage(value) * scale
            played = claimed.played[name]
            mistakes.append(Mistake(name, played, advantage, _loss(advantage, played)))
    unjudged = tuple(_unjudged(spot, found, claimed, margin))
    verdict = RangeVerdict(
        mistakes=tuple(sorted(mistakes, key=lambda mistake: -mistake.loss)),
        best=range_text(best_range(found, claimed.action)),
        causes=tuple(_causes(spot, found, claimed, margin)) if mistakes else (),
        notes=(*found.notes, *hands.notes, *_on_the_action(claimed), *advice),
        method=found.method,
        accuracy=found.accuracy,
        error=2 * found.error * scale,
        hands=len(claimed.played) - sum(each.count for each in unjudged),
        unjudged=unjudged,
        action=claimed.action,
        versus=claimed.others[0] if len(claimed.others) == 1 else None,
    )
    if spot.valuation.plays_hands and not found.sample and not spot.dead:
        verdict = further_hands.with_the_depth(verdict, spot, partial(_fit_under, case, claimed, margin))
    return Judgement(verdict, decision=shown)
