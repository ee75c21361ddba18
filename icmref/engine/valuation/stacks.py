"""What stacks are worth under any model of the registry that looks at the stacks alone.

A model sees only players with chips, and no bounties. The rules for the rest are the same under all of them, and
are here: those without chips share the last prizes, and bounties go by chip share.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from pkgutil import resolve_name

import numpy as np

from icmref.engine import arrays
from icmref.engine.arrays import Floats
from icmref.model.answer import Answer, weakest
from icmref.model.models import Model
from icmref.model.table import Table
from icmref.support.errors import InputError


def joined(values: Floats, parts: Sequence[Answer[Floats]], further_error: float = 0.0) -> Answer[Floats]:
    """One answer for values that were put together from these parts."""
    accuracy = weakest(part.accuracy for part in parts)
    return Answer(values, parts[0].method, accuracy, max(part.error for part in parts) + further_error)


def of_batch(model: Model, stacks: Floats, prizes: Floats) -> Answer[Floats]:
    """Each player's equity as [row][player], from one prize for each place."""
    equities: Callable[[Floats, Floats], Answer[Floats]] = resolve_name(model.engine)
    values = np.zeros(stacks.shape)
    parts = []
    # The largest fields come first, so that a model refuses at once what is past its limit.
    for live, busted, live_stacks in reversed(list(arrays.by_live_count(stacks))):
        count = live_stacks.shape[1]
        parts.append(equities(live_stacks, prizes[:count]))
        values[live] = parts[-1].values.ravel()
        if count < len(prizes):
            values[busted] = prizes[count:].mean()
    return joined(values, parts)


def of_table(model: Model, table: Table) -> Answer[Floats]:
    """Each player's equity at one table."""
    if model.plays_hands:
        raise InputError(f"the model {model.name} plays hands, so it needs their blinds; pass --blinds 100,200")
    stacks = arrays.floats(table.stacks)
    bounties = sum(table.bounties, Fraction(0))
    prizes = arrays.floats((table.prizes[0] - bounties, *table.prizes[1:]))
    found = of_batch(model, stacks[None], prizes)
    # A chip share takes two sums over the players, and a few more roundings for the amounts and the product.
    share_error = (2 * len(stacks) + 8) * arrays.UNIT_ROUNDOFF * float(table.pool)
    return joined(found.values[0] + stacks / stacks.sum() * float(bounties), [found], share_error)
