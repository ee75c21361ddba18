"""The lattice solver beside scipy's solvers on the same system, and the costly parts of the other methods."""

from fractions import Fraction
from itertools import islice, permutations
from unittest.mock import patch

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg, splu

from fem import elements, lattice, markov, sampled
from fem.laplace import Space
from tests.benchmarks.harness import memory, seconds, speedup

ACCURACY = 1e-10
SAMPLED_ERROR = Fraction(1, 100)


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


def sampler(players):
    """The whole sampler on one thread, beside itself on numpy's normal draws from SFC64, numpy's fastest generator."""
    stacks = [Fraction(1000 + 317 * seat) for seat in range(players)]

    def solve():
        with patch("os.cpu_count", lambda: 1):
            return sampled.solve(stacks, SAMPLED_ERROR, seed=0)

    def solve_on_numpy():
        with (
            patch("fem.normals.fill", lambda random, out: random.standard_normal(out=out)),
            patch("numpy.random.default_rng", lambda seed: np.random.Generator(np.random.SFC64(seed))),
        ):
            return solve()

    own = solve()
    peer = solve_on_numpy()
    assert 0 < np.abs(np.subtract(own.places, peer.places)).max() <= own.error + peer.error
    work = f"{players} players, the whole sampler to 0.01"
    return speedup(work, seconds(solve), "the same on numpy's draws", seconds(solve_on_numpy), 1.4)


def rows():
    yield three_player_lattice()
    yield memory("3 players at 3,000 chips: peak memory", "from icmref import ruin; ruin.solve([2998, 1, 1])", 2)
    yield four_player_lattice()
    yield tetrahedron()
    yield sampler(5)
    yield sampler(9)
