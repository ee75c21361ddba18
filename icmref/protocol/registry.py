"""The registry of operations. `serve`, the golden files and `check` know of an operation only through it."""

from typing import Any

from icmref.protocol.messages import Result
from icmref.protocol.operation import Operation, Side
from icmref.protocol.operations.deal import DEAL_OP
from icmref.protocol.operations.icm import ICM_OP
from icmref.protocol.operations.nash import NASH_OP
from icmref.protocol.operations.places import PLACES_OP
from icmref.protocol.operations.pushfold import PUSH_FOLD_OP
from icmref.protocol.operations.ruin import RUIN_OP
from icmref.protocol.operations.showdown import SHOWDOWN_OP
from icmref.protocol.operations.tree import TREE_OP
from icmref.support.errors import UnsupportedError
from icmref.support.wording import quote

# In the order in which `check` asks them, and messages list them.
_ALL: tuple[Operation[Any], ...] = (ICM_OP, PLACES_OP, RUIN_OP, SHOWDOWN_OP, PUSH_FOLD_OP, NASH_OP, DEAL_OP, TREE_OP)
OPERATIONS = {operation.name: operation for operation in _ALL}


def operation_named(op: str) -> Operation[Any]:
    """The record with this name. An unknown one is unsupported, since a later release may have it."""
    if op not in OPERATIONS:
        raise UnsupportedError(f"unknown op {quote(op)}; the ops are {', '.join(OPERATIONS)}")
    return OPERATIONS[op]


def perform(op: str, asked: object, side: Side) -> Result:
    """The result of one request. Raises InputError to reject it, or UnsupportedError to pass on it."""
    return operation_named(op).perform(asked, side)
