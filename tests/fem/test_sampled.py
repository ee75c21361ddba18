"""The sampler: its steps, its controls, and whether its interval covers the answers of the other methods."""

import math
from fractions import Fraction as F

import numpy as np
import pytest
from scipy import stats

from fem import conformal, elements, games, harmonics, markov, normals, sampled, steps, tidying, weights
from fem.sampled import Sampler
from fem.tallies import Aim, Interval

STEEP = [40, 25, 16, 11, 8, 5, 4, 3, 2, 1]
ONE_BATCH = Aim()


def sampler(stacks, prizes=STEEP, orders=False):
    return Sampler([F(stack) for stack in stacks], [F(prize) for prize in prizes[: len(stacks)]], orders)


def tiled(stacks, count):
    return np.tile(np.array(stacks, float)[:, None] / float(sum(stacks)), count)


def misses(found, places, prizes, slack=0.0):
    """How far the chances and the worths are from those of these places, beyond the slack, in half-widths."""
    places = np.array(places, float)
    prizes = np.array(prizes[: len(places)], float)
    in_chances = np.abs(np.array(found.places, float) - places).max() - slack
    in_worths = np.abs(np.array(found.worth.values, float) - places @ prizes).max() - slack * prizes.sum()
    return in_chances / found.error, in_worths / found.worth.error


def test_the_normal_draws_are_normal_out_to_the_tails():
    draws, edges = np.empty(8_000_000), np.r_[-np.inf, np.linspace(-4.4, 4.4, 441), np.inf]
    normals.fill(np.random.default_rng(0), draws)
    assert stats.chisquare(np.histogram(draws, edges)[0], np.diff(stats.norm.cdf(edges)) * len(draws)).pvalue > 1e-3
    assert max(abs(np.corrcoef(draws[lag:] ** 2, draws[:-lag] ** 2)[0, 1]) for lag in (1, 2, 64)) < 1.5e-3


def test_a_stage_keeps_the_chips_and_ends_with_one_bust():
    end = steps.to_next_bust(tiled([1, 1, 1, 5, 10**12, 10**30], 1000), np.random.default_rng(0))
    assert end.sum(axis=0) == pytest.approx(1, abs=1e-13)
    assert set((end == 0).sum(axis=0)) == {1}


def test_two_short_stacks_bust_by_the_angle_of_their_wedge():
    end = steps.to_next_bust(tiled([1, 3, *[10**9] * 4], 100_000), np.random.default_rng(0))
    wedge = math.acos(1 / 5)
    outlasts = math.atan2(math.sin(wedge), 3 + math.cos(wedge)) / wedge
    assert stats.binomtest(int((end[1] == 0).sum()), 100_000, outlasts).pvalue > 1e-3


def test_ten_players_win_by_chip_share():
    random = np.random.default_rng(0)
    shares = tiled(range(1, 11), 20_000)
    winners = games.orders(list(games.stages(shares, random)), random)[:, -1]
    assert stats.chisquare(np.bincount(winners), shares.sum(axis=1)).pvalue > 1e-3


@pytest.mark.parametrize("stacks", [[1] * 10, range(1, 11), [10**6, *[1] * 9], [10**power for power in range(10)]])
def test_a_mean_game_has_fewer_steps_than_the_interval_allows_for(stacks, monkeypatch):
    drawn = []
    fill = normals.fill
    monkeypatch.setattr(normals, "fill", lambda random, out: (drawn.append(len(out)), fill(random, out)))
    taken = 0
    for stage in games.stages(tiled(list(stacks), 8192), np.random.default_rng(0)):
        taken += sum(drawn) / (len(stage.start) + 3)
        drawn.clear()
    assert taken / 8192 < 400


@pytest.mark.parametrize("players", range(3, 11))
def test_every_control_is_harmonic(players):
    point = np.random.default_rng(players).dirichlet([5] * players)
    # Unit vectors at right angles to each other, along which the chips keep their sum.
    directions = np.linalg.svd(np.ones((1, players)))[2][1:].T
    start = np.tile(point[:, None], players - 1)
    step = 1e-4
    forth, back = (harmonics.changes(start, np.ascontiguousarray(start + sign * step * directions)) for sign in (1, -1))
    curvatures = (forth + back) / step**2
    assert np.abs(curvatures.sum(axis=2)).max() < 1e-5 * np.abs(curvatures).max()


