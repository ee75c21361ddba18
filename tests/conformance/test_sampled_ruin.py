"""The golden cases whose answers are sampled: their file, their values, and how `check` judges a reply to them."""

import json
import sys
from hashlib import sha256

import jsonschema
import numpy as np
import pytest

from icmref import engine, ruin
from icmref.conformance import golden, testing
from icmref.conformance.golden.inexact import SAMPLED

FILE = "ruin-sampled.json"
CASES = {case["id"].removeprefix("ruin/sampled/"): case for case in golden.load_sampled()}
QUESTIONS = {
    case.id.removeprefix("ruin/sampled/"): case for case in testing.golden_cases("ruin") if "sampled" in case.flags
}


def stored(name, key="places"):
    return np.array(CASES[name]["result"][key], float)


def judged(name, result):
    """Nothing if the result is right, and otherwise the message."""
    try:
        testing.assert_case(lambda stacks: result, QUESTIONS[name])
    except AssertionError as failure:
        return str(failure)
    return None


def test_a_reader_of_the_manifests_files_meets_no_sampled_value():
    manifest = json.loads((golden.locate() / "manifest.json").read_text())
    assert FILE not in [entry["name"] for entry in manifest["files"]]
    assert [entry["name"] for entry in manifest["sampled_files"]] == [FILE]
    assert {case["result"]["accuracy"] for case in golden.load() if "result" in case} == {"exact", "bounded"}
    assert {question.players for question in QUESTIONS.values()} == {5, 6, 7, 8, 9}


def test_the_schema_takes_sampled_cases_only_in_their_own_format_and_with_their_errors():
    schema, document = (json.loads((golden.locate() / name).read_bytes()) for name in (golden.SCHEMA, FILE))
    jsonschema.validate(document, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document | {"format": "icmref-golden"}, schema)
    del document["cases"][0]["result"]["equity_error"]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document, schema)


@pytest.mark.parametrize("name", CASES)
def test_stored_values_obey_the_laws_of_a_fair_game(name):
    asked = CASES[name]["input"]
    stacks = np.array(asked["stacks"], float)
    places = stored(name)
    error = float(stored(name, "error"))
    assert places[:, 0] == pytest.approx(stacks / stacks.sum(), abs=error / 1000)
    assert places.sum(axis=0) == pytest.approx(1, abs=error)
    assert places.sum(axis=1) == pytest.approx(1, abs=error)
    if "payouts" in asked:
        pool = np.array(asked["payouts"], float).sum()
        assert stored(name, "equities").sum() == pytest.approx(pool, abs=float(stored(name, "equity_error")))


def test_symmetry_gives_the_case_of_equal_stacks():
    assert judged("five-equal", {"places": [["1/5"] * 5] * 5, "equities": [20] * 5}) is None


def walk(bets):
    return np.array(ruin.solve(bets, "markov").places, float)


def test_a_coarse_lattice_fails():
    assert judged("five-in-steps", walk([5, 4, 3, 2, 1])).startswith("wrong")


@pytest.mark.slow
def test_the_limit_of_finer_lattices_passes():
    """Slow because the finer lattice has 200,000 states."""
    middle, fine = (walk([unit * stack for stack in (5, 4, 3, 2, 1)]) for unit in (2, 3))
    # The walk's error falls like the square of the bet, or faster.
    assert judged("five-in-steps", fine + (fine - middle) / ((3 / 2) ** 2 - 1)) is None


@pytest.mark.parametrize("name", sorted(CASES.keys() - {"five-equal"}))
def test_icm_fails_and_is_named_whatever_error_it_declares(name):
    places = engine.finish_probabilities(np.array(CASES[name]["input"]["stacks"], float))
    assert "reproduced by icm-as-ruin" in judged(name, places)
    assert "reproduced by icm-as-ruin" in judged(name, {"places": places, "accuracy": "sampled", "error": 1})


