"""Which range a decision takes, and what a strategy and a lock may be, from docs/pushfold.md and docs/nash.md."""

from fractions import Fraction as F

import pytest

from icmref.model.range_text import range_text
from icmref.model.strategy import free_decisions, has_a_free_decision, is_sampled, whole_game, with_strategy
from icmref.support.errors import InputError, UnsupportedError
from tests.model.spots import spot_of

HEADS_UP = {"stacks": [1000, 1000], "blinds": [100, 200]}
THREE = HEADS_UP | {"stacks": [1000] * 3}


def range_at(spot, name):
    return spot.range_for(spot.parse_decision(name))


def test_open_call_and_overcall_stand_in_for_facing_none_one_and_two():
    spot = spot_of([1000] * 3, ranges={"open": "22", "call": "33", "overcall": "44"})
    assert [range_text(range_at(spot, name)) for name in ("SB", "BB vs BTN", "BB vs BTN SB")] == ["22", "33", "44"]


def test_a_seat_that_posting_put_all_in_does_not_make_an_open_a_call():
    spot = spot_of([1000, 1000, 150], ranges={"open": "22", "call": "33"})
    assert range_text(range_at(spot, "BTN vs BB")) == "22"


def test_a_decisions_own_range_comes_before_its_stand_in_even_if_it_is_empty():
    spot = spot_of([1000] * 3, ranges={"open": "22", "SB": "none"})
    assert [range_text(range_at(spot, name)) for name in ("BTN", "SB")] == ["22", "none"]


@pytest.mark.parametrize("key", ["SB", "open"])
def test_a_lock_comes_before_any_range(key):
    spot = spot_of([1000, 1000], ranges={"SB": "22"}, locks={key: "none"})
    assert range_text(range_at(spot, "SB")) == "none"


def test_a_missing_range_is_named_with_its_stand_in():
    with pytest.raises(InputError, match='the range for "BB vs SB" is missing; add it, or a default range "call"'):
        range_at(spot_of([1000, 1000], ranges={"open": "22"}), "BB vs SB")


@pytest.mark.parametrize(
    ("locks", "free"), [({}, 6), ({"BTN": "AA"}, 5), ({"open": "AA"}, 4), ({"call": "AA", "overcall": "none"}, 2)]
)
def test_a_stand_in_locks_every_decision_of_its_kind(locks, free):
    assert free_decisions(whole_game(THREE | {"locks": locks})) == free


@pytest.mark.parametrize(
    ("locks", "refusal", "message"),
    [
        ({"BB": "AA"}, InputError, 'there is no decision "BB": that seat has nothing to call'),
        ({"overcall": "AA"}, InputError, 'there is no decision "overcall" in this hand'),
        ({"SB": "AsKs"}, UnsupportedError, 'the lock for "SB" tells suits apart'),
    ],
)
def test_a_lock_holds_whole_classes_at_a_decision_of_the_hand(locks, refusal, message):
    with pytest.raises(refusal, match=message):
        whole_game(HEADS_UP | {"locks": locks})


def test_a_whole_game_takes_no_dead_cards():
    with pytest.raises(UnsupportedError, match="takes no dead cards"):
        whole_game(HEADS_UP | {"dead": "As"})


@pytest.mark.parametrize(
    ("seats", "keys", "sampled"),
    [
        (3, {"card_removal": "full"}, False),
        (3, {"raises": [2]}, False),
        (4, {}, False),
        (4, {"raises": [2], "max_all_in": 3}, False),
        (4, {"card_removal": "full"}, True),
        (4, {"max_all_in": 4}, True),
        (4, {"raises": [2]}, True),
    ],
)
def test_a_whole_game_is_sampled_where_more_than_three_hands_count(seats, keys, sampled):
    assert is_sampled(whole_game(HEADS_UP | {"stacks": [1000] * seats} | keys)) == sampled


