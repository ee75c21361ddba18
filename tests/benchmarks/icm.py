"""The ICM engine beside pokerkit, an npm library, and the textbook method. Needs node and npm."""

import compileall
import json
import os
import subprocess
import sys
import tempfile
from decimal import Decimal
from fractions import Fraction
from functools import partial
from pathlib import Path

import numba
import numpy as np
import pandas as pd
import pokerkit

from icmref import engine, reference
from icmref.engine.equities import crowd, quadrature
from icmref.formats.reading import read as read_table
from tests.benchmarks.harness import ROOT, Row, cost, duration, memory, seconds, speedup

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


def nine_players():
    sheet = read_table(EXAMPLE)
    return list(map(int, sheet.stacks)), list(map(int, sheet.payouts))


def in_turns(ours, baseline, loops):
    """The best times of two short calls. They take turns, so that a slow spell of the machine hits both."""
    turns = [(seconds(ours, 1, loops), seconds(baseline, 1, loops)) for _ in range(20)]
    return map(min, zip(*turns, strict=True))


def final_table():
    stacks, payouts = nine_players()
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


def kinds_of_input():
    stacks, payouts = nine_players()
    from_lists = partial(engine.icm, stacks, payouts)
    kinds = {
        "arrays of int64": (np.array, 1.5),
        "arrays of float64": (partial(np.array, dtype=float), 1.5),
        "lists of numpy's scalars": (lambda values: list(np.array(values)), 1.5),
        "pandas Series": (pd.Series, 1.5),
        "text": (lambda values: list(map(str, values)), 3),
        "Decimals": (lambda values: list(map(Decimal, values)), 3),
        "Fractions": (lambda values: list(map(Fraction, values)), 3),
    }
    for name, (convert, limit) in kinds.items():
        call = partial(engine.icm, convert(stacks), convert(payouts))
        np.testing.assert_array_equal(call(), from_lists())
        ours, baseline = in_turns(call, from_lists, 200)
        yield cost(f"9 players, from {name}", ours, "from lists", baseline, limit)
    ours, baseline = in_turns(partial(engine.icm, [*stacks[:-1], 0], payouts), from_lists, 200)
    yield cost("9 players, one of them busted", ours, "none busted", baseline, 2.5)
    batch = np.random.default_rng(1).integers(1, 10**8, (2000, 9))
    ours, baseline = in_turns(
        partial(engine.icm, list(batch), payouts), partial(engine.icm, batch.tolist(), payouts), 1
    )
    yield cost("a batch of 2,000, from a list of arrays", ours, "from a list of lists", baseline, 1.5)


def matrices():
    stacks, payouts = nine_players()
    ours, baseline = in_turns(
        partial(engine.finish_probabilities, stacks), partial(engine.finish_probabilities, field(20)[0]), 20
    )
    yield cost("the place matrix of 9 players", ours, "of 20 players", baseline, 1.5)
    ours, baseline = in_turns(partial(engine.bubble_factors, stacks, payouts), partial(engine.icm, stacks, payouts), 20)
    yield cost("bubble factors of 9 players", ours, "their 72 all-ins one by one", 72 * baseline, 1.5)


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


def proven_field():
    stacks, payouts = field(1000)
    assert len(set(stacks)) == len(stacks)
    np.testing.assert_allclose(engine.icm(stacks, payouts), reference.icm_bounded(stacks, payouts).values, rtol=1e-10)
    proven = seconds(lambda: reference.icm_bounded(stacks, payouts), repeats=2)
    quick = seconds(lambda: engine.icm(stacks, payouts))
    work = "the proven reference: 1,000 distinct stacks, 150 paid"
    yield Row(work, duration(proven), f"the engine, {duration(quick)}", f"{proven / quick:.0f}× the time", "none", True)


def whole_process():
    def process(*command):
        return seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True), repeats=20)

    # As pip does for numpy. Otherwise PYTHONDONTWRITEBYTECODE would charge only our side for compiling its source.
    assert compileall.compile_dir(ROOT / "icmref", quiet=1)
    ours = process(Path(sys.executable).with_name("icmref"), "icm", EXAMPLE)
    yield cost(
        "`icmref icm` on 9 players, whole process",
        ours,
        "`import numpy`",
        process(sys.executable, "-c", "import numpy"),
        3,
    )


def rows():
    for group in (final_table, kinds_of_input, matrices, twenty_players, large_fields, proven_field, whole_process):
        yield from group()
