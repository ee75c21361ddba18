"""A table of stacks and payouts, and the conventions that turn it into one prize for each place."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Literal

from icmref.model.notes import WarningNote
from icmref.model.numbers import amount, amounts
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_MATRIX_PLAYERS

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


def parse_bounties(bounties: object, players: int) -> tuple[Fraction, ...]:
    """One bounty for each player, or none at all."""
    parsed = () if bounties is None else amounts(bounties, "bounty")
    if parsed and len(parsed) != players:
        raise InputError(f"there are {len(parsed):,} bounties for {players:,} players")
    return parsed


def parse_progressive(share: object) -> Fraction:
    """The part of a bounty that goes onto the winner's head."""
    if (parsed := amount(share, "progressive")) > 1:
        raise InputError("progressive is a share from 0 to 1, such as 0.5")
    return parsed


def bounty_note(progressive: Fraction) -> str:
    """How bounties are valued."""
    paid = (
        f"{float(1 - progressive):.0%} of one in cash" if progressive else "one in full (--progressive 0.5 for a PKO)"
    )
    return f"bounties are valued in proportion to chips, and a knockout pays {paid}"


def check_matrix_size(players: int) -> None:
    """Refuse a place matrix past the limit."""
    if players > MAX_MATRIX_PLAYERS:
        raise UnsupportedError(f"the place matrix takes at most {MAX_MATRIX_PLAYERS:,} players, not {players:,}")


@dataclass(frozen=True)
class Table:
    """A valid ICM question. Build it with `parse`.

    Under the proportional model a player expects their chip share of all remaining bounties. That share is also their
    chance of winning, so `payouts` has those bounties added to its first prize. `progressive` is the part of a bounty
    that goes onto the winner's head instead of being paid.
    """

    stacks: tuple[Fraction, ...]
    payouts: tuple[Fraction, ...]
    zero_stacks: ZeroStacks = "busted"
    bounties: tuple[Fraction, ...] = ()
    progressive: Fraction = Fraction(0)

    @classmethod
    def parse(
        cls,
        stacks: object,
        payouts: object,
        zero_stacks: object = "busted",
        bounties: object = None,
        progressive: object = 0,
    ) -> "Table":
        chips, (first, *others) = parse_stacks(stacks), amounts(payouts, "payout")
        heads = parse_bounties(bounties, len(chips))
        # The bounty of a player without chips has been collected already.
        heads = tuple(head if stack else Fraction(0) for head, stack in zip(heads, chips, strict=False))
        return cls(
            chips, (first + sum(heads), *others), parse_zero_stacks(zero_stacks), heads, parse_progressive(progressive)
        )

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
        if any(self.bounties):
            notes.append(bounty_note(self.progressive))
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
                notes.append(
                    WarningNote(f"place {place + 1} pays more than place {place}; prizes are taken by position")
                )
                break
        return notes
