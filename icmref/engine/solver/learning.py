"""Regret matching on sampled deals. Each seat in turn meets new deals with all of its hands at once.

Later steps count for more, in proportion to their number. A regret may go below zero, since cutting it off there would
keep the noise of each sample in play for good. docs/nash-methods.md, "Sampled deals".
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.sampler.practice import Placeholders, Practice
from icmref.engine.sampler.results import Results
from icmref.engine.solver.choices import Choices, Mean
from icmref.engine.solver.game import first_guess
from icmref.engine.tree.faced import Faced
from icmref.model.spot import Spot
from icmref.support import jobs

# Step t deals each seat so many deals, and this many more for each step before it. Early play changes too fast for a
# large sample to be of use.
_FIRST_DEALS = 400
_MORE_DEALS_A_STEP = 50


class Learning:
    """The regrets of all seats, which go on from round to round."""

    def __init__(self, spot: Spot, choices: Choices, results: Results, seed: int) -> None:
        self._choices = choices
        self._free = choices.free(spot)
        placeholders = Placeholders()
        seats = sorted(set(choices.seats[self._free].tolist()))
        self._practices = [Practice(spot, seat, results, placeholders, seed) for seat in seats]
        self.played = choices.with_locks(spot, first_guess(spot, choices))
        self._plays = {turn.decision: choices.frequencies(self.played, turn) for turn in choices.turns}
        self._stopping_regret = np.zeros(self.played.shape)
        self._going_on_regret = np.zeros(self.played.shape)
        self.steps = 0
        # The deals that each seat has met.
        self.deals = 0

    def _follow_regrets(self, faced: Faced, weight: float) -> None:
        """Add what each action would have gained at one decision, from its last choice back, and play in proportion."""
        turn = faced.turn
        if not self._free[self._choices.rows(turn).start]:
            return
        going_on, *smaller_bets = faced.worth[0]
        for branch, stopping in enumerate(smaller_bets, 1):
            choice = self._choices.number(turn.decision, branch)
            played = self.played[choice]
            lead = going_on - stopping
            going_on = stopping + played * lead
            self._going_on_regret[choice] += weight * lead * (1 - played)
            self._stopping_regret[choice] -= weight * lead * played
            on = np.maximum(self._going_on_regret[choice], 0)
            either = on + np.maximum(self._stopping_regret[choice], 0)
            np.divide(on, either, out=played, where=either > 0)
        self._plays[turn.decision] = self._choices.frequencies(self.played, turn)

    def round(self, last_step: int, watch: Callable[[], None]) -> Floats:
        """Go on to this step, and return the mean strategy over the later half of all steps."""
        mean = Mean()
        with ThreadPoolExecutor(min(Practice.batches, jobs.cores())) as pool:
            while self.steps < last_step:
                deals = _FIRST_DEALS + _MORE_DEALS_A_STEP * self.steps
                self.steps += 1
                self.deals += deals
                for practice in self._practices:
                    for faced in practice.faced(self._plays, deals, pool):
                        self._follow_regrets(faced, self.steps * deals)
                if self.steps > last_step / 2:
                    mean.add(self.played, self._choices.ranges(self.played)[self._choices.before])
                watch()
        return np.where(self._free[:, None], mean.strategy, self.played)
