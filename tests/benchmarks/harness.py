"""Timing, and the rows that a benchmark reports."""

import io
import os
import subprocess
import sys
import tarfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]


@dataclass
class Row:
    work: str
    ours: str
    baseline: str
    figure: str
    target: str
    met: bool


def seconds(call, repeats=5, loops=1):
    """The best time of one call, warm."""
    call()
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        for _ in range(loops):
            call()
        best = min(best, (time.perf_counter() - start) / loops)
    return best


def processor_seconds(call):
    """The processor time of one call, on all threads together."""
    start = time.process_time()
    call()
    return time.process_time() - start


def tree_at(commit, folder):
    """The project as it stood at a commit, unpacked from git's history into the folder."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True).stdout
    tree = Path(folder) / commit
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(tree, filter="data")
    return tree


def run_in(tree, code, *arguments):
    """What the code prints, in a fresh process that imports the project from this tree."""
    command = [sys.executable, "-c", code, *arguments]
    environment = os.environ | {"PYTHONPATH": str(tree)}
    return subprocess.run(command, cwd=tree, env=environment, capture_output=True, text=True, check=True).stdout


def duration(value):
    scale, unit = next(pair for pair in ((3600, "h"), (1, "s"), (1e-3, "ms"), (0, "µs")) if value >= pair[0])
    return f"{float(f'{value / (scale or 1e-6):.3g}'):,g} {unit}"


def speedup(work, ours, peer, theirs, target):
    ratio = theirs / ours
    figure = f"{ratio:,.1f}×" if ratio < 100 else f"{float(f'{ratio:.3g}'):,.0f}×"
    return Row(
        work, duration(ours), f"{peer}, {duration(theirs)}", f"{figure} faster", f"≥ {target:,}×", ratio >= target
    )


def cost(work, ours, peer, theirs, limit):
    ratio = ours / theirs
    return Row(
        work, duration(ours), f"{peer}, {duration(theirs)}", f"{ratio:.2f}× the time", f"≤ {limit}×", ratio <= limit
    )


def memory(work, code, limit_gb):
    """The peak resident size of a fresh process that runs `code`. Linux only."""
    report = "\nprint(next(line.split()[1] for line in open('/proc/self/status') if line.startswith('VmHWM')))"
    run = subprocess.run([sys.executable, "-c", code + report], capture_output=True, text=True, check=True)
    size = int(run.stdout.split()[-1]) * 1024 / 1e9
    return Row(work, f"{size:.2f} GB", "", "", f"< {limit_gb} GB", size < limit_gb)
