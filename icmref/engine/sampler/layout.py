"""A part of the betting tree as arrays, seen by one seat, with a slot for each sum that its values are made of.

A deal reaches a node with a weight: how often the other seats play their hands that way. The looking seat's own
frequencies are left out of it, and applied to the sums afterwards. So is the chance of a fold that tells nothing, under
active card removal: it is one minus the share of the weight at its turn that goes on to the other branches.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats, Integers
from icmref.engine.sampler.dealing import frequencies
from icmref.engine.sampler.results import Results
from icmref.engine.showdowns.deck import COMBO_CARDS
from icmref.model.lines import Step, too_large
from icmref.model.ranges import NO_HANDS, Range
from icmref.model.spot import Spot
from icmref.model.tree import Branch, End, Node, Turn
from icmref.support.limits import MAX_TREE_NODES

NONE = -1

StepOf = Callable[[Turn, Branch], Step]


class Tree(NamedTuple):
    """The nodes, each after its parent. The children of a node are consecutive."""

    actor: Integers  # The seat whose action leads here...
    play: Integers  # ...and the row of `frequencies` for it, or NONE if its cards do not matter.
    frequencies: Floats  # [row][combo]
    first_child: Integers
    child_count: Integers
    count_slot: Integers  # Where the weight that arrives is summed, or NONE...
    count_factor: Floats  # ...and what it is multiplied by.
    worth_slot: Integers  # At an end: where weight times equity is summed. Elsewhere NONE.
    first_result: Integers  # At an end: the number of its first result, among those of all ends...
    player_count: Integers  # ...how many show their cards...
    players: Integers  # ...their seats, as [node][i]...
    own_position: Integers  # ...and the position of the looking seat among them, or NONE.


class Fold(NamedTuple):
    """A fold that tells nothing: the previous such fold or NONE, and the slots of its turn and of the bets there."""

    previous: int
    at_the_turn: int
    of_the_bets: list[int]


class Term(NamedTuple):
    """A slot, whose sum is multiplied by the chance of this fold and of those before it, unless that is NONE."""

    slot: int
    fold: int


@dataclass
class Sums:
    """What follows an action of the looking seat, up to its next choice."""

    worth: list[Term] = field(default_factory=list)
    spread: list[Term] = field(default_factory=list)  # How far play that is left out may move the worth.
    choices: list["Choice"] = field(default_factory=list)


@dataclass
class Choice:
    """A turn of the looking seat: the weight that arrives, and the sums of each branch that is followed."""

    turn: Turn
    arriving: Term
    after: dict[int, Sums] = field(default_factory=dict)


class Arrival(NamedTuple):
    """An end, the steps from the root that lead to it, and the last fold among them that tells nothing."""

    end: End
    steps: tuple[Step, ...]
    fold: int


class _Reached(NamedTuple):
    """A node, the steps that lead to it, and where its sums belong."""

    node: Node
    steps: tuple[Step, ...]
    fold: int
    sums: Sums


@dataclass
class _Row:
    """One node's entries of a Tree."""

    reached: _Reached
    play: int = NONE
    first_child: int = 0
    child_count: int = 0
    count_slot: int = NONE
    count_factor: float = 1.0
    worth_slot: int = NONE


