"""The definitions: slow, exact and short enough to check by eye. They share no arithmetic with the engine.

The public functions check their input and refuse a job that would take too long; their code is in `icmref.budgeted`.
The modules of this package hold only the maths, and docs/reference.md says in which order to read them.
"""

from typing import TYPE_CHECKING

from icmref.support import lazy

if TYPE_CHECKING:
    from icmref.budgeted.cards import exploitability, push_fold, showdown
    from icmref.budgeted.formulas import icm_symbolic
    from icmref.budgeted.tables import (
        bubble_factors,
        finish_probabilities,
        icm,
        icm_bounded,
        icm_digits,
        malmuth_weitzman,
    )

__all__ = [
    "bubble_factors",
    "exploitability",
    "finish_probabilities",
    "icm",
    "icm_bounded",
    "icm_digits",
    "icm_symbolic",
    "malmuth_weitzman",
    "push_fold",
    "showdown",
]

# The module of each name that is not about a table.
_HOMES = {"exploitability": "cards", "push_fold": "cards", "showdown": "cards", "icm_symbolic": "formulas"}

__getattr__ = lazy.attributes(
    __name__, {name: f"icmref.budgeted.{_HOMES.get(name, 'tables')}:{name}" for name in __all__}
)
