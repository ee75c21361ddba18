"""Judge claimed ICM equities."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from icmref.engine import equity
from icmref.engine.arrays import floats
from icmref.model.answer import Answer
from icmref.model.claim import Claim
from icmref.model.errors import InputError, UnsupportedError
from icmref.model.numbers import Number, amount, listed
from icmref.model.table import Table, ZeroStacks
from icmref.reference import exact, subsets
from icmref.verify import diagnosis
from icmref.verify.verdict import REMARKS, Check, Verdict, judge

# The reference gives the truth when it takes under about a second. Beyond that it is asked only if the engine's
# answer leaves a claim unresolved.
_QUICK_EFFORT = 1_000_000_000
_SEATS_NAMED = 6

Truth = Answer[list[Fraction]]


def _parse_claims(table: Table, claim: object, percent: bool) -> dict[int, Claim]:
    values = listed(claim, "claim")
    if len(values) > len(table.stacks):
        raise InputError(f"there are {len(values):,} claims for {len(table.stacks):,} players")
    claims = {
        seat: Claim.parse(value, f"claim {seat + 1}", percent) for seat, value in enumerate(values) if value is not None
    }
    if not claims:
        raise InputError("there are no claims")
    if len({claim.percent for claim in claims.values()}) > 1:
        raise InputError("some claims have a percent sign and some do not; give them all in one unit")
    if not table.pool and next(iter(claims.values())).percent:
        raise InputError("the claims are percent of the pool, and the pool is zero")
    return claims


def _exact_truth(table: Table) -> Truth:
    return Answer(exact.table_equities(table), "subsets", "exact")


def _quick_truth(table: Table) -> Truth:
    if exact.effort(table.live, subsets.paid_places(table)) <= _QUICK_EFFORT:
        return _exact_truth(table)
    stacks, payouts = floats(table.stacks), floats(table.payouts)
    found = equity.answer(stacks, payouts, table.zero_stacks, compiled=False)
    values = [Fraction(value) for value in found.values.tolist()]
    return Answer(values, found.method, found.accuracy, found.error, found.relative_error)


def _checks(table: Table, truth: Truth, claims: Mapping[int, Claim], tolerance: Fraction | None) -> Iterator[Check]:
    absolute, relative = Fraction(truth.error), Fraction(truth.relative_error or 0)
    for seat, claim in claims.items():
        true = truth.values[seat]
        error = true * relative if relative else absolute
        if claim.percent:
            true, error = true * 100 / table.pool, error * 100 / table.pool
        yield Check(seat, claim.value, true, claim.unit, claim.percent, judge(claim, true, error, tolerance))


def _remarks(checks: Sequence[Check], players: int) -> Iterator[str]:
    for outcome, remark in REMARKS.items():
        if seats := [str(check.seat + 1) for check in checks if check.outcome == outcome]:
            more = f" and {len(seats) - _SEATS_NAMED:,} more" if len(seats) > _SEATS_NAMED else ""
            named = ", ".join(seats[:_SEATS_NAMED]) + more
            yield f"claim {named} is {remark}" if len(seats) == 1 else f"claims {named} are {remark}"
    if coarse := [check for check in checks if check.outcome not in ("equal", "wrong") and check.unit > check.true]:
        yield f"claim {coarse[0].seat + 1} says little: its last digit is worth more than the true value"
    if len(checks) < players:
        yield f"{players - len(checks):,} of {players:,} players had no claim to check"


def judge_table(table: Table, claim: object, percent: bool, tolerance: object) -> tuple[Verdict, list[Fraction]]:
    """`icm` for a table that is already parsed, with every seat's true equity in money."""
    claims = _parse_claims(table, claim, percent)
    margin = None if tolerance is None else amount(tolerance, "the tolerance")
    truth = _quick_truth(table)
    checks = tuple(_checks(table, truth, claims, margin))
    if any(check.outcome == "unresolved" for check in checks):
        with suppress(UnsupportedError):
            truth = _exact_truth(table)
            checks = tuple(_checks(table, truth, claims, margin))
    causes, notes = [], [*table.notes(), *_remarks(checks, len(table.stacks))]
    if not all(check.agrees for check in checks):
        true, claimed = floats(truth.values), diagnosis.claimed(claims, margin)
        # A claim that only exact arithmetic tells from the truth would fit every harmless imitation as well.
        if not claimed.fit(true * (100 / float(table.pool) if claimed.percent else 1)):
            causes = list(diagnosis.causes(table, true, claimed))
            total = Fraction(100) if claimed.percent else table.pool
            if not causes:
                notes += diagnosis.symptoms(checks, total if len(checks) == len(table.stacks) else None)
    return Verdict(checks, tuple(causes), tuple(notes), truth.method, truth.accuracy, truth.error), truth.values


def icm(
    stacks: Iterable[Number],
    payouts: Iterable[Number],
    claim: Iterable[Number | None],
    *,
    percent: bool = False,
    tolerance: Number | None = None,
    zero_stacks: ZeroStacks = "busted",
) -> Verdict:
    """Judge claimed equities, given in seat order, at the precision that each was printed with.

    Pass claims as text to keep trailing zeros; None skips a seat. With `percent`, or a percent sign, they are percent
    of the pool. `tolerance` replaces the printed precision with an absolute margin in the claims' unit.

    >>> icm([2000, 2875, 4125], [65, 35], ["24.68"]).agrees
    True
    >>> [cause.name for cause in icm([5000, 3000, 2000], [50, 30, 20], ["50.0", "30.0", "20.0"]).causes]
    ['chip-share']
    """
    return judge_table(Table.parse(stacks, payouts, zero_stacks), claim, percent, tolerance)[0]
