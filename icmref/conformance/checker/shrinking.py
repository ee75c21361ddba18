"""From a failing input to a small one that fails in the same way."""

import time
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from icmref.conformance.checker.grouping import Group
from icmref.conformance.checker.judging import Finding
from icmref.conformance.checker.questions import Question, fresh
from icmref.formats.exact_json import Numeral
from icmref.support.errors import UnsupportedError

Input = dict[str, Any]

_SECONDS = 4
_MAX_TRIES = 300
# An error is not shrunk under this share of the pool, where it would be hard to see.
_VISIBLE_ERROR = 1e-4
# Longer lists are cut in blocks and have no value changed, and the reference is not asked about still longer ones.
_SHORT_LIST, _MAX_PLAYERS = 12, 200
# Leaving out any other key would make the reference's job larger.
_OPTIONAL = ("other_stacks", "ante", "bb_ante", "odd_chip", "bb_ante_order", "max_all_in")


def _shorter(values: list[Any]) -> Iterator[list[Any]]:
    size = len(values) // 2
    while size:
        starts = range(0, len(values), size) if len(values) <= _SHORT_LIST else (0, len(values) - size)
        yield from (values[:start] + values[start + size :] for start in reversed(starts))
        size //= 2


def _smaller(numerals: list[str]) -> Iterator[list[Numeral]]:
    values = [Decimal(value) for value in numerals]
    ranks = sorted({Decimal(0), *values})
    options: list[list[Any]] = [
        [ranks.index(value) - ranks.index(Decimal(0)) for value in values],
        [value // 10 for value in values],
    ]
    for at, value in enumerate(values if len(values) <= _SHORT_LIST else ()):
        lower: tuple[Any, ...] = (
            (1, Decimal(f"{value:.0e}"), value // 10, value // 2, min(value - 1, Decimal(100))) if value > 1 else ()
        )
        options += [[*values[:at], new, *values[at + 1 :]] for new in dict.fromkeys(lower) if new > 0]
    for option in options:
        saved = sum(abs(float(old)) - abs(float(new)) for old, new in zip(values, option, strict=True))
        if saved > 0 and option.count(0) == values.count(Decimal(0)):
            yield [Numeral(f"{Decimal(value):f}") for value in option]


def _simpler(question: Question) -> Iterator[Input]:
    asked = question.input
    if question.op == "showdown":
        yield from (asked | {"ranges": fewer} for fewer in _shorter(asked["ranges"]))
        for at, hands in enumerate(asked["ranges"]):
            for tokens in _shorter(hands.split(",")):
                yield asked | {"ranges": [*asked["ranges"][:at], ",".join(tokens), *asked["ranges"][at + 1 :]]}
    elif question.op in ("pushfold", "nash"):
        yield from (asked | {"hands": fewer} for fewer in _shorter(asked.get("hands", [])))
        yield from (
            {name: value for name, value in asked.items() if name != key}
            for key in (*_OPTIONAL, "payouts")
            if key in asked
        )
    elif "bounties" not in asked and question.op != "deal":
        keys = [key for key in ("stacks", "payouts") if key in asked]
        for fewer in _shorter(asked["stacks"]):
            yield asked | {"stacks": fewer} | {key: asked[key][: len(fewer)] for key in keys[1:]}
        for change in (_shorter, _smaller):
            yield from (asked | {key: values} for key in keys for values in change(asked[key]))


def shrink(group: Group, put: Callable[[Question], Finding], wanted: Callable[[Question], bool]) -> Finding:
    """The group's example, made as small as a bounded search can. A case that costs a wait is left as it is."""
    best, deadline, tries = group.example, time.monotonic() + _SECONDS, 0
    improved = best.kind not in ("timed out", "malformed reply") and best.question.players <= _MAX_PLAYERS
    while improved:
        improved = False
        for asked in _simpler(best.question):
            if (tries := tries + 1) > _MAX_TRIES or time.monotonic() > deadline:
                return best
            try:
                question = fresh(best.question.op, asked, best.question.flags)
            except UnsupportedError:
                continue
            # An invalid input stays invalid for the same reason, and a valid one stays valid.
            same_sort = bool(question.expected) == bool(best.question.expected) and all(asked.values())
            same_sort &= question.players >= min(2, best.question.players)
            if not (same_sort and wanted(question) and group.holds(finding := put(question))):
                continue
            if (finding.error or 1) >= min(group.example.error or 0, _VISIBLE_ERROR):
                best, improved = finding, True
                break
    return best