@pytest.mark.parametrize(("key", "error_key"), [("places", "error"), ("equities", "equity_error")])
def test_a_value_may_be_off_by_our_error_and_by_a_declared_one(key, error_key):
    name = "nine-final-table"
    error = float(stored(name, error_key))

    def is_right(errors_off, **declared):
        return judged(name, {"places": stored(name), key: stored(name, key) + errors_off * error, **declared}) is None

    declared = {"error": 0, error_key: 2 * error}
    assert [is_right(off) for off in (-0.99, 0.99, -1.01, 1.01)] == [True, True, False, False]
    assert [is_right(off, accuracy="sampled", **declared) for off in (2.99, 3.01)] == [True, False]
    assert not is_right(2.99, accuracy="bounded", **declared)


def test_a_declared_error_excuses_nothing_in_an_exact_case():
    (case,) = (case for case in testing.golden_cases("ruin") if case.id == "ruin/exact/5-5-4")
    result = {"places": np.array(case.expected["places"], float) + 1e-4, "accuracy": "sampled", "error": 0.01}
    with pytest.raises(AssertionError, match="wrong"):
        testing.assert_case(lambda stacks: result, case)


def test_equities_of_another_shape_or_no_number_fail():
    places = stored("five-equal")
    assert judged("five-equal", {"places": places, "equities": [20]}).startswith("malformed reply")
    assert judged("five-equal", {"places": places, "equities": [None] * 5}).startswith("not a number")


@pytest.mark.parametrize("narrowed", [{"skip": "sampled"}, {"skip": "small-bets"}, {"max_players": 4}])
def test_they_can_be_left_out(narrowed):
    assert not any(case.is_sampled for case in testing.golden_cases("ruin", **narrowed))


def test_offline_answers_pass_and_the_report_says_how_far(cli, tmp_path):
    cli(["check", "--export", tmp_path / "q.jsonl", "--op", "ruin", "--max-players", "5"])
    requests = [line for line in (tmp_path / "q.jsonl").read_text().splitlines() if "ruin/sampled/" in line]
    run = cli("check --answers -", cli("serve", "\n".join(requests)).out)
    assert run.status == 0
    assert "sampled in 4 cases, judged only to our interval" in " ".join(run.out.split())
    assert "allowed its own error as well" in " ".join(run.out.split())


def test_a_failure_is_replayed_by_its_id(cli, tmp_path):
    reply = json.dumps({"places": [[0.2] * 5] * 5})
    program = (
        f"import sys, json\nfor line in sys.stdin: print(json.dumps(dict(id=json.loads(line)['id'], result={reply})))"
    )
    run = cli(["check", "--json", "--case", "ruin/sampled/five-in-steps", "--", sys.executable, "-uc", program])
    (problem,) = json.loads(run.out)["problems"]
    assert (problem["verdict"], problem["replay"].split()[3]) == ("wrong", "ruin/sampled/five-in-steps")


@pytest.mark.parametrize(
    ("key", "errors_off", "status"),
    [("places", 0.01, 0), ("places", 3, 1), ("equities", 3, 1), ("error", 1, 1), ("equity_error", -0.5, 1)],
)
def test_an_export_verifies_within_its_intervals(cli, tmp_path, key, errors_off, status):
    question = json.loads((golden.locate() / FILE).read_bytes())["cases"][0] | {"sample": {"error": 0.01, "seed": 1}}
    (case,) = json.loads(SAMPLED.render([question], stored=[]))["cases"]
    result = case["result"]
    error = float(result["equity_error" if key.startswith("equit") else "error"])
    result[key] = (np.array(result[key], float) + errors_off * error).astype(str).tolist()
    contents = {FILE: SAMPLED.render([question], [case], afresh=False)}
    contents["places.json"] = b'{"format": "icmref-golden", "version": 1, "generator": "reference", "cases": [\n\n]}\n'
    entries = []
    for name, data in contents.items():
        (tmp_path / name).write_bytes(data)
        entries.append({"name": name, "sha256": sha256(data).hexdigest()})
    manifest = {"version": 1, "sampled_files": entries[:1], "files": entries[1:]}
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    assert cli(["golden", "verify", tmp_path]).status == status


@pytest.mark.slow
def test_the_shipped_cases_agree_with_fresh_samples(cli):
    """Slow because it plays some millions of games."""
    run = cli("golden verify")
    assert (run.status, "agree with fresh samples" in run.out) == (0, True)
