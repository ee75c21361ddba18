"""A strategy for a whole hand: which spots can have one, and how it is given."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import Any

from icmref.model import frames
from icmref.model.betting import actions_before, check_decision, decisions, has_a_decision, is_decision, tree_of
from icmref.model.cards import CLASSES
from icmref.model.equilibrium import SHOWN_DECIMALS
from icmref.model.lines import COUNTED_HANDS, decisions_met
from icmref.model.numbers import as_written
from icmref.model.plays import Play, actions_of, is_action, parse_table
from icmref.model.range_notation import parse_range
from icmref.model.ranges import NO_HANDS, Range
from icmref.model.spot import DEFAULT_MAX_ALL_IN, OTHER, RangeKey, Spot, looked_up, stand_in
from icmref.model.spot_keys import parse_ranges, parse_spot
from icmref.model.tree import CHECK, FOLD, PUSH, Decision, Turn, estimated_size, nodes, path_to
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_SAMPLED_NODES, MAX_TREE_NODES
from icmref.support.wording import quote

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


def _check_locks(spot: Spot, every_decision: Callable[[Spot], list[Decision]]) -> None:
    _check_whole_classes(spot, spot.locks, "lock")
    for key in spot.locks:
        if not isinstance(key, str):
            check_decision(spot, key)
        elif key != OTHER and key not in map(stand_in, every_decision(spot)):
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
        way_out = "pushfold values one decision with them, and verify --exact audits up to three seats"
        raise UnsupportedError(f"a strategy for the whole hand takes no dead cards; {way_out}")
    return spot


def _with_path_to_decision(spot: Spot) -> Spot:
    """The spot in which each bet before its decision is among the actions of the seat that made it."""
    if all(bet.total is None for bet in spot.decision.bets) or is_decision(spot, spot.decision):
        return spot
    ranges = dict(spot.ranges)
    for earlier, action in actions_before(spot, spot.decision):
        listed = actions_of(spot.play_for(earlier) or NO_HANDS)
        if action not in listed and spot.lock_for(earlier) is None:
            ranges[earlier] = {**listed, action: NO_HANDS}
    widened = replace(spot, ranges=ranges)
    check_decision(widened, spot.decision)
    return widened


def what_to_drop(spot: Spot) -> str:
    """The ways to make a spot's tree smaller, as the end of a message."""
    ways = []
    if min(spot.cap, len(spot.stacks)) > DEFAULT_MAX_ALL_IN:
        ways.append(f"set max_all_in to {DEFAULT_MAX_ALL_IN}")
    if spot.calls:
        ways.append("leave out calls")
    return ", or ".join([*ways, "offer fewer raises"])


def _check_size(spot: Spot) -> None:
    """Refuse a tree that is past the limit, having built little more of it than that."""
    tree = tree_of(spot)
    solve, limit = ("a solve on sampled deals", MAX_SAMPLED_NODES) if is_sampled(spot) else ("a solve", MAX_TREE_NODES)
    if sum(1 for _ in islice(nodes(tree), limit + 1)) > limit:
        size = max(estimated_size(tree), limit + 1)
        raise UnsupportedError(
            f"the betting tree has about {size:,} nodes, and {solve} takes {limit:,}; {what_to_drop(spot)}"
        )


def whole_game(document: Mapping[str, object] | Spot) -> Spot:
    """A spot whose every decision is to be solved.

    Its tree has the actions that `raises` and `calls` offer, those that its ranges and locks list, and those that lead
    to its decision. Where its source leaves play out, a seat can go all in or fold, and a flop is checked down.
    """
    spot = _without_dead_cards(document)
    if spot.leaves_out_play:
        spot = replace(spot, leaves_out_play=False, reopens_betting=True)
    spot = _with_path_to_decision(spot)
    if not spot.is_push_fold:
        _check_size(spot)
    _check_locks(spot, decisions)
    return spot


def is_sampled(game: Spot) -> bool:
    """Whether more hands can count at once, in a spot that is to be solved, than the exact tables hold."""
    if len(game.stacks) <= COUNTED_HANDS:
        return False
    return game.card_removal == "full" or game.cap > COUNTED_HANDS


def has_a_free_decision(game: Spot) -> bool:
    """Whether a spot that is to be solved has a decision that is not locked."""
    return any(game.lock_for(decision) is None for decision in decisions(game))


