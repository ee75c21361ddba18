"""The answers about a strategy for a whole hand: an equilibrium, a chart and a certificate."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from icmref.model import rows
from icmref.model.answer import Accuracy
from icmref.model.numbers import amount, parse_seed, whole
from icmref.model.range_text import range_text
from icmref.model.ranges import Range
from icmref.model.tree import CHECK, FOLD, PUSH
from icmref.support.reprs import ShortRepr

METHOD = "regret matching and Newton steps"
TREE_METHOD = "discounted regret matching"
SAMPLED_METHOD = "regret matching on sampled deals"
# The most strategies that a search tries unless it is told otherwise. Few spots need a tenth of them.
STEPS = 30_000
_MAX_STEPS = 10_000_000
SHOWN_DECIMALS = 4
# Where hands are sorted into two kinds, one that goes all in at least this often counts as going all in.
USUALLY = 0.5

Strategy = Mapping[str, Mapping[str, float]]


def parse_limits(tolerance: object = None, steps: object = STEPS, seed: object = 0) -> tuple[float | None, int]:
    """When a search stops: at this exploitability, or None for the default, and after at most so many steps.

    The seed that goes with them is only checked.
    """
    parse_seed(seed)
    most_steps = whole(steps, "steps", 1, _MAX_STEPS)
    margin = None if tolerance is None else float(amount(tolerance, "the tolerance"))
    return margin, most_steps


def shown_range(frequencies: Mapping[str, float]) -> Range:
    """One decision's frequencies, rounded as they are printed."""
    return Range.of_classes({hand: round(Fraction(often), SHOWN_DECIMALS) for hand, often in frequencies.items()})


def rounded_ranges(actions: Strategy, decimals: int) -> dict[str, Range]:
    """Each action's hands, with weights to so many decimals.

    It is their running total that is rounded, so that a hand's weights never add up to more than 1.
    """
    totals: dict[str, Fraction] = {}
    ranges = {}
    for action, frequencies in actions.items():
        weights = {}
        for hand, often in frequencies.items():
            before = totals.get(hand, Fraction(0))
            totals[hand] = before + Fraction(often)
            weights[hand] = round(totals[hand], decimals) - round(before, decimals)
        ranges[action] = Range.of_classes(weights)
    return ranges


@dataclass(frozen=True, repr=False)
class Equilibrium(ShortRepr, rows.Tabular):
    """A strategy for a whole hand, from `engine.nash`, with how far it is from a true equilibrium.

    Values are in the payouts' unit, or in chips. `verify.strategy(spot, found.actions)` audits the strategy. It
    iterates over tidy rows, so `pandas.DataFrame` takes it.

    - `actions[decision][action][hand]`: how often the hand takes each action, the fold or the check included.
    - `values[decision][action][hand]`: what that gains over the fold or the check. It is None if the other seats never
      bring that hand to that decision.
    - `strategy[decision][hand]` and `advantages[decision][hand]`: the chance of going all in, and push minus fold. With
      raises or calls they are only part of the play. An advantage is None where a value is, or without a push.
    - `reach[decision]`: the share of hands that get to the decision.
    - `equities[seat]` and `gains[seat]`: the seat's equity, and what it would gain by a best response.
    - `tolerance` and `steps`: the exploitability that was aimed at, and how many strategies were tried.
    - `error`: absolute, on any equity or gain. `method` and `accuracy` are as in an `Answer`.
    - `interval` and `value_errors[decision]`: where deals are sampled, the exploitability's 99.9% interval (otherwise
      None), and the error of the decision's values.
    - `is_within_hand_bound`: false if, on sampled deals, some hand may give up too much at a frequent decision.
    - `tournament_exploitability`: under the model `tournament`, the most that one player gains by any deviation, in
      this hand and all that follow. Otherwise it is None.
    """

    strategy: Strategy
    equities: Sequence[float]
    gains: Sequence[float]
    advantages: Mapping[str, Mapping[str, float | None]]
    reach: Mapping[str, float]
    tolerance: float
    steps: int
    method: str
    accuracy: Accuracy
    error: float
    notes: Sequence[str]
    actions: Mapping[str, Strategy] = field(default_factory=dict)
    values: Mapping[str, Mapping[str, Mapping[str, float | None]]] = field(default_factory=dict)
    interval: tuple[float, float] | None = None
    value_errors: Mapping[str, float] = field(default_factory=dict)
    is_within_hand_bound: bool = True
    tournament_exploitability: float | None = None

    @property
    def exploitability(self) -> float:
        """The most that one player gains by deviating."""
        return max(self.gains)

    @property
    def converged(self) -> bool:
        """Whether the search reached its tolerance. Where that is sampled, the whole interval must be within it."""
        most = self.interval[1] if self.interval else self.exploitability
        return most <= self.tolerance and self.is_within_hand_bound

    @property
    def ranges(self) -> dict[str, str | dict[str, str]]:
        """Each decision's play as a spot's `ranges` take it, with weights to four decimals.

        That is the range that goes all in or, where there are other bets, a table of each bet to its range.
        """
        plays: dict[str, str | dict[str, str]] = {}
        for name, pushes in self.strategy.items():
            bets = {
                action: often for action, often in self.actions.get(name, {}).items() if action not in (FOLD, CHECK)
            }
            if bets.keys() <= {PUSH}:
                plays[name] = range_text(shown_range(pushes))
            else:
                plays[name] = {
                    action: range_text(hands) for action, hands in rounded_ranges(bets, SHOWN_DECIMALS).items()
                }
        return plays

    def __iter__(self) -> Iterator[rows.Row]:
        return rows.of_equilibrium(self)


class Interrupted(KeyboardInterrupt):
    """The `KeyboardInterrupt` that Ctrl-C raises during `engine.nash`.

    `best` is the best `Equilibrium` so far, and `model` names the model that it is for.
    """

    def __init__(self, best: Equilibrium, model: str) -> None:
        super().__init__()
        self.best = best
        self.model = model


@dataclass(frozen=True, repr=False)
class Chart(ShortRepr):
    """The heads-up push/fold chart, from `engine.nash_chart`. All amounts are in big blinds.

    `push[hand]` and `call[hand]` list the intervals of stacks, as (least, most), in which the hand pushes or calls at
    least half the time. `stacks` are those that were solved, and `exploitability` is the largest at any of them.
    """

    push: Mapping[str, Sequence[tuple[float, float]]]
    call: Mapping[str, Sequence[tuple[float, float]]]
    stacks: Sequence[float]
    exploitability: float


@dataclass(frozen=True, repr=False)
class Certificate(ShortRepr):
    """An exact audit of a strategy, from `reference.exploitability`.

    `equities[seat]` is what the seat is worth under the strategy, and `gains[seat]` what it would gain by changing to
    its best response. Both are Fractions.
    """

    gains: Sequence[Fraction]
    equities: Sequence[Fraction]

    @property
    def exploitability(self) -> Fraction:
        """The most that one player gains by deviating."""
        return max(self.gains)
