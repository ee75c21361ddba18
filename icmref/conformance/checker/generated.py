"""Seeded questions beyond the golden corpus: random ones, and golden ones transformed."""

from collections.abc import Iterator, Sequence
from math import ceil
from random import Random

from icmref.conformance.checker.questions import Question, fresh
from icmref.protocol.drawing import MAX_DRAWN_PLAYERS
from icmref.protocol.registry import OPERATIONS

# These speak of a printed figure, which a transformed case does not have.
_FLAGS_OF_FIGURES = {"published", "misprint"}


def _can_transform(question: Question) -> bool:
    if question.expected is None or question.players > MAX_DRAWN_PLAYERS:
        return False
    return OPERATIONS[question.op].can_transform(question.input)


def most_generated(ops: Sequence[str], count: int) -> int:
    """No more questions than this are generated for these operations."""
    return sum(2 * ceil(count * OPERATIONS[op].draw_share) for op in ops)


def generated(op: str, golden: Sequence[Question], count: int, seed: int) -> Iterator[Question]:
    """The operation's share of `count` random questions, and then half as many transformed ones."""
    operation = OPERATIONS[op]
    random = Random(f"{op} {seed}")
    share = count * operation.draw_share
    for _ in range(round(share)):
        yield fresh(op, operation.draw(random), operation.drawn_flags)

    sources = [question for question in golden if question.op == op and _can_transform(question)]
    if not sources:
        return
    for _ in range(round(share / 2)):
        source = random.choice(sources)
        yield fresh(op, operation.transformed(source.input, random), source.flags - _FLAGS_OF_FIGURES)
