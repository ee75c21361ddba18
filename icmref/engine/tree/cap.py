"""How often the cap on all-ins folds a seat by force, per hand dealt. docs/conventions.md, "The cap on all-ins"."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.showdowns.classes import frequencies
from icmref.engine.showdowns.deck import CLASS_SIZES
from icmref.engine.tree import counting, values
from icmref.model.betting import cap_binds, first_decision
from icmref.model.cap import binds_at, warnings_from_decision, warnings_per_hand
from icmref.model.cards import CLASSES
from icmref.model.hands import parse_hands
from icmref.model.lines import Line, held_by_seat, history, lines, step_of, turn_at
from icmref.model.pushfold import PushFold
from icmref.model.spot import Spot
from icmref.model.strategy import with_strategy
from icmref.support import progress
from icmref.support.errors import InputError

# For each hand. Over all 169 that is enough for the tenth of a percent that the warning shows.
_DEALS = 50_000


def _with_whole_strategy(spot: Spot) -> Spot | None:
    """The spot at its first decision, if its ranges say how the whole hand is played in a form that an audit takes."""
    try:
        first = replace(with_strategy(spot, None), decision=first_decision(spot))
        first.needed_play(first.decision)
        lines(first)
    except InputError:
        return None
    return first


def _given_each_action(first: Spot, counter: counting.Counter | None) -> dict[str, Floats]:
    """For each action at the first decision, each class's chance that the cap then binds."""
    every_line = lines(first)
    chances = {branch.action: np.zeros(len(CLASSES)) for branch in turn_at(first).branches}
    if values.is_sampled(first, every_line):
        from icmref.engine.sampler import decision as sampled

        found = sampled.at_decision(first, every_line, parse_hands(None), _DEALS, seed=0)
        by_leaf = np.array([value.chances for value in found.hands.values() if value]).T
        for leaf, of_leaf in zip(found.leaves, by_leaf, strict=True):
            chances[leaf.action] += of_leaf if binds_at(first, leaf) else 0
        return chances
    counter = counter or counting.Counter(list(parse_hands(None).values()), ())
    known = held_by_seat(history(first))
    for line in every_line:
        if cap_binds(first, line.end.entered):
            chances[line.action] += counting.line_chances(counter, first, known, line).sum(axis=1)
    return chances


def _chance_per_hand(first: Spot, counter: counting.Counter | None) -> float:
    """The chance that the cap binds, in the view of the first seat to decide. A counter's hands are the 169 classes."""
    turn = turn_at(first)
    with progress.quietly():
        given_action = _given_each_action(first, counter)
    by_class = sum(
        frequencies(step_of(first, turn, branch).held) * given_action[branch.action] for branch in turn.branches
    )
    return float(np.average(by_class, weights=CLASS_SIZES))


def warnings(spot: Spot, every_line: Sequence[Line], found: PushFold, counter: counting.Counter | None) -> list[str]:
    """The warning on the cap, per hand dealt where the ranges tell that. None if it cannot touch these values."""
    if not any(cap_binds(spot, line.end.entered) for line in every_line):
        return []
    first = _with_whole_strategy(spot)
    if first is None:
        return warnings_from_decision(spot, found)
    return warnings_per_hand(spot, _chance_per_hand(first, counter if list(found.hands) == list(CLASSES) else None))
