"""ICM as a model of what stacks are worth."""

from icmref.engine.arrays import Floats
from icmref.engine.equities import equity
from icmref.model.answer import Answer


def equities(stacks: Floats, prizes: Floats) -> Answer[Floats]:
    """Each player's ICM equity, as [row][player]."""
    return equity.answer(stacks, prizes, "busted")


def unchecked_equities(stacks: Floats, prizes: Floats) -> Answer[Floats]:
    """The same values in half the time for a large field, with no estimate of their error."""
    return Answer(equity.equities(stacks, prizes), "unchecked", "estimated")
