"""The tables that a search tries: those that it starts from, and those near a good one.

A state is a tuple of stacks that sum to CHIPS. The first player's comes first, and the others follow in rising order.
"""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from icmref.engine.arrays import Floats

State: TypeAlias = tuple[int, ...]

# Only shares matter in the limit of small bets. Whole chips let a search see that it has been to a table before.
CHIPS = 100_000
# The least stack, a crumb, is about this share of the chips.
_CRUMB = 1e-4
# Where the models differ at all, three players have more than a crumb.
_LEAST_CONTENDERS = 3
# One player's stack over each even opponent's: three short stacks, and two leaders.
_RATIOS = (0.1, 0.2, 0.4, 2.0, 4.0)
# The deviation of a random table's log stacks lies between these: from nearly even to very lopsided.
_SPREADS = (0.2, 2.0)
# The chance that a random table has crumbs.
_WITH_CRUMBS = 0.3


def _state(first: float, others: Floats | Sequence[float]) -> State:
    """The state with stacks in these proportions. Equal opponents stay equal, as the first takes the odd chips."""
    shares = np.append(first, others)
    shares = np.maximum(shares / shares.sum(), _CRUMB)
    opponents = sorted(int(CHIPS * share) for share in shares[1:] / shares.sum())
    return (CHIPS - sum(opponents), *opponents)


def regular(players: int) -> Iterator[State]:
    """The even table, and then one short stack or one leader among even opponents, beside each number of crumbs."""
    yield _state(1, [1] * (players - 1))
    for crumbs in range(players - _LEAST_CONTENDERS + 1):
        for ratio in _RATIOS:
            yield _state(ratio, [0] * crumbs + [1] * (players - 1 - crumbs))


def lognormal(players: int, random: np.random.Generator) -> State:
    """A random table, at which some of the players may have crumbs."""
    stacks = random.lognormal(sigma=random.uniform(*_SPREADS), size=players)
    if random.random() < _WITH_CRUMBS:
        contenders = random.integers(_LEAST_CONTENDERS, players)
        stacks[contenders:] = 0
    return _state(stacks[0], stacks[1:])


def neighbours(state: State, factor: float, random: np.random.Generator) -> Iterator[State]:
    """States near this one, in which a stack or a group of them is `factor` times larger or smaller, or is levelled.

    Opponents move in groups, since a move of one among nine changes less than sampling can show.
    """
    first = state[0]
    others = np.array(state[1:], float)
    widest_gap = int(np.diff(np.log(others)).argmax()) + 1
    short, deep = np.split(others, [widest_gap])
    for change in (factor, 1 / factor):
        yield _state(first * change, others)
        yield _state(first, np.append(short * change, deep))
    yield _state(first, np.append(others[:-1], others[-1] * factor))
    yield _state(first, others * factor ** random.normal(size=len(others)))
    if len(set(state[1:])) > 1:
        yield _state(first, [others.mean()] * len(others))
        yield _state(first, [short.mean()] * len(short) + [deep.mean()] * len(deep))
