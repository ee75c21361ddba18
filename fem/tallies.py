"""Means over many games, and the intervals about them. Derived in docs/ruin-methods.md, "The interval"."""

import math
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist

import numpy as np

from fem.lattice import Floats

# The chance that any of the means that are given together is outside its interval.
_MISS_CHANCE = 1e-3
# A sample can lack a rare event, such as a crumb's comeback, and its variance then shows nothing of it. So an interval
# has room for the sum over all games to be off by this many typical deviations of one game.
_ROOM_FOR_RARE_EVENTS = 50
# The most that the steps move a chance: 400 of them in a mean game, and nine stacks that pass zero unseen with chance
# 1e-10 in each. What is over covers the grain of the normal draws.
_ROOM_FOR_STEPS = 5e-7


@dataclass(frozen=True)
class Aim:
    """When sampling may stop: at these errors in any chance and in any worth, after at least so many games.

    None leaves an error free.
    """

    chance_error: Fraction | None = None
    worth_error: Fraction | None = None
    least_games: int = 0


@dataclass(frozen=True)
class Tally:
    """The sums of some values over this many games, and those of their squares."""

    games: int
    sums: Floats
    squares: Floats

    @classmethod
    def of(cls, values: Floats) -> "Tally":
        """The tally of values whose last axis is the games."""
        return cls(values.shape[-1], values.sum(axis=-1), np.square(values).sum(axis=-1))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.games + other.games, self.sums + other.sums, self.squares + other.squares)

    @property
    def means(self) -> Floats:
        return self.sums / self.games

    @property
    def deviations(self) -> Floats:
        """The standard deviation of each value in one game."""
        spread = np.maximum(self.squares - self.sums * self.means, 0)
        return np.asarray(np.sqrt(spread / (self.games - 1)))


@dataclass(frozen=True)
class Interval:
    """How the half-width for one kind of value falls with the games, when `entries` means must all hold at once.

    `typical` is the deviation of such a value on the tables that the weights were fitted on. `reach` is the range of
    its scores, from the best place to the worst.
    """

    entries: int
    typical: float
    reach: float

    @property
    def _standard_errors(self) -> float:
        return -NormalDist().inv_cdf(_MISS_CHANCE / (2 * self.entries))

    def half_width(self, deviation: float, games: int) -> float:
        normal = self._standard_errors * deviation / math.sqrt(games)
        return normal + _ROOM_FOR_RARE_EVENTS * self.typical / games + _ROOM_FOR_STEPS * self.reach

    def games_for(self, deviation: float, half_width: float) -> float:
        """The games at which the half-width falls to this. It is the root of a quadratic in their square root."""
        room = half_width - _ROOM_FOR_STEPS * self.reach
        normal = self._standard_errors * deviation
        root = (normal + math.sqrt(normal**2 + 4 * room * _ROOM_FOR_RARE_EVENTS * self.typical)) / (2 * room)
        return root**2
