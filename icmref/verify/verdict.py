"""What a verification finds, and the rule by which one number is judged."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from icmref.model.answer import Accuracy
from icmref.model.claim import Claim
from icmref.support.reprs import ShortRepr

Outcome = Literal[
    "equal", "rounded", "truncated", "rounded up", "float noise", "within tolerance", "unresolved", "measured", "wrong"
]

# A claim with this many significant digits is taken to be a double printed in full...
DOUBLE_DIGITS = range(14, 18)
# ...whose last digits may carry this much rounding, relative.
DOUBLE_NOISE = Fraction(1, 10**12)

REMARKS: dict[Outcome, str] = {
    "truncated": "truncated rather than rounded",
    "rounded up": "rounded up rather than to the nearest",
    "float noise": "off only by the rounding of doubles, under 1e-12 relative; a tolerance of 0 judges every digit",
    "unresolved": "right as far as the true value is known; digits within its error were not checked",
}


@dataclass(frozen=True)
class Check:
    """One claim beside the truth. Both are in percent if `percent` is set. `seat` is the claim's position, from 0."""

    seat: int
    claimed: Fraction
    true: Fraction
    unit: Fraction
    percent: bool
    outcome: Outcome
    hand: str | None = None

    @property
    def difference(self) -> Fraction:
        return self.claimed - self.true

    @property
    def agrees(self) -> bool:
        return self.outcome != "wrong"


@dataclass(frozen=True)
class Cause:
    """A convention or a known fault that reproduces every claim."""

    name: str
    kind: Literal["convention", "fault"]
    description: str


@dataclass(frozen=True, repr=False)
class Verdict(ShortRepr):
    """The checks, and how the true values were obtained. It is true if and only if every claim agrees."""

    checks: tuple[Check, ...]
    causes: tuple[Cause, ...]
    notes: tuple[str, ...]
    method: str
    accuracy: Accuracy
    error: float
    surplus: Fraction = Fraction(0)  # What a proposed deal pays beyond the money that is shared.
    audit: "Audit | None" = None  # Of the strategy in an export.

    @property
    def agrees(self) -> bool:
        return (
            all(check.agrees for check in self.checks)
            and not self.surplus
            and (self.audit is None or self.audit.agrees)
        )

    def __bool__(self) -> bool:
        return self.agrees


@dataclass(frozen=True)
class Mistake:
    """A hand that a claimed range misplays. `difference` is push minus fold, and `loss` what the range gives up."""

    hand: str
    played: Fraction
    difference: float
    loss: float


@dataclass(frozen=True, repr=False)
class RangeVerdict(ShortRepr):
    """The hands that lose more than the tolerance, worst first, and the best range. It is true if there are none."""

    mistakes: tuple[Mistake, ...]
    best: str
    causes: tuple[Cause, ...]
    notes: tuple[str, ...]
    method: str
    accuracy: Accuracy
    error: float

    @property
    def agrees(self) -> bool:
        return not self.mistakes

    def __bool__(self) -> bool:
        return self.agrees


@dataclass(frozen=True)
class Leak:
    """A hand that a strategy misplays. `loss` is its part in the seat's gain: what it gives up, times how often."""

    decision: str
    hand: str
    played: float
    difference: float
    loss: float


@dataclass(frozen=True, repr=False)
class Audit(ShortRepr):
    """What each seat gains by a best response, and the hands that lose, worst first.

    It is true unless some seat is known to gain more than `tolerance`. `error` is absolute, on any gain or equity.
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

    @property
    def exploitability(self) -> Fraction | float:
        return max(self.gains)

    @property
    def agrees(self) -> bool:
        return self.exploitability <= self.tolerance + self.error

    def __bool__(self) -> bool:
        return self.agrees


@dataclass(frozen=True)
class Item:
    """One case of a batch: its verdict, or what was wrong with it as input."""

    name: str
    verdict: Verdict | RangeVerdict | Audit | None
    error: str | None = None


def judge(claim: Claim, true: Fraction, error: Fraction, tolerance: Fraction | None) -> Outcome:
    """How the claim stands to a true value that is known to within `error`.

    A claim is called wrong only if it is wrong for every value within that error.
    """
    gap = abs(claim.value - true)
    if not gap and not error:
        return "equal"
    if tolerance is not None:
        if gap + error <= tolerance:
            return "within tolerance"
        return "unresolved" if gap - error <= tolerance else "wrong"
    if gap + error < claim.unit:
        if gap - error <= claim.unit / 2:
            return "rounded"
        return "truncated" if abs(claim.value) < abs(true) else "rounded up"
    if gap <= error or gap - error < claim.unit:
        return "unresolved"
    if claim.digits in DOUBLE_DIGITS and gap - error <= DOUBLE_NOISE * abs(true):
        return "float noise"
    return "wrong"
