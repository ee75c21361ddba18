"""A rough and quick picture of a push/fold hand, in which the seats learn their play. It only steers.

A showdown is worth what the heads-up table gives against each rival apart, ties count as half a win, and the cards of
a seat that folds do not matter. What that misses of each hand's advantage is measured by the true evaluation, and is
added as `missed`. So the picture is right at the strategy that was last evaluated, and nearly right near it.
docs/future-methods.md, "Solving a hand quickly".
"""

from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats, Integers
from icmref.engine.hands.compressed import Singles
from icmref.engine.jit import inlined, kernel
from icmref.engine.showdowns import orders
from icmref.engine.showdowns.deck import CARD_COUNT
from icmref.engine.solver.evaluation import HANDS
from icmref.engine.solver.game import tables_for
from icmref.engine.solver.plan import NONE, ORDERS, Plan, Planned

# The hands, rounded up so that a row fills whole vector registers. The spare ones are in no range.
LANES = 192
# A showdown is worth a + b p + c q + d (the chance of beating both), if p and q are those of beating each rival.
_TERMS = 4
# The best hand goes all in at least this often, and the worst folds at least as often, so that no range is empty.
_TREMBLE = np.float32(1e-5)
_BEST_HAND = 0
_WORST_HAND = HANDS - 2
# With this, three equal hands each beat both others a third of the time, where a product would give a quarter.
_TOGETHER = np.float32(4 / 3)
_ZERO, _ONE = np.float32(0), np.float32(1)


class Rivals(NamedTuple):
    """The heads-up table, as chances."""

    held: Singles  # [hand]
    met: Singles  # [other hand][hand]: the chance that a rival holds the other hand...
    beaten: Singles  # ...and that times the hand's share of the pot.


class Outline(NamedTuple):
    """What the sketch needs of a tree, beside its plan. A range is known by its choice, and any two cards come last."""

    last: Integers  # [node]: the last of the nodes below it, which follow it without a gap.
    first_ending: Integers  # [node]
    rivals: Integers  # [node][seat]: the two ranges that it meets at this end, or NONE.
    duel: Integers  # [node]: the ranges of an end's players in seat order, if they are two, or else NONE.
    terms: Floats  # [node][seat][term][ending of the node]: what each ending's value adds to that term.


class Sketch(NamedTuple):
    """One hand's picture. Arrays over hands have LANES of them."""

    pay: Singles  # [node][seat][term]
    swing: Singles  # [choice]: the most that the cards can change for its seat after going all in.
    played: Singles  # [range][hand]
    counted: Singles  # The ranges as the next four have them.
    size: Singles  # [range]: its share of all hands.
    met: Singles  # [range][hand]: the chance that a rival is in the range...
    beaten: Singles  # ...and that times the hand's share of the pot.
    beats: Singles  # [range][hand]: that share.
    missed: Singles  # [choice][hand]
    advantage: Singles  # [choice][hand]
    regret: Singles  # [choice][hand]: for both actions together.
    total: Singles  # [choice][hand]: the sum of the strategies that are averaged.
    worth: Singles  # [node][hand]: for the seat that is deciding.
    equity: Singles  # [node][seat]: for a seat that has folded.


@cache
def rivals() -> Rivals:
    """The heads-up table in the form that the sketch reads."""
    known = tables_for(False)
    ties, wins, losses = known.heads_up.transpose(1, 0, 2) / comb(CARD_COUNT - 2, 2)

    def in_lanes(values: Floats, spare: float) -> Singles:
        widths = [(0, 0)] * (values.ndim - 1) + [(0, LANES - HANDS)]
        return np.pad(values, widths, constant_values=spare).astype(np.float32)

    held = in_lanes(known.combos / known.combos.sum(), 0)
    return Rivals(held, in_lanes(ties + wins + losses, 1 / HANDS), in_lanes(wins + ties / 2, 0))


@cache
def _terms(players: int, own: int | None) -> Floats:
    """The terms of a showdown's value, as [term][order], for the player at this place in it or for an onlooker.

    An onlooker's p is the chance that the first of two players wins. Three finish in each order alike.
    """
    places = np.array(orders.orders(players))
    is_strict = np.array([len(set(order)) == players for order in places])
    terms = np.zeros((_TERMS, len(places)))
    if players == 1 or (players == 3 and own is None):
        terms[0] = is_strict / is_strict.sum()
        return terms
    own = own or 0
    beats = places[:, [own]] < np.delete(places, own, axis=1)

    def mean(*wins: bool) -> Floats:
        fits = is_strict & np.all(beats == np.array(wins), axis=1)
        return np.asarray(fits / fits.sum())

    if players == 2:
        terms[:2] = mean(False), mean(True) - mean(False)
    else:
        neither, first, second = mean(False, False), mean(True, False), mean(False, True)
        terms[:] = neither, first - neither, second - neither, mean(True, True) - first - second + neither
    return terms


