"""The reports of `icmref ruin` and `icmref compare`."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from icmref.model.ruin import Comparison, Gap, Scan, Solution, Value
from icmref.model.table import Table
from icmref.report import icm, text
from icmref.support.wording import fixed_text, fraction_text

_DECIMALS = 10
_COMPARED_DECIMALS = 6
_FRACTION_LIMIT = 10**12
_CSV_ROWS = 20_000
# The players whose comparison fits a screen.
_ONE_SCREEN = 4


def _number(value: Value, error: float | Decimal, most: int = _DECIMALS) -> str:
    """No more digits than the error supports. A small value that is well known is shown with an exponent."""
    if isinstance(value, Decimal):
        return f"{value:g}"
    error, size = float(error), abs(float(value))
    decimals = min(most, max(0, math.ceil(-math.log10(error)))) if error else most
    if 100 * error < size < 10.0 ** (2 - min(decimals, _COMPARED_DECIMALS)):
        return f"{float(value):.{min(max(1, most - 3), int(math.log10(size / error)) if error else most)}e}"
    return fixed_text(value, decimals, grouped=True)


def model(solution: Solution) -> list[str]:
    """Which game was solved, and how well."""
    game = "the limit of small bets"
    if solution.bet is not None:
        game = "the one-chip walk" if solution.bet == 1 else f"the walk with bets of {text.given(solution.bet)} chips"
    return [
        f"Gambler's ruin as {game}.",
        f"Its chances are {text.accuracy(solution.method, solution.accuracy, solution.error)}.",
    ]


def solution(table: Table, labels: Sequence[str], found: Solution, digits: int | None) -> str:
    """Places, and equities and orders where there are any."""
    values = [
        *(value for row in found.places for value in row),
        *(found.equities or []),
        *(found.orders or {}).values(),
    ]
    short = all(isinstance(value, Fraction) and value.denominator < _FRACTION_LIMIT for value in values)
    # These two methods give each chance to a double's precision, however small it is.
    relative = found.method in ("markov", "conformal") and found.accuracy == "bounded"

    def chance(value: Value) -> str:
        return (
            fraction_text(Fraction(value))
            if short
            else _number(value, 0 if relative else found.error, digits or _DECIMALS)
        )

    header = ["player", "chips", *(f"place {place + 1}" for place in range(len(labels)))]
    rows = [[labels[seat], text.given(table.stacks[seat]), *map(chance, row)] for seat, row in enumerate(found.places)]
    footer = model(found)
    if found.accuracy == "exact" and not short:
        footer.append("They are shown rounded; --json prints the fractions.")
    if found.equities:
        error, most = found.equity_error or 0, text.equity_decimals(table.pool, len(labels)) + 2
        for row, equity in zip(rows, found.equities, strict=True):
            row.append(fraction_text(Fraction(equity)) if short else _number(equity, error, most))
        header.append("equity")
        within = f" Equities are within {text.error_text(error)} ({found.accuracy})." if error else ""
        footer += [icm.payouts(table) + within, *text.notes(table.notes())]
    elif len(table.live) < len(labels):
        footer += text.notes(["players without chips have just busted, and share the last places equally"])
    orders = [
        [" ".join(str(seat + 1) for seat in order), chance(value)] for order, value in (found.orders or {}).items()
    ]
    return text.paragraphs(
        text.columns(header, rows), text.columns(["first out to winner", "chance"], orders) if orders else "", footer
    )


def _gap_row(name: str, gap: Gap, most: int) -> list[str]:
    difference = _number(gap.difference if abs(gap.difference) > gap.error * 1e-3 else 0.0, gap.error, most)
    relative = "-" if gap.relative is None else f"{100 * gap.relative:+,.2f}%"
    relative = "0.00%" if relative[1:] == "0.00%" else relative
    if abs(gap.difference) <= gap.error and gap.error > 10.0**-most:
        relative = "~"
    sign = "+" if difference[0] != "-" and difference.strip("0.") else ""
    return [name, _number(gap.icm, 0, most), _number(gap.ruin, gap.error, most), sign + difference, relative]


def _gaps(first: str, places: Sequence[Gap], equity: Gap, decimals: int) -> Iterator[list[str]]:
    for place, gap in enumerate(places):
        yield [first if place == 0 else "", *_gap_row(f"place {place + 1}", gap, _COMPARED_DECIMALS)]
    yield ["", *_gap_row("equity", equity, decimals)]


_GAP_HEADER = ("", "ICM", "ruin", "ICM - ruin", "of ruin")


def comparison(table: Table, labels: Sequence[str], found: Comparison) -> str:
    """Both models for each player's places and equity."""
    decimals = text.equity_decimals(table.pool, len(labels))
    rows = [
        row
        for label, stack, places, equity in zip(labels, table.stacks, found.places, found.equities, strict=True)
        for row in _gaps(f"{label} ({text.given(stack)})", places, equity, decimals)
    ]
    error, header = found.solution.equity_error, ["player (chips)", *_GAP_HEADER]
    tables = [rows]
    if len(labels) > _ONE_SCREEN:  # The equities matter most, so they stand together, last.
        names = [row[0] for row in rows if row[0]]
        equities = [
            [name, *row[1:]] for name, row in zip(names, (row for row in rows if row[1] == "equity"), strict=True)
        ]
        tables = [[row for row in rows if row[1] != "equity"], equities]
    return text.paragraphs(
        *(text.columns(header, part, left=(0, 1)) for part in tables),
        [
            *model(found.solution),
            *(["A difference marked ~ is no larger than its error."] if any(row[-1] == "~" for row in rows) else []),
            *([f"Its equities are within {text.error_text(error)} ({found.solution.accuracy})."] if error else []),
            "ICM is bounded, error at most 1e-12 relative (method: subsets).",
            icm.payouts(table),
            *text.notes(table.notes()),
        ],
    )


