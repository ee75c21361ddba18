"""What the stacks after a hand are worth under each model."""

import json
import re
from dataclasses import replace
from fractions import Fraction as F
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from icmref import InputError, engine, reference, ruin, verify
from icmref.engine.showdowns import tables
from icmref.engine.valuation import icm as icm_valuation
from icmref.ruin import valuation
from tests import strategies

THREE = {"stacks": [2000, 1500, 1000], "blinds": [50, 100], "payouts": [50, 30, 20]}
RANGES = {"ranges": {"open": "22+,Ax", "call": "88+,AJ+", "overcall": "KK+"}}


def fgs(keys, depth):
    return keys | {"model": "fgs", "depth": depth}


@given(strategies.stacks(), strategies.payouts(falling=False), st.booleans())
def test_malmuth_weitzman_on_both_sides(stacks, payouts, shared):
    true = reference.malmuth_weitzman(stacks, payouts, shared=shared)
    assert sum(true) == sum(payouts[: len(stacks)])
    assert engine.malmuth_weitzman(stacks, payouts, shared=shared) == pytest.approx(true, rel=1e-13, abs=0)


@given(strategies.stacks(2, 6, busts=False))
def test_the_next_bust_is_drawn_inversely_and_sharing_keeps_chips_fair(stacks):
    last, rates = [0] * (len(stacks) - 1) + [1], [F(1, stack) for stack in stacks]
    for shared in (False, True):
        assert reference.malmuth_weitzman(stacks, last, shared=shared) == [rate / sum(rates) for rate in rates]
    assert reference.malmuth_weitzman(stacks, [sum(stacks)], shared=True) == stacks


def test_the_leader_in_the_mathematics_of_poker():
    # Chen and Ankenman's example, quoted second-hand: 1,529, where ICM gives 1,511.
    table = [25_000, 20_000, 10_000, 5_000], [2000, 1400, 900, 700]
    assert round(reference.malmuth_weitzman(*table)[0]) == 1529
    assert [cause.name for cause in verify.icm(*table, ["1529"]).causes] == ["weitzman"]


@pytest.mark.parametrize(("side", "players"), [(reference, 12), (engine, 15)])
def test_a_large_field_is_refused(side, players):
    with pytest.raises(InputError, match=f"at most {players - 1} players"):
        side.malmuth_weitzman(range(1, players + 1), [1])


@pytest.mark.parametrize("others", [[], pytest.param([700], marks=pytest.mark.slow)])
def test_ruin_values_each_ending_as_the_ruin_command_does(others):
    found = engine.push_fold(THREE | RANGES | {"model": "ruin", "other_stacks": others}, ["AA"])
    assert found.accuracy == ("estimated" if others else "bounded")
    for leaf in [leaf for leaf in found.leaves if list(leaf.stacks).count(0) < 2][:6]:
        stacks = [*leaf.stacks, *others]
        true = ruin.solve(stacks, "fem" if all(stacks) and others else "conformal", payouts=THREE["payouts"])
        assert leaf.equities == pytest.approx(true.equities[:3], abs=found.error)


TEN = {
    "stacks": [4000, 3000, 2000, 2500, 1500, 5000, 900, 2000, 3500, 1200],
    "blinds": [100, 200],
    "payouts": [30, 20, 14, 10, 8, 6, 4.5, 3.5, 2.5, 1.5],
    "model": "ruin",
    "decision": "BB vs SB",
    "ranges": {"open": "22+,Ax,K8s+", "call": "88+,AT+", "overcall": "QQ+"},
}


def test_ten_players_under_ruin_are_sampled_and_carry_their_error():
    found = engine.push_fold(TEN, ["AA"])
    assert (found.accuracy, found.sample) == ("sampled", None)
    assert 1e-4 < found.error < 1e-2
    for leaf in found.leaves:
        true = ruin.solve(leaf.stacks, payouts=TEN["payouts"], equity_error=found.error, seed=1)
        assert leaf.equities == pytest.approx(true.equities, abs=found.error + true.equity_error)
        assert sum(leaf.equities) == pytest.approx(100, rel=1e-12)
    # That is narrow enough to tell the models apart.
    by_icm = engine.push_fold(TEN | {"model": "icm"}, ["AA"]).hands["AA"].push
    assert abs(by_icm - found.hands["AA"].push) > found.error


def test_a_row_under_ruin_does_not_depend_on_its_seats_or_its_company(monkeypatch):
    rows = np.array([[5.0, 1, 3, 3, 9, 2], [9, 3, 1, 2, 3, 5], [1, 2, 3, 4, 5, 6]])
    prizes = np.array([30.0, 20, 14, 10, 8, 6])
    together = valuation.equities(rows, prizes).values
    monkeypatch.setattr(valuation, "_kept", {})
    assert (valuation.equities(rows[1:2], prizes).values[0] == together[0, [4, 2, 1, 5, 3, 0]]).all()
    assert together[0, 2] == together[0, 3]


