"""Failures, grouped by what is shown to explain them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from icmref.conformance.checker.experiments import Experiments, can_be_changed
from icmref.conformance.checker.judging import Finding, attempt_at
from icmref.conformance.checker.patience import LARGE_FIELD
from icmref.conformance.checker.sampling import FEWEST_GAMES
from icmref.conformance.golden.flags import FLAGS
from icmref.protocol.causes import ROUNDINGS, has_decimals
from icmref.protocol.changes import ALL_PLACES_PAID, FIELD_SIZE
from icmref.protocol.grading import Tolerance
from icmref.protocol.registry import OPERATIONS
from icmref.verify.verdict import Cause

_FEATURES = FLAGS | {
    ALL_PLACES_PAID: "there is a prize for every player",
    "uneven": "distinct stacks, with three or more places paid",
}
# Flags that describe a case without suggesting a fault.
_UNTELLING_FLAGS = {"published", "misprint", "one-chip-walk", "small-bets", "real-field", "not-chip-share"}
# A feature is a suspect only if its cases fail more than this many times as often as the others.
_TELLING_RATIO = 2
# Smaller fields are nearly all of the cases, and larger ones have flags of their own.
_TELLING_SIZES = range(4, 13)
# Errors under this share of the pool, spread over all kinds of case, look like rounding or sampling.
_SMALL_ERROR = 0.05
# Added to a reproduced cause's score, so that it beats a feature that covers as many failures.
_FOR_REPRODUCING = 0.5
# Where the evidence is weak, an explanation must account for this share of the failures that are left.
_MOST = 0.5
# One fault may give the numbers of another in up to this share of its failures, and amid a sampler's noise in this one.
_BY_CHANCE = 0.25
_AMID_NOISE = 0.7
# A feature that cannot be tested is offered as a guess only if this share of its cases fail.
_LEAST_RATE = 0.2


@dataclass(frozen=True)
class Group:
    """Failures of one operation that fail in one manner, with one explanation.

    A `reproduced` cause gives their very numbers. A `likely` one was shown by further questions. An `untested` one
    only fits the pattern of what fails.
    """

    findings: Sequence[Finding]
    name: str
    basis: Literal["reproduced", "likely", "untested", "unknown"]
    description: str
    # Where the cause is a feature of the input: the failures that went away without it.
    cured: Sequence[Finding] = ()
    # Whether the answers vary, so that one failure says little.
    is_noisy: bool = False

    @property
    def example(self) -> Finding:
        """The one with the fewest players, and of those the first. Invalid inputs and lone players come last."""

        def rank(finding: Finding) -> tuple[bool, bool, int]:
            question = finding.question
            return question.expected is None, question.players < 2, question.players

        return min(self.cured or self.findings, key=rank)

    def holds(self, finding: Finding) -> bool:
        """Whether another finding is a failure of the same sort."""
        if finding.manner != self.example.manner:
            return False
        if self.basis == "reproduced":
            return any(cause.name == self.name for cause in finding.causes)
        if self.name in _FEATURES:
            return self.name in finding.question.features
        return set(finding.causes) <= {*self.example.causes, *ROUNDINGS}


class _Suspect(NamedTuple):
    """An explanation, and about how many failures it accounts for."""

    group: Group
    score: float
    # The failures on which to test it, if it is a feature of the input.
    probes: Sequence[Finding] = ()


def _too_slow(failures: Sequence[Finding]) -> Group | None:
    slow = [each for each in failures if each.kind == "timed out" and each.question.players >= LARGE_FIELD]
    if not slow:
        return None
    players = min(each.question.players for each in slow)
    return Group(slow, "too-slow", "likely", f"too slow at {players:,} players; see --max-players and --timeout")


def _is_worth_a_guess(group: Group, failures: Sequence[Finding]) -> bool:
    """Whether most of the failures have the group's untested feature. A guess never splits one crash."""
    share = _MOST if failures[0].kind == "wrong" else 1
    return len(group.findings) >= share * len(failures)


