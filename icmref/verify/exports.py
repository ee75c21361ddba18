"""Judge the equities, the bubble factors and the strategy that a HoldemResources export prints."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from icmref.compare.best_known import quick_icm
from icmref.formats.sheet import Printed
from icmref.model.claim import Claim, Unjudged
from icmref.model.exported import ExportedTree
from icmref.model.table import Table
from icmref.model.units import in_unit
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote
from icmref.verify import matrices
from icmref.verify.case import Case, Judgement
from icmref.verify.figures import judge_figures, with_notes
from icmref.verify.precision import Rule
from icmref.verify.question import Question, Truth
from icmref.verify.verdict import Verdict

_CHIP_MODEL = "chipev"
_MULTI_TABLE_MODEL = "mtticm"
_MODELS = ("icm", _MULTI_TABLE_MODEL, _CHIP_MODEL)
# JSON drops trailing zeros, so these are the decimals that HRC is known to print.
_EQUITY_DECIMALS = 5
_FACTOR_DECIMALS = 3
# HRC approximates a multi-table field. Each allowance is several times the worst gap in the real exports of
# docs/published.md.
EQUITY_ALLOWANCE = Fraction(2, 1000)
FACTOR_ALLOWANCE = Fraction(2, 1000)


_IN_NODES = "that are the EVs in its nodes"


class _Part(NamedTuple):
    """The verdict on one kind of figure, with what the kind is called, and a label for each check."""

    title: str
    verdict: Verdict
    labels: Sequence[str]


def _claims(values: Sequence[object], place: str, decimals: int) -> dict[int, Claim]:
    return {at: Claim.parse(value, place).with_decimals(decimals) for at, value in enumerate(values)}


def _check_shape(printed: Printed, seats: int) -> None:
    rows = printed.bubble_factors
    if len(printed.equities) not in (0, seats) or (rows and {len(rows), *map(len, rows)} != {seats}):
        raise InputError(f"equity.json does not have one entry for each of the {seats} seats")
    if printed.model not in _MODELS:
        raise UnsupportedError(
            f"the equity model {quote(printed.model)} cannot be verified; icm, mtticm and chipev can"
        )


def _table_shares(table: Table, seats: int) -> Truth:
    """Each seat's equity in percent of what the seats at this table are worth together."""
    found = quick_icm(table)
    at_table = sum(found.values[:seats], Fraction(0))
    if not at_table:
        raise InputError("no place pays anything")
    values = {seat: found.values[seat] * 100 / at_table for seat in range(seats)}
    # A share carries the error of its own equity, and that of each in the total.
    error = Fraction(found.error) * (seats + 1) * 100 / at_table
    return Truth(values, dict.fromkeys(values, error), found.method, found.accuracy, found.error)


def _of_equities(table: Table, seats: int, printed: Printed, margin: Fraction | None) -> _Part:
    shares = _table_shares(table, seats)
    question = Question(
        _claims(printed.equities, "preHandEquity", _EQUITY_DECIMALS),
        seats,
        Rule(Fraction(100), Fraction(100, seats), margin),
        [lambda wanted: shares],
        lambda seat: f"equity {seat + 1}",
        may_be_reordered=True,
    )
    verdict, _ = judge_figures(question)
    return _Part("equities, in points of percent", verdict, [f"equity {seat + 1}, %" for seat in question.claims])


def _of_factors(table: Table, seats: int, printed: Printed, margin: Fraction | None) -> _Part:
    entries = [entry for row in printed.bubble_factors for entry in row]
    claims = _claims(entries, "bubbleFactors", _FACTOR_DECIMALS)
    by_the_engine = matrices.engine_factors(table, seats)
    verdict, labels = matrices.judge_factors(table, seats, claims, margin, [lambda wanted: by_the_engine])
    verdict = with_notes(verdict, after=["bubble factors are the engine's, to six digits"])
    return _Part("bubble factors", verdict, [f"bubble factor {label}" for label in labels])


