"""How far an equilibrium hangs on the error of a model's values: the hand solved again with those values disturbed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.solver import targets
from icmref.engine.solver.describing import described
from icmref.engine.valuation.positions import Position, model_values
from icmref.model.answer import Answer
from icmref.model.equilibrium import Strategy
from icmref.model.spot import Spot
from icmref.support import progress

_SEED = 0
# Each value moves by this share of the stated error. That is at least three standard errors of a sampled value.
_SHARE_OF_ERROR = 0.5


def _disturbed_values(direction: int, spot: Spot, positions: Sequence[Position]) -> Answer[Floats]:
    found = model_values(spot, positions)
    signs = np.random.default_rng(_SEED).choice([-direction, direction], found.values.shape)
    return replace(found, values=found.values + signs * _SHARE_OF_ERROR * found.error)


def disturbed_strategies(spot: Spot) -> list[Mapping[str, Strategy]]:
    """The `actions` of two equilibria: with each value moved up or down at random, and then the other way."""
    strategies: list[Mapping[str, Strategy]] = []
    for direction in progress.tracked("Solving again with the model's error", (1, -1)):
        with progress.quietly():
            search = targets.searched(spot, partial(_disturbed_values, direction))
        game = search.game
        strategies.append(described(spot, game.choices, search.best.strategy, game.advantage, game.reach).actions)
    return strategies
