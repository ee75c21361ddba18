"""Deals: shares of the pool in whole units that add up, and the judging of a proposed one."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from icmref.compare.deals import shared
from icmref.model.numbers import Number
from icmref.model.table import Table
from icmref.support.errors import InputError
from icmref.verify.claims import parse_claims
from icmref.verify.equities import judge_table
from icmref.verify.verdict import Verdict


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
