"""FGS that spends its effort by how often a hand is met. docs/future-methods.md, "FGS".

Going forward, each depth's hands are solved roughly against plain values, which says which hands are likely to follow.
Those are played at the next depth. Going back, each hand is solved against the values of the depth after it. An ending
whose hand was not played takes the correction of its nearest neighbour, and the error counts what that may miss.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import lcm
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats, Integers
from icmref.engine.future import effort
from icmref.engine.future.effort import Grade
from icmref.engine.future.in_full import TASK
from icmref.engine.future.neighbours import Corrections, Neighbours
from icmref.engine.hands import solving
from icmref.engine.hands.batch import MOST_PARTS, Hands, Shape, Stakes, in_parts, in_pieces, next_seats
from icmref.engine.hands.settling import Settled, settled
from icmref.engine.showdowns.tables import TABLE_HANDS
from icmref.engine.valuation.positions import Position, of_chips, plain_values
from icmref.model.answer import Answer
from icmref.model.models import ICM
from icmref.model.spot import Spot
from icmref.support import jobs, progress

# ICM without the second evaluation that estimates its error, which is far below the rest here.
_QUICK_ICM = replace(ICM, engine="icmref.engine.valuation.icm:unchecked_equities")
# A pot splits exactly among two or three if a part is cut into this many for each hand.
_SPLITS = 6
# A piece of work has about this many endings, or fewer where each costs more.
_ENDINGS_A_PIECE = 8_000
# Of the hands that may follow, this many times as many as will be played are kept in the running.
_IN_THE_RUNNING = 4
# With each number of seats, at least so many are played, so that every hand has a neighbour.
_FEWEST_ALIKE = 24
# Where a seat could still gain g and the widest swing is s, equities are off by about this times the root of g s.
_OFF_EQUILIBRIUM = 0.1
# The rest are shares of the widest swing. Two equilibria that differ in one class of hands are about this far apart.
_ONE_CLASS = 1.5e-4
# A first hand is finished on the exact table if the compressed one may have cost it more than this.
_MOST_TABLE_ERROR = 4e-5
# With full card removal the table also gives what folded cards do, and errs as if this much more were three-way.
_BY_FOLDED_CARDS = 0.25


class _Likely(NamedTuple):
    """Hands, each with the sum of its chances from all the first ones."""

    hands: Hands
    weights: Floats

    def take(self, rows: Integers) -> "_Likely":
        return _Likely(self.hands.take(rows), self.weights[rows])


def _merged(parts: Sequence[_Likely], most: int) -> _Likely:
    """The distinct hands of these, the most likely first, up to so many."""
    stacks = np.concatenate([part.hands.stacks for part in parts])
    bounties = np.concatenate([part.hands.bounties for part in parts])
    # Rows are told apart by a hash, since sorting whole rows is slow. If two clash, one merely borrows a correction.
    columns = np.hstack([stacks, bounties.view(np.int64)]).view(np.uint64)
    multipliers = np.random.default_rng(0).integers(1 << 63, size=columns.shape[1], dtype=np.uint64) * 2 + 1
    mixed = columns * multipliers
    _, firsts, row_of = np.unique((mixed ^ mixed >> 29).sum(axis=1), return_index=True, return_inverse=True)
    weights = np.bincount(row_of, np.concatenate([part.weights for part in parts]), len(firsts)).astype(np.float64)
    heaviest = np.argsort(-weights, kind="stable")[:most]
    return _Likely(Hands(stacks, bounties).take(firsts[heaviest]), weights[heaviest])


def _following(stacks: Integers, bounties: Floats) -> tuple[Hands, Integers]:
    """The hands after these positions, and the seat that each of their players had before."""
    seats = next_seats(stacks)
    return Hands(np.take_along_axis(stacks, seats, 1), np.take_along_axis(bounties, seats, 1)), seats


def _part(spot: Spot, positions: Sequence[Position]) -> Fraction:
    """So small a part of a chip that every amount is whole. Where no such part fits, amounts are rounded to one."""
    posts = (chips for hands_on in range(1, spot.depth + 1) for chips in spot.level(hands_on))
    parts = lcm(*{position.unit for position in positions}, *(chips.denominator for chips in posts))
    splits = 0 if spot.odd_chip == "whole" else spot.depth
    while splits and sum(spot.stacks) * parts * _SPLITS <= MOST_PARTS:
        parts *= _SPLITS
        splits -= 1
    return max(Fraction(1, parts), sum(spot.stacks, Fraction(0)) / MOST_PARTS)


class _Depth:
    """The hands that are played so many hands after the spot."""

    def __init__(self, stakes: Stakes, likely: _Likely, is_first: bool = False) -> None:
        self.is_first = is_first
        self.stakes = stakes
        self.hands, self.weights = likely
        self.neighbours = Neighbours(stakes, self.hands)

    def _plain(self, stacks: Integers, bounties: Floats) -> Floats:
        spot = self.stakes.spot
        chips = stacks.astype(np.float64) * float(self.stakes.part)
        found = of_chips(spot, chips, bounties.sum(axis=1), _QUICK_ICM)
        return np.where(stacks > 0, found.values, 0.0)

    def _endings(self, shape: Shape, rows: Integers) -> tuple[Settled, Floats]:
        """These hands' endings with one row for each, and their plain values."""
        after = settled(self.stakes, shape, self.hands.take(rows)).in_rows()
        return after, self._plain(after.stacks, after.bounties) + after.cash

    def pieces(self, rows: Integers, grade: Grade) -> list[tuple[Shape, Integers]]:
        """These rows in pieces of work, each of one shape."""
        found = in_pieces(self.stakes.by_shape(self.hands.take(rows)), round(_ENDINGS_A_PIECE / grade.cost))
        return [(shape, rows[part]) for shape, part in found]

    def look_ahead(self, later: Stakes, piece: tuple[Shape, Integers]) -> _Likely:
        """The hands that follow these ones, if all play as the plain values have it."""
        shape, rows = piece
        after, values = self._endings(shape, rows)
        equities = values.reshape(len(rows), len(shape.places), -1)[:, :, : shape.seats]
        chances = solving.solved(shape, equities, effort.ROUGH.rounds).chances
        hands, _ = _following(after.stacks, after.bounties)
        weights = chances * self.weights[rows, None]
        return _Likely(hands, weights.ravel()).take(np.flatnonzero(later.are_played(hands)))

    def solve(self, later: Corrections | None, grade: Grade, piece: tuple[Shape, Integers]) -> tuple[Floats, Floats]:
        """What playing these hands and the later ones adds to their plain values, as [hand][seat], and its error."""
        shape, rows = piece
        after, values = self._endings(shape, rows)
        errors = np.zeros(len(values)) if later is None else _correct(values, after.stacks, after.bounties, later)
        values = values.reshape(len(rows), len(shape.places), -1)
        chances, own_errors = _played(shape, values[:, :, : shape.seats], grade, self.is_first)
        equities = np.einsum("he,hes->hs", chances, values)
        inherited = (chances * errors.reshape(len(rows), -1)).sum(axis=1)
        return equities - self._plain(*self.hands.take(rows)), own_errors + inherited

    def graded(self) -> list[tuple[Grade, Integers]]:
        """Each grade with its rows. The values of the first hands are the answer, so all are solved closely."""
        if self.is_first:
            return [(effort.CLOSE, np.arange(len(self.weights)))]
        grades = effort.grades(self.weights)
        return [(grade, np.flatnonzero(grades == number)) for number, grade in enumerate(effort.GRADES)]


