"""The sites whose hands are read, and which of them a text is from."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from icmref.formats.histories import ipoker, ohh, partypoker, phh, poker888, pokerstars, winamax, wpn
from icmref.formats.histories.checking import checked
from icmref.formats.histories.glance import OPENING
from icmref.formats.histories.hand import Hand
from icmref.formats.histories.text import Layout, as_written, transcribe
from icmref.formats.histories.transcript import Found
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote


class Format(NamedTuple):
    """A site whose files are documents of their own kind. `sign` is found near the start of each."""

    site: str
    sign: re.Pattern[str]
    hands: Callable[[str], Iterator[Found]]


# Where two layouts match the same header, the earlier one has it.
LAYOUTS = (
    pokerstars.POKERSTARS,
    pokerstars.GGPOKER,
    pokerstars.OTHER_BRAND,
    winamax.WINAMAX,
    poker888.POKER_888,
    partypoker.PARTYPOKER,
    wpn.WPN,
    wpn.OLD_WPN,
)
FORMATS = (
    Format(ipoker.SITE, ipoker.SIGN, ipoker.hands),
    Format(ohh.SITE, ohh.SIGN, ohh.hands),
    Format(phh.SITE, phh.SIGN, phh.hands),
)

# What hand histories say. The title of a table may say one of these things, so it takes two.
_SIGNS_OF_A_HISTORY = [
    re.compile(sign, re.IGNORECASE | re.MULTILINE)
    for sign in (
        r"(?:hand|game) ?(?:#|id)|history for hand|<(?:history|session|description) ",
        r"(?:posts?|:) (?:the |a )?(?:small|big)[ _]?blind|<(?:blind|action|event) ",
        r"(?:hole|pocket|down) cards|dealt to |dealing ",
        r" is the button|button is |set dealer",
        r"[ :]folds\.? *$",
    )
]
_SIGNS_NEEDED = 2


def _format_of(opening: str) -> Format | None:
    return next((each for each in FORMATS if each.sign.search(opening)), None)


def _has_a_layout(opening: str) -> bool:
    plain = as_written(opening)
    return any(layout.start.search(plain) for layout in LAYOUTS)


def is_document(text: str) -> bool:
    """Whether the text is a hand history in one of the `FORMATS`."""
    return _format_of(text[:OPENING]) is not None


def is_history(text: str) -> bool:
    """Whether the text is a hand history, be it from a site that is not read."""
    opening = text[:OPENING]
    if _format_of(opening) or _has_a_layout(opening):
        return True
    return sum(sign.search(opening) is not None for sign in _SIGNS_OF_A_HISTORY) >= _SIGNS_NEEDED


def hands(text: str) -> Iterator[Found]:
    """Each hand in a history. One from an unknown site is refused."""
    opening = text[:OPENING]
    if known := _format_of(opening):
        return known.hands(text)
    if _has_a_layout(opening):
        return _hands_in_lines(text)
    first_line = opening.strip().partition("\n")[0]
    sites = dict.fromkeys(each.site for each in (*LAYOUTS, *FORMATS) if each is not pokerstars.OTHER_BRAND)
    raise UnsupportedError(
        f"it looks like a hand history from an unknown site, and starts {quote(first_line)}; "
        f"those that are read are {', '.join(sites)}"
    )


class _Part(NamedTuple):
    """The text of one hand."""

    name: str
    layout: Layout
    text: str


def _parts(text: str) -> list[_Part]:
    """The text cut where each hand starts. Files of several sites may have been joined."""
    by_name_position: dict[int, tuple[re.Match[str], Layout]] = {}
    for layout in LAYOUTS:
        for start in layout.start.finditer(text):
            by_name_position.setdefault(start.start("name"), (start, layout))
    starts = [by_name_position[position] for position in sorted(by_name_position)]
    ends = [*(start.start() for start, _ in starts[1:]), len(text)]
    return [
        _Part(start["name"], layout, text[start.start() : end])
        for (start, layout), end in zip(starts, ends, strict=True)
    ]


def _progressive_shares(parts: list[_Part]) -> dict[str, Fraction]:
    """Each tournament's progressive share. Only a hand with an elimination shows it, and it holds for the others."""
    shares = {}
    for part in parts:
        with suppress(InputError):  # A damaged award is no fault of the hand that is being read.
            if awarded := pokerstars.awarded_share(part.text):
                tournament, share = awarded
                shares[tournament] = share
    return shares


def _read(part: _Part, shares: Callable[[], Mapping[str, Fraction]]) -> Hand:
    transcript = transcribe(part.text, part.layout)
    if transcript.tournament and any(seat.bounty for seat in transcript.seats):
        transcript = replace(transcript, progressive=shares().get(transcript.tournament))
    return checked(transcript, part.name, part.layout.site)


def _hands_in_lines(text: str) -> Iterator[Found]:
    parts = _parts(as_written(text))
    shares = cache(partial(_progressive_shares, parts))
    for part in parts:
        yield Found(part.name, part.layout.site, partial(_read, part, shares))
