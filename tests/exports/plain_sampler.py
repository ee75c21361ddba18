"""The plain way to value a decision: sample whole deals, for one hand at a time, with full card removal.

Draw each seat's hand given its actions so far, reject clashes, deal a board, rank every hand once, and walk every
branch with its chance. Its values share with the engine's only the tables of strengths and the valuation of endings.
"""

from typing import NamedTuple

import numba
import numpy as np
from numba.typed import Dict

from icmref.engine.sampler.dealing import can_deal
from icmref.engine.showdowns import strength
from icmref.engine.showdowns.deck import COMBO_CARDS, COMBO_CLASSES, COMBO_INDEX, COMBO_MASKS
from icmref.engine.showdowns.strength import MULTISETS_BELOW, PAIR_INDEX
from icmref.engine.tree.endings import of_endings
from icmref.engine.tree.pots import Ending
from icmref.model.lines import held_by_seat, history, step_of, turn_at
from icmref.model.tree import Turn, passive_action

# An ending's key is its node times this, plus a decimal digit for each player: how many are ahead of it.
NODE = 10**10


class Nodes(NamedTuple):
    """The tree below the decision. Each array has a row for each node."""

    seat: np.ndarray  # Whose action leads here...
    often: np.ndarray  # ...and how often each combo takes it.
    action: np.ndarray  # The decider's action that it follows.
    first_child: np.ndarray
    children: np.ndarray
    shown: np.ndarray  # At an end: the seats that are still in, and then -1.


class Draws(NamedTuple):
    """The seats whose hands are drawn from ranges. Each draws from a list of combos, and keeps one by its weight."""

    seats: np.ndarray
    sizes: np.ndarray
    combos: np.ndarray
    weights: np.ndarray
    others: np.ndarray  # The seats that hold any two cards.


def by_combo(hands):
    often = np.zeros(len(COMBO_CARDS))
    for combo, weight in hands.weights.items():
        often[COMBO_INDEX[combo]] = weight / hands.scale
    return often


@numba.njit(inline="always")
def deal_hands(draws, random, held):
    """Returns the cards that are used, as a mask."""
    row = used = 0
    while row < len(draws.seats):
        draw = random.random() * draws.sizes[row]
        if draw - int(draw) < draws.weights[row, int(draw)]:
            combo = held[draws.seats[row]] = draws.combos[row, int(draw)]
            row, used = (0, 0) if used & COMBO_MASKS[combo] else (row + 1, used | COMBO_MASKS[combo])
    for seat in draws.others:
        held[seat] = int(random.random() * len(COMBO_MASKS))
        while used & COMBO_MASKS[held[seat]]:
            held[seat] = int(random.random() * len(COMBO_MASKS))
        used |= COMBO_MASKS[held[seat]]
    return used


