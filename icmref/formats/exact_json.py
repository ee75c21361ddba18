"""JSON whose numbers never pass through a float."""

import json
import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from icmref.support.errors import InputError
from icmref.support.wording import fraction_text, quote

# Far deeper than any real document, and shallow enough for code that walks one by recursion.
MAX_DEPTH = 32
_CONTAINERS = (dict, list)


class Numeral(str):
    """A JSON number, as it was written."""

    __slots__ = ()


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The object with these pairs. A repeated key is refused, where `json` would silently keep the last."""
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise InputError(f"the key {quote(key)} appears twice")
        result[key] = value
    return result


# NaN and Infinity are not JSON, but programs write them. They become text, which is refused where it is used.
_DECODER = json.JSONDecoder(
    parse_float=Numeral, parse_int=Numeral, parse_constant=str, object_pairs_hook=_without_repeats
)


def check_depth(value: object, depth: int = 0) -> None:
    """Raise RecursionError past MAX_DEPTH, as the parsers of JSON and TOML do at a much greater depth."""
    if depth > MAX_DEPTH:
        raise RecursionError
    if not isinstance(value, _CONTAINERS):
        return
    items = value.values() if isinstance(value, dict) else value
    for item in items:
        if isinstance(item, _CONTAINERS):
            check_depth(item, depth + 1)


def loads(text: str) -> Any:
    """The document, with every number as a `Numeral`."""
    try:
        value = _DECODER.decode(text)
        check_depth(value)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}") from None
    except RecursionError:
        raise InputError(f"JSON is nested more than {MAX_DEPTH} deep") from None
    return value


def dumps(value: object) -> str:
    """The value as one line of ASCII. Exact values (Fraction, Decimal) become strings, and NaN or infinity null."""
    if isinstance(value, Numeral):
        return str(value)
    if isinstance(value, float):
        return repr(float(value)) if math.isfinite(value) else "null"
    if isinstance(value, Fraction):
        return f'"{fraction_text(value)}"'
    if isinstance(value, Decimal):
        return f'"{value}"'
    if isinstance(value, Mapping):
        pairs = [f"{json.dumps(key)}: {dumps(item)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(dumps, value)) + "]"
    if hasattr(value, "tolist"):  # A numpy array or number, known without importing numpy.
        return dumps(value.tolist())
    return json.dumps(value)


def as_object(value: object, place: str) -> dict[str, Any]:
    """The value, which is refused unless it is a JSON object. `place` names it in the message."""
    if not isinstance(value, dict):
        raise InputError(f"{place} is missing, or is not an object")
    return value
