"""What the operations whose input is a spot have in common."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from icmref.protocol import changes
from icmref.protocol.messages import Input
from icmref.protocol.operation import Operation, Parsed
from icmref.protocol.pools import prize_pool
from icmref.protocol.simplifying import simpler_spots

if TYPE_CHECKING:
    from icmref.verify.verdict import Cause


class SpotOperation(Operation[Parsed]):
    """An operation on a spot. A Python function is given the whole input, and a convention is another game."""

    arguments = ("spot",)
    accepts_conventions = True

    def simpler(self, asked: Input) -> Iterable[Input]:
        return simpler_spots(asked)

    def features(self, asked: Input, flags: frozenset[str]) -> frozenset[str]:
        """A golden case has only the flags that it was written for, but any uneven stacks can make a side pot."""
        stacks = asked["stacks"]
        return flags | {"side-pot"} if len(stacks) > 2 and len(set(stacks)) > 1 else flags

    def without(self, feature: str, asked: Input) -> Input | None:
        return changes.of_spot(feature, asked)

    def players(self, asked: Input) -> int:
        return super().players(asked) + len(asked.get("other_stacks") or ())

    def pool(self, asked: Input) -> float:
        return prize_pool(asked)

    def conventions(self) -> Iterable["Cause"]:
        from icmref.verify import tree_faults

        return tree_faults.OTHER_SPOTS
