"""The Lagrange element of any degree on a simplex: its nodes, its basis and its stiffness.

A point of a cell is given by the weights λ of the cell's corners. A multi-index α holds a whole number for each corner,
and they sum to the degree. Each multi-index names one node, and one Bernstein polynomial B_α = (degree! / α!) λ^α.
"""

from dataclasses import dataclass
from functools import cache
from math import factorial, prod

import numpy as np
from numpy.polynomial.legendre import Legendre

from fem import lattice
from fem.lattice import Floats, Integers


@cache
def _lobatto(degree: int) -> Floats:
    """The degree + 1 Gauss-Lobatto points from 0 to 1."""
    roots = Legendre.basis(degree).deriv().roots().astype(np.float64)
    # The mean with the mirror image undoes any asymmetry from rounding.
    symmetric = (roots - roots[::-1]) / 2
    return np.array([0, *(symmetric / 2 + 0.5), 1])


@cache
def _node(index: tuple[int, ...]) -> Floats:
    """The corners' weights at the node with this multi-index.

    These are Isaac's recursive nodes: a weighted mean of the nodes on each facet, with Lobatto points along the edges.
    They agree between neighbouring cells, and condition the system far better than evenly spaced ones.
    """
    corners = len(index)
    degree = sum(index)
    if corners == 1 or degree == 0:
        return np.full(corners, 1 / corners)
    on_facets = []
    for opposite in range(corners):
        facet_index = index[:opposite] + index[opposite + 1 :]
        on_facets.append(np.insert(_node(facet_index), opposite, 0))
    facet_degrees = [degree - count for count in index]
    weights = _lobatto(degree)[facet_degrees]
    return np.asarray(weights @ on_facets / weights.sum())


def _multinomial(index: list[int]) -> float:
    return factorial(sum(index)) / prod(factorial(count) for count in index)


def _bernstein(indices: Integers, weights: Floats) -> Floats:
    """The Bernstein polynomials with these multi-indices at these points, as [point][polynomial]."""
    monomials = np.prod(weights[:, None] ** indices, axis=2)
    return np.asarray(monomials * [_multinomial(index) for index in indices.tolist()])


def _mean_products(corners: int, degree: int) -> Floats:
    """The mean over a cell of B_α B_β, for the Bernstein polynomials of this degree, as [α][β].

    The mean of λ^γ is γ! d! / (|γ| + d)! in d dimensions.
    """
    dimensions = corners - 1
    indices = lattice.states(corners, degree)
    factorials = np.array([float(factorial(count)) for count in range(2 * degree + dimensions + 1)])
    summed_indices = indices[:, None] + indices
    numerators = factorials[summed_indices].prod(axis=2) * factorials[dimensions]
    monomial_means = numerators / factorials[2 * degree + dimensions]
    multinomials = factorials[degree] / factorials[indices].prod(axis=1)
    return np.asarray(monomial_means * np.outer(multinomials, multinomials))


def _slopes(corners: int, degree: int, from_bernstein: Floats) -> Floats:
    """Each basis function's ∂φ/∂λ_a in the Bernstein polynomials of one degree less, as [a][polynomial][φ].

    It follows from ∂B_α/∂λ_a = degree × B_(α - e_a), where e_a is 1 at the corner a and 0 elsewhere.
    """
    lower = lattice.states(corners, degree - 1)
    e = np.eye(corners, dtype=np.int64)
    raised = lattice.rank_of_stacks(lower + e[:, None])
    return degree * from_bernstein[raised]


@dataclass(frozen=True)
class Element:
    """A basis of polynomials, each of which is 1 at its own node and 0 at the others.

    `indices` holds the nodes' multi-indices and `nodes` their weights, as [node][corner]. `from_bernstein` holds the
    basis functions' coefficients, as [Bernstein polynomial][basis function]. `stiffness[a][b][φ][ψ]` is the mean over
    the cell of ∂φ/∂λ_a ∂ψ/∂λ_b.
    """

    indices: Integers
    nodes: Floats
    from_bernstein: Floats
    stiffness: Floats

    def basis(self, weights: Floats) -> Floats:
        """The basis functions' values at these points, as [point][basis function]."""
        return _bernstein(self.indices, weights) @ self.from_bernstein


@cache
def element(corners: int, degree: int) -> Element:
    """The element, with its integrals in closed form through the Bernstein basis."""
    # The multi-indices are the ways to share `degree` chips among the corners.
    indices = lattice.states(corners, degree)
    nodes = np.array([_node(tuple(index)) for index in indices.tolist()])
    from_bernstein = np.linalg.inv(_bernstein(indices, nodes)).astype(np.float64)
    slopes = _slopes(corners, degree, from_bernstein)
    means = _mean_products(corners, degree - 1)
    # Here a and b are corners, i and j Bernstein polynomials, and m and n basis functions.
    stiffness = np.einsum("aim,ij,bjn->abmn", slopes, means, slopes, optimize=True)
    return Element(indices, nodes, from_bernstein, stiffness)
