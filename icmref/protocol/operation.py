"""The record of one operation: everything in which it differs from the others.

To add an operation, derive a class from `Operation` in a file of operations/, and list one instance in registry.py.
It needs `name`, `values_key`, `arguments`, `parse`, `by_engine`, `by_reference` and `draw`. The rest has defaults.

A command imports a record just to print its JSON, and should not wait for `verify` to load. So a record imports
`verify`, and the files here that use it, only inside the methods that explain a wrong reply.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar

import numpy as np

from icmref.engine.arrays import Floats
from icmref.model.answer import Answer
from icmref.protocol.grading import RELATIVE_TOLERANCE, Attempt, Grade, Numbers, Restated
from icmref.protocol.messages import Input, Result, flat, of_first_seat
from icmref.support import remembering
from icmref.support.errors import InputError, UnsupportedError

if TYPE_CHECKING:
    from icmref.verify.case import Case
    from icmref.verify.claims import Claimed
    from icmref.verify.verdict import Cause

Side = Literal["engine", "reference"]
# What an operation's input is parsed into.
Parsed = TypeVar("Parsed")


class FixedQuestion(NamedTuple):
    """A question that `check` always puts, and that is no golden case. Its name is permanent, as a golden id is."""

    name: str
    asked: Input
    flags: frozenset[str]


class Extension(NamedTuple):
    """Newer keys of an operation's input. `trial` is the id of the question that shows whether code takes them."""

    name: str
    keys: frozenset[str]
    trial: str


