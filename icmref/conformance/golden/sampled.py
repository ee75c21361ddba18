"""The answers of sampled cases: how one is drawn and written, and when a fresh sample confirms a stored one."""

from decimal import ROUND_CEILING, Context, Decimal
from typing import Any

import numpy as np

from icmref.conformance.golden.corpus.case import Case
from icmref.model.fields import fields
from icmref.protocol.messages import Result, as_float, flat
from icmref.protocol.registry import operation_named
from icmref.support.errors import InputError
from icmref.support.progress import quietly

# Each key of a result that holds values, with the key of their error.
_ERROR_KEYS = {"places": "error", "equities": "equity_error"}
# A stored miss would fail sound code for ever. This takes a 99.9% interval from four standard errors to six.
_WIDENING = Decimal("1.5")
_TWO_DIGITS_UP = Context(prec=2, rounding=ROUND_CEILING)
# Values are written to this many digits past the first of their error, so that rounding adds next to nothing to it.
_GUARD_DIGITS = 3
# Two samples to one aim have errors within this factor. A stored error that is further off is not the sampler's.
_ERROR_RATIO = 1.5


def _written(values: Any, last_digit: Decimal) -> Any:
    """The same shape, with each number as a decimal string."""
    if isinstance(values, list):
        return [_written(value, last_digit) for value in values]
    return f"{Decimal(float(values)).quantize(last_digit).normalize():f}"


def fresh_result(question: Case) -> Result:
    """A fresh answer, as it is stored."""
    if not isinstance(question["input"], dict):
        raise InputError(f"{question['id']} has no input")
    sample = fields(question.get("sample"), ["error", "seed"], [])
    with quietly():
        result = operation_named(question["op"]).golden_result(question["input"] | sample)
    for values_key, error_key in _ERROR_KEYS.items():
        if values_key in result:
            error = _TWO_DIGITS_UP.multiply(Decimal(float(result[error_key])), _WIDENING)
            last_digit = Decimal(1).scaleb(error.adjusted() - _GUARD_DIGITS)
            result[values_key] = _written(result[values_key], last_digit)
            result[error_key] = f"{error:f}"
    return result


def _intervals_overlap(stored: Result, fresh: Result, values_key: str) -> bool:
    """Whether every value's two intervals overlap, and are about as wide as each other."""
    stored_error = as_float(stored[_ERROR_KEYS[values_key]])
    fresh_error = as_float(fresh[_ERROR_KEYS[values_key]])
    if not fresh_error / _ERROR_RATIO <= stored_error <= fresh_error * _ERROR_RATIO:
        return False
    values = fresh[values_key]
    gaps = np.abs(np.subtract(flat(stored[values_key], like=values), flat(values, like=values)))
    return bool((gaps <= stored_error + fresh_error).all())


def confirms(fresh: Result, stored: object) -> bool:
    """Whether the stored result says what the fresh one does, but for the noise of sampling."""
    if not isinstance(stored, dict) or stored.keys() != fresh.keys():
        return False
    labels = fresh.keys() - {*_ERROR_KEYS, *_ERROR_KEYS.values()}
    if any(stored[key] != fresh[key] for key in labels):
        return False
    try:
        return all(_intervals_overlap(stored, fresh, key) for key in _ERROR_KEYS if key in fresh)
    except InputError:  # The stored values are malformed.
        return False
