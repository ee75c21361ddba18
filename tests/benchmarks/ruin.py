"""The lattice solver beside scipy's, the sampler beside a plain one, and the costly parts of the other methods."""

import json
import os
import time
from itertools import islice, permutations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg, splu

import icmref
from fem import elements, lattice, markov
from fem.laplace import Space
from icmref import ruin
from tests.benchmarks.harness import ROOT, cost, memory, run_in, seconds, speedup, tree_at

ACCURACY = 1e-10
PLAIN_SAMPLER = "1a6e843"
TABLES_BY_PLAYERS = {2: 166, 3: 87, 4: 72, 5: 102, 6: 265, 7: 114, 8: 218, 9: 361, 10: 119}


def ours(players, chips):
    """The whole lattice, set-up included, with a proven bound under ACCURACY."""
    return next(values for values, error in markov.in_order(players, chips) if error < ACCURACY)


def system(players, chips):
    """The matrix and right-hand side over the live states, and their ranks. The baseline is not charged for these."""
    states = lattice.states(players, chips)
    live = np.flatnonzero(states.all(axis=1))
    # Three base-2³² digits hold more than a double does.
    smaller_game, _ = next(islice(markov.in_order(players - 1, chips), 2, None))
    boundary = np.zeros(len(states))
    boundary[states[:, 0] == 0] = smaller_game
    chip = np.eye(players, dtype=int)
    moves = [
        lattice.rank_of_stacks(states[live] + chip[winner] - chip[loser])
        for winner, loser in permutations(range(players), 2)
    ]
    rows = np.tile(np.arange(len(live)), len(moves))
    neighbours = sparse.csr_matrix((np.ones(len(rows)), (rows, np.concatenate(moves))), (len(live), len(states)))
    matrix = len(moves) * sparse.identity(len(live)) - neighbours[:, live]
    return matrix.tocsr(), neighbours @ boundary, live


def three_player_lattice():
    matrix, known, live = system(3, 1000)
    matrix = matrix.tocsc()
    np.testing.assert_allclose(splu(matrix).solve(known), ours(3, 1000)[live], atol=ACCURACY, rtol=0)
    peer = seconds(lambda: splu(matrix).solve(known), repeats=1)
    own = seconds(lambda: ours(3, 1000))
    return speedup("3 players, the whole lattice at 1,000 chips", own, "scipy `splu`", peer, 50)


def four_player_lattice():
    matrix, known, live = system(4, 100)
    true = ours(4, 100)[live]

    def is_accurate(rtol):
        found, _ = cg(matrix, known, rtol=rtol)
        return abs(found - true).max() < ACCURACY

    loosest = next(rtol for rtol in 10 ** -np.arange(8, 15, 0.25) if is_accurate(rtol))
    peer = seconds(lambda: cg(matrix, known, rtol=loosest))
    return speedup("4 players, the whole lattice at 100 chips", seconds(lambda: ours(4, 100)), "scipy `cg`", peer, 5)


def tetrahedron():
    def solve_afresh():
        return elements.in_order.__wrapped__(elements.RESOLUTIONS[4].fine)

    with patch.object(Space, "_coarse_correction", lambda space: lambda residual: 0):
        peer = seconds(solve_afresh, repeats=1)
    return speedup("4 players, the finite elements", seconds(solve_afresh, 2), "the diagonal preconditioner", peer, 1.5)


def own_draws(players, error):
    """The whole sampler on one thread, beside itself on numpy's normal draws from SFC64, numpy's fastest generator."""
    stacks = [1000 + 317 * seat for seat in range(players)]

    def solve():
        with patch("os.cpu_count", lambda: 1):
            return ruin.solve(stacks, error=error)

    def solve_on_numpy():
        with (
            patch("fem.normals.fill", lambda random, out: random.standard_normal(out=out)),
            patch("numpy.random.default_rng", lambda seed: np.random.Generator(np.random.SFC64(seed))),
        ):
            return solve()

    own = solve()
    peer = solve_on_numpy()
    assert 0 < np.abs(np.subtract(own.places, peer.places)).max() <= own.error + peer.error
    work = f"{players} players, the whole sampler to {error}"
    return speedup(work, seconds(solve), "the same on numpy's draws", seconds(solve_on_numpy), 1.4)


