"""Fresh deals for one seat, again and again, against play that a solver changes between them."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.sampler.results import Results
from icmref.engine.sampler.sample import Sample, Values
from icmref.engine.showdowns.deck import COMBO_CLASSES
from icmref.engine.tree.faced import Faced
from icmref.model.betting import tree_of
from icmref.model.lines import Step, step_of
from icmref.model.ranges import ANY_TWO, Range
from icmref.model.spot import Spot
from icmref.model.tree import Branch, Decision, Turn

# How often each class takes each branch of a decision, as [branch][class].
Plays = Mapping[Decision, Floats]


class Placeholders:
    """A range for each branch of a tree, which every hand takes. Ranges compare by identity, so each has a row."""

    def __init__(self) -> None:
        self._ranges: dict[tuple[Decision, int], Range] = {}
        self.branch_of: dict[Range, tuple[Decision, int]] = {}

    def of(self, turn: Turn, branch: Branch) -> Range:
        key = turn.decision, next(at for at, each in enumerate(turn.branches) if each is branch)
        if key not in self._ranges:
            self._ranges[key] = Range(ANY_TWO.weights)
            self.branch_of[self._ranges[key]] = key
        return self._ranges[key]


class Practice(Sample):
    """The whole tree in one seat's view, whatever the spot's ranges are. Its samples are small, with no interval."""

    batches = 2

    def __init__(self, spot: Spot, seat: int, results: Results, placeholders: Placeholders, seed: int) -> None:
        self._placeholders = placeholders
        self._plays: Plays = {}
        super().__init__(spot, tree_of(spot), seat, {}, results, seed=seed, every_action=True)
        self._branches = [placeholders.branch_of[hands] for hands in self.layout.plays]

    def _step_of(self, turn: Turn, branch: Branch) -> Step:
        if not turn.is_choice:
            return step_of(self.spot, turn, branch)
        return Step(turn.decision, branch.action, branch.bet, self._placeholders.of(turn, branch))

    def own_play(self, turn: Turn) -> Floats:
        return self._plays[turn.decision]

    def faced(self, plays: Plays, deals: int, pool: ThreadPoolExecutor) -> list[Faced]:
        """What the seat faces at each of its decisions on so many new deals, when all play in this way."""
        self._plays = plays
        if self._branches:
            by_class = np.array([plays[decision][branch] for decision, branch in self._branches])
            np.take(by_class, COMBO_CLASSES, axis=1, out=self.layout.tree.frequencies, mode="clip")
        self.sums[:] = 0
        self._play_round(pool, deals // self.batches)
        faced, _, _ = Values(self, self.sums.sum(axis=0, keepdims=True)).at_every_decision()
        return faced
