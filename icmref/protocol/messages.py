"""The parts of a request and of a reply, and the numbers in a reply from outside."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from icmref.formats import exact_json
from icmref.model.numbers import as_written
from icmref.support.errors import InputError
from icmref.support.limits import MAX_CLAIM_DIGITS
from icmref.support.wording import shortened

# A request's `input` and a reply's `result`. docs/protocol.md lists their keys for each operation.
Input = dict[str, Any]
Result = dict[str, Any]

# Enough for the input or the answer of one table, and only a few lines of a terminal.
_CHARACTERS_SHOWN = 300


def brief(value: object) -> str:
    """A value or a message from outside, short and safe to print."""
    text = value if type(value) is str else exact_json.dumps(value)
    return shortened(text, _CHARACTERS_SHOWN)


def _not_a_number(value: object) -> InputError:
    return InputError(f"{brief(value)} stands where a number should")


def as_float(value: object) -> float:
    """One value of a result, which may be a JSON number or a string such as "1265/28"."""
    if value is None:  # How JavaScript writes NaN.
        return math.nan
    if isinstance(value, bool) or not isinstance(value, str | int | float | Fraction):
        raise _not_a_number(value)
    try:
        if isinstance(value, str) and "/" in value:
            return float(as_written(value, "a value", MAX_CLAIM_DIGITS))
        return float(value)
    except OverflowError:
        return math.inf
    except ValueError:
        raise _not_a_number(value) from None


def _flat_list(value: object, like: list[Any]) -> list[float]:
    if not isinstance(value, list) or len(value) != len(like):
        raise InputError(f"expected a list of {len(like):,}, not {brief(value)}")
    if not isinstance(like[0], list):
        return [as_float(item) for item in value]
    numbers = []
    for row, row_like in zip(value, like, strict=True):
        numbers += flat(row, row_like)
    return numbers


def _flat_object(value: object, like: dict[str, Any]) -> list[float]:
    # A null, as for a hand that cannot occur, has no value to judge.
    wanted = [key for key, item in like.items() if item is not None]
    if not isinstance(value, dict) or any(key not in value for key in wanted):
        raise InputError(f"expected an object with {', '.join(wanted)}, not {brief(value)}")
    numbers = []
    for key in wanted:
        numbers += flat(value[key], like[key])
    return numbers


def flat(value: object, like: object) -> list[float]:
    """The numbers in `value`, in the order of `like`. Raises InputError unless it has the shape of `like`."""
    if isinstance(like, list):
        return _flat_list(value, like)
    if isinstance(like, dict):
        return _flat_object(value, like)
    return [as_float(value)]


def shaped(numbers: Iterator[float], like: object) -> Any:
    """The reverse of `flat`: the next numbers, in the shape of `like`."""
    if isinstance(like, list):
        return [shaped(numbers, item) for item in like]
    if isinstance(like, dict):
        return {key: None if item is None else shaped(numbers, item) for key, item in like.items()}
    return next(numbers)


def of_first_seat(value: object, like: object) -> object:
    """The first seat's entry, which is a number or a row as `like` is. `value` is that entry, or a list of entries."""
    if not isinstance(value, list) or not value:
        return value
    is_one_row = isinstance(like, list) and not isinstance(value[0], list)
    return value if is_one_row else value[0]
