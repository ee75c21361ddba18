"""The production code: as fast as the machine allows, and held to the reference by tests."""

from icmref.engine.bubble import bubble_factors
from icmref.engine.cards import push_fold, showdown
from icmref.engine.equity import icm, icm_answer
from icmref.engine.places import finish_probabilities

__all__ = ["bubble_factors", "finish_probabilities", "icm", "icm_answer", "push_fold", "showdown"]
