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

# Hands are mended on this many deals...
_DEALS_TO_MEND = 60_000
# ...if they seem to give up more than this share of the bound. They are left with the smaller share.
_WORTH_MENDING = 0.35
_LEFT_AFTER_MENDING = 0.2
# A check goes through these numbers of deals, until each hand is known to be within the bound, or one seems close to it.
_DEALS_TO_CHECK = (60_000, 120_000, 250_000, 500_000, 1_000_000, 2_000_000)
_CLOSE = 0.8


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
    kept = np.where(loss > _WORTH_MENDING * bound, ratio(np.full(len(loss), _LEFT_AFTER_MENDING * bound), loss), 1)
    is_best = np.arange(len(played))[:, None] == gains[0].argmax(axis=0)
    mended = kept * played + (1 - kept) * is_best
    # Halfway down its interval, a hand is still too close to the bound for any sample to clear it.
    is_hopeless = (loss - (most - loss) / 2 > _CLOSE * bound).any()
    found_sound = bool((most <= bound).all())
    return Checked(Met(gains[0], found.faced.reach[0]), error_of_gains, mended, found_sound), not is_hopeless


def checked(survey: Survey, decision: Decision, played: Floats, bound: float, *, in_full: bool) -> Checked | None:
    """The decision, where no hand should give up more than the bound. None if it cannot be dealt.

    Unless it is checked `in_full`, it gets only enough deals to mend it.
    """
    result = None
    for deals in _DEALS_TO_CHECK if in_full else (_DEALS_TO_MEND,):
        found = survey.estimate(decision, deals)
        if found is None:
            break
        result, has_hope = _judged(found, played, bound, survey.results.error)
        if result.is_sound or not has_hope:
            break
    return result
