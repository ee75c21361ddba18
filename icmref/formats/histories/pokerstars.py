"""PokerStars' hands, and those of GGPoker and the other brands that use its layout.

pokerkit reads these too, but needs the whole hand, and takes no antes or bounties.
"""

import re
from collections.abc import Sequence
from fractions import Fraction

from icmref.formats.histories.text import Header, Layout, group, level_of
from icmref.formats.histories.transcript import AMOUNT, chips, names_a_knockout, other_game

# A header can follow a line that was cut off, so none of these is tied to the start of a line.
_POKERSTARS = re.compile(r"PokerStars [A-Za-z ]{0,20}?(?:Hand|Game) #(?P<name>\w{1,40}):")
_OTHER_BRAND = re.compile(r"Hand #(?P<name>\w{1,40}):(?=.{0,400}\([^()\n]{1,40}/.{0,200}\s{1,9}Table )")
_GGPOKER = re.compile(r"(?<![A-Za-z] )Poker Hand #(?P<name>\w{1,40}):")

_LEVEL = re.compile(
    rf"""
    \(
    (?P<small> {AMOUNT} ) / (?P<big> {AMOUNT} ) [ ]?   # (200/400)
    (?: \( (?P<ante> {AMOUNT} ) \)                     # (2,500/5,000(600))
      | [A-Z]{{3}}                                     # ($1/$2 USD)
    )?
    \)
    """,
    re.VERBOSE,
)
_TOURNAMENT = re.compile(r"Tournament #(\w+)", re.IGNORECASE)
# The middle part is the bounty.
_THREE_PART_BUY_IN = re.compile(rf"{AMOUNT}\+{AMOUNT}\+{AMOUNT}")
# A title may name any game. The real one ends the text before the level, alone or in a mixed game's brackets.
_HOLDEM_LAST = re.compile(
    r"""
    (?: 6\+ [ ] )? Hold.?em
    (?: [ ] (?: No[ ] | Pot[ ] )? Limit )?
    (?= \)? \s* (?: - [ ] (?: Match | Level ) [^()]* )? $ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PROGRESSIVE_AWARD = re.compile(
    rf" wins (?P<paid>{AMOUNT}) for .{{1,200}} and their own bounty increases by (?P<added>{AMOUNT}) to "
)
_PLAIN_AWARD = re.compile(rf" (?:wins|split) the {AMOUNT} bounty for eliminating ")
# Awards are rounded to the cent, and a share is a simple fraction.
_LARGEST_DENOMINATOR = 10


def _header(lines: Sequence[str]) -> Header:
    # The level comes after the tournament's title, which may hold something like one.
    levels = list(_LEVEL.finditer(lines[0]))
    level = levels[-1] if levels else None
    description = lines[0][: level.start() if level else None].partition(":")[2]
    holdem = _HOLDEM_LAST.search(description)
    tournament = group(_TOURNAMENT, description)
    return Header(
        level=level_of(level),
        other_game=other_game(holdem[0] if holdem else description),
        tournament=tournament,
        is_cash=tournament is None,
        is_knockout=names_a_knockout(description) or bool(_THREE_PART_BUY_IN.search(description)),
    )


def awarded_share(text: str) -> tuple[str, Fraction] | None:
    """The tournament of a hand in which a bounty is won, and the share of it that went onto the winner's head."""
    tournament = group(_TOURNAMENT, text.partition("\n")[0])
    if tournament is None:
        return None
    if award := _PROGRESSIVE_AWARD.search(text):
        added = chips(award["added"])
        whole = added + chips(award["paid"])
        return (tournament, (added / whole).limit_denominator(_LARGEST_DENOMINATOR)) if whole else None
    return (tournament, Fraction(0)) if _PLAIN_AWARD.search(text) else None


POKERSTARS = Layout("PokerStars", _POKERSTARS, _header)
GGPOKER = Layout("GGPoker", _GGPOKER, _header)
OTHER_BRAND = Layout("PokerStars' layout", _OTHER_BRAND, _header)
