"""iPoker's hands, which are XML: a `session` with a `game` for each hand. Elements come in any order."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from icmref.formats.histories.checking import checked
from icmref.formats.histories.hand import Hand, Seat
from icmref.formats.histories.text import group
from icmref.formats.histories.transcript import (
    PREFLOP,
    Entry,
    Found,
    Level,
    Transcript,
    Verb,
    chips,
    hole_cards,
    names_a_knockout,
    other_game,
)
from icmref.model.numbers import whole
from icmref.support.errors import InputError
from icmref.support.wording import quote

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

SITE = "iPoker"
SIGN = re.compile(r"\A\s*(?:<[?!](?s:.*?))?<session[\s>]")

_START = re.compile(r"<(?P<tag>session|game)[\s>]")
_NAME = re.compile(r"""gamecode=["'](\w{1,40})""")
_SESSION_END = "</session>"
_GAME_END = "</game>"
# The verbs by an action's `type`.
_VERBS = {
    "0": Verb.FOLD,
    "1": Verb.SMALL_BLIND,
    "2": Verb.BIG_BLIND,
    "3": Verb.CALL,
    "4": Verb.CHECK,
    "5": Verb.ADD,
    "6": Verb.ADD,
    "7": Verb.ADD,
    "15": Verb.ANTE,
    "16": Verb.OTHER_POST,
    "23": Verb.RAISE_TO,
}
# The types of a player who has just joined, or sits out.
_IDLE = ("8", "9")
# Round 0 has the posts, and round 1 the betting before the flop.
_PREFLOP_ROUND = 1
_LARGEST_NUMBER = 10**6
# A card has its suit first, as in `H10` or `SA`.
_CARD = re.compile(r"(?P<suit>[CDHS])(?P<rank>10|[2-9JQKA])", re.IGNORECASE)


def _parsed(text: str) -> "Element":
    """The document. Entities are refused, since a few lines of them can fill the memory."""
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root: Element = ElementTree.fromstring(text.lstrip())
    except DefusedXmlException:
        raise InputError("XML that declares entities is refused") from None
    except ElementTree.ParseError as error:
        raise InputError(f"not valid XML: {error}") from None
    return root


def _number(element: "Element", attribute: str) -> int:
    return whole(element.get(attribute), f"the {quote(attribute)} of a {element.tag}", 0, _LARGEST_NUMBER)


def _seats(game: "Element") -> dict[str, Seat]:
    pockets = {cards.get("player"): cards.text or "" for cards in game.iter("cards") if cards.get("type") == "Pocket"}
    seats = {}
    for player in game.iter("player"):
        name = player.get("name", "")
        if name in seats:
            raise InputError(f"{quote(name)} has two seats")
        cards = hole_cards(_CARD.sub(r"\g<rank>\g<suit>", pockets.get(name, "")))
        seats[name] = Seat(_number(player, "seat"), name, chips(player.get("chips", "")), cards=cards)
    return seats


def _entries(game: "Element", seats: dict[str, Seat]) -> list[Entry]:
    """The posts and actions, which are listed player by player, in the order of play."""
    in_order = []
    for round_ in game.findall("round"):
        number = _number(round_, "no")
        street = max(PREFLOP, number - _PREFLOP_ROUND)
        for action in round_.findall("action"):
            kind = action.get("type", "")
            player = action.get("player", "")
            if kind in _IDLE:
                continue
            if kind not in _VERBS:
                raise InputError(f"the type of action {quote(kind)} is unknown")
            if player not in seats:
                raise InputError(f"{quote(player)} acts, but has no seat")
            entry = Entry(seats[player].number, _VERBS[kind], chips(action.get("sum") or "0"), street)
            in_order.append(((number, _number(action, "no")), entry))
    in_order.sort(key=lambda numbered: numbered[0])
    return [entry for _, entry in in_order]


def _level(game: "Element") -> Level | None:
    small, big, ante = (game.findtext(f"general/{tag}") for tag in ("smallblind", "bigblind", "ante"))
    return Level(chips(small), chips(big), chips(ante or "0")) if small and big else None


def _read(text: str, general: dict[str, str], name: str) -> Hand:
    game = _parsed(text)
    seats = _seats(game)
    players = list(game.iter("player"))
    won = sum((chips(player.get("win") or "0") for player in players), Fraction(0))
    hero = seats.get(general.get("nickname", ""))
    title = general.get("tournamentname")
    transcript = Transcript(
        seats=list(seats.values()),
        button=next((_number(player, "seat") for player in players if player.get("dealer") == "1"), None),
        level=_level(game),
        entries=_entries(game, seats),
        pots={"what is won": won} if won else {},
        hero=hero.number if hero else None,
        other_game=other_game(general.get("gametype", "")),
        tournament=general.get("tournamentcode"),
        is_cash=title is None,
        is_knockout=names_a_knockout(title or ""),
    )
    return checked(transcript, name, SITE)


def _general(opening: str) -> dict[str, str]:
    """What a session says of all its hands, from its text up to the first of them."""
    session = _parsed(opening.partition(_SESSION_END)[0] + _SESSION_END)
    return {element.tag: (element.text or "").strip() for element in session.findall("general/*")}


def hands(text: str) -> Iterator[Found]:
    """Each hand in the text. Each is parsed alone, since a session that is still in play has no end."""
    starts = list(_START.finditer(text))
    general: dict[str, str] = {}
    for position, start in enumerate(starts):
        end = starts[position + 1].start() if position + 1 < len(starts) else len(text)
        if start["tag"] == "session":
            # The first takes the prologue with it, so that entities are refused where they are declared.
            general = _general(text[start.start() if position else 0 : end])
        else:
            game, game_end, _ = text[start.start() : end].partition(_GAME_END)
            name = group(_NAME, game) or str(position)
            yield Found(name, SITE, partial(_read, game + game_end, general, name))
