"""The report of `icmref verify`."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from icmref.model.numbers import fixed_text, fraction_text
from icmref.model.table import Table
from icmref.report import icm, text
from icmref.verify.verdict import Check, Verdict

# True values show this many digits more than the claim, so that its rounding can be seen.
_EXTRA_DECIMALS = 3
_MAX_DECIMALS = 60


def _claimed(check: Check) -> str:
    if not check.unit:
        return fraction_text(check.claimed)
    return fixed_text(check.claimed, _decimals(check.unit), grouped=True)


def _decimals(unit: Fraction) -> int:
    return round(math.log10(unit.denominator))


def _difference(check: Check, decimals: int) -> str:
    shown = fixed_text(check.difference, decimals, grouped=True)
    if not check.agrees and not shown.strip("-0."):
        return f"{float(check.difference):+.1e}"
    return shown if shown.startswith("-") or not shown.strip("0.") else f"+{shown}"


def conclusion(verdict: Verdict) -> list[str]:
    """The verdict in a sentence, and what explains a mismatch."""
    wrong, claims = sum(not check.agrees for check in verdict.checks), len(verdict.checks)
    if not wrong:
        return [f"AGREES: every claim matches ({claims:,} checked)."]
    summary = "the claim is" if claims == 1 else f"{wrong:,} of {claims:,} claims {'is' if wrong == 1 else 'are'}"
    causes = [f"Reproduced by the {cause.kind} {cause.name}: {cause.description}." for cause in verdict.causes]
    return [f"DISAGREES: {summary} wrong.", *(causes or ["No known convention or fault reproduces it."])]


def equities(table: Table, labels: Sequence[str], verdict: Verdict, true: Sequence[Fraction]) -> str:
    """Claimed, true and difference for each player."""
    checks = {check.seat: check for check in verdict.checks}
    percent = verdict.checks[0].percent
    printed = max(_decimals(check.unit) if check.unit else _EXTRA_DECIMALS for check in verdict.checks)
    decimals = min(printed + _EXTRA_DECIMALS, _MAX_DECIMALS)

    def row(seat: int) -> list[str]:
        value = fixed_text(true[seat] * 100 / table.pool if percent else true[seat], decimals, grouped=True)
        start = [labels[seat], text.given(table.stacks[seat])]
        if not (check := checks.get(seat)):
            return [*start, "-", value, "-", "no claim"]
        outcome = {"wrong": "WRONG", "equal": "ok", "rounded": "ok"}.get(check.outcome, f"ok, {check.outcome}")
        return [*start, _claimed(check), value, _difference(check, decimals), outcome]

    unit = " %" * percent
    header = ["player", "chips", f"claimed{unit}", f"true{unit}", "difference", "verdict"]
    how = f"True values are {text.accuracy(verdict.method, verdict.accuracy, verdict.error)}."
    return text.paragraphs(
        text.columns(header, map(row, range(len(labels))), left=(0, 5)),
        [icm.payouts(table), how, *text.notes(verdict.notes)],
        conclusion(verdict),
    )


def as_json(verdict: Verdict) -> dict[str, Any]:
    """The verdict for `--json`. Seats count from 1, as they do in messages."""

    def number(value: Fraction) -> Fraction | float:
        return value if verdict.accuracy == "exact" else float(value)

    checks = [
        {
            "seat": check.seat + 1,
            "claimed": _claimed(check).replace(",", ""),
            "true": number(check.true),
            "difference": number(check.difference),
            "percent": check.percent,
            "outcome": check.outcome,
        }
        for check in verdict.checks
    ]
    return {
        "agrees": verdict.agrees,
        "checks": checks,
        "causes": [vars(cause) for cause in verdict.causes],
        "notes": verdict.notes,
        "method": verdict.method,
        "accuracy": verdict.accuracy,
        "error": verdict.error or 0,
    }