def test_four_uneven_players_under_ruin_are_sampled_where_the_elements_are_rough():
    prizes = np.array([50.0, 30, 20, 0])
    even, uneven = (valuation.equities(np.array([row], float), prizes) for row in ([1, 2, 3, 4], [960, 20, 10, 10]))
    assert (even.accuracy, uneven.accuracy) == ("estimated", "sampled")
    assert max(even.error, uneven.error) <= 3e-5 * 100


@pytest.mark.parametrize(("seed", "error"), [(0, 0.3), (1, 0.3), (2, 1)])
def test_noise_in_a_model_is_never_a_change(cli, monkeypatch, seed, error):
    def noisy_icm(stacks, prizes):
        found = icm_valuation.equities(stacks, prizes)
        noise = np.array([np.random.default_rng([seed, *map(int, row)]).normal(size=len(row)) for row in stacks])
        return replace(found, values=found.values + noise * error / 5, accuracy="sampled", error=error)

    monkeypatch.setattr(valuation, "equities", noisy_icm)
    line = "compare --stacks 2000,1500,1000 --blinds 50,100 --payouts 50,30,20"
    found = json.loads(cli(f"{line} --json").out)
    assert found["changes"] == []
    assert found["too_close"]
    assert max(found["cost"]) < found["cost_error"]
    assert found["other"]["accuracy"] == "sampled"
    shown = cli(line).out
    assert "Too close to call" in shown
    assert len(re.findall(r" under [\d.]+\n", shown)) == 3


def test_a_change_well_past_the_models_error_is_kept(cli, monkeypatch):
    line = "compare --stacks 2000,1500,1000 --blinds 50,100 --payouts 50,30,20 --json"
    exact = json.loads(cli(line).out)
    closed_form = valuation.equities
    monkeypatch.setattr(valuation, "equities", lambda *asked: replace(closed_form(*asked), error=1e-4))
    rough = json.loads(cli(line).out)

    def hands(changes):
        return {(each["decision"], hand) for each in changes for hand in each["added"] + each["dropped"]}

    assert hands(rough["changes"]) | hands(rough["too_close"]) == hands(exact["changes"])
    assert len(hands(rough["changes"])) > 3 * len(hands(rough["too_close"]))
    changed = {each["decision"] for each in rough["changes"]}
    beside_a_change = [hand for decision, hand in hands(rough["too_close"]) if decision in changed]
    counts = re.findall(r"; (\d+) more hands? too close to call", cli(line.removesuffix(" --json")).out)
    assert sum(map(int, counts)) == len(beside_a_change) > 0


@pytest.mark.slow
def test_nine_seats_under_ruin_are_solved_and_pass_their_audit():
    keys = {key: TEN[key] for key in ("blinds", "model")} | {"stacks": TEN["stacks"][:9], "payouts": TEN["payouts"][:9]}
    found = engine.nash(keys)
    assert (found.converged, found.accuracy) == (True, "sampled")
    assert found.error < 1e-4 * 100
    assert verify.strategy(keys, found.strategy).status != "disagrees"


@pytest.mark.parametrize("model", ["ruin", "fgs", "tournament"])
def test_the_reference_refuses_a_model_without_exact_values(model):
    with pytest.raises(InputError, match="no exact values"):
        reference.push_fold(THREE | RANGES | {"model": model}, ["AA"])


def test_depth_zero_is_icm():
    assert engine.nash(fgs(THREE, 0)).equities == engine.nash(THREE).equities
    assert (
        engine.push_fold(fgs(THREE | RANGES, 0)).hands["A5s"].push == engine.push_fold(THREE | RANGES).hands["A5s"].push
    )


@pytest.mark.parametrize(
    ("changes", "depth", "pool"),
    [
        pytest.param({"stacks": [700, 130, 400], "ante": 10}, 2, 100, marks=pytest.mark.slow),
        ({"stacks": [900, 300, 1200, 60], "bounties": [5, 10, 20, 40], "progressive": 0.5}, 1, 175),
        ({"payouts": [], "bb_ante": 100}, 1, 4500),
        pytest.param({"stacks": [900, 300, 1200, 600, 2000, 1500]}, 1, 100, marks=pytest.mark.slow),
    ],
)
def test_future_hands_conserve_the_pool(changes, depth, pool):
    found = engine.nash(fgs(THREE | changes, depth))
    assert (found.converged, sum(found.equities)) == (True, pytest.approx(pool, rel=1e-12))
    leaves = engine.push_fold(fgs(THREE | changes | RANGES, depth), ["AA"]).leaves
    assert [sum(leaf.equities) for leaf in leaves] == pytest.approx([pool] * len(leaves), rel=1e-12)


