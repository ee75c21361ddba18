"""A strategy for a whole hand: which spots have one, how it is given, and the answers about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from icmref.model.answer import Accuracy
from icmref.model.cards import CLASSES
from icmref.model.lines import check_decision, decisions
from icmref.model.numbers import as_written
from icmref.model.range_text import range_text
from icmref.model.ranges import Range, parse_range
from icmref.model.spot import DEFAULT_RANGES, MAX_ALL_IN, Decision, Spot, parse_ranges, parse_spot
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote

METHOD = "regret matching and Newton steps"
# The most strategies that a search tries unless it is told otherwise. Nearly every spot needs under a thousand.
STEPS = 30_000
_SHOWN_DECIMALS = 4
# A frequency is read to this many decimals, which keeps every digit of a double that can matter.
_DECIMALS = 18
# A solver's doubles may stray this far outside 0 to 1.
_NOISE = Fraction(1, 10**9)

Strategy = Mapping[str, Mapping[str, float]]


def shown_range(frequencies: Mapping[str, float]) -> Range:
    """One decision's frequencies, rounded as they are printed."""
    return Range.of_classes({hand: round(Fraction(often), _SHOWN_DECIMALS) for hand, often in frequencies.items()})


@dataclass(frozen=True)
class Equilibrium:
    """`strategy[decision][hand]` is the chance of going all in, and `advantages[decision][hand]` is push minus fold,
    or None where that hand never meets that decision.

    `gains[seat]` is what that seat gains by a best response, `reach[decision]` is how often the decision is met, and
    `error` is absolute, on any equity or gain of this strategy. Values are in the payouts' unit, or in chips.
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

    @property
    def exploitability(self) -> float:
        """The most that one player gains by deviating."""
        return max(self.gains)

    @property
    def converged(self) -> bool:
        """Whether the search reached its tolerance."""
        return self.exploitability <= self.tolerance

    @property
    def ranges(self) -> dict[str, str]:
        """Each decision's range as text, with weights to four decimals."""
        return {name: range_text(shown_range(frequencies)) for name, frequencies in self.strategy.items()}


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search. `best` is the best strategy so far, and `model` names the model that it is for."""

    def __init__(self, best: Equilibrium, model: str) -> None:
        super().__init__()
        self.best, self.model = best, model


@dataclass(frozen=True)
class Chart:
    """Each hand's runs of stacks, as (least, most) big blinds, at which it pushes or calls at least half the time.

    `stacks` are those that were solved, and `exploitability` is the largest among them, in big blinds.
    """

    push: Mapping[str, Sequence[tuple[float, float]]]
    call: Mapping[str, Sequence[tuple[float, float]]]
    stacks: Sequence[float]
    exploitability: float


@dataclass(frozen=True)
class Certificate:
    """Each seat's exact gain from a best response, and its exact equity."""

    gains: Sequence[Fraction]
    equities: Sequence[Fraction]

    @property
    def exploitability(self) -> Fraction:
        return max(self.gains)


def _check_ranges(spot: Spot, ranges: Mapping[Decision | str, Range], noun: str) -> None:
    every = decisions(spot)
    for key, hands in ranges.items():
        name = key if isinstance(key, str) else spot.name(key)
        if len(hands.frequencies()) > len(CLASSES):
            raise UnsupportedError(f'the {noun} for "{name}" tells suits apart; a strategy holds whole hands, as AKs')
        if noun == "lock" and not isinstance(key, str):
            check_decision(spot, key)
        elif noun == "lock" and not any(DEFAULT_RANGES[len(all_in)] == key for _, all_in in every):
            raise InputError(f'there is no decision "{key}" in this hand, so it cannot be locked')


def whole_game(document: Mapping[str, object] | Spot) -> Spot:
    """A spot whose every decision is to be solved or audited."""
    spot = parse_spot(document)
    if spot.dead:
        raise UnsupportedError(
            "a strategy for the whole hand takes no dead cards; pushfold values one decision with them"
        )
    if spot.card_removal == "full" and len(spot.stacks) > MAX_ALL_IN:
        raise UnsupportedError(f'a strategy for more than {MAX_ALL_IN} seats needs card_removal = "active"')
    _check_ranges(spot, spot.locks, "lock")
    return spot


def _frequency(value: object, place: str) -> Fraction:
    often = Fraction(as_written(value, place))
    if not -_NOISE <= often <= 1 + _NOISE:
        raise InputError(f"{place} is not a chance from 0 to 1")
    return min(Fraction(1), max(Fraction(0), round(often, _DECIMALS)))


def _played(given: object, place: str) -> Range:
    if not isinstance(given, Mapping):
        return parse_range(given, place)
    if unknown := [hand for hand in given if hand not in CLASSES]:
        raise InputError(f"{place}: {quote(str(unknown[0]))} is not one of the 169 hands, such as AA, AKs or AKo")
    return Range.of_classes({hand: _frequency(often, f"{place}, {hand},") for hand, often in given.items()})


def with_strategy(document: Mapping[str, object] | Spot, strategy: object) -> Spot:
    """The spot with this strategy as its ranges, or with its own for None. A hand that is left out folds."""
    spot = whole_game(document)
    if not decisions(spot):
        raise InputError("nobody has a decision in this hand, so there is no strategy to judge")
    if strategy is not None:
        spot = replace(spot, ranges=parse_ranges(spot, strategy, "strategy", _played))
    _check_ranges(spot, spot.ranges, "range")
    for key, hands in spot.ranges.items() if strategy is not None else ():
        if isinstance(key, tuple) and (lock := spot.lock_for(key)):
            pairs = zip(hands.frequencies().values(), lock.frequencies().values(), strict=True)
            if any(abs(played - held) > Fraction(1, 10**_SHOWN_DECIMALS) for played, held in pairs):
                raise InputError(f'the strategy for "{spot.name(key)}" is not the range that it is locked to')
    return spot
