"""The report of `icmref deal`."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from icmref.compare.deals import Deals
from icmref.model.ruin import Solution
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


def _column(amounts: Sequence[Fraction], unit: Fraction) -> list[str]:
    """Each amount, and then their total."""
    return [_money(amount, unit) for amount in (*amounts, sum(amounts, Fraction(0)))]


def _ruin_step(solution: Solution, unit: Fraction) -> Fraction:
    """What ruin's amounts are rounded to: the last digit that their error supports, if that is several whole units."""
    if not solution.equity_error:
        return unit
    # No unit has more decimals than its denominator has bits.
    decimals = text.supported_decimals(solution.equity_error, wanted=unit.denominator.bit_length())
    step = Fraction(10) ** -decimals
    return step if step % unit == 0 else unit


def _split(amount: Fraction, ways: int, unit: Fraction) -> list[Fraction]:
    """Equal parts in whole units, of which the first get the spare ones."""
    each, spare = divmod(amount // unit, ways)
    return [(each + 1) * unit if turn < spare else each * unit for turn in range(ways)]


def _in_steps(table: Table, amounts: Sequence[Fraction], step: Fraction, unit: Fraction) -> list[Fraction]:
    """The amounts in whole steps and with the same total. Equal stacks move together, and a bust keeps its prize.

    Each is rounded down, and then goes up by a step while the money lasts, the largest remainders first. The change
    goes to the fewest players who have not gone up, for whom it is under a step each.
    """
    seats_with: dict[Fraction, list[int]] = {}
    for seat, stack in enumerate(table.stacks):
        if stack:
            seats_with.setdefault(stack, []).append(seat)
    due = {stack: sum((amounts[seat] for seat in seats), Fraction(0)) for stack, seats in seats_with.items()}
    a_step_each = {stack: step * len(seats) for stack, seats in seats_with.items()}
    remainders = {stack: due[stack] % a_step_each[stack] for stack in due}
    paid = {stack: due[stack] - remainders[stack] for stack in due}

    change = sum(remainders.values(), Fraction(0))
    passed_over = []
    for stack in sorted(due, key=lambda stack: (remainders[stack] / a_step_each[stack], stack), reverse=True):
        if a_step_each[stack] <= change:
            paid[stack] += a_step_each[stack]
            change -= a_step_each[stack]
        else:
            passed_over.append(stack)
    paid[min(passed_over, key=lambda stack: len(seats_with[stack]))] += change

    rounded = list(amounts)
    for stack, seats in seats_with.items():
        for seat, amount in zip(seats, _split(paid[stack], len(seats), unit), strict=True):
            rounded[seat] = amount
    return rounded


def _ruin_column(table: Table, amounts: Sequence[Fraction], solution: Solution, unit: Fraction) -> list[str]:
    """Ruin's amounts, with no more digits than their error supports and their sum needs, and then their total."""
    step = _ruin_step(solution, unit)
    if step == unit:
        return _column(amounts, unit)
    rounded = _in_steps(table, amounts, step, unit)
    has_change = any(amount % step for amount in rounded)
    return _column(rounded, unit if has_change else step)


def _ruin_error(solution: Solution, unit: Fraction) -> Iterator[str]:
    if not solution.equity_error:
        return
    within = f"Its amounts are within {text.error_text(solution.equity_error)}"
    step = _ruin_step(solution, unit)
    if step == unit:
        yield f"{within}."
    else:
        yield f"{within}, so they go in steps of {text.given(step)}, but for any change that makes up the total."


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
        yield from _ruin_error(found.ruin, unit)
    yield from text.notes(table.notes())


def deal(table: Table, found: Deals, keep: Fraction, unit: Fraction) -> str:
    """Each model's amounts, and their totals."""
    columns = {
        "player": [*text.labels(table.names, len(table.stacks)), "total"],
        "chips": [*map(text.given, table.stacks), ""],
        "ICM": _column(found.by_icm.values, unit),
        "chip chop": _column(found.by_chip_chop, unit),
    }
    if found.by_ruin is not None and isinstance(found.ruin, Solution):
        columns["ruin"] = _ruin_column(table, found.by_ruin, found.ruin, unit)
    rows = zip(*columns.values(), strict=True)
    return text.paragraphs(text.columns(list(columns), rows), list(_footer(table, found, keep, unit)))