class Operation(ABC, Generic[Parsed]):
    """How one operation is answered, asked of another implementation, and judged."""

    # As in a request's `op`.
    name: str
    # The key of a result that holds the values.
    values_key: str

    # The keys of the input that a Python function is given, in order, unless the user names others.
    arguments: Sequence[str]
    # Further keys that the user may name, each with what the function is given where the input lacks it.
    optional_arguments: Mapping[str, object] = MappingProxyType({})
    # Keys that change no value, so that a function which is not given them can still be asked.
    harmless_keys: Sequence[str] = ()

    # The code that computes the golden answers, as a golden file's header names it.
    generator = "reference"
    # How many random questions are drawn for each one of `--cases`. It is less where the reference is slower.
    draw_share = 0.2
    # The flags of every random question.
    drawn_flags: frozenset[str] = frozenset()
    # Whether a reply that a declared convention reproduces is right, as is the default answer. If not, see `restated`.
    accepts_conventions = False
    # Whether the values have one entry for each seat, so that a reply may hold the first seat's alone.
    is_by_seat = False
    # Whether the mean of several sound answers is a sound answer, as it is where code samples.
    can_be_averaged = True
    # For an operation that is newer than adapters in use: the id of the golden case that shows whether one takes it.
    trial: str | None = None
    # The same for an extension: keys of the input that are newer than adapters which know the operation.
    extension: Extension | None = None

    # Answering

    @abstractmethod
    def parse(self, asked: object) -> Parsed:
        """What the two sides need of a request's input. Raises InputError for an invalid one."""

    @abstractmethod
    def by_engine(self, parsed: Parsed) -> Any:
        """The engine's answer: an `Answer`, unless the record has a `result` of its own."""

    @abstractmethod
    def by_reference(self, parsed: Parsed) -> Any:
        """The reference's answer, of the same type."""

    def result(self, answer: Any) -> Result:
        """An answer as the protocol's result, which is also what `--json` prints."""
        assert isinstance(answer, Answer)
        result = {
            self.values_key: answer.values,
            "method": answer.method,
            "accuracy": answer.accuracy,
            "error": 0 if answer.accuracy == "exact" else answer.error,
        }
        if answer.relative_error is not None:
            result["relative_error"] = answer.relative_error
        return result

    def notes(self, parsed: Parsed, answer: Any) -> Sequence[str] | None:
        """The conventions that affect the answer, or None if this operation never has any."""
        return None

    @remembering.one_question()
    def perform(self, asked: object, side: Side) -> Result:
        """One side's result. Raises InputError to reject the input, or UnsupportedError to pass on it."""
        parsed = self.parse(asked)
        answer = self.by_reference(parsed) if side == "reference" else self.by_engine(parsed)
        result = self.result(answer)
        notes = self.notes(parsed, answer)
        if notes is not None:
            result["notes"] = notes
        return result

    # Golden cases

    def golden_result(self, asked: object) -> Result:
        """The reference's result without its notes, whose wording is no part of a case."""
        return self.result(self.by_reference(self.parse(asked)))

    def golden_result_to_digits(self, asked: object, digits: int) -> Result:
        """The same for a case that has `digits`: decimals with a proven bound, in place of fractions."""
        raise UnsupportedError(f"a golden case of {self.name} takes no digits")

    def decimal_keys(self) -> Collection[str]:
        """The keys of a result that a golden case repeats as decimals."""
        return [self.values_key]

    # Asking

    def expected(self, asked: Input) -> Result:
        """What a reply is held to, for a question that is no golden case. Raises as `perform` does."""
        return self.golden_result(asked)

    def fixed_questions(self) -> Iterable[FixedQuestion]:
        """The questions that are put after the golden cases."""
        return ()

    def uses_extension(self, asked: Input) -> bool:
        """Whether the input has a key of the extension."""
        return self.extension is not None and not self.extension.keys.isdisjoint(asked)

    @abstractmethod
    def draw(self, random: Random) -> Input:
        """A random input. Known-failures files rely on a seed giving the same ones in every release."""

    def can_transform(self, asked: Input) -> bool:
        """Whether `transformed` takes this valid input, and the reference answers the outcome quickly."""
        return False

    def transformed(self, asked: Input, random: Random) -> Input:
        """A golden input, changed in a way that should not trouble sound code."""
        return asked

    def simpler(self, asked: Input) -> Iterable[Input]:
        """Smaller inputs to try in place of one that fails, the boldest first. They need not be valid."""
        return ()

    def flags(self, asked: Input, inherited: frozenset[str]) -> frozenset[str]:
        """The flags of a valid input that is no golden case. `inherited` are those of what it was made from."""
        return inherited

    def features(self, asked: Input, flags: frozenset[str]) -> frozenset[str]:
        """What a valid input with these flags has that may cause a failure: its flags, and perhaps more."""
        return flags

    def without(self, feature: str, asked: Input) -> Input | None:
        """The valid input, changed so that it lacks this feature, or None if no such change is known."""
        return None

    def players(self, asked: Input) -> int:
        """The size of the field. The input may be invalid."""
        return len(asked.get("stacks") or ())

    def pool(self, asked: Input) -> float:
        """What a whole is worth in the unit of the values: 1, where they are chances or shares."""
        return 1.0

    def most_at_stake(self, asked: Input) -> float:
        """The most that one game or deal can give one value, as a share of the pool."""
        return 1.0

    # Judging

    def conventions(self) -> Iterable["Cause"]:
        """The causes that the record knows of. A user may declare those that are conventions."""
        return ()

    def restated(self, asked: Input, expected: Result, declared: Collection[str]) -> Restated:
        """What is expected under the conventions with these names, so that the default answer is then wrong."""
        return Restated(expected)

    def grade(self, attempt: Attempt) -> Grade:
        """The verdict on a result, with the causes of a wrong one. Raises InputError for a malformed one."""
        numbers = self.judged_numbers(attempt)
        if not np.isfinite(numbers.found).all():
            return Grade("not a number")
        largest_gap = np.abs(numbers.found - numbers.true).max(initial=0)
        error = float(largest_gap) / attempt.pool
        if not self.agrees(attempt, numbers):
            return Grade("wrong", error=error, causes=self.causes(attempt, numbers))
        if error > RELATIVE_TOLERANCE and attempt.tolerance.passes_anything(attempt.pool):
            return Grade("skipped", "the tolerance is as large as the pool, so any answer would pass")
        return Grade("right", error=error)

    def judged_numbers(self, attempt: Attempt) -> Numbers:
        """All of the attempt's numbers, or those of the first seat."""
        if not attempt.hero:
            return self.numbers(attempt.result, attempt.expected)
        key = self.values_key
        first = attempt.expected[key][0]
        given = {key: of_first_seat(attempt.result[key], like=first)} if key in attempt.result else {}
        return self.numbers(given, {key: first})

    def numbers(self, result: Result, expected: Result) -> Numbers:
        """The numbers of a result, beside the true ones."""
        if self.values_key not in result:
            raise InputError(f'the result has no "{self.values_key}"')
        true = expected[self.values_key]
        found = flat(result[self.values_key], like=true)
        return Numbers(np.array(found), np.array(flat(true, like=true)))

    def agrees(self, attempt: Attempt, numbers: Numbers) -> bool:
        """Whether every number is within the tolerance."""
        return attempt.admits(numbers)

    def causes(self, attempt: Attempt, numbers: Numbers) -> tuple["Cause", ...]:
        """Every cause that gives these wrong numbers, within the tolerance."""
        from icmref.protocol.causes import as_claims, roundings

        causes = tuple(roundings(numbers))
        if attempt.in_declared_unit:  # The imitations are in the input's own unit.
            return causes
        values = attempt.expected[self.values_key]
        of_every_seat = np.array(flat(values, like=values)) if attempt.hero else numbers.true
        with suppress(InputError):  # An imitation may be past a limit that the question itself is within.
            causes += tuple(self.imitated(attempt, as_claims(attempt, numbers), of_every_seat))
        return causes

    def imitated(self, attempt: Attempt, claimed: "Claimed", true: Floats) -> Iterable["Cause"]:
        """The faults and conventions of `verify` whose imitations fit the claimed numbers."""
        return ()

    # A claim in a batch

    def claim_case(self, asked: object, claim: object, defaults: "Case") -> "Case":
        """The case that `verify` judges for this input and claim. By default the claim is the list of values."""
        parsed = self.parse(asked)

        def answer(exact: bool) -> Any:
            return self.by_reference(parsed) if exact else self.by_engine(parsed)

        return replace(defaults, kind="numbers", answer=answer, claim=claim)

    # Reporting

    def shown_keys(self, result: Result) -> list[str]:
        """The keys of a failing result that a report shows."""
        return [self.values_key]

    def remarks(self, results: Sequence[Result]) -> list[str]:
        """Notes on all the results that an implementation gave."""
        return []
