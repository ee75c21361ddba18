"""Showdowns and push/fold beside pokerfast, which wraps OMPEval, in its exact mode on one thread."""

import json
import tempfile
import time

import numpy as np
from pokerfast.equity import equity

from icmref import engine
from icmref.engine.showdowns import build, tables
from icmref.model.cards import CLASSES
from icmref.model.spot_keys import parse_spot
from tests.benchmarks.harness import ROOT, cost, memory, run_in, seconds, speedup

HANDS = ["AsKs", "QhQd", "7h6h", "JcTc", "9d8s", "2c2d"]
RANGES = ["TT+,AQs+,AKo", "66+,A8s+,A9o+", "QQ+,AKs,AKo"]

# Prints the seconds of the questions before the one that builds the table, of that one, and of one after it.
LOOP = """
import json, os, sys, time
from icmref import engine
from tests.benchmarks.harness import seconds

os.environ["ICMREF_CACHE"], *ranges = sys.argv[1:]
engine.showdown(["AsKs", "QhQd"])  # Loads the compiled code.
times = []
for _ in range(1000):
    start = time.perf_counter()
    method = engine.showdown(ranges).method
    times.append(time.perf_counter() - start)
    if method == "table":
        break
print(json.dumps([sum(times[:-1]), times[-1], seconds(lambda: engine.showdown(ranges), loops=20)]))
"""


def side_by_side(ranges, repeats):
    np.testing.assert_allclose([float(share) for share in engine.showdown(ranges).equities], equity(ranges), rtol=1e-8)
    return seconds(lambda: engine.showdown(ranges), loops=20), seconds(lambda: equity(ranges), repeats)


def from_an_empty_cache(ranges, peer, target):
    with tempfile.TemporaryDirectory() as folder:
        before, building, after = json.loads(run_in(ROOT, LOOP, folder, *ranges))
    yield speedup(f"a loop of {len(ranges)} ranges from an empty cache, in the end", after, "pokerfast", peer, target)
    yield cost("its questions before the table", before, "building the table", building, 2)


def new_flops():
    def loop(flops):
        return seconds(lambda: [engine.showdown(HANDS[:3], board=flop) for flop in flops], loops=10) / len(flops)

    flops = [f"2h3d{rank}c" for rank in "23456789TJQKA"]
    return cost("3 known hands, a new flop each time", loop(flops), "the same flop", loop(flops[:1] * len(flops)), 2.5)


def specific_combos():
    def against(calls):
        spot = {"stacks": [3000, 4000], "blinds": [100, 200], "payouts": [50, 30], "ranges": {"call": calls}}
        return seconds(lambda: engine.push_fold(spot), loops=5)

    return cost("169 hands against `22+,AsKs`", against("22+,AsKs"), "against `22+,AKs`", against("22+,AKs"), 1.5)


def nine_seats():
    """Every one of the 128 decisions has a weighted range of its own, so no count can be reused."""
    keys = {"stacks": [3000 + 417 * seat for seat in range(9)], "blinds": [100, 200], "ante": 25}
    names, random = parse_spot(keys).seats, np.random.default_rng(0)
    decisions = [(seat, ()) for seat in range(8)] + [(seat, (a,)) for seat in range(9) for a in range(seat)]
    decisions += [(seat, (a, b)) for seat in range(9) for b in range(seat) for a in range(b)]
    ranges = {}
    for seat, before in decisions:
        classes = random.choice(CLASSES, (70, 30, 12)[len(before)], replace=False)
        name = " ".join([names[seat], *["vs"] * bool(before), *(names[other] for other in before)])
        ranges[name] = ",".join(classes) + "@50"
    return keys | {"payouts": [30, 20, 14, 10, 8, 6, 5, 4, 3], "ranges": ranges}


def rows():
    tables.HEADS_UP.counts(), tables.THREE_WAY.counts()
    for players in range(2, 7):
        ours, peer = side_by_side(HANDS[:players], 20)
        yield speedup(f"{players} known hands, no table", ours, "pokerfast", peer, 10)
    yield new_flops()
    ours, two_ranges = side_by_side(RANGES[:2], 2)
    yield speedup("`TT+,AQs+,AKo` against `66+,A8s+,A9o+`", ours, "pokerfast", two_ranges, 500)
    ours, three_ranges = side_by_side(RANGES, 1)
    yield speedup("those two against `QQ+,AKs,AKo`", ours, "pokerfast", three_ranges, 1000)
    yield from from_an_empty_cache(RANGES[:2], two_ranges, 500)
    yield from from_an_empty_cache(RANGES, three_ranges, 1000)
    yield specific_combos()
    spot = nine_seats()
    ours = seconds(lambda: engine.push_fold(spot))
    yield cost("169 hands, first in at 9 seats, with overcalls", ours, "pokerfast's two ranges", two_ranges, 1)
    start = time.perf_counter()
    build.three_way()
    yield cost(
        "building the three-way table, all cores",
        time.perf_counter() - start,
        "pokerfast's three ranges",
        three_ranges,
        6,
    )
    yield memory("the same: peak memory", "from icmref.engine.showdowns import build; build.three_way()", 2)
