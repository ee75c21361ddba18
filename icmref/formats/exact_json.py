"""JSON whose numbers never pass through a float."""

import json
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from icmref.support.errors import InputError
from icmref.support.wording import fraction_text, quote

MAX_DEPTH = 32


class Numeral(str):
    """A JSON number, as it was written."""

    __slots__ = ()


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise InputError(f"the key {quote(key)} appears twice")
        result[key] = value
    return result


# NaN and Infinity are not JSON, but programs write them. They become text, which is refused where it is used.
_DECODER = json.JSONDecoder(parse_float=Numeral, parse_int=Numeral, parse_constant=str, object_pairs_hook=_object)


def _check_depth(value: object, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            if isinstance(item, dict | list):
                _check_depth(item, depth + 1)


def loads(text: str) -> Any:
    """The document, with every number as a `Numeral`."""
    try:
        value = _DECODER.decode(text)
        _check_depth(value)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}") from None
    except RecursionError:
        raise InputError(f"JSON is nested more than {MAX_DEPTH} deep") from None
    return value


def dumps(value: object) -> str:
    """One line of ASCII. Exact values (Fraction, Decimal) become strings, and NaN becomes null."""
    if isinstance(value, Numeral):
        return str(value)
    if isinstance(value, float):
        return repr(float(value)) if value - value == 0 else "null"
    if isinstance(value, Fraction):
        return f'"{fraction_text(value)}"'
    if isinstance(value, Decimal):
        return f'"{value}"'
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{json.dumps(key)}: {dumps(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(dumps, value)) + "]"
    if hasattr(value, "tolist"):
        return dumps(value.tolist())
    return json.dumps(value)


def unwrapped(document: Any, key: str) -> Any:
    """The values under `key` of a protocol reply or result, or else the document itself."""
    for each in ("result", key):
        document = document.get(each, document) if isinstance(document, dict) else document
    return document
