"""What users type beside a file or in place of one: a table, a spot, claims, and the options of gambler's ruin.

Each field is the flag of the same name, as it was typed.
"""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import Any

from icmref.formats import lists, reading
from icmref.formats.chip_counts import any_in_big_blinds, in_chips
from icmref.formats.levels import read_levels
from icmref.formats.lobby import Lobby
from icmref.formats.numerals import Mark
from icmref.formats.sheet import Hints, Sheet
from icmref.formats.tables.text import typed_prizes
from icmref.model.models import model_named
from icmref.model.numbers import whole
from icmref.model.plays import Play
from icmref.model.spot import RangeKey, Spot, looked_up
from icmref.model.spot_keys import parse_ranges
from icmref.support.errors import InputError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import counted, quote

# As in `payouts.csv`, or `structures.json#Turbo` with the name of one part.
_FILE_ENDING = re.compile(r"\.[a-z]{3,4}(?:#|$)")
# The x after a multiple, as in `2.5x`.
_TIMES = re.compile(r"(?<=\d)[xX×](?!\d)")


def names_a_file(flag: str) -> bool:
    """Whether a flag that takes a list or a file was given a file, be it one that is missing."""
    return flag == "-" or os.path.exists(flag) or bool(_FILE_ENDING.search(flag))


def typed_amount(flag: str | None, place: str, decimal: Mark | None) -> Fraction | None:
    """A flag's one amount, or None if it was not given."""
    return None if flag is None else lists.read_one(flag, place, decimal)


def _typed_chips(flag: str | None, place: str, decimal: Mark | None) -> Fraction | None:
    """A flag's one amount of chips or of big blinds, or None if it was not given."""
    return None if flag is None else lists.read_one_stack(flag, place, decimal)


def _typed_blinds(flag: str, decimal: Mark | None) -> list[Fraction]:
    """The blinds. The small one may be in big blinds, as in `0.4bb,1bb`, and the big one is then one chip."""
    blinds = lists.read_stacks(flag, "--blinds", "blind", decimal)
    if any_in_big_blinds(blinds[-1:]) and blinds[-1] != 1:
        raise InputError("--blinds: the big blind is 1bb; give the blinds in chips, such as 100,200")
    return in_chips(blinds, Fraction(blinds[-1]))


def _typed_raises(flag: str, decimal: Mark | None) -> list[list[Fraction]]:
    """The sizes of each raise, from text such as `2+2.5,3` or `2x,3x`. The word none takes a file's raises away."""
    if flag.strip().lower() == "none":
        return []
    entries = lists.split(_TIMES.sub("", flag), "--raises", decimal)
    return [[lists.read_one(size, "a size in --raises", decimal) for size in entry.split("+")] for entry in entries]


def _typed_share(flag: str | None, place: str, decimal: Mark | None) -> Fraction | None:
    """A flag's share, which may be typed as a percentage."""
    if flag is None:
        return None
    share = lists.read_one(flag, place, decimal)
    return share / 100 if "%" in flag else share


def _typed_money_or_percent(flag: str | None, place: str, decimal: Mark | None) -> Fraction | str | None:
    """A flag's amount, or its percentage as text that is written in the plain way."""
    if flag is None:
        return None
    number = lists.read_one(flag, place, decimal)
    return f"{number}%" if "%" in flag else number


@dataclass(frozen=True)
class Typed:
    """One flag's text, which can be read only once it is known what it is about."""

    text: str


