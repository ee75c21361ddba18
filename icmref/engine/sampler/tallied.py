"""A sample that also counts how often each hand meets each ending, for the tree of outcomes."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from icmref.engine.arrays import Floats, Integers
from icmref.engine.sampler import dealing, scoring
from icmref.engine.sampler.layout import NONE
from icmref.engine.sampler.sample import Sample, Waiting
from icmref.engine.showdowns import orders
from icmref.engine.showdowns.tables import TABLE_HANDS
from icmref.model.lines import Line
from icmref.model.pushfold import Leaf

# An ending: the position of its line among those from the decision, and its result.
Key = tuple[int, int]


class Tallied(Sample):
    """A sample that also counts how often each column meets each result."""

    def start_tally(self) -> None:
        """Begin with every order of up to three players, which an answer lists whether it is met or not."""
        for first, showdown in zip(self._first_results, self._showdowns, strict=False):
            if 0 < len(showdown.players) <= TABLE_HANDS:
                self.needed[first + orders.codes(len(showdown.players))] = True
        self._row_of = np.full(len(self.needed), NONE)
        self._met = np.zeros((0, self.columns))

    def _score(self, pool: ThreadPoolExecutor, dealt: Sequence[dealing.Deals], waiting: Waiting) -> Waiting:
        new = np.flatnonzero(self.needed & (self._row_of == NONE))
        self._row_of[new] = len(self._met) + np.arange(len(new))
        self._met = np.pad(self._met, ((0, len(new)), (0, 0)))
        equities = np.where(self._row_of == NONE, np.nan, self.equities())  # A deal waits for a row too.

        def score(deals: dealing.Deals, positions: Integers, sums: Floats) -> tuple[Integers, Floats]:
            tally = scoring.Tally(self._row_of, np.zeros(self._met.shape))
            left = scoring.score(self.layout.tree, self._columns, deals, positions, equities, self.needed, sums, tally)
            return left, tally.met

        still_waiting = []
        for left, met in pool.map(score, dealt, waiting, self._sums_by_batch):
            still_waiting.append(left)
            self._met += met
        return still_waiting

    def endings(self) -> Iterator[tuple[Key, Leaf, Floats]]:
        """Each ending, and the weight with which each column meets it after the decider's action."""
        fold_chances = self.fold_chances(self.sums.sum(axis=0))
        for position, at in enumerate(self.layout.ends_in_order()):
            end, steps, fold = self.layout.ends[at]
            line = Line(steps[0].action, steps[1:], end)
            factor = np.ones(self.columns) if fold == NONE else fold_chances[fold]
            for step in line.steps:
                if step.seat == self.seat:
                    factor = factor * self.frequencies(step.held)
            first, after = self._first_results[at : at + 2]
            results = np.flatnonzero(self.needed[first:after]).tolist()
            for result in results:
                yield (
                    (position, result),
                    self.results.leaf(line, result),
                    factor * self._met[self._row_of[first + result]],
                )
