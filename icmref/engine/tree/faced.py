"""What a seat faces at one of its decisions, in the one form that counted and sampled values share.

Each array has a first axis of *replicates*. Replicate 0 is the estimate. Sampled values have one more for each part of
the deals, found without that part, and their scatter gives an interval: the jackknife. Counted values have no others.
"""

import math
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats
from icmref.model.tree import Turn

MISS_CHANCE = 1e-3


class Faced(NamedTuple):
    """A decision, with arrays whose last axis is the hand.

    `reach` is the chance of holding the hand while the others bring play here, whatever the seat itself did before.
    """

    turn: Turn
    reach: Floats  # [replicate][hand]
    worth: Floats  # [replicate][branch][hand]: the reach times the value of the action.
    spread: Floats  # [replicate][branch][hand]: how far play that is left out may move the worth.


def ratio(top: Floats, bottom: Floats) -> Floats:
    """The quotient, or zero where there is nothing to divide, which happens only on a branch that is never reached."""
    return np.divide(top, bottom, out=np.zeros(np.broadcast_shapes(top.shape, bottom.shape)), where=bottom > 0)


def replicates_of(batches: Floats) -> Floats:
    """From sums as [batch][...], their total and then the total without each."""
    replicates = np.empty((1 + len(batches), *batches.shape[1:]))
    replicates[0] = batches.sum(axis=0)
    # In place, since a large tree's sums take hundreds of megabytes.
    np.subtract(replicates[0], batches, out=replicates[1:])
    return replicates


def half_width(replicates: Floats, at_once: int) -> Floats:
    """Student's interval around the estimate, so wide that `at_once` of them all hold but for MISS_CHANCE."""
    batches = len(replicates) - 1
    if not batches:
        return np.zeros(replicates.shape[1:])
    from scipy.special import stdtrit

    standard_error = np.sqrt((batches - 1) * replicates[1:].var(axis=0))
    return np.asarray(-stdtrit(batches - 1, MISS_CHANCE / (2 * at_once)) * standard_error)


def for_the_unseen(swing: float, deals: Floats, at_once: int) -> Floats:
    """What an ending that none of so many deals has met could add, if it is worth `swing` more or less."""
    return np.asarray(swing * np.minimum(1, math.log(2 * at_once / MISS_CHANCE) / np.maximum(deals, 1)))