@dataclass(frozen=True)
class TableFlags:
    """Where a command's table comes from: a file, flags, or both."""

    file: str | None = None
    stacks: str | None = None
    payouts: str | None = None
    bounties: str | None = None
    progressive: str | None = None
    decimal: Mark | None = None
    columns: str | None = None
    pick: str | None = None
    zero_stacks: str | None = None
    field: str | None = None
    average: str | None = None

    @property
    def hints(self) -> Hints:
        """The flags that settle an ambiguous file."""
        return Hints(self.decimal, self.columns, self.pick)

    def _payout_sheet(self, flag: str) -> Sheet:
        if not names_a_file(flag):
            return typed_prizes(flag, self.decimal)
        if flag == self.file == "-":
            raise InputError("the table and the payouts cannot both come from standard input")
        # --pick and --columns are for the table's file unless there is none.
        hints = Hints(self.decimal) if self.file else self.hints
        if not os.path.exists(flag):
            flag, _, part = flag.partition("#")
            hints = replace(hints, pick=part or hints.pick)
        # An export lends only its payouts, and what it prints is no claim about this table.
        return replace(reading.read(flag, hints, "prize"), printed=None)

    def _lobby(self) -> Lobby:
        if self.field is None or self.average is None:
            raise InputError("--field and --average go together: the players left, and their average stack")
        players = whole(lists.read_one(self.field, "--field", self.decimal), "--field", 2, MAX_PLAYERS)
        return Lobby(players, lists.read_one_stack(self.average, "--average", self.decimal))

    def changes(self) -> "Changes":
        """What the flags replace in a file. A file of payouts is read here, once."""
        payouts = None if self.payouts is None else self._payout_sheet(self.payouts)
        fields: dict[str, Any] = {}
        notes: list[str] = []
        if self.stacks is not None:
            fields["stacks"] = lists.read_stacks(self.stacks, "--stacks", "stack", self.decimal)
            notes += lists.warnings(self.stacks, "--stacks", self.decimal)
        if self.field is not None or self.average is not None:
            fields["lobby"] = self._lobby()
        if self.bounties is not None:
            fields["bounties"] = lists.read_amounts(self.bounties, "--bounties", "bounty", self.decimal)
        if self.progressive is not None:
            fields["progressive"] = _typed_share(self.progressive, "progressive", self.decimal)
        if self.zero_stacks is not None:
            fields["zero_stacks"] = self.zero_stacks
        return Changes(payouts, fields, notes)

    def sheet(self, data: bytes | None = None) -> Sheet:
        """The file with the flags put over it. `data` is the file's contents, if they have been read."""
        if self.file is None and self.stacks is None:
            raise InputError("give a table: a file, or --stacks 4000,3000,2000 --payouts 65,35")
        if self.file is None:
            return self.changes().over(Sheet(()))
        sheet = reading.read(self.file, self.hints, data=data)
        if self.stacks is not None and not sheet.spot:
            raise InputError("give a file or --stacks, not both; a list with spaces needs quotes")
        return self.changes().over(sheet)


@dataclass(frozen=True)
class Changes:
    """The sheet whose payouts replace a file's, the other fields that are replaced, and notes on reading those."""

    payouts: Sheet | None
    fields: dict[str, Any]
    notes: Sequence[str] = ()

    def over(self, sheet: Sheet) -> Sheet:
        """The sheet with these changes."""
        paid = sheet if self.payouts is None else sheet.with_payouts_of(self.payouts)
        return replace(paid, notes=[*self.notes, *paid.notes], **self.fields)


