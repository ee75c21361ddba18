"""Judge a table's claimed matrix: each player's chance of each place, or the bubble factors."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

from icmref.budgeted.tables import bubble_factors_of
from icmref.compare.survey import place_chances
from icmref.engine.arrays import Floats
from icmref.engine.equities import bubble
from icmref.formats import matrices
from icmref.formats.flags import Typed
from icmref.formats.matrices import MatrixClaims
from icmref.formats.matrix_labels import Shape
from icmref.formats.matrix_text import is_nan
from icmref.model.answer import Answer
from icmref.model.claim import Claim, Unjudged
from icmref.model.models import ICM, RUIN
from icmref.model.ruin import Solution
from icmref.model.table import Table, check_matrix_size
from icmref.support.errors import InputError, UnsupportedError
from icmref.verify import place_faults, ruin_games
from icmref.verify.case import Case, Judgement
from icmref.verify.claims import Claimed, are_percent, as_chances, parse_claims
from icmref.verify.diagnosis import BOUNTIES_IGNORED
from icmref.verify.figures import judge_figures, with_notes
from icmref.verify.precision import Rule
from icmref.verify.question import Attempt, Question, Rival, Truth, quick_then_exact
from icmref.verify.verdict import Cause, Verdict

PLACES = "places"
BUBBLE_FACTORS = "bubble-factors"

FACTORS_TRANSPOSED = Cause("factors-transposed", "convention", "each factor is the column player's, against the row")
OTHER_BOUNTY_SHARE = Cause("other-bounty-share", "convention", "a knockout pays another share (--progressive)")
# The imitations of a place matrix take one run of ICM for each place.
_MOST_IMITATED_PLAYERS = 14


def _given(case: Case, shape: Shape, key: str) -> MatrixClaims:
    """The claimed entries, row by row. `key` is the one under which a result of the protocol holds them."""
    if case.claim_file:
        return matrices.read(case.claim_file, key, shape, case.decimal)
    if isinstance(case.claim, Typed):
        return MatrixClaims(matrices.typed(case.claim.text, shape, case.decimal))
    if case.claim is not None:
        return MatrixClaims(matrices.flattened(case.claim, shape))
    if key == PLACES and (columns := case.columns_of("place")):
        return MatrixClaims(matrices.in_columns(columns, shape, case.decimal))
    raise InputError("there is nothing to verify; pass the matrix row by row with --claim")


def _flat(answer: Answer[Any], scale: Fraction = Fraction(1)) -> Truth:
    return Truth.of(replace(answer, values=[entry for row in answer.values for entry in row]), scale)


def _in_rows(verdict: Verdict, size: int, of: str, unread: Sequence[Unjudged]) -> Verdict:
    """The verdict with each check's position as a row and a column, and with the numbers that were not read."""
    checks = (replace(check, seat=check.seat // size, column=check.seat % size, of=of) for check in verdict.checks)
    return replace(verdict, checks=tuple(checks), unjudged=(*verdict.unjudged, *unread))


def _ruin_places(solution: Solution, scale: Fraction) -> Truth:
    places = Answer(solution.places, solution.method, solution.accuracy, float(solution.error))
    return replace(_flat(places, scale), title=ruin_games.title(solution))


def _place_attempts(case: Case, table: Table, claims: Mapping[int, Claim], scale: Fraction) -> Iterable[Attempt]:
    if case.table_model() is RUIN:
        return ruin_games.attempts(case, table, claims, partial(_ruin_places, scale=scale), "error")

    def places(exact: bool) -> Truth:
        return _flat(place_chances(table, exact), scale)

    return quick_then_exact(partial(places, False), partial(places, True), case.exact)


def judge_places(case: Case) -> Judgement:
    """Judge claimed chances as [player][place], under ICM or gambler's ruin. They are percent if any is above 1."""
    model = case.table_model()
    if model not in (ICM, RUIN):
        raise UnsupportedError(f"places are judged under {ICM.name} and {RUIN.name}, and the model is {model.name}")
    table = case.table(needs_payouts=False)
    size = len(table.stacks)
    check_matrix_size(size)
    entries, unread = _given(case, Shape(size, table.names), PLACES)
    claims = as_chances(parse_claims(entries, size * size, "entries", case.in_percent))
    certainty = Fraction(100 if are_percent(claims) else 1)

    rule = Rule(certainty, certainty / size, case.margin(are_percent(claims)))
    claimed = Claimed.of(claims, rule)
    suspects = ruin_games.Suspects(table, claimed, float(certainty), partial(_ruin_places, scale=certainty))

    def quick(true: Floats) -> Iterator[Rival]:
        if size <= _MOST_IMITATED_PLAYERS:
            chances = true.reshape(size, size) / float(certainty)
            for cause, matrix in place_faults.quick_imitations(table.stacks, chances, model is RUIN):
                yield Rival(cause, matrix.ravel() * float(certainty))

    def name(at: int) -> str:
        return f"{at // size + 1} in place {at % size + 1}"

    question = Question(
        claims,
        size * size,
        rule,
        _place_attempts(case, table, claims, certainty),
        name,
        quick_rivals=quick,
        further_rivals=lambda true: suspects.quick(),
        slow_rivals=suspects.slow,
    )
    verdict, truth = judge_figures(question)
    busts = ["players without chips have just busted, and share the last places equally"] if 0 in table.stacks else []
    return Judgement(
        _in_rows(with_notes(verdict, [*table.source_notes, *busts]), size, PLACES, unread),
        heading="player",
        labels=[name(at) for at in claims],
        model=truth.title,
        abridged=True,
    )


def engine_factors(table: Table, size: int) -> Truth:
    """The bubble factors among the first `size` seats, row by row. One that has too little to gain is left out."""
    factors = bubble.of_table(table, range(size)).ravel().tolist()
    values = {at: Fraction(factor) for at, factor in enumerate(factors) if not np.isnan(factor)}
    errors = {at: Fraction(bubble.RESOLUTION) * max(Fraction(1), abs(factor)) for at, factor in values.items()}
    return Truth(values, errors, "differences of equities", "estimated", float(max(errors.values(), default=0)))


def _exact_factors(table: Table, size: int) -> Truth:
    rows = bubble_factors_of(table)[:size]
    return _flat(Answer([row[:size] for row in rows], "subsets", "exact"))


def _factor_rivals(table: Table, size: int, true: Floats) -> Iterator[Rival]:
    yield Rival(FACTORS_TRANSPOSED, true.reshape(size, size).T.ravel())
    if any(table.bounties):
        other_share = Fraction(0) if table.progressive else Fraction(1, 2)
        others = {
            BOUNTIES_IGNORED: replace(table, bounties=()),
            OTHER_BOUNTY_SHARE: replace(table, progressive=other_share),
        }
        for cause, other in others.items():
            yield Rival(cause, engine_factors(other, size).as_array(size * size))


def _without_a_factor(claims: Mapping[int, Claim], size: int, truth: Truth) -> Iterator[Unjudged]:
    """The claims that have no true value. A placeholder on the diagonal is no claim."""
    missing = {at: claim for at, claim in claims.items() if at not in truth.values}
    on_the_diagonal = [claim for at, claim in missing.items() if at // size == at % size]
    if count := len(missing) - len(on_the_diagonal):
        yield Unjudged(count, "of the bubble factors, where there is too little to gain")
    if count := sum(not matrices.is_placeholder(claim.value) for claim in on_the_diagonal):
        yield Unjudged(count, "on the diagonal, where a player would face themselves")


def judge_factors(
    table: Table, size: int, claims: Mapping[int, Claim], margin: Fraction | None, attempts: Sequence[Attempt]
) -> tuple[Verdict, list[str]]:
    """The verdict on the claimed factors among the first `size` seats, and a label for each of its checks."""
    first = attempts[0](list(claims))
    assert first is not None
    question = Question(
        {at: claim for at, claim in claims.items() if at in first.values},
        size * size,
        Rule(Fraction(1), Fraction(1), margin),
        [lambda wanted: first, *attempts[1:]],
        lambda at: f"{at // size + 1} vs {at % size + 1}",
        further_rivals=partial(_factor_rivals, table, size),
    )
    verdict = Verdict((), (), (), first.method, first.accuracy, first.error)
    if question.claims:
        verdict, _ = judge_figures(question)
    unjudged = (*verdict.unjudged, *_without_a_factor(claims, size, first))
    return replace(verdict, unjudged=unjudged), [question.name(at) for at in question.claims]


def _without_true_nans(entries: Sequence[object], size: int, factors: Callable[[], Truth]) -> list[object]:
    """The entries, with None for a NaN where there is no factor: on the diagonal, or with too little to gain."""
    kept = list(entries)
    for at, entry in enumerate(entries):
        is_on_the_diagonal = at // size == at % size
        if is_nan(entry) and (is_on_the_diagonal or at not in factors().values):
            kept[at] = None
    return kept


def judge_bubble_factors(case: Case) -> Judgement:
    """Judge claimed bubble factors, with the row player all in against the column player, among this table's seats."""
    model = case.table_model()
    if model is not ICM:
        raise UnsupportedError(f"bubble factors are judged under {ICM.name}, and the model is {model.name}")
    table = case.table()
    size = len(case.subject().stacks)
    check_matrix_size(size)
    entries, unread = _given(case, Shape(size, table.names[:size], has_diagonal=False), "bubble_factors")
    quickly = cache(partial(engine_factors, table, size))
    claims = parse_claims(_without_true_nans(entries, size, quickly), size * size, "entries", case.in_percent)
    if are_percent(claims):
        raise InputError("a bubble factor is a ratio, such as 1.72, and these claims are percent")
    attempts = quick_then_exact(quickly, partial(_exact_factors, table, size), case.exact)
    verdict, labels = judge_factors(table, size, claims, case.margin(False), attempts)
    verdict = _in_rows(with_notes(verdict, table.notes()), size, BUBBLE_FACTORS, unread)
    return Judgement(verdict, table=table, heading="all in", labels=labels, abridged=True)
