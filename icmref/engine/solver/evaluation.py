"""Every decision's values under one strategy, updated by what has changed since the last one.

    sums[x, y][hand][order] = sum(x[a] * y[b] * table[hand][a][b][order])

is bilinear, so a change of a few hands costs a few rows of the three-way table. Between two recounts a three-way
showdown keeps its shares or, in a tree, follows a guess. docs/nash-methods.md, "Evaluation".

The kernels call each other, so they share this file. Read it from `evaluate`, near the end.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Floats, Integers
from icmref.engine.jit import inlined, kernel
from icmref.engine.showdowns.deck import BOARD_CARDS, CARD_COUNT, CLASS_COUNT
from icmref.engine.solver.plan import CONSTANT, NONE, ONE, ORDERS, OWN, PAIR, WITHOUT_HAND, Plan

HANDS = CLASS_COUNT
# A tie, a win and a loss.
TWO_WAY_ORDERS = 3
_TIE = 0
_WIN = 1
# The combos that the deck holds for the first, the second and the third hand that is dealt.
_FIRST, _SECOND, _THIRD = (float(comb(CARD_COUNT - 2 * dealt, 2)) for dealt in range(3))
BOARDS_OF_TWO = float(comb(CARD_COUNT - 4, BOARD_CARDS))
_BOARDS_OF_THREE = float(comb(CARD_COUNT - 6, BOARD_CARDS))
# Deals that are fewer than this share of what the ranges' sizes suggest are rounding noise: the hands clash.
_CLASH = 1e-9
# Stands in for a count of no deals, so that it can be divided by.
_NO_DEALS = 1e-300
# Regrets count a choice as met this much more often, so that one which is never met is still played well.
_AS_IF_MET = 1e-14


class Tables(NamedTuple):
    """The exact counts, in the layout that the kernels read fastest."""

    combos: Floats  # [hand]
    heads_up: Floats  # [other hand][order][hand]: the deals for one combo of the hand, split by order.
    three_way: NDArray[np.uint32]  # [pair of other hands][hand and order], as `table_sums.unfolded` has it.
    swapped: Integers  # Each order with the two others exchanged.


class State(NamedTuple):
    """What the last evaluation left, which the next one updates in place."""

    played: Floats  # [choice][hand]: the strategy.
    ranges: Floats  # [range][hand]
    in_singles: Floats  # The ranges as `singles` has them...
    in_sums: Floats  # ...and as `sums` has them.
    singles: Floats  # [range][order][hand]: deals.
    sizes: Floats  # [range][hand]: the range's combos that the hand leaves.
    beats: Floats  # [range][hand]: the hand's share of a pot against that range alone.
    sums: Floats  # [pair][straight, swapped][hand and order]
    shares: Floats  # [pair][order][hand]
    overlap: Floats  # [pair][hand]: the chance of the second range given the first, over the second's size.
    beside: Floats  # [pair][hand]: the chance of holding this hand beside the pair.
    payoffs: Floats  # [seat][node][order]
    corners: Floats  # [seat][node][beats the pair's first][beats its second]: the payoff, ties aside.
    over_guess: Floats  # [seat][node][hand]: how far the last recount was above the guess.
    worth: Floats  # [seat][node][hand]: a node's value in that seat's view.
    chance: Floats  # [node][hand]: of going on, in the view of the seat last walked.
    arrival: Floats  # [node][hand]: of the hand and the node, likewise.
    advantage: Floats  # [choice][hand]: what going on gains over stopping.
    reach: Floats  # [choice][hand]: the chance of holding that hand while the others bring play to the choice.
    later_gains: Floats  # [range][hand]: what a best response gains at the choices that the range comes to.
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
    for hand in range(HANDS):
        size = state.sizes[held, hand]
        share = (counts[_TIE, hand] / 2 + counts[_WIN, hand]) / max(size, _NO_DEALS)
        state.beats[held, hand] = share if size > 0 else state.beats[held, hand]
    return True


@kernel("contract")
def _two_way(plan: Plan, state: State, changed: NDArray[np.bool_]) -> None:
    """Value each end at which a seat sees one other range. A hand that the range leaves no deal keeps its value."""
    for seat in range(len(plan.kind)):
        for node in range(len(plan.choice)):
            held = plan.source[seat, node]
            if plan.choice[node] == NONE and plan.kind[seat, node] == ONE and changed[held]:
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


@kernel()
def _add_up(plan: Plan, state: State, changed: NDArray[np.bool_]) -> None:
    """Give each changed pair that is the sum of two others its sums."""
    for row in range(len(plan.added_up)):
        pair, one, other = plan.added_up[row, 0], plan.added_up[row, 1], plan.added_up[row, 2]
        if changed[pair]:
            for side in range(2):
                for entry in range(HANDS * ORDERS):
                    state.sums[pair, side, entry] = state.sums[one, side, entry] + state.sums[other, side, entry]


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
    for node in np.flatnonzero(plan.choice == NONE):
        # Every seat that is out of a three-way showdown sees the same one, so it is counted once.
        is_counted = False
        can_happen = False
        for seat in range(len(plan.kind)):
            kind, pair, third = plan.kind[seat, node], plan.source[seat, node], plan.third[seat, node]
            pay = state.payoffs[seat, node]
            worth = state.worth[seat, node]
            if kind == PAIR and (changed[pair] or plan.is_guessed[seat, node]):  # A guess may have moved it.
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


@inlined
def _three_way(tables: Tables, plan: Plan, state: State) -> int:
    """Recount the three-way showdowns, and return how many rows of the table that took."""
    moved = np.zeros(len(state.ranges), np.bool_)
    for held in range(len(state.ranges)):
        for hand in range(HANDS):
            moved[held] |= state.ranges[held, hand] != state.in_sums[held, hand]
    changed = np.zeros(len(plan.pairs), np.bool_)
    for pair in range(len(plan.pairs)):
        changed[pair] = moved[plan.pairs[pair, 0]] or moved[plan.pairs[pair, 1]]
    rows = _update_sums(tables, plan, state, np.flatnonzero(changed & plan.is_counted))
    _add_up(plan, state, changed)
    for pair in range(len(plan.pairs)):
        if changed[pair]:
            _share_out(tables, state, pair, plan.pairs[pair, 0], plan.pairs[pair, 1])
    for held in range(len(state.ranges)):
        if moved[held]:
            for hand in range(HANDS):
                state.in_sums[held, hand] = state.ranges[held, hand]
    _value_three_way_ends(plan, state, moved, changed)
    return rows


@kernel("contract")
def _guess_three_way(plan: Plan, state: State, seat: int, is_recounted: bool) -> None:
    """Move the seat's own three-way showdowns as if it met each rival apart, or note how far off that guess is."""
    for node in np.flatnonzero(plan.is_guessed[seat]):
        pair = plan.source[seat, node]
        beats_first, beats_second = state.beats[plan.pairs[pair, 0]], state.beats[plan.pairs[pair, 1]]
        corners = state.corners[seat, node]
        of_first = corners[1, 0] - corners[0, 0]
        of_second = corners[0, 1] - corners[0, 0]
        of_both = corners[1, 1] - corners[1, 0] - of_second
        worth, over_guess = state.worth[seat, node], state.over_guess[seat, node]
        for hand in range(HANDS):
            guess = beats_first[hand] * (of_first + of_both * beats_second[hand]) + of_second * beats_second[hand]
            if is_recounted:
                over_guess[hand] = worth[hand] - guess
            else:
                worth[hand] = over_guess[hand] + guess


