"""The operation `places`: each player's chance of each place, under ICM."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Any

from icmref import reference
from icmref.engine.arrays import Floats, floats
from icmref.engine.equities import places
from icmref.model.answer import Answer
from icmref.model.fields import fields
from icmref.model.table import parse_stacks
from icmref.protocol import drawing
from icmref.protocol.grading import Attempt, Restated
from icmref.protocol.messages import Input, Result
from icmref.protocol.operation import Operation
from icmref.protocol.simplifying import simpler_tables
from icmref.protocol.table_flags import table_flags

if TYPE_CHECKING:
    from icmref.verify.claims import Claimed
    from icmref.verify.verdict import Cause

Stacks = tuple[Fraction, ...]


class Places(Operation[Stacks]):
    """The values are `places[player][place]`."""

    name = "places"
    values_key = "places"
    arguments = ("stacks",)

    def parse(self, asked: object) -> Stacks:
        return parse_stacks(fields(asked, ["stacks"])["stacks"])

    def by_engine(self, stacks: Stacks) -> Answer[Any]:
        return places.answer(floats(stacks))

    def by_reference(self, stacks: Stacks) -> Answer[Any]:
        return Answer(reference.finish_probabilities(stacks), "subsets", "exact")

    def draw(self, random: Random) -> Input:
        return {"stacks": drawing.draw_stacks(random)}

    def can_transform(self, asked: Input) -> bool:
        return True

    def transformed(self, asked: Input, random: Random) -> Input:
        asked = drawing.reseated(asked, "stacks", random)
        return drawing.with_scaled_stacks(asked, random)

    def simpler(self, asked: Input) -> Iterable[Input]:
        return simpler_tables(asked)

    def flags(self, asked: Input, inherited: frozenset[str]) -> frozenset[str]:
        return table_flags(asked)

    def conventions(self) -> Iterable["Cause"]:
        from icmref.protocol import place_matrices

        return place_matrices.CAUSES

    def restated(self, asked: Input, expected: Result, declared: Collection[str]) -> Restated:
        from icmref.protocol import place_matrices

        return place_matrices.restated(expected, declared)

    def imitated(self, attempt: Attempt, claimed: "Claimed", true: Floats) -> Iterable["Cause"]:
        from icmref.protocol import place_matrices

        return place_matrices.imitated(attempt.asked, claimed, true, is_ruin=False)


PLACES_OP = Places()
