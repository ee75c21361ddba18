"""The states of a tournament, and how any position after a hand lies among them.

A *state* is the stacks before a hand, in acting order, in whole units. A stack of 0 units stands for a player who still
has a speck of a chip, and who may yet see another bust first. So rounding a position never ends anyone's tournament.

*Values* are each seat's equity in each state, as [state][seat]. They are 0 for a third seat that has gone.
"""

from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import gcrotmk

from icmref.engine import arrays
from icmref.engine.arrays import Flags, Floats, Integers
from icmref.engine.hands.batch import Hands, Stakes, next_seats
from icmref.engine.valuation.stacks import of_batch
from icmref.model.lattice import lattice_of
from icmref.model.models import ICM
from icmref.model.spot import Spot
from icmref.support.errors import UnsupportedError

# A unit has so many parts that any usual blind or ante is whole, that pots split exactly, and that one part is a speck.
PARTS = 720_720 << 20
# Before each hand the players stop with this chance, and take their ICM equity. So even endless play has a value.
_STOPPING = 1e-9
# What may be left of the equations of `Onward.sums`, relative to their right-hand side.
_RESIDUAL = 1e-9
_MOST_RESTARTS = 2000
_ROUNDING = 1e-14
# Values have kinks, as where a stack equals a blind. They have cost up to 2.7 times what a quadratic would miss.
_FOR_KINKS = 4


class _Corners(NamedTuple):
    """The states around each of some positions and their weights, as [position][corner]."""

    states: Integers
    weights: Floats


class Onward(NamedTuple):
    """Each seat's equity after each ending, as a linear function of the next hand's values.

    The rows of `matrix` are (position, seat) and its columns (state, seat). `won` is the prizes that are settled.
    """

    matrix: Any
    won: Floats

    def carried(self, amounts: Floats) -> Floats:
        """An amount for each state and seat, interpolated at the positions. It has the shape of `won`."""
        return np.asarray((self.matrix @ amounts.ravel()).reshape(self.won.shape))

    def equities(self, values: Floats) -> Floats:
        """The equities, in the shape of `won`."""
        return self.won + self.carried(values)

    def sums(self, chances: Floats, each_hand: Floats) -> Floats:
        """The x with x = each_hand + Σ chances × (x after the ending): a sum over all the hands to come.

        The positions are the endings of every state, and `chances` is [state][ending][seat].
        """
        states, endings, seats = chances.shape
        own_row = np.arange(states * seats).reshape(states, 1, seats).repeat(endings, axis=1)
        mixing = sparse.csr_array((chances.ravel(), (own_row.ravel(), np.arange(chances.size))))
        equations = sparse.eye_array(states * seats) - (1 - _STOPPING) * (mixing @ self.matrix)
        found, unsolved = gcrotmk(equations, each_hand.ravel(), rtol=_RESIDUAL, atol=0, maxiter=_MOST_RESTARTS)
        if unsolved:
            raise UnsupportedError("this tournament lasts too many hands to be summed; raise the blinds")
        return np.asarray(found.reshape(states, seats))

    def values(self, chances: Floats, under_icm: Floats) -> Floats:
        """The values if every hand to come ends with these chances. What is summed is how each hand changes ICM's."""
        change = (chances * self.equities(under_icm)).sum(axis=1) - under_icm
        # Where the prizes are equal nothing changes, and there is only rounding to sum.
        change[np.abs(change) < _ROUNDING * under_icm.max()] = 0
        return under_icm + self.sums(chances, change)


def _splits(units: int, seats: int) -> Integers:
    """Every way to give the units to so many seats, some of whom may have none, as [way][seat]."""
    bars = np.array(list(combinations(range(units + seats - 1), seats - 1)))
    return np.diff(bars, prepend=-1, append=units + seats - 1, axis=1) - 1


