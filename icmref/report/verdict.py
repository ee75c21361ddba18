"""The report of `icmref verify`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from icmref.model.spot import Spot
from icmref.model.table import Table
from icmref.model.units import InUnit
from icmref.report import audit, icm, pushfold, showdown, text
from icmref.support.wording import fixed_text, fraction_text
from icmref.verify.case import Judgement
from icmref.verify.verdict import Audit, Check, Item, RangeVerdict, Verdict

Judged = Verdict | RangeVerdict | Audit

# True values show this many digits more than the claim, so that its rounding can be seen.
_EXTRA_DECIMALS = 3
_MAX_DECIMALS = 60
_ROWS_SHOWN = 12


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


def _explained(summary: str, verdict: Judged) -> list[str]:
    causes = [f"Reproduced by the {cause.kind} {cause.name}: {cause.description}." for cause in verdict.causes]
    return [f"DISAGREES: {summary}.", *(causes or ["No known convention or fault reproduces it."])]


def conclusion(verdict: Any) -> list[str]:
    """The verdict in a sentence, and what explains a mismatch."""
    if isinstance(verdict, Audit):
        return [f"AGREES: {audit.summary(verdict)}."] if verdict.agrees else _explained(audit.summary(verdict), verdict)
    if verdict.audit is None:
        return _of_claims(verdict)
    figures = "The export's other figures match."
    if verdict.audit.agrees:
        return [*_of_claims(verdict), f"As for its nodes, {audit.summary(verdict.audit)}."]
    return [*conclusion(verdict.audit), *([figures] if replace(verdict, audit=None) else _of_claims(verdict))]


def _of_claims(verdict: Verdict) -> list[str]:
    wrong, claims = sum(not check.agrees for check in verdict.checks), len(verdict.checks)
    if verdict.surplus:
        amount, side = text.given(abs(verdict.surplus)), "more" if verdict.surplus > 0 else "less"
        others = f", and {wrong:,} of its amounts differ from ICM" * bool(wrong)
        return [f"DISAGREES: the deal does not add up. It pays {amount} {side} than is shared{others}."]
    if verdict.checks[0].outcome == "measured":
        return ["MEASURED: these figures are approximations, so they are not judged; --tolerance judges them."]
    if not wrong:
        return [f"AGREES: every claim matches ({claims:,} checked)."]
    summary = "the claim is" if claims == 1 else f"{wrong:,} of {claims:,} claims {'is' if wrong == 1 else 'are'}"
    return _explained(f"{summary} wrong", verdict)


def _shown_decimals(verdict: Verdict) -> int:
    printed = max(_decimals(check.unit) if check.unit else _EXTRA_DECIMALS for check in verdict.checks)
    return min(printed + _EXTRA_DECIMALS, _MAX_DECIMALS)


def _header(verdict: Verdict) -> list[str]:
    unit = " %" * verdict.checks[0].percent
    return [f"claimed{unit}", f"true{unit}", "difference", "verdict"]


def _cells(check: Check, decimals: int) -> list[str]:
    outcome = {"wrong": "WRONG", "equal": "ok", "rounded": "ok", "measured": "-"}.get(
        check.outcome, f"ok, {check.outcome}"
    )
    return [_claimed(check), fixed_text(check.true, decimals, grouped=True), _difference(check, decimals), outcome]


def _footer(verdict: Judged) -> list[str]:
    how = text.accuracy(verdict.method, verdict.accuracy, verdict.error)
    return [f"True values are {how}.", *text.notes(verdict.notes)]


def equities(table: Table, labels: Sequence[str], verdict: Verdict, true: Sequence[Fraction]) -> str:
    """Claimed, true and difference for each player."""
    checks, decimals = {check.seat: check for check in verdict.checks}, _shown_decimals(verdict)
    scale = 100 / table.pool if verdict.checks[0].percent else 1

    def row(seat: int) -> list[str]:
        start = [labels[seat], text.given(table.stacks[seat])]
        if seat in checks:
            return [*start, *_cells(checks[seat], decimals)]
        return [*start, "-", fixed_text(true[seat] * scale, decimals, grouped=True), "-", "no claim"]

    body = text.columns(["player", "chips", *_header(verdict)], map(row, range(len(labels))), left=(0, 5))
    return text.paragraphs(body, [icm.payouts(table), *_footer(verdict)], conclusion(verdict))


def labelled(
    title: str, labels: Sequence[str], verdict: Verdict, context: Sequence[str], every_row: bool = True
) -> str:
    """Claimed, true and difference for each claim about a showdown or a spot, or else for the furthest off."""
    checks, decimals = list(verdict.checks), _shown_decimals(verdict)
    if not every_row and len(checks) > _ROWS_SHOWN:
        checks = sorted(checks, key=lambda check: (check.agrees, -abs(check.difference)))[:_ROWS_SHOWN]
    body = text.columns(
        [title, *_header(verdict)], ([labels[c.seat], *_cells(c, decimals)] for c in checks), left=(0, 4)
    )
    more = [f"These are the furthest off of {len(verdict.checks):,}; --json lists all."] * (
        len(checks) < len(verdict.checks)
    )
    return text.paragraphs([body, *more], [*context, *_footer(verdict)], conclusion(verdict))


def audit_findings(spot: Spot, verdict: Audit, context: Sequence[str]) -> str:
    """Each seat's gain from a best response, and the hands that lose most."""
    return text.paragraphs(*audit.findings(spot, verdict), [*context, *_footer(verdict)])


