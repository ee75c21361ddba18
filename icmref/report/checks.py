"""Claimed numbers beside the true ones, as the rows of a table."""

import math
from collections.abc import Sequence
from fractions import Fraction

from icmref.report import text
from icmref.support.wording import fixed_text, fraction_text
from icmref.verify.verdict import Check, Verdict

# True values show this many digits more than the claim, so that its rounding can be seen.
_EXTRA_DECIMALS = 3
_MAX_DECIMALS = 60
_ROWS_SHOWN = 12
_OUTCOME_WORDS = {"wrong": "WRONG", "undecided": "undecided", "equal": "ok", "rounded": "ok"}


def _decimals(unit: Fraction) -> int:
    return round(math.log10(unit.denominator))


def claimed_text(check: Check) -> str:
    """The claim with the digits that it was printed with."""
    if not check.unit:
        return fraction_text(check.claimed)
    return fixed_text(check.claimed, _decimals(check.unit), grouped=True)


def _difference(check: Check, decimals: int) -> str:
    shown = text.to_decimals(check.difference, decimals)
    looks_like_zero = not shown.strip("-0.")
    if looks_like_zero and check.outcome == "wrong":
        return f"{float(check.difference):+.1e}"
    return shown if looks_like_zero or check.difference < 0 else f"+{shown}"


def decimals_beside(checks: Sequence[Check]) -> int:
    """How many decimals the true values get beside these claims."""
    printed = max(_decimals(check.unit) if check.unit else _EXTRA_DECIMALS for check in checks)
    return min(printed + _EXTRA_DECIMALS, _MAX_DECIMALS)


def header(checks: Sequence[Check]) -> list[str]:
    """The headings above `cells`."""
    unit = " %" if all(check.percent for check in checks) else ""
    return [f"claimed{unit}", f"true{unit}", "difference", "verdict"]


def cells(check: Check, wanted_decimals: int) -> list[str]:
    """The claim, the truth, their difference and the outcome."""
    decimals = text.supported_decimals(check.error, wanted_decimals)
    outcome = _OUTCOME_WORDS.get(check.outcome, f"ok, {check.outcome}")
    return [claimed_text(check), text.to_decimals(check.true, decimals), _difference(check, decimals), outcome]


def labelled(heading: str, labels: Sequence[str], verdict: Verdict, abridged: bool) -> list[str]:
    """A row for each check or, where they are many and may be abridged, for those that are furthest off."""
    if not verdict.checks:
        return []
    shown = list(zip(labels, verdict.checks, strict=True))
    remarks = []
    if abridged and len(shown) > _ROWS_SHOWN:
        remarks.append(f"These are the furthest off of {len(shown):,}; --json lists all.")
        shown.sort(key=lambda row: (row[1].outcome != "wrong", row[1].judged, -abs(row[1].difference)))
        shown = shown[:_ROWS_SHOWN]
    decimals = decimals_beside(verdict.checks)
    rows = [[label, *cells(check, decimals)] for label, check in shown]
    return [text.columns([heading, *header(verdict.checks)], rows, left=(0, 4)), *remarks]