def _is_near_in_most(cause: Cause, failures: Sequence[Finding]) -> bool:
    """Whether the cause closely matches most of a sampler's wrong means."""
    return sum(cause in each.near_causes for each in failures) >= _AMID_NOISE * len(failures)


def _always_rounds(answered: Sequence[Finding], decimals: int, hero: bool) -> bool:
    """Whether no answer has more decimals. If one has, the code does not round, and a tolerance would hide a fault."""
    for finding in answered:
        assert finding.result is not None
        operation = OPERATIONS[finding.question.op]
        values = {operation.values_key: finding.result[operation.values_key]}
        found = operation.judged_numbers(attempt_at(finding.question, values, Tolerance(), hero)).found
        if not has_decimals(found, decimals):
            return False
    return True


class _Explaining:
    """Explains the failures of one operation. `findings` are all of that operation's, which show what passes."""

    def __init__(self, findings: Sequence[Finding], experiments: Experiments | None, hero: bool) -> None:
        self._answered = [each for each in findings if each.is_answered]
        self._passes = [each for each in self._answered if each.kind == "right"]
        self._passing = Counter(feature for each in self._passes for feature in each.question.features)
        self._experiments = experiments
        self._hero = hero

    def _by_cause(self, failures: Sequence[Finding]) -> Iterator[_Suspect]:
        """Each cause that reproduces more of the failures than chance may, for which noise leaves more room."""
        most_are_known = sum(bool(each.causes) for each in failures) >= _MOST * len(failures)
        fewest = 1 if most_are_known else _BY_CHANCE * len(failures)
        causes = dict.fromkeys(cause for each in failures for cause in each.causes)
        for cause in causes:
            if failures[0].answers > 1 and not _is_near_in_most(cause, failures):
                continue
            if cause in ROUNDINGS:
                reproduced = [each for each in failures if cause in each.causes]
                is_usual = len(reproduced) >= _BY_CHANCE * len(failures)
                if not (is_usual and _always_rounds(self._answered, ROUNDINGS[cause], self._hero)):
                    continue
                description = cause.description
            else:
                reproduced = [each for each in failures if cause.name in (other.name for other in each.causes)]
                # Of two accounts under one name, the shorter is the one that covers both.
                description = min((other.description for other in causes if other.name == cause.name), key=len)
            if len(reproduced) >= fewest:
                group = Group(reproduced, cause.name, "reproduced", description)
                yield _Suspect(group, len(reproduced) + _FOR_REPRODUCING)

    def _by_feature(self, failures: Sequence[Finding]) -> Iterator[_Suspect]:
        """Each feature whose cases fail far more often than the rest."""
        failing = Counter(feature for each in failures for feature in each.question.features - _UNTELLING_FLAGS)
        for feature in sorted(failing):
            other_failures = len(failures) - failing[feature]
            other_passes = len(self._passes) - self._passing[feature]
            if not other_passes:  # Where nothing else passes, a feature singles nothing out.
                continue
            rate = failing[feature] / (failing[feature] + self._passing[feature])
            if rate > _TELLING_RATIO * other_failures / (other_failures + other_passes):
                having = [each for each in failures if feature in each.question.features]
                yield _Suspect(Group(having, feature, "untested", _FEATURES[feature]), len(having) * rate, having)

    def _by_field_size(self, failures: Sequence[Finding]) -> Iterator[_Suspect]:
        """The size from which on nothing passes, if there is one."""
        least = min(each.question.players for each in failures)
        if least in _TELLING_SIZES and self._passes and all(each.question.players < least for each in self._passes):
            group = Group(failures, FIELD_SIZE, "untested", f"everything from {least} players on fails")
            yield _Suspect(group, len(failures), [each for each in failures if each.question.players == least])

    def _by_small_errors(self, failures: Sequence[Finding]) -> Group | None:
        """A slight inexactness, if most cases fail by little."""
        small = [each for each in failures if each.error and each.error < _SMALL_ERROR]
        if len(small) <= len(self._answered) / 2:
            return None
        worst = max(each.error or 0 for each in small)
        guesses = "rounding, single precision, a sampler with a fixed seed, or a fault that touches most cases"
        description = f"no error is over {worst:.1e} of the pool, which may be {guesses}"
        return Group(small, "rounded-or-sampled", "untested", description)

    def _best(self, failures: Sequence[Finding]) -> Group:
        """The explanation of the most failures that stands its test, or else one that cannot be tested."""
        suspects = list(self._by_cause(failures))
        if failures[0].answers > 1:  # A slight bias passes in some cases by chance, so a change would show nothing.
            description = f"the mean of its answers is further off than a sound sampler's of {FEWEST_GAMES:,} games"
            suspects.append(_Suspect(Group(failures, "biased", "likely", description, is_noisy=True), score=0))
        else:
            suspects += [*self._by_feature(failures), *self._by_field_size(failures)]
        untested = []
        for group, score, probes in sorted(suspects, key=lambda suspect: -suspect.score):
            if not probes:
                return group
            if self._experiments is None or not can_be_changed(group.name, probes):
                if score >= _LEAST_RATE * len(group.findings) and _is_worth_a_guess(group, failures):
                    untested.append(group)
                continue
            trial = self._experiments.trial(group.name, probes)
            if trial.confirms:
                survivors = {each.question.id for each in trial.tested} - {each.question.id for each in trial.cured}
                members = [each for each in group.findings if each.question.id not in survivors]
                return replace(group, findings=members, basis="likely", cured=trial.cured)
        unexplained = Group(failures, "unexplained", "unknown", "no known fault or feature of the input explains it")
        return self._by_small_errors(failures) or next(iter(untested), unexplained)

    def _noisy(self, failures: Sequence[Finding]) -> Group | None:
        """The wrong answers that noise accounts for, if asking twice shows any."""
        first = failures[0]
        can_tell = first.kind == "wrong" and first.answers == 1 and OPERATIONS[first.question.op].can_be_averaged
        if self._experiments is None or not can_tell:
            return None
        noise = self._experiments.noise(failures)
        within = [each for each in failures if noise and (each.error or 0) <= noise]
        if not within:
            return None
        description = (
            "asked twice, it gives two answers; pass --sampled to test it for bias, and for faults behind that"
        )
        return Group(within, "sampled", "likely", description, is_noisy=True)

    def _of_valid_cases(self, failures: Sequence[Finding]) -> Iterator[Group]:
        group = self._noisy(failures) or _too_slow(failures)
        while failures:
            group = group or self._best(failures)
            yield group
            taken = {each.question.id for each in group.findings}
            failures = [each for each in failures if each.question.id not in taken]
            group = None

    def groups(self, failures: Sequence[Finding]) -> list[Group]:
        """These failures of one manner, in groups. Invalid inputs that fail as valid ones do go with those."""
        valid = [each for each in failures if each.question.expected is not None]
        invalid = [each for each in failures if each.question.expected is None]
        if not valid:
            # Any other flag of an invalid case is the rule that it breaks.
            rules = frozenset.intersection(*(each.question.flags for each in invalid)) - {"invalid"}
            name = min(rules, default="invalid")
            return [Group(invalid, name, "likely", FLAGS[name])]
        first, *others = self._of_valid_cases(valid)
        return [replace(first, findings=[*first.findings, *invalid]), *others]


def groups(
    failures: Sequence[Finding], findings: Sequence[Finding], experiments: Experiments | None = None, hero: bool = False
) -> Iterator[Group]:
    """Every one of `failures` in exactly one group. `findings` are all of the run's.

    Without `experiments`, as for a file of answers, no feature can be tested.
    """
    for op in dict.fromkeys(each.question.op for each in failures):
        explaining = _Explaining([each for each in findings if each.question.op == op], experiments, hero)
        by_manner: dict[str, list[Finding]] = {}
        for failure in failures:
            if failure.question.op == op:
                by_manner.setdefault(failure.manner, []).append(failure)
        for alike in by_manner.values():
            yield from explaining.groups(alike)
