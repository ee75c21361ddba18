"""Conventions and known faults of push/fold calculators, each as the values that it would print."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np

from icmref import engine
from icmref.engine.arrays import Floats
from icmref.engine.showdowns.tables import TABLE_HANDS
from icmref.model.models import ICM
from icmref.model.pushfold import Leaf, PushFold
from icmref.model.ranges import NO_HANDS, Range
from icmref.model.showdown import Places
from icmref.model.spot import Spot
from icmref.model.tree import Decision, End
from icmref.support.errors import InputError
from icmref.verify.diagnosis import BOUNTIES_IGNORED
from icmref.verify.faults import OTHER_MODELS
from icmref.verify.showdown_faults import WEIGHTS_IGNORED
from icmref.verify.verdict import Cause

if TYPE_CHECKING:
    from icmref.engine.tree.endings import Valued

WALK_AFTER_FOLD = Cause("walk-after-fold", "fault", "a fold is valued as if the big blind then got a walk")
TIE_AS_HALF_A_WIN = Cause(
    "tie-as-half-a-win", "fault", "a tie is valued as half a win and half a loss, which ICM does not allow"
)
WINS_AND_LOSSES_SWAPPED = Cause(
    "wins-and-losses-swapped", "fault", "a heads-up table is mirrored without swapping wins and losses"
)
OTHER_CARD_REMOVAL = Cause("other-card-removal", "convention", "the other setting of card_removal")
CHIP_EV = Cause("chip-ev", "convention", "the play is the best one for chips, and ignores the payouts")


def _no_overcalls(spot: Spot) -> Spot | None:
    third_can_enter = min(spot.cap, len(spot.stacks)) > 2
    return replace(spot, max_all_in=2) if third_can_enter else None


def _walk_after_fold(spot: Spot) -> Spot | None:
    """Nobody after the deciding seat opens."""
    later_seats = range(spot.decision.seat + 1, len(spot.stacks))
    if spot.decision.bets or not later_seats:
        return None
    folding: dict[Decision | str, Range] = {Decision(seat): NO_HANDS for seat in later_seats}
    return replace(spot, ranges={**spot.ranges, **folding})


def _other_card_removal(spot: Spot) -> Spot | None:
    """Heads-up the two settings are one game, and at more seats the full one is not counted exactly."""
    other = "full" if spot.card_removal == "active" else "active"
    return replace(spot, card_removal=other) if 2 < len(spot.stacks) <= TABLE_HANDS else None


def _without_antes(spot: Spot) -> Spot | None:
    return replace(spot, ante=Fraction(0), bb_ante=Fraction(0)) if spot.ante or spot.bb_ante else None


def _without_other_tables(spot: Spot) -> Spot | None:
    return replace(spot, other_stacks=(), bounties=spot.bounties[: len(spot.stacks)]) if spot.other_stacks else None


def _without_bounties(spot: Spot) -> Spot | None:
    return replace(spot, bounties=()) if any(spot.bounties) else None


def _unweighted(spot: Spot) -> Spot | None:
    """Only for push/fold, since a hand that mixes two bets cannot make both in full."""
    pushes = {key: hands for key, hands in spot.ranges.items() if isinstance(hands, Range)}
    if not spot.is_push_fold or all(hands.scale == 1 for hands in pushes.values()):
        return None
    return replace(spot, ranges={key: Range.of(hands.weights) for key, hands in pushes.items()})


def _other_ante_order(spot: Spot) -> Spot | None:
    other = replace(spot, bb_ante_order="ante first" if spot.bb_ante_order == "blind first" else "blind first")
    return other if other.dead_ante != spot.dead_ante else None


def _whole_chips(spot: Spot) -> Spot | None:
    whole = not any(chips % 1 for chips in (*spot.in_play, *spot.posted, spot.dead_ante))
    return replace(spot, odd_chip="whole") if whole and spot.odd_chip == "split" else None


def _other_model(name: str, spot: Spot) -> Spot | None:
    return spot.under(name) if spot.valuation is ICM and spot.players > 2 else None


# Each gives the spot that the other calculator has really solved, or None where it does not apply.
OTHER_SPOTS: dict[Cause, Callable[[Spot], Spot | None]] = {
    Cause(
        "no-overcalls", "fault", "once two players are all in, the others always fold (max_all_in = 2)"
    ): _no_overcalls,
    WALK_AFTER_FOLD: _walk_after_fold,
    OTHER_CARD_REMOVAL: _other_card_removal,
    Cause("whole-odd-chips", "convention", 'odd chips are not split (odd_chip = "whole")'): _whole_chips,
    Cause("other-ante-order", "convention", "the other setting of bb_ante_order"): _other_ante_order,
    Cause("antes-ignored", "fault", "the antes are left out"): _without_antes,
    Cause("other-tables-ignored", "fault", "the players at other tables are left out"): _without_other_tables,
    BOUNTIES_IGNORED: _without_bounties,
    WEIGHTS_IGNORED: _unweighted,
    **{cause: partial(_other_model, cause.name) for cause in OTHER_MODELS},
}


def _breaks_the_tie(strict: Places, tied: Places) -> bool:
    """Whether the first order has no tie, and puts each player in one of the places that they share in the second."""
    if len(set(strict)) < len(strict):
        return False
    pairs = zip(strict, tied, strict=True)
    return all(shared <= place < shared + tied.count(shared) for place, shared in pairs)


def _tie_as_half_a_win(leaf: Leaf, same_showdown: Sequence[Leaf]) -> list[Leaf]:
    """A sample of many players does not list every order, and a tie that it cannot break stays one."""
    return [other for other in same_showdown if _breaks_the_tie(other.places, leaf.places)] or [leaf]


def with_ties_as_half_wins(spot: Spot, ends: Iterable[End]) -> "Valued":
    """Every ending of these ends, with each tie worth the mean of the orders that break it."""
    from icmref.engine.tree.endings import valued
    from icmref.engine.tree.pots import Ending

    true = valued(spot, ends)
    worth = dict(zip(true.endings, true.equities.values, strict=True))
    equities = []
    for end, places in true.endings:
        without_ties = permutations(range(1, len(places) + 1))
        broken = [worth[Ending(end, order)] for order in without_ties if _breaks_the_tie(order, places)]
        equities.append(np.mean(broken, axis=0))
    return replace(true, equities=replace(true.equities, values=np.array(equities)))


def _mirrored(leaf: Leaf, same_showdown: Sequence[Leaf]) -> list[Leaf]:
    if len(leaf.places) != 2:
        return [leaf]
    return [other for other in same_showdown if other.places == leaf.places[::-1]]


# Each gives the endings of the same showdown whose mean value the other calculator uses for this one.
OTHER_ENDINGS: dict[Cause, Callable[[Leaf, Sequence[Leaf]], list[Leaf]]] = {
    TIE_AS_HALF_A_WIN: _tie_as_half_a_win,
    WINS_AND_LOSSES_SWAPPED: _mirrored,
}


def values(found: PushFold) -> Floats:
    """The values as [hand][action], from the largest bet down, with NaN for a hand that cannot occur."""
    rows = [[hand.actions[action] if hand else np.nan for action in found.actions] for hand in found.hands.values()]
    return np.array(rows, float)


def _revalued(spot: Spot, found: PushFold, endings: Callable[[Leaf, Sequence[Leaf]], list[Leaf]]) -> Floats:
    showdowns: dict[object, list[Leaf]] = {}
    for leaf in found.leaves:
        showdowns.setdefault((leaf.action, leaf.moves), []).append(leaf)
    by_leaf = np.zeros((len(found.leaves), len(found.actions)))
    for at, leaf in enumerate(found.leaves):
        used = endings(leaf, showdowns[leaf.action, leaf.moves])
        by_leaf[at, found.actions.index(leaf.action)] = np.mean(
            [float(each.equities[spot.decision.seat]) for each in used]
        )
    never = np.full(len(found.leaves), np.nan)
    chances = np.array([hand.chances if hand else never for hand in found.hands.values()], float)
    return np.asarray(chances @ by_leaf)


def of_other_endings(spot: Spot, true: PushFold) -> Iterator[tuple[Cause, Floats]]:
    """The hands of `true` as [hand][action], under each fault that values its endings wrongly."""
    return ((cause, _revalued(spot, true, endings)) for cause, endings in OTHER_ENDINGS.items())


def imitations(spot: Spot, true: PushFold, kind: str | None = None) -> Iterator[tuple[Cause, Floats]]:
    """The hands of `true` as [hand][action] under each known fault and convention, or under those of one kind."""
    if kind in (None, "fault"):
        yield from of_other_endings(spot, true)
    if true.accuracy == "sampled" or spot.has_further_hands:
        return  # Each other spot would take as long again.
    for cause, change in OTHER_SPOTS.items():
        other = change(spot) if kind in (None, cause.kind) else None
        if other is not None:
            # The changed spot may need a range that this one does not have.
            with suppress(InputError):
                there = engine.push_fold(other, list(true.hands))
                if there.actions == true.actions:
                    yield cause, values(there)
