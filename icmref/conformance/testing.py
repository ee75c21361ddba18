"""For your own test suite: Hypothesis strategies, the golden cases, and assertions that hold a function to them."""

import json
import math
from collections.abc import Callable, Collection, Sequence
from numbers import Real
from typing import Any

from hypothesis import strategies as st

from icmref.conformance.checker import function_adapter
from icmref.conformance.checker.judging import RELATIVE_TOLERANCE, VALUES, Tolerance, brief
from icmref.conformance.checker.questions import Question, fresh, golden_questions
from icmref.conformance.checker.runner import Runner, Settings
from icmref.formats import exact_json
from icmref.support.errors import InputError

__all__ = ["Question", "assert_case", "assert_icm", "golden_cases", "payouts", "stacks"]


def stacks(min_players: int = 2, max_players: int = 7, *, busts: bool = False) -> st.SearchStrategy[list[int]]:
    """Lists of whole stacks, small or realistic. With `busts`, some may be zero."""
    stack = st.one_of(st.integers(1 - busts, 10), st.integers(1, 100_000_000))
    return st.lists(stack, min_size=min_players, max_size=max_players).filter(any)


def payouts(min_places: int = 1, max_places: int = 7) -> st.SearchStrategy[list[int]]:
    """Lists of whole, positive prizes that do not rise."""
    drawn = st.lists(st.integers(1, 1_000_000), min_size=min_places, max_size=max_places)
    return drawn.map(lambda prizes: sorted(prizes, reverse=True))


def golden_cases(
    op: str = "icm", *, skip: Collection[str] = (), max_players: int | None = None, bounties: bool = False
) -> list[Question]:
    """The golden cases of one operation, without those that have a flag in `skip`. `str` of a case is its id."""
    settings = Settings(
        [op], skip=frozenset([skip] if isinstance(skip, str) else skip), max_players=max_players
    ).checked()
    # A function of stacks and payouts alone cannot answer a case with bounties, so those must be asked for.
    wanted = (case for case in golden_questions() if case.op == op and (bounties or "bounties" not in case.flags))
    return [case for case in wanted if not settings.excuse(case)]


def assert_case(
    function: Callable[..., Any],
    case: Question,
    args: Sequence[str] | None = None,
    *,
    tolerance: float = 0.0,
    relative_tolerance: float = RELATIVE_TOLERANCE,
) -> None:
    """Call the function on a case, and raise AssertionError, with the likely cause, unless it is right.

    `args` names the input's keys in the order that the function takes them. It must refuse an invalid case with
    ValueError.
    """
    __tracebackhide__ = True
    request = {"op": case.op, "input": json.loads(exact_json.dumps(case.input))}
    raised: list[Exception] = []

    def watched(*inputs: Any) -> Any:
        try:
            return function(*inputs)
        except Exception as error:
            raised.append(error)
            raise

    reply = function_adapter.answer(watched, case.op, args or function_adapter.ARGUMENTS[case.op], request)
    finding = Runner(lambda question: reply, Settings([case.op], Tolerance(relative_tolerance, tolerance))).put(case)
    if finding.kind != "right":
        key = VALUES[case.op]
        lines = [
            f"{finding.kind} for {brief(case.input)}",
            f"expected {brief(case.expected[key]) if case.expected else 'a refusal'}",
            f"got      {finding.detail or brief((finding.result or {}).get(key))}",
            *(f"reproduced by {cause.name}: {cause.description}" for cause in finding.causes),
        ]
        raise AssertionError("\n".join(lines)) from (raised[0] if raised else None)


def assert_icm(
    function: Callable[..., Any],
    stacks: Sequence[int | float],
    payouts: Sequence[int | float],
    *,
    tolerance: float = 0.0,
    relative_tolerance: float = RELATIVE_TOLERANCE,
) -> None:
    """Hold `function(stacks, payouts)` to the exact reference, as `assert_case` does."""
    __tracebackhide__ = True
    given = {"stacks": list(stacks), "payouts": list(payouts)}
    if not all(isinstance(value, Real) and math.isfinite(value) for values in given.values() for value in values):
        raise InputError("stacks and payouts must be finite numbers")
    case = fresh("icm", given)
    assert_case(function, case, tolerance=tolerance, relative_tolerance=relative_tolerance)
