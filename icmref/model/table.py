"""A table of stacks and payouts, and the conventions that turn it into one prize for each place."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Literal

from icmref.model.notes import WarningNote
from icmref.model.numbers import amount, amounts
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_MATRIX_PLAYERS
from icmref.support.reprs import ShortRepr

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
    parsed = amount(share, "progressive")
    if parsed > 1:
        raise InputError("progressive is a share from 0 to 1, such as 0.5")
    return parsed


def bounty_note(progressive: Fraction) -> str:
    """The note that says how bounties are valued."""
    paid = "one in full (--progressive 0.5 for a PKO)"
    if progressive:
        paid = f"{float(1 - progressive):.0%} of one in cash"
    return f"bounties are valued in proportion to chips, and a knockout pays {paid}"


def check_matrix_size(players: int) -> None:
    """Refuse a place matrix past the limit."""
    if players > MAX_MATRIX_PLAYERS:
        raise UnsupportedError(f"the place matrix takes at most {MAX_MATRIX_PLAYERS:,} players, not {players:,}")


@dataclass(frozen=True, repr=False)
class Table(ShortRepr):
    """The players left in a tournament: `stacks` in seat order, and `payouts` from first place down, as Fractions.

    `Table.parse` builds one from any numbers. `progressive` is the share of a bounty that goes onto the winner's head
    instead of being paid. `zero_stacks` says whether a player without chips has just `busted`, and takes a prize, or
    has been `paid` already.
    """

    stacks: tuple[Fraction, ...]
    payouts: tuple[Fraction, ...]
    zero_stacks: ZeroStacks = "busted"
    bounties: tuple[Fraction, ...] = ()
    progressive: Fraction = Fraction(0)
    names: tuple[str, ...] = field(default=(), compare=False)
    # What its source adds to the notes of any answer, such as that the field is assumed.
    source_notes: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def parse(
        cls,
        stacks: object,
        payouts: object,
        zero_stacks: object = "busted",
        bounties: object = None,
        progressive: object = 0,
    ) -> "Table":
        """A valid table with exact amounts. The bounty of a player without chips has been collected already."""
        chips = parse_stacks(stacks)
        prizes = amounts(payouts, "payout")
        heads = parse_bounties(bounties, len(chips))
        uncollected = tuple(head if stack else Fraction(0) for head, stack in zip(heads, chips, strict=False))
        return cls(chips, prizes, parse_zero_stacks(zero_stacks), uncollected, parse_progressive(progressive))

    @cached_property
    def live(self) -> tuple[Fraction, ...]:
        """The stacks that have chips, in seat order."""
        return tuple(filter(None, self.stacks))

    @cached_property
    def payouts_with_bounties(self) -> tuple[Fraction, ...]:
        """The payouts, with all the bounties added to the first.

        Under the proportional model a player expects their chip share of the bounties. Under ICM and gambler's ruin
        that share is also their chance of winning, so the bounties are worth the same as a larger first prize.
        """
        if not self.bounties:
            return self.payouts
        first, *others = self.payouts or (Fraction(0),)
        return (first + sum(self.bounties), *others)

    @cached_property
    def prizes(self) -> tuple[Fraction, ...]:
        """What each place still pays, bounties included: exactly one entry for each player."""
        places = len(self.live) if self.zero_stacks == "paid" else len(self.stacks)
        paid = self.payouts_with_bounties[:places]
        return paid + (Fraction(0),) * (len(self.stacks) - len(paid))

    @cached_property
    def pool(self) -> Fraction:
        """What is left to win, and so what the equities sum to."""
        return sum(filter(None, self.prizes), Fraction(0))

    def notes(self) -> list[str]:
        """The conventions that affect this table's answer."""
        return [*self.source_notes, *_notes(self)]


def _zero_stack_note(table: Table) -> str:
    players, live = len(table.stacks), len(table.live)
    if table.zero_stacks == "paid":
        return "a zero stack has been paid already: it is worth nothing, and its prize has left the pool"
    if players - live == 1:
        return "the zero stack has just busted: it takes the prize for last place"
    return f"the zero stacks have just busted: they share places {live + 1} to {players} equally"


def _notes(table: Table) -> Iterator[str]:
    players = len(table.stacks)
    payouts = table.payouts_with_bounties
    if any(table.bounties):
        yield bounty_note(table.progressive)
    if any(payouts[len(table.live) : players]):
        yield _zero_stack_note(table)
    if any(payouts[players:]):
        yield f"there are more prizes than players: those after place {players} count as paid out"
    if len(payouts) < players:
        yield f"there are fewer prizes than players: places after {len(payouts)} get nothing"
    for place, (upper, lower) in enumerate(pairwise(payouts[:players]), 1):
        if lower > upper:
            yield WarningNote(f"place {place + 1} pays more than place {place}; prizes are taken by position")
            break
