"""Hands and boards as one suit sees them, with who beats whom as bits. `type_triples` sums over these.

For one suit, a hand is one of 338 types: its ranks, and which of its cards are in the suit. The 36,608 board types with
three or more of the suit are packed 64 to a word, such that a word's boards share their off-suit ranks and so their
weight. "a beats b" is then a set of bits. Derived in docs/showdown-methods.md, "Tables".
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Flags, Integers
from icmref.engine.showdowns import runouts, strength
from icmref.engine.showdowns.deck import (
    BOARD_CARDS,
    COMBO_CARDS,
    COMBO_CLASSES,
    COMBO_MASKS,
    FLUSH_BOARD_CARDS,
    RANK_COUNT,
    SUIT_COUNT,
)
from icmref.engine.showdowns.strength import PAIR_INDEX, Strengths

# A hand with no card in the suit may be suited or not, so a type's combos fall in up to two classes: its "variants".
VARIANTS = 2

# Any suit would do.
_SUIT = 0
_OTHER_SUITS = SUIT_COUNT - 1
# The largest types have two ranks, each in any of the other suits.
_MOST_COMBOS = _OTHER_SUITS**2
_MOST_OFF_SUIT_CARDS = BOARD_CARDS - FLUSH_BOARD_CARDS
# Stands for the rank of an off-suit card that the board does not have.
_NO_RANK = RANK_COUNT
_WORD_BITS = 64


class HandTypes(NamedTuple):
    """Arrays over the types of hand."""

    pair: Integers  # Its ranks, as a position in `strength.RANK_PAIRS`.
    in_suit: Integers  # A mask of its ranks in the suit.
    both_in_suit: Flags
    off_suit: Integers  # How many cards of a rank it holds outside the suit, as [type][rank or _NO_RANK].
    classes: Integers  # As [type][variant].
    combo_count: Integers
    combo_masks: Integers  # As [type][combo].
    combo_variants: Integers  # As [type][combo].


class BoardBits(NamedTuple):
    """Arrays whose last axis runs over the words of board types. A board has a first and a second off-suit card."""

    beats: Integers  # The boards on which one hand beats another, as [type][type][word].
    beats_by_ranks: Integers  # The same if flushes did not count, as [pair of ranks][pair of ranks][word].
    free: Integers  # The boards that need none of a hand's cards of the suit, as [type][word].
    stock: NDArray[np.int8]  # The choices for an off-suit card when no hand is dealt, as [card][word].
    taken: NDArray[np.int8]  # How many of those choices a hand takes away, as [type][card][word].
    paired: NDArray[np.int8]  # 1 for a word whose two off-suit cards share a rank, and otherwise 0.
    four_suited: int  # The first word whose boards have more than three cards of the suit.


def hand_types() -> HandTypes:
    """All the combos, grouped into types."""
    ranks, suits = np.divmod(COMBO_CARDS, SUIT_COUNT)
    pair = PAIR_INDEX[ranks[:, 0], ranks[:, 1]]
    in_suit = np.where(suits == _SUIT, 1 << ranks, 0).sum(axis=1)
    keys = (pair << RANK_COUNT) | in_suit
    _, examples, type_of = np.unique(keys, return_index=True, return_inverse=True)
    count = len(examples)
    types = HandTypes(
        pair=pair[examples],
        in_suit=in_suit[examples],
        both_in_suit=(suits[examples] == _SUIT).all(axis=1),
        off_suit=np.zeros((count, _NO_RANK + 1), np.int64),
        classes=np.zeros((count, VARIANTS), np.int64),
        combo_count=np.bincount(type_of),
        combo_masks=np.zeros((count, _MOST_COMBOS), np.int64),
        combo_variants=np.zeros((count, _MOST_COMBOS), np.int64),
    )
    for kind, example in enumerate(examples):
        for rank, suit in zip(ranks[example], suits[example], strict=True):
            if suit != _SUIT:
                types.off_suit[kind, rank] += 1
        combos = np.flatnonzero(type_of == kind)
        classes, variants = np.unique(COMBO_CLASSES[combos], return_inverse=True)
        types.classes[kind, : len(classes)] = classes
        types.combo_masks[kind, : len(combos)] = COMBO_MASKS[combos]
        types.combo_variants[kind, : len(combos)] = variants
    return types


def _board_types() -> tuple[Integers, Integers, Integers]:
    """Each board type's mask of ranks in the suit, its multiset of all ranks, and the off-suit ranks as [card][word].

    Where the boards with the same off-suit ranks do not fill their last word, masks of 0 pad it.
    """
    suited_ranks = []
    all_ranks = []
    off_suit_ranks = []
    for suited_cards in range(FLUSH_BOARD_CARDS, BOARD_CARDS + 1):
        off_suit_cards = BOARD_CARDS - suited_cards
        masks, draws = runouts.suited_draws(suited_cards, off_suit_cards)
        padding = -len(masks) % _WORD_BITS
        words = (len(masks) + padding) // _WORD_BITS
        absent = [_NO_RANK] * (_MOST_OFF_SUIT_CARDS - off_suit_cards)
        for choice, ranks in enumerate(strength.multisets(off_suit_cards).tolist()):
            suited_ranks.append(np.pad(masks, (0, padding)))
            all_ranks.append(np.pad(draws[:, choice], (0, padding)))
            off_suit_ranks += [ranks + absent] * words
    return np.concatenate(suited_ranks), np.concatenate(all_ranks), np.array(off_suit_ranks).T


def _packed(flags: Flags) -> Integers:
    """Flags for each board type, along the last axis, as words."""
    return np.packbits(flags, axis=-1).view(np.int64)


def _who_beats_whom(strengths: Strengths) -> Integers:
    """From strengths[hand][board type], the boards on which one hand beats another, as [hand][hand][word]."""
    hands, boards = strengths.shape
    beats = np.empty((hands, hands, boards // _WORD_BITS), np.int64)
    for hand in range(hands):
        beats[hand] = _packed(strengths[hand] > strengths)
    return beats


def board_bits(types: HandTypes) -> BoardBits:
    """Who beats whom on each board type, and which boards each hand type leaves possible."""
    suited_ranks, all_ranks, off_suit_ranks = _board_types()
    strengths = strength.tables()
    by_ranks = np.ascontiguousarray(strengths.plain[:, all_ranks])
    flushes = strengths.flush[suited_ranks | types.in_suit[:, None]]
    is_board = suited_ranks != 0
    no_clash = (suited_ranks & types.in_suit[:, None]) == 0

    first_rank, second_rank = off_suit_ranks
    paired = (first_rank == second_rank) & (first_rank != _NO_RANK)
    # There is one way to draw no card, and the second card of a pair cannot be the first again.
    stock = np.where(off_suit_ranks == _NO_RANK, 1, _OTHER_SUITS)
    stock[1, paired] -= 1
    return BoardBits(
        beats=_who_beats_whom(np.maximum(by_ranks[types.pair], flushes)),
        beats_by_ranks=_who_beats_whom(by_ranks),
        free=_packed(is_board & no_clash),
        stock=np.ascontiguousarray(stock, np.int8),
        taken=np.ascontiguousarray(types.off_suit[:, off_suit_ranks], np.int8),
        paired=paired.astype(np.int8),
        four_suited=int(np.count_nonzero(second_rank != _NO_RANK)),
    )
