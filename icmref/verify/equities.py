"""Judge a table's claimed equities, under any model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pkgutil import resolve_name

import numpy as np

from icmref import engine
from icmref.budgeted.tables import proven_icm
from icmref.compare.best_known import engine_icm, exact_icm, quick_icm
from icmref.compare.survey import place_chances
from icmref.engine.arrays import Floats, floats
from icmref.engine.valuation import stacks
from icmref.model.answer import Answer
from icmref.model.claim import Claim
from icmref.model.conventions import on_further_hands
from icmref.model.models import ICM, RUIN, TOURNAMENT, Model
from icmref.model.ruin import Solution
from icmref.model.spot import Spot
from icmref.model.strategy import is_sampled
from icmref.model.table import Table
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import LARGEST_SMALL_FIELD
from icmref.verify import diagnosis, further_hands, ruin_games
from icmref.verify.case import Case, Judgement
from icmref.verify.claims import SLACK, Claimed, are_percent, parse_claims
from icmref.verify.figures import is_left_open, judge_figures, unclaimed, with_notes
from icmref.verify.further_hands import PLAIN_ICM, Source
from icmref.verify.precision import Rule
from icmref.verify.question import Attempt, Question, Rival, Truth, quick_then_exact
from icmref.verify.verdict import Check, Verdict

# Claims that are finer than this are not amounts to pay.
_COIN = Fraction(1, 100)
# In a larger field the catalogue takes seconds, so it is not run for claims that agree to many digits.
_QUICK_CATALOGUE_PLAYERS = 14


def _by_twin(model: Model, table: Table) -> Answer[list[Fraction]]:
    """The exact equities under a model other than ICM. Bounties go by chip share."""
    if model.reference is None:
        raise UnsupportedError(f"the reference has no exact values for the model {model.name}; leave out --exact")
    prizes = resolve_name(model.reference)(replace(table, bounties=()))
    per_chip = sum(table.bounties, Fraction(0)) / sum(table.live)
    return Answer(
        [prize + per_chip * stack for prize, stack in zip(prizes, table.stacks, strict=True)], "subsets", "exact"
    )


def _spot_of(case: Case, table: Table) -> Spot:
    """The case's spot with the table's payouts, from which a deal may have kept some money back."""
    return replace(case.spot(), payouts=table.payouts, ranges={}, locks={})


def _plays_hands(case: Case) -> bool:
    return case.table_model().plays_hands and case.spot().has_further_hands


def _first_hand(spot: Spot) -> Spot:
    """The hand to solve for a table's equities. It is the first of those that the model plays, so a depth counts it."""
    return replace(spot, depth=spot.depth - 1) if spot.valuation.has_depth else spot


def _is_a_state_of_the_tournament(spot: Spot) -> bool:
    """Whether the model is the solved tournament, and this hand has the rules of all its others."""
    has_its_rules = spot.is_push_fold and spot.cap >= len(spot.stacks) and not spot.dead and spot.odd_chip == "split"
    return spot.valuation is TOURNAMENT and has_its_rules


def _after_further_hands(spot: Spot, scale: Fraction) -> Truth:
    """What the seats are worth before this hand."""
    if _is_a_state_of_the_tournament(spot):
        from icmref.engine.tournament.valuation import before_the_hand

        state = before_the_hand(spot)
        equities = Answer(state.values.tolist(), state.method, state.accuracy, state.error)
    else:
        found = engine.nash(_first_hand(spot))
        equities = Answer(found.equities, found.method, found.accuracy, found.error + found.exploitability)
    return replace(Truth.of(equities, scale), title=spot.model_title)


def _ruin_equities(solution: Solution, scale: Fraction) -> Truth:
    equities = Answer(solution.equities or [], solution.method, solution.accuracy, float(solution.equity_error or 0))
    return replace(Truth.of(equities, scale), title=ruin_games.title(solution))


def _attempts(case: Case, table: Table, claims: Mapping[int, Claim], scale: Fraction) -> Iterable[Attempt]:
    """The quickest way to the true equities, and then the better ones."""
    model = case.table_model()
    if model is RUIN:
        return ruin_games.attempts(case, table, claims, partial(_ruin_equities, scale=scale), "equity_error")
    if _plays_hands(case):
        spot = _spot_of(case, table)
        if case.exact or max(claims) >= len(spot.stacks):
            raise UnsupportedError(f"the model {model.name} values only this table's seats, and has no exact values")
        return [lambda wanted: _after_further_hands(spot, scale)]
    is_icm = model is ICM or model.has_depth  # FGS at depth 0 is ICM.

    def quickly() -> Truth:
        return Truth.of(quick_icm(table) if is_icm else stacks.of_table(model, table), scale)

    def exactly() -> Truth:
        if not is_icm:
            return Truth.of(_by_twin(model, table), scale)
        # A bound in doubles is wider than the engine's estimate, so it could settle nothing that the engine left open.
        return Truth.of(proven_icm(table) if case.exact else exact_icm(table), scale)

    return quick_then_exact(quickly, exactly, case.exact)


def _by_place(table: Table) -> Floats:
    """What each place adds to each player's equity under ICM, as [player][place]."""
    chances: Floats = np.array(place_chances(table, exact=False).values, float)
    return chances * floats(table.prizes)


