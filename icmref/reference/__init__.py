"""The definitions: slow, exact and short enough to check by eye. They share no arithmetic with the engine.

docs/reference.md says in which order to read them. They take parsed values, and know nothing of time or progress. The
public functions below live in `icmref.budgeted`, which parses the input and refuses a hopeless job first.
"""

from typing import TYPE_CHECKING

from icmref.support import lazy

if TYPE_CHECKING:
    from icmref.budgeted import (
        bubble_factors,
        exploitability,
        finish_probabilities,
        icm,
        icm_digits,
        icm_symbolic,
        malmuth_weitzman,
        push_fold,
        showdown,
    )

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

__getattr__ = lazy.attributes(__name__, {name: f"icmref.budgeted:{name}" for name in __all__})
