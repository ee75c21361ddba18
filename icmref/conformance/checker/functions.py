"""A Python function as the implementation: how it is called, in a process of its own or in this one."""

import json
import re
import sys
from collections.abc import Callable, Sequence
from typing import Any

from icmref.conformance.checker import function_adapter
from icmref.conformance.checker.child import Child
from icmref.conformance.checker.function_adapter import Signature
from icmref.conformance.checker.questions import Question
from icmref.conformance.checker.replies import NoReplyError
from icmref.formats import exact_json
from icmref.protocol.registry import OPERATIONS
from icmref.support.errors import InputError
from icmref.support.wording import quote

_MODULE_AND_FUNCTION = re.compile(r"[\w.]+:[\w.]+")


def _optional_arguments() -> dict[str, object]:
    """Those of every operation. Any may be named for any other, as a spot has `bounties` and `dead` too."""
    defaults: dict[str, object] = {}
    for operation in OPERATIONS.values():
        defaults.update(operation.optional_arguments)
    return defaults


def _signature(op: str, arguments: Sequence[str] | None) -> Signature:
    operation = OPERATIONS[op]
    return Signature(
        op=op,
        values_key=operation.values_key,
        arguments=arguments or operation.arguments,
        defaults=_optional_arguments(),
        harmless_keys=operation.harmless_keys,
    )


def _parse_arguments(op: str, names: str) -> list[str]:
    """The keys that `--args` names."""
    arguments = [name.strip() for name in names.split(",")]
    usual = OPERATIONS[op].arguments
    unknown = set(arguments) - {"input", *usual, *_optional_arguments()}
    if unknown:
        raise InputError(f"--args: {quote(min(unknown))} is not an input of {op}; the default is {','.join(usual)}")
    return arguments


def adapter_command(target: str, names: str | None, ops: Sequence[str]) -> list[str]:
    """The command that serves the function of `--python TARGET --args NAMES` over the protocol."""
    if not _MODULE_AND_FUNCTION.fullmatch(target) or len(ops) > 1:
        raise InputError("--python takes MODULE:FUNCTION, such as pokerkit:calculate_icm, and at most one --op")
    (op,) = ops
    signature = _signature(op, _parse_arguments(op, names) if names else None)
    return [sys.executable, function_adapter.__file__, target, json.dumps(signature._asdict())]


def check_loads(adapter: Child) -> None:
    """Refuse a function that cannot be loaded, which is a mistake in the command and no failure of the function."""
    try:
        adapter.ask("none", {})
    except NoReplyError as error:
        raise InputError(f"--python: the function cannot be loaded: {error}") from None


def call(function: Callable[..., Any], question: Question, arguments: Sequence[str] | None = None) -> dict[str, Any]:
    """The function's reply, from a call in this process. It is given ints and floats, as it is in one of its own."""
    request = {"op": question.op, "input": json.loads(exact_json.dumps(question.input))}
    return function_adapter.answer(function, _signature(question.op, arguments), request)