def outline_of(planned: Planned) -> Outline:
    """The outline of a push/fold tree."""
    plan = planned.plan
    seats, nodes = plan.kind.shape
    any_two = len(planned.choices)
    sizes = [len(orders.orders(len(end.players))) for end in planned.ends]
    end_at = dict(zip(np.cumsum([0, *sizes]).tolist(), planned.ends, strict=False))
    found = Outline(
        last=np.arange(nodes),
        first_ending=plan.endings[0].min(axis=1),
        rivals=np.full((nodes, seats, 2), NONE),
        duel=np.full((nodes, 2), NONE),
        terms=np.zeros((nodes, seats, _TERMS, ORDERS)),
    )

    def add_end(node: int, pushed: dict[int, int]) -> None:
        players = end_at[found.first_ending[node]].players
        ranges = {seat: pushed.get(seat, any_two) for seat in players}
        if len(players) == 2:
            found.duel[node] = list(ranges.values())
        for seat in range(seats):
            terms = _terms(len(players), players.index(seat) if seat in players else None)
            found.terms[node, seat, :, : terms.shape[1]] = terms
            if seat in players:
                found.rivals[node, seat, : len(players) - 1] = [ranges[other] for other in players if other != seat]

    def add(node: int, pushed: dict[int, int]) -> None:
        if plan.choice[node] == NONE:
            add_end(node, pushed)
            return
        add(plan.after_stopping[node], pushed)
        add(plan.after_going_on[node], pushed | {plan.seat[node]: plan.choice[node]})
        found.last[node] = found.last[plan.after_going_on[node]]

    add(0, {})
    return found


def blank(plan: Plan) -> Sketch:
    """Room for the sketch of any hand with this plan."""
    seats, nodes = plan.kind.shape
    ranges = len(plan.before) + 1
    shapes = dict.fromkeys(Sketch._fields, (ranges, LANES)) | {
        "pay": (nodes, seats, _TERMS),
        "swing": (ranges,),
        "size": (ranges,),
        "worth": (nodes, LANES),
        "equity": (nodes, seats),
    }
    return Sketch(**{name: np.zeros(shape, np.float32) for name, shape in shapes.items()})


@kernel("contract", allocates=False)
def draw(plan: Plan, outline: Outline, equities: Floats, sketch: Sketch) -> None:
    """Take a new hand's values of its endings, as [ending][seat]."""
    for node in range(len(plan.choice)):
        first = outline.first_ending[node]
        for seat in range(equities.shape[1] if plan.choice[node] == NONE else 0):
            for term in range(_TERMS):
                total = 0.0
                for order in range(min(ORDERS, len(equities) - first)):
                    total += outline.terms[node, seat, term, order] * equities[first + order, seat]
                sketch.pay[node, seat, term] = total
    for node in range(len(plan.choice)):
        choice = plan.choice[node]
        if choice == NONE:
            continue
        sketch.swing[choice] = 0
        for below in range(plan.after_going_on[node], outline.last[node] + 1):
            pay = sketch.pay[below, plan.seat[node]]
            sketch.swing[choice] = max(sketch.swing[choice], abs(pay[1] + pay[2] + pay[3]))
        for hand in range(LANES):
            sketch.missed[choice, hand] = 0


@kernel("contract", allocates=False)
def _count(table: Rivals, sketch: Sketch, held: int) -> None:
    """Bring one range's chances up to date, by the hands that have changed."""
    played, counted = sketch.played[held], sketch.counted[held]
    met, beaten, beats = sketch.met[held], sketch.beaten[held], sketch.beats[held]
    moved = 0
    in_range = 0
    for hand in range(LANES):
        moved += played[hand] != counted[hand]
        in_range += played[hand] > 0
    if not moved:
        return
    if in_range <= moved or sketch.size[held] < 0.01:  # Afresh is no more work, and leaves no rounding behind.
        sketch.size[held] = 0
        for hand in range(LANES):
            counted[hand] = met[hand] = beaten[hand] = 0
    for other in range(HANDS):
        weight = played[other] - counted[other]
        if weight:
            counted[other] = played[other]
            sketch.size[held] += weight * table.held[other]
            for hand in range(LANES):
                met[hand] += weight * table.met[other, hand]
            for hand in range(LANES):
                beaten[hand] += weight * table.beaten[other, hand]
    for hand in range(LANES):
        beats[hand] = min(_ONE, max(_ZERO, beaten[hand] / met[hand])) if met[hand] > 0 else _ZERO


