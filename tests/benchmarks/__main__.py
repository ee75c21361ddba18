"""Prints each ratio beside its target: python -m tests.benchmarks [SUITE ...]"""

import os
import sys
from importlib import import_module

SUITES = ("icm", "ruin", "holdem", "trees", "nash", "solving", "future", "conformance", "reading")

# One thread for us and for every peer. This must be set before numpy loads.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

print("| work | icmref | baseline | measured | target | met |\n|---|---|---|---|---|---|")
missed = False
for suite in sys.argv[1:] or SUITES:
    for row in import_module(f"tests.benchmarks.{suite}").rows():
        print("|", " | ".join([*list(vars(row).values())[:-1], "yes" if row.met else "NO"]), "|", flush=True)
        missed |= not row.met
sys.exit(missed)
