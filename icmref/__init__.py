"""The referee for poker tournament maths.

`load` reads a file, `reference` is exact, `engine` is fast, `verify` judges a claimed number, and `ruin` solves
gambler's ruin. `score_results` scores the models on real finishes, and `scan_tournament` against a solved game.
Each loads only when it is first used.
"""

from typing import TYPE_CHECKING

from icmref.model.answer import Answer
from icmref.model.equilibrium import Certificate, Chart, Equilibrium, Interrupted
from icmref.model.pushfold import HandValue, Leaf, PushFold
from icmref.model.showdown import Showdown
from icmref.model.spot import Spot
from icmref.model.table import Table
from icmref.support import lazy
from icmref.support.errors import InputError, UnsupportedError

if TYPE_CHECKING:
    from icmref import engine, reference, ruin, verify
    from icmref.compare.results import score_results
    from icmref.compare.tournament_scans import scan_tournament
    from icmref.formats.loading import load

__version__ = "0.1.0"

__all__ = [
    "Answer",
    "Certificate",
    "Chart",
    "Equilibrium",
    "HandValue",
    "InputError",
    "Interrupted",
    "Leaf",
    "PushFold",
    "Showdown",
    "Spot",
    "Table",
    "UnsupportedError",
    "engine",
    "load",
    "reference",
    "ruin",
    "scan_tournament",
    "score_results",
    "verify",
]

__getattr__ = lazy.attributes(
    __name__,
    {
        "engine": "icmref.engine:",
        "load": "icmref.formats.loading:load",
        "reference": "icmref.reference:",
        "ruin": "icmref.ruin:",
        "scan_tournament": "icmref.compare.tournament_scans:scan_tournament",
        "score_results": "icmref.compare.results:score_results",
        "verify": "icmref.verify:",
    },
)


def __dir__() -> list[str]:
    """The public names, so that a notebook completes those that have not been loaded yet too."""
    return [*__all__, "__version__"]
