"""A hand's tree as arrays: for each seat, which counts give every chance and every showdown that it sees.

A plan depends on the shape of the tree alone, so one serves many spots.

A *range* is a row of 169 frequencies: first each decision's, then what each decision folds, and last any two cards.
A *pair* is two ranges that are dealt beside the hand of the seat that is looking.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Integers
from icmref.engine.showdowns import orders
from icmref.model.lines import turn
from icmref.model.spot import MAX_ALL_IN, Decision, Spot

# The seats that are all in at the end, or else a decision with the trees after a fold and after a push.
Tree = tuple[int, ...] | tuple[Decision, "Tree", "Tree"]
# The seats whose hands count, each with its range.
_Seen = dict[int, int]

# Where a seat finds the chance of another's push, or the value of a leaf.
OWN, CONSTANT, ONE, PAIR, WITHOUT_HAND = range(5)
ORDERS = 13


class Plan(NamedTuple):
    """Nodes come before their children."""

    nodes: Integers  # [node]: its decision or -1 at a leaf, the seat, and the nodes after a fold and after a push.
    sources: Integers  # [seat][node]: one of the kinds above, a range or a pair, and a further range.
    endings: Integers  # [seat][node][order of the source's hands]: the ending.
    pairs: Integers  # [pair]: two ranges.
    singles: Integers  # The ranges that are dealt alone beside a hand.
    witness: int  # The seat whose view gives everyone's equity.


def tree_of(spot: Spot, seat: int = 0, all_in: tuple[int, ...] = ()) -> Tree:
    """The hand from this seat's turn on. A seat without a choice has no node."""
    if seat == len(spot.stacks):
        return tuple(sorted(all_in + spot.forced))
    kind = turn(spot, (seat, all_in))
    if kind == "chooses":
        return (seat, all_in), tree_of(spot, seat + 1, all_in), tree_of(spot, seat + 1, (*all_in, seat))
    return tree_of(spot, seat + 1, (*all_in, seat) if kind == "covered" else all_in)


class _Builder:
    def __init__(self, decisions: tuple[Decision, ...], seats: int, full: bool) -> None:
        self.number, self.seats, self.full = {decision: at for at, decision in enumerate(decisions)}, seats, full
        self.any_two, self.count = 2 * len(decisions), 0
        self.nodes: list[list[int]] = []
        self.sources: list[list[tuple[int, int, int]]] = []
        self.endings: list[Integers] = []
        self.showdowns: list[tuple[int, ...]] = []
        self.pairs: dict[tuple[int, ...], int] = {}

    def _source(self, ranges: list[int]) -> tuple[int, int, int]:
        """At most three hands count at once, so a third range takes the place of the seat's own hand."""
        if len(ranges) == 1:
            return ONE, ranges[0], 0
        pair = self.pairs.setdefault(tuple(ranges[:2]), len(self.pairs))
        return (PAIR, pair, 0) if len(ranges) == 2 else (WITHOUT_HAND, pair, ranges[2])

    def _leaf(self, node: int, all_in: tuple[int, ...], seen: _Seen) -> None:
        seen = seen | {seat: self.any_two for seat in all_in if seat not in seen}
        self.endings[node][:] = self.count
        for hero in range(self.seats):
            others = [seat for seat in seen if seat != hero]
            if len(all_in) == 1:
                self.sources[node].append((CONSTANT, 0, 0))
                continue
            self.sources[node].append(self._source([seen[seat] for seat in others]))
            dealt = [others[2], *others[:2]] if len(others) == MAX_ALL_IN else [hero, *others]
            view = orders.view(len(dealt), tuple(map(dealt.index, all_in)))
            self.endings[node][hero, : len(view)] += view
        self.showdowns.append(all_in)
        self.count += len(orders.orders(len(all_in)))

    def add(self, tree: Tree, seen: _Seen) -> int:
        node = len(self.nodes)
        self.nodes.append([-1, -1, -1, -1])
        self.sources.append([])
        self.endings.append(np.zeros((self.seats, ORDERS), np.int64))
        match tree:
            case (tuple() as decision, tuple() as after_fold, tuple() as after_push):
                own, seat = self.number[decision], decision[0]
                for hero in range(self.seats):
                    ranges = [*(held for other, held in seen.items() if other != hero), own]
                    self.sources[node].append((OWN, own, 0) if hero == seat else self._source(ranges))
                folded = seen | {seat: len(self.number) + own} if self.full else seen
                self.nodes[node] = [own, seat, self.add(after_fold, folded), self.add(after_push, seen | {seat: own})]
            case _:
                self._leaf(node, tree, seen)
        return node


@lru_cache(maxsize=256)
def plan_of(
    tree: Tree, decisions: tuple[Decision, ...], seats: int, forced: tuple[int, ...], full: bool
) -> tuple[Plan, list[tuple[int, ...]]]:
    """The plan, and the sets of all-in seats whose endings it numbers."""
    builder = _Builder(decisions, seats, full)
    builder.add(tree, dict.fromkeys(forced, builder.any_two))
    sources, pairs = np.array(builder.sources).swapaxes(0, 1), np.array(list(builder.pairs), np.int64).reshape(-1, 2)
    singles = np.union1d(sources[sources[:, :, 0] == ONE][:, 1], pairs.ravel())
    plan = Plan(
        np.array(builder.nodes, np.int64),
        np.ascontiguousarray(sources, np.int64),
        np.ascontiguousarray(np.array(builder.endings).swapaxes(0, 1)),
        pairs,
        singles.astype(np.int64),
        decisions[0][0] if decisions else 0,
    )
    return plan, builder.showdowns
