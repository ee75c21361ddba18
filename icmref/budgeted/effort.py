"""How much work the reference's ICM takes. Limits are counted in steps, so they are the same on every machine."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import gcd, lcm, log

from icmref.reference.clocks import step_for
from icmref.reference.equities import NumberType
from icmref.support import jobs
from icmref.support.errors import UnsupportedError
from icmref.support.wording import counted

# Effort is counted in steps times the digits that a step handles. The limit keeps one table to seconds.
_MAX_EFFORT = 5_000_000_000
EFFORT_A_SECOND = 1_000_000_000
# With all paid and stacks of 1e18, the limit admits the equities of so many players, and the bubble factors of so many.
_PLAYERS = 12
_QUICK_FACTOR_PLAYERS = 8
# What each seat adds to each of the tables behind the bubble factors. They are all kept, so this bounds the memory too.
_SEAT_EFFORT = 20_000
# What one step costs the interpreter, in the same unit.
_STEP_OVERHEAD = 4_000
# What each bit of the stacks' common denominator adds to a step, which must cancel it.
_GCD_EFFORT = 30
# Above this, FLINT's rationals repay the time that they take to load.
_FLINT_EFFORT = 30_000_000
# The clocks' nodes start about this far in log t before the first clock rings.
_EARLY_SPAN = 28
# What a node takes: at the least, for each player, and once most paid places are in play, for each player and place.
_SECONDS_A_NODE = 3e-4
_SECONDS_A_CLOCK = 5e-7
_SECONDS_A_CLOCK_AND_PLACE = 1e-9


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


def _rationals(work: int) -> NumberType:
    """The rational type in which this much work is done soonest."""
    if work < _FLINT_EFFORT:
        return Fraction
    from flint import fmpq

    return lambda value: fmpq(value.numerator, value.denominator)


def _too_large(live: Sequence[Fraction], places: int) -> str:
    return f"{len(live):,} players over {counted(places, 'place')} is too large for the exact reference"


def _reach(players: int) -> str:
    return f"{players} players with all paid and whole stacks up to 1e18, and more where few are paid"


def rationals_for(live: Sequence[Fraction], places: int) -> NumberType:
    """The rational type to compute this table in. One that is too large is refused."""
    work = effort(live, places)
    if work > _MAX_EFFORT:
        raise UnsupportedError(f"{_too_large(live, places)}, which takes {_reach(_PLAYERS)}; use the engine")
    return _rationals(work)


def rationals_for_factors(live: Sequence[Fraction], places: int, *, patient: bool) -> NumberType:
    """The rational type to compute this table's bubble factors in, which takes a table for each pair of players.

    They are held to the seconds that one table may take, unless the caller is `patient`, and can wait for minutes.
    """
    of_one_table = effort(live, places)
    work = (of_one_table + len(live) * _SEAT_EFFORT) * len(live) ** 2
    if not patient and work > _MAX_EFFORT:
        raise UnsupportedError(
            f"{_too_large(live, places)}, whose bubble factors here take {_reach(_QUICK_FACTOR_PLAYERS)}; "
            f"use the engine, or reference.bubble_factors in Python for up to {_PLAYERS} players"
        )
    if of_one_table > _MAX_EFFORT or work > _MAX_EFFORT * _PLAYERS**2:
        raise UnsupportedError(
            f"{_too_large(live, places)}, whose bubble factors take {_reach(_PLAYERS)}; use the engine"
        )
    jobs.admit("the reference", work / EFFORT_A_SECOND, "use the engine", limit=jobs.DAY)
    return _rationals(work)


def seconds_by_clocks(live: Sequence[Fraction], places: int) -> float:
    """A forecast for `reference.clocks`."""
    players = len(live)
    last_paid_share = sorted(live, reverse=True)[places - 1] / sum(live)
    # Times are in units of the first clock's mean. The sum goes on for a few times as long as the prizes last.
    last_time = 4 * log((players + 30) / (players - places + 1)) / last_paid_share
    nodes = (_EARLY_SPAN + log(last_time)) / step_for(places)
    full_nodes = max(1, log(last_time / places)) / step_for(places)
    a_node = _SECONDS_A_NODE + _SECONDS_A_CLOCK * players
    return nodes * a_node + full_nodes * _SECONDS_A_CLOCK_AND_PLACE * players * places
