"""Fast ICM, showdowns, push/fold values and equilibria. Tests compare them with the reference."""

from icmref.engine.equities.bubble import bubble_factors
from icmref.engine.equities.equity import icm, icm_answer
from icmref.engine.equities.places import finish_probabilities, places
from icmref.engine.showdowns import showdown
from icmref.engine.solver import nash, nash_chart
from icmref.engine.tree import push_fold
from icmref.engine.valuation.weitzman import malmuth_weitzman
from icmref.model.places import Places

__all__ = [
    "Places",
    "bubble_factors",
    "finish_probabilities",
    "icm",
    "icm_answer",
    "malmuth_weitzman",
    "nash",
    "nash_chart",
    "places",
    "push_fold",
    "showdown",
]
