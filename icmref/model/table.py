"""A table of stacks and payouts, and the conventions that turn it into one prize for each place."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Literal

from icmref.model.errors import InputError, UnsupportedError
from icmref.model.limits import MAX_MATRIX_PLAYERS
from icmref.model.numbers import amounts

ZeroStacks = Literal["busted", "paid"]


def parse_stacks(stacks: object) -> tuple[Fraction, ...]:
    """Valid stacks, at least one of which has chips."""
    parsed = amounts(stacks, "stack")
    if not any(parsed):
        raise InputError("no player has any chips")
    return parsed


def parse_zero_stacks(name: object) -> ZeroStacks:
    """The convention for a zero stack: it has just busted, or has been paid already."""
    if name == "busted":
        return "busted"
    if name == "paid":
        return "paid"
    raise InputError('zero_stacks must be "busted" or "paid"')


def check_matrix_size(players: int) -> None:
    """Refuse a place matrix past the limit."""
    if players > MAX_MATRIX_PLAYERS:
        raise UnsupportedError(f"the place matrix takes at most {MAX_MATRIX_PLAYERS:,} players, not {players:,}")


@dataclass(frozen=True)
class Table:
    """A valid ICM question. Build it with `parse`."""

    stacks: tuple[Fraction, ...]
    payouts: tuple[Fraction, ...]
    zero_stacks: ZeroStacks = "busted"

    @classmethod
    def parse(cls, stacks: object, payouts: object, zero_stacks: object = "busted") -> "Table":
        return cls(parse_stacks(stacks), amounts(payouts, "payout"), parse_zero_stacks(zero_stacks))

    @cached_property
    def live(self) -> tuple[Fraction, ...]:
        """The stacks that have chips, in seat order."""
        return tuple(filter(None, self.stacks))

    @cached_property
    def prizes(self) -> tuple[Fraction, ...]:
        """What each place still pays: exactly one entry for each player."""
        kept = self.payouts[: len(self.live if self.zero_stacks == "paid" else self.stacks)]
        return kept + (Fraction(0),) * (len(self.stacks) - len(kept))

    @cached_property
    def pool(self) -> Fraction:
        """What is left to win, and so what the equities sum to."""
        return sum(filter(None, self.prizes), Fraction(0))

    def notes(self) -> list[str]:
        """The conventions that affect this table's answer."""
        players, live, notes = len(self.stacks), len(self.live), []
        if any(self.payouts[live:players]):
            if self.zero_stacks == "paid":
                notes.append("a zero stack has been paid already: it is worth nothing, and its prize has left the pool")
            elif players - live == 1:
                notes.append("the zero stack has just busted: it takes the prize for last place")
            else:
                notes.append(f"the zero stacks have just busted: they share places {live + 1} to {players} equally")
        if any(self.payouts[players:]):
            notes.append(f"there are more prizes than players: those after place {players} count as paid out")
        if len(self.payouts) < players:
            notes.append(f"there are fewer prizes than players: places after {len(self.payouts)} get nothing")
        for place, (upper, lower) in enumerate(pairwise(self.payouts[:players]), 1):
            if lower > upper:
                notes.append(f"warning: place {place + 1} pays more than place {place}; prizes are taken by position")
                break
        return notes
