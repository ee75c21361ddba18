"""`icmref nash EXPORT --own-tree`: the game that it solves, and the audits that follow the solve."""

from dataclasses import replace
from typing import NamedTuple

from icmref.cli.progress import progress
from icmref.formats.flags import SpotFlags, TableFlags
from icmref.formats.sheet import Sheet
from icmref.model.numbers import whole
from icmref.model.spot import Spot
from icmref.model.units import in_unit
from icmref.report.contest import contest_json, contest_text
from icmref.report.nash import Solved
from icmref.support.errors import InputError, UnsupportedError
from icmref.verify.contest import DEALS, Contest, contest

_FEWEST_DEALS = 1000
_MOST_DEALS = 100_000_000


class OwnTree(NamedTuple):
    """An export's game with its strategy, and the deals for each seat in an audit."""

    exported: Spot
    deals: int

    def _contest(self, solved: Solved, seed: int) -> Contest:
        with progress("Auditing both strategies"):
            return contest(self.exported, solved.found, self.deals, seed)

    def text(self, solved: Solved, seed: int) -> str:
        """The paragraphs that follow the report of this solution."""
        return "\n" + contest_text(self._contest(solved, seed), solved.spot, solved.scale, solved.unit)

    def json(self, solved: Solved, seed: int) -> dict[str, object]:
        """The fields that are added to the JSON of this solution."""
        return {"own_tree": contest_json(self._contest(solved, seed))}


def _check_flags(table_flags: TableFlags, spot_flags: SpotFlags) -> None:
    """Refuse a flag that would make another game than the one that the export's strategy is for."""
    only_the_file = TableFlags(file=table_flags.file, decimal=table_flags.decimal, pick=table_flags.pick)
    if table_flags != only_the_file or spot_flags.given().keys() - {"decision"}:
        raise InputError("--own-tree solves the export's game as it stands, so no flag may change its table or spot")


def read_own_tree(
    sheet: Sheet, table_flags: TableFlags, spot_flags: SpotFlags, unit: str | None, samples: int | None
) -> OwnTree:
    """The tree of the export that the sheet is from, at the decision that the flags ask about."""
    _check_flags(table_flags, spot_flags)
    deals = DEALS if samples is None else whole(samples, "samples", _FEWEST_DEALS, _MOST_DEALS)
    printed = sheet.printed
    if printed is None or printed.tree is None:
        raise InputError("--own-tree needs a HoldemResources export that has its nodes")
    with progress("Reading the nodes"):
        tree = printed.tree()
    exported = tree.spot
    if exported is None:
        raise UnsupportedError(f"the export's tree cannot be solved: {tree.why_not}")
    if in_unit(exported, unit).spot.payouts != exported.payouts:
        raise InputError(f"--unit {unit} sets the payouts aside, and the export's strategy is for them")
    if spot_flags.decision is not None:
        exported = replace(exported, decision=exported.parse_decision(spot_flags.decision))
    return OwnTree(exported, deals)
