"""The betting tree: whose turn it is, what they may do, and how the betting can end.

A seat may act more than once, and for any amount. The tree holds no cards and no ranges. betting.py builds the tree of
a spot, and every evaluator and solver walks that one.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import NamedTuple, TypeAlias

FOLD = "fold"
CHECK = "check"
CALL = "call"
PUSH = "push"

_PATHS_FOR_AN_ESTIMATE = 300


def passive_action(actions: Collection[str]) -> str:
    """The one among a decision's actions that hands take unless they are listed: a check if it is free, or a fold."""
    return CHECK if CHECK in actions else FOLD


class Bet(NamedTuple):
    """An action that is not a fold. `total` is what the seat then has in front, antes aside, or None if all in."""

    seat: int
    total: Fraction | None = None


class Decision(NamedTuple):
    """The seat whose turn it is, and every bet so far, in order. Whoever else has had a turn has folded."""

    seat: int
    bets: tuple[Bet, ...] = ()


class End(NamedTuple):
    """The betting is over. `players` are the seats that are still in, and `bets` each seat's last bet, in seat order.

    A seat without a bet has put in only what it posted. A seat with a bet may have folded since. At an end that
    `is_open`, play goes on, and how is not known.
    """

    players: tuple[int, ...]
    bets: tuple[Bet, ...]
    is_open: bool = False

    @property
    def entered(self) -> list[int]:
        """The seats that have entered the pot, whether they are still in or not."""
        return [bet.seat for bet in self.bets]

    @classmethod
    def all_in(cls, seats: Iterable[int]) -> "End":
        """The end in which these seats are all in, and the others have folded at their first turn."""
        players = tuple(sorted(seats))
        return cls(players, tuple(Bet(seat) for seat in players))


class Branch(NamedTuple):
    """One action by its name, the bet that it makes (None for a fold), and what follows.

    `aliases` are other listed actions that come to the same, as a call and a push do for a short stack.
    """

    action: str
    bet: Bet | None
    node: "Node"
    aliases: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.action, *self.aliases)

    @property
    def plain_name(self) -> str:
        """One name, however it is listed. Whatever puts the seat all in is a push, and nothing else is."""
        if self.bet is not None and self.bet.total is None:
            return PUSH
        return CALL if self.action == PUSH else self.action


class Turn:
    """A seat acts. With only one branch, the rules leave it no choice.

    The branches may be given as a function, so that a part of the tree that no hand reaches is never built.
    """

    def __init__(self, decision: Decision, branches: tuple[Branch, ...] | Callable[[], tuple[Branch, ...]]) -> None:
        self.decision = decision
        self._branches = branches

    @cached_property
    def branches(self) -> tuple[Branch, ...]:
        return self._branches() if callable(self._branches) else self._branches

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Turn) and (self.decision, self.branches) == (other.decision, other.branches)

    def __hash__(self) -> int:
        return hash((self.decision, self.branches))

    @property
    def is_choice(self) -> bool:
        return len(self.branches) > 1

    def after(self, action: str) -> "Node":
        """What follows the action with this name."""
        return next(branch.node for branch in self.branches if action in branch.names)


Node: TypeAlias = Turn | End


def next_choice_or_end(node: Node) -> Node:
    """The node itself, or what it comes to after any turns at which the rules leave no choice."""
    while isinstance(node, Turn) and not node.is_choice:
        node = node.branches[0].node
    return node


def nodes(root: Node) -> Iterator[Node]:
    """The root and everything below it, each node before those that follow it."""
    yield root
    if isinstance(root, Turn):
        for branch in root.branches:
            yield from nodes(branch.node)


def estimated_size(root: Node) -> int:
    """About how many nodes a tree has, to two digits, without building it all.

    A random path stands for as many as the product of its turns' branches. This is Knuth's estimate.
    """
    random = Random(0)
    total = 0
    for _ in range(_PATHS_FOR_AN_ESTIMATE):
        node = root
        alike = 1
        total += alike
        while isinstance(node, Turn):
            alike *= len(node.branches)
            total += alike
            node = random.choice(node.branches).node
    return int(float(f"{total / _PATHS_FOR_AN_ESTIMATE:.2g}"))


def choices(root: Node) -> list[Turn]:
    """The turns at which a seat has a choice."""
    return [node for node in nodes(root) if isinstance(node, Turn) and node.is_choice]


def ends(root: Node) -> list[End]:
    """Every way for the betting to end."""
    return [node for node in nodes(root) if isinstance(node, End)]


def path_to(root: Node, decision: Decision) -> tuple[list[tuple[Turn, Branch]], Turn] | None:
    """Each turn before a decision with the branch that was taken, and the decision's own turn. None if it has none."""
    taken: list[tuple[Turn, Branch]] = []
    node = root
    while isinstance(node, Turn):
        if node.decision == decision:
            return taken, node
        still_to_come = decision.bets[len(node.decision.bets) :]
        bets_now = bool(still_to_come) and still_to_come[0].seat == node.decision.seat
        bet = still_to_come[0] if bets_now else None
        branch = next((branch for branch in node.branches if branch.bet == bet), None)
        if branch is None:
            return None
        taken.append((node, branch))
        node = branch.node
    return None
