"""The flags that a table shows by itself. golden/manifest.json explains each."""

from fractions import Fraction
from itertools import pairwise

from icmref.protocol.messages import Input
from icmref.support.limits import LARGEST_SMALL_FIELD

# Players who fit the bits of the smaller machine word.
WORD_BITS = 32
SIGNED_32_BIT_LIMIT = 2**31
# From this many players on, a rule with a few hundred nodes misses the integrand's step.
_QUADRATURE_PLAYERS = 500
# A stack that is this many times smaller than another loses six digits in a subtraction from their total.
_FAR_SMALLER = 10**6


def table_flags(asked: Input) -> frozenset[str]:
    """The flags of a valid input with `stacks`, and perhaps `payouts` and `bounties`."""
    stacks = [Fraction(each) for each in asked["stacks"]]
    prizes = [Fraction(each) for each in asked.get("payouts", ())]
    live = sorted(stack for stack in stacks if stack)
    distinct = len(set(live))
    busts = len(stacks) - len(live)
    third_place_counts = len(live) > 2 and ("payouts" not in asked or len(prizes) > 2)
    shown = {
        "uneven": distinct > 1 and third_place_counts,
        "equal-stacks": distinct < len(live),
        "unsorted": stacks not in (sorted(stacks), sorted(stacks, reverse=True)),
        "heads-up": len(stacks) == 2,
        "one-player": len(live) == 1,
        "zero-stack": busts > 0,
        "several-zero-stacks": busts > 1,
        "surplus-prizes": len(prizes) > len(stacks),
        "fewer-prizes": 0 < len(prizes) < len(stacks),
        "rising-prizes": any(lower > upper for upper, lower in pairwise(prizes)),
        "satellite": len(prizes) > 1 and len(set(prizes)) == 1,
        "large-field": len(stacks) > LARGEST_SMALL_FIELD,
        "bit-mask": len(stacks) > WORD_BITS,
        "quadrature": len(stacks) >= _QUADRATURE_PLAYERS,
        "overflow": sum(stacks) >= SIGNED_32_BIT_LIMIT,
        "cancellation": live[0] * _FAR_SMALLER <= live[-1],
        "underflow": len(live) > 2 and live[1] * _FAR_SMALLER < sum(live),
        "chip-unit": any(stack.denominator > 1 for stack in live),
        "bounties": "bounties" in asked,
    }
    return frozenset(flag for flag, holds in shown.items() if holds)
