"""The report of `icmref verify` on an export whose nodes have values. It opens with the verdict, since it is long."""

from dataclasses import replace

from icmref.model.spot import Spot
from icmref.report import audit, checks, conclusion, nodes, text
from icmref.report.spot import describe_table
from icmref.support.wording import counted
from icmref.verify.case import Judgement
from icmref.verify.verdict import Audit, Verdict

_LEAKS_SHOWN = 3


def _figures(judged: Judgement, verdict: Verdict) -> list[str]:
    """A line on the equities and the bubble factors, and a row for each that is wrong."""
    if not verdict.checks:
        return []
    wrong = [at for at, check in enumerate(verdict.checks) if check.outcome == "wrong"]
    matching = sum(check.agrees for check in verdict.checks)
    how = text.accuracy(verdict.method, verdict.accuracy, verdict.error)
    line = f"Equities and bubble factors: {matching:,} of {len(verdict.checks):,} match. True values are {how}."
    only_wrong = replace(verdict, checks=tuple(verdict.checks[at] for at in wrong))
    labels = [judged.labels[at] for at in wrong]
    return [line, *checks.labelled(judged.heading, labels, only_wrong, abridged=True)]


def _strategy(spot: Spot, unit: str, found: Audit) -> str:
    how = text.accuracy(found.method, found.accuracy, found.error)
    heading = f"The strategy, under {spot.model_title} in {unit}. Its figures are {how}."
    return text.paragraphs([heading, audit.seats(spot, found)], audit.leaks(spot, found, _LEAKS_SHOWN))


def context(judged: Judgement, verdict: Verdict) -> list[str]:
    """Lines for the table as it was understood, and each note once."""
    lines = []
    if judged.audited:
        spot = judged.audited.spot
        lines = describe_table(replace(spot, other_stacks=(), bounties=spot.bounties[: len(spot.stacks)]))
        if spot.other_stacks:
            lines.append(f"Other tables: {counted(len(spot.other_stacks), 'player')}.")
    of_the_audit = () if verdict.audit is None else verdict.audit.notes
    return [*lines, *text.notes(dict.fromkeys((*of_the_audit, *verdict.notes)))]


def readable(judged: Judgement, verdict: Verdict) -> str:
    """The whole report."""
    strategy = ""
    if judged.audited and verdict.audit is not None:
        strategy = _strategy(judged.audited.spot, judged.audited.title, verdict.audit)
    return text.paragraphs(
        conclusion.lines(verdict),
        nodes.findings(verdict.nodes),
        _figures(judged, verdict),
        strategy,
        context(judged, verdict),
    )
