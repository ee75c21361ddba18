"""The walk's linear system A v = b, solved in doubles by conjugate gradients with a multigrid V-cycle.

(A v)(x) is the sum of v(x) - v(y) over the k(k - 1) neighbours y of a state x in which nobody is bust. Vectors cover
the whole lattice and are zero at bust states. Derived in docs/ruin-methods.md, "Markov".
"""

from itertools import permutations

import numpy as np

from fem import lattice
from fem.jit import kernel
from fem.lattice import Floats, Integers

# Multigrid needs 10 to 40 iterations. Reaching this many means that something is broken.
_MAX_ITERATIONS = 200
# Coarse grids are cheap to smooth, and their edges may miss the true ones by half a step, which smoothing mends.
_SWEEPS, _COARSE_SWEEPS = 2, 4


@kernel
def _six(rows: Integers, row: int, column: int) -> tuple[np.uint64, ...]:
    """Unsigned, which spares the loops a check for negative indices."""
    n0, n1, n2 = np.uint64(rows[row, column]), np.uint64(rows[row, column + 1]), np.uint64(rows[row, column + 2])
    return (
        n0,
        n1,
        n2,
        np.uint64(rows[row, column + 3]),
        np.uint64(rows[row, column + 4]),
        np.uint64(rows[row, column + 5]),
    )


@kernel
def _apply(rows: Integers, v: Floats, own: float, others: float, b: Floats, of_b: float, out: Floats) -> None:
    """out = own * v + others * (the sum of v over neighbours) + of_b * b, at live states.

    Each line of `rows` holds a row's first live state, its live length, and the first state's neighbours.
    """
    for row in range(len(rows)):
        first, length = np.uint64(rows[row, 0]), np.uint64(rows[row, 1])
        # Rows are short, so a pass takes six neighbours where it can. Every game has at least six.
        n0, n1, n2, n3, n4, n5 = _six(rows, row, 2)
        for i in range(length):
            near = (v[n0 + i] + v[n1 + i]) + (v[n2 + i] + v[n3 + i]) + (v[n4 + i] + v[n5 + i])
            out[first + i] = own * v[first + i] + of_b * b[first + i] + others * near
        column = 8
        while column + 6 <= rows.shape[1]:
            n0, n1, n2, n3, n4, n5 = _six(rows, row, column)
            for i in range(length):
                out[first + i] += others * ((v[n0 + i] + v[n1 + i]) + (v[n2 + i] + v[n3 + i]) + (v[n4 + i] + v[n5 + i]))
            column += 6
        for last in range(column, rows.shape[1]):
            for i in range(length):
                out[first + i] += others * v[np.uint64(rows[row, last]) + i]


@kernel
def _restrict(rows: Integers, parents: Integers, fine: Floats, weight: float, coarse: Floats) -> None:
    for row in range(len(rows)):
        before, lower, upper = rows[row, 0] - 1, parents[row, 0], parents[row, 1]
        for total in range(1, rows[row, 1] + 1):
            value = weight * fine[np.uint64(before + total)]
            coarse[np.uint64(lower + (total >> 1))] += value
            coarse[np.uint64(upper + (total + 1 >> 1))] += value


@kernel
def _prolong(rows: Integers, parents: Integers, coarse: Floats, fine: Floats) -> None:
    for row in range(len(rows)):
        before, lower, upper = rows[row, 0] - 1, parents[row, 0], parents[row, 1]
        for total in range(1, rows[row, 1] + 1):
            mean = 0.5 * (coarse[np.uint64(lower + (total >> 1))] + coarse[np.uint64(upper + (total + 1 >> 1))])
            fine[np.uint64(before + total)] += mean


@kernel
def _first_sweep(step: float, live: Floats, b: Floats, out: Floats) -> None:
    for i in range(len(b)):
        out[i] = step * live[i] * b[i]


@kernel
def _step(length: float, direction: Floats, image: Floats, solution: Floats, residual: Floats) -> None:
    for i in range(len(solution)):
        solution[i] += length * direction[i]
        residual[i] -= length * image[i]


