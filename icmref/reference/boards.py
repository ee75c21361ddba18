"""Seven-card ranking on every board at once. Its tables are filled from the five-card ranking, which also checks it.

A hand's strength on a board is the better of two: its best five by ranks alone, and its best five in the board's most
common suit, which is the only one that can make a flush.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, combinations, combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icmref.model.cards import BOARD_CARDS, DECK, RANKS, SUITS, Combo, rank_of, suit_of
from icmref.reference.ranking import HAND_SIZE, Score, score_ranks

_ALL_RANKS = range(len(RANKS))
_ALL_SUITS = range(len(SUITS))
# The ranks that five cards can have, each sorted. No rank comes five times.
_RANK_SETS = [ranks for ranks in combinations_with_replacement(_ALL_RANKS, HAND_SIZE) if len(set(ranks)) > 1]
_NO_HAND = 0


def bit_mask(members: Iterable[int]) -> int:
    """A set of cards or of ranks, with one bit for each."""
    return sum(1 << member for member in members)


@cache
def strengths() -> dict[Score, int]:
    """The 7,462 distinct scores, numbered from 1 for the weakest."""
    unsuited = {score_ranks(ranks, suited=False) for ranks in _RANK_SETS}
    suited = {score_ranks(ranks, suited=True) for ranks in combinations(_ALL_RANKS, HAND_SIZE)}
    return {score: strength for strength, score in enumerate(sorted(unsuited | suited), 1)}


@cache
def _best(ranks: tuple[int, ...], suited: bool) -> int:
    """The strength of the best five of these sorted ranks, or _NO_HAND if no five of them can be held."""
    if len(ranks) > HAND_SIZE:
        return max(_best(ranks[:at] + ranks[at + 1 :], suited) for at in range(len(ranks)))
    if len(ranks) < HAND_SIZE or len(set(ranks)) == 1:
        return _NO_HAND
    return strengths()[score_ranks(ranks, suited)]


@cache
def _without_suits(high: int, low: int) -> NDArray[np.int16]:
    """For two ranks in the hand, the strength on each of _RANK_SETS if there is no flush."""
    return np.array([_best(tuple(sorted((*ranks, high, low))), False) for ranks in _RANK_SETS], np.int16)


@cache
def _flushes() -> NDArray[np.int16]:
    """For each bit mask of the ranks held in one suit, the strength of the flush."""
    masks = range(1 << len(RANKS))
    held = (tuple(rank for rank in _ALL_RANKS if mask >> rank & 1) for mask in masks)
    return np.array([_best(ranks, True) for ranks in held], np.int16)


@dataclass(frozen=True)
class Boards:
    """Many boards, with one entry for each in every array."""

    cards: NDArray[Any]  # A bit mask.
    rank_set: NDArray[Any]  # A position in _RANK_SETS.
    suit: NDArray[Any]  # The most common one.
    ranks_in_suit: NDArray[Any]  # A bit mask.

    def only(self, kept: NDArray[Any]) -> "Boards":
        """The boards that this index or mask picks."""
        return Boards(self.cards[kept], self.rank_set[kept], self.suit[kept], self.ranks_in_suit[kept])

    def without(self, cards: Sequence[int]) -> "Boards":
        """The boards that hold none of these cards."""
        return self.only((self.cards & bit_mask(cards)) == 0)

    def strength(self, hand: Combo) -> NDArray[np.int16]:
        """The hand's strength on each board."""
        by_suit = [bit_mask(rank_of(card) for card in hand if suit_of(card) == suit) for suit in _ALL_SUITS]
        in_suit = self.ranks_in_suit | np.array(by_suit, np.int16).take(self.suit)
        with_flush = _flushes().take(in_suit)
        by_ranks = _without_suits(*map(rank_of, hand)).take(self.rank_set)
        return np.asarray(np.maximum(with_flush, by_ranks))


@lru_cache(maxsize=2)
def all_boards(board: tuple[int, ...], dead: tuple[int, ...]) -> Boards:
    """Every way to complete the board."""
    deck = [card for card in DECK if card not in board + dead]
    completed = (board + rest for rest in combinations(deck, BOARD_CARDS - len(board)))
    cards = np.fromiter(chain.from_iterable(completed), np.int8).reshape(-1, BOARD_CARDS)
    ranks, suits = np.divmod(np.sort(cards, axis=1), len(SUITS))
    # Read as digits, sorted ranks make a number that rises along _RANK_SETS.
    digits = len(RANKS) ** np.arange(BOARD_CARDS)[::-1]
    rank_set = np.searchsorted(np.array(_RANK_SETS) @ digits, ranks @ digits)
    suit = np.argmax([(suits == each).sum(axis=1) for each in _ALL_SUITS], axis=0)
    is_in_suit = suits == suit[:, None]
    return Boards(
        cards=(1 << cards.astype(np.int64)).sum(axis=1),
        rank_set=rank_set.astype(np.int16),
        suit=suit.astype(np.int8),
        ranks_in_suit=(is_in_suit << ranks.astype(np.int16)).sum(axis=1, dtype=np.int16),
    )
