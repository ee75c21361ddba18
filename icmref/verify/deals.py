"""Deals: shares of the pool in whole units that add up, and the judging of a proposed one."""

from dataclasses import replace
from fractions import Fraction

from icmref.compare.deals import shared
from icmref.model.table import Table
from icmref.support.errors import InputError
from icmref.verify.case import Case, Judgement
from icmref.verify.claims import parse_claims
from icmref.verify.equities import judge_table
from icmref.verify.verdict import Verdict


def _judge_deal(table: Table, claim: object, tolerance: object, exact: bool = False) -> tuple[Verdict, list[Fraction]]:
    """Proposed amounts beside ICM. Beyond each agreeing, they must sum exactly to the pool."""
    claims = parse_claims(claim, len(table.stacks), "players", False)
    if len(claims) < len(table.stacks) or claims[0].percent:
        raise InputError("a deal needs an amount of money for every player")
    verdict, true = judge_table(table, claim, False, tolerance, exact)
    return replace(verdict, surplus=sum(each.value for each in claims.values()) - table.pool), true


def judge_deal(case: Case) -> Judgement:
    sheet = case.subject()
    table = shared(sheet.table(), case.number(case.keep, "keep"))
    claims = sheet.claims if sheet.claims and case.claim is None else case.listed_claims(table.payouts_with_bounties)
    verdict, true = _judge_deal(table, claims, case.margin(claims), case.exact)
    return Judgement(verdict, table=table, equities=true)
