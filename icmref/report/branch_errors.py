"""The errors of the figures in a sampled tree. A rare branch rests on few deals, so each figure has its own."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Floats
from icmref.engine.tree.intervals import half_width
from icmref.model.pushfold import Sample


class Errors(NamedTuple):
    """The absolute error of each figure in one row of a tree."""

    chance: float
    chance_given_parent: float
    equity: float
    bust: float


class Share(NamedTuple):
    """A branch's chance in a sample, and whether it holds every ending that it could, which makes that chance 1."""

    chance: float
    is_certain: bool


class Values(NamedTuple):
    """A figure at each of a branch's endings, and the width of the range that it can lie in there."""

    at_endings: NDArray[Any]
    spread: float


def of_share(share: Share, deals: int) -> float:
    """The error of a chance that rests on so many deals."""
    if share.is_certain:
        return 0.0
    return half_width(max(0.0, share.chance * (1 - share.chance)), spread=1.0, deals=deals)


def _of_mean(weights: Floats, values: Values, deals: int) -> float:
    """The error of the weighted mean. An ending that the sample never met has no weight, but widens the spread."""
    if not values.spread:
        return 0.0
    total = weights.sum()
    mean = (weights * values.at_endings).sum() / total
    variance = float((weights * np.square(values.at_endings - mean)).sum() / total)
    return half_width(variance, values.spread, deals)


def sampled(
    sample: Sample, weights: Floats, equities: Values, busts: Values, overall: Share, of_parent: Share
) -> Errors:
    """The errors of a branch whose endings have these chances."""
    deals_here = round(sample.deals * overall.chance)
    deals_at_parent = round(sample.deals * overall.chance / of_parent.chance)
    return Errors(
        chance=of_share(overall, sample.deals),
        chance_given_parent=of_share(of_parent, deals_at_parent),
        equity=sample.leaf_error + _of_mean(weights, equities, deals_here),
        bust=_of_mean(weights, busts, deals_here),
    )
