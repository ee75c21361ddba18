"""Conventions and known faults in a player × place matrix, under ICM or gambler's ruin."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import gcd

import numpy as np

from icmref import engine, ruin
from icmref.engine.arrays import Floats, floats
from icmref.model.table import parse_stacks
from icmref.verify import faults
from icmref.verify.verdict import Cause

TRANSPOSED = Cause("places-transposed", "convention", "the matrix is [place][player], not [player][place]")
REVERSED = Cause("places-reversed", "convention", "places are in order of elimination, from last to first")
ICM_AS_RUIN = Cause("icm-as-ruin", "fault", "the places are those of ICM, not of gambler's ruin")
STACKS_REDUCED = Cause("stacks-reduced", "fault", "the stacks' common factor is divided out, which changes the walk")
CATALOGUE = (TRANSPOSED, REVERSED, ICM_AS_RUIN, STACKS_REDUCED)

# The faults of ICM equities that lie in the chances, and not in how the prizes are read.
_IN_THE_CHANCES = (
    "bust-paid-nothing",
    "busts-in-seat-order",
    "forgets-earlier-finishers",
    "independent-finishers",
    "cancellation",
)


def _of_icm(stacks: Floats) -> Iterator[tuple[Cause, Floats]]:
    """Equities are linear in the prizes, so one prize at a time gives the columns of an ICM fault's matrix."""
    for cause, imitate in faults.CATALOGUE.items():
        if cause.name in _IN_THE_CHANCES:
            columns = [imitate(stacks, prize) for prize in np.eye(len(stacks))]
            if all(column is not None for column in columns):
                yield cause, np.array(columns).T


def quick_imitations(stacks: Sequence[Fraction], true: Floats, is_ruin: bool) -> Iterator[tuple[Cause, Floats]]:
    """The matrix that each would give, but for those that need another game of ruin to be solved."""
    yield TRANSPOSED, true.T
    yield REVERSED, true[:, ::-1]
    if is_ruin:
        yield ICM_AS_RUIN, engine.finish_probabilities(floats(stacks))
    else:
        yield from _of_icm(floats(stacks))


def imitations(stacks: Sequence[object], true: Floats, is_ruin: bool) -> Iterator[tuple[Cause, Floats]]:
    """The matrix that each would give."""
    exact = parse_stacks(stacks)
    yield from quick_imitations(exact, true, is_ruin)
    if is_ruin and all(stack.denominator == 1 for stack in exact):
        factor = gcd(*map(int, exact))
        if factor > 1:
            yield STACKS_REDUCED, np.array(ruin.solve([stack / factor for stack in exact]).places, float)
