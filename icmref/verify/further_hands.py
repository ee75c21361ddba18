"""What a verdict needs under a model that plays further hands: a finer truth, and the depth behind wrong claims."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from icmref.engine.arrays import Floats
from icmref.model.models import FGS, ICM, TOURNAMENT
from icmref.model.spot import MAX_DEPTH, Spot
from icmref.support import jobs
from icmref.support.errors import InputError, UnsupportedError
from icmref.verify.claims import SLACK, Claimed
from icmref.verify.question import Truth
from icmref.verify.verdict import Audit, Cause, RangeVerdict, Verdict

Found = TypeVar("Found")
Judged = TypeVar("Judged", Verdict, RangeVerdict, Audit)

PLAIN_ICM = Cause(ICM.name, "convention", "the model is ICM")

# Forecast seconds that are spent unasked: on solving every hand in full, and on all other depths together.
_SECONDS_IN_FULL = 10
_SECONDS_FOR_DEPTHS = 4
# Where the claims are said to be of FGS, another depth is the likeliest cause, and worth more.
_SECONDS_FOR_DEPTHS_OF_FGS = 20
# Calculators offer no more, so a greater depth is tried only next to the one that was named.
_DEEPEST_OFFERED = 6
# Further hands move no value by more than this share of the whole, unless a stack is gone in a hand or two.
_FURTHEST = 0.1
# No depth is named for claims that any values within that distance would match with more than this chance.
_LARGEST_CHANCE = 0.01


def is_approximate(spot: Spot) -> bool:
    """Whether the model is FGS, and solves its unlikely further hands only roughly."""
    return spot.valuation is FGS and spot.has_further_hands and not spot.solves_every_hand


def in_full(spot: Spot, work: Callable[[Spot], Found]) -> Found | None:
    """`work` on the spot with every further hand solved in full. None if that changes nothing, or takes too long."""
    if not is_approximate(spot):
        return None
    try:
        with jobs.within(_SECONDS_IN_FULL):
            return work(replace(spot, every_hand=True))
    except UnsupportedError:
        return None


def advice(spot: Spot) -> Iterator[str]:
    """A note on how to decide what the model's own error has left open, if it has such an error."""
    if is_approximate(spot):
        yield "the model's own error leaves some claims open; --every-hand removes it, and says first how long it takes"
    elif spot.valuation is TOURNAMENT:
        yield "the model's own error leaves some claims open; it is least where all amounts are multiples of the unit"


class Fit(NamedTuple):
    """How claims stand to one depth."""

    reproduces: bool
    # Whether the depth's own error may be what lets them fit.
    is_rough: bool
    # For numbers, the chance that any nearby values would fit as well.
    chance: float = 0.0


class Source(NamedTuple):
    """One list of claims, the values that it was judged by, and the way to find those for another spot."""

    claimed: Claimed
    true: Floats
    whole: float
    under: Callable[[Spot], Truth]

    def fit_under(self, spot: Spot) -> Fit:
        """How the claims stand to this spot's values."""
        truth = self.under(spot)
        error = float(max(truth.errors[at] for at in self.claimed.seats))
        chance = np.prod(np.minimum(1, 2 * (self.claimed.margins + error) / (_FURTHEST * self.whole)))
        reproduces = self.claimed.fit(truth.as_array(len(self.true)), error)
        return Fit(reproduces, bool(error > self.claimed.margins.min()), float(chance))


def shares_out_the_whole(source: Source) -> bool:
    """Whether claims for all players sum to what every model shares out. Claims for fewer may."""
    claimed = source.claimed
    if len(claimed.seats) < len(source.true):
        return True
    return bool(abs(claimed.values.sum() - source.whole) <= claimed.margins.sum() + SLACK * source.whole)


def _cause(depth: int, counts_this_hand: bool) -> Cause:
    if not depth:
        return PLAIN_ICM
    if counts_this_hand:
        counting = f"this hand counts as the first, and a calculator that leaves it out says depth {depth - 1}"
    else:
        counting = f"this hand does not count, and a calculator that counts it says depth {depth + 1}"
    description = f"the model is FGS at depth {depth} (--model fgs --depth {depth}); {counting}"
    return Cause(f"fgs-depth-{depth}", "convention", description)


def _tried(spot: Spot, fit_under: Callable[[Spot], Fit]) -> list[Fit]:
    """How the claims fit each depth that there is time for, from 0 up."""
    deepest = min(MAX_DEPTH, max(_DEEPEST_OFFERED, spot.depth + 1))
    seconds = _SECONDS_FOR_DEPTHS_OF_FGS if spot.valuation is FGS else _SECONDS_FOR_DEPTHS
    fits = []
    with jobs.within(seconds), suppress(InputError):
        for depth in range(deepest + 1):
            fits.append(fit_under(replace(spot.under(FGS.name, depth), every_hand=False)))
    return fits


def with_the_depth(
    verdict: Judged, spot: Spot, fit_under: Callable[[Spot], Fit], counts_this_hand: bool = False
) -> Judged:
    """The verdict with the one depth of FGS that reproduces its wrong claims, if nothing else explains them."""
    if verdict.status != "disagrees" or verdict.causes:
        return verdict
    tried = _tried(spot, fit_under)
    if len(tried) < 2:
        untried = "no depth of FGS was quick enough to try as the cause; --model fgs --depth N tries one"
        return replace(verdict, notes=(*verdict.notes, untried))
    reach = f"FGS was tried as the cause at depths 0 to {len(tried) - 1}; --model fgs --depth N tries another"
    notes: list[str] = [reach]
    matching = [depth for depth, fit in enumerate(tried) if fit.reproduces]
    causes = []
    if len(matching) > 1:
        notes.append(f"the claims fit the depths {', '.join(map(str, matching))} alike, so none is named")
    elif matching:
        (depth,) = matching
        is_the_truth = depth == spot.depth and spot.valuation is not TOURNAMENT
        if tried[depth].chance > _LARGEST_CHANCE:
            notes.append(f"the claims fit depth {depth}, but so loosely that this may be chance")
        elif not is_the_truth:
            causes.append(_cause(depth, counts_this_hand))
            if tried[depth].is_rough:
                notes.append(f"depth {depth} fits only to within its own error, which --every-hand removes")
    return replace(verdict, causes=tuple(causes), notes=(*verdict.notes, *notes))


def with_the_depth_of_figures(
    verdict: Verdict, spot: Spot, sources: Sequence[Source], counts_this_hand: bool = False
) -> Verdict:
    """`with_the_depth` for lists of numbers, where they are near enough to ours to be of another depth."""
    is_a_suspect = spot.valuation is ICM or spot.valuation.plays_hands
    are_near = all(source.claimed.fit(source.true, _FURTHEST * source.whole) for source in sources)
    if not is_a_suspect or not are_near:
        return verdict

    def fit_under(other: Spot) -> Fit:
        fits = [source.fit_under(other) for source in sources]
        chance = min(fit.chance for fit in fits)
        return Fit(all(fit.reproduces for fit in fits), any(fit.is_rough for fit in fits), chance)

    return with_the_depth(verdict, spot, fit_under, counts_this_hand)
