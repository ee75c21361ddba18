"""Serves one Python function over the protocol: python function_adapter.py MODULE:FUNCTION SIGNATURE

It runs as a script in a process of its own, and imports nothing of icmref, so the function meets a clean interpreter.
All that it knows of the operation comes in SIGNATURE, which holds the fields of a `Signature` as a JSON object.
That interpreter may be the project's own, so this file keeps to what Python 3.8 has.
"""

from __future__ import annotations

import json
import os
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from importlib import import_module
from typing import Any, NamedTuple

# An argument with one of these names is the whole input.
_WHOLE_INPUT = ("spot", "input")
_STDOUT = 1
_STDERR = 2


class Signature(NamedTuple):
    """How a function answers one operation."""

    op: str
    # The key of a result under which the function's values go.
    values_key: str
    # The keys of the input that it takes, in order.
    arguments: Sequence[str]
    # What it is given for a key that the input lacks, if not None.
    defaults: Mapping[str, object]
    # The keys that change no value, so that it need not be given them.
    harmless_keys: Sequence[str]


def _plain_key(key: object) -> object:
    """A tuple, such as a finishing order, as the protocol spells it."""
    return ",".join(map(str, key)) if isinstance(key, tuple) else key


def _plain(value: Any) -> Any:
    """Arrays, generators, Fractions and the like as what `json` can write."""
    if isinstance(value, Mapping):
        return {_plain_key(key): _plain(item) for key, item in value.items()}
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, Fraction) or not hasattr(value, "__iter__"):
        return float(value)
    return [_plain(item) for item in value]


def _withheld_keys(signature: Signature, asked: Mapping[str, Any]) -> list[str]:
    """The keys of the input that matter, and that the function would not see."""
    if any(name in _WHOLE_INPUT for name in signature.arguments):
        return []
    return sorted(asked.keys() - {*signature.arguments, *signature.harmless_keys})


def _argument(name: str, signature: Signature, asked: Mapping[str, Any]) -> object:
    if name in _WHOLE_INPUT:
        return asked
    return asked.get(name, signature.defaults.get(name))


def _place(error: Exception) -> str:
    """Where the error was raised, if that is in other code than this file. It tells one crash from another."""
    raised = traceback.extract_tb(error.__traceback__)[-1]
    return "" if raised.filename == __file__ else f" at {os.path.basename(raised.filename)}:{raised.lineno}"


def answer(function: Callable[..., Any], signature: Signature, request: Mapping[str, Any]) -> dict[str, Any]:
    """The reply, without its id. The function may return the values alone, or a whole result."""
    if request["op"] != signature.op:
        return {"unsupported": f"the function answers {signature.op}"}
    asked = request["input"]
    withheld = _withheld_keys(signature, asked)
    if withheld:
        return {"unsupported": f"the function is not given {', '.join(withheld)}"}
    arguments = [_argument(name, signature, asked) for name in signature.arguments]
    try:
        returned = _plain(function(*arguments))
    except NotImplementedError as error:
        return {"unsupported": str(error)}
    except ValueError as error:
        return {"rejected": f"{type(error).__name__}: {error}"}
    except Exception as error:
        return {"crashed": f"{type(error).__name__}{_place(error)}: {error}".rstrip(": ")}
    if isinstance(returned, dict) and signature.values_key in returned:
        return {"result": returned}
    return {"result": {signature.values_key: returned}}


def _load(target: str) -> Any:
    """The function at MODULE:FUNCTION, whose module is found as `python -c` would find it."""
    sys.path[0] = ""
    module, _, attributes = target.partition(":")
    found = import_module(module)
    for attribute in attributes.split("."):
        found = getattr(found, attribute)
    return found


def main(target: str, signature_json: str) -> None:
    """Answer each request on standard input."""
    signature = Signature(**json.loads(signature_json))
    # The replies keep standard output to themselves. Whatever the function prints goes to standard error.
    replies = os.fdopen(os.dup(_STDOUT), "w")
    os.dup2(_STDERR, _STDOUT)
    function = _load(target)
    for line in sys.stdin:
        request = json.loads(line)
        reply = {"id": request["id"], **answer(function, signature, request)}
        replies.write(json.dumps(reply) + "\n")
        replies.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
