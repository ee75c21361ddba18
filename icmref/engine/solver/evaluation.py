"""Every decision's values under one strategy, updated by what has changed since the last one.

    sums[x, y][hand][order] = sum(x[a] * y[b] * table[hand][a][b][order])

is bilinear, so a change of a few hands costs a few rows of the three-way table. Between two recounts the three-way
showdowns keep their shares, and only the sizes of the ranges move. docs/nash-methods.md, "Evaluation".

The kernels call each other, so they share this file. Read it from `evaluate`, near the end.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Floats, Integers
from icmref.engine.jit import kernel
from icmref.engine.showdowns.deck import BOARD_CARDS, CARD_COUNT, CLASS_COUNT
from icmref.engine.solver.plan import CONSTANT, NONE, ONE, ORDERS, OWN, PAIR, WITHOUT_HAND, Plan

HANDS = CLASS_COUNT
# A tie, a win and a loss.
TWO_WAY_ORDERS = 3
# The combos that the deck holds for the first, the second and the third hand that is dealt.
_FIRST, _SECOND, _THIRD = (float(comb(CARD_COUNT - 2 * dealt, 2)) for dealt in range(3))
BOARDS_OF_TWO = float(comb(CARD_COUNT - 4, BOARD_CARDS))
_BOARDS_OF_THREE = float(comb(CARD_COUNT - 6, BOARD_CARDS))
# Deals that are fewer than this share of what the ranges' sizes suggest are rounding noise: the hands clash.
_CLASH = 1e-9


class Tables(NamedTuple):
    """The exact counts, in the layout that the kernels read fastest."""

    combos: Floats  # [hand]
    heads_up: Floats  # [other hand][order][hand]: the deals for one combo of the hand, split by order.
    three_way: NDArray[np.uint32]  # [pair of other hands][hand and order], as `table_sums.unfolded` has it.
    swapped: Integers  # Each order with the two others exchanged.


class State(NamedTuple):
    """What the last evaluation left, which the next one updates in place."""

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


# Two-way showdowns.


@kernel("contract")
def _update_single(tables: Tables, state: State, held: int) -> bool:
    """Bring one range's deals and sizes up to date, and say whether it has changed."""
    new, old, counts = state.ranges[held], state.in_singles[held], state.singles[held]
    moved = np.count_nonzero(new != old)
    if not moved:
        return False
    if np.count_nonzero(new) <= moved:  # Starting afresh is no more work.
        counts[:] = 0.0
        old[:] = 0.0
    for other in range(HANDS):
        weight = new[other] - old[other]
        if weight:
            old[other] = new[other]
            for order in range(TWO_WAY_ORDERS):
                for hand in range(HANDS):
                    counts[order, hand] += weight * tables.heads_up[other, order, hand]
    for hand in range(HANDS):
        state.sizes[held, hand] = counts[0, hand] + counts[1, hand] + counts[2, hand]
    return True


@kernel("contract")
def _two_way(tables: Tables, plan: Plan, state: State) -> None:
    """Value each end at which a seat sees one other range. A hand that the range leaves no deal keeps its value."""
    changed = np.zeros(len(state.ranges), np.bool_)
    for held in plan.singles:
        changed[held] = _update_single(tables, state, held)
    for seat in range(len(plan.kind)):
        for node in range(len(plan.decision)):
            held = plan.source[seat, node]
            if plan.decision[node] == NONE and plan.kind[seat, node] == ONE and changed[held]:
                counts = state.singles[held]
                pay = state.payoffs[seat, node]
                worth = state.worth[seat, node]
                for hand in range(HANDS):
                    won = counts[0, hand] * pay[0] + counts[1, hand] * pay[1] + counts[2, hand] * pay[2]
                    worth[hand] = won / state.sizes[held, hand] if state.sizes[held, hand] > 0 else worth[hand]


# Three-way showdowns.


