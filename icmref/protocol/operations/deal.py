"""The operation `deal`: ICM equities in whole units of money, which add up."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from icmref.compare import deals
from icmref.formats.documents import read_document
from icmref.model.answer import Answer
from icmref.model.fields import fields
from icmref.model.table import Table
from icmref.protocol import drawing
from icmref.protocol.grading import ROUNDING_FLOOR, Attempt, Numbers
from icmref.protocol.messages import Input, Result
from icmref.protocol.operation import Operation
from icmref.protocol.pools import prize_pool
from icmref.support.wording import fixed_text

if TYPE_CHECKING:
    from icmref.verify.case import Case
    from icmref.verify.verdict import Cause

# Amounts that need more decimals than any currency has are written as fractions.
_MAX_DECIMALS = 6


class Terms(NamedTuple):
    """The table without the money that is kept to play for, and the smallest amount that is paid."""

    table: Table
    unit: Fraction


def _written(amounts: Sequence[Fraction]) -> Sequence[Decimal | Fraction]:
    """The amounts with the fewest decimals that show them all exactly, or else as they are."""
    for decimals in range(_MAX_DECIMALS + 1):
        if all((each * 10**decimals).denominator == 1 for each in amounts):
            return [Decimal(fixed_text(each, decimals)) for each in amounts]
    return amounts


class Deal(Operation[Terms]):
    """The amounts are exact, and `error` is that of the equities before rounding."""

    name = "deal"
    values_key = "amounts"
    arguments = ("stacks", "payouts")
    optional_arguments = MappingProxyType({"keep": None, "unit": None})
    # Equal remainders are common in small tables, and code may break such ties as it likes.
    draw_share = 0

    def parse(self, asked: object) -> Terms:
        given = fields(asked, ["stacks", "payouts"], ["keep", "unit"])
        table = deals.shared(Table.parse(given["stacks"], given["payouts"]), given.get("keep"))
        return Terms(table, deals.parse_unit(table, given.get("unit")))

    def by_engine(self, terms: Terms) -> Answer[list[Fraction]]:
        return deals.icm_amounts(terms.table, terms.unit)

    def by_reference(self, terms: Terms) -> Answer[list[Fraction]]:
        return deals.icm_amounts(terms.table, terms.unit, by_reference=True)

    def result(self, found: Answer[list[Fraction]]) -> Result:
        return super().result(Answer(_written(found.values), found.method, found.accuracy, found.error))

    def notes(self, terms: Terms, found: Answer[list[Fraction]]) -> list[str]:
        return terms.table.notes()

    def draw(self, random: Random) -> Input:
        return drawing.draw_table(random)

    def pool(self, asked: Input) -> float:
        return prize_pool(asked)

    def agrees(self, attempt: Attempt, numbers: Numbers) -> bool:
        """Whether the amounts are within the tolerance and add up, which no tolerance excuses."""
        adds_up = abs(numbers.found.sum() - numbers.true.sum()) <= ROUNDING_FLOOR * attempt.pool
        return adds_up and super().agrees(attempt, numbers)

    def causes(self, attempt: Attempt, numbers: Numbers) -> tuple["Cause", ...]:
        """Only a wrong total is named. Every deal is rounded, so rounding explains nothing."""
        from icmref.verify.verdict import Cause

        if np.isclose(numbers.found.sum(), numbers.true.sum(), rtol=ROUNDING_FLOOR, atol=0):
            return ()
        return (Cause("does-not-add-up", "fault", "the amounts do not sum to the money that is shared"),)

    def claim_case(self, asked: object, claim: object, defaults: "Case") -> "Case":
        given = fields(asked, ["stacks", "payouts"], ["keep", "unit"])
        sheet = read_document({"stacks": given["stacks"], "payouts": given["payouts"]})
        return replace(
            defaults, kind="deal", sheet=sheet, claim=claim, keep=given.get("keep", 0), coin=given.get("unit")
        )


DEAL_OP = Deal()
