"""Audit a strategy for a whole hand. The best response comes from the push/fold tree, and never from the solver."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from icmref import reference
from icmref.formats.documents import read_strategy
from icmref.formats.flags import Typed
from icmref.model.betting import decisions
from icmref.model.cards import CLASSES
from icmref.model.notes import WarningNote
from icmref.model.numbers import Number
from icmref.model.spot import Spot
from icmref.model.strategy import with_strategy
from icmref.model.units import in_unit
from icmref.support.errors import InputError, UnsupportedError
from icmref.verify import tree_faults
from icmref.verify.case import Case, Judgement
from icmref.verify.claims import parse_tolerance
from icmref.verify.showdown_faults import WEIGHTS_IGNORED
from icmref.verify.verdict import Audit, Cause, Leak

# Of what is at stake. Rounding an equilibrium to whole hands loses less.
DEFAULT_TOLERANCE = 1e-4


def _measure(spot: Spot) -> Audit:
    """The audit in the spot's own unit, with the default tolerance and no causes."""
    from icmref.engine.tree.stakes import at_stake
    from icmref.engine.tree.values import at_every_decision

    every = at_every_decision(spot)
    played = {decision: np.array(list(spot.range_for(decision).frequencies().values()), float) for decision in every}
    gains, errors, leaks = [0.0] * len(spot.stacks), [0.0] * len(spot.stacks), []
    for decision, (found, reach) in every.items():
        if spot.lock_for(decision):
            continue
        push, fold = np.nan_to_num(tree_faults.values(found)).T
        lost = reach * (np.maximum(push - fold, 0) - (push - fold) * played[decision])
        gains[decision[0]] += float(lost.sum())
        # Two values, and as much again for the chance of meeting the decision.
        errors[decision[0]] += 4 * found.error * float(reach.sum())
        rows = zip(CLASSES, played[decision].tolist(), (push - fold).tolist(), lost.tolist(), strict=True)
        leaks += [Leak(spot.name(decision), *row) for row in rows if row[3] and abs(row[2]) > 2 * found.error]
    # The first seat to decide sees the whole hand.
    (first, (found, reach)), *_ = every.items()
    chances = np.array([value.chances for value in found.hands.values() if value], float)
    taken = np.where([leaf.push for leaf in found.leaves], played[first][:, None], 1 - played[first][:, None])
    equities = (reach @ (chances * taken) @ np.array([leaf.equities for leaf in found.leaves], float)).tolist()
    largest = max(max(leaf.equities) for leaf in found.leaves) / (
        max(leaf.equities[first[0]] for leaf in found.leaves) or 1
    )
    notes = (*found.notes, *["a locked decision is not judged"] * bool(spot.locks))
    leaks.sort(key=lambda leak: -leak.loss)
    tolerance, error = DEFAULT_TOLERANCE * at_stake(spot), max(*errors, 2 * found.error * float(largest))
    return Audit(tuple(gains), tuple(equities), tuple(leaks), tolerance, (), notes, found.method, found.accuracy, error)


def _causes(spot: Spot, audit: Audit) -> Iterator[Cause]:
    """The other games of which the strategy is an equilibrium, with most of its loss gone."""
    share = min(1, float(audit.exploitability) / (10 * audit.tolerance)) if audit.tolerance else 0
    changes = tree_faults.OTHER_SPOTS | {
        tree_faults.CHIP_EV: lambda spot: spot.under("chips") if spot.payouts else None
    }
    for cause, change in changes.items():
        # The changed spot may have a decision for which there is no range.
        with suppress(InputError):
            if cause not in (tree_faults.WALK_AFTER_FOLD, WEIGHTS_IGNORED) and (other := change(spot)):
                there = _measure(other)
                yield from [cause] * (there.exploitability <= share * there.tolerance + there.error)


def _scaled(audit: Audit, scale: Fraction) -> Audit:
    return replace(
        audit,
        gains=tuple(gain * scale for gain in audit.gains),
        equities=tuple(equity * scale for equity in audit.equities),
        leaks=tuple(replace(leak, difference=leak.difference * scale, loss=leak.loss * scale) for leak in audit.leaks),
        tolerance=audit.tolerance * scale,
        error=audit.error * scale,
    )


def _with_doubt(audit: Audit) -> Audit:
    """For a model whose own error matters. What looks like a failure is never passed on the strength of that error."""
    if audit.agrees and audit.exploitability > audit.tolerance:
        raise UnsupportedError(
            f"the strategy cannot be judged: its exploitability is {audit.exploitability:.4g}, above the tolerance of "
            f"{audit.tolerance:.4g}, but the model's error here is {audit.error:.2g}"
        )
    doubtful = audit.agrees and audit.exploitability + audit.error > audit.tolerance
    return replace(
        audit, notes=(*audit.notes, *[WarningNote("within the model's error, it could also fail")] * doubtful)
    )


def strategy(
    spot: Mapping[str, object] | Spot,
    claim: Mapping[str, object] | None = None,
    *,
    unit: str | None = None,
    tolerance: Number | None = None,
    exact: bool = False,
) -> Audit:
    (game, scale, _), margin = in_unit(with_strategy(spot, claim), unit), parse_tolerance(tolerance)
    if all(map(game.lock_for, decisions(game))):
        raise InputError("every decision is locked, so there is nothing to judge")
    certificate = reference.exploitability(game) if exact else None
    measured = judged = _measure(game)
    if certificate:
        exactly = {"gains": certificate.gains, "equities": certificate.equities, "method": "every board", "error": 0.0}
        judged = replace(measured, accuracy="exact", **exactly)  # type: ignore[arg-type]
    judged = _scaled(judged, scale)
    judged = judged if margin is None else replace(judged, tolerance=float(margin))
    if judged.accuracy == "estimated" and measured.error > measured.tolerance / 100 > 0:
        judged = _with_doubt(judged)
    return judged if judged.agrees or game.depth else replace(judged, causes=tuple(_causes(game, measured)))


def judge_strategy(case: Case) -> Judgement:
    spot, printed = case.spot(), case.subject().printed
    given: Any = read_strategy(case.strategy.text) if isinstance(case.strategy, Typed) else case.strategy
    if given is None and printed and printed.strategy and not case.spot_flags.ranges:
        given = printed.strategy
    margin = case.margin()
    try:
        audit = strategy(spot, given, unit=case.spot_unit, tolerance=margin, exact=case.exact)
    except InputError as error:
        if given is not None or case.kind or isinstance(error, UnsupportedError):
            raise
        raise InputError(f"without --claim or --claim-range, all the ranges are audited, but {error}") from None
    return Judgement(audit, audited=in_unit(spot, case.spot_unit))
