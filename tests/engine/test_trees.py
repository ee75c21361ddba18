"""Values in trees with raises and calls: exact ones equal the reference's, and sampled ones cover them."""

from fractions import Fraction

import numpy as np
import pytest

from icmref import InputError, engine, reference
from icmref.model.pushfold import NO_HAND
from tests.strategies import CARDS
from tests.trees import random_tree


def assert_equal_to_the_reference(spot, hand):
    found, true = engine.push_fold(spot, [hand]), reference.push_fold(spot, [hand])
    assert found.accuracy != "sampled"
    assert [vars(leaf) | {"equities": 0} for leaf in found.leaves] == [
        vars(leaf) | {"equities": 0} for leaf in true.leaves
    ]
    ours, exact = found.hands[hand], true.hands[hand]
    if exact is None:  # The hand cannot occur here. test_many_more_trees shows that most can.
        assert ours is None
        return
    assert ours.chances == pytest.approx(exact.chances, abs=1e-14)
    assert list(ours.actions) == list(exact.actions)
    assert max(abs(Fraction(ours.actions[name]) - value) for name, value in exact.actions.items()) <= found.error < 1e-6


def can_occur(spot, hand):
    """Whether the hand can be dealt beside the ranges of those who have acted."""
    try:
        return reference.push_fold(spot, [hand]).hands[hand] is not None
    except InputError as error:
        if str(error) != NO_HAND:
            raise
        return False


SHAPES = {
    "heads-up": ({"seats": 2, "cards": 11}, 8),
    "three seats": ({"seats": 3, "cards": 11}, 12),
    "full removal": ({"seats": 3, "cards": 11, "card_removal": "full"}, 6),
    "three of four enter": ({"seats": 4, "cards": 11, "max_all_in": 3}, 8),
}


@pytest.mark.parametrize(
    ("shape", "seed"), [(name, seed) for name, (_, count) in SHAPES.items() for seed in range(count)]
)
def test_exact_values_equal_the_references_in_a_small_deck(shape, seed):
    assert_equal_to_the_reference(*random_tree(seed, **SHAPES[shape][0]))


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_many_more_trees(shape):
    compared = 0
    for seed in range(100, 250):
        spot, hand = random_tree(seed, **SHAPES[shape][0])
        if can_occur(spot, hand):
            assert_equal_to_the_reference(spot, hand)
            compared += 1
    assert compared > 110


def test_values_from_the_card_tables_equal_the_references():
    spot = {
        "stacks": [2000, 450, 1700],
        "blinds": [50, 100],
        "ante": 10,
        "payouts": [50, 30, 20],
        "bounties": [5, 20, 10],
        "decision": "SB vs BTN:300",
        "ranges": {
            "BTN": {300: "AKs"},
            "SB vs BTN:300": "AQs",
            "BB vs BTN:300 SB": {"call": "AKs@60", "push": "AKs@30"},
            "BB vs BTN:300": {"call": "AKs"},
            "other": {"call": "AKs@70"},
        },
    }
    true = reference.push_fold(spot, ["AQs"]).hands["AQs"]
    found = engine.push_fold(spot)
    assert found.hands["AQs"].chances == pytest.approx(true.chances, rel=1e-12, abs=0)
    assert found.hands["AQs"].actions == pytest.approx(true.actions, abs=found.error, rel=0)


RE_SHOVE = {
    "stacks": [4200, 1500, 2600],
    "blinds": [50, 100],
    "ante": 10,
    "payouts": [65, 35],
    "card_removal": "full",
    "ranges": {
        "BTN": {200: "66+,A2s+,K5s+,Q8s+,J8s+,T8s+,98s,A7o+,KTo+,QTo+,JTo", "push": "22-55,A2o-A6o"},
        "SB vs BTN:200": "55+,A7s+,KTs+,QJs,ATo+,KQo",
        "BB vs BTN:200": {"push": "77+,ATs+,AJo+", "call": "22-66,A2s-A9s,K9s+,QTs+,JTs,KJo+"},
        "BB vs BTN:200 SB": "QQ+,AKs",
        "BTN vs BTN:200 SB": "77+,ATs+,AJo+",
        "BTN vs BTN:200 BB": "TT+,AQs+,AKo",
        "BTN vs BTN:200 SB BB": "KK+",
        "other": "none",
    },
}


@pytest.mark.parametrize(
    ("decision", "hand", "values"),
    [
        ("SB vs BTN:200", "AJo", {"fold": 20.690, "push": 21.300}),
        ("SB vs BTN:200", "76s", {"fold": 20.719, "push": 20.425}),
        ("BTN", "AA", {"fold": 44.901, "200": 47.079, "push": 45.989}),
        ("BB vs BTN:200", "KQs", {"fold": 33.380, "call": 34.483, "push": 33.494}),
    ],
)
def test_a_re_shove_with_wide_ranges(decision, hand, values):
    # The figures are from an independent sample of six million deals, with standard errors of at most 0.005.
    found = engine.push_fold(RE_SHOVE | {"decision": decision}, [hand])
    assert found.hands[hand].actions == pytest.approx(values, abs=3 * 0.005)


