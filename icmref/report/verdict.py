"""The report of `icmref verify`: each claim beside the truth, the question as it was understood, and the verdict."""

from icmref.model.table import Table
from icmref.model.tree import PUSH
from icmref.model.units import InUnit
from icmref.report import audit, checks, conclusion, export, icm, showdown, text
from icmref.report.conclusion import Judged
from icmref.report.spot import describe, describe_table, locks_of
from icmref.report.view import values_are
from icmref.verify.case import Judgement
from icmref.verify.question import Truth
from icmref.verify.verdict import Audit, RangeVerdict, Verdict


def _footer(verdict: Judged, model: str | None = None) -> list[str]:
    how = text.accuracy(verdict.method, verdict.accuracy, verdict.error)
    under = f"The model is {model}." if model else ""
    return [f"{under} True values are {how}.".strip(), *text.notes(verdict.notes)]


def _of_players(table: Table, truth: Truth, verdict: Verdict) -> str:
    """A row for each player, claimed or not."""
    by_seat = {check.seat: check for check in verdict.checks}
    decimals = checks.decimals_beside(verdict.checks)
    rows = []
    for seat, label in enumerate(text.labels(table.names, len(table.stacks))):
        if seat in by_seat:
            cells = checks.cells(by_seat[seat], decimals)
        elif seat in truth.values:
            true = text.to_decimals(truth.values[seat], text.supported_decimals(truth.errors[seat], decimals))
            cells = ["-", true, "-", "no claim"]
        else:
            cells = ["-", "-", "-", "no claim"]
        rows.append([label, text.given(table.stacks[seat]), *cells])
    return text.columns(["player", "chips", *checks.header(verdict.checks)], rows, left=(0, 5))


def _values_line(shown: InUnit) -> str:
    return f"{values_are(shown.spot, shown.title)}."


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
        body = checks.labelled("range", [ranges[check.seat] for check in verdict.checks], verdict, abridged=False)
        context += showdown.context(judged.matchup)
    elif judged.table and judged.truth:
        body = _of_players(judged.table, judged.truth, verdict)
    else:
        labels = judged.labels or [str(check.seat + 1) for check in verdict.checks]
        body = checks.labelled(judged.heading, labels, verdict, judged.abridged)
    if judged.decision:
        context += [*describe(judged.decision.spot), _values_line(judged.decision)]
    if judged.table:
        context.append(icm.payouts(judged.table))
    audited = _of_audit(judged.audited, verdict.audit) if judged.audited and verdict.audit is not None else ""
    return text.paragraphs(audited, body, [*context, *_footer(verdict, judged.model)])


def readable(judged: Judgement) -> str:
    """The whole report."""
    verdict = judged.verdict
    if isinstance(verdict, Verdict) and conclusion.has_valued_nodes(verdict):
        return export.readable(judged, verdict)
    if isinstance(verdict, Audit):
        assert judged.audited
        findings = _of_audit(judged.audited, verdict)
    elif isinstance(verdict, RangeVerdict):
        assert judged.decision
        findings = _of_range(judged.decision, verdict)
    else:
        assert isinstance(verdict, Verdict)  # Played hands are reported as they are judged.
        findings = _of_numbers(judged, verdict)
    return text.paragraphs(findings, conclusion.lines(verdict))
