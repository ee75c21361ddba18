"""Gambler's ruin: `solve` a table, `compare` it with ICM, or `scan` a game for the largest differences.

For contributors: only this package calls `fem`.
`choice` picks a method, `sampling` says how far to sample, `running` runs the method, and `rounding` gives its numbers
their types. `solution` joins them for one table, and `solving` holds the public `solve`, for a table or a batch.
`valuation` is ruin as a model of what stacks are worth after a hand.
"""

from typing import TYPE_CHECKING

from icmref.model.ruin import METHODS, Comparison, Extreme, Gap, Scan, Solution
from icmref.ruin.solving import solve
from icmref.support import lazy

__all__ = ["METHODS", "Comparison", "Extreme", "Gap", "Scan", "Solution", "compare", "scan", "solve"]

# These two are public here, but live in the layer above, with the other comparisons of models.
if TYPE_CHECKING:
    from icmref.compare.ruin_table import compare
    from icmref.compare.scans import scan
else:
    __getattr__ = lazy.attributes(
        __name__, {"compare": "icmref.compare.ruin_table:compare", "scan": "icmref.compare.scans:scan"}
    )


def __dir__() -> list[str]:
    """The public names, so that `help` and a notebook's completion find the lazy ones too."""
    return __all__
