"""ICM beside another model: what a table is worth under each."""

from icmref.compare.best_known import engine_icm
from icmref.engine.arrays import Floats
from icmref.engine.valuation import stacks
from icmref.model.answer import Answer
from icmref.model.models import ICM, Model
from icmref.model.table import Table


def equities_under(model: Model, table: Table) -> Answer[Floats]:
    """Each player's equity under this model, from the engine."""
    return engine_icm(table) if model is ICM else stacks.of_table(model, table)


def beside_icm(model: Model, table: Table) -> tuple[Answer[Floats], Answer[Floats]]:
    """The equities under ICM, and those under this model."""
    other = equities_under(model, table)
    return engine_icm(table), other
