"""Everything that a user has given to be judged, by whichever way it came, and what a judgement of it holds."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from icmref.formats import lists
from icmref.formats.columns import claims_in
from icmref.formats.flags import SpotFlags, Typed, names_a_file
from icmref.formats.numerals import Column, Mark
from icmref.formats.played import History
from icmref.formats.sheet import OtherColumn, Sheet
from icmref.model.answer import Answer
from icmref.model.models import ICM, Model, model_named
from icmref.model.numbers import amount
from icmref.model.showdown import Matchup
from icmref.model.spot import Spot
from icmref.model.table import Table
from icmref.model.units import InUnit
from icmref.support.errors import InputError
from icmref.support.wording import quote
from icmref.verify.played_verdict import Entry, PlayedVerdict
from icmref.verify.question import Truth
from icmref.verify.verdict import Audit, RangeVerdict, Verdict


@dataclass(frozen=True)
class Case:
    """A subject, claims about it, and how to judge them. The fields are named after the flags of `icmref verify`.

    A number or a claim is a Python value, or is `Typed` text that is still to be read.
    """

    # What the claim is about, where the caller knows. Otherwise `judge_case` tells from the other fields.
    # A caller that knows only that it is about a table says `equities`, and `of` may then name something else.
    kind: str | None = None
    sheet: Sheet | None = None
    spot_flags: SpotFlags = field(default_factory=SpotFlags)
    decimal: Mark | None = None
    matchup: Matchup | None = None
    board: str | None = None
    # For the kind `numbers`: the true values, exactly if its argument is true.
    answer: Callable[[bool], Answer[Any]] | None = None

    claim: object = None
    hands: Sequence[str] = ()
    of: str | None = None
    claim_range: object = None
    strategy: object = None
    deal: bool = False
    keep: object = None
    coin: object = None  # What a deal's amounts are multiples of.

    percent: bool = False
    unit: str | None = None
    tolerance: object = None
    exact: bool = False
    strict: bool = False
    # Those of `method`, `bet`, `error` and `equity_error` that were given for `ruin.solve`.
    ruin: Mapping[str, Any] = field(default_factory=dict)
    samples: object = None
    seed: int = 0

    # For played hands: all of them, in place of a sheet; the deepest stack to judge, in big blinds; where to solve
    # them; and a function that takes each entry as it is ready, so that the verdict need not keep them.
    history: History | None = None
    max_stack: object = None
    executor: Executor | None = None
    each: Callable[[Entry], None] | None = None

    # The subject.

    def subject(self) -> Sheet:
        """The table or the spot, which every kind of claim but a showdown needs."""
        if self.sheet is None:
            raise InputError("give a table: a file, or --stacks 4000,3000,2000 --payouts 65,35")
        return self.sheet

    def spot(self) -> Spot:
        """The subject as a spot."""
        return self.spot_flags.over(self.subject(), self.decimal)

    def table(self, needs_payouts: bool = True) -> Table:
        """The subject as a table, with the players at other tables last."""
        sheet = self.spot_flags.over_table(self.subject(), self.decimal)
        return sheet.table() if needs_payouts else sheet.table_or_unpaid()

    def table_model(self) -> Model:
        """The model that a claim about the table is of: the flag's, or the file's, or ICM."""
        name = self.spot_flags.model or self.subject().spot.get("model")
        return ICM if name is None else model_named(name)

    # The claims.

    @property
    def claim_file(self) -> str | None:
        """The file that holds the claims, if one was named."""
        return self.claim.text if isinstance(self.claim, Typed) and names_a_file(self.claim.text) else None

    @property
    def spot_unit(self) -> str | None:
        """The unit that a spot's values are claimed in, if one was named."""
        return "percent" if self.percent else self.unit

    @property
    def in_percent(self) -> bool:
        """Whether the claims are said to be percent, with or without a sign."""
        return self.spot_unit == "percent"

    def columns_of(self, kind: str) -> list[OtherColumn]:
        """The file's further columns whose headings suggest claims of this kind."""
        return [column for column in self.subject().other_columns if column.kind == kind]

    def claims_in_column(self, column: OtherColumn, ceiling: Sequence[Fraction]) -> list[str | None]:
        """A further column's claim for each player, or None where it has none."""
        seats = [seat for seat, cell in enumerate(column.cells) if cell not in lists.BLANKS]

        def place(index: int) -> str:
            return f"the column {quote(column.heading)}, player {seats[index] + 1}"

        numbers = Column.parse([column.cells[seat] for seat in seats], place, self.decimal)
        by_seat = dict(zip(seats, claims_in(numbers, None, ceiling, "%" in column.heading), strict=True))
        return [by_seat.get(seat) for seat in range(len(column.cells))]

    def listed_claims(self, ceiling: Sequence[Fraction]) -> object:
        """The claims as a list. `ceiling` holds amounts that no claim is far above, which helps to read typed ones."""
        if self.claim is None:
            raise InputError("there is nothing to verify; pass --claim, or add a claimed column")
        if not isinstance(self.claim, Typed):
            return self.claim
        if self.claim_file:
            raise InputError(
                "--claim takes a file only for a matrix, or for a spot without --hand; a table has a claimed column"
            )
        return lists.read_claims(self.claim.text, "--claim", self.decimal, ceiling, self.in_percent)

    # How to judge.

    def number(self, value: object, place: str) -> Fraction | None:
        """One of the case's amounts, or None if it was not given."""
        if value is None:
            return None
        return lists.read_one(value.text, place, self.decimal) if isinstance(value, Typed) else amount(value, place)

    def margin(self, claims_are_percent: bool) -> Fraction | None:
        """The tolerance, in the claims' unit, or None to judge by printed precision."""
        has_a_sign = isinstance(self.tolerance, Typed) and "%" in self.tolerance.text
        if has_a_sign and not (claims_are_percent or self.in_percent):
            raise InputError("--tolerance is in the claims' unit, and these claims are not marked as percent")
        return self.number(self.tolerance, "the tolerance")


@dataclass(frozen=True)
class Judgement:
    """A verdict, with what a report shows beside it: the subject as it was understood, and what each check is of."""

    verdict: Verdict | RangeVerdict | Audit | PlayedVerdict
    table: Table | None = None
    matchup: Matchup | None = None
    # The spot whose one decision was judged, and the spot whose whole strategy was audited.
    decision: InUnit | None = None
    audited: InUnit | None = None
    # The heading of the labels, and a label for each check. Without labels, the checks are numbered.
    heading: str = "claim"
    labels: Sequence[str] = ()
    # Every player's true equity, claimed or not.
    truth: Truth | None = None
    # The model that the true values are of, unless it is plain ICM or a spot names it.
    model: str | None = None
    # Whether the checks may be so many that a report shows only the furthest off.
    abridged: bool = False