@kernel
def _turn(keep: float, correction: Floats, direction: Floats) -> bool:
    """Update the search direction, and say whether the correction still reaches half a unit anywhere."""
    large = False
    for i in range(len(direction)):
        direction[i] = correction[i] + keep * direction[i]
        large |= abs(correction[i]) >= 0.5
    return large


class Grid:
    """The system for three or more players, with its chain of coarser ones."""

    def __init__(self, players: int, width: float) -> None:
        """`width` is the chips. It stays unrounded down the chain, so that roundings do not pile up one way."""
        chips, half = int(width + 0.4), int(width / 2 + 0.4)
        self.players, self.degree, self.size = players, players * (players - 1), lattice.size(players, chips)
        # A row is a state of the game in which the first two players are one.
        merged = lattice.totals(players - 1, chips)
        starts = np.column_stack([np.zeros(len(merged), np.int64), merged])
        self.first_bust = lattice.rank(starts)
        starts = starts[(merged[:, 0] > 1) & (np.diff(merged) > 0).all(axis=1)]
        first = starts + np.eye(players, dtype=np.int64)[0]
        gain = np.triu(np.ones((players, players), np.int64))
        moves = [lattice.rank(first + gain[winner] - gain[loser]) for winner, loser in permutations(range(players), 2)]
        self.rows = np.column_stack([lattice.rank(first), starts[:, 1] - 1, *moves])
        self._live = np.zeros(self.size)
        _apply(self.rows, self._live.copy(), 0.0, 0.0, np.ones(self.size), 1.0, self._live)
        self._rhs, self._smoothed, self._spare = np.zeros((3, self.size))
        self._coarse = Grid(players, width / 2) if half >= players else None
        # A state lies midway between the coarse states with its totals halved down and halved up. With odd chips, the
        # latter can pass the coarse grid's edge; it is moved onto the edge, where every vector is zero.
        halves = [np.minimum((starts + up) // 2, half) for up in (0, 1)]
        self._parents = np.column_stack([lattice.rank(half) for half in halves])

    def subtract_image(self, v: Floats, b: Floats) -> Floats:
        """b - A v, where v may have values at bust states. Exact for whole numbers whose sums stay under 2 ** 53."""
        out = np.zeros(self.size)
        _apply(self.rows, v, -float(self.degree), 1.0, b, 1.0, out)
        return out

    def _cycle(self, b: Floats, sweeps: int = _SWEEPS) -> Floats:
        """A symmetric approximation to the solution, in a buffer that the next cycle reuses."""
        # A's eigenvalues lie under k², so Jacobi steps of this length damp the rough ones well and amplify none.
        step = 1.5 / self.players**2
        v, spare, damping = self._smoothed, self._spare, 1 - step * self.degree
        _first_sweep(step, self._live, b, v)
        for sweep in range(1, 2 * sweeps):
            if sweep == sweeps and (coarse := self._coarse):
                _apply(self.rows, v, -float(self.degree), 1.0, b, 1.0, spare)
                coarse._rhs[:] = 0.0
                # Halving each of k - 1 coordinates, for a second-order operator, with two parents for each state.
                _restrict(self.rows, self._parents, spare, 2.0 ** (2 - self.players), coarse._rhs)
                _prolong(self.rows, self._parents, coarse._cycle(coarse._rhs, _COARSE_SWEEPS), v)
            _apply(self.rows, v, damping, step, b, step, spare)
            v, spare = spare, v
        return v

    def solve(self, b: Floats) -> Floats:
        """The solution, to about half a unit."""
        solution, direction, image = np.zeros((3, self.size))
        residual, energy = b.copy(), 1.0
        for _ in range(_MAX_ITERATIONS):
            correction = self._cycle(residual)
            previous, energy = energy, float(residual @ correction)
            if not _turn(energy / previous, correction, direction):
                return solution
            _apply(self.rows, direction, float(self.degree), -1.0, direction, 0.0, image)
            _step(energy / float(direction @ image), direction, image, solution, residual)
        raise ArithmeticError("multigrid did not converge")
