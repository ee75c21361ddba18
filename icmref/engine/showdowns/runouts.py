"""The ways to complete a board, grouped so that `known_hands` need not visit each one.

A "draw" is a multiset of the ranks still to come. A "suited set" is a choice of the ranks to come in one suit that
gives the board three or more of that suit. Derived in docs/showdown-methods.md, "Known hands".
"""

from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Integers
from icmref.engine.showdowns import strength
from icmref.engine.showdowns.deck import BOARD_CARDS, FLUSH_BOARD_CARDS, RANK_COUNT, SUIT_COUNT
from icmref.engine.showdowns.strength import Strengths

# Positions among the draws, of which there are at most 6,188.
Draws = NDArray[np.uint16]
Bytes = NDArray[np.uint8]

_SUITED_SET = np.dtype(
    [
        ("suit", np.uint8),
        ("coming", np.uint16),  # A mask of the suit's ranks that are still to come.
        ("suited_cards", np.uint8),  # How many cards of the suit the whole board has.
        ("off_suit_cards", np.uint8),  # How many cards of other suits are still to come.
        ("first_link", np.uint32),  # Where its part of `Runouts.links` starts.
    ]
)


class Runouts(NamedTuple):
    """The ways to complete one board, whichever cards the players hold."""

    ranks: Bytes  # Each draw's ranks, as [card to come][draw].
    repeats: Bytes  # How many earlier cards of the draw have that rank, as [card to come][draw].
    arrangements: Bytes  # For each draw, the number of orders in which its equal ranks could have come.
    plain: Strengths  # Without a flush, as [pair of ranks in the hand][draw].
    flush: Strengths  # As in `strength.Tables`.
    on_board: Integers  # For each suit, a mask of its ranks on the board so far.
    suited_sets: NDArray[np.void]  # Records of _SUITED_SET.
    links: Draws  # Set after set, the draw that it makes with each multiset of off-suit ranks.

    def without_flushes(self) -> "Runouts":
        """The same boards, in a game where flushes do not count."""
        return self._replace(suited_sets=self.suited_sets[:0], links=self.links[:0])


@cache
def suited_draws(suited: int, off_suit: int) -> tuple[Integers, Integers]:
    """Each set of so many ranks as a mask, and its draw with each multiset of so many more, as [set][multiset]."""
    sets = np.array(list(combinations(range(RANK_COUNT), suited)), np.int64)
    others = strength.multisets(off_suit)
    ranks = np.empty((len(sets), len(others), suited + off_suit), np.int64)
    ranks[:, :, :suited] = sets[:, None]
    ranks[:, :, suited:] = others
    return (1 << sets).sum(axis=1), strength.position(ranks)


@cache
def _suited_sets(cards_by_suit: tuple[int, ...]) -> tuple[NDArray[np.void], Draws]:
    """`Runouts.suited_sets` and `Runouts.links` for any board that has so many cards of each suit so far."""
    to_come = BOARD_CARDS - sum(cards_by_suit)
    # The lists open with an empty array, since a board may allow no flush at all.
    groups = [np.empty(0, _SUITED_SET)]
    links = [np.empty(0, np.int64)]
    link_count = 0
    for suit, on_board in enumerate(cards_by_suit):
        needed = max(0, FLUSH_BOARD_CARDS - on_board)
        for coming in range(needed, to_come + 1):
            masks, draws = suited_draws(coming, to_come - coming)
            group = np.empty(len(masks), _SUITED_SET)
            group["suit"] = suit
            group["coming"] = masks
            group["suited_cards"] = coming + on_board
            group["off_suit_cards"] = to_come - coming
            group["first_link"] = link_count + draws.shape[1] * np.arange(len(masks))
            groups.append(group)
            links.append(draws.ravel())
            link_count += draws.size
    return np.concatenate(groups), np.concatenate(links).astype(np.uint16)


@cache
def _draws(to_come: int) -> tuple[Bytes, Bytes, Bytes]:
    """`Runouts.ranks`, `Runouts.repeats` and `Runouts.arrangements` for so many cards to come."""
    draws = strength.multisets(to_come)
    repeats = strength.repeats(draws)
    arrangements = (repeats + 1).prod(axis=1)
    return draws.T.astype(np.uint8, order="C"), repeats.T.astype(np.uint8, order="C"), arrangements.astype(np.uint8)


def _plain_strengths(board: tuple[int, ...]) -> Strengths:
    """`Runouts.plain` for this board."""
    draws = strength.multisets(BOARD_CARDS - len(board))
    whole_boards = np.empty((len(draws), BOARD_CARDS), np.int64)
    whole_boards[:, : len(board)] = [card // SUIT_COUNT for card in board]
    whole_boards[:, len(board) :] = draws
    return strength.tables().plain.take(strength.position(whole_boards), axis=1)


@lru_cache(maxsize=4)
def runouts(board: tuple[int, ...]) -> Runouts:
    """The ways to complete a board that has these cards so far. Most of them are shared between boards."""
    on_board = [0] * SUIT_COUNT
    for card in board:
        rank, suit = divmod(card, SUIT_COUNT)
        on_board[suit] |= 1 << rank
    ranks, repeats, arrangements = _draws(BOARD_CARDS - len(board))
    suited_sets, links = _suited_sets(tuple(mask.bit_count() for mask in on_board))
    return Runouts(
        ranks=ranks,
        repeats=repeats,
        arrangements=arrangements,
        plain=_plain_strengths(board),
        flush=strength.tables().flush,
        on_board=np.array(on_board, np.int64),
        suited_sets=suited_sets,
        links=links,
    )
