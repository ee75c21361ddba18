"""`check` names only causes that it has shown, for functions that go wrong as public code has."""

import json
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

from icmref import reference
from icmref.conformance import testing
from icmref.conformance.checker.experiments import Experiments
from icmref.conformance.checker.grouping import groups
from icmref.conformance.checker.judging import Finding
from icmref.conformance.checker.questions import fresh, golden_questions
from icmref.conformance.checker.runner import Runner
from icmref.conformance.checker.settings import Settings
from icmref.protocol import changes
from icmref.protocol.grading import Tolerance
from icmref.protocol.registry import OPERATIONS
from tests.conformance import real

GOLDEN = [question for question in golden_questions() if question.op == "icm"]
ROOT = Path(__file__).parents[2]


@pytest.fixture
def check(cli, monkeypatch):
    """The summary for a function of real.py."""
    monkeypatch.chdir(ROOT)

    def run(name, flags="--max-players 6 --cases 40"):
        done = cli(
            ["check", "--json", "--timeout", "120", "--python", f"tests.conformance.real:{name}", *flags.split()]
        )
        assert done.status in (0, 1), done.err
        return json.loads(done.out)

    return run


def named(summary):
    return [(problem["cause"]["name"], problem["cause"]["basis"]) for problem in summary["problems"]]


def grouped(function, questions=GOLDEN, experiment=True, **declared):
    """The groups of failures, from calls in this process."""
    settings = Settings(["icm"], count=0, skip=frozenset(["invalid", "bounties"]), **declared)

    def ask(question):
        asked = json.loads(json.dumps({key: list(map(float, amounts)) for key, amounts in question.input.items()}))
        return {"result": {"equities": function(**asked)}}

    runner = Runner(ask, settings)
    findings = runner.run(questions)
    experiments = Experiments(runner.put, settings.wants) if experiment else None
    return list(groups([each for each in findings if each.failed], findings, experiments))


# Crashes.


def test_a_crash_whenever_all_places_are_paid_is_one_group(check):
    summary = check("crash_when_all_are_paid")
    assert named(summary) == [("all-places-paid", "likely")]
    (problem,) = summary["problems"]
    assert len(problem["cases"]) == summary["counts"]["icm"]["crashed"]
    assert (problem["input"], problem["not_with"]) == (
        {"stacks": [1, 1], "payouts": [1, 1]},
        {"stacks": [1, 1], "payouts": [1]},
    )


def test_a_shrunk_crash_is_the_crash_that_it_was(check):
    problems = {each["cause"]["name"]: each for each in check("two_crashes")["problems"]}
    assert {name: each["got"].split()[0] for name, each in problems.items()} == {
        "fewer-prizes": "AssertionError",
        "surplus-prizes": "AssertionError",
        "zero-stack": "ZeroDivisionError",
    }
    assert problems["zero-stack"]["input"] == {"stacks": [1, 0], "payouts": [1, 1]}


def test_a_crash_that_no_feature_explains_is_given_no_cause(check):
    assert named(check("crash_on_no_feature")) == [("unexplained", "unknown")]


@pytest.mark.parametrize(
    ("one", "other", "are_alike"),
    [
        ("IndexError: index 3 is out of bounds for [5, 1, 2]", "IndexError: index 12 is out of bounds for [9]", True),
        ("got -1.5e-07 at 0x7f3a", "got 1,000 at 0x55b0", True),
        ("AssertionError at icm.py:39", "AssertionError at icm.py:40", False),
        ("thread 'main' (811) panicked at src/main.rs:7:5", "thread 'main' (90) panicked at src/main.rs:7:5", True),
        ("KeyError at icm.py:5: 'pd'", "KeyError at icm.py:5: 'qx'", True),
        ("TypeError: x", "KeyError: x", False),
    ],
)
def test_crashes_are_alike_if_only_their_data_differ(one, other, are_alike):
    first, second = (Finding(GOLDEN[0], "crashed", words) for words in (one, other))
    assert (first.manner == second.manner) == are_alike


# Features.


def test_a_feature_that_merely_goes_with_the_fault_is_not_named():
    # Every failing table is unsorted and every other is sorted, but the fault is in the total of the chips.
    def wrong_at_101_chips(stacks, payouts):
        values = [float(value) for value in reference.icm(stacks, payouts)]
        return [value + 7 * (sum(stacks) == 101) for value in values]

    tables = [[30, 61 - low, low + 10] for low in range(1, 9)] + [[90, 60, low] for low in range(1, 9)]
    questions = [fresh("icm", {"stacks": stacks, "payouts": [70, 30]}) for stacks in tables]
    (group,) = grouped(wrong_at_101_chips, questions)
    assert (group.name, len(group.findings)) == ("unexplained", 8)
    (group,) = grouped(wrong_at_101_chips, questions, experiment=False)
    assert (group.name, group.basis) == ("unsorted", "untested")


def test_each_change_of_a_table_takes_its_feature_away_and_for_some_case_no_other():
    operation = OPERATIONS["icm"]

    def features(asked):
        return operation.features(asked, operation.flags(asked, frozenset()))

    alone = set()
    for question in GOLDEN[::7] + GOLDEN[-170:]:
        if question.expected and question.players <= 1000:
            before = features(question.input)
            for feature in before:
                changed = changes.of_table(feature, question.input)
                if changed and all(changed.values()) and before - features(changed) == {feature}:
                    alone.add(feature)
    assert alone >= set(changes._OF_TABLES) - {changes.FIELD_SIZE}


# Tolerances.


@pytest.mark.parametrize("tolerance", [Tolerance(of_pool=0.01), Tolerance(of_pool=0.5), Tolerance(absolute=1e9)])
def test_no_tolerance_passes_zeros_in_a_large_field(tolerance):
    large = [question for question in GOLDEN if question.players > 200]
    (group,) = grouped(real.zeros_above_200, large, tolerance=tolerance)
    assert (group.name, len(group.findings)) == ("all-zero", len(large))
    assert max(question.players for question in large) == 10_000


