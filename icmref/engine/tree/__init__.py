"""Values in a betting tree."""

from collections.abc import Mapping, Sequence

from icmref.engine.arrays import Floats
from icmref.model.equilibrium import STEPS as STEPS
from icmref.model.equilibrium import Chart as Chart
from icmref.model.equilibrium import Equilibrium as Equilibrium
from icmref.model.equilibrium import whole_game as whole_game
from icmref.model.numbers import Number as Number
from icmref.model.numbers import amount as amount
from icmref.model.numbers import whole
from icmref.model.pushfold import PushFold, parse_hands
from icmref.model.showdown import Matchup as Matchup
from icmref.model.showdown import Showdown as Showdown
from icmref.model.spot import Decision, Spot, parse_spot

SAMPLES = 200_000
_MAX_SAMPLES = 10_000_000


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
    from icmref.engine.solver.future import model_of
    from icmref.engine.tree import walk

    return walk.solve(game, asked, model_of(game), samples, seed)


def every_decision(spot: Spot) -> dict[Decision, tuple[PushFold, Floats]]:
    """`push_fold` at each decision that the spot's ranges reach, with each hand's chance of meeting it."""
    from icmref.engine.solver.future import model_of
    from icmref.engine.tree import walk

    return walk.every_decision(spot, model_of(spot))
