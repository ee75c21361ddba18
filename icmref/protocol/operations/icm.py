"""The operation `icm`: each player's equity."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from icmref import reference
from icmref.budgeted.tables import proven_icm
from icmref.engine.arrays import Floats, floats
from icmref.engine.equities import equity
from icmref.formats.documents import read_document
from icmref.model.answer import Answer
from icmref.model.fields import fields
from icmref.model.table import Table
from icmref.protocol import changes, drawing
from icmref.protocol.grading import Attempt, Grade, Restated
from icmref.protocol.messages import Input, Result, as_float
from icmref.protocol.operation import Operation
from icmref.protocol.pools import prize_pool
from icmref.protocol.simplifying import simpler_tables
from icmref.protocol.table_flags import table_flags

if TYPE_CHECKING:
    from icmref.verify.case import Case
    from icmref.verify.claims import Claimed
    from icmref.verify.verdict import Cause


class Icm(Operation[Table]):
    """Equities are in the payouts' unit, bounties included."""

    name = "icm"
    values_key = "equities"
    arguments = ("stacks", "payouts")
    optional_arguments = MappingProxyType({"bounties": None, "seat": 0})
    draw_share = 1
    is_by_seat = True

    def parse(self, asked: object) -> Table:
        return Table.parse(**fields(asked, ["stacks", "payouts"], ["zero_stacks", "bounties", "progressive"]))

    def by_engine(self, table: Table) -> Answer[Any]:
        return equity.answer(floats(table.stacks), floats(table.payouts_with_bounties), table.zero_stacks)

    def by_reference(self, table: Table) -> Answer[Any]:
        return proven_icm(table)

    def notes(self, table: Table, answer: Answer[Any]) -> list[str]:
        return table.notes()

    def golden_result_to_digits(self, asked: object, digits: int) -> Result:
        given = fields(asked, ["stacks", "payouts"])
        return self.result(reference.icm_digits(given["stacks"], given["payouts"], digits))

    def draw(self, random: Random) -> Input:
        return drawing.draw_table(random)

    def can_transform(self, asked: Input) -> bool:
        # Bounties would have to follow their seats, here and in `simpler`.
        return "bounties" not in asked

    def transformed(self, asked: Input, random: Random) -> Input:
        asked = drawing.reseated(asked, "stacks", random)
        asked = drawing.with_scaled_stacks(asked, random)
        return drawing.with_scaled_payouts(asked, random)

    def simpler(self, asked: Input) -> Iterable[Input]:
        return () if "bounties" in asked else simpler_tables(asked)

    def flags(self, asked: Input, inherited: frozenset[str]) -> frozenset[str]:
        return table_flags(asked)

    def features(self, asked: Input, flags: frozenset[str]) -> frozenset[str]:
        pays_every_place = len(asked["payouts"]) >= len(asked["stacks"])
        return flags | {changes.ALL_PLACES_PAID} if pays_every_place else flags

    def without(self, feature: str, asked: Input) -> Input | None:
        return changes.of_table(feature, asked)

    def pool(self, asked: Input) -> float:
        return prize_pool(asked)

    def most_at_stake(self, asked: Input) -> float:
        table = self.parse(asked)
        return float(max(table.payouts, default=0) + sum(table.bounties)) / self.pool(asked)

    def conventions(self) -> Iterable["Cause"]:
        from icmref.protocol import equity_conventions

        return equity_conventions.CAUSES

    def restated(self, asked: Input, expected: Result, declared: Collection[str]) -> Restated:
        from icmref.protocol import equity_conventions

        return equity_conventions.restated(self.parse(asked), expected, declared)

    def grade(self, attempt: Attempt) -> Grade:
        """Where the expected values are only bounded, a reply may be off by that bound as well."""
        if "relative_error" not in attempt.expected:
            return super().grade(attempt.allowing(as_float(attempt.expected.get("error", 0))))
        relative = attempt.tolerance.relative + as_float(attempt.expected["relative_error"])
        return super().grade(attempt._replace(tolerance=attempt.tolerance._replace(relative=relative)))

    def imitated(self, attempt: Attempt, claimed: "Claimed", true: Floats) -> Iterable["Cause"]:
        from icmref.verify import diagnosis

        return diagnosis.causes(self.parse(attempt.asked), true, claimed)

    def claim_case(self, asked: object, claim: object, defaults: "Case") -> "Case":
        return replace(defaults, kind="equities", sheet=read_document(asked), claim=claim)


ICM_OP = Icm()
