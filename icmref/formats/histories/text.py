"""The reader of every site that writes its hands as lines of text.

Their lines for seats, posts and actions differ only in punctuation, so one grammar takes them all. A site supplies
a `Layout`: how its hands start, and what its header says.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from icmref.formats.histories.hand import Seat
from icmref.formats.histories.transcript import (
    AMOUNT,
    MOST_SEATS,
    POSTS,
    PREFLOP,
    Entry,
    Level,
    Transcript,
    Verb,
    chips,
    hole_cards,
)
from icmref.support.errors import InputError
from icmref.support.wording import quote

# Far longer than a header, a seat or an action. Longer lines are cut, which bounds the work of the patterns.
_LONGEST_LINE = 500
# A forum or a word processor changes these characters in a hand that is pasted into it.
_RETYPED = str.maketrans({"\xa0": " ", "–": "-", "—": "-", "’": "'"})


class Header(NamedTuple):
    """What a hand says before its seats. The fields are those of a Transcript."""

    level: Level | None
    other_game: str | None
    tournament: str | None = None
    is_cash: bool = False
    is_knockout: bool = False


class Layout(NamedTuple):
    """One site's text.

    `start` matches where a hand starts, with the hand's number as the group `name`. `header` reads the lines from
    there to the first seat. `prefix` is what the site puts before a player's name. `restated_level` matches a
    line after the seats that overrules the header's level.
    """

    site: str
    start: re.Pattern[str]
    header: Callable[[Sequence[str]], Header]
    prefix: str = ""
    restated_level: re.Pattern[str] | None = None


_BUTTON = re.compile(r"Seat #?(?P<number>[0-9]{1,2}) is the button")
_SEAT_START = re.compile(r"Seat [0-9]+:")
_SEAT = re.compile(
    rf"""
    Seat [ ] (?P<number> [0-9]{{1,2}} ) : [ ] (?P<player> .+ ) [ ]           # Seat 3: Ada
    \( [ ]? (?P<chips> {AMOUNT} ) (?: [ ]+ [A-Z]{{3}} | [ ] in [ ] chips )?  # (1260 in chips
    (?: , [ ] (?P<bounty> {AMOUNT} ) [ ] bounty )? [ ]? \)                   # , $1.76 bounty)
    (?P<status> .* )                                                         # is sitting out
    """,
    re.VERBOSE,
)
_WAITING_SEAT = re.compile(r"Seat [0-9]+: (?P<player>.+) will be allowed to play after the button")

# An amount, which may be in brackets and have its currency's code.
_SUM = rf"[\[(]?[ ]?(?P<amount>{AMOUNT})(?:[ ][A-Z]{{3}})?[ ]?[\])]?"
# What follows a player's name, for each verb.
_PHRASES = {
    Verb.FOLD: r"folds(?: \[.*\])?",
    Verb.CHECK: r"checks",
    Verb.CALL: rf"calls {_SUM}",
    Verb.RAISE_TO: rf"raises (?:{AMOUNT} )?to {_SUM}",
    Verb.ADD: rf"(?:bets|raises|allin|is all-[Ii]n) +{_SUM}",
    Verb.ANTE: rf"(?:posts (?:the )?)?ante (?:of )?{_SUM}",
    Verb.SMALL_BLIND: rf"(?:posts|has) (?:the )?small blind {_SUM}",
    Verb.BIG_BLIND: rf"(?:posts|has) (?:the )?big blind {_SUM}",
    Verb.OTHER_POST: r"(?:posts|straddles?) .*[0-9].*",
}
_ACTIONS = {
    verb: re.compile(rf"{phrase}(?P<all_in> and is all-in)?(?: out of position)?\.?")
    for verb, phrase in _PHRASES.items()
}
_STRANGER_PAYS = re.compile(rf"(?P<player>[^:]*):? (?:posts [a-z ]*|calls |raises (?:{AMOUNT} to )?){_SUM}\.?")
_WINS = re.compile(rf"(?:collected|wins) {_SUM}(?: chips.*| from .*pot.*)?")
_SHOWS = re.compile(r"(?:shows|mucks|doesn't show|balance)[^\[]*\[(?P<cards>[^\]]*)\].*")
_ONE_CARD = re.compile(r"received card: \[(?P<card>\w+)\]")
_DEALT = re.compile(r"Dealt to (?P<player>.+?) \[(?P<cards>[^\[\]]*)\]")
_STREET = re.compile(r"\*{2,3} (?:Dealing |FIRST |SECOND )?(?:flop|turn|river) \*\*", re.IGNORECASE)
_SUMMARY = re.compile(r"[*-]{2,6} summary [*-]", re.IGNORECASE)
_TOTAL_POT = re.compile(rf"(?:Total pot|Pot:) (?P<amount>{AMOUNT})(?:\.? .*)?")


def as_written(text: str) -> str:
    """The text with the plain spaces, dashes and apostrophes that a site writes."""
    return text.translate(_RETYPED)


def level_of(found: re.Match[str] | None) -> Level | None:
    """The level in a match with the groups `small` and `big`, and perhaps `ante`."""
    if found is None:
        return None
    return Level(chips(found["small"]), chips(found["big"]), chips(found.groupdict().get("ante") or "0"))


def group(pattern: re.Pattern[str], text: str) -> str | None:
    """The one group of the pattern's first match in the text, if there is a match."""
    found = pattern.search(text)
    return found[1] if found else None


