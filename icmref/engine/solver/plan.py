"""The betting tree as arrays: for each seat, which counts give every chance and every showdown that it sees.

A plan depends on the shape of the tree alone, so one serves many spots.

A *range* is a row of 169 frequencies: first each decision's, then what each decision folds, and last any two cards.
A *pair* is two ranges that are dealt beside the hand of the seat that is looking.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Integers
from icmref.engine.showdowns import orders
from icmref.engine.showdowns.tables import TABLE_HANDS
from icmref.model.betting import decisions, tree_of
from icmref.model.spot import Spot
from icmref.model.tree import FOLD, PUSH, Decision, End, Node, Turn

ORDERS = len(orders.orders(TABLE_HANDS))

# The kinds of source in which a seat finds the chance of a push, or the value of an end:
OWN = 0  # The decision is its own.
CONSTANT = 1  # One player is left, so the cards do not matter.
ONE = 2  # One range beside its hand.
PAIR = 3  # A pair beside its hand.
WITHOUT_HAND = 4  # A pair and a third range, which takes the place of its folded hand.

# What an end has in place of a decision, a seat and children.
NONE = -1

# The seats whose hands count, each with its range.
_Seen = dict[int, int]


class Plan(NamedTuple):
    """The nodes are the choices and the ends, each before its children."""

    decision: Integers  # [node]: its number, which is also that of its range.
    seat: Integers  # [node]: whose decision it is.
    after_fold: Integers  # [node]
    after_push: Integers  # [node]
    kind: Integers  # [looking seat][node]: that of its source.
    source: Integers  # [looking seat][node]: the range or the pair.
    third: Integers  # [looking seat][node]: the third range.
    endings: Integers  # [looking seat][node][order of the source's hands]: the ending's number.
    pairs: Integers  # [pair]: its two ranges.
    singles: Integers  # The ranges that are dealt alone beside a hand.
    witness: int  # The seat whose view gives everyone's equity.


class _Source(NamedTuple):
    kind: int
    source: int = 0
    third: int = 0


@dataclass
class _Node:
    sources: list[_Source]  # For each looking seat.
    endings: Integers
    decision: int = NONE
    seat: int = NONE
    after_fold: int = NONE
    after_push: int = NONE


class _Builder:
    def __init__(self, every_decision: tuple[Decision, ...], seats: int, full_removal: bool) -> None:
        self._number = {decision: at for at, decision in enumerate(every_decision)}
        self._seats = range(seats)
        self._full_removal = full_removal
        self._endings_so_far = 0
        self.any_two = 2 * len(every_decision)
        self.nodes: list[_Node] = []
        self.ends: list[End] = []
        self.pairs: dict[tuple[int, ...], int] = {}

    def _source(self, ranges: list[int]) -> _Source:
        """Where a seat finds the counts for these ranges of other seats."""
        if len(ranges) == 1:
            return _Source(ONE, ranges[0])
        pair = self.pairs.setdefault(tuple(ranges[:2]), len(self.pairs))
        return _Source(PAIR, pair) if len(ranges) == 2 else _Source(WITHOUT_HAND, pair, ranges[2])

    def _add_end(self, end: End, seen: _Seen) -> None:
        seen = seen | {seat: self.any_two for seat in end.players if seat not in seen}
        node = _Node([], np.full((len(self._seats), ORDERS), self._endings_so_far))
        for looking in self._seats:
            if len(end.players) == 1:
                node.sources.append(_Source(CONSTANT))
                continue
            others = [seat for seat in seen if seat != looking]
            node.sources.append(self._source([seen[seat] for seat in others]))
            dealt = [others[2], *others[:2]] if len(others) == TABLE_HANDS else [looking, *others]
            among_players = orders.view(len(dealt), tuple(dealt.index(seat) for seat in end.players))
            node.endings[looking, : len(among_players)] += among_players
        self.nodes.append(node)
        self.ends.append(end)
        self._endings_so_far += len(orders.orders(len(end.players)))

    def _add_choice(self, turn: Turn, seen: _Seen) -> None:
        own = self._number[turn.decision]
        seat = turn.decision.seat
        node = _Node([], np.zeros((len(self._seats), ORDERS), np.int64), own, seat)
        for looking in self._seats:
            others = [held for other, held in seen.items() if other != looking]
            node.sources.append(_Source(OWN, own) if looking == seat else self._source([*others, own]))
        self.nodes.append(node)
        folded = len(self._number) + own
        node.after_fold = self.add(turn.after(FOLD), seen | {seat: folded} if self._full_removal else seen)
        node.after_push = self.add(turn.after(PUSH), seen | {seat: own})

    def add(self, tree: Node, seen: _Seen) -> int:
        """Add this part of the tree, and return the number of its first node. A turn without a choice gets none."""
        while isinstance(tree, Turn) and not tree.is_choice:
            tree = tree.branches[0].node
        number = len(self.nodes)
        if isinstance(tree, End):
            self._add_end(tree, seen)
        else:
            self._add_choice(tree, seen)
        return number


@lru_cache(maxsize=256)
def _plan(
    tree: Node, every_decision: tuple[Decision, ...], seats: int, forced: tuple[int, ...], full_removal: bool
) -> tuple[Plan, list[End]]:
    builder = _Builder(every_decision, seats, full_removal)
    builder.add(tree, dict.fromkeys(forced, builder.any_two))
    nodes = builder.nodes
    by_node = np.array([node.sources for node in nodes], np.int64)
    kind, source, third = np.ascontiguousarray(by_node.transpose(2, 1, 0))
    pairs = np.array(list(builder.pairs), np.int64).reshape(-1, 2)
    plan = Plan(
        decision=np.array([node.decision for node in nodes], np.int64),
        seat=np.array([node.seat for node in nodes], np.int64),
        after_fold=np.array([node.after_fold for node in nodes], np.int64),
        after_push=np.array([node.after_push for node in nodes], np.int64),
        kind=kind,
        source=source,
        third=third,
        endings=np.stack([node.endings for node in nodes], axis=1).astype(np.int64),
        pairs=pairs,
        singles=np.union1d(source[kind == ONE], pairs.ravel()),
        witness=every_decision[0].seat if every_decision else 0,
    )
    return plan, builder.ends


def plan_of(spot: Spot) -> tuple[Plan, list[End]]:
    """The spot's plan, and the ends whose endings it numbers."""
    return _plan(tree_of(spot), tuple(decisions(spot)), len(spot.stacks), spot.forced, spot.card_removal == "full")
