"""Laplace's equation with given boundary values, by Lagrange finite elements on a mesh of the simplex.

A cell's stiffness matrix is a sum over its edges, the pairs of corners a < b. Each term is a number that depends on
the cell alone, times a matrix that depends on the element alone.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg, splu

from fem import lagrange, lattice
from fem.lattice import Floats
from fem.mesh import Mesh

# For each number of players: far below the error of any mesh that is used.
_SOLVER_TOLERANCE = {3: 1e-12, 4: 1e-9}
# Solving directly at this degree removes the smooth part of the error, and so two thirds of the iterations.
_COARSE_DEGREE = 2


def _edge_weights(mesh: Mesh) -> Floats:
    """∇λ_a · ∇λ_b times the cell's share of the volume, for the corners' weights λ, as [cell][edge]."""
    # Shares are Cartesian coordinates in the plane of the regular simplex, so a gradient is a column of the inverse
    # with its mean removed.
    gradients = mesh.inverse - mesh.inverse.mean(axis=1, keepdims=True)
    volumes = np.abs(np.linalg.det(mesh.points))
    # Here c is a cell, s a share, and a and b are corners.
    products = np.einsum("csa,csb,c->cab", gradients, gradients, volumes)
    a, b = np.triu_indices(products.shape[1], 1)
    return np.asarray(products[:, a, b])


def _edge_matrices(element: lagrange.Element) -> Floats:
    """The matrix that each edge's weight multiplies, as [edge][node][node].

    The corners' weights sum to 1, so ∇λ_a · ∇λ_a is minus the sum of ∇λ_a · ∇λ_b over the other corners b.
    """
    stiffness = element.stiffness
    a, b = np.triu_indices(len(stiffness), 1)
    return stiffness[a, b] + stiffness[b, a] - stiffness[a, a] - stiffness[b, b]


class Space:
    """Continuous piecewise polynomials. Their nodes are numbered as the lattice with degree × divisions chips.

    `nodes` holds those numbers, as [cell][node of the element]. For each node, `stacks` holds its state of that
    lattice, `points` its shares, and `inside` whether it is off the boundary.
    """

    def __init__(self, mesh: Mesh, degree: int) -> None:
        self.mesh = mesh
        self.degree = degree
        self.players = mesh.corners.shape[1]
        self.element = lagrange.element(self.players, degree)
        self.nodes = lattice.rank_of_stacks(self.element.indices @ mesh.corners)
        self.stacks = lattice.states(self.players, degree * mesh.divisions)
        self.inside = self.stacks.all(axis=1)
        self.points = np.zeros(self.stacks.shape)
        self.points[self.nodes] = self.element.nodes @ mesh.points
        self._edge_weights = _edge_weights(mesh)
        self._edge_matrices = _edge_matrices(self.element)

    def _assemble(self, local: Floats) -> Floats:
        """For each node, the sum of its entries in `local`, which is [cell][node of the element]."""
        sums = np.bincount(self.nodes.ravel(), weights=local.ravel(), minlength=len(self.points))
        return sums.astype(np.float64, copy=False)

    def stiffness_times(self, values: Floats) -> Floats:
        """∫ ∇u · ∇φ for each basis function φ, where u has these nodal values.

        It is assembled cell by cell, which is faster than a stored sparse matrix.
        """
        cells, nodes_in_a_cell = self.nodes.shape
        # This is [cell][edge][node], so that one product of matrices sums over both edges and nodes.
        weighted = self._edge_weights[:, :, None] * values[self.nodes][:, None]
        local = weighted.reshape(cells, -1) @ self._edge_matrices.reshape(-1, nodes_in_a_cell)
        return self._assemble(local)

    def _diagonal(self) -> Floats:
        """The diagonal of the stiffness matrix."""
        edge_diagonals = np.einsum("enn->en", self._edge_matrices)
        return self._assemble(self._edge_weights @ edge_diagonals)

    def _matrix(self) -> Any:
        """The sparse stiffness matrix, which is small enough to store only at a low degree."""
        nodes_in_a_cell = self.nodes.shape[1]
        # Here c is a cell, e an edge, and m and n are nodes.
        local = np.einsum("ce,emn->cmn", self._edge_weights, self._edge_matrices)
        rows = np.repeat(self.nodes, nodes_in_a_cell, axis=1)
        columns = np.tile(self.nodes, nodes_in_a_cell)
        return sparse.csr_matrix((local.ravel(), (rows.ravel(), columns.ravel())))

    def _interpolation(self, coarse: "Space") -> Any:
        """The sparse matrix that takes nodal values of a lower degree on the same mesh to this space's."""
        coarse_basis = coarse.element.basis(self.element.nodes)
        # The functions are continuous, so any cell that holds a node will do.
        _, first_mention = np.unique(self.nodes, return_index=True)
        cell, node_in_cell = np.divmod(first_mention, self.nodes.shape[1])
        entries = coarse_basis[node_in_cell].ravel()
        columns = coarse.nodes[cell].ravel()
        row_starts = np.arange(len(cell) + 1) * coarse_basis.shape[1]
        return sparse.csr_matrix((entries, columns, row_starts))

    def _coarse_correction(self) -> Callable[[Floats], Floats]:
        """The function from a residual to the solution that it has among the polynomials of a low degree."""
        coarse = Space(self.mesh, min(self.degree, _COARSE_DEGREE))
        prolong = self._interpolation(coarse)[:, coarse.inside]
        restrict = prolong.T.tocsr()
        interior_matrix = coarse._matrix()[coarse.inside][:, coarse.inside]
        factors = splu(interior_matrix.tocsc())
        return lambda residual: np.asarray(prolong @ factors.solve(restrict @ residual))

    def harmonic(self, boundary: Callable[[Floats], Floats]) -> Floats:
        """The nodal values of the solution that equals `boundary` where a share is zero."""
        on_boundary = np.zeros(len(self.points))
        on_boundary[~self.inside] = boundary(self.points[~self.inside])
        diagonal = self._diagonal()
        coarse_correction = self._coarse_correction()

        def interior_rows(values: Floats) -> Floats:
            return np.asarray(self.inside * self.stiffness_times(values))

        def precondition(residual: Floats) -> Floats:
            return np.asarray(residual / diagonal + self.inside * coarse_correction(residual))

        shape = (len(self.points), len(self.points))
        interior, failed = cg(
            LinearOperator(shape, interior_rows, dtype=float),
            -interior_rows(on_boundary),
            rtol=_SOLVER_TOLERANCE[self.players],
            M=LinearOperator(shape, precondition, dtype=float),
        )
        if failed:
            raise ArithmeticError("conjugate gradients did not converge")
        return np.asarray(on_boundary + interior)

    def evaluate(self, values: Floats, shares: Floats) -> Floats:
        """The function with these nodal values, at each of these points."""
        cells, weights = self.mesh.locate(shares)
        local_values = values[self.nodes[cells]]
        return np.asarray((self.element.basis(weights) * local_values).sum(axis=1))
