"""Judge claimed ICM equities."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from icmref.compare.best_known import exact_icm, quick_icm
from icmref.engine.arrays import floats
from icmref.model.answer import Answer
from icmref.model.claim import Claim
from icmref.model.table import Table
from icmref.support.errors import InputError, UnsupportedError
from icmref.verify import diagnosis
from icmref.verify.case import Case, Judgement
from icmref.verify.claims import as_arrays, parse_claims, parse_tolerance, remarks
from icmref.verify.verdict import Check, Verdict, judge

# The reference gives the truth when it takes under about a second. Beyond that it is asked only if the engine's
# answer leaves a claim unresolved.
_QUICK_EFFORT = 1_000_000_000
# Claims that are finer than this are not amounts to pay.
_COIN = Fraction(1, 100)

Truth = Answer[list[Fraction]]


def _checks(table: Table, truth: Truth, claims: Mapping[int, Claim], tolerance: Fraction | None) -> Iterator[Check]:
    absolute, relative = Fraction(truth.error), Fraction(truth.relative_error or 0)
    for seat, claim in claims.items():
        true = truth.values[seat]
        error = true * relative if relative else absolute
        if claim.percent:
            true, error = true * 100 / table.pool, error * 100 / table.pool
        yield Check(seat, claim.value, true, claim.unit, claim.percent, judge(claim, true, error, tolerance))


def judge_table(
    table: Table, claim: object, percent: bool, tolerance: object, exact: bool = False
) -> tuple[Verdict, list[Fraction]]:
    """`icm` for a table that is already parsed, with every seat's true equity in money."""
    claims, margin = parse_claims(claim, len(table.stacks), "players", percent), parse_tolerance(tolerance)
    if not table.pool and next(iter(claims.values())).percent:
        raise InputError("the claims are percent of the pool, and the pool is zero")
    truth = exact_icm(table) if exact else quick_icm(table)
    checks = tuple(_checks(table, truth, claims, margin))
    if any(check.outcome == "unresolved" for check in checks):
        with suppress(UnsupportedError):
            truth = exact_icm(table)
            checks = tuple(_checks(table, truth, claims, margin))
    causes, notes = [], [*table.notes(), *remarks(checks, len(table.stacks), "players")]
    whole = len(checks) == len(table.stacks) and not checks[0].percent and all(check.agrees for check in checks)
    if whole and all(check.unit >= _COIN for check in checks) and (over := sum(c.claimed for c in checks) - table.pool):
        notes.append(f"as a deal, the claims do not add up: they miss the pool by {float(over):+,.10g}")
    if not all(check.agrees for check in checks):
        true, claimed = floats(truth.values), as_arrays(claims, margin)
        # A claim that only exact arithmetic tells from the truth would fit every harmless imitation as well.
        if not claimed.fit(true * (100 / float(table.pool) if claimed.percent else 1)):
            causes = list(diagnosis.causes(table, true, claimed))
            total = Fraction(100) if claimed.percent else table.pool
            if not causes:
                notes += diagnosis.symptoms(checks, total if len(checks) == len(table.stacks) else None)
    return Verdict(checks, tuple(causes), tuple(notes), truth.method, truth.accuracy, truth.error), truth.values


def judge_equities(case: Case) -> Judgement:
    sheet = case.subject()
    table = sheet.table()
    claims = sheet.claims if sheet.claims and case.claim is None else case.listed_claims(table.payouts_with_bounties)
    verdict, true = judge_table(table, claims, case.in_percent, case.margin(claims), case.exact)
    return Judgement(verdict, table=table, equities=true)
