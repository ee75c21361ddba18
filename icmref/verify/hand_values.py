"""Judge a calculator's values at one decision: for each hand, that of an action, or the difference between two."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from icmref import engine
from icmref.engine.arrays import Floats
from icmref.formats.flags import Typed
from icmref.formats.hand_quantities import DIFFERENCE, Quantities, listing
from icmref.formats.hand_values import HandClaims, from_mapping, from_pandas, read_hand_values
from icmref.model import frames
from icmref.model.cards import CLASSES
from icmref.model.claim import Claim, Unjudged
from icmref.model.hands import parse_hands
from icmref.model.numbers import listed
from icmref.model.pushfold import PushFold
from icmref.model.spot import Spot
from icmref.model.units import InUnit, in_unit
from icmref.support.errors import InputError
from icmref.support.wording import quote
from icmref.verify import further_hands, sampling, tree_faults
from icmref.verify.case import Case, Judgement
from icmref.verify.claims import Claimed, are_percent, last_digits, parse_claims
from icmref.verify.diagnosis import PERCENT_OF_POOL
from icmref.verify.figures import is_left_open, judge_figures, unclaimed, with_notes
from icmref.verify.precision import Rule
from icmref.verify.question import Attempt, Question, Rival, Truth
from icmref.verify.verdict import Cause, Verdict

# Its description takes the list of the decision's quantities.
OTHER_QUANTITY = Cause("other-quantity", "convention", "the values are of another of {} (--of)")
SUITS_SWAPPED = Cause("suits-swapped", "fault", "suited and offsuit hands are exchanged, as in a transposed grid")
MIRRORS = {name: name.translate(str.maketrans("so", "os")) for name in CLASSES}


class _Column(NamedTuple):
    """One quantity's claims by position among the hands. `allowance` replaces their printed precision."""

    of: str
    claims: Mapping[int, Claim]
    allowance: Fraction | None = None


def _one_hand(text: str) -> str:
    name, *others = parse_hands([text])
    if others:
        raise InputError(f"{quote(text)} is more than one hand; name one, such as AKs or AsKh")
    return name


def _given(case: Case, spot: Spot, quantities: Quantities) -> HandClaims:
    """The claims in a mapping or a pandas object, in a file, or in a list beside --hand."""
    if frames.is_labelled(case.claim):
        return from_pandas(case.claim, case.of, quantities)
    if isinstance(case.claim, Mapping):
        return from_mapping(case.claim, case.of, quantities)
    if case.claim is not None and not isinstance(case.claim, Typed):
        raise InputError('claims map hands to values, as in {"AA": "44.30"}')
    ceiling = in_unit(spot, case.spot_unit).spot.payouts or [sum(spot.stacks, Fraction(0))]
    if case.claim_file and not case.hands:
        if case.claim_file == case.subject().source == "-":
            raise InputError("the spot and the claims cannot both come from standard input")
        return read_hand_values(case.claim_file, case.of, case.decimal, ceiling, quantities)
    values = listed(case.listed_claims(ceiling), "claim")
    hands = case.hands or case.subject().known_hands(spot, case.spot_flags.decision)
    if len(values) != len(set(hands)) or len(values) != len(hands):
        raise InputError(
            f"--claim lists {len(values)} and --hand {len(set(hands))}: give one --hand for each claim, and write "
            "4486.83 without a comma"
        )
    return from_mapping(dict(zip(hands, values, strict=True)), case.of, quantities)


def _terms(parsed: Mapping[str, Mapping[int, Claim]], quantities: Quantities) -> tuple[str, str] | None:
    """The columns of the bet and of the fold or the check, if the decision is between two and both are claimed."""
    bet = next((of for of in parsed if quantities.is_the_only_bet(of)), None)
    return (bet, quantities.passive) if bet and quantities.passive in parsed else None


