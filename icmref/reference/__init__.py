"""Slow, exact and short enough to check by eye. Shares no arithmetic with the engine."""

from icmref.reference.exact import bubble_factors, finish_probabilities, icm
from icmref.reference.precise import icm_digits
from icmref.reference.pushfold import push_fold
from icmref.reference.showdowns import showdown
from icmref.reference.symbolic import icm_symbolic

__all__ = ["bubble_factors", "finish_probabilities", "icm", "icm_digits", "icm_symbolic", "push_fold", "showdown"]