@numba.njit(inline="always")
def rank_hands(tables, random, used, held, by_suit, ranks, strengths):
    """Deal a board, and fill in every seat's strength on it."""
    by_suit[:] = 0
    for dealt in range(5):
        card = int(random.random() * 52)
        while used >> card & 1:
            card = int(random.random() * 52)
        used |= 1 << card
        by_suit[card % 4] |= 1 << card // 4
        while dealt and ranks[dealt - 1] > card // 4:
            ranks[dealt] = ranks[dealt - 1]
            dealt -= 1
        ranks[dealt] = card // 4
    multiset = 0
    for at in range(5):
        multiset += MULTISETS_BELOW[at, ranks[at]]
    for seat in range(len(held)):
        high, low = COMBO_CARDS[held[seat], 0], COMBO_CARDS[held[seat], 1]
        best = tables.plain[PAIR_INDEX[high // 4, low // 4], multiset]
        for suit in range(4):
            in_suit = by_suit[suit] | (high % 4 == suit) << high // 4 | (low % 4 == suit) << low // 4
            best = max(best, tables.flush[in_suit])
        strengths[seat] = best


@numba.njit(inline="always")
def _key(node, shown, strengths):
    order = 0
    for seat in shown:
        if seat < 0:
            break
        order *= 10
        for rival in shown:
            if rival < 0:
                break
            order += strengths[rival] > strengths[seat]
    return node * NODE + order


@numba.njit(cache=True, error_model="numpy")
def _sample(nodes, draws, tables, random, deals, passive, equities):
    """Sums of each action's value minus the passive one's, and of its square. A new ending is entered as NaN."""
    seats, actions = nodes.shown.shape[1], nodes.children[0]
    held, strengths = np.zeros(seats, np.int64), np.zeros(seats, np.int64)
    by_suit, ranks = np.zeros(4, np.int64), np.zeros(5, np.int64)
    waiting, chances = np.zeros(len(nodes.seat), np.int64), np.ones(len(nodes.seat))
    values, sums, squares = np.zeros(actions), np.zeros(actions), np.zeros(actions)
    for _ in range(deals):
        rank_hands(tables, random, deal_hands(draws, random, held), held, by_suit, ranks, strengths)
        values[:] = 0
        waiting[0], chances[0], count = 0, 1.0, 1
        while count:
            count -= 1
            node, chance = waiting[count], chances[count]
            if not nodes.children[node]:
                key = _key(node, nodes.shown[node], strengths)
                values[nodes.action[node]] += chance * equities.setdefault(key, np.nan)
            for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.children[node]):
                often = nodes.often[child, held[nodes.seat[child]]]
                if often:
                    waiting[count], chances[count] = child, chance * often
                    count += 1
        for action in range(actions):
            sums[action] += values[action] - values[passive]
            squares[action] += (values[action] - values[passive]) ** 2
    return sums, squares


class PlainSampler:
    """Values the hands at a spot's decision. The spot has no dead cards."""

    def __init__(self, spot):
        self.spot = spot
        turn = turn_at(spot)
        self.actions = [branch.action for branch in turn.branches]
        self._passive = self.actions.index(passive_action(self.actions))
        self._known = {seat: by_combo(hands) for seat, hands in held_by_seat(history(spot)).items()}
        self._equities = Dict.empty(numba.int64, numba.float64)

        always = np.ones(len(COMBO_CARDS))
        self._tree = [turn]
        seat, often, action, first_child, children = [0], [always], [0], [], []
        for at, node in enumerate(self._tree):  # The list grows as the tree is walked.
            first_child.append(len(self._tree))
            for position, branch in enumerate(node.branches if isinstance(node, Turn) else ()):
                played = by_combo(step_of(spot, node, branch).held) if at else always
                if played.any():
                    self._tree.append(branch.node)
                    seat.append(node.decision.seat)
                    often.append(played)
                    action.append(action[at] if at else position)
            children.append(len(self._tree) - first_child[-1])
        shown = np.full((len(self._tree), len(spot.stacks)), -1)
        for at, node in enumerate(self._tree):
            if not isinstance(node, Turn) and not node.is_open:
                shown[at, : len(node.players)] = node.players
        self._nodes = Nodes(*map(np.array, (seat, often, action, first_child, children)), shown)

    def _draws(self, hand):
        ranges = self._known | {self.spot.decision.seat: 1.0 * (hand == COMBO_CLASSES)}
        assert can_deal(list(ranges.values()), dead=0), "the ranges leave no room for this hand"
        seats = sorted(ranges, key=lambda seat: ranges[seat].sum())
        combos = np.array([np.argsort(-ranges[seat]) for seat in seats])
        weights = np.array(
            [ranges[seat][order] / ranges[seat].max() for seat, order in zip(seats, combos, strict=True)]
        )
        others = np.array([seat for seat in range(len(self.spot.stacks)) if seat not in ranges], np.int64)
        return Draws(np.array(seats), np.count_nonzero(weights, axis=1), combos, weights, others)

    def _value_new_endings(self):
        keys = [key for key, equity in self._equities.items() if np.isnan(equity)]
        endings = []
        for key in keys:
            end = self._tree[key // NODE]
            ahead = "" if end.is_open else str(key % NODE).zfill(len(end.players))
            endings.append(Ending(end, tuple(int(digit) + 1 for digit in ahead)))
        for key, equities in zip(keys, of_endings(self.spot, endings).equities.values, strict=True):
            self._equities[key] = equities[self.spot.decision.seat]

    def run(self, hand, deals, seed=0):
        """A function that samples the class at this position, and returns the sums. It is all that is timed."""
        draws, tables = self._draws(hand), strength.tables()

        def sample():
            random = np.random.Generator(np.random.SFC64([seed, hand]))
            return _sample(self._nodes, draws, tables, random, deals, self._passive, self._equities)

        return sample

    def values(self, hand, deals, seed=0):
        """Each action's value minus the passive one's, and the variance of that on one deal."""
        sample = self.run(hand, deals, seed)
        sums, squares = sample()
        if np.isnan(sums).any():
            self._value_new_endings()
            sums, squares = sample()
        return sums / deals, np.maximum(0, squares / deals - (sums / deals) ** 2)
