"""The chance of every ending from exact counts, for many hands at once. docs/pushfold.md states the model.

A line's chance is a product of ratios of deal counts, and its showdown splits that chance by finishing order. Every
array here has one row for each of the decider's hands, or a single row where that hand does not count.
"""

from collections.abc import Sequence
from math import comb, prod

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.showdowns import classes, counts, enumeration, orders
from icmref.model.cards import BOARD_CARDS, DECK
from icmref.model.lines import COUNTED_HANDS, Line, Step, earlier_steps, history, posted_all_in
from icmref.model.ranges import Range
from icmref.model.showdown import Matchup
from icmref.model.spot import Spot


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """The quotient, or zero where there is nothing to divide, which happens only on a branch that is never reached."""
    return np.divide(top, bottom, out=np.zeros(np.broadcast_shapes(top.shape, bottom.shape)), where=bottom > 0)


class Counter:
    """Counts the deals of the decider's hands beside other seats' ranges, and remembers them by those ranges."""

    def __init__(self, hands: Sequence[Range], dead: tuple[int, ...]) -> None:
        self.hands = hands
        self.dead = dead
        self._known: dict[tuple[bool, tuple[Range, ...]], Floats] = {}

    def _cards_left(self, hands_dealt: int) -> int:
        return len(DECK) - len(self.dead) - 2 * hands_dealt

    def any_hands(self, count: int, after: int = 0) -> int:
        """The ways to deal any two cards to `count` seats, after so many hands have been dealt."""
        return prod(comb(self._cards_left(after + dealt), 2) for dealt in range(count))

    def _count(self, with_decider: bool, others: tuple[Range, ...]) -> Floats:
        if not others:
            live_combos = [[sum(set(self.dead).isdisjoint(combo) for combo in hand.weights)] for hand in self.hands]
            return np.array(live_combos, np.float64)
        if with_decider:
            boards = comb(self._cards_left(1 + len(others)), BOARD_CARDS)
            return counts.by_hand(self.hands, others, self.dead) / boards
        boards = comb(self._cards_left(len(others)), BOARD_CARDS)
        return counts.in_doubles(others, self.dead)[None] / boards

    def by_order(self, seen: Sequence[Step], with_decider: bool = True) -> Floats:
        """The weighted deals, split by finishing order with the decider first, as [hand][order]."""
        key = with_decider, tuple(step.held for step in seen)
        if key not in self._known:
            self._known[key] = self._count(*key)
        return self._known[key]

    def deals(self, seen: Sequence[Step], with_decider: bool = True) -> Floats:
        """The weighted deals, as one column."""
        return np.asarray(self.by_order(seen, with_decider).sum(axis=1, keepdims=True))

    def chance_to_bet(self, seen: Sequence[Step], step: Step) -> Floats:
        """The chance that the step's seat holds a hand that bets, given those that are seen, as one column."""
        with_decider = len(seen) + 1 < COUNTED_HANDS
        dealt = len(seen) + 1 if with_decider else len(seen)
        betting = self.deals([*seen, Step(step.seat, step.hands, bets=True)], with_decider)
        with_any_two = self.deals(seen, with_decider) * self.any_hands(1, after=dealt)
        return np.minimum(1, _ratio(betting, with_any_two))

    def showdown(self, decider: int, seen: Sequence[Step], players: tuple[int, ...]) -> Floats:
        """The weighted deals, split by the finishing order of the players alone, as [hand][order]."""
        if len(players) == 1:
            return self.deals(seen)
        with_decider = len(seen) < COUNTED_HANDS
        others = [step.seat for step in seen]
        dealt = [decider, *others] if with_decider else others
        among_players = orders.view(len(dealt), tuple(dealt.index(seat) for seat in players))
        merge = np.eye(len(orders.orders(len(players))))[among_players]
        return np.asarray(self.by_order(seen, with_decider) @ merge)


def _steps_chance(counter: Counter, known: Sequence[Step], steps: Sequence[Step]) -> Floats:
    """The chance of these steps with active card removal, where a hand counts once it bets, as one column."""
    seen = list(known)
    chance = np.ones((len(counter.hands), 1))
    for step in steps:
        bets = counter.chance_to_bet(seen, step) if step.hands.weights else np.zeros(1)
        if step.bets:
            chance *= bets
            seen.append(step)
        else:
            chance *= 1 - bets
    return chance


def _with_active_removal(counter: Counter, decider: int, known: Sequence[Step], line: Line) -> Floats:
    seen = [*known, *(step for step in line.steps if step.bets)]
    results = counter.showdown(decider, seen, line.end.players)
    return _steps_chance(counter, known, line.steps) * _ratio(results, results.sum(axis=1, keepdims=True))


def _with_full_removal(counter: Counter, decider: int, known: Sequence[Step], line: Line) -> Floats:
    on_this_line = counter.showdown(decider, [*known, *line.steps], line.end.players)
    on_any_line = counter.deals(known) * counter.any_hands(len(line.steps), after=1 + len(known))
    return _ratio(on_this_line, on_any_line)


def line_chances(counter: Counter, spot: Spot, known: Sequence[Step], line: Line) -> Floats:
    """The chance of the line and each result of its showdown, given the hand and its action, as [hand][order]."""
    chances = _with_active_removal if spot.card_removal == "active" else _with_full_removal
    return chances(counter, spot.decision.seat, known, line)


def reach(counter: Counter, spot: Spot) -> Floats:
    """For each hand, the chance of holding it and meeting the spot's decision."""
    if spot.card_removal == "full":
        known = history(spot)
        return counter.deals(known)[:, 0] / counter.any_hands(1 + len(known))
    arrives = _steps_chance(counter, posted_all_in(spot), earlier_steps(spot, with_folds=True))
    return (arrives * counter.deals([]))[:, 0] / counter.any_hands(1)


def enumeration_seconds(spot: Spot, lines: Sequence[Line], hands: Sequence[Range]) -> float:
    """A forecast for the showdowns that the tables cannot serve, taking the largest hand as typical.

    A table serves where no card is dead, and at most one of its ranges tells suits apart.
    """
    uneven = {given for given in spot.given_ranges if classes.class_weights(given) is None}
    if not uneven and not spot.dead:
        return 0.0
    typical = max(hands, key=lambda hand: len(hand.weights))
    repeats = sum(len(hand.weights) for hand in hands) / len(typical.weights)
    has_single_combo = any(len(hand.weights) == 1 for hand in hands)
    known = history(spot)
    seconds = 0.0
    for line in lines:
        seen = [step for step in (*known, *line.steps) if step.bets or spot.card_removal == "full"]
        others = tuple(step.held for step in seen)
        telling_suits = sum(step.hands in uneven for step in seen)
        if len(others) == COUNTED_HANDS:
            if spot.dead or telling_suits > 1:
                seconds += enumeration.seconds(Matchup(others, dead=spot.dead))
        elif others and (spot.dead or telling_suits + has_single_combo > 1):
            seconds += repeats * enumeration.seconds(Matchup((typical, *others), dead=spot.dead))
    return seconds
