"""Make docs/examples/min-raise.zip, in a few minutes: python -m tests.exports.example

It is a made-up bubble in the layout of an export, and no program of HoldemResources has seen it. Its strategy comes
from fictitious play, and its values from the plain sampler, so that they are as noisy as a real calculator's.
"""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from icmref.engine.sampler.results import Results
from icmref.engine.sampler.sample import Sample
from icmref.engine.tree.faced import ratio
from icmref.model.betting import decisions
from icmref.model.cards import CLASSES
from icmref.model.lines import held_by_seat, history, turn_at
from icmref.model.ranges import Range
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import FOLD
from tests.exports import writing
from tests.exports.plain_sampler import PlainSampler

PATH = Path(__file__).parents[2] / "docs/examples/min-raise.zip"
# The cutoff and the button may raise to 200. Every other decision is all in or fold. These ranges only shape the tree.
SPOT = {
    "stacks": [2400, 3100, 1200, 1700],
    "blinds": [50, 100],
    "ante": 10,
    "payouts": [500, 300, 200],
    "card_removal": "full",
    "ranges": {"CO": {"200": "KQ", "push": "22+"}, "BTN": {"200": "KQ", "push": "22+"}, "other": "random:0.5"},
}
ROUNDS = 80
DEALS_A_ROUND = 20_000
DEALS_A_HAND = 30_000
STEPS = 10_000


def playing(spot, strategy):
    """The spot with these frequencies, as [branch][class] for each decision, rounded down to four decimals."""
    ranges = {}
    for decision, played in strategy.items():
        actions = [branch.action for branch in turn_at(replace(spot, decision=decision)).branches]
        ranges[decision] = {
            action: Range.of_classes(
                {hand: Fraction(int(often * STEPS), STEPS) for hand, often in zip(CLASSES, row, strict=True)}
            )
            for action, row in zip(actions, played, strict=True)
            if action != FOLD
        }
    return replace(spot, ranges=ranges)


def solved(spot):
    results = Results(spot)
    counts = {decision: len(turn_at(replace(spot, decision=decision)).branches) for decision in decisions(spot)}
    strategy = {decision: np.full((count, len(CLASSES)), 1 / count) for decision, count in counts.items()}
    for round_ in range(ROUNDS):
        played = playing(spot, strategy)
        for decision, count in counts.items():
            here = replace(played, decision=decision)
            sample = Sample(here, turn_at(here), decision.seat, held_by_seat(history(here)), results, seed=round_)
            sample.grow_to(DEALS_A_ROUND)
            faced = sample.values().at_the_root()
            best = np.eye(count)[ratio(faced.worth[0], faced.reach[0]).argmax(axis=0)].T
            strategy[decision] += (best - strategy[decision]) * 2 / (round_ + 3)
    return playing(spot, strategy)


def plainly(spot):
    sampler = PlainSampler(spot)
    values = np.array([sampler.values(hand, DEALS_A_HAND)[0] for hand in range(len(CLASSES))])
    return dict(zip(sampler.actions, values.T, strict=True))


if __name__ == "__main__":
    writing.write(writing.documents(solved(parse_spot(SPOT)), plainly), PATH)
