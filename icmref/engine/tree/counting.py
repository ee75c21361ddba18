"""The chance of every ending from exact counts, for many hands at once. docs/trees.md states the model.

A line's chance is a product of ratios of deal counts, and its showdown splits that chance by finishing order. Every
array here has one row for each of the decider's hands, or a single row where that hand does not count.
"""

from collections.abc import Mapping, Sequence
from math import comb, prod

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.showdowns import counts, enumeration, orders
from icmref.engine.tree.faced import ratio
from icmref.model.cards import BOARD_CARDS, DECK
from icmref.model.lines import COUNTED_HANDS, Line, Step, earlier_steps, held_by_seat, history, posted_all_in
from icmref.model.ranges import Range
from icmref.model.showdown import Matchup
from icmref.model.spot import Spot
from icmref.model.tree import End

# The other seats whose hands count, each with the range that it is known to hold.
Seen = Mapping[int, Range]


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

    def by_order(self, seen: Seen, with_decider: bool = True) -> Floats:
        """The weighted deals, split by finishing order with the decider first, as [hand][order]."""
        key = with_decider, tuple(seen.values())
        if key not in self._known:
            self._known[key] = self._count(*key)
        return self._known[key]

    def deals(self, seen: Seen, with_decider: bool = True) -> Floats:
        """The weighted deals, as one column."""
        return np.asarray(self.by_order(seen, with_decider).sum(axis=1, keepdims=True))

    def plays(self, step: Step) -> Floats:
        """How often each hand takes a step of the decider's own, as one column. A hand's combos all take it alike."""
        held = step.held
        return np.array([[held.weights.get(next(iter(hand.weights)), 0) / held.scale] for hand in self.hands])

    def chance_to_hold(self, seen: Seen, seat: int, hands: Range) -> Floats:
        """The chance that a seat holds one of these hands, given those that are seen, as one column."""
        narrowed = _with(seen, seat, hands)
        with_decider = len(narrowed) < COUNTED_HANDS
        with_any_two = self.deals(seen, with_decider)
        if seat not in seen:
            with_any_two = with_any_two * self.any_hands(1, after=len(seen) + 1 if with_decider else len(seen))
        return np.minimum(1, ratio(self.deals(narrowed, with_decider), with_any_two))

    def showdown(self, decider: int, seen: Seen, end: End) -> Floats:
        """The weighted deals, split by the finishing order of the end's players alone, as [hand][order]."""
        with_decider = len(seen) < COUNTED_HANDS
        if len(end.players) == 1 or end.is_open:
            return self.deals(seen, with_decider)
        dealt = [decider, *seen] if with_decider else list(seen)
        among_players = orders.view(len(dealt), tuple(dealt.index(seat) for seat in end.players))
        merge = np.eye(len(orders.orders(len(end.players))))[among_players]
        return np.asarray(self.by_order(seen, with_decider) @ merge)


def _with(seen: Seen, seat: int, hands: Range) -> Seen:
    return {**seen, seat: seen[seat].times(hands) if seat in seen else hands}


def _steps_chance(counter: Counter, seen: Seen, steps: Sequence[Step]) -> tuple[Floats, Seen]:
    """The chance of the others' steps with active card removal, as one column, and what is seen after them."""
    chance = np.ones((len(counter.hands), 1))
    for step in steps:
        if step.bets or step.seat in seen:
            chance *= counter.chance_to_hold(seen, step.seat, step.held)
            seen = _with(seen, step.seat, step.held)
        elif step.not_held.weights:  # A first fold tells nothing.
            chance *= 1 - counter.chance_to_hold(seen, step.seat, step.not_held)
    return chance, seen


def _with_active_removal(counter: Counter, decider: int, known: Seen, steps: Sequence[Step], end: End) -> Floats:
    chance, seen = _steps_chance(counter, known, steps)
    results = counter.showdown(decider, seen, end)
    return chance * ratio(results, results.sum(axis=1, keepdims=True))


def _with_full_removal(counter: Counter, decider: int, known: Seen, steps: Sequence[Step], end: End) -> Floats:
    seen = known
    for step in steps:
        seen = _with(seen, step.seat, step.held)
    on_any_line = counter.deals(known) * counter.any_hands(len(seen) - len(known), after=1 + len(known))
    return ratio(counter.showdown(decider, seen, end), on_any_line)


def line_chances(counter: Counter, spot: Spot, known: Seen, line: Line) -> Floats:
    """The chance of the line and each result of its showdown, given the hand and its action, as [hand][order]."""
    decider = spot.decision.seat
    of_others = _with_active_removal if spot.card_removal == "active" else _with_full_removal
    chances = of_others(counter, decider, known, [step for step in line.steps if step.seat != decider], line.end)
    for step in line.steps:
        if step.seat == decider:
            chances = chances * counter.plays(step)
    return chances


def reach(counter: Counter, spot: Spot) -> Floats:
    """For each hand, the chance of holding it while the other seats bring play to the spot's decision."""
    if spot.card_removal == "full":
        known = held_by_seat(history(spot))
        return counter.deals(known)[:, 0] / counter.any_hands(1 + len(known))
    arrives, _ = _steps_chance(counter, held_by_seat(posted_all_in(spot)), earlier_steps(spot, with_folds=True))
    return (arrives * counter.deals({}))[:, 0] / counter.any_hands(1)


def enumeration_seconds(spot: Spot, lines: Sequence[Line], hands: Sequence[Range]) -> float:
    """A forecast for the showdowns that the tables cannot serve, taking the largest hand as typical.

    A table serves where no card is dead, and at most one of its ranges tells suits apart.
    """
    if not spot.dead and all(hands.has_whole_classes for hands in spot.given_ranges):
        return 0.0
    typical = max(hands, key=lambda hand: len(hand.weights))
    repeats = sum(len(hand.weights) for hand in hands) / len(typical.weights)
    has_single_combo = any(len(hand.weights) == 1 for hand in hands)
    known = history(spot)
    seconds = 0.0
    for line in lines:
        counting = set(range(len(spot.stacks)) if spot.card_removal == "full" else line.end.entered)
        seen = held_by_seat(step for step in (*known, *line.steps) if step.seat in counting - {spot.decision.seat})
        others = tuple(seen.values())
        telling_suits = sum(not held.has_whole_classes for held in others)
        if len(others) == COUNTED_HANDS:
            if spot.dead or telling_suits > 1:
                seconds += enumeration.seconds(Matchup(others, dead=spot.dead))
        elif others and (spot.dead or telling_suits + has_single_combo > 1):
            seconds += repeats * enumeration.seconds(Matchup((typical, *others), dead=spot.dead))
    return seconds
