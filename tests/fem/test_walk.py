"""The one-chip walk: `exact` and `markov`."""

from fractions import Fraction as F
from itertools import islice, permutations

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fem import conformal, exact, lattice, markov
from fem.multigrid import Grid
from fem.outcome import places_of


def small_games(players, chips):
    return st.lists(st.integers(1, chips // players), min_size=players, max_size=players)


def worst(found, true):
    return np.abs(np.array(found) - np.array(true)).max()


def test_the_leader_of_2_1_1():
    # By hand: from 2/1/1 the walk stays among its three permutations until somebody busts.
    assert exact.solve([2, 1, 1]).places[0] == [F(1, 2), F(5, 14), F(1, 7)]


@given(st.one_of(small_games(3, 24), small_games(4, 14), small_games(5, 12), small_games(7, 14)))
def test_first_place_is_the_chip_share_and_rows_and_columns_sum_to_one(stacks):
    places = np.array(exact.solve(stacks).places)
    assert list(places[:, 0]) == [F(stack, sum(stacks)) for stack in stacks]
    assert set(places.sum(axis=0)) == set(places.sum(axis=1)) == {1}


@given(st.one_of(small_games(3, 18), small_games(4, 12)))
def test_exact_orders_add_up_to_the_places_that_are_solved_apart(stacks):
    outcome = exact.solve(stacks, orders=True)
    assert places_of(outcome.orders) == outcome.places


@pytest.mark.parametrize("stacks", [[7, 22, 31], [2, 3, 6, 9], [1, 2, 2, 3, 4]])
def test_the_largest_games_that_exact_must_take_confirm_markovs_bound(stacks):
    found = markov.solve(stacks, 40)
    assert worst(found.places, exact.solve(stacks).places) <= found.error < F(1, 10**40)


@given(st.one_of(small_games(3, 24), small_games(4, 14)), st.sampled_from([1, 12, 50]))
def test_markovs_bound_covers_its_error_and_gives_the_digits_asked_for(stacks, digits):
    found, true = markov.solve(stacks, digits), exact.solve(stacks, orders=True)
    assert worst(found.places, true.places) <= found.error
    for order, chance in true.orders.items():
        assert abs(found.orders[order] - chance) <= min(found.error, chance * F(11, 10) / 10**digits)


def test_the_bound_owes_nothing_to_the_solver(monkeypatch):
    solve = Grid.solve
    monkeypatch.setattr(Grid, "solve", lambda grid, b: solve(grid, b) * (1 + 1e-6))
    digit, missing = next(markov._digits(3, 20))
    position = lattice.rank(np.cumsum([5, 6, 9]))
    error = abs(int(digit[position]) - exact.solve([5, 6, 9], orders=True).orders[0, 1, 2] * 2**32)
    assert 100 < error <= missing


def test_the_bound_is_the_residual_times_the_longest_mean_game(monkeypatch):
    # With nothing solved, the worst residual is beside the two states at which the third player holds 19 and 18 chips.
    monkeypatch.setattr(Grid, "solve", lambda grid, b: 0 * b)
    residual = 19 * 2**32 // 20 + 18 * 2**32 // 20
    assert next(markov._digits(3, 20))[1] == 1 + F(20**2, 2) * F(residual, 6)


@pytest.mark.parametrize("size", [2.0**46, -(2.0**46)])
def test_a_digit_too_large_to_check_exactly_is_never_used(monkeypatch, size):
    monkeypatch.setattr(Grid, "solve", lambda grid, b: size * (b == b.max()))
    with pytest.raises(ArithmeticError, match="outgrew"):
        next(markov._digits(3, 6))


def test_a_place_sums_the_errors_of_its_orders(monkeypatch):
    digits, missing = markov._digits, 7 * 11**15
    monkeypatch.setattr(
        markov,
        "_digits",
        lambda *game: ((each, F(missing)) for each, _ in digits(*game)) if game[0] == 4 else digits(*game),
    )
    assert markov.solve([1, 2, 3, 4], 1).error == F(6 * missing, 2**96)
    monkeypatch.setattr(markov, "in_order", lambda players, chips, progress: [(np.ones(lattice.size(4, 6)), 1e-12)])
    assert markov.scan(4, 6)[2] == pytest.approx(6e-12 + 22 * 2.0**-53, rel=1e-9, abs=0)


def test_the_whole_lattice_allows_for_the_digits_still_to_come():
    assert [error for _, error in islice(markov.in_order(2, 10), 2)] == [2 / 2**32, 2 / 2**64]


def test_a_scans_smallest_chance_is_known_to_ten_digits(monkeypatch):
    errors = [1, 1e-11 / 2, 1.5e-13 / 2, 0.9e-13 / 2, 0]
    values = np.full(lattice.size(3, 5), 1e-3 / 2)
    monkeypatch.setattr(markov, "in_order", lambda players, chips, progress: ((values, error) for error in errors))
    assert markov.scan(3, 5)[2] == pytest.approx(0.9e-13 + 18 * 2.0**-53, rel=1e-9, abs=0)


def test_a_scan_goes_on_until_its_smallest_chance_is_known():
    _, places, error = markov.scan(3, 400)
    assert error <= 1e-10 * places.min() + 18 * 2.0**-53


def test_markov_stops_within_one_step_of_the_digits_asked_for():
    # A step adds 32 bits, and the bound varies a little from step to step.
    found = markov.solve([2, 1, 1], 500)
    assert F(1, 2**36) < found.error * 10**500 / min(found.orders.values()) <= 1


def test_the_smallest_chance_gets_its_digits_too():
    found = markov.solve([198, 1, 1], 12)
    assert found.error < min(found.orders.values()) / 10**12
    assert (exact.solve([2, 1, 1]).error, exact.solve([2, 1, 1]).orders) == (0, None)


# Computed by a separate plain implementation; Wikipedia prints the first digits.
@pytest.mark.parametrize(
    ("stacks", "second"), [([25, 87, 88], 0.15840801), ([21, 89, 90], 0.13464001), ([198, 1, 1], 0.00999886)]
)
def test_200_chips(stacks, second):
    found = markov.solve(stacks, 50)
    assert float(found.places[0][1]) == pytest.approx(second, abs=5e-9)
    assert abs(found.places[0][0] - F(stacks[0], 200)) <= found.error < F(1, 10**50)


def test_tiny_chances_follow_the_cube_law_of_diaconis_and_ethier():
    law = float(mpmath.gamma(mpmath.mpf(1) / 3) ** 9 / (8 * mpmath.pi**4))
    assert law == pytest.approx(9.119589, abs=5e-7)
    assert float(markov.solve([198, 1, 1], 10).places[0][2]) == pytest.approx(1.13994863e-6, rel=5e-9)
    assert float(markov.solve([998, 1, 1], 10).places[0][2]) == pytest.approx(law / 1000**3, rel=1e-9, abs=0)
    assert float(conformal.solve([F(10**6 - 2), F(1), F(1)], 16).places[0][2] * 10**18) == pytest.approx(law, rel=1e-14)


def test_three_players_converge_to_the_closed_form_at_fourth_order():
    limit = conformal.solve([F(1), F(2), F(3)], 20).places
    scales = np.array([4, 8, 16, 32])
    errors = [float(worst(markov.solve([k, 2 * k, 3 * k], 16).places, limit)) for k in scales.tolist()]
    assert np.polyfit(np.log(scales), np.log(errors), 1)[0] == pytest.approx(-4, abs=0.05)


@pytest.mark.parametrize(("players", "chips"), [(3, 17), (4, 11), (5, 9)])
def test_a_scan_holds_every_state_up_to_the_order_of_the_others(players, chips):
    stacks, places, error = markov.scan(players, chips)
    everything = {(first, *rest) for first, *others in stacks.tolist() for rest in permutations(others)}
    assert everything == {tuple(state) for state in lattice.states(players, chips).tolist() if all(state)}
    assert len({(first, *sorted(others)) for first, *others in stacks.tolist()}) == len(stacks)
    true = [exact.solve(state).places[0] for state in stacks.tolist()]
    assert worst(np.vectorize(F)(places), true) <= error < 1e-11


@pytest.mark.slow
@pytest.mark.parametrize("stacks", [[2998, 1, 1], [297, 1, 1, 1], [76, 1, 1, 1, 1], [35, 1, 1, 1, 1, 1]])
def test_the_largest_games(stacks):
    found = markov.solve(stacks, 16)
    assert abs(found.places[0][0] - F(stacks[0], sum(stacks))) <= found.error < found.places[0][-1] / 10**15
