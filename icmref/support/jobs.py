"""The one policy for long jobs: say how long one will take, and refuse a hopeless one before it starts.

Each method forecasts its own seconds, from its count of steps and their cost on the machine of docs/benchmarks.md.
"""

import os

from icmref.support import progress
from icmref.support.errors import UnsupportedError
from icmref.support.wording import duration

HOUR = 3600
# The reference runs only when it is asked for by name, by someone who expects to wait.
DAY = 24 * HOUR
_WORTH_SAYING_SECONDS = 10


def admit(work: str, seconds: float, way_out: str, limit: float = HOUR) -> None:
    """Let `work`, such as "sampling", go ahead with this forecast, or refuse it and name the way out."""
    if seconds > limit:
        raise UnsupportedError(f"{work} would take {duration(seconds)}; {way_out}")
    if seconds > _WORTH_SAYING_SECONDS:
        progress.remark(f"{work[0].upper()}{work[1:]} will take {duration(seconds)}.")


def cores() -> int:
    """How many threads a job may use."""
    return os.cpu_count() or 1
