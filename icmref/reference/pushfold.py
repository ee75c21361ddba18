"""A hand's values at a decision, in Fractions. docs/trees.md states the model.

The value of an action is the sum, over every line after it and every result of that line's showdown, of the chance of
that ending times the decider's equity there. Each chance is a ratio of counts of deals.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

from icmref.model.cap import warnings_from_decision
from icmref.model.cards import BOARD_CARDS, DECK
from icmref.model.conventions import decision_notes
from icmref.model.lines import (
    COUNTED_HANDS,
    Line,
    Step,
    alike_pieces,
    drops_a_folded_decider,
    hands_that_count,
    held_by_seat,
    history,
    leaf_of,
    lines,
    turn_at,
)
from icmref.model.pushfold import NO_HAND, HandValue, Leaf, PushFold
from icmref.model.ranges import Range
from icmref.model.showdown import Matchup, Places
from icmref.model.spot import Spot
from icmref.reference import pots, showdowns, subsets
from icmref.support.errors import InputError

# The seats whose hands count, each with the range that it is known to hold.
Seen = dict[int, Range]


def _places(scores: Sequence[int]) -> Places:
    """Places from any scores in which lower is better."""
    return tuple(1 + sum(other < score for other in scores) for score in scores)


@cache
def _every_order(players: int) -> list[Places]:
    """Each way that so many players can finish, ties included."""
    return sorted({_places(scores) for scores in product(range(players), repeat=players)})


def _leaves(spot: Spot, line: Line, worth: pots.Worth) -> list[Leaf]:
    """The line's ending for each way that its players can finish."""
    players = line.end.players
    leaves = []
    for places in _every_order(len(players)):
        by_seat = dict(zip(players, places, strict=True))
        stacks = pots.settle(spot, line.end, by_seat)
        equities = pots.values(spot, line.end, by_seat, worth)
        leaves.append(leaf_of(spot, line, places, stacks, equities))
    return leaves


def _with(seen: Seen, seat: int, hands: Range) -> Seen:
    """What is seen once this seat is also known to hold one of these hands."""
    return seen | {seat: seen[seat].times(hands) if seat in seen else hands}


class Deck:
    """Counts the deals from the cards that are not dead. Many lines ask about the same ranges, so it remembers."""

    def __init__(self, dead: tuple[int, ...]) -> None:
        self._dead = dead
        self._distinct: dict[Hashable, Range] = {}
        self._live = cache(self._without_dead_cards)
        self._deal_count = cache(showdowns.deal_count)
        self._orderings = cache(showdowns.orderings)

    def _without_dead_cards(self, hands: Range) -> Range:
        """The combos of a range that can be dealt. Equal ranges give one object, since they compare by identity."""
        dead = set(self._dead)
        weights = {combo: weight for combo, weight in hands.weights.items() if dead.isdisjoint(combo)}
        return self._distinct.setdefault((frozenset(weights.items()), hands.scale), Range(weights, hands.scale))

    def _matchup(self, seen: Seen) -> Matchup:
        return Matchup(tuple(map(self._live, seen.values())), dead=self._dead)

    def _cards_left(self, seen: Seen) -> int:
        return len(DECK) - len(self._dead) - 2 * len(seen)

    def deals(self, seen: Seen) -> Fraction:
        """How many ways there are to deal these seats their hands."""
        return self._deal_count(self._matchup(seen))

    def chance_to_hold(self, seat: int, hands: Range, seen: Seen) -> Fraction:
        """The chance that a seat holds a hand of this range, given those that are seen. It may be one of them."""
        if seat in seen:
            return self.deals(_with(seen, seat, hands)) / self.deals(seen)
        with_any_two = self.deals(seen) * comb(self._cards_left(seen), 2)
        return self.deals(seen | {seat: hands}) / with_any_two

    def showdown(self, players: Sequence[int], seen: Seen) -> dict[Places, Fraction]:
        """The chance of each finishing order of the players. The other seen hands only take cards from the deck."""
        if len(players) == 1:
            return {(1,): Fraction(1)}
        counts = self._orderings(self._matchup(seen))
        total = sum(counts.values())
        chances: dict[Places, Fraction] = defaultdict(Fraction)
        for places, count in counts.items():
            by_seat = dict(zip(seen, places, strict=True))
            chances[_places([by_seat[seat] for seat in players])] += count / total
        return chances


