"""Tournament summaries as payouts. Only a finished one in PokerStars' layout lists every prize."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from icmref.formats.histories.text import as_written
from icmref.formats.histories.transcript import AMOUNT, chips
from icmref.formats.picking import pick_one
from icmref.formats.sheet import Sheet
from icmref.model.numbers import check_count
from icmref.support.errors import InputError
from icmref.support.wording import amount_text, quote

_START = re.compile(
    r"""
    ^ \W{0,3} (?: [A-Za-z ]{0,30} Tournament [ ] \# (?P<name> [0-9]{1,30} ) ,   # PokerStars, and GGPoker
                | Winamax [ ] Poker [ ] - [ ] Tournament [ ] summary
              )
    (?= .{0,200} (?: \n .{0,200} ){0,8}? \n \s{0,9} (?: Buy-[Ii]n [ ]? : | Freeroll ) )
    """,
    re.VERBOSE | re.MULTILINE,
)
# A summary shows what it is within this many characters.
_OPENING = 2000
_LONGEST_LINE = 300
# `  2: Osric [2] (Chile), $35.00 (35%)`. GGPoker writes the user's own place as `2nd :`.
_PLACE = re.compile(r"(?P<place>[0-9]{1,7}): (?P<rest>.+)")
_MONEY = re.compile(rf"(?P<amount>{AMOUNT})(?: \([0-9.,]+ ?%\))?")
_TICKET = "(qualified for the target tournament)"
_TICKET_PRICE = re.compile(rf"^Target Tournament #[0-9]+ Buy-In: (?P<parts>{AMOUNT}(?:/{AMOUNT}){{0,2}})", re.MULTILINE)
_POOL = re.compile(rf"^Total Prize Pool: (?P<amount>{AMOUNT})(?: [A-Z]{{3}})? *$", re.MULTILINE)
# Each prize is rounded to the cent.
_CENT = Fraction(1, 100)
_WAY_OUT = "give the prizes from the lobby, as in --payouts 65,35"


class _Result(NamedTuple):
    """One player's place, and what the summary says that they won."""

    place: int
    award: str


def is_summary(text: str) -> bool:
    """Whether the text is a tournament's summary."""
    return _START.search(as_written(text[:_OPENING])) is not None


def read_summary(texts: Sequence[str], pick: str | None) -> Sheet:
    """The payouts in the only summary of these texts, or in the one that `pick` names."""
    summaries: list[tuple[str, tuple[str, str]]] = []
    for text in map(as_written, texts):
        starts = list(_START.finditer(text))
        ends = [*(start.start() for start in starts[1:]), len(text)]
        for start, end in zip(starts, ends, strict=True):
            name = start["name"] or str(len(summaries) + 1)
            summaries.append((name, (name, text[start.start() : end])))
    name, summary = pick_one(summaries, pick, "tournament")
    payouts = _payouts(summary)
    notes = [f"read the prizes of tournament {name} from its summary"]
    if _TICKET in summary:
        notes.append("a ticket counts as the buy-in of its tournament")
    return Sheet(stacks=(), payouts=payouts, notes=notes)


def _results(summary: str) -> list[_Result]:
    results = []
    for line in summary.split("\n"):
        if listed := _PLACE.fullmatch(line.strip()[:_LONGEST_LINE]):
            # The award follows the country. A brand that prints no country has it follow the name.
            _, country_end, award = listed["rest"].rpartition("),")
            if not country_end:
                award = listed["rest"].partition(", ")[2]
            results.append(_Result(int(listed["place"]), award.strip()))
    return results


def _prize(result: _Result, ticket: Fraction | None) -> Fraction:
    if not result.award:
        return Fraction(0)
    if money := _MONEY.fullmatch(result.award):
        return chips(money["amount"])
    if result.award == _TICKET and ticket is not None:
        return ticket
    raise InputError(f"the summary gives no value for {quote(result.award)} in place {result.place:,}; {_WAY_OUT}")


def _payouts(summary: str) -> list[Fraction]:
    results = _results(summary)
    if not results:
        raise InputError(f"this summary has only one prize, the player's own, so it gives no payouts; {_WAY_OUT}")
    if any(result.award == "still playing" for result in results):
        raise InputError(f"this summary is of an unfinished tournament, and lacks the top prizes; {_WAY_OUT}")

    check_count(len(results), "place")
    price = _TICKET_PRICE.search(summary)
    ticket = sum(map(chips, price["parts"].split("/")), Fraction(0)) if price else None
    prizes = [_prize(result, ticket) for result in results]
    while prizes and not prizes[-1]:
        prizes.pop()
    for place, result in enumerate(results[: len(prizes)], 1):
        is_tied = place > 1 and result.place == results[place - 2].place
        if result.place != place and not is_tied:
            raise InputError(f"place {place:,} is missing from the summary")

    pool = _POOL.search(summary)
    paid = sum(prizes, Fraction(0))
    if pool and abs(paid - chips(pool["amount"])) > _CENT * len(prizes):
        raise InputError(f"the prizes sum to {amount_text(paid)}, but the prize pool is {pool['amount']}")
    return prizes
