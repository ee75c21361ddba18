"""One field of any size by the clock integral: choose the nodes and the integrand, and put the parts together."""

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.equities import crowd, integrands, quadrature

# The passes cost players * places at each node, and beyond this the modes are faster. They also round once for each
# player, which the second limit keeps far below 1e-12.
MAX_PASSES_WORK = 16_384
MAX_PASSES_PLAYERS = 512

_ONES = np.ones(MAX_PASSES_PLAYERS)


def contested(prizes: Floats) -> Floats:
    """What each place pays above the last, up to the last place where that is not nothing."""
    above: Floats = prizes - prizes[-1]
    (paying,) = above.nonzero()
    return above[: paying[-1] + 1 if len(paying) else 0]


def method(players: int, places: int) -> str:
    """The name of the integrand that is used for this many players and contested places."""
    return "passes" if players <= MAX_PASSES_PLAYERS and players * places <= MAX_PASSES_WORK else "modes"


def equities(stacks: Floats, prizes: Floats, fineness: float = 1.0) -> Floats:
    """Equities for positive stacks and one prize for each place."""
    above, players = contested(prizes), len(stacks)
    places = len(above)
    if not places:
        return prizes.copy()
    if method(players, places) == "passes":
        ranked = stacks.copy()
        ranked.sort()
        rule = quadrature.choose(stacks, _ONES[:players], places, ranked[-places], fineness)
        result = integrands.by_passes(stacks, above, *rule)
        result *= stacks
    else:
        points = crowd.gather(stacks)
        rule = quadrature.choose(points.sizes, points.counts, places, points.cutoff(places), fineness)
        per_chip = integrands.by_modes(points.sizes, points.counts, points.floors, points.ahead, above, *rule)
        result = crowd.scatter(points, stacks, per_chip)
    result += prizes[-1]
    return result


def place_chances(stacks: Floats, fineness: float = 1.0) -> Floats:
    """[player][place] for positive stacks."""
    order = np.argsort(-stacks)
    ranked = stacks[order]
    rule = quadrature.choose(ranked, np.ones(len(ranked)), len(ranked), ranked[-1], fineness)
    chances = np.empty((len(ranked), len(ranked)))
    chances[order] = np.clip(integrands.by_division(ranked, *rule) * ranked, 0, 1).T
    return chances
