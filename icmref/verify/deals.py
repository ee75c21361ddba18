"""Judge a proposed deal: each amount beside the player's equity, and their sum beside the money that is shared."""

from dataclasses import replace
from fractions import Fraction

from icmref.compare.deals import shared
from icmref.support.errors import InputError
from icmref.verify.case import Case, Judgement
from icmref.verify.claims import are_percent, parse_claims
from icmref.verify.equities import judge_table
from icmref.verify.verdict import Verdict


def _coin(case: Case) -> Fraction | None:
    """What the amounts must be multiples of, if that was given."""
    coin = case.number(case.coin, "the unit")
    if coin == 0:
        raise InputError("the unit of a deal is its smallest coin, which cannot be zero")
    return coin


def _in_whole_coins(verdict: Verdict, coin: Fraction) -> Verdict:
    """The verdict in which an amount is wrong if it cannot be paid in this coin."""
    unpayable = [check.seat for check in verdict.checks if check.claimed % coin]
    if not unpayable:
        return verdict
    checks = [replace(check, outcome="wrong") if check.seat in unpayable else check for check in verdict.checks]
    note = f"claim {unpayable[0] + 1} is no multiple of the deal's unit, {float(coin):,.10g}"
    return replace(verdict, checks=tuple(checks), notes=(*verdict.notes, note))


def judge_deal(case: Case) -> Judgement:
    """Judge the amounts of a deal, in seat order. They must sum exactly to what is shared."""
    table = shared(case.table(), case.number(case.keep, "keep"))
    claims = parse_claims(case.listed_claims(table.payouts_with_bounties), len(table.stacks), "players", case.percent)
    if len(claims) < len(table.stacks) or are_percent(claims):
        raise InputError("a deal needs an amount of money for every player")
    printed_units = {seat: claim.unit for seat, claim in claims.items()}
    coin = _coin(case)
    if coin is not None and not any(claim.value % coin for claim in claims.values()):
        # The amounts were rounded to this coin, whatever digits they are printed with.
        claims = {seat: replace(claim, unit=coin, digits=1, decimals=0) for seat, claim in claims.items()}
    judged = judge_table(case, table, claims, adds_up=True)
    assert isinstance(judged.verdict, Verdict)
    checks = tuple(replace(check, unit=printed_units[check.seat]) for check in judged.verdict.checks)
    surplus = sum((claim.value for claim in claims.values()), Fraction(0)) - table.pool
    verdict = replace(judged.verdict, checks=checks, surplus=surplus)
    return replace(judged, verdict=verdict if coin is None else _in_whole_coins(verdict, coin))
