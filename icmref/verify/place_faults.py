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


def imitations(stacks: Sequence[object], true: Floats, is_ruin: bool) -> Iterator[tuple[Cause, Floats]]:
    """The matrix that each would give."""
    yield TRANSPOSED, true.T
    yield REVERSED, true[:, ::-1]
    exact: Sequence[Fraction] = parse_stacks(stacks)
    if is_ruin:
        yield ICM_AS_RUIN, engine.finish_probabilities(floats(exact))
        if all(stack.denominator == 1 for stack in exact) and (factor := gcd(*map(int, exact))) > 1:
            yield STACKS_REDUCED, np.array(ruin.solve([stack / factor for stack in exact]).places, float)
        return
    # Equities are linear in the prizes, so one prize at a time gives an ICM fault's columns.
    for cause, imitate in faults.CATALOGUE.items():
        if cause.name in ("forgets-earlier-finishers", "cancellation", "bust-paid-nothing", "busts-in-seat-order"):
            columns = [imitate(floats(exact), prize) for prize in np.eye(len(exact))]
            if all(column is not None for column in columns):
                yield cause, np.array(columns).T
