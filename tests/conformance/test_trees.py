"""Betting trees over the protocol: what is served, what `check` catches, and what it spares older adapters."""

import json
import sys
from fractions import Fraction
from pathlib import Path
from unittest.mock import patch

import pytest

from icmref import verify
from icmref.conformance import testing
from icmref.conformance.checker import functions
from icmref.conformance.checker.grouping import groups
from icmref.conformance.checker.questions import fresh
from icmref.conformance.checker.runner import Runner
from icmref.conformance.checker.settings import Settings
from icmref.protocol.operations.tree import TREE_OP
from icmref.reference import showdowns
from tests.conformance import wrong_trees

CASES = {case.id: case for case in testing.golden_cases("tree", bounties=True)}

# AcAs wins 1,388,072 of 1,712,304 boards against KhKd, and ties 6,538. The kings always call.
ACES = Fraction(2 * 1_388_072 + 6538, 2 * 1_712_304)
LIMPED = {
    "stacks": [1000, 1500],
    "blinds": [50, 100],
    "decision": "BB vs SB:100",
    "ranges": {"SB": {"call": "KhKd"}, "BB vs SB:100": {"300": "AA", "push": "none"}, "other": {"call": "KK"}},
    "hands": ["AcAs"],
}
LIMPED_VALUES = {"push": 500 + 2000 * ACES, "300": 1200 + 600 * ACES, "check": 1400 + 200 * ACES}
# The big blind has 400, so a call of 500 is its push too.
COVERED = {
    "stacks": [1000, 400],
    "blinds": [50, 100],
    "decision": "BB vs SB:500",
    "ranges": {"SB": {"500": "KhKd"}, "BB vs SB:500": {"call": "AA", "push": "none"}},
    "hands": ["AcAs"],
}
COVERED_VALUES = {"call": 800 * ACES, "push": 800 * ACES, "fold": 300}
every_spot = pytest.mark.parametrize(("asked", "values"), [(LIMPED, LIMPED_VALUES), (COVERED, COVERED_VALUES)])
either_op = pytest.mark.parametrize("op", ["pushfold", "tree"])


@every_spot
@either_op
@pytest.mark.parametrize("side", ["engine", "reference"])
def test_each_action_is_served_by_name(cli, side, op, asked, values):
    result = json.loads(cli(f"serve --with {side}", json.dumps({"id": 1, "op": op, "input": asked})).out)["result"]
    served = result["hands"]["AcAs"]
    assert list(served) == list(values)
    assert max(abs(Fraction(served[action]) - values[action]) for action in values) <= result["error"] < 1e-8


@every_spot
@either_op
def test_a_batch_judges_each_action(op, asked, values):
    right = {action: f"{float(value):.2f}" for action, value in values.items()}
    claims = [right, *(right | {action: f"{float(value) + 0.05:.2f}"} for action, value in values.items())]
    items = list(verify.batch({"op": op, "input": asked, "claim": {"AcAs": claim}} for claim in claims))
    assert [item.status for item in items] == ["agrees", "disagrees", "disagrees", "disagrees"]
    assert len(items[0].verdict.checks) == 3


def put(question, result):
    return Runner(lambda _: {"result": result}, Settings([question.op])).put(question)


@either_op
def test_a_cause_is_found_where_two_actions_are_one_bet(op):
    mirrored = float(800 * (1 - ACES))
    finding = put(fresh(op, COVERED), {"hands": {"AcAs": {"call": mirrored, "push": mirrored, "fold": 300}}})
    assert [cause.name for cause in finding.causes] == ["wins-and-losses-swapped"]


@pytest.mark.parametrize(
    ("off", "declared", "kind"),
    [
        (3, {"accuracy": "sampled", "error": 4}, "right"),
        (5, {"accuracy": "sampled", "error": 4}, "wrong"),
        (3, {"accuracy": "bounded", "error": 4}, "wrong"),
        (3, {"accuracy": "sampled"}, "wrong"),
        (3, {"accuracy": "sampled", "error": None}, "wrong"),
        (3, {"accuracy": "sampled", "error": "wide"}, "malformed reply"),
        (47, {"accuracy": "sampled", "error": 1000}, "right"),
        (49, {"accuracy": "sampled", "error": 1000}, "wrong"),
    ],
)
def test_a_sampled_answer_is_allowed_its_error_up_to_a_hundredth_of_the_pool(off, declared, kind):
    case = CASES["tree/four-way"]  # It has 4,800 chips.
    values = {action: float(value) + off for action, value in case.expected["hands"]["QcJc"].items()}
    assert put(case, {"hands": {"QcJc": values}, **declared}).kind == kind


@pytest.fixture(scope="module")
def remembered_boards():
    """Every wrong implementation meets the same showdowns, so each is counted once."""
    orderings = showdowns.orderings
    counted = {}

    def remembered(matchup):
        key = (*((frozenset(hands.weights.items()), hands.scale) for hands in matchup.ranges), matchup.dead)
        if key not in counted:
            counted[key] = orderings(matchup)
        return counted[key]

    with patch.object(showdowns, "orderings", remembered):
        yield


def findings_of(function):
    """Those of a run in which nobody has said that the function takes trees."""
    settings = Settings(["tree"], count=0, max_players=4, names_its_ops=False)
    return Runner(lambda question: functions.call(function, question, ["input"]), settings).run(list(CASES.values()))


