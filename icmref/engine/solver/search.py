"""The search for a push/fold equilibrium: regret matching comes close, and Newton's method then lands on it.

With three or more seats neither is sure to converge, so every strategy is measured and the best one is kept.
docs/nash-methods.md, "Push/fold".
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Flags, Floats
from icmref.engine.solver import pivoting
from icmref.engine.solver.game import Game

# Steps of regret matching before the first try of Newton's method. Each later round has twice as many.
_FIRST_ROUND = 48
# A round's early strategies swing widely, so its result is the mean of the last of this many parts.
_PARTS_OF_A_ROUND = 4
# Three-way showdowns are most of a step's cost, so they are recounted only once in so many steps, round by round...
_RECOUNT_EVERY = (12, 6, 3)
# ...and the rounds are this much longer for it.
_STALE_ROUNDS = 3
# Stale counts make the play overshoot. So where a frequency has leapt this far since the last count...
_LEAP = 0.1
# ...the next count takes it as having moved only this part of the way.
_DAMPING = 0.7
# Besides those that mix or are misplayed, this many of a decision's closest hands may turn in a Newton step.
_CLOSEST = 12
# The most steps that Newton's method takes with one set of slopes.
_NEWTON_STEPS = 10
# Pivoting gives up after this many segments for each hand that may turn.
_SEGMENTS_A_HAND = 3
# A slope is measured by raising a frequency under one half by this, or lowering any other by this. Both stay in [0, 1].
_PROBE_UP = 0.5
_PROBE_DOWN = 0.25


class Measured(NamedTuple):
    """A strategy and its exploitability."""

    strategy: Floats
    gap: float


class Limits(NamedTuple):
    """A search ends at an exploitability of `aim`, after `steps`, or within `tolerance` once it has done `work`."""

    aim: float
    tolerance: float
    work: int
    steps: int


class Finished(Exception):
    """A limit is reached."""


def hands_in_doubt(game: Game, strategy: Floats, closest: int = _CLOSEST) -> Flags:
    """The hands that mix, are misplayed or are closest to indifference, as [choice][hand]. None that is locked is.

    The game has just evaluated this strategy.
    """
    preference = np.abs(game.advantage)
    closest = min(closest, preference.shape[1] - 1)
    close = preference <= np.partition(preference, closest, axis=1)[:, closest, None]
    best_reply = game.advantage > 0
    return np.asarray((close | (strategy != best_reply)) & game.free[:, None])


class Search:
    """One search. `best` is valid at every moment, so an interrupted search still has an answer."""

    def __init__(self, game: Game, limits: Limits, watch: Callable[["Search"], None]) -> None:
        """`watch` is called after every step."""
        self.game = game
        self.limits = limits
        self.steps = 0
        self.best = Measured(game.start, game.evaluate(game.start))
        self._watch = watch
        # Regret matching goes on from round to round with these.
        self._played = game.start
        self._last_counted = game.start
        self._push_regret = np.zeros(game.start.shape)
        self._fold_regret = np.zeros(game.start.shape)

    def run(self) -> None:
        """Search until a limit is reached."""
        with suppress(Finished):
            for steps, recount_every in self._rounds():
                self._refine(self._match_regrets(steps, recount_every))

    def _rounds(self) -> Iterator[tuple[int, int]]:
        """For each round, without end: its steps, and once in how many of them three-way showdowns are recounted."""
        # With full card removal every value rests on three-way counts, so none may be stale.
        may_be_stale = self.game.counts_three and self.game.spot.card_removal == "active"
        for number in count():
            steps = _FIRST_ROUND * 2**number
            if may_be_stale:
                yield steps * _STALE_ROUNDS, _RECOUNT_EVERY[min(number, len(_RECOUNT_EVERY) - 1)]
            else:
                yield steps, 1

    def _is_finished(self) -> bool:
        if self.best.gap <= self.limits.aim or self.steps >= self.limits.steps:
            return True
        return self.best.gap <= self.limits.tolerance and self.game.work > self.limits.work

    def _evaluate(self, strategy: Floats, recount: bool = True) -> float:
        """The strategy's exploitability. All work passes through here, so this is where a limit ends the search."""
        if self._is_finished():
            raise Finished
        return self.game.evaluate(strategy, recount)

    def _step(self, strategy: Floats, recount: bool = True) -> float:
        """Evaluate a strategy as one step, and keep it if it is the best so far. Stale counts prove nothing."""
        gap = self._evaluate(strategy, recount)
        self.steps += 1
        if recount and gap < self.best.gap:
            self.best = Measured(strategy, gap)
        self._watch(self)
        return gap

    def _recount(self) -> None:
        """Bring the three-way counts up to the strategy that is played, or part of the way where it has leapt."""
        change = self._played - self._last_counted
        damped = self._last_counted + _DAMPING * change
        self._last_counted = np.where(np.abs(change) < _LEAP, self._played, damped)
        self._step(self._last_counted)

    def _follow_regrets(self) -> None:
        """Add what each action would have gained in the last evaluation to its regret, and play in proportion."""
        push_gain = self.game.advantage * (1 - self._played)
        fold_gain = self.game.advantage * -self._played
        self._push_regret = np.maximum(self._push_regret + push_gain, 0)
        self._fold_regret = np.maximum(self._fold_regret + fold_gain, 0)
        # The prediction is that the next step gains the same again.
        push = np.maximum(self._push_regret + push_gain, 0)
        fold = np.maximum(self._fold_regret + fold_gain, 0)
        either = push + fold
        changes = self.game.free[:, None] & (either > 0)
        self._played = np.divide(push, either, out=self._played.copy(), where=changes)

    def _match_regrets(self, steps: int, recount_every: int) -> Floats:
        """Play one round of predictive regret matching plus, and return the mean of its later strategies."""
        stale = recount_every > 1
        averaged = steps // _PARTS_OF_A_ROUND
        total = np.zeros_like(self._played)
        for step in range(1, steps + 1):
            if stale and step % recount_every == 0:
                self._recount()
            self._step(self._played, recount=not stale)
            self._follow_regrets()
            if step > steps - averaged:
                total += self._played
        return np.where(self.game.free[:, None], total / averaged, self._played)

    def _refine(self, strategy: Floats) -> None:
        """Run Newton's method with fresh slopes, for as long as each run halves the exploitability."""
        last = Measured(strategy, np.inf)
        while True:
            found = self._newton(last.strategy)
            halved = found.gap < last.gap / 2
            if not halved or found.strategy is last.strategy:
                return
            last = found

    def _newton(self, start: Floats) -> Measured:
        """Linearise the advantages of the close hands, solve that game, and repeat with the same slopes.

        It returns the best strategy that it met, which may be `start` itself.
        """
        game = self.game
        best = Measured(start, self._step(start))
        hands = np.flatnonzero(hands_in_doubt(game, start) & (game.reach > 0))
        if len(hands) == 0:
            return best
        scale = 1 / (game.reach.flat[hands] * game.spread)

        def advantages() -> Floats:
            # Weighted by reach, an advantage is linear in each other frequency, and heads-up in all of them at once.
            return np.asarray(game.advantage.flat[hands] * game.reach.flat[hands] * scale)

        at_start = advantages()

        @cache
        def column(hand: int) -> Floats:
            change = _PROBE_UP if start.flat[hands[hand]] < 0.5 else -_PROBE_DOWN
            moved = start.copy()
            moved.flat[hands[hand]] += change
            self._evaluate(moved)
            return (advantages() - at_start) / change

        played = start
        at_played = at_start
        for _ in range(_NEWTON_STEPS):
            found = pivoting.equilibrium(played.flat[hands], at_played, column, _SEGMENTS_A_HAND * len(hands))
            if found is None:
                break
            played = played.copy()
            played.flat[hands] = found
            gap = self._step(played)
            at_played = advantages()
            if gap < best.gap:
                best = Measured(played, gap)
            elif best.strategy is not start:  # The steps have gained something, and have stopped gaining.
                break
        return best
