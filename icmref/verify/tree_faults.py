"""Conventions and known faults of push/fold calculators, each as the values that it would print."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from icmref import engine
from icmref.engine.arrays import Floats
from icmref.model.pushfold import Leaf, PushFold
from icmref.model.ranges import NO_HANDS, Range
from icmref.model.spot import Spot
from icmref.model.tree import Decision
from icmref.support.errors import InputError
from icmref.verify.diagnosis import BOUNTIES_IGNORED
from icmref.verify.faults import OTHER_MODELS
from icmref.verify.showdown_faults import WEIGHTS_IGNORED
from icmref.verify.verdict import Cause

WALK_AFTER_FOLD = Cause("walk-after-fold", "fault", "a fold is valued as if the big blind then got a walk")
CHIP_EV = Cause("chip-ev", "convention", "the play is the best one for chips, and ignores the payouts")


def _walk_after_fold(spot: Spot) -> Spot | None:
    """Nobody after the deciding seat opens."""
    hero, all_in = spot.decision
    later: dict[Decision | str, Range] = {Decision(seat): NO_HANDS for seat in range(hero + 1, len(spot.stacks))}
    return replace(spot, ranges={**spot.ranges, **later}) if later and not all_in else None


def _other_card_removal(spot: Spot) -> Spot | None:
    other = "full" if spot.card_removal == "active" else "active"
    return replace(spot, card_removal=other) if len(spot.stacks) == 3 else None


def _unweighted(spot: Spot) -> Spot | None:
    plain = {key: Range.of(hands.weights) for key, hands in spot.ranges.items()}
    return replace(spot, ranges=plain) if any(hands.scale > 1 for hands in spot.ranges.values()) else None


def _other_ante_order(spot: Spot) -> Spot | None:
    other = replace(spot, bb_ante_order="ante first" if spot.bb_ante_order == "blind first" else "blind first")
    return other if other.dead_ante != spot.dead_ante else None


def _whole_chips(spot: Spot) -> Spot | None:
    whole = not any(chips % 1 for chips in (*spot.in_play, *spot.posted, spot.dead_ante))
    return replace(spot, odd_chip="whole") if whole and spot.odd_chip == "split" else None


def _other_model(name: str, spot: Spot) -> Spot | None:
    return spot.under(name) if spot.model == "icm" and spot.players > 2 else None


# Each gives the spot that the other calculator has really solved, or None where it does not apply.
OTHER_SPOTS: dict[Cause, Callable[[Spot], Spot | None]] = {
    Cause("no-overcalls", "fault", "once two players are all in, the others always fold (max_all_in = 2)"): (
        lambda spot: replace(spot, max_all_in=2) if min(spot.max_all_in, len(spot.stacks)) > 2 else None
    ),
    WALK_AFTER_FOLD: _walk_after_fold,
    Cause("other-card-removal", "convention", "the other setting of card_removal"): _other_card_removal,
    Cause("whole-odd-chips", "convention", 'odd chips are not split (odd_chip = "whole")'): _whole_chips,
    Cause("other-ante-order", "convention", "the other setting of bb_ante_order"): _other_ante_order,
    Cause("antes-ignored", "fault", "the antes are left out"): (
        lambda spot: replace(spot, ante=Fraction(0), bb_ante=Fraction(0)) if spot.ante or spot.bb_ante else None
    ),
    Cause("other-tables-ignored", "fault", "the players at other tables are left out"): (
        lambda spot: (
            replace(spot, other_stacks=(), bounties=spot.bounties[: len(spot.stacks)]) if spot.other_stacks else None
        )
    ),
    BOUNTIES_IGNORED: lambda spot: replace(spot, bounties=()) if any(spot.bounties) else None,
    WEIGHTS_IGNORED: _unweighted,
    **{cause: partial(_other_model, cause.name) for cause in OTHER_MODELS},
}


def _tie_as_half_a_win(leaf: Leaf, same_showdown: Sequence[Leaf]) -> list[Leaf]:
    """The strict orders that the tie could be broken into."""
    return [
        other
        for other in same_showdown
        if len(set(other.places)) == len(other.places)
        and all(
            0 <= strict - tied < leaf.places.count(tied) for strict, tied in zip(other.places, leaf.places, strict=True)
        )
    ]


def _mirrored(leaf: Leaf, same_showdown: Sequence[Leaf]) -> list[Leaf]:
    return [other for other in same_showdown if other.places == leaf.places[::-1]] if len(leaf.places) == 2 else [leaf]


# Each gives the endings of the same showdown whose mean value the other calculator uses for this one.
OTHER_ENDINGS: dict[Cause, Callable[[Leaf, Sequence[Leaf]], list[Leaf]]] = {
    Cause("tie-as-half-a-win", "fault", "a tie is valued as half a win and half a loss, which ICM does not allow"): (
        _tie_as_half_a_win
    ),
    Cause(
        "wins-and-losses-swapped", "fault", "a heads-up table is mirrored without swapping wins and losses"
    ): _mirrored,
}


def values(found: PushFold) -> Floats:
    """[hand][push, fold], with NaN for a hand that cannot occur."""
    return np.array([(value.push, value.fold) if value else (np.nan, np.nan) for value in found.hands.values()], float)


def _revalued(spot: Spot, found: PushFold, endings: Callable[[Leaf, Sequence[Leaf]], list[Leaf]]) -> Floats:
    showdowns: dict[tuple[int, ...], list[Leaf]] = {}
    for leaf in found.leaves:
        showdowns.setdefault(leaf.all_in, []).append(leaf)
    worth = np.zeros((len(found.leaves), 2))
    for at, leaf in enumerate(found.leaves):
        used = [float(other.equities[spot.decision[0]]) for other in endings(leaf, showdowns[leaf.all_in])]
        worth[at, 1 - leaf.push] = np.mean(used)
    return np.array(
        [np.array(value.chances, float) @ worth if value else [np.nan] * 2 for value in found.hands.values()]
    )


def imitations(spot: Spot, true: PushFold) -> Iterator[tuple[Cause, Floats]]:
    """[hand][push, fold] under each known fault or convention, for the hands of `true`."""
    for cause, endings in OTHER_ENDINGS.items():
        yield cause, _revalued(spot, true, endings)
    for cause, change in OTHER_SPOTS.items():
        # The changed spot may need a range that this one does not have.
        with suppress(InputError):
            if (other := change(spot)) and true.accuracy != "sampled" and not spot.depth:
                yield cause, values(engine.push_fold(other, list(true.hands)))