# It runs in this tree and in the plain sampler's, on one thread.
DEFAULT_RUN = """
import json, os, sys, time
from icmref import ruin
os.cpu_count = lambda: 1
stacks, payouts = json.loads(sys.argv[1])
ruin.solve(stacks, payouts=payouts, error=0.1)
times = []
for _ in range(2):
    start = time.process_time()
    found = ruin.solve(stacks, payouts=payouts)
    times.append(time.process_time() - start)
print(json.dumps([min(times), found.equity_error, found.equities]))
"""


class Run(NamedTuple):
    seconds: float
    equity_error: float
    equities: list


def default_run(tree, stacks, payouts):
    table = json.dumps([[int(stack) for stack in stacks], [int(payout) for payout in payouts]])
    return Run(*json.loads(run_in(tree, DEFAULT_RUN, table)))


def real_tables(folder):
    """The file in ICMREF_FINISHES, or else made-up tables with as many of each size as Kim's data has."""
    if "ICMREF_FINISHES" in os.environ:
        return "real", os.environ["ICMREF_FINISHES"]
    random = np.random.default_rng(0)
    sizes = [players for players, count in TABLES_BY_PLAYERS.items() for _ in range(count)]
    lines = ["event,chips,place,prize"]
    for event, players in enumerate(sizes):
        for place, chips in enumerate(random.lognormal(13, 0.75, players), 1):
            lines.append(f"{event},{chips:.0f},{place},{1e6 * place**-0.95:.0f}")
    path = Path(folder) / "finishes.csv"
    path.write_text("\n".join(lines))
    return "made-up", path


def beside_the_plain_sampler():
    table = icmref.load(ROOT / "docs/examples/final-table.csv")
    peer = f"the plain sampler of {PLAIN_SAMPLER}"
    with TemporaryDirectory() as folder:
        plain_tree = tree_at(PLAIN_SAMPLER, folder)
        own, plain = (default_run(tree, table.stacks, table.payouts) for tree in (ROOT, plain_tree))
        assert np.abs(np.subtract(own.equities, plain.equities)).max() <= own.equity_error + plain.equity_error
        yield cost("the README's table, by default", own.seconds, peer, plain.seconds, 1)
        # The plain sampler's games grow as the inverse square of its error.
        scaled = plain.seconds * (plain.equity_error / own.equity_error) ** 2
        yield speedup(f"the same, to ${own.equity_error:.0f}", own.seconds, f"{peer}, scaled", scaled, 500)

        five = [5000, 3000, 2500, 1500, 1000], [40, 25, 16, 11, 8]
        own_five, plain_five = (default_run(tree, *five) for tree in (ROOT, plain_tree))
        yield cost("5 players, by default", own_five.seconds, peer, plain_five.seconds, 1)

        kind, path = real_tables(folder)
        with patch("os.cpu_count", lambda: 1):
            start = time.process_time()
            scores = icmref.score_results(path, model="ruin", max_players=10)
            taken = time.process_time() - start
        yield cost(
            f"scoring {scores.tables:,} {kind} tables", taken, "its run of the README's table", plain.seconds, 30
        )


def rows():
    yield three_player_lattice()
    yield memory("3 players at 3,000 chips: peak memory", "from icmref import ruin; ruin.solve([2998, 1, 1])", 2)
    yield four_player_lattice()
    yield tetrahedron()
    yield own_draws(5, 0.0005)
    yield own_draws(9, 0.002)
    yield from beside_the_plain_sampler()
    many_games = "from icmref import ruin; ruin.solve(range(101, 111), error=3e-4)"
    yield memory("10 players to 3e-4, over a million games: peak memory", many_games, 1)
