"""The answers of bounded cases: how one is written, and when a fresh one proves a stored one right."""

import numpy as np

from icmref.budgeted.tables import icm_bounded
from icmref.conformance.golden.corpus.case import Case
from icmref.formats.exact_json import Numeral
from icmref.model.fields import fields
from icmref.protocol.messages import Result, flat
from icmref.support.errors import InputError
from icmref.support.progress import quietly

# A fresh value is proven to within `_PROVEN_ERROR`, and a stored one is within `_DRIFT` of it. A file states more.
_STATED_ERROR = Numeral("1e-10")
_PROVEN_ERROR = 8e-11
_DRIFT = 1e-11
_DIGITS = 13
_OF_WRITING = 10.0 ** (1 - _DIGITS)


def fresh_result(question: Case) -> Result:
    """A fresh answer, as it is stored."""
    given = fields(question["input"], ["stacks", "payouts"])
    with quietly():
        found = icm_bounded(given["stacks"], given["payouts"])
    if found.relative_error is None or found.relative_error + _OF_WRITING > _PROVEN_ERROR:
        raise InputError(f"{question['id']} has no answer within {_PROVEN_ERROR}")
    equities = [np.format_float_positional(value, _DIGITS, fractional=False, trim="-") for value in found.values]
    return {"equities": equities, "method": found.method, "accuracy": "bounded", "relative_error": _STATED_ERROR}


def confirms(fresh: Result, stored: object) -> bool:
    """Whether the stored values are so near the fresh ones that they, too, are within the stated error."""
    if not isinstance(stored, dict) or stored.keys() != fresh.keys():
        return False
    if any(stored[key] != fresh[key] for key in fresh.keys() - {"equities"}):
        return False
    try:
        old, new = (np.array(flat(each["equities"], like=fresh["equities"])) for each in (stored, fresh))
    except InputError:  # The stored values are malformed.
        return False
    return bool((np.abs(old - new) <= _DRIFT * new).all())
