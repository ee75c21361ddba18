"""Gambler's ruin, in the limit of small bets, as a model of what stacks are worth after a hand.

Three players have a closed form, and four have the finite elements where those are good. The rest are sampled. A row's
values depend on its stacks and the prizes alone, so every command gives one ending the same worth.
"""

import math
from fractions import Fraction
from functools import partial
from typing import NamedTuple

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
# A table gets the games that would give a typical one this error, as a share of the prizes.
_SAMPLED_ERROR = 2e-5
# By live players, the most batches of games for a table. A larger table has more endings, and each game takes longer.
_MOST_BATCHES = {4: 128, 5: 16, 6: 8, 7: 4, 8: 2, 9: 2, 10: 1}
# A solve, its audit and its report all ask about the same endings. So sampled tables are kept, up to this many.
_MOST_KEPT = 50_000


class _Valued(NamedTuple):
    """One table's equities, and the error of any of them."""

    equities: Floats
    error: float


# By the stacks in rising order, and the prizes.
_kept: dict[tuple[bytes, bytes], _Valued] = {}


def _solved(stacks: Floats, prizes: Floats) -> _Valued:
    """A table of up to four players, without sampling."""
    shares = stacks / stacks.sum()
    if len(stacks) == 1:
        return _Valued(prizes, 0.0)
    # First place goes by chip share, and second place is what is left.
    as_top_two = shares * prizes[0] + (1 - shares) * prizes[1]
    if len(stacks) == 2:
        return _Valued(as_top_two, 0.0)
    from fem import conformal, elements

    exact = [Fraction(stack) for stack in stacks.tolist()]
    outcome = elements.solve(exact) if len(stacks) == ELEMENT_PLAYERS else conformal.solve(exact, _DOUBLE_DIGITS)
    over_second = prizes[2:] - prizes[1]
    later_places = np.array(outcome.places, float)[:, 2:]
    return _Valued(as_top_two + later_places @ over_second, float(outcome.error) * float(np.abs(over_second).sum()))


def _sample(tables: Floats, prizes: Floats) -> list[_Valued]:
    """Tables whose stacks are in rising order."""
    from fem import sampled

    players = len(prizes)
    wanted = sampled.typical_games(prizes / (prizes.sum() or 1), _SAMPLED_ERROR)
    batches = min(max(1, math.ceil(wanted / sampled.BATCH)), _MOST_BATCHES[players])
    seconds = sampled.seconds(players, len(tables) * batches * sampled.BATCH)
    work = f"sampling gambler's ruin for {len(tables):,} endings with {players} players left"
    jobs.admit(work, seconds, "let fewer players enter the pot, or use another model")
    values, errors = sampled.worths(tables, prizes, batches, _SEED, partial(progress.advance, _TASK))
    return [_Valued(row, error) for row, error in zip(values, errors.tolist(), strict=True)]


def _sampled(stacks: Floats, prizes: Floats) -> list[_Valued]:
    """Each row, sampled. Rows that differ only in their seats are one table."""
    rising = np.sort(stacks, axis=1)
    keys = [(table.tobytes(), prizes.tobytes()) for table in rising]
    found = {key: known for key in keys if (known := _kept.get(key)) is not None}
    missing = {key: table for key, table in zip(keys, rising, strict=True) if key not in found}
    if missing:
        fresh = dict(zip(missing, _sample(np.array(list(missing.values())), prizes), strict=True))
        found.update(fresh)
        if len(_kept) > _MOST_KEPT:
            _kept.clear()
        _kept.update(fresh)
    ranks = stacks.argsort(axis=1).argsort(axis=1)
    return [_Valued(found[key].equities[rank], found[key].error) for key, rank in zip(keys, ranks, strict=True)]


def equities(stacks: Floats, prizes: Floats) -> Answer[Floats]:
    """Each player's equity, as [row][player]."""
    players = stacks.shape[1]
    if players > MAX_PLAYERS:
        limit = f"at most {MAX_PLAYERS} players, other tables included"
        raise UnsupportedError(f"the model ruin takes {limit}, not {players:,}")
    pool = float(prizes.sum())
    by_row: dict[int, _Valued] = {}
    if players <= ELEMENT_PLAYERS:
        for row in progress.tracked(_TASK, range(len(stacks))):
            solved = _solved(stacks[row], prizes)
            if solved.error <= ROUGHEST_ELEMENTS * pool:
                by_row[row] = solved

    accuracy: Accuracy = "estimated" if players == ELEMENT_PLAYERS else "bounded"
    to_sample = [row for row in range(len(stacks)) if row not in by_row]
    if to_sample:
        by_row.update(zip(to_sample, _sampled(stacks[to_sample], prizes), strict=True))
        accuracy = "sampled"
    values = np.array([by_row[row].equities for row in range(len(stacks))])
    error = max(each.error for each in by_row.values()) + _ROUNDINGS * UNIT_ROUNDOFF * pool
    return Answer(values, RUIN.name, accuracy, error)
