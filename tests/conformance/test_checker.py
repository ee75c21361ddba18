"""The golden corpus alone catches each kind of fault and names it, and passes sound code."""

import json
import sys

import pytest
from hypothesis import given

from icmref import engine
from icmref.conformance import golden, testing
from icmref.conformance.checker import functions
from icmref.conformance.checker.experiments import Experiments
from icmref.conformance.checker.grouping import groups
from icmref.conformance.checker.questions import golden_questions
from icmref.conformance.checker.runner import Runner
from icmref.conformance.checker.settings import Settings
from icmref.conformance.checker.shrinking import shrink
from icmref.protocol.grading import Tolerance
from icmref.protocol.registry import OPERATIONS
from tests.conformance import wrong

GOLDEN = golden_questions()


def runner(op, function, **settings):
    return Runner(lambda question: functions.call(function, question, ["input"]), Settings([op], count=0, **settings))


def problems(op, function, **settings):
    asker = runner(op, function, **settings)
    findings = asker.run(GOLDEN)
    experiments = Experiments(asker.put, Settings([op], **settings).wants)
    found = groups([finding for finding in findings if finding.failed], findings, experiments)
    return sorted(found, key=lambda group: -len(group.findings))


def named(name):
    return next(function for _, function, _ in wrong.WRONG if function.__name__ == name)


@pytest.mark.parametrize(("op", "function", "names"), wrong.WRONG, ids=[entry[1].__name__ for entry in wrong.WRONG])
def test_the_corpus_catches_each_fault_and_names_it_first(op, function, names):
    found = problems(op, function)
    assert found, "it was not caught"
    assert found[0].name in names, [(group.name, len(group.findings)) for group in found]


def test_the_corpus_is_large_and_small_enough_and_starts_with_small_uneven_tables():
    assert len(GOLDEN) >= 1000
    assert sum(file.stat().st_size for file in golden.locate().iterdir()) < 5e6
    assert (GOLDEN[0].players, "uneven" in GOLDEN[0].flags) == (3, True)


def test_our_engine_passes_through_the_same_door(cli):
    run = cli(["check", "--json", "--timeout", "120", "--cases", "40", "--", sys.executable, "-m", "icmref", "serve"])
    summary = json.loads(run.out)
    assert (run.status, summary["largest_field"]) == (0, 10_000)
    assert {op: list(counts) for op, counts in summary["counts"].items()} == {op: ["right"] for op in OPERATIONS}
    assert sum(counts["right"] for counts in summary["counts"].values()) > len(GOLDEN)


def test_a_declared_unit_is_required_and_scales_the_tolerance():
    def in_unit(function):
        return lambda given: (values := function(given)["equities"]) and [value / sum(values) for value in values]

    def sound(given):
        return {"equities": engine.icm(**given).tolist()}

    fractions = {"conventions": {"fraction-of-pool"}, "tolerance": Tolerance(of_pool=0.01), "max_players": 5}
    assert problems("icm", in_unit(sound), **fractions) == []
    assert len(problems("icm", in_unit(named("chop")), **fractions)[0].findings) > 100
    assert problems("icm", sound, **fractions) != []


def test_a_fault_from_some_size_on_is_named_so():
    def off_from_seven(given):
        return engine.icm(**given) * (1.002 if len(given["stacks"]) >= 7 else 1)

    assert problems("icm", off_from_seven)[0].description == "everything from 7 players on fails"


def test_a_declared_convention_or_tolerance_or_skip_lets_that_code_pass():
    assert problems("icm", named("nothing_for_a_bust"), conventions={"bust-paid-nothing"}) == []
    assert problems("icm", named("each_share_rounded_up"), tolerance=Tolerance(absolute=0.01)) == []
    assert problems("icm", named("crash_on_a_bust"), skip=frozenset(["zero-stack"])) == []
    assert problems("icm", named("mask_wraps_at_64"), max_players=64) == []
    assert problems("icm", named("chop"), conventions={"bust-paid-nothing"}) != []


@pytest.mark.parametrize(
    ("name", "stacks"), [("mask_wraps_at_64", 65), ("crash_on_a_bust", 2), ("wrong_from_third_place_yet_conserving", 3)]
)
def test_a_failure_shrinks_to_the_fewest_players(name, stacks):
    group = problems("icm", named(name))[0]
    largest = max(
        (each for each in group.findings if each.question.players < 90), key=lambda each: each.question.players
    )
    group = type(group)([largest], group.name, group.basis, group.description)
    assert shrink(group, runner("icm", named(name)).put, lambda question: True).question.players == stacks


@given(testing.stacks(busts=True), testing.payouts())
def test_the_assertion_helper_passes_sound_code(stacks, payouts):
    testing.assert_icm(engine.icm, stacks, payouts)


def test_the_assertion_helper_names_the_fault():
    def share(stacks, payouts):
        return [sum(payouts) * stack / sum(stacks) for stack in stacks]

    with pytest.raises(AssertionError, match="reproduced by chip-share"):
        testing.assert_icm(share, [5, 3, 2], [50, 30, 20])
    (invalid,) = (case for case in testing.golden_cases(max_players=3) if str(case) == "icm/negative-stack")
    with pytest.raises(AssertionError, match="accepted an invalid one"):
        testing.assert_case(share, invalid)
    testing.assert_case(engine.icm, invalid)
    assert invalid not in testing.golden_cases(skip=["invalid"])


def test_a_question_has_a_short_repr_however_large_its_field():
    (largest,) = (question for question in GOLDEN if question.id == "icm/10000-equal")
    assert "icm/10000-equal" in repr(largest)
    assert max(len(repr(question)) for question in GOLDEN) < 600
