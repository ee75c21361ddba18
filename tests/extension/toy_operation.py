"""The least that a new operation needs: `depth`, each stack counted in big blinds.

Run as a script, this is the `icmref` command with that operation added.
"""

from fractions import Fraction
from typing import NamedTuple

from icmref.cli.main import main
from icmref.model.answer import Answer
from icmref.model.fields import fields
from icmref.model.numbers import whole
from icmref.model.table import parse_stacks
from icmref.protocol.operation import Operation
from icmref.protocol.registry import OPERATIONS


class Level(NamedTuple):
    stacks: tuple[Fraction, ...]
    big_blind: int


class Depth(Operation[Level]):
    name = "depth"
    values_key = "depths"
    arguments = ("stacks", "big_blind")

    def parse(self, asked):
        given = fields(asked, ["stacks", "big_blind"])
        return Level(parse_stacks(given["stacks"]), whole(given["big_blind"], "the big blind", 1, 10**6))

    def by_engine(self, level):
        depths = [float(stack) / level.big_blind for stack in level.stacks]
        # Two roundings, each of at most 2**-53 of the value.
        return Answer(depths, "doubles", "bounded", error=max(depths) * 2**-51)

    def by_reference(self, level):
        return Answer([stack / level.big_blind for stack in level.stacks], "fractions", "exact")

    def draw(self, random):
        return {"stacks": [random.randint(1, 10_000) for _ in range(3)], "big_blind": random.randint(2, 400)}


def register():
    OPERATIONS[Depth.name] = Depth()


if __name__ == "__main__":
    register()
    main()
