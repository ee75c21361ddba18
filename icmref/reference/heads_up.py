"""The certificate of a heads-up strategy with a full deck, whose chances come from the table of heads_up_table.py."""

from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icmref.model.cards import CLASS_COMBOS
from icmref.model.equilibrium import Certificate
from icmref.model.ranges import ANY_TWO, Range
from icmref.model.showdown import Places
from icmref.model.spot import Spot
from icmref.model.tree import End
from icmref.reference import pots, responses
from icmref.reference.heads_up_table import ORDERS
from icmref.reference.responses import ByClass, Steps


def _chances(counts: NDArray[Any], seat: int, others: Steps, end: End) -> dict[Places, ByClass]:
    """As `responses.Chances` defines them. `counts` are deals × boards, as [own class][other's class][order]."""
    held = reduce(Range.times, (step.held for step in others), ANY_TWO)
    weights = np.array([held.weights.get(combos[0], 0) for combos in CLASS_COMBOS.values()], object)
    by_order = (weights @ counts) * Fraction(1, held.scale * counts.sum())
    if len(end.players) == 1:
        return {(1,): by_order.sum(axis=1)}
    chances: dict[Places, ByClass] = {}
    for (own, other), chance in zip(ORDERS, by_order.T, strict=True):
        in_seat_order = (own, other) if seat == end.players[0] else (other, own)
        chances[in_seat_order] = chance
    return chances


def certificate(spot: Spot, table: NDArray[Any], worth: pots.Worth) -> Certificate:
    """Each seat's gain and equity under the spot's ranges."""
    whole_numbers = table.astype(object)  # Python's own, which do not overflow.
    return responses.certificate(spot, partial(_chances, whole_numbers), worth)
