"""The reports of `icmref ruin` and `icmref compare`."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any, NamedTuple

from icmref.model.ruin import Comparison, Gap, Solution, Value
from icmref.model.table import Table
from icmref.report import icm, text
from icmref.support.wording import fraction_text

# The most decimals of a chance, alone and beside ICM's.
_DECIMALS = 10
_COMPARED_DECIMALS = 6
# The most decimals of a difference in percent.
_RELATIVE_DECIMALS = 2
# Ruin's equities show this many decimals more than ICM's do.
_EXTRA_EQUITY_DECIMALS = 2
# A value takes an exponent if decimals would show no more than this many of its digits, and more are known.
_FEW_DIGITS = 2
# An exponent takes the room of this many decimals.
_EXPONENT_WIDTH = 3
# Exact values are shown as fractions while every denominator is under this.
_FRACTION_LIMIT = 10**12
# A difference under this share of its error is mere rounding, and is shown as zero.
_NOISE = 1e-3
# An error under this share of both models' values is that of a bounded method, and is in proportion to each value.
_MERE_ROUNDING = 2e-10
# Stands for the relative size of a difference that is no larger than its error.
WITHIN_ERROR = "~"
# The players whose comparison fits a screen.
_ONE_SCREEN = 4


def _number(value: Value, error: float | Decimal, most_decimals: int) -> str:
    """The value with no more digits than its error supports. A small one that is well known takes an exponent."""
    if isinstance(value, Decimal):
        return f"{value:g}"
    error = float(error)
    size = abs(float(value))
    decimals = text.supported_decimals(error, most_decimals)
    is_small = size < 10.0 ** (_FEW_DIGITS - min(decimals, _COMPARED_DECIMALS))
    is_well_known = size > 10**_FEW_DIGITS * error
    if not (is_small and is_well_known):
        return text.to_decimals(value, decimals)
    room = max(1, most_decimals - _EXPONENT_WIDTH)
    mantissa_error = 10 * error / size  # A mantissa is under 10.
    return f"{float(value):.{text.supported_decimals(mantissa_error, room)}e}"


def model(solution: Solution) -> list[str]:
    """The lines that say which game was solved, and how well."""
    if solution.bet is None:
        game = "the limit of small bets"
    elif solution.bet == 1:
        game = "the one-chip walk"
    else:
        game = f"the walk with bets of {text.given(solution.bet)} chips"
    return [
        f"Gambler's ruin as {game}.",
        f"Its chances are {text.accuracy(solution.method, solution.accuracy, solution.error)}.",
    ]


def _has_short_fractions(found: Solution) -> bool:
    """Whether every value is a fraction that is short enough to show."""
    values = list(chain.from_iterable(found.places))
    if found.equities:
        values.extend(found.equities)
    if found.orders:
        values.extend(found.orders.values())
    return all(isinstance(value, Fraction) and value.denominator < _FRACTION_LIMIT for value in values)


def _solution_footer(table: Table, found: Solution, as_fractions: bool) -> list[str]:
    lines = model(found)
    if found.accuracy == "exact" and not as_fractions:
        lines.append("They are shown rounded; --json prints the fractions.")
    if found.equities:
        prizes = icm.payouts(table)
        if found.equity_error:
            prizes += f" Equities are within {text.error_text(found.equity_error)} ({found.accuracy})."
        return [*lines, prizes, *text.notes(table.notes())]
    lines += text.notes(table.source_notes)
    if len(table.live) < len(table.stacks):
        lines += text.notes(["players without chips have just busted, and share the last places equally"])
    return lines


def solution(table: Table, labels: Sequence[str], found: Solution, digits: int | None) -> str:
    """The report of each player's places, with equities and orders where there are any."""
    as_fractions = _has_short_fractions(found)
    # The bounded methods give each chance to a double's precision, however small it is.
    chance_error = 0 if found.accuracy == "bounded" else found.error

    def shown(value: Value, error: float | Decimal, most_decimals: int) -> str:
        if as_fractions:
            return fraction_text(Fraction(value))
        return _number(value, error, most_decimals)

    def shown_chance(chance: Value) -> str:
        return shown(chance, chance_error, digits or _DECIMALS)

    header = ["player", "chips", *(f"place {place + 1}" for place in range(len(labels)))]
    rows = [
        [label, text.given(stack), *map(shown_chance, chances)]
        for label, stack, chances in zip(labels, table.stacks, found.places, strict=True)
    ]
    if found.equities:
        decimals = text.equity_decimals(table.pool, len(labels)) + _EXTRA_EQUITY_DECIMALS
        header.append("equity")
        for row, equity in zip(rows, found.equities, strict=True):
            row.append(shown(equity, found.equity_error or 0, decimals))
    tables = [text.columns(header, rows)]
    if found.orders:
        order_rows = []
        for order, chance in found.orders.items():
            seats = " ".join(str(seat + 1) for seat in order)
            order_rows.append([seats, shown_chance(chance)])
        tables.append(text.columns(["first out to winner", "chance"], order_rows))
    return text.paragraphs(*tables, _solution_footer(table, found, as_fractions))