def _played(shape: Shape, values: Floats, grade: Grade, is_first: bool) -> tuple[Floats, Floats]:
    """The chances of these hands' endings, and an estimate of what each solve leaves its equities off by."""
    aim = effort.FIRST_AIM if is_first else effort.LATER_AIM
    found = solving.solved(shape, values, grade.rounds, aim)
    three_way = found.chances @ (np.count_nonzero(shape.places, axis=1) == TABLE_HANDS)
    table_errors = grade.table_error * (three_way + (_BY_FOLDED_CARDS if shape.has_full_removal else 0))
    (rough,) = np.nonzero(is_first & (table_errors > _MOST_TABLE_ERROR))
    if len(rough):
        exact = solving.solved(shape, values[rough], solving.EXACTLY, aim, found.strategies[rough])
        found.chances[rough], found.gains[rough], table_errors[rough] = exact.chances, exact.gains, 0
    swing = np.ptp(values, axis=1).max(axis=1)
    errors = _OFF_EQUILIBRIUM * np.sqrt(np.abs(found.gains).sum(axis=1) * swing) + table_errors * swing
    if is_first and shape.seats > 2:
        errors = np.maximum(errors, _ONE_CLASS * swing)
    return found.chances, errors


def _correct(values: Floats, stacks: Integers, bounties: Floats, corrections: Corrections) -> Floats:
    """Add to these positions' values what their further hands do, and return the error of each."""
    hands, seats = _following(stacks, bounties)
    added, errors = corrections.at(hands)
    values[np.arange(len(values))[:, None], seats] += added
    return errors


