"""For your own test suite: Hypothesis strategies, the golden cases, and assertions that hold a function to them."""

import math
from collections.abc import Callable, Collection, Sequence
from numbers import Real
from typing import Any

from hypothesis import strategies as st

from icmref.conformance.checker import editions, functions
from icmref.conformance.checker.judging import Finding
from icmref.conformance.checker.options import parse_tolerance
from icmref.conformance.checker.questions import Question, fresh, golden_questions
from icmref.conformance.checker.runner import Runner
from icmref.conformance.checker.settings import Settings
from icmref.model import frames
from icmref.protocol.grading import RELATIVE_TOLERANCE
from icmref.protocol.messages import brief
from icmref.protocol.operations.icm import ICM_OP
from icmref.protocol.registry import OPERATIONS
from icmref.support.errors import InputError

__all__ = ["Question", "assert_case", "assert_icm", "golden_cases", "payouts", "stacks"]

# Small stacks are often equal, and make a failure easy to follow. The others are those of a real final table.
_LARGEST_SMALL_STACK = 10
_LARGEST_STACK = 100_000_000
_LARGEST_PRIZE = 1_000_000


def stacks(min_players: int = 2, max_players: int = 7, *, busts: bool = False) -> st.SearchStrategy[list[int]]:
    """Lists of whole stacks, small or realistic. With `busts`, some may be zero."""
    least = 0 if busts else 1
    stack = st.one_of(st.integers(least, _LARGEST_SMALL_STACK), st.integers(1, _LARGEST_STACK))
    return st.lists(stack, min_size=min_players, max_size=max_players).filter(any)


def payouts(min_places: int = 1, max_places: int = 7) -> st.SearchStrategy[list[int]]:
    """Lists of whole, positive prizes that do not rise."""
    drawn = st.lists(st.integers(1, _LARGEST_PRIZE), min_size=min_places, max_size=max_places)
    return drawn.map(lambda prizes: sorted(prizes, reverse=True))


def golden_cases(
    op: str = "icm",
    *,
    skip: Collection[str] = (),
    max_players: int | None = None,
    bounties: bool = False,
    corpus: int = editions.LATEST,
) -> list[Question]:
    """The golden cases of one operation, without those that have a flag in `skip`. `str` of a case is its id.

    With `corpus`, they are those of that edition, in every later release too.
    """
    skipped = {skip} if isinstance(skip, str) else set(skip)
    # A function of stacks and payouts alone cannot answer a case with bounties, so those must be asked for.
    if not bounties:
        skipped.add("bounties")
    settings = Settings([op], skip=frozenset(skipped), max_players=max_players, corpus=corpus).checked()
    return [case for case in settings.pinned(golden_questions()) if settings.wants(case)]


def _failure_message(finding: Finding) -> str:
    case = finding.question
    key = OPERATIONS[case.op].values_key
    expected = brief(case.expected[key]) if case.expected else "a refusal"
    result = finding.result or {}
    got = finding.detail or brief(result.get(key))
    lines = [f"{finding.kind} for {brief(case.input)}", f"expected {expected}", f"got      {got}"]
    lines += [f"reproduced by {cause.name}: {cause.description}" for cause in finding.causes]
    return "\n".join(lines)


def _as_a_flag(tolerance: float | str) -> str:
    """A number is written with an exponent, so that its point cannot be read as a mark between thousands."""
    return tolerance if isinstance(tolerance, str) else f"{float(tolerance):.17e}"


def assert_case(
    function: Callable[..., Any],
    case: Question,
    args: Sequence[str] | None = None,
    *,
    tolerance: float | str = 0.0,
    relative_tolerance: float | str = RELATIVE_TOLERANCE,
    hero: bool = False,
) -> None:
    """Call the function on a case, and raise AssertionError, with the likely cause, unless it is right.

    `args` names the input's keys in the order that the function takes them. It must refuse an invalid case with
    ValueError. A tolerance is an amount, or text as the flag takes it, such as "0.5%". With `hero`, the function
    returns the first seat's value alone.
    """
    __tracebackhide__ = True
    raised: Exception | None = None

    def watched(*inputs: Any) -> Any:
        """The function, with what it raises kept for the traceback."""
        nonlocal raised
        try:
            return function(*inputs)
        except Exception as error:
            raised = error
            raise

    settings = Settings([case.op], parse_tolerance(_as_a_flag(tolerance), _as_a_flag(relative_tolerance)), hero=hero)
    finding = Runner(lambda question: functions.call(watched, question, args), settings).put(case)
    if finding.kind != "right":
        raise AssertionError(_failure_message(finding)) from raised


def assert_icm(
    function: Callable[..., Any],
    stacks: Sequence[int | float],
    payouts: Sequence[int | float],
    *,
    tolerance: float | str = 0.0,
    relative_tolerance: float | str = RELATIVE_TOLERANCE,
    hero: bool = False,
) -> None:
    """Hold `function(stacks, payouts)` to the exact reference, as `assert_case` does."""
    __tracebackhide__ = True
    asked = {
        "stacks": list(frames.as_list(stacks, "the stacks")),
        "payouts": list(frames.as_list(payouts, "the payouts")),
    }
    for amount in asked["stacks"] + asked["payouts"]:
        if not isinstance(amount, Real) or not math.isfinite(amount):
            raise InputError("stacks and payouts must be finite numbers")
    case = fresh(ICM_OP.name, asked)
    assert_case(function, case, tolerance=tolerance, relative_tolerance=relative_tolerance, hero=hero)
