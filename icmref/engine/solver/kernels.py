"""Every decision's values under one strategy, updated by what has changed since the last one.

    sums[x, y][hand][order] = sum(x[a] * y[b] * table[hand][a][b][order])

is bilinear, so a change of a few hands costs a few rows of the three-way table. Between two calls of `recount` the
three-way showdowns keep their shares, and only the sizes of the ranges move. docs/nash-methods.md, "Evaluation".
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Floats, Integers
from icmref.engine.jit import kernel
from icmref.engine.solver.plan import CONSTANT, ONE, ORDERS, OWN, PAIR, WITHOUT_HAND, Plan

HANDS = 169
# The hands that the deck holds with none, one and two others dealt, and the boards beside two and three hands.
_FIRST, _SECOND, _THIRD = 1326.0, 1225.0, 1128.0
BOARDS_OF_TWO, _BOARDS_OF_THREE = 1_712_304.0, 1_370_754.0
# Deals that are fewer than this share of what the ranges' sizes suggest are rounding noise: the hands clash.
_CLASH = 1e-9


class Tables(NamedTuple):
    combos: Floats  # [hand]
    heads_up: Floats  # [other hand][order][hand]: the deals for one combo of the hand, split by order.
    three_way: NDArray[np.uint32]  # [pair of other hands][hand and order], as `table_sums.unfolded` has it.
    swapped: Integers  # Each order with the two others exchanged.


class State(NamedTuple):
    ranges: Floats  # [range][hand]
    in_singles: Floats  # The ranges as `singles` has them...
    in_sums: Floats  # ...and as `sums` has them.
    singles: Floats  # [range][order][hand]: deals.
    sizes: Floats  # [range][hand]: the range's combos that the hand leaves.
    sums: Floats  # [pair][straight, swapped][hand and order]
    shares: Floats  # [pair][order][hand]
    overlap: Floats  # [pair][hand]: the chance of the second range given the first, over the second's size.
    beside: Floats  # [pair][hand]: the chance of holding this hand beside the pair.
    payoffs: Floats  # [seat][node][order]
    worth: Floats  # [seat][node][hand]: a node's value in that seat's view.
    chance: Floats  # [node][hand]: of a push, in the view of the seat last walked.
    arrival: Floats  # [node][hand]: of the hand and the node, likewise.
    advantage: Floats  # [decision][hand]: push minus fold.
    reach: Floats  # [decision][hand]: the chance of meeting the decision with that hand.
    gains: Floats  # [seat]


@kernel("contract")
def _add_rows(rows: NDArray[np.uint32], chosen: Integers, weights: Floats, count: int, total: Floats) -> None:
    """Four rows at a time, so that memory is read in several streams at once."""
    for at in range(0, count - 3, 4):
        a, b, c, d = rows[chosen[at]], rows[chosen[at + 1]], rows[chosen[at + 2]], rows[chosen[at + 3]]
        of_a, of_b, of_c, of_d = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
        for entry in range(HANDS * ORDERS):
            total[entry] += of_a * a[entry] + of_b * b[entry] + of_c * c[entry] + of_d * d[entry]
    for at in range(count - count % 4, count):
        a, of_a = rows[chosen[at]], weights[at]
        for entry in range(HANDS * ORDERS):
            total[entry] += of_a * a[entry]


@kernel()
def _contract(tables: Tables, plan: Plan, state: State, pairs: Integers) -> int:
    """Bring these pairs' sums up to date, and return how many rows that took.

    All pairs take their turn at one block of the table before the next block is read.
    """
    kept, rows = np.ones(len(plan.pairs)), 0
    chosen, weights = np.empty(HANDS, np.int64), np.empty(HANDS)
    for pair in pairs:
        first, second = plan.pairs[pair, 0], plan.pairs[pair, 1]
        held_x = held_y = moved_x = moved_y = 0
        for hand in range(HANDS):
            held_x += state.ranges[first, hand] > 0
            held_y += state.ranges[second, hand] > 0
            moved_x += state.ranges[first, hand] != state.in_sums[first, hand]
            moved_y += state.ranges[second, hand] != state.in_sums[second, hand]
        # Starting afresh carries no rounding over, which matters when a range is nearly empty.
        if held_x * held_y <= moved_x * held_y + moved_y * held_x:
            state.sums[pair], kept[pair] = 0.0, 0.0
    for high in range(HANDS):
        for pair in pairs:
            for swapped in range(2):
                lower, higher = plan.pairs[pair, swapped], plan.pairs[pair, 1 - swapped]
                new, old, count = state.ranges[higher, high], kept[pair] * state.in_sums[higher, high], 0
                for low in range(high + 1 - swapped if new or old else 0):
                    chosen[count] = low + high * (high + 1) // 2
                    weights[count] = new * state.ranges[lower, low] - old * state.in_sums[lower, low]
                    count += weights[count] != 0
                if count:
                    _add_rows(tables.three_way, chosen, weights, count, state.sums[pair, swapped])
                    rows += count
    return rows


@kernel("contract")
def _share_out(tables: Tables, state: State, pair: int, first: int, second: int) -> None:
    """A hand that the pair cannot be dealt with keeps its shares, so a line that nobody takes keeps its last values."""
    straight, swapped, counts = state.sums[pair, 0], state.sums[pair, 1], np.empty(ORDERS)
    beside, all_deals = np.zeros(HANDS), 0.0
    for hand in range(HANDS):
        total = 0.0
        for order in range(ORDERS):
            counts[order] = straight[hand * ORDERS + order] + swapped[hand * ORDERS + tables.swapped[order]]
            total += counts[order]
        deals, apart = total / (_BOARDS_OF_THREE * tables.combos[hand]), state.sizes[first, hand]
        apart *= state.sizes[second, hand]
        if apart > 0:
            state.overlap[pair, hand] = deals / (apart * _THIRD) if deals > _CLASH * apart else 0.0
        if deals > _CLASH * apart > 0:
            beside[hand] = total
            all_deals += total
            for order in range(ORDERS):
                state.shares[pair, order, hand] = counts[order] / total
    if all_deals:
        for hand in range(HANDS):
            state.beside[pair, hand] = beside[hand] / all_deals


@kernel("contract", "reassoc")
def _without_hand(state: State, pair: int, third: int, chances: Floats) -> float:
    """Fill in the chance of each order among three ranges, and return that of the third range given the pair."""
    total = 0.0
    for order in range(ORDERS):
        chance = 0.0
        for hand in range(HANDS):
            chance += state.ranges[third, hand] * state.beside[pair, hand] * state.shares[pair, order, hand]
        chances[order] = chance
        total += chance
    if total:
        for order in range(ORDERS):
            chances[order] /= total
    return total


@kernel("contract")
def _two_way(tables: Tables, plan: Plan, state: State) -> None:
    changed = np.zeros(len(state.ranges), np.bool_)
    for held in plan.singles:
        new, old = state.ranges[held], state.in_singles[held]
        moved = np.count_nonzero(new != old)
        if not moved:
            continue
        changed[held] = True
        if np.count_nonzero(new) <= moved:
            state.singles[held], old[:] = 0.0, 0.0
        for other in range(HANDS):
            weight = new[other] - old[other]
            if weight:
                old[other] = new[other]
                for order in range(3):
                    for hand in range(HANDS):
                        state.singles[held, order, hand] += weight * tables.heads_up[other, order, hand]
        counts = state.singles[held]
        for hand in range(HANDS):
            state.sizes[held, hand] = counts[0, hand] + counts[1, hand] + counts[2, hand]
    for seat in range(len(plan.sources)):
        for node in range(len(plan.nodes)):
            held = plan.sources[seat, node, 1]
            if plan.nodes[node, 0] < 0 and plan.sources[seat, node, 0] == ONE and changed[held]:
                counts, pay, worth = state.singles[held], state.payoffs[seat, node], state.worth[seat, node]
                for hand in range(HANDS):
                    won = counts[0, hand] * pay[0] + counts[1, hand] * pay[1] + counts[2, hand] * pay[2]
                    worth[hand] = won / state.sizes[held, hand] if state.sizes[held, hand] > 0 else worth[hand]


@kernel("contract")
def _three_way(tables: Tables, plan: Plan, state: State) -> int:
    moved, changed = np.zeros(len(state.ranges), np.bool_), np.zeros(len(plan.pairs), np.bool_)
    for held in range(len(state.ranges)):
        for hand in range(HANDS):
            moved[held] |= state.ranges[held, hand] != state.in_sums[held, hand]
    for pair in range(len(plan.pairs)):
        changed[pair] = moved[plan.pairs[pair, 0]] or moved[plan.pairs[pair, 1]]
    rows, chances = _contract(tables, plan, state, np.flatnonzero(changed)), np.empty(ORDERS)
    for pair in range(len(plan.pairs)):
        if changed[pair]:
            _share_out(tables, state, pair, plan.pairs[pair, 0], plan.pairs[pair, 1])
    for held in range(len(state.ranges)):
        for hand in range(HANDS * moved[held]):
            state.in_sums[held, hand] = state.ranges[held, hand]
    for node in np.flatnonzero(plan.nodes[:, 0] < 0):
        total = -1.0  # Every seat that is out of a three-way showdown sees the same one.
        for seat in range(len(plan.sources)):
            kind, pair, third = plan.sources[seat, node]
            pay, worth = state.payoffs[seat, node], state.worth[seat, node]
            if kind == PAIR and changed[pair]:
                worth[:] = 0.0
                for order in range(ORDERS):
                    for hand in range(HANDS):
                        worth[hand] += pay[order] * state.shares[pair, order, hand]
            elif kind == WITHOUT_HAND and (changed[pair] or moved[third]):
                total = _without_hand(state, pair, third, chances) if total < 0 else total
                if total:
                    value = 0.0
                    for order in range(ORDERS):
                        value += chances[order] * pay[order]
                    worth[:] = value
    return rows


@kernel("contract", "reassoc")
def _walk(tables: Tables, plan: Plan, state: State, seat: int, last_seat: int) -> None:
    """Values from the leaves up to the seat's decisions, and chances of arrival down to those of `last_seat`."""
    for hand in range(HANDS):
        state.arrival[0, hand] = tables.combos[hand] / _FIRST
    for node in range(len(plan.nodes)):
        own, actor, fold, push = plan.nodes[node]
        if own < 0:
            continue
        kind, index, _ = plan.sources[seat, node]
        chance = state.chance[node]
        if kind == OWN:
            for hand in range(HANDS):
                chance[hand] = state.ranges[own, hand]
        elif kind == ONE:
            for hand in range(HANDS):
                chance[hand] = state.sizes[own, hand] * (1 / _SECOND)
        elif kind == PAIR:
            for hand in range(HANDS):
                chance[hand] = state.sizes[own, hand] * state.overlap[index, hand]
        else:
            total = 0.0
            for hand in range(HANDS):
                total += state.ranges[own, hand] * state.beside[index, hand]
            chance[:] = total
        if actor < last_seat:
            here, after_fold, after_push = state.arrival[node], state.arrival[fold], state.arrival[push]
            for hand in range(HANDS):
                after_push[hand] = here[hand] * chance[hand]
            for hand in range(HANDS):
                after_fold[hand] = max(0.0, here[hand] - after_push[hand])
    for node in range(len(plan.nodes) - 1, -1, -1):
        own, actor, fold, push = plan.nodes[node]
        if own < 0 or actor < seat:
            continue
        folding, pushing, chance = state.worth[seat, fold], state.worth[seat, push], state.chance[node]
        if actor == seat:
            for hand in range(HANDS):
                state.advantage[own, hand] = pushing[hand] - folding[hand]
                state.reach[own, hand] = state.arrival[node, hand]
        else:
            worth = state.worth[seat, node]
            for hand in range(HANDS):
                worth[hand] = folding[hand] + chance[hand] * (pushing[hand] - folding[hand])


