"""Play each deal down the tree, for every hand of the looking seat at once.

Given the board and the others' hands, that seat's result is a step function of its hand's strength, with a step up to
each rival's strength and another past it. A *column* is one of the 169 classes, or after them a combo that is asked
for.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Flags, Floats, Integers
from icmref.engine.jit import inlined, kernel
from icmref.engine.sampler.dealing import NO_FLUSH, Deals
from icmref.engine.sampler.layout import NONE, Tree
from icmref.engine.sampler.results import BETTER, DIGITS, LEVEL, WORSE
from icmref.engine.showdowns import strength
from icmref.engine.showdowns.deck import (
    CARD_COUNT,
    CLASS_COUNT,
    COMBO_CARDS,
    COMBO_CLASSES,
    COMBO_MASKS,
    RANK_COUNT,
    SUIT_COUNT,
)
from icmref.engine.showdowns.strength import PAIR_INDEX, Strengths
from icmref.engine.showdowns.tables import TABLE_HANDS

_DIGIT_COUNT = len(DIGITS)
_ALL_SUITS = (1 << SUIT_COUNT) - 1
# How many suits a mask of suits holds.
_SUITS_IN = np.array([mask.bit_count() for mask in range(_ALL_SUITS + 1)])
# The class of two cards, in either order.
_CLASS_OF = np.zeros((CARD_COUNT, CARD_COUNT), np.int64)
_CLASS_OF[COMBO_CARDS[:, 0], COMBO_CARDS[:, 1]] = COMBO_CLASSES
_CLASS_OF += _CLASS_OF.T


class Hands(NamedTuple):
    """The looking seat's hands, and the tables of their strengths."""

    combos: Integers  # Those that have a column of their own.
    plain: Strengths  # Without a flush, as [multiset of the board's ranks][class].
    flush: Strengths


class _Holdings(NamedTuple):
    """What the looking seat can hold on one deal. There is an entry for each column, and then one for each flush."""

    whole: Floats  # [column]: how many of its combos are free.
    counts: Floats  # [entry]: how many of those have the entry's strength.
    strengths: Floats  # [entry]
    columns: Integers  # [entry]


class _Steps(NamedTuple):
    """The results of one end on one deal, by the looking seat's strength."""

    rivals: Floats  # [step]: a rival's strength.
    results: Integers  # [step][3]: the result just under that strength, at it, and just over it.
    ranked: Integers  # Room for the players' strengths.


class _Room(NamedTuple):
    """The arrays that a pass works in."""

    nodes: Integers  # Those that a deal reaches...
    weights: Floats  # ...and with what weight.
    steps: _Steps
    held: _Holdings
    values: Floats  # [entry]


def _room(tree: Tree, columns: int) -> _Room:
    nodes, seats = tree.players.shape
    entries = columns + len(COMBO_CARDS)
    return _Room(
        nodes=np.zeros(nodes, np.int64),
        weights=np.zeros(nodes),
        steps=_Steps(np.zeros(seats), np.zeros((seats, 3), np.int64), np.zeros(seats, np.int64)),
        held=_Holdings(np.zeros(columns), np.zeros(entries), np.zeros(entries), np.arange(entries)),
        values=np.zeros(entries),
    )


