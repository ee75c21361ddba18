"""From a failing input to a small one that fails in the same way. The operation's record proposes the inputs."""

import time
from collections.abc import Callable

from icmref.conformance.checker.grouping import Group
from icmref.conformance.checker.judging import Finding
from icmref.conformance.checker.questions import Question, in_place_of
from icmref.protocol.registry import OPERATIONS

# What is spent on one group.
_SECONDS = 4
_MAX_TRIES = 300
# Each try at such a failure would cost a wait.
_COSTLY_KINDS = ("timed out", "malformed reply")
# The reference would be slow over the tries for a larger field.
_MAX_PLAYERS = 200
# An error is not shrunk under this share of the pool, where it would be hard to see.
_VISIBLE_ERROR = 1e-4


def _fails_alike(finding: Finding, group: Group) -> bool:
    """Whether the finding belongs in the group, with an error that is still plain to see."""
    if not group.holds(finding):
        return False
    if not finding.error:
        return True
    return finding.error >= min(group.example.error or 0, _VISIBLE_ERROR)


class _Search:
    """The tries for one group, within its budget."""

    def __init__(self, group: Group, put: Callable[[Question], Finding], wanted: Callable[[Question], bool]) -> None:
        self._group = group
        self._put = put
        self._wanted = wanted
        self._tries_left = _MAX_TRIES
        self._deadline = time.monotonic() + _SECONDS

    def step(self, question: Question) -> Finding | None:
        """The first simpler question that fails alike, or None if there is none or the budget is spent."""
        for asked in OPERATIONS[question.op].simpler(question.input):
            if not self._tries_left or time.monotonic() > self._deadline:
                return None
            self._tries_left -= 1
            simpler = in_place_of(question, asked, question.flags)
            if simpler is None or not self._wanted(simpler):
                continue
            finding = self._put(simpler)
            if _fails_alike(finding, self._group):
                return finding
        return None


def shrink(group: Group, put: Callable[[Question], Finding], wanted: Callable[[Question], bool]) -> Finding:
    """The group's example, made as small as a bounded search can. Only `wanted` questions are `put`."""
    best = group.example
    if group.is_noisy or best.answers > 1 or best.kind in _COSTLY_KINDS or best.question.players > _MAX_PLAYERS:
        return best
    search = _Search(group, put, wanted)
    while smaller := search.step(best.question):
        best = smaller
    return best
