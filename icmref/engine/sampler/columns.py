"""The hands of the looking seat, as tables from which a deal's free combos and their strengths are read.

A *column* is one of the 169 classes, or after them one combo. A set of a column's combos is a mask, with one bit for
each. A column's combos are equally strong unless the board allows a flush. Then they fall into *layers* of equal
strength, by which of their two cards are of that suit.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Integers
from icmref.engine.showdowns import strength
from icmref.engine.showdowns.deck import CLASS_COUNT, COMBO_CARDS, COMBO_CLASSES, RANK_COUNT, SUIT_COUNT
from icmref.engine.showdowns.strength import PAIR_INDEX, Strengths

Masks = NDArray[np.uint16]

# For each layer, whether its higher and its lower card are of the board's suit. Three of a suit need only two layers.
_IN_SUIT = np.array([(False, False), (True, True), (True, False), (False, True)])
LAYERS = len(_IN_SUIT)
# The masks get empty columns up to a multiple of this, so that a loop over them leaves no slow remainder.
_STRIDE = 64

_, FIRST_OF_CLASS = np.unique(COMBO_CLASSES, return_index=True)


class Columns(NamedTuple):
    """The columns, and the tables of their strengths."""

    classes: Integers  # [column]
    free: Masks  # [rank][mask of that rank's suits that are used][column]: the combos that hold none of those cards.
    layers: Masks  # [board's suit][layer][column]: the combos in the layer...
    suited: Masks  # [layer][column]: ...and the ranks that they add to that suit.
    plain: Strengths  # Without a flush, as [multiset of the board's ranks][class].
    flush: Strengths


@cache
def _plain_by_class() -> Strengths:
    high, low = (COMBO_CARDS[FIRST_OF_CLASS] // SUIT_COUNT).T
    return np.ascontiguousarray(strength.tables().plain[PAIR_INDEX[high, low]].T)


def _masks(holds: NDArray[np.bool_], members: Sequence[Integers]) -> Masks:
    """From whether something holds of each combo, as [...][combo], the combos that it holds of, as [...][column]."""
    masks = [holds[..., combos] @ (1 << np.arange(len(combos))) for combos in members]
    masks += [np.zeros_like(masks[0])] * (-len(members) % _STRIDE)
    return np.stack(masks, axis=-1).astype(np.uint16)


@lru_cache(maxsize=4)
def columns_with(combos: tuple[int, ...]) -> Columns:
    """The 169 classes, and these combos."""
    members = [np.flatnonzero(hand == COMBO_CLASSES) for hand in range(CLASS_COUNT)]
    members += [np.array([combo]) for combo in combos]
    a_combo_of_each = np.array([each[0] for each in members])
    ranks, suits = np.divmod(COMBO_CARDS, SUIT_COUNT)

    is_of_rank = ranks == np.arange(RANK_COUNT)[:, None, None, None]
    is_of_used_suit = np.arange(1 << SUIT_COUNT)[:, None, None] >> suits & 1 == 1
    is_of_suit = suits == np.arange(SUIT_COUNT)[:, None, None, None]
    return Columns(
        classes=COMBO_CLASSES[a_combo_of_each],
        free=_masks(~(is_of_rank & is_of_used_suit).any(axis=-1), members),
        layers=_masks((is_of_suit == _IN_SUIT[:, None]).all(axis=-1), members),
        suited=np.bitwise_or.reduce(_IN_SUIT[:, None] << ranks[a_combo_of_each], axis=-1).astype(np.uint16),
        plain=_plain_by_class(),
        flush=strength.tables().flush,
    )
