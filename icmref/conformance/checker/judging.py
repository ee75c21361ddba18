"""One reply, judged."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from icmref.conformance.checker import equilibria, function_adapter
from icmref.conformance.checker.questions import Question
from icmref.engine.arrays import Floats
from icmref.formats import exact_json
from icmref.model.numbers import as_written
from icmref.support.errors import InputError
from icmref.support.limits import MAX_CLAIM_DIGITS
from icmref.support.wording import printable
from icmref.verify.verdict import Cause

Kind = Literal[
    "right",
    "wrong",
    "not a number",
    "crashed",
    "timed out",
    "malformed reply",
    "refused a valid case",
    "accepted an invalid one",
    "unsupported",
    "skipped",
]
PASSING: tuple[Kind, ...] = ("right", "unsupported", "skipped")
VALUES = function_adapter.VALUES

# Sound code in doubles stays far within this, and an error of one in a million is far outside.
RELATIVE_TOLERANCE = 1e-9
# Of the pool: room for values near zero, which sound code may find as the difference of large ones.
_FLOOR = 1e-12
# A solver may sample its equities, so they get this many times the room that its exploitability gets.
_EQUITY_ROOM = 10
_SHOWN = 300


@dataclass(frozen=True)
class Tolerance:
    """A value may be off by the sum of these: a share of itself, an amount, and a share of the pool."""

    relative: float = RELATIVE_TOLERANCE
    absolute: float = 0.0
    of_pool: float = 0.0

    def margins(self, true: Floats, pool: float) -> Floats:
        return np.asarray(self.relative * np.abs(true) + self.absolute + (self.of_pool + _FLOOR) * pool)


@dataclass(frozen=True)
class Finding:
    """What became of one question. `error` is the largest difference as a share of the pool, if there are numbers."""

    question: Question
    kind: Kind
    detail: str = ""
    result: Mapping[str, Any] | None = None
    error: float | None = None
    causes: tuple[Cause, ...] = ()

    @property
    def failed(self) -> bool:
        return self.kind not in PASSING


def brief(value: object) -> str:
    """A value or a message from outside, short and safe to print."""
    text = value if type(value) is str else exact_json.dumps(value)
    return printable(text[:_SHOWN]) + "..." * (len(text) > _SHOWN)


def _number(value: object) -> float:
    if value is None:  # How JavaScript writes NaN.
        return math.nan
    if not isinstance(value, str | int | float | Fraction) or isinstance(value, bool):
        raise InputError(f"{brief(value)} stands where a number should")
    try:
        return float(
            as_written(value, "a value", MAX_CLAIM_DIGITS) if isinstance(value, str) and "/" in value else value
        )
    except OverflowError:
        return math.inf
    except ValueError:
        raise InputError(f"{brief(value)} stands where a number should") from None


def flat(value: object, like: Any) -> list[float]:
    """The numbers in `value`, which must have the shape of `like`."""
    if isinstance(like, list):
        if not isinstance(value, list) or len(value) != len(like):
            raise InputError(f"expected a list of {len(like):,}, not {brief(value)}")
        if not isinstance(like[0], list):
            return list(map(_number, value))
        return [number for item, model in zip(value, like, strict=True) for number in flat(item, model)]
    if isinstance(like, dict):
        # A hand that cannot occur has no value to judge.
        wanted = [key for key, model in like.items() if model is not None]
        if not isinstance(value, dict) or not value.keys() >= set(wanted):
            raise InputError(f"expected an object with {', '.join(wanted)}, not {brief(value)}")
        return [number for key in wanted for number in flat(value[key], like[key])]
    return [_number(value)]


def pool_of(question: Question) -> float:
    """What a whole is worth in this question's unit."""
    if question.pool is not None:
        return question.pool
    if question.op not in ("icm", "pushfold", "nash", "deal"):
        return 1.0
    return sum(map(float, question.input.get("payouts") or question.input["stacks"])) or 1.0


