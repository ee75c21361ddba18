"""The chance of every ending of a push/fold hand, for many hands at once. docs/pushfold.md states the model.

A line's chance is a product of ratios of deal counts, and its showdown splits that chance by finishing order.
"""

from collections.abc import Mapping, Sequence
from math import comb, prod

import numpy as np

from icmref.engine.arrays import UNIT_ROUNDOFF, Floats
from icmref.engine.holdem import contract, counts, deals, orders, pots, sampling
from icmref.model import progress
from icmref.model.errors import InputError
from icmref.model.lines import Line, Step, history, lines
from icmref.model.pushfold import NO_HAND, HandValue, PushFold, notes
from icmref.model.ranges import Range
from icmref.model.showdown import Matchup
from icmref.model.spot import MAX_ALL_IN, Spot

# Roundings that one line's chance meets: a few dozen for each seat that acts.
_ROUNDINGS_A_LINE = 400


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
        scale = prod(each.scale for each in others) * comb(52 - len(dead) - 2 * len(others), 5)
        return np.array([counts.counts(Matchup(others, (), dead))[0] / scale], np.float64)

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

    def showdown(self, steps: Sequence[Step], all_in: tuple[int, ...]) -> Floats:
        """[hand][order of the all-in seats]: weighted deals."""
        if len(all_in) == 1:
            return self.deals(steps)
        with_hero = len(steps) < MAX_ALL_IN
        seats = [self.spot.decision[0]] * with_hero + [step.seat for step in steps]
        merge = orders.view(len(seats), tuple(map(seats.index, all_in)))
        return np.asarray(self.by_order(steps, with_hero) @ np.eye(len(orders.orders(len(all_in))))[merge])


def _active(counter: _Counter, line: Line, known: list[Step]) -> Floats:
    seen, chance = list(known), np.ones((len(counter.hands), 1))
    for step in line.steps:
        if step.hands.weights:
            all_in = counter.goes_all_in(seen, step)
            chance *= all_in if step.all_in else 1 - all_in
        seen += [step] * step.all_in
    results = counter.showdown(seen, line.all_in)
    return chance * _ratio(results, results.sum(axis=1, keepdims=True))


def _full(counter: _Counter, line: Line, known: list[Step]) -> Floats:
    cards = 50 - len(counter.spot.dead) - 2 * len(known)
    dealt_later = prod(comb(cards - 2 * later, 2) for later in range(len(line.steps)))
    return _ratio(counter.showdown([*known, *line.steps], line.all_in), counter.deals(known) * dealt_later)


def _announce(counter: _Counter, tree: Sequence[Line], known: list[Step]) -> None:
    """Forecast the showdowns that the tables cannot serve, taking the first hand as typical."""
    spot, forecast = counter.spot, 0.0
    typical = max(counter.hands, key=lambda hand: len(hand.weights))
    repeats = sum(len(hand.weights) for hand in counter.hands) / len(typical.weights)
    uneven = {hands for hands in spot.ranges.values() if contract.class_weights(hands) is None}
    for line in tree if uneven or spot.dead else ():
        steps = [step for step in (*known, *line.steps) if step.all_in or spot.card_removal == "full"]
        others, odd = tuple(map(counter.held, steps)), sum(step.hands in uneven for step in steps)
        if len(others) == MAX_ALL_IN:
            forecast += deals.seconds(Matchup(others, (), spot.dead)) * bool(spot.dead or odd > 1)
        elif others and (spot.dead or odd > 1 or (odd and any(len(hand.weights) == 1 for hand in counter.hands))):
            forecast += repeats * deals.seconds(Matchup((typical, *others), (), spot.dead))
    deals.announce(forecast)


def _exact_chances(spot: Spot, tree: Sequence[Line], hands: Sequence[Range]) -> tuple[Floats, Floats]:
    """[hand][leaf], and whether each hand can occur."""
    counter, known, by_line = _Counter(spot, hands), history(spot), []
    _announce(counter, tree, known)
    possible = counter.deals(known)[:, 0]
    if (
        not possible.any()
        and known
        and not counts.counts(Matchup(tuple(map(counter.held, known)), (), spot.dead))[0].any()
    ):
        raise InputError(NO_HAND)
    for line in tree:
        by_line.append((_active if spot.card_removal == "active" else _full)(counter, line, known))
        progress.advance("Walking the tree", len(by_line) / len(tree))
    return np.hstack(by_line), possible


def solve(spot: Spot, hands: Mapping[str, Range], samples: int, seed: int) -> PushFold:
    """`engine.push_fold` for a spot and hands that are already parsed."""
    tree, sampled = lines(spot), spot.card_removal == "full" and len(spot.stacks) > MAX_ALL_IN
    if sampled:
        chances, possible = sampling.chances(spot, tree, list(hands.values()), samples, seed)
    else:
        chances, possible = _exact_chances(spot, tree, list(hands.values()))
    leaves, estimated, error = pots.leaves(spot, tree)
    worth, pushed = (
        np.array([leaf.equities[spot.decision[0]] for leaf in leaves]),
        np.array([leaf.push for leaf in leaves]),
    )
    error += (_ROUNDINGS_A_LINE * len(tree) + len(leaves)) * UNIT_ROUNDOFF * float(worth.max())
    if sampled:
        error += sampling.half_width(chances[possible > 0], worth, pushed, samples)
    rows = zip(
        hands, (chances @ (worth * pushed)).tolist(), (chances @ (worth * ~pushed)).tolist(), chances, strict=True
    )
    values = {name: HandValue(*row) if occurs else None for (name, *row), occurs in zip(rows, possible, strict=True)}
    method = "sampling" if sampled else "exact counts"
    accuracy = "sampled" if sampled else "estimated" if estimated else "bounded"
    return PushFold(values, leaves, method, accuracy, error, notes(spot, tree, leaves))  # type: ignore[arg-type]
