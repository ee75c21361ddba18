"""The sizes of the game, and its combos as arrays.

As in `model.cards`, a card is 4 * rank + suit. A mask is a set of cards, or of ranks, with one bit for each.
"""

import numpy as np

from icmref.model.cards import CLASS_COMBOS, CLASSES, COMBOS, DECK, RANKS, SUITS, class_of

RANK_COUNT = len(RANKS)
SUIT_COUNT = len(SUITS)
CARD_COUNT = len(DECK)
CLASS_COUNT = len(CLASSES)
HOLE_CARDS = 2
BOARD_CARDS = 5
FLUSH_CARDS = 5
# A board makes a flush possible only if it has this many cards of one suit.
FLUSH_BOARD_CARDS = FLUSH_CARDS - HOLE_CARDS

# The arrays know a combo by its position in COMBOS.
COMBO_INDEX = {combo: index for index, combo in enumerate(COMBOS)}
# Each combo's two cards, the higher first, as [combo][card].
COMBO_CARDS = np.array(COMBOS)
# Each combo as a mask. Two combos clash if their masks share a bit.
COMBO_MASKS = (1 << COMBO_CARDS).sum(axis=1)
# Each combo's position in CLASSES.
COMBO_CLASSES = np.array([class_of(combo) for combo in COMBOS])
# How many combos each class has: 6, 4 or 12.
CLASS_SIZES = np.array([len(combos) for combos in CLASS_COMBOS.values()])
