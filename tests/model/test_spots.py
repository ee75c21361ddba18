"""The keys of a spot, their defaults and their limits, from docs/pushfold.md, docs/conventions.md and docs/input.md."""

import pickle
from dataclasses import replace
from fractions import Fraction as F

import pytest

from icmref.model.spot import Spot
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import Bet, Decision
from icmref.support.errors import InputError, UnsupportedError
from tests.model.spots import spot_of
from tests.strategies import CARDS

TWO = [1000, 700]


def test_by_default_there_are_no_antes_and_the_conventions_are_the_documented_ones():
    spot = spot_of(TWO)
    assert (spot.ante, spot.bb_ante, spot.progressive) == (0, 0, 0)
    assert (spot.card_removal, spot.odd_chip, spot.bb_ante_order) == ("active", "split", "blind first")
    assert spot.cap == 3


@pytest.mark.parametrize("nothing", [None, [], ()])
def test_null_or_an_empty_list_is_the_same_as_no_key(nothing):
    assert spot_of(TWO, payouts=nothing, other_stacks=nothing, bounties=nothing) == spot_of(TWO)


def test_the_pool_is_a_prize_for_each_player_at_any_table_and_all_the_bounties():
    spot = spot_of(TWO, other_stacks=[500], payouts=[50, 30, 15, 5], bounties=[1, 2, 4])
    assert (spot.players, spot.pool) == (3, 102)


def test_bounties_for_the_seats_alone_leave_the_other_tables_without():
    assert spot_of(TWO, other_stacks=[500, 400], bounties=[1, 2]).bounties == (1, 2, 0, 0)


@pytest.mark.parametrize("blinds", [(0, 200), (200, 200)])
def test_the_small_blind_may_be_anything_from_nothing_to_the_big_blind(blinds):
    assert spot_of(TWO, blinds=blinds).posted == blinds


def test_chips_need_be_whole_only_where_odd_chips_are():
    assert spot_of([10, 7], blinds=["0.5", 1]).posted == (F(1, 2), 1)
    with pytest.raises(InputError, match='odd_chip = "whole" needs whole numbers of chips'):
        spot_of([10, 7], blinds=["0.5", 1], odd_chip="whole")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"stacks": [1000]}, "a spot has 2 to 10 seats, not 1"),
        ({"stacks": [1000, 0]}, "stack 2 is zero"),
        ({"other_stacks": [5, 1, 0]}, "other stack 3 is zero"),
        ({"blinds": [200]}, "blinds must be the small blind and then the big blind"),
        ({"blinds": [200, 100]}, "blinds must be the small blind and then the big blind"),
        ({"blinds": [0, 0]}, "blinds must be the small blind and then the big blind"),
        ({"blinds": [100, 200, 400]}, "blinds must be the small blind and then the big blind"),
        ({"blinds": None}, '"blinds" is missing'),
        ({"ante": 25, "bb_ante": 200}, "give ante or bb_ante, not both"),
        ({"payouts": [0, 0, 50]}, "no place pays anything"),
        ({"payouts": 0}, "the payouts must be a list"),
        ({"bounties": [1, 2, 3]}, "there are 3 bounties for 2 players"),
        ({"odd_chip": "round"}, 'odd_chip must be "split" or "whole"'),
        ({"max_all_in": 1}, "max_all_in must be a whole number from 2 to 10"),
        ({"ranges": "AA"}, "ranges must map decisions to ranges"),
        ({"locks": "AA"}, "locks must map decisions to ranges"),
        ({"ranges": {"SB": "AA", "sb": "KK"}}, 'the range for "sb" is given twice'),
        ({"locks": {"SB": "AZ"}}, 'the lock for "SB": unknown token'),
        ({"antes": 25}, 'unknown key "antes"; the keys are stacks, blinds, ante,'),
    ],
)
def test_an_invalid_spot_is_bad_input(keys, message):
    with pytest.raises(InputError, match=message) as refusal:
        parse_spot({"stacks": TWO, "blinds": [100, 200]} | keys)
    assert refusal.type is InputError


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"stacks": [1000] * 11}, "a spot has 2 to 10 seats, not 11"),
        ({"version": 2, "straddle": 400}, "it is not in format version 1"),
    ],
)
def test_a_valid_spot_past_a_limit_is_unsupported(keys, message):
    with pytest.raises(UnsupportedError, match=message):
        parse_spot({"stacks": TWO, "blinds": [100, 200]} | keys)