def _subtracted(parsed: Mapping[str, Mapping[int, Claim]], bet: str, passive: str) -> list[_Column]:
    """Bet minus fold, for a file without that column. Two roundings of one kind move it by at most a last digit.

    The two columns are read as one source, so a fold of 0 is as fine as the bets beside it. A source that keeps
    significant digits has last digits of several sizes, and the hands with each size make a column.
    """
    bets = parsed[bet]
    folds = parsed[passive]
    hands = [at for at in bets if at in folds]
    if are_percent(bets) != are_percent(folds) or not hands:
        raise InputError(f"there is no difference column, and no hand has a {bet} and a {passive} in one unit")
    digits = last_digits([bets[at] for at in hands] + [folds[at] for at in hands])
    of_bets = digits[: len(hands)]
    of_folds = digits[len(hands) :]
    by_allowance: dict[Fraction, dict[int, Claim]] = {}
    for at, allowance in zip(hands, map(max, of_bets, of_folds), strict=True):
        difference = replace(bets[at], value=bets[at].value - folds[at].value, unit=min(bets[at].unit, folds[at].unit))
        by_allowance.setdefault(allowance, {})[at] = difference
    return [_Column(DIFFERENCE, claims, allowance) for allowance, claims in by_allowance.items()]


def _chosen_columns(
    asked: str | None, parsed: Mapping[str, Mapping[int, Claim]], quantities: Quantities
) -> tuple[list[_Column], list[Unjudged]]:
    """The columns to judge, which are all unless one is asked for, and the numbers in the rest."""
    if asked is None:
        return [_Column(of, claims) for of, claims in parsed.items()], []
    if asked in parsed:
        rest = {of: len(claims) for of, claims in parsed.items() if of != asked}
        others = [Unjudged(count, f"in the {of} column, because of --of") for of, count in rest.items()]
        return [_Column(asked, parsed[asked])], others
    terms = _terms(parsed, quantities)
    if asked != DIFFERENCE or terms is None:
        raise InputError(f"the claims have no {asked} column; pass --of {next(iter(parsed))}")
    columns = _subtracted(parsed, *terms)
    left_out = sum(map(len, parsed.values())) - sum(len(column.claims) for column in columns)
    return columns, [Unjudged(left_out, f"since --of judges only one difference for each {listing(terms)}")]


def _truth(found: PushFold, positions: Mapping[int, str], weights: Mapping[str, int], scale: Fraction) -> Truth:
    """The weighted sum of each hand's values. Every weight is 1 or -1, and so adds one value's error."""
    values, errors = {}, {}
    for at, name in positions.items():
        hand = found.hands[name]
        if hand is not None:
            values[at] = scale * sum(weight * Fraction(hand.actions[action]) for action, weight in weights.items())
            errors[at] = len(weights) * Fraction(hand.error) * scale
    return Truth(values, errors, found.method, found.accuracy, len(weights) * found.error * float(scale))


def _in_order(weights: Mapping[str, int], found: PushFold) -> list[int]:
    """A weight for each of the answer's actions."""
    return [weights.get(action, 0) for action in found.actions]


def _attempts(
    values: sampling.Values, first: PushFold, weights: Mapping[str, int], scale: Fraction
) -> Iterator[Attempt]:
    names = list(first.hands)

    def on_more_deals(samples: int, wanted: Sequence[int]) -> Truth:
        positions = {at: names[at] for at in wanted}
        return _truth(values.of(list(positions.values()), samples), positions, weights, scale)

    yield lambda wanted: _truth(first, dict(enumerate(names)), weights, scale)
    if first.sample:
        _, *later_rounds = values.rounds()
        yield from (partial(on_more_deals, samples) for samples in later_rounds)


def _restated(shown: InUnit, first: PushFold, column: _Column, quantities: Quantities) -> Iterator[Rival]:
    """The true values as another quantity, in another unit, or at the wrong hands."""
    spot, scale, _ = shown
    by_action = tree_faults.values(first)
    own = by_action @ _in_order(quantities.weights(column.of), first)
    if spot.payouts and not are_percent(column.claims):
        yield Rival(PERCENT_OF_POOL, own * float(100 / spot.pool))
    cause = replace(OTHER_QUANTITY, description=OTHER_QUANTITY.description.format(listing(quantities.names)))
    for weights in map(quantities.weights, quantities.names):
        if weights != quantities.weights(column.of):
            yield Rival(cause, by_action @ _in_order(weights, first) * float(scale))
    names = list(first.hands)
    mirrored = [MIRRORS.get(name, name) for name in names]
    if set(mirrored) == set(names):
        yield Rival(SUITS_SWAPPED, own[[names.index(name) for name in mirrored]] * float(scale))


