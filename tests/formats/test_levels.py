"""--levels and --every-hand, from the flags to the spot."""

import pickle
from fractions import Fraction

import pytest

from icmref.formats.documents import read_document
from icmref.formats.flags import SpotFlags, TableFlags
from icmref.formats.levels import read_levels
from icmref.formats.sheet import Sheet
from icmref.model.spot_keys import parse_spot
from icmref.support.errors import InputError

FILE = {"stacks": [900, 800], "blinds": [50, 100], "model": "fgs", "levels": [[100, 200, 25]], "every_hand": True}


@pytest.mark.parametrize(
    "text",
    [
        "200/400/50,600/1200/150",
        "200/400/50, 600/1200/150,",
        "200 / 400 / 50  600/1200/150",
        "200/400/50; 600/1,200/150",
        "200/400/50 600/1,200/150",
        "200,400,50;600,1200,150",
        "200-400-50,600-1.2k-150",
        "200/400 (50), 600/1200 (ante 150)",
        "200/400+50, 600/1200 Ante 150",
        "[[200, 400, 50], [600, 1200, 150]]",
    ],
)
def test_levels_are_read_as_people_write_them(text):
    assert read_levels(text, None) == [[200, 400, 50], [600, 1200, 150]]


def test_a_count_repeats_a_level():
    assert read_levels("2 x 50/100, 100/200", None) == [[50, 100], [50, 100], [100, 200]]


def test_a_decimal_comma_parts_no_levels():
    assert read_levels("0,5/1", ",") == [[Fraction(1, 2), 1]]


@pytest.mark.parametrize(
    "text",
    ["", "200,400", "200/400,300", "500/1,000/100", "1/2/3/4", "0x1/2", "999999999x1/2", "a/b", "-1/2", "1/2,,2/4"],
)
def test_doubtful_levels_are_refused(text):
    with pytest.raises(InputError, match="level"):
        read_levels(text, None)


def test_flags_replace_a_files_keys_or_take_them_away():
    sheet = read_document(FILE)
    assert SpotFlags(levels="75/150").over(sheet, None).levels == ((75, 150, 0),)
    without = SpotFlags(levels="none", every_hand=False).over(sheet, None)
    assert (without.levels, without.every_hand) == ((), False)


def test_a_files_keys_survive_sheets_and_pickling():
    spot = parse_spot(pickle.loads(pickle.dumps(Sheet.of_spot(read_document(FILE).as_spot()).as_spot())))
    assert (spot.levels, spot.every_hand) == (((100, 200, 25),), True)


def test_levels_in_big_blinds_count_this_hands_big_blind():
    sheet = TableFlags(stacks="10bb,8bb").sheet()
    assert SpotFlags(blinds="50,100", levels="1bb/2 bb/0.25bb").over(sheet, None).levels == ((100, 200, 25),)


def test_levels_in_chips_do_not_go_with_stacks_in_big_blinds_of_unknown_size():
    with pytest.raises(InputError, match="some amounts are in big blinds and others in chips"):
        SpotFlags(levels="100/200").over(TableFlags(stacks="10bb,8bb").sheet(), None)
