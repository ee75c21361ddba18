"""The walk's linear system A v = b, solved in doubles by conjugate gradients with a multigrid V-cycle.

(A v)(x) is the sum of v(x) - v(y) over the k(k - 1) neighbours y of a live state x, one in which nobody is bust.
Vectors cover the whole lattice and are zero at bust states. Derived in docs/ruin-methods.md, "Markov".

A "row" holds the states that differ only in how the first two players split their chips. Their ranks are consecutive,
and so are those of their neighbours by any one move. The kernels index with unsigned numbers, which spares their loops
a check for negative ones.
"""

from itertools import permutations

import numpy as np

from fem import lattice
from fem.jit import kernel
from fem.lattice import Floats, Integers

# Multigrid needs 10 to 40 iterations. Reaching this many means that something is broken.
_MAX_ITERATIONS = 200
# The solution is rounded to whole numbers, so a smaller correction than this is not worth making.
_HALF_A_UNIT = 0.5
# The Jacobi sweeps before a coarse correction, and again after it.
_SWEEPS = 2
# Coarse grids are cheap to smooth, and their edges may miss the true ones by half a step, which smoothing mends.
_COARSE_SWEEPS = 4
# A's eigenvalues lie under k², so Jacobi steps of this length over k² damp the rough ones well and amplify none.
_JACOBI_LENGTH = 1.5
# Added to a width before it is cut to whole chips. That rounds to about the nearest, and rounds a half down.
_ALMOST_HALF = 0.4
# Rows are short, so one pass over a row adds up this many neighbours. Every game has at least as many.
_AT_ONCE = 6

# The columns of a grid's table of rows. One table is passed to the kernels because each argument costs time in a call,
# and a coarse grid's calls are many and short.
_FIRST = 0  # The rank of the row's first live state, in which the first player has one chip.
_LENGTH = 1  # How many of its states are live.
_NEIGHBOURS = 2  # From here on: the ranks of the first live state's neighbours.
# The columns of its table of parents: the ranks at which the coarse rows with each row's parents start.
_LOWER = 0
_UPPER = 1


@kernel
def _six(rows: Integers, row: int, column: int) -> tuple[np.uint64, ...]:
    """A row's entries in this column and the next five."""
    return (
        np.uint64(rows[row, column]),
        np.uint64(rows[row, column + 1]),
        np.uint64(rows[row, column + 2]),
        np.uint64(rows[row, column + 3]),
        np.uint64(rows[row, column + 4]),
        np.uint64(rows[row, column + 5]),
    )


@kernel
def _stencil(
    rows: Integers, v: Floats, b: Floats, of_own: float, of_neighbours: float, of_b: float, out: Floats
) -> None:
    """Set out = of_own * v + of_neighbours * (the sum of v over neighbours) + of_b * b, at live states."""
    columns = rows.shape[1]
    for row in range(len(rows)):
        first = np.uint64(rows[row, _FIRST])
        length = np.uint64(rows[row, _LENGTH])
        n0, n1, n2, n3, n4, n5 = _six(rows, row, _NEIGHBOURS)
        for i in range(length):
            near = (v[n0 + i] + v[n1 + i]) + (v[n2 + i] + v[n3 + i]) + (v[n4 + i] + v[n5 + i])
            out[first + i] = of_own * v[first + i] + of_b * b[first + i] + of_neighbours * near
        next_column = _NEIGHBOURS + _AT_ONCE
        while next_column + _AT_ONCE <= columns:
            n0, n1, n2, n3, n4, n5 = _six(rows, row, next_column)
            for i in range(length):
                near = (v[n0 + i] + v[n1 + i]) + (v[n2 + i] + v[n3 + i]) + (v[n4 + i] + v[n5 + i])
                out[first + i] += of_neighbours * near
            next_column += _AT_ONCE
        for column in range(next_column, columns):
            neighbour = np.uint64(rows[row, column])
            for i in range(length):
                out[first + i] += of_neighbours * v[neighbour + i]


