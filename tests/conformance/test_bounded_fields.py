"""The golden cases that are shaped like real fields: their file, and how far a reply is held to them."""

import json
from copy import deepcopy

import jsonschema
import numpy as np
import pytest

from icmref import engine
from icmref.conformance import golden, testing
from icmref.conformance.golden.inexact import BOUNDED

CASES = golden.load_bounded()
SMALL = [case for case in CASES if len(case["input"]["stacks"]) <= 20]


def numbers(case, key):
    return np.array((case["input"] | case["result"])[key], float)


def test_the_file_follows_the_schema_and_is_listed_apart():
    names = (golden.SCHEMA, "icm-fields.json", "manifest.json")
    schema, document, manifest = (json.loads((golden.locate() / name).read_bytes()) for name in names)
    document["cases"] = document["cases"][:3]
    jsonschema.validate(document, schema)
    assert [entry["name"] for entry in manifest["bounded_files"]] == ["icm-fields.json"]
    assert "icm-fields.json" not in [entry["name"] for entry in manifest["files"]]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document | {"format": "icmref-golden"}, schema)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_engine_reproduces_each_field(case):
    stacks, payouts = numbers(case, "stacks"), numbers(case, "payouts")
    assert len(set(stacks)) == len(stacks)
    assert (np.diff(payouts) <= 0).all()
    np.testing.assert_allclose(engine.icm(stacks, payouts), numbers(case, "equities"), rtol=1e-10)


@pytest.mark.parametrize(("off", "is_kept"), [(2e-12, True), (5e-11, False)])
def test_a_stored_answer_is_kept_only_if_a_fresh_one_proves_it(off, is_kept):
    stored = deepcopy(SMALL[:2])
    stored[1]["result"]["equities"][3] = f"{numbers(stored[1], 'equities')[3] * (1 + off):.15f}"
    assert (BOUNDED.render(stored, stored) == BOUNDED.render(stored, stored, afresh=False)) == is_kept


def test_a_reply_is_never_held_closer_than_our_own_bound():
    question = next(each for each in testing.golden_cases(max_players=14) if each.id == SMALL[0]["id"])
    true = numbers(SMALL[0], "equities")
    testing.assert_case(lambda stacks, payouts: true * (1 + 9e-11), question, relative_tolerance=0)
    with pytest.raises(AssertionError, match="wrong"):
        testing.assert_case(lambda stacks, payouts: true * (1 + 3e-10), question, relative_tolerance=0)