@pytest.mark.usefixtures("remembered_boards")
@pytest.mark.parametrize(("function", "flag"), wrong_trees.WRONG, ids=[each.__name__ for each, _ in wrong_trees.WRONG])
def test_each_fault_is_caught_by_a_case_that_hunts_it(function, flag):
    runner = Runner(lambda question: functions.call(function, question, ["input"]), Settings(["tree"]))
    findings = (runner.put(case) for case in CASES.values() if flag in case.flags)
    assert next(each for each in findings if each.failed).kind in ("wrong", "accepted an invalid one")


@pytest.mark.usefixtures("remembered_boards")
def test_a_whole_run_names_a_fault_in_the_rules():
    findings = findings_of(wrong_trees.any_all_in_reopens_the_betting)
    found = groups([each for each in findings if each.failed], findings)
    assert [(group.example.kind, group.name) for group in found] == [
        ("wrong", "short-all-in"),
        ("accepted an invalid one", "short-all-in"),
    ]


@pytest.mark.usefixtures("remembered_boards")
def test_code_that_leaves_out_the_bounties_is_unsupported_there_and_right_elsewhere():
    def without_bounties(given):
        return wrong_trees.sound({key: value for key, value in given.items() if key != "bounties"})

    for finding in findings_of(without_bounties):
        if finding.question.players <= 4:
            assert finding.kind == ("unsupported" if "bounties" in finding.question.flags else "right")


def test_the_trial_is_a_golden_case_that_push_fold_cannot_answer():
    assert [list(values) for values in CASES[TREE_OP.trial].expected["hands"].values()] == [["200", "fold"]] * 2


def test_the_cases_of_pushfold_hold_no_tree():
    for case in testing.golden_cases("pushfold", bounties=True):
        assert all(isinstance(play, str) for play in case.input.get("ranges", {}).values())
        assert int(case.input.get("max_all_in", 3)) <= 3


# An adapter that answers one ICM case, and does what is filled in with a tree.
ADAPTER = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    reply = {"unsupported": "no"}
    if request["input"] == {"stacks": [2, 1, 1], "payouts": [50, 30, 20]}:
        reply = {"result": {"equities": [115 / 3, 185 / 6, 185 / 6]}}
    if request["op"] == "tree":
        open("asked", "a").write("x")
        ON_A_TREE
    print(json.dumps({"id": request["id"], **reply}), flush=True)
"""
AS_PUSH_FOLD = 'reply = {"result": {"hands": {hand: {"push": 1, "fold": 1} for hand in request["input"]["hands"]}}}'


def checked(cli, *words):
    return json.loads(cli(["check", "--json", "--cases", "0", *words]).out)


@pytest.fixture
def adapter(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(on_a_tree):
        Path("adapter.py").write_text(ADAPTER.replace("ON_A_TREE", on_a_tree))
        return ["--", sys.executable, "adapter.py"]

    return write


@pytest.mark.parametrize(
    ("on_a_tree", "what"),
    [
        ("pass", None),
        (AS_PUSH_FOLD, "malformed reply"),
        ('reply = {"rejected": "unknown op"}', "refused a valid case"),
        ("1 / 0", "crashed"),
        ("continue", "timed out"),
    ],
)
def test_an_adapter_that_knows_no_trees_is_asked_once_and_passes(cli, adapter, on_a_tree, what):
    summary = checked(cli, "--timeout", "2", *adapter(on_a_tree))
    assert (summary["passed"], summary["counts"]["tree"]) == (True, {"unsupported": len(CASES)})
    assert Path("asked").read_text() == "x"
    assert [f"({what})" in note and "pass --op tree" in note for note in summary["notes"]] == ([True] if what else [])


def test_naming_the_op_has_every_reply_judged(cli, adapter):
    summary = checked(cli, "--op", "icm,tree", "--max-players", "3", *adapter('reply = {"rejected": "no"}'))
    assert (summary["passed"], summary["counts"]["tree"].keys()) == (
        False,
        {"refused a valid case", "right", "skipped"},
    )


def test_a_wrong_answer_to_the_trial_shows_that_the_op_is_taken(cli, adapter):
    with_a_raise = AS_PUSH_FOLD.replace('"push"', '"200"')
    summary = checked(cli, "--max-players", "2", *adapter(with_a_raise))
    assert (summary["passed"], summary["counts"]["tree"]["wrong"]) == (False, 1)


def test_an_export_ends_with_the_trees_whose_answers_count_once_the_trial_is_answered(cli, tmp_path):
    cli(["check", "--export", tmp_path / "questions.jsonl"])
    ops = [json.loads(line)["op"] for line in (tmp_path / "questions.jsonl").read_text().splitlines()]
    assert set(ops[-len(CASES) :]) == {"tree"}

    def counts(trial, *words):
        answers = [{"id": TREE_OP.trial, **trial}, {"id": "tree/limp", "rejected": "no"}]
        (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, answers)))
        return checked(cli, "--answers", tmp_path / "answers.jsonl", *words)["counts"]["tree"]

    skipped = {"skipped": len(CASES) - 2}
    assert counts({"rejected": "no"}) == {"unsupported": len(CASES)}
    assert counts({"rejected": "no"}, "--op", "tree") == {"refused a valid case": 2, **skipped}
    right = {"result": {"hands": CASES[TREE_OP.trial].expected["hands"]}}
    assert counts(right) == {"right": 1, "refused a valid case": 1, **skipped}
