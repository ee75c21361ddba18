"""The names of seats and of decisions, such as `BTN` and `BB vs BTN SB`."""

from collections.abc import Sequence

from icmref.model.tree import Bet, Decision
from icmref.support.errors import InputError
from icmref.support.wording import quote

_LATE_SEATS = ("LJ", "HJ", "CO", "BTN", "SB", "BB")
_EARLY_SEATS = ("UTG", "UTG+1", "UTG+2", "UTG+3")
MAX_SEATS = len(_EARLY_SEATS) + len(_LATE_SEATS)

_ALIASES = {"BU": "BTN", "BUTTON": "BTN"}
# With more seats than this, the first to act is not the button, and may be called UTG.
_BUTTON_AND_BLINDS = 3


def seat_names(count: int) -> tuple[str, ...]:
    """The names of this many seats, in acting order."""
    early = max(0, count - len(_LATE_SEATS))
    return _EARLY_SEATS[:early] + _LATE_SEATS[-count:]


def decision_name(seats: Sequence[str], decision: Decision) -> str:
    """The decision as users write it: the seat, and then `vs` and those who have bet."""
    if not decision.bets:
        return seats[decision.seat]
    bettors = " ".join(seats[bet.seat] for bet in decision.bets)
    return f"{seats[decision.seat]} vs {bettors}"


def _usual_name(seats: Sequence[str], word: str) -> str:
    if word == "UTG" and len(seats) > _BUTTON_AND_BLINDS:
        return seats[0]
    return _ALIASES.get(word, word)


def _named_seats(seats: Sequence[str], text: str) -> list[int]:
    """The seat before `vs`, and then those after it."""
    match text.upper().replace(",", " ").replace("VS.", "VS").split():
        case [seat]:
            words = [seat]
        case [seat, "VS", first, *others]:
            words = [seat, first, *others]
        case _:
            words = []
    names = [_usual_name(seats, word) for word in words]
    if not names or not set(names) <= set(seats):
        raise InputError(f'unknown decision {quote(text)}; the seats are {" ".join(seats)}, and "BB vs SB" is a call')
    return [seats.index(name) for name in names]


def parse_decision(seats: Sequence[str], forced: Sequence[int], text: str) -> Decision:
    """A decision from its name. The seats in `forced`, which posting has put all in, may be named or not."""
    named = _named_seats(seats, text)
    seat, *others = named
    bettors = sorted(other for other in others if other not in forced)
    if len(set(named)) < len(named) or any(other > seat for other in bettors):
        raise InputError(f"decision {quote(text)}: those already all in must be earlier seats, each named once")
    return Decision(seat, tuple(Bet(other) for other in bettors))
