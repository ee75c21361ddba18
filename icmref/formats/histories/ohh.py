"""Hands in the Open Hand History format: JSON objects, one after another, each with its hand under `ohh`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from icmref.formats import exact_json
from icmref.formats.exact_json import as_object
from icmref.formats.histories.checking import checked
from icmref.formats.histories.hand import Hand, Seat
from icmref.formats.histories.transcript import PREFLOP, Entry, Found, Level, Transcript, Verb, hole_cards, other_game
from icmref.model.notes import WarningNote
from icmref.model.numbers import amount, whole
from icmref.support.errors import InputError
from icmref.support.wording import quote

SITE = "Open Hand History"
SIGN = re.compile(r'\A\s*\{\s*"ohh"\s*:')

# Hands are parted before they are parsed, so that one bad hand spoils no other.
_START = re.compile(r'\{\s*"ohh"\s*:')
_NAME = re.compile(r'"game_number"\s*:\s*"?(?P<name>[\w-]{1,60})')
_VERBS = {
    "post ante": Verb.ANTE,
    "post sb": Verb.SMALL_BLIND,
    "post bb": Verb.BIG_BLIND,
    "straddle": Verb.OTHER_POST,
    "post dead": Verb.OTHER_POST,
    "post extra blind": Verb.OTHER_POST,
    "added to pot": Verb.OTHER_POST,
    "fold": Verb.FOLD,
    "check": Verb.CHECK,
    "call": Verb.CALL,
    "bet": Verb.ADD,
}
_RAISE = "raise"
# The actions that put no chips into the pot.
_IDLE = ("dealt cards", "shows cards", "mucks cards", "added chips", "sits down", "stands up")
_LARGEST_SEAT = 99

Record = dict[str, Any]


def _records(parent: Record, key: str) -> list[Record]:
    listed = parent.get(key) or []
    if not isinstance(listed, list):
        raise InputError(f"{quote(key)} is not a list")
    return [as_object(record, f"an entry of {quote(key)}") for record in listed]


def _amount(record: Record, key: str) -> Fraction:
    return amount(record.get(key) or 0, quote(key))


def _seats(hand: Record) -> dict[str, Seat]:
    """The seats by their players' ids, which are not the seats' numbers."""
    cards: dict[str, str | None] = {}
    for round_ in _records(hand, "rounds"):
        for action in _records(round_, "actions"):
            player_id = str(action.get("player_id"))
            cards[player_id] = cards.get(player_id) or hole_cards(action.get("cards"))
    seats = {}
    for player in _records(hand, "players"):
        player_id = str(player.get("id"))
        if player_id in seats:
            raise InputError(f"two players have the id {quote(player_id)}")
        seats[player_id] = Seat(
            number=whole(player.get("seat"), '"seat"', 0, _LARGEST_SEAT),
            player=str(player.get("name") or ""),
            chips=amount(player.get("starting_stack"), '"starting_stack"'),
            bounty=_amount(player, "player_bounty"),
            cards=cards.get(player_id),
        )
    return seats


def _entries(hand: Record, seats: dict[str, Seat], raises: Verb) -> Iterator[Entry]:
    """The posts and actions. `raises` is the verb that a raise is taken for."""
    street = PREFLOP
    for round_ in _records(hand, "rounds"):
        if str(round_.get("street")).lower() != "preflop":
            street += 1
        for action in _records(round_, "actions"):
            word = str(action.get("action")).strip().lower()
            if word in _IDLE:
                continue
            verb = raises if word == _RAISE else _VERBS.get(word)
            if verb is None:
                raise InputError(f"the action {quote(word)} is unknown")
            seat = seats.get(str(action.get("player_id")))
            if seat is None:
                raise InputError("a player who has no seat posts or acts")
            yield Entry(seat.number, verb, _amount(action, "amount"), street, action.get("is_allin") is True)


def _transcript(hand: Record, raises: Verb) -> Transcript:
    seats = _seats(hand)
    hero = seats.get(str(hand.get("hero_player_id")))
    button = hand.get("dealer_seat")
    level = Level(*(_amount(hand, key) for key in ("small_blind_amount", "big_blind_amount", "ante_amount")))
    pot = sum((_amount(pot, "amount") for pot in _records(hand, "pots")), Fraction(0))
    limit = as_object(hand.get("bet_limit") or {}, '"bet_limit"')
    tournament = as_object(hand.get("tournament_info") or {}, '"tournament_info"')
    return Transcript(
        seats=list(seats.values()),
        button=None if button is None else whole(button, '"dealer_seat"', 0, _LARGEST_SEAT),
        level=level if level.big_blind else None,
        entries=list(_entries(hand, seats, raises)),
        pots={"the total pot": pot} if pot else {},
        hero=hero.number if hero else None,
        other_game=other_game(f"{hand.get('game_type')} {limit.get('bet_type', '')}"),
        tournament=str(tournament["tournament_number"]) if "tournament_number" in tournament else None,
        is_cash=hand.get("tournament") is False,
        is_knockout=bool(_amount(tournament, "bounty_fee_amount")),
    )


def _read(text: str, name: str) -> Hand:
    """The hand. Writers differ on whether a raise's amount is the chips added or the total, so both are tried."""
    hand = as_object(exact_json.loads(text)["ohh"], '"ohh"')
    readings = []
    refusals = []
    for raises in (Verb.ADD, Verb.RAISE_TO):
        try:
            readings.append(checked(_transcript(hand, raises), name, SITE))
        except InputError as refusal:
            refusals.append(refusal)
    if not readings:
        raise refusals[0]
    taken = readings[0]
    if taken.actions == readings[-1].actions:
        return taken
    doubt = WarningNote("a raise's amount could be the chips added or the total, and is taken as the chips added")
    return replace(taken, notes=(*taken.notes, doubt))


def hands(text: str) -> Iterator[Found]:
    """Each hand in the text."""
    starts = [start.start() for start in _START.finditer(text)]
    for position, (start, end) in enumerate(zip(starts, [*starts[1:], len(text)], strict=True), 1):
        named = _NAME.search(text, start, end)
        name = named["name"] if named else str(position)
        yield Found(name, SITE, partial(_read, text[start:end], name))
