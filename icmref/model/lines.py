"""The betting tree with the spot's ranges on it: what is known at a decision, and each way that play can go on."""

from collections.abc import Iterator
from dataclasses import dataclass

from icmref.model.betting import check_decision, tree_of
from icmref.model.cards import COMBOS
from icmref.model.ranges import ANY_TWO, NO_HANDS, Range
from icmref.model.spot import Spot
from icmref.model.tree import Branch, End, Node, Turn, path_to

# The rule of active card removal: at most this many hands count at once. When one more comes in, a decider who has
# folded stops counting.
COUNTED_HANDS = 3


@dataclass(frozen=True)
class Step:
    """One seat's action. `hands` are those that bet here, and `bets` is whether this seat did so or folded."""

    seat: int
    hands: Range
    bets: bool

    @property
    def held(self) -> Range:
        """The hands that take this step."""
        return self.hands if self.bets else self.hands.complement


@dataclass(frozen=True)
class Line:
    """One way for the hand to go on from a decision: the decider's action, the others' steps, and the end."""

    action: str
    steps: tuple[Step, ...]
    end: End


def _step(spot: Spot, turn: Turn, branch: Branch) -> Step:
    """The step that a branch is. A seat without a choice takes it with every hand."""
    bets = branch.bet is not None
    if turn.is_choice:
        return Step(turn.decision.seat, spot.range_for(turn.decision), bets)
    return Step(turn.decision.seat, ANY_TWO if bets else NO_HANDS, bets)


def _to_decision(spot: Spot) -> tuple[list[tuple[Turn, Branch]], Turn]:
    check_decision(spot, spot.decision)
    path = path_to(tree_of(spot), spot.decision)
    assert path is not None
    return path


def posted_all_in(spot: Spot) -> list[Step]:
    """A step for each seat that posting has put all in, which it takes with any hand."""
    return [Step(seat, ANY_TWO, bets=True) for seat in spot.forced]


def earlier_steps(spot: Spot, *, with_folds: bool) -> list[Step]:
    """The steps that lead to the spot's decision. A fold that is left out needs no range."""
    taken, _ = _to_decision(spot)
    return [_step(spot, turn, branch) for turn, branch in taken if with_folds or branch.bet is not None]


def history(spot: Spot) -> list[Step]:
    """What counts of the other hands at the decision: those all in and, with full card removal, those folded."""
    return posted_all_in(spot) + earlier_steps(spot, with_folds=spot.card_removal == "full")


def _is_taken(step: Step) -> bool:
    """Whether any hand takes this step."""
    return bool(step.hands.weights) if step.bets else step.hands.combos < len(COMBOS)


def _lines_from(spot: Spot, node: Node, action: str, steps: tuple[Step, ...]) -> Iterator[Line]:
    if isinstance(node, End):
        yield Line(action, steps, node)
        return
    for branch in node.branches:
        step = _step(spot, node, branch)
        if _is_taken(step):
            yield from _lines_from(spot, branch.node, action, (*steps, step))


def lines(spot: Spot) -> list[Line]:
    """Every line after each action at the spot's decision. A branch that no hand takes needs no further ranges."""
    _, turn = _to_decision(spot)
    return [line for branch in turn.branches for line in _lines_from(spot, branch.node, branch.action, ())]
