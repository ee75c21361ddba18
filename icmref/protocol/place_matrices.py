"""Conventions and faults in a result's `places[player][place]`, which ICM and gambler's ruin both give."""

from collections.abc import Collection, Iterator

import numpy as np

from icmref.engine.arrays import Floats
from icmref.protocol.grading import Restated
from icmref.protocol.messages import Input, Result
from icmref.verify import place_faults
from icmref.verify.claims import Claimed
from icmref.verify.verdict import Cause

CAUSES = place_faults.CATALOGUE


def restated(expected: Result, declared: Collection[str]) -> Restated:
    """The matrix, laid out as the declared conventions have it."""
    places = np.array(expected["places"], float)
    if place_faults.REVERSED.name in declared:
        places = places[:, ::-1]
    if place_faults.TRANSPOSED.name in declared:
        places = places.T
    return Restated({"places": places.tolist()})


def imitated(asked: Input, claimed: Claimed, true: Floats, *, is_ruin: bool) -> Iterator[Cause]:
    """The causes whose matrices fit the claims. Both those and `true` hold one row after another."""
    stacks = asked["stacks"]
    matrix = true.reshape(len(stacks), -1)
    for cause, values in place_faults.imitations(stacks, matrix, is_ruin):
        if claimed.fit(values.ravel()):
            yield cause