def _of_figures(table: Table, seats: int, printed: Printed, margin: Fraction | None) -> tuple[Verdict, list[str]]:
    """The verdict on the equities and the bubble factors, and what each of its checks is of."""
    is_approximate = printed.model == _MULTI_TABLE_MODEL
    by_allowance = is_approximate and margin is None
    parts = []
    if printed.equities:
        parts.append(_of_equities(table, seats, printed, EQUITY_ALLOWANCE if by_allowance else margin))
    if printed.bubble_factors:
        parts.append(_of_factors(table, seats, printed, FACTOR_ALLOWANCE if by_allowance else margin))

    notes = list(table.notes())
    for part in parts:
        notes += part.verdict.notes
        if is_approximate and part.verdict.checks:
            furthest = float(max(abs(check.difference) for check in part.verdict.checks))
            notes.append(f"HRC approximates the other tables; it is off by as much as {furthest:.4g} in {part.title}")
    if by_allowance:
        allowed = f"{float(EQUITY_ALLOWANCE)} points in an equity and {float(FACTOR_ALLOWANCE)} in a bubble factor"
        notes.append(f"a multi-table export is allowed {allowed}; --tolerance replaces both")
    checks = [check for part in parts for check in part.verdict.checks]
    wrong_parts = [part.verdict for part in parts if part.verdict.status == "disagrees"]
    verdict = replace(
        parts[0].verdict,
        checks=tuple(replace(check, seat=at) for at, check in enumerate(checks)),
        causes=wrong_parts[0].causes if len(wrong_parts) == 1 else (),
        notes=tuple(notes),
        unjudged=tuple(each for part in parts for each in part.verdict.unjudged),
    )
    return verdict, [label for part in parts for label in part.labels]


def all_unjudged(printed: Printed) -> list[Unjudged]:
    """What the export claims, for a verdict that is about something else."""
    factors = sum(len(row) - 1 for row in printed.bubble_factors)
    figures = len(printed.equities) + factors
    in_figures = [Unjudged(figures, "that are the export's own equities and bubble factors")] if figures else []
    in_nodes = printed.count_in_nodes()
    return [*in_figures, *printed.unread, *([Unjudged(in_nodes, _IN_NODES)] if in_nodes else [])]


def has_a_strategy(printed: Printed) -> bool:
    """Whether the export's nodes make a tree that can be audited."""
    return printed.tree is not None and printed.tree().spot is not None


def judge_export(case: Case) -> Judgement:
    """Judge all that the export prints and that can be computed. With no figures, the verdict is its audit."""
    sheet = case.subject()
    printed = sheet.printed
    assert printed
    if case.exact:
        raise InputError("--exact goes with an export only if that holds a heads-up strategy")
    seats = len(sheet.stacks)
    _check_shape(printed, seats)
    margin = case.margin(False)
    labels: list[str] = []
    figures = None
    if printed.equities or printed.bubble_factors:
        table = (replace(sheet, payouts=[Fraction(1)]) if printed.model == _CHIP_MODEL else sheet).table()
        figures, labels = _of_figures(table, seats, printed, margin)
    tree = printed.tree() if printed.tree else ExportedTree((), None)
    from icmref.verify import export_trees

    verdict = export_trees.judged(case, tree, figures, printed.has_known_unit)
    notes = [f"not checked: the strategies and EVs in its nodes ({tree.why_not})"] if tree.why_not else []
    notes += printed.notes
    if verdict is None:
        reasons = [*notes, *(f"not checked: {each.count:,} {each.what}" for each in printed.unread)]
        nothing = "the export has no preHandEquity, bubbleFactors or strategy, so there is nothing to verify"
        raise InputError("; ".join([nothing, *reasons]))
    return Judgement(
        replace(verdict, notes=(*verdict.notes, *notes), unjudged=(*verdict.unjudged, *printed.unread)),
        table=sheet.table() if sheet.payouts else None,
        audited=in_unit(tree.spot, None) if tree.spot else None,
        heading="figure",
        labels=labels,
    )
