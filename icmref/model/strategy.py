"""A strategy for a whole hand: which spots can have one, and how it is given."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from icmref.model import frames
from icmref.model.betting import check_decision, decisions
from icmref.model.cards import CLASSES
from icmref.model.equilibrium import SHOWN_DECIMALS
from icmref.model.numbers import as_written
from icmref.model.range_notation import parse_range
from icmref.model.ranges import Range
from icmref.model.spot import RangeKey, Spot, stand_in
from icmref.model.spot_keys import parse_ranges, parse_spot
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote

# A stated limit. At more seats full card removal is sampled, and a strategy is solved and audited on exact counts.
MAX_SEATS_WITH_FULL_REMOVAL = 3
# A frequency is read to this many decimals, which keeps every digit of a double that can matter.
_DECIMALS = 18
# A solver's doubles may stray this far outside 0 to 1.
_NOISE = Fraction(1, 10**9)
# A strategy may repeat a lock as it was printed, and so be off by its rounding.
_LOCK_ROUNDING = Fraction(1, 10**SHOWN_DECIMALS)


def _check_whole_classes(spot: Spot, ranges: Mapping[RangeKey, Range], noun: str) -> None:
    for key, hands in ranges.items():
        if len(hands.frequencies()) > len(CLASSES):
            name = spot.name(key)
            raise UnsupportedError(f'the {noun} for "{name}" tells suits apart; a strategy holds whole hands, as AKs')


def _check_locks(spot: Spot) -> None:
    stand_ins = {stand_in(decision) for decision in decisions(spot)}
    _check_whole_classes(spot, spot.locks, "lock")
    for key in spot.locks:
        if not isinstance(key, str):
            check_decision(spot, key)
        elif key not in stand_ins:
            raise InputError(f'there is no decision "{key}" in this hand, so it cannot be locked')


def whole_game(document: Mapping[str, object] | Spot) -> Spot:
    """A spot whose every decision is to be solved or audited."""
    spot = parse_spot(document)
    if spot.dead:
        way_out = "pushfold values one decision with them"
        raise UnsupportedError(f"a strategy for the whole hand takes no dead cards; {way_out}")
    if spot.card_removal == "full" and len(spot.stacks) > MAX_SEATS_WITH_FULL_REMOVAL:
        limit = MAX_SEATS_WITH_FULL_REMOVAL
        raise UnsupportedError(f'a strategy for more than {limit} seats needs card_removal = "active"')
    _check_locks(spot)
    return spot


def free_decisions(spot: Spot) -> int:
    """How many of the hand's decisions are not locked."""
    return sum(spot.lock_for(decision) is None for decision in decisions(spot))


def _frequency(value: object, place: str) -> Fraction:
    often = Fraction(as_written(value, place))
    if not -_NOISE <= often <= 1 + _NOISE:
        raise InputError(f"{place} is not a chance from 0 to 1")
    return min(Fraction(1), max(Fraction(0), round(often, _DECIMALS)))


def _played(given: object, place: str) -> Range:
    """One decision's hands, from a range or from a frequency for each class."""
    given = frames.as_filled_mapping(given, place)
    if not isinstance(given, Mapping):
        return parse_range(given, place)
    for hand in given:
        if hand not in CLASSES:
            raise InputError(f"{place}: {quote(str(hand))} is not one of the 169 hands, such as AA, AKs or AKo")
    return Range.of_classes({hand: _frequency(often, f"{place}, {hand},") for hand, often in given.items()})


def _by_decision(strategy: Any) -> object:
    """A DataFrame of frequencies as a mapping by decision. The hands may head its rows or its columns."""
    if not frames.is_frame(strategy):
        return strategy
    hands_head_the_rows = any(label in CLASSES for label in strategy.index)
    return frames.as_mapping(strategy.T if hands_head_the_rows else strategy, "the strategy")


def _check_keeps_locks(spot: Spot) -> None:
    for key, hands in spot.ranges.items():
        lock = None if isinstance(key, str) else spot.lock_for(key)
        if lock is None:
            continue
        held = lock.frequencies()
        if any(abs(played - held[hand]) > _LOCK_ROUNDING for hand, played in hands.frequencies().items()):
            raise InputError(f'the strategy for "{spot.name(key)}" is not the range that it is locked to')


def with_strategy(document: Mapping[str, object] | Spot, strategy: object) -> Spot:
    """The spot with this strategy as its ranges, or with its own for None. A hand that is left out folds."""
    spot = whole_game(document)
    if not decisions(spot):
        raise InputError("nobody has a decision in this hand, so there is no strategy to judge")
    if strategy is None:
        _check_whole_classes(spot, spot.ranges, "range")
        return spot
    spot = replace(spot, ranges=parse_ranges(spot, _by_decision(strategy), "strategy", _played))
    _check_whole_classes(spot, spot.ranges, "range")
    _check_keeps_locks(spot)
    return spot