@dataclass(frozen=True)
class SpotFlags:
    """The flags that describe a spot, beside those of its table. Each is named after the spot's key."""

    blinds: str | None = None
    ante: str | None = None
    bb_ante: str | None = None
    other_stacks: str | None = None
    ranges: Sequence[str] = ()
    locks: Sequence[str] = ()
    decision: str | None = None
    model: str | None = None
    depth: int | None = None
    dead: str | None = None
    card_removal: str | None = None
    max_all_in: int | None = None
    odd_chip: str | None = None
    bb_ante_order: str | None = None
    raises: str | None = None
    calls: bool | None = None
    levels: str | None = None
    every_hand: bool | None = None

    def given(self) -> dict[str, Any]:
        """The flags that were given, by name."""
        return {key: value for key, value in asdict(self).items() if value not in (None, ())}

    def keys(self, decimal: Mark | None) -> dict[str, Any]:
        """The keys that these flags replace, but for ranges, locks and other stacks. None takes a file's key away."""
        keys = {key: value for key, value in self.given().items() if key not in ("ranges", "locks", "other_stacks")}
        if self.model is not None and not model_named(self.model).has_depth:
            keys.setdefault("depth", None)  # The file's depth goes with the file's model.
        if self.ante is not None or self.bb_ante is not None:  # Either replaces the file's ante of either kind.
            keys["ante"] = _typed_chips(self.ante, "ante", decimal)
            keys["bb_ante"] = _typed_chips(self.bb_ante, "bb_ante", decimal)
        if self.raises is not None:
            keys["raises"] = _typed_raises(self.raises, decimal)
        if self.levels is not None:
            keys["levels"] = read_levels(self.levels, decimal)
        if self.blinds is not None:
            keys["blinds"] = _typed_blinds(self.blinds, decimal)
        return keys

    def _with_other_stacks(self, sheet: Sheet, decimal: Mark | None) -> Sheet:
        """The sheet with the other tables of the flag, which is a list or a file."""
        flag = self.other_stacks
        if flag is None:
            return sheet
        if flag == "-":
            raise InputError("--other-stacks takes a list or a file, and not standard input")
        if names_a_file(flag):
            others = reading.read(flag, Hints(decimal))
            stacks = [*others.stacks, *others.other_stacks]
            unread = [column.note for column in others.other_columns]
            source = f"read {counted(len(stacks), 'other stack')}, and nothing else, from {quote(flag)}"
            notes = [source, *others.notes, *unread]
        else:
            stacks = lists.read_stacks(flag, "--other-stacks", "other stack", decimal)
            notes = lists.warnings(flag, "--other-stacks", decimal)
        return replace(sheet, other_stacks=stacks, source_notes=[*sheet.source_notes, *notes])

    def over_table(self, sheet: Sheet, decimal: Mark | None) -> Sheet:
        """The sheet with those of these flags that bear on a table: the other stacks, and the size of a big blind."""
        keys = self.keys(decimal)
        spot = {**sheet.spot, "blinds": keys["blinds"]} if "blinds" in keys else sheet.spot
        return replace(self._with_other_stacks(sheet, decimal), spot=spot)

    def _parsed_locks(self, spot: Spot) -> dict[RangeKey, Play]:
        """The locks. One that names only a decision holds it to the spot's range."""
        with_ranges = [flag for flag in self.locks if "=" in flag]
        locks = parse_ranges(spot, lists.named_ranges(with_ranges, "lock"), "lock")
        for name in (flag.strip() for flag in self.locks if "=" not in flag):
            key = spot.parse_key(name)
            hands = looked_up(spot.ranges, key)
            if key in locks:
                raise InputError(f"the lock for {quote(name)} is given twice")
            if hands is None:
                way_out = 'give one, as in "BB vs SB=22+,A2s+"'
                raise InputError(f"--lock {quote(name)}: the spot has no such range; {way_out}")
            locks[key] = hands
        return locks

    def over(self, sheet: Sheet, decimal: Mark | None) -> Spot:
        """The sheet's spot, with these flags put over it."""
        spot = self._with_other_stacks(sheet, decimal).as_spot(self.keys(decimal))
        # Parsed apart, so that a flag replaces the file's range however each spells the decision.
        spot = replace(spot, ranges={**spot.ranges, **parse_ranges(spot, lists.named_ranges(self.ranges))})
        return replace(spot, locks={**spot.locks, **self._parsed_locks(spot)})


@dataclass(frozen=True)
class RuinFlags:
    """The flags that say how gambler's ruin is solved."""

    method: str | None = None
    bet: str | None = None
    error: str | None = None
    equity_error: str | None = None
    seed: int = 0

    def keywords(self, decimal: Mark | None) -> dict[str, Any]:
        """The flags as `ruin.solve` and `ruin.compare` take them."""
        return {
            "method": self.method,
            "bet": typed_amount(self.bet, "the bet", decimal),
            "error": _typed_share(self.error, "the error", decimal),
            "equity_error": _typed_money_or_percent(self.equity_error, "the error in equity", decimal),
            "seed": self.seed,
        }
