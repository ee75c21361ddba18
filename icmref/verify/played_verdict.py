"""What is found of a played history: each of the hero's decisions, what is passed over, and the verdict on them all."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

from icmref.model.claim import Unjudged
from icmref.support.reprs import ShortRepr
from icmref.verify.verdict import Finding


class Reason(Enum):
    """Why a hand or a decision is not judged. Each value is a phrase, as in "3 that could not be read"."""

    BAD_HAND = "that could not be read"
    OTHER_GAME = "of another game, or with a straddle or unequal antes"
    CASH_GAME = "of a cash game, which has no payouts"
    NO_HERO = "in which the player is not known, or is not dealt in"
    NO_DECISION = "in which the player has no decision before the flop"
    NO_CARDS = "in which the player's cards are not shown"
    NOT_ALL_IN = "in which the player checks, calls or raises short of an all-in"
    TOO_DEEP = "with an effective stack above --max-stack"
    NO_SPOT = "whose table does not fit the flags"
    NO_FIELD = "with more places paid than players seated; give --field and --average, or --other-stacks"
    NO_SUCH_DECISION = "that the betting tree does not have"
    NEVER_MET = "that the equilibrium meets too seldom to value"
    NOT_SOLVED = "that could not be solved closely enough"
    INTERRUPTED = "that Ctrl-C cut off"


@dataclass(frozen=True, repr=False)
class PassedOver(ShortRepr):
    """A decision or a whole hand of a history that is not judged, with its `Reason`.

    `hand` is None for a file that could not be read.
    """

    hand: str | None
    source: str
    reason: Reason
    detail: str = ""


@dataclass(frozen=True, repr=False)
class PlayedDecision(ShortRepr):
    """One decision of the hero's, with what each action is worth to the cards that were held.

    `stack` is the effective one, in big blinds. `error` is an estimate of how far a difference between two `values`
    may be off. `loss` is the best value minus that of `action`, or 0 where that is within the error.
    `capped` and `checked_down` are the greatest chances, after any action, that the cap of `max_all_in` folds a seat
    by force, and that a flop is checked down.
    """

    hand: str
    source: str
    player: str
    seat: str
    decision: str
    cards: str
    stack: float
    action: str
    values: Mapping[str, float]
    loss: float
    error: float
    is_mistake: bool
    max_all_in: int
    capped: float
    checked_down: float
    is_sampled: bool = False
    notes: tuple[str, ...] = ()

    @property
    def best(self) -> str:
        """The action that is worth most, which is the one taken unless that loses."""
        return max(self.values, key=lambda action: self.values[action]) if self.loss else self.action


Entry = PlayedDecision | PassedOver


@dataclass(frozen=True, repr=False)
class PlayedVerdict(Finding):
    """The verdict on a history. Each of the hero's decisions is one claim, and so is a hand that offers none.

    `loss` and `error` are the sums over the decisions that lose, in `unit`. `entries` holds everything in the order
    of play, unless each was handed to a caller's function as it came.
    """

    hands: int
    decisions: int
    mistakes: int
    loss: float
    error: float
    unit: str
    costliest: tuple[PlayedDecision, ...]
    notes: tuple[str, ...]
    reasons: Mapping[Reason, int]
    entries: tuple[Entry, ...] = ()
    is_sampled: bool = False
    unjudged: tuple[Unjudged, ...] = ()
    strict: bool = False

    def _is_wrong(self) -> bool:
        return self.mistakes > 0

    def _judged(self) -> int:
        return self.decisions


class PlayInterrupted(KeyboardInterrupt):
    """Ctrl-C while a history is judged. `verdict` covers what was judged until then."""

    def __init__(self, verdict: PlayedVerdict) -> None:
        super().__init__()
        self.verdict = verdict
