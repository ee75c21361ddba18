"""Hand histories in PokerStars' layout, which GGPoker shares, as the table before the hand.

pokerkit reads these too, but needs the whole hand, and its PokerStars reader takes no antes or bounties.
"""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from icmref.formats.columns import amounts_in
from icmref.formats.numerals import Column
from icmref.formats.picking import pick_one
from icmref.formats.sheet import Sheet
from icmref.support.errors import InputError
from icmref.support.wording import quote

# Far longer than a seat or a post. Longer lines are passed over, which bounds the work of the patterns below.
_LONGEST_LINE = 500

_HAND_START = re.compile(
    r"""
    ^ [ \t\ufeff]*                                      # Files that were joined keep their byte-order marks.
    (?: PokerStars [ ] [A-Za-z ]{0,20}? (?:Hand|Game)   # PokerStars Hand, PokerStars Zoom Hand
      | Poker [ ] Hand                                  # GGPoker
    )
    [ ] \# (?P<name> \w+ ) :
    """,
    re.MULTILINE | re.VERBOSE,
)
# The first line such as `*** HOLE CARDS ***` ends the part that describes the table.
_SECTION_START = re.compile(r"^\s{0,9}\*\*\* ", re.MULTILINE)
_HOLDEM = re.compile(r"Hold.?em", re.IGNORECASE)
_BUTTON = re.compile(r"Seat #(?P<number>[0-9]{1,2}) is the button")

_AMOUNT = r"[$€£]?[0-9][0-9,.]{0,30}"
_LEVEL = re.compile(
    rf"""
    \(
    (?P<small_blind> {_AMOUNT} ) / (?P<big_blind> {_AMOUNT} ) [ ]?   # (200/400)
    (?: \( (?P<ante> {_AMOUNT} ) \)                                  # (2,500/5,000(600))
      | [A-Z]{{3}}                                                   # ($1/$2 USD)
    )?
    \)
    """,
    re.VERBOSE,
)
_SEAT_START = re.compile(r"Seat [0-9]+:")
_SEAT = re.compile(
    rf"""
    Seat [ ] (?P<number> [0-9]{{1,2}} ) : [ ] (?P<player> .+ ) [ ]   # Seat 3: Ada
    \( (?P<chips> {_AMOUNT} ) [ ] in [ ] chips                       # (1260 in chips
    (?: , [ ] (?P<bounty> {_AMOUNT} ) [ ] bounty )? \)               # , $1.76 bounty)
    (?P<status> .* )                                                 # is sitting out
    """,
    re.VERBOSE,
)
_POST = re.compile(
    rf"""
    (?P<player> .+ ) : [ ] posts [ ]
    (?P<kind> the[ ]ante | small[ ]blind | big[ ]blind ) [ ]
    (?P<amount> {_AMOUNT} )
    (?: [ ] and [ ] is [ ] all-in )?
    """,
    re.VERBOSE,
)

# For "the ante", "small blind" and "big blind", what each player posted.
_Posts: TypeAlias = Mapping[str, Mapping[str, Fraction]]


class _Seat(NamedTuple):
    """A player who is dealt in, with the amounts as they were written."""

    number: int
    player: str
    chips: str
    bounty: str | None


def is_history(text: str) -> bool:
    """Whether the text holds a hand in this layout."""
    return _HAND_START.search(text) is not None


def read_history(text: str, pick: str | None) -> Sheet:
    """The table in the only hand of a file, or in the one that `pick` names."""
    starts = list(_HAND_START.finditer(text))
    index = pick_one([(start["name"], index) for index, start in enumerate(starts)], pick, "hand")
    start = starts[index]
    end = starts[index + 1].start() if index + 1 < len(starts) else len(text)
    return _read_hand(start["name"], text[start.start() : end])


