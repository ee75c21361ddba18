"""Mutation testing: python -m tests.mutation [--jobs N] [--only FILE_OF_NAMES] [--survivors FILE] [TESTS...]

The tests run once to show which lines each reaches. Each mutant then meets the quickest of those in a forked process. A
survivor must start with a line of harmless.txt, which stands under the reason why it changes no answer. POSIX only.
"""

import argparse
import gc
import os
import resource
import signal
import sys
import time
from collections import defaultdict
from importlib import import_module
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", ICMREF_MUTATION="1")

import pytest
from _pytest.runner import runtestprotocol

from tests.mutation import mutants

TARGETS = [
    *sorted(Path("icmref/reference").glob("*.py")),
    *sorted(Path("icmref/verify").glob("*.py")),
    *(Path("fem") / name for name in ("exact.py", "outcome.py", "markov.py")),
]
# Tests of other code, which would only take time.
LEFT_OUT = (
    "tests/engine",
    "tests/fem/test_limit.py",
    "tests/conformance/test_check_command.py",
    "tests/release",
    "tests/conformance/test_golden.py",
)
# A mutant that has outlasted this many seconds of tests has survived, and one that runs far longer is in a loop.
BUDGET, LOOP = 6, 45
# Only a fresh build of the reference's table, which takes a minute, runs these. Its digest checks them every time.
CHECKED_BY_DIGEST = ("icmref/reference/heads_up_table.py ",)
MEMORY = 8 * 2**30


def passes(item):
    return not any(report.failed for report in runtestprotocol(item, log=False, nextitem=None))


class Run:
    def __init__(self, wanted, jobs):
        self.wanted, self.jobs, self.survivors = wanted, jobs, []
        self.reached, self.seconds = defaultdict(set), {}

    def _survey(self, items):
        paths = {str(path.resolve()) for path in TARGETS}
        for at, item in enumerate(items):

            def trace(frame, event, argument, at=at):
                if frame.f_code.co_filename in paths:
                    self.reached[frame.f_code.co_filename, frame.f_lineno].add(at)
                    return trace
                return None

            names = dict(getattr(getattr(item, "dtest", None), "globs", {}))
            sys.settrace(trace)
            passes(item)
            sys.settrace(None)
            if names:  # A doctest clears its globals when it ends.
                item.dtest.globs.update(names)

    def _control(self, items):
        """Time each test in a fork without a mutant. One that fails there would kill every mutant, so it is dropped."""
        for at in set().union(*self.reached.values()):
            start = time.perf_counter()
            if not (child := os.fork()):
                signal.alarm(BUDGET)
                os._exit(not passes(items[at]))
            status, self.seconds[at] = os.waitpid(child, 0)[1], time.perf_counter() - start
            if status:
                print(f"left out, as slow or failing without any mutant: {items[at].nodeid}", file=sys.__stderr__)
                for tests in self.reached.values():
                    tests.discard(at)

    def _tests_for(self, mutant):
        """Those that reach its line, and then, since a cache or a default may hide that, those that reach its file."""
        in_file = set().union(*(tests for (path, _), tests in self.reached.items() if path == mutant.path))
        on_line = set().union(*(self.reached.get((mutant.path, line), ()) for line in mutant.lines))
        return sorted(in_file, key=lambda at: (at not in on_line, self.seconds[at]))

    def _try(self, mutant, items):
        """In the fork: exits with 0 if the mutant survives."""
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        signal.alarm(LOOP)
        tests = self._tests_for(mutant)
        try:
            mutants.apply(mutant)
        except ValueError:
            os._exit(0)  # It was not put in, so it has not been killed.
        start = time.process_time()
        for at in tests:
            if time.process_time() - start > BUDGET:
                break
            if not passes(items[at]):
                os._exit(1)
        os._exit(0)

    def pytest_runtestloop(self, session):
        for path in TARGETS:
            import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
        self._survey(session.items)
        mutants.find_functions()
        gc.freeze()
        self._control(session.items)
        waiting, running = self.wanted[::-1], {}
        while waiting or running:
            if waiting and len(running) < self.jobs:
                mutant = waiting.pop()
                if not (child := os.fork()):
                    try:
                        self._try(mutant, session.items)
                    finally:
                        os._exit(1)
                running[child] = mutant
                continue
            child, status = os.wait()
            if (mutant := running.pop(child, None)) and not status:
                self.survivors.append(mutant.name)
                print(f"{len(waiting)} left; line {mutant.lines[0]}: {mutant.name}", file=sys.__stderr__, flush=True)
        return True


def names_in(path):
    return {line for line in Path(path).read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--only", help="a file of the mutants to try, one a line")
    parser.add_argument("--survivors", help="write the names of the survivors here")
    parser.add_argument("tests", nargs="*", help="use only these tests")
    flags = parser.parse_args()
    every = [each for path in TARGETS for each in mutants.mutants(path) if not each.name.startswith(CHECKED_BY_DIGEST)]
    only = flags.only and names_in(flags.only)
    run = Run([each for each in every if not only or each.name in only], flags.jobs)
    if pytest.main(
        [
            "-q",
            "--capture=sys",
            "--tb=no",
            "-p",
            "no:faulthandler",
            *(f"--ignore={path}" for path in LEFT_OUT),
            *flags.tests,
        ],
        [run],
    ):
        return 2
    if flags.survivors:
        Path(flags.survivors).write_text("".join(f"{name}\n" for name in run.survivors), encoding="utf-8")
    harmless = tuple(names_in(Path(__file__).with_name("harmless.txt")))
    unexplained = sorted(name for name in run.survivors if not name.startswith(harmless))
    killed = len(run.wanted) - len(run.survivors)
    print(*unexplained, sep="\n")
    print(f"Killed {killed:,} of {len(run.wanted):,} ({killed / len(run.wanted):.1%}).")
    print(f"{len(unexplained)} survivors are unexplained.")
    return bool(unexplained)


sys.exit(main())
