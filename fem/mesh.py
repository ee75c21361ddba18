"""Meshes of the regular triangle and tetrahedron. A point is given by its shares of the chips."""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np

from fem import lattice
from fem.lattice import Floats, Integers


@dataclass(frozen=True)
class Mesh:
    """Cells whose corners are the states of a game with `divisions` chips.

    `corners` holds those states' stacks, and `points` the shares they are moved to. Both are [cell][corner][player].
    """

    divisions: int
    corners: Integers
    points: Floats

    @cached_property
    def inverse(self) -> Floats:
        """The matrices that take shares to the weights of a cell's corners, as [cell][player][corner]."""
        return np.linalg.inv(self.points).astype(np.float64)

    def locate(self, shares: Floats) -> tuple[Integers, Floats]:
        """A cell that holds each point, and the weights of that cell's corners as [point][corner]."""
        # The indices are point, share, cell and weight.
        weights = np.einsum("ps,csw->pcw", shares, self.inverse, optimize=True)
        # A point outside a cell has a negative weight there.
        cells = weights.min(axis=2).argmax(axis=1)
        return cells, weights[np.arange(len(shares)), cells]


def _paths(players: int) -> Integers:
    """Every way to raise all running totals but the last by one, in turn, as [path][step][player]."""
    raise_one = np.eye(players, dtype=np.int64)
    stay = np.zeros(players, np.int64)
    paths = []
    for order in permutations(range(players - 1)):
        steps = [stay, *(raise_one[total] for total in order)]
        paths.append(np.cumsum(steps, axis=0))
    return np.array(paths)


def _cells(players: int, divisions: int) -> Integers:
    """The stacks at the corners of each cell, as [cell][corner][player].

    A cell's corners are the steps of one path from one state. A path that leaves the simplex makes no cell.
    """
    starts = lattice.totals(players, divisions)
    totals = starts[:, None, None] + _paths(players)
    corners = np.diff(totals, prepend=0).reshape(-1, players, players)
    inside = (corners >= 0).all(axis=(1, 2))
    return corners[inside]


def _graded(corners: Integers, toward_faces: float, toward_corner: float) -> Floats:
    """The shares to which the corners are moved, in the same shape."""
    points = corners.astype(np.float64) ** toward_faces
    points /= points.sum(axis=2, keepdims=True)
    # This view holds all shares but the last player's. Their sum ρ is taken to ρ ** toward_corner.
    others = points[..., :-1]
    others *= others.sum(axis=2, keepdims=True) ** (toward_corner - 1)
    # The last player gets the rest, which is exactly zero where they are bust.
    points[..., -1] = np.where(corners[..., -1] > 0, 1 - others.sum(axis=2), 0)
    return points


def simplex(players: int, divisions: int, toward_faces: float = 1.0, toward_corner: float = 1.0) -> Mesh:
    """Freudenthal's subdivision, which is equilateral for the triangle.

    Exponents above 1 crowd the cells toward all faces, and toward the corner where the last player has won.
    """
    corners = _cells(players, divisions)
    return Mesh(divisions, corners, _graded(corners, toward_faces, toward_corner))
