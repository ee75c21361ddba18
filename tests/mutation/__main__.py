"""Mutation testing: python -m tests.mutation [--target PATH]... [--jobs N] [TESTS...]

The tests run once to show which lines each reaches. Each mutant then meets the quickest of those in a forked process. A
survivor's name must start with a line of harmless.txt, which stands under the reason why it changes no answer. A line
that is a whole name fits that mutant alone. POSIX only.
"""

import argparse
import gc
import os
import resource
import signal
import sys
import time
from collections import Counter, defaultdict
from importlib import import_module
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", ICMREF_MUTATION="1")

import pytest
from _pytest.runner import runtestprotocol

from tests.mutation import mutants

TARGETS = [
    *sorted(Path("icmref/model").glob("*.py")),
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
HARMLESS = Path(__file__).with_name("harmless.txt")


def passes(item):
    return not any(report.failed for report in runtestprotocol(item, log=False, nextitem=None))


class Run:
    def __init__(self, targets, wanted, jobs):
        self.targets = targets
        self.wanted = wanted
        self.jobs = jobs
        self.survivors = []
        self.reached = defaultdict(set)
        self.seconds = {}

    def _survey(self, items):
        paths = {str(path.resolve()) for path in self.targets}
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
        for at, item in enumerate(items):
            start = time.perf_counter()
            if not (child := os.fork()):
                signal.alarm(BUDGET)
                os._exit(not passes(item))
            _, status = os.waitpid(child, 0)
            if status:
                print(f"left out, as slow or failing without any mutant: {item.nodeid}", file=sys.__stderr__)
            else:
                self.seconds[at] = time.perf_counter() - start

    def _tests_for(self, mutant, items):
        """Those that reach its line, then its file, then the rest: a cache hides a line, and a constant has none.

        Within each group its package's own tests come first, and the quickest of those first.
        """
        in_file = set().union(*(tests for (path, _), tests in self.reached.items() if path == mutant.path))
        on_line = set().union(*(self.reached.get((mutant.path, line), ()) for line in mutant.lines))
        package = Path(mutant.path).parent.name
        own = {at for at, item in enumerate(items) if item.path.parent.name == package}
        return sorted(
            self.seconds, key=lambda at: (at not in on_line, at not in in_file, at not in own, self.seconds[at])
        )

    def _try(self, mutant, items):
        """In the fork: exits with 0 if the mutant survives."""
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        signal.alarm(LOOP)
        tests = self._tests_for(mutant, items)
        try:
            mutants.apply(mutant)
        except mutants.NotAppliedError:
            os._exit(0)  # It was not put in, so it has not been killed.
        start = time.process_time()
        for at in tests:
            if time.process_time() - start > BUDGET:
                break
            if not passes(items[at]):
                os._exit(1)
        os._exit(0)

    def pytest_runtestloop(self, session):
        for path in self.targets:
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


def harmless_reasons():
    """Each line of harmless.txt with the reason that it stands under."""
    reasons = {}
    for line in HARMLESS.read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            reason = line.removeprefix("# ")
        elif line:
            reasons[line] = reason
    return reasons


def targets_in(text):
    """The targets that `--target` names by a file or a package."""
    found = [target for target in TARGETS if target.resolve().is_relative_to(Path(text).resolve())]
    if not found:
        raise argparse.ArgumentTypeError(f"{text} is no target of the mutation test, and holds none")
    return found


def parse_flags():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--target", type=targets_in, action="extend", help="change only this file or package; may be repeated"
    )
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--only", help="a file of the mutants to try, one a line")
    parser.add_argument("--survivors", help="write the names of the survivors here")
    parser.add_argument("tests", nargs="*", help="use only these tests")
    flags = parser.parse_args()
    flags.targets = list(dict.fromkeys(flags.target or TARGETS))
    every = [each for path in flags.targets for each in mutants.mutants(path)]
    flags.wanted = [each for each in every if not each.name.startswith(CHECKED_BY_DIGEST)]
    if flags.only:
        only = names_in(flags.only)
        flags.wanted = [each for each in flags.wanted if each.name in only]
    if not flags.wanted:
        parser.error("there is no mutant to try")
    return flags


def report(run):
    """Print the survivors that harmless.txt does not explain, and the counts. Returns whether there are any."""
    reasons = harmless_reasons()
    by_reason = Counter()
    unexplained = []
    for name in sorted(run.survivors):
        if fitting := [line for line in reasons if name.startswith(line)]:
            by_reason[reasons[fitting[0]]] += 1
        else:
            unexplained.append(name)
    print(*unexplained, sep="\n")
    killed = len(run.wanted) - len(run.survivors)
    print(f"Killed {killed:,} of {len(run.wanted):,} ({killed / len(run.wanted):.1%}).")
    for reason, count in by_reason.items():
        print(f"{count} harmless. {reason}")
    print(f"{len(unexplained)} survivors are unexplained.")
    return bool(unexplained)


def report_needless_lines(run):
    """Print the lines of harmless.txt that are about the run's targets and fit no survivor."""
    files = tuple(f"{target.as_posix()} " for target in run.targets)
    for line in harmless_reasons():
        if line.startswith(files) and not any(name.startswith(line) for name in run.survivors):
            print(f"harmless.txt does not need: {line}")


def main():
    flags = parse_flags()
    run = Run(flags.targets, flags.wanted, flags.jobs)
    quiet = ["-q", "--capture=sys", "--tb=no", "-p", "no:faulthandler"]
    if pytest.main([*quiet, *(f"--ignore={path}" for path in LEFT_OUT), *flags.tests], [run]):
        return 2
    if flags.survivors:
        Path(flags.survivors).write_text("".join(f"{name}\n" for name in run.survivors), encoding="utf-8")
    if not flags.only:
        report_needless_lines(run)
    return report(run)


sys.exit(main())
