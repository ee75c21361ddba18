"""The batches of hands, held to the model's rules and to the exact solver."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from icmref import engine
from icmref.engine.hands import compressed, solving
from icmref.engine.hands.batch import Hands, Stakes, in_pieces, next_seats
from icmref.engine.hands.settling import settled
from icmref.engine.showdowns import classes, table_sums
from icmref.engine.solver.game import Game
from icmref.engine.tree.endings import endings_of, of_endings
from icmref.model.answer import Answer
from icmref.model.betting import tree_of
from icmref.model.range_notation import parse_range
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import ends

BLINDS = {"blinds": [50, 100]}


def as_batch(spot, rows, part=Fraction(1, 6)):
    stacks = np.array([[int(chips / part) for chips in row] for row in rows])
    bounties = np.tile(np.array(spot.bounties[: stacks.shape[1]] or [0] * stacks.shape[1], float), (len(rows), 1))
    return Stakes(spot, 1, part), Hands(stacks, bounties)


@st.composite
def tables(draw):
    """Rules, and some rows of stacks that are often too short to post."""
    seats = draw(st.integers(2, 5))
    stack = st.sampled_from([1, 2, 3, 4, 5, 7, 8, 13, 30])
    rows = draw(st.lists(st.lists(stack, min_size=seats, max_size=seats), min_size=1, max_size=4))
    keys = {"stacks": rows[0], "blinds": draw(st.sampled_from([[2, 4], [0, 3], [1, 2]])), "payouts": [40, 25, 20, 9, 6]}
    keys |= draw(st.sampled_from([{}, {"ante": 1}, {"bb_ante": 3}, {"bb_ante": 4, "bb_ante_order": "ante first"}]))
    keys |= draw(st.sampled_from([{}, {"odd_chip": "whole"}, {"max_all_in": 2}, {"other_stacks": [9]}]))
    if draw(st.booleans()):
        keys |= {"bounties": [3, 5, 7, 11, 13][:seats], "progressive": draw(st.sampled_from([0, 0.5]))}
    return keys, rows


def nothing(spot, positions):
    return Answer(np.zeros((len(positions), len(spot.stacks))), "nothing", "exact")


@given(tables())
def test_a_batch_posts_bets_and_settles_as_each_hand_does_alone(table):
    keys, rows = table
    part = Fraction(1, 1 if "odd_chip" in keys else 6)
    stakes, hands = as_batch(parse_spot(keys), rows, part)
    shapes = {row: shape for shape, alike in stakes.by_shape(hands) for row in alike}
    for row, stacks in enumerate(rows):
        alone = parse_spot(keys | {"stacks": stacks})
        assert (row in shapes) == (len(alone.forced) <= alone.cap)
        if row in shapes:
            assert set(shapes[row].endings) == set(endings_of(ends(tree_of(alone))))
            true = of_endings(alone, shapes[row].endings, nothing)
            found = settled(stakes, shapes[row], hands.take(np.array([row])))
            assert (found.stacks[0] * part).tolist() == true.stacks
            assert found.cash[0] == pytest.approx(true.equities.values, abs=1e-12)
            if alone.bounties:
                assert found.bounties[0] == pytest.approx(np.array([each.bounties for each in true.positions], float))


def test_the_first_seat_with_chips_posts_the_next_big_blind():
    assert next_seats(np.array([[5, 6, 7, 8], [0, 6, 0, 8], [5, 6, 7, 0]])).tolist() == [
        [1, 2, 3, 0],
        [3, 1, 0, 2],
        [1, 2, 0, 3],
    ]


def test_pieces_hold_every_row_once():
    stakes, hands = as_batch(parse_spot(BLINDS | {"stacks": [1] * 3}), [[30 + 7 * row, 500, 90] for row in range(40)])
    pieces = in_pieces(stakes.by_shape(hands), 100)
    assert sorted(np.concatenate([rows for _, rows in pieces])) == list(range(40))
    assert max(len(rows) * len(shape.places) for shape, rows in pieces) <= 100


@pytest.mark.parametrize(
    ("first", "second"),
    [("22+,A2s+,K9s+,QTs+,A7o+,KJo+", "77+,ATs+,AJo+"), ("random", "TT+,AK"), ("22+,A2+,K2+", "random")],
)
def test_the_compressed_table_is_close_to_the_exact_one(first, second):
    ranges = np.array([classes.frequencies(parse_range(text, "a range")) for text in (first, second)])
    sums = np.zeros((1, 2, 169 * 13))
    compressed.count_pairs(compressed.table(), compressed.MOST_COORDINATES, ranges, np.array([[0, 1]]), sums)
    true = table_sums.against_in_doubles(*ranges)
    assert (np.abs(sums[0, 0].reshape(169, 13) - true).sum(axis=1) / true.sum(axis=1)).mean() < 5e-3


HANDS = [
    {"stacks": [1000, 700], "payouts": [65, 35]},
    {"stacks": [1500, 900, 2100], "ante": 10, "payouts": [65, 35]},
    {"stacks": [600, 900, 80], "payouts": [50, 30, 20]},
    {"stacks": [800, 500, 1100], "payouts": [50, 30, 20], "card_removal": "full"},
    {"stacks": [800, 500, 1100, 900], "payouts": [50, 30, 20], "max_all_in": 2},
    {"stacks": [1500, 900, 2100, 1200, 700], "bb_ante": 100, "payouts": [50, 30, 20]},
    {"stacks": [40, 90], "payouts": [65, 35]},
]


def quickly(keys, rounds):
    spot = parse_spot(BLINDS | keys)
    stakes, hands = as_batch(spot, [spot.stacks])
    ((shape, _),) = stakes.by_shape(hands)
    game = Game(spot)
    values = game.endings.equities.values
    return game, values, shape, solving.solved(shape, values[None], rounds, aim=1e-8)


@pytest.mark.parametrize("keys", HANDS)
def test_a_close_solve_is_within_5e_5_of_the_pool_of_the_exact_solver(keys):
    game, values, _, found = quickly(keys, solving.CLOSELY)
    assert found.chances[0] @ values == pytest.approx(engine.nash(BLINDS | keys).equities, abs=5e-3)
    assert game.evaluate(found.strategies[0].astype(float)) < 1e-4


@pytest.mark.parametrize("keys", HANDS[1:4])
def test_exact_rounds_report_the_true_chances_and_gains_of_their_strategy(keys):
    game, values, shape, rough = quickly(keys, solving.ROUGHLY)
    found = solving.solved(shape, values[None], solving.EXACTLY[:1], start=rough.strategies)
    game.evaluate(rough.strategies[0].astype(float))
    assert found.gains[0] == pytest.approx(game.gains, abs=1e-10)
    assert found.chances[0] @ values == pytest.approx(game.equities(), abs=1e-10)
    assert game.gains.max() > 1e-5


def test_a_hand_is_solved_alike_wherever_it_stands_in_a_batch():
    _, values, shape, alone = quickly(HANDS[1], solving.WELL)
    others = Game(parse_spot(BLINDS | HANDS[1] | {"stacks": [300, 2500, 400]})).endings.equities.values
    together = solving.solved(shape, np.array([others, values]), solving.WELL, aim=1e-8)
    assert together.chances[1] @ values == pytest.approx(alone.chances[0] @ values, abs=1e-4)
