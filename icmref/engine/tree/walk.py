"""The chance of every ending of a push/fold hand, for many hands at once. docs/pushfold.md states the model.

A line's chance is a product of ratios of deal counts, and its showdown splits that chance by finishing order.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import comb, prod

import numpy as np

from icmref.engine.arrays import UNIT_ROUNDOFF, Floats
from icmref.engine.showdowns import counts, enumeration, orders
from icmref.engine.showdowns.classes import class_weights
from icmref.engine.tree import pots, sampling
from icmref.engine.valuation.models import Model
from icmref.model.answer import Answer
from icmref.model.lines import Line, Step, decisions, history, lines
from icmref.model.pushfold import NO_HAND, HandValue, Leaf, PushFold, notes, parse_hands
from icmref.model.ranges import Range
from icmref.model.showdown import Matchup
from icmref.model.spot import MAX_ALL_IN, Decision, Spot
from icmref.support import progress
from icmref.support.errors import InputError

# Roundings that one line's chance meets: a few dozen for each seat that acts...
_ROUNDINGS_A_LINE = 400
# ...and, for each of ten ratios, two sums of 169 terms and perhaps two of twice as many, where three hands count.
_ROUNDINGS_OF_THREE = 10 * (6 * 169 + 10)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """Zero where there is nothing to divide, which happens only on a branch that is never reached."""
    return np.divide(top, bottom, out=np.zeros(np.broadcast_shapes(top.shape, bottom.shape)), where=bottom > 0)


class _Counter:
    """Counts of finishing orders, with the deciding hand first, remembered by the other ranges."""

    def __init__(self, spot: Spot, hands: Sequence[Range]) -> None:
        self.spot, self.hands = spot, hands
        self._known: dict[tuple[bool, tuple[Range, ...]], Floats] = {}
        self._folded: dict[Range, Range] = {}

    def held(self, step: Step) -> Range:
        """The hands that take this step."""
        if not step.all_in and step.hands not in self._folded:
            self._folded[step.hands] = step.hands.complement()
        return step.hands if step.all_in else self._folded[step.hands]

    def _count(self, with_hero: bool, others: tuple[Range, ...]) -> Floats:
        dead = self.spot.dead
        if not others:
            live = [[sum(set(dead).isdisjoint(combo) for combo in hand.weights)] for hand in self.hands]
            return np.array(live, np.float64)
        if with_hero:
            return counts.by_hand(self.hands, others, dead) / comb(50 - len(dead) - 2 * len(others), 5)
        return counts.in_doubles(others, dead)[None] / comb(52 - len(dead) - 2 * len(others), 5)

    def by_order(self, steps: Sequence[Step], with_hero: bool = True) -> Floats:
        """[hand][order]: the weighted deals, split by finishing order. Without the deciding hand there is one row."""
        key = with_hero, tuple(map(self.held, steps))
        if key not in self._known:
            self._known[key] = self._count(*key)
        return self._known[key]

    def deals(self, steps: Sequence[Step], with_hero: bool = True) -> Floats:
        """[hand][1]"""
        return np.asarray(self.by_order(steps, with_hero).sum(axis=1, keepdims=True))

    def goes_all_in(self, seen: Sequence[Step], step: Step) -> Floats:
        """[hand][1]: the chance that the step's seat holds a hand in its range, given those that count."""
        with_hero = len(seen) + 1 < MAX_ALL_IN
        unseen = comb(52 - len(self.spot.dead) - 2 * (len(seen) + with_hero), 2)
        hit = self.deals([*seen, Step(step.seat, step.hands, True)], with_hero)
        return np.minimum(1, _ratio(hit, self.deals(seen, with_hero) * unseen))

    def showdown(self, hero: int, steps: Sequence[Step], all_in: tuple[int, ...]) -> Floats:
        """[hand][order of the all-in seats]: weighted deals."""
        if len(all_in) == 1:
            return self.deals(steps)
        with_hero = len(steps) < MAX_ALL_IN
        seats = [hero] * with_hero + [step.seat for step in steps]
        merge = orders.view(len(seats), tuple(map(seats.index, all_in)))
        return np.asarray(self.by_order(steps, with_hero) @ np.eye(len(orders.orders(len(all_in))))[merge])


def _steps_chance(counter: _Counter, seen: list[Step], steps: Sequence[Step]) -> Floats:
    """[hand][1], with active card removal. Those who go all in are added to `seen`."""
    chance = np.ones((len(counter.hands), 1))
    for step in steps:
        if step.hands.weights:
            all_in = counter.goes_all_in(seen, step)
            chance *= all_in if step.all_in else 1 - all_in
        else:
            chance *= not step.all_in
        seen += [step] * step.all_in
    return chance


def _active(counter: _Counter, hero: int, line: Line, known: list[Step]) -> Floats:
    seen = list(known)
    chance = _steps_chance(counter, seen, line.steps)
    results = counter.showdown(hero, seen, line.all_in)
    return chance * _ratio(results, results.sum(axis=1, keepdims=True))


def _hands_dealt(cards: int, hands: int) -> int:
    return prod(comb(cards - 2 * dealt, 2) for dealt in range(hands))


def _full(counter: _Counter, hero: int, line: Line, known: list[Step]) -> Floats:
    dealt_later = _hands_dealt(50 - len(counter.spot.dead) - 2 * len(known), len(line.steps))
    return _ratio(counter.showdown(hero, [*known, *line.steps], line.all_in), counter.deals(known) * dealt_later)


