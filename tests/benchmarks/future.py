"""FGS beside the method of commit 1a6e843, which solves every hand in full, and the tournament beside its table."""

import json
import os
import tempfile
from unittest import mock

from icmref import engine
from icmref.engine.showdowns import build
from tests.benchmarks.harness import ROOT, cost, memory, processor_seconds, run_in, speedup, tree_at

IN_FULL = "1a6e843"
STACKS = [1500, 900, 2100, 1200, 700, 1800]
PUBLISHED = {"stacks": [4500] * 3, "blinds": [300, 600], "payouts": [50, 30, 20], "model": "tournament"}
# The first solves load the tables and the compiled code, at other blinds so that nothing of them can be used again.
TIMED = """
import json, sys, time
from icmref import engine
keys = json.loads(sys.argv[1])
for stacks in ([9, 7, 8], [9, 7, 8, 6]):
    engine.nash(keys | {"stacks": stacks, "blinds": [2, 4], "ante": 0, "depth": 1})
start = time.process_time()
equities = engine.nash(keys).equities
print(json.dumps([time.process_time() - start, list(equities)]))
"""


def spot(seats, depth):
    payouts = [65, 35] if seats == 3 else [50, 30, 20]
    return {
        "stacks": STACKS[:seats],
        "blinds": [50, 100],
        "ante": 10,
        "payouts": payouts,
        "model": "fgs",
        "depth": depth,
    }


def solved(tree, keys):
    """The processor time of a whole solve, and its equities."""
    return json.loads(run_in(tree, TIMED, json.dumps(keys)))


def fgs(old):
    for seats in (5, 6):
        (ours, found), (theirs, true) = (solved(tree, spot(seats, 1)) for tree in (ROOT, old))
        assert max(abs(one - other) for one, other in zip(found, true, strict=True)) < 1e-4 * 100
        yield speedup(f"FGS, {seats} seats at depth 1", ours, IN_FULL, theirs, 10)
        yield cost(f"FGS, {seats} seats at depth 2", solved(ROOT, spot(seats, 2))[0], "its depth 1", theirs, 1)
    ours, theirs = solved(ROOT, spot(3, 6))[0], solved(old, spot(3, 3))[0]
    yield cost("FGS, 3 seats at depth 6", ours, f"{IN_FULL} at depth 3", theirs, 1)


def tournament(folder):
    engine.nash(PUBLISHED | {"stacks": [600] * 3, "model": "fgs", "depth": 2})
    building = processor_seconds(build.three_way)
    with mock.patch.dict(os.environ, ICMREF_CACHE=folder):
        ours = processor_seconds(lambda: engine.nash(PUBLISHED))
    return cost("the 946-state tournament, with its certificate", ours, "building the three-way table", building, 5)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        yield from fgs(tree_at(IN_FULL, folder))
        yield tournament(folder)
    yield memory("FGS, 6 seats at depth 3: peak memory", f"from icmref import engine; engine.nash({spot(6, 3)})", 2)
