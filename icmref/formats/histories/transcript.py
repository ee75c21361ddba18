"""What a site's reader yields: a hand as the site tells it, with nothing checked or inferred."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from icmref.formats.histories.hand import Hand, Seat
from icmref.model.cards import cards_text, parse_cards
from icmref.model.numbers import amount
from icmref.support.errors import InputError
from icmref.support.wording import quote

PREFLOP = 0
# Far more than any table has. It bounds the work on one hand.
MOST_SEATS = 100
_HOLE_CARDS = 2

_SPACES = " \xa0\u202f"
# A sum of chips or money in any site's style: 1500, $1,500, 1.500 $, 1 500, 8100.00 or 4,50€.
AMOUNT = rf"(?:[$€£₹¥₮][{_SPACES}]?)?[0-9](?:[0-9.,'{_SPACES}]{{0,30}}[0-9])?(?:[{_SPACES}]?[$€£])?"
_CURRENCY = "$€£₹¥₮" + _SPACES
# No site prints three decimals, so a mark before three digits groups thousands in every locale.
_DIGITS = re.compile(
    r"""
    (?P<whole> [0-9]+ | [1-9][0-9]{0,2} (?: [.,'\s] [0-9]{3} )+ )
    (?: [.,] (?P<decimals> [0-9]{1,2} ) )?
    """,
    re.VERBOSE,
)
_NOT_A_DIGIT = re.compile(r"[^0-9]")

_GAMES = re.compile(
    r"Omaha|Courchevel|Stud|Razz|Badugi|Draw|Lowball|Short[ ]?Deck|6\+|PLO|Hold.?[ ]?em",
    re.IGNORECASE,
)
_POT_LIMIT = re.compile(r"Pot[ -]Limit|\bPL\b", re.IGNORECASE)
_NO_LIMIT = re.compile(r"No[ -]Limit|\bNL\b", re.IGNORECASE)
_FIXED_LIMIT = re.compile(r"Limit|\bF?L\b", re.IGNORECASE)
_KNOCKOUT_TITLE = re.compile(r"Bounty|Mystery|Knock.?out|\bP?KO\b", re.IGNORECASE)


class Verb(Enum):
    """What a player does, and so what an entry's amount means."""

    ANTE = auto()
    SMALL_BLIND = auto()
    BIG_BLIND = auto()
    OTHER_POST = auto()  # A straddle, or a blind that is paid to join a cash game.
    FOLD = auto()
    CHECK = auto()
    CALL = auto()  # The amount is the chips added. Without one, it is whatever there is to call.
    ADD = auto()  # A bet, a raise or an all-in, by the chips added.
    RAISE_TO = auto()  # A bet or a raise, by the total in front on this street.


POSTS = (Verb.ANTE, Verb.SMALL_BLIND, Verb.BIG_BLIND, Verb.OTHER_POST)


class Entry(NamedTuple):
    """A post or an action by the seat with this number. Streets count from `PREFLOP`."""

    seat: int
    verb: Verb
    amount: Fraction | None = None
    street: int = PREFLOP
    says_all_in: bool = False


class Level(NamedTuple):
    """The blinds and the ante that a hand announces."""

    small_blind: Fraction
    big_blind: Fraction
    ante: Fraction = Fraction(0)


@dataclass(frozen=True)
class Transcript:
    """One hand in the site's own terms. Seats go by their numbers, clockwise, and entries are in the order of play."""

    seats: Sequence[Seat]
    button: int | None
    level: Level | None
    entries: Sequence[Entry]
    pots: Mapping[str, Fraction] = field(default_factory=dict)  # Each figure given for all the chips bet, by its name.
    hero: int | None = None
    absent: Sequence[str] = ()  # Players who have a seat, and are said not to be dealt in.
    other_game: str | None = None  # Its name, unless it is no-limit hold'em.
    tournament: str | None = None
    is_cash: bool = False
    is_knockout: bool = False
    progressive: Fraction | None = None  # The share of a bounty that goes onto the winner's head, if it shows.


class Found(NamedTuple):
    """A hand that has been found in a file. It is read only if it is wanted."""

    name: str
    site: str
    read: Callable[[], Hand]


def chips(text: str) -> Fraction:
    """An amount as a site prints it.

    >>> [str(chips(text)) for text in ("$1,500", "1.500 $", "1 500", "1500.00", "4,50€")]
    ['1500', '1500', '1500', '1500', '9/2']
    """
    digits = _DIGITS.fullmatch(text.strip(_CURRENCY))
    if not digits:
        raise InputError(f"{quote(text)} is not an amount")
    whole = _NOT_A_DIGIT.sub("", digits["whole"])
    return amount(f"{whole}.{digits['decimals'] or 0}", quote(text))


def hole_cards(cards: object) -> str | None:
    """Two cards as `AsKh`, the higher first. Anything else, such as hidden or translated cards, is None."""
    try:
        parsed = parse_cards(cards, "the cards")
    except InputError:
        return None
    return cards_text(tuple(sorted(parsed, reverse=True))) if len(parsed) == _HOLE_CARDS else None


def other_game(words: str) -> str | None:
    """The name of the game that these words describe, or None for no-limit hold'em.

    >>> [other_game(words) for words in ("Holdem(No Limit)", "FL Texas Hold'em", "6+ Hold'em No Limit")]
    [None, "Limit hold'em", '6+']
    """
    games = [str(game) for game in _GAMES.findall(words)]
    if not games:
        return quote(words.strip())
    for game in games:
        if not game.lower().startswith("hold"):
            return game
    if _POT_LIMIT.search(words):
        return "Pot Limit hold'em"
    if _FIXED_LIMIT.search(words) and not _NO_LIMIT.search(words):
        return "Limit hold'em"
    return None


def names_a_knockout(title: str) -> bool:
    """Whether a tournament's title says that it has bounties."""
    return _KNOCKOUT_TITLE.search(title) is not None
