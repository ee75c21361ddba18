"""A heads-up hand in which one seat's gain is the other's loss, as a linear program for each seat.

A seat's unknowns are its ranges, in which its worth is linear. It makes the most of the least that the other's replies
leave it. Only hands that are in doubt are unknowns, and the other seat may reply with anything. So the answer is exact
if the remaining hands are played rightly, which its exploitability shows. docs/nash-methods.md, "Heads-up".
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from icmref.engine.arrays import Flags, Floats
from icmref.engine.showdowns import tables
from icmref.engine.solver.evaluation import HANDS, TWO_WAY_ORDERS
from icmref.engine.solver.game import Game
from icmref.engine.solver.plan import NONE

# The least that HiGHS takes.
_TOLERANCES = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
# Payoffs are scaled to this spread, which makes those tolerances a far smaller share of it.
_SPREAD = 1e3
# A hand that comes to a choice less often than this does so by rounding alone.
_NEVER = 1e-12

# For each hand, a linear form in the number 1 and then the unknowns, as a sparse matrix.
Forms = Any


def _ends(game: Game, node: int, held: tuple[int, int]) -> Iterator[tuple[int, tuple[int, int]]]:
    """Each end from this node on, with the range that each seat holds there."""
    plan = game.plan
    choice = plan.choice[node]
    if choice == NONE:
        yield node, held
        return
    stopping = game.choices.stopping(choice)
    for child, after in ((plan.after_stopping[node], stopping), (plan.after_going_on[node], choice)):
        yield from _ends(game, child, (after, held[1]) if plan.seat[node] == 0 else (held[0], after))


class _Program:
    """One seat's program.

    The unknowns are how often each doubtful hand gets to a choice and goes on, and then the seat's worth at each of the
    other's choices, against each hand.
    """

    def __init__(self, game: Game, strategy: Floats, in_doubt: Flags, seat: int) -> None:
        self._game = game
        self._strategy = strategy
        self._seat = seat
        is_own = game.choices.seats == seat
        self._own = np.flatnonzero(is_own).tolist()
        self._others = np.flatnonzero(~is_own).tolist()
        self._in_doubt = in_doubt & is_own[:, None]
        self._doubts = int(self._in_doubt.sum())
        self._width = 1 + self._doubts + HANDS * len(self._others)
        self._counts = tables.HEADS_UP.counts()
        self._ranges = self._own_ranges()

    def _unknowns(self, hands: Any, first: int) -> Forms:
        """The forms in which these hands are the unknowns from `first` on, and the others are zero."""
        columns = 1 + first + np.arange(len(hands))
        return sparse.csr_array((np.ones(len(hands)), (hands, columns)), shape=(HANDS, self._width))

    def _own_ranges(self) -> dict[int, Forms]:
        choices = self._game.choices
        always = sparse.csr_array((np.ones(HANDS), (range(HANDS), [0] * HANDS)), shape=(HANDS, self._width))
        ranges = {choices.any_two: always}
        for choice in self._own:
            doubtful = self._in_doubt[choice]
            before = ranges[choices.before[choice]]
            settled = sparse.diags_array(np.where(doubtful, 0, self._strategy[choice])) @ before
            ranges[choice] = settled + self._unknowns(np.flatnonzero(doubtful), int(self._in_doubt[:choice].sum()))
            ranges[choices.stopping(choice)] = before - ranges[choice]
        return ranges

    def _worth_at(self, choice: int) -> Forms:
        return self._unknowns(range(HANDS), self._doubts + HANDS * self._others.index(choice))

    def _worths(self) -> dict[int, Forms]:
        """For each range of the other seat, this seat's worth from there on against each of its hands."""
        game = self._game
        any_two = game.choices.any_two
        deals = self._counts / self._counts.sum(axis=(0, 2))[:, None]
        worths: dict[int, Forms] = {}
        for node, held in _ends(game, 0, (any_two, any_two)):
            pays = deals @ game.payoffs[self._seat, node, :TWO_WAY_ORDERS] * (_SPREAD / game.spread)
            theirs = held[1 - self._seat]
            worths[theirs] = worths.get(theirs, 0) + sparse.csr_array(pays.T) @ self._ranges[held[self._seat]]
        for choice in self._others:
            before = game.choices.before[choice]
            worths[before] = worths.get(before, 0) + self._worth_at(choice)
        return worths

    def _at_most_zero(self, worths: dict[int, Forms]) -> Forms:
        """The constraints: no range is negative, and the seat gets no more than either reply leaves it."""
        choices = self._game.choices
        rows = [-self._ranges[choices.stopping(choice)][self._in_doubt[choice]] for choice in self._own]
        for choice in self._others:
            replies = [worths[choice], worths[choices.stopping(choice)]]
            if not self._game.free[choice]:
                goes_on = self._strategy[choice]
                replies = [sparse.diags_array(goes_on) @ replies[0] + sparse.diags_array(1 - goes_on) @ replies[1]]
            rows += [self._worth_at(choice) - reply for reply in replies]
        return sparse.vstack(rows, format="csc")

    def solve_into(self, strategy: Floats) -> None:
        """Put the seat's best play of its doubtful hands into the strategy, unless the program fails."""
        if not self._doubts:
            return
        worths = self._worths()
        chances = self._counts.sum(axis=(0, 2)) / self._counts.sum()
        objective = HANDS * chances @ worths[self._game.choices.any_two]
        rows = self._at_most_zero(worths)
        bounds = [(0, None)] * self._doubts + [(None, None)] * (HANDS * len(self._others))
        limits = -rows[:, [0]].toarray().ravel()
        found = linprog(-objective[1:], rows[:, 1:], limits, bounds=bounds, method="highs-ds", options=_TOLERANCES)
        if not found.success:
            return
        unknowns = np.r_[1, found.x]
        for choice in self._own:
            before = self._ranges[self._game.choices.before[choice]] @ unknowns
            solved = self._in_doubt[choice] & (before > _NEVER)
            strategy[choice, solved] = np.clip((self._ranges[choice] @ unknowns)[solved] / before[solved], 0, 1)


def equilibrium(game: Game, strategy: Floats, in_doubt: Flags) -> Floats:
    """The strategy with each seat's best play of the hands that are `in_doubt`, as [choice][hand]."""
    solved = strategy.copy()
    for seat in range(2):
        _Program(game, strategy, in_doubt, seat).solve_into(solved)
    return solved
