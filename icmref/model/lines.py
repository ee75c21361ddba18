"""The betting tree with the spot's ranges on it: what is known at a decision, and each way that play can go on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from icmref.model.betting import check_decision, in_order, tree_of
from icmref.model.cards import COMBOS
from icmref.model.plays import actions_of
from icmref.model.pushfold import Leaf, Move
from icmref.model.ranges import ANY_TWO, NO_HANDS, Range
from icmref.model.showdown import Places
from icmref.model.spot import Spot
from icmref.model.tree import PUSH, Bet, Branch, Decision, End, Node, Turn, passive_action, path_to
from icmref.support.errors import UnsupportedError
from icmref.support.limits import MAX_TREE_NODES

# The rule of active card removal where at most this many may enter the pot: no more hands count at once. When one more
# comes in, a decider who has folded stops counting.
COUNTED_HANDS = 3


@dataclass(frozen=True)
class Step:
    """One seat's action. `hands` are those that take it or, if it is what `the_rest` do, those that take another."""

    decision: Decision
    action: str
    bet: Bet | None
    hands: Range
    the_rest: bool = False
    is_choice: bool = True

    @property
    def seat(self) -> int:
        return self.decision.seat

    @property
    def bets(self) -> bool:
        """Whether it is anything but a fold. A seat enters the pot with its first such step."""
        return self.bet is not None

    @property
    def held(self) -> Range:
        """The hands that take this step."""
        return self.hands.complement if self.the_rest else self.hands

    @property
    def not_held(self) -> Range:
        """The hands that take another."""
        return self.hands if self.the_rest else self.hands.complement

    @property
    def is_taken(self) -> bool:
        """Whether any hand takes it."""
        return self.hands.combos < len(COMBOS) if self.the_rest else bool(self.hands.weights)


@dataclass(frozen=True)
class Line:
    """One way for the hand to go on from a decision: the decider's action, every later step, and the end."""

    action: str
    steps: tuple[Step, ...]
    end: End

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """The steps, without the folds of seats that never entered the pot."""
        steps = [step for step in self.steps if step.seat in self.end.entered]
        return tuple(Move(step.seat, step.action, step.bet.total if step.bet else None) for step in steps)


def leaf_of(
    spot: Spot, line: Line, places: Places, stacks: Sequence[Fraction], equities: Sequence[Fraction | float]
) -> Leaf:
    """The ending of this line with these places."""
    checked_down = spot.is_checked_down(line.end)
    return Leaf(line.action == PUSH, line.end.players, places, stacks, equities, line.action, line.moves, checked_down)


def step_of(spot: Spot, turn: Turn, branch: Branch) -> Step:
    """The step that a branch is. A seat without a choice takes it with every hand."""
    if not turn.is_choice:
        return Step(turn.decision, branch.action, branch.bet, NO_HANDS, the_rest=True, is_choice=False)
    listed = actions_of(spot.needed_play(turn.decision))
    the_rest = branch.action == passive_action([other.action for other in turn.branches])
    chosen = [hands for action, hands in listed.items() if (action in branch.names) != the_rest]
    return Step(turn.decision, branch.action, branch.bet, Range.sum(tuple(chosen)), the_rest)


def turn_at(spot: Spot) -> Turn:
    """The turn of the spot's decision."""
    return _to_decision(spot)[1]


def _to_decision(spot: Spot) -> tuple[list[tuple[Turn, Branch]], Turn]:
    check_decision(spot, spot.decision)
    path = path_to(tree_of(spot), spot.decision)
    assert path is not None
    return path


def posted_all_in(spot: Spot) -> list[Step]:
    """A step for each seat that posting has put all in, which it takes with any hand."""
    return [Step(Decision(seat), PUSH, Bet(seat), ANY_TWO, is_choice=False) for seat in spot.forced]