def test_heads_up_agrees_with_backward_induction_by_linear_programs():
    counts, total = tables.HEADS_UP.counts() / tables.HEADS_UP.counts().sum(), 23

    @cache
    def small_blind_has(chips, hands):
        """With blinds of 1 and 2, and this many hands still to play."""
        if not hands or chips in (0, total):
            return chips

        def then(after):
            return total - small_blind_has(total - after, hands - 1)

        stake = min(chips, total - chips)
        called = counts @ [then(chips), then(chips + stake), then(chips - stake)]
        if stake == 1:  # Neither has anything to call.
            return called.sum()
        deals, folded = counts.sum(axis=2), then(chips - 1)
        replies = [called] + [deals * then(chips + 2)] * (stake > 2)
        rows = np.block([[-reply.T, np.eye(169)] for reply in replies])
        objective = -np.r_[-folded * deals.sum(axis=1), np.ones(169)]
        exact = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
        bounds = [(0, 1)] * 169 + [(None, None)] * 169
        return (
            folded - linprog(1e4 * objective, 1e4 * rows, np.zeros(len(rows)), bounds=bounds, options=exact).fun / 1e4
        )

    for depth in (1, 3):
        found = engine.nash(fgs({"stacks": [15, 8], "blinds": [1, 2]}, depth))
        assert found.equities[0] == pytest.approx(small_blind_has(15, depth + 1), abs=1e-7)
    assert abs(small_blind_has(15, 2) - small_blind_has(15, 1)) > 1e-3


def test_a_short_stack_about_to_post_the_big_blind_is_worth_less_than_under_icm():
    def walk(stacks, model):
        keys = THREE | RANGES | {"stacks": stacks, "model": model}
        return next(leaf for leaf in engine.push_fold(keys, ["AA"]).leaves if leaf.all_in == (3,)).equities

    # The first seat posts next, and the small blind has two free hands ahead.
    assert walk([150, 2000, 2000, 2000], "fgs")[0] < walk([150, 2000, 2000, 2000], "icm")[0] - 0.1
    assert walk([2000, 2000, 200, 2000], "fgs")[2] > walk([150, 2000, 2000, 2000], "fgs")[0] + 0.1


def test_after_a_bust_the_big_blind_moves_to_the_next_seat_with_chips():
    found = engine.push_fold(fgs(THREE | RANGES | {"stacks": [500, 1500, 1000]}, 1), ["AA"])
    leaf = next(leaf for leaf in found.leaves if (leaf.all_in, leaf.places) == ((0, 1), (2, 1)))
    # The button has gone, so the old big blind is the small blind.
    true = engine.nash(THREE | {"stacks": [900, 2100], "payouts": [50, 30]}).equities
    assert (list(leaf.stacks), leaf.equities) == ([0, 2100, 900], pytest.approx([20, true[1], true[0]], abs=1e-10))


def test_compare_lists_the_hands_on_which_the_equilibria_differ(cli):
    found = json.loads(cli("compare --stacks 2000,1500,1000 --blinds 50,100 --payouts 50,30,20 --json").out)
    icm, other = engine.nash(THREE).strategy, engine.nash(THREE | {"model": "ruin"}).strategy
    flips = {
        (name, hand) for name in icm for hand in icm[name] if (icm[name][hand] >= 0.5) != (other[name][hand] >= 0.5)
    }
    assert {(each["decision"], hand) for each in found["changes"] for hand in each["added"] + each["dropped"]} == flips
    assert all(other[each["decision"]][hand] >= 0.5 for each in found["changes"] for hand in each["added"])
    assert (found["model"], len(flips) > 5, max(found["cost"]) > 1e-3) == ("ruin", True, True)


@pytest.mark.parametrize(
    ("model", "true"),
    [
        ("chips", [55, 27.5, 27.5]),
        ("icm", [130 / 3, 100 / 3, 100 / 3]),
        ("weitzman-shared", [43, 33.5, 33.5]),
        ("weitzman", [116 / 3 + 5, 92 / 3 + 2.5, 92 / 3 + 2.5]),
    ],
)
def test_compare_values_a_table_with_its_bounties_by_chip_share(cli, model, true):
    found = json.loads(cli(f"compare --stacks 2,1,1 --payouts 50,30,20 --bounties 5,2,3 --model {model} --json").out)
    assert found["other"]["equities"] == pytest.approx(true)