def _question(case: Case, table: Table, claims: Mapping[int, Claim], rule: Rule) -> Question:
    percent = are_percent(claims)
    scale = 100 / table.pool if percent else Fraction(1)
    claimed = Claimed.of(claims, rule)
    is_small = len(table.stacks) <= _QUICK_CATALOGUE_PLAYERS

    suspects = ruin_games.Suspects(table, claimed, float(rule.whole), partial(_ruin_equities, scale=scale))

    def catalogue(true: Floats) -> Iterator[Rival]:
        if case.table_model() is not ICM:
            yield Rival(PLAIN_ICM, engine_icm(table).values * float(scale))
        yield from diagnosis.catalogued(table, percent)
        yield from diagnosis.in_other_units(table, true / float(scale), claimed)

    def quick(true: Floats) -> Iterator[Rival]:
        yield from catalogue(true) if is_small else ()

    def further(true: Floats) -> Iterator[Rival]:
        yield from () if is_small else catalogue(true)
        yield from suspects.quick()

    def terms() -> Floats | None:
        return _by_place(table) * float(scale) if is_small and case.table_model() is ICM else None

    return Question(
        claims,
        len(table.stacks),
        rule,
        _attempts(case, table, claims, scale),
        quick_rivals=quick,
        further_rivals=further,
        slow_rivals=suspects.slow,
        may_be_reordered=bool(table.pool),
        terms=terms,
        claimed=claimed,
    )


def _as_a_deal(table: Table, checks: Sequence[Check]) -> Iterator[str]:
    """A note on right amounts of money for every player, if they could not be paid out as they stand."""
    are_amounts = all(check.agrees and not check.percent and check.unit >= _COIN for check in checks)
    over = sum(check.claimed for check in checks) - table.pool
    if len(checks) == len(table.stacks) and are_amounts and over:
        yield f"as a deal, the claims do not add up: they miss the pool by {float(over):+,.10g}"


def _further_notes(table: Table, verdict: Verdict, whole: Fraction) -> Iterator[str]:
    yield from _as_a_deal(table, verdict.checks)
    far_off = any(
        check.outcome == "wrong" and abs(check.difference) > SLACK * abs(check.true) for check in verdict.checks
    )
    if far_off and not verdict.causes:
        yield from diagnosis.symptoms(verdict.checks, whole if len(verdict.checks) == len(table.stacks) else None)


def _on_the_hands(spot: Spot, verdict: Verdict) -> Iterator[str]:
    """The notes on the hands that are played for a table's equities."""
    first = _first_hand(spot)
    counting = "; the depth counts that hand" if spot.valuation.has_depth else ""
    yield f"the table is valued before a hand at its own blinds, with the last seat in the big blind{counting}"
    if first.has_further_hands:
        yield from on_further_hands(first)
    elif spot.levels:
        yield "no further hand is played, so the levels are not used"
    if is_left_open(verdict):
        yield from further_hands.advice(first)


def _with_the_depth(case: Case, table: Table, question: Question, verdict: Verdict, truth: Truth) -> Verdict:
    """The verdict with the depth of FGS that reproduces it, where the table has blinds and is quick to solve."""
    if not verdict.wrong:
        return verdict
    try:
        spot = _spot_of(case, table)
    except InputError:
        return verdict
    scale = question.rule.whole / table.pool

    def under(other: Spot) -> Truth:
        return _after_further_hands(other, scale) if other.depth else Truth.of(engine_icm(table), scale)

    assert question.claimed is not None
    source = Source(question.claimed, truth.as_array(question.positions), float(question.rule.whole), under)
    is_quick = spot.is_push_fold and not is_sampled(spot)
    if not is_quick or max(question.claims) >= len(spot.stacks) or not further_hands.shares_out_the_whole(source):
        return verdict
    return further_hands.with_the_depth_of_figures(verdict, spot, [source], counts_this_hand=True)


def judge_table(case: Case, table: Table, claims: Mapping[int, Claim], adds_up: bool = False) -> Judgement:
    """The judgement of these claims as the table's equities."""
    percent = are_percent(claims)
    if percent and not table.pool:
        raise InputError("the claims are percent of the pool, and the pool is zero")
    whole = Fraction(100) if percent else table.pool
    players = len(table.stacks)
    rule = Rule(
        whole, whole / players, case.margin(percent), adds_up, _plays_hands(case), players > LARGEST_SMALL_FIELD
    )
    question = _question(case, table, claims, rule)
    verdict, truth = judge_figures(question)
    if _plays_hands(case):
        spot = _spot_of(case, table)
        in_full = replace(case, spot_flags=replace(case.spot_flags, every_hand=True))
        if is_left_open(verdict):
            finer = further_hands.in_full(_first_hand(spot), lambda _: judge_table(in_full, table, claims, adds_up))
            if finer is not None:
                return finer
        verdict = with_notes(verdict, _on_the_hands(spot, verdict))
    verdict = _with_the_depth(case, table, question, verdict, truth)
    after = [*unclaimed(claims, len(table.stacks), "players"), *_further_notes(table, verdict, whole)]
    model = case.table_model()
    title = truth.title or (None if model is ICM else model.title)
    return Judgement(with_notes(verdict, table.notes(), after), table=table, truth=truth, model=title)


def judge_equities(case: Case) -> Judgement:
    """Judge claimed equities, in seat order."""
    table = case.table()
    given = case.listed_claims(table.payouts_with_bounties)
    claims = parse_claims(given, len(table.stacks), "players", case.in_percent)
    if are_percent(claims) and case.unit == "money":
        raise InputError("the claims have a percent sign, and the unit is money")
    return judge_table(case, table, claims)
