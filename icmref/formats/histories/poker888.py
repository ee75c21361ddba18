"""888's hands, under any of its brands. Their numbers follow the player's locale, and chips carry a currency."""

import re
from collections.abc import Sequence

from icmref.formats.histories.text import Header, Layout, group, level_of
from icmref.formats.histories.transcript import AMOUNT, other_game

# partypoker's line is the same, without a brand.
_START = re.compile(r"\*{5} [\w. -]{1,40} Hand History for Game (?P<name>\w{1,40}) \*{5}")
_LEVEL = re.compile(rf"(?P<small>{AMOUNT})/(?P<big>{AMOUNT}) Blinds (?P<game>[^*\n]*)")
_TOURNAMENT = re.compile(r"Tournament #([0-9]+)")


def _header(lines: Sequence[str]) -> Header:
    text = "\n".join(lines[1:])
    level = _LEVEL.match(text)
    tournament = group(_TOURNAMENT, text)
    return Header(
        level=level_of(level),
        other_game=other_game(level["game"] if level else text),
        tournament=tournament,
        is_cash=tournament is None,
    )


POKER_888 = Layout("888", _START, _header)
