"""The proven reference for large fields, held to exact answers and to the steps of its own proof."""

import json
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from icmref import reference
from icmref.model.table import Table
from icmref.reference import clocks
from icmref.support.errors import UnsupportedError
from tests import strategies

fewer = settings(max_examples=max(1, settings().max_examples // 5))
FIELD = list(range(1000, 1400, 10))
LADDER = list(range(30, 0, -1))


def assert_covers(found, true):
    assert (found.method, found.accuracy) == ("clocks", "bounded")
    for value, exact in zip(map(Fraction, found.values), map(Fraction, true), strict=True):
        assert abs(value - exact) <= found.error
        assert found.relative_error is None or abs(value - exact) <= found.relative_error * exact


@fewer
@given(strategies.stacks(), strategies.payouts(), st.sampled_from(["busted", "paid"]))
def test_the_bound_covers_the_exact_answer(stacks, payouts, convention):
    found = reference.icm_bounded(stacks, payouts, zero_stacks=convention)
    assert_covers(found, reference.icm(stacks, payouts, zero_stacks=convention))
    assert not any(payouts) or found.relative_error < 1e-10


@pytest.mark.parametrize("payouts", [[0, 0, 0, 1], [1, 5, 0, 2], [0, 7]])
def test_rising_prizes_get_only_an_absolute_bound(payouts):
    stacks = [10**12, 3, 5, 1]
    found = reference.icm_bounded(stacks, payouts)
    assert_covers(found, reference.icm(stacks, payouts))
    assert (found.relative_error, found.error < 1e-10 * max(payouts)) == (None, True)


@pytest.mark.parametrize(
    ("stacks", "payouts", "bounties"),
    [(["1e30", "1e-30", "2e-30"], ["1e30", "1e-30", "1e-30"], None), ([5, 0, 3, 2], [9, 4, 2, 1], [1, 2, 3, 4])],
)
def test_the_ends_of_the_range_and_bounties(stacks, payouts, bounties):
    found = reference.icm_bounded(stacks, payouts, bounties=bounties)
    assert_covers(found, reference.icm(stacks, payouts, bounties=bounties))
    assert found.relative_error < 1e-10


def test_a_large_field_in_two_sizes_agrees_with_the_subset_method():
    stacks, payouts = [7] * 20 + [2] * 280, [900, 500, 300] + [40] * 57
    assert_covers(reference.icm_bounded(stacks, payouts), reference.icm_digits(stacks, payouts).values)


def by_pairs(stacks):
    """With prizes n - 1, n - 2, ..., 0 a player wins 1 for each rival who finishes lower."""
    stacks = np.array(stacks, np.longdouble)
    return [float((stack / (stack + stacks)).sum() - 0.5) for stack in stacks]


@pytest.mark.parametrize("players", [100, pytest.param(10_000, marks=pytest.mark.slow)])
def test_distinct_stacks_with_all_paid_agree_with_a_closed_form(players):
    stacks = strategies.hard_field("lognormal", players).tolist()
    found = reference.icm_bounded(stacks, range(players - 1, -1, -1))
    assert_covers(found, by_pairs(stacks))
    assert found.relative_error < 1e-10


@pytest.mark.parametrize(("name", "value"), [("_CUT", 1e-3), ("step_for", lambda places: 0.5)])
def test_the_bound_still_holds_when_one_of_its_parts_is_made_large(name, value, monkeypatch):
    monkeypatch.setattr(clocks, name, value)
    stacks, payouts = [1] * 40 + [3] * 5, [1] * 12
    found = reference.icm_bounded(stacks, payouts)
    true = reference.icm(stacks, payouts)
    assert_covers(found, true)
    assert abs(found.values[0] / true[0] - 1) > found.relative_error / 1000 > 1e-9


@pytest.mark.parametrize(("players", "paid"), [(5, 3), (40, 30)])
def test_the_stated_bound_is_the_sum_of_the_proofs_three_errors(players, paid):
    # The figures are those of docs/large-fields.md. With equal stacks, an equity is `paid` times the share.
    step = mpmath.floor(0.8 / mpmath.sqrt(paid + 8) * 2**20) / 2**20
    nodes = len(list(clocks._integrand(np.full(players, 1 / players), np.ones(paid), float(step))))
    levels = int(mpmath.floor(mpmath.log(players, 2)))
    roundings = 20 * paid + 8 * players + players * (levels + 3) + nodes + 10
    angle = mpmath.atan(2 * mpmath.pi / (step * paid))
    of_the_step = 2 * mpmath.sec(angle) ** paid / (mpmath.exp(2 * mpmath.pi * angle / step) - 1)
    bound = 1.01 * (of_the_step + 1.01 * roundings * 2.0**-53 + 3e-12 / paid)
    found = reference.icm_bounded([1] * players, [1] * paid)
    assert found.relative_error == pytest.approx(float(bound), rel=1e-6, abs=0)


@pytest.mark.parametrize("mean", [0.2, 3.5, 40.0])
def test_the_counts_are_cut_where_chernoffs_bound_first_allows(mean):
    counts = clocks._counts_that_matter(mean, 1000, 1e-15)
    at, before = (mpmath.exp(count - mean) * (mean / mpmath.mpf(count)) ** count for count in (counts, counts - 1))
    assert at < 1e-15 <= before


def test_the_nodes_end_once_a_prize_is_left_with_a_negligible_chance():
    # With one prize, that chance is exp(-t). The limit is 1e-12 times half of the smaller share.
    step = 2.0**-7
    nodes = len(list(clocks._integrand(np.array([0.01, 0.99]), np.ones(1), step)))
    first, last = np.floor(np.log(1e-12) / step), np.ceil(np.log(-np.log(1e-12 * 0.01 / 2)) / step)
    assert nodes == last - first + 1


def test_the_bound_is_under_1e_10_at_the_limit_of_players():
    players = 15_000
    step = clocks.step_for(players)
    nodes = round(200 / step)  # The stacks may span 60 decades.
    assert clocks._trapezoid_error(step, players) + clocks._rounding_error(players, players, nodes) < 9e-11
    with pytest.raises(UnsupportedError, match="takes 15,000"):
        reference.icm_bounded(range(1, players + 2), [2, 1])


def test_the_chances_of_the_counts_are_the_sums_over_who_has_rung():
    x = np.array([0.3, 2.0, 0.01, 1.1])
    true = np.zeros(5)
    for rung in product([False, True], repeat=4):
        true[sum(rung)] += np.where(rung, 1 - np.exp(-x), np.exp(-x)).prod()
    assert clocks._chances_by_level(x, 5)[-1][0] == pytest.approx(true, rel=1e-13)


def test_exp_is_as_good_as_the_proof_assumes_on_this_platform():
    x = np.exp(np.random.default_rng(0).uniform(-60, 6.5, 500))
    with mpmath.workdps(30):
        for ours, exact in [(np.exp, mpmath.exp), (np.expm1, mpmath.expm1)]:
            worst = max(abs(float(value) / exact(-float(at)) - 1) for value, at in zip(ours(-x), x, strict=True))
            assert worst < 8 * 2.0**-53


def test_ten_digits_are_given_for_any_field():
    found = reference.icm_digits(FIELD, range(39, -1, -1), digits=10)
    assert_covers(found, by_pairs(FIELD))
    assert (found.relative_error, len(found.values[0].as_tuple().digits)) == (1e-9, 10)
    with pytest.raises(UnsupportedError, match="at most 10 digits"):
        reference.icm_digits(FIELD, LADDER, digits=11)


@pytest.mark.parametrize("op", ["icm", "deal"])
def test_the_reference_serves_a_large_field_with_a_bound_and_no_estimate(cli, op):
    request = {"id": 1, "op": op, "input": {"stacks": FIELD, "payouts": list(range(39, -1, -1))}}
    result = json.loads(cli("serve --with reference", json.dumps(request)).out)["result"]
    assert (result["method"], result["accuracy"]) == ("clocks", "bounded")
    values = np.array(result.get("equities") or result["amounts"], float)
    assert values == pytest.approx(by_pairs(FIELD), abs=1e-9 if op == "icm" else 0.01)


@pytest.mark.parametrize(("off", "status"), [(0, "agrees"), (1e-7, "disagrees")])
def test_verify_exact_judges_a_large_field_by_the_bound(cli, off, status):
    claims = [f"{value + off:.8f}" for value in by_pairs(FIELD)]
    lists = {"--stacks": FIELD, "--payouts": range(39, -1, -1), "--claim": claims}
    flags = [f"{flag}={','.join(map(str, values))}" for flag, values in lists.items()]
    verdict = json.loads(cli(["verify", "--exact", "--json", *flags]).out)
    assert (verdict["status"], verdict["method"], verdict["accuracy"]) == (status, "clocks", "bounded")


def test_exact_equities_say_so_when_their_bubble_factors_are_estimates(cli):
    command = "icm --exact --stacks 1009,2003,3001,4007,5003,6007,7001,8009,9001,9973 --payouts 9,8,7,6,5,4,3,2,1"
    assert "bubble factors and risk premiums are the engine's estimates" in " ".join(cli(command).out.split())
    assert json.loads(cli("icm --exact --json --stacks 3,2,1 --payouts 2,1").out)["bubble_factors_accuracy"] == "exact"


def test_no_prize_leaves_nothing():
    assert clocks.equities(Table.parse([1, 2], [0])).values == [0, 0]
