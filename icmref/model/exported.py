"""A calculator's whole tree: the game with its strategy, and the values that it claims at each node."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from icmref.model.spot import Spot
from icmref.model.tree import Decision


@dataclass(frozen=True)
class ClaimedNode:
    """One node's file. `values` maps each hand to its actions' values minus a fold's, in the order of `actions`.

    `claims` counts those that are not a fold's. A node that is no part of the tree has no decision, and says why not.
    """

    number: int
    claims: int
    decision: Decision | None = None
    actions: Sequence[str] = ()
    values: Mapping[str, Sequence[float]] | None = None
    why_not: str = ""


@dataclass(frozen=True)
class ExportedTree:
    """The nodes in the order of their numbers, and the spot whose ranges they give, or `why_not`."""

    nodes: Sequence[ClaimedNode]
    spot: Spot | None
    why_not: str = ""
