"""Print the table of docs/published.md, "Solving the same trees": python -m tests.benchmarks.own_trees

ICMREF_EXPORTS lists the exports, as PATH does. Without it, the made-up example is solved.
"""

import os
import time
from pathlib import Path
from typing import NamedTuple

from icmref import engine
from icmref.formats import reading
from icmref.model.equilibrium import STEPS
from icmref.report.contest import figure, share_left_out, split_in_points
from icmref.verify.allowances import table_equity
from icmref.verify.contest import DEALS, contest
from tests.exports.example import PATH

COLUMNS = ("export", "seats", "HRC's", "ours", "the lower", "reach a flop", "certain", "the rest", "processor time")


class Settings(NamedTuple):
    """The solve's tolerance in points, or None for the default; its most steps; and each audit's deals for a seat."""

    tolerance: float | None = None
    steps: int = STEPS
    deals: int = DEALS


# These are about as close to an equilibrium as the default tolerance, or closer, in the part that no flop changes.
SETTINGS = {
    "speed32_14": Settings(tolerance=1e-6),
    "speed32_11": Settings(tolerance=1e-6),
    "speed108_4": Settings(tolerance=1e-4, steps=384, deals=6_000_000),
}


def row(path):
    start = time.process_time()
    settings = SETTINGS.get(path.stem, Settings())
    exported = reading.read(str(path)).printed.tree().spot
    point = table_equity(exported) / 100
    tolerance = None if settings.tolerance is None else settings.tolerance * point
    found = engine.nash(exported, tolerance=tolerance, steps=settings.steps)
    both = contest(exported, found, settings.deals)
    return [
        f"`{path.stem}`",
        str(len(exported.stacks)),
        figure(both.export, 1 / point, bool(both.deals)),
        figure(both.ours, 1 / point, bool(both.deals)),
        both.lower,
        share_left_out(both),
        *split_in_points(both),
        f"{time.process_time() - start:.0f} s",
    ]


if __name__ == "__main__":
    print("|", " | ".join(COLUMNS), "|")
    print("|" + "---|" * len(COLUMNS))
    for name in os.environ.get("ICMREF_EXPORTS", str(PATH)).split(os.pathsep):
        print("|", " | ".join(row(Path(name))), "|", flush=True)