def test_a_higher_cap_is_taken_where_there_are_too_few_seats_to_meet_it():
    assert spot_of([1000] * 3, max_all_in=10).max_all_in == 10


def test_the_limit_on_players_counts_every_table(monkeypatch):
    monkeypatch.setattr("icmref.model.spot_keys.MAX_PLAYERS", 4)
    assert spot_of(TWO, other_stacks=[1, 1]).players == 4
    with pytest.raises(UnsupportedError, match="more than 4 players"):
        spot_of(TWO, other_stacks=[1, 1, 1])


@pytest.mark.parametrize("version", [1, "1", 1.0, None])
def test_a_spot_in_version_1_may_say_so(version):
    assert spot_of(TWO, version=version) == spot_of(TWO)


def test_a_spot_is_a_mapping():
    with pytest.raises(InputError, match=r"expected an object with stacks, blinds$"):
        parse_spot([TWO, [100, 200]])


@pytest.mark.parametrize(("seats", "removal", "most"), [(2, "active", 43), (6, "active", 41), (6, "full", 35)])
def test_dead_cards_must_leave_a_board_and_two_cards_for_each_hand_that_counts(seats, removal, most):
    assert len(spot_of([1000] * seats, card_removal=removal, dead=CARDS[:most]).dead) == most
    with pytest.raises(InputError, match=f"{most + 1} dead cards leave too few"):
        spot_of([1000] * seats, card_removal=removal, dead=CARDS[: most + 1])


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"payouts": [65, 35], "model": "weitzman", "bounties": [1, 2], "progressive": "0.5"},
        {"model": "fgs", "depth": 0},
        {"model": "fgs", "depth": 3},
        {"dead": "As2c", "ante": 25, "odd_chip": "whole", "max_all_in": 2},
        {"decision": "BB vs SB", "ranges": {"SB": "AA", "call": "KK"}, "locks": {"open": "QQ"}},
    ],
)
def test_a_parsed_spot_parses_to_itself_and_keeps_its_names(keys):
    spot = replace(spot_of(TWO, **keys), names=("Ann", "Bo"))
    again = parse_spot(spot)
    assert (again, again.names) == (spot, ("Ann", "Bo"))


def test_a_spot_built_in_python_takes_the_same_forms_and_defaults_as_a_file():
    built = Spot(stacks=["25", 1000, 700], blinds=[100, 200], ante=25, dead="As")
    assert parse_spot(built) == spot_of([25, 1000, 700], ante=25, dead="As")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"ante": -1}, "ante is negative"),
        ({"dead": [51, "Kd"]}, "must be cards as text"),
        ({"dead": (-1,)}, "numbers from 0 to 51"),
        ({"dead": (52,)}, "numbers from 0 to 51"),
        ({"model": "icm"}, "the model icm needs payouts"),
        ({"decision": Decision(2)}, "numbered from 0 to 1"),
        ({"decision": Decision(1, (Bet(-1),))}, "numbered from 0 to 1"),
        ({"ranges": {Decision(7): "AA"}}, "numbered from 0 to 1"),
    ],
)
def test_a_spot_built_in_python_is_checked_too(keys, message):
    with pytest.raises(InputError, match=message):
        parse_spot(Spot(stacks=TWO, blinds=[100, 200], **keys))


def test_a_spot_built_in_python_starts_at_the_first_seat():
    assert Spot(stacks=TWO, blinds=[100, 200]).decision == Decision(0)


@pytest.mark.parametrize(
    "keys", [{"model": "fgs"}, {"model": "fgs", "depth": 0}, {"model": "icm", "payouts": [5]}, {"dead": None}, {}]
)
def test_a_field_that_is_left_out_or_given_means_what_the_key_does(keys):
    built = Spot(stacks=TWO, blinds=[100, 200], **keys)
    assert parse_spot(built) == parse_spot(pickle.loads(pickle.dumps(built))) == spot_of(TWO, **keys)


def test_another_model_put_into_a_spot_has_its_own_default_depth():
    assert parse_spot(replace(spot_of(TWO), model="fgs")).depth == 1
    assert parse_spot(replace(spot_of(TWO), depth=0)) == spot_of(TWO)


@pytest.mark.parametrize("version", [0, "", False])
def test_a_version_that_is_falsy_is_not_the_first(version):
    with pytest.raises(InputError, match="not in format version 1"):
        spot_of(TWO, version=version)