def _rule(shown: InUnit, tolerance: Fraction | None = None) -> Rule:
    spot, scale, _ = shown
    whole = sampling.whole_of(spot) * scale
    players = spot.players if spot.payouts else len(spot.stacks)
    return Rule(whole, whole / players, tolerance, is_of_a_rough_model=spot.has_further_hands)


def _column_rule(case: Case, shown: InUnit, column: _Column) -> Rule:
    margin = case.margin(are_percent(column.claims))
    return _rule(shown, column.allowance if margin is None else margin)


def _source(case: Case, shown: InUnit, first: PushFold, column: _Column) -> further_hands.Source:
    """The column as a source whose claims may be of another depth."""
    names = list(first.hands)
    weights = Quantities.at(shown.spot).weights(column.of)
    rule = _column_rule(case, shown, column)

    def truth_in(found: PushFold) -> Truth:
        return _truth(found, dict(enumerate(names)), weights, shown.scale)

    return further_hands.Source(
        Claimed.of(column.claims, rule),
        truth_in(first).as_array(len(names)),
        float(rule.whole),
        lambda other: truth_in(engine.push_fold(other, names)),
    )


def _judge_column(case: Case, shown: InUnit, values: sampling.Values, first: PushFold, column: _Column) -> Verdict:
    spot, scale, _ = shown
    quantities = Quantities.at(spot)
    weights = quantities.weights(column.of)
    names = list(first.hands)
    for at in column.claims:
        if first.hands[names[at]] is None:
            raise InputError(f"{names[at]} cannot occur at this decision, so it has no value")

    def imitated(kind: str) -> Iterator[Rival]:
        for cause, by_action in tree_faults.imitations(spot, first, kind):
            yield Rival(cause, by_action @ _in_order(weights, first) * float(scale))

    def quick(true: Floats) -> Iterator[Rival]:
        # With dead cards each other spot is enumerated, which is too slow for claims that agree.
        yield from () if spot.dead else imitated("fault")

    def further(true: Floats) -> Iterator[Rival]:
        yield from imitated("fault") if spot.dead else ()
        yield from imitated("convention")
        yield from _restated(shown, first, column, quantities)

    question = Question(
        column.claims,
        len(names),
        _column_rule(case, shown, column),
        _attempts(values, first, weights, scale),
        names.__getitem__,
        quick_rivals=quick,
        further_rivals=further,
    )
    verdict, _ = judge_figures(question)
    checks = tuple(replace(check, hand=names[check.seat], of=column.of) for check in verdict.checks)
    return replace(verdict, checks=checks)


def _contradicted(columns: Sequence[_Column], terms: tuple[str, str], small_digit: Fraction) -> set[int]:
    """The positions of the hands whose claimed difference is not that of their claims for these two terms."""
    by_quantity = {column.of: column.claims for column in columns}
    claims = [by_quantity.get(of, {}) for of in (*terms, DIFFERENCE)]
    if not all(claims) or len(set(map(are_percent, claims))) > 1:
        return set()
    bets, folds, differences = claims
    digits = [dict(zip(each, last_digits(list(each.values()), small_digit), strict=True)) for each in claims]
    found = set()
    for at in bets.keys() & folds.keys() & differences.keys():
        rounding = sum(each[at] for each in digits) + abs(bets[at].value) / 10**12
        if abs(bets[at].value - folds[at].value - differences[at].value) > rounding:
            found.add(at)
    return found


def _with_contradictions(verdict: Verdict, contradicted: set[int], terms: tuple[str, str]) -> Verdict:
    """The verdict in which the differences at these positions are wrong."""
    if not contradicted:
        return verdict
    checks = []
    for check in verdict.checks:
        contradicts = check.of == DIFFERENCE and check.seat in contradicted
        checks.append(replace(check, outcome="wrong") if contradicts else check)
    bet, passive = terms
    hand = next(check.hand for check in checks if check.seat in contradicted)
    note = f"the claimed difference is not the claimed {bet} minus the claimed {passive}, as for {hand}"
    return replace(verdict, checks=tuple(checks), notes=(*verdict.notes, note))


