"""A range as one number for each of the 169 classes of hands, which is how the tables take it."""

from fractions import Fraction
from functools import lru_cache

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.showdowns.deck import CLASS_COUNT
from icmref.model.cards import CLASS_COMBOS, COMBOS, class_of
from icmref.model.ranges import Range

_CLASS_OF = {combo: class_of(combo) for combo in COMBOS}


def class_totals(hands: Range) -> list[int]:
    """The summed weights of each class's combos."""
    totals = [0] * CLASS_COUNT
    for combo, weight in hands.weights.items():
        totals[_CLASS_OF[combo]] += weight
    return totals


@lru_cache(maxsize=4096)
def whole_class_weights(hands: Range) -> list[int]:
    """Each class's weight, in a range that is known to have whole classes."""
    assert hands.has_whole_classes
    return [hands.weights.get(combos[0], 0) for combos in CLASS_COMBOS.values()]


@lru_cache(maxsize=512)
def evened(hands: Range) -> Range:
    """The range with each class's weight spread evenly over its combos. Against whole classes, it fares the same."""
    if hands.has_whole_classes:
        return hands
    totals = zip(CLASS_COMBOS.items(), class_totals(hands), strict=True)
    return Range.of_classes({name: Fraction(total, len(combos) * hands.scale) for (name, combos), total in totals})


def frequencies(hands: Range) -> Floats:
    """How often each class is played, in a range of whole classes."""
    return np.array([weight / hands.scale for weight in whole_class_weights(hands)])
