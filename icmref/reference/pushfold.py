"""A hand's values at a decision, in Fractions. docs/pushfold.md states the model.

The value of an action is the sum, over every line after it and every result of that line's showdown, of the chance of
that ending times the decider's equity there. Each chance is a ratio of counts of deals.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import comb

from icmref.model.cap import warnings_from_decision
from icmref.model.cards import BOARD_CARDS, DECK
from icmref.model.conventions import decision_notes
from icmref.model.lines import COUNTED_HANDS, Line, Step, history, lines
from icmref.model.pushfold import NO_HAND, HandValue, Leaf, PushFold
from icmref.model.ranges import Range
from icmref.model.showdown import Matchup, Places
from icmref.model.spot import Spot
from icmref.model.tree import PUSH
from icmref.reference import pots, showdowns, subsets
from icmref.support.errors import InputError

# The seats whose hands count, each with the range that it is known to hold.
Seen = dict[int, Range]


def _places(scores: Sequence[int]) -> Places:
    """Places from any scores in which lower is better."""
    return tuple(1 + sum(other < score for other in scores) for score in scores)


def _leaves(spot: Spot, line: Line, worth: pots.Worth) -> list[Leaf]:
    """The line's ending for each way that its players can finish."""
    players = line.end.players
    every_order = {_places(scores) for scores in product(range(len(players)), repeat=len(players))}
    leaves = []
    for places in sorted(every_order):
        by_seat = dict(zip(players, places, strict=True))
        stacks = pots.settle(spot, line.end, by_seat)
        equities = pots.values(spot, line.end, by_seat, worth)
        leaves.append(Leaf(line.action == PUSH, players, places, stacks, equities))
    return leaves


class _Deck:
    """Counts the deals from the cards that are not dead. Many lines ask about the same ranges, so it remembers."""

    def __init__(self, dead: tuple[int, ...]) -> None:
        self._dead = dead
        self._counted: dict[Hashable, dict[Places, Fraction]] = {}

    def orderings(self, seen: Seen) -> dict[Places, Fraction]:
        """Deals × boards for each finishing order of these seats."""
        key = tuple((frozenset(hands.weights.items()), hands.scale) for hands in seen.values())
        if key not in self._counted:
            self._counted[key] = showdowns.orderings(Matchup(tuple(seen.values()), dead=self._dead))
        return self._counted[key]

    def _cards_left(self, seen: Seen) -> int:
        return len(DECK) - len(self._dead) - 2 * len(seen)

    def deals(self, seen: Seen) -> Fraction:
        """How many ways there are to deal these seats their hands."""
        boards = comb(self._cards_left(seen), BOARD_CARDS)
        return sum(self.orderings(seen).values(), Fraction(0)) / boards

    def chance_to_hold(self, seat: int, hands: Range, seen: Seen) -> Fraction:
        """The chance that one more seat holds a hand of this range, given those that are seen."""
        with_any_two = self.deals(seen) * comb(self._cards_left(seen), 2)
        return self.deals(seen | {seat: hands}) / with_any_two

    def showdown(self, players: Sequence[int], seen: Seen) -> dict[Places, Fraction]:
        """The chance of each finishing order of the players. The other seen hands only take cards from the deck."""
        if len(players) == 1:
            return {(1,): Fraction(1)}
        counts = self.orderings(seen)
        total = sum(counts.values())
        chances: dict[Places, Fraction] = defaultdict(Fraction)
        for places, count in counts.items():
            by_seat = dict(zip(seen, places, strict=True))
            chances[_places([by_seat[seat] for seat in players])] += count / total
        return chances


def _step_with_full_removal(deck: _Deck, seen: Seen, step: Step) -> tuple[Fraction, Seen]:
    """The chance of a step, and what is seen after it. Every hand counts, folded or not."""
    return deck.chance_to_hold(step.seat, step.held, seen), seen | {step.seat: step.held}


def _step_with_active_removal(deck: _Deck, seen: Seen, step: Step, decider: int) -> tuple[Fraction, Seen]:
    """The chance of a step, and what is seen after it. A hand counts once it bets."""
    if not step.hands.weights:
        return Fraction(1), seen  # This seat folds any hand.
    counted = dict(seen)
    if len(counted) == COUNTED_HANDS:
        del counted[decider]  # There is room for one more only if the decider has folded.
    bets = deck.chance_to_hold(step.seat, step.hands, counted)
    if step.bets:
        return bets, counted | {step.seat: step.hands}
    return 1 - bets, seen


def _line_chances(spot: Spot, deck: _Deck, line: Line, seen: Seen) -> dict[Places, Fraction]:
    """The chance of this line and each result of its showdown, given the decider's hand and action."""
    chance = Fraction(1)
    for step in line.steps:
        if spot.card_removal == "full":
            of_step, seen = _step_with_full_removal(deck, seen, step)
        else:
            of_step, seen = _step_with_active_removal(deck, seen, step, spot.decision.seat)
        chance *= of_step
        if not chance:
            return {}
    return {places: chance * of_order for places, of_order in deck.showdown(line.end.players, seen).items()}


def _hand_value(decider: int, leaves: Sequence[Leaf], chances: Sequence[Fraction]) -> HandValue:
    after_push: list[Fraction | float] = []
    after_fold: list[Fraction | float] = []
    for leaf, chance in zip(leaves, chances, strict=True):
        terms = after_push if leaf.push else after_fold
        terms.append(chance * leaf.equities[decider])
    return HandValue(subsets.total(after_push), subsets.total(after_fold), chances)


def solve(spot: Spot, hands: Iterable[tuple[str, Range]], worth: pots.Worth) -> PushFold:
    """The value of going all in and of folding for each named hand, or None for a hand that cannot occur."""
    deck = _Deck(spot.dead)
    decider = spot.decision.seat
    others = {step.seat: step.held for step in history(spot)}
    every_line = lines(spot)
    leaves_by_line = [_leaves(spot, line, worth) for line in every_line]
    leaves = [leaf for line_leaves in leaves_by_line for leaf in line_leaves]

    def value(hand: Range) -> HandValue | None:
        seen = {decider: hand} | others
        if not deck.deals(seen):
            return None
        chances = []
        for line, line_leaves in zip(every_line, leaves_by_line, strict=True):
            by_places = _line_chances(spot, deck, line, seen)
            chances += [by_places.get(leaf.places, Fraction(0)) for leaf in line_leaves]
        return _hand_value(decider, leaves, chances)

    values = {name: value(hand) for name, hand in hands}
    if not any(values.values()) and others and not deck.deals(others):
        raise InputError(NO_HAND)
    found = PushFold(values, leaves, showdowns.METHOD, "exact", 0.0, ())
    return replace(found, notes=[*decision_notes(spot, every_line, leaves), *warnings_from_decision(spot, found)])
