"""What a user declares about an implementation: what to ask of it, and what to accept from it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from icmref.conformance.checker import editions
from icmref.conformance.checker.questions import Question
from icmref.conformance.golden.flags import FLAGS
from icmref.protocol.grading import Tolerance
from icmref.protocol.registry import OPERATIONS
from icmref.support.errors import InputError
from icmref.support.wording import quote

DEFAULT_CASES = 200


def convention_names() -> list[str]:
    """The conventions that a user may declare, each once, in the order of the operations."""
    names = []
    for operation in OPERATIONS.values():
        names += [cause.name for cause in operation.conventions() if cause.kind == "convention"]
    return list(dict.fromkeys(names))


def _check_names(noun: str, names: Iterable[str], known: Collection[str]) -> None:
    unknown = set(names).difference(known)
    if unknown:
        raise InputError(f"unknown {noun} {quote(min(unknown))}; choose from {', '.join(known)}")


@dataclass(frozen=True)
class Settings:
    """`skip` holds flags of cases. `count` and `seed` are for the random questions.

    `names_its_ops` is false where `ops` are only the default, so that nobody has said the implementation takes them.
    """

    ops: Sequence[str]
    tolerance: Tolerance = field(default_factory=Tolerance)
    conventions: frozenset[str] = frozenset()
    skip: frozenset[str] = frozenset()
    max_players: int | None = None
    count: int = DEFAULT_CASES
    seed: int = 0
    names_its_ops: bool = True
    hero: bool = False
    sampled: bool = False
    corpus: int = editions.LATEST

    def checked(self) -> "Settings":
        """These settings, if every name in them is known."""
        _check_names("op", self.ops, OPERATIONS)
        _check_names("convention", self.conventions, convention_names())
        _check_names("flag", self.skip, FLAGS)
        editions.check_edition(self.corpus)
        if self.hero and not any(OPERATIONS[op].is_by_seat for op in self.ops):
            by_seat = [op for op, operation in OPERATIONS.items() if operation.is_by_seat]
            raise InputError(f"--hero goes with an operation that has a value for each seat: {', '.join(by_seat)}")
        return self

    def pinned(self, questions: Iterable[Question]) -> list[Question]:
        """Those of the fixed questions that the chosen edition of the corpus has."""
        return [question for question in questions if editions.is_in(self.corpus, question.id)]

    def excuse(self, question: Question) -> str | None:
        """Why the user does not want this question asked, if they do not."""
        skipped = question.flags & self.skip
        if skipped:
            return f"--skip {min(skipped)}"
        if self.max_players is not None and question.players > self.max_players:
            return "--max-players"
        return None

    def wants(self, question: Question) -> bool:
        """Whether the question is of a chosen operation, and has no excuse."""
        return question.op in self.ops and self.excuse(question) is None
