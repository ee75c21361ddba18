"""A spot from the keys of its TOML or JSON form, checked once so that everything else can trust it."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from icmref.model import frames
from icmref.model.cards import BOARD_CARDS, DECK, cards_text, parse_cards
from icmref.model.fields import fields
from icmref.model.lattice import check_tournament
from icmref.model.models import TOURNAMENT
from icmref.model.numbers import amount, amounts, is_left_out, is_row, listed, whole
from icmref.model.plays import Play, parse_table
from icmref.model.range_notation import parse_range
from icmref.model.ranges import Range
from icmref.model.seats import MAX_SEATS
from icmref.model.spot import DEFAULT_MAX_ALL_IN, Level, RangeKey, Spot, Unstated
from icmref.model.table import parse_bounties, parse_progressive
from icmref.model.tree import Decision
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import quote

# The keys that hold one of two words. The first is the default.
CHOICES = {
    "bb_ante_order": ("blind first", "ante first"),
    "odd_chip": ("split", "whole"),
    "card_removal": ("active", "full"),
}
REQUIRED_KEYS = ("stacks", "blinds")
OPTIONAL_KEYS = (
    "ante",
    "bb_ante",
    "payouts",
    "other_stacks",
    "decision",
    "ranges",
    "locks",
    "model",
    "depth",
    "levels",
    "every_hand",
    "dead",
    "dead_small_blind",
    "max_all_in",
    "raises",
    "calls",
    "bounties",
    "progressive",
    "version",
    *CHOICES,
)

# In big blinds. A first raise above the largest is surely meant as chips.
_LEAST_OPENING = 2
_LARGEST_OPENING = 30

# The fields of a Spot that no file can set.
_NO_KEYS = ("names", "leaves_out_play", "source_notes", "reopens_betting")


def _optional_amounts(given: Mapping[str, Any], key: str, noun: str) -> tuple[Fraction, ...]:
    """The amounts under a key that may be missing, or hold an empty list."""
    values = frames.as_list(given.get(key, ()), f"the {noun}s")
    is_empty = isinstance(values, list | tuple) and not values
    return () if is_empty else amounts(values, noun)


def _bounties(given: Mapping[str, Any], seats: int, others: int) -> tuple[Fraction, ...]:
    """A bounty for every player, or none. The other tables' may be left out, and are then zero."""
    if is_left_out(given.get("bounties")):
        return ()
    heads = amounts(given["bounties"], "bounty")
    if len(heads) == seats:
        heads += (Fraction(0),) * others
    return parse_bounties(heads, seats + others)


def _choice(given: Mapping[str, Any], key: str) -> str:
    default, other = CHOICES[key]
    word = str(given.get(key, default))
    if word not in (default, other):
        raise InputError(f'{key} must be "{default}" or "{other}"')
    return word


def _truth(given: Mapping[str, Any], key: str) -> bool:
    value = given.get(key, False)
    if not isinstance(value, bool):
        raise InputError(f"{key} must be true or false")
    return value


def _raises(given: Mapping[str, Any]) -> tuple[tuple[Fraction, ...], ...]:
    """The sizes of each raise in turn. An entry is one multiple of the bet, or a list of them."""
    if is_left_out(given.get("raises")):
        return ()
    raises = []
    for number, entry in enumerate(listed(given["raises"], "raise"), 1):
        sizes = amounts(entry, f"raise {number}'s size") if is_row(entry) else [amount(entry, f"raise {number}")]
        if number == 1 and min(sizes) < _LEAST_OPENING:
            raise InputError(f"raise 1 is a multiple of the big blind, and the least raise is to {_LEAST_OPENING}")
        if min(sizes) <= 1:
            raise InputError(f"raise {number} is a multiple of the bet before it, so it must be above 1")
        if number == 1 and max(sizes) > _LARGEST_OPENING:
            raise InputError("raise 1 is a multiple of the big blind, such as 2 or 2.5, and not a number of chips")
        raises.append(tuple(sorted(set(sizes))))
    return tuple(raises)


