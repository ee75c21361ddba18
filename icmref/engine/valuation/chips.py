"""Chip EV as a model of a table: each player is worth their chip share of the prizes."""

from icmref.engine.arrays import Floats
from icmref.model.answer import Answer


def equities(stacks: Floats, prizes: Floats) -> Answer[Floats]:
    """Each player's share, as [row][player]. The callers allow for the rounding of a chip share."""
    return Answer(stacks / stacks.sum(axis=1, keepdims=True) * prizes.sum(), "chip share", "bounded")
