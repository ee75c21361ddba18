"""The equilibrium of a game whose advantages are linear in the frequencies, by Lemke's method.

Each hand is paid a bonus of t for keeping a first, pure choice, so that for large t this choice is the equilibrium. The
equilibrium then moves along straight segments as t falls to zero. docs/nash-methods.md, "Pivoting".
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats

# For one hand, how fast every hand's advantage changes with its frequency.
Column = Callable[[int], Floats]

# Bonuses differ by multiples of the golden ratio, modulo 1, so that two hands never turn at the same t.
_GOLDEN = 0.6180339887498949


class _Direction(NamedTuple):
    """How fast each hand's frequency, each hand's advantage and t change along one segment."""

    frequencies: Floats
    advantage: Floats
    t: float


def _sides(frequencies: Floats) -> Floats:
    """For each hand, 1 if it pushes and -1 if it folds."""
    return 2 * frequencies - 1


def _distances(room: Floats, speed: Floats) -> Floats:
    """How far each can go before its room is used up, which is without end unless its speed is positive."""
    endless = np.full(len(room), np.inf)
    return np.asarray(np.divide(np.maximum(room, 0), speed, out=endless, where=speed > 0))


class _Path:
    """A corner of the path of equilibria, at which one hand is turning. Advantages include the bonus.

    The turning hand is either entering, which is to say that it starts to mix, or has just stopped mixing.
    """

    def __init__(self, pure: Floats, advantage: Floats, column: Column) -> None:
        """Start at the least t at which every hand is content with its pure choice."""
        self._column = column
        self._bonus = _sides(pure) * (1 + (np.arange(len(pure)) * _GOLDEN) % 1)
        self._turning = int(np.argmin(advantage / self._bonus))
        self._entering = True
        # The column of each hand that mixes, not counting the turning one.
        self._mixing: dict[int, Floats] = {}
        self.t = -advantage[self._turning] / self._bonus[self._turning]
        self.frequencies = pure
        self._advantage = advantage + self.t * self._bonus

    def direction(self) -> _Direction:
        """The next segment. The mixing hands' frequencies and t move so that those hands stay indifferent."""
        hands = len(self.frequencies)
        side = _sides(self.frequencies)[self._turning]
        mixing = list(self._mixing)
        constrained = [*mixing, self._turning]
        moves = np.zeros(hands)
        if self._entering:
            # The turning hand leaves its pure choice at unit speed, and stays indifferent too.
            moves[self._turning] = -side
            drive = -side * self._column(self._turning)
            target = -drive[constrained]
        else:
            # The turning hand stays where it is, and comes to prefer that at unit speed.
            drive = np.zeros(hands)
            target = np.zeros(len(constrained))
            target[-1] = side
        basis = np.array([*self._mixing.values(), self._bonus])
        rates = np.linalg.solve(basis[:, constrained].T, target)
        moves[mixing] = rates[:-1]
        return _Direction(frequencies=moves, advantage=rates @ basis + drive, t=rates[-1])

    def next_corner(self, direction: _Direction) -> tuple[int, float]:
        """The hand that turns next, and how far along the segment it does so."""
        # A pure hand turns when its preference runs out...
        sides = _sides(self.frequencies)
        distances = _distances(sides * self._advantage, -sides * direction.advantage)
        # ...and any other when its frequency reaches 0 or 1.
        others = [*self._mixing, self._turning]
        room = np.where(direction.frequencies > 0, 1 - self.frequencies, self.frequencies)
        distances[others] = _distances(room[others], np.abs(direction.frequencies[others]))
        hand = int(np.argmin(distances))
        return hand, distances[hand]

    def advance(self, direction: _Direction, distance: float) -> None:
        """Move along the segment."""
        self.frequencies = self.frequencies + distance * direction.frequencies
        self._advantage = self._advantage + distance * direction.advantage
        self.t = self.t + distance * direction.t

    def turn(self, hand: int, direction: _Direction) -> None:
        """Make this hand the turning one, at the end of a segment in this direction."""
        if self._entering:
            self._mixing[self._turning] = self._column(self._turning)
        self._turning = hand
        self._entering = hand not in self._mixing
        if not self._entering:
            del self._mixing[hand]
            # Set exactly, since the sum that led here is rounded.
            self.frequencies[hand] = 1.0 if direction.frequencies[hand] > 0 else 0.0


def equilibrium(played: Floats, advantage: Floats, column: Column, most: int) -> Floats | None:
    """Frequencies at which each hand's advantage is at most 0, is 0, or is at least 0, as it folds, mixes or pushes.

    `advantage` holds at `played`, and `column(hand)` is its rate of change with that hand's frequency. None if the path
    is longer than `most` segments, or is lost in rounding.
    """
    pure = played.round()
    for hand in np.flatnonzero(pure != played).tolist():
        advantage = advantage + column(hand) * (pure[hand] - played[hand])
    path = _Path(pure, advantage, column)
    if path.t <= 0:
        return pure
    for _ in range(most):
        try:
            direction = path.direction()
        except np.linalg.LinAlgError:
            return None
        hand, to_corner = path.next_corner(direction)
        to_no_bonus = path.t / -direction.t if direction.t < 0 else np.inf
        distance = min(to_corner, to_no_bonus)
        if not np.isfinite(distance):
            return None
        path.advance(direction, distance)
        if distance == to_no_bonus:
            return np.asarray(np.clip(path.frequencies, 0, 1))
        path.turn(hand, direction)
    return None
