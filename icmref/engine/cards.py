"""The doors to showdowns and push/fold, which load the compiled code only once their input has been checked."""

from collections.abc import Mapping, Sequence

from icmref.model.numbers import whole
from icmref.model.pushfold import PushFold, parse_hands
from icmref.model.showdown import Matchup, Showdown
from icmref.model.spot import Spot, parse_spot

SAMPLES = 200_000
_MAX_SAMPLES = 10_000_000


def solve_matchup(matchup: Matchup) -> Showdown:
    """`showdown` for a matchup that is already parsed."""
    from icmref.engine.holdem import counts

    return counts.solve(matchup)


def showdown(ranges: Sequence[str], *, board: str = "", dead: str = "") -> Showdown:
    """Exact pot shares and finishing orders for 2 to 6 hands or ranges.

    >>> showdown(["AcAs", "KhKd"]).orderings
    {(1, 1): 6538, (1, 2): 1388072, (2, 1): 317694}
    """
    return solve_matchup(Matchup.parse(ranges, board, dead))


def push_fold(
    spot: Mapping[str, object] | Spot, hands: Sequence[str] | None = None, *, samples: int = SAMPLES, seed: int = 0
) -> PushFold:
    """The value of going all in and of folding, for each hand (by default all 169) at the spot's decision.

    `samples` (for each hand) and `seed` matter only with full card removal at more than three seats.

    >>> spot = {"stacks": [1500] * 4, "blinds": [50, 100], "decision": "BB vs SB", "ranges": {"SB": "KhKd"}}
    >>> push_fold(spot, ["AcAs"]).hands["AcAs"].fold
    1400.0
    """
    game, asked = parse_spot(spot), parse_hands(hands)
    samples, seed = whole(samples, "samples", 1000, _MAX_SAMPLES), whole(seed, "the seed", 0, 2**64 - 1)
    from icmref.engine.holdem import tree

    return tree.solve(game, asked, samples, seed)
