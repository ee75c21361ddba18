"""Judge the equities, bubble factors and strategy that a HoldemResources export prints."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from icmref.compare.best_known import quick_icm
from icmref.engine import arrays
from icmref.engine.equities import bubble
from icmref.formats.sheet import Printed, Sheet
from icmref.model.claim import Claim
from icmref.model.units import in_unit
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote
from icmref.verify.case import Case, Judgement
from icmref.verify.claims import parse_tolerance
from icmref.verify.strategies import strategy
from icmref.verify.verdict import Audit, Check, Verdict, judge

# JSON drops trailing zeros, so these are the precisions that HRC is known to print.
_EQUITY_UNIT, _FACTOR_UNIT = Fraction(1, 10**5), Fraction(1, 10**3)


def _claim(value: object, place: str, unit: Fraction) -> Claim:
    claim = Claim.parse(value, place)
    return replace(claim, unit=min(claim.unit, unit))


def _shape_notes(printed: Printed, seats: int) -> Iterator[str]:
    rows = printed.bubble_factors
    if printed.damage:
        raise InputError(printed.damage)
    if len(printed.equities) not in (0, seats) or (rows and {len(rows), *map(len, rows)} != {seats}):
        raise InputError(f"equity.json does not have one entry for each of the {seats} seats")
    if printed.model not in ("icm", "mtticm", "chipev"):
        raise UnsupportedError(
            f"the equity model {quote(printed.model)} cannot be verified; icm, mtticm and chipev can"
        )
    if not (printed.equities or rows or printed.strategy):
        why = "".join(f"; not checked: {what}" for what in printed.unchecked)
        raise InputError(
            f"the export has no preHandEquity, bubbleFactors or strategy, so there is nothing to verify{why}"
        )
    yield from (f"not checked: {what}" for what in printed.unchecked)


def _audit(sheet: Sheet, printed: Printed, margin: Fraction | None) -> Audit:
    """A tolerance is in percent of the table's equity, as the export's figures are, and can only widen the default."""
    audit = strategy(sheet.as_spot(), printed.strategy)
    return replace(audit, tolerance=max(audit.tolerance, float((margin or 0) / 100 * sum(audit.equities))))


def _judge_export(sheet: Sheet, printed: Printed, tolerance: object) -> tuple[Verdict | Audit, list[str]]:
    """The verdict, and what each of its checks is of. A multi-table export is judged only by a tolerance."""
    seats, margin = len(sheet.stacks), parse_tolerance(tolerance)
    notes = list(_shape_notes(printed, seats))
    audit = _audit(sheet, printed, margin) if printed.strategy else None
    if audit is not None and not (printed.equities or printed.bubble_factors):
        return replace(audit, notes=(*audit.notes, *notes)), []
    table = (replace(sheet, payouts=[Fraction(1)]) if printed.model == "chipev" else sheet).table()
    truth = quick_icm(table)
    at_table = sum(truth.values[:seats], Fraction(0))
    if not at_table:
        raise InputError("no place pays anything")
    # Each figure's label, claim, true value and error.
    error = Fraction(truth.error) * (seats + 1) * 100 / at_table
    figures = [
        (
            f"equity {seat + 1}, %",
            _claim(value, "preHandEquity", _EQUITY_UNIT),
            truth.values[seat] * 100 / at_table,
            error,
        )
        for seat, value in enumerate(printed.equities)
    ]
    factors = bubble.of_table(table, range(seats)) if printed.bubble_factors else arrays.floats([])
    for row, values in enumerate(printed.bubble_factors):
        for column, value in enumerate(values):
            label, factor = f"bubble factor {row + 1} vs {column + 1}", float(factors[row, column])
            if factor == factor:
                claim = _claim(value, label, _FACTOR_UNIT)
                figures.append((label, claim, Fraction(factor), Fraction(bubble.RESOLUTION * max(1, abs(factor)))))
            elif row != column:
                notes.append(f"not checked: {label}, where there is too little to gain")
    approximate = printed.model == "mtticm" and margin is None
    checks = tuple(
        Check(
            at, claim.value, true, claim.unit, False, "measured" if approximate else judge(claim, true, error, margin)
        )
        for at, (_, claim, true, error) in enumerate(figures)
    )
    count = len(printed.equities)
    for name, part in (("equities, in points of percent", checks[:count]), ("bubble factors", checks[count:])):
        if printed.model == "mtticm" and part:
            furthest = float(max(abs(check.difference) for check in part))
            notes.append(f"HRC approximates the other tables; it is off by as much as {furthest:.4g} in {name}")
    notes += ["bubble factors are the engine's, to six digits"] * bool(printed.bubble_factors)
    verdict = Verdict(checks, (), (*table.notes(), *notes), truth.method, truth.accuracy, truth.error, audit=audit)
    return verdict, [label for label, *_ in figures]


def judge_export(case: Case) -> Judgement:
    sheet = case.subject()
    assert sheet.printed
    if case.exact:
        raise InputError("--exact goes with an export only if that holds a heads-up strategy")
    verdict, labels = _judge_export(sheet, sheet.printed, case.margin())
    audited = in_unit(sheet.as_spot(), None) if sheet.printed.strategy else None
    table = sheet.table() if sheet.payouts else None
    return Judgement(verdict, table=table, audited=audited, heading="figure", labels=labels)
