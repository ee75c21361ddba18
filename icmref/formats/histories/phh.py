"""Hands in the Poker Hand History format (PHH), which is TOML: one hand, or a table for each.

PHH lists seats from the small blind to the button. Heads-up it starts with the big blind, but lists the blinds and
antes in reverse, so in those two lists the small blind is always first and the big blind second.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from icmref.formats.documents import load_toml
from icmref.formats.histories.checking import checked
from icmref.formats.histories.hand import Hand, Seat
from icmref.formats.histories.transcript import PREFLOP, Entry, Found, Level, Transcript, Verb, hole_cards
from icmref.model.numbers import amount, amounts
from icmref.support.errors import InputError
from icmref.support.wording import quote

SITE = "PHH"
SIGN = re.compile(r"""^[ \t]*["']?starting_stacks["']?[ \t]*=""", re.MULTILINE)

_NO_LIMIT_HOLDEM = "NT"
_OTHER_GAMES = {"FT": "Limit hold'em", "NS": "short-deck hold'em", "PO": "Omaha", "FO/8": "Omaha"}
_ACTION = re.compile(r"p(?P<seat>[0-9]{1,2}) (?P<word>f|cc|cbr)(?: (?P<amount>\S+))?")
_VERBS = {"f": Verb.FOLD, "cc": Verb.CALL, "cbr": Verb.RAISE_TO}
_CARDS = re.compile(r"(?P<dealt>d dh )?p(?P<seat>[0-9]{1,2})(?: sm)? (?P<cards>(?:[2-9TJQKA][cdhs]){2})")
_BOARD = "d db"


def _lines(hand: dict[str, Any]) -> list[str]:
    """The actions, without their comments."""
    actions = hand.get("actions", [])
    if not isinstance(actions, list):
        raise InputError('"actions" is not a list')
    return [" ".join(str(action).partition("#")[0].split()) for action in actions]


def _posts(stacks: Sequence[Fraction], blinds: Sequence[Fraction], antes: Sequence[Fraction]) -> Iterator[Entry]:
    """What the seats post of these amounts, which are what is due. The ante comes first."""
    numbers = [2, 1] if len(stacks) == 2 else range(1, len(stacks) + 1)
    verbs = [Verb.SMALL_BLIND, Verb.BIG_BLIND, *[Verb.OTHER_POST] * (len(stacks) - 2)]
    is_big_blind_ante = antes[1] == sum(antes)
    for number, verb, blind, ante in zip(numbers, verbs, blinds, antes, strict=True):
        stack = stacks[number - 1]
        paid = min(ante, stack)
        if ante or not is_big_blind_ante:
            yield Entry(number, Verb.ANTE, paid)
        if blind or verb is not Verb.OTHER_POST:
            yield Entry(number, verb, min(blind, stack - paid))


def _actions(lines: Sequence[str]) -> Iterator[Entry]:
    street = PREFLOP
    for line in lines:
        if line.startswith(_BOARD):
            street += 1
        elif action := _ACTION.fullmatch(line):
            verb = _VERBS[action["word"]]
            total = amount(action["amount"], f"the amount of {quote(line)}") if verb is Verb.RAISE_TO else None
            yield Entry(int(action["seat"]), verb, total, street)


def _read(hand: dict[str, Any], name: str) -> Hand:
    stacks = amounts(hand["starting_stacks"], "starting stack")
    count = len(stacks)
    blinds = amounts(hand.get("blinds_or_straddles", [0] * count), "blinds_or_straddle")
    antes = amounts(hand.get("antes", [0] * count), "ante")
    names = hand.get("players", [""] * count)
    lists_agree = isinstance(names, list) and len(blinds) == len(antes) == len(names) == count
    if count < 2 or not lists_agree:
        raise InputError("starting_stacks, blinds_or_straddles, antes and players must list the same two or more seats")

    lines = _lines(hand)
    known = [cards for line in lines if (cards := _CARDS.fullmatch(line))]
    cards_of = {int(cards["seat"]): hole_cards(cards["cards"]) for cards in known}
    dealt_face_up = [int(cards["seat"]) for cards in known if cards["dealt"]]
    variant = str(hand.get("variant", _NO_LIMIT_HOLDEM))
    transcript = Transcript(
        seats=[
            Seat(number, str(player), stack, cards=cards_of.get(number))
            for number, (player, stack) in enumerate(zip(names, stacks, strict=True), 1)
        ],
        button=count,
        level=Level(blinds[0], blinds[1], max(antes)),
        entries=[*_posts(stacks, blinds, antes), *_actions(lines)],
        # PHH names no hero, but a hand that shows the deal of one player alone is that player's.
        hero=dealt_face_up[0] if len(dealt_face_up) == 1 else None,
    )
    if variant != _NO_LIMIT_HOLDEM:
        transcript = replace(transcript, other_game=_OTHER_GAMES.get(variant, f"of the variant {quote(variant)}"))
    return checked(transcript, name, SITE)


def _is_hand(table: object) -> bool:
    return isinstance(table, dict) and "starting_stacks" in table


def hands(text: str) -> Iterator[Found]:
    """Each hand in the text."""
    document = load_toml(text)
    tables = {"1": document} if _is_hand(document) else document
    for name, table in tables.items():
        if _is_hand(table):
            yield Found(name, SITE, partial(_read, table, name))