@pytest.mark.parametrize("stacks", [(25, 87, 88), (1, 3, 10**15), (1, 300, 300), (1, 10**4, 10**4), (1, 1000, 10**6)])
def test_the_interval_covers_the_closed_form_for_every_seed(stacks):
    true = conformal.solve([F(stack) for stack in stacks], 16).places
    assert max(max(misses(sampler(stacks).solve(ONE_BATCH, seed), true, STEEP)) for seed in range(30)) < 1


@pytest.mark.parametrize("prizes", [STEEP, [1, 1, 0, 0]])
@pytest.mark.parametrize("stacks", [(1, 2, 3, 4), (1, 1, 1, 7), (1, 6, 6, 6)])
def test_the_interval_covers_the_elements_for_every_seed(stacks, prizes):
    true = elements.solve([F(stack) for stack in stacks])
    for seed in range(10):
        assert max(misses(sampler(stacks, prizes).solve(ONE_BATCH, seed), true.places, prizes, true.error)) < 1


@pytest.mark.parametrize("stacks", [(10**9, 1, 2, 4), (960, 20, 10, 10), (480, 490, 20, 10), (1, 300, 300, 300)])
def test_a_long_sample_of_four_uneven_players_is_within_the_elements_estimate(stacks):
    true = elements.solve([F(stack) for stack in stacks])
    assert max(misses(sampler(stacks).solve(Aim(least_games=30_000), 0), true.places, STEEP, true.error)) < 1


def test_a_long_sample_shows_no_bias():
    found = sampler([25, 87, 88]).solve(Aim(least_games=500_000), 0)
    assert max(misses(found, conformal.solve([F(25), F(87), F(88)], 16).places, STEEP)) < 1
    assert found.error < 3e-5


def test_the_standard_error_is_that_of_the_seeds():
    """The interval is not merely wide: less its room for rare events, it is the stated number of standard errors."""
    found = [sampler([25, 87, 88]).solve(ONE_BATCH, seed) for seed in range(200)]
    scatter = np.std([np.array(each.places, float) for each in found], axis=0).max()
    typical = math.sqrt(weights.stored()[3].covariance[0, 0])
    room = Interval(9, typical, 1).half_width(0, sampled.BATCH)
    normal_part = np.mean([float(each.error) for each in found]) - room
    assert normal_part / scatter == pytest.approx(stats.norm.isf(0.001 / 18), rel=0.15)


@pytest.mark.parametrize("crumbs", [1, 2, 7])
def test_vanishing_stacks_leave_the_closed_form(crumbs):
    stacks = [25, 87, 88]
    found = sampler([*stacks, *(F(crumb + 1, 10**12) for crumb in range(crumbs))]).solve(Aim(least_games=8000), 0)
    true = np.array(conformal.solve([F(stack) for stack in stacks], 16).places, float)
    assert np.abs(np.array(found.places, float)[:3, :3] - true).max() <= found.error
    assert np.abs(np.array(found.worth.values[:3], float) - true @ STEEP[:3]).max() <= found.worth.error


def five_player_limit(stacks, scales):
    """The walk's places extrapolated to small bets, and how far they move when the coarsest walk is left out."""
    walks = np.array([markov.solve([scale * stack for stack in stacks], 8).places for scale in scales], float)
    # The edges' exponent is π over the angle between two faces.
    powers = np.array([0, 2, np.pi / np.arccos(1 / 4), 4, 3])

    def extrapolated(first):
        terms = np.array(scales[first:], float)[:, None] ** -powers[: len(scales) - first]
        return np.linalg.solve(terms, walks[first:].reshape(len(terms), -1))[0].reshape(5, 5)

    return extrapolated(0), np.abs(extrapolated(0) - extrapolated(1)).max()


