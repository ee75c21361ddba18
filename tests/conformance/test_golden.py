import json
from fractions import Fraction
from functools import reduce
from hashlib import sha256
from operator import getitem

import jsonschema
import numpy as np
import pytest

from icmref import InputError
from icmref.conformance import golden
from icmref.conformance.checker.questions import golden_questions
from icmref.conformance.golden import corpus
from icmref.conformance.golden.flags import FLAGS
from icmref.model.claim import Claim
from icmref.protocol.registry import perform
from icmref.verify.precision import outcome_of

CASES = golden.load()


def test_the_corpus_regenerates_byte_for_byte(cli):
    assert cli("golden verify --quick").out.splitlines() == [
        f"All {len(CASES):,} golden cases regenerate byte for byte.",
        "The sampled cases, 10 more, were held only to their hash.",
        "The bounded cases, 27 more, were held only to their hash.",
    ]


@pytest.mark.parametrize("name", corpus.questions())
def test_files_follow_the_schema(name):
    schema, document = (json.loads((golden.locate() / file).read_bytes()) for file in (golden.SCHEMA, name))
    jsonschema.validate(document, schema)
    del document["cases"][0]["decimal"]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document | {"cases": document["cases"][:1]}, schema)


def test_ids_are_unique_and_flags_are_explained_and_used():
    assert len({case["id"] for case in CASES}) == len(CASES)
    assert {flag for question in golden_questions() for flag in question.flags} == set(FLAGS)
    assert all(("invalid" in case["flags"]) == ("rejected" in case) for case in CASES)


@pytest.mark.parametrize("op", ["icm", "places"])
def test_the_engine_reproduces_every_case(op):
    for case in (case for case in CASES if case["op"] == op):
        if "rejected" in case:
            with pytest.raises(InputError):
                perform(op, case["input"], "engine")
            continue
        for key, decimals in case["decimal"].items():
            found = perform(op, case["input"], "engine")[key]
            np.testing.assert_allclose(
                found, np.array(decimals, float), 1e-12, 1e-12 * (op == "places"), err_msg=case["id"]
            )


@pytest.mark.parametrize("case", [c for c in CASES if c["op"] in ("showdown", "pushfold")], ids=lambda case: case["id"])
def test_the_engine_reproduces_the_cases_with_cards(case):
    if "rejected" in case:
        with pytest.raises(InputError):
            perform(case["op"], case["input"], "engine")
        return
    found, stored = perform(case["op"], case["input"], "engine"), case["result"]
    if case["op"] == "showdown":
        assert found["orderings"] == {key: Fraction(count) for key, count in stored["orderings"].items()}
        assert found["equities"] == list(map(Fraction, stored["equities"]))
        return
    assert found["hands"].keys() == stored["hands"].keys()
    for hand, values in stored["hands"].items():
        expected = values and pytest.approx({key: Fraction(v) for key, v in values.items()}, abs=found["error"], rel=0)
        assert found["hands"][hand] == expected


@pytest.mark.parametrize("case", [case for case in CASES if "published" in case], ids=lambda case: case["id"])
def test_published_figures_are_reproduced_or_marked_as_misprints(case):
    for figure in case["published"]:
        path = [int(step) if step.isdigit() else step for step in figure["path"]]
        true = Fraction(reduce(getitem, path, case["result"]))
        outcome = outcome_of(Claim.parse(figure["printed"], "figure"), true, Fraction(case["result"]["error"]), None)
        assert {"wrong": "misprint", "equal": "rounded"}.get(outcome, outcome) == figure["status"]


def test_an_export_is_a_copy_and_verifies(cli, tmp_path):
    assert cli(["golden", "export", tmp_path / "new"]).status == 0
    assert golden.load(tmp_path / "new") == CASES
    assert cli(["golden", "export", tmp_path / "new"]).status == 0
    assert golden.load_sampled(tmp_path / "new") == golden.load_sampled()
    # The slow files are regenerated once already, above.
    manifest = json.loads((tmp_path / "new/manifest.json").read_text())
    del manifest["sampled_files"], manifest["bounded_files"]
    manifest["files"] = [entry for entry in manifest["files"] if entry["name"] in ("places.json", "ruin.json")]
    (tmp_path / "new/manifest.json").write_text(json.dumps(manifest))
    assert cli(["golden", "verify", tmp_path / "new"]).status == 0


def test_a_changed_answer_is_caught_even_with_a_matching_hash(cli, tmp_path):
    data = (golden.locate() / "icm.json").read_bytes().replace(b'"115/3"', b'"116/3"', 1)
    (tmp_path / "icm.json").write_bytes(data)
    entries = [{"name": name, "sha256": sha256(data).hexdigest()} for name in ("icm.json", "gone.json")]
    (tmp_path / "manifest.json").write_text(json.dumps({"version": 1, "files": entries}))
    run = cli(["golden", "verify", tmp_path])
    assert run.status == 1
    assert [line[:24] for line in run.out.splitlines()] == ["icm.json, line 2 differs", "gone.json is missing"]
    (tmp_path / "icm.json").write_bytes(data[:100])
    assert "icm.json does not match its hash" in cli(["golden", "verify", tmp_path]).out


def test_an_export_never_replaces_someone_elses_file(cli, tmp_path):
    (tmp_path / "manifest.json").write_text("mine")
    assert cli(["golden", "export", tmp_path]).status == 2
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("manifest.json", "mine")]


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"version": 2, "files": []}')
    with pytest.raises(InputError, match="a newer icmref may read it"):
        golden.load(tmp_path)


def test_a_manifest_without_cases_does_not_verify(cli, tmp_path):
    (tmp_path / "manifest.json").write_text('{"version": 1, "files": [{"name": "schema.json", "sha256": ""}]}')
    assert cli(["golden", "verify", tmp_path]).status == 2
