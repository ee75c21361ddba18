"""What further hands add to the plain value of any position, from the hands that have been played.

A hand that was played has its own correction. Any other takes that of the nearest one with as many seats.
"""

import numpy as np
from scipy.spatial import KDTree

from icmref.engine.arrays import Floats, Integers
from icmref.engine.hands.batch import Hands, Stakes

# A bounty that is larger by the mean bounty counts as a stack that is larger by this share.
_BOUNTY_SCALE = 0.3
# The nearest hand may be missed for one that is this much further off, which is far quicker with many seats.
_NEAR_ENOUGH = 0.5
# How steeply corrections change is measured on at most this many hands with each number of seats.
_MEASURED = 2000
# Those that borrow are the rarer hands, whose corrections change more steeply than the measured ones.
_STEEPER = 2


class Neighbours:
    """The hands that are played at one depth."""

    def __init__(self, stakes: Stakes, hands: Hands) -> None:
        self._stakes = stakes
        self._half_a_blind = stakes.in_parts[1] / 2
        bounties = stakes.spot.bounties
        self._bounty_weight = _BOUNTY_SCALE * len(bounties) / float(sum(bounties)) if any(bounties) else 0.0
        seats = hands.seats
        self._rows = {count: np.flatnonzero(seats == count) for count in np.unique(seats).tolist()}
        self._trees = {count: KDTree(self._points(hands.take(rows), count)) for count, rows in self._rows.items()}

    def _points(self, hands: Hands, seats: int) -> Floats:
        """Where hands lie. Stacks are compared by their ratio, down to those that are smaller than a blind."""
        points = np.log(hands.stacks[:, :seats] + self._half_a_blind)
        if self._bounty_weight:
            return np.hstack([points, self._bounty_weight * hands.bounties[:, :seats]])
        return np.asarray(points)

    def nearest(self, hands: Hands) -> tuple[Integers, Floats]:
        """For each hand, the row of the nearest one that is played, and how far off that is.

        The row is -1 where there is none. The distance is then 0 if the rules play no hand there, and else infinite.
        """
        are_played = self._stakes.are_played(hands)
        seats = np.where(are_played, hands.seats, 0)
        rows = np.full(len(seats), -1)
        distances = np.where(are_played, np.inf, 0.0)
        for count, tree in self._trees.items():
            asking = np.flatnonzero(seats == count)
            distances[asking], found = tree.query(self._points(hands.take(asking), count), eps=_NEAR_ENOUGH)
            rows[asking] = self._rows[count][found]
        return rows, distances

    def steepness(self, corrections: Floats) -> Floats:
        """For each row, what a correction is off by at a distance of 1, from how far neighbours' corrections differ."""
        slopes = np.full(len(corrections), np.inf)
        for count, tree in self._trees.items():
            rows = self._rows[count]
            if len(rows) > 1:
                sample = slice(None, None, len(rows) // _MEASURED + 1)
                distances, found = tree.query(tree.data[sample], k=[2])
                misses = np.abs(corrections[rows[sample]] - corrections[rows[found[:, 0]]]).max(axis=1)
                slopes[rows] = _STEEPER * misses.sum() / max(distances.sum(), np.finfo(float).tiny)
        return slopes


class Corrections:
    """The played hands' corrections, as [row][seat], each with its error."""

    def __init__(self, neighbours: Neighbours, corrections: Floats, errors: Floats) -> None:
        self._neighbours = neighbours
        # A last row of no correction serves where there is no neighbour.
        self._corrections = np.vstack([corrections, np.zeros(corrections.shape[1])])
        self._errors = np.append(errors, 0.0)
        self._slopes = np.append(neighbours.steepness(corrections), np.inf)
        self._largest = float(np.abs(corrections).max(initial=0))

    def at(self, hands: Hands) -> tuple[Floats, Floats]:
        """Each hand's correction as [hand][seat], and its error."""
        rows, distances = self._neighbours.nearest(hands)
        borrowed = np.multiply(self._slopes[rows], distances, out=np.zeros(len(rows)), where=distances > 0)
        return self._corrections[rows], self._errors[rows] + np.minimum(borrowed, self._largest)
