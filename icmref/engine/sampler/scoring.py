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
# The rows of a deal's counts: no combo, those that are free, and then for each seat those that are at least as strong
# as its hand and those that are stronger.
_NO_COMBO, _FREE, _REACHING, _BEATING = range(4)
_ROWS_A_SEAT = 2

Counts = NDArray[np.int16]


class Tally(NamedTuple):
    """Where to add the weight with which each result is met. With no `rows`, nothing is added."""

    rows: Integers  # [result]
    met: Floats  # [row][column]


NO_TALLY = Tally(np.zeros(0, np.int64), np.zeros((0, 0)))


class _Held(NamedTuple):
    """What the looking seat can hold on one deal. The last axis is the column."""

    free: Masks
    sizes: Counts  # [layer]: how many of the free combos are in it...
    strengths: Strengths  # [layer]: ...and how strong they are.
    counts: Counts  # [row]


class _Spans(NamedTuple):
    """The results that one deal gives. Each is met by the combos that are in one row of counts and not in another."""

    node: Integers
    weight: Floats
    result: Integers
    upper: Integers
    lower: Integers


class _Terms(NamedTuple):
    """What one deal adds to the sums."""

    slots: Integers  # Those that get anything, in the order met.
    is_listed: Flags  # [slot]
    multiples: Floats  # [slot][row of counts]


class _Room(NamedTuple):
    """The arrays that a pass works in."""

    nodes: Integers  # Those that a deal reaches...
    weights: Floats  # ...and with what weight.
    rivals: Integers  # The seats that an end's steps are at.
    ranked: Integers  # The strengths of an end's players.
    spans: _Spans
    held: _Held
    terms: _Terms