def of_strategy(spot: Spot, verdict: Audit, context: Sequence[str]) -> str:
    """Those findings, and the verdict."""
    return text.paragraphs(audit_findings(spot, verdict, context), conclusion(verdict))


def of_range(verdict: RangeVerdict, context: Sequence[str]) -> str:
    """The hands that a claimed range misplays."""
    rows = [
        [each.hand, f"{float(each.played):.0%}", f"{each.difference:+,.6g}", f"{each.loss:,.6g}"]
        for each in verdict.mistakes
    ]
    count = f"the range misplays {len(rows):,} hand{'s' * (len(rows) > 1)}; --tolerance allows for small losses"
    return text.paragraphs(
        text.columns(["hand", "claimed all in", "push minus fold", "loses"], rows) if rows else "",
        [*context, f"The best range is {verdict.best}", *_footer(verdict)],
        _explained(count, verdict) if rows else "AGREES: no hand loses more than the tolerance.",
    )


def as_json(verdict: Judged) -> dict[str, Any]:
    """The verdict for `--json`. Seats count from 1, as they do in messages."""

    def number(value: Fraction) -> Fraction | float:
        return value if verdict.accuracy == "exact" else float(value)

    def check_json(check: Check) -> dict[str, Any]:
        return {
            "seat": check.seat + 1,
            "claimed": _claimed(check).replace(",", ""),
            "true": number(check.true),
            "difference": number(check.difference),
            "percent": check.percent,
            "outcome": check.outcome,
        } | ({"hand": check.hand} if check.hand else {})

    findings: dict[str, Any]
    if isinstance(verdict, Verdict):
        findings = {"checks": list(map(check_json, verdict.checks)), "surplus": verdict.surplus or 0}
        findings |= {} if verdict.audit is None else {"audit": as_json(verdict.audit)}
    elif isinstance(verdict, Audit):
        findings = audit.as_json(verdict)
    else:
        findings = {"mistakes": list(map(vars, verdict.mistakes)), "best": verdict.best}
    return {
        "agrees": verdict.agrees,
        **findings,
        "causes": [vars(cause) for cause in verdict.causes],
        "notes": verdict.notes,
        "method": verdict.method,
        "accuracy": verdict.accuracy,
        "error": verdict.error or 0,
    }


def item_line(item: Item) -> str:
    """One case of a batch."""
    if item.verdict is None:
        return f"{item.name}: BAD INPUT: {item.error}"
    causes = ", ".join(cause.name for cause in item.verdict.causes)
    return f"{item.name}: {conclusion(item.verdict)[0]}" + f" Reproduced by {causes}." * bool(causes)


def item_json(item: Item) -> dict[str, Any]:
    """One case of a batch for `--json`."""
    return {"name": item.name} | ({"rejected": item.error} if item.verdict is None else as_json(item.verdict))


def _context(shown: InUnit, whole_hand: bool) -> list[str]:
    spot = shown.spot
    described = [*pushfold.describe_table(spot), *pushfold.locks_of(spot)] if whole_hand else pushfold.describe(spot)
    return [*described, f"Values are {spot.model_title} in {shown.title}."]


def readable(judged: Judgement) -> str:
    verdict = judged.verdict
    context = _context(judged.decision, False) if judged.decision else []
    if isinstance(verdict, RangeVerdict):
        return of_range(verdict, context)
    if isinstance(verdict, Audit):
        assert judged.audited
        return of_strategy(judged.audited.spot, verdict, _context(judged.audited, True))
    if judged.matchup:
        return labelled("range", showdown.labels(judged.matchup), verdict, showdown.context(judged.matchup))
    if judged.table and judged.equities:
        return equities(
            judged.table, text.labels(judged.table.names, len(judged.table.stacks)), verdict, judged.equities
        )
    audited = ""
    if verdict.audit is not None and judged.audited:
        audited = audit_findings(judged.audited.spot, verdict.audit, _context(judged.audited, True))
    context += [icm.payouts(judged.table)] if judged.table else []
    return text.paragraphs(audited, labelled(judged.heading, judged.labels, verdict, context, not judged.abridged))
