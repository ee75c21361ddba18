"""What a showdown may ask, from docs/pushfold.md."""

import pytest

from icmref.model.showdown import Matchup
from icmref.support.errors import InputError, UnsupportedError
from tests.strategies import CARDS


def test_a_matchup_keeps_its_ranges_in_order_with_the_board_and_the_dead_cards():
    matchup = Matchup.parse(["AA", "AKs"], "2c 2d 2h 2s 3c", "3d")
    assert [hands.combos for hands in matchup.ranges] == [6, 4]
    assert (matchup.board, matchup.dead) == ((0, 1, 2, 3, 4), (5,))


def test_a_showdown_takes_up_to_six_ranges():
    assert len(Matchup.parse(["random"] * 6, None, None).ranges) == 6
    with pytest.raises(UnsupportedError, match="a showdown takes 2 to 6 ranges"):
        Matchup.parse(["random"] * 7)


@pytest.mark.parametrize(
    ("ranges", "board", "dead", "message"),
    [
        ("AA KK", "", "", "the ranges must be a list, such as"),
        (["AA"], "", "", "a showdown takes 2 to 6 ranges"),
        (["AA", "KZ"], "", "", "range 2: unknown token"),
        (["AA", "none"], "", "", "range 2 is empty"),
        (["AA", "KK"], "2c 3c 4c 5c 6c 7c", "", "the board has 6 cards"),
        (["AA", "KK"], "2c", "2c", "2c is used twice: in the board and in the dead cards"),
        (["AA", "KsKh"], "Kh", "", "Kh is used twice: in the board and in range 2"),
        (["AsAh", "AsKs"], "", "", "As is used twice: in range 1 and in range 2"),
    ],
)
def test_an_invalid_matchup_is_bad_input(ranges, board, dead, message):
    with pytest.raises(InputError, match=message) as refusal:
        Matchup.parse(ranges, board, dead)
    assert refusal.type is InputError


def test_a_range_of_several_combos_may_share_a_card_with_the_board():
    assert Matchup.parse(["AsAh,AdAc", "KK"], "As").board == (51,)


@pytest.mark.parametrize(("players", "most"), [(2, 43), (6, 35)])
def test_dead_cards_must_leave_a_board_and_two_cards_a_player(players, most):
    assert len(Matchup.parse(["random"] * players, dead=CARDS[:most]).dead) == most
    with pytest.raises(InputError, match=f"{most + 1} dead cards leave too few for {players} hands"):
        Matchup.parse(["random"] * players, dead=CARDS[: most + 1])


def test_a_note_that_two_ranges_share_is_given_once():
    assert [note.split()[0] for note in Matchup.parse(["98s+", "76s+,98s+"]).notes()] == ["98s+", "76s+"]
