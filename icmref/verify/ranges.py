"""Judge a range that is claimed to be the best at one decision, by what each hand loses and never by equality."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

import numpy as np

from icmref import engine
from icmref.engine.arrays import Floats
from icmref.model.claim import Unjudged
from icmref.model.models import CHIPS
from icmref.model.pushfold import HandValue, PushFold, best_range
from icmref.model.range_notation import parse_range
from icmref.model.range_text import range_text
from icmref.model.spot import Spot
from icmref.model.units import in_unit
from icmref.support.errors import InputError
from icmref.verify import sampling, tree_faults
from icmref.verify.case import Case, Judgement
from icmref.verify.precision import WIDEST_INTERVAL
from icmref.verify.verdict import Cause, Mistake, RangeVerdict

# A wide tolerance would let a cause fit by chance, so under a cause the worst loss must also fall to this share.
_LEFT_BY_A_CAUSE = 0.1


def _loss(advantage: float, played: Fraction) -> float:
    """What a hand gives up by going all in this often, where that gains `advantage` over a fold."""
    return max(advantage, 0) - advantage * float(played)


def _is_mistake(value: HandValue, played: Fraction, margin: float) -> bool:
    return _loss(float(value.difference), played) > margin + 2 * value.error


def _is_open(value: HandValue, played: Fraction, margin: float, spot: Spot) -> bool:
    """Whether the hand is not known to be a mistake, and yet may lose notably more than the margin."""
    doubt = 2 * value.error
    worst = max(_loss(float(value.difference) + side * doubt, played) for side in (-1, 1))
    is_wide = 2 * doubt > max(margin, float(WIDEST_INTERVAL * sampling.whole_of(spot)))
    return is_wide and worst > margin and not _is_mistake(value, played, margin)


def _values(case: Case, spot: Spot, played: Mapping[str, Fraction], margin: float) -> PushFold:
    """Every hand's values. Where they are sampled, a hand gets more deals for as long as its play is open."""
    values = sampling.Values(case, spot)
    first_round, *later_rounds = values.rounds()
    found = values.of(list(played), first_round)
    for samples in later_rounds if found.accuracy == "sampled" else ():
        still_open = [
            name for name, value in found.hands.items() if value and _is_open(value, played[name], margin, spot)
        ]
        if still_open:
            found = replace(found, hands={**found.hands, **values.of(still_open, samples).hands})
    return found


def _worst_loss(values: Floats, played: Mapping[str, Fraction]) -> float:
    """The most that any hand gives up, if these are the values as [hand][push, fold]."""
    advantages = np.nan_to_num(values[:, 0] - values[:, 1]).tolist()
    return max(_loss(advantage, often) for advantage, often in zip(advantages, played.values(), strict=True))


def _causes(spot: Spot, found: PushFold, played: Mapping[str, Fraction], margin: float) -> Iterator[Cause]:
    """The faults and conventions under which the range is the best."""
    worst = _worst_loss(tree_faults.values(found), played)
    allowed = min(margin, _LEFT_BY_A_CAUSE * worst) + 2 * found.error
    for cause, values in tree_faults.imitations(spot, found):
        if _worst_loss(values, played) <= allowed:
            yield cause
    if spot.payouts and found.accuracy != "sampled":
        in_chips = engine.push_fold(spot.under(CHIPS.name), list(played))
        if _worst_loss(tree_faults.values(in_chips), played) <= 2 * in_chips.error:
            yield tree_faults.CHIP_EV


def _unjudged(spot: Spot, found: PushFold, played: Mapping[str, Fraction], margin: float) -> Iterator[Unjudged]:
    occurring = {name: value for name, value in found.hands.items() if value}
    if len(occurring) < len(played):
        yield Unjudged(len(played) - len(occurring), "for hands that cannot occur here")
    losses = [_loss(float(value.difference), played[name]) for name, value in occurring.items()]
    most_at_stake = max((abs(float(value.difference)) for value in occurring.values()), default=0)
    if margin >= most_at_stake and max(losses, default=0) > 2 * found.error:
        yield Unjudged(len(occurring), "that any play would pass with this tolerance")
    elif still_open := sum(_is_open(value, played[name], margin, spot) for name, value in occurring.items()):
        yield Unjudged(still_open, "for which our interval is too wide")


def judge_range(case: Case) -> Judgement:
    """Judge the claimed range. A hand is a mistake if it is known to give up more than the tolerance."""
    if case.claim is not None or case.exact:
        raise InputError("--claim-range takes no --claim or --exact")
    hands = parse_range(case.claim_range, "the claimed range")
    played = hands.frequencies()
    shown = in_unit(case.spot(), case.spot_unit)
    spot = shown.spot
    scale = float(shown.scale)
    margin = float((case.margin(False) or 0) / shown.scale)
    found = _values(case, spot, played, margin)
    mistakes = []
    for name, value in found.hands.items():
        if value and _is_mistake(value, played[name], margin):
            advantage = float(value.difference) * scale
            mistakes.append(Mistake(name, played[name], advantage, _loss(advantage, played[name])))
    unjudged = tuple(_unjudged(spot, found, played, margin))
    verdict = RangeVerdict(
        mistakes=tuple(sorted(mistakes, key=lambda mistake: -mistake.loss)),
        best=range_text(best_range(found)),
        causes=tuple(_causes(spot, found, played, margin)) if mistakes else (),
        notes=(*found.notes, *hands.notes),
        method=found.method,
        accuracy=found.accuracy,
        error=2 * found.error * scale,
        hands=len(played) - sum(each.count for each in unjudged),
        unjudged=unjudged,
    )
    return Judgement(verdict, decision=shown)
