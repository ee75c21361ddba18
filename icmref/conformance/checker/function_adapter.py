"""Serves one Python function over the protocol: python function_adapter.py OP MODULE:FUNCTION ARG,ARG

It runs as a script in a process of its own, and imports nothing of icmref, so the function meets a clean interpreter.
"""

import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from importlib import import_module
from typing import Any

# The inputs that a function is given unless the user names others.
ARGUMENTS = {
    "icm": ["stacks", "payouts"],
    "places": ["stacks"],
    "ruin": ["stacks"],
    "showdown": ["ranges"],
    "pushfold": ["spot"],
    "nash": ["spot"],
    "deal": ["stacks", "payouts"],
}
VALUES = {
    "icm": "equities",
    "places": "places",
    "ruin": "places",
    "showdown": "equities",
    "pushfold": "hands",
    "nash": "strategy",
    "deal": "amounts",
}
# Keys that say what to report, and change no value.
_HARMLESS = {"method", "hands"}


def _plain(value: Any) -> Any:
    """Arrays, generators, Fractions and the like as JSON."""
    if isinstance(value, Mapping):
        return {",".join(map(str, key)) if isinstance(key, tuple) else key: _plain(item) for key, item in value.items()}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Fraction) or not hasattr(value, "__iter__"):
        return float(value)
    return [_plain(item) for item in value]


def answer(function: Callable[..., Any], op: str, names: Sequence[str], request: Mapping[str, Any]) -> dict[str, Any]:
    """The reply, without its id. The name `spot` or `input` passes the whole input."""
    given = request["input"]
    if request["op"] != op:
        return {"unsupported": f"the function answers {op}"}
    whole = {"spot", "input"} & set(names)
    if not whole and (ignored := given.keys() - set(names) - _HARMLESS):
        return {"unsupported": f"the function is not given {', '.join(sorted(ignored))}"}
    try:
        value = _plain(
            function(
                *(
                    given if name in whole else given.get(name, "" if name in ("board", "dead") else None)
                    for name in names
                )
            )
        )
    except NotImplementedError as error:
        return {"unsupported": str(error)}
    except ValueError as error:
        return {"rejected": f"{type(error).__name__}: {error}"}
    except Exception as error:
        return {"crashed": f"{type(error).__name__}: {error}"}
    return {"result": value if isinstance(value, dict) and VALUES[op] in value else {VALUES[op]: value}}


def main(op: str, target: str, names: str) -> None:
    # Whatever the function prints goes to standard error, and its module is found as `python -c` would find it.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.path[0] = ""
    module, _, attributes = target.partition(":")
    function: Any = reduce(getattr, attributes.split("."), import_module(module))
    for line in sys.stdin:
        request = json.loads(line)
        replies.write(json.dumps({"id": request["id"], **answer(function, op, names.split(","), request)}) + "\n")
        replies.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
