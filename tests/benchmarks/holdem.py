"""Showdowns and push/fold beside pokerfast, which wraps OMPEval, in its exact mode on one thread."""

import time

import numpy as np
from pokerfast.equity import equity

from icmref import engine
from icmref.engine.showdowns import build, tables
from icmref.model.cards import CLASSES
from icmref.model.spot_keys import parse_spot
from tests.benchmarks.harness import cost, memory, seconds, speedup

HANDS = ["AsKs", "QhQd", "7h6h", "JcTc", "9d8s", "2c2d"]
RANGES = ["TT+,AQs+,AKo", "66+,A8s+,A9o+", "QQ+,AKs,AKo"]


def side_by_side(ranges, repeats):
    np.testing.assert_allclose([float(share) for share in engine.showdown(ranges).equities], equity(ranges), rtol=1e-8)
    return seconds(lambda: engine.showdown(ranges), loops=20), seconds(lambda: equity(ranges), repeats)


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
        yield speedup(f"{players} known hands, no table", ours, "pokerfast", peer, 3)
    ours, two_ranges = side_by_side(RANGES[:2], 2)
    yield speedup("`TT+,AQs+,AKo` against `66+,A8s+,A9o+`", ours, "pokerfast", two_ranges, 500)
    ours, three_ranges = side_by_side(RANGES, 1)
    yield speedup("those two against `QQ+,AKs,AKo`", ours, "pokerfast", three_ranges, 1000)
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
