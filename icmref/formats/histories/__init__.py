"""Hand histories from PokerStars and GGPoker, and in PHH, as the table before the hand.

pokerkit reads these too, but needs the whole hand, and its PokerStars reader takes no antes or bounties.
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from icmref.formats.numerals import Column
from icmref.formats.picking import pick_one
from icmref.formats.sheet import Sheet, amounts_in
from icmref.model.numbers import amounts
from icmref.support.errors import InputError
from icmref.support.wording import quote

HEADER = re.compile(r"^[ \t\ufeff]*(?:PokerStars [A-Za-z ]{0,20}?(?:Hand|Game)|Poker Hand) #(\w+):", re.MULTILINE)
_AMOUNT = r"[$€£]?[0-9][0-9,.]{0,30}"
_LEVEL = re.compile(rf"\(({_AMOUNT})/({_AMOUNT}) ?(?:\(({_AMOUNT})\)|[A-Z]{{3}})?\)")
_BUTTON = re.compile(r"Seat #([0-9]{1,2}) is the button")
_SEAT = re.compile(rf"Seat ([0-9]{{1,2}}): (.+) \(({_AMOUNT}) in chips(?:, ({_AMOUNT}) bounty)?\)(.*)")
_POST = re.compile(rf"(.+): posts (the ante|small blind|big blind) ({_AMOUNT})(?: and is all-in)?")
_LONGEST_LINE = 500


def _amounts(cells: Sequence[str], noun: str) -> list[Fraction]:
    return amounts_in(Column.parse(cells, lambda index: noun, "."), ".") if cells else []


def _antes(paid: dict[str, Fraction], announced: Fraction, big_blind: str) -> dict[str, Fraction]:
    ante = max([announced, *paid.values()])
    return {"bb_ante" if list(paid) == [big_blind] else "ante": ante} if ante else {}


def _site_hand(name: str, text: str) -> Sheet:
    header, *lines = (
        line.strip() for line in re.split(r"^\s{0,9}\*\*\* ", text, maxsplit=1, flags=re.MULTILINE)[0].split("\n")
    )
    lines = [line for line in lines if len(line) <= _LONGEST_LINE]
    seats, posts = [], {kind: dict[str, Fraction]() for kind in ("the ante", "small blind", "big blind")}
    for line in lines:
        if seat := _SEAT.fullmatch(line):
            seats += [seat] * ("out of hand" not in seat[5])
        elif post := _POST.fullmatch(line):
            posts[post[2]][post[1]] = _amounts([post[3]], post[2])[0]
        elif re.match(r"Seat [0-9]+:", line):
            raise InputError(f"hand {name}: cannot read the seat {quote(line)}")
    levels, button = _LEVEL.findall(header[:_LONGEST_LINE]), _BUTTON.search(lines[0] if lines else "")
    if not levels or not button or len(seats) < 2:
        raise InputError(f"hand {name} lacks its blinds, its button or its seats")
    small, big, announced = _amounts([cell or "0" for cell in levels[-1]], "the level")
    seats.sort(key=lambda seat: (int(seat[1]) <= int(button[1]), int(seat[1])))
    names, notes = [seat[2] for seat in seats], []
    # The big blind is whoever posted it: the button alone would mislead when the small blind is dead.
    last = next((names.index(poster) for poster in posts["big blind"] if poster in names), int(len(seats) > 2))
    seats, names = seats[last + 1 :] + seats[: last + 1], names[last + 1 :] + names[: last + 1]
    if posts["big blind"] and not posts["small blind"]:
        small, notes = Fraction(0), ["nobody posted a small blind, so it is 0"]
    return Sheet(
        _amounts([seat[3] for seat in seats], "a stack"),
        names=names,
        bounties=_amounts([seat[4] or "0" for seat in seats], "a bounty") if any(seat[4] for seat in seats) else (),
        spot={"blinds": [small, big], **_antes(posts["the ante"], announced, names[-1])},
        not_a_spot=None if re.search("Hold.?em", header, re.IGNORECASE) else f"hand {name} is not hold'em",
        notes=[f"read hand {name}, with the seats in acting order", *notes],
    )


def read_site(text: str, pick: str | None) -> Sheet:
    """One hand of a PokerStars or GGPoker file."""
    starts = list(HEADER.finditer(text))
    ends = [start.start() for start in starts[1:]] + [len(text)]
    start, end = pick_one([(start[1], (start, end)) for start, end in zip(starts, ends, strict=True)], pick, "hand")
    return _site_hand(start[1], text[start.start() : end])


def phh_hands(document: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """The hands in a TOML document, which may be one hand or a table for each."""
    hands = {"1": document} if "starting_stacks" in document else document
    return [(name, hand) for name, hand in hands.items() if isinstance(hand, dict) and "starting_stacks" in hand]


def read_phh(hand: dict[str, Any]) -> Sheet:
    """PHH lists seats from the small blind to the button; heads-up, from the big blind, with the blinds reversed."""
    stacks = amounts(hand["starting_stacks"], "starting stack")
    blinds, antes = (amounts(hand.get(key, [0] * len(stacks)), key[:-1]) for key in ("blinds_or_straddles", "antes"))
    names = hand.get("players", [""] * len(stacks))
    if len(stacks) < 2 or not isinstance(names, list) or {len(blinds), len(antes), len(names)} != {len(stacks)}:
        raise InputError("starting_stacks, blinds_or_straddles, antes and players must list the same two or more seats")
    order = [1, 0] if len(stacks) == 2 else [*range(2, len(stacks)), 0, 1]
    even, only_big_blind = len(set(antes)) == 1, sum(antes) == antes[1]
    faults = {
        "it is not no-limit hold'em": hand.get("variant", "NT") != "NT",
        "it has a straddle": any(blinds[2:]),
        "its antes are neither equal nor the big blind's alone": not (even or only_big_blind),
    }
    return Sheet(
        [stacks[seat] for seat in order],
        names=[str(names[seat]) for seat in order],
        spot={"blinds": list(blinds[:2]), "ante" if even else "bb_ante": antes[1]},
        not_a_spot=next((f"the hand is no push/fold spot: {fault}" for fault, holds in faults.items() if holds), None),
        notes=["read a PHH hand, with the seats in acting order"],
    )
