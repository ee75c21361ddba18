"""Each hand's values at a decision of the betting tree. docs/trees.md states the model.

The functions here load the compiled code only once their input is checked.
"""

from collections.abc import Mapping, Sequence

from icmref.model.hands import parse_hands
from icmref.model.numbers import parse_seed, whole
from icmref.model.pushfold import PushFold
from icmref.model.spot import Spot
from icmref.model.spot_keys import parse_spot
from icmref.support import remembering

SAMPLES = 200_000
_LEAST_SAMPLES = 1000
_MOST_SAMPLES = 10_000_000


@remembering.one_question()
def push_fold(
    spot: Mapping[str, object] | Spot, hands: Sequence[str] | None = None, *, samples: int = SAMPLES, seed: int = 0
) -> PushFold:
    """The value of each action at the spot's decision, as a `PushFold`, for `hands` (by default all 169).

    Where the cards of more than three players count at once, the values are sampled: about `samples` deals for each
    hand, drawn from `seed`.

    >>> spot = {"stacks": [1500] * 4, "blinds": [50, 100], "decision": "BB vs SB", "ranges": {"SB": "KhKd"}}
    >>> push_fold(spot, ["AcAs"]).hands["AcAs"].fold
    1400.0
    """
    game = parse_spot(spot)
    asked = parse_hands(hands)
    samples = whole(samples, "samples", _LEAST_SAMPLES, _MOST_SAMPLES)
    seed = parse_seed(seed)
    from icmref.engine.tree import decision

    return decision.at_decision(game, asked, samples, seed)
