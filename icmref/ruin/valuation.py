"""Gambler's ruin, in the limit of small bets, as a model of what stacks are worth after a hand.

Three players have a closed form, and four have the finite elements where those are good. The rest are sampled. A row's
values depend on its stacks and the prizes alone, so every command gives one ending the same worth.
"""

import math
from fractions import Fraction
from functools import partial

import numpy as np

from icmref.engine.arrays import UNIT_ROUNDOFF, Floats
from icmref.model.answer import Accuracy, Answer
from icmref.model.models import RUIN
from icmref.ruin.choice import ELEMENT_PLAYERS, MAX_PLAYERS
from icmref.ruin.sampling import ROUGHEST_ELEMENTS
from icmref.support import jobs, progress
from icmref.support.errors import UnsupportedError

_TASK = "Solving gambler's ruin"
_DOUBLE_DIGITS = 16
# Rounding a stack moves a chance by at most three times as much, relatively.
_ROUNDINGS = 32

_SEED = 0
# A row gets the games that would give a typical table this error, as a share of the prizes, in a hand with this many
# equities to hold at once.
_SAMPLED_ERROR = 1e-5
_TYPICAL_ENTRIES = 1000
# By live players, the most batches of games for a row. A larger table has more endings, and each game takes longer.
_MOST_BATCHES = {4: 128, 5: 16, 6: 8, 7: 4, 8: 2, 9: 1, 10: 1}


def _places(stacks: Floats) -> tuple[Floats, float]:
    """The chances of up to four players as [player][place], and the error of any of them."""
    if len(stacks) <= 2:
        shares = stacks / stacks.sum()
        return np.column_stack([shares, shares[::-1]])[:, : len(stacks)], 0.0
    from fem import conformal, elements

    exact = [Fraction(stack) for stack in stacks.tolist()]
    outcome = elements.solve(exact) if len(stacks) == ELEMENT_PLAYERS else conformal.solve(exact, _DOUBLE_DIGITS)
    return np.array(outcome.places, float), float(outcome.error)


def _sampled(stacks: Floats, prizes: Floats) -> tuple[Floats, float]:
    """The equities as [row][player], and the error of any of them. Rows that differ only in their seats are one."""
    from fem import sampled

    players = stacks.shape[1]
    ranks = stacks.argsort(axis=1).argsort(axis=1)
    tables, table_of_row = np.unique(np.sort(stacks, axis=1), axis=0, return_inverse=True)
    wanted = sampled.typical_games(prizes / (prizes.sum() or 1), _SAMPLED_ERROR, _TYPICAL_ENTRIES)
    batches = min(max(1, math.ceil(wanted / sampled.BATCH)), _MOST_BATCHES[players])
    seconds = sampled.seconds(players, len(tables) * batches * sampled.BATCH)
    work = f"sampling gambler's ruin for {len(tables):,} endings with {players} players left"
    jobs.admit(work, seconds, "let fewer players enter the pot, or use another model")
    values, errors = sampled.worths(tables, prizes, batches, _SEED, partial(progress.advance, _TASK))
    return values[table_of_row.reshape(-1, 1), ranks], float(errors.max())


def equities(stacks: Floats, prizes: Floats) -> Answer[Floats]:
    """Each player's equity, as [row][player]."""
    players = stacks.shape[1]
    if players > MAX_PLAYERS:
        limit = f"at most {MAX_PLAYERS} players, other tables included"
        raise UnsupportedError(f"the model ruin takes {limit}, not {players:,}")
    values = np.empty(stacks.shape)
    is_solved = np.zeros(len(stacks), bool)
    error = 0.0
    if players <= ELEMENT_PLAYERS:
        for row in progress.tracked(_TASK, range(len(stacks))):
            places, chance_error = _places(stacks[row])
            if chance_error <= ROUGHEST_ELEMENTS:
                values[row] = places @ prizes
                is_solved[row] = True
                error = max(error, chance_error * float(prizes.sum()))

    accuracy: Accuracy = "estimated" if players == ELEMENT_PLAYERS else "bounded"
    if not is_solved.all():
        values[~is_solved], sampled_error = _sampled(stacks[~is_solved], prizes)
        error = max(error, sampled_error)
        accuracy = "sampled"
    return Answer(values, RUIN.name, accuracy, error + _ROUNDINGS * UNIT_ROUNDOFF * float(prizes.sum()))
