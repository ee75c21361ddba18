"""Three or four players and small bets, by finite elements.

The unknown is f, the chance that the players go out in the order listed. It is harmonic, equals the smaller game's f
where the first player is bust, and is zero on the other faces. It jumps where the first two are both bust, so a
harmonic function with that jump is subtracted first. Derived in docs/ruin-methods.md, "Finite elements".
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from fem import mesh
from fem.laplace import Space
from fem.lattice import Floats
from fem.outcome import Order, Outcome, Progress, places_of, quiet

# From points, as [point][player's share], to a value at each.
Function = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Resolution:
    """A mesh, as `mesh.simplex` takes it, and the degree of the elements."""

    players: int
    divisions: int
    degree: int
    toward_faces: float = 1.0
    toward_corner: float = 1.0

    def mesh(self) -> mesh.Mesh:
        return mesh.simplex(self.players, self.divisions, self.toward_faces, self.toward_corner)


class Resolutions(NamedTuple):
    """The resolution of the answer, and the coarser one from which its error is estimated."""

    fine: Resolution
    coarse: Resolution


RESOLUTIONS = {
    3: Resolutions(
        fine=Resolution(players=3, divisions=12, degree=7),
        coarse=Resolution(players=3, divisions=8, degree=6),
    ),
    4: Resolutions(
        fine=Resolution(players=4, divisions=13, degree=7, toward_faces=1.35, toward_corner=1.5),
        coarse=Resolution(players=4, divisions=12, degree=6, toward_faces=1.3, toward_corner=1.5),
    ),
}
# About how much of the work the coarse solution is.
_COARSE_SHARE_OF_WORK = 0.25

# The estimate is a multiple of the two answers' difference, plus a floor for the points where they agree by chance.
# The floor is above the worst error that the tests find against the closed form and a much finer mesh.
_SAFETY = 2
_ERROR_FLOOR = {3: 1e-9, 4: 3e-6}
# Close to an edge the error falls more slowly with the mesh, so the estimate is widened if a stack is under this share.
_SHORT_STACK = 0.05
_SHORT_STACK_SAFETY = 4

# When the others hold less than this share ρ, the winner's corner is too sharp for the tetrahedron's mesh.
_CORNER = 0.05
# Along a ray from that corner, f is a + b ρ + c ρ³ + O(ρ ** 5.6).
_CORNER_POWERS = np.array([0, 1, 3])
# The gap between the points that give a, b and c, in units of _CORNER. The coarse solution has another, so that the
# two answers' difference shows the error of this expansion too.
_FINE_SPACING = 0.75
_COARSE_SPACING = 1.0


def _jump(shares: Floats) -> Floats:
    """A harmonic function that has the same jump as f.

    It is the angle about the edge where f jumps, as a share of the whole wedge, times the height of the jump there.
    """
    players = shares.shape[1]
    first = shares[:, 0]
    second = shares[:, 1]
    wedge = math.acos(1 / (players - 1))
    angle = np.arctan2(second * math.sin(wedge), first + second * math.cos(wedge))
    # The last player's share at the nearest point of the edge, where the others have split the first two's chips.
    height = shares[:, -1] + (first + second) / (players - 2)
    return np.asarray(angle / wedge * height)


def _two_players_in_order(shares: Floats) -> Floats:
    """f for two players, which is the second one's share."""
    return shares[:, 1]


@lru_cache(maxsize=4)
def in_order(resolution: Resolution) -> Function:
    """f, as the elements of this resolution give it."""
    smaller_game = _two_players_in_order if resolution.players == 3 else in_order(RESOLUTIONS[3].fine)

    def boundary(shares: Floats) -> Floats:
        values = -_jump(shares)
        first_is_bust = (shares[:, 0] == 0) & (shares[:, 1] > 0)
        values[first_is_bust] += smaller_game(shares[first_is_bust, 1:])
        return values

    space = Space(resolution.mesh(), resolution.degree)
    without_jump = space.harmonic(boundary)
    return lambda shares: space.evaluate(without_jump, shares) + _jump(shares)


def _near_corner(f: Function, point: Floats, spacing: float) -> float:
    """f at a point close to the last player's corner, from three points farther out on the same ray."""
    others = point[:-1]
    rho = others.sum()
    farther_rhos = _CORNER * (1 + spacing * np.arange(len(_CORNER_POWERS)))
    farther_points = np.column_stack([np.outer(farther_rhos, others / rho), 1 - farther_rhos])
    coefficients = np.linalg.solve(farther_rhos[:, None] ** _CORNER_POWERS, f(farther_points))
    return float(rho**_CORNER_POWERS @ coefficients)


def _values(resolution: Resolution, points: Floats, spacing: float) -> Floats:
    """f at these points, those near the corner included."""
    f = in_order(resolution)
    values = f(points)
    if resolution.players == 4:
        rhos = points[:, :-1].sum(axis=1)
        for at in np.flatnonzero(rhos < _CORNER):
            values[at] = _near_corner(f, points[at], spacing)
    return np.clip(values, 0, 1)


def _by_order(orders: Sequence[Order], values: Floats) -> dict[Order, Fraction]:
    return {order: Fraction(value) for order, value in zip(orders, values.tolist(), strict=True)}


def _estimated_error(differences: dict[Order, Fraction], shares: Floats) -> Fraction:
    """The error of any place or order, from how far the fine and coarse answers differ on each order."""
    of_orders = max(abs(difference) for difference in differences.values())
    of_places = max(abs(difference) for row in places_of(differences) for difference in row)
    error = _SAFETY * max(of_orders, of_places) + Fraction(_ERROR_FLOOR[len(shares)])
    if shares.min() < _SHORT_STACK:
        error *= _SHORT_STACK_SAFETY
    return error


def solve(stacks: Sequence[Fraction], progress: Progress = quiet) -> Outcome:
    """Places and orders, with an estimate of their error."""
    players = len(stacks)
    shares = np.array([float(stack / sum(stacks)) for stack in stacks])
    orders = list(permutations(range(players)))
    # The chance of an order is f at the shares in that order.
    points = shares[np.array(orders)]
    progress(0)
    coarse = _values(RESOLUTIONS[players].coarse, points, _COARSE_SPACING)
    progress(_COARSE_SHARE_OF_WORK)
    fine = _values(RESOLUTIONS[players].fine, points, _FINE_SPACING)

    chances = _by_order(orders, fine)
    places = [[min(chance, Fraction(1)) for chance in row] for row in places_of(chances)]
    error = _estimated_error(_by_order(orders, fine - coarse), shares)
    return Outcome(places, "estimated", error, chances)