# The tree, in one seat's view.


@inlined
def _among(state: State, held: int, pair: int) -> float:
    """The chance that a third hand beside the pair is in this range."""
    total = 0.0
    for hand in range(HANDS):
        total += state.ranges[held, hand] * state.beside[pair, hand]
    return total


@kernel("contract", "reassoc")
def _chance_at_first_choice(plan: Plan, state: State, seat: int, node: int) -> None:
    """The chance that a seat which may hold any two cards goes on."""
    choice, kind, pair = plan.choice[node], plan.kind[seat, node], plan.source[seat, node]
    chance = state.chance[node]
    if kind == ONE:
        for hand in range(HANDS):
            chance[hand] = state.sizes[choice, hand] * (1 / _SECOND)
    elif kind == PAIR:
        for hand in range(HANDS):
            chance[hand] = state.sizes[choice, hand] * state.overlap[pair, hand]
    else:
        chance[:] = _among(state, choice, pair)


@kernel("contract", "reassoc")
def _chance_at_later_choice(plan: Plan, state: State, seat: int, node: int) -> None:
    """The deals in which a seat goes on, over those in which it goes on or stops. With none of either, it stops."""
    going_on, kind, pair = plan.choice[node], plan.kind[seat, node], plan.source[seat, node]
    stopping = len(plan.before) + going_on
    chance = state.chance[node]
    if kind == ONE:
        for hand in range(HANDS):
            on = state.sizes[going_on, hand]
            chance[hand] = on / max(_NO_DEALS, on + state.sizes[stopping, hand])
    elif kind == PAIR:
        stopping_pair = plan.stopping_pair[seat, node]
        for hand in range(HANDS):
            on = state.sizes[going_on, hand] * state.overlap[pair, hand]
            off = state.sizes[stopping, hand] * state.overlap[stopping_pair, hand]
            chance[hand] = on / max(_NO_DEALS, on + off)
    else:
        on = _among(state, going_on, pair)
        chance[:] = on / max(_NO_DEALS, on + _among(state, stopping, pair))


