"""Full card removal beyond three seats: deal whole hands, play them out, and count the endings."""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Floats, Integers
from icmref.engine.jit import kernel
from icmref.engine.showdowns import orders, strength
from icmref.engine.showdowns.deck import COMBO_CARDS, COMBO_INDEX, COMBO_MASKS
from icmref.engine.showdowns.strength import MULTISETS_BELOW, PAIR_INDEX, Strengths
from icmref.model.lines import Line, history
from icmref.model.pushfold import NO_HAND
from icmref.model.ranges import Range
from icmref.model.spot import MAX_ALL_IN, Spot
from icmref.support import progress
from icmref.support.errors import InputError, UnsupportedError

_MISS_CHANCE = 1e-3
# Known hands are drawn until none clash. A hand that needs more tries than this, on average, is refused.
_MAX_TRIES = 2000
_END = -1


class _Game(NamedTuple):
    seats: Integers  # The seats whose hands are known in part, the deciding one first.
    cumulative: Floats  # [such a seat][combo]
    nodes: Integers  # [node]: the seat to act or _END, then the next node on a fold and on an all-in, or the line.
    plays: Floats  # [node][combo]: the chance of going all in.
    lines: Integers  # [line]: its first leaf, how many are all in, and their seats.
    leaf_of: Integers  # [players all in][order's code]
    plain: Strengths
    flush: Strengths


def _frequencies(hands: Range) -> Floats:
    frequencies = np.zeros(len(COMBO_CARDS))
    frequencies[[COMBO_INDEX[combo] for combo in hands.weights]] = [w / hands.scale for w in hands.weights.values()]
    return frequencies


def _nodes(tree: Sequence[Line]) -> tuple[Integers, Floats]:
    """The lines as a tree. Node 0 follows a fold and node 1 a push."""
    nodes, plays = [[_END, 0, 0], [_END, 0, 0]], {}
    for number, line in enumerate(tree):
        node = int(line.push)
        for step in line.steps:
            if node not in plays:
                nodes[node][0], plays[node] = step.seat, _frequencies(step.hands)
            if not nodes[node][1 + step.all_in]:
                nodes[node][1 + step.all_in] = len(nodes)
                nodes.append([_END, 0, 0])
            node = nodes[node][1 + step.all_in]
        nodes[node][1] = number
    return np.array(nodes), np.array([plays.get(node, np.zeros(len(COMBO_CARDS))) for node in range(len(nodes))])


@kernel()
def _draw(used: int, random: np.random.Generator) -> int:
    while True:
        card = int(random.random() * 52)
        if not used >> card & 1:
            return card


@kernel()
def _play(game: _Game, seats: int, dead: int, samples: int, random: np.random.Generator, tally: Integers) -> bool:
    """Count both actions' endings on the same deals. False if the known hands clash too often."""
    combos, board, suits = np.empty(seats, np.int64), np.empty(5, np.int64), np.empty(4, np.int64)
    strengths, tries = np.empty(MAX_ALL_IN, np.int64), 0
    for sample in range(samples):
        known, used = 0, dead
        while known < len(game.seats):
            row = game.cumulative[known]
            combo = min(np.searchsorted(row, random.random() * row[-1], side="right"), len(row) - 1)
            combos[game.seats[known]] = combo
            known, used, tries = (
                (0, dead, tries + 1) if used & COMBO_MASKS[combo] else (known + 1, used | COMBO_MASKS[combo], tries)
            )
            if tries > _MAX_TRIES * (sample + 50):
                return False
        for seat in range(game.seats[0] + 1, seats):
            if seat not in game.seats:
                combo = int(random.random() * len(COMBO_MASKS))
                while used & COMBO_MASKS[combo]:
                    combo = int(random.random() * len(COMBO_MASKS))
                combos[seat], used = combo, used | COMBO_MASKS[combo]
        suits[:], multiset = 0, 0
        for drawn in range(5):
            card, at = _draw(used, random), drawn
            used |= 1 << card
            suits[card & 3] |= 1 << (card >> 2)
            while at and board[at - 1] > card >> 2:
                board[at], at = board[at - 1], at - 1
            board[at] = card >> 2
        for at in range(5):
            multiset += MULTISETS_BELOW[at, board[at]]
        for root in range(2):
            node = root
            while game.nodes[node, 0] != _END:
                node = game.nodes[node, 1 + (random.random() < game.plays[node, combos[game.nodes[node, 0]]])]
            line = game.nodes[node, 1]
            players, code = game.lines[line, 1], 0
            for player in range(players):
                combo = combos[game.lines[line, 2 + player]]
                high, low = COMBO_CARDS[combo, 0], COMBO_CARDS[combo, 1]
                strengths[player] = game.plain[PAIR_INDEX[high >> 2, low >> 2], multiset]
                for suit in range(4):
                    held = suits[suit] | (high & 3 == suit) << (high >> 2) | (low & 3 == suit) << (low >> 2)
                    strengths[player] = max(strengths[player], game.flush[held])
            for player in range(players):
                code *= players
                for rival in range(players):
                    code += strengths[rival] > strengths[player]
            tally[game.lines[line, 0] + game.leaf_of[players, code]] += 1
    return True