@kernel
def _restrict(rows: Integers, parents: Integers, fine: Floats, weight: float, coarse: Floats) -> None:
    """Add each live fine state's value, times `weight`, to both of its coarse parents."""
    for row in range(len(rows)):
        start = rows[row, _FIRST] - 1
        lower_start = parents[row, _LOWER]
        upper_start = parents[row, _UPPER]
        for stack in range(1, rows[row, _LENGTH] + 1):
            value = weight * fine[np.uint64(start + stack)]
            coarse[np.uint64(lower_start + (stack >> 1))] += value
            coarse[np.uint64(upper_start + ((stack + 1) >> 1))] += value


@kernel
def _prolong(rows: Integers, parents: Integers, coarse: Floats, fine: Floats) -> None:
    """Add to each live fine state the mean of its two coarse parents' values."""
    for row in range(len(rows)):
        start = rows[row, _FIRST] - 1
        lower_start = parents[row, _LOWER]
        upper_start = parents[row, _UPPER]
        for stack in range(1, rows[row, _LENGTH] + 1):
            at_lower = coarse[np.uint64(lower_start + (stack >> 1))]
            at_upper = coarse[np.uint64(upper_start + ((stack + 1) >> 1))]
            fine[np.uint64(start + stack)] += 0.5 * (at_lower + at_upper)


@kernel
def _sweep_from_zero(step: float, live: Floats, b: Floats, out: Floats) -> None:
    """Set `out` to the result of a Jacobi sweep that starts at zero, which needs no neighbours."""
    for i in range(len(b)):
        out[i] = step * live[i] * b[i]


@kernel
def _advance(length: float, direction: Floats, image: Floats, solution: Floats, residual: Floats) -> None:
    """Move the solution along the direction, whose image under A is `image`, and update its residual."""
    for i in range(len(solution)):
        solution[i] += length * direction[i]
        residual[i] -= length * image[i]


@kernel
def _turn(keep: float, correction: Floats, direction: Floats) -> bool:
    """Update the search direction, and say whether the correction still reaches half a unit anywhere."""
    still_large = False
    for i in range(len(direction)):
        direction[i] = correction[i] + keep * direction[i]
        still_large |= abs(correction[i]) >= _HALF_A_UNIT
    return still_large


def _whole_chips(width: float) -> int:
    return int(width + _ALMOST_HALF)


def _row_starts(players: int, chips: int) -> Integers:
    """The running totals of the state that starts each row, in which the first player is bust, as [row][player]."""
    # The other totals are those of a state of the game with one player fewer.
    others = lattice.totals(players - 1, chips)
    return np.column_stack([np.zeros(len(others), np.int64), others])


def _with_live_states(starts: Integers) -> Integers:
    """The rows in which the first two players can have a chip each, and every other player has one."""
    enough_for_two = starts[:, 1] >= 2
    others_live = (np.diff(starts[:, 1:]) > 0).all(axis=1)
    return starts[enough_for_two & others_live]


def _table_of_rows(starts: Integers) -> Integers:
    """The table that the kernels read, for the rows with these starts."""
    players = starts.shape[1]
    firsts = starts.copy()
    firsts[:, 0] = 1
    lengths = starts[:, 1] - 1
    # A chip for one player raises their running total and all later ones.
    gain = np.triu(np.ones((players, players), np.int64))
    moves = permutations(range(players), 2)
    neighbours = [lattice.rank(firsts + gain[winner] - gain[loser]) for winner, loser in moves]
    return np.column_stack([lattice.rank(firsts), lengths, *neighbours])


