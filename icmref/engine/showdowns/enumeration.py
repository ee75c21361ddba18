"""Showdowns of any ranges, deal by deal. One deal stands for all that differ from it only by the names of the suits."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Integers
from icmref.engine.showdowns import orders, runouts
from icmref.engine.showdowns.deck import COMBO_CARDS, COMBO_INDEX, COMBO_MASKS
from icmref.model.cards import COMBOS
from icmref.model.ranges import Range
from icmref.model.showdown import Matchup
from icmref.support import jobs, progress

_INDEX = np.zeros((52, 52), np.int64)
_INDEX[COMBO_CARDS[:, 0], COMBO_CARDS[:, 1]] = _INDEX[COMBO_CARDS[:, 1], COMBO_CARDS[:, 0]] = range(len(COMBOS))
# [renaming of the suits][card], and [renaming][combo].
_CARD_IMAGES = np.arange(52) // 4 * 4 + np.array(list(permutations(range(4))))[:, np.arange(52) % 4]
_COMBO_IMAGES = _INDEX[_CARD_IMAGES[:, COMBO_CARDS[:, 0]], _CARD_IMAGES[:, COMBO_CARDS[:, 1]]]

# A chunk's deals, times their boards, times one limb of weight, stay within 63 bits.
_CHUNK = 1 << 13
_LIMB_BITS = 26
# For forecasts, by the cards on the board: seconds for one hand of one deal, on the machine of docs/benchmarks.md.
_SECONDS_A_HAND = (1e-4, 2.5e-5, 6e-6, 1.2e-6, 4e-7, 3e-7)
_SECONDS_AN_ORDER = 5e-10


class Deals(NamedTuple):
    """Deals as [deal][player] combos, how many deals each stands for, and which symmetries leave it as it is."""

    combos: Integers
    copies: Integers
    fixed_by: NDArray[np.bool_]


def _members(hands: Range, gone: int) -> Integers:
    members = np.array([COMBO_INDEX[combo] for combo in hands.weights], np.int64)
    return np.asarray(members[(COMBO_MASKS[members] & gone) == 0])


def _weights(hands: Range) -> NDArray[Any]:
    weights = np.zeros(len(COMBOS), np.int64 if hands.scale < 2**62 else object)
    weights[[COMBO_INDEX[combo] for combo in hands.weights]] = list(hands.weights.values())
    return weights


def _symmetries(matchup: Matchup) -> Integers:
    """[symmetry][combo], for the renamings of suits that change nothing in the question."""
    keeps = np.ones(len(_CARD_IMAGES), bool)
    for cards in (matchup.board, matchup.dead):
        keeps &= (1 << _CARD_IMAGES[:, list(cards)]).sum(axis=1) == sum(1 << card for card in cards)
    for hands in matchup.ranges:
        weights, members = _weights(hands), _members(hands, 0)
        keeps &= (weights[_COMBO_IMAGES[:, members]] == weights[members]).all(axis=1)
    return np.asarray(_COMBO_IMAGES[keeps])


def distinct(
    choices: Sequence[Integers], images: Integers = _COMBO_IMAGES, deals: Deals | None = None
) -> Iterator[Deals]:
    """Chunks of the deals that come first among their images under the symmetries."""
    deals = deals or Deals(np.empty((1, 0), np.int64), np.ones(1, np.int64), np.ones((1, len(images)), bool))
    if not choices:
        yield deals
        return
    members, step = choices[0], max(1, _CHUNK // max(1, len(choices[0])))
    earlier, same = (images[:, members] < members).astype(np.float32), (images[:, members] == members).T
    for first in range(0, len(deals.combos), step):
        combos, copies, fixed_by = (part[first : first + step] for part in deals)
        free = (COMBO_MASKS[combos].sum(axis=1)[:, None] & COMBO_MASKS[members]) == 0
        row, column = np.nonzero(free & (fixed_by @ earlier == 0))
        still = fixed_by[row] & same[column]
        more = copies[row] * fixed_by.sum(axis=1)[row] // still.sum(axis=1)
        yield from distinct(choices[1:], images, Deals(np.column_stack([combos[row], members[column]]), more, still))


def _gone(matchup: Matchup) -> int:
    return sum(1 << card for card in matchup.board + matchup.dead)


def _deal_count(matchup: Matchup) -> float:
    """About how many distinct deals there are. For a large job, a sample shows how many are lost to clashes."""
    choices = [COMBO_MASKS[_members(hands, _gone(matchup))] for hands in matchup.ranges]
    count = prod(map(len, choices)) / len(_symmetries(matchup))
    if count < _CHUNK:
        return count
    random = np.random.default_rng(0)
    used = np.bitwise_or.reduce([random.choice(masks, _CHUNK) for masks in choices])
    return count * max(1, int((np.bitwise_count(used) == 2 * len(choices)).sum())) / _CHUNK


def seconds(matchup: Matchup) -> float:
    """A forecast of the time that `counts` takes."""
    players = len(matchup.ranges)
    sparse = (comb(52 - len(matchup.dead), 5) / comb(52, 5) + 0.3) / 1.3
    each = players * _SECONDS_A_HAND[len(matchup.board)] * sparse + players**players * _SECONDS_AN_ORDER
    return float(_deal_count(matchup) * each)


def admit(forecast: float) -> None:
    """Say how long a big enumeration will take, and refuse a hopeless one."""
    way_out = (
        "the tables take up to three ranges without a board or dead cards, at most one of them with specific combos"
    )
    jobs.admit("enumerating these ranges", forecast, way_out)


def _limbs(weights: NDArray[Any], bound: int) -> Integers:
    """[deal][limb], for weights of at most `bound`."""
    shifts = range(0, bound.bit_length(), _LIMB_BITS)
    return np.column_stack([(weights >> shift & (1 << _LIMB_BITS) - 1).astype(np.int64) for shift in shifts])


def counts(matchup: Matchup) -> NDArray[Any]:
    """Deals × boards for each finishing order, as Python ints, not yet divided by the ranges' scales."""
    players, gone, game = len(matchup.ranges), _gone(matchup), runouts.runouts(matchup.board)
    weights = [_weights(hands) for hands in matchup.ranges]
    bound = len(_CARD_IMAGES) * prod(hands.scale for hands in matchup.ranges)
    found, chunks, done = np.zeros(len(orders.orders(players)), object), 0, 0
    expected = 0.0
    for deals in distinct([_members(hands, gone) for hands in matchup.ranges], _symmetries(matchup)):
        weight = deals.copies.astype(np.int64 if bound < 2**63 else object)
        for player, by_combo in enumerate(weights):
            weight = weight * by_combo[deals.combos[:, player]]
        limbs = _limbs(weight, bound)
        totals = np.zeros((1, limbs.shape[1], players**players), np.int64)
        runouts.count(game, gone, COMBO_CARDS[deals.combos], np.zeros(len(limbs), np.int64), limbs, totals)
        for limb, total in enumerate(totals[0]):
            found += total[orders.codes(players)].astype(object) << limb * _LIMB_BITS
        chunks, done = chunks + 1, done + len(limbs)
        if chunks % 4 == 0:
            expected = expected or _deal_count(matchup)
            progress.advance("Enumerating the deals", min(1, done / expected))
    return found