def _room(tree: Tree, columns: Columns, slots: int) -> _Room:
    nodes, seats = tree.players.shape
    width = columns.free.shape[-1]
    rows = _REACHING + _ROWS_A_SEAT * seats
    spans = 2 * int(tree.player_count.sum()) + nodes
    return _Room(
        nodes=np.empty(nodes, np.int64),
        weights=np.empty(nodes),
        rivals=np.empty(seats, np.int64),
        ranked=np.empty(seats, np.int64),
        spans=_Spans(
            node=np.empty(spans, np.int64),
            weight=np.empty(spans),
            result=np.empty(spans, np.int64),
            upper=np.empty(spans, np.int64),
            lower=np.empty(spans, np.int64),
        ),
        held=_Held(
            free=np.zeros(width, np.uint16),
            sizes=np.zeros((LAYERS, width), np.int16),
            strengths=np.zeros((LAYERS, width), np.int16),
            counts=np.zeros((rows, width), np.int16),
        ),
        terms=_Terms(np.zeros(slots, np.int64), np.zeros(slots, np.bool_), np.zeros((slots, rows))),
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
def _find_free(columns: Columns, used: int, held: _Held) -> None:
    """Fill in each column's combos that hold no used card, and count them."""
    free = held.free
    for column in range(len(free)):
        free[column] = columns.free[0, used & _ALL_SUITS, column]
    for rank in range(1, RANK_COUNT, 3):
        first = columns.free[rank, used >> SUIT_COUNT * rank & _ALL_SUITS]
        second = columns.free[rank + 1, used >> SUIT_COUNT * (rank + 1) & _ALL_SUITS]
        third = columns.free[rank + 2, used >> SUIT_COUNT * (rank + 2) & _ALL_SUITS]
        for column in range(len(free)):
            free[column] &= first[column] & second[column] & third[column]
    for column in range(len(free)):
        held.counts[_FREE, column] = _bit_count(free[column])


@inlined
def _find_layers(columns: Columns, deals: Deals, deal: int, held: _Held) -> int:
    """Fill in the strengths of the free combos on this deal, layer by layer. Returns the count of layers."""
    free, rest, plain = held.free, held.sizes[0], held.strengths[0]
    for column in range(len(free)):
        rest[column] = held.counts[_FREE, column]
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
        sizes, strengths = held.sizes[layer], held.strengths[layer]
        members, suited = columns.layers[deals.suit[deal], layer], columns.suited[layer]
        for column in range(len(free)):
            sizes[column] = _bit_count(free[column] & members[column])
        for column in range(len(free)):
            rest[column] -= sizes[column]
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
    reaching, beating = held.counts[_REACHING + _ROWS_A_SEAT * seat], held.counts[_BEATING + _ROWS_A_SEAT * seat]
    sizes, strengths = held.sizes[0], held.strengths[0]
    for column in range(len(reaching)):
        reaching[column] = sizes[column] * (strengths[column] >= rival)
        beating[column] = sizes[column] * (strengths[column] > rival)
    for layer in range(1, layers):
        sizes, strengths = held.sizes[layer], held.strengths[layer]
        for column in range(len(reaching)):
            reaching[column] += sizes[column] * (strengths[column] >= rival)
            beating[column] += sizes[column] * (strengths[column] > rival)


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
def _add_span(spans: _Spans, count: int, node: int, weight: float, result: int, upper: int, lower: int) -> int:
    """Returns the count of spans."""
    spans.node[count] = node
    spans.weight[count] = weight
    spans.result[count] = result
    spans.upper[count] = upper
    spans.lower[count] = lower
    return count + 1


@inlined
def _add_end(tree: Tree, node: int, weight: float, strengths: Strengths, room: _Room, count: int) -> int:
    """Add an end's spans, from the weakest hands up. Returns the count of spans."""
    players, own, first = tree.player_count[node], tree.own_position[node], tree.first_result[node]
    if players <= 1:
        return _add_span(room.spans, count, node, weight, first, _FREE, _NO_COMBO)
    ranked = room.ranked
    # Strengths are doubled, so that there is a whole number between any two.
    for player in range(players):
        ranked[player] = -1 if player == own else 2 * strengths[tree.players[node, player]]
    stronger = _FREE  # The combos that are past every rival so far.
    for step in range(0 if own == NONE else _sort_rivals(tree, node, strengths, room.rivals)):
        rival = room.rivals[step]
        reaching, beating = _REACHING + _ROWS_A_SEAT * rival, _BEATING + _ROWS_A_SEAT * rival
        count = _add_span(room.spans, count, node, weight, first + _result(ranked, players), stronger, reaching)
        ranked[own] = 2 * strengths[rival]
        count = _add_span(room.spans, count, node, weight, first + _result(ranked, players), reaching, beating)
        ranked[own] += 1
        stronger = beating
    return _add_span(room.spans, count, node, weight, first + _result(ranked, players), stronger, _NO_COMBO)


# The sums.


@inlined
def _list_slot(terms: _Terms, listed: int, slot: int) -> int:
    """Returns the count of slots that are listed."""
    if terms.is_listed[slot]:
        return listed
    terms.is_listed[slot] = True
    terms.slots[listed] = slot
    return listed + 1


@inlined
def _find_terms(tree: Tree, room: _Room, reached: int, count: int, equities: Floats) -> int:
    """Fill in the terms of so many nodes and spans. Returns the count of slots."""
    spans, terms = room.spans, room.terms
    listed = 0
    for at in range(reached):
        slot = tree.count_slot[room.nodes[at]]
        if slot != NONE:
            listed = _list_slot(terms, listed, slot)
            terms.multiples[slot, _FREE] += room.weights[at] * tree.count_factor[room.nodes[at]]
    for span in range(count):
        slot = tree.worth_slot[spans.node[span]]
        listed = _list_slot(terms, listed, slot)
        worth = spans.weight[span] * equities[spans.result[span]]
        terms.multiples[slot, spans.upper[span]] += worth
        terms.multiples[slot, spans.lower[span]] -= worth
    return listed


@inlined
def _add_terms(terms: _Terms, listed: int, counts: Counts, sums: Floats) -> None:
    """Add the terms to the sums, and clear them."""
    for slot in terms.slots[:listed]:
        total, multiples, free = sums[slot], terms.multiples[slot], counts[_FREE]
        of_free = multiples[_FREE]
        for column in range(len(total)):
            total[column] += of_free * free[column]
        multiples[_FREE] = 0
        terms.is_listed[slot] = False
        for row in range(_REACHING, len(counts), _ROWS_A_SEAT):
            of_reaching, of_beating = multiples[row], multiples[row + 1]
            if of_reaching or of_beating:
                reaching, beating = counts[row], counts[row + 1]
                for column in range(len(total)):
                    total[column] += of_reaching * reaching[column] + of_beating * beating[column]
                multiples[row] = multiples[row + 1] = 0


@inlined
def _add_to_tally(spans: _Spans, count: int, counts: Counts, tally: Tally) -> None:
    for span in range(count):
        total, weight = tally.met[tally.rows[spans.result[span]]], spans.weight[span]
        upper, lower = counts[spans.upper[span]], counts[spans.lower[span]]
        for column in range(len(total)):
            total[column] += weight * np.int16(upper[column] - lower[column])


@kernel("contract", allocates=False)
def _score(
    tree: Tree,
    columns: Columns,
    deals: Deals,
    waiting: Integers,
    equities: Floats,
    needed: Flags,
    sums: Floats,
    tally: Tally,
    room: _Room,
) -> int:
    left = 0
    for deal in waiting:
        strengths = deals.strengths[deal]
        reached = _walk(tree, deals.combos[deal], room.nodes, room.weights)
        count = 0
        for at in range(reached):
            if tree.worth_slot[room.nodes[at]] != NONE:
                count = _add_end(tree, room.nodes[at], room.weights[at], strengths, room, count)

        is_valued = True
        rows_used = 0  # As a mask.
        for span in range(count):
            if not needed[room.spans.result[span]]:  # A needless write would stall the other threads.
                needed[room.spans.result[span]] = True
            is_valued &= not np.isnan(equities[room.spans.result[span]])
            rows_used |= 1 << room.spans.upper[span]
        if not is_valued:
            waiting[left] = deal
            left += 1
            continue

        _find_free(columns, deals.used[deal], room.held)
        meets_a_rival = rows_used >> _REACHING
        layers = _find_layers(columns, deals, deal, room.held) if meets_a_rival else 0
        for seat in range(len(strengths)):
            if rows_used >> _REACHING + _ROWS_A_SEAT * seat & 1:
                _compare(room.held, layers, seat, strengths[seat])
        part = sums[deal * len(sums) // len(deals.used)]
        _add_terms(room.terms, _find_terms(tree, room, reached, count, equities), room.held.counts, part)
        if len(tally.rows):
            _add_to_tally(room.spans, count, room.held.counts, tally)
    return left


def score(
    tree: Tree,
    columns: Columns,
    deals: Deals,
    waiting: Integers,
    equities: Floats,
    needed: Flags,
    sums: Floats,
    tally: Tally = NO_TALLY,
) -> Integers:
    """Add the `waiting` deals to `sums`, and flag in `needed` each result that a hand could meet.

    `sums` is [part][slot][column], and each part takes an equal run of the deals. `equities` holds the looking seat's
    by result. Returns the deals that must wait because one of theirs is NaN.
    """
    waiting = waiting.copy()
    left = _score(tree, columns, deals, waiting, equities, needed, sums, tally, _room(tree, columns, sums.shape[1]))
    return waiting[:left]
