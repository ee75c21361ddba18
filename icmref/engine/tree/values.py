"""A decision's values: the chance of every ending, times the decider's equity there."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import UNIT_ROUNDOFF, Floats
from icmref.engine.showdowns import counts, enumeration
from icmref.engine.showdowns.tables import TABLE_HANDS
from icmref.engine.tree import cap, counting, intervals, sampling
from icmref.engine.tree.endings import Valued, valued
from icmref.model.betting import cap_binds, decisions
from icmref.model.cap import warnings_from_decision, warnings_per_hand
from icmref.model.cards import CLASSES
from icmref.model.conventions import decision_notes
from icmref.model.hands import parse_hands
from icmref.model.lines import Line, history, lines
from icmref.model.pushfold import NO_HAND, HandValue, PushFold, Sample
from icmref.model.ranges import Range
from icmref.model.seats import MAX_SEATS
from icmref.model.spot import Spot
from icmref.model.tree import Decision
from icmref.support import progress
from icmref.support.errors import InputError

_TASK = "Walking the tree"
# Roundings that one line's chance meets: a few dozen for each seat that acts...
_ROUNDINGS_A_LINE = 400
# ...and, in each seat's ratio where three hands count, two sums over the classes and perhaps two twice as long.
_ROUNDINGS_OF_THREE = MAX_SEATS * (6 * len(CLASSES) + 10)


class _Walked(NamedTuple):
    """The lines from a spot's decision, and each hand's chance of each of their endings, as [hand][ending].

    A hand whose entry in `occurs` is zero cannot occur at the decision.
    """

    spot: Spot
    lines: Sequence[Line]
    chances: Floats
    occurs: Floats


class Met(NamedTuple):
    """The values at a decision, and for each class the chance of holding it and meeting the decision."""

    found: PushFold
    reach: Floats


def _counted(counter: counting.Counter, spot: Spot, every_line: Sequence[Line]) -> _Walked:
    known = history(spot)
    enumeration.admit(counting.enumeration_seconds(spot, every_line, counter.hands))
    occurs = counter.deals(known)[:, 0]
    if not occurs.any() and known and not counts.in_doubles(tuple(step.held for step in known), spot.dead).any():
        raise InputError(NO_HAND)
    by_line = [counting.line_chances(counter, spot, known, line) for line in progress.tracked(_TASK, every_line)]
    return _Walked(spot, every_line, np.hstack(by_line), occurs)


def _answer(walked: _Walked, names: Sequence[str], endings: Valued) -> PushFold:
    """The values that these chances give, as if they were counted. It has no notes."""
    spot = walked.spot
    leaves = endings.leaves(walked.lines)
    equity = np.array([leaf.equities[spot.decision.seat] for leaf in leaves])
    after_push = np.array([leaf.push for leaf in leaves])
    worth = np.array([np.where(after_push, equity, 0), np.where(after_push, 0, equity)])
    a_line = _ROUNDINGS_A_LINE + (_ROUNDINGS_OF_THREE if len(spot.stacks) > 2 else 0)
    roundings = a_line * len(walked.lines) + len(leaves)
    error = endings.equities.error + roundings * UNIT_ROUNDOFF * float(worth.max())
    hands: dict[str, HandValue | None] = dict.fromkeys(names)
    for name, chances, occurs in zip(names, walked.chances, walked.occurs, strict=True):
        if occurs:
            push, fold = (worth @ chances).tolist()
            hands[name] = HandValue(push, fold, chances, error)
    return PushFold(hands, leaves, "exact counts", endings.equities.accuracy, error, ())


def _with_intervals(spot: Spot, found: PushFold, samples: int) -> PushFold:
    """The values of a sample, with its interval added to their errors."""
    occurring = {name: value for name, value in found.hands.items() if value}
    together = intervals.half_widths(spot, found, samples, len(occurring))
    # A hand's own interval is as wide as it is in a whole grid, however few hands were asked for.
    each = intervals.half_widths(spot, found, samples, len(CLASSES))
    widened = {name: replace(value, error=value.error + each[name]) for name, value in occurring.items()}
    error = found.error + max(together.values(), default=0)
    hands = {**found.hands, **widened}
    sample = Sample(deals=samples, leaf_error=found.error)
    return replace(found, hands=hands, method="sampling", accuracy="sampled", error=error, sample=sample)


def _counter_of_classes(spot: Spot) -> counting.Counter:
    return counting.Counter(list(parse_hands(None).values()), spot.dead)


def _cap_warnings(counter: counting.Counter, walked: _Walked, found: PushFold) -> list[str]:
    """The warning on the cap, per hand dealt where the ranges tell that. None where the cap cannot touch these values.

    The counter's hands are those of `found`.
    """
    spot = walked.spot
    if not any(cap_binds(spot, line.end.players) for line in walked.lines):
        return []
    if not cap.has_whole_strategy(spot):
        return warnings_from_decision(spot, found)
    if list(found.hands) != list(CLASSES):
        counter = _counter_of_classes(spot)
    return warnings_per_hand(spot, cap.chance_per_hand(counter, spot))


def _with_notes(counter: counting.Counter, walked: _Walked, found: PushFold) -> PushFold:
    conventions = decision_notes(walked.spot, walked.lines, found.leaves)
    return replace(found, notes=[*conventions, *_cap_warnings(counter, walked, found)])


def is_sampled(spot: Spot) -> bool:
    """Whether more hands count at once than the exact tables hold."""
    return spot.card_removal == "full" and len(spot.stacks) > TABLE_HANDS


def at_decision(spot: Spot, hands: Mapping[str, Range], samples: int, seed: int) -> PushFold:
    """The values of these named hands at the spot's decision."""
    every_line = lines(spot)
    asked = list(hands.values())
    counter = counting.Counter(asked, spot.dead)
    if is_sampled(spot):
        tallies = sampling.tallies(spot, every_line, asked, samples, seed)
        walked = _Walked(spot, every_line, tallies / samples, tallies.sum(axis=1).astype(np.float64))
    else:
        walked = _counted(counter, spot, every_line)
    found = _answer(walked, list(hands), valued(spot, (line.end for line in every_line)))
    if is_sampled(spot):
        found = _with_intervals(spot, found, samples)
    return _with_notes(counter, walked, found)


def at_every_decision(spot: Spot) -> dict[Decision, Met]:
    """The values of all classes at each decision that the spot's ranges reach. The first holds the notes for all."""
    counter = _counter_of_classes(spot)
    every = []
    for decision in progress.tracked(_TASK, decisions(spot)):
        here = replace(spot, decision=decision)
        reach = counting.reach(counter, here)
        if reach.any():
            every_line = lines(here)
            known = history(here)
            by_line = [counting.line_chances(counter, here, known, line) for line in every_line]
            every.append(_Walked(here, every_line, np.hstack(by_line), reach))
    endings = valued(spot, (line.end for walked in every for line in walked.lines))
    met: dict[Decision, Met] = {}
    for walked in every:
        found = _answer(walked, CLASSES, endings)
        met[walked.spot.decision] = Met(found if met else _with_notes(counter, walked, found), walked.occurs)
    return met