def _joined(verdicts: Sequence[Verdict]) -> Verdict:
    """One verdict for all the columns. A cause is named if it reproduces every column that is wrong."""
    checks = [check for verdict in verdicts for check in verdict.checks]
    wrong = [verdict for verdict in verdicts if verdict.status == "disagrees"]
    causes = [cause for cause in (wrong[0].causes if wrong else ()) if all(cause in each.causes for each in wrong)]
    has_several_quantities = len({check.of for check in checks}) > 1
    notes = []
    for verdict in verdicts:
        prefix = f"in the {verdict.checks[0].of} column, " if has_several_quantities else ""
        notes += [prefix + note for note in verdict.notes]
    return replace(
        verdicts[0],
        checks=tuple(checks),
        causes=tuple(causes),
        notes=tuple(dict.fromkeys(notes)),
        error=max(verdict.error for verdict in verdicts),
    )


def _undecided(joined: Verdict, verdicts: Sequence[Verdict]) -> list[Unjudged]:
    """The count of the undecided claims in all the columns, with the first reason that any of them gives."""
    count = sum(not check.judged for check in joined.checks)
    reasons = [each.what for verdict in verdicts for each in verdict.unjudged]
    return [Unjudged(count, reasons[0])] if count else []


def judge_values(case: Case) -> Judgement:
    """Judge hands' claimed values at one decision. Each column of a file is a source of its own."""
    spot = case.spot()
    quantities = Quantities.at(spot)
    if case.of is not None:
        case = replace(case, of=quantities.asked(case.of))
    given = _given(case, spot, quantities)
    names = [_one_hand(hand) for hand in given.hands]
    if len(set(names)) < len(names):
        raise InputError("a hand is claimed twice")
    parsed = {of: parse_claims(cells, len(names), "hands", case.in_percent) for of, cells in given.columns.items()}
    columns, left_out = _chosen_columns(case.of, parsed, quantities)

    def shown_for(column: _Column) -> InUnit:
        if are_percent(column.claims) and case.spot_unit not in (None, "percent"):
            raise InputError(f"the claims have a percent sign, and the unit is {case.spot_unit}")
        return in_unit(spot, "percent" if are_percent(column.claims) else case.spot_unit)

    shown = shown_for(columns[0])

    def judged(game: Spot) -> tuple[PushFold, list[Verdict]]:
        values = sampling.Values(case, game)
        found = values.of(names, next(values.rounds()))
        return found, [_judge_column(case, shown_for(column), values, found, column) for column in columns]

    first, verdicts = judged(shown.spot)
    advice: list[str] = []
    if any(map(is_left_open, verdicts)) and not first.sample:
        finer = further_hands.in_full(shown.spot, judged)
        advice += () if finer else further_hands.advice(shown.spot)
        first, verdicts = finer or (first, verdicts)
    verdict = with_notes(_joined(verdicts), after=advice)
    if verdict.wrong and not first.sample and not spot.dead:  # Those would take as long again at each depth.
        sources = [_source(case, shown_for(column), first, column) for column in columns]
        verdict = further_hands.with_the_depth_of_figures(verdict, shown.spot, sources)
    if terms := _terms(parsed, quantities):
        verdict = _with_contradictions(verdict, _contradicted(columns, terms, _rule(shown).small_digit), terms)
    claimed = {at: claim for column in columns for at, claim in column.claims.items()}
    notes = (*first.notes, *verdict.notes, *unclaimed(claimed, len(names), "hands"))
    verdict = replace(verdict, notes=notes, unjudged=(*_undecided(verdict, verdicts), *left_out, *given.unread))
    labels = [f"{check.hand} {check.of}" for check in verdict.checks]
    return Judgement(verdict, decision=shown, heading="hand", labels=labels, abridged=not case.hands)