def _table_of_parents(starts: Integers, coarse_chips: int) -> Integers:
    """The table that leads from the rows with these starts to their parents.

    A state lies midway between its parents, the coarse states with its totals halved down and halved up. With odd
    chips, the latter can pass the coarse grid's edge; it is moved onto the edge, where every vector is zero.
    """
    lower = np.minimum(starts // 2, coarse_chips)
    upper = np.minimum((starts + 1) // 2, coarse_chips)
    return np.column_stack([lattice.rank(lower), lattice.rank(upper)])


class Grid:
    """The system for three or more players, with its chain of coarser ones.

    `moves` is k(k - 1), and `size` the length of a vector. `first_player_bust` holds the ranks of the states in which
    the first player is bust, in the order in which the smaller game ranks them.
    """

    def __init__(self, players: int, width: float) -> None:
        """`width` is the chips. It stays unrounded down the chain, so that roundings do not pile up one way."""
        chips = _whole_chips(width)
        self.players = players
        self.moves = players * (players - 1)
        self.size = lattice.size(players, chips)

        all_starts = _row_starts(players, chips)
        self.first_player_bust = lattice.rank(all_starts)
        starts = _with_live_states(all_starts)
        self._rows = _table_of_rows(starts)
        self._live = self._live_states()
        self._right_side, self._smoothed, self._spare = np.zeros((3, self.size))

        coarse_chips = _whole_chips(width / 2)
        self._coarse = Grid(players, width / 2) if coarse_chips >= players else None
        self._parents = _table_of_parents(starts, coarse_chips)

    def _live_states(self) -> Floats:
        """A vector that is 1 at live states and 0 elsewhere. The stencil writes to live states alone."""
        live = np.zeros(self.size)
        ones = np.ones(self.size)
        _stencil(self._rows, ones, ones, of_own=0.0, of_neighbours=0.0, of_b=1.0, out=live)
        return live

    def _residual(self, v: Floats, b: Floats, out: Floats) -> None:
        """Set out = b - A v."""
        _stencil(self._rows, v, b, of_own=-float(self.moves), of_neighbours=1.0, of_b=1.0, out=out)

    def _image(self, v: Floats, out: Floats) -> None:
        """Set out = A v."""
        _stencil(self._rows, v, v, of_own=float(self.moves), of_neighbours=-1.0, of_b=0.0, out=out)

    def subtract_image(self, v: Floats, b: Floats) -> Floats:
        """b - A v, where v may have values at bust states. Exact for whole numbers whose sums stay under 2 ** 53."""
        out = np.zeros(self.size)
        self._residual(v, b, out)
        return out

    def _correct(self, coarse: "Grid", v: Floats, residual: Floats) -> None:
        """Add to v the coarse grid's estimate of what it still lacks."""
        # Halving each of k - 1 coordinates, for a second-order operator, with two parents for each state.
        weight = 2.0 ** (2 - self.players)
        coarse._right_side[:] = 0.0
        _restrict(self._rows, self._parents, residual, weight, coarse._right_side)
        correction = coarse._cycle(coarse._right_side, _COARSE_SWEEPS)
        _prolong(self._rows, self._parents, correction, v)

    def _cycle(self, b: Floats, sweeps: int) -> Floats:
        """A symmetric approximation to the solution, in a buffer that the next cycle reuses.

        It takes this many Jacobi sweeps, a correction from the coarse grid, and as many sweeps again.
        """
        step = _JACOBI_LENGTH / self.players**2
        damping = 1 - step * self.moves
        v = self._smoothed
        spare = self._spare
        _sweep_from_zero(step, self._live, b, v)
        for sweeps_done in range(1, 2 * sweeps):
            if sweeps_done == sweeps and self._coarse is not None:
                self._residual(v, b, spare)
                self._correct(self._coarse, v, spare)
            # A sweep takes v to v + step (b - A v), which is damping × v + step × (its neighbours' sum) + step × b.
            _stencil(self._rows, v, b, damping, step, step, spare)
            v, spare = spare, v
        return v

    def solve(self, b: Floats) -> Floats:
        """The solution, to about half a unit, by conjugate gradients with `_cycle` as the preconditioner."""
        solution, direction, image = np.zeros((3, self.size))
        residual = b.copy()
        previous_energy = 1.0  # Any value will do, since it only scales a direction that is zero.
        for _ in range(_MAX_ITERATIONS):
            correction = self._cycle(residual, _SWEEPS)
            energy = float(residual @ correction)
            still_large = _turn(energy / previous_energy, correction, direction)
            if not still_large:
                return solution
            self._image(direction, image)
            length = energy / float(direction @ image)
            _advance(length, direction, image, solution, residual)
            previous_energy = energy
        raise ArithmeticError("multigrid did not converge")