@kernel("contract", "reassoc")
def evaluate(tables: Tables, plan: Plan, state: State, free: NDArray[np.bool_], recount: bool) -> int:
    """Fill in `advantage`, `reach` and `gains` for the decisions' rows of `ranges`. They are true only if `recount`.

    Returns how many rows of the three-way table it read.
    """
    decisions = len(free)
    for held in plan.singles:
        if decisions <= held < 2 * decisions:
            for hand in range(HANDS):
                state.ranges[held, hand] = 1 - state.ranges[held - decisions, hand]
    _two_way(tables, plan, state)
    rows = _three_way(tables, plan, state) if recount else 0
    for seat in range(len(plan.sources)):
        _walk(tables, plan, state, seat, seat)
    state.gains[:] = 0.0
    for node in range(len(plan.nodes)):
        own, seat = plan.nodes[node, 0], plan.nodes[node, 1]
        if own >= 0 and free[own]:
            gain = 0.0
            for hand in range(HANDS):
                advantage, played = state.advantage[own, hand], state.ranges[own, hand]
                gain += state.reach[own, hand] * max(advantage * (1 - played), -advantage * played)
            state.gains[seat] += gain
    return rows


@kernel("contract")
def ending_chances(tables: Tables, plan: Plan, state: State, chances: Floats) -> None:
    """Add each ending's chance, in the witness's view, for the strategy that was last recounted."""
    _walk(tables, plan, state, plan.witness, len(plan.sources))
    apart = np.empty(ORDERS)
    for node in np.flatnonzero(plan.nodes[:, 0] < 0):
        kind, index, third = plan.sources[plan.witness, node]
        endings = plan.endings[plan.witness, node]
        if kind == WITHOUT_HAND:
            _without_hand(state, index, third, apart)
        for hand in range(HANDS):
            arrival = state.arrival[node, hand]
            if kind == CONSTANT:
                chances[endings[0]] += arrival
            elif kind == ONE:
                for order in range(3 if state.sizes[index, hand] > 0 else 0):
                    chances[endings[order]] += arrival * state.singles[index, order, hand] / state.sizes[index, hand]
            else:
                for order in range(ORDERS):
                    share = state.shares[index, order, hand] if kind == PAIR else apart[order]
                    chances[endings[order]] += arrival * share