def free_decisions(spot: Spot) -> int:
    """How many decisions of a spot that has its strategy are not locked."""
    return sum(spot.lock_for(decision) is None for decision in _every_decision(spot))


def free_frequencies(spot: Spot, besides: Collection[Decision]) -> int:
    """How many frequencies a spot's strategy holds at its other free decisions. A fold or a check is what is left."""
    bets = 0
    for decision in _every_decision(spot):
        if decision not in besides and spot.lock_for(decision) is None:
            path = path_to(tree_of(spot), decision)
            assert path is not None
            _, turn = path
            bets += len(turn.branches) - 1
    return len(CLASSES) * bets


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


def _by_branch(turn: Turn | None, play: Play) -> dict[str, Range]:
    """The hands that make each bet, under one name for all the actions that come to the same at this turn."""
    plain_names = {name: branch.plain_name for branch in turn.branches for name in branch.names} if turn else {}
    parts: dict[str, list[Range]] = {}
    for action, hands in actions_of(play).items():
        if action not in (FOLD, CHECK):
            parts.setdefault(plain_names.get(action, action), []).append(hands)
    return {action: Range.sum(tuple(ranges)) for action, ranges in parts.items()}


def _is_same_play(turn: Turn | None, play: Play, lock: Play) -> bool:
    ours, held = _by_branch(turn, play), _by_branch(turn, lock)
    for action in {*ours, *held}:
        locked = held.get(action, NO_HANDS).frequencies()
        if any(
            abs(often - locked[hand]) > _LOCK_ROUNDING
            for hand, often in ours.get(action, NO_HANDS).frequencies().items()
        ):
            return False
    return True


def _check_keeps_locks(spot: Spot) -> None:
    for key, play in spot.ranges.items():
        if isinstance(key, str) or (lock := spot.lock_for(key)) is None:
            continue
        path = path_to(tree_of(spot), key)
        if not _is_same_play(path[1] if path else None, play, lock):
            raise InputError(f'the strategy for "{spot.name(key)}" is not the range that it is locked to')


def _as_push_fold(plays: Mapping[RangeKey, Play]) -> Mapping[RangeKey, Play]:
    """The plays as ranges that push, if none has an action but a push and a fold."""
    if all(actions_of(play).keys() - {FOLD} == {PUSH} for play in plays.values()):
        return {key: actions_of(play)[PUSH] for key, play in plays.items()}
    return plays


def in_the_same_tree(game: Spot, plays: Mapping[RangeKey, Play]) -> Spot:
    """The game with these plays as its ranges. Every action that its own ranges list stays, though no hand takes it.

    Otherwise a strategy could leave out the very actions that beat it.
    """
    if game.is_push_fold:
        return replace(game, ranges=_as_push_fold(plays))
    ranges: dict[RangeKey, Play] = {}
    for key in dict.fromkeys([*plays, *game.ranges]):
        own = looked_up(game.ranges, key)
        listed = actions_of(NO_HANDS if own is None else own)
        play = looked_up(plays, key) or plays.get(OTHER)
        if play is not None:
            ranges[key] = dict.fromkeys(listed, NO_HANDS) | dict(actions_of(play))
        elif listed.keys() in ({FOLD}, {CHECK}):  # There is no choice here, so a strategy need not mention it.
            ranges[key] = listed
    return replace(game, ranges=ranges)


def with_strategy(document: Mapping[str, object] | Spot, strategy: object, *, takes_dead_cards: bool = False) -> Spot:
    """The spot with this strategy as its ranges, or with its own for None. A hand that is left out folds."""
    spot = parse_spot(document) if takes_dead_cards else _without_dead_cards(document)
    if strategy is not None:
        plays = parse_ranges(spot, _by_decision(strategy), "strategy", _play)
        spot = in_the_same_tree(spot if spot.leaves_out_play else _with_path_to_decision(spot), plays)
    _check_locks(spot, _every_decision)
    if not has_a_decision(spot):
        raise InputError("nobody has a decision in this hand, so there is no strategy to judge")
    _check_whole_classes(spot, spot.ranges, "range")
    if strategy is not None:
        _check_keeps_locks(spot)
    return spot
