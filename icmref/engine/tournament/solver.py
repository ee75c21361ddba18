"""The play in every state of a tournament. docs/future-methods.md, "The tournament".

While the blinds stay, it is policy iteration: solve each state's hand against the present values, and then find the
values of that play. Each hand goes on from its last strategy, so that it does not flip between equilibria, and the
values move ever more cautiously where the iteration goes round in circles. The levels before the last are solved in one
pass each.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats, Integers
from icmref.engine.hands import solving
from icmref.engine.hands.batch import Shape, Stakes, in_pieces
from icmref.engine.hands.compressed import Singles
from icmref.engine.hands.settling import settled
from icmref.engine.hands.solving import Round
from icmref.engine.solver.evaluation import HANDS
from icmref.engine.tournament.states import PARTS, States
from icmref.support import jobs, progress

TASK = "Solving the tournament, once"
# Three seats have at most so many endings and choices.
ENDINGS = 25
CHOICES = 6
_ENDINGS_A_PIECE = 1000

# By the players: the search ends once no player's gains, summed over the hands to come, exceed this share of the
# prizes' range...
_AIM = {2: 1e-7, 3: 1e-5}
# ...or after so many iterations, or as many more as it takes to have solved so many hands.
_FEWEST_ITERATIONS = 12
_MOST_ITERATIONS = 150
_HANDS_SOLVED = 40_000
# A hand is left as it is while its gains are under this share of its widest swing.
_HAND_AIM = {2: 3e-9, 3: 5e-7}
# After so many iterations that were no better than the best, the values go half of the way to the new ones.
_SETBACKS_TO_HALVE = 4
# After each of so many iterations at the start, the changes are followed for so many steps. A step mends this share of
# the hands, and none is taken once no ending has moved by this share of the prizes' range.
_FOLLOWED_ITERATIONS = 6
_FOLLOWING_STEPS = 40
_FOLLOWED_SHARE = 0.012
_WORTH_FOLLOWING = 3e-4

_FIRST_ITERATIONS = 3
_COORDINATES = 40
_MEASURING = [Round(0, 0.0, _COORDINATES)]
# Where a small step does not mend a hand, its equilibrium has gone, and more inertia finds the way to another.
_STEPS = ((32, 0.002), (48, 0.002), (24, 0.03), (24, 0.005), (48, 0.002), (128, 0.001), (256, 0.004))
_MENDING = [*_MEASURING, *(Round(sweeps, inertia, _COORDINATES) for sweeps, inertia in _STEPS)]


class Play(NamedTuple):
    """The strategy of every state at one level, with the chances and the gains that the solver finds for it."""

    strategies: Singles  # [state][choice][hand]: the choices are in the order of `betting.decisions`.
    chances: Floats  # [state][ending]
    gains: Floats  # [state][seat]

    @classmethod
    def blank(cls, states: int, seats: int) -> "Play":
        strategies = np.zeros((states, CHOICES, HANDS), np.float32)
        return cls(strategies, np.zeros((states, ENDINGS)), np.zeros((states, seats)))

    @property
    def by_seat(self) -> Floats:
        """The chances, once for each seat."""
        return self.chances[:, :, None].repeat(self.gains.shape[1], axis=2)


class Stage:
    """Every state's hand at one level of the blinds."""

    def __init__(self, states: States, stakes: Stakes) -> None:
        self.states = states
        hands = states.hands
        self._shapes = list(stakes.by_shape(hands))
        # As [state][ending][seat], in units. An ending that a state lacks has no chips.
        self.stacks = np.zeros((len(states), ENDINGS, states.width))
        prizes = np.zeros(self.stacks.shape)
        for shape, rows in self._shapes:
            after = settled(stakes, shape, hands.take(rows))
            self.stacks[rows, : len(shape.places)] = after.stacks / PARTS
            prizes[rows, : len(shape.places)] = after.cash
        self.onward = states.onward(self.stacks, prizes)

    def _solve(
        self, equities: Floats, rounds: Sequence[Round], last: Play | None, play: Play, chosen: Integers
    ) -> None:
        """Solve the chosen states' hands against these values of their endings, and write them into `play`."""

        def solve(piece: tuple[Shape, Integers]) -> None:
            shape, rows = piece
            choices, endings = len(shape.first_guess), len(shape.places)
            start = None if last is None else last.strategies[rows, :choices]
            after = equities[rows, :endings, : shape.seats]
            found = solving.solved(shape, after, rounds, _HAND_AIM[shape.seats], start)
            play.strategies[rows, :choices] = found.strategies
            play.chances[rows, :endings] = found.chances
            play.gains[rows, : shape.seats] = found.gains

        solving.tables(counts_three=self.states.width > 2)
        by_shape = [(shape, np.intersect1d(rows, chosen)) for shape, rows in self._shapes]
        pieces = in_pieces([(shape, rows) for shape, rows in by_shape if len(rows)], _ENDINGS_A_PIECE)
        list(jobs.side_by_side(solve, pieces))

    def solved(self, values: Floats, rounds: Sequence[Round], last: Play | None = None) -> Play:
        """The play against these values of the next hand, from the first guess or else from the `last` play."""
        play = Play.blank(*values.shape)
        self._solve(self.onward.equities(values), rounds, last, play, np.arange(len(values)))
        return play

    def _follow_the_changes(self, play: Play, played_against: Floats) -> Floats:
        """Mend, in `play`, just the hands whose endings have moved most since they were solved. Returns the values.

        With deep stacks, one hand's change of equilibrium sets off the next one's, along a line of many states. Whole
        iterations would follow that by one state each.
        """
        as_solved = self.onward.equities(played_against)
        values = self.onward.values(play.by_seat, self.states.icm)
        for _ in range(_FOLLOWING_STEPS):
            equities = self.onward.equities(values)
            moves = np.abs(equities - as_solved).max(axis=(1, 2))
            if moves.max() < _WORTH_FOLLOWING * np.ptp(self.states.prizes):
                break
            chosen = np.argsort(-moves, kind="stable")[: ceil(_FOLLOWED_SHARE * len(moves))]
            self._solve(equities, _MENDING, play, play, chosen)
            as_solved[chosen] = equities[chosen]
            values = self.onward.values(play.by_seat, self.states.icm)
        return values

    def one_hand(self, values: Floats) -> tuple[Play, Floats]:
        """The play against these values of the next hand, and the values that it gives."""
        play = self.solved(values, solving.CLOSELY)
        return play, (play.by_seat * self.onward.equities(values)).sum(axis=1)

    def for_ever(self) -> Play:
        """The play if the blinds stay at this level: the least exploitable that the search meets."""
        values = under_icm = self.states.icm
        for _ in range(_FIRST_ITERATIONS):
            play = self.solved(values, solving.FAIRLY)
            values = self.onward.values(play.by_seat, under_icm)
        aim = _AIM[self.states.width] * float(np.ptp(self.states.prizes))
        iterations = int(np.clip(_HANDS_SOLVED // len(self.states), _FEWEST_ITERATIONS, _MOST_ITERATIONS))
        best, least = play, np.inf
        played_against = values
        setbacks = 0
        for iteration in progress.tracked(TASK, range(iterations)):
            play = self.solved(values, _MEASURING, play)
            gain = self.onward.sums(play.by_seat, play.gains).max()
            if gain < least:
                best, least = play, gain
            else:
                setbacks += 1
            if least <= aim:
                break
            played_against = played_against + (values - played_against) / (1 + setbacks / _SETBACKS_TO_HALVE)
            play = self.solved(played_against, _MENDING, play)
            if iteration < _FOLLOWED_ITERATIONS:
                values = played_against = self._follow_the_changes(play, played_against)
            else:
                values = self.onward.values(play.by_seat, under_icm)
        return best
