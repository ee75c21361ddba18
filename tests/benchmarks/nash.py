"""Equilibria beside a linear program, and beside fictitious play."""

import numpy as np
from scipy.optimize import linprog

from icmref import engine
from icmref.engine.showdowns import orders, table_sums, tables
from icmref.engine.solver.game import Game
from icmref.model.spot_keys import parse_spot
from tests.benchmarks.harness import cost, memory, seconds, speedup

TOLERANCE = 1e-4


def spot(seats):
    stacks = [1500, 900, 2100, 1200, 700, 1800, 1000, 2400, 1300][:seats]
    return {"stacks": stacks, "blinds": [50, 100], "ante": 10, "payouts": [50, 30, 20] if seats > 3 else [65, 35]}


def heads_up():
    """The small blind picks its pushes, and each hand of the big blind takes the cheaper of calling and folding."""
    counts = tables.HEADS_UP.counts() / tables.HEADS_UP.counts().sum()
    deals, called = counts.sum(axis=2), 10 * (counts[:, :, 1] - counts[:, :, 2])
    rows = np.block([[-called.T, np.eye(169)], [-deals.T, np.eye(169)]])
    objective, bounds = -np.r_[0.5 * deals.sum(axis=1), np.ones(169)], [(0, 1)] * 169 + [(None, None)] * 169

    def program():
        return -linprog(objective, rows, np.zeros(338), bounds=bounds, method="highs").fun - 0.5

    def ours():
        return engine.nash({"stacks": [10, 10], "blinds": [0.5, 1]}).equities[0] - 10

    assert abs(ours() - program()) < 1e-6
    return cost("heads-up at 10 big blinds", seconds(ours), "HiGHS on the bare program", seconds(program), 1.5)


def dense_table():
    """[second hand and third hand][first hand and order]"""
    low, high = np.triu_indices(169)
    rows, dense = table_sums.unfolded()[low + high * (high + 1) // 2], np.empty((169, 169, 169, 13))
    dense[high, low] = rows[:, :, orders.view(3, (0, 2, 1))]
    dense[low, high] = rows
    return dense.reshape(169 * 169, -1)


def fictitious_play(keys, dense):
    """Its iterations, counted with our evaluator, and what the three-way contractions of one iteration take."""
    game = Game(parse_spot(keys))
    mean, iterations = game.start, 1
    while game.evaluate(mean) > TOLERANCE * sum(keys["payouts"]):
        iterations += 1
        mean = mean + ((game.advantage > 0) - mean) / iterations
    second, third = (mean[side] for side in game.plan.pairs.T)

    def contractions():
        return (second[:, :, None] * third[:, None, :]).reshape(len(second), -1) @ dense

    np.testing.assert_allclose(
        contractions()[0], table_sums.against_in_doubles(second[0], third[0]).ravel(), rtol=1e-11
    )
    return iterations, seconds(contractions, 3)


def rows():
    yield heads_up()
    dense = dense_table()
    for seats in (3, 6, 9):
        keys = spot(seats)
        iterations, each = fictitious_play(keys, dense)
        assert engine.nash(keys, tolerance=TOLERANCE * 100).converged
        ours = seconds(lambda keys=keys: engine.nash(keys, tolerance=TOLERANCE * 100))
        peer = f"fictitious play, {iterations} iterations, extrapolated"
        yield speedup(f"{seats} seats to 1e-4 of the pool", ours, peer, iterations * each, 20)
        if seats == 9:
            whole = seconds(lambda keys=keys: engine.nash(keys), 2)
            yield cost("9 seats to the last digits", whole, "that fictitious play", iterations * each, 1)
    yield memory(
        "10 seats: peak memory", f"from icmref import engine; engine.nash({spot(9) | {'stacks': [1500] * 10}})", 2
    )
