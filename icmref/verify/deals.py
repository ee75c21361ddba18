"""Deals: shares of the pool in whole units that add up, and the judging of a proposed one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from icmref.model.answer import Answer
from icmref.model.numbers import Number, amount
from icmref.model.table import Table
from icmref.support.errors import InputError
from icmref.verify.claims import parse_claims
from icmref.verify.equities import judge_table, quick_truth
from icmref.verify.verdict import Verdict

CENT = Fraction(1, 100)


def shared(table: Table, keep: object) -> Table:
    """The table without the money that is kept to play for, which comes from first prize."""
    kept = amount(0 if keep is None else keep, "keep")
    if kept > table.prizes[0]:
        raise InputError("keep is more than the first prize, which it is taken from")
    return replace(table, payouts=(table.payouts[0] - kept, *table.payouts[1:]))


def parse_unit(table: Table, unit: object) -> Fraction:
    """The smallest amount that is paid, which must divide what is shared."""
    size = CENT if unit is None else amount(unit, "the unit")
    if not size or table.pool % size:
        raise InputError(f"the {float(table.pool):,.12g} to share is not a whole number of units; choose a finer unit")
    return size


def apportion(table: Table, values: Sequence[Fraction], unit: Fraction) -> list[Fraction]:
    """Amounts in proportion to the values that sum exactly to the pool, each within one unit of its share.

    Spare units go to the largest remainders, then to the larger stack, then to the earlier seat.
    """
    total = sum(values, Fraction(0))
    parts = [divmod(value * table.pool / total if total else value, unit) for value in values]
    spare = int(table.pool / unit) - sum(whole for whole, _ in parts)
    lucky = set(sorted(range(len(parts)), key=lambda seat: (-parts[seat][1], -table.stacks[seat]))[:spare])
    return [(whole + (seat in lucky)) * unit for seat, (whole, _) in enumerate(parts)]


def chip_chop(table: Table) -> list[Fraction]:
    """Each live player takes the lowest prize that they can still get, and shares the rest by chips."""
    live, chips = len(table.live), sum(table.live)
    least, busted = min(table.prizes[:live]), table.prizes[live:]
    rest = sum(table.prizes[:live]) - least * live
    return [least + rest * stack / chips if stack else sum(busted, Fraction(0)) / len(busted) for stack in table.stacks]


def icm_amounts(table: Table, unit: Fraction) -> Answer[list[Fraction]]:
    """The ICM deal. Its accuracy and error are those of the equities before rounding."""
    truth = quick_truth(table)
    return Answer(apportion(table, truth.values, unit), truth.method, truth.accuracy, truth.error)


def judge_deal(table: Table, claim: object, tolerance: object, exact: bool = False) -> tuple[Verdict, list[Fraction]]:
    """Proposed amounts beside ICM. Beyond each agreeing, they must sum exactly to the pool."""
    claims = parse_claims(claim, len(table.stacks), "players", False)
    if len(claims) < len(table.stacks) or claims[0].percent:
        raise InputError("a deal needs an amount of money for every player")
    verdict, true = judge_table(table, claim, False, tolerance, exact)
    return replace(verdict, surplus=sum(each.value for each in claims.values()) - table.pool), true


def deal(
    stacks: Iterable[Number],
    payouts: Iterable[Number],
    claim: Iterable[Number],
    *,
    keep: Number = 0,
    tolerance: Number | None = None,
) -> Verdict:
    """Judge a proposed ICM deal. The verdict's `surplus` is what it pays beyond the money that is shared.

    >>> deal([1, 1, 1], [50, 30, 20], ["33.34", "33.34", "33.34"]).surplus
    Fraction(1, 50)
    """
    return judge_deal(shared(Table.parse(stacks, payouts), keep), claim, tolerance)[0]


def deal_amounts(
    stacks: Iterable[Number], payouts: Iterable[Number], *, keep: Number = 0, unit: Number | None = None
) -> Answer[list[Fraction]]:
    """An ICM deal in whole units (by default cents), which sums exactly to the pool less `keep`.

    >>> [str(each) for each in deal_amounts([1, 1, 1], [50, 30, 20], unit=1).values]
    ['34', '33', '33']
    """
    table = shared(Table.parse(stacks, payouts), keep)
    return icm_amounts(table, parse_unit(table, unit))