def numbers(question: Question, result: Mapping[str, Any]) -> tuple[Floats, Floats]:
    """The result's values and the true ones. A showdown's counts, if given, follow as shares of the true total."""
    expected, key = question.expected or {}, VALUES[question.op]
    if key not in result:
        raise InputError(f'the result has no "{key}"')
    found, true = flat(result[key], expected[key]), flat(expected[key], expected[key])
    if question.op == "showdown" and (counts := result.get("orderings")) is not None:
        if not isinstance(counts, dict):
            raise InputError('"orderings" is not an object')
        orders, total = sorted({*counts, *expected["orderings"]}), sum(map(_number, expected["orderings"].values()))
        found += [_number(counts.get(order, 0)) / total for order in orders]
        true += [_number(expected["orderings"].get(order, 0)) / total for order in orders]
    return np.array(found), np.array(true)


def _of_strategy(question: Question, result: dict[str, Any], tolerance: Tolerance) -> Finding:
    """A strategy is judged by what it loses. Equities, if it comes with any, must be about those of that strategy."""
    pool = pool_of(question)
    audit = equilibria.audit(question.input, result, tolerance.absolute + tolerance.of_pool * pool)
    if audit is None:
        return Finding(question, "right", result=result)
    gap = float(audit.exploitability)
    if not audit.agrees:
        detail = f"one that a best response beats by {gap:.4g}, where the tolerance is {audit.tolerance:.4g}"
        worst = "".join(f"; {leak.hand} at {leak.decision} loses most" for leak in audit.leaks[:1])
        return Finding(question, "wrong", detail + worst, result, gap / pool, audit.causes)
    claimed = audit.equities if result.get("equities") is None else flat(result["equities"], list(audit.equities))
    off = np.abs(np.array(claimed, float) - np.array(audit.equities, float))
    if not (off <= _EQUITY_ROOM * audit.tolerance + audit.error).all():
        detail = f"a sound strategy with the equities {brief(result['equities'])}, and it gives {brief(audit.equities)}"
        return Finding(
            question,
            "wrong" if np.isfinite(off).all() else "not a number",
            detail,
            result,
            float(np.nan_to_num(off).max()) / pool,
        )
    return Finding(question, "right", result=result, error=gap / pool)


def judge(question: Question, reply: Mapping[str, Any], tolerance: Tolerance) -> Finding:
    """The verdict on a reply. `crashed` is a reply from icmref's own Python adapter, which outlives an exception."""
    keys = [key for key in ("result", "rejected", "unsupported", "crashed") if key in reply]
    if len(keys) != 1:
        return Finding(
            question, "malformed reply", f"a reply has one of result, rejected and unsupported: {brief(reply)}"
        )
    said = reply[keys[0]]
    if keys == ["rejected"]:
        return Finding(question, "refused a valid case" if question.expected else "right", brief(said))
    if keys != ["result"]:
        return Finding(question, "unsupported" if keys == ["unsupported"] else "crashed", brief(said))
    if not isinstance(said, dict):
        return Finding(question, "malformed reply", f"the result is not an object: {brief(said)}")
    if not question.expected:
        return Finding(question, "accepted an invalid one", result=said)
    try:
        if question.op == "nash":
            return _of_strategy(question, said, tolerance)
        found, true = numbers(question, said)
    except InputError as error:
        return Finding(question, "malformed reply", str(error))
    if not np.isfinite(found).all():
        return Finding(question, "not a number", result=said)
    gaps, pool = np.abs(found - true), pool_of(question)
    # No tolerance excuses a deal that does not add up.
    adds_up = question.op != "deal" or abs(found.sum() - true.sum()) <= _FLOOR * pool
    kind: Kind = "right" if adds_up and (gaps <= tolerance.margins(true, pool)).all() else "wrong"
    return Finding(question, kind, result=said, error=float(gaps.max(initial=0)) / pool)
