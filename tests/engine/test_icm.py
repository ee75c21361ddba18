import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from icmref import InputError, engine
from icmref.engine.equities import integrands, quadrature
from tests import strategies


@given(
    st.integers(1, 13).flatmap(lambda n: st.lists(strategies.stacks(n, n), min_size=1, max_size=4)),
    strategies.payouts(),
)
def test_a_spot_gets_the_same_bits_alone_and_in_a_batch(spots, payouts):
    assert engine.icm(spots, payouts).tolist() == [engine.icm(spot, payouts).tolist() for spot in spots]


def test_a_batch_longer_than_the_vector_lanes_keeps_its_order():
    spots = np.random.default_rng(0).integers(0, 50, (331, 6)) + np.eye(6, dtype=int)[0]
    assert engine.icm(spots, [5, 3, 2]).tolist() == [engine.icm(spot, [5, 3, 2]).tolist() for spot in spots.tolist()]
    np.testing.assert_allclose(engine.finish_probabilities(spots)[:, :, :3] @ [5, 3, 2], engine.icm(spots, [5, 3, 2]))


def test_an_empty_batch_has_no_rows():
    assert engine.icm(np.empty((0, 3)), [1]).shape == (0, 3)
    assert engine.finish_probabilities(np.empty((0, 3))).shape == (0, 3, 3)


@pytest.mark.parametrize(
    "stacks",
    [
        (3, 1),
        ["3", "1"],
        [Fraction(3, 7), Fraction(1, 7)],
        range(3, 0, -2),
        np.array([3, 1], np.uint8),
        np.array([3, 9, 1.0])[::2],
        [3 * 10**25, 10**25],
    ],
)
def test_any_sequence_of_numbers_will_do(stacks):
    np.testing.assert_allclose(engine.icm(stacks, (50, 30)), [45, 35], rtol=1e-15)


def test_arguments_are_left_alone_and_may_be_read_only():
    stacks, payouts = np.arange(700.0, 0, -1), np.arange(100.0, 0, -1)
    stacks.flags.writeable = payouts.flags.writeable = False
    assert engine.icm(stacks, payouts).sum() == pytest.approx(5050, rel=1e-13)


@pytest.mark.parametrize(
    ("spots", "message"),
    [
        ([[1, 2], [3, -4]], "spot 2: stack 2 is negative"),
        ([[1, 2], [0, 0]], "spot 2: no player has any chips"),
        ([[1, 2], [3]], "spot 2 has 1 stacks"),
        ([[1, 2], [3, "x"]], "spot 2: stack 2 is not a number"),
        (np.ones((2, 2, 2)), "spot 1: stack 1 is not a number"),
    ],
)
def test_an_error_in_a_batch_names_the_spot(spots, message):
    with pytest.raises(InputError, match=message):
        engine.icm(spots, [1])


def test_the_matrix_has_a_limit():
    with pytest.raises(InputError, match="at most 2,000 players"):
        engine.finish_probabilities([1] * 2001)


@pytest.mark.parametrize("kind", strategies.HARD_FIELDS)
def test_a_million_players_match_closed_forms(kind):
    stacks = strategies.hard_field(kind, 1_000_000)
    total = math.fsum(stacks)
    np.testing.assert_allclose(engine.icm(stacks, [1]), stacks / total, rtol=1e-12)
    if kind != "one giant":  # There the formula below cancels.
        second = stacks / total * (math.fsum(stacks / (total - stacks)) - stacks / (total - stacks))
        np.testing.assert_allclose(engine.icm(stacks, [3, 2]), 3 * stacks / total + 2 * second, rtol=1e-12)


@pytest.mark.parametrize("kind", strategies.HARD_FIELDS)
def test_everyone_paid_linearly_is_a_sum_of_duels(kind):
    # A prize of one for each player outlasted: i outlasts j with chance s_i / (s_i + s_j).
    stacks = strategies.hard_field(kind, 1_000_000 if kind in ("lognormal", "one giant") else 100_000)
    answer = engine.icm_answer(stacks, np.arange(len(stacks) - 1, -1, -1))
    assert answer.accuracy == "estimated"
    assert answer.relative_error < 1e-12
    for seat in {0, 1, 77, int(stacks.argmin()), int(stacks.argmax())}:
        duels = math.fsum(stacks[seat] / (stacks[seat] + np.delete(stacks, seat)))
        assert abs(answer.values[seat] / duels - 1) <= answer.relative_error


def test_a_million_equal_stacks_share_a_satellite():
    np.testing.assert_allclose(engine.icm(np.full(10**6, 3.3), np.ones(150_000)), 0.15, rtol=1e-12)


@pytest.mark.parametrize("kind", strategies.HARD_FIELDS)
def test_a_large_place_matrix_is_doubly_stochastic_and_sums_to_the_duels(kind):
    stacks = strategies.hard_field(kind, 2000 if kind == "lognormal" else 300)
    chances = engine.finish_probabilities(stacks)
    np.testing.assert_allclose([chances.sum(axis=0), chances.sum(axis=1)], 1, atol=1e-12, rtol=0)
    ahead = (stacks / np.add.outer(stacks, stacks)).sum(axis=1) - 0.5
    np.testing.assert_allclose(chances @ np.arange(len(stacks)), ahead, atol=1e-12 * len(stacks), rtol=0)


def test_the_error_estimate_grows_when_the_nodes_are_too_few(monkeypatch):
    choose = quadrature.choose
    monkeypatch.setattr(quadrature, "choose", lambda *given: choose(*given[:-1], given[-1] / 5))
    answer = engine.icm_answer([1] * 10_000, [1] * 1_500)
    assert 1e-10 < abs(answer.values[0] / 0.15 - 1) <= answer.relative_error


def test_the_vectorised_exponential_matches_libm():
    xs = np.r_[10 ** np.linspace(-60, 2, 5000), np.linspace(0, 119, 5000)]
    silent, rung = np.empty((2, len(xs)))
    integrands._all_silent_and_rung(1.0, xs, silent, rung)
    np.testing.assert_allclose([silent, rung], [np.exp(-xs), -np.expm1(-xs)], rtol=5e-16)


def test_a_bubble_factor_lost_in_rounding_is_withheld():
    factors = engine.bubble_factors([1e15, 1, 2], [50, 30, 20])
    assert np.isnan(factors[0]).all()
    assert np.isfinite(factors[1, 2])


def test_bubble_factors_can_pick_seats_from_a_large_field():
    stacks = strategies.hard_field("lognormal", 500)
    np.testing.assert_allclose(
        engine.bubble_factors(stacks, [1], seats=[7, 400]), [[np.nan, 1], [1, np.nan]], rtol=1e-9
    )
    with pytest.raises(InputError, match="at most 24 seats"):
        engine.bubble_factors(stacks, [1])
    for seats in ([500], [True, False], [1, 1], 3):
        with pytest.raises(InputError, match="seats must be"):
            engine.bubble_factors(stacks, [1], seats=seats)