def earlier_steps(spot: Spot, *, with_folds: bool) -> list[Step]:
    """The other seats' steps that lead to the spot's decision. Without folds, those of seats that never entered the
    pot are left out, and need no range.
    """
    taken, _ = _to_decision(spot)
    entered = {bet.seat for bet in spot.decision.bets}
    return [
        step_of(spot, turn, branch)
        for turn, branch in taken
        if turn.decision.seat != spot.decision.seat and (with_folds or turn.decision.seat in entered)
    ]


def history(spot: Spot) -> list[Step]:
    """What counts of the other hands at the decision: those in the pot and, with full card removal, all that folded."""
    return posted_all_in(spot) + earlier_steps(spot, with_folds=spot.card_removal == "full")


def held_by_seat(steps: Iterable[Step]) -> dict[int, Range]:
    """How often each hand takes all of its seat's steps, for the seats in the order of their first."""
    held: dict[int, Range] = {}
    for step in steps:
        held[step.seat] = held[step.seat].times(step.held) if step.seat in held else step.held
    return held


def alike_pieces(spot: Spot, every_line: Sequence[Line], hand: Range) -> list[Range]:
    """The decider's hand whole, or combo by combo if the decider's later ranges tell its combos apart.

    The hand's value is then the mean of theirs, each weighted by how often it is dealt.
    """
    if not spot.is_push_fold:
        later = {step.hands for line in every_line for step in line.steps if step.seat == spot.decision.seat}
        if any(len({hands.weights.get(combo) for combo in hand.weights}) > 1 for hands in later):
            return [Range.of([combo]) for combo in hand.weights]
    return [hand]


def drops_a_folded_decider(spot: Spot) -> bool:
    """Whether the rule of COUNTED_HANDS applies."""
    return spot.card_removal == "active" and spot.cap <= COUNTED_HANDS


def hands_that_count(spot: Spot, line: Line) -> int:
    """The most hands that count at once on this line."""
    if spot.card_removal == "full":
        return len(spot.stacks)
    count = len({spot.decision.seat, *line.end.entered})
    return min(count, COUNTED_HANDS) if drops_a_folded_decider(spot) else count


def _lines_from(spot: Spot, node: Node, action: str, steps: tuple[Step, ...]) -> Iterator[Line]:
    if isinstance(node, End):
        yield Line(action, steps, node)
        return
    for branch in node.branches:
        step = step_of(spot, node, branch)
        if step.is_taken:
            yield from _lines_from(spot, branch.node, action, (*steps, step))


def lines(spot: Spot) -> list[Line]:
    """Every line after each action at the spot's decision. A branch that no hand takes needs no further ranges."""
    found: list[Line] = []
    for branch in turn_at(spot).branches:
        for line in _lines_from(spot, branch.node, branch.action, ()):
            found.append(line)
            if len(found) > MAX_TREE_NODES:
                raise too_large()
    return found


def decisions_met(spot: Spot) -> list[Decision]:
    """The decisions to which the other seats' ranges can bring play, whatever the seat's own have done before."""
    found = []
    # Each node comes with the one seat, if any, that has left its ranges to get there.
    waiting: list[tuple[Node, int | None]] = [(tree_of(spot), None)]
    for node, straying in waiting:  # The list grows as the tree is walked.
        if isinstance(node, End):
            continue
        seat = node.decision.seat
        if node.is_choice and straying in (None, seat):
            found.append(node.decision)
        for branch in node.branches:
            if step_of(spot, node, branch).is_taken:
                waiting.append((branch.node, straying))
            elif straying in (None, seat):
                waiting.append((branch.node, seat))
        if len(waiting) > MAX_TREE_NODES:
            raise too_large()
    return in_order(found)


def too_large() -> UnsupportedError:
    """The refusal of a tree that is past the limit."""
    way_out = "list fewer actions, or set max_all_in"
    return UnsupportedError(f"the betting tree has more than {MAX_TREE_NODES:,} nodes; {way_out}")
