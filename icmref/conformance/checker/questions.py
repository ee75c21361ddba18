"""A question to put to an implementation, with the right answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256

from icmref.conformance import golden
from icmref.conformance.golden.corpus.case import Case
from icmref.conformance.golden.generating import decimals
from icmref.formats import exact_json
from icmref.protocol.grading import is_sampled
from icmref.protocol.messages import Input, Result
from icmref.protocol.registry import OPERATIONS
from icmref.support import jobs
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.reprs import ShortRepr

# The word in the id of every question that is not a fixed one.
_GENERATED = "generated"
# Hexadecimal digits of the input's hash in such an id: too many for two of a run's questions to share them.
_ID_DIGITS = 12
# The forecast for the reference up to which a question may stand in for another.
_SECONDS_FOR_A_STAND_IN = 5


@dataclass(frozen=True, repr=False)
class Question(ShortRepr):
    """One case: its permanent `id`, the operation `op`, and the `input` of a request in the protocol.

    `flags` say what is special about it. `expected` is the right result, or None if the input must be refused.
    """

    id: str
    op: str
    input: Input
    flags: frozenset[str]
    expected: Result | None
    # What the values sum to, where a convention has put them in another unit.
    pool: float | None = None

    def __str__(self) -> str:
        return self.id

    @property
    def players(self) -> int:
        """The size of the field."""
        return OPERATIONS[self.op].players(self.input)

    @property
    def features(self) -> frozenset[str]:
        """What the input has that may cause a failure."""
        return self.flags if self.expected is None else OPERATIONS[self.op].features(self.input, self.flags)

    @property
    def is_sampled(self) -> bool:
        """Whether the expected values are right only to their `error`."""
        return self.expected is not None and is_sampled(self.expected)


def is_generated(question_id: str) -> bool:
    """Whether the id is one that `fresh` gives."""
    return _GENERATED in question_id


def _as_read(asked: Input) -> Input:
    """The input as it would come from a golden file, with every number as text."""
    read: Input = exact_json.loads(exact_json.dumps(asked))
    return read


def _expected(op: str, asked: Input) -> Result | None:
    """The reference's answer with its values as decimals, or None if the input must be refused."""
    operation = OPERATIONS[op]
    try:
        result = operation.expected(asked)
    except UnsupportedError:  # The input may be valid, and there is no answer to hold a reply to.
        raise
    except InputError:
        return None
    return result | decimals(operation, result)


def _from_case(case: Case) -> Question:
    # The decimals beside the fractions are as good for judging doubles, and far quicker to read.
    expected = case["result"] | case.get("decimal", {}) if "result" in case else None
    return Question(case["id"], case["op"], case["input"], frozenset(case["flags"]), expected)


def _fixed_questions() -> Iterator[Question]:
    for op, operation in OPERATIONS.items():
        for fixed in operation.fixed_questions():
            asked = _as_read(fixed.asked)
            yield Question(f"{op}/{fixed.name}", op, asked, fixed.flags, _expected(op, asked))


def golden_questions() -> list[Question]:
    """The golden corpus, and then each operation's other fixed questions."""
    return [*map(_from_case, golden.load() + golden.load_bounded() + golden.load_sampled()), *_fixed_questions()]


def fresh(op: str, asked: Input, flags: frozenset[str] = frozenset()) -> Question:
    """Any input, answered by the reference. Its id depends on the input alone, so it never changes meaning."""
    digest = sha256(exact_json.dumps(asked).encode()).hexdigest()
    asked = _as_read(asked)
    expected = _expected(op, asked)
    flags = frozenset(["invalid"]) if expected is None else OPERATIONS[op].flags(asked, flags)
    return Question(f"{op}/{_GENERATED}-{digest[:_ID_DIGITS]}", op, asked, flags, expected)


def in_place_of(question: Question, asked: Input, flags: frozenset[str]) -> Question | None:
    """The question with this other input, or None if it would be another sort of case, or slow to answer."""
    # An empty list, or a lone player, would bring in a fault of its own.
    if [] in asked.values():
        return None
    try:
        with jobs.within(_SECONDS_FOR_A_STAND_IN):
            other = fresh(question.op, asked, flags)
    except UnsupportedError:
        return None
    if other.players < min(2, question.players):
        return None
    # An invalid input stays invalid, and a valid one stays valid.
    if (other.expected is None) != (question.expected is None):
        return None
    return other
