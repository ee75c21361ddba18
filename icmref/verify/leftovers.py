"""A file can offer several claims at once. One kind is judged, and the others are counted and named here."""

from collections.abc import Iterator
from dataclasses import replace

from icmref.formats import lists
from icmref.formats.sheet import OtherColumn
from icmref.model.cards import CLASSES
from icmref.model.claim import Unjudged
from icmref.support.wording import quote
from icmref.verify import exports
from icmref.verify.case import Case


def _in_column(column: OtherColumn) -> Unjudged:
    way_out = {"deal": "; --deal judges it", "place": "; --of places judges it"}.get(str(column.kind), "")
    count = sum(cell not in lists.BLANKS for cell in column.cells)
    return Unjudged(count, f"in the column {quote(column.heading)}, which is not read{way_out}")


def _in_ranges(case: Case) -> Iterator[Unjudged]:
    in_the_file = case.subject().spot.get("ranges")
    count = len(case.spot_flags.ranges) + (len(in_the_file) if isinstance(in_the_file, dict) else 0)
    if count:
        yield Unjudged(count * len(CLASSES), "in the ranges, which are audited only where there is no other claim")


def set_aside(case: Case, kind: str, is_about_a_table: bool) -> tuple[Case, list[Unjudged]]:
    """The case with the file's own claim of this kind, unless it was given one, and the file's other claims."""
    sheet = case.sheet
    if sheet is None:
        return case, []
    own_claims = sheet.claims
    columns = [column for column in sheet.other_columns if column.kind]
    if case.claim is None:
        if kind == "deal" and (deals := case.columns_of("deal")):
            case = replace(case, claim=case.claims_in_column(deals[0], sheet.payouts))
            columns.remove(deals[0])
        elif kind == "places":
            columns = [column for column in columns if column.kind != "place"]
        elif kind in ("equities", "deal") and own_claims:
            case = replace(case, claim=own_claims)
            own_claims = ()

    left_over = [*map(_in_column, columns), *sheet.unread]
    if own_claims:
        count = sum(claim is not None for claim in own_claims)
        left_over.append(Unjudged(count, "that the file claims as equities, since another claim was asked about"))
    if is_about_a_table:
        left_over += _in_ranges(case)
    if sheet.printed is not None and kind != "export":
        left_over += exports.all_unjudged(sheet.printed)
    return case, left_over


def notes(case: Case) -> list[str]:
    """The columns of numbers that are not known to be claims. One may be a misspelt part of the question."""
    columns = () if case.sheet is None else case.sheet.other_columns
    return [column.note for column in columns if column.kind is None]
