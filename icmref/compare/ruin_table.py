"""ICM beside gambler's ruin for one table. It is public as `icmref.ruin.compare`."""

from collections.abc import Callable, Iterable
from decimal import Decimal

from icmref.engine import arrays
from icmref.engine.equities import places
from icmref.model.numbers import Number
from icmref.model.ruin import Comparison, Gap, Solution, Value
from icmref.model.table import Table, ZeroStacks
from icmref.ruin.solving import solve


def _place_error(solution: Solution, place: int) -> float | Decimal:
    """The error of ruin's chances of this place, counted from 0."""
    if solution.method == "sampled" and place == 0:  # The sampler takes first place from the chips.
        return 0.0
    return solution.error


def _beside_icm(table: Table, solution: Solution) -> Comparison:
    """ICM's places and equities beside those of a solution that has equities."""
    assert solution.equities is not None
    assert solution.equity_error is not None
    icm = places.answer(arrays.floats(table.stacks))
    icm_equities = icm.values @ arrays.floats(table.prizes)

    def gap(by_icm: float, by_ruin: Value, ruin_error: float | Decimal) -> Gap:
        # Exact and bounded methods, like ICM's, are right to nearly every digit of a double however small the value is.
        error = icm.error * (by_icm + float(by_ruin))
        if solution.accuracy in ("estimated", "sampled"):
            error += float(ruin_error)
        return Gap(by_icm, float(by_ruin), error)

    place_gaps = []
    for icm_row, ruin_row in zip(icm.values.tolist(), solution.places, strict=True):
        row = [gap(icm_row[place], ruin_row[place], _place_error(solution, place)) for place in range(len(icm_row))]
        place_gaps.append(row)
    equity_gaps = [
        gap(by_icm, by_ruin, solution.equity_error)
        for by_icm, by_ruin in zip(icm_equities.tolist(), solution.equities, strict=True)
    ]
    return Comparison(place_gaps, equity_gaps, solution)


def compare(
    stacks: Iterable[Number],
    payouts: Iterable[Number],
    method: str | None = None,
    *,
    bet: Number | None = None,
    error: Number | None = None,
    equity_error: Number | None = None,
    seed: int = 0,
    zero_stacks: ZeroStacks = "busted",
    progress: Callable[[float], None] | None = None,
) -> Comparison:
    """A `Comparison` of ICM with gambler's ruin, for each place and for equity. The options are those of `solve`.

    >>> round(compare([25, 87, 88], [50, 30, 20]).equities[0].difference, 2)
    0.36
    """
    table = Table.parse(stacks, payouts, zero_stacks)
    solution = solve(
        table.stacks,
        method,
        payouts=table.payouts,
        bet=bet,
        error=error,
        equity_error=equity_error,
        seed=seed,
        zero_stacks=zero_stacks,
        progress=progress,
    )
    return _beside_icm(table, solution)
