"""How often the cap on all-ins folds a seat by force, per hand dealt. docs/conventions.md, "The cap on all-ins"."""

from dataclasses import replace

import numpy as np

from icmref.engine.tree import counting
from icmref.model.betting import cap_binds, decisions
from icmref.model.lines import history, lines
from icmref.model.spot import Spot
from icmref.model.strategy import with_strategy
from icmref.model.tree import PUSH
from icmref.support.errors import InputError


def _at_first_decision(spot: Spot) -> Spot:
    return replace(spot, decision=decisions(spot)[0])


def has_whole_strategy(spot: Spot) -> bool:
    """Whether the spot's ranges say how the whole hand is played, in a form that an audit takes."""
    try:
        first = _at_first_decision(with_strategy(spot, None))
        first.range_for(first.decision)
        lines(first)
    except InputError:
        return False
    return True


def chance_per_hand(counter: counting.Counter, spot: Spot) -> float:
    """The chance that the cap binds under the spot's whole strategy. The counter's hands are the 169 classes.

    Like the equities, it is in the view of the first seat to decide.
    """
    first = _at_first_decision(spot)
    known = history(first)
    holds = counting.reach(counter, first)
    pushes = np.array(list(first.range_for(first.decision).frequencies().values()), float)
    chance = 0.0
    for line in lines(first):
        if cap_binds(first, line.end.players):
            takes_action = pushes if line.action == PUSH else 1 - pushes
            given_action = counting.line_chances(counter, first, known, line).sum(axis=1)
            chance += float(holds @ (takes_action * given_action))
    return chance
