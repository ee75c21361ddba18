"""The report of `icmref verify` for a strategy."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from icmref.model.spot import Spot
from icmref.report import text
from icmref.support.wording import fixed_text, fraction_text
from icmref.verify.verdict import Audit

_LEAKS_SHOWN = 10


def summary(audit: Audit) -> str:
    """The verdict, without its capitals and its stop."""
    stands = "within" if audit.agrees else "above"
    gap = float(audit.exploitability)
    return f"the strategy's exploitability is {gap:.4g}, {stands} the tolerance of {audit.tolerance:.4g}"


def findings(spot: Spot, audit: Audit) -> list[str | Sequence[str]]:
    """Each seat's gain, and the hands that lose most."""
    decimals = text.equity_decimals(Fraction(sum(audit.equities)), len(spot.stacks)) + 2
    players = [
        [seat, text.given(stack), *(fixed_text(value, decimals, grouped=True) for value in values)]
        for seat, stack, *values in zip(spot.seats, spot.stacks, audit.equities, audit.gains, strict=True)
    ]
    leaks = [
        [each.decision, each.hand, f"{100 * each.played:.4g}%", f"{each.difference:+,.4g}", f"{each.loss:,.4g}"]
        for each in audit.leaks[:_LEAKS_SHOWN]
    ]
    more = len(audit.leaks) - len(leaks)
    header = ["decision", "hand", "all in", "push minus fold", "loses, per hand dealt"]
    return [
        text.columns(["seat", "chips", "equity", "best response gains"], players),
        [text.columns(header, leaks, left=(0, 1)), *[f"{more:,} more lose less; --json lists them."] * bool(more)]
        if leaks
        else "",
        f"exploitability = {fraction_text(Fraction(audit.exploitability))}" if audit.accuracy == "exact" else "",
    ]


def as_json(audit: Audit) -> dict[str, Any]:
    """The fields that only an audit has."""
    figures = {key: getattr(audit, key) for key in ("exploitability", "tolerance", "gains", "equities")}
    return figures | {"leaks": list(map(vars, audit.leaks))}
