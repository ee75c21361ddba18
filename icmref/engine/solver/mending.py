"""A bound on what any one hand gives up at a decision, measured on deals that all come to that decision.

Deals of the whole hand say little about a decision that is met once in a hundred of them. docs/nash-methods.md,
"Single hands".
"""

from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.solver.describing import Met
from icmref.engine.tree.faced import half_width, ratio
from icmref.engine.tree.survey import Estimate, Survey
from icmref.model.tree import Decision

# A check takes ever more deals, until each hand is known to be within the bound, or one seems past this share of it.
_DEALS = (50_000, 100_000, 200_000, 400_000, 800_000, 1_600_000)
_CLOSE = 0.7
# Mending alone needs no more than the first few of those.
_STEPS_TO_MEND = 3
# A hand that gives up more than this share of the bound is mended, and is left with the smaller share.
_WORTH_MENDING = 0.3
_LEFT_AFTER_MENDING = 0.2
# A rare decision gets only this many deals, which are enough to find the hands that are plainly misplayed.
_DEALS_IF_RARE = 4000
# An interval is about three standard errors to a side.
_STANDARD_ERRORS = 3


class Checked(NamedTuple):
    """A decision's values with their error, and its play after mending, as [branch][hand].

    It `is_sound` if each hand was within the bound before, with 99.9% confidence.
    """

    met: Met
    error: float
    mended: Floats
    is_sound: bool


def _judged(found: Estimate, played: Floats, bound: float, model_error: float) -> tuple[Checked, bool]:
    """The decision on this sample, and whether more deals could well show it to be sound."""
    can_occur = found.faced.reach[0] > 0
    values = ratio(found.faced.worth, found.faced.reach[:, None])
    over_its_play = values - (values * played).sum(axis=1, keepdims=True)
    error = half_width(over_its_play, 1) + (found.further_error - model_error) * (1 - played)
    loss = over_its_play[0].max(axis=0)
    most = np.where(can_occur, (over_its_play[0] + error).max(axis=0), 0)

    gains = values - values[:, -1:]
    error_of_gains = float((half_width(gains, gains[0].size) + 2 * found.further_error).max())
    # Mending by noise would only add losses, so a standard error is taken off.
    likely_loss = loss - (most - loss) / _STANDARD_ERRORS
    kept = np.where(
        likely_loss > _WORTH_MENDING * bound, ratio(np.full(len(loss), _LEFT_AFTER_MENDING * bound), loss), 1
    )
    is_best = np.arange(len(played))[:, None] == gains[0].argmax(axis=0)
    mended = kept * played + (1 - kept) * is_best
    is_hopeless = (likely_loss > _CLOSE * bound).any()
    found_sound = bool((most <= bound).all())
    return Checked(Met(gains[0], found.faced.reach[0]), error_of_gains, mended, found_sound), not is_hopeless


def checked(survey: Survey, decision: Decision, played: Floats, bound: float, *, in_full: bool) -> Checked | None:
    """The decision, where no hand should give up more than the bound. None if it cannot be dealt.

    Unless it is checked `in_full`, it gets only enough deals to mend it.
    """
    result = None
    for deals in _DEALS if in_full else _DEALS[:_STEPS_TO_MEND]:
        found = survey.estimate(decision, deals)
        if found is None:
            break
        result, has_hope = _judged(found, played, bound, survey.results.error)
        if result.is_sound or not has_hope:
            break
    return result


def roughly_mended(survey: Survey, decision: Decision, played: Floats) -> Floats:
    """A rare decision's play, in which each hand that plainly has a better action takes it."""
    found = survey.estimate(decision, _DEALS_IF_RARE)
    if found is None:
        return played
    values = ratio(found.faced.worth, found.faced.reach[:, None])
    is_best = np.arange(len(played))[:, None] == values[0].argmax(axis=0)
    loss = (values * (is_best - played)).sum(axis=1)
    return np.where(loss[0] > half_width(loss, 1) / _STANDARD_ERRORS, is_best, played)