@dataclass
class _Body:
    """What a hand's lines have said so far, from its first seat on."""

    prefix: str
    is_cash: bool
    seats: dict[str, Seat] = field(default_factory=dict)
    absent: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    pots: dict[str, Fraction] = field(default_factory=dict)
    hero: str | None = None
    hero_cards: list[str] = field(default_factory=list)
    street: int = PREFLOP
    is_seating: bool = True
    is_over: bool = False

    def read(self, line: str) -> None:
        """Take in one line. Chat, and whatever else moves no chips, is passed over."""
        if _SEAT_START.match(line):
            if self.is_seating:
                self._seat(line)
        elif _STREET.match(line):
            self.street += 1
        elif _SUMMARY.match(line):
            self.is_seating = False
            self.is_over = True
        elif dealt := _DEALT.fullmatch(line):
            if dealt["player"] in self.seats:
                self.hero = self.hero or dealt["player"]
                self._show(dealt["player"], dealt["cards"])
        elif total := _TOTAL_POT.fullmatch(line):
            self.pots["the total pot"] = chips(total["amount"])
        elif line.startswith(self.prefix):
            self._player_line(line.removeprefix(self.prefix))

    def _seat(self, line: str) -> None:
        if len(self.seats) + len(self.absent) >= MOST_SEATS:
            raise InputError(f"it has more than {MOST_SEATS} seats")
        if waiting := _WAITING_SEAT.fullmatch(line):
            self.absent.append(waiting["player"])
            return
        seat = _SEAT.fullmatch(line)
        if not seat:
            raise InputError(f"cannot read the seat {quote(line)}")
        player = seat["player"]
        if player in self.seats:
            raise InputError(f"{quote(player)} has two seats")
        # A tournament deals in a player who is sitting out, but may not deal in one who has just changed tables.
        if "out of hand" in seat["status"] or (self.is_cash and "sitting out" in seat["status"]):
            self.absent.append(player)
        else:
            self.seats[player] = Seat(int(seat["number"]), player, chips(seat["chips"]), chips(seat["bounty"] or "0"))

    def _show(self, player: str, cards: str) -> None:
        seat = self.seats[player]
        self.seats[player] = seat._replace(cards=seat.cards or hole_cards(cards.strip()))

    def _player_line(self, line: str) -> None:
        # A name may hold anything, and start with another player's name, so the longest is tried first.
        named = sorted((player for player in self.seats if line.startswith(player)), key=len, reverse=True)
        for player in named:
            rest = line.removeprefix(player).removeprefix(":")
            if rest.startswith(" ") and self._deed(player, rest.strip()):
                return
        if not self.is_over and (stranger := _STRANGER_PAYS.fullmatch(line)):
            raise InputError(f"{quote(stranger['player'])} puts in chips, but has no seat")

    def _deed(self, player: str, words: str) -> bool:
        """Take in what a player is said to do, and return whether it is understood."""
        if won := _WINS.fullmatch(words):
            self.pots["what is won"] = self.pots.get("what is won", Fraction(0)) + chips(won["amount"])
        elif shown := _SHOWS.fullmatch(words):
            self._show(player, shown["cards"])
        elif received := _ONE_CARD.fullmatch(words):
            self.hero = self.hero or player
            if player == self.hero:
                self.hero_cards.append(received["card"])
                self._show(player, " ".join(self.hero_cards))
        else:
            return not self.is_over and self._action(self.seats[player], words)
        return True

    def _action(self, seat: Seat, words: str) -> bool:
        for verb, pattern in _ACTIONS.items():
            if found := pattern.fullmatch(words):
                written = found.groupdict().get("amount")
                amount = None if written is None else chips(written)
                says_all_in = bool(found["all_in"]) or words.startswith(("allin", "is all-"))
                self.entries.append(Entry(seat.number, verb, amount, self.street, says_all_in))
                self.is_seating = self.is_seating and verb in POSTS
                return True
        return False


def _restated_level(lines: Sequence[str], layout: Layout) -> Level | None:
    """The level as it is given between the seats and the deal, if it is."""
    if layout.restated_level is None:
        return None
    for line in takewhile(lambda line: not line.startswith("**"), lines):
        if found := layout.restated_level.fullmatch(line):
            return level_of(found)
    return None


def transcribe(text: str, layout: Layout) -> Transcript:
    """What the text of one hand says."""
    lines = [line.strip()[:_LONGEST_LINE] for line in text.split("\n") if line.strip()]
    first_seat = next((index for index, line in enumerate(lines) if _SEAT_START.match(line)), None)
    if first_seat is None:
        raise InputError("it lacks its seats")
    header = layout.header(lines[:first_seat])
    button = group(_BUTTON, "\n".join(lines[1:first_seat]))
    body = _Body(layout.prefix, header.is_cash)
    for line in lines[first_seat:]:
        body.read(line)
    return Transcript(
        seats=list(body.seats.values()),
        button=None if button is None else int(button),
        level=_restated_level(lines[first_seat:], layout) or header.level,
        entries=body.entries,
        pots=body.pots,
        hero=None if body.hero is None else body.seats[body.hero].number,
        absent=body.absent,
        other_game=header.other_game,
        tournament=header.tournament,
        is_cash=header.is_cash,
        is_knockout=header.is_knockout,
    )
