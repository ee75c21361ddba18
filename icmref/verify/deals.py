"""Judge a proposed deal: each amount beside the player's equity, and their sum beside the money that is shared."""

from dataclasses import replace
from fractions import Fraction

from icmref.compare.deals import shared
from icmref.support.errors import InputError
from icmref.verify.case import Case, Judgement
from icmref.verify.claims import are_percent, parse_claims
from icmref.verify.equities import judge_table
from icmref.verify.verdict import Verdict


def judge_deal(case: Case) -> Judgement:
    """Judge the amounts of a deal, in seat order. They must sum exactly to what is shared."""
    table = shared(case.table(), case.number(case.keep, "keep"))
    claims = parse_claims(case.listed_claims(table.payouts_with_bounties), len(table.stacks), "players", case.percent)
    if len(claims) < len(table.stacks) or are_percent(claims):
        raise InputError("a deal needs an amount of money for every player")
    printed_units = {seat: claim.unit for seat, claim in claims.items()}
    if coin := case.number(case.coin, "the unit"):
        # The amounts were rounded to this coin, whatever digits they are printed with.
        claims = {seat: replace(claim, unit=coin, digits=1, decimals=0) for seat, claim in claims.items()}
    judged = judge_table(case, table, claims, adds_up=True)
    assert isinstance(judged.verdict, Verdict)
    checks = tuple(replace(check, unit=printed_units[check.seat]) for check in judged.verdict.checks)
    surplus = sum((claim.value for claim in claims.values()), Fraction(0)) - table.pool
    return replace(judged, verdict=replace(judged.verdict, checks=checks, surplus=surplus))
