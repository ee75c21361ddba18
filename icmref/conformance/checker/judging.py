"""One reply, judged. The numbers in a result are graded by the operation's record."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from icmref.conformance.checker.questions import Question
from icmref.protocol.grading import Attempt, Tolerance
from icmref.protocol.messages import Result, brief
from icmref.protocol.registry import OPERATIONS
from icmref.support.errors import InputError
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
_PASSING: tuple[Kind, ...] = ("right", "unsupported", "skipped")

# A reply has exactly one of these. Only icmref's own Python adapter says `crashed`, since it outlives an exception.
REPLY_KEYS = ("result", "rejected", "unsupported", "crashed")


@dataclass(frozen=True)
class Finding:
    """What became of one question. `error` is the largest difference as a share of the pool, if there are numbers."""

    question: Question
    kind: Kind
    detail: str = ""
    result: Result | None = None
    error: float | None = None
    causes: tuple[Cause, ...] = ()

    @property
    def failed(self) -> bool:
        """Whether it counts against the implementation."""
        return self.kind not in _PASSING


def _judge_result(question: Question, result: object, tolerance: Tolerance) -> Finding:
    if not isinstance(result, dict):
        return Finding(question, "malformed reply", f"the result is not an object: {brief(result)}")
    if question.expected is None:
        return Finding(question, "accepted an invalid one", result=result)
    operation = OPERATIONS[question.op]
    attempt = Attempt(
        asked=question.input,
        expected=question.expected,
        result=result,
        tolerance=tolerance,
        pool=operation.pool(question.input) if question.pool is None else question.pool,
        in_declared_unit=question.pool is not None,
    )
    try:
        grade = operation.grade(attempt)
    except InputError as error:
        return Finding(question, "malformed reply", str(error))
    return Finding(question, grade.kind, grade.detail, result, grade.error, grade.causes)


def judge_reply(question: Question, reply: Mapping[str, Any], tolerance: Tolerance) -> Finding:
    """The verdict on a reply, with the causes that reproduce a wrong one."""
    if sum(key in reply for key in REPLY_KEYS) != 1:
        detail = f"a reply has one of result, rejected and unsupported: {brief(reply)}"
        return Finding(question, "malformed reply", detail)
    if "rejected" in reply:
        kind: Kind = "right" if question.expected is None else "refused a valid case"
        return Finding(question, kind, brief(reply["rejected"]))
    if "unsupported" in reply:
        return Finding(question, "unsupported", brief(reply["unsupported"]))
    if "crashed" in reply:
        return Finding(question, "crashed", brief(reply["crashed"]))
    return _judge_result(question, reply["result"], tolerance)
