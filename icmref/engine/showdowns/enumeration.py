"""Showdowns of any ranges, deal by deal. One deal stands for all that differ from it only by the names of the suits."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import INT64_LIMIT, Flags, Integers
from icmref.engine.showdowns import known_hands, orders, runouts
from icmref.engine.showdowns.deck import (
    BOARD_CARDS,
    CARD_COUNT,
    COMBO_CARDS,
    COMBO_INDEX,
    COMBO_MASKS,
    HOLE_CARDS,
    SUIT_COUNT,
)
from icmref.model.cards import COMBOS
from icmref.model.ranges import Range
from icmref.model.showdown import Matchup
from icmref.support import jobs, progress

# Deals are counted in chunks of about this many, with their weights cut into limbs of this many bits. A chunk's deals,
# times their boards, times one limb, stay within 63 bits.
_CHUNK = 1 << 13
_LIMB_BITS = 26
_LIMB_MASK = (1 << _LIMB_BITS) - 1
# A small job reports no progress, and so needs no forecast of its size.
_CHUNKS_A_REPORT = 4
# The limbs of one deal that counts once.
_UNWEIGHTED = np.ones((1, 1), np.int64)

# For forecasts, on the machine of docs/benchmarks.md. Seconds for one hand of one deal, by the cards on the board...
_SECONDS_A_HAND = (6e-5, 1.4e-5, 3.7e-6, 9e-7, 4e-7, 3e-7)
# ...of which dead cards shorten only a part: for each second of that part, this much stays the same...
_FIXED_WORK = 0.3
# ...seconds for each finishing order of each deal...
_SECONDS_AN_ORDER = 1e-9
# ...and seconds to find the symmetries and list the deals, however few they are.
_SECONDS_TO_START = 3e-4
# The share of deals that clash is judged from this many.
_SAMPLES = 1 << 13


def _card_images() -> Integers:
    """What each card becomes under each of the 24 renamings of the suits, as [renaming][card]."""
    renamings = np.array(list(permutations(range(SUIT_COUNT))))
    ranks, suits = np.divmod(np.arange(CARD_COUNT), SUIT_COUNT)
    return np.asarray(SUIT_COUNT * ranks + renamings[:, suits])


def _combo_images(card_images: Integers) -> Integers:
    """What each combo becomes, as [renaming][combo]."""
    high, low = COMBO_CARDS.T
    combo_of = np.zeros((CARD_COUNT, CARD_COUNT), np.int64)
    combo_of[high, low] = range(len(COMBOS))
    combo_of[low, high] = range(len(COMBOS))
    return np.asarray(combo_of[card_images[:, high], card_images[:, low]])


_CARD_IMAGES = _card_images()
_COMBO_IMAGES = _combo_images(_CARD_IMAGES)


class Deals(NamedTuple):
    """Some deals, each of which stands for all its images under the symmetries."""

    combos: Integers  # As [deal][player].
    copies: Integers  # How many deals each stands for.
    fixed_by: Flags  # Whether a symmetry leaves a deal as it is, as [deal][symmetry].


def _mask(cards: tuple[int, ...]) -> int:
    return sum(1 << card for card in cards)


def _members(hands: Range) -> Integers:
    """The range's combos, as positions in COMBOS."""
    return np.array([COMBO_INDEX[combo] for combo in hands.weights], np.int64)


def _choices(matchup: Matchup) -> list[Integers]:
    """For each player, the combos of the range that the board and the dead cards leave."""
    gone = _mask(matchup.board + matchup.dead)
    choices = []
    for hands in matchup.ranges:
        members = _members(hands)
        choices.append(members[(COMBO_MASKS[members] & gone) == 0])
    return choices


def _weights(hands: Range) -> NDArray[Any]:
    """The range's weight for each of COMBOS."""
    weights = np.zeros(len(COMBOS), np.int64 if hands.scale < INT64_LIMIT else object)
    weights[_members(hands)] = list(hands.weights.values())
    return weights


def _symmetries(matchup: Matchup) -> Integers:
    """What each combo becomes under the renamings of suits that leave the question as it is, as [symmetry][combo]."""
    keeps = np.ones(len(_CARD_IMAGES), bool)
    for cards in (matchup.board, matchup.dead):
        image_masks = (1 << _CARD_IMAGES[:, list(cards)]).sum(axis=1)
        keeps &= image_masks == _mask(cards)
    for hands in matchup.ranges:
        weights = _weights(hands)
        members = _members(hands)
        keeps &= (weights[_COMBO_IMAGES[:, members]] == weights[members]).all(axis=1)
    return np.asarray(_COMBO_IMAGES[keeps])


