"""Audit a strategy for a whole hand. The best response comes from the tree's values, and never from the solver."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from icmref import reference
from icmref.formats.documents import read_strategy
from icmref.formats.flags import Typed
from icmref.model.cards import CLASSES
from icmref.model.claim import Unjudged
from icmref.model.models import CHIPS
from icmref.model.notes import WarningNote
from icmref.model.spot import Spot
from icmref.model.strategy import free_decisions, free_frequencies, with_strategy
from icmref.model.units import in_unit
from icmref.support.errors import InputError, UnsupportedError
from icmref.verify import allowances, further_hands, sampling, tree_faults
from icmref.verify.case import Case, Judgement
from icmref.verify.showdown_faults import WEIGHTS_IGNORED
from icmref.verify.verdict import LEFT_OUT_OF_AN_AUDIT, Audit, Cause, Leak

if TYPE_CHECKING:
    from icmref.engine.tree.responses import Effort, Misplay

# Of what is at stake. Rounding an equilibrium to whole hands loses less.
DEFAULT_TOLERANCE = 1e-4
# Under a cause, the exploitability must fall to this share of what it is, as well as under that game's tolerance.
_LEFT_BY_A_CAUSE = 0.1
# A model's own error matters once it is this share of the default tolerance.
_ERROR_THAT_MATTERS = 0.01
# These describe one decision's values, and make no other game of the whole hand.
_NO_OTHER_GAME = (tree_faults.WALK_AFTER_FOLD, WEIGHTS_IGNORED)
_WHOLE_CLASSES = "a best response plays the combos of a hand alike, even where the dead cards tell their suits apart"


def _leaks(spot: Spot, misplay: "Misplay") -> Iterator[Leak]:
    """The hands that are known to give something up at one decision, each with its best action and its costliest."""
    shortfall = misplay.values.max(axis=0) - misplay.values
    costs = (misplay.played * shortfall).sum(axis=0)
    branches = misplay.turn.branches
    for hand in np.flatnonzero(costs * misplay.reach).tolist():
        best = int(misplay.values[:, hand].argmax())
        worst = int((misplay.played[:, hand] * shortfall[:, hand]).argmax())
        if shortfall[worst, hand] > misplay.errors[[best, worst], hand].sum():
            larger, smaller = sorted((best, worst))
            known_shortfall = shortfall[:, hand] - misplay.errors[:, hand] - misplay.errors[best, hand]
            yield Leak(
                decision=spot.name(misplay.turn.decision),
                hand=CLASSES[hand],
                played=float(misplay.played[larger, hand]),
                difference=float(misplay.values[larger, hand] - misplay.values[smaller, hand]),
                loss=float(costs[hand] * misplay.reach[hand]),
                cost=float(costs[hand]),
                action=branches[larger].action,
                versus=branches[smaller].action,
                error=float(misplay.errors[[best, worst], hand].sum()),
                least_cost=float(misplay.played[:, hand] @ np.maximum(0, known_shortfall)),
            )


def _frequencies(misplays: Iterable["Misplay"]) -> tuple[int, int]:
    """How many frequencies these decisions hold, and how many can be judged. The last branch holds what is left."""
    known = [misplay.is_known[:-1] for misplay in misplays]
    return sum(each.size for each in known), sum(int(each.sum()) for each in known)


def _measure(spot: Spot, effort: "Effort", tolerance: float | None = None) -> Audit:
    """The audit in the spot's own unit, with the default tolerance and no causes. Sampling aims at `tolerance`."""
    from icmref.engine.tree.responses import best_responses
    from icmref.engine.tree.stakes import at_stake

    default = DEFAULT_TOLERANCE * at_stake(spot)
    to_decide = default if tolerance is None else tolerance
    found = best_responses(spot, effort, to_decide)
    misplays = found.free(spot)
    leaks = [leak for misplay in misplays for leak in _leaks(spot, misplay)]
    never_met = free_frequencies(spot, besides={misplay.turn.decision for misplay in misplays})
    frequencies, judged = _frequencies(misplays)
    unjudged = {"at decisions that are never met": never_met, LEFT_OUT_OF_AN_AUDIT: frequencies - judged}
    is_rough = found.accuracy == "sampled" or spot.leaves_out_play
    interval = (max(found.least), max(*found.least, *found.most))
    return Audit(
        gains=found.gains,
        equities=found.equities,
        leaks=tuple(sorted(leaks, key=lambda leak: -leak.loss)),
        tolerance=default,
        causes=(),
        notes=(*found.notes, "a locked decision is not judged") if spot.locks else found.notes,
        method=found.method,
        accuracy=found.accuracy,
        error=found.gain_error if is_rough else max(found.error, found.gain_error),
        frequencies=judged,
        unjudged=tuple(Unjudged(count, what) for what, count in unjudged.items() if count),
        interval=interval if is_rough else None,
        equity_error=found.error if is_rough else None,
    )


