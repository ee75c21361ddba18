"""partypoker's hands. The older ones list no blinds as posted, and the header is then all there is to go on."""

import re
from collections.abc import Sequence

from icmref.formats.histories.text import Header, Layout, group, level_of
from icmref.formats.histories.transcript import AMOUNT, names_a_knockout, other_game

_START = re.compile(r"\*{5} Hand History [Ff]or Game (?P<name>\w{1,40}) \*{5}")
# Blinds-Antes(400/800 -25), in the header and again after the seats. Where the level has just risen, the second counts.
_OLD_LEVEL = re.compile(rf"Blinds(?:-Antes)?\((?P<small>{AMOUNT})/(?P<big>{AMOUNT})(?: ?-(?P<ante>{AMOUNT}))?\)")
# 200/400 Tourney Texas Holdem Game Table (NL)
_NEW_LEVEL = re.compile(rf"(?P<small>{AMOUNT})/(?P<big>{AMOUNT}) ")
_TOURNAMENT = re.compile(r"(?:Trny: ?|Tournament #)([0-9]+)")
_NOT_CASH = re.compile(r"Trny|Tourney|Buy-in")


def _header(lines: Sequence[str]) -> Header:
    text = "\n".join(lines[1:])
    game = text.partition("\n")[0]
    return Header(
        level=level_of(_OLD_LEVEL.search(text) or _NEW_LEVEL.match(game)),
        other_game=other_game(game.partition(" - ")[0]),
        tournament=group(_TOURNAMENT, text),
        is_cash=not _NOT_CASH.search(text),
        is_knockout=names_a_knockout(text),
    )


PARTYPOKER = Layout("partypoker", _START, _header, restated_level=_OLD_LEVEL)
