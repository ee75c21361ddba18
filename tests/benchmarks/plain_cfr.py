"""Plain sampled CFR for push/fold with full card removal: one whole deal an iteration, compiled with numba.

Regrets and the mean strategy are weighted linearly. A branch that two seats never take is skipped.
"""

from typing import NamedTuple

import numba
import numpy as np

from icmref.engine.sampler.results import Results, result_count
from icmref.engine.sampler.scoring import _result
from icmref.engine.showdowns import orders, strength
from icmref.engine.showdowns.deck import COMBO_CLASSES
from icmref.model.betting import tree_of
from icmref.model.cards import CLASSES
from icmref.model.tree import FOLD, PUSH, Turn, next_choice_or_end
from tests.exports.plain_sampler import Draws, deal_hands, rank_hands


class Nodes(NamedTuple):
    """The tree, with each node before its children."""

    seat: np.ndarray  # Whose turn it is, or -1 at an end.
    children: np.ndarray  # [node][fold, push]
    shown: np.ndarray  # At an end: its players, and how many they are...
    shown_count: np.ndarray
    first_result: np.ndarray  # ...and its first row of `equities`, which is [result][seat].
    equities: np.ndarray


@numba.njit(cache=True, error_model="numpy")
def _iterate(nodes, draws, tables, random, first, last, regrets, totals):
    count, seats = nodes.shown.shape
    held, strengths, ranked = np.zeros(seats, np.int64), np.zeros(seats, np.int64), np.zeros(seats, np.int64)
    by_suit, ranks = np.zeros(4, np.int64), np.zeros(5, np.int64)
    reach, values, pushes = np.ones((count, seats)), np.zeros((count, seats)), np.zeros(count)
    walked, never = np.zeros(count, np.int64), np.zeros(count, np.int64)
    for iteration in range(first, last):
        rank_hands(tables, random, deal_hands(draws, random, held), held, by_suit, ranks, strengths)
        at, size = 0, 1
        while at < size:
            node = walked[at]
            at += 1
            seat = nodes.seat[node]
            if seat < 0:
                for player in range(nodes.shown_count[node]):
                    ranked[player] = strengths[nodes.shown[node, player]]
                row = nodes.first_result[node] + _result(ranked, nodes.shown_count[node])
                for each in range(seats):
                    values[node, each] = nodes.equities[row, each]
                continue
            hand = COMBO_CLASSES[held[seat]]
            fold, push = max(regrets[node, hand, 0], 0.0), max(regrets[node, hand, 1], 0.0)
            pushes[node] = push / (fold + push) if fold + push else 0.5
            for action in range(2):
                child = nodes.children[node, action]
                often = pushes[node] if action else 1 - pushes[node]
                never[child] = never[node] + (often == 0)
                if never[child] < 2:
                    for each in range(seats):
                        reach[child, each] = reach[node, each]
                    reach[child, seat] = often
                    walked[size] = child
                    size += 1
        for at in range(size - 1, -1, -1):
            node = walked[at]
            seat = nodes.seat[node]
            if seat < 0:
                continue
            fold, push, often = nodes.children[node, 0], nodes.children[node, 1], pushes[node]
            weight = float(iteration + 1)
            for each in range(seats):
                values[node, each] = (1 - often) * values[fold, each] + often * values[push, each]
                weight *= reach[node, each]
            hand = COMBO_CLASSES[held[seat]]
            lead = weight * (values[push, seat] - values[fold, seat])
            regrets[node, hand, 0] -= lead * often
            regrets[node, hand, 1] += lead * (1 - often)
            totals[node, hand, 0] += iteration + 1
            totals[node, hand, 1] += (iteration + 1) * often


class PlainCfr:
    """The endings are valued when it is made, and are not charged to its iterations."""

    def __init__(self, spot):
        self._spot = spot
        self._listed = []
        self._children = []
        self._add(tree_of(spot))
        seats = len(spot.stacks)
        results = Results(spot)
        shown = np.zeros((len(self._listed), seats), np.int64)
        counts = np.zeros(len(self._listed), np.int64)
        tables = []
        for at, node in enumerate(self._listed):
            if isinstance(node, Turn):
                tables.append(np.zeros((0, seats)))
                continue
            counts[at] = len(node.players)
            possible = orders.codes(counts[at]).tolist() if counts[at] <= 3 else range(result_count(counts[at]))
            results.learn([node] * len(possible), possible)
            shown[at, : counts[at]] = results.of(node).players
            tables.append(np.nan_to_num(results.of(node).equities))
        self._nodes = Nodes(
            seat=np.array([node.decision.seat if isinstance(node, Turn) else -1 for node in self._listed]),
            children=np.array(self._children),
            shown=shown,
            shown_count=counts,
            first_result=np.cumsum([0, *map(len, tables)]),
            equities=np.vstack(tables),
        )
        none = np.zeros(0, np.int64)
        self._draws = Draws(none, none, np.zeros((0, 0), np.int64), np.zeros((0, 0)), np.arange(seats))
        self._random = np.random.Generator(np.random.SFC64(0))
        self._regrets = np.zeros((len(self._listed), len(CLASSES), 2))
        self._totals = np.zeros(self._regrets.shape)
        self.iterations = 0

    def _add(self, node):
        node = next_choice_or_end(node)
        at = len(self._listed)
        self._listed.append(node)
        self._children.append([0, 0])
        if isinstance(node, Turn):
            self._children[at] = [self._add(node.after(FOLD)), self._add(node.after(PUSH))]
        return at

    def run_to(self, iterations):
        arrays = self._regrets, self._totals
        _iterate(self._nodes, self._draws, strength.tables(), self._random, self.iterations, iterations, *arrays)
        self.iterations = iterations

    def strategy(self):
        means = self._totals[:, :, 1] / np.maximum(self._totals[:, :, 0], 1)
        return {
            self._spot.name(node.decision): dict(zip(CLASSES, row.round(4).tolist(), strict=True))
            for node, row in zip(self._listed, means, strict=True)
            if isinstance(node, Turn)
        }