def _step_that_counts(deck: Deck, seen: Seen, step: Step) -> tuple[Fraction, Seen]:
    """The chance of a step by a seat whose hand counts, and what is seen after it."""
    return deck.chance_to_hold(step.seat, step.held, seen), _with(seen, step.seat, step.held)


def _first_step_with_active_removal(spot: Spot, deck: Deck, seen: Seen, step: Step) -> tuple[Fraction, Seen]:
    """The chance of a seat's first step, and what is seen after it. Its hand counts once it enters the pot."""
    if not step.bets and not step.not_held.weights:
        return Fraction(1), seen  # This seat folds any hand.
    counted = dict(seen)
    if drops_a_folded_decider(spot) and len(counted) == COUNTED_HANDS:
        del counted[spot.decision.seat]  # There is room for one more only if the decider has folded.
    if step.bets:
        return _step_that_counts(deck, counted, step)
    return 1 - deck.chance_to_hold(step.seat, step.not_held, counted), seen


def line_chances(spot: Spot, deck: Deck, line: Line, seen: Seen) -> dict[Places, Fraction]:
    """The chance of this line and each result of its showdown, given the decider's hand and action."""
    chance = Fraction(1)
    for step in line.steps:
        if spot.card_removal == "full" or step.seat in seen:
            of_step, seen = _step_that_counts(deck, seen, step)
        else:
            of_step, seen = _first_step_with_active_removal(spot, deck, seen, step)
        chance *= of_step
        if not chance:
            return {}
    return {places: chance * of_order for places, of_order in deck.showdown(line.end.players, seen).items()}


def _hand_value(spot: Spot, leaves: Sequence[Leaf], chances: Sequence[Fraction]) -> HandValue:
    turn = turn_at(spot)
    terms: dict[str, list[Fraction | float]] = {branch.action: [] for branch in turn.branches}
    for leaf, chance in zip(leaves, chances, strict=True):
        terms[leaf.action].append(chance * leaf.equities[spot.decision.seat])
    return HandValue.of(turn, [subsets.total(each) for each in terms.values()], chances)


def check_enough_cards(spot: Spot, hands: int) -> None:
    """Refuse a deck from which so many hands and a board cannot be dealt."""
    if len(spot.dead) + 2 * hands + BOARD_CARDS > len(DECK):
        raise InputError(f"{len(spot.dead)} dead cards leave too few for the hands and a board")


def solve(spot: Spot, hands: Iterable[tuple[str, Range]], worth: pots.Worth) -> PushFold:
    """The value of each action for each named hand, or None for a hand that cannot occur."""
    deck = Deck(spot.dead)
    decider = spot.decision.seat
    others = held_by_seat(history(spot))
    every_line = lines(spot)
    check_enough_cards(spot, max(hands_that_count(spot, line) for line in every_line))
    worth = cache(worth)  # Many finishing orders leave the same stacks.
    leaves_by_line = [_leaves(spot, line, worth) for line in every_line]
    leaves = [leaf for line_leaves in leaves_by_line for leaf in line_leaves]

    def chances_of(seen: Seen) -> Iterator[Fraction]:
        for line, line_leaves in zip(every_line, leaves_by_line, strict=True):
            by_places = line_chances(spot, deck, line, seen)
            yield from (by_places.get(leaf.places, Fraction(0)) for leaf in line_leaves)

    def value(hand: Range) -> HandValue | None:
        deals = deck.deals({decider: hand} | others)
        if not deals:
            return None
        chances = [Fraction(0)] * len(leaves)
        for piece in alike_pieces(spot, every_line, hand):
            seen = {decider: piece} | others
            if share := deck.deals(seen) / deals:
                chances = [so_far + share * chance for so_far, chance in zip(chances, chances_of(seen), strict=True)]
        return _hand_value(spot, leaves, chances)

    values = {name: value(hand) for name, hand in hands}
    if not any(values.values()) and others and not deck.deals(others):
        raise InputError(NO_HAND)
    found = PushFold(values, leaves, showdowns.METHOD, "exact", 0.0, ())
    return replace(found, notes=[*decision_notes(spot, every_line, found), *warnings_from_decision(spot, found)])
