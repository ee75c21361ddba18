"""Equilibria of trees, and on sampled deals, beside a linear program, push/fold and plain sampled CFR."""

import time
from itertools import count

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from icmref import engine
from icmref.engine.sampler.results import Results
from icmref.engine.showdowns import tables
from icmref.engine.solver.choices import Choices
from icmref.engine.solver.describing import described_by_decision
from icmref.engine.solver.learning import Learning
from icmref.engine.tree.responses import Effort, best_responses
from icmref.engine.tree.stakes import at_stake
from icmref.model.betting import tree_of
from icmref.model.strategy import whole_game, with_strategy
from tests.benchmarks.harness import cost, memory, processor_seconds, seconds, speedup
from tests.benchmarks.nash import spot
from tests.benchmarks.plain_cfr import PlainCfr

STACK = 18
ALL_IN = spot(6) | {"max_all_in": 6, "card_removal": "full"}
AUDIT = Effort(rounds=(400_000,), seed=1)
SOLVE = "from icmref import engine; engine.nash"
# Each try has this many times the work of the last.
GROWTH = 1.25


def heads_up():
    """The small blind's unknowns are how often it pushes, raises and folds, and raises and calls."""
    counts = tables.HEADS_UP.counts() / tables.HEADS_UP.counts().sum() * 169
    deals, called = counts.sum(axis=2).T, STACK * (counts[:, :, 1] - counts[:, :, 2]).T
    one = np.eye(169)
    # The big blind holds the small blind to the least of folding and calling a push, and of folding and re-shoving.
    rows = sparse.block_array(
        [
            [-deals, None, None, one, None],
            [-called, None, None, one, None],
            [None, -deals, -deals, None, one],
            [None, 2 * deals, -called, None, one],
            [one, one, one, None, None],
        ],
        format="csc",
    )
    limits = np.r_[np.zeros(4 * 169), np.ones(169)]
    objective = -np.r_[np.tile(0.5 * deals.sum(axis=0), 3), np.ones(2 * 169)]
    bounds = [(0, None)] * (3 * 169) + [(None, None)] * (2 * 169)

    def program():
        return -linprog(objective, rows, limits, bounds=bounds, method="highs").fun / 169 - 0.5

    def ours():
        return engine.nash({"stacks": [STACK, STACK], "blinds": [0.5, 1], "raises": [2]}).equities[0] - STACK

    assert abs(ours() - program()) < 1e-6
    return cost("heads-up with a min-raise", seconds(ours), "HiGHS on the bare program", seconds(program), 1)


def nine_seats():
    tree = spot(9) | {"raises": [2], "max_all_in": 3}
    assert engine.nash(tree).converged
    ours, push_fold = (seconds(lambda keys=keys: engine.nash(keys), 3) for keys in (tree, spot(9)))
    return cost("9 seats, a min-raise and re-shoves, three entering", ours, "push/fold", push_fold, 20)


def passes(game, strategy):
    return max(best_responses(with_strategy(game, strategy), AUDIT).most) <= 2e-4 * at_stake(game)


def our_seconds(game):
    """The least time in which learning alone, with its set-up and its endings, passes the audit."""
    for number in count():
        start = time.process_time()
        choices = Choices(tree_of(game))
        strategy = Learning(game, choices, Results(game), 0).round(round(12 * GROWTH**number), lambda: None)
        taken = time.process_time() - start
        if passes(game, described_by_decision(game, choices, strategy.round(4), {}).pushes):
            return taken
    raise AssertionError


def plain_seconds(game):
    plain = PlainCfr(game)
    plain.run_to(1)
    taken = 0
    for number in count():
        taken += processor_seconds(lambda number=number: plain.run_to(round(1_000_000 * GROWTH**number)))
        if passes(game, plain.strategy()):
            return taken, plain.iterations
    raise AssertionError


def six_all_in():
    work = "6 seats, six all in and full removal"
    engine.nash(ALL_IN, steps=2)
    found = []
    whole = processor_seconds(lambda: found.append(engine.nash(ALL_IN)))
    assert found[0].converged
    yield cost(f"{work}, with audits and checks", whole, "three all in", seconds(lambda: engine.nash(spot(6))), 300)
    game = whole_game(ALL_IN)
    plain, iterations = plain_seconds(game)
    peer = f"plain sampled CFR, {iterations:,} deals"
    yield speedup(f"{work}, to 2e-4 of the stake", our_seconds(game), peer, plain, 20)


def rows():
    yield heads_up()
    yield nine_seats()
    yield from six_all_in()
    tree = spot(9) | {"raises": [2]}
    yield memory("9 seats, a min-raise, no cap, 8 steps and an audit: peak memory", f"{SOLVE}({tree}, steps=8)", 2)
