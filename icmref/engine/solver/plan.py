"""The betting tree as arrays: for each seat, which counts give every chance and every showdown that it sees.

A plan depends on the shape of the tree alone, so one serves many spots.

choices.py defines a *choice* and a *range*. A *pair* is two ranges that are dealt beside the hand of the seat that is
looking.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Flags, Integers
from icmref.engine.showdowns import orders
from icmref.engine.showdowns.tables import TABLE_HANDS
from icmref.engine.solver.choices import Choices
from icmref.model.betting import tree_of
from icmref.model.spot import Spot
from icmref.model.tree import End, Node, Turn, next_choice_or_end

ORDERS = len(orders.orders(TABLE_HANDS))

# The kinds of source in which a seat finds the chance that another goes on, or the value of an end:
OWN = 0  # The choice is its own.
CONSTANT = 1  # One player is left, so the cards do not matter.
ONE = 2  # One range beside its hand.
PAIR = 3  # A pair beside its hand.
WITHOUT_HAND = 4  # A pair and a third range, which takes the place of its folded hand.

# What an end has in place of a choice, a seat and children.
NONE = -1

# The seats whose hands count, each with its range.
_Seen = dict[int, int]


class Plan(NamedTuple):
    """The nodes are the choices and the ends, each before its children."""

    choice: Integers  # [node]: its number, which is also that of the range that goes on.
    seat: Integers  # [node]: whose choice it is.
    after_stopping: Integers  # [node]
    after_going_on: Integers  # [node]
    before: Integers  # [choice]: the range with which its seat comes to it.
    first_choice: Integers  # [seat]: where its choices start, and then the count of all.
    leads_to_own: Flags  # [looking seat][node]: whether a choice of that seat comes after the node.
    follows_own: Flags  # [looking seat][node]: whether one comes before it.
    kind: Integers  # [looking seat][node]: that of its source.
    source: Integers  # [looking seat][node]: the range or the pair.
    third: Integers  # [looking seat][node]: the third range.
    stopping_pair: Integers  # [looking seat][node]: at a seat's later choice, the pair that has the range that stops.
    endings: Integers  # [looking seat][node][order of the source's hands]: the ending's number.
    is_guessed: Flags  # [looking seat][node]: whether it is an end whose value is guessed between two recounts.
    pairs: Integers  # [pair]: its two ranges.
    is_counted: Flags  # [pair]: whether it is counted from the table.
    added_up: Integers  # Each other pair, and two that add up to it, which come before it if they are listed too.
    singles: Integers  # The ranges that are dealt alone beside a hand.
    witness: int  # The seat whose view gives everyone's equity.


class _Source(NamedTuple):
    kind: int
    source: int = 0
    third: int = 0
    stopping_pair: int = 0


@dataclass
class _Node:
    sources: list[_Source]  # For each looking seat.
    endings: Integers
    choice: int = NONE
    seat: int = NONE
    after_stopping: int = NONE
    after_going_on: int = NONE
    players: tuple[int, ...] = ()


class _Builder:
    def __init__(self, choices: Choices, seats: int, full_removal: bool) -> None:
        self._choices = choices
        self._seats = range(seats)
        self._full_removal = full_removal
        self._endings_so_far = 0
        self.nodes: list[_Node] = []
        self.ends: dict[End, int] = {}  # The number of each one's first ending. Several nodes may end alike.
        self.pairs: dict[tuple[int, ...], int] = {}

    def _source(self, ranges: list[int]) -> _Source:
        """Where a seat finds the counts for these ranges of other seats."""
        if len(ranges) == 1:
            return _Source(ONE, ranges[0])
        pair = self.pairs.setdefault(tuple(ranges[:2]), len(self.pairs))
        return _Source(PAIR, pair) if len(ranges) == 2 else _Source(WITHOUT_HAND, pair, ranges[2])

    def _add_end(self, end: End, seen: _Seen) -> None:
        seen = seen | {seat: self._choices.any_two for seat in end.players if seat not in seen}
        if end not in self.ends:
            self.ends[end] = self._endings_so_far
            self._endings_so_far += len(orders.orders(len(end.players)))
        node = _Node([], np.full((len(self._seats), ORDERS), self.ends[end]), players=end.players)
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

    def _source_of_choice(self, choice: int, seat: int, seen: _Seen, looking: int) -> _Source:
        """Where the looking seat finds the chance that another goes on."""
        if looking == seat:
            return _Source(OWN, choice)
        beside = [held for other, held in seen.items() if other not in (looking, seat)]
        if seat not in seen or len(beside) != 1:
            return self._source([*beside, choice])

        def pair_with(own: int) -> int:
            # The seats keep their order, so that the ends below share these pairs.
            return self._source([own if other == seat else seen[other] for other in seen if other != looking]).source

        return _Source(PAIR, pair_with(choice), stopping_pair=pair_with(self._choices.stopping(choice)))

    def _add_choice(self, turn: Turn, branch: int, seen: _Seen) -> int:
        """Add the choice of whether to stop at this branch, with all that follows, and return its node's number."""
        choice = self._choices.number(turn.decision, branch)
        seat = turn.decision.seat
        sources = [self._source_of_choice(choice, seat, seen, looking) for looking in self._seats]
        node = _Node(sources, np.zeros((len(self._seats), ORDERS), np.int64), choice, seat)
        number = len(self.nodes)
        self.nodes.append(node)

        stop = turn.branches[branch]
        tells_nothing = stop.bet is None and seat not in seen and not self._full_removal
        seen_after_stopping = seen if tells_nothing else seen | {seat: self._choices.stopping(choice)}
        node.after_stopping = self.add(stop.node, seen_after_stopping)
        if branch == 1:
            node.after_going_on = self.add(turn.branches[0].node, seen | {seat: choice})
        else:
            node.after_going_on = self._add_choice(turn, branch - 1, seen | {seat: choice})
        return number

    def add(self, tree: Node, seen: _Seen) -> int:
        """Add this part of the tree, and return the number of its first node. A turn without a choice gets none."""
        tree = next_choice_or_end(tree)
        if isinstance(tree, Turn):
            return self._add_choice(tree, len(tree.branches) - 1, seen)
        self._add_end(tree, seen)
        return len(self.nodes) - 1