def _announce(counter: _Counter, tree: Sequence[Line], known: list[Step]) -> None:
    """Forecast the showdowns that the tables cannot serve, taking the first hand as typical."""
    spot, forecast = counter.spot, 0.0
    typical = max(counter.hands, key=lambda hand: len(hand.weights))
    repeats = sum(len(hand.weights) for hand in counter.hands) / len(typical.weights)
    uneven = {hands for hands in spot.given_ranges if class_weights(hands) is None}
    for line in tree if uneven or spot.dead else ():
        steps = [step for step in (*known, *line.steps) if step.all_in or spot.card_removal == "full"]
        others, odd = tuple(map(counter.held, steps)), sum(step.hands in uneven for step in steps)
        if len(others) == MAX_ALL_IN:
            forecast += enumeration.seconds(Matchup(others, (), spot.dead)) * bool(spot.dead or odd > 1)
        elif others and (spot.dead or odd > 1 or (odd and any(len(hand.weights) == 1 for hand in counter.hands))):
            forecast += repeats * enumeration.seconds(Matchup((typical, *others), (), spot.dead))
    enumeration.admit(forecast)


def _by_line(counter: _Counter, spot: Spot, tree: Sequence[Line]) -> Iterator[Floats]:
    """[hand][leaf] for each line."""
    known, chances = history(spot), _active if spot.card_removal == "active" else _full
    return (chances(counter, spot.decision[0], line, known) for line in tree)


def _exact_chances(spot: Spot, tree: Sequence[Line], hands: Sequence[Range]) -> tuple[Floats, Floats]:
    """[hand][leaf], and whether each hand can occur."""
    counter, known, by_line = _Counter(spot, hands), history(spot), []
    _announce(counter, tree, known)
    possible = counter.deals(known)[:, 0]
    if not possible.any() and known and not counts.in_doubles(tuple(map(counter.held, known)), spot.dead).any():
        raise InputError(NO_HAND)
    for chances in _by_line(counter, spot, tree):
        by_line.append(chances)
        progress.advance("Walking the tree", len(by_line) / len(tree))
    return np.hstack(by_line), possible


def _answer(
    spot: Spot, tree: Sequence[Line], chances: Mapping[str, Floats | None], known: Answer[dict[pots.Ending, Leaf]]
) -> PushFold:
    """The values that these chances give. It has no notes yet."""
    leaves = pots.leaves(tree, known.values)
    worth = np.array([[leaf.equities[spot.decision[0]] * (leaf.push == side) for leaf in leaves] for side in (1, 0)])
    values = {name: None if row is None else HandValue(*(worth @ row).tolist(), row) for name, row in chances.items()}  # type: ignore[call-arg]
    roundings = (_ROUNDINGS_A_LINE + _ROUNDINGS_OF_THREE * (len(spot.stacks) > 2)) * len(tree) + len(leaves)
    error = known.error + roundings * UNIT_ROUNDOFF * float(worth.max())
    return PushFold(values, leaves, "exact counts", known.accuracy, error, ())


def _by_name(hands: Mapping[str, Range], chances: Floats, possible: Floats) -> dict[str, Floats | None]:
    return {name: row if occurs else None for name, row, occurs in zip(hands, chances, possible, strict=True)}


def solve(spot: Spot, hands: Mapping[str, Range], model: Model, samples: int, seed: int) -> PushFold:
    """`engine.push_fold` for a spot and hands that are already parsed."""
    tree, sampled = lines(spot), spot.card_removal == "full" and len(spot.stacks) > MAX_ALL_IN
    if sampled:
        chances, possible = sampling.chances(spot, tree, list(hands.values()), samples, seed)
    else:
        chances, possible = _exact_chances(spot, tree, list(hands.values()))
    known = pots.valued(spot, (line.all_in for line in tree), model)
    found = _answer(spot, tree, _by_name(hands, chances, possible), known)
    if sampled:
        worth = np.array([leaf.equities[spot.decision[0]] for leaf in found.leaves])
        width = sampling.half_width(
            chances[possible > 0], worth, np.array([leaf.push for leaf in found.leaves]), samples
        )
        found = replace(found, method="sampling", accuracy="sampled", error=found.error + width)
    return replace(found, notes=notes(spot, tree, found.leaves))


def _reach(counter: _Counter, spot: Spot) -> Floats:
    """[hand]: the chance of holding it and meeting the decision."""
    known = history(spot)
    if spot.card_removal == "full":
        return counter.deals(known)[:, 0] / _hands_dealt(52, 1 + len(known))
    forced, earlier = known[: len(spot.forced)], history(replace(spot, card_removal="full"))[len(spot.forced) :]
    return (_steps_chance(counter, forced, earlier) * counter.deals([]))[:, 0] / _hands_dealt(52, 1)


def every_decision(spot: Spot, model: Model) -> dict[Decision, tuple[PushFold, Floats]]:
    """Each decision that can arise under the spot's ranges, with each hand's chance of meeting it.

    The first one holds the notes for all.
    """
    hands, every = parse_hands(None), decisions(spot)
    counter, trees = _Counter(spot, list(hands.values())), {}
    for at, decision in enumerate(every):
        progress.advance("Walking the tree", at / len(every))
        here = replace(spot, decision=decision)
        if (reach := _reach(counter, here)).any():
            tree = lines(here)
            trees[decision] = here, tree, np.hstack(list(_by_line(counter, here, tree))), reach
    known = pots.valued(spot, (line.all_in for _, tree, _, _ in trees.values() for line in tree), model)
    found: dict[Decision, tuple[PushFold, Floats]] = {}
    for decision, (here, tree, chances, reach) in trees.items():
        answer = _answer(here, tree, _by_name(hands, chances, reach), known)
        found[decision] = answer if found else replace(answer, notes=notes(here, tree, answer.leaves)), reach
    return found
