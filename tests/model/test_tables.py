"""From stacks and payouts to one prize for each place, worked by hand from docs/conventions.md and docs/deals.md."""

from fractions import Fraction as F

import pytest

from icmref.model.table import Table, check_matrix_size
from icmref.support.errors import InputError, UnsupportedError


@pytest.mark.parametrize(
    ("stacks", "payouts", "prizes", "pool"),
    [
        ([3, 2, 1], [50, 30, 20], (50, 30, 20), 100),
        ([3, 2], [50, 30, 20], (50, 30), 80),
        ([4, 3, 2, 1], [50, 30], (50, 30, 0, 0), 80),
        ([3, 2], [30, 50], (30, 50), 80),
    ],
)
def test_each_player_has_one_place_and_its_prize_is_taken_by_position(stacks, payouts, prizes, pool):
    table = Table.parse(stacks, payouts)
    assert (table.prizes, table.pool) == (prizes, pool)


def test_the_prize_of_a_player_who_has_just_busted_stays_in_the_pool():
    table = Table.parse([3, 0, 1], [50, 30, 20])
    assert (table.live, table.prizes, table.pool) == ((3, 1), (50, 30, 20), 100)


def test_the_prize_of_a_player_who_has_been_paid_leaves_the_pool():
    table = Table.parse([3, 0, 1], [50, 30, 20], "paid")
    assert (table.live, table.prizes, table.pool) == ((3, 1), (50, 30, 0), 80)


def test_bounties_join_the_first_prize_but_for_that_of_a_player_without_chips():
    table = Table.parse([3, 0, 1], [50, 30, 20], bounties=[5, 9, 2])
    assert table.bounties == (5, 0, 2)
    assert (table.payouts, table.prizes, table.pool) == ((50, 30, 20), (57, 30, 20), 107)


def test_bounties_alone_make_a_first_prize():
    assert Table((F(3), F(1)), (), bounties=(F(5), F(2))).prizes == (7, 0)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"zero_stacks": "out"}, 'zero_stacks must be "busted" or "paid"'),
        ({"bounties": [1, 2, 3]}, "there are 3 bounties for 2 players"),
        ({"progressive": "1.01"}, "progressive is a share from 0 to 1"),
    ],
)
def test_a_bad_table_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        Table.parse([3, 1], [50], **keys)


def test_the_place_matrix_takes_2000_players():
    check_matrix_size(2000)
    with pytest.raises(UnsupportedError, match="at most 2,000 players, not 2,001"):
        check_matrix_size(2001)


@pytest.mark.parametrize(
    ("stacks", "payouts", "convention", "note"),
    [
        ([3, 1, 0], [50, 30, 20], "busted", "takes the prize for last place"),
        ([3, 1, 0, 0], [50, 30, 20, 0], "busted", "share places 3 to 4"),
        ([3, 1, 0], [50, 30, 20], "paid", "paid already"),
        ([3, 1], [50, 30, 20], "busted", "more prizes than players"),
        ([3, 1], [50], "busted", "fewer prizes than players"),
        ([3, 1], [30, 50], "busted", "place 2 pays more than place 1"),
        ([3, 2, 1], [20, 30, 50], "busted", "place 2 pays more than place 1"),
    ],
)
def test_a_convention_is_noted_when_it_matters(stacks, payouts, convention, note):
    (only,) = Table.parse(stacks, payouts, convention).notes()
    assert note in only


def test_an_ordinary_table_has_no_notes():
    assert Table.parse([3, 2, 1], [50, 30, 20]).notes() == []


@pytest.mark.parametrize(("stacks", "payouts"), [([3, 1, 0], [50, 30, 0]), ([3, 1], [50, 30, 0]), ([3, 1], [50, 50])])
def test_a_convention_that_moves_no_money_is_not_noted(stacks, payouts):
    assert Table.parse(stacks, payouts).notes() == []


@pytest.mark.parametrize(
    ("keys", "paid"),
    [({}, "one in full"), ({"progressive": "0.25"}, "75% of one in cash"), ({"progressive": 1}, "0% of one in cash")],
)
def test_the_note_on_bounties_says_what_a_knockout_pays(keys, paid):
    (note,) = Table.parse([3, 1], [50, 30], bounties=[5, 0], **keys).notes()
    assert note.startswith(f"bounties are valued in proportion to chips, and a knockout pays {paid}")