def _with_next_player(deals: Deals, members: Integers, images: Integers) -> Iterator[Deals]:
    """Chunks of the distinct ways to add one of these combos to the deals.

    A longer deal comes first among its images unless a symmetry that fixes the shorter one makes the new combo earlier.
    """
    # As [symmetry][member]. In floats, so that "any symmetry" below is a fast product of matrices.
    makes_earlier = (images[:, members] < members).astype(np.float32)
    # As [member][symmetry].
    fixes_member = (images[:, members] == members).T
    step = max(1, _CHUNK // max(1, len(members)))
    for first in range(0, len(deals.combos), step):
        combos = deals.combos[first : first + step]
        copies = deals.copies[first : first + step]
        fixed_by = deals.fixed_by[first : first + step]
        used = COMBO_MASKS[combos].sum(axis=1)
        no_clash = (used[:, None] & COMBO_MASKS[members]) == 0
        comes_first = (fixed_by @ makes_earlier) == 0
        deal, member = np.nonzero(no_clash & comes_first)
        still_fixed_by = fixed_by[deal] & fixes_member[member]
        # A deal's copies, times the symmetries that fix it, are always all the symmetries.
        more_copies = copies[deal] * fixed_by.sum(axis=1)[deal] // still_fixed_by.sum(axis=1)
        yield Deals(np.column_stack([combos[deal], members[member]]), more_copies, still_fixed_by)


def distinct(choices: Sequence[Integers], images: Integers = _COMBO_IMAGES) -> Iterator[Deals]:
    """Chunks of the deals, of one of each player's choices, that come first among their images under the symmetries."""
    if not choices:
        # The one deal to no players, which every symmetry fixes.
        yield Deals(np.empty((1, 0), np.int64), np.ones(1, np.int64), np.ones((1, len(images)), bool))
        return
    for deals in distinct(choices[:-1], images):
        yield from _with_next_player(deals, choices[-1], images)


def _deal_count(matchup: Matchup) -> float:
    """About how many distinct deals there are. For a large job, a sample shows how many are lost to clashes."""
    choices = _choices(matchup)
    count = prod(len(members) for members in choices) / len(_symmetries(matchup))
    if count < _SAMPLES:
        return count
    random = np.random.default_rng(0)
    used = np.bitwise_or.reduce([random.choice(COMBO_MASKS[members], _SAMPLES) for members in choices])
    without_clash = int(np.count_nonzero(np.bitwise_count(used) == HOLE_CARDS * len(choices)))
    return count * max(1, without_clash) / _SAMPLES


def seconds(matchup: Matchup) -> float:
    """A forecast of the time that `counts` takes."""
    players = len(matchup.ranges)
    share_of_boards = comb(CARD_COUNT - len(matchup.dead), BOARD_CARDS) / comb(CARD_COUNT, BOARD_CARDS)
    share_of_work = (share_of_boards + _FIXED_WORK) / (1 + _FIXED_WORK)
    for_hands = players * _SECONDS_A_HAND[len(matchup.board)] * share_of_work
    for_orders = len(orders.orders(players)) * _SECONDS_AN_ORDER
    return _SECONDS_TO_START + _deal_count(matchup) * (for_hands + for_orders)


def admit(forecast: float) -> None:
    """Say how long a big enumeration will take, and refuse a hopeless one."""
    way_out = (
        "the tables take up to three ranges without a board or dead cards, at most one of them with specific combos"
    )
    jobs.admit("enumerating these ranges", forecast, way_out)


def _weight_limbs(deals: Deals, range_weights: Sequence[NDArray[Any]], bound: int) -> Integers:
    """Each deal's copies times its hands' weights, which is at most `bound`, as [deal][limb] from the lowest limb."""
    weights = deals.copies.astype(np.int64 if bound < INT64_LIMIT else object)
    for player, by_combo in enumerate(range_weights):
        weights = weights * by_combo[deals.combos[:, player]]
    limbs = [(weights >> shift) & _LIMB_MASK for shift in range(0, bound.bit_length(), _LIMB_BITS)]
    return np.column_stack(limbs).astype(np.int64, copy=False)


def _boards_by_limb(matchup: Matchup, cards: Integers, limbs: Integers) -> Integers:
    """The weighted boards of some deals, as [limb][order], from cards[deal][player][card] and limbs[deal][limb]."""
    codes = orders.codes(len(matchup.ranges))
    gone = _mask(matchup.board + matchup.dead)
    one_bin = np.zeros(len(limbs), np.int64)
    totals = np.zeros((1, limbs.shape[1], len(codes)), np.int64)
    known_hands.count(runouts.runouts(matchup.board), gone, cards, codes, one_bin, limbs, totals)
    return np.asarray(totals[0])


def one_deal(matchup: Matchup) -> NDArray[Any]:
    """`counts` where every range is a single combo. Listing the deals would cost more than counting this one."""
    hands = [combo for held in matchup.ranges for combo in held.weights]
    weight = prod(weight for held in matchup.ranges for weight in held.weights.values())
    cards = sum(hands, matchup.board + matchup.dead)
    if len(set(cards)) < len(cards):
        return np.zeros(len(orders.orders(len(hands))), np.int64)
    boards: Integers = _boards_by_limb(matchup, np.array([hands]), _UNWEIGHTED)[0]
    return boards if weight == 1 else boards.astype(object) * weight


def _chunk_counts(matchup: Matchup, deals: Deals, limbs: Integers) -> NDArray[Any]:
    """`counts` for one chunk of deals, with these weights."""
    by_limb = _boards_by_limb(matchup, COMBO_CARDS[deals.combos], limbs).astype(object)
    found: NDArray[Any] = by_limb[0]
    for limb in range(1, len(by_limb)):
        found += by_limb[limb] << (limb * _LIMB_BITS)
    return found


def counts(matchup: Matchup) -> NDArray[Any]:
    """Deals × boards for each finishing order, as Python ints, not yet divided by the ranges' scales."""
    range_weights = [_weights(hands) for hands in matchup.ranges]
    heaviest = len(_CARD_IMAGES) * prod(hands.scale for hands in matchup.ranges)
    found = np.zeros(len(orders.orders(len(matchup.ranges))), object)
    done = 0
    expected = None
    for chunk, deals in enumerate(distinct(_choices(matchup), _symmetries(matchup)), 1):
        found += _chunk_counts(matchup, deals, _weight_limbs(deals, range_weights, heaviest))
        done += len(deals.combos)
        if chunk % _CHUNKS_A_REPORT == 0:
            if expected is None:
                expected = _deal_count(matchup)
            progress.advance("Enumerating the deals", min(1, done / expected))
    return found
