"""What a verification finds: whether the claims agree, and how many of them were judged."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from icmref.model.answer import Accuracy
from icmref.model.cards import CLASSES
from icmref.model.claim import Unjudged
from icmref.model.tree import FOLD, PUSH
from icmref.support.reprs import ShortRepr
from icmref.verify.node_verdict import NodeVerdict, Status

if TYPE_CHECKING:
    from icmref.verify.played_verdict import PlayedVerdict

# docs/verify.md, "How a claim is judged", says what each means.
Outcome = Literal[
    "equal", "rounded", "truncated", "rounded up", "float noise", "within tolerance", "unresolved", "undecided", "wrong"
]


@dataclass(frozen=True)
class Coverage:
    """How many numbers the input offers, and how many of them were judged, be they right or wrong."""

    claimed: int
    judged: int


@dataclass(frozen=True, repr=False)
class Check(ShortRepr):
    """One `claimed` number beside the `true` one, which is known to within `error`.

    All three are in percent if `percent` is set. `outcome` is a word such as `rounded` or `wrong`. `seat` is the
    claim's position, from 0. In a matrix it is the row, and `column` the place or the opponent. For a hand's value,
    `hand` and `of` name the hand and the action. `unit` is the worth of the claim's last digit, as it was printed.
    """

    seat: int
    claimed: Fraction
    true: Fraction
    unit: Fraction
    percent: bool
    outcome: Outcome
    hand: str | None = None
    of: str | None = None
    column: int | None = None
    error: Fraction = Fraction(0)

    @property
    def difference(self) -> Fraction:
        """Claimed minus true."""
        return self.claimed - self.true

    @property
    def judged(self) -> bool:
        """Whether the truth is known well enough to say anything."""
        return self.outcome != "undecided"

    @property
    def agrees(self) -> bool:
        """Whether it was judged, and is not wrong."""
        return self.judged and self.outcome != "wrong"


@dataclass(frozen=True)
class Cause:
    """A known way of calculating that gives every one of the claims, and so may explain them.

    Its `kind` is `convention` for a defensible choice that differs from ours, and `fault` for a bug.
    """

    name: str
    kind: Literal["convention", "fault"]
    description: str


class Finding(ShortRepr):
    """The one rule that turns what was found into a status. A finding is true only if it agrees."""

    unjudged: tuple[Unjudged, ...]  # The numbers that were not looked at, or could not be judged.
    strict: bool  # Whether it is undecided unless every number was judged.

    def _is_wrong(self) -> bool:
        raise NotImplementedError

    def _judged(self) -> int:
        raise NotImplementedError

    @property
    def coverage(self) -> Coverage:
        """How many numbers were claimed, and how many judged."""
        judged = self._judged()
        return Coverage(judged + sum(each.count for each in self.unjudged), judged)

    @property
    def status(self) -> Status:
        """`disagrees` if anything is wrong, `agrees` if enough was judged, and otherwise `undecided`."""
        if self._is_wrong():
            return "disagrees"
        coverage = self.coverage
        needed = coverage.claimed if self.strict else 1
        return "agrees" if coverage.judged >= max(1, needed) else "undecided"

    @property
    def agrees(self) -> bool:
        """Whether the status is `agrees`."""
        return self.status == "agrees"

    def __bool__(self) -> bool:
        return self.agrees

    def _first_in_repr(self) -> list[str]:
        return ["status", "coverage"]


@dataclass(frozen=True, repr=False)
class Verdict(Finding):
    """The result of judging claimed numbers. It is true if its `status` is `agrees`.

    - `checks`: a `Check` for each claim.
    - `causes`: each `Cause` that explains the wrong ones.
    - `method`, `accuracy` and `error`: how the true values were found, as in an `Answer`.
    - `surplus`: what a proposed deal pays beyond the money that is shared. It must be 0.
    - `unjudged`: the claims that were not judged. With `strict`, any of those makes the verdict undecided.
    - `nodes` and `audit`: for a HoldemResources export, a `NodeVerdict` for each node, and its strategy's `Audit`.
    """

    checks: tuple[Check, ...]
    causes: tuple[Cause, ...]
    notes: tuple[str, ...]
    method: str
    accuracy: Accuracy
    error: float
    surplus: Fraction = Fraction(0)  # What a proposed deal pays beyond the money that is shared.
    audit: "Audit | None" = None  # Of the strategy in an export.
    unjudged: tuple[Unjudged, ...] = ()
    strict: bool = False
    nodes: tuple[NodeVerdict, ...] = ()  # One for each node file of an export.

    @property
    def wrong(self) -> int:
        """How many of the claims are wrong."""
        return sum(check.outcome == "wrong" for check in self.checks) + sum(node.wrong for node in self.nodes)

    def _is_wrong(self) -> bool:
        audit_fails = self.audit is not None and self.audit.status == "disagrees"
        return bool(self.wrong or self.surplus) or audit_fails

    def _judged(self) -> int:
        return sum(check.judged for check in self.checks) + sum(node.judged for node in self.nodes)


@dataclass(frozen=True)
class Mistake:
    """A hand that a claimed range misplays: it is `played` with this frequency, and so gives up `loss`.

    `difference` is the value of the range's action minus that of the best other one: in push/fold, push minus fold.
    """

    hand: str
    played: Fraction
    difference: float
    loss: float


@dataclass(frozen=True, repr=False)
class RangeVerdict(Finding):
    """The result of `push_range`: the `mistakes` that lose more than the tolerance, worst first, and the `best` range.

    Hands in the range take `action`. The others take `versus` or, where that is None, their best other action.
    """

    mistakes: tuple[Mistake, ...]
    best: str
    causes: tuple[Cause, ...]
    notes: tuple[str, ...]
    method: str
    accuracy: Accuracy
    error: float
    hands: int = len(CLASSES)  # How many hands' play was judged.
    unjudged: tuple[Unjudged, ...] = ()
    strict: bool = False
    action: str = PUSH
    versus: str | None = FOLD

    def _is_wrong(self) -> bool:
        return bool(self.mistakes)

    def _judged(self) -> int:
        return self.hands


@dataclass(frozen=True)
class Leak:
    """A hand that a strategy misplays at a decision, in choosing between `action` and the smaller bet `versus`.

    `played` is how often it takes `action`, and `difference` is that action's value minus the other's, to within
    `error`. `cost` is what the hand gives up each time that it gets there, which is at least `least_cost`. `loss` is
    the cost times how often it gets there.
    """

    decision: str
    hand: str
    played: float
    difference: float
    loss: float
    cost: float = 0.0
    action: str = PUSH
    versus: str = FOLD
    error: float = 0.0  # Of the difference.
    least_cost: float = 0.0  # What is left of the cost when every error counts against it.


LEFT_OUT_OF_AN_AUDIT = "frequencies whose values depend on play that is left out"


@dataclass(frozen=True, repr=False)
class Audit(Finding):
    """The result of `strategy`: each seat's `gains` from a best response, and the `leaks` behind them, worst first.

    It disagrees if some seat is known to gain more than `tolerance`. `error` is absolute, on any gain or equity. Where
    gains are sampled, or an export leaves play out, `interval` holds a lower and an upper figure for the
    exploitability, and the `equities` have an `equity_error` of their own.
    """

    gains: tuple[Fraction | float, ...]
    equities: tuple[Fraction | float, ...]
    leaks: tuple[Leak, ...]
    tolerance: float
    causes: tuple[Cause, ...]
    notes: tuple[str, ...]
    method: str
    accuracy: Accuracy
    error: float
    frequencies: int = len(CLASSES)  # How many of the strategy's frequencies were judged.
    unjudged: tuple[Unjudged, ...] = ()
    strict: bool = False
    interval: tuple[float, float] | None = None
    equity_error: float | None = None

    @property
    def lower(self) -> Fraction | float:
        """The least that the exploitability can be."""
        return self.interval[0] if self.interval else max(0.0, self.exploitability - self.error)

    @property
    def upper(self) -> Fraction | float:
        """The most that it can be."""
        return self.interval[1] if self.interval else self.exploitability + self.error

    @property
    def exploitability(self) -> Fraction | float:
        """The most that one seat gains."""
        return max(self.gains)

    @property
    def left_out(self) -> int:
        """How many frequencies depend on play that is left out. The upper figure does not cover changes to those."""
        return sum(each.count for each in self.unjudged if each.what == LEFT_OUT_OF_AN_AUDIT)

    @property
    def costliest(self) -> Leak | None:
        """The hand that is known to give up most when it meets its decision, however rarely that is."""
        return max(self.leaks, key=lambda leak: (leak.least_cost, leak.cost), default=None)

    def _is_wrong(self) -> bool:
        return self.lower > self.tolerance

    def _judged(self) -> int:
        return self.frequencies


@dataclass(frozen=True)
class Item:
    """One case of a `batch`, by `name`: its `verdict`, or the `error` that says why it could not be read."""

    name: str
    verdict: "Verdict | RangeVerdict | Audit | PlayedVerdict | None"
    error: str | None = None

    @property
    def status(self) -> Status | Literal["bad"]:
        """The verdict's status, or `bad` for a case that could not be read."""
        return "bad" if self.verdict is None else self.verdict.status