def _read_hand(name: str, text: str) -> Sheet:
    before_cards = _SECTION_START.split(text, maxsplit=1)[0]
    header, *lines = [line.strip() for line in before_cards.split("\n")]
    lines = [line for line in lines if len(line) <= _LONGEST_LINE]
    seats, posts = _seats_and_posts(name, lines)
    levels = list(_LEVEL.finditer(header[:_LONGEST_LINE]))
    button = _BUTTON.search(lines[0]) if lines else None
    if not levels or not button or len(seats) < 2:
        raise InputError(f"hand {name} lacks its blinds, its button or its seats")

    # The level comes after the tournament's name, which may hold something like one.
    level = levels[-1]
    written = [level["small_blind"], level["big_blind"], level["ante"] or "0"]
    small_blind, big_blind, announced_ante = _amounts(written, "the level")
    notes = [f"read hand {name}, with the seats in acting order"]
    if posts["big blind"] and not posts["small blind"]:
        small_blind = Fraction(0)
        notes.append("nobody posted a small blind, so it is 0")

    seats = _in_acting_order(seats, int(button["number"]), posts)
    ante = _ante_keys(posts["the ante"], announced_ante, big_blind_player=seats[-1].player)
    return Sheet(
        stacks=_amounts([seat.chips for seat in seats], "a stack"),
        names=[seat.player for seat in seats],
        bounties=_bounties(seats),
        spot={"blinds": [small_blind, big_blind], **ante},
        not_a_spot=None if _HOLDEM.search(header) else f"hand {name} is not hold'em",
        notes=notes,
    )


def _seats_and_posts(name: str, lines: Sequence[str]) -> tuple[list[_Seat], _Posts]:
    """The seats that are dealt in, and the blinds and antes that were posted."""
    seats = []
    posts: dict[str, dict[str, Fraction]] = {"the ante": {}, "small blind": {}, "big blind": {}}
    for line in lines:
        if seat := _SEAT.fullmatch(line):
            # A player who is sitting out is dealt in. One who has just come from another table may not be.
            if "out of hand" not in seat["status"]:
                seats.append(_Seat(int(seat["number"]), seat["player"], seat["chips"], seat["bounty"]))
        elif post := _POST.fullmatch(line):
            kind = post["kind"]
            (posted,) = _amounts([post["amount"]], kind)
            posts[kind][post["player"]] = posted
        elif _SEAT_START.match(line):
            raise InputError(f"hand {name}: cannot read the seat {quote(line)}")
    return seats, posts


def _in_acting_order(seats: Sequence[_Seat], button: int, posts: _Posts) -> list[_Seat]:
    """The seats from the first to act round to the big blind."""
    by_number = sorted(seats, key=lambda seat: seat.number)
    after_button = [seat for seat in by_number if seat.number > button]
    up_to_button = [seat for seat in by_number if seat.number <= button]
    clockwise = after_button + up_to_button
    first_to_act = _big_blind_index(clockwise, posts) + 1
    return clockwise[first_to_act:] + clockwise[:first_to_act]


def _big_blind_index(clockwise: Sequence[_Seat], posts: _Posts) -> int:
    """The big blind's index among seats that start on the button's left."""
    # The big blind is whoever posted it: the button alone would mislead when the small blind is dead.
    players = [seat.player for seat in clockwise]
    for player in posts["big blind"]:
        if player in players:
            return players.index(player)
    # Heads-up, the button is the small blind.
    return 0 if len(clockwise) == 2 else 1


def _ante_keys(paid: Mapping[str, Fraction], announced: Fraction, big_blind_player: str) -> dict[str, Fraction]:
    """The spot's `ante`, or its `bb_ante` if the big blind alone paid one, or neither."""
    # A short stack pays less than the full ante, and not every header announces it.
    ante = max([announced, *paid.values()])
    if not ante:
        return {}
    if list(paid) == [big_blind_player]:
        return {"bb_ante": ante}
    return {"ante": ante}


def _bounties(seats: Sequence[_Seat]) -> Sequence[Fraction]:
    """Each seat's bounty, or none at all if no seat shows one."""
    if not any(seat.bounty for seat in seats):
        return ()
    return _amounts([seat.bounty or "0" for seat in seats], "a bounty")


def _amounts(cells: Sequence[str], place: str) -> list[Fraction]:
    """Amounts as the sites write them, with a decimal point."""
    return amounts_in(Column.parse(cells, lambda index: place, decimal="."), likely=".")
