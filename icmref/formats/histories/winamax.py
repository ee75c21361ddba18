"""Winamax's hands."""

import re
from collections.abc import Sequence

from icmref.formats.histories.text import Header, Layout, group, level_of
from icmref.formats.histories.transcript import AMOUNT, names_a_knockout, other_game

_START = re.compile(r"Winamax Poker - .{0,300}?HandId: #(?P<name>[\w-]{1,60})")
_LEVEL = re.compile(rf"\((?:(?P<ante>{AMOUNT})/)?(?P<small>{AMOUNT})/(?P<big>{AMOUNT})\)")
# Table: 'Title(7000011)#002'
_TOURNAMENT = re.compile(r"\(([0-9]+)\)#")


def _header(lines: Sequence[str]) -> Header:
    title, _, after_title = lines[0].rpartition("HandId: ")
    game = after_title.partition(" - ")[2].partition("(")[0]
    return Header(
        level=level_of(_LEVEL.search(after_title)),
        other_game=other_game(game),
        tournament=group(_TOURNAMENT, " ".join(lines[1:])),
        is_cash=" - Tournament " not in title,
        is_knockout=names_a_knockout(title),
    )


WINAMAX = Layout("Winamax", _START, _header)
