"""One reply, judged. The numbers in a result are graded by the operation's record."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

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

# A reply has exactly one of these. An adapter that outlives an exception says `crashed`, which spares a restart.
REPLY_KEYS = ("result", "rejected", "unsupported", "crashed")

# The failures whose own words tell one fault from another.
_WORDED: tuple[Kind, ...] = ("crashed", "malformed reply", "refused a valid case")
# What differs between two messages from one fault: quoted data, and numbers other than a line of a source file.
_PARTICULARS = re.compile(
    r"""
    (?P<line> \.[a-z]+:\d+ )                    # as in main.rs:12, which is kept
    | [\[{] .*                                  # a list or an object, which may be cut short
    | '[^']*' | "[^"]*"                         # a quotation
    | \b0x[0-9a-f]+                             # an address
    | [-+]? \d [\d,]* (?:[./]\d+)? (?:e[-+]?\d+)?  # a number
    """,
    re.VERBOSE,
)

ONE_SEAT = Cause("one-seat", "convention", "the reply is the first seat's value alone; pass --hero")
# A lone value is taken for the first seat's if it is within this share of the pool, as a sampler's would be.
_NEAR_THE_FIRST_SEAT = Tolerance(of_pool=0.02)


@dataclass(frozen=True)
class Finding:
    """What became of one question. `error` is the largest difference as a share of the pool, if there are numbers."""

    question: Question
    kind: Kind
    detail: str = ""
    result: Result | None = None
    error: float | None = None
    causes: tuple[Cause, ...] = ()
    # Where a sampler's result is wrong: how many answers it is the mean of, and how much of `error` may be noise.
    answers: int = 1
    noise: float = 0.0
    # And of its causes, which need only be as near as the true answer must be, those that are closely matched.
    near_causes: tuple[Cause, ...] = ()

    @property
    def is_answered(self) -> bool:
        """Whether it is a valid case that got finite numbers."""
        return self.question.expected is not None and self.kind in ("right", "wrong")

    @property
    def manner(self) -> str:
        """How it fails: its kind and, for a crash or the like, its words without the particulars of the case."""
        if self.kind not in _WORDED:
            return self.kind
        return f"{self.kind}: " + _PARTICULARS.sub(lambda match: match["line"] or "_", self.detail)

    @property
    def failed(self) -> bool:
        """Whether it counts against the implementation."""
        return self.kind not in _PASSING


def attempt_at(question: Question, result: Result, tolerance: Tolerance, hero: bool = False) -> Attempt:
    """A result for a valid question, with what it is held to. `hero` counts only where the values go by seat."""
    assert question.expected is not None
    operation = OPERATIONS[question.op]
    return Attempt(
        asked=question.input,
        expected=question.expected,
        result=result,
        tolerance=tolerance,
        pool=operation.pool(question.input) if question.pool is None else question.pool,
        in_declared_unit=question.pool is not None,
        players=question.players,
        hero=hero and operation.is_by_seat,
    )


def _is_of_one_seat(question: Question, attempt: Attempt) -> bool:
    """Whether a result of the wrong shape is the first seat's value."""
    operation = OPERATIONS[question.op]
    alone = attempt_at(question, attempt.result, _NEAR_THE_FIRST_SEAT, hero=True)
    if not alone.hero:
        return False
    try:
        numbers = operation.judged_numbers(alone)
    except InputError:
        return False
    has_no_more = np.size(np.array(attempt.result[operation.values_key], dtype=object)) == len(numbers.found)
    return has_no_more and alone.admits(numbers)


def judge_attempt(question: Question, attempt: Attempt) -> Finding:
    """The verdict on a result for a valid question."""
    try:
        grade = OPERATIONS[question.op].grade(attempt)
    except InputError as error:
        causes = (ONE_SEAT,) if _is_of_one_seat(question, attempt) else ()
        return Finding(question, "malformed reply", str(error), causes=causes)
    return Finding(question, grade.kind, grade.detail, attempt.result, grade.error, grade.causes)


def judge_reply(question: Question, reply: Mapping[str, Any], tolerance: Tolerance, hero: bool = False) -> Finding:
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
    result = reply["result"]
    if not isinstance(result, dict):
        return Finding(question, "malformed reply", f"the result is not an object: {brief(result)}")
    if question.expected is None:
        return Finding(question, "accepted an invalid one", result=result)
    return judge_attempt(question, attempt_at(question, result, tolerance, hero))
