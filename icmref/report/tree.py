"""An answer's endings, grouped into the tree that a reader follows: who acts next, and at last who wins.

This is the tree's shape, which is the same for every hand. outcomes.py puts one hand's figures on it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from icmref.engine.showdowns.tables import TABLE_HANDS
from icmref.model.lines import lines, turn_at
from icmref.model.plays import action_phrase
from icmref.model.pushfold import Leaf, Move, PushFold
from icmref.model.spot import Spot
from icmref.model.tree import CALL, FOLD, PUSH, Bet, End
from icmref.report.showdown import finish
from icmref.report.view import action_title

# The seats that win the main pot, and then those that win each side pot.
_Winners: TypeAlias = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, eq=False)
class Branch:
    """A part of the tree. `leaves` are the positions, in the answer's leaves, of the `endings` that it holds.

    Only a single ending has `stacks`, which are every seat's afterwards. A branch `is_whole` unless it may have endings
    that a sample never met, and so does not list.
    """

    label: str
    leaves: Sequence[int]
    branches: Sequence["Branch"] = ()
    stacks: Sequence[Fraction] | None = None
    endings: int = 1
    is_whole: bool = True

    @classmethod
    def of(cls, label: str, parts: Sequence["Branch"], *, is_whole: bool) -> "Branch":
        """The branch that these make up."""
        leaves = sorted(leaf for part in parts for leaf in part.leaves)
        return cls(label, leaves, parts, endings=sum(part.endings for part in parts), is_whole=is_whole)

    @property
    def is_closed(self) -> bool:
        """Whether it holds several endings, and their rows are left out."""
        return not self.branches and self.endings > 1


def in_order(shape: Sequence[Branch], depth: int = 0) -> Iterator[tuple[int, Branch]]:
    """Every branch beside its depth, each before those beneath it."""
    for branch in shape:
        yield depth, branch
        yield from in_order(branch.branches, depth + 1)


def _move_label(spot: Spot, move: Move) -> str:
    """The move, as in `SB all in`, `BB calls` or `BTN raises to 600`."""
    seat = spot.seats[move.seat]
    if move.action == PUSH:
        return f"{seat} all in"
    if move.action == CALL and move.total is None:
        return f"{seat} calls all in"
    if move.action != FOLD and move.total is None:
        return f"{seat} all in"  # A raise that takes all of a short stack.
    return f"{seat} {action_phrase(move.action)}"


def _winners(leaf: Leaf, pots: Sequence[Sequence[int]]) -> _Winners:
    """Who wins these pots, each given by the seats that can. One that goes to earlier winners is passed over."""
    place = dict(zip(leaf.all_in, leaf.places, strict=True))
    by_place: dict[int, tuple[int, ...]] = {}
    for seats in pots:
        best = min(place[seat] for seat in seats)
        if best not in by_place:
            by_place[best] = tuple(seat for seat in seats if place[seat] == best)
    return tuple(by_place.values())


@dataclass(frozen=True)
class _Grouping:
    """Groups an answer's leaves. `members` are always positions among them."""

    spot: Spot
    found: PushFold

    @cached_property
    def _before_many_hands(self) -> set[tuple[str, tuple[Move, ...]]]:
        """Each action with first moves that can lead to a showdown of which a sample lists only what it has met."""
        if not self.found.sample:
            return set()
        many_hands = [line for line in lines(self.spot) if len(line.end.players) > TABLE_HANDS]
        return {(line.action, line.moves[:made]) for line in many_hands for made in range(len(line.moves) + 1)}

    @cached_property
    def _bet_of(self) -> dict[str, Bet | None]:
        return {branch.action: branch.bet for branch in turn_at(self.spot).branches}

    def _wagers(self, leaf: Leaf) -> list[Fraction]:
        """What each seat has wagered on the way to this ending."""
        own = self._bet_of[leaf.action]
        later = [Bet(move.seat, move.total) for move in leaf.moves if move.action != FOLD]
        bets = (*self.spot.decision.bets, *([own] if own else []), *later)
        return self.spot.wagers(End(leaf.all_in, bets))

    def _winners_label(self, winners: _Winners) -> str:
        """Who wins, as in `CO wins; side pot: SB = BB`."""
        main, *others = (" = ".join(self.spot.seats[seat] for seat in seats) for seats in winners)
        label = f"{main} wins" if len(winners[0]) == 1 else f"{main} split"
        if others:
            label += f"; side {'pot' if len(others) == 1 else 'pots'}: {', '.join(others)}"
        return label

    def _by_winners(self, members: Sequence[int]) -> dict[str, list[int]]:
        """The results of one showdown by who wins each pot, which is all that a sample knows of four or more hands."""
        first = self.found.leaves[members[0]]
        wagers = self._wagers(first)
        levels = sorted({wagers[seat] for seat in first.all_in})
        eligible = [[seat for seat in first.all_in if wagers[seat] >= level] for level in levels]
        pots = [seats for seats in eligible if len(seats) > 1]
        results: dict[_Winners, list[int]] = {}
        for member in members:
            results.setdefault(_winners(self.found.leaves[member], pots), []).append(member)
        outright_first = sorted(results, key=lambda winners: (len(winners[0]), winners))
        return {self._winners_label(winners): results[winners] for winners in outright_first}

    def _ending(self, label: str, members: Sequence[int]) -> Branch:
        return Branch(label, members, stacks=self.found.leaves[members[0]].stacks)

    def _by_finish(self, label: str, members: Sequence[int]) -> Branch:
        """The endings of one line of betting, with a branch for each result of its showdown."""
        leaves = self.found.leaves
        first = leaves[members[0]]
        names = [self.spot.seats[seat] for seat in first.all_in]
        if len(names) == 1:
            return self._ending(f"{label}: {names[0]} takes the pot", members)
        has_every_order = not self.found.sample or len(names) <= TABLE_HANDS
        if has_every_order:
            results = {finish(names, leaves[member].places): [member] for member in members}
        else:
            results = self._by_winners(members)
        endings = [self._ending(result, own) for result, own in results.items()]
        return Branch.of(f"{label}: checked down" if first.checked_down else label, endings, is_whole=has_every_order)

    def by_move(self, label: str, members: Sequence[int], made: int) -> Branch:
        """The endings that agree on the first `made` moves, parted by the next."""
        by_next_move: dict[Move, list[int]] = {}
        rest_fold: list[int] = []
        for member in members:
            moves = self.found.leaves[member].moves
            if len(moves) > made:
                by_next_move.setdefault(moves[made], []).append(member)
            else:
                rest_fold.append(member)

        first = self.found.leaves[members[0]]
        is_whole = (first.action, first.moves[:made]) not in self._before_many_hands
        if not by_next_move:
            finished = self._by_finish(label, members)
            return finished if is_whole else replace(finished, is_whole=False)
        parts = [self.by_move(_move_label(self.spot, move), own, made + 1) for move, own in by_next_move.items()]
        if rest_fold:
            parts.append(self._by_finish("the rest fold", rest_fold))
        return Branch.of(label, parts, is_whole=is_whole)


def branches(spot: Spot, found: PushFold) -> list[Branch]:
    """The tree after each of the decision's actions, in the order of `found.actions`."""
    grouping = _Grouping(spot, found)
    trees = []
    for action in found.actions:
        members = [position for position, leaf in enumerate(found.leaves) if leaf.action == action]
        trees.append(grouping.by_move(action_title(action), members, made=0))
    return trees