class GapRow(NamedTuple):
    """One line of a comparison. `label` names the player or the state, and is empty where it would repeat."""

    label: str
    quantity: str
    icm: str
    ruin: str
    difference: str
    relative: str


def _with_plus(shown: str) -> str:
    """A number's text with a sign, unless it shows as zero."""
    if text.is_zero(shown) or shown.startswith("-"):
        return shown
    return f"+{shown}"


def _difference_text(gap: Gap, most_decimals: int) -> str:
    """ICM minus ruin."""
    difference = gap.difference if abs(gap.difference) > gap.error * _NOISE else 0.0
    return _with_plus(_number(difference, gap.error, most_decimals))


def _relative_text(gap: Gap, most_decimals: int) -> str:
    """The difference as a percentage of the ruin value, or a mark where an error hides either."""
    error_would_show = gap.error > 10.0**-most_decimals
    if abs(gap.difference) <= gap.error and error_would_show:
        return WITHIN_ERROR
    if gap.relative is None:
        return "-"
    error = 0.0
    if gap.error > _MERE_ROUNDING * (gap.icm + gap.ruin):  # It is then in both the difference and the divisor.
        error = gap.error * (1 + abs(gap.relative)) / (gap.ruin - gap.error)
    shown = text.supported(100 * gap.relative, 100 * error, _RELATIVE_DECIMALS)
    return f"{_with_plus(shown)}%"


def gap_row(label: str, quantity: str, gap: Gap, most_decimals: int) -> GapRow:
    return GapRow(
        label=label,
        quantity=quantity,
        icm=_number(gap.icm, 0, most_decimals),
        ruin=_number(gap.ruin, gap.error, most_decimals),
        difference=_difference_text(gap, most_decimals),
        relative=_relative_text(gap, most_decimals),
    )


def place_rows(label: str, places: Sequence[Gap]) -> Iterator[GapRow]:
    """A row for each place, of which the first has the label."""
    for place, gap in enumerate(places, 1):
        yield gap_row(label if place == 1 else "", f"place {place}", gap, _COMPARED_DECIMALS)


def gap_table(label_heading: str, rows: Sequence[GapRow]) -> str:
    return text.columns([label_heading, "", "ICM", "ruin", "ICM - ruin", "of ruin"], rows, left=(0, 1))


def _comparison_footer(table: Table, found: Solution, rows: Sequence[GapRow]) -> list[str]:
    lines = model(found)
    if any(row.relative == WITHIN_ERROR for row in rows):
        lines.append(f"A difference marked {WITHIN_ERROR} is no larger than its error.")
    if found.equity_error:
        lines.append(f"Its equities are within {text.error_text(found.equity_error)} ({found.accuracy}).")
    lines.append("ICM is bounded, error at most 1e-12 relative (method: subsets).")
    return [*lines, icm.payouts(table), *text.notes(table.notes())]


def comparison(table: Table, labels: Sequence[str], found: Comparison) -> str:
    """The report of both models for each player's places and equity."""
    decimals = text.equity_decimals(table.pool, len(labels))
    rows: list[GapRow] = []
    closing_rows: list[GapRow] = []
    for label, stack, places, equity in zip(labels, table.stacks, found.places, found.equities, strict=True):
        player = f"{label} ({text.given(stack)})"
        rows.extend(place_rows(player, places))
        if len(labels) <= _ONE_SCREEN:
            rows.append(gap_row("", "equity", equity, decimals))
        else:  # The equities matter most, so they stand together, last.
            closing_rows.append(gap_row(player, "equity", equity, decimals))
    tables = [gap_table("player (chips)", part) for part in (rows, closing_rows) if part]
    return text.paragraphs(*tables, _comparison_footer(table, found.solution, rows + closing_rows))


def gap_json(gap: Gap) -> dict[str, float | None]:
    return {
        "icm": gap.icm,
        "ruin": gap.ruin,
        "error": gap.error,
        "difference": gap.difference,
        "relative": gap.relative,
    }


def comparison_json(found: Comparison) -> dict[str, Any]:
    """The comparison as `--json` prints it."""
    return {
        "places": [[gap_json(gap) for gap in row] for row in found.places],
        "equities": [gap_json(gap) for gap in found.equities],
        "method": found.solution.method,
        "accuracy": found.solution.accuracy,
        "error": found.solution.error,
        "bet": found.solution.bet,
    }