class Layout:
    """The tree below `root`. The looking seat takes every action at the root, and with `every_action` later too.

    `step_of` says which hands take a branch. `plays` numbers the rows of the tree's `frequencies`.
    """

    def __init__(
        self, spot: Spot, root: Node, seat: int, results: Results, every_action: bool, step_of: StepOf
    ) -> None:
        self._spot = spot
        self._step_of = step_of
        self._seat = seat
        self._results = results
        self._every_action = every_action
        self._slots: dict[Hashable, int] = {}
        self.plays: dict[Range, int] = {}
        self.folds: list[Fold] = []
        self.top = Sums()
        self._rows = [_Row(_Reached(root, (), NONE, self.top))]
        self.whole = self._counted(self._rows[0])
        for row in self._rows:  # The list grows as the tree is walked.
            if isinstance(row.reached.node, Turn):
                self._add_turn(row, row.reached.node)
            else:
                self._add_end(row, row.reached.node)
            if len(self._rows) > MAX_TREE_NODES:
                raise too_large()
        self.ends = [Arrival(node, steps, fold) for node, steps, fold, _ in self._reached() if isinstance(node, End)]
        self.slot_count = len(self._slots)
        self.tree = self._arrays()

    def _reached(self) -> list[_Reached]:
        return [row.reached for row in self._rows]

    def _slot(self, key: Hashable) -> tuple[int, bool]:
        """The slot with this key, and whether it is new."""
        is_new = key not in self._slots
        return self._slots.setdefault(key, len(self._slots)), is_new

    def _counted(self, row: _Row) -> int:
        if row.count_slot == NONE:
            row.count_slot, _ = self._slot(("count", id(row)))
        return row.count_slot

    def _shared_slot(self, terms: list[Term], fold: int) -> int:
        """One slot serves all ends that add to the same list after the same folds."""
        slot, is_new = self._slot((id(terms), fold))
        if is_new:
            terms.append(Term(slot, fold))
        return slot

    def _add_end(self, row: _Row, end: End) -> None:
        _, _, fold, sums = row.reached
        row.worth_slot = self._shared_slot(sums.worth, fold)
        if end.is_open:
            row.count_slot = self._shared_slot(sums.spread, fold)
            row.count_factor = float(self._results.spread(end)[self._seat])

    def _own_children(self, row: _Row, turn: Turn) -> Iterable[_Row]:
        _, steps, fold, sums = row.reached
        choice = Choice(turn, Term(self._counted(row), fold))
        sums.choices.append(choice)
        # The decision that is asked about needs no range.
        is_asked = row is self._rows[0] and not self._every_action
        for at, branch in enumerate(turn.branches):
            step = Step(turn.decision, branch.action, branch.bet, NO_HANDS)
            if not is_asked:
                step = self._step_of(turn, branch)
            if is_asked or self._every_action or step.is_taken:
                choice.after[at] = Sums()
                yield _Row(_Reached(branch.node, (*steps, step), fold, choice.after[at]))

    def _other_children(self, row: _Row, turn: Turn) -> Iterable[_Row]:
        _, steps, fold, sums = row.reached
        taken = [(step, branch) for branch in turn.branches if (step := self._step_of(turn, branch)).is_taken]
        children = [_Row(_Reached(branch.node, (*steps, step), fold, sums)) for step, branch in taken]
        if len(taken) == 1:
            return children
        has_entered = any(bet.seat == turn.decision.seat for bet in turn.decision.bets)
        tells_nothing = self._spot.card_removal == "active" and not has_entered
        for child, (step, _) in zip(children, taken, strict=True):
            if tells_nothing and not step.bets:
                of_the_bets = [self._counted(other) for other in children if other is not child]
                self.folds.append(Fold(fold, self._counted(row), of_the_bets))
                child.reached = child.reached._replace(fold=len(self.folds) - 1)
            else:
                child.play = self.plays.setdefault(step.held, len(self.plays))
        return children

    def _add_turn(self, row: _Row, turn: Turn) -> None:
        is_own = turn.decision.seat == self._seat and turn.is_choice
        children = list(self._own_children(row, turn) if is_own else self._other_children(row, turn))
        row.first_child = len(self._rows)
        row.child_count = len(children)
        self._rows += children

    def _arrays(self) -> Tree:
        rows = self._rows
        results = self._results
        shown = [results.of(row.reached.node) if isinstance(row.reached.node, End) else None for row in rows]
        players = np.zeros((len(rows), len(self._spot.stacks)), np.int64)
        for at, showdown in enumerate(shown):
            if showdown:
                players[at, : len(showdown.players)] = showdown.players
        seated = [showdown.players if showdown else () for showdown in shown]
        result_counts = [len(showdown.equities) if showdown else 0 for showdown in shown]
        return Tree(
            actor=_integers(row.reached.steps[-1].seat if row.reached.steps else NONE for row in rows),
            play=_integers(row.play for row in rows),
            frequencies=np.array([frequencies(hands) for hands in self.plays]).reshape(-1, len(COMBO_CARDS)),
            first_child=_integers(row.first_child for row in rows),
            child_count=_integers(row.child_count for row in rows),
            count_slot=_integers(row.count_slot for row in rows),
            count_factor=np.array([row.count_factor for row in rows]),
            worth_slot=_integers(row.worth_slot for row in rows),
            first_result=np.cumsum([0, *result_counts[:-1]], dtype=np.int64),
            player_count=_integers(map(len, seated)),
            players=players,
            own_position=_integers(seats.index(self._seat) if self._seat in seats else NONE for seats in seated),
        )

    def ends_in_order(self) -> list[int]:
        """The positions in `ends`, branch by branch from the root down, as a spot's lines are."""
        end_rows = [at for at, row in enumerate(self._rows) if row.worth_slot != NONE]
        position = {row: at for at, row in enumerate(end_rows)}
        ordered = []
        waiting = [0]
        while waiting:
            row = waiting.pop()
            if row in position:
                ordered.append(position[row])
            first = self._rows[row].first_child
            waiting += reversed(range(first, first + self._rows[row].child_count))
        return ordered

    def seats_with_cards(self) -> Sequence[int]:
        """The other seats whose cards matter below the root."""
        tree = self.tree
        acting = tree.actor[tree.play != NONE].tolist()
        is_shown = np.arange(tree.players.shape[1]) < tree.player_count[:, None]
        showing = tree.players[is_shown & (tree.player_count[:, None] > 1)].tolist()
        return sorted({*acting, *showing} - {self._seat})


def _integers(values: Iterable[int]) -> Integers:
    return np.fromiter(values, np.int64)