class Simulation:
    """The further hands after some positions of a spot. `seconds` is a forecast of their processor time."""

    def __init__(self, spot: Spot, positions: Sequence[Position]) -> None:
        self._spot = spot
        self._positions = positions
        part = _part(spot, positions)
        self._stakes = [Stakes(spot, hands_on, part) for hands_on in range(1, spot.depth + 1)]
        parts = [[in_parts(chips, part) for chips in each.stacks] for each in positions]
        self._stacks = np.array(parts, np.int64)
        self._bounties = np.array([each.bounties or [0] * len(each.parts) for each in positions], np.float64)
        hands, _ = _following(self._stacks, self._bounties)
        played = np.flatnonzero(self._stakes[0].are_played(hands))
        self._first = _merged([_Likely(hands, np.ones(len(positions))).take(played)], len(positions))
        self._spent = 0.0
        self.seconds = effort.forecast(spot, self._first.hands.seats)

    def _report(self, shape: Shape, rows: Integers, grade: Grade) -> None:
        self._spent += len(rows) * effort.seconds(self._spot, shape.seats, grade.cost)
        progress.advance(TASK, min(1, self._spent / self.seconds))

    def _after(self, depth: _Depth, number: int) -> _Depth:
        """The hands to play at this number of hands after the spot, from those of the hand before."""
        stakes = self._stakes[number - 1]
        most = effort.hands_at(number, len(self._first.weights), len(self._spot.stacks))
        pieces = depth.pieces(np.arange(len(depth.weights)), effort.ROUGH)
        parts = [_Likely(depth.hands, depth.weights).take(np.arange(0))]
        for piece, likely in zip(pieces, jobs.side_by_side(partial(depth.look_ahead, stakes), pieces), strict=True):
            parts.append(likely)
            if sum(len(part.weights) for part in parts) > 2 * _IN_THE_RUNNING * most:
                parts = [_merged(parts, _IN_THE_RUNNING * most)]
            self._report(*piece, effort.ROUGH)
        running = _merged(parts, _IN_THE_RUNNING * most)

        is_chosen = np.arange(len(running.weights)) < most
        seats = running.hands.seats
        for count in np.unique(seats):
            is_chosen[np.flatnonzero(seats == count)[:_FEWEST_ALIKE]] = True
        chosen = _Depth(stakes, running.take(np.flatnonzero(is_chosen)))
        # A hand matters also for those that borrow from it.
        others = running.take(np.flatnonzero(~is_chosen))
        np.add.at(chosen.weights, chosen.neighbours.nearest(others.hands)[0], others.weights)
        return chosen

    def _corrections(self, depth: _Depth, later: Corrections | None) -> Corrections:
        corrections = np.zeros(depth.hands.stacks.shape)
        errors = np.zeros(len(corrections))
        for grade, graded in depth.graded():
            pieces = depth.pieces(graded, grade)
            results = jobs.side_by_side(partial(depth.solve, later, grade), pieces)
            for (shape, rows), found in zip(pieces, results, strict=True):
                corrections[rows], errors[rows] = found
                self._report(shape, rows, grade)
        return Corrections(depth.neighbours, corrections, errors)

    def values(self) -> Answer[Floats]:
        """Each seat's equity after the spot's further hands, as [position][seat]."""
        solving.tables(counts_three=len(self._spot.stacks) > 2)
        depths = [_Depth(self._stakes[0], self._first, is_first=True)]
        for number in range(2, self._spot.depth + 1):
            depths.append(self._after(depths[-1], number))
        later = None
        for depth in reversed(depths):
            later = self._corrections(depth, later)
        assert later is not None
        standing = plain_values(self._spot, self._positions)
        errors = _correct(standing.values, self._stacks, self._bounties, later)
        return Answer(standing.values, self._spot.model, "estimated", standing.error + float(errors.max()))
