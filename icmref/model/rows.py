"""Answers as tidy rows, for pandas and for CSV. Every column is named here, and docs/rows.md lists them.

A row holds only ints, floats and text. A number that is missing is NaN, so that its column stays numeric. Seats and
places count from 1.
"""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from icmref.model.answer import Answer
from icmref.support import csv_files
from icmref.support.atomic import write_atomically
from icmref.support.wording import fraction_text

if TYPE_CHECKING:
    from icmref.model.equilibrium import Equilibrium
    from icmref.model.places import Places
    from icmref.model.ruin import Comparison, Gap, Scan, Solution, Value
    from icmref.model.scores import Mean, Score, Scores
    from icmref.model.tournament_scan import TournamentScan

Row: TypeAlias = dict[str, int | float | str]

# A value is divided by only if it is this many times its error, so that the quotient is right to about a digit.
SAFE_DIVISOR = 10
# A larger int would turn its column into one of objects.
_INT64_LIMIT = 2**63
# A scan's arrays become rows this many states at a time, to bound the memory.
_STATES_AT_ONCE = 10_000


class Tabular(ABC):
    """An answer that iterates over its rows, which is what `pandas.DataFrame(answer)` asks of it."""

    @abstractmethod
    def __iter__(self) -> Iterator[Row]:
        """The rows, one at a time. All have the same keys in the same order."""

    def rows(self) -> list[Row]:
        """The answer as one dict for each observation."""
        return list(self)

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Write the rows to this file, which is replaced in one step."""
        write_atomically(Path(path), csv_files.encoded(self))


def _chips(amount: Fraction) -> int | float:
    is_whole = amount.denominator == 1 and amount < _INT64_LIMIT
    return amount.numerator if is_whole else float(amount)


def _subject(quantity: str, stacks: Sequence[Fraction], seat: int | None, place: int | None = None) -> Row:
    """The columns that say what a value is of. `seat` and `place` count from 0, and are None where none applies."""
    return {
        "seat": math.nan if seat is None else seat + 1,
        "stack": _chips(stacks[seat]) if stacks and seat is not None else math.nan,
        "quantity": quantity,
        "place": math.nan if place is None else place + 1,
    }


def _in_full(value: "Value") -> str:
    if isinstance(value, Fraction):
        return fraction_text(value)
    return str(value) if isinstance(value, Decimal) else ""


def _value(value: "Value", with_all_digits: bool) -> Row:
    """The value as a double, and as text too in an answer that holds Fractions or Decimals."""
    if with_all_digits:
        return {"value": float(value), "in_full": _in_full(value)}
    return {"value": float(value)}


def _how(model: str, method: str, accuracy: str, error: float | Decimal) -> Row:
    # A Decimal's error can be too small for a double, and zero would say that the value is exact.
    size = max(float(error), math.ulp(0.0)) if error else 0.0
    return {"model": model, "method": method, "accuracy": accuracy, "error": size}


def _bet(solution: "Solution") -> Row:
    return {"bet": math.nan if solution.bet is None else _chips(solution.bet)}


def _chance_rows(stacks: Sequence[Fraction], places: Iterable[Iterable[Any]], in_full: bool, how: Row) -> Iterator[Row]:
    for seat, chances in enumerate(places):
        for place, chance in enumerate(chances):
            yield _subject("chance", stacks, seat, place) | _value(chance, in_full) | how


def _equity_rows(stacks: Sequence[Fraction], equities: Iterable[Any], in_full: bool, how: Row) -> Iterator[Row]:
    for seat, equity in enumerate(equities):
        yield _subject("equity", stacks, seat) | _value(equity, in_full) | how


def of_places(found: "Places") -> Iterator[Row]:
    """A row for each player's chance of each place under ICM, and then one for each equity."""
    chances = found.chances
    equities = found.equities
    # No chance has more digits than the equities beside it.
    in_full = equities is not None and not isinstance(equities.values[0], float)
    if chances is not None:
        how = _how("icm", chances.method, chances.accuracy, chances.error)
        yield from _chance_rows(found.stacks, chances.values, in_full, how)
    if equities is not None:
        how = _how("icm", equities.method, equities.accuracy, equities.error)
        yield from _equity_rows(found.stacks, equities.values, in_full, how)