def _can_deal(choices: Sequence[Integers], used: int, budget: list[int]) -> bool:
    """Whether some deal takes one mask from each list. A search that outlasts its budget says yes."""
    budget[0] -= 1
    if not choices or budget[0] < 0:
        return True
    return any(_can_deal(choices[1:], used | mask, budget) for mask in choices[0][(choices[0] & used) == 0].tolist())


def chances(spot: Spot, tree: Sequence[Line], hands: Sequence[Range], samples: int, seed: int) -> tuple[Floats, Floats]:
    """[hand][leaf], and whether each hand can occur."""
    known, dead = history(spot), sum(1 << card for card in spot.dead)
    others = [_frequencies(step.hands if step.all_in else step.hands.complement()) for step in known]
    choices = sorted((COMBO_MASKS[frequencies > 0] for frequencies in others), key=len)
    if not _can_deal(choices, dead, [100_000]):
        raise InputError(NO_HAND)
    starts = np.cumsum([0, *(len(orders.orders(len(line.all_in))) for line in tree)])
    lines = np.array(
        [[start, len(line.all_in), *line.all_in, 0, 0][:5] for start, line in zip(starts, tree, strict=False)]
    )
    leaf_of = np.zeros((MAX_ALL_IN + 1, MAX_ALL_IN**MAX_ALL_IN), np.int64)
    for players in range(1, MAX_ALL_IN + 1):
        leaf_of[players, orders.codes(players)] = range(len(orders.orders(players)))
    seats = np.array([spot.decision[0], *(step.seat for step in known)])
    shared = (*_nodes(tree), lines, leaf_of, *strength.tables())

    def play(hand: Range) -> Integers:
        own, tally = _frequencies(hand), np.zeros(starts[-1], np.int64)
        if not _can_deal([COMBO_MASKS[own > 0], *choices], dead, [100_000]):
            return tally
        # The stream depends on the hand, so a hand gets the same answer alone and in a grid.
        random = np.random.default_rng([seed, *np.flatnonzero(own).tolist()])
        if not _play(
            _Game(seats, np.cumsum([own, *others], axis=1), *shared), len(spot.stacks), dead, samples, random, tally
        ):
            raise UnsupportedError('the known ranges clash too often to be sampled; use card_removal = "active"')
        return tally

    tallies, pool = [], ThreadPoolExecutor(os.cpu_count())
    try:
        for tally in pool.map(play, hands):
            tallies.append(tally)
            progress.advance("Sampling deals", len(tallies) / len(hands))
    finally:
        pool.shutdown(cancel_futures=True)
    return np.array(tallies) / samples, np.array(tallies).sum(axis=1).astype(np.float64)


def half_width(found: Floats, worth: Floats, pushed: NDArray[np.bool_], samples: int) -> float:
    """An interval that holds for all values at once, by Maurer and Pontil's empirical Bernstein inequality."""
    if not len(found):
        return 0.0
    log, widths = math.log(8 * len(found) / _MISS_CHANCE), []
    for action in (pushed, ~pushed):
        weights, values = found[:, action], worth[action]
        variance = (weights * (values - (weights @ values)[:, None]) ** 2).sum(axis=1).max()
        widths.append(math.sqrt(2 * variance * log / (samples - 1)) + 7 * np.ptp(values) * log / (3 * (samples - 1)))
    return float(max(widths))