@kernel("contract")
def _add_rows(rows: NDArray[np.uint32], chosen: Integers, weights: Floats, count: int, total: Floats) -> None:
    """Add the first `count` chosen rows, weighted. Four go at a time, so that memory is read in several streams."""
    for at in range(0, count - 3, 4):
        a, b, c, d = rows[chosen[at]], rows[chosen[at + 1]], rows[chosen[at + 2]], rows[chosen[at + 3]]
        of_a, of_b, of_c, of_d = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
        for entry in range(HANDS * ORDERS):
            total[entry] += of_a * a[entry] + of_b * b[entry] + of_c * c[entry] + of_d * d[entry]
    for at in range(count - count % 4, count):
        row = rows[chosen[at]]
        weight = weights[at]
        for entry in range(HANDS * ORDERS):
            total[entry] += weight * row[entry]


@kernel()
def _is_cheaper_afresh(state: State, first: int, second: int) -> bool:
    """Whether a pair's sums take no more rows from nothing than by their change."""
    held_first = held_second = moved_first = moved_second = 0
    for hand in range(HANDS):
        held_first += state.ranges[first, hand] > 0
        held_second += state.ranges[second, hand] > 0
        moved_first += state.ranges[first, hand] != state.in_sums[first, hand]
        moved_second += state.ranges[second, hand] != state.in_sums[second, hand]
    return held_first * held_second <= moved_first * held_second + moved_second * held_first


@kernel()
def _update_sums(tables: Tables, plan: Plan, state: State, pairs: Integers) -> int:
    """Bring these pairs' sums up to date, and return how many rows that took.

    All pairs take their turn at one block of the table before the next block is read.
    """
    kept = np.ones(len(plan.pairs))  # The share of a pair's old sums that stays.
    for pair in pairs:
        # Starting afresh also carries no rounding over, which matters when a range is nearly empty.
        if _is_cheaper_afresh(state, plan.pairs[pair, 0], plan.pairs[pair, 1]):
            state.sums[pair] = 0.0
            kept[pair] = 0.0
    chosen = np.empty(HANDS, np.int64)
    weights = np.empty(HANDS)
    rows = 0
    for high in range(HANDS):
        for pair in pairs:
            for swapped in range(2):
                lower, higher = plan.pairs[pair, swapped], plan.pairs[pair, 1 - swapped]
                new = state.ranges[higher, high]
                old = kept[pair] * state.in_sums[higher, high]
                if not (new or old):
                    continue
                count = 0
                for low in range(high + 1 - swapped):
                    chosen[count] = low + high * (high + 1) // 2
                    weights[count] = new * state.ranges[lower, low] - old * state.in_sums[lower, low]
                    count += weights[count] != 0  # A row without weight is overwritten by the next.
                if count:
                    _add_rows(tables.three_way, chosen, weights, count, state.sums[pair, swapped])
                    rows += count
    return rows


