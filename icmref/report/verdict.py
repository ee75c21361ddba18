"""The report of `icmref verify`: each claim beside the truth, the question as it was understood, and the verdict."""

import math
from collections.abc import Sequence
from fractions import Fraction

from icmref.model.table import Table
from icmref.model.tree import PUSH
from icmref.model.units import InUnit
from icmref.report import audit, conclusion, icm, nodes, showdown, text
from icmref.report.conclusion import Judged
from icmref.report.spot import describe, describe_table, locks_of
from icmref.support.wording import fixed_text, fraction_text
from icmref.verify.case import Judgement
from icmref.verify.question import Truth
from icmref.verify.verdict import Audit, Check, RangeVerdict, Verdict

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


def _wanted_decimals(checks: Sequence[Check]) -> int:
    printed = max(_decimals(check.unit) if check.unit else _EXTRA_DECIMALS for check in checks)
    return min(printed + _EXTRA_DECIMALS, _MAX_DECIMALS)


def _header(checks: Sequence[Check]) -> list[str]:
    unit = " %" if all(check.percent for check in checks) else ""
    return [f"claimed{unit}", f"true{unit}", "difference", "verdict"]


def _cells(check: Check, wanted_decimals: int) -> list[str]:
    decimals = text.supported_decimals(check.error, wanted_decimals)
    outcome = _OUTCOME_WORDS.get(check.outcome, f"ok, {check.outcome}")
    return [claimed_text(check), text.to_decimals(check.true, decimals), _difference(check, decimals), outcome]


def _footer(verdict: Judged, model: str | None = None) -> list[str]:
    how = text.accuracy(verdict.method, verdict.accuracy, verdict.error)
    under = f"The model is {model}." if model else ""
    return [f"{under} True values are {how}.".strip(), *text.notes(verdict.notes)]


def _of_players(table: Table, truth: Truth, verdict: Verdict) -> str:
    """A row for each player, claimed or not."""
    checks = {check.seat: check for check in verdict.checks}
    decimals = _wanted_decimals(verdict.checks)
    rows = []
    for seat, label in enumerate(text.labels(table.names, len(table.stacks))):
        if seat in checks:
            cells = _cells(checks[seat], decimals)
        elif seat in truth.values:
            true = text.to_decimals(truth.values[seat], text.supported_decimals(truth.errors[seat], decimals))
            cells = ["-", true, "-", "no claim"]
        else:
            cells = ["-", "-", "-", "no claim"]
        rows.append([label, text.given(table.stacks[seat]), *cells])
    return text.columns(["player", "chips", *_header(verdict.checks)], rows, left=(0, 5))


def _labelled(heading: str, labels: Sequence[str], verdict: Verdict, abridged: bool) -> list[str]:
    """A row for each check or, where they are many and may be abridged, for those that are furthest off."""
    if not verdict.checks:
        return []
    shown = list(zip(labels, verdict.checks, strict=True))
    remarks = []
    if abridged and len(shown) > _ROWS_SHOWN:
        remarks.append(f"These are the furthest off of {len(shown):,}; --json lists all.")
        shown.sort(key=lambda row: (row[1].outcome != "wrong", row[1].judged, -abs(row[1].difference)))
        shown = shown[:_ROWS_SHOWN]
    decimals = _wanted_decimals(verdict.checks)
    rows = [[label, *_cells(check, decimals)] for label, check in shown]
    return [text.columns([heading, *_header(verdict.checks)], rows, left=(0, 4)), *remarks]


def _values_line(shown: InUnit) -> str:
    return f"Values are {shown.spot.model_title} in {shown.title}."


def _of_audit(shown: InUnit, verdict: Audit) -> str:
    context = [*describe_table(shown.spot), *locks_of(shown.spot), _values_line(shown)]
    return text.paragraphs(*audit.findings(shown.spot, verdict), [*context, *_footer(verdict)])


def _of_range(shown: InUnit, verdict: RangeVerdict) -> str:
    rows = []
    for mistake in verdict.mistakes:
        difference = text.significant(mistake.difference, verdict.error)
        sign = "+" if mistake.difference > 0 else ""
        played = f"{float(mistake.played):.0%}"
        rows.append([mistake.hand, played, sign + difference, text.significant(mistake.loss, verdict.error)])
    claimed = "claimed all in" if verdict.action == PUSH else f"claimed {verdict.action}"
    difference = f"{verdict.action} minus {verdict.versus or 'the best other'}"
    mistakes = text.columns(["hand", claimed, difference, "loses"], rows) if rows else ""
    context = [*describe(shown.spot), _values_line(shown), f"The best range is {verdict.best}"]
    return text.paragraphs(mistakes, [*context, *_footer(verdict)])


def _of_numbers(judged: Judgement, verdict: Verdict) -> str:
    context = []
    body: str | list[str]
    if judged.matchup:
        ranges = showdown.labels(judged.matchup)
        body = _labelled("range", [ranges[check.seat] for check in verdict.checks], verdict, abridged=False)
        context += showdown.context(judged.matchup)
    elif judged.table and judged.truth:
        body = _of_players(judged.table, judged.truth, verdict)
    else:
        labels = judged.labels or [str(check.seat + 1) for check in verdict.checks]
        body = _labelled(judged.heading, labels, verdict, judged.abridged)
    if judged.decision:
        context += [*describe(judged.decision.spot), _values_line(judged.decision)]
    if judged.table:
        context.append(icm.payouts(judged.table))
    audited = _of_audit(judged.audited, verdict.audit) if judged.audited and verdict.audit is not None else ""
    return text.paragraphs(audited, body, [*context, *_footer(verdict, judged.model)], nodes.findings(verdict.nodes))


def readable(judged: Judgement) -> str:
    """The whole report."""
    verdict = judged.verdict
    if isinstance(verdict, Audit):
        assert judged.audited
        findings = _of_audit(judged.audited, verdict)
    elif isinstance(verdict, RangeVerdict):
        assert judged.decision
        findings = _of_range(judged.decision, verdict)
    else:
        findings = _of_numbers(judged, verdict)
    return text.paragraphs(findings, conclusion.lines(verdict))
