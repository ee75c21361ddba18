"""Play each deal down the tree, for every hand of the looking seat at once.

Given the board and the others' hands, that seat's result is a step function of its hand's strength, with a step up to
each rival's strength and another past it. So a deal adds to a column's sum a few multiples of counts: of its combos
that are free, that reach a rival, and that beat one. docs/tree-methods.md, "One deal for all hands".
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Flags, Floats, Integers
from icmref.engine.jit import inlined, kernel
from icmref.engine.sampler.columns import LAYERS, Columns, Masks
from icmref.engine.sampler.dealing import NO_FLUSH, Deals
from icmref.engine.sampler.layout import NONE, Tree
from icmref.engine.sampler.results import BETTER, DIGITS, LEVEL, WORSE
from icmref.engine.showdowns.deck import CLASS_COUNT, FLUSH_BOARD_CARDS, RANK_COUNT, SUIT_COUNT
from icmref.engine.showdowns.strength import Strengths
from icmref.engine.showdowns.tables import TABLE_HANDS

_DIGIT_COUNT = len(DIGITS)
_ALL_SUITS = (1 << SUIT_COUNT) - 1
# The three results around a step.
_UNDER, _AT, _OVER = range(3)

Counts = NDArray[np.int16]


class _Held(NamedTuple):
    """What the looking seat can hold on one deal. The last axis is the column."""

    free: Masks
    counts: Counts  # [layer]: how many of the free combos are in it...
    strengths: Strengths  # [layer]: ...and how strong they are.
    whole: Counts  # How many are free...
    reaching: Counts  # [seat]: ...how many are at least as strong as the seat's hand...
    beating: Counts  # [seat]: ...and how many are stronger.


class _Steps(NamedTuple):
    """The results of one end on one deal, by the looking seat's strength, from the weakest rival up."""

    rivals: Integers  # [step]: a rival's seat.
    results: Integers  # [step][3]: the result just under that rival's strength, at it, and just over it.
    ranked: Integers  # Room for the players' strengths.


class _Terms(NamedTuple):
    """What one deal adds to the sums, as multiples of the counts in _Held."""

    slots: Integers  # Those that get anything, in the order met.
    is_listed: Flags  # [slot]
    of_whole: Floats  # [slot]
    of_reaching: Floats  # [slot][seat]
    of_beating: Floats  # [slot][seat]


class _Room(NamedTuple):
    """The arrays that a pass works in."""

    nodes: Integers  # Those that a deal reaches...
    weights: Floats  # ...and with what weight.
    steps: _Steps
    held: _Held
    terms: _Terms


def _room(tree: Tree, columns: Columns, slots: int) -> _Room:
    width = columns.free.shape[-1]
    nodes, seats = tree.players.shape
    return _Room(
        nodes=np.zeros(nodes, np.int64),
        weights=np.zeros(nodes),
        steps=_Steps(np.zeros(seats, np.int64), np.zeros((seats, 3), np.int64), np.zeros(seats, np.int64)),
        held=_Held(
            free=np.zeros(width, np.uint16),
            counts=np.zeros((LAYERS, width), np.int16),
            strengths=np.zeros((LAYERS, width), np.int16),
            whole=np.zeros(width, np.int16),
            reaching=np.zeros((seats, width), np.int16),
            beating=np.zeros((seats, width), np.int16),
        ),
        terms=_Terms(
            slots=np.zeros(slots, np.int64),
            is_listed=np.zeros(slots, np.bool_),
            of_whole=np.zeros(slots),
            of_reaching=np.zeros((slots, seats)),
            of_beating=np.zeros((slots, seats)),
        ),
    )


# The looking seat's hands. Each loop over the columns is written to run in vector registers, in 16 bits.


@inlined
def _bit_count(mask: int) -> int:
    """How many of 16 bits are set: the sums of neighbouring bits, then of pairs, of fours and of eights."""
    twos = np.uint16(mask - (mask >> 1 & 0x5555))
    fours = np.uint16((twos & 0x3333) + (twos >> 2 & 0x3333))
    eights = np.uint16((fours + (fours >> 4)) & 0x0F0F)
    return int(np.int16((eights + (eights >> 8)) & 0x1F))


