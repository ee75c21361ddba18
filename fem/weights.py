"""The weights of the controls, which are stored in weights.npz. `python -m fem.weights` fits them afresh.

They are fitted once, for all tables. Any weights leave the sampler unbiased, and good ones only narrow its interval.
Derived in docs/ruin-methods.md, "The weights".
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fem import games, harmonics
from fem.games import TOP_PLACES, Scoring
from fem.lattice import Floats

MOST_PLAYERS = 10
_PLAYERS = range(TOP_PLACES + 1, MOST_PLAYERS + 1)
_FILE = Path(__file__).with_name("weights.npz")

# Each number of players is fitted on this many rounds of so many tables.
_ROUNDS = 64
_TABLES_A_ROUND = 2048
# The logarithms of a table's stacks are normal, with a standard deviation from this range: from even to very uneven.
_UNEVENNESS = (0.1, 2.0)
# In this share of the tables, one stack is larger by a further factor of up to e to this power.
_SHARE_WITH_A_GIANT = 0.15
_GIANT = 5.0
# Added to the mean square of each control. Some controls nearly repeat others, and this keeps their weights small.
_RIDGE = 1e-10


class Fit(NamedTuple):
    """For one number of live players, the weights as [rank][function][place], for the places after the top two.

    `covariance` is that of one player's places in a whole game with its controls, averaged over the fitted tables.
    """

    weights: Floats
    covariance: Floats


def scoring(scores: Floats, fits: Mapping[int, Fit]) -> Scoring:
    """How to count these scores, as [place][column] for the places after the top two, with the controls of `fits`."""
    weights = {}
    for live in range(TOP_PLACES + 1, TOP_PLACES + len(scores) + 1):
        # Here r is a rank, f a function, p a place and c a column.
        weights[live] = np.einsum("rfp,pc->rfc", fits[live].weights, scores[: live - TOP_PLACES], order="C")
    return Scoring(scores, weights)


@cache
def stored() -> Mapping[int, Fit]:
    """The stored fit for each number of live players."""
    with np.load(_FILE) as arrays:
        return {live: Fit(*(arrays[f"{name}{live}"].astype(float) for name in Fit._fields)) for live in _PLAYERS}


def _random_tables(players: int, random: np.random.Generator) -> Floats:
    """Shares as [rank][table]."""
    logarithms = random.normal(size=(players, _TABLES_A_ROUND)) * random.uniform(*_UNEVENNESS, _TABLES_A_ROUND)
    has_giant = random.random(_TABLES_A_ROUND) < _SHARE_WITH_A_GIANT
    logarithms.sort(axis=0)
    logarithms[-1] += has_giant * random.uniform(0, _GIANT, _TABLES_A_ROUND)
    stacks = np.exp(logarithms)
    return np.asarray(stacks / stacks.sum(axis=0))


def _fit(players: int, smaller: Mapping[int, Fit], rounds: int) -> Fit:
    """The least-squares weights for a game's first stage, given those of its later stages.

    Each table is played twice. The difference between its two games is all luck, since the true chances cancel.
    """
    places = players - TOP_PLACES
    functions = harmonics.KINDS * players
    unweighted = Fit(np.zeros((players, functions, places)), np.zeros((places, places)))
    counting = scoring(np.eye(places), {**smaller, players: unweighted})
    random = np.random.default_rng(players)

    def play(tables: Floats) -> Floats:
        """The first stage's controls, and then the places, as [rank][control or place][table]."""
        played = list(games.stages(tables, random))
        controls = harmonics.changes(played[0].start, played[0].end)
        return np.concatenate([controls, games.scored(played, counting)], axis=1)

    products = np.zeros((players, functions + places, functions + places))
    for _ in range(rounds):
        tables = _random_tables(players, random)
        luck = play(tables) - play(tables)
        products += luck @ luck.transpose(0, 2, 1) / (2 * rounds * _TABLES_A_ROUND)

    of_controls = products[:, :functions, :functions]
    of_both = products[:, :functions, functions:]
    of_places = products[:, functions:, functions:]
    weights = np.linalg.solve(of_controls + _RIDGE * np.eye(functions), of_both)
    left_over = of_places - weights.transpose(0, 2, 1) @ of_both
    return Fit(np.asarray(weights, float), left_over.mean(axis=0))


def fitted(most_players: int = MOST_PLAYERS, rounds: int = _ROUNDS) -> dict[int, Fit]:
    """Fresh fits, from three players up."""
    fits: dict[int, Fit] = {}
    for players in range(TOP_PLACES + 1, most_players + 1):
        fits[players] = _fit(players, fits, rounds)
    return fits


def _store(fits: Mapping[int, Fit]) -> None:
    arrays = {f"{name}{live}": array for live, fit in fits.items() for name, array in fit._asdict().items()}
    np.savez_compressed(_FILE, allow_pickle=False, **arrays)


if __name__ == "__main__":
    _store(fitted())