@pytest.mark.parametrize(
    ("stacks", "scales", "count"),
    [
        ((1, 1, 1, 1, 2), (3, 4, 5, 6), 30_000),
        pytest.param((1, 1, 1, 1, 2), (6, 8, 10, 13), 4_000_000, marks=pytest.mark.slow),
        pytest.param((1, 1, 2, 2, 4), (4, 5, 6, 8), 4_000_000, marks=pytest.mark.slow),
        pytest.param((1, 1, 1, 1, 9), (3, 4, 5, 6), 1_000_000, marks=pytest.mark.slow),
        pytest.param((1, 3, 3, 3, 3), (3, 4, 5, 6), 1_000_000, marks=pytest.mark.slow),
    ],
)
def test_the_interval_covers_the_extrapolated_five_player_walk(stacks, scales, count):
    limit, doubt = five_player_limit(stacks, scales)
    found = sampler(stacks).solve(Aim(least_games=count), 0)
    assert max(misses(found, limit, STEEP, doubt)) < 1
    assert doubt < found.error


def test_six_players_match_the_walk():
    found = sampler([1, 1, 1, 1, 2, 3]).solve(Aim(F(2, 1000)), 0)
    # The walk with 36 chips is still about 6e-4 from the limit.
    walk = markov.solve([4, 4, 4, 4, 8, 12], 4)
    assert np.abs(np.subtract(found.places, walk.places)).max() < found.error + 6e-4


@pytest.mark.slow
@pytest.mark.parametrize("stacks", [range(1, 10), [10**4, 1, 2, 3, 4, 5, 6], [1, 300, 300, 600, 900, 2000]])
def test_the_controls_leave_the_plain_counts_where_they_were(stacks):
    random = np.random.default_rng(1)
    counts = np.zeros((len(stacks), len(stacks)))
    for _ in range(200):
        orders = games.orders(list(games.stages(tiled(list(stacks), 8192), random)), random)
        np.add.at(counts, (orders[:, ::-1], np.arange(len(stacks))), 1)
    found = sampler(stacks).solve(Aim(F(5, 10_000)), 0)
    plain = counts / counts.sum(axis=0)
    allowed = 4.5 * np.sqrt(plain * (1 - plain) / counts.sum(axis=0)) + float(found.error)
    assert (np.abs(np.array(found.places, float) - plain) <= allowed).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stacks", "prizes"),
    [
        (range(1, 10), STEEP),
        ([1, 2, 3, 4, 10**5], STEEP),
        ([1, 10**3, 10**6, 10**9, 10**12], STEEP),
        ([1, 1, 1000, 1000, 1000, 1000], [1, 1, 1, 1, 0, 0]),
        ([1, 30, 900, 900, 900, 900, 900], [1, 1, 1, 1, 1, 1, 0]),
    ],
)
def test_a_single_batch_covers_a_long_sample_for_every_seed(stacks, prizes):
    long = sampler(stacks, prizes).solve(Aim(least_games=1_000_000), seed=1000)
    for seed in range(300):
        found = sampler(stacks, prizes).solve(ONE_BATCH, seed)
        assert np.abs(np.subtract(found.places, long.places)).max() <= found.error
        assert np.abs(np.subtract(found.worth.values, long.worth.values)).max() <= found.worth.error


@pytest.mark.parametrize("stacks", [(25, 87, 88), (88, 1, 10**6), (3, 1, 4, 2)])
def test_counted_orders_are_within_the_error(stacks):
    found = sampler(stacks, orders=True).solve(Aim(F(1, 100)), 0)
    true = elements.solve([F(stack) for stack in stacks])
    assert max(abs(found.orders[order] - chance) for order, chance in true.orders.items()) <= found.error <= F(1, 100)


@pytest.mark.parametrize("stacks", [range(1, 11), [1, 10**7, 10**7], [10**6, 1, 1, 2, 2, 10**6, 3], [5] * 6])
def test_sampled_chances_keep_what_is_known_of_them(stacks):
    stacks = list(stacks)
    found = sampler(stacks).solve(ONE_BATCH, 0)
    assert [row[0] for row in found.places] == [F(stack, sum(stacks)) for stack in stacks]
    assert np.min(found.places) >= 0
    assert set(np.sum(found.places, axis=1)) == {1}
    assert np.sum(found.places, axis=0).astype(float) == pytest.approx(1, abs=1e-14)
    assert float(sum(found.worth.values)) == pytest.approx(sum(STEEP[: len(stacks)]), rel=1e-14)
    twins = [stacks.index(stack) for stack in stacks]
    assert found.places == [found.places[twin] for twin in twins]
    assert found.worth.values == [found.worth.values[twin] for twin in twins]


