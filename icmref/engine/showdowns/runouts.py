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

_SUITED_SET = np.dtype(
    [
        ("suit", np.int64),
        ("coming", np.int64),  # A mask of the suit's ranks that are still to come.
        ("shown", np.int64),  # A mask of all the suit's ranks on the whole board.
        ("suited_cards", np.int64),  # How many those are.
        ("off_suit_cards", np.int64),  # How many cards of other suits are still to come.
        ("first_link", np.int64),  # Where its part of `Runouts.links` starts.
    ]
)


class Runouts(NamedTuple):
    """The ways to complete one board, whichever cards the players hold."""

    ranks: Integers  # Each draw's ranks, as [card to come][draw].
    repeats: Integers  # How many earlier cards of the draw have that rank, as [card to come][draw].
    arrangements: Integers  # For each draw, the number of orders in which its equal ranks could have come.
    plain: Strengths  # Without a flush, as [pair of ranks in the hand][draw].
    flush: Strengths  # As in `strength.Tables`.
    suited_sets: NDArray[np.void]  # Records of _SUITED_SET.
    links: Integers  # Set after set, the draw that it makes with each multiset of off-suit ranks.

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


def _suited_sets(board: tuple[int, ...]) -> tuple[NDArray[np.void], Integers]:
    """`Runouts.suited_sets` and `Runouts.links` for this board."""
    to_come = BOARD_CARDS - len(board)
    # The lists open with an empty array, since a board may allow no flush at all.
    groups = [np.empty(0, _SUITED_SET)]
    links = [np.empty(0, np.int64)]
    link_count = 0
    for suit in range(SUIT_COUNT):
        on_board = sum(1 << (card // SUIT_COUNT) for card in board if card % SUIT_COUNT == suit)
        needed = max(0, FLUSH_BOARD_CARDS - on_board.bit_count())
        for coming in range(needed, to_come + 1):
            masks, draws = suited_draws(coming, to_come - coming)
            group = np.empty(len(masks), _SUITED_SET)
            group["suit"] = suit
            group["coming"] = masks
            group["shown"] = masks | on_board
            group["suited_cards"] = coming + on_board.bit_count()
            group["off_suit_cards"] = to_come - coming
            group["first_link"] = link_count + draws.shape[1] * np.arange(len(masks))
            groups.append(group)
            links.append(draws.ravel())
            link_count += draws.size
    return np.concatenate(groups), np.concatenate(links)


@lru_cache(maxsize=4)
def runouts(board: tuple[int, ...]) -> Runouts:
    """The ways to complete a board that has these cards so far."""
    draws = strength.multisets(BOARD_CARDS - len(board))
    repeats = strength.repeats(draws)
    board_ranks = np.array([card // SUIT_COUNT for card in board], np.int64)
    whole_boards = np.column_stack([draws, np.tile(board_ranks, (len(draws), 1))])
    strengths = strength.tables()
    suited_sets, links = _suited_sets(board)
    return Runouts(
        ranks=draws.T.copy(),
        repeats=repeats.T.copy(),
        arrangements=(repeats + 1).prod(axis=1),
        plain=np.ascontiguousarray(strengths.plain[:, strength.position(whole_boards)]),
        flush=strengths.flush,
        suited_sets=suited_sets,
        links=links,
    )
