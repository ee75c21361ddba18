"""The errors of the figures in a sampled tree. A rare branch rests on few deals, so each figure has its own."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from icmref.engine.tree.intervals import half_width
from icmref.model.pushfold import Leaf, Sample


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


def _of_share(share: Share, deals: int) -> float:
    if share.is_certain:
        return 0.0
    return half_width(max(0.0, share.chance * (1 - share.chance)), spread=1.0, deals=deals)


def _of_mean(weights: Sequence[float], values: Sequence[float], deals: int) -> float:
    """The error of the weighted mean. An ending that the sample never met has no weight, but widens the spread."""
    spread = max(values) - min(values)
    if not spread:
        return 0.0
    total = sum(weights)
    mean = sum(weight * value for weight, value in zip(weights, values, strict=True)) / total
    variance = sum(weight * (value - mean) ** 2 for weight, value in zip(weights, values, strict=True)) / total
    return half_width(variance, spread, deals)


def sampled(
    sample: Sample, decider: int, endings: Sequence[tuple[Fraction | float, Leaf]], overall: Share, of_parent: Share
) -> Errors:
    """The errors of a branch with these endings, each beside its chance."""
    weights = [float(weight) for weight, _ in endings]
    equities = [float(leaf.equities[decider]) for _, leaf in endings]
    busts = [float(not leaf.stacks[decider]) for _, leaf in endings]
    deals_here = round(sample.deals * overall.chance)
    deals_at_parent = round(sample.deals * overall.chance / of_parent.chance)
    return Errors(
        chance=_of_share(overall, sample.deals),
        chance_given_parent=_of_share(of_parent, deals_at_parent),
        equity=sample.leaf_error + _of_mean(weights, equities, deals_here),
        bust=_of_mean(weights, busts, deals_here),
    )
