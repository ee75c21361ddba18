"""The report of `icmref deal`."""

from collections.abc import Iterator
from fractions import Fraction

from icmref.compare.deals import Deals
from icmref.model.table import Table
from icmref.report import icm, ruin, text
from icmref.support.wording import fixed_text


def _money(amount: Fraction, unit: Fraction) -> str:
    """The amount with as many decimals as the unit has, or as a fraction if the unit is one."""
    unit_text = text.given(unit)
    if "/" in unit_text:
        return text.given(amount)
    _, _, decimals = unit_text.partition(".")
    return fixed_text(amount, len(decimals), grouped=True)


def _footer(table: Table, found: Deals, keep: Fraction, unit: Fraction) -> Iterator[str]:
    yield icm.payouts(table)
    if keep:
        yield f"First prize is shown less the {text.given(keep)} that the winner gets on top."
    how = text.accuracy(found.by_icm.method, found.by_icm.accuracy, found.by_icm.error)
    yield f"Before rounding to {text.given(unit)}, ICM is {how}."
    if max(found.by_chip_chop) > max(table.prizes):
        yield "Warning: the chip chop pays someone more than they could win."
    if isinstance(found.ruin, str):
        yield f"There is no ruin column: {found.ruin}."
    else:
        yield from ruin.model(found.ruin)
        if found.ruin.equity_error:
            yield f"Its amounts are within {text.error_text(found.ruin.equity_error)}."
    yield from text.notes(table.notes())


def deal(table: Table, found: Deals, keep: Fraction, unit: Fraction) -> str:
    """Each model's amounts, and their totals."""
    columns = {"ICM": found.by_icm.values, "chip chop": found.by_chip_chop}
    if found.by_ruin is not None:
        columns["ruin"] = found.by_ruin
    rows = []
    for seat, label in enumerate(text.labels(table.names, len(table.stacks))):
        amounts = [_money(column[seat], unit) for column in columns.values()]
        rows.append([label, text.given(table.stacks[seat]), *amounts])
    rows.append(["total", "", *(_money(sum(column, Fraction(0)), unit) for column in columns.values())])
    return text.paragraphs(text.columns(["player", "chips", *columns], rows), list(_footer(table, found, keep, unit)))