@kernel("contract", "reassoc")
def _chances(plan: Plan, state: State, seat: int) -> None:
    """Fill in the chance that each choice goes on, given each hand of this seat."""
    for node in range(len(plan.choice)):
        choice = plan.choice[node]
        if choice == NONE:
            continue
        if plan.kind[seat, node] == OWN:
            for hand in range(HANDS):
                state.chance[node, hand] = state.played[choice, hand]
        elif plan.before[choice] == 2 * len(plan.before):
            _chance_at_first_choice(plan, state, seat, node)
        else:
            _chance_at_later_choice(plan, state, seat, node)


@kernel("contract", "reassoc")
def _arrivals(tables: Tables, plan: Plan, state: State, seat: int) -> None:
    """Carry the chances of arrival from the root down to this seat's choices, whatever it does itself on the way.

    For NONE they go down to the ends, and every seat plays its strategy.
    """
    for hand in range(HANDS):
        state.arrival[0, hand] = tables.combos[hand] / _FIRST
    for node in range(len(plan.choice)):
        if plan.choice[node] == NONE or (seat != NONE and not plan.leads_to_own[seat, node]):
            continue
        here = state.arrival[node]
        chance = state.chance[node]
        stopping, going_on = state.arrival[plan.after_stopping[node]], state.arrival[plan.after_going_on[node]]
        if plan.seat[node] == seat:
            for hand in range(HANDS):
                going_on[hand] = stopping[hand] = here[hand]
            continue
        for hand in range(HANDS):
            going_on[hand] = here[hand] * chance[hand]
        for hand in range(HANDS):
            stopping[hand] = max(0.0, here[hand] - going_on[hand])


@kernel("contract", "reassoc")
def _values(plan: Plan, state: State, seat: int) -> None:
    """Carry the seat's values from the ends up to its choices, and fill in their `advantage` and `reach`."""
    for node in range(len(plan.choice) - 1, -1, -1):
        choice = plan.choice[node]
        if choice == NONE:
            continue
        stopping, going_on = state.worth[seat, plan.after_stopping[node]], state.worth[seat, plan.after_going_on[node]]
        if plan.seat[node] == seat:
            for hand in range(HANDS):
                state.advantage[choice, hand] = going_on[hand] - stopping[hand]
                state.reach[choice, hand] = state.arrival[node, hand]
        if plan.follows_own[seat, node]:
            worth = state.worth[seat, node]
            chance = state.chance[node]
            for hand in range(HANDS):
                worth[hand] = stopping[hand] + chance[hand] * (going_on[hand] - stopping[hand])


