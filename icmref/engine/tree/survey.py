"""Every class's values at decision after decision of one hand, with how often each decision is met."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.sampler.dealing import NeverMet, TooRare
from icmref.engine.sampler.decision import METHOD
from icmref.engine.sampler.results import Results
from icmref.engine.sampler.sample import Sample
from icmref.engine.showdowns.classes import frequencies
from icmref.engine.showdowns.deck import CLASS_COUNT, CLASS_SIZES
from icmref.engine.tree import values, whole_hand
from icmref.engine.tree.faced import Faced, for_the_unseen
from icmref.model.answer import Accuracy
from icmref.model.betting import tree_of
from icmref.model.lines import held_by_seat, history, step_of, turn_at
from icmref.model.spot import Spot
from icmref.model.tree import Decision, path_to
from icmref.support import progress


class Estimate(NamedTuple):
    """What is faced at a decision, and for each class the part of a value's error that the replicates do not show."""

    faced: Faced
    further_error: Floats
    deals: int


class Survey:
    """Values one hand's decisions. Each ending is valued once for all of them, and for an audit that follows."""

    def __init__(self, spot: Spot, seed: int, results: Results | None = None) -> None:
        self.spot = spot
        self.results = results or Results(spot)
        self.is_sampled = whole_hand.is_sampled(spot)
        self.method = METHOD if self.is_sampled else values.METHOD
        self.accuracy: Accuracy = "sampled" if self.is_sampled else "bounded"
        self._seed = seed
        self._counted = {} if self.is_sampled else whole_hand.at_every_decision(spot)
        # For each decision that has been valued, each class's chance of being the one that is held there.
        self._held: dict[Decision, Floats] = {}
        self._latest: tuple[Decision, Sample] | None = None

    def _sample(self, decision: Decision) -> Sample:
        if self._latest is None or self._latest[0] != decision:
            here = replace(self.spot, decision=decision)
            known = held_by_seat(history(here))
            self._latest = decision, Sample(here, turn_at(here), decision.seat, known, self.results, seed=self._seed)
        return self._latest[1]

    def _sampled(self, decision: Decision, deals: int) -> Estimate | None:
        try:
            with progress.quietly():
                sample = self._sample(decision)
                sample.grow_to(deals)
        except (NeverMet, TooRare):
            return None
        faced = sample.values().at_the_root()
        met = sample.sums[:, sample.layout.whole].sum(axis=0) / CLASS_SIZES
        unseen = for_the_unseen(sample.swing, met, faced.worth[0].size)
        return Estimate(faced, unseen + self.results.error, sample.deals)

    def estimate(self, decision: Decision, deals: int) -> Estimate | None:
        """The values, from at least so many deals if they are sampled. None if the others' ranges never lead here."""
        found = None
        if self.is_sampled:
            found = self._sampled(decision, deals)
        elif met := self._counted.get(decision):
            found = Estimate(met.faced, np.full(CLASS_COUNT, 2 * met.found.error), 0)
        if found is not None:
            held = found.faced.reach[0] * self.own_reach(decision)
            self._held[decision] = held / (held.sum() or 1)
        return found

    def _choices_before(self, decision: Decision) -> list[tuple[Decision, Floats]]:
        """Each choice on the way to the decision, and how often each class takes the step that leads on."""
        path = path_to(tree_of(self.spot), decision)
        assert path is not None
        taken = [step_of(self.spot, turn, branch) for turn, branch in path[0] if turn.is_choice]
        return [(step.decision, frequencies(step.held)) for step in taken]

    def depth(self, decision: Decision) -> int:
        """How many choices come before the decision."""
        return len(self._choices_before(decision))

    def own_reach(self, decision: Decision) -> Floats:
        """How often each class of the deciding seat plays its way to the decision."""
        own = [played for earlier, played in self._choices_before(decision) if earlier.seat == decision.seat]
        return np.asarray(np.prod([np.ones(CLASS_COUNT), *own], axis=0))

    def held(self, decision: Decision) -> Floats:
        """Each class's chance of being the one that is held at a decision that has been valued."""
        return self._held.get(decision, np.zeros(CLASS_COUNT))

    def reach(self, decision: Decision) -> float:
        """The share of hands that meet the decision. Those on the way to it must have been valued."""
        return float(np.prod([self.held(earlier) @ played for earlier, played in self._choices_before(decision)]))