@cache
def _plain_by_class() -> Strengths:
    _, first_of_class = np.unique(COMBO_CLASSES, return_index=True)
    high, low = (COMBO_CARDS[first_of_class] // SUIT_COUNT).T
    return np.ascontiguousarray(strength.tables().plain[PAIR_INDEX[high, low]].T)


def hands_with(combos: list[int]) -> Hands:
    """The 169 classes, and these combos."""
    return Hands(np.array(combos, np.int64), _plain_by_class(), strength.tables().flush)


# The looking seat's hands.


@inlined
def _count_classes(used: int, whole: Floats) -> None:
    """How many combos of each class are free. The classes are a grid, aces first, with suited hands above the pairs."""
    for row in range(RANK_COUNT):
        high = ~used >> SUIT_COUNT * (RANK_COUNT - 1 - row) & _ALL_SUITS
        high_count = _SUITS_IN[high]
        whole[row * RANK_COUNT + row] = high_count * (high_count - 1) // 2
        for column in range(row + 1, RANK_COUNT):
            low = ~used >> SUIT_COUNT * (RANK_COUNT - 1 - column) & _ALL_SUITS
            suited = _SUITS_IN[high & low]
            whole[row * RANK_COUNT + column] = suited
            whole[column * RANK_COUNT + row] = high_count * _SUITS_IN[low] - suited


@inlined
def _split_off(held: _Holdings, entries: int, column: int, flush: int) -> int:
    """Give a combo an entry of its own if its flush beats the rest of its class. Returns the count of entries."""
    if flush <= held.strengths[column]:
        return entries
    held.counts[column] -= 1
    held.counts[entries] = 1
    held.strengths[entries] = flush
    held.columns[entries] = column
    return entries + 1


@inlined
def _add_flushes(hands: Hands, used: int, suit: int, suited: int, held: _Holdings, entries: int) -> int:
    """Split off each free combo whose cards of the suit improve it. Returns the count of entries."""
    if hands.flush[suited]:
        for column in range(CLASS_COUNT):
            held.strengths[column] = max(held.strengths[column], hands.flush[suited])
    for rank in range(RANK_COUNT):
        card = rank * SUIT_COUNT + suit
        if used >> card & 1:
            continue
        for other_rank in range(rank):
            other = other_rank * SUIT_COUNT + suit
            if not used >> other & 1:
                with_both = hands.flush[suited | 1 << rank | 1 << other_rank]
                entries = _split_off(held, entries, _CLASS_OF[card, other], with_both)
        with_one = hands.flush[suited | 1 << rank]
        if with_one > hands.flush[suited]:
            for other in range(CARD_COUNT):
                if other % SUIT_COUNT != suit and not used >> other & 1:
                    entries = _split_off(held, entries, _CLASS_OF[card, other], with_one)
    return entries


@inlined
def _hold(hands: Hands, deals: Deals, deal: int, held: _Holdings) -> int:
    """Fill in what the looking seat can hold on this deal. Returns the count of entries."""
    used, suit, suited = deals.used[deal], deals.suit[deal], deals.suited[deal]
    plain = hands.plain[deals.multiset[deal]]
    _count_classes(used, held.whole)
    for column in range(CLASS_COUNT):
        held.strengths[column] = plain[column]
    for at, combo in enumerate(hands.combos):
        in_suit = suited
        for card in COMBO_CARDS[combo]:
            in_suit |= (card % SUIT_COUNT == suit) << card // SUIT_COUNT
        held.whole[CLASS_COUNT + at] = not used & COMBO_MASKS[combo]
        held.strengths[CLASS_COUNT + at] = max(plain[COMBO_CLASSES[combo]], hands.flush[in_suit])
    entries = len(held.whole)
    for column in range(entries):
        held.counts[column] = held.whole[column]
    return entries if suit == NO_FLUSH else _add_flushes(hands, used, suit, suited, held, entries)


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
def _find_steps(tree: Tree, node: int, strengths: Strengths, steps: _Steps) -> tuple[int, int]:
    """Fill in the steps at an end. Returns the result for the weakest hand, and the count of steps."""
    players, own, first = tree.player_count[node], tree.own_position[node], tree.first_result[node]
    # Strengths are doubled, so that there is a whole number between any two.
    for player in range(players):
        steps.ranked[player] = -1 if player == own else 2 * strengths[tree.players[node, player]]
    weakest = first + _result(steps.ranked, players)
    count = 0
    if own == NONE:
        return weakest, count
    for player in range(players):
        rival = strengths[tree.players[node, player]]
        is_new = player != own
        for step in range(count):
            is_new &= steps.rivals[step] != rival
        if is_new:
            steps.rivals[count] = rival
            for side in range(3):
                steps.ranked[own] = 2 * rival + side - 1
                steps.results[count, side] = first + _result(steps.ranked, players)
            count += 1
    return weakest, count


@inlined
def _evaluate(steps: _Steps, weakest: int, count: int, table: Floats, strengths: Floats, values: Floats) -> None:
    """Look up each strength's result in a table of numbers by result."""
    for entry in range(len(values)):
        values[entry] = table[weakest]
    for step in range(count):
        under, level, over = table[steps.results[step, 0]], table[steps.results[step, 1]], table[steps.results[step, 2]]
        if under == level == over:
            continue
        rival = steps.rivals[step]
        for entry in range(len(values)):
            reaches = level - under if strengths[entry] >= rival else 0.0
            passes = over - level if strengths[entry] > rival else 0.0
            values[entry] += reaches + passes


# The three passes over a set of deals.


@kernel(allocates=False)
def _mark(tree: Tree, deals: Deals, needed: Flags, room: _Room) -> None:
    nodes, weights, steps, _, _ = room
    for deal in range(len(deals.used)):
        for at in range(_walk(tree, deals.combos[deal], nodes, weights)):
            if tree.worth_slot[nodes[at]] != NONE:
                weakest, count = _find_steps(tree, nodes[at], deals.strengths[deal], steps)
                needed[weakest] = True
                for step in range(count):
                    for side in range(3):
                        needed[steps.results[step, side]] = True


@inlined
def _add(total: Floats, factor: float, terms: Floats) -> None:
    for column in range(len(total)):
        total[column] += factor * terms[column]


@kernel("contract", allocates=False)
def _score(tree: Tree, hands: Hands, deals: Deals, equities: Floats, sums: Floats, room: _Room) -> None:
    nodes, weights, steps, held, values = room
    columns = len(held.whole)
    for deal in range(len(deals.used)):
        entries = _hold(hands, deals, deal, held)
        for at in range(_walk(tree, deals.combos[deal], nodes, weights)):
            node, weight = nodes[at], weights[at]
            if tree.count_slot[node] != NONE:
                _add(sums[tree.count_slot[node]], weight * tree.count_factor[node], held.whole)
            if tree.worth_slot[node] == NONE:
                continue
            worth = sums[tree.worth_slot[node]]
            weakest, count = _find_steps(tree, node, deals.strengths[deal], steps)
            if not count:
                _add(worth, weight * equities[weakest], held.whole)
                continue
            _evaluate(steps, weakest, count, equities, held.strengths, values[:entries])
            for column in range(columns):
                worth[column] += weight * held.counts[column] * values[column]
            for entry in range(columns, entries):
                worth[held.columns[entry]] += weight * values[entry]


@kernel(allocates=False)
def _tally(tree: Tree, hands: Hands, deals: Deals, rows: Floats, met: Floats, room: _Room) -> None:
    nodes, weights, steps, held, own_rows = room
    for deal in range(len(deals.used)):
        entries = _hold(hands, deals, deal, held)
        for at in range(_walk(tree, deals.combos[deal], nodes, weights)):
            if tree.worth_slot[nodes[at]] == NONE:
                continue
            weakest, count = _find_steps(tree, nodes[at], deals.strengths[deal], steps)
            if not count:
                _add(met[int(rows[weakest])], weights[at], held.whole)
                continue
            _evaluate(steps, weakest, count, rows, held.strengths, own_rows[:entries])
            for entry in range(entries):
                met[int(own_rows[entry]), held.columns[entry]] += weights[at] * held.counts[entry]


def mark(tree: Tree, deals: Deals, needed: Flags) -> None:
    """Flag each result that some hand could meet on these deals."""
    _mark(tree, deals, needed, _room(tree, 0))


def score(tree: Tree, hands: Hands, deals: Deals, equities: Floats, sums: Floats) -> None:
    """Add the deals to `sums`, as [slot][column]. `equities` holds the looking seat's by result."""
    _score(tree, hands, deals, equities, sums, _room(tree, sums.shape[1]))


def tally(tree: Tree, hands: Hands, deals: Deals, rows: Floats, met: Floats) -> None:
    """Add to `met`, as [row][column], the weight with which each result is met. `rows` holds each result's row."""
    _tally(tree, hands, deals, rows, met, _room(tree, met.shape[1]))