@kernel("contract", "reassoc")
def _gains(plan: Plan, state: State, free: NDArray[np.bool_]) -> None:
    """Fill in what each seat gains by a best response at the choices that are free, from its last ones back."""
    any_two = 2 * len(free)
    state.gains[:] = 0.0
    state.later_gains[:] = 0.0
    for node in range(len(plan.choice) - 1, -1, -1):
        choice = plan.choice[node]
        if choice == NONE:
            continue
        after_going_on, after_stopping = state.later_gains[choice], state.later_gains[len(free) + choice]
        earlier = state.later_gains[plan.before[choice]]
        total = 0.0
        for hand in range(HANDS):
            lead = state.reach[choice, hand] * state.advantage[choice, hand]
            played = state.played[choice, hand]
            going_on = lead * (1 - played) + after_going_on[hand]
            stopping = after_stopping[hand] - lead * played
            as_locked = played * after_going_on[hand] + (1 - played) * after_stopping[hand]
            gain = max(going_on, stopping) if free[choice] else as_locked
            earlier[hand] += gain
            total += gain
        if plan.before[choice] == any_two:
            state.gains[plan.seat[node]] += total


@inlined
def _take_strategy(tables: Tables, plan: Plan, state: State, first: int, end: int) -> None:
    """Bring the ranges of a run of choices up to `played`, and with them all that rests on two hands alone."""
    for choice in range(first, end):
        before = state.ranges[plan.before[choice]]
        for hand in range(HANDS):
            state.ranges[choice, hand] = before[hand] * state.played[choice, hand]
        for hand in range(HANDS):
            state.ranges[len(plan.before) + choice, hand] = before[hand] * (1 - state.played[choice, hand])
    changed = np.zeros(len(state.ranges), np.bool_)
    for held in plan.singles:
        if held == 2 * len(plan.before) or first <= held % len(plan.before) < end:
            changed[held] = _update_single(tables, state, held)
    _two_way(plan, state, changed)


@inlined
def _view(tables: Tables, plan: Plan, state: State, seat: int, is_recounted: bool) -> None:
    """Fill in `advantage` and `reach` at this seat's choices."""
    _guess_three_way(plan, state, seat, is_recounted)
    _chances(plan, state, seat)
    _arrivals(tables, plan, state, seat)
    _values(plan, state, seat)


@kernel("contract", "reassoc")
def evaluate(tables: Tables, plan: Plan, state: State, free: NDArray[np.bool_], recount: bool) -> int:
    """Fill in `advantage`, `reach` and `gains` for the strategy in `played`. They are true only if `recount`.

    Returns how many rows of the three-way table it read.
    """
    _take_strategy(tables, plan, state, plan.first_choice[0], len(free))
    rows = _three_way(tables, plan, state) if recount else 0
    for seat in range(len(plan.kind)):
        _view(tables, plan, state, seat, recount)
    _gains(plan, state, free)
    return rows


@inlined
def _follow_regrets(state: State, regrets: Floats, choice: int, kept: float) -> None:
    stopping, going_on = regrets[choice, 0], regrets[choice, 1]
    for hand in range(HANDS):
        lead = state.advantage[choice, hand] * (state.reach[choice, hand] + _AS_IF_MET)
        played = state.played[choice, hand]
        stopping[hand] = max(0.0, kept * stopping[hand] - lead * played)
        going_on[hand] = max(0.0, kept * going_on[hand] + lead * (1 - played))
        either = going_on[hand] + stopping[hand]
        state.played[choice, hand] = going_on[hand] / either if either > 0 else played


@kernel("contract")
def take_turns(tables: Tables, plan: Plan, state: State, free: NDArray[np.bool_], regrets: Floats, kept: float) -> None:
    """Let each seat in turn follow its regrets, as [choice][stopping, going on][hand], with no recount.

    The share `kept` of the old regrets stays. `played` must be what was last evaluated, and is changed in place.
    """
    # A bare False would be a type of its own, for which `_view` is compiled again.
    is_recounted = bool(np.bool_(False))
    for seat in range(len(plan.kind)):
        first, end = plan.first_choice[seat], plan.first_choice[seat + 1]
        _view(tables, plan, state, seat, is_recounted)
        for choice in range(first, end):
            if free[choice]:
                _follow_regrets(state, regrets, choice, kept)
        _take_strategy(tables, plan, state, first, end)


@kernel("contract")
def ending_chances(tables: Tables, plan: Plan, state: State, chances: Floats) -> None:
    """Add each ending's chance, in the witness's view, for the strategy that was last recounted."""
    seat = plan.witness
    _chances(plan, state, seat)
    _arrivals(tables, plan, state, int(np.int64(NONE)))
    among_others = np.empty(ORDERS)
    for node in np.flatnonzero(plan.choice == NONE):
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
