"""A range as one number for each of the 169 classes of hands, which is how the tables take it."""

from functools import lru_cache

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.showdowns.deck import CLASS_COUNT, CLASS_SIZES
from icmref.model.cards import COMBOS, class_of
from icmref.model.ranges import Range

_CLASS_OF = {combo: class_of(combo) for combo in COMBOS}


def class_totals(hands: Range) -> list[int]:
    """The summed weights of each class's combos."""
    totals = [0] * CLASS_COUNT
    for combo, weight in hands.weights.items():
        totals[_CLASS_OF[combo]] += weight
    return totals


@lru_cache(maxsize=512)
def class_weights(hands: Range) -> list[int] | None:
    """Each class's weight, or None if the range tells the combos of some class apart."""
    weights = [total // size for total, size in zip(class_totals(hands), CLASS_SIZES.tolist(), strict=True)]
    if any(weight != weights[_CLASS_OF[combo]] for combo, weight in hands.weights.items()):
        return None
    return weights


def has_whole_classes(hands: Range) -> bool:
    """Whether the range treats the combos of each class alike."""
    return class_weights(hands) is not None


def whole_class_weights(hands: Range) -> list[int]:
    """Each class's weight, in a range that is known to have whole classes."""
    weights = class_weights(hands)
    assert weights is not None
    return weights


def frequencies(hands: Range) -> Floats:
    """How often each class is played, in a range of whole classes."""
    return np.array([weight / hands.scale for weight in whole_class_weights(hands)])
