"""How far a verification samples gambler's ruin: the errors at which it gives up, and the steps down to them."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Literal

from icmref.model.numbers import Number, amount
from icmref.model.ruin import Solution
from icmref.model.table import Table
from icmref.ruin.sampling import ROOM_FOR_ROUNDING, Sampling
from icmref.support.errors import InputError

# A keyword of `ruin.solve`, and the field of a solution that it bounds: for any chance, or for any equity.
Measure = Literal["error", "equity_error"]
# Errors by their measure.
Errors = Mapping[str, Fraction]

# The sampler's smallest sample meets this error in a chance, in about a tenth of a second.
ANY_ERROR = Fraction(1, 2)

# Each step divides the error by this, so all the steps before the last add little to its time.
_STEP = 4
# The default budget divides the smallest sample's error by this. So it takes seconds, whatever the prizes are.
_DEFAULT_GAIN = 16
# It is never rougher than this in a chance, which is what it takes to judge three decimals.
_ROUGHEST_CHANCE_ERROR = Fraction(5, 10_000)
# Nor is it finer than the sampler goes in a chance, or than `icmref ruin` is at a steep table in an equity.
_FINEST_CHANCE_ERROR = Fraction(1, 10_000)
_FINEST_SHARE_OF_POOL = Fraction(3, 1_000_000)


def given(table: Table, error: Number | None, equity_error: Number | None) -> Errors:
    """The budget that the user has set, which is empty if there is none."""
    budget = {}
    if error is not None:
        budget["error"] = amount(error, "the error")
        if not 0 < budget["error"] < 1:
            raise InputError("the error to sample to must be over 0, and under 1")
    if equity_error is not None:
        before_rounding = Sampling.parse(table, None, equity_error, seed=0, orders=False).aim.worth_error
        if before_rounding is None:
            raise InputError("an error in equity needs payouts")
        budget["equity_error"] = before_rounding + ROOM_FOR_ROUNDING * table.pool
    return budget


def finest(table: Table, measure: Measure) -> Errors:
    """The finest that a default budget can be."""
    if measure == "error":
        return {measure: _FINEST_CHANCE_ERROR}
    return {measure: _FINEST_SHARE_OF_POOL * table.pool}


def _reached(solution: Solution) -> Errors:
    return {"error": Fraction(solution.error), "equity_error": Fraction(solution.equity_error or 0)}


def default(table: Table, measure: Measure, smallest_sample: Solution) -> Errors:
    """The budget for claims whose error has this measure."""
    error = max(_reached(smallest_sample)[measure] / _DEFAULT_GAIN, finest(table, measure)[measure])
    if measure == "error":
        error = min(error, _ROUGHEST_CHANCE_ERROR)
    return {measure: error}


def shortfall(solution: Solution, budget: Errors) -> Fraction:
    """How many times too large the solution's errors are. At 1 or less, it meets the budget."""
    reached = _reached(solution)
    return max(reached[measure] / error for measure, error in budget.items())


def steps(solution: Solution, budget: Errors) -> list[Errors]:
    """Ever smaller errors to ask for after this solution, of which the last are the budget."""
    too_large_by = shortfall(solution, budget)
    if too_large_by <= 1:
        return []
    factors = [1]
    # A step is worth taking only if it at least halves the error.
    while 2 * _STEP * factors[-1] <= too_large_by:
        factors.append(_STEP * factors[-1])
    found: list[Errors] = []
    for factor in reversed(factors):
        errors = {measure: factor * error for measure, error in budget.items()}
        if "error" in errors:
            errors["error"] = min(errors["error"], ANY_ERROR)
        found.append(errors)
    return found
