"""The Lagrange element of any degree on a simplex: its nodes, its basis and its stiffness."""

from dataclasses import dataclass
from functools import cache
from math import factorial, prod

import numpy as np
from numpy.polynomial.legendre import Legendre

from fem import lattice
from fem.lattice import Floats, Integers


@cache
def _lobatto(degree: int) -> Floats:
    inner = Legendre.basis(degree).deriv().roots().astype(np.float64)
    return np.array([0, *((inner - inner[::-1]) / 4 + 0.5), 1])


@cache
def _node(index: tuple[int, ...]) -> Floats:
    """Isaac's recursive nodes: a weighted mean of the nodes on each facet, with Lobatto points along the edges.

    They agree between neighbouring cells, and condition the system far better than evenly spaced ones.
    """
    degree = sum(index)
    if len(index) == 1 or degree == 0:
        return np.full(len(index), 1 / len(index))
    weights = _lobatto(degree)[[degree - count for count in index]]
    facets = [np.insert(_node(index[:at] + index[at + 1 :]), at, 0) for at in range(len(index))]
    return np.asarray(weights @ facets / weights.sum())


def _bernstein(indices: Integers, weights: Floats) -> Floats:
    """[point][polynomial]"""
    scale = [factorial(sum(index)) / prod(map(factorial, index)) for index in indices.tolist()]
    return np.asarray(np.prod(weights[:, None] ** indices, axis=2) * scale)


@dataclass(frozen=True)
class Element:
    """`stiffness[a][b]` is the mean over the cell of ∂φ/∂λ_a ∂ψ/∂λ_b, for basis functions φ, ψ and corner weights λ."""

    indices: Integers
    nodes: Floats
    from_bernstein: Floats
    stiffness: Floats

    def basis(self, weights: Floats) -> Floats:
        """[point][basis function]"""
        return _bernstein(self.indices, weights) @ self.from_bernstein


@cache
def element(corners: int, degree: int) -> Element:
    """The element, with its integrals in closed form through the Bernstein basis."""
    indices, lower = lattice.states(corners, degree), lattice.states(corners, degree - 1)
    nodes = np.array([_node(tuple(index)) for index in indices.tolist()])
    from_bernstein = np.linalg.inv(_bernstein(indices, nodes)).astype(np.float64)
    # ∂B_α/∂λ_a = degree * B_(α - e_a), and the mean of λ^γ is γ! d! / (|γ| + d)! in d dimensions.
    raised = lattice.rank(np.cumsum(lower + np.eye(corners, dtype=np.int64)[:, None], axis=2))
    slopes = degree * from_bernstein[raised]
    factorials = np.array([float(factorial(count)) for count in range(2 * degree + corners)])
    scale = factorials[degree - 1] / factorials[lower].prod(axis=1)
    means = (
        factorials[lower[:, None] + lower].prod(axis=2) * factorials[corners - 1] / factorials[2 * degree + corners - 3]
    )
    stiffness = np.einsum("aim,ij,bjn->abmn", slopes, means * np.outer(scale, scale), slopes, optimize=True)
    return Element(indices, nodes, from_bernstein, stiffness)
