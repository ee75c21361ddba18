"""Judge a push/fold calculator's values, or the range that it recommends."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from icmref import engine, reference
from icmref.engine.arrays import Floats
from icmref.formats.flags import Typed
from icmref.formats.hand_values import read_hand_values
from icmref.model.cards import CLASSES
from icmref.model.hands import parse_hands
from icmref.model.numbers import Number
from icmref.model.pushfold import best_range
from icmref.model.range_notation import parse_range
from icmref.model.range_text import range_text
from icmref.model.spot import Spot
from icmref.model.spot_keys import parse_spot
from icmref.model.units import in_unit
from icmref.support.errors import InputError
from icmref.support.wording import printable, quote
from icmref.verify import tree_faults
from icmref.verify.case import Case, Judgement
from icmref.verify.claims import as_arrays, parse_claims, parse_tolerance, remarks
from icmref.verify.diagnosis import PERCENT_OF_POOL
from icmref.verify.verdict import Cause, Check, Mistake, RangeVerdict, Verdict, judge

# What a claim may be of, as weights on a hand's push and fold values.
QUANTITIES = {"push": (1, 0), "fold": (0, 1), "difference": (1, -1)}
OTHER_QUANTITY = Cause("other-quantity", "convention", "the values are of another of push, fold and difference (--of)")
SUITS_SWAPPED = Cause("suits-swapped", "fault", "suited and offsuit hands are exchanged, as in a transposed grid")
_MIRRORS = {name: name.translate(str.maketrans("so", "os")) for name in CLASSES}


def _one_hand(text: str) -> str:
    (name, *others) = parse_hands([text])
    if others:
        raise InputError(f"{quote(text)} is more than one hand; name one, such as AKs or AsKh")
    return name


def push_fold(
    spot: Mapping[str, object] | Spot,
    claim: Mapping[str, Number | None],
    *,
    of: str = "push",
    unit: str | None = None,
    tolerance: Number | None = None,
    exact: bool = False,
) -> Verdict:
    if not isinstance(claim, Mapping) or of not in QUANTITIES:
        raise InputError(
            'claims map hands to values, as in {"AA": "44.30"}, and are of a push, a fold or their difference'
        )
    names, margin = [_one_hand(hand) for hand in claim], parse_tolerance(tolerance)
    if len(set(names)) < len(names):
        raise InputError("a hand is claimed twice")
    claims = parse_claims(claim.values(), len(names), "hands", unit == "percent")
    percent = next(iter(claims.values())).percent
    if percent and unit not in (None, "percent"):
        raise InputError(f"the claims have a percent sign, and the unit is {unit}")
    game, scale, _ = in_unit(parse_spot(spot), "percent" if percent else unit)
    found, weights = (reference.push_fold if exact else engine.push_fold)(game, names), QUANTITIES[of]
    error, checks = Fraction(found.error) * sum(map(abs, weights)) * scale, []
    for at, each in claims.items():
        if not (hand := found.hands[names[at]]):
            raise InputError(f"{names[at]} cannot occur at this decision, so it has no value")
        value = (weights[0] * Fraction(hand.push) + weights[1] * Fraction(hand.fold)) * scale
        checks.append(Check(at, each.value, value, each.unit, percent, judge(each, value, error, margin), names[at]))
    claimed, causes, true = as_arrays(claims, margin), [], tree_faults.values(found)
    if not all(check.agrees for check in checks) and not claimed.fit(true @ weights * float(scale)):
        imitations = tree_faults.imitations(game, found)
        causes = [cause for cause, values in imitations if claimed.fit(values @ weights * float(scale))]
        in_percent = game.payouts and not percent and claimed.fit(true @ weights * float(100 / game.pool))
        causes += [PERCENT_OF_POOL] * bool(in_percent)
        causes += [OTHER_QUANTITY] * any(claimed.fit(true @ other * float(scale)) for other in QUANTITIES.values())
        mirrored = [_MIRRORS.get(name, name) for name in names]
        if set(mirrored) == set(names):
            causes += [SUITS_SWAPPED] * claimed.fit((true @ weights * float(scale))[list(map(names.index, mirrored))])
    notes = (*found.notes, *remarks(checks, len(names), "hands"))
    return Verdict(tuple(checks), tuple(causes), notes, found.method, found.accuracy, float(error))


def push_range(
    spot: Mapping[str, object] | Spot, claim: str, *, unit: str | None = None, tolerance: Number | None = None
) -> RangeVerdict:
    """Judge a range that is claimed to be the best one to go all in with, by what each hand loses.

    A hand is a mistake if it gives up more than `tolerance` (by default nothing), in `unit`, beyond the answer's error.
    """
    hands, margin = parse_range(claim, "the claimed range"), float(parse_tolerance(tolerance) or 0)
    played, (game, scale, _) = hands.frequencies(), in_unit(parse_spot(spot), unit)
    found, pushes = engine.push_fold(game, list(played)), np.array(list(played.values()), float)
    error = 2 * found.error * float(scale)

    def losses(values: Floats) -> tuple[Floats, Floats]:
        gains = np.nan_to_num(values[:, 0] - values[:, 1]) * float(scale)
        return gains, np.maximum(gains, 0) - gains * pushes

    gains, lost = losses(tree_faults.values(found))
    rows = zip(played.items(), gains.tolist(), lost.tolist(), strict=True)
    mistakes = [Mistake(name, often, gain, loss) for (name, often), gain, loss in rows if loss > margin + error]
    causes = []
    if mistakes:
        imitations = tree_faults.imitations(game, found)
        # A wide tolerance would let a cause fit by chance, so it must also remove most of the loss.
        explained = min(margin, float(lost.max()) / 10) + error
        causes = [cause for cause, values in imitations if losses(values)[1].max() <= explained]
        if game.payouts and found.accuracy != "sampled":
            in_chips = engine.push_fold(game.under("chips"), list(played))
            causes += [tree_faults.CHIP_EV] * bool(
                losses(tree_faults.values(in_chips))[1].max() <= 2 * in_chips.error * scale
            )
    mistakes.sort(key=lambda mistake: -mistake.loss)
    best, notes = range_text(best_range(found)), (*found.notes, *hands.notes)
    return RangeVerdict(tuple(mistakes), best, tuple(causes), notes, found.method, found.accuracy, error)


def _by_hand(case: Case, spot: Spot, of: str) -> Any:
    if case.claim is not None and not isinstance(case.claim, Typed):
        return case.claim
    ceiling = in_unit(spot, case.spot_unit).spot.payouts or [sum(spot.stacks, Fraction(0))]
    if case.claim_file and not case.hands:
        if case.claim_file == case.subject().source == "-":
            raise InputError("the spot and the claims cannot both come from standard input")
        return read_hand_values(case.claim_file, of, case.decimal, ceiling)
    values: Any = case.listed_claims(ceiling)
    if len(values) != len(set(case.hands)) or len(values) != len(case.hands):
        raise InputError(
            f"--claim lists {len(values)} and --hand {len(set(case.hands))}: give one --hand for each claim, and write "
            "4486.83 without a comma"
        )
    return dict(zip(case.hands, values, strict=True))


def judge_values(case: Case) -> Judgement:
    spot, of = case.spot(), case.of or "push"
    by_hand = _by_hand(case, spot, of)
    verdict = push_fold(spot, by_hand, of=of, unit=case.spot_unit, tolerance=case.margin(by_hand), exact=case.exact)
    shown = in_unit(spot, "percent" if verdict.checks[0].percent else case.spot_unit)
    labels = [f"{hand} {of}" for hand in map(printable, by_hand)]
    return Judgement(verdict, decision=shown, heading="hand", labels=labels, abridged=not case.hands)


def judge_range(case: Case) -> Judgement:
    if case.claim is not None or case.exact:
        raise InputError("--claim-range takes no --claim or --exact")
    spot = case.spot()
    claim: Any = case.claim_range
    verdict = push_range(spot, claim, unit=case.spot_unit, tolerance=case.margin())
    return Judgement(verdict, decision=in_unit(spot, case.spot_unit))
