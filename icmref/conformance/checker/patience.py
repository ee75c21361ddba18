"""Which questions are not worth asking, after the program has crashed or timed out on others."""

from collections.abc import Sequence

from icmref.conformance.checker.judging import Finding
from icmref.conformance.checker.questions import Question

# From this many players on, a time-out is put down to the size of the field.
LARGE_FIELD = 8

# A program that has never replied is given up on after this many attempts. A crash costs less than a wait.
_MAX_SILENT_WAITS = 2
_MAX_SILENT_CRASHES = 4
# Each time-out or crash costs a wait or a restart, so only so many are spent on one operation...
_MAX_WAITS = 4
_MAX_RESTARTS = 40
# ...and only so many on questions that are alike.
_MAX_ALIKE = 2

# The excuses for cases that may have nothing to do with what stopped the program.
LIKE_A_STOP = "cases like it stopped the program"
TOO_MANY_STOPS = "too many cases stopped the program"


def _places_paid(question: Question) -> int:
    """The places that pay, which many methods' time grows with. Without payouts, every place counts."""
    payouts = question.input.get("payouts")
    return min(question.players, len(payouts)) if payouts else question.players


def asking_order(question: Question) -> tuple[int, int]:
    """A sort key that leaves the small fields as they are, and puts the large ones after them by size."""
    if question.players < LARGE_FIELD:
        return 0, 0
    return question.players, _places_paid(question)


def _is_too_large(question: Question, waited_for: Sequence[Question]) -> bool:
    """Whether large fields that are no larger than this one have cost a wait."""
    smaller = [each for each in waited_for if LARGE_FIELD <= each.players <= question.players]
    if len(smaller) >= _MAX_ALIKE:
        return True
    return any(_places_paid(each) <= _places_paid(question) for each in smaller)


class Patience:
    """Remembers what has stopped the program, so as not to wait for the same failure again and again."""

    def __init__(self) -> None:
        self.has_replied = False
        self.stops: list[Finding] = []

    def _is_silent(self) -> bool:
        most = _MAX_SILENT_CRASHES if self.stops[0].kind == "crashed" else _MAX_SILENT_WAITS
        return not self.has_replied and len(self.stops) >= most

    def excuse(self, question: Question) -> str | None:
        """Why asking this question would only stop the program again, if it would."""
        if not self.stops:
            return None
        if self._is_silent():
            return "the program has never replied"
        stops = [each for each in self.stops if each.question.op == question.op]
        waited_for = [each.question for each in stops if each.kind != "crashed"]
        if _is_too_large(question, waited_for):
            return "a smaller field timed out"
        if sum(each.question.flags == question.flags for each in stops) >= _MAX_ALIKE:
            return LIKE_A_STOP
        waits_at_small_fields = sum(each.players < LARGE_FIELD for each in waited_for)
        if waits_at_small_fields >= _MAX_WAITS or len(stops) >= _MAX_RESTARTS:
            return TOO_MANY_STOPS
        return None
