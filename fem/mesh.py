"""Meshes of the regular triangle and tetrahedron. A point is given by its shares of the chips."""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np

from fem import lattice
from fem.lattice import Floats, Integers


@dataclass(frozen=True)
class Mesh:
    """`corners[cell][corner]` holds stacks that sum to `divisions`, and `points` the shares they are moved to."""

    divisions: int
    corners: Integers
    points: Floats

    @cached_property
    def inverse(self) -> Floats:
        """For each cell, the matrix that takes shares to the weights of its corners."""
        return np.linalg.inv(self.points).astype(np.float64)

    def locate(self, shares: Floats) -> tuple[Integers, Floats]:
        """For each point, a cell that holds it and the weights of that cell's corners."""
        weights = np.einsum("ps,csw->pcw", shares, self.inverse, optimize=True)
        cells = weights.min(axis=2).argmax(axis=1)
        return cells, weights[np.arange(len(shares)), cells]


def simplex(players: int, divisions: int, toward_faces: float = 1.0, toward_corner: float = 1.0) -> Mesh:
    """Freudenthal's subdivision, which is equilateral for the triangle.

    Exponents above 1 crowd the cells toward all faces, and toward the corner where the last player has won.
    """
    # A cell starts at a lattice point and raises each running total by one, in some order.
    unit = np.eye(players, dtype=np.int64)
    paths = np.array(
        [np.cumsum([0 * unit[0], *unit[list(order)]], axis=0) for order in permutations(range(players - 1))]
    )
    corners = np.diff(lattice.totals(players, divisions)[:, None, None] + paths, prepend=0).reshape(
        -1, players, players
    )
    corners = corners[(corners >= 0).all(axis=(1, 2))]
    points = corners.astype(np.float64) ** toward_faces
    points /= points.sum(axis=2, keepdims=True)
    points[..., :-1] *= points[..., :-1].sum(axis=2, keepdims=True) ** (toward_corner - 1)
    points[..., -1] = np.where(corners[..., -1], 1 - points[..., :-1].sum(axis=2), 0)
    return Mesh(divisions, corners, points)
