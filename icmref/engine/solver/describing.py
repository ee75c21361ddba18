"""A solver's arrays as the words of an answer: decisions, actions and hands by name, and the notes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.solver.choices import Choices
from icmref.model.cap import warnings_per_hand
from icmref.model.cards import CLASSES
from icmref.model.conventions import Events, conventions
from icmref.model.equilibrium import Strategy
from icmref.model.lines import COUNTED_HANDS
from icmref.model.notes import WarningNote
from icmref.model.plays import actions_of
from icmref.model.showdown import Places
from icmref.model.spot import Spot, looked_up
from icmref.model.strategy import has_a_free_decision
from icmref.model.tree import PUSH, Decision

# A decision or a hand that is met less often than this is, within rounding, never met.
_NEVER = 1e-12

TOLERANCE_TOO_WIDE = WarningNote(
    "any play would meet that tolerance, which is all that can be won, so the default is used"
)
MODEL_TOO_ROUGH = WarningNote("the model's own error is above the tolerance, so this solves only its estimated values")

ByHand = Mapping[str, float | None]


@dataclass
class Described:
    """The fields of an Equilibrium that go by decision. `pushes` is its `strategy`."""

    pushes: dict[str, Mapping[str, float]] = field(default_factory=dict)
    actions: dict[str, Strategy] = field(default_factory=dict)
    values: dict[str, Mapping[str, ByHand]] = field(default_factory=dict)
    advantages: dict[str, ByHand] = field(default_factory=dict)
    reach: dict[str, float] = field(default_factory=dict)

    @property
    def all_are_met(self) -> bool:
        """Whether the other seats bring every hand to every decision."""
        return not any(None in by_hand.values() for by_action in self.values.values() for by_hand in by_action.values())


def _where_met(values: Floats, reach: Floats) -> ByHand:
    """One action's values, with None for a hand that the other seats never bring to its decision."""
    total = reach.sum()
    if total <= _NEVER:
        return dict.fromkeys(CLASSES)
    is_met = (reach > _NEVER * total).tolist()
    return {hand: value if met else None for hand, value, met in zip(CLASSES, values.tolist(), is_met, strict=True)}


class Met(NamedTuple):
    """What each branch of a decision gains over the last, as [branch][hand].

    `reach` is each hand's chance of being held while the other seats bring play there.
    """

    gains: Floats
    reach: Floats


def described(spot: Spot, choices: Choices, strategy: Floats, advantage: Floats, reach: Floats) -> Described:
    """A strategy, from an evaluation's arrays as [choice][hand]."""
    met = {}
    for turn in choices.turns:
        gains = choices.over_stopping_first(strategy, advantage, turn)
        met[turn.decision] = Met(gains, reach[choices.rows(turn).start])
    return described_by_decision(spot, choices, strategy, met)


def described_by_decision(spot: Spot, choices: Choices, strategy: Floats, met: Mapping[Decision, Met]) -> Described:
    """A strategy, from what is known of each decision that is met."""
    found = Described()
    own_reach = choices.ranges(strategy)[choices.before]
    for turn in choices.turns:
        name = spot.name(turn.decision)
        frequencies = choices.frequencies(strategy, turn).tolist()
        never_met = Met(np.zeros((len(turn.branches), len(CLASSES))), np.zeros(len(CLASSES)))
        gains, reach = met.get(turn.decision, never_met)
        actions = {}
        values = {}
        for branch, often, gain in zip(turn.branches, frequencies, gains, strict=True):
            actions[branch.plain_name] = dict(zip(CLASSES, often, strict=True))
            values[branch.plain_name] = _where_met(gain, reach)
        found.actions[name] = actions
        found.values[name] = values
        found.pushes[name] = actions.get(PUSH, dict.fromkeys(CLASSES, 0.0))
        found.advantages[name] = values.get(PUSH, dict.fromkeys(CLASSES))
        how_often = float((reach * own_reach[choices.rows(turn).start]).sum())
        found.reach[name] = how_often if how_often > _NEVER else 0.0
    return found


class HowOften(NamedTuple):
    """The chances that the cap folds a seat by force, and that a flop is checked down."""

    capped: float
    checked_down: float


def _on_ranges(spot: Spot) -> Iterator[str]:
    unlocked = [play for key, play in spot.ranges.items() if looked_up(spot.locks, key) is None]
    if unlocked and spot.is_push_fold:
        yield "the spot's ranges are not used; lock a decision to hold it to one"
    elif any(hands.weights for play in unlocked for hands in actions_of(play).values()):
        yield "the spot's ranges say only which actions there are; lock a decision to hold it to one"
    if spot.locks:
        yield "a locked decision is held to its range, and counts for nothing in the exploitability"


def notes_on(
    spot: Spot,
    play: Described,
    results: Sequence[tuple[Places, Sequence[Fraction]]],
    how_often: HowOften,
    on_tolerance: Iterable[str],
) -> Iterator[str]:
    """The notes of an equilibrium. `results` holds the places and the stacks of its endings."""
    seats = len(spot.stacks)
    three_way_after_a_fold = seats > COUNTED_HANDS and spot.cap == COUNTED_HANDS
    events = Events.of(results, cap=seats > spot.cap, three_way_after_a_fold=three_way_after_a_fold)
    # The ranges of push/fold play no part, and neither do their notes.
    yield from conventions(replace(spot, ranges={}) if spot.is_push_fold else spot, events)
    yield from warnings_per_hand(spot, how_often.capped)
    if how_often.checked_down > _NEVER:
        share = f"{how_often.checked_down:.1%}" if how_often.checked_down >= 0.0005 else "under 0.1%"
        yield f"{share} of hands reach a flop with chips behind, and are checked down"
    yield from _on_ranges(spot)
    if not play.actions:
        yield "nobody has a decision in this hand"
    elif not has_a_free_decision(spot):
        yield "every decision is locked, so there is nothing to solve"
    if not play.all_are_met:
        yield "some decisions or hands are never met; what they play changes no equity, and other play may do as well"
    yield from on_tolerance
    if seats > 2:
        yield "with three or more seats there may be other equilibria"
    elif spot.other_stacks and not spot.is_push_fold:
        yield "the other tables gain what these two seats lose, so there may be other equilibria, with other values"
