"""The referee for poker tournament maths.

`reference` is exact, `engine` is fast, `verify` judges a claimed number, and `ruin` solves gambler's ruin. Each loads
only when it is first used.
"""

from importlib import import_module
from types import ModuleType

from icmref.model.answer import Answer
from icmref.model.equilibrium import Certificate, Chart, Equilibrium, Interrupted
from icmref.model.pushfold import HandValue, Leaf, PushFold
from icmref.model.showdown import Showdown
from icmref.support.errors import InputError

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
    "engine",
    "reference",
    "ruin",
    "verify",
]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(f"module 'icmref' has no attribute {name!r}")
    return import_module(f"icmref.{name}")
