"""The known faults and conventions that reproduce a wrong reply. They are those of `verify`."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from icmref import engine
from icmref.conformance.checker.judging import Tolerance, numbers, pool_of
from icmref.conformance.checker.questions import Question
from icmref.engine.arrays import Floats
from icmref.engine.showdowns import solve_matchup
from icmref.model.showdown import Matchup
from icmref.model.spot_keys import parse_spot
from icmref.model.table import Table
from icmref.support.errors import InputError
from icmref.verify import diagnosis, place_faults, showdown_faults, tree_faults
from icmref.verify.claims import Claimed
from icmref.verify.verdict import Cause

_MAX_DECIMALS = 8
DOES_NOT_ADD_UP = Cause("does-not-add-up", "fault", "the amounts do not sum to the money that is shared")


def _showdown(question: Question, result: Mapping[str, Any], claimed: Claimed, true: Any) -> Iterator[Cause]:
    matchup = Matchup.parse(**question.input)
    players, found = len(matchup.ranges), solve_matchup(matchup)
    shares = Claimed(range(players), claimed.values[:players], claimed.margins[:players])
    if not shares.fit(true):
        yield from (cause for cause, values in showdown_faults.imitations(matchup, found) if shares.fit(values))
        yield from [diagnosis.SEATS_OUT_OF_ORDER] * shares.fit_reordered(true[:players])
        return
    for cause, counts in showdown_faults.count_imitations(found):
        orderings = {",".join(map(str, places)): count for places, count in counts.items()}
        expected = {"equities": found.equities, "orderings": orderings}
        theirs, imitated = numbers(Question("", "showdown", question.input, frozenset(), expected), result)
        if np.allclose(theirs, imitated, rtol=0, atol=float(claimed.margins.max())):
            yield cause


def _push_fold(question: Question, claimed: Claimed) -> Iterator[Cause]:
    spot = parse_spot({key: value for key, value in question.input.items() if key not in ("hands", "samples", "seed")})
    hands = [name for name, value in (question.expected or {})["hands"].items() if value]
    for cause, values in tree_faults.imitations(spot, engine.push_fold(spot, hands)):
        if claimed.fit(values.ravel()):
            yield cause


def _rounded(found: Floats, true: Floats) -> Iterator[Cause]:
    for decimals in range(_MAX_DECIMALS + 1):
        unit = 10.0**-decimals
        if (np.abs(found - true) <= unit * (1 + 1e-9)).all() and np.allclose(
            found, found.round(decimals), rtol=1e-14, atol=0
        ):
            advice = f"the true values, cut to {decimals} decimals; pass --tolerance {unit:.{decimals}f}"
            yield Cause("rounded", "convention", advice)


def reproduce(question: Question, result: Mapping[str, Any], tolerance: Tolerance) -> tuple[Cause, ...]:
    """Every cause that gives this result, within the tolerance."""
    found, true = numbers(question, result)
    if question.op == "deal":
        return (DOES_NOT_ADD_UP,) * (not np.isclose(found.sum(), true.sum(), rtol=1e-12, atol=0))
    return (*_rounded(found, true), *_imitated(question, result, found, true, tolerance))


def _imitated(
    question: Question, result: Mapping[str, Any], found: Floats, true: Floats, tolerance: Tolerance
) -> tuple[Cause, ...]:
    if question.pool is not None:  # The imitations are in money, and a declared unit is not.
        return ()
    claimed = Claimed(range(len(found)), found, tolerance.margins(found, pool_of(question)))
    with suppress(InputError):  # An imitation may be past a limit that the question itself is within.
        if question.op == "icm":
            return tuple(diagnosis.causes(Table.parse(**question.input), true, claimed))
        if question.op == "showdown":
            return tuple(_showdown(question, result, claimed, true))
        if question.op == "pushfold":
            return tuple(_push_fold(question, claimed))
        matrix = true.reshape(question.players, -1)
        imitations = place_faults.imitations(question.input["stacks"], matrix, question.op == "ruin")
        return tuple(cause for cause, values in imitations if claimed.fit(values.ravel()))
    return ()
