"""The flags of `icmref check` as they were given: which go together, what they declare, and how to repeat them."""

import math
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from icmref.conformance.checker import editions
from icmref.conformance.checker.questions import Question, is_generated
from icmref.conformance.checker.settings import DEFAULT_CASES, Settings
from icmref.formats import exact_json, lists
from icmref.formats.numerals import Mark
from icmref.protocol.grading import RELATIVE_TOLERANCE, Tolerance
from icmref.protocol.operations.icm import ICM_OP
from icmref.protocol.registry import OPERATIONS
from icmref.support.errors import InputError

DEFAULT_TIMEOUT = 5.0
# A golden case with a longer request is replayed by its id.
_LONGEST_REPLAYED_REQUEST = 600


def _names(values: Iterable[str]) -> list[str]:
    """The names in a flag that may be repeated, and may hold several with commas between them. Each comes once."""
    names = []
    for value in values:
        names += value.split(",")
    return list(dict.fromkeys(names))


def _number(text: str, place: str) -> float:
    """A flag's number. With a percent sign, it is that share of one."""
    number = float(lists.read_one(text, place, None))
    return number / 100 if "%" in text else number


def parse_tolerance(tolerance: str | None, relative: str | None) -> Tolerance:
    """What `--tolerance` and `--relative-tolerance` allow."""
    share = _number(relative, "the relative tolerance") if relative else RELATIVE_TOLERANCE
    if not tolerance:
        return Tolerance(share)
    allowed = _number(tolerance, "the tolerance")
    return Tolerance(share, of_pool=allowed) if "%" in tolerance else Tolerance(share, absolute=allowed)


@dataclass(frozen=True)
class Options:
    """Each field is the flag of that name, which docs/check.md explains. `program` is the command after `--`."""

    # The ways in, of which exactly one is given.
    program: Sequence[str] = ()
    python: str | None = None
    export: Path | None = None
    answers: str | None = None
    init: str | None = None
    # What is asked.
    op: Sequence[str] = ()
    skip: Sequence[str] = ()
    max_players: int | None = None
    cases: int = DEFAULT_CASES
    seed: int = 0
    case: str | None = None
    corpus: int = editions.LATEST
    # How it is asked, and how the answers are read.
    args: str | None = None
    interpreter: str | None = None
    hero: bool = False
    timeout: float | None = None
    decimal: Mark | None = None
    # What is accepted.
    tolerance: str | None = None
    relative_tolerance: str | None = None
    convention: Sequence[str] = ()
    sampled: bool = False
    known_failures: Path | None = None
    update: bool = False
    # How it is reported.
    as_json: bool = False
    junit: Path | None = None

    def __post_init__(self) -> None:
        """Refuse flags that do not go together."""
        ways_in = [way for way in (self.program, self.python, self.export, self.answers, self.init) if way]
        if len(ways_in) != 1:
            raise InputError("give one of: -- COMMAND, --python, --export, --answers or --init")
        if self.update and not self.known_failures:
            raise InputError("--update goes with --known-failures")
        if self.args and not self.python:
            raise InputError("--args goes with --python")
        if self.interpreter and not self.python:
            raise InputError("--interpreter goes with --python")
        if self.sampled and not (self.program or self.python):
            raise InputError("--sampled asks each case several times, so it needs a command or --python")
        if self.only_writes_a_file and (self.as_json or self.junit):
            raise InputError("--json and --junit report a check, and --init and --export only write a file")

    @property
    def only_writes_a_file(self) -> bool:
        """Whether an adapter or the questions are wanted, and nothing is checked."""
        return bool(self.init or self.export)

    def seconds_for_a_reply(self) -> float:
        """The time-out, or its default."""
        if self.timeout is None:
            return DEFAULT_TIMEOUT
        if math.isnan(self.timeout):
            raise InputError("--timeout is not a number")
        return self.timeout

    def _ops(self) -> list[str]:
        if self.op:
            return _names(self.op)
        # A function answers one operation, and a program any that it likes.
        return [ICM_OP.name] if self.python else list(OPERATIONS)

    def settings(self) -> Settings:
        """What the flags declare."""
        return Settings(
            ops=self._ops(),
            tolerance=parse_tolerance(self.tolerance, self.relative_tolerance),
            conventions=frozenset(_names(self.convention)),
            skip=frozenset(_names(self.skip)),
            max_players=self.max_players,
            count=self.cases,
            seed=self.seed,
            names_its_ops=bool(self.op),
            hero=self.hero,
            sampled=self.sampled,
            corpus=self.corpus,
        ).checked()

    def _repeated_words(self) -> Iterator[str]:
        """The flags that a replay must repeat to be judged alike, and then the program."""
        given = {
            "--python": self.python,
            "--args": self.args,
            "--interpreter": self.interpreter,
            "--tolerance": self.tolerance,
            "--relative-tolerance": self.relative_tolerance,
            "--timeout": self.timeout,
        }
        for flag, value in given.items():
            if value is not None:
                yield from (flag, str(value))
        yield from (flag for flag, is_set in (("--hero", self.hero), ("--sampled", self.sampled)) if is_set)
        for names in self.convention:
            yield from ("--convention", names)
        if self.program:
            yield from ("--", *self.program)

    def replay(self, question: Question) -> str | None:
        """The command line that puts this one question again, if there is a program to put it to."""
        if self.answers:
            return None
        case = exact_json.dumps({"op": question.op, "input": question.input})
        # As a request, a sampled case would be held to a new and rougher sample.
        needs_its_id = question.is_sampled or len(case) >= _LONGEST_REPLAYED_REQUEST
        if needs_its_id and not is_generated(question.id):
            case = question.id
        return shlex.join(["icmref", "check", "--case", case, *self._repeated_words()])