def dead_but(deck):
    return "".join(card for card in CARDS if card not in deck.split())


# In a full deck one deal of the others serves every hand. In a small one it leaves too little room, so the decider's
# hand is dealt first.
SAMPLED = {
    "four-way, full deck": {
        "stacks": [900, 400, 1500, 1100],
        "payouts": [50, 30, 20],
        "bounties": [5, 20, 10, 0],
        "decision": "BB vs CO:300 BTN SB:400",
        "ranges": {
            "CO": {300: "AsAh,7c6c@50"},
            "BTN vs CO:300": "KsKh,AsKd",
            "SB vs CO:300 BTN": {"call": "8d7d"},
            "BB vs CO:300 BTN SB:400": {"call": "QcJc", "push": "none"},
            "other": {"call": "AsAh,8d7d@50"},
        },
    },
    "five-way, full deck": {
        "stacks": [250, 500, 750, 1000, 1250],
        "max_all_in": 5,
        "decision": "BB vs HJ CO BTN SB",
        "ranges": {"HJ": "AsKh", "call": "AdKc,5c5h", "BTN vs HJ CO": "8d7d", "overcall": "9s9h"},
    },
    "four-way, small deck": {
        "stacks": [900, 400, 1500, 1100],
        "payouts": [50, 30, 20],
        "dead": dead_but("As Ah Ad Ks Kh Kd Qs Qc Jc Jh Ts 9s 8h 2c"),
        "decision": "BTN vs CO:300",
        "ranges": {"CO": {300: "AsAh,AdKd"}, "BTN vs CO:300": "QcJc", "other": {"call": "AK,KK,AsAh@50"}},
    },
    "five-way, small deck": {
        "stacks": [1250, 500, 750, 250, 1000],
        "max_all_in": 5,
        "dead": dead_but("As Ah Ad Ks Kh Kd Qs Qc Jc Jh Ts Th 9s 8h 7d 2c"),
        "decision": "BB vs HJ CO BTN SB",
        "ranges": {"HJ": "AsKh,AhKs", "call": "AdKd,TT", "overcall": "9s8h,QsJh,7d2c@50,TT"},
    },
}
HAND = "QcJc"
SEEDS = 16


def sampled_spot(name):
    return {"blinds": [50, 100], **SAMPLED[name]}


@pytest.mark.parametrize("name", SAMPLED)
def test_sampled_values_are_unbiased_and_their_interval_is_as_wide_as_it_should_be(name):
    spot = sampled_spot(name)
    true = reference.push_fold(spot, [HAND]).hands[HAND].actions
    runs = [engine.push_fold(spot, [HAND], samples=4000, seed=seed) for seed in range(SEEDS)]
    assert {found.accuracy for found in runs} == {"sampled"}
    gaps = np.array([[found.hands[HAND].actions[action] - float(true[action]) for action in true] for found in runs])
    errors = np.array([found.error for found in runs])
    scatter = gaps.std(axis=0, ddof=1)
    # An interval misses once in a thousand runs. A few runs cannot count that, but they can measure the scatter, of
    # which that rate takes 3.3 or more. The bounds allow for the noise in the scatter, and for endings never met.
    assert (np.abs(gaps).max(axis=1) > errors).sum() <= 1
    assert 2.5 < errors.mean() / scatter.max() < 9
    assert (np.abs(gaps.mean(axis=0)) <= 4 * scatter / np.sqrt(SEEDS) + 1e-9).all()


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLED)
def test_sampled_intervals_miss_about_once_in_a_thousand_runs(name):
    spot = sampled_spot(name)
    true = reference.push_fold(spot, [HAND]).hands[HAND].actions
    runs = (engine.push_fold(spot, [HAND], samples=4000, seed=seed) for seed in range(1000))
    misses = sum(found.hands[HAND].actions != pytest.approx(true, abs=found.error, rel=0) for found in runs)
    assert misses <= 5  # At the stated rate, more happen less than once in a thousand times.


@pytest.mark.parametrize("name", ["four-way, full deck", "four-way, small deck"])
def test_a_seed_gives_the_same_values_on_any_number_of_cores(name, monkeypatch):
    def on(cores, seed):
        monkeypatch.setattr("icmref.support.jobs.cores", lambda: cores)
        found = engine.push_fold(sampled_spot(name), [HAND], samples=20_000, seed=seed)
        return found.hands[HAND].actions, list(found.hands[HAND].chances), found.error

    assert on(1, seed=7) == on(2, seed=7) == on(5, seed=7) != on(2, seed=8)


@pytest.mark.parametrize("seed", range(4))
def test_sampled_values_cover_the_references_in_random_trees(seed):
    spot, hand = random_tree(seed, seats=4, cards=13)
    found, true = engine.push_fold(spot, [hand], samples=20_000), reference.push_fold(spot, [hand])
    assert found.hands[hand].actions == pytest.approx(true.hands[hand].actions, abs=found.error, rel=0)
