"""The reference's own table of showdowns between two classes, by comparing every two combos on every board."""

from collections.abc import Iterable
from itertools import permutations
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.model.cards import BOARD_CARDS, CLASSES, COMBOS, DECK, RANKS, SUITS, card_of, class_of
from icmref.reference.boards import Boards, all_boards, bit_mask

# The table's last axis: a tie, a win and a loss for the first class.
ORDERS = ((1, 1), (1, 2), (2, 1))

# Boards compared at once, so that their strengths stay in the processor's cache.
_CHUNK = 512
_FIRST_SUIT = bit_mask(card_of(rank, 0) for rank in range(len(RANKS)))
_COMBO_MASKS = np.array([bit_mask(combo) for combo in COMBOS])
_BOARDS_A_DEAL = comb(len(DECK) - 4, BOARD_CARDS)
_BEATS_NOTHING = np.int16(0)
_UNBEATABLE = np.int16(np.iinfo(np.int16).max)


class Chunk(NamedTuple):
    """Some boards, each of which stands for this many that differ from it only by a renaming of suits."""

    boards: Boards
    copies: int


def distinct_boards() -> list[Chunk]:
    """Every board, up to a renaming of suits."""
    every = all_boards((), ())
    by_suit = [every.cards >> suit & _FIRST_SUIT for suit in range(len(SUITS))]
    # Boards that differ by a renaming have the same least image.
    least = every.cards
    for renaming in permutations(range(len(SUITS))):
        image = sum(cards << suit for cards, suit in zip(by_suit, renaming, strict=True))
        least = np.minimum(least, image)
    _, firsts, sizes = np.unique(least, return_index=True, return_counts=True)
    chunks = []
    for size in np.unique(sizes):
        alike = firsts[sizes == size]
        for some in np.array_split(alike, len(alike) // _CHUNK + 1):
            chunks.append(Chunk(every.only(some), int(size)))
    return chunks


def _add_wins(chunk: Chunk, wins: NDArray[np.int64]) -> None:
    """Add to wins[combo][other] the boards on which the combo beats the other."""
    strengths = np.array([chunk.boards.strength(combo) for combo in COMBOS])
    # A combo that needs a card of the board neither beats another nor is beaten.
    clashes = (_COMBO_MASKS[:, None] & chunk.boards.cards) != 0
    as_winner = np.where(clashes, _BEATS_NOTHING, strengths)
    as_loser = np.where(clashes, _UNBEATABLE, strengths)
    for row, strength in zip(wins, as_winner, strict=True):
        beats = np.packbits(strength > as_loser, axis=1)  # Bits are several times faster to count than booleans.
        boards_won = np.bitwise_count(beats).sum(axis=1, dtype=np.uint16)
        row += chunk.copies * boards_won.astype(np.int64)


def table(chunks: Iterable[Chunk]) -> NDArray[np.uint32]:
    """The deals × boards that end in each of ORDERS, as [class][class][order], from all the `distinct_boards`."""
    wins = np.zeros((len(COMBOS), len(COMBOS)), np.int64)
    for chunk in chunks:
        _add_wins(chunk, wins)
    can_meet = (_COMBO_MASKS[:, None] & _COMBO_MASKS) == 0
    is_member = np.eye(len(CLASSES), dtype=np.int64)[[class_of(combo) for combo in COMBOS]]

    def by_class(by_combo: Any) -> Any:
        return is_member.T @ (by_combo * can_meet) @ is_member

    won = by_class(wins)
    lost = won.T
    tied = by_class(_BOARDS_A_DEAL) - won - lost
    return np.stack([tied, won, lost], axis=2).astype(np.uint32)
