"""The ICM engine beside pokerkit, an npm library, and the textbook method. Needs node and npm."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numba
import numpy as np
import pokerkit

from icmref import engine
from icmref.engine.equities import crowd, quadrature
from icmref.formats.reading import read as read_table
from tests.benchmarks.harness import cost, memory, seconds, speedup

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[1] / "docs/examples/final-table.csv"
NPM_PEER = "@poker-apprentice/icm-calculator@1.0.0"


@numba.njit(fastmath=True)
def textbook(stacks, prizes, times, weights):
    """At each node, a backward pass of prizes and a forward pass of counts, vectorised over the places."""
    players, places = len(stacks), len(prizes)
    value, equities = np.zeros((players, places + 1)), np.zeros(players)
    value[-1, :places] = prizes
    for node in range(len(times)):
        silent, rung = np.exp(-stacks * times[node]), -np.expm1(-stacks * times[node])
        for player in range(players - 1, 0, -1):
            earlier, later, a, b = value[player - 1], value[player], silent[player], rung[player]
            for place in range(min(player, places)):
                term = a * later[place] + b * later[place + 1]
                earlier[place] = term if term > 1e-250 else 0.0  # Subnormal numbers would slow the baseline.
        count, following = np.zeros(places + 2), np.zeros(places + 2)
        count[1] = 1.0
        for player in range(players):
            expected, worth, a, b = 0.0, value[player], silent[player], rung[player]
            for place in range(min(player + 2, places)):
                expected += count[place + 1] * worth[place]
                term = a * count[place + 1] + b * count[place]
                following[place + 1] = term if term > 1e-50 else 0.0
            count, following = following, count
            equities[player] += weights[node] * stacks[player] * a * expected
    return equities


def field(players):
    return np.random.default_rng(1).lognormal(10, 0.8, players), 1e6 / np.arange(1, players * 15 // 100 + 1)


def final_table():
    sheet = read_table(EXAMPLE)
    stacks, payouts = list(map(int, sheet.stacks)), list(map(int, sheet.payouts))
    np.testing.assert_allclose(engine.icm(stacks, payouts), pokerkit.calculate_icm(payouts, stacks), rtol=1e-9)
    peer = seconds(lambda: pokerkit.calculate_icm(payouts, stacks))
    yield speedup(
        "9 players, 9 paid, from lists",
        seconds(lambda: engine.icm(stacks, payouts), loops=2000),
        "pokerkit",
        peer,
        20_000,
    )
    batch = np.random.default_rng(1).integers(1, 10**8, (100_000, 9))
    each = seconds(lambda: engine.icm(batch, payouts)) / len(batch)
    yield speedup("the same, per spot of a batch of 100,000", each, "pokerkit", peer, 100_000)


def twenty_players():
    stacks, payouts = [int(stack) for stack in field(20)[0]], [1e4 / place for place in range(1, 21)]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, NPM_PEER], check=True)
        command = ["node", HERE / "npm_icm.js", json.dumps({"chipStacks": stacks, "payouts": payouts})]
        peer = json.loads(subprocess.check_output(command, env=os.environ | {"NODE_PATH": f"{folder}/node_modules"}))
    np.testing.assert_allclose(engine.icm(stacks, payouts), peer["calculateExact"]["values"], atol=0.0051)
    ours = seconds(lambda: engine.icm(stacks, payouts), loops=1000)
    for name, result in peer.items():
        yield speedup("20 players, 20 paid", ours, f"npm `{name}`", result["seconds"], 10_000)


def large_fields():
    stacks, payouts = field(10_000)
    points = crowd.gather(stacks)
    rule = quadrature.choose(points.sizes, points.counts, len(payouts), points.cutoff(len(payouts)), 1.0)
    np.testing.assert_allclose(engine.icm(stacks, payouts), textbook(stacks, payouts, *rule), rtol=1e-11)
    baseline = seconds(lambda: textbook(stacks, payouts, *rule), repeats=2)
    times = {size: seconds(lambda table=field(size): engine.icm(*table)) for size in (10**3, 10**4, 10**5, 10**6)}  # noqa: B008
    yield speedup(
        "10,000 players, 1,500 paid", times[10**4], f"textbook on the same {len(rule[0])} nodes", baseline, 100
    )
    for size in (10**4, 10**5, 10**6):
        yield cost(f"{size:,} players, 15% paid", times[size], f"{size // 10:,} players", times[size // 10], 12)
    code = "import numpy as n, icmref.engine as e; e.icm(n.random.lognormal(10, .8, 10**6), 1 / n.arange(1, 10**6 + 1))"
    yield memory("1,000,000 players, all paid: peak memory", code, 1)


def whole_process():
    def process(*command):
        return seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True), repeats=20)

    ours = process(Path(sys.executable).with_name("icmref"), "icm", EXAMPLE)
    yield cost(
        "`icmref icm` on 9 players, whole process",
        ours,
        "`import numpy`",
        process(sys.executable, "-c", "import numpy"),
        3,
    )


def rows():
    for group in (final_table, twenty_players, large_fields, whole_process):
        yield from group()