class States:
    """The states of the tournament that follows a spot: those of all its players, and then any that are heads-up."""

    def __init__(self, spot: Spot) -> None:
        self.lattice = lattice = lattice_of(spot)
        self.width = lattice.players
        # Without payouts, the winner has all the chips.
        payouts = spot.payouts or (sum(spot.stacks, Fraction(0)),)
        self.prizes = arrays.padded(arrays.floats(payouts), self.width)
        self.stakes = [Stakes(spot, 1 + level, lattice.unit / PARTS) for level in range(len(lattice.levels))]

        by_seats = [_splits(lattice.units, seats) for seats in range(self.width, 1, -1)]
        self.seats = np.concatenate([np.full(len(each), each.shape[1]) for each in by_seats])
        self.units = np.vstack([np.pad(each, [(0, 0), (0, self.width - each.shape[1])]) for each in by_seats])
        # As [seats][first stack][second stack].
        self._numbers = np.full((self.width + 1, lattice.units + 1, lattice.units + 1), -1)
        self._numbers[self.seats, self.units[:, 0], self.units[:, 1]] = np.arange(len(self.seats))

    def __len__(self) -> int:
        return len(self.seats)

    @property
    def is_live(self) -> Flags:
        """Whether each seat is in the game, as [state][seat]."""
        return np.arange(self.width) < self.seats[:, None]

    @property
    def hands(self) -> Hands:
        """The states as hands to play."""
        stacks = np.maximum(self.units * PARTS, self.is_live)
        return Hands(stacks, np.zeros(stacks.shape))

    @cached_property
    def icm(self) -> Floats:
        """The values under ICM."""
        found = of_batch(ICM, self.hands.stacks / PARTS, self.prizes)
        return np.where(self.is_live, found.values, 0.0)

    def _corners(self, stacks: Floats) -> _Corners:
        """Linear interpolation in the lattice's triangles, for stacks in units that are in their new acting order.

        Rounding all stacks down leaves 0, 1 or 2 units over. A corner gives them to one seat, or to all but one.
        """
        seats = np.count_nonzero(stacks, axis=1)
        below = np.floor(stacks + 1e-9).astype(np.int64)
        rest = np.clip(stacks - below, 0, 1)
        over = (self.lattice.units - below.sum(axis=1))[:, None]
        one_seat = np.eye(self.width, dtype=np.int64)
        corners = below[:, None] + np.select([over[:, None] == 1, over[:, None] == 2], [one_seat, 1 - one_seat])
        weights = np.select([over == 1, over == 2], [rest, 1 - rest], one_seat[0])
        weights = weights / weights.sum(axis=1, keepdims=True) * (seats > 1)[:, None]
        states = self._numbers[seats[:, None], corners[:, :, 0], corners[:, :, 1]]
        return _Corners(np.where(weights > 0, states, 0), weights)

    def onward(self, stacks: Floats, won: Floats) -> Onward:
        """The equities at these stacks in units, where the busted have `won`. Seats are the last axis."""
        flat = stacks.reshape(-1, self.width)
        old_seats = next_seats(flat)
        corners = self._corners(np.take_along_axis(flat, old_seats, 1))
        # These are [position][corner][new seat].
        rows = (np.arange(len(flat))[:, None] * self.width + old_seats)[:, None]
        columns = corners.states[:, :, None] * self.width + np.arange(self.width)
        rows, columns, weights = np.broadcast_arrays(rows, columns, corners.weights[:, :, None])
        kept = (weights > 0) & self.is_live.ravel()[columns]
        matrix = sparse.csr_array((weights[kept], (rows[kept], columns[kept])), (flat.size, len(self) * self.width))
        has_won = (stacks > 0) & (np.count_nonzero(stacks, axis=-1, keepdims=True) == 1)
        return Onward(matrix, won + has_won * self.prizes[0])

    def _curvatures(self, values: Floats) -> Floats:
        """For each state, the largest second difference of any seat's value along a line of the lattice."""
        largest = np.zeros(len(self))
        one_seat = np.eye(self.width, dtype=np.int64)
        for one, other in combinations(range(self.width), 2):
            (inner,) = np.nonzero((self.units[:, one] > 0) & (self.units[:, other] > 0))
            step = one_seat[one] - one_seat[other]
            before, after = (
                self._numbers[self.seats[inner], moved[:, 0], moved[:, 1]]
                for moved in (self.units[inner] - step, self.units[inner] + step)
            )
            differences = np.abs(values[before] - 2 * values[inner] + values[after]).max(axis=1)
            largest[inner] = np.maximum(largest[inner], differences)
        return largest

    def rounding_errors(self, stacks: Floats, values: Floats) -> Floats:
        """An estimate of what interpolating these values misses at each position. It is 0 at a state.

        For a quadratic the miss is half the sum, over the triangle's sides, of w w' times the second difference.
        """
        flat = stacks.reshape(-1, self.width)
        corners = self._corners(np.take_along_axis(flat, next_seats(flat), 1))
        over_sides = (corners.weights.sum(axis=1) - (corners.weights**2).sum(axis=1)) / 2
        curvature = (self._curvatures(values)[corners.states] * (corners.weights > 0)).max(axis=1)
        return np.asarray((_FOR_KINKS * over_sides * curvature / 2).reshape(stacks.shape[:-1]))
