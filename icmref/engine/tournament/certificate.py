"""What a strategy for a whole tournament is worth, and the most that one player gains by any deviation from it.

Against the others' fixed play, a player's tournament is a Markov decision process, which policy iteration solves. The
chances here come from the exact tables and the model's betting tree, and the pots from `tree/pots.py`. Of the solver
nothing is used but the strategy. docs/future-methods.md, "The certificate".
"""

from collections.abc import Iterator, Sequence
from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Floats
from icmref.engine.hands.batch import Stakes
from icmref.engine.showdowns import orders, table_sums, tables
from icmref.engine.showdowns.deck import BOARD_CARDS, CARD_COUNT, CLASS_COUNT, CLASS_SIZES
from icmref.engine.tournament.states import States
from icmref.engine.tree.endings import valued
from icmref.engine.tree.faced import ratio
from icmref.engine.valuation.positions import Position
from icmref.model.answer import Answer
from icmref.model.betting import decisions, tree_of
from icmref.model.spot import Spot
from icmref.model.tree import Decision, End, Node
from icmref.support import jobs, progress

_TASK = "Checking the tournament's solution"
# Three seats have at most so many endings, and one of them so many decisions.
_ENDINGS = 25
_OWN_DECISIONS = 3
# A best response changes a hand's action only where that hand gains more than this share of the largest prize.
# Less may be the rounding of the values, which endless play could collect again and again.
_ROUNDING = 1e-9
_MOST_ITERATIONS = 50

# A range is a decision's hands that push (True) or fold (False). None is any two cards.
_Range = tuple[Decision, bool] | None


@cache
def _heads_up() -> Floats:
    """The chance of the rival's class and of the order, as [the rival's class][hand and order]."""
    counts = tables.HEADS_UP.counts()
    chances = counts / counts.sum(axis=(1, 2), keepdims=True)
    return np.ascontiguousarray(chances.transpose(1, 0, 2).reshape(CLASS_COUNT, -1))


class _Line(NamedTuple):
    """An end in one seat's view. `own` is what that seat does on the way, if it has a choice.

    `chances` is that of holding the hand, of the others' play and of each finishing order, as [hand][order].
    """

    end: End
    own: _Range
    chances: Floats


class _Hand:
    """One state's hand with its strategy."""

    def __init__(self, spot: Spot, strategy: NDArray[np.float32]) -> None:
        self.spot = spot
        self.pushes = dict(zip(decisions(spot), strategy.astype(np.float64), strict=False))
        self._dealt: dict[tuple[_Range, ...], Floats] = {(): np.ones((CLASS_COUNT, 1))}

    def _frequencies(self, held: _Range) -> Floats:
        if held is None:
            return np.ones(CLASS_COUNT)
        decision, pushes = held
        return np.asarray(self.pushes[decision] if pushes else 1 - self.pushes[decision])

    def _chances(self, seen: dict[int, _Range]) -> Floats:
        """Given each hand, the chance that these seats hold their ranges and of the order, as [hand][order]."""
        ranges = tuple(seen.values())
        if ranges not in self._dealt:
            if len(ranges) == 1:
                self._dealt[ranges] = (self._frequencies(ranges[0]) @ _heads_up()).reshape(CLASS_COUNT, -1)
            else:
                deals = comb(CARD_COUNT - 2, 2) * comb(CARD_COUNT - 4, 2) * comb(CARD_COUNT - 6, BOARD_CARDS)
                counts = table_sums.against_in_doubles(*map(self._frequencies, ranges))
                self._dealt[ranges] = counts / (CLASS_SIZES[:, None] * float(deals))
        return self._dealt[ranges]

    def _chance(self, seen: dict[int, _Range]) -> Floats:
        return np.asarray(self._chances(seen).sum(axis=1))

    def _at_end(self, end: End, seat: int, seen: dict[int, _Range], reach: Floats) -> Floats:
        if len(end.players) == 1:
            return reach[:, None]
        seen = seen | {other: None for other in end.players if other != seat and other not in seen}
        dealt = [seat, *seen]
        among_players = orders.view(len(dealt), tuple(dealt.index(player) for player in end.players))
        by_order = self._chances(seen) @ np.eye(len(orders.orders(len(end.players))))[among_players]
        return reach[:, None] * ratio(by_order, by_order.sum(axis=1, keepdims=True))

    def _lines(self, node: Node, seat: int, own: _Range, seen: dict[int, _Range], reach: Floats) -> Iterator[_Line]:
        """`seen` holds the other seats whose hands count, and `reach` is each hand's chance of being here."""
        if isinstance(node, End):
            yield _Line(node, own, self._at_end(node, seat, seen, reach))
            return
        if not node.is_choice:
            yield from self._lines(node.branches[0].node, seat, own, seen, reach)
            return
        decision = node.decision
        push, fold = node.branches
        if decision.seat == seat:
            yield from self._lines(push.node, seat, (decision, True), seen, reach)
            yield from self._lines(fold.node, seat, (decision, False), seen, reach)
            return
        after_push = seen | {decision.seat: (decision, True)}
        after_fold = seen | {decision.seat: (decision, False)} if self.spot.card_removal == "full" else seen
        pushes = np.minimum(1, ratio(self._chance(after_push), self._chance(seen)))
        yield from self._lines(push.node, seat, own, after_push, reach * pushes)
        yield from self._lines(fold.node, seat, own, after_fold, reach * (1 - pushes))

    def lines(self, seat: int) -> list[_Line]:
        """Every end of the hand in this seat's view, always in the same order."""
        return list(self._lines(tree_of(self.spot), seat, None, {}, CLASS_SIZES / CLASS_SIZES.sum()))


