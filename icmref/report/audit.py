"""What the audit of a strategy found: each seat's gain from a best response, and the hands that lose most."""

from collections.abc import Sequence
from fractions import Fraction

from icmref.model.spot import Spot
from icmref.report import text
from icmref.support.wording import fraction_text
from icmref.verify.verdict import Audit

_LEAKS_SHOWN = 10
# Gains are far smaller than equities, so they need more decimals than those do.
_EXTRA_DECIMALS = 2


def _seats(spot: Spot, audit: Audit) -> str:
    wanted = text.equity_decimals(Fraction(sum(audit.equities)), len(spot.stacks)) + _EXTRA_DECIMALS
    decimals = text.supported_decimals(audit.error, wanted)
    of_equities = decimals if audit.equity_error is None else text.supported_decimals(audit.equity_error, wanted)
    rows = []
    for seat, stack, equity, gain in zip(spot.seats, spot.stacks, audit.equities, audit.gains, strict=True):
        rows.append([seat, text.given(stack), text.to_decimals(equity, of_equities), text.to_decimals(gain, decimals)])
    return text.columns(["seat", "chips", "equity", "best response gains"], rows)


def _leaks(spot: Spot, audit: Audit) -> list[str]:
    if not audit.leaks:
        return []
    header = ["decision", "hand", "action", "played", "against", "difference", "loses, per hand dealt"]
    rows = []
    for leak in audit.leaks[:_LEAKS_SHOWN]:
        # Those of a sample are known to a digit or two.
        digits = 2 if audit.interval else 4
        figures = [f"{leak.difference:+,.{digits}g}", f"{leak.loss:,.{digits}g}"]
        rows.append([leak.decision, leak.hand, leak.action, f"{100 * leak.played:.4g}%", leak.versus, *figures])
    if spot.is_push_fold:
        header = ["decision", "hand", "all in", "push minus fold", "loses, per hand dealt"]
        rows = [[decision, hand, played, *figures] for decision, hand, _, played, _, *figures in rows]
    lines = [text.columns(header, rows, left=(0, 1))]
    if more := len(audit.leaks) - len(rows):
        lines.append(f"{more:,} more lose less; --json lists them.")
    return lines


def findings(spot: Spot, audit: Audit) -> list[str | Sequence[str]]:
    """The paragraphs of the report."""
    paragraphs: list[str | Sequence[str]] = [_seats(spot, audit), _leaks(spot, audit)]
    if audit.accuracy == "exact":
        paragraphs.append(f"exploitability = {fraction_text(Fraction(audit.exploitability))}")
    return paragraphs
