"""How much work the subset method takes, counted in steps so that its limits are the same on every machine."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import gcd, lcm

from icmref.reference.equities import NumberType
from icmref.support.errors import UnsupportedError

# Effort is counted in steps times the digits that a step handles. The limit admits 12 players, all paid, with
# stacks of 1e18, and keeps any admitted job to seconds.
_MAX_EFFORT = 5_000_000_000
# What one step costs the interpreter, in the same unit.
_STEP_OVERHEAD = 4_000
# What each bit of the stacks' common denominator adds to a step, which must cancel it.
_GCD_EFFORT = 30
# Above this, FLINT's rationals repay the time that they take to load.
_FLINT_EFFORT = 30_000_000


def count_steps(live: Sequence[Fraction], places: int, limit: int) -> int:
    """At least the number of steps for the first `places` places, or any number above `limit` if that is more."""
    counts = Counter(live).values()
    if len(counts) * places > limit:
        return limit + 1
    states = [1] + [0] * (places - 1)  # How many states have this many players gone.
    for count in counts:
        running = [0, *accumulate(states)]
        states = [running[gone + 1] - running[max(0, gone - count)] for gone in range(places)]
        if sum(states) * len(counts) > limit:
            break
    return sum(states) * len(counts)


def effort(live: Sequence[Fraction], places: int) -> int:
    """A forecast of the work for the first `places` places. It is cheap to compute, whatever the field."""
    steps = count_steps(live, places, _MAX_EFFORT // _STEP_OVERHEAD)
    if steps * _STEP_OVERHEAD > _MAX_EFFORT:
        return steps * _STEP_OVERHEAD
    players = Counter(live)
    denominator = 1
    for size in players:
        denominator = lcm(denominator, size.denominator)
        if _GCD_EFFORT * denominator.bit_length() * steps > _MAX_EFFORT:
            return _MAX_EFFORT + 1
    unit = Fraction(gcd(*(size.numerator for size in players)), denominator)
    chips = int(sum(size * count for size, count in players.items()) / unit)
    # A denominator divides the product of the distinct chip totals that the states hold.
    distinct_totals = min(steps // len(players), chips)
    digits_a_total = chips.bit_length() * 3 // 10 + 1
    return steps * (_STEP_OVERHEAD + distinct_totals * digits_a_total)


def rationals_for(live: Sequence[Fraction], places: int, repeats: int = 1) -> NumberType:
    """The rational type to compute in, for this many tables like this one. A job that is too large is refused."""
    work = effort(live, places) * repeats
    if work > _MAX_EFFORT:
        raise UnsupportedError(
            f"{len(live):,} players over {places:,} places is too large for the exact reference, "
            "which takes 12 players with all paid and more where few are paid; use the engine"
        )
    if work < _FLINT_EFFORT:
        return Fraction
    from flint import fmpq

    return lambda value: fmpq(value.numerator, value.denominator)