@kernel("contract")
def _share_out(tables: Tables, state: State, pair: int, first: int, second: int) -> None:
    """Turn a pair's sums into `shares`, `overlap` and `beside`.

    A hand that the pair cannot be dealt with keeps its shares, so a line that nobody takes keeps its last values.
    """
    straight, swapped = state.sums[pair, 0], state.sums[pair, 1]
    counts = np.empty(ORDERS)
    beside = np.zeros(HANDS)
    all_deals = 0.0
    for hand in range(HANDS):
        total = 0.0
        for order in range(ORDERS):
            counts[order] = straight[hand * ORDERS + order] + swapped[hand * ORDERS + tables.swapped[order]]
            total += counts[order]
        deals = total / (_BOARDS_OF_THREE * tables.combos[hand])
        with_clashes = state.sizes[first, hand] * state.sizes[second, hand]
        if with_clashes > 0:
            can_be_dealt = deals > _CLASH * with_clashes
            state.overlap[pair, hand] = deals / (with_clashes * _THIRD) if can_be_dealt else 0.0
        if deals > _CLASH * with_clashes > 0:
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
def _value_three_way_ends(plan: Plan, state: State, moved: NDArray[np.bool_], changed: NDArray[np.bool_]) -> None:
    """Value each end at which a seat sees a pair that has changed, or a third range that has moved."""
    chances = np.empty(ORDERS)
    for node in np.flatnonzero(plan.decision == NONE):
        # Every seat that is out of a three-way showdown sees the same one, so it is counted once.
        is_counted = False
        can_happen = False
        for seat in range(len(plan.kind)):
            kind, pair, third = plan.kind[seat, node], plan.source[seat, node], plan.third[seat, node]
            pay = state.payoffs[seat, node]
            worth = state.worth[seat, node]
            if kind == PAIR and changed[pair]:
                worth[:] = 0.0
                for order in range(ORDERS):
                    for hand in range(HANDS):
                        worth[hand] += pay[order] * state.shares[pair, order, hand]
            elif kind == WITHOUT_HAND and (changed[pair] or moved[third]):
                if not is_counted:
                    can_happen = _without_hand(state, pair, third, chances) != 0
                    is_counted = True
                if can_happen:
                    value = 0.0
                    for order in range(ORDERS):
                        value += chances[order] * pay[order]
                    worth[:] = value


@kernel("contract")
def _three_way(tables: Tables, plan: Plan, state: State) -> int:
    """Recount the three-way showdowns, and return how many rows of the table that took."""
    moved = np.zeros(len(state.ranges), np.bool_)
    for held in range(len(state.ranges)):
        for hand in range(HANDS):
            moved[held] |= state.ranges[held, hand] != state.in_sums[held, hand]
    changed = np.zeros(len(plan.pairs), np.bool_)
    for pair in range(len(plan.pairs)):
        changed[pair] = moved[plan.pairs[pair, 0]] or moved[plan.pairs[pair, 1]]
    rows = _update_sums(tables, plan, state, np.flatnonzero(changed))
    for pair in range(len(plan.pairs)):
        if changed[pair]:
            _share_out(tables, state, pair, plan.pairs[pair, 0], plan.pairs[pair, 1])
    for held in range(len(state.ranges)):
        if moved[held]:
            for hand in range(HANDS):
                state.in_sums[held, hand] = state.ranges[held, hand]
    _value_three_way_ends(plan, state, moved, changed)
    return rows


# The tree, in one seat's view.


@kernel("contract", "reassoc")
def _chances_of_pushes(plan: Plan, state: State, seat: int) -> None:
    """Fill in the chance that each decision pushes, given each hand of this seat."""
    for node in range(len(plan.decision)):
        own = plan.decision[node]
        if own == NONE:
            continue
        kind, pair = plan.kind[seat, node], plan.source[seat, node]
        chance = state.chance[node]
        if kind == OWN:
            for hand in range(HANDS):
                chance[hand] = state.ranges[own, hand]
        elif kind == ONE:
            for hand in range(HANDS):
                chance[hand] = state.sizes[own, hand] * (1 / _SECOND)
        elif kind == PAIR:
            for hand in range(HANDS):
                chance[hand] = state.sizes[own, hand] * state.overlap[pair, hand]
        else:
            total = 0.0
            for hand in range(HANDS):
                total += state.ranges[own, hand] * state.beside[pair, hand]
            chance[:] = total


@kernel("contract", "reassoc")
def _arrivals(tables: Tables, plan: Plan, state: State, last_seat: int) -> None:
    """Carry the chances of arrival from the root down to the decisions of `last_seat`."""
    for hand in range(HANDS):
        state.arrival[0, hand] = tables.combos[hand] / _FIRST
    for node in range(len(plan.decision)):
        if plan.decision[node] == NONE or plan.seat[node] >= last_seat:
            continue
        here = state.arrival[node]
        chance = state.chance[node]
        after_fold, after_push = state.arrival[plan.after_fold[node]], state.arrival[plan.after_push[node]]
        for hand in range(HANDS):
            after_push[hand] = here[hand] * chance[hand]
        for hand in range(HANDS):
            after_fold[hand] = max(0.0, here[hand] - after_push[hand])


