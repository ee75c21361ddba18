"""What a project needs to keep `check` in its own tests: known failures, a pinned corpus, and its own interpreter."""

import json
import re
import subprocess
import sys
import venv
from fractions import Fraction
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

from icmref.conformance import golden, testing
from icmref.conformance.checker import editions
from icmref.conformance.checker.generated import generated
from icmref.conformance.checker.judging import judge_reply
from icmref.conformance.checker.questions import golden_questions
from icmref.conformance.checker.settings import Settings
from icmref.protocol.grading import Tolerance
from icmref.protocol.messages import flat, shaped
from icmref.protocol.registry import OPERATIONS

ROOT = Path(__file__).parents[2]
GOLDEN = golden_questions()
KNOWN = "check --answers answers.jsonl --known-failures known.json"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def answer(off_by):
    """2, 1 and 1 chips for 50, 30 and 20 are worth 115/3, 185/6 and 185/6."""
    reply = {"id": "icm/third-place", "result": {"equities": [115 / 3 + off_by, 185 / 6, 185 / 6]}}
    Path("answers.jsonl").write_text(json.dumps(reply))


def listed():
    document = json.loads(Path("known.json").read_text())
    return document["version"], document["failures"]["icm/third-place"]


def test_a_known_failure_fails_again_when_it_grows(cli):
    answer(off_by=1)
    assert cli(f"{KNOWN} --update").status == 0
    assert listed() == (2, {"verdict": "wrong", "error": 0.01})
    answer(off_by=0.5)
    assert cli(KNOWN).status == 0
    answer(off_by=1.1)
    run = cli(KNOWN)
    assert (run.status, "icm/third-place, from 0.01 to 0.011 of the pool" in run.out) == (1, True)
    assert json.loads(cli(f"{KNOWN} --json").out)["grown"] == ["icm/third-place"]


def test_a_known_failure_does_not_vanish_by_becoming_unsupported(cli):
    answer(off_by=1)
    cli(f"{KNOWN} --update")
    Path("answers.jsonl").write_text('{"id": "icm/third-place", "unsupported": "no"}')
    assert json.loads(cli(f"{KNOWN} --json").out)["now_passing"] == ["icm/third-place"]


def test_a_file_of_version_1_opens_and_gains_sizes_when_it_is_updated(cli):
    failures = {"icm/third-place": "wrong", "icm/two-busts": "crashed"}
    Path("known.json").write_text(json.dumps({"format": "icmref-known-failures", "version": 1, "failures": failures}))
    answer(off_by=30)
    run = cli(KNOWN)
    assert (run.status, "no size is listed for 1 known failure" in run.out) == (0, True)
    cli(f"{KNOWN} --update")
    assert listed() == (2, {"verdict": "wrong", "error": 0.3})
    assert json.loads(Path("known.json").read_text())["failures"]["icm/two-busts"] == {"verdict": "crashed"}


@pytest.mark.parametrize(
    "entry",
    [{"verdict": "bad"}, {"verdict": "wrong", "error": "x"}, {"verdict": "wrong", "error": -1}, {"eror": 1}, []],
)
def test_a_damaged_entry_is_named(cli, entry):
    answer(off_by=1)
    document = {"format": "icmref-known-failures", "version": 2, "failures": {"icm/third-place": entry}}
    Path("known.json").write_text(json.dumps(document))
    run = cli(KNOWN)
    assert (run.status, "known.json" in run.err, "icm/third-place" in run.err) == (2, True, True)


# The corpus.


def ids_of(edition):
    """Those of the fixed questions, and of those that are generated from the tables."""
    fixed = Settings(list(OPERATIONS), corpus=edition).pinned(GOLDEN)
    return [each.id for each in [*fixed, *generated("icm", fixed, 20, 0), *generated("places", fixed, 20, 0)]]


# That of edition 1 was taken from commit 1a6e843.
@pytest.mark.parametrize(("edition", "digest"), [(1, "5ca3ce818f9b"), (2, "124711b967d5")])
def test_an_edition_of_the_corpus_never_changes(edition, digest):
    assert sha256(" ".join(sorted(ids_of(edition))).encode()).hexdigest()[:12] == digest
    assert editions.LATEST == 2


def test_a_pinned_corpus_leaves_out_newer_cases_and_operations(cli):
    reply = "{'id': json.loads(line)['id'], 'result': {}}"
    answers_wrongly = f"import json, sys\nfor line in sys.stdin: print(json.dumps({reply}), flush=True)"
    run = cli(["check", "--json", "--corpus", "1", "--op", "tree", "--", sys.executable, "-c", answers_wrongly])
    assert (json.loads(run.out)["counts"], json.loads(run.out)["corpus"]) == ({}, 1)
    newer = {case.id for case in testing.golden_cases()} - {case.id for case in testing.golden_cases(corpus=1)}
    assert newer == {case["id"] for case in golden.load_bounded()}
    cli("check --export q.jsonl --corpus 1")
    assert len(Path("q.jsonl").read_text().splitlines()) == 1140


def test_the_exported_rule_of_comparison_is_that_of_check(cli):
    cli("golden export vectors")
    rule = json.loads(Path("vectors/manifest.json").read_text())["comparison"]
    cases = [case for case in [*golden.load(), *golden.load_bounded(), *golden.load_sampled()] if "result" in case]
    assert rule["values"].keys() == {case["op"] for case in cases}
    questions = {question.id: question for question in GOLDEN}
    for case in cases[::25] + cases[-40::6]:
        if case["op"] == "deal":  # Its amounts must also add up.
            continue
        key = rule["values"][case["op"]]
        values = case.get("decimal", case["result"])[key]
        true = np.array(flat(values, like=values))
        amounts = case["input"].get("payouts") or case["input"].get("stacks")
        pool = 1 if case["op"] in ("places", "ruin", "showdown") else float(sum(map(Fraction, amounts)))
        relative = float(case["result"].get("relative_error", 0))
        error = 0 if relative else float(case["result"]["error"])
        margins = (rule["relative"] + relative) * abs(true) + rule["of_pool"] * pool + error
        for share, kind in ((0.95, "right"), (1.05, "wrong")):
            result = {key: shaped(iter(true + share * margins), like=values)}
            assert judge_reply(questions[case["id"]], {"result": result}, Tolerance()).kind == kind, case["id"]


# The interpreter.


def test_a_function_runs_in_the_projects_own_environment(cli):
    venv.create(".venv")
    (packages,) = Path(".venv").glob("**/site-packages")
    (packages / "only_here.py").write_text("def icm(stacks, payouts): return [115 / 3, 185 / 6, 185 / 6]")
    line = "check --case icm/third-place --python only_here:icm"
    run = cli(line)
    assert (run.status, 'the function ran in ".venv' in run.out) == (0, True)
    named = cli([*line.split(), "--interpreter", sys.executable])
    assert (named.status, "No module named 'only_here'" in named.err, "--interpreter" in named.err) == (2, True, True)
    assert cli(f"{line} --interpreter missing/python").status == 2


def test_the_manuals_example_passes_under_pytest():
    page = (ROOT / "docs" / "check.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    Path("test_mine.py").write_text(example)
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "test_mine.py"], capture_output=True, text=True, check=False
    )
    assert (run.returncode, " passed" in run.stdout) == (0, True), run.stdout[-2000:]
