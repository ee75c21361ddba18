"""The reference as callers meet it: the input is parsed, a hopeless job is refused, and a long one shows progress.

Nothing here computes a value. The public functions are released under `icmref.reference`.
"""

from icmref.budgeted.cards import exploitability, push_fold, showdown
from icmref.budgeted.formulas import icm_symbolic
from icmref.budgeted.tables import bubble_factors, finish_probabilities, icm, icm_digits, malmuth_weitzman

__all__ = [
    "bubble_factors",
    "exploitability",
    "finish_probabilities",
    "icm",
    "icm_digits",
    "icm_symbolic",
    "malmuth_weitzman",
    "push_fold",
    "showdown",
]
