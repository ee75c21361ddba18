"""`check` notices a sampler, and with --sampled passes a sound one and fails a biased one."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from icmref import reference
from icmref.conformance.checker import functions
from icmref.conformance.checker.experiments import Experiments
from icmref.conformance.checker.grouping import groups
from icmref.conformance.checker.questions import fresh, golden_questions
from icmref.conformance.checker.runner import Runner
from icmref.conformance.checker.settings import Settings
from tests.conformance import real

GOLDEN = [question for question in golden_questions() if question.op == "icm"]
# The corpus begins with many small tables that are much alike.
SOME = [question for question in GOLDEN[:650:13] + GOLDEN[650:] if question.players <= 20]


def checked(function, questions=SOME, sampled=True, op="icm", **declared):
    """The findings, their groups, and the runner."""
    settings = Settings([op], count=0, sampled=sampled, **declared)
    runner = Runner(lambda question: functions.call(function, question), settings, len(questions))
    findings = runner.run(questions)
    failures = [each for each in findings if each.failed]
    return findings, list(groups(failures, findings, Experiments(runner.put, settings.wants))), runner


def names(found):
    return [group.name for group in found]


def test_noise_is_noticed_and_blamed_on_nothing_else():
    _, (group,), _ = checked(real.sampler(2000), sampled=False)
    assert (group.name, "--sampled" in group.description) == ("sampled", True)


def test_a_gross_fault_is_still_named_beside_the_noise():
    sampler = real.sampler(20_000)
    _, found, _ = checked(lambda s, p: sampler(s, p) * (0 not in s), SOME[::3], sampled=False)
    assert names(found) == ["sampled", "all-zero"]


def test_a_sampler_with_a_fixed_seed_gets_only_a_guess():
    _, (group,), _ = checked(real.seeded_sampler, SOME[::3], sampled=False)
    assert (group.name, group.basis, "fixed seed" in group.description) == ("rounded-or-sampled", "untested", True)
    _, _, runner = checked(real.seeded_sampler, SOME[:5])
    assert "no noise was measured" in next(runner.sampler.notes())


def test_a_sound_sampler_of_20000_games_passes():
    findings, found, runner = checked(real.sampler(20_000))
    assert found == []
    assert Counter(each.kind for each in findings)["right"] > 0.95 * len(SOME)
    assert "fails under 0.1% of runs" in list(runner.sampler.notes())[1]


def test_stacks_to_the_power_095_fail():
    _, found, _ = checked(real.sampler(20_000, power=0.95), SOME[:30])
    assert names(found) == ["biased"]


def test_a_samplers_known_fault_is_named():
    sampler = real.sampler(2000)
    busts = [question for question in SOME if "zero-stack" in question.flags]
    _, found, _ = checked(lambda stacks, payouts: np.where(stacks, sampler(stacks, payouts), 0), busts)
    assert names(found) == ["bust-paid-nothing"]


def test_zeros_in_a_large_field_fail_though_one_prize_dwarfs_every_equity():
    question = fresh("icm", {"stacks": [1] * 10_000, "payouts": [1]})
    assert names(checked(lambda stacks, _: [0] * len(stacks), [question])[1]) == ["all-zero"]


def test_a_prize_too_rare_to_be_won_is_no_bias():
    # The short stack wins one game in 50,000, so most answers give it nothing.
    question = fresh("icm", {"stacks": [49_999, 1], "payouts": [100]})
    findings, _, _ = checked(real.sampler(1000), [question] * 20)
    assert {each.kind for each in findings} == {"right"}


def test_one_seat_and_a_matrix_are_sampled_too():
    sampler = real.sampler(20_000)
    assert checked(lambda s, p: sampler(s, p)[0], SOME[:10], hero=True)[1] == []
    random = np.random.default_rng(0)

    def places(stacks, power=1.0):
        true = np.array(reference.finish_probabilities([stack**power for stack in stacks]), float)
        return random.multinomial(20_000, true) / 20_000

    question = fresh("places", {"stacks": [9, 3, 1]})
    assert checked(places, [question], op="places")[1] == []
    assert names(checked(lambda stacks: places(stacks, 0.95), [question], op="places")[1]) == ["biased"]


def test_the_command_replays_a_sampler_as_one(cli, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    case = json.dumps({"op": "icm", "input": {"stacks": [9, 3, 1], "payouts": [100]}})
    words = ["check", "--sampled", "--timeout", "60", "--case", case, "--python"]
    assert cli([*words, "tests.conformance.real:sound_sampler"]).status == 0
    biased = cli([*words, "tests.conformance.real:biased_sampler"])
    assert (biased.status, "the mean of" in biased.out, "--sampled\n" in biased.out) == (1, True, True)


@pytest.mark.slow
@pytest.mark.parametrize(("games", "runs", "most_players"), [(1000, 40, 100), (20_000, 2, 1000)])
def test_no_run_of_a_sound_sampler_raises_a_false_alarm(games, runs, most_players):
    for seed in range(runs):
        assert checked(real.sampler(games, seed=seed), GOLDEN, max_players=most_players)[1] == []


@pytest.mark.slow
def test_stacks_to_the_power_099_fail_too():
    assert names(checked(real.sampler(20_000, power=0.99), GOLDEN, max_players=9)[1]) == ["biased"]


@pytest.mark.parametrize("scale", [3, 1e300])
def test_no_amount_of_noise_excuses_an_answer_that_ignores_the_stacks(scale):
    random = np.random.default_rng(0)
    findings, _, _ = checked(lambda stacks, payouts: scale * sum(payouts) * random.normal(size=len(stacks)), SOME[:30])
    assert {each.kind for each in findings} == {"wrong"}


def test_one_game_is_too_few():
    _, found, _ = checked(real.sampler(1), SOME[:30])
    assert names(found) == ["biased"]


def test_a_bias_is_not_taken_for_a_model_that_is_merely_near():
    assert names(checked(real.sampler(1000, power=0.8), SOME[:60])[1]) == ["biased"]
