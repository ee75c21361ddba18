"""The report of `icmref deal`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from icmref.model.answer import Answer
from icmref.model.ruin import Solution
from icmref.model.table import Table
from icmref.report import icm, ruin, text
from icmref.support.wording import fixed_text


def deal(
    table: Table,
    labels: Sequence[str],
    columns: Mapping[str, Sequence[Fraction]],
    keep: Fraction,
    unit: Fraction,
    by_icm: Answer[list[Fraction]],
    solution: Solution | str,
) -> str:
    """Each model's amounts. `solution` is that of gambler's ruin, or why there is none."""
    decimals = len(text.given(unit).partition(".")[2])

    def money(value: Fraction) -> str:
        return text.given(value) if "/" in text.given(unit) else fixed_text(value, decimals, grouped=True)

    rows = [
        [label, text.given(table.stacks[seat]), *(money(amounts[seat]) for amounts in columns.values())]
        for seat, label in enumerate(labels)
    ]
    total = ["total", "", *(money(sum(amounts, Fraction(0))) for amounts in columns.values())]
    footer = [
        icm.payouts(table),
        *([f"First prize is shown less the {text.given(keep)} that the winner gets on top."] if keep else []),
        f"Before rounding to {text.given(unit)}, ICM is {text.accuracy(by_icm.method, by_icm.accuracy, by_icm.error)}.",
    ]
    if max(columns["chip chop"]) > max(table.prizes):
        footer.append("Warning: the chip chop pays someone more than they could win.")
    if isinstance(solution, str):
        footer.append(f"There is no ruin column: {solution}.")
    else:
        error = solution.equity_error
        footer += ruin.model(solution) + [f"Its amounts are within {text.error_text(error or 0)}."] * bool(error)
    return text.paragraphs(
        text.columns(["player", "chips", *columns], [*rows, total]), footer + text.notes(table.notes())
    )
