"""The operation `places`: each player's chance of each place, under ICM."""

from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Any

from icmref import reference
from icmref.engine.arrays import floats
from icmref.engine.equities import places
from icmref.formats.documents import read_document
from icmref.model.answer import Answer
from icmref.model.fields import fields
from icmref.model.table import parse_stacks
from icmref.protocol import drawing
from icmref.protocol.matrix_operation import MatrixOperation
from icmref.protocol.messages import Input
from icmref.protocol.table_flags import table_flags

if TYPE_CHECKING:
    from icmref.verify.case import Case

Stacks = tuple[Fraction, ...]


class Places(MatrixOperation[Stacks]):
    """The chances do not depend on the unit of the stacks."""

    name = "places"
    is_ruin = False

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

    def flags(self, asked: Input, inherited: frozenset[str]) -> frozenset[str]:
        return table_flags(asked)

    def claim_case(self, asked: object, claim: object, defaults: "Case") -> "Case":
        return replace(defaults, kind="places", sheet=read_document(asked), claim=claim)


PLACES_OP = Places()
