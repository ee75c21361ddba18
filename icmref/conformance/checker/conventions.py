"""The conventions that a user may declare, and the answers that are expected under them."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from icmref.conformance.checker.questions import Question
from icmref.engine.arrays import floats
from icmref.model.table import Table
from icmref.verify import diagnosis, faults, place_faults, showdown_faults, tree_faults

_WHOLES = {diagnosis.PERCENT_OF_POOL: 100.0, diagnosis.FRACTION_OF_POOL: 1.0, diagnosis.PERCENT_OF_ALL_PRIZES: 100.0}
# These change the expected answer, so that the default one is then wrong.
_RESTATING = (*faults.CATALOGUE, *_WHOLES, diagnosis.WITHOUT_LAST_PRIZE, *place_faults.CATALOGUE)
# An answer that one of these reproduces is right, as is the default one.
ACCEPTED = (
    showdown_faults.TIES_IGNORED,
    showdown_faults.TIES_AS_SHARES,
    showdown_faults.WINNERS_ONLY,
    *tree_faults.OTHER_SPOTS,
)
CONVENTIONS = [cause.name for cause in dict.fromkeys((*_RESTATING, *ACCEPTED)) if cause.kind == "convention"]


def _equities(question: Question, declared: Collection[str]) -> Question:
    table, expected = Table.parse(**question.input), question.expected or {}
    stacks, payouts, values = (
        floats(table.stacks),
        floats(table.payouts_with_bounties),
        np.array(expected["equities"], float),
    )
    imitations = [imitate(stacks, payouts) for cause, imitate in faults.CATALOGUE.items() if cause.name in declared]
    # Where two apply, the later and more particular one holds.
    values = next((each for each in reversed(imitations) if each is not None), values)
    if diagnosis.WITHOUT_LAST_PRIZE.name in declared:
        values = values - float(table.prizes[-1])
    for cause, whole in _WHOLES.items():
        if cause.name in declared and values.any():
            values = values * whole / (payouts if cause == diagnosis.PERCENT_OF_ALL_PRIZES else values).sum()
            return replace(question, expected={"equities": values.tolist()}, pool=whole)
    return replace(question, expected={"equities": values.tolist()})


def restated(question: Question, declared: Collection[str]) -> Question:
    """The question with the answer that the declared conventions give."""
    if not declared or not question.expected or question.op not in ("icm", "places", "ruin"):
        return question
    if question.op == "icm":
        return _equities(question, declared)
    places = np.array(question.expected["places"], float)
    places = places[:, ::-1] if place_faults.REVERSED.name in declared else places
    places = places.T if place_faults.TRANSPOSED.name in declared else places
    return replace(question, expected={"places": places.tolist()})