def test_no_tolerance_passes_an_even_split_of_a_real_field():
    fields = [question for question in GOLDEN if "/early-" in question.id and 20 < question.players <= 2000]
    found = grouped(real.even_split_above_20, fields, experiment=False, tolerance=Tolerance(of_pool=0.01))
    assert sum(len(group.findings) for group in found) == len(fields) > 3


def test_one_seat_that_is_plainly_wrong_fails_a_large_field():
    (field,) = (question for question in GOLDEN if question.id == "icm/field/early-500-players-72-paid")
    true = [float(value) for value in field.expected["equities"]]
    assert grouped(lambda **_: true, [field], tolerance=Tolerance(of_pool=0.01)) == []
    richest = true.index(max(true))
    short = [value * (0.4 if seat == richest else 1) for seat, value in enumerate(true)]
    assert grouped(lambda **_: short, [field], experiment=False, tolerance=Tolerance(of_pool=0.05)) != []


def test_zeros_for_the_short_stacks_fail_a_large_field():
    (field,) = (question for question in GOLDEN if question.id == "icm/field/early-2000-players-300-paid")
    true = [float(value) for value in field.expected["equities"]]
    cut = sorted(true)[200]
    paid = [value * (value > cut) for value in true]
    assert grouped(lambda **_: paid, [field], experiment=False, tolerance=Tolerance(of_pool=0.01)) != []


def test_a_tolerance_as_large_as_the_pool_passes_no_case():
    runner = Runner(lambda _: {"result": {"equities": [0, 0]}}, Settings(["icm"], Tolerance(of_pool=1)))
    assert runner.put(fresh("icm", {"stacks": [3, 1], "payouts": [100]})).kind == "skipped"


def test_a_known_fault_that_fits_a_few_of_many_failures_is_not_named():
    def in_16_bits(stacks, payouts):
        return [float(value) for value in reference.icm([min(stack, 65_535) for stack in stacks], payouts)]

    assert [group.name for group in grouped(in_16_bits, max_players=6) if group.basis == "reproduced"] == []


def test_code_that_rounds_to_cents_passes_every_field_with_its_tolerance():
    def in_cents(question):
        return {"result": {"equities": [round(float(value), 2) for value in question.expected["equities"]]}}

    runner = Runner(in_cents, Settings(["icm"], Tolerance(absolute=0.01)))
    assert {runner.put(question).kind for question in GOLDEN if question.players > 12} == {"right"}


def test_zeros_are_not_taken_for_rounding():
    with pytest.raises(AssertionError, match="reproduced by all-zero") as failure:
        testing.assert_icm(lambda stacks, payouts: [0, 0], [1, 1], [1, 1])
    assert "tolerance" not in str(failure.value)
    assert [group.name for group in grouped(real.zeros_for_a_bust, max_players=4)] == ["all-zero"]


def test_no_tolerance_is_advised_for_code_that_does_not_round():
    def whole_for_a_bust(stacks, payouts):
        values = [float(value) for value in reference.icm(stacks, payouts)]
        return values if all(stacks) else [round(value) for value in values]

    assert [group.name for group in grouped(whole_for_a_bust, max_players=4)] == ["zero-stack"]


@pytest.mark.parametrize(("wide", "narrow"), [("0.5%", "0.3%"), (0.5, 0.3), ("0.5", "0.3")])
def test_an_assertion_takes_a_tolerance_as_the_flag_does(wide, narrow):
    testing.assert_icm(lambda *_: [60.4, 39.6], [3, 2], [100], tolerance=wide)
    with pytest.raises(AssertionError):
        testing.assert_icm(lambda *_: [60.4, 39.6], [3, 2], [100], tolerance=narrow)


# One seat.


def test_one_seats_equity_gets_a_hint_and_passes_with_the_flag(check):
    (problem,) = check("first_seat", "--max-players 3")["problems"]
    assert (problem["cause"]["name"], "--hero" in problem["cause"]["description"]) == ("one-seat", True)
    summary = check("one_seat", "--max-players 3 --hero --args stacks,payouts,seat")
    assert (summary["passed"], "only the first seat" in summary["notes"][0]) == (True, True)


def test_one_seats_fault_is_named_and_replayed(cli, check, tmp_path):
    summary = check("first_seat_by_chips", f"--max-players 3 --cases 0 --hero --junit {tmp_path / 'out.xml'}")
    assert named(summary) == [("chip-share", "reproduced")]
    failure = ElementTree.parse(tmp_path / "out.xml").find(".//testcase[@name='icm/third-place']/failure")
    label, command = failure.text.splitlines()[-1].split(maxsplit=1)
    assert (label, "reproduced by chip-share" in cli(shlex.split(command)[1:]).out) == ("replay", True)


@pytest.mark.parametrize(
    ("op", "asked", "right", "wrong"),
    [
        ("icm", {"stacks": [3, 1], "payouts": [100]}, [75], 25),
        ("places", {"stacks": [3, 1]}, [0.75, 0.25], [0.25, 0.75]),
        ("showdown", {"ranges": ["AsAh", "KsKh"], "board": "2c 7d 9c Jd"}, 42 / 44, 2 / 44),
    ],
)
def test_the_first_seat_is_judged_in_each_operation_that_goes_by_seat(op, asked, right, wrong):
    case = fresh(op, asked)
    testing.assert_case(lambda *_: right, case, ["input"], hero=True)
    with pytest.raises(AssertionError, match="wrong"):
        testing.assert_case(lambda *_: wrong, case, ["input"], hero=True)
