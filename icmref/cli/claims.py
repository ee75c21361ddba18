"""Each kind of claim that `icmref verify` judges, from its flags to a verdict and its report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from icmref import verify
from icmref.cli.options import TableSource, names_a_file
from icmref.compare.deals import shared
from icmref.formats import lists
from icmref.formats.hand_values import read_hand_values
from icmref.formats.sheet import Printed, Sheet
from icmref.model.showdown import Matchup
from icmref.model.spot import Spot
from icmref.model.spot_keys import parse_spot
from icmref.model.units import in_unit
from icmref.report import icm, pushfold, showdown, text
from icmref.report import verdict as report
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import printable
from icmref.verify import deals
from icmref.verify.equities import judge_table
from icmref.verify.exports import judge_export
from icmref.verify.showdowns import judge_matchup

Judged = tuple[report.Judged, str]


@dataclass(frozen=True)
class Claims:
    """The flags that say what is claimed, and how to judge it."""

    source: TableSource
    typed: str | None
    unit: str | None
    tolerance: str | None
    exact: bool

    @property
    def percent(self) -> bool:
        return self.unit == "percent"

    def values(self, ceiling: Sequence[Fraction]) -> list[str | None]:
        if self.typed is None:
            raise InputError("there is nothing to verify; pass --claim, or add a claimed column")
        if names_a_file(self.typed):
            raise InputError("--claim takes a file only for a spot, without --hand; a table has a claimed column")
        return lists.read_claims(self.typed, "--claim", self.source.decimal, ceiling, self.percent)

    def margin(self, claims: Sequence[object] = ()) -> Fraction | None:
        if "%" in (self.tolerance or "") and not (self.percent or any(str(value).endswith("%") for value in claims)):
            raise InputError("--tolerance is in the claims' unit, and these claims are not marked as percent")
        return self.source.number(self.tolerance, "the tolerance")


def _context(spot: Spot, unit: str | None, whole_hand: bool = False) -> list[str]:
    spot, _, unit_name = in_unit(spot, unit)
    described = [*pushfold.describe_table(spot), *pushfold.locks_of(spot)] if whole_hand else pushfold.describe(spot)
    return [*described, f"Values are {spot.model_title} in {unit_name}."]


def _of_export(claims: Claims, sheet: Sheet, printed: Printed) -> Judged:
    verdict, labels = judge_export(sheet, printed, claims.margin())
    if isinstance(verdict, verify.Audit):
        spot = parse_spot(sheet.spot_keys())
        return verdict, report.of_strategy(spot, verdict, _context(spot, None, whole_hand=True))
    context, audit = [icm.payouts(sheet.table())] if sheet.payouts else [], ""
    if verdict.audit is not None:
        spot = parse_spot(sheet.spot_keys())
        audit = report.audit_findings(spot, verdict.audit, _context(spot, None, whole_hand=True))
    return verdict, text.paragraphs(audit, report.labelled("figure", labels, verdict, context))


def of_table(claims: Claims, sheet: Sheet, is_deal: bool, keep: str | None) -> Judged:
    """ICM equities, a deal, or what an export prints."""
    if "ranges" in sheet.spot:
        raise InputError("for a spot, give --hand AA with --claim, or --claim-range, or neither to audit its ranges")
    if sheet.printed and claims.typed is None and not is_deal:
        if claims.exact:
            raise InputError("--exact goes with an export only if that holds a heads-up strategy")
        return _of_export(claims, sheet, sheet.printed)
    table = shared(sheet.table(), claims.source.number(keep, "keep"))
    values = sheet.claims if sheet.claims and claims.typed is None else claims.values(table.payouts_with_bounties)
    if is_deal:
        verdict, true = deals.judge_deal(table, values, claims.margin(values), claims.exact)
    else:
        verdict, true = judge_table(table, values, claims.percent, claims.margin(values), claims.exact)
    return verdict, report.equities(table, text.labels(sheet.names, len(table.stacks)), verdict, true)


def of_showdown(claims: Claims, matchup: Matchup) -> Judged:
    """Pot shares, which are always judged exactly."""
    values = claims.values([Fraction(100)])
    verdict = judge_matchup(matchup, values, claims.percent, claims.margin(values))
    return verdict, report.labelled("range", showdown.labels(matchup), verdict, showdown.context(matchup))


def _by_hand(claims: Claims, spot: Spot, hands: Sequence[str], of: str) -> dict[str, Any]:
    ceiling = in_unit(spot, claims.unit)[0].payouts or [sum(spot.stacks, Fraction(0))]
    if claims.typed is not None and not hands and names_a_file(claims.typed):
        if claims.typed == claims.source.file == "-":
            raise InputError("the spot and the claims cannot both come from standard input")
        return read_hand_values(claims.typed, of, claims.source.decimal, ceiling)
    values = claims.values(ceiling)
    if len(values) != len(set(hands)) or len(values) != len(hands):
        raise InputError(
            f"--claim lists {len(values)} and --hand {len(set(hands))}: give one --hand for each claim, and write "
            "4486.83 without a comma"
        )
    return dict(zip(hands, values, strict=True))


def of_values(claims: Claims, spot: Spot, hands: Sequence[str], of: str) -> Judged:
    """Hands' values at one decision."""
    by_hand = _by_hand(claims, spot, hands, of)
    margin = claims.margin(list(by_hand.values()))
    verdict = verify.push_fold(spot, by_hand, of=of, unit=claims.unit, tolerance=margin, exact=claims.exact)
    context = _context(spot, "percent" if verdict.checks[0].percent else claims.unit)
    labels = [f"{hand} {of}" for hand in map(printable, by_hand)]
    return verdict, report.labelled("hand", labels, verdict, context, every_row=bool(hands))


def of_range(claims: Claims, spot: Spot, claimed: str) -> Judged:
    """The range that is claimed to be best at one decision."""
    if claims.typed is not None or claims.exact:
        raise InputError("--claim-range takes no --claim or --exact")
    verdict = verify.push_range(spot, claimed, unit=claims.unit, tolerance=claims.margin())
    return verdict, report.of_range(verdict, _context(spot, claims.unit))


def of_strategy(claims: Claims, spot: Spot, given: Mapping[str, object] | None) -> Judged:
    """A strategy for the whole hand: this one, or else the spot's ranges."""
    margin = claims.margin()
    try:
        verdict = verify.strategy(spot, given, unit=claims.unit, tolerance=margin, exact=claims.exact)
    except InputError as error:
        if given is not None or isinstance(error, UnsupportedError):
            raise
        raise InputError(f"without --claim or --claim-range, all the ranges are audited, but {error}") from None
    return verdict, report.of_strategy(spot, verdict, _context(spot, claims.unit, whole_hand=True))
