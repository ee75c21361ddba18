"""The values at every decision of a hand, by exact counts, for a strategy that the spot's ranges give in full."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.showdowns.classes import frequencies
from icmref.engine.showdowns.tables import TABLE_HANDS
from icmref.engine.tree import counting, values
from icmref.engine.tree.decision import at_decision, with_notes
from icmref.engine.tree.endings import Valued, Valuing, endings_of, valued
from icmref.engine.tree.faced import Faced
from icmref.model.answer import Accuracy
from icmref.model.betting import first_decision
from icmref.model.cards import CLASSES
from icmref.model.hands import parse_hands
from icmref.model.lines import decisions_met, lines, step_of, turn_at
from icmref.model.pushfold import PushFold
from icmref.model.spot import Spot
from icmref.model.tree import Decision
from icmref.support import progress

# Enough deals to meet whatever a note is about.
_DEALS_FOR_NOTES = 10_000


class Met(NamedTuple):
    """The values at a decision, and the same as an audit takes them. `spreads` are the brackets', as [leaf][seat]."""

    found: PushFold
    faced: Faced
    spreads: Floats


class Whole(NamedTuple):
    """What each seat faces, every seat's equity, and the errors of any value and of any equity."""

    faced: Sequence[Sequence[Faced]]
    equities: Floats
    value_error: float
    equity_error: float
    notes: Sequence[str]
    method: str
    accuracy: Accuracy


def is_sampled(spot: Spot) -> bool:
    """Whether at some decision more hands count at once than the exact tables hold."""
    if len(spot.stacks) <= TABLE_HANDS:
        return False
    if spot.card_removal == "full" or spot.cap <= TABLE_HANDS:
        return spot.card_removal == "full"
    at_each = (replace(spot, decision=decision) for decision in decisions_met(spot))
    return any(values.is_sampled(here, lines(here)) for here in at_each)


def _met(walked: values.Walked, found: PushFold, endings: Valued) -> Met:
    turn = turn_at(walked.spot)
    worth = np.zeros((len(turn.branches), len(CLASSES)))
    for hand, value in enumerate(found.hands.values()):
        if value:
            worth[:, hand] = [value.actions[branch.action] for branch in turn.branches]
    settled = np.zeros(len(walked.spot.stacks))
    spreads = np.array(
        [endings.spreads.get(line.end, settled) for line in walked.lines for _ in endings_of([line.end])]
    )
    actions = np.array([leaf.action for leaf in found.leaves])
    own = spreads[:, turn.decision.seat]
    spread = np.array([walked.chances @ np.where(actions == branch.action, own, 0) for branch in turn.branches])
    reach = walked.occurs
    return Met(found, Faced(turn, reach[None], (worth * reach)[None], (spread * reach)[None]), spreads)


def at_every_decision(
    spot: Spot, among: Sequence[Decision] | None = None, valuing: Valuing = valued
) -> dict[Decision, Met]:
    """The values of all classes at each decision that the others' ranges reach. The first holds the notes for all.

    With `among`, only those decisions are valued.
    """
    counter = counting.Counter(list(parse_hands(None).values()), spot.dead)
    first = first_decision(spot)
    every = []
    wanted = decisions_met(spot) if among is None else among
    for decision in progress.tracked(values.TASK, sorted(wanted, key=lambda each: each != first)):
        here = replace(spot, decision=decision)
        reach = counting.reach(counter, here)
        if reach.any():
            with progress.quietly():
                every.append(values.walk(counter, here, lines(here))._replace(occurs=reach))
    endings = valuing(spot, (line.end for walked in every for line in walked.lines))
    met: dict[Decision, Met] = {}
    for walked in every:
        found = values.answer(walked, CLASSES, endings)
        if not met:
            found = with_notes(walked.spot, walked.lines, found, counter)
        met[walked.spot.decision] = _met(walked, found, endings)
    return met


def within_budget(spot: Spot, wanted: Sequence[Decision], endings: int) -> list[Decision]:
    """Those of the decisions, taken in turn, whose trees have at most so many endings together."""
    chosen = []
    for decision in wanted:
        size = sum(len(endings_of([line.end])) for line in lines(replace(spot, decision=decision)))
        if size <= endings:
            chosen.append(decision)
            endings -= size
    return chosen


def _equities(spot: Spot, met: Met) -> tuple[Floats, float]:
    """Every seat's equity and its error, from the first decision, which sees the whole hand."""
    turn = met.faced.turn
    leaves = met.found.leaves
    played = {branch.action: frequencies(step_of(spot, turn, branch).held) for branch in turn.branches}
    takes_action = np.array([played[leaf.action] for leaf in leaves]).T
    never_dealt = np.zeros(len(leaves))
    given_action = np.array([value.chances if value else never_dealt for value in met.found.hands.values()], float)
    worth = np.array([leaf.equities for leaf in leaves], float)
    # The decision's error is in proportion to the decider's largest equity, and another seat's may be larger.
    largest_over_own = worth.max() / (worth[:, turn.decision.seat].max() or 1)
    of_leaves = met.faced.reach[0] @ (given_action * takes_action)
    left_out = of_leaves @ met.spreads
    return of_leaves @ worth, 2 * met.found.error * float(largest_over_own) + float(left_out.max())


def counted(spot: Spot, valuing: Valuing = valued) -> Whole:
    """All that an audit needs."""
    every = list(at_every_decision(spot, valuing=valuing).values())
    first = every[0].found
    equities, equity_error = _equities(spot, every[0])
    return Whole(
        faced=[
            [met.faced for met in every if met.faced.turn.decision.seat == seat] for seat in range(len(spot.stacks))
        ],
        equities=equities,
        value_error=max(met.found.error for met in every),
        equity_error=equity_error,
        notes=first.notes,
        method=first.method,
        accuracy=first.accuracy,
    )


def notes(spot: Spot, seed: int) -> Sequence[str]:
    """The notes for a hand that is sampled: those of its first decision, which sees all of it."""
    with progress.quietly():
        return at_decision(
            replace(spot, decision=first_decision(spot)), parse_hands(None), _DEALS_FOR_NOTES, seed
        ).notes
