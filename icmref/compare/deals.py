"""Deals: shares of the pool in whole units that add up, by ICM, by a chip chop and by gambler's ruin."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from icmref import ruin
from icmref.budgeted.tables import proven_icm
from icmref.compare.best_known import as_fractions, quick_icm
from icmref.model.answer import Answer
from icmref.model.numbers import Number, amount
from icmref.model.ruin import Solution
from icmref.model.table import Table
from icmref.support.errors import InputError, UnsupportedError

CENT = Fraction(1, 100)


@dataclass(frozen=True)
class Deals:
    """One table's deals. `ruin` is how gambler's ruin was solved, or why it was not, and then `by_ruin` is None."""

    by_icm: Answer[list[Fraction]]
    by_chip_chop: list[Fraction]
    by_ruin: list[Fraction] | None
    ruin: Solution | str


def shared(table: Table, keep: object) -> Table:
    """The table without the money that is kept to play for, which comes from first prize."""
    kept = amount(0 if keep is None else keep, "keep")
    if kept > table.prizes[0]:
        raise InputError("keep is more than the first prize, which it is taken from")
    first, *others = table.payouts
    return replace(table, payouts=(first - kept, *others))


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
    shares = [value * table.pool / total for value in values] if total else values
    units = [share // unit for share in shares]
    spare = table.pool // unit - sum(units)
    in_turn = sorted(range(len(shares)), key=lambda seat: (-(shares[seat] % unit), -table.stacks[seat]))
    for seat in in_turn[:spare]:
        units[seat] += 1
    return [count * unit for count in units]


def chip_chop(table: Table) -> list[Fraction]:
    """Each live player takes the lowest prize that they can still get, and shares the rest by chips."""
    contested, last_prizes = table.prizes[: len(table.live)], table.prizes[len(table.live) :]
    least = min(contested)
    per_chip = (sum(contested) - least * len(contested)) / sum(table.live)
    of_a_bust = sum(last_prizes, Fraction(0)) / max(1, len(last_prizes))
    return [least + per_chip * stack if stack else of_a_bust for stack in table.stacks]


def icm_amounts(table: Table, unit: Fraction, by_reference: bool = False) -> Answer[list[Fraction]]:
    """The ICM deal. Its accuracy and error are those of the equities before rounding."""
    equities = as_fractions(proven_icm(table)) if by_reference else quick_icm(table)
    return Answer(apportion(table, equities.values, unit), equities.method, equities.accuracy, equities.error)


def every_deal(table: Table, unit: Fraction, ruin_options: Mapping[str, Any]) -> Deals:
    """The deal under each model. `ruin_options` are keywords of `ruin.solve`."""
    by_icm = icm_amounts(table, unit)
    by_chip_chop = apportion(table, chip_chop(table), unit)
    try:
        solution = ruin.solve(table.stacks, payouts=table.prizes, **ruin_options)
    except UnsupportedError as refusal:
        return Deals(by_icm, by_chip_chop, None, str(refusal))
    by_ruin = apportion(table, [Fraction(value) for value in solution.equities or ()], unit)
    return Deals(by_icm, by_chip_chop, by_ruin, solution)


def deal_amounts(
    stacks: Iterable[Number], payouts: Iterable[Number], *, keep: Number = 0, unit: Number | None = None
) -> Answer[list[Fraction]]:
    """An ICM deal in whole units (by default cents), which sums exactly to the pool less `keep`.

    >>> [str(each) for each in deal_amounts([1, 1, 1], [50, 30, 20], unit=1).values]
    ['34', '33', '33']
    """
    table = shared(Table.parse(stacks, payouts), keep)
    return icm_amounts(table, parse_unit(table, unit))
