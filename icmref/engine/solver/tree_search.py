"""The search where a seat may act twice, or has more than two actions. docs/nash-methods.md, "Trees".

The seats take turns to follow their regrets, in ever longer rounds. Each round's mean strategy is counted exactly.
Heads-up, that strategy then says which few hands are in doubt, and those are solved exactly.
"""

from contextlib import suppress

import numpy as np

from icmref.engine.arrays import Flags, Floats
from icmref.engine.solver.choices import Mean
from icmref.engine.solver.search import Finished, Search, hands_in_doubt

# The first round ends at this step, and each later one at this many times the last. Counts are fresh for each.
_FIRST_ROUND = 64
_GROWTH = 1.4
# Step t keeps t ** 1.5 / (t ** 1.5 + 1) of the regrets, as in Brown and Sandholm's discounted regret matching.
_DISCOUNT_POWER = 1.5
# From this step on, a round that ends this many times further off than the best has been misled by stale counts...
_STEPS_BEFORE_ASTRAY = 500
_ASTRAY = 2
# ...so recounts within a round become this many times as frequent, up to a limit.
_RECOUNT_FACTOR = 8
_FEWEST_BETWEEN_RECOUNTS = 16
# A heads-up step is so cheap that this many are taken before any hands are solved exactly.
_STEPS_BEFORE_SOLVING = 300
# Of each choice, this many of the closest hands are in doubt at the first try, and twice as many at each further one.
_CLOSEST = 12
# Newton's method is tried only on up to this many hands, since its time grows with their fourth power.
_MOST_FOR_NEWTON = 400
# With more seats it is tried from this step on, where regrets alone are slow or go round in circles.
_STEPS_BEFORE_NEWTON = 2500


def kept_at(step: int) -> float:
    """The share of the regrets so far that this step keeps."""
    return float(step**_DISCOUNT_POWER / (step**_DISCOUNT_POWER + 1))


class TreeSearch(Search):
    """One search of a tree."""

    def run(self) -> None:
        regrets = np.zeros((len(self.game.choices), 2, self.game.start.shape[1]))
        played = self.game.start
        turns = 0
        closest = _CLOSEST
        recount_every = self.limits.steps
        with suppress(Finished):
            while True:
                last = max(_FIRST_ROUND, int(turns * _GROWTH))
                played, mean = self._round(played, regrets, range(turns + 1, last + 1), recount_every)
                has_gone_astray = self._step(mean) > _ASTRAY * self.best.gap and last >= _STEPS_BEFORE_ASTRAY
                if has_gone_astray and self.game.counts_three:
                    recount_every = max(_FEWEST_BETWEEN_RECOUNTS, min(recount_every, last - turns) // _RECOUNT_FACTOR)
                turns = last
                if self._is_ripe(turns):
                    self._solve_doubts(mean, closest)
                    closest *= 2

    def _round(self, played: Floats, regrets: Floats, turns: range, recount_every: int) -> tuple[Floats, Floats]:
        """The strategy after these turns, and its mean over the later half of them."""
        self._evaluate(played, recount=False)
        # The last step that the limit allows is left for the mean.
        turns = turns[: max(1, self.limits.steps - self.steps - 1)]
        mean = Mean()
        for turn in turns:
            played = self.game.take_turns(regrets, kept_at(turn))
            if turn >= turns[len(turns) // 2]:
                mean.add(played, self.game.own_reach)
            if turn % recount_every == 0:
                self.game.evaluate(played)
            self.steps += 1
            self._watch(self)
        return played.copy(), np.where(self.game.free[:, None], mean.strategy, played)

    def _is_ripe(self, turns: int) -> bool:
        """Whether the hands in doubt are worth solving exactly by now."""
        if self._is_finished():
            return False
        return turns >= (_STEPS_BEFORE_SOLVING if len(self.game.spot.stacks) == 2 else _STEPS_BEFORE_NEWTON)

    def _solve_doubts(self, mean: Floats, closest: int) -> None:
        """Try to land on an equilibrium from this strategy, which the game has just evaluated."""
        if self.game.is_a_duel:
            from icmref.engine.solver import program

            in_doubt: Flags = hands_in_doubt(self.game, mean, closest)
            self._step(program.equilibrium(self.game, mean, in_doubt))
        elif np.count_nonzero(hands_in_doubt(self.game, mean) & (self.game.reach > 0)) <= _MOST_FOR_NEWTON:
            self._refine(mean)
