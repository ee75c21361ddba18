"""The warning that the cap on all-ins binds often. docs/conventions.md, "The cap on all-ins"."""

from typing import NamedTuple

from icmref.model.betting import cap_binds
from icmref.model.notes import WarningNote
from icmref.model.plays import action_phrase
from icmref.model.pushfold import Leaf, PushFold
from icmref.model.spot import Spot
from icmref.model.tree import FOLD

# Where the cap binds in more hands than this, the game that is solved is too far from the real one to pass as a note.
_OFTEN = 0.01


class _Binding(NamedTuple):
    """The chance that the cap binds after the decider takes one action with one hand."""

    chance: float
    hand: str
    action: str


def _warning(spot: Spot, how_often: str) -> WarningNote:
    return WarningNote(f"the cap of {spot.cap} all-ins folds a seat by force in {how_often}")


def warnings_per_hand(spot: Spot, chance: float) -> list[str]:
    """The warning, if one is due, where the cap binds with this chance in each hand that is dealt."""
    if chance <= _OFTEN:
        return []
    return [_warning(spot, f"{chance:.1%} of hands dealt, where a real player could call")]


def binds_at(spot: Spot, leaf: Leaf) -> bool:
    """Whether the cap folds a seat on the way from the spot's decision to this ending."""
    entered = {*leaf.all_in, *(bet.seat for bet in spot.decision.bets), *(move.seat for move in leaf.moves)}
    return cap_binds(spot, entered if leaf.action == FOLD else entered | {spot.decision.seat})


def _likeliest_binding(spot: Spot, found: PushFold) -> _Binding | None:
    """The hand and the action after which the cap binds most often. None if no hand can occur."""
    capped = [position for position, leaf in enumerate(found.leaves) if binds_at(spot, leaf)]
    bindings = []
    for action in found.actions:
        after_action = [position for position in capped if found.leaves[position].action == action]
        for hand, value in found.hands.items():
            if value is not None:
                chance = sum(float(value.chances[position]) for position in after_action)
                bindings.append(_Binding(chance, hand, action))
    # Rounded, so that hands which tie are named in their order, and not by the last bits of a sum.
    return max(bindings, key=lambda binding: round(binding.chance, 9), default=None)


def warnings_from_decision(spot: Spot, found: PushFold) -> list[str]:
    """The warning, if one is due, where all that is known is how play goes on from the spot's decision."""
    worst = _likeliest_binding(spot, found)
    if worst is None or worst.chance <= _OFTEN:
        return []
    # The fewest deals that are ever sampled still support a whole percent.
    share = f"about {worst.chance:.0%}" if found.sample else f"{worst.chance:.1%}"
    action = f"{action_phrase(worst.action)} here with"
    decider = spot.seats[spot.decision.seat]
    hands = f"the hands in which {decider} {action} {worst.hand}"
    return [_warning(spot, f"{share} of {hands}, the most for any hand and action that is valued")]
