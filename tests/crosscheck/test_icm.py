"""The engine against the reference, on fresh tables and on transformed golden ones."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from icmref import engine, reference
from icmref.conformance import golden
from icmref.engine import arrays
from icmref.engine.equities import clock_integral, compiled_subsets, crowd, equity, numpy_subsets, places
from tests import strategies

GOLDEN = [
    case for case in golden.load() if case["op"] == "icm" and "result" in case and "bounties" not in case["flags"]
]
PROMISE = 1e-12
fewer = settings(max_examples=max(1, settings().max_examples // 5))


def assert_close(found, true, tolerance=PROMISE):
    np.testing.assert_allclose(found, [float(Fraction(value)) for value in true], rtol=tolerance, atol=0)


def assert_honest(answer, true):
    """The stated errors cover the true ones."""
    for value, exact in zip(answer.values.ravel().tolist(), map(Fraction, np.ravel(true)), strict=True):
        assert abs(Fraction(value) - exact) <= answer.error
        assert answer.relative_error is None or abs(Fraction(value) - exact) <= answer.relative_error * exact


@given(strategies.stacks(), strategies.payouts(), st.sampled_from(["busted", "paid"]))
def test_small_fields(stacks, payouts, convention):
    true = reference.icm(stacks, payouts, zero_stacks=convention)
    assert_close(engine.icm(stacks, payouts, zero_stacks=convention), true)
    for compiled in (True, False):
        assert_honest(equity.answer(arrays.spots(stacks), arrays.vector(payouts, "payout"), convention, compiled), true)


@given(strategies.stacks(2, busts=False), strategies.payouts())
@pytest.mark.parametrize("work", [0, clock_integral.MAX_PASSES_WORK], ids=["modes", "passes"])
def test_the_clock_integral_on_fields_that_the_reference_does_in_full(work, stacks, payouts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clock_integral, "MAX_PASSES_WORK", work)
        found = clock_integral.equities(np.array(stacks, float), arrays.padded(np.array(payouts, float), len(stacks)))
    assert_close(found, reference.icm(stacks, payouts))


WIDE = clock_integral.MAX_PASSES_PLAYERS
SWITCHES = [
    (compiled_subsets.MAX_PLAYERS, compiled_subsets.MAX_PLAYERS, "subsets"),
    (compiled_subsets.MAX_PLAYERS + 1, compiled_subsets.MAX_PLAYERS, "passes"),
    (256, clock_integral.MAX_PASSES_WORK // 256, "passes"),
    (256, clock_integral.MAX_PASSES_WORK // 256 + 1, "modes"),
    (WIDE, 3, "passes"),
    (WIDE + 1, 3, "modes"),
    (crowd.CROWDED - 1, 300, "modes"),
    (crowd.CROWDED + 6, 300, "modes"),
    (1000, 999, "modes"),
]


@fewer
@given(st.data())
@pytest.mark.parametrize(("players", "paid", "method"), SWITCHES)
def test_both_sides_of_every_switch(players, paid, method, data):
    stacks, payouts = data.draw(strategies.few_sizes(players)), data.draw(strategies.structure(paid))
    answer, true = engine.icm_answer(stacks, payouts), reference.icm_digits(stacks, payouts).values
    assert answer.method == method
    assert_close(engine.icm(stacks, payouts), true)
    assert_honest(answer, true)


@pytest.mark.parametrize("players", [numpy_subsets.MAX_PLAYERS, numpy_subsets.MAX_PLAYERS + 1, 60])
@fewer
@given(data=st.data())
def test_places_on_both_sides_of_their_switch(players, data):
    stacks = data.draw(strategies.few_sizes(players)) + data.draw(st.lists(st.just(0), max_size=2))
    answer = places.answer(arrays.spots(stacks))
    assert answer.method == ("subsets" if players <= numpy_subsets.MAX_PLAYERS else "division")
    assert answer.error < PROMISE or answer.accuracy == "bounded"
    true = reference.finish_probabilities(stacks)
    assert_honest(answer, true)
    np.testing.assert_allclose(engine.finish_probabilities(stacks), np.array(true, float), atol=PROMISE, rtol=0)


@fewer
@given(st.sampled_from([5, 40, 600]).flatmap(strategies.few_sizes), strategies.payouts(40, falling=False))
def test_rising_prizes_stay_within_the_stated_error(stacks, payouts):
    assert_honest(engine.icm_answer(stacks, payouts), reference.icm_digits(stacks, payouts).values)


def test_a_thousand_players_in_crowded_sizes_with_busts():
    stacks, payouts = [7] * 600 + [0] * 3 + [100] * 397, [5] * 50 + [2] * 100 + [1] * 849
    assert_close(engine.icm(stacks, payouts), reference.icm_digits(stacks, payouts, 20).values)


@pytest.mark.parametrize("kind", strategies.HARD_FIELDS)
def test_pseudo_players_agree_with_the_passes_on_distinct_stacks(kind, monkeypatch):
    stacks, prizes = strategies.hard_field(kind, 1500), arrays.padded(1 / np.arange(1.0, 61), 1500)
    by_modes = clock_integral.equities(stacks, prizes)
    monkeypatch.setattr(clock_integral, "method", lambda players, places: "passes")
    monkeypatch.setattr(clock_integral, "_ONES", np.ones(1500))
    assert_close(by_modes, clock_integral.equities(stacks, prizes, fineness=2.0))


def assert_within_the_proven_bound(kind, players, data):
    stacks = strategies.hard_field(kind, players, data.draw(st.integers(0, 99)))
    payouts = data.draw(st.integers(1, min(players, 40 + players // 6)).flatmap(strategies.structure))
    proven = reference.icm_bounded(stacks, payouts)
    assert proven.relative_error < 1e-10
    assert_close(engine.icm(stacks, payouts), proven.values, proven.relative_error + PROMISE)


@fewer
@given(st.sampled_from(strategies.HARD_FIELDS), st.integers(12, 600), st.data())
def test_any_large_field_is_within_the_proven_bound(kind, players, data):
    assert_within_the_proven_bound(kind, players, data)


@pytest.mark.slow
@settings(max_examples=12)
@given(st.sampled_from(strategies.HARD_FIELDS), st.integers(1000, 10_000), st.data())
def test_thousands_of_players_are_within_the_proven_bound(kind, players, data):
    assert_within_the_proven_bound(kind, players, data)


@given(strategies.stacks(2, 5), strategies.payouts())
def test_bubble_factors(stacks, payouts):
    found, true = engine.bubble_factors(stacks, payouts), np.array(reference.bubble_factors(stacks, payouts), float)
    resolved = ~np.isnan(found)
    if max(stacks) <= 10 and 0 < payouts[0] <= 100 and payouts[:2] != [payouts[0]] * 2:
        assert (resolved == ~np.isnan(true)).all()
    np.testing.assert_allclose(found[resolved], true[resolved], rtol=1e-6, atol=1e-6)


def test_bubble_factors_of_an_ordinary_table_are_all_resolved():
    table = [40, 0, 25, 20, 10, 5], [40, 25, 15, 10, 6, 4]
    np.testing.assert_allclose(engine.bubble_factors(*table), np.array(reference.bubble_factors(*table), float), 1e-10)


def test_a_loser_who_keeps_one_chip_in_1e17_has_not_busted():
    table = [10**17 + 1, 10**17, 1], [50, 30, 20]
    assert engine.bubble_factors(*table)[0, 1] == pytest.approx(float(reference.bubble_factors(*table)[0][1]))


def test_the_estimate_covers_giants_above_a_crowd_with_steep_prizes():
    table = [115_090_406] * 6 + [6] * 600 + [8] * 520, [10**9] + [1] * 8
    assert_honest(engine.icm_answer(*table), reference.icm_digits(*table).values)


def table_of(case):
    return ([Fraction(value) for value in values] for values in (*case["input"].values(), case["result"]["equities"]))


@given(st.sampled_from(GOLDEN), st.integers(0, 999))
def test_permuting_a_golden_table_permutes_its_equities(case, seed):
    stacks, payouts, true = table_of(case)
    order = np.random.default_rng(seed).permutation(len(stacks))
    assert_close(engine.icm([stacks[seat] for seat in order], payouts), [true[seat] for seat in order])


@given(st.sampled_from(GOLDEN), *[st.fractions(Fraction(1, 10**6), 10**6, max_denominator=10**6)] * 2)
def test_scaling_a_golden_table_scales_with_the_prizes_alone(case, chip, money):
    stacks, payouts, true = table_of(case)
    found = engine.icm([stack * chip for stack in stacks], [prize * money for prize in payouts])
    assert_close(found, [value * money for value in true])


@given(st.sampled_from(GOLDEN), st.integers(0, 99))
def test_splitting_golden_prizes_splits_the_equities(case, pick):
    stacks, payouts, true = table_of(case)
    cap = payouts[pick % len(payouts)] * Fraction(2, 3)
    lower, upper = [min(prize, cap) for prize in payouts], [max(prize - cap, 0) for prize in payouts]
    assert_close(engine.icm(stacks, lower) + engine.icm(stacks, upper), true)


any_field = st.builds(
    strategies.hard_field,
    st.sampled_from(strategies.HARD_FIELDS),
    st.sampled_from([3, 9, 30, 200, 3000]),
    st.integers(0, 99),
)


@given(any_field, st.data())
def test_conservation_symmetry_and_monotonicity(stacks, data):
    payouts = data.draw(st.integers(1, len(stacks)).flatmap(strategies.structure))
    stacks[1] = stacks[2]
    values = engine.icm(stacks, payouts)
    assert values.sum() == pytest.approx(sum(payouts), rel=PROMISE)
    assert values[1] == pytest.approx(values[2], rel=2 * PROMISE)
    ranked = values[np.argsort(stacks)]
    assert (ranked[1:] >= ranked[:-1] * (1 - 2 * PROMISE)).all()
    stacks[0] *= 1.5
    change = engine.icm(stacks, payouts) / values - 1
    assert change[0] >= -2 * PROMISE
    assert (change[1:] <= 2 * PROMISE).all()