def _added_up(pairs: dict[tuple[int, ...], int], choices: Choices) -> Integers:
    """Each pair that is the sum of two others, with those two. In them, a later choice has split one of its ranges."""
    splits: dict[int, list[tuple[int, int]]] = {}
    for choice, before in enumerate(choices.before.tolist()):
        if before != choices.any_two:
            splits.setdefault(before, []).append((choice, choices.stopping(choice)))

    def lateness(ranges: tuple[int, ...]) -> int:
        return sum(held % len(choices) for held in ranges) if splits else 0

    found = []
    for first, second in sorted(pairs, key=lateness, reverse=True):
        ways = [((on, second), (stop, second)) for on, stop in splits.get(first, ())]
        ways += [((first, on), (first, stop)) for on, stop in splits.get(second, ())]
        for one, other in ways:
            if one in pairs and other in pairs:
                found.append((pairs[first, second], pairs[one], pairs[other]))
                break
    return np.array(found, np.int64).reshape(-1, 3)


def _around_own_choices(nodes: list[_Node], seats: int) -> tuple[Flags, Flags]:
    """Whether each node leads to a choice of each seat, and whether it follows one, both as [seat][node]."""
    is_own = np.arange(seats)[:, None] == np.array([node.seat for node in nodes])
    leads = np.zeros_like(is_own)
    follows = np.zeros_like(is_own)
    turns = [(at, [node.after_stopping, node.after_going_on]) for at, node in enumerate(nodes) if node.choice != NONE]
    for at, children in turns:
        follows[:, children] = (follows[:, at] | is_own[:, at])[:, None]
    for at, children in reversed(turns):
        leads[:, at] = (leads[:, children] | is_own[:, children]).any(axis=1)
    return leads, follows


class Planned(NamedTuple):
    """A plan, the choices that it numbers, and the ends whose endings it numbers."""

    plan: Plan
    choices: Choices
    ends: list[End]


@lru_cache(maxsize=256)
def _planned(tree: Node, seats: int, forced: tuple[int, ...], full_removal: bool) -> Planned:
    choices = Choices(tree)
    builder = _Builder(choices, seats, full_removal)
    builder.add(tree, dict.fromkeys(forced, choices.any_two))
    nodes = builder.nodes
    by_node = np.array([node.sources for node in nodes], np.int64)
    kind, source, third, stopping_pair = np.ascontiguousarray(by_node.transpose(2, 1, 0))
    pairs = np.array(list(builder.pairs), np.int64).reshape(-1, 2)
    leads_to_own, follows_own = _around_own_choices(nodes, seats)
    added_up = _added_up(builder.pairs, choices)
    is_a_player = np.array([[seat in node.players for node in nodes] for seat in range(seats)])
    stopping_later = len(choices) + np.flatnonzero(choices.before != choices.any_two)
    plan = Plan(
        choice=np.array([node.choice for node in nodes], np.int64),
        seat=np.array([node.seat for node in nodes], np.int64),
        after_stopping=np.array([node.after_stopping for node in nodes], np.int64),
        after_going_on=np.array([node.after_going_on for node in nodes], np.int64),
        before=choices.before,
        first_choice=np.searchsorted(choices.seats, np.arange(seats + 1)),
        leads_to_own=leads_to_own,
        follows_own=follows_own,
        kind=kind,
        source=source,
        third=third,
        stopping_pair=stopping_pair,
        endings=np.stack([node.endings for node in nodes], axis=1).astype(np.int64),
        # Push/fold recounts so often that a guess costs more than it saves.
        is_guessed=is_a_player & (kind == PAIR) & (not choices.are_single),
        pairs=pairs,
        is_counted=~np.isin(np.arange(len(pairs)), added_up[:, 0]),
        added_up=added_up,
        singles=np.unique(np.concatenate([source[kind == ONE], pairs.ravel(), stopping_later])),
        witness=choices.decisions[0].seat if choices.decisions else 0,
    )
    return Planned(plan, choices, list(builder.ends))


def plan_of(spot: Spot) -> Planned:
    """The spot's plan."""
    return _planned(tree_of(spot), len(spot.stacks), spot.forced, spot.card_removal == "full")
