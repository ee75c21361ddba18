"""The Winning Poker Network's hands, in its layout since 2019 and in the one before."""

import re
from collections.abc import Sequence

from icmref.formats.histories.text import Header, Layout, group, level_of
from icmref.formats.histories.transcript import AMOUNT, names_a_knockout, other_game

# Game Hand #1 - Title Tournament #2 - Holdem(No Limit) - Level 7 (200.00/400.00)- 2022/04/15
# Hand #1 - Holdem(No Limit) - $1.00/$2.00 - 2022/04/15
_START = re.compile(r"Hand #(?P<name>[0-9]{1,40}) - (?=.{0,300}Limit\) - )")
_GAME = re.compile(r" - ([^-]*\([A-Za-z ]*Limit\)) - ")
_LEVEL = re.compile(rf"Limit\) - (?:Level [0-9]+ \()?(?P<small>{AMOUNT})/(?P<big>{AMOUNT})")
_TOURNAMENT = re.compile(r"Tournament #([0-9]+)")

# Game ID: 1 200/400 Title, Table 3 (Hold'em)
_OLD_START = re.compile(r"Game ID: (?P<name>[0-9]{1,40}) (?=[0-9.]{1,20}/)")
_OLD_LEVEL = re.compile(r"(?P<small>[0-9.]+)/(?P<big>[0-9.]+) ")
_OLD_GAME = re.compile(r"\(([^()]*)\)[^()]*$")
_OLD_TOURNAMENT_TABLE = re.compile(r", Table [0-9]+ ")


def _header(lines: Sequence[str]) -> Header:
    tournament = group(_TOURNAMENT, lines[0])
    return Header(
        level=level_of(_LEVEL.search(lines[0])),
        other_game=other_game(group(_GAME, lines[0]) or lines[0]),
        tournament=tournament,
        is_cash=tournament is None,
        is_knockout=names_a_knockout(lines[0]),
    )


def _old_header(lines: Sequence[str]) -> Header:
    return Header(
        level=level_of(_OLD_LEVEL.search(lines[0])),
        other_game=other_game(group(_OLD_GAME, lines[0]) or lines[0]),
        is_cash=not _OLD_TOURNAMENT_TABLE.search(lines[0]),
        is_knockout=names_a_knockout(lines[0]),
    )


WPN = Layout("WPN", _START, _header)
OLD_WPN = Layout("WPN", _OLD_START, _old_header, prefix="Player ")
