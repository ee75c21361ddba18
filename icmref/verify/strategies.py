"""Audit a strategy for a whole hand. The best response comes from the tree's values, and never from the solver."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from icmref import reference
from icmref.formats.documents import read_strategy
from icmref.formats.flags import Typed
from icmref.model.cards import CLASSES
from icmref.model.claim import Unjudged
from icmref.model.models import CHIPS
from icmref.model.notes import WarningNote
from icmref.model.spot import Spot
from icmref.model.strategy import free_decisions, with_strategy
from icmref.model.units import in_unit
from icmref.support.errors import InputError, UnsupportedError
from icmref.verify import tree_faults
from icmref.verify.case import Case, Judgement
from icmref.verify.showdown_faults import WEIGHTS_IGNORED
from icmref.verify.verdict import Audit, Cause, Leak

# Of what is at stake. Rounding an equilibrium to whole hands loses less.
DEFAULT_TOLERANCE = 1e-4
# Under a cause, the exploitability must fall to this share of what it is, as well as under that game's tolerance.
_LEFT_BY_A_CAUSE = 0.1
# A model's own error matters once it is this share of the default tolerance.
_ERROR_THAT_MATTERS = 0.01
# These describe one decision's values, and make no other game of the whole hand.
_NO_OTHER_GAME = (tree_faults.WALK_AFTER_FOLD, WEIGHTS_IGNORED)


def _measure(spot: Spot) -> Audit:
    """The audit in the spot's own unit, with the default tolerance and no causes."""
    from icmref.engine.tree.responses import best_responses
    from icmref.engine.tree.stakes import at_stake

    found = best_responses(spot)
    leaks = []
    for decision, misplay in found.misplays.items():
        rows = zip(CLASSES, misplay.played.tolist(), misplay.advantage.tolist(), misplay.loss.tolist(), strict=True)
        for hand, played, advantage, loss in rows:
            if loss and abs(advantage) > 2 * misplay.error:
                leaks.append(Leak(spot.name(decision), hand, played, advantage, loss))
    never_met = free_decisions(spot) - len(found.misplays)
    return Audit(
        gains=found.gains,
        equities=found.equities,
        leaks=tuple(sorted(leaks, key=lambda leak: -leak.loss)),
        tolerance=DEFAULT_TOLERANCE * at_stake(spot),
        causes=(),
        notes=(*found.notes, "a locked decision is not judged") if spot.locks else found.notes,
        method=found.method,
        accuracy=found.accuracy,
        error=found.error,
        frequencies=len(CLASSES) * len(found.misplays),
        unjudged=(Unjudged(len(CLASSES) * never_met, "at decisions that are never met"),) if never_met else (),
    )


def _other_games(spot: Spot) -> Iterator[tuple[Cause, Spot | None]]:
    for cause, change in tree_faults.OTHER_SPOTS.items():
        if cause not in _NO_OTHER_GAME:
            yield cause, change(spot)
    yield tree_faults.CHIP_EV, spot.under(CHIPS.name) if spot.payouts else None


def _causes(spot: Spot, audit: Audit) -> Iterator[Cause]:
    """The other games of which the strategy is an equilibrium, with most of its loss gone."""
    share = min(1, _LEFT_BY_A_CAUSE * float(audit.exploitability) / audit.tolerance) if audit.tolerance else 0
    for cause, other in _other_games(spot):
        # The other game may have a decision for which there is no range.
        with suppress(InputError):
            there = other and _measure(other)
            if isinstance(there, Audit) and there.exploitability <= share * there.tolerance + there.error:
                yield cause


def _scaled(audit: Audit, scale: Fraction) -> Audit:
    return replace(
        audit,
        gains=tuple(gain * scale for gain in audit.gains),
        equities=tuple(equity * scale for equity in audit.equities),
        leaks=tuple(replace(leak, difference=leak.difference * scale, loss=leak.loss * scale) for leak in audit.leaks),
        tolerance=audit.tolerance * scale,
        error=audit.error * scale,
    )


def _undecided(audit: Audit, reason: str) -> Audit:
    return replace(audit, frequencies=0, unjudged=(Unjudged(audit.frequencies, reason), *audit.unjudged))


def _with_doubt(audit: Audit) -> Audit:
    """The audit under a model whose own error matters. What looks like a failure is never passed on its strength."""
    if audit.status == "disagrees" or audit.exploitability + audit.error <= audit.tolerance:
        return audit
    if audit.exploitability > audit.tolerance:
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
    spot: Spot, scale: Fraction = Fraction(1), tolerance: Fraction | None = None, exact: bool = False
) -> Audit:
    """The audit of the spot's ranges, with its values times `scale`. `tolerance` is in that unit."""
    from icmref.engine.tree.stakes import largest_swing

    if not free_decisions(spot):
        raise InputError("every decision is locked, so there is nothing to judge")
    certificate = reference.exploitability(spot) if exact else None
    measured = _measure(spot)
    audit = measured
    if certificate:
        gains, equities = tuple(certificate.gains), tuple(certificate.equities)
        audit = replace(audit, gains=gains, equities=equities, method="every board", accuracy="exact", error=0.0)
    audit = _scaled(audit, scale)
    if tolerance is not None:
        audit = _with_tolerance(audit, float(tolerance), largest_swing(spot) * scale)
    if audit.accuracy == "estimated" and measured.error > _ERROR_THAT_MATTERS * measured.tolerance > 0:
        audit = _with_doubt(audit)
    if audit.status == "disagrees" and not spot.depth:
        audit = replace(audit, causes=tuple(_causes(spot, measured)))
    return audit


def _given_strategy(case: Case) -> tuple[object, tuple[Unjudged, ...]]:
    """The strategy, or None for the spot's own ranges, and the other numbers that came with it."""
    if isinstance(case.strategy, Typed):
        return read_strategy(case.strategy.text)
    printed = case.subject().printed
    if case.strategy is None and printed and printed.strategy and not case.spot_flags.ranges:
        return printed.strategy, ()
    return case.strategy, ()


def judge_strategy(case: Case) -> Judgement:
    """Judge a strategy by what each seat gains from a best response to it, and never by equal ranges."""
    spot = case.spot()
    strategy, beside_it = _given_strategy(case)
    tolerance = case.margin(False)
    try:
        shown = in_unit(with_strategy(spot, strategy), case.spot_unit)
        audit = audit_of(shown.spot, shown.scale, tolerance, case.exact)
    except InputError as error:
        if strategy is not None or case.kind or isinstance(error, UnsupportedError):
            raise
        raise InputError(f"without --claim or --claim-range, all the ranges are audited, but {error}") from None
    return Judgement(replace(audit, unjudged=audit.unjudged + beside_it), audited=shown)
