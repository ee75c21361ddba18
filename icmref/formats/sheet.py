"""What a user's file holds, in whatever form it came, and the step from there to a Table or a Spot."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal

from icmref.formats import files
from icmref.formats.histories import openings
from icmref.formats.histories.hand import Hand
from icmref.formats.lobby import Lobby
from icmref.formats.numerals import Mark
from icmref.formats.settling import settled
from icmref.model import frames
from icmref.model.claim import Unjudged
from icmref.model.exported import ExportedTree
from icmref.model.notes import UnreadNote, WarningNote
from icmref.model.spot import Spot
from icmref.model.spot_keys import keys_of, parse_spot
from icmref.model.table import Table
from icmref.support.errors import InputError
from icmref.support.wording import quote

# The keys that a spot shares with a table. A Sheet has a field for each.
SHARED_KEYS = ("stacks", "payouts", "other_stacks", "bounties", "progressive")


@dataclass(frozen=True)
class Hints:
    """What the user has said to settle an ambiguous file."""

    decimal: Mark | None = None
    columns: str | None = None
    pick: str | None = None


@dataclass(frozen=True)
class Printed:
    """What a HoldemResources export says of its table. `model` is its own name for how it got there.

    `unread` counts the figures that are not understood. `tree` reads its nodes, if it has any, when it is called, and
    `count_in_nodes` only counts their values.
    """

    model: str
    equities: Sequence[object]
    bubble_factors: Sequence[Sequence[object]]
    unread: Sequence[Unjudged] = ()
    notes: Sequence[str] = ()
    has_known_unit: bool = False
    tree: Callable[[], ExportedTree] | None = None
    count_in_nodes: Callable[[], int] = int


@dataclass(frozen=True)
class OtherColumn:
    """A column of numbers that plays no role in the table, with each player's cell as text.

    `kind` is what its heading suggests: more claimed equities, the amounts of a deal, or the chances of one place.
    """

    heading: str
    cells: Sequence[str]
    kind: Literal["claimed", "deal", "place"] | None

    @property
    def note(self) -> str:
        """The note that it is left out."""
        return UnreadNote(f"the column {quote(self.heading)} is not read")


@dataclass(frozen=True)
class Sheet:
    """A table or a spot as it was given, with any claims. Any part but the stacks may be missing."""

    stacks: Sequence[Fraction]
    payouts: Sequence[Fraction] = ()
    claims: Sequence[object] = ()  # As text, which keeps their precision.
    other_columns: Sequence[OtherColumn] = ()
    unread: Sequence[Unjudged] = ()  # Claims that are no player's, as in a row of totals.
    names: Sequence[str] = ()
    zero_stacks: str | None = None
    other_stacks: Sequence[Fraction] = ()
    lobby: Lobby | None = None  # What stands for the other stacks.
    bounties: Sequence[Fraction] = ()
    progressive: Fraction = Fraction(0)
    spot: Mapping[str, Any] = field(default_factory=dict)  # The further keys of a spot.
    not_a_spot: str | None = None  # Why it can be no spot.
    lacks_only_an_ante: bool = False  # Whether it is a spot after all, once it is given its ante.
    hand: Hand | None = None  # The hand history that it is from.
    printed: Printed | None = None
    notes: Sequence[str] = ()  # On how the file was read.
    source_notes: Sequence[str] = ()  # Notes that go with the answer.
    percent_payouts: bool = False
    source: str | None = field(default=None, compare=False)  # The file, for messages.

    @classmethod
    def of_table(cls, table: Table) -> "Sheet":
        """The sheet that gives this table, which a caller may have built by hand."""
        return cls(
            stacks=frames.as_list(table.stacks, "the stacks"),
            payouts=frames.as_list(table.payouts, "the payouts"),
            names=frames.as_list(table.names, "the names"),
            zero_stacks=table.zero_stacks,
            bounties=frames.as_list(table.bounties, "the bounties"),
            progressive=table.progressive,
            source_notes=table.source_notes,
        )

    @classmethod
    def of_spot(cls, spot: Spot) -> "Sheet":
        """The sheet that gives this spot."""
        further = {key: value for key, value in keys_of(spot).items() if key not in SHARED_KEYS and value != {}}
        return cls(
            stacks=spot.stacks,
            payouts=spot.payouts,
            names=spot.names,
            other_stacks=spot.other_stacks,
            bounties=spot.bounties,
            progressive=spot.progressive,
            spot=further,
            source_notes=spot.source_notes,
        )

    @classmethod
    def of_hand(cls, hand: Hand) -> "Sheet":
        """The table before this hand, and its spot."""
        bounties = [seat.bounty for seat in hand.seats]
        source = f" in {quote(hand.source)}" if hand.source else ""
        notes = [f"read hand {hand.name}{source}, with the seats in acting order", *hand.notes]
        return cls(
            stacks=[seat.chips for seat in hand.seats],
            names=[seat.player for seat in hand.seats],
            bounties=bounties if any(bounties) else (),
            progressive=hand.progressive,
            spot=hand.stakes.spot_keys(),
            not_a_spot=hand.not_a_spot,
            hand=hand,
            notes=[*notes, f"{hand.not_a_spot}, so only its stacks are used"] if hand.not_a_spot else notes,
        )

    def with_payouts_of(self, other: "Sheet") -> "Sheet":
        """This sheet with the payouts of another, which may also say that bounties are progressive."""
        return replace(
            self,
            payouts=other.payouts,
            percent_payouts=other.percent_payouts,
            progressive=other.progressive or self.progressive,
            notes=[*other.notes, *self.notes],
        )

    def with_doubts_in_the_answer(self) -> "Sheet":
        """This sheet for a caller that does not show `notes`: what was left out or doubted goes with the answer."""
        doubts = [note for note in self.notes if isinstance(note, UnreadNote | WarningNote)]
        return replace(self, source_notes=[*self.source_notes, *doubts])

    def _check_units(self) -> None:
        if self.percent_payouts and any(self.bounties):
            raise InputError("the payouts are percentages and the bounties are money; give the payouts in money too")

    def _keys(self) -> dict[str, Any]:
        return {**self.spot, **{key: getattr(self, key) for key in SHARED_KEYS}}

    def _names(self) -> tuple[str, ...]:
        return tuple(self.names) if any(self.names) else ()

    def table(self) -> Table:
        """The ICM question, with the players at other tables last."""
        if not self.payouts:
            raise InputError("there are no payouts; pass --payouts 65,35, or add a prize column")
        self._check_units()
        keys, assumed = settled(self._keys(), self.lobby, is_a_spot=False)
        bounties = list(self.bounties)
        if len(bounties) == len(self.stacks):
            bounties += [Fraction(0)] * len(keys["other_stacks"])
        stacks = [*keys["stacks"], *keys["other_stacks"]]
        table = Table.parse(stacks, self.payouts, self.zero_stacks or "busted", bounties or None, self.progressive)
        return replace(table, names=self._names(), source_notes=(*self.source_notes, *assumed))

    def table_or_unpaid(self) -> Table:
        """The table, for a question that can do without payouts. If there are none, first place pays nothing."""
        return (self if self.payouts else replace(self, payouts=[Fraction(0)])).table()

    def as_spot(self, changes: Mapping[str, Any] | None = None) -> Spot:
        """The spot, with these keys put over the sheet's own. Errors name the file."""
        with files.named(self.source) if self.source else nullcontext():
            keys, assumed = settled({**self._keys(), **(changes or {})}, self.lobby, is_a_spot=True)
            if "blinds" not in keys:
                raise InputError("a spot needs its blinds; pass --blinds 100,200")
            if self.not_a_spot and not (self.lacks_only_an_ante and "ante" in keys):
                raise InputError(self.not_a_spot)
            self._check_units()
            spot = parse_spot(keys) if self.hand is None else openings.spot_of(self.hand, keys)
        return replace(spot, names=self._names(), source_notes=(*self.source_notes, *assumed, *spot.source_notes))

    def known_hands(self, spot: Spot, decision: str | None) -> tuple[str, ...]:
        """The one hand that was held at the decision, if that names a player of a hand history whose cards show."""
        cards = openings.known_cards(self.hand, spot, decision) if self.hand else None
        return (cards,) if cards else ()