@inlined
def _find_free(columns: Columns, used: int, free: Masks) -> None:
    """Fill in each column's combos that hold no used card."""
    for column in range(len(free)):
        free[column] = columns.free[0, used & _ALL_SUITS, column]
    for rank in range(1, RANK_COUNT, 3):
        first = columns.free[rank, used >> SUIT_COUNT * rank & _ALL_SUITS]
        second = columns.free[rank + 1, used >> SUIT_COUNT * (rank + 1) & _ALL_SUITS]
        third = columns.free[rank + 2, used >> SUIT_COUNT * (rank + 2) & _ALL_SUITS]
        for column in range(len(free)):
            free[column] &= first[column] & second[column] & third[column]


@inlined
def _hold(columns: Columns, deals: Deals, deal: int, held: _Held) -> int:
    """Fill in the free combos on this deal, layer by layer. Returns the count of layers."""
    free, rest, plain = held.free, held.counts[0], held.strengths[0]
    _find_free(columns, deals.used[deal], free)
    for column in range(len(free)):
        rest[column] = held.whole[column] = _bit_count(free[column])
    of_class = columns.plain[deals.multiset[deal]]
    for column in range(CLASS_COUNT):
        plain[column] = of_class[column]
    for column in range(CLASS_COUNT, len(columns.classes)):
        plain[column] = of_class[columns.classes[column]]
    if deals.suit[deal] == NO_FLUSH:
        return 1

    on_board = np.uint16(deals.suited[deal])
    layers = 2 if _bit_count(int(on_board)) == FLUSH_BOARD_CARDS else LAYERS
    for layer in range(1, layers):
        counts, strengths = held.counts[layer], held.strengths[layer]
        members, suited = columns.layers[deals.suit[deal], layer], columns.suited[layer]
        for column in range(len(free)):
            counts[column] = _bit_count(free[column] & members[column])
        for column in range(len(free)):
            rest[column] -= counts[column]
        for column in range(len(columns.classes)):
            strengths[column] = columns.flush[np.uint64(on_board | suited[column])]
        for column in range(len(free)):
            strengths[column] = max(strengths[column], plain[column])
    of_the_board = columns.flush[on_board]
    for column in range(len(free)):
        plain[column] = max(plain[column], of_the_board)
    return layers


@inlined
def _compare(held: _Held, layers: int, seat: int, rival: np.int16) -> None:
    """Count the combos that reach this seat's strength, and those that beat it."""
    reaching, beating = held.reaching[seat], held.beating[seat]
    counts, strengths = held.counts[0], held.strengths[0]
    for column in range(len(reaching)):
        reaching[column] = counts[column] * (strengths[column] >= rival)
        beating[column] = counts[column] * (strengths[column] > rival)
    for layer in range(1, layers):
        counts, strengths = held.counts[layer], held.strengths[layer]
        for column in range(len(reaching)):
            reaching[column] += counts[column] * (strengths[column] >= rival)
            beating[column] += counts[column] * (strengths[column] > rival)


# The others' play, and the showdown.


@inlined
def _walk(tree: Tree, combos: NDArray[np.int16], nodes: Integers, weights: Floats) -> int:
    """List the nodes that the deal reaches, with their weights. Returns how many there are."""
    nodes[0] = 0
    weights[0] = 1.0
    reached = 1
    at = 0
    while at < reached:
        first = tree.first_child[nodes[at]]
        for child in range(first, first + tree.child_count[nodes[at]]):
            often = 1.0 if tree.play[child] == NONE else tree.frequencies[tree.play[child], combos[tree.actor[child]]]
            if often > 0:
                nodes[reached] = child
                weights[reached] = weights[at] * often
                reached += 1
        at += 1
    return reached


