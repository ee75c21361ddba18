"""Everything that a user has given to be judged, by whichever way it came, and what a judgement of it holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from icmref.formats import lists
from icmref.formats.flags import SpotFlags, Typed, names_a_file
from icmref.formats.numerals import Mark
from icmref.formats.sheet import Sheet
from icmref.model.numbers import amount
from icmref.model.showdown import Matchup
from icmref.model.spot import Spot
from icmref.model.table import Table
from icmref.model.units import InUnit
from icmref.support.errors import InputError
from icmref.verify.verdict import Audit, RangeVerdict, Verdict


@dataclass(frozen=True)
class Case:
    """A subject, claims about it, and how to judge them. The fields are named after the flags of `icmref verify`.

    A number or a claim is a Python value, or is `Typed` text that is still to be read.
    """

    # What the claim is about, where the caller knows. Otherwise `judge_case` tells from the other fields.
    kind: str | None = None
    sheet: Sheet | None = None
    spot_flags: SpotFlags = field(default_factory=SpotFlags)
    decimal: Mark | None = None
    matchup: Matchup | None = None
    board: str | None = None

    claim: object = None
    hands: Sequence[str] = ()
    of: str | None = None
    claim_range: object = None
    strategy: object = None
    deal: bool = False
    keep: object = None

    percent: bool = False
    unit: str | None = None
    tolerance: object = None
    exact: bool = False

    def subject(self) -> Sheet:
        """The table or the spot, which every kind of claim but a showdown needs."""
        if self.sheet is None:
            raise InputError("give a table: a file, or --stacks 4000,3000,2000 --payouts 65,35")
        return self.sheet

    def spot(self) -> Spot:
        """The subject as a spot."""
        return self.spot_flags.over(self.subject(), self.decimal)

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

    def listed_claims(self, ceiling: Sequence[Fraction]) -> object:
        """The claims as a list. `ceiling` holds amounts that no claim is far above, which helps to read typed ones."""
        if self.claim is None:
            raise InputError("there is nothing to verify; pass --claim, or add a claimed column")
        if not isinstance(self.claim, Typed):
            return self.claim
        if self.claim_file:
            raise InputError("--claim takes a file only for a spot, without --hand; a table has a claimed column")
        return lists.read_claims(self.claim.text, "--claim", self.decimal, ceiling, self.in_percent)

    def number(self, value: object, place: str) -> Fraction | None:
        """One of the case's amounts, or None if it was not given."""
        if value is None:
            return None
        return lists.read_one(value.text, place, self.decimal) if isinstance(value, Typed) else amount(value, place)

    def margin(self, claims: object = ()) -> Fraction | None:
        """The tolerance, in the unit of these claims, or None to judge by printed precision."""
        if isinstance(self.tolerance, Typed) and "%" in self.tolerance.text and not self.in_percent:
            values = claims.values() if isinstance(claims, Mapping) else claims
            if not any(str(value).endswith("%") for value in values):  # type: ignore[attr-defined]
                raise InputError("--tolerance is in the claims' unit, and these claims are not marked as percent")
        return self.number(self.tolerance, "the tolerance")


@dataclass(frozen=True)
class Judgement:
    """A verdict, with what a report shows beside it: the subject as it was understood, and what each check is of."""

    verdict: Verdict | RangeVerdict | Audit
    table: Table | None = None
    matchup: Matchup | None = None
    # The spot whose one decision was judged, and the spot whose whole strategy was audited.
    decision: InUnit | None = None
    audited: InUnit | None = None
    heading: str = ""
    labels: Sequence[str] = ()
    # Every player's true equity in money, claimed or not.
    equities: Sequence[Fraction] = ()
    # Whether the checks may be so many that a report shows only the furthest off.
    abridged: bool = False
