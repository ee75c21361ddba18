"""Make docs/examples/bubble.zip, in a few minutes: python -m tests.exports.example

It is a made-up bubble in the layout of an export, and no program of HoldemResources has seen it. Its strategy comes
from regret matching, and its values from the plain sampler, so that they are as noisy as a real calculator's.
"""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from icmref.engine.sampler.results import Results
from icmref.engine.sampler.sample import Sample
from icmref.model.betting import tree_of
from icmref.model.cards import CLASSES
from icmref.model.lines import turn_at
from icmref.model.ranges import Range
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import FOLD, choices
from tests.exports import writing
from tests.exports.plain_sampler import PlainSampler

PATH = Path(__file__).parents[2] / "docs/examples/bubble.zip"
# The button may raise to 200. Every other decision is all in or fold. These ranges only shape the tree.
SPOT = {
    "stacks": [2400, 3100, 1200, 1700],
    "blinds": [50, 100],
    "ante": 10,
    "payouts": [500, 300, 200],
    "card_removal": "full",
    "ranges": {"BTN": {"200": "KQ", "push": "22+"}, "other": "random:0.5"},
}
ROUNDS = 150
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


def in_proportion(weights):
    """Frequencies as [branch][class]. A class with no weight takes every branch alike."""
    weights = np.where(weights.any(axis=0), weights, 1)
    return weights / weights.sum(axis=0)


def solved(spot):
    """The spot with the mean strategy of regret matching, in which later rounds weigh more."""
    results = Results(spot)
    regrets = {turn.decision: np.zeros((len(turn.branches), len(CLASSES))) for turn in choices(tree_of(spot))}
    totals = {decision: np.zeros(regret.shape) for decision, regret in regrets.items()}
    for round_ in range(ROUNDS):
        strategy = {decision: in_proportion(regret) for decision, regret in regrets.items()}
        for decision, played in strategy.items():
            totals[decision] += round_**2 * played
        played = playing(spot, strategy)
        for seat in range(len(spot.stacks)):
            sample = Sample(played, tree_of(played), seat, {}, results, seed=round_, every_action=True)
            sample.grow_to(DEALS_A_ROUND)
            for faced in sample.values().at_every_decision()[0]:
                decision, worth = faced.turn.decision, faced.worth[0]
                regrets[decision] = np.maximum(0, regrets[decision] + worth - (strategy[decision] * worth).sum(axis=0))
    return playing(spot, {decision: in_proportion(total) for decision, total in totals.items()})


def plainly(spot):
    sampler = PlainSampler(spot)
    values = np.array([sampler.values(hand, DEALS_A_HAND)[0] for hand in range(len(CLASSES))])
    return dict(zip(sampler.actions, values.T, strict=True))


if __name__ == "__main__":
    writing.write(writing.documents(solved(parse_spot(SPOT)), plainly), PATH)
