"""What the operations that give each player's chance of each place have in common."""

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from icmref.engine.arrays import Floats
from icmref.protocol import changes
from icmref.protocol.grading import Attempt, Restated
from icmref.protocol.messages import Input, Result
from icmref.protocol.operation import Operation, Parsed
from icmref.protocol.simplifying import simpler_tables

if TYPE_CHECKING:
    from icmref.verify.claims import Claimed
    from icmref.verify.verdict import Cause


class MatrixOperation(Operation[Parsed]):
    """An operation from `stacks` to `places[player][place]`."""

    values_key = "places"
    arguments = ("stacks",)
    is_by_seat = True
    # Whether the model is gambler's ruin, whose known faults are not those of ICM.
    is_ruin: bool

    def simpler(self, asked: Input) -> Iterable[Input]:
        return simpler_tables(asked)

    def without(self, feature: str, asked: Input) -> Input | None:
        return changes.of_table(feature, asked)

    def conventions(self) -> Iterable["Cause"]:
        from icmref.verify import place_faults

        return place_faults.CATALOGUE

    def restated(self, asked: Input, expected: Result, declared: Collection[str]) -> Restated:
        from icmref.verify import place_faults

        places = np.array(expected["places"], float)
        if place_faults.REVERSED.name in declared:
            places = places[:, ::-1]
        if place_faults.TRANSPOSED.name in declared:
            places = places.T
        return Restated(expected | {"places": places.tolist()})

    def imitated(self, attempt: Attempt, claimed: "Claimed", true: Floats) -> Iterator["Cause"]:
        from icmref.verify import place_faults

        stacks = attempt.asked["stacks"]
        matrix = true.reshape(len(stacks), -1)
        for cause, values in place_faults.imitations(stacks, matrix, self.is_ruin):
            if claimed.fit(values.ravel()):
                yield cause
