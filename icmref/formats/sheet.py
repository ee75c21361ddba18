"""What a user's file holds, in whatever form it came, and the step from its columns of text to plain numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from icmref.formats.numerals import Column, Mark
from icmref.model.claim import Claim
from icmref.model.numbers import amount, check_count
from icmref.model.table import Table
from icmref.support.errors import InputError
from icmref.support.wording import quote


@dataclass(frozen=True)
class Hints:
    """What the user has said to settle an ambiguous file."""

    decimal: Mark | None = None
    columns: str | None = None
    pick: str | None = None


@dataclass(frozen=True)
class Printed:
    """What a HoldemResources export says of its table. `model` is its own name for how it got there."""

    model: str
    equities: Sequence[object]
    bubble_factors: Sequence[Sequence[object]]
    unchecked: Sequence[str]
    strategy: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    damage: str | None = None  # What is wrong with its nodes, which only an audit needs.


@dataclass(frozen=True)
class Sheet:
    """Any part but the stacks may be missing. A claim is text, to keep its precision.

    `spot` holds the further keys of a push/fold spot, and `not_a_spot` why there can be none. `notes` say how the file
    was read.
    """

    stacks: Sequence[Fraction]
    payouts: Sequence[Fraction] = ()
    claims: Sequence[object] = ()
    names: Sequence[str] = ()
    zero_stacks: str | None = None
    other_stacks: Sequence[Fraction] = ()
    bounties: Sequence[Fraction] = ()
    progressive: Fraction = Fraction(0)
    spot: Mapping[str, Any] = field(default_factory=dict)
    not_a_spot: str | None = None
    printed: Printed | None = None
    notes: Sequence[str] = ()
    percent_payouts: bool = False

    def _check_units(self) -> None:
        if self.percent_payouts and any(self.bounties):
            raise InputError("the payouts are percentages and the bounties are money; give the payouts in money too")

    def table(self) -> Table:
        """The ICM question, with the players at other tables last."""
        if not self.payouts:
            raise InputError("there are no payouts; pass --payouts 65,35, or add a prize column")
        self._check_units()
        stacks, bounties = [*self.stacks, *self.other_stacks], list(self.bounties)
        if len(bounties) == len(self.stacks):
            bounties += [Fraction(0)] * len(self.other_stacks)
        return Table.parse(stacks, self.payouts, self.zero_stacks or "busted", bounties or None, self.progressive)

    def spot_keys(self) -> dict[str, Any]:
        """The keys that `parse_spot` takes."""
        if self.not_a_spot:
            raise InputError(self.not_a_spot)
        self._check_units()
        lists = {key: list(getattr(self, key)) for key in ("stacks", "payouts", "other_stacks", "bounties")}
        return {**self.spot, **lists, "progressive": self.progressive}


def amounts_in(column: Column, likely: Mark | None) -> list[Fraction]:
    """A column of stacks or prizes. Percentages count as their numbers, if all are percentages."""
    values = column.values(likely)
    if len({value.endswith("%") for value in values if value != "0"}) > 1:
        index = next(index for index, value in enumerate(values) if value.endswith("%"))
        raise InputError(f"{column.place(index)}: {quote(column.cells[index])} is a percentage, and others are not")
    check_count(len(values), "value")
    known: dict[str, Fraction] = {}  # Long columns repeat themselves, and a place is named only for an error.
    for index, value in enumerate(values):
        if value not in known:
            try:
                known[value] = amount(value.rstrip("%"), "")
            except InputError:
                amount(value.rstrip("%"), column.place(index))
    return list(map(known.__getitem__, values))


def claims_in(column: Column, likely: Mark | None, payouts: Sequence[Fraction], percent: bool = False) -> list[str]:
    """A column of claims. No equity is twice the top prize, which often settles what `38,393` means."""
    ceiling = 100.0 if percent else max(100.0, 2 * float(max(payouts))) if payouts else None
    values = column.values(likely, ceiling)
    for index, value in enumerate(values):
        Claim.parse(value, column.place(index))
    return [value.rstrip("%") + "%" for value in values] if percent else values
