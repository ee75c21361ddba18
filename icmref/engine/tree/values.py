"""A decision's values by exact counts: the chance of every ending, times the decider's equity there."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import UNIT_ROUNDOFF, Floats
from icmref.engine.showdowns import counts, enumeration
from icmref.engine.showdowns.tables import TABLE_HANDS
from icmref.engine.tree import counting
from icmref.engine.tree.endings import Valued, valued
from icmref.engine.tree.faced import ratio
from icmref.model.cards import CLASSES
from icmref.model.lines import Line, alike_pieces, hands_that_count, held_by_seat, history, turn_at
from icmref.model.pushfold import NO_HAND, HandValue, PushFold
from icmref.model.ranges import Range
from icmref.model.seats import MAX_SEATS
from icmref.model.spot import Spot
from icmref.support import progress
from icmref.support.errors import InputError

METHOD = "exact counts"
TASK = "Walking the tree"
# Roundings that one line's chance meets: a few dozen for each seat that acts...
_ROUNDINGS_A_LINE = 400
# ...and, in each seat's ratio where three hands count, two sums over the classes and perhaps two twice as long.
_ROUNDINGS_OF_THREE = MAX_SEATS * (6 * len(CLASSES) + 10)


class Walked(NamedTuple):
    """The lines from a spot's decision, and each hand's chance of each of their endings, as [hand][ending].

    A hand whose entry in `occurs` is zero cannot occur at the decision.
    """

    spot: Spot
    lines: Sequence[Line]
    chances: Floats
    occurs: Floats


def is_sampled(spot: Spot, every_line: Sequence[Line]) -> bool:
    """Whether more hands count at once than the exact tables hold."""
    return any(hands_that_count(spot, line) > TABLE_HANDS for line in every_line)


def walk(counter: counting.Counter, spot: Spot, every_line: Sequence[Line]) -> Walked:
    """The chances of the counter's hands, by exact counts."""
    known = held_by_seat(history(spot))
    enumeration.admit(counting.enumeration_seconds(spot, every_line, counter.hands))
    occurs = counter.deals(known)[:, 0]
    if not occurs.any() and known and not counts.in_doubles(tuple(known.values()), spot.dead).any():
        raise InputError(NO_HAND)
    by_line = [counting.line_chances(counter, spot, known, line) for line in progress.tracked(TASK, every_line)]
    return Walked(spot, every_line, np.hstack(by_line), occurs)


def answer(walked: Walked, names: Sequence[str], endings: Valued) -> PushFold:
    """The values that these chances give. It has no notes."""
    spot = walked.spot
    turn = turn_at(spot)
    leaves = endings.leaves(walked.lines)
    equity = np.array([leaf.equities[spot.decision.seat] for leaf in leaves])
    actions = np.array([leaf.action for leaf in leaves])
    worth = np.array([np.where(actions == branch.action, equity, 0) for branch in turn.branches])
    a_line = _ROUNDINGS_A_LINE + (_ROUNDINGS_OF_THREE if len(spot.stacks) > 2 else 0)
    # A seat that acts again adds a ratio of its own.
    turns_a_seat = -(-max(len(line.steps) for line in walked.lines) // MAX_SEATS)
    roundings = a_line * max(1, turns_a_seat) * len(walked.lines) + len(leaves)
    error = endings.equities.error + roundings * UNIT_ROUNDOFF * float(worth.max())
    hands: dict[str, HandValue | None] = dict.fromkeys(names)
    for name, chances, occurs in zip(names, walked.chances, walked.occurs, strict=True):
        if occurs:
            hands[name] = HandValue.of(turn, (worth @ chances).tolist(), chances, error)
    method = f"{METHOD} of deals, with sampled endings" if endings.equities.accuracy == "sampled" else METHOD
    return PushFold(hands, leaves, method, endings.equities.accuracy, error, ())


def counted(spot: Spot, every_line: Sequence[Line], hands: Mapping[str, Range]) -> tuple[PushFold, counting.Counter]:
    """The values of these named hands by exact counts, without notes; and the counter, which may be asked more."""
    pieces = [alike_pieces(spot, every_line, hand) for hand in hands.values()]
    counter = counting.Counter([piece for of_hand in pieces for piece in of_hand], spot.dead)
    walked = walk(counter, spot, every_line)
    if len(counter.hands) > len(hands):
        starts = np.cumsum([0, *map(len, pieces[:-1])])
        occurs = np.add.reduceat(walked.occurs, starts)
        chances = ratio(np.add.reduceat(walked.chances * walked.occurs[:, None], starts), occurs[:, None])
        walked = walked._replace(chances=chances, occurs=occurs)
    return answer(walked, list(hands), valued(spot, (line.end for line in every_line))), counter