@inlined
def _result(ranked: Integers, players: int) -> int:
    """The number of the result for these strengths, as results.py defines it."""
    result = 0
    if players <= TABLE_HANDS:
        for player in range(players):
            result *= players
            for rival in range(players):
                result += ranked[rival] > ranked[player]
        return result
    best = ranked[0]
    for player in range(1, players):
        digit = BETTER if ranked[player] > best else LEVEL if ranked[player] == best else WORSE
        result = result * _DIGIT_COUNT + digit
        best = max(best, ranked[player])
    return result


@inlined
def _sort_rivals(tree: Tree, node: int, strengths: Strengths, rivals: Integers) -> int:
    """List one seat for each strength that the looking seat meets at an end, weakest first. Returns their count."""
    count = 0
    for player in range(tree.player_count[node]):
        seat = tree.players[node, player]
        is_new = player != tree.own_position[node]
        for step in range(count):
            is_new &= strengths[rivals[step]] != strengths[seat]
        if is_new:
            at = count
            while at and strengths[rivals[at - 1]] > strengths[seat]:
                rivals[at] = rivals[at - 1]
                at -= 1
            rivals[at] = seat
            count += 1
    return count


@inlined
def _find_steps(tree: Tree, node: int, strengths: Strengths, steps: _Steps) -> tuple[int, int]:
    """Fill in the steps at an end. Returns the result for the weakest hand, and the count of steps."""
    players, own, first = tree.player_count[node], tree.own_position[node], tree.first_result[node]
    if players <= 1:
        return first, 0
    # Strengths are doubled, so that there is a whole number between any two.
    for player in range(players):
        steps.ranked[player] = -1 if player == own else 2 * strengths[tree.players[node, player]]
    weakest = first + _result(steps.ranked, players)
    count = 0 if own == NONE else _sort_rivals(tree, node, strengths, steps.rivals)
    for step in range(count):
        steps.results[step, _UNDER] = steps.results[step - 1, _OVER] if step else weakest
        steps.ranked[own] = 2 * strengths[steps.rivals[step]]
        steps.results[step, _AT] = first + _result(steps.ranked, players)
        steps.ranked[own] += 1
        steps.results[step, _OVER] = first + _result(steps.ranked, players)
    return weakest, count


# The sums.


@inlined
def _add_term(terms: _Terms, listed: int, slot: int, of_whole: float) -> int:
    """Add to a slot's multiple of the free combos. Returns the count of slots that are listed."""
    terms.of_whole[slot] += of_whole
    if terms.is_listed[slot]:
        return listed
    terms.is_listed[slot] = True
    terms.slots[listed] = slot
    return listed + 1


@inlined
def _gather(tree: Tree, deals: Deals, deal: int, equities: Floats, needed: Flags, room: _Room) -> tuple[int, bool]:
    """Fill in a deal's terms, and flag its results. Returns the count of slots, and whether all results are valued."""
    nodes, weights, steps, _, terms = room
    listed = 0
    of_all_results = 0.0
    for at in range(_walk(tree, deals.combos[deal], nodes, weights)):
        node, weight = nodes[at], weights[at]
        if tree.count_slot[node] != NONE:
            listed = _add_term(terms, listed, tree.count_slot[node], weight * tree.count_factor[node])
        slot = tree.worth_slot[node]
        if slot == NONE:
            continue
        weakest, count = _find_steps(tree, node, deals.strengths[deal], steps)
        listed = _add_term(terms, listed, slot, weight * equities[weakest])
        needed[weakest] = True
        of_all_results += equities[weakest]
        for step in range(count):
            under, level, over = steps.results[step, _UNDER], steps.results[step, _AT], steps.results[step, _OVER]
            terms.of_reaching[slot, steps.rivals[step]] += weight * (equities[level] - equities[under])
            terms.of_beating[slot, steps.rivals[step]] += weight * (equities[over] - equities[level])
            needed[level] = needed[over] = True
            of_all_results += equities[level] + equities[over]
    return listed, not np.isnan(of_all_results)