def _other_games(spot: Spot) -> Iterator[tuple[Cause, Spot | None]]:
    for cause, change in tree_faults.OTHER_SPOTS.items():
        if cause not in _NO_OTHER_GAME:
            yield cause, change(spot)
    yield tree_faults.CHIP_EV, spot.under(CHIPS.name) if spot.payouts else None


def _is_sound_there(there: Audit, audit: Audit) -> bool:
    """Whether the strategy passes in another game, with most of its loss gone."""
    if not there.tolerance:
        return False  # Nothing is at stake there, so any strategy would pass.
    left = _LEFT_BY_A_CAUSE * float(audit.exploitability)
    if there.interval:
        return there.lower <= there.tolerance and there.exploitability <= left
    share = min(1, left / audit.tolerance) if audit.tolerance else 0
    return there.exploitability <= share * there.tolerance + there.error


def _causes(spot: Spot, audit: Audit, effort: "Effort") -> Iterator[Cause]:
    """The other games of which the strategy is an equilibrium."""
    briefly = replace(effort, rounds=effort.rounds[:1], results=None)
    for cause, other in _other_games(spot):
        # The other game may have a decision for which there is no range.
        with suppress(InputError):
            if other is not None and _is_sound_there(_measure(other, briefly), audit):
                yield cause
    # In chips a split pot is worth just half a win and half a loss. A sample has its own way to value endings.
    if spot.payouts and audit.accuracy != "sampled":
        with_coins = replace(briefly, valuing=tree_faults.with_ties_as_half_wins)
        if _is_sound_there(_measure(spot, with_coins), audit):
            yield tree_faults.TIE_AS_HALF_A_WIN


def _scaled(audit: Audit, scale: Fraction) -> Audit:
    def scaled(leak: Leak) -> Leak:
        return replace(
            leak,
            difference=leak.difference * scale,
            loss=leak.loss * scale,
            cost=leak.cost * scale,
            error=leak.error * scale,
            least_cost=leak.least_cost * scale,
        )

    return replace(
        audit,
        gains=tuple(gain * scale for gain in audit.gains),
        equities=tuple(equity * scale for equity in audit.equities),
        leaks=tuple(map(scaled, audit.leaks)),
        tolerance=audit.tolerance * scale,
        error=audit.error * scale,
        equity_error=audit.equity_error and audit.equity_error * scale,
        interval=audit.interval and (audit.interval[0] * scale, audit.interval[1] * scale),
    )


def _undecided(audit: Audit, reason: str) -> Audit:
    return replace(audit, frequencies=0, unjudged=(Unjudged(audit.frequencies, reason), *audit.unjudged))


def _with_doubt(audit: Audit, spot: Spot) -> Audit:
    """The audit under a model whose own error matters. What looks like a failure is never passed on its strength.

    Nor is anything passed that further hands could fail, since their error can be many times the tolerance.
    """
    if audit.status == "disagrees" or audit.exploitability + audit.error <= audit.tolerance:
        return audit
    if audit.exploitability > audit.tolerance or spot.has_further_hands:
        return _undecided(audit, f"that cannot be judged, since the model's error here is {audit.error:.2g}")
    return replace(audit, notes=(*audit.notes, WarningNote("within the model's error, it could also fail")))


def _with_tolerance(audit: Audit, tolerance: float, most_to_win: float) -> Audit:
    """The audit with the caller's tolerance. One that no strategy could fail is cut down, and passes nothing new."""
    if tolerance < most_to_win:
        return replace(audit, tolerance=tolerance)
    widest = replace(audit, tolerance=max(most_to_win, audit.tolerance))
    if audit.status != "disagrees":
        return widest
    return _undecided(widest, "that any play would pass with this tolerance, which is all that can be won")


