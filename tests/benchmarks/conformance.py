"""The runner's overhead beside a bare pipe, and the memory of a long-lived server."""

import subprocess
import sys
import tempfile
import time

from icmref.conformance.checker.child import Child
from icmref.conformance.checker.questions import golden_questions
from icmref.conformance.checker.runner import Runner
from icmref.conformance.checker.settings import Settings
from icmref.formats import exact_json
from tests.benchmarks.harness import Row, cost, seconds

SERVE = [sys.executable, "-m", "icmref", "serve"]
REQUEST = b'{"id": %d, "op": "icm", "input": {"stacks": [%d, 30, 20], "payouts": [70, 30]}}\n'


def overhead():
    """Both sides talk to an adapter that is already running and warm."""
    golden = [question for question in golden_questions() if question.op == "icm"]
    lines = "".join(exact_json.dumps({"id": 1, "op": "icm", "input": each.input}) + "\n" for each in golden).encode()
    with (
        tempfile.NamedTemporaryFile() as file,
        subprocess.Popen(SERVE, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server,
    ):
        file.write(lines)
        file.flush()

        def pipe():
            with subprocess.Popen(["cat", file.name], stdout=server.stdin):
                for _ in golden:
                    server.stdout.readline()

        bare = seconds(pipe)
    with Child(SERVE, 60, 60) as child:
        runner = Runner(lambda question: child.ask(question.op, question.input), Settings(["icm"], count=0))
        assert {finding.kind for finding in runner.run(golden)} == {"right"}
        ours = seconds(lambda: runner.run(golden))
    return cost(f"checking {len(golden):,} golden ICM cases", ours, "piping them into `icmref serve`", bare, 3)


def streaming(requests=1_000_000):
    """Linux only."""
    sizes = {}
    with tempfile.TemporaryFile() as file:
        file.writelines(REQUEST % (number, number + 1) for number in range(requests + 10_000))
        file.seek(0)
        start = time.perf_counter()
        with subprocess.Popen(SERVE, stdin=file, stdout=subprocess.PIPE) as server:
            for count, _ in enumerate(server.stdout, 1):
                if count in (requests // 100, requests):
                    with open(f"/proc/{server.pid}/status") as status:
                        sizes[count] = next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024
    early, late = sizes.values()
    work = f"`icmref serve`, {requests:,} requests in {time.perf_counter() - start:.0f} s: peak memory"
    return Row(
        work,
        f"{late:.0f} MB",
        f"after {requests // 100:,}, {early:.0f} MB",
        f"{late / early:.2f}×",
        "constant",
        late < 1.02 * early,
    )


def rows():
    yield overhead()
    yield streaming()
