"""A Python function as the implementation: how it is called, in a process of its own or in this one."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from icmref.conformance.checker import function_adapter
from icmref.conformance.checker.child import Child, NotStartedError
from icmref.conformance.checker.function_adapter import Signature
from icmref.conformance.checker.options import Options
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


def _project_interpreters() -> Iterator[str]:
    """The Pythons of the active environment, and of one in the current folder."""
    for folder in (os.environ.get("VIRTUAL_ENV"), os.environ.get("CONDA_PREFIX"), ".venv", "venv"):
        if folder and Path(folder).resolve() != Path(sys.prefix).resolve():
            places = (Path(folder, name) for name in ("bin/python", "Scripts/python.exe", "python.exe"))
            yield from (str(place) for place in places if place.is_file())


def _loaded(child: Child) -> str | None:
    """Why the function cannot be loaded, or None if it has been."""
    try:
        child.ask("none", {})
    except NotStartedError as error:
        child.stop()
        return error.last_words
    except NoReplyError as error:
        return str(error)
    return None


def served(options: Options, ops: Sequence[str], start: Callable[[list[str]], Child]) -> tuple[Child, str]:
    """A process that serves the function of `--python` over the protocol, and the interpreter that it runs in.

    Unless `--interpreter` names one, that is ours or, if the function cannot be loaded there, the project's.
    """
    target = options.python or ""
    if not _MODULE_AND_FUNCTION.fullmatch(target) or len(ops) > 1:
        raise InputError("--python takes MODULE:FUNCTION, such as pokerkit:calculate_icm, and at most one --op")
    (op,) = ops
    signature = _signature(op, _parse_arguments(op, options.args) if options.args else None)
    interpreters = [options.interpreter] if options.interpreter else [sys.executable, *_project_interpreters()]
    for interpreter in interpreters:
        child = start([interpreter, function_adapter.__file__, target, json.dumps(signature._asdict())])
        reason = _loaded(child)
        if reason is None:
            return child, interpreter
    way_out = "--interpreter names another Python"
    raise InputError(f"--python: the function cannot be loaded in {quote(interpreter)}: {reason}; {way_out}")


def call(function: Callable[..., Any], question: Question, arguments: Sequence[str] | None = None) -> dict[str, Any]:
    """The function's reply, from a call in this process. It is given ints and floats, as it is in one of its own."""
    request = {"op": question.op, "input": json.loads(exact_json.dumps(question.input))}
    return function_adapter.answer(function, _signature(question.op, arguments), request)
