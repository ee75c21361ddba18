"""One record and one entry of the registry make an operation that every way in takes.

The worked case throughout: stacks of 1,000 and 450 hold 3 1/3 and 1 1/2 big blinds of 300.
"""

import json
import shlex
import sys
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pytest

from icmref.conformance import golden, testing
from icmref.conformance.golden import corpus, inexact, layout
from icmref.conformance.golden.corpus.case import case
from icmref.protocol.registry import OPERATIONS
from tests.extension import toy_operation

WORKED = {"stacks": [1000, 450], "big_blind": 300}
INVALID = {"stacks": [1000, -450], "big_blind": 300}
TOY_SERVER = ["--", sys.executable, toy_operation.__file__, "serve"]
FUNCTIONS = """
def right(stacks, big_blind):
    return [stack / big_blind for stack in stacks]

def in_small_blinds(stacks, big_blind):
    return [2 * stack / big_blind for stack in stacks]
"""
WHOLE_BLINDS_PROGRAM = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    depths = [stack // request["input"]["big_blind"] for stack in request["input"]["stacks"]]
    print(json.dumps({"id": request["id"], "result": {"depths": depths}}), flush=True)
"""


@pytest.fixture(autouse=True)
def toy(tmp_path, monkeypatch):
    """Registers the operation for one test, which runs in a folder that holds the module `depths`."""
    # Its --help lists the operations that there are when it is first imported.
    import_module("icmref.cli.check")
    monkeypatch.chdir(tmp_path)
    Path("depths.py").write_text(FUNCTIONS)
    with patch.dict(OPERATIONS):
        toy_operation.register()
        yield


@pytest.fixture
def vectors(cli, monkeypatch):
    """The folder of a regenerated corpus that holds two cases of the toy, and nothing that takes time."""
    cases = [case("depth", "worked", WORKED), case("depth", "negative-stack", INVALID, flags="invalid")]
    monkeypatch.setattr(corpus, "FILES", {"depth.json": lambda: cases})
    monkeypatch.setattr(inexact, "KINDS", ())
    assert cli("golden export vectors --regenerate").status == 0
    return Path("vectors")


def served(cli, side, asked):
    return json.loads(cli(f"serve --with {side}", json.dumps({"id": 1, "op": "depth", "input": asked})).out)


def check(cli, *words):
    run = cli(["check", "--json", *words])
    summary = json.loads(run.out)
    assert run.status == (0 if summary["passed"] else 1)
    return summary


def test_both_sides_serve_it(cli):
    exact = served(cli, "reference", WORKED)["result"]
    assert exact == {"depths": ["10/3", "3/2"], "method": "fractions", "accuracy": "exact", "error": 0}
    fast = served(cli, "engine", WORKED)["result"]
    assert fast["depths"] == pytest.approx([3.3333333333333333, 1.5], abs=fast["error"], rel=0)
    assert fast["method"] == "doubles"


@pytest.mark.parametrize("side", ["engine", "reference"])
def test_both_sides_reject_an_invalid_input(cli, side):
    assert served(cli, side, INVALID) == {"id": 1, "rejected": "stack 2 is negative"}


@pytest.mark.parametrize(("claim", "status"), [(["3.33", "1.50"], "agrees"), (["3.33", "1.40"], "disagrees")])
def test_a_claim_in_a_batch_is_judged(cli, claim, status):
    run = cli("verify - --json", json.dumps({"op": "depth", "input": WORKED, "claim": claim}))
    verdict = json.loads(run.out.splitlines()[0])
    assert (verdict["status"], verdict["coverage"]) == (status, {"claimed": 2, "judged": 2})


def test_its_golden_cases_are_generated(vectors):
    worked, invalid = golden.load(vectors)
    assert worked["result"]["depths"] == ["10/3", "3/2"]
    assert worked["decimal"] == {"depths": ["3.3333333333333333333", "1.5"]}
    assert invalid["rejected"] == "stack 2 is negative"


def test_its_golden_cases_are_verified(cli, vectors):
    assert cli(["golden", "verify", vectors]).out == "All 2 golden cases regenerate byte for byte.\n"
    file = vectors / "depth.json"
    file.write_bytes(file.read_bytes().replace(b"10/3", b"11/3"))
    assert "depth.json, line 2 differs" in cli(["golden", "verify", vectors]).out


def test_a_program_is_checked_without_any_golden_case(cli):
    summary = check(cli, "--op", "depth", "--cases", "50", *TOY_SERVER)
    # By default an operation draws a fifth of --cases.
    assert summary["counts"] == {"depth": {"right": 10}}
    assert (summary["passed"], summary["largest_field"]) == (True, 3)


def test_a_wrong_program_fails_with_a_cause_and_a_replay(cli):
    summary = check(cli, "--op", "depth", "--", sys.executable, "-c", WHOLE_BLINDS_PROGRAM)
    (problem,) = summary["problems"]
    assert (summary["passed"], problem["verdict"], problem["cause"]["name"]) == (False, "wrong", "rounded")
    _, _, *replay = shlex.split(problem["replay"])
    assert check(cli, *replay)["counts"] == {"depth": {"wrong": 1}}


@pytest.mark.parametrize(("function", "verdict"), [("right", "right"), ("in_small_blinds", "wrong")])
def test_a_python_function_is_checked(cli, function, verdict):
    summary = check(cli, "--op", "depth", "--cases", "50", "--python", f"depths:{function}")
    assert summary["counts"] == {"depth": {verdict: 10}}


def test_one_request_is_checked_and_reported(cli):
    request = json.dumps({"op": "depth", "input": WORKED})
    run = cli(["check", "--case", request, "--python", "depths:in_small_blinds"])
    assert run.status == 1
    assert "  expected  [3.333333333, 1.5]\n  got       [6.666666667, 3]\n" in run.out


def test_the_assertion_helpers_take_its_golden_cases(vectors, monkeypatch):
    monkeypatch.setattr(layout, "locate", lambda: vectors)
    (worked,) = testing.golden_cases("depth", skip="invalid")
    testing.assert_case(lambda stacks, big_blind: [10 / 3, 1.5], worked)
    with pytest.raises(AssertionError, match="reproduced by rounded"):
        testing.assert_case(lambda stacks, big_blind: [3.33, 1.5], worked)
