"""Claims about gambler's ruin where it is sampled: how far the sample goes, and what it then decides."""

from fractions import Fraction

import pytest

from icmref import InputError, engine, ruin, verify
from icmref.conformance import golden

(CASE,) = (case for case in golden.load_sampled() if case["id"] == "ruin/sampled/nine-final-table")
FINAL_TABLE = {key: list(map(int, CASE["input"][key])) for key in ("stacks", "payouts")}
# These come from other games than a verification plays, and are within about 50.
UNDER_RUIN = list(map(float, CASE["result"]["equities"]))
FIVE = {"stacks": [5000, 4000, 3000, 2000, 1000], "payouts": [50, 30, 20]}
TOO_FINE = ["20.000000"]
EQUAL = {"stacks": [1000] * 5, "payouts": [50, 30, 20]}


def in_dollars(values):
    return [f"{value:.0f}" for value in values]


def causes(verdict):
    return [cause.name for cause in verdict.causes]


def test_icm_claimed_as_ruin_disagrees_at_a_final_table():
    verdict = verify.judge(FINAL_TABLE, in_dollars(engine.icm(**FINAL_TABLE)), model="ruin")
    assert (verdict.status, causes(verdict)) == ("disagrees", ["icm"])


@pytest.mark.parametrize("off", [-2000, 2000])
def test_a_claim_that_is_off_by_two_thousand_disagrees(off):
    assert verify.judge(FINAL_TABLE, in_dollars([UNDER_RUIN[0] + off]), model="ruin").status == "disagrees"


def test_right_claims_are_all_judged():
    verdict = verify.judge(FINAL_TABLE, in_dollars(UNDER_RUIN), model="ruin", equity_error=500)
    assert (verdict.status, verdict.coverage.judged, verdict.error <= 500) == ("agrees", 9, True)


def test_a_coarse_claim_is_decided_by_the_smallest_sample():
    assert verify.judge(EQUAL, ["20"], model="ruin").error > 0.02


@pytest.mark.slow
def test_the_default_budget_judges_equities_and_three_decimals_of_a_chance():
    """Slow because it samples to the end of the budget twice."""
    assert verify.judge(EQUAL, TOO_FINE, model="ruin").status == "agrees"
    assert verify.judge(EQUAL, [["0.200"] * 5], model="ruin", of="places").coverage.judged == 5


@pytest.mark.parametrize("budget", ["0.02", "0.02%"])
def test_an_error_in_equity_is_a_budget(cli, budget):
    verdict = verify.judge(EQUAL, TOO_FINE, model="ruin", equity_error=budget)
    assert (verdict.status, 0.01 < verdict.error <= 0.02) == ("undecided", True)
    (item,) = verify.batch([{"op": "ruin", "input": EQUAL | {"equity_error": budget}, "claim": TOO_FINE}])
    assert item.verdict.error == verdict.error
    run = cli(f"verify --stacks 5x1000 --payouts 50,30,20 --model ruin --claim 20.000000 --equity-error {budget}")
    assert "UNDECIDED" in run.out


def test_both_budgets_are_reached():
    claim = [["0.200000"] * 5]
    assert verify.judge(EQUAL, claim, model="ruin", of="places", error=0.002, equity_error=5).error <= 0.002
    assert verify.judge(EQUAL, TOO_FINE, model="ruin", error=0.4, equity_error=0.02).error <= 0.02


@pytest.mark.parametrize(
    ("table", "budget", "message"),
    [
        ({"stacks": [1000] * 5}, {"equity_error": 1}, "needs payouts"),
        (EQUAL, {"equity_error": 1e-9}, "a millionth of the pool"),
        (EQUAL, {"error": 0}, "over 0"),
    ],
)
def test_a_senseless_budget_is_refused(table, budget, message):
    with pytest.raises(InputError, match=message):
        verify.judge(table, [["0.2"]], model="ruin", of="places", **budget)


@pytest.mark.slow
def test_four_uneven_players_are_sampled_where_the_elements_are_rough():
    table = {"stacks": [1_000_000, 1000, 900, 50], "payouts": [50, 30, 20]}
    close = ruin.solve(**table, method="sampled", seed=1).equities[1]
    verdict = verify.judge(table, [None, f"{close:.6f}"], model="ruin", equity_error="0.003%")
    assert (verdict.method, verdict.status, verdict.error <= 3e-3) == ("sampled", "agrees", True)


def test_ruin_claimed_as_icm_is_named():
    (case,) = (case for case in golden.load_sampled() if case["id"] == "ruin/sampled/five-in-steps")
    claims = [f"{float(Fraction(equity)):.3f}" for equity in case["result"]["equities"]]
    assert causes(verify.judge(FIVE, claims)) == ["ruin"]
