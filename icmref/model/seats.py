"""The names of seats and of decisions, such as `BTN`, `BB vs BTN SB` and `BTN vs BTN:200 SB`."""

import re
from collections.abc import Sequence
from fractions import Fraction

from icmref.model.numbers import amount
from icmref.model.tree import Bet, Decision
from icmref.support.errors import InputError
from icmref.support.wording import amount_text, quote

_LATE_SEATS = ("LJ", "HJ", "CO", "BTN", "SB", "BB")
_EARLY_SEATS = ("UTG", "UTG+1", "UTG+2", "UTG+3", "UTG+4")
MAX_SEATS = 10

_ALIASES = {"BU": "BTN", "BUTTON": "BTN"}
# The first to act may be called UTG, unless it is one of these.
_BUTTON_AND_BLINDS = ("BTN", "SB", "BB")
# A comma parts two seats, unless it groups the thousands of an amount.
_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3})")
_SPACED_COLON = re.compile(r" *: *")


def seat_names(count: int, dead_small_blind: bool = False) -> tuple[str, ...]:
    """The names of this many seats, in acting order. With a dead small blind, the button is next to the big blind."""
    late = tuple(name for name in _LATE_SEATS if not (dead_small_blind and name == "SB"))
    early = max(0, count - len(late))
    return _EARLY_SEATS[:early] + late[-count:]


def bet_name(seats: Sequence[str], bet: Bet) -> str:
    """The seat, and what it has in front unless it is all in."""
    return seats[bet.seat] if bet.total is None else f"{seats[bet.seat]}:{amount_text(bet.total)}"


def decision_name(seats: Sequence[str], decision: Decision) -> str:
    """The decision as users write it: the seat, and then `vs` and those who have bet."""
    if not decision.bets:
        return seats[decision.seat]
    return f"{seats[decision.seat]} vs {' '.join(bet_name(seats, bet) for bet in decision.bets)}"


def _usual_name(seats: Sequence[str], word: str) -> str:
    if word == "UTG" and seats[0] not in _BUTTON_AND_BLINDS:
        return seats[0]
    return _ALIASES.get(word, word)


def _words(text: str) -> list[str]:
    """The seat before `vs`, and then the bets after it. There are none if the text has another shape."""
    plain = _SPACED_COLON.sub(":", _THOUSANDS.sub("", text.upper()))
    match plain.replace(",", " ").replace("VS.", "VS").split():
        case [seat]:
            return [seat]
        case [seat, "VS", first, *others]:
            return [seat, first, *others]
    return []


def parse_decision(seats: Sequence[str], forced: Sequence[int], chips: Sequence[Fraction], text: str) -> Decision:
    """A decision from its name. `chips` is the most that each seat can have in front.

    The seats in `forced`, which posting has put all in, may be named or not.
    """
    parts = [word.partition(":") for word in _words(text)]
    names = [_usual_name(seats, name) for name, _, _ in parts]
    if not names or not set(names) <= set(seats) or parts[0][1]:
        raise InputError(f'unknown decision {quote(text)}; the seats are {" ".join(seats)}, and "BB vs SB" is a call')
    named = [seats.index(name) for name in names]
    bets = []
    for other, (_, colon, written) in zip(named[1:], parts[1:], strict=True):
        total = amount(written, f"decision {quote(text)}: the bet of {seats[other]}") if colon else None
        if other not in forced:
            bets.append(Bet(other, None if total == chips[other] else total))
    if any(bet.total is not None for bet in bets):
        return Decision(named[0], tuple(bets))
    # Where all are all in, each has acted once, so their order is that of the seats.
    if len(set(named)) < len(named) or any(bet.seat > named[0] for bet in bets):
        raise InputError(f"decision {quote(text)}: those already all in must be earlier seats, each named once")
    return Decision(named[0], tuple(sorted(bets)))
