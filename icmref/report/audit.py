"""What the audit of a strategy found: each seat's gain from a best response, and the hands that lose most."""

from collections.abc import Sequence
from fractions import Fraction

from icmref.model.spot import Spot
from icmref.report import text
from icmref.report.view import action_title
from icmref.support.wording import fraction_text
from icmref.verify.verdict import Audit, Leak

_LEAKS_SHOWN = 10
# Gains are far smaller than equities, so they need more decimals than those do.
_EXTRA_DECIMALS = 2
_DIGITS = 4
# Of the lower and the upper figure.
_INTERVAL_DIGITS = 2
# A loss also rests on how often its decision is met, which a sample knows only roughly.
_LOSS_DIGITS = 2


def is_rough(audit: Audit) -> bool:
    """Whether its errors are more than those of rounding, and so may leave a figure few digits."""
    return audit.interval is not None or audit.accuracy == "estimated"


def exploitability_text(audit: Audit) -> str:
    """The exploitability or, where it is sampled or bracketed, its lower and its upper figure, rounded outwards."""
    if audit.interval:
        lower, upper = audit.interval
        return f"between {text.rounded_down(lower, _INTERVAL_DIGITS)} and {text.rounded_up(upper, _INTERVAL_DIGITS)}"
    gain = float(audit.exploitability)
    return text.to_digits(gain, _DIGITS, audit.error) if is_rough(audit) else f"{gain:.{_DIGITS}g}"


def tolerance_text(audit: Audit) -> str:
    """The tolerance, written as the exploitability is."""
    return text.to_digits(audit.tolerance, _DIGITS) if is_rough(audit) else f"{audit.tolerance:.{_DIGITS}g}"


def leak_text(leak: Leak, amount: float, digits: int) -> str:
    """An amount that is in proportion to the leak's difference, and so is known to as many digits."""
    return text.to_digits(amount, digits, leak.error * abs(amount / leak.difference))


def seats(spot: Spot, audit: Audit) -> str:
    """A row for each seat: its equity, and what a best response gains."""
    wanted = text.equity_decimals(Fraction(sum(audit.equities)), len(spot.stacks)) + _EXTRA_DECIMALS
    decimals = text.supported_decimals(audit.error, wanted)
    of_equities = decimals if audit.equity_error is None else text.supported_decimals(audit.equity_error, wanted)
    rows = []
    for seat, stack, equity, gain in zip(spot.seats, spot.stacks, audit.equities, audit.gains, strict=True):
        rows.append([seat, text.given(stack), text.to_decimals(equity, of_equities), text.to_decimals(gain, decimals)])
    return text.columns(["seat", "chips", "equity", "best response gains"], rows)


def _leak_row(spot: Spot, audit: Audit, leak: Leak) -> list[str]:
    if is_rough(audit):
        sign = "+" if leak.difference > 0 else ""
        figures = [sign + leak_text(leak, leak.difference, _DIGITS), leak_text(leak, leak.loss, _LOSS_DIGITS)]
    else:
        figures = [f"{leak.difference:+,.{_DIGITS}g}", f"{leak.loss:,.{_DIGITS}g}"]
    played = f"{100 * leak.played:.{_DIGITS}g}%"
    if spot.is_push_fold:
        return [leak.decision, leak.hand, played, *figures]
    return [leak.decision, leak.hand, action_title(leak.action), played, action_title(leak.versus), *figures]


def leaks(spot: Spot, audit: Audit, most: int = _LEAKS_SHOWN) -> list[str]:
    """A row for each of the hands that lose most, and a line on how many more there are."""
    if not audit.leaks:
        return []
    header = ["decision", "hand", "action", "played", "against", "difference", "loses, per hand dealt"]
    if spot.is_push_fold:
        header = ["decision", "hand", "all in", "push minus fold", "loses, per hand dealt"]
    rows = [_leak_row(spot, audit, leak) for leak in audit.leaks[:most]]
    lines = [text.columns(header, rows, left=(0, 1))]
    if more := len(audit.leaks) - len(rows):
        lines.append(f"{more:,} more lose less; --json lists them.")
    return lines


def findings(spot: Spot, audit: Audit) -> list[str | Sequence[str]]:
    """The paragraphs of the report."""
    paragraphs: list[str | Sequence[str]] = [seats(spot, audit), leaks(spot, audit)]
    if audit.accuracy == "exact":
        paragraphs.append(f"exploitability = {fraction_text(Fraction(audit.exploitability))}")
    return paragraphs