def of_solution(found: "Solution") -> Iterator[Row]:
    """A row for each player's chance of each place under ruin, then for each equity, and then for each order."""
    in_full = not isinstance(found.places[0][0], float)

    def how(error: float | Decimal, order: Sequence[int] = ()) -> Row:
        columns = _how("ruin", found.method, found.accuracy, error) | _bet(found)
        if found.orders:
            columns["order"] = " ".join(str(seat + 1) for seat in order)
        return columns

    yield from _chance_rows(found.stacks, found.places, in_full, how(found.error))
    yield from _equity_rows(found.stacks, found.equities or (), in_full, how(found.equity_error or 0.0))
    for order, chance in (found.orders or {}).items():
        yield _subject("order", found.stacks, None) | _value(chance, in_full) | how(found.error, order)


def _gap(gap: "Gap", other: str) -> Row:
    """Both values and how they differ. `other` heads the column of the model that is not ICM."""
    relative = math.nan if gap.relative is None else gap.relative
    return {"icm": gap.icm, other: gap.ruin, "difference": gap.difference, "relative": relative}


def of_comparison(found: "Comparison") -> Iterator[Row]:
    """A row for each player's chance of each place under both models, and then one for each equity."""
    solution = found.solution

    def compared(gap: "Gap") -> Row:
        return _gap(gap, "ruin") | _how("ruin", solution.method, solution.accuracy, gap.error) | _bet(solution)

    for seat, gaps in enumerate(found.places):
        for place, gap in enumerate(gaps):
            yield _subject("chance", solution.stacks, seat, place) | compared(gap)
    for seat, gap in enumerate(found.equities):
        yield _subject("equity", solution.stacks, seat) | compared(gap)


def of_model(stacks: Sequence[Fraction], model: str, gaps: Iterable["Gap"], other: Answer[Any]) -> Iterator[Row]:
    """A row for each player's equity under ICM and under the model that gave the `other` answer."""
    for seat, gap in enumerate(gaps):
        yield (
            _subject("equity", stacks, seat) | _gap(gap, "other") | _how(model, other.method, other.accuracy, gap.error)
        )


def _numbered(name: str, by_state: Any) -> dict[str, Any]:
    """The columns of an array that is shaped [state][number], as `name_1`, `name_2` and so on."""
    return {f"{name}_{number}": column for number, column in enumerate(by_state.T, 1)}


def _relative(icm: Any, ruin: Any, error: Any) -> Any:
    """ICM minus ruin, over ruin, for arrays. It is NaN where ruin is too uncertain to divide by."""
    divisor = ruin.copy()
    divisor[ruin <= SAFE_DIVISOR * error] = math.nan
    return (icm - ruin) / divisor


def scan_columns(found: "Scan", states: slice) -> dict[str, Any]:
    """The columns for these states of a scan, each as an array, or as one value if it is the same in every row."""
    icm = found.icm[states]
    ruin = found.ruin[states]
    icm_equity = (icm * found.prizes).sum(axis=1)
    ruin_equity = (ruin * found.prizes).sum(axis=1)
    # Scripts may read the columns up to `ruin_equity` by position, so any new one goes after them.
    columns = {
        **_numbered("stack", found.stacks[states]),
        **_numbered("icm_place", icm),
        **_numbered("ruin_place", ruin),
        "icm_equity": icm_equity,
        "ruin_equity": ruin_equity,
        **_numbered("difference_place", icm - ruin),
        "difference_equity": icm_equity - ruin_equity,
    }
    if found.search is not None:
        errors = found.search.errors[states]
        equity_errors = found.search.equity_errors[states]
        return columns | {
            **_numbered("relative_place", _relative(icm, ruin, errors[:, None])),
            "relative_equity": _relative(icm_equity, ruin_equity, equity_errors),
            "method": "sampled",
            "accuracy": "sampled",
            "error": errors,
            "equity_error": equity_errors,
            "table": found.search.table_numbers[states],
        }
    return columns | {
        # Every stack has chips, so no chance is zero, and each is right to nearly every digit however small it is.
        **_numbered("relative_place", (icm - ruin) / ruin),
        "relative_equity": (icm_equity - ruin_equity) / ruin_equity,
        "method": "markov",
        "accuracy": "bounded",
        "error": float(found.error),
        "equity_error": float(found.error) * sum(found.prizes),
    }


