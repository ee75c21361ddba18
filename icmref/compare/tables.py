"""ICM beside another model: what a table is worth under each."""

from collections.abc import Iterator

from icmref.compare.best_known import engine_icm
from icmref.engine.arrays import Floats
from icmref.engine.valuation import stacks
from icmref.model.answer import Answer
from icmref.model.models import ICM, Model
from icmref.model.rows import Row, of_model
from icmref.model.ruin import Gap
from icmref.model.table import Table


def equities_under(model: Model, table: Table) -> Answer[Floats]:
    """Each player's equity under this model, from the engine."""
    return engine_icm(table) if model is ICM else stacks.of_table(model, table)


def beside_icm(model: Model, table: Table) -> tuple[Answer[Floats], Answer[Floats]]:
    """The equities under ICM, and those under this model."""
    other = equities_under(model, table)
    return engine_icm(table), other


def as_rows(model: Model, table: Table, by_icm: Answer[Floats], other: Answer[Floats]) -> Iterator[Row]:
    """The two answers of `beside_icm` as a row for each player."""
    error = by_icm.error + other.error
    pairs = zip(by_icm.values.tolist(), other.values.tolist(), strict=True)
    return of_model(table.stacks, model.name, (Gap(ours, theirs, error) for ours, theirs in pairs), other)