@inlined
def _value_for_onlookers(table: Rivals, outline: Outline, sketch: Sketch, node: int) -> None:
    first, second = outline.duel[node, 0], outline.duel[node, 1]
    first_wins = _ZERO
    if first != NONE:
        deals = won = _ZERO
        for hand in range(LANES):
            held = sketch.played[first, hand] * table.held[hand]
            deals += held * sketch.met[second, hand]
            won += held * sketch.beaten[second, hand]
        first_wins = won / deals if deals > 0 else _ZERO
    for seat in range(sketch.equity.shape[1]):
        sketch.equity[node, seat] = sketch.pay[node, seat, 0] + first_wins * sketch.pay[node, seat, 1]


@inlined
def _value_for_hands(plan: Plan, outline: Outline, sketch: Sketch, node: int, seat: int) -> None:
    """Fill in a node's `worth` to each hand of a seat that is all in."""
    worth = sketch.worth[node]
    if plan.choice[node] != NONE:
        met = sketch.met[plan.choice[node]]
        folds, calls = sketch.worth[plan.after_stopping[node]], sketch.worth[plan.after_going_on[node]]
        for hand in range(LANES):
            worth[hand] = folds[hand] + met[hand] * (calls[hand] - folds[hand])
        return
    pay = sketch.pay[node, seat]
    base, of_first, of_second, of_both = pay[0], pay[1], pay[2], pay[3]
    # A rival who is missing has no terms, so the last range may stand in.
    first, second = sketch.beats[outline.rivals[node, seat, 0]], sketch.beats[outline.rivals[node, seat, 1]]
    for hand in range(LANES):
        p, q = first[hand], second[hand]
        both = p * q * (_ONE + _TOGETHER * (_ONE - p) * (_ONE - q))
        worth[hand] = base + of_first * p + of_second * q + of_both * both


@inlined
def _tremble(played: Singles) -> None:
    played[_BEST_HAND] = max(played[_BEST_HAND], _TREMBLE)
    played[_WORST_HAND] = min(played[_WORST_HAND], _ONE - _TREMBLE)


@inlined
def _follow_regrets(sketch: Sketch, choice: int) -> None:
    """Regret matching plus. Each action's regret is its share of the sum, since hands play in that proportion."""
    played, regret, advantage = sketch.played[choice], sketch.regret[choice], sketch.advantage[choice]
    for hand in range(LANES):
        push = max(_ZERO, played[hand] * regret[hand] + advantage[hand] * (_ONE - played[hand]))
        fold = max(_ZERO, (_ONE - played[hand]) * regret[hand] - advantage[hand] * played[hand])
        regret[hand] = push + fold
        played[hand] = push / (push + fold) if push + fold > 0 else played[hand]
    for hand in range(HANDS, LANES):
        played[hand] = 0
    _tremble(played)


@kernel("contract", "reassoc", allocates=False)
def sweep(table: Rivals, plan: Plan, outline: Outline, sketch: Sketch, learns: bool) -> None:
    """Fill in each choice's advantage, from the last one back. If it `learns`, each plays better before the next."""
    for held in range(0 if learns else len(sketch.played)):
        _count(table, sketch, held)
    for node in range(len(plan.choice) - 1, -1, -1):
        choice = plan.choice[node]
        if choice == NONE:
            _value_for_onlookers(table, outline, sketch, node)
            continue
        seat, fold, push = plan.seat[node], plan.after_stopping[node], plan.after_going_on[node]
        for below in range(outline.last[node], push - 1, -1):
            _value_for_hands(plan, outline, sketch, below, seat)
        folding = sketch.equity[fold, seat]
        for hand in range(LANES):
            sketch.advantage[choice, hand] = sketch.worth[push, hand] - folding + sketch.missed[choice, hand]
        if learns:
            _follow_regrets(sketch, choice)
            _count(table, sketch, choice)
        for onlooker in range(seat):
            if_folds, if_pushes = sketch.equity[fold, onlooker], sketch.equity[push, onlooker]
            sketch.equity[node, onlooker] = if_folds + sketch.size[choice] * (if_pushes - if_folds)


@kernel("contract", allocates=False)
def learn(table: Rivals, plan: Plan, outline: Outline, sketch: Sketch, sweeps: int, inertia: float) -> None:
    """Play so many sweeps, and leave the mean strategy of their later half in `played`.

    Each hand starts with a regret of `inertia` times the swing. The less that is, the faster close hands move.
    """
    choices = len(plan.before)
    for choice in range(choices):
        for hand in range(LANES):
            sketch.regret[choice, hand] = inertia * sketch.swing[choice]
            sketch.total[choice, hand] = 0
    averaged = sweeps // 2
    for number in range(-1, sweeps):
        sweep(table, plan, outline, sketch, number >= 0)
        for choice in range(choices if number >= sweeps - averaged else 0):
            for hand in range(LANES):
                sketch.total[choice, hand] += sketch.played[choice, hand]
    for choice in range(choices):
        for hand in range(LANES):
            sketch.played[choice, hand] = sketch.total[choice, hand] / np.float32(averaged)
