"""A question to put to an implementation, with the right answer."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from icmref.conformance import golden
from icmref.conformance.checker import equilibria
from icmref.conformance.golden.corpus.case import Case
from icmref.conformance.golden.corpus.icm import shape
from icmref.formats import exact_json
from icmref.protocol.operations import Result


@dataclass(frozen=True)
class Question:
    """`input` is as in the protocol, and `expected` is the result, or None if the input must be refused."""

    id: str
    op: str
    input: dict[str, Any]
    flags: frozenset[str]
    expected: Result | None
    pool: float | None = None  # What the values sum to, where a convention has put them in another unit.

    def __str__(self) -> str:
        return self.id

    @property
    def players(self) -> int:
        """The size of the field."""
        return len(self.input.get("stacks") or self.input.get("ranges") or ()) + len(self.input.get("other_stacks", ()))


def _question(case: Case) -> Question:
    # The decimals beside the fractions are as good for judging doubles, and far quicker to read.
    expected = case["result"] | case["decimal"] if "result" in case else None
    return Question(case["id"], case["op"], case["input"], frozenset(case["flags"]), expected)


def golden_questions() -> list[Question]:
    """The golden corpus, and the fixed questions for a solver."""
    return [_question(case) for case in (*golden.load(), *equilibria.cases())]


def fresh(op: str, asked: dict[str, Any], flags: frozenset[str] = frozenset()) -> Question:
    """Any input, answered by the reference. Its id depends on the input alone, so it never changes meaning."""
    text = exact_json.dumps(asked)
    name = f"{op}/generated-{sha256(text.encode()).hexdigest()[:12]}"
    answered = equilibria.answered if op == "nash" else golden.answered
    case = answered({"id": name, "op": op, "input": exact_json.loads(text), "flags": flags})
    if "rejected" in case:
        case["flags"] = {"invalid"}
    elif op in ("icm", "places"):
        case["flags"] = shape(*(" ".join(case["input"][key]) for key in ("stacks", "payouts") if key in asked)).split()
        case["flags"] += ["bounties"] * ("bounties" in asked)
    return _question(case)
