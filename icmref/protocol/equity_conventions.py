"""A table's equities, as declared conventions would have them."""

from collections.abc import Collection

import numpy as np

from icmref.engine.arrays import Floats, floats
from icmref.model.table import Table
from icmref.protocol.grading import Restated
from icmref.protocol.messages import Result
from icmref.verify import diagnosis, faults

# The conventions that change the unit, and what a whole is worth under each.
_WHOLES = {diagnosis.PERCENT_OF_POOL: 100.0, diagnosis.FRACTION_OF_POOL: 1.0, diagnosis.PERCENT_OF_ALL_PRIZES: 100.0}
CAUSES = (*faults.CATALOGUE, *_WHOLES, diagnosis.WITHOUT_LAST_PRIZE)


def _in_money(table: Table, true: Floats, declared: Collection[str]) -> Floats:
    """The equities under the declared conventions that leave the unit alone."""
    equities = true
    # Where two apply, the later and more particular one holds.
    for cause, imitate in faults.CATALOGUE.items():
        if cause.name in declared:
            imitation = imitate(floats(table.stacks), floats(table.payouts_with_bounties))
            if imitation is not None:
                equities = imitation
    if diagnosis.WITHOUT_LAST_PRIZE.name in declared:
        equities = equities - float(table.prizes[-1])
    return equities


def restated(table: Table, expected: Result, declared: Collection[str]) -> Restated:
    """The equities that the conventions with these names give."""
    equities = _in_money(table, np.array(expected["equities"], float), declared)
    bound = {key: expected[key] for key in expected.keys() & {"relative_error"}}
    units = [cause for cause in _WHOLES if cause.name in declared]
    if not units or not equities.any():
        return Restated(bound | {"equities": equities.tolist()})
    unit = units[0]
    shared = floats(table.payouts_with_bounties) if unit == diagnosis.PERCENT_OF_ALL_PRIZES else equities
    shares = equities * _WHOLES[unit] / shared.sum()
    return Restated(bound | {"equities": shares.tolist()}, pool=_WHOLES[unit])