def scan(found: Scan) -> str:
    """The extremal states, and the first player's prospects at each."""
    players, chips = found.stacks.shape[1], int(found.stacks[0].sum())
    decimals = text.equity_decimals(Fraction(sum(found.prizes)), players)
    summary, details = [], {}
    for extreme in found.extremes:
        state = "/".join(map(str, extreme.stacks))
        relative = extreme.measure.startswith("relative")
        summary.append([extreme.measure, state, f"{100 * extreme.size:,.3f}%" if relative else f"{extreme.size:,.6f}"])
        details[state] = list(_gaps(state, extreme.places, extreme.equity, decimals))
    return text.paragraphs(
        text.columns(["largest difference in", "stacks", "size"], summary, left=(0, 1)),
        text.columns(
            ["first player at", *_GAP_HEADER], (row for rows in details.values() for row in rows), left=(0, 1)
        ),
        [
            f"Scanned {len(found.stacks):,} states of {players} players and {chips:,} chips, as the one-chip walk.",
            f"Chances are {text.accuracy('markov', 'bounded', found.error)}.",
        ],
    )


def scan_csv(found: Scan) -> Iterator[bytes]:
    """Every state's row, in pieces."""
    seats = range(1, found.stacks.shape[1] + 1)
    names = [
        *(f"stack_{seat}" for seat in seats),
        *(f"{name}_place_{seat}" for name in ("icm", "ruin") for seat in seats),
    ]
    yield (",".join([*names, "icm_equity", "ruin_equity"]) + "\n").encode()
    for first in range(0, len(found.stacks), _CSV_ROWS):
        stacks, ours, theirs = (part[first : first + _CSV_ROWS] for part in (found.stacks, found.icm, found.ruin))
        fields = (*stacks.T, *ours.T, *theirs.T, ours @ found.prizes, theirs @ found.prizes)
        rows = zip(*(field.tolist() for field in fields), strict=True)
        yield "".join(",".join(f"{value:.16g}" for value in row) + "\n" for row in rows).encode()


def _gap_json(gap: Gap) -> dict[str, float | None]:
    return vars(gap) | {"difference": gap.difference, "relative": gap.relative}


def comparison_json(found: Comparison) -> dict[str, Any]:
    """The comparison for `--json`."""
    return {
        "places": [list(map(_gap_json, row)) for row in found.places],
        "equities": list(map(_gap_json, found.equities)),
        **{key: getattr(found.solution, key) for key in ("method", "accuracy", "error", "bet")},
    }


def scan_json(found: Scan) -> dict[str, Any]:
    """The extremal states for `--json`."""
    extremes = [
        vars(extreme) | {"places": list(map(_gap_json, extreme.places)), "equity": _gap_json(extreme.equity)}
        for extreme in found.extremes
    ]
    return {
        "extremes": extremes,
        "states": len(found.stacks),
        "method": "markov",
        "accuracy": "bounded",
        "error": found.error,
    }