@kernel("contract", "reassoc")
def _values(plan: Plan, state: State, seat: int) -> None:
    """Carry the seat's values from the ends up to its decisions, and fill in their `advantage` and `reach`."""
    for node in range(len(plan.decision) - 1, -1, -1):
        own = plan.decision[node]
        if own == NONE or plan.seat[node] < seat:
            continue
        folding, pushing = state.worth[seat, plan.after_fold[node]], state.worth[seat, plan.after_push[node]]
        if plan.seat[node] == seat:
            for hand in range(HANDS):
                state.advantage[own, hand] = pushing[hand] - folding[hand]
                state.reach[own, hand] = state.arrival[node, hand]
        else:
            worth = state.worth[seat, node]
            chance = state.chance[node]
            for hand in range(HANDS):
                worth[hand] = folding[hand] + chance[hand] * (pushing[hand] - folding[hand])


@kernel("contract", "reassoc")
def _gains(plan: Plan, state: State, free: NDArray[np.bool_]) -> None:
    """Fill in what each seat gains by playing the better action with every hand, at the decisions that are free."""
    state.gains[:] = 0.0
    for node in range(len(plan.decision)):
        own = plan.decision[node]
        if own != NONE and free[own]:
            gain = 0.0
            for hand in range(HANDS):
                advantage = state.advantage[own, hand]
                played = state.ranges[own, hand]
                gain += state.reach[own, hand] * max(advantage * (1 - played), -advantage * played)
            state.gains[plan.seat[node]] += gain


@kernel("contract", "reassoc")
def evaluate(tables: Tables, plan: Plan, state: State, free: NDArray[np.bool_], recount: bool) -> int:
    """Fill in `advantage`, `reach` and `gains` for the decisions' rows of `ranges`. They are true only if `recount`.

    Returns how many rows of the three-way table it read.
    """
    decisions = len(free)
    for held in plan.singles:
        is_what_a_decision_folds = decisions <= held < 2 * decisions
        if is_what_a_decision_folds:
            for hand in range(HANDS):
                state.ranges[held, hand] = 1 - state.ranges[held - decisions, hand]
    _two_way(tables, plan, state)
    rows = _three_way(tables, plan, state) if recount else 0
    for seat in range(len(plan.kind)):
        _chances_of_pushes(plan, state, seat)
        _arrivals(tables, plan, state, seat)
        _values(plan, state, seat)
    _gains(plan, state, free)
    return rows


@kernel("contract")
def ending_chances(tables: Tables, plan: Plan, state: State, chances: Floats) -> None:
    """Add each ending's chance, in the witness's view, for the strategy that was last recounted."""
    seat = plan.witness
    _chances_of_pushes(plan, state, seat)
    _arrivals(tables, plan, state, len(plan.kind))
    among_others = np.empty(ORDERS)
    for node in np.flatnonzero(plan.decision == NONE):
        kind, source = plan.kind[seat, node], plan.source[seat, node]
        endings = plan.endings[seat, node]
        if kind == WITHOUT_HAND:
            _without_hand(state, source, plan.third[seat, node], among_others)
        for hand in range(HANDS):
            arrival = state.arrival[node, hand]
            if kind == CONSTANT:
                chances[endings[0]] += arrival
            elif kind != ONE:
                for order in range(ORDERS):
                    share = state.shares[source, order, hand] if kind == PAIR else among_others[order]
                    chances[endings[order]] += arrival * share
            elif state.sizes[source, hand] > 0:
                for order in range(TWO_WAY_ORDERS):
                    chances[endings[order]] += arrival * state.singles[source, order, hand] / state.sizes[source, hand]
