"""The reports of `icmref compare --scan`."""

from fractions import Fraction
from typing import Any

from icmref.model.ruin import Extreme, Scan, Search
from icmref.report import text
from icmref.report.ruin import WITHIN_ERROR, GapRow, gap_json, gap_row, gap_table, place_rows

NO_PROOF = "The search is no proof that there is no larger difference."

# The most decimals of a size, and of one that is a percentage.
_DECIMALS = 6
_PERCENT_DECIMALS = 3
# A searched state with fewer opponents in a row on one stack than this is written out in full.
_LEAST_REPEATS = 3


def _stack_text(stack: float) -> str:
    return f"{stack:.16g}"


def state_text(extreme: Extreme) -> str:
    """The stacks, the first player's first. In a search, equal opponents are a repeat such as 9x10650."""
    if extreme.error is None:
        return "/".join(map(_stack_text, extreme.stacks))
    first, *others = extreme.stacks
    parts = [_stack_text(first)]
    for stack in dict.fromkeys(others):
        count = others.count(stack)
        if count < _LEAST_REPEATS:
            parts.extend([_stack_text(stack)] * count)
        else:
            parts.append(f"{count}x{_stack_text(stack)}")
    return "/".join(parts)


def _with_interval(size: float, error: float, most_decimals: int) -> str:
    """The size down to its error's second digit, and that error, rounded up."""
    return f"{text.supported(size, error / 10, most_decimals)} ± {text.rounded_up(error, 2)}"


def size_text(extreme: Extreme) -> str:
    """The size of the difference, with its interval if it is sampled."""
    is_relative = extreme.measure.startswith("relative")
    if extreme.error is None:
        return f"{100 * extreme.size:,.{_PERCENT_DECIMALS}f}%" if is_relative else f"{extreme.size:,.{_DECIMALS}f}"
    if is_relative:
        return f"{_with_interval(100 * extreme.size, 100 * extreme.error, _DECIMALS)}%"
    return _with_interval(extreme.size, extreme.error, 2 * _DECIMALS)


def _walk_footer(found: Scan) -> list[str]:
    states, players = found.stacks.shape
    chips = int(found.stacks[0].sum())
    return [
        f"Scanned {states:,} states of {players} players and {chips:,} chips, as the one-chip walk.",
        f"Chances are {text.accuracy('markov', 'bounded', found.error)}.",
    ]


def _search_footer(search: Search, players: int, details: list[GapRow]) -> list[str]:
    lines = [
        f"Tried {search.tables:,} tables of {players} players in the limit of small bets, with seed {search.seed}.",
        f"The {search.chips:,} chips only set the unit in which stacks are shown.",
        "The tables above were then valued afresh, and each ± is a 99.9% confidence interval (method: sampled).",
    ]
    if any(row.relative == WITHIN_ERROR for row in details):
        lines.append(f"A difference marked {WITHIN_ERROR} is no larger than its error.")
    lines.extend(f"Left out: {measure}, since {reason}." for measure, reason in search.left_out.items())
    return [*lines, NO_PROOF]


def scan(found: Scan) -> str:
    """The report of the extremal states, and of the first player's prospects at each."""
    players = len(found.prizes)
    decimals = text.equity_decimals(Fraction(sum(found.prizes)), players)
    summary = [[extreme.measure, state_text(extreme), size_text(extreme)] for extreme in found.extremes]
    # A state that is extreme by several measures is shown once.
    by_state = {state_text(extreme): extreme for extreme in found.extremes}
    details: list[GapRow] = []
    for state, extreme in by_state.items():
        details.extend(place_rows(state, extreme.places))
        details.append(gap_row("", "equity", extreme.equity, decimals))
    heading = "largest difference in" if found.search is None else "largest found in"
    return text.paragraphs(
        text.columns([heading, "stacks", "size"], summary, left=(0, 1)),
        gap_table("first player at", details),
        _walk_footer(found) if found.search is None else _search_footer(found.search, players, details),
    )


def _extreme_json(extreme: Extreme) -> dict[str, Any]:
    fields = {
        "measure": extreme.measure,
        "size": extreme.size,
        "stacks": extreme.stacks,
        "places": [gap_json(gap) for gap in extreme.places],
        "equity": gap_json(extreme.equity),
    }
    if extreme.error is not None:
        fields["error"] = extreme.error
    return fields


def scan_json(found: Scan) -> dict[str, Any]:
    """The extremal states as `--json` prints them."""
    search = found.search
    fields = {
        "extremes": [_extreme_json(extreme) for extreme in found.extremes],
        "states": len(found.stacks),
        "method": "markov" if search is None else "sampled",
        "accuracy": "bounded" if search is None else "sampled",
        "error": found.error,
    }
    if search is not None:
        fields["search"] = {
            "tables": search.tables,
            "chips": search.chips,
            "seed": search.seed,
            "left_out": search.left_out,
            "caveat": NO_PROOF,
        }
    return fields