def test_a_negative_chance_is_raised_by_a_swap():
    places = [[F(share, 100) for share in row] for row in ([90, 11, -1], [6, 50, 44], [4, 39, 57])]
    assert np.multiply(tidying.without_negatives(places), 100).tolist() == [[90, 10, 0], [6, 50, 44], [4, 40, 56]]


@pytest.mark.parametrize(
    ("worths", "kept", "moved"),
    [
        ([9, 7, 3, 1], [9, 7, 3, 1], 0),
        ([9, 9, 5, -3], [8, 8, 4, 0], 1),
        ([13, 4, 2, 1], [10, 5, 3, 2], 1),
        ([10, 10, 9, 1, -10], [7, 7, 6, 0, 0], 3),
    ],
)
def test_a_worth_beyond_the_prizes_is_cut_back_and_the_others_share_the_change(worths, kept, moved):
    prizes = [F(prize) for prize in (10, 10, 0, 0, 0)]
    assert tidying.within_prizes([F(worth) for worth in worths], prizes[: len(worths)]) == (kept, moved)


def test_the_worths_of_crumbs_and_of_leaders_stay_within_the_prizes():
    stacks = [1, 2, 10**6, 10**6, 10**6, 2 * 10**6]
    prizes = [25, 25, 25, 25, 0, 0]
    for seed in range(3):
        alone = sampler(stacks, prizes).solve(ONE_BATCH, seed).worth.values
        in_bulk, _ = sampled.worths(np.array([stacks], float), np.array(prizes, float), batches=1, seed=seed)
        for values in (alone, in_bulk[0]):
            assert 0 <= min(values) <= max(values) <= 25
            assert float(sum(values)) == pytest.approx(100, abs=1e-12)
            assert values[2] == values[3] == values[4]


def test_a_sample_depends_on_the_seed_and_not_on_the_cores_or_the_seats(monkeypatch):
    aim = Aim(least_games=20_000)
    first, other = (sampler([1, 2, 3, 4, 5]).solve(aim, seed) for seed in (5, 6))
    for cores in (1, 3):
        monkeypatch.setattr("os.cpu_count", lambda cores=cores: cores)
        assert sampler([1, 2, 3, 4, 5]).solve(aim, 5) == first != other
    assert sampler([5, 4, 3, 2, 1]).solve(aim, 5).places == first.places[::-1]


def test_a_sample_that_falls_short_of_its_aim_is_topped_up(monkeypatch):
    monkeypatch.setattr(Interval, "games_for", lambda *arguments: 1)
    assert F(1, 1000) < sampler([1, 2, 3, 4, 5]).solve(Aim(F(2, 1000)), 0).error <= F(2, 1000)


def test_worths_of_many_tables_cover_the_elements_and_depend_on_no_other_table():
    tables = np.array([[1.0, 2, 3, 4], [1, 1, 1, 7], [2, 2, 3, 3]])
    prizes = np.array([50.0, 30, 15, 5])
    values, errors = sampled.worths(tables, prizes, batches=3, seed=0)
    for table, found, error in zip(tables, values, errors, strict=True):
        true = np.array(elements.solve([F(stack) for stack in table]).places, float) @ prizes
        assert np.abs(found - true).max() <= error < 0.01
    assert values[1, 0] == values[1, 1] == values[1, 2]
    assert (sampled.worths(tables[2:], prizes, batches=3, seed=0)[0] == values[2]).all()


def test_the_stored_weights_are_as_good_as_fresh_ones():
    fresh = weights.fitted(most_players=4, rounds=4)
    for players, fit in fresh.items():
        assert weights.stored()[players].covariance == pytest.approx(fit.covariance, rel=0.3, abs=1e-6)


@pytest.mark.slow
def test_the_stored_weights_are_those_that_the_fit_gives():
    for players, fit in weights.fitted().items():
        assert weights.stored()[players].covariance == pytest.approx(fit.covariance, rel=0.05, abs=1e-6)