@inlined
def _add_up(terms: _Terms, listed: int, held: _Held, layers: int, strengths: Strengths, sums: Floats) -> None:
    """Add the terms to the sums."""
    compared = 0  # A mask of seats.
    for slot in terms.slots[:listed]:
        total, of_whole = sums[slot], terms.of_whole[slot]
        for column in range(len(total)):
            total[column] += of_whole * held.whole[column]
        for seat in range(len(strengths)):
            of_reaching, of_beating = terms.of_reaching[slot, seat], terms.of_beating[slot, seat]
            if not of_reaching and not of_beating:
                continue
            if not compared >> seat & 1:
                _compare(held, layers, seat, strengths[seat])
                compared |= 1 << seat
            reaching, beating = held.reaching[seat], held.beating[seat]
            for column in range(len(total)):
                total[column] += of_reaching * reaching[column] + of_beating * beating[column]


@inlined
def _clear(terms: _Terms, listed: int) -> None:
    for slot in terms.slots[:listed]:
        terms.is_listed[slot] = False
        terms.of_whole[slot] = 0
        for seat in range(terms.of_reaching.shape[1]):
            terms.of_reaching[slot, seat] = terms.of_beating[slot, seat] = 0


@kernel("contract", allocates=False)
def _score(
    tree: Tree,
    columns: Columns,
    deals: Deals,
    waiting: Integers,
    equities: Floats,
    needed: Flags,
    sums: Floats,
    room: _Room,
) -> int:
    left = 0
    for deal in waiting:
        listed, is_valued = _gather(tree, deals, deal, equities, needed, room)
        if is_valued:
            layers = _hold(columns, deals, deal, room.held)
            _add_up(room.terms, listed, room.held, layers, deals.strengths[deal], sums)
        else:
            waiting[left] = deal
            left += 1
        _clear(room.terms, listed)
    return left


@inlined
def _add_between(total: Floats, weight: float, upper: Counts, lower: Counts) -> None:
    for column in range(len(total)):
        total[column] += weight * np.int16(upper[column] - lower[column])


@kernel(allocates=False)
def _tally(tree: Tree, columns: Columns, deals: Deals, rows: Integers, met: Floats, room: _Room) -> None:
    nodes, weights, steps, held, _ = room
    for deal in range(len(deals.used)):
        strengths = deals.strengths[deal]
        layers = _hold(columns, deals, deal, held)
        compared = 0  # A mask of seats.
        for at in range(_walk(tree, deals.combos[deal], nodes, weights)):
            if tree.worth_slot[nodes[at]] == NONE:
                continue
            result, count = _find_steps(tree, nodes[at], strengths, steps)
            stronger = held.whole  # The combos that are past every step so far.
            for step in range(count):
                seat = steps.rivals[step]
                if not compared >> seat & 1:
                    _compare(held, layers, seat, strengths[seat])
                    compared |= 1 << seat
                _add_between(met[rows[result]], weights[at], stronger, held.reaching[seat])
                _add_between(met[rows[steps.results[step, _AT]]], weights[at], held.reaching[seat], held.beating[seat])
                result, stronger = steps.results[step, _OVER], held.beating[seat]
            total = met[rows[result]]
            for column in range(len(total)):
                total[column] += weights[at] * stronger[column]


def score(
    tree: Tree, columns: Columns, deals: Deals, waiting: Integers, equities: Floats, needed: Flags, sums: Floats
) -> Integers:
    """Add the `waiting` deals to `sums`, as [slot][column], and flag in `needed` each result that a hand could meet.

    `equities` holds the looking seat's by result. Returns the deals that must wait because one of theirs is NaN.
    """
    waiting = waiting.copy()
    return waiting[: _score(tree, columns, deals, waiting, equities, needed, sums, _room(tree, columns, len(sums)))]


def tally(tree: Tree, columns: Columns, deals: Deals, rows: Integers, met: Floats) -> None:
    """Add to `met`, as [row][column], the weight with which each result is met. `rows` holds each result's row."""
    _tally(tree, columns, deals, rows, met, _room(tree, columns, slots=0))
