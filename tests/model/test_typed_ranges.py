"""Hands and ranges as people and other tools write them, and the ranking behind a top share."""

from itertools import pairwise

import pytest

from icmref import InputError, engine
from icmref.model.cards import CLASSES, parse_cards
from icmref.model.hands import parse_hands
from icmref.model.notes import WarningNote
from icmref.model.range_notation import parse_range
from icmref.model.range_text import range_text
from icmref.model.ranking import RANKING
from icmref.model.showdown import Matchup


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("[JJ@40, 33]", "JJ:0.4,33"),
        ("['JJ', '33']", "JJ,33"),
        ("[33]", "33"),
        ("AhQh: 3e-6", "AhQh:0.000003"),
        ("JJ:1.25e-18", "JJ:0.000000000000000001"),
        ("K10o, 1010, 109s", "TT,T9s,KTo"),
        ("100: JJ, 25: AQs, 33", "JJ,33:0.25,AQs:0.25"),
        ("55: 76s", "76s:0.55"),
        ("50: 33", "33:0.5"),
        ("33: 0.5", "33:0.5"),
        ("qd jd", "QdJd"),
        ("9♥,K♣", "Kc9h"),
    ],
)
def test_ranges(text, canonical):
    assert range_text(parse_range(text)) == canonical


@pytest.mark.parametrize("text", ["[JJ@1, 33]", "1: JJ, 0.5: 33"])
def test_percentages_that_look_like_shares_get_a_warning(text):
    (note,) = parse_range(text).notes
    assert (isinstance(note, WarningNote), "JJ is read as 1%" in note) == (True, True)
    assert parse_range("JJ@1, 33@60").notes == ()


@pytest.mark.parametrize("text", ["Qs Js", "qs,js", "[Qs Js]", "Q♠️ J♠️"])
def test_two_cards_are_a_hand_where_one_is_asked_for(text):
    assert list(parse_hands([text])) == ["QsJs"]
    assert range_text(Matchup.parse([text, "AA"]).ranges[0]) == "QsJs"


def test_cards_may_stand_in_brackets():
    assert parse_cards("[2c 2d] [2h]", "the board") == (0, 1, 2)


def test_the_ranking_is_by_exact_equity_against_a_random_hand():
    equities = [engine.showdown([name, "random"]).equities[0] for name in RANKING]
    assert sorted(RANKING) == sorted(CLASSES)
    assert all(better > worse for better, worse in pairwise(equities))


@pytest.mark.parametrize(("text", "canonical"), [("0.5%", "AA"), ("top 3.2 %", "88+"), ("3.5%", "88+,AKs")])
def test_a_top_share_takes_whole_classes_and_says_by_which_ranking(text, canonical):
    hands = parse_range(text)
    assert range_text(hands) == canonical
    assert "by all-in equity against a random hand" in hands.notes[0]


def test_a_top_share_is_within_half_a_class_of_its_size():
    for percent in range(101):
        assert abs(parse_range(f"{percent}%").combos - 13.26 * percent) <= 6


@pytest.mark.parametrize(
    ("text", "message"), [("120%", "more than all hands"), ("0.2%", "less than half of AA"), ("40:", "no hands follow")]
)
def test_bad_shares(text, message):
    with pytest.raises(InputError, match=message):
        parse_range(text)
