"""The best ICM equities that come quickly: the reference's where it can, and otherwise the engine's."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from icmref.budgeted.tables import icm_of, is_quick
from icmref.engine.arrays import Floats, floats
from icmref.engine.equities import equity
from icmref.model.answer import Answer
from icmref.model.table import Table


def exact_icm(table: Table) -> Answer[list[Fraction]]:
    """The reference's equities, however long they take within its limit."""
    return Answer(icm_of(table), "subsets", "exact")


def engine_icm(table: Table, compiled: bool = False) -> Answer[Floats]:
    """The engine's equities. Unless `compiled`, a small field does without numba, which is slow to load."""
    return equity.answer(floats(table.stacks), floats(table.payouts_with_bounties), table.zero_stacks, compiled)


def as_fractions(found: Answer[Any]) -> Answer[list[Fraction]]:
    """The same answer with each value as the Fraction that it is."""
    return replace(found, values=[Fraction(value) for value in found.values])


def quick_icm(table: Table) -> Answer[list[Fraction]]:
    """Exact equities where they take about a second or less, and otherwise the engine's."""
    return exact_icm(table) if is_quick(table) else as_fractions(engine_icm(table))