def _table(given: Mapping[str, Any]) -> Spot:
    """The spot without its model, its decision and its ranges, whose meaning depends on the rest."""
    stacks = amounts(given["stacks"], "stack")
    other_stacks = _optional_amounts(given, "other_stacks", "other stack")
    return Spot(
        stacks=stacks,
        blinds=amounts(given["blinds"], "blind"),
        ante=amount(given.get("ante", 0), "ante"),
        bb_ante=amount(given.get("bb_ante", 0), "bb_ante"),
        payouts=_optional_amounts(given, "payouts", "payout"),
        other_stacks=other_stacks,
        bounties=_bounties(given, len(stacks), len(other_stacks)),
        progressive=parse_progressive(given.get("progressive", 0)),
        bb_ante_order=_choice(given, "bb_ante_order"),
        odd_chip=_choice(given, "odd_chip"),
        card_removal=_choice(given, "card_removal"),
        max_all_in=whole(given["max_all_in"], "max_all_in", 2, MAX_SEATS) if "max_all_in" in given else None,
        dead=parse_cards(given.get("dead", ""), "the dead cards"),
        dead_small_blind=_truth(given, "dead_small_blind"),
        raises=_raises(given),
        calls=_truth(given, "calls"),
        every_hand=_truth(given, "every_hand"),
    )


def _check_players(spot: Spot) -> None:
    seats = len(spot.stacks)
    if not 2 <= seats <= MAX_SEATS:
        refusal = InputError if seats < 2 else UnsupportedError
        raise refusal(f"a spot has 2 to {MAX_SEATS} seats, not {seats:,}")
    if spot.players > MAX_PLAYERS:
        raise UnsupportedError(f"there are more than {MAX_PLAYERS:,} players")
    for noun, stacks in (("stack", spot.stacks), ("other stack", spot.other_stacks)):
        if not all(stacks):
            raise InputError(f"{noun} {stacks.index(Fraction(0)) + 1} is zero; leave out a player who has no chips")


def _check_amounts(spot: Spot) -> None:
    if len(spot.blinds) != 2 or spot.blinds[0] > spot.blinds[1] or not spot.blinds[1]:
        raise InputError("blinds must be the small blind and then the big blind, such as [100, 200]")
    if spot.ante and spot.bb_ante:
        raise InputError("give ante or bb_ante, not both")
    if spot.payouts and not spot.pool:
        raise InputError("no place pays anything; leave out the payouts for chip EV")
    chips = (*spot.stacks, *spot.blinds, spot.ante, spot.bb_ante)
    if spot.odd_chip == "whole" and any(each.denominator > 1 for each in chips):
        raise InputError('odd_chip = "whole" needs whole numbers of chips')


def _level(entry: object, place: str, spot: Spot) -> Level:
    """One level. Its ante may be left out only where the spot has none, so that none is dropped in silence."""
    example = "such as [200, 400, 50]"
    if not is_row(entry):
        raise InputError(f"{place} must be a list of the small blind, the big blind and the ante, {example}")
    posts = amounts(entry, f"{place}'s amount")
    if len(posts) == 2 and (spot.ante or spot.bb_ante):
        raise InputError(f"{place} has no ante, and this hand has one; give it as a third amount, which may be 0")
    if len(posts) not in (2, 3) or posts[0] > posts[1] or not posts[1]:
        raise InputError(f"{place} must be the small blind, the big blind and then the ante, {example}")
    if spot.odd_chip == "whole" and any(chips.denominator > 1 for chips in posts):
        raise InputError(f'{place}: odd_chip = "whole" needs whole numbers of chips')
    return Level(posts[0], posts[1], posts[2] if len(posts) == 3 else Fraction(0))


def _levels(given: Mapping[str, Any], spot: Spot) -> tuple[Level, ...]:
    if is_left_out(given.get("levels")):
        return ()
    entries = listed(given["levels"], "level")
    return tuple(_level(entry, f"level {number}", spot) for number, entry in enumerate(entries, 1))


def _check_deck(spot: Spot) -> None:
    hands = len(spot.stacks)
    if spot.card_removal == "active":
        hands = min(hands, DEFAULT_MAX_ALL_IN)  # A line on which more count is checked when it is met.
    if len(spot.dead) + BOARD_CARDS + 2 * hands > len(DECK):
        raise InputError(f"{len(spot.dead)} dead cards leave too few for the hands and a board")


