"""Tables whose finishes are known, and the rules for which of them can be scored."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from icmref.model.table import Table


class Finisher(NamedTuple):
    """One player's row of a file. A cell that is blank is None."""

    row: int
    chips: Fraction | None
    place: int | None
    prize: Fraction | None


@dataclass(frozen=True)
class Finish:
    """One event's table, from the largest stack down, and what the player in each seat went on to win."""

    event: str
    table: Table
    won: tuple[Fraction, ...]


@dataclass(frozen=True)
class Unusable:
    """An event that cannot be scored, and why."""

    event: str
    reason: str


@dataclass(frozen=True)
class Finishes:
    """Every event of a file, either as usable or as left out, and notes on how the file was read."""

    usable: list[Finish]
    left_out: list[Unusable]
    notes: list[str]


def _fault_of_places(players: Sequence[Finisher]) -> str | None:
    """Why the places are not those from first to last, once each."""
    for player in players:
        if player.place is None:
            return f"row {player.row} has no place"
    times_taken = Counter(player.place for player in players)
    for place, times in times_taken.items():
        if times > 1:
            first, second, *_ = [player.row for player in players if player.place == place]
            return f"place {place} is repeated, in rows {first} and {second}"
    for wanted in range(1, len(players) + 1):
        if wanted not in times_taken:
            return f"place {wanted} is missing"
    return None


def _in_finishing_order(players: Sequence[Finisher]) -> list[Finisher]:
    return sorted(players, key=lambda player: player.place or 0)


def _fault_of_prizes(players: Sequence[Finisher]) -> str | None:
    """Why the prizes cannot be used. A blank means nothing won, unless a worse place is paid."""
    paid_places = [place for place, player in enumerate(_in_finishing_order(players), 1) if player.prize]
    if not paid_places:
        return "no place is paid"
    for player in _in_finishing_order(players)[: paid_places[-1]]:
        if player.prize is None:
            return f"row {player.row} has no prize, though a worse place is paid"
    return None


def fault_of(players: Sequence[Finisher]) -> str | None:
    """Why these players make no table that can be scored, or None if they make one."""
    if fault := _fault_of_places(players):
        return fault
    if len(players) == 1:
        return "it has only one player"
    for player in players:
        # In a list of counts, a zero is as likely a count that is not known as a player who is out.
        if not player.chips:
            return f"row {player.row} has no chips"
    return _fault_of_prizes(players)


def finish_of(event: str, players: Sequence[Finisher]) -> Finish:
    """The table of players who have no fault. It is the same in whatever order their rows come."""
    by_place = _in_finishing_order(players)
    stacks = [player.chips or Fraction(0) for player in by_place]
    payouts = tuple(player.prize or Fraction(0) for player in by_place)
    largest_first = sorted(range(len(stacks)), key=stacks.__getitem__, reverse=True)
    table = Table(tuple(stacks[place] for place in largest_first), payouts)
    return Finish(event, table, won=tuple(payouts[place] for place in largest_first))
