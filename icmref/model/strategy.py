"""A strategy for a whole hand: which spots can have one, and how it is given."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from icmref.model import frames
from icmref.model.betting import check_decision, decisions, has_a_decision, is_decision
from icmref.model.cards import CLASSES
from icmref.model.equilibrium import SHOWN_DECIMALS
from icmref.model.lines import decisions_met
from icmref.model.numbers import as_written
from icmref.model.plays import Play, actions_of, is_action, parse_table
from icmref.model.range_notation import parse_range
from icmref.model.ranges import NO_HANDS, Range
from icmref.model.spot import DEFAULT_MAX_ALL_IN, OTHER, RangeKey, Spot, stand_in
from icmref.model.spot_keys import parse_ranges, parse_spot
from icmref.model.tree import CHECK, FOLD, Decision
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote

# A stated limit. At more seats full card removal is sampled, and an equilibrium is found on exact counts.
MAX_SEATS_WITH_FULL_REMOVAL = 3
# A frequency is read to this many decimals, which keeps every digit of a double that can matter.
_DECIMALS = 18
# A solver's doubles may stray this far outside 0 to 1.
_NOISE = Fraction(1, 10**9)
# A strategy may repeat a lock as it was printed, and so be off by its rounding.
_LOCK_ROUNDING = Fraction(1, 10**SHOWN_DECIMALS)


def _check_whole_classes(spot: Spot, plays: Mapping[RangeKey, Play], noun: str) -> None:
    for key, play in plays.items():
        if not all(hands.has_whole_classes for hands in actions_of(play).values()):
            name = spot.name(key)
            raise UnsupportedError(f'the {noun} for "{name}" tells suits apart; a strategy holds whole hands, as AKs')


def _check_locks(spot: Spot) -> None:
    _check_whole_classes(spot, spot.locks, "lock")
    for key in spot.locks:
        if not isinstance(key, str):
            check_decision(spot, key)
        elif key != OTHER and key not in map(stand_in, _every_decision(spot)):
            raise InputError(f'there is no decision "{key}" in this hand, so it cannot be locked')


def _every_decision(spot: Spot) -> list[Decision]:
    """Those of push/fold are few. A larger tree's are those that are met, or have a play of their own."""
    if spot.is_push_fold:
        return decisions(spot)
    named = [key for key in (*spot.ranges, *spot.locks) if isinstance(key, Decision) and is_decision(spot, key)]
    return list({*decisions_met(spot), *named})


def _without_dead_cards(document: Mapping[str, object] | Spot) -> Spot:
    spot = parse_spot(document)
    if spot.dead:
        way_out = "pushfold values one decision with them"
        raise UnsupportedError(f"a strategy for the whole hand takes no dead cards; {way_out}")
    return spot


def whole_game(document: Mapping[str, object] | Spot) -> Spot:
    """A spot whose every decision is to be solved."""
    spot = _without_dead_cards(document)
    if not spot.is_push_fold or min(spot.cap, len(spot.stacks)) > DEFAULT_MAX_ALL_IN:
        game = f"pure push/fold with at most {DEFAULT_MAX_ALL_IN} all in"
        raise UnsupportedError(f"an equilibrium is found only for {game}; pushfold and verify take any tree")
    if spot.card_removal == "full" and len(spot.stacks) > MAX_SEATS_WITH_FULL_REMOVAL:
        limit = MAX_SEATS_WITH_FULL_REMOVAL
        raise UnsupportedError(f'an equilibrium for more than {limit} seats needs card_removal = "active"')
    _check_locks(spot)
    return spot


def free_decisions(spot: Spot) -> int:
    """How many of the hand's decisions are not locked."""
    return sum(spot.lock_for(decision) is None for decision in _every_decision(spot))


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


def _is_table(given: Mapping[object, object]) -> bool:
    """Whether a mapping goes from actions to hands, and not from hands to frequencies. 55 can be a total or a hand."""

    def holds_hands(key: object, value: object) -> bool:
        return isinstance(value, Mapping | Range) or (isinstance(value, str) and key not in CLASSES and is_action(key))

    return any(holds_hands(key, value) for key, value in given.items())


def _play(given: object, place: str) -> Play:
    """One decision's play, in which a frequency for each class may stand for any range."""
    is_table = isinstance(given, Mapping) and _is_table(given)
    return parse_table(given, place, _played) if isinstance(given, Mapping) and is_table else _played(given, place)


def _is_same_play(play: Play, lock: Play) -> bool:
    ours, held = actions_of(play), actions_of(lock)
    for action in {*ours, *held} - {FOLD, CHECK}:
        locked = held.get(action, NO_HANDS).frequencies()
        if any(
            abs(often - locked[hand]) > _LOCK_ROUNDING
            for hand, often in ours.get(action, NO_HANDS).frequencies().items()
        ):
            return False
    return True


def _check_keeps_locks(spot: Spot) -> None:
    for key, play in spot.ranges.items():
        lock = None if isinstance(key, str) else spot.lock_for(key)
        if lock is not None and not _is_same_play(play, lock):
            raise InputError(f'the strategy for "{spot.name(key)}" is not the range that it is locked to')


def with_strategy(document: Mapping[str, object] | Spot, strategy: object) -> Spot:
    """The spot with this strategy as its ranges, or with its own for None. A hand that is left out folds."""
    spot = _without_dead_cards(document)
    if strategy is not None:
        spot = replace(spot, ranges=parse_ranges(spot, _by_decision(strategy), "strategy", _play))
    _check_locks(spot)
    if not has_a_decision(spot):
        raise InputError("nobody has a decision in this hand, so there is no strategy to judge")
    _check_whole_classes(spot, spot.ranges, "range")
    if strategy is not None:
        _check_keeps_locks(spot)
    return spot
