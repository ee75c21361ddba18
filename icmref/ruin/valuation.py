"""Gambler's ruin, in the limit of small bets, as a model of what stacks are worth after a hand."""

from fractions import Fraction

import numpy as np

from icmref.engine.arrays import UNIT_ROUNDOFF, Floats
from icmref.model.answer import Answer
from icmref.support import progress
from icmref.support.errors import UnsupportedError

# The finite elements take this many players, and the closed form one fewer.
_MAX_PLAYERS = 4
_DOUBLE_DIGITS = 16
# Rounding a stack moves a chance by at most three times as much, relatively.
_ROUNDINGS = 32


def _places(stacks: Floats) -> tuple[Floats, float]:
    """The chances as [player][place], and the error of any of them."""
    if len(stacks) <= 2:
        shares = stacks / stacks.sum()
        return np.column_stack([shares, shares[::-1]])[:, : len(stacks)], 0.0
    from fem import conformal, elements

    exact = [Fraction(stack) for stack in stacks.tolist()]
    outcome = elements.solve(exact) if len(stacks) == _MAX_PLAYERS else conformal.solve(exact, _DOUBLE_DIGITS)
    return np.array(outcome.places, float), float(outcome.error)


def equities(stacks: Floats, prizes: Floats) -> Answer[Floats]:
    """Each player's equity, as [row][player]."""
    players = stacks.shape[1]
    if players > _MAX_PLAYERS:
        limit = f"at most {_MAX_PLAYERS} players, other tables included"
        raise UnsupportedError(f"the model ruin takes {limit}, not {players:,}")
    values = []
    chance_error = 0.0
    for row in progress.tracked("Solving gambler's ruin", list(stacks)):
        places, error = _places(row)
        values.append(places @ prizes)
        chance_error = max(chance_error, error)
    error = (chance_error + _ROUNDINGS * UNIT_ROUNDOFF) * float(prizes.sum())
    return Answer(np.array(values), "ruin", "estimated" if players == _MAX_PLAYERS else "bounded", error)