def of_scan(found: "Scan") -> Iterator[Row]:
    """A row for each state."""
    for first in range(0, len(found.stacks), _STATES_AT_ONCE):
        states = slice(first, first + _STATES_AT_ONCE)
        count = len(found.stacks[states])
        columns = scan_columns(found, states)
        cells = [[each] * count if isinstance(each, str | float) else each.tolist() for each in columns.values()]
        for values in zip(*cells, strict=True):
            yield dict(zip(columns, values, strict=True))


def of_tournament_scan(found: "TournamentScan") -> Iterator[Row]:
    """For each model, a row for each seat at each state."""
    solved_errors = found.errors.tolist()
    for fit in found.fits:
        for state, stacks in enumerate(found.stacks.tolist()):
            chips = {f"stack_{number}": _chips(Fraction(stack)) for number, stack in enumerate(stacks, 1)}
            how = _how(fit.model, fit.method, fit.accuracy, float(fit.errors[state]))
            for seat, position in enumerate(found.spot.seats):
                value = float(fit.values[state, seat])
                solved = float(found.solved[state, seat])
                yield {
                    "model": fit.model,
                    "depth": math.nan if fit.depth is None else fit.depth,
                    **chips,
                    "seat": seat + 1,
                    "position": position,
                    "value": value,
                    "solved": solved,
                    "difference": value - solved,
                    **how,
                    "solved_error": solved_errors[state],
                }


def _mean_row(score: "Score", quantity: str, mean: "Mean", stacks: tuple[float, float]) -> Row:
    """One of a model's means, over the players whose stacks lie between these multiples of their table's average."""
    least, under = stacks
    return {
        "model": score.model,
        "quantity": quantity,
        "stack_from": least,
        "stack_under": under if math.isfinite(under) else math.nan,
        "tables": mean.tables,
        "players": mean.players,
        "value": mean.value,
        "standard_error": math.nan if mean.standard_error is None else mean.standard_error,
        "method": score.method,
        "accuracy": score.accuracy,
    }


def of_scores(found: "Scores") -> Iterator[Row]:
    """For each model, a row for its mean squared error, for ICM's, for their difference, and for each bias."""
    any_stack = (0.0, math.inf)
    for score in found.models.values():
        yield _mean_row(score, "mse", score.mse, any_stack)
        yield _mean_row(score, "icm_mse", score.icm_mse, any_stack)
        yield _mean_row(score, "difference", score.difference, any_stack)
        for band, bias in score.bias.items():
            yield _mean_row(score, "bias", bias, band)


def of_equilibrium(found: "Equilibrium") -> Iterator[Row]:
    """A row for each action of each hand at each decision."""
    for decision, actions in found.actions.items():
        for action, frequencies in actions.items():
            for hand, often in frequencies.items():
                value = found.values[decision][action][hand]
                yield {
                    "decision": decision,
                    "reach": found.reach[decision],
                    "action": action,
                    "hand": hand,
                    "frequency": often,
                    "value": math.nan if value is None else value,
                    "method": found.method,
                    "accuracy": found.accuracy,
                    "error": found.error,
                }


def with_names(rows: Iterable[Row], names: Sequence[str]) -> Iterator[Row]:
    """The rows with each player's name after their seat, if any has one. Those at other tables have none."""
    if not any(names):
        yield from rows
        return
    by_seat: dict[object, str] = dict(enumerate(names, 1))
    for row in rows:
        yield {"seat": row["seat"], "name": by_seat.get(row["seat"], ""), **row}