def test_a_strategy_gives_a_range_or_frequencies_and_a_hand_that_is_left_out_folds():
    spot = with_strategy(HEADS_UP, {"SB": "QQ+", "call": {"AA": 1, "KK": 0.25, "QQ": 0}})
    assert [range_text(range_at(spot, name)) for name in ("SB", "BB vs SB")] == ["QQ+", "AA,KK:0.25"]


def test_a_strategy_replaces_all_the_spots_ranges_and_none_keeps_them():
    keys = HEADS_UP | {"ranges": {"SB": "22", "BB vs SB": "33"}}
    assert range_text(range_at(with_strategy(keys, None), "BB vs SB")) == "33"
    with pytest.raises(InputError, match="is missing"):
        range_at(with_strategy(keys, {"SB": "AA"}), "BB vs SB")


@pytest.mark.parametrize(
    ("given", "read"), [("-1e-9", 0), ("1.000000001", 1), ("1/3", F(333_333_333_333_333_333, 10**18))]
)
def test_a_frequency_is_read_to_18_decimals_and_may_stray_by_a_billionth(given, read):
    spot = with_strategy(HEADS_UP, {"SB": {"AA": given}})
    assert range_at(spot, "SB").frequencies()["AA"] == read


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ({"SB": {"AA": "-1.01e-9"}}, 'the strategy for "SB", AA, is not a chance from 0 to 1'),
        ({"SB": {"AA": "1.00000000101"}}, "is not a chance from 0 to 1"),
        ({"SB": {"AK": 1}}, '"AK" is not one of the 169 hands'),
        ({"SB": "AsKs"}, 'the range for "SB" tells suits apart'),
        ("AA", "a strategy must map decisions to ranges"),
    ],
)
def test_a_bad_strategy_is_refused(strategy, message):
    with pytest.raises(InputError, match=message):
        with_strategy(HEADS_UP, strategy)


def test_the_spots_own_ranges_are_no_strategy_if_they_tell_suits_apart():
    with pytest.raises(UnsupportedError, match='the range for "open" tells suits apart'):
        with_strategy(HEADS_UP | {"ranges": {"open": "AsKs"}}, None)


def test_a_hand_without_a_decision_has_no_strategy():
    with pytest.raises(InputError, match="nobody has a decision in this hand"):
        with_strategy(HEADS_UP | {"stacks": [100, 200]}, {})


@pytest.mark.parametrize("repeated", ["AA:0.4999", "AA:0.5001"])
def test_a_strategy_may_repeat_a_lock_to_four_decimals_and_the_lock_holds(repeated):
    spot = with_strategy(HEADS_UP | {"locks": {"SB": "AA:0.5"}}, {"SB": repeated})
    assert range_text(range_at(spot, "SB")) == "AA:0.5"


@pytest.mark.parametrize("played", ["AA:0.49989", "AA:0.50011", "AA:0.5,22"])
def test_a_strategy_that_departs_from_a_lock_is_refused(played):
    with pytest.raises(InputError, match='the strategy for "SB" is not the range that it is locked to'):
        with_strategy(HEADS_UP | {"locks": {"open": "AA:0.5"}}, {"BB vs SB": "KK", "SB": played})


def test_a_strategys_stand_in_covers_only_what_is_not_locked():
    spot = with_strategy(THREE | {"locks": {"BTN": "AA"}}, {"open": "22"})
    assert [range_text(range_at(spot, name)) for name in ("BTN", "SB")] == ["AA", "22"]


def test_a_lock_that_tells_suits_apart_in_one_of_its_actions_is_refused():
    with pytest.raises(UnsupportedError, match="tells suits apart"):
        whole_game(HEADS_UP | {"locks": {"SB": {400: "KK", "push": "AsAh"}}})


@pytest.mark.parametrize(("locks", "is_free"), [({"SB": "AA"}, True), ({"SB": "AA", "BB vs SB": "KK"}, False)])
def test_one_decision_without_a_lock_leaves_something_to_solve(locks, is_free):
    assert has_a_free_decision(whole_game(HEADS_UP | {"locks": locks})) == is_free