def _nothing_more(spot: Spot, positions: Sequence[Position]) -> Answer[Floats]:
    """Values that leave only the prizes of those who bust."""
    return Answer(np.zeros((len(positions), len(spot.stacks))), "nothing", "exact")


class Process:
    """One level of the tournament as each player meets it, when the others keep to the strategies."""

    def __init__(self, states: States, stakes: Stakes, strategies: NDArray[np.float32]) -> None:
        count, width = len(states), states.width
        self._icm = states.icm
        self._threshold = _ROUNDING * states.prizes.max()
        # A seat's decisions are numbered for it alone. `_signs` is 1 for an ending after a push, and -1 after a fold.
        self._reach = np.zeros((count, width, CLASS_COUNT, _ENDINGS))
        self._signs = np.zeros((count, width, _OWN_DECISIONS, _ENDINGS))
        self.played = np.zeros((count, width, _OWN_DECISIONS, CLASS_COUNT))
        self._first_seats = np.zeros(count, np.int64)
        stacks = np.zeros((count, _ENDINGS, width))
        prizes = np.zeros(stacks.shape)
        before = states.hands.stacks

        def add(state: int) -> None:
            hand = _Hand(stakes.hand(before[state]), strategies[state])
            seats = len(hand.spot.stacks)
            self._first_seats[state] = min((decision.seat for decision in hand.pushes), default=0)
            for seat in range(seats):
                lines = hand.lines(seat)
                self._add_view(state, seat, hand, lines)
            after = valued(hand.spot, [line.end for line in lines], _nothing_more)
            stacks[state, : len(after.endings), :seats] = np.array(after.stacks, float) / float(states.lattice.unit)
            prizes[state, : len(after.endings), :seats] = after.equities.values

        for done, _ in enumerate(jobs.side_by_side(add, range(count))):
            progress.advance(_TASK, done / count)
        self.onward = states.onward(stacks, prizes)

    def _add_view(self, state: int, seat: int, hand: _Hand, lines: Sequence[_Line]) -> None:
        own_decisions = [decision for decision in hand.pushes if decision.seat == seat]
        for number, decision in enumerate(own_decisions):
            self.played[state, seat, number] = hand.pushes[decision]
        first = 0
        for line in lines:
            endings = slice(first, first + line.chances.shape[1])
            self._reach[state, seat, :, endings] = line.chances
            if line.own:
                decision, pushes = line.own
                self._signs[state, seat, own_decisions.index(decision), endings] = 1 if pushes else -1
            first = endings.stop

    def _chances(self, played: Floats) -> Floats:
        """Each ending's chance as [state][ending][seat], where that seat alone plays this way."""
        if_always_folding = self._reach.sum(axis=2) * (self._signs <= 0).all(axis=2)
        by_pushing = (self._signs * (played @ self._reach)).sum(axis=2)
        return np.asarray((if_always_folding + by_pushing).transpose(0, 2, 1))

    def _bettered(self, played: Floats, values: Floats) -> Floats:
        """This play, with each hand taking the action that is better by these values of the next hand."""
        equities = self.onward.equities(values).transpose(0, 2, 1)
        leads = (self._signs * equities[:, :, None]) @ self._reach.transpose(0, 1, 3, 2)
        met = np.maximum(self._signs, 0) @ self._reach.transpose(0, 1, 3, 2)
        return np.where(np.abs(leads) > self._threshold * met, leads > 0, played)

    def _common_chances(self) -> Floats:
        """The chances in the view of each state's first seat to decide, which gives everyone's equity in any hand."""
        first_view = self._chances(self.played)[np.arange(len(self._first_seats)), :, self._first_seats]
        return np.asarray(first_view[:, :, None].repeat(self.played.shape[1], axis=2))

    def _gains_in_the_hand(self, chances: Floats, values: Floats) -> Floats:
        """What each seat gains in one hand by bringing about these chances, and then keeping to the strategy."""
        return np.asarray(((chances - self._chances(self.played)) * self.onward.equities(values)).sum(axis=1))

    def one_hand(self, values: Floats, gains: Floats) -> tuple[Floats, Floats]:
        """The strategies' values and a best response's gains, from those of the next hand."""
        chances = self._chances(self._bettered(self.played, values + gains))
        return (
            (self._common_chances() * self.onward.equities(values)).sum(axis=1),
            self._gains_in_the_hand(chances, values) + (chances * self.onward.carried(gains)).sum(axis=1),
        )

    def for_ever(self) -> tuple[Floats, Floats]:
        """The strategies' values and a best response's gains, if this level never ends."""
        values = self.onward.values(self._common_chances(), self._icm)
        gains = np.zeros(values.shape)
        response = self.played
        for _ in range(_MOST_ITERATIONS):
            better = self._bettered(response, values + gains)
            if np.array_equal(better, response):
                return values, gains
            response = better
            chances = self._chances(response)
            gains = self.onward.sums(chances, self._gains_in_the_hand(chances, values))
        raise ArithmeticError("the best response over the tournament did not settle")