def audit_of(
    spot: Spot, effort: "Effort", scale: Fraction = Fraction(1), tolerance: Fraction | None = None, exact: bool = False
) -> Audit:
    """The audit of the spot's ranges, with its values times `scale`. `tolerance` is in that unit."""
    from icmref.engine.tree.stakes import largest_swing

    if not free_decisions(spot):
        raise InputError("every decision is locked, so there is nothing to judge")
    certificate = reference.exploitability(spot) if exact else None
    measured = _measure(spot, effort, None if tolerance is None else float(tolerance / scale))
    audit = measured
    if certificate:
        gains, equities = tuple(certificate.gains), tuple(certificate.equities)
        audit = replace(audit, gains=gains, equities=equities, method="every board", accuracy="exact", error=0.0)
    if spot.dead:
        audit = replace(audit, notes=(*audit.notes, _WHOLE_CLASSES))
    audit = _scaled(audit, scale)
    if tolerance is not None:
        audit = _with_tolerance(audit, float(tolerance), largest_swing(spot) * scale)
    if audit.interval and audit.lower <= audit.tolerance < audit.upper and audit.frequencies:
        audit = _undecided(audit, "since the tolerance lies between the lower and the upper figure")
    elif audit.accuracy == "estimated" and measured.error > _ERROR_THAT_MATTERS * measured.tolerance > 0:
        audit = _with_doubt(audit, spot)
    if audit.status == "disagrees" and not (spot.has_further_hands or spot.leaves_out_play or spot.dead):
        audit = replace(audit, causes=tuple(_causes(spot, measured, effort)))
    return audit


def _decided(spot: Spot, audited: Callable[[Spot], Audit]) -> Audit:
    """The audit, with every further hand solved in full if it takes that to decide it."""
    audit = audited(spot)
    if audit.interval or not audit.lower <= audit.tolerance < audit.upper:
        return audit
    finer = further_hands.in_full(spot, audited)
    return replace(audit, notes=(*audit.notes, *further_hands.advice(spot))) if finer is None else finer


def _with_the_depth(audit: Audit, spot: Spot, effort: "Effort", scale: Fraction) -> Audit:
    """The audit with the depth of FGS at which the strategy is an equilibrium, if the model plays further hands."""
    if not spot.valuation.plays_hands or audit.interval or spot.leaves_out_play or spot.dead:
        return audit

    def fit_under(other: Spot) -> further_hands.Fit:
        there = _scaled(_measure(other, replace(effort, results=None)), scale)
        return further_hands.Fit(there.exploitability <= audit.tolerance, further_hands.is_approximate(other))

    return further_hands.with_the_depth(audit, spot, fit_under)


def _exported(case: Case) -> Spot | None:
    """The game and the strategy in an export's nodes, if it has them and nothing else is claimed in their place."""
    printed = case.subject().printed
    if case.strategy is not None or case.spot_flags.ranges or printed is None or printed.tree is None:
        return None
    return printed.tree().spot


def _spot_and_strategy(case: Case) -> tuple[Spot, object, tuple[Unjudged, ...]]:
    """The spot; its strategy, or None for its own ranges; and the other numbers that came with that."""
    spot = case.spot()
    if isinstance(case.strategy, Typed):
        return spot, *read_strategy(case.strategy.text)
    exported = _exported(case)
    if exported is None:
        return spot, case.strategy, ()
    flags = case.spot_flags
    spot = replace(
        spot,
        card_removal=flags.card_removal or exported.card_removal,
        max_all_in=flags.max_all_in or exported.max_all_in,
        leaves_out_play=exported.leaves_out_play,
    )
    return spot, exported.ranges, ()


def judge_strategy(case: Case) -> Judgement:
    """Judge a strategy by what each seat gains from a best response to it, and never by equal ranges."""
    from icmref.engine.tree.responses import Effort

    spot, strategy, beside_it = _spot_and_strategy(case)
    tolerance = case.margin(False)
    try:
        shown = in_unit(with_strategy(spot, strategy, takes_dead_cards=case.exact), case.spot_unit)
        effort = Effort(tuple(sampling.rounds(case.samples)), case.seed, widest=allowances.widest_spread(shown.spot))
        if tolerance is None and (allowed := allowances.for_a_strategy(shown.spot)):
            tolerance = Fraction(allowed) * shown.scale
        audit = _decided(shown.spot, lambda game: audit_of(game, effort, shown.scale, tolerance, case.exact))
        audit = _with_the_depth(audit, shown.spot, effort, shown.scale)
    except InputError as error:
        if strategy is not None or case.kind or isinstance(error, UnsupportedError):
            raise
        raise InputError(f"without --claim or --claim-range, all the ranges are audited, but {error}") from None
    return Judgement(replace(audit, unjudged=audit.unjudged + beside_it), audited=shown)