def _parse_play(given: object, place: str) -> Play:
    return parse_table(given, place, parse_range) if isinstance(given, Mapping) else parse_range(given, place)


def parse_ranges(
    spot: Spot, texts: object, noun: str = "range", parse: Callable[[object, str], Play] = _parse_play
) -> dict[RangeKey, Play]:
    """Plays by decision, from a mapping of names to ranges or tables. `noun` is what messages call one of them."""
    all_of_them = "a strategy" if noun == "strategy" else f"{noun}s"
    texts = frames.as_filled_mapping(texts, all_of_them)
    if not isinstance(texts, Mapping):
        raise InputError(f'{all_of_them} must map decisions to ranges, such as {{"BB vs SB": "22+,A2s+"}}')
    ranges: dict[RangeKey, Play] = {}
    for name, text in texts.items():
        _check_seats(spot, name)
        key = spot.parse_key(name)
        place = f"the {noun} for {quote(spot.name(name))}"
        if key in ranges:
            raise InputError(f"{place} is given twice")
        ranges[key] = text if isinstance(text, Range) else parse(text, place)
    return ranges


def _first_decision(spot: Spot) -> Decision:
    """That of the first seat which posting has not put all in."""
    able_to_act = [seat for seat in range(len(spot.stacks)) if seat not in spot.forced]
    return Decision(able_to_act[0] if able_to_act else 0)


def _dead_text(cards: tuple[int, ...]) -> str:
    """The dead cards of a Spot that was built with their numbers."""
    if not set(cards) <= set(DECK):
        raise InputError(f'the dead cards must be text, such as "As Kd", or numbers from 0 to {len(DECK) - 1}')
    return cards_text(cards)


def _check_seats(spot: Spot, key: object) -> None:
    """Refuse a Decision that was built by hand with a seat that the spot does not have."""
    if isinstance(key, Decision):
        named = [key.seat, *(bet.seat for bet in key.bets)]
        if any(seat not in range(len(spot.stacks)) for seat in named):
            raise InputError(f"a decision's seats are numbered from 0 to {len(spot.stacks) - 1}, and this is {key}")


def keys_of(spot: Spot) -> dict[str, Any]:
    """The keys that give this spot: its fields, but for those that are at their default."""
    keys = {}
    for field in dataclasses.fields(spot):
        value = getattr(spot, field.name)
        if field.name not in _NO_KEYS and value is not field.default:
            keys[field.name] = value
    # A default that has been copied, as by pickle, is another object.
    if isinstance(spot.model, Unstated):
        keys.pop("model", None)
    if isinstance(spot.depth, Unstated) or (spot.depth == 0 and not spot.valuation.has_depth):
        keys.pop("depth", None)
    if isinstance(spot.dead, list | tuple) and all(isinstance(card, int) for card in spot.dead):
        keys["dead"] = _dead_text(spot.dead)
    return keys


def parse_spot(document: object) -> Spot:
    """A valid spot from a mapping of keys. A Spot is checked in the same way, since anyone can build one."""
    if isinstance(document, Spot):
        return replace(parse_spot(keys_of(document)), **{name: getattr(document, name) for name in _NO_KEYS})
    given = fields(document, REQUIRED_KEYS, OPTIONAL_KEYS)
    spot = _table(given)
    _check_players(spot)
    _check_amounts(spot)
    _check_deck(spot)
    spot = replace(spot, levels=_levels(given, spot))
    spot = spot.under(given.get("model", spot.plain_model.name), given.get("depth"))
    if spot.valuation is TOURNAMENT:
        check_tournament(spot)
    ranges = parse_ranges(spot, given.get("ranges", {}))
    locks = parse_ranges(spot, given.get("locks", {}), "lock")
    _check_seats(spot, given.get("decision"))
    decision = spot.parse_decision(given["decision"]) if "decision" in given else _first_decision(spot)
    return replace(spot, decision=decision, ranges=ranges, locks=locks)
