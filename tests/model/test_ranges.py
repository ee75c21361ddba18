"""Both sides share this parser, so no cross-check sees its faults. The counts here are worked by hand."""

from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from icmref import InputError
from icmref.model.cards import CLASSES, COMBOS, parse_cards
from icmref.model.range_notation import parse_range
from icmref.model.range_text import range_size, range_text
from icmref.model.ranges import Range


@pytest.mark.parametrize(
    ("text", "combos", "canonical"),
    [
        ("22", 6, "22"),
        ("AJo+", 36, "AJo+"),
        ("TT+,AQs+,AKo", 50, "TT+,AQs+,AKo"),
        ("77+", 48, "77+"),
        ("99-22", 48, "99-22"),
        ("22 - 99", 48, "99-22"),
        ("AQs-A8s", 20, "AQs-A8s"),
        ("T9s-76s", 16, "T9s,98s,87s,76s"),
        ("AK", 16, "AKs,AKo"),
        ("ka", 16, "AKs,AKo"),
        ("KT+", 48, "KTs+,KTo+"),
        ("AcKd", 1, "AcKd"),
        ("KdAc 10h9h", 2, "Th9h,AcKd"),
        ("random", 1326, "random"),
        ("Any two", 1326, "random"),
        ("100.0%, Any two", 1326, "random"),
        ("100%", 1326, "random"),
        ("Ax", 192, "A2s+,A2o+"),
        ("Kx+", 368, "A2s+,K2s+,A2o+,K2o+"),
        ("Qxs", 40, "Q2s+"),
        ("5.9%,22+", 78, "22+"),
        ("100%, 72o:0,AA:0,KK-22:0,Ax:0,Kx:0,Qx:0,Jx:0,Tx:0,9x:0,8x:0,7x:0,6x:0,5x:0,4x:0", 16, "32s,32o"),
        ("AKs:0.5", 2, "AKs:0.5"),
        ("[50]AKs,KK[/50],AA", 11, "AA,KK:0.5,AKs:0.5"),
        ("QQ@50", 3, "QQ:0.5"),
        ("QQ@1,22", F(606, 100), "QQ:0.01,22"),
        ("40%(ATs+)", F(64, 10), "ATs+:0.4"),
        ("0.6(AA,AK)", F(132, 10), "AA:0.6,AKs:0.6,AKo:0.6"),
        ("98s+", 4, "98s"),
        ("JJ+,QQ:0,AA", 18, "KK+,JJ"),
        ("", 0, "none"),
    ],
)
def test_notations(text, combos, canonical):
    hands = parse_range(text)
    assert (hands.combos, range_text(hands)) == (combos, canonical)


def test_a_holdem_resources_range():
    hands = parse_range("22+ Tx+ 92s+ 95o+ 82s+ 85o+ 73s+ 75o+ 62s+ 64o+ 52s+ 54o 43s")
    assert range_size(hands) == "1,122 combos, 84.6%"


def test_a_connector_with_a_plus_gets_a_note_only_where_tools_differ():
    assert "98s alone" in parse_range("98s+").notes[0]
    assert parse_range("AKs+,97s+,22+").notes == ()


def test_a_size_in_front_that_is_not_the_ranges_gets_a_warning():
    assert "headed 15%" in parse_range("15%, 22+").notes[0]
    assert parse_range("5.9%, 22+").notes == ()


@pytest.mark.parametrize(("size", "warnings"), [("49", 1), ("49.01", 0), ("50.99", 0), ("51", 1)])
def test_a_size_in_front_may_be_off_by_less_than_one_point(size, warnings):
    assert len(parse_range(f"{size}%, random:0.5").notes) == warnings


def test_a_range_may_be_50000_characters_long():
    assert parse_range("AA".ljust(50_000)).combos == 6
    with pytest.raises(InputError, match="longer than 50,000 characters"):
        parse_range("AA".ljust(50_001))


@pytest.mark.parametrize(
    ("text", "size"), [("AsKs", "1 combo, 0.1%"), ("AA:0.333", "2 combos, 0.2%"), ("AA:0.33", "1.98 combos, 0.1%")]
)
def test_a_size_is_counted_to_two_decimals(text, size):
    assert range_size(parse_range(text)) == size


def test_the_smallest_weight_in_the_smallest_group_is_printed_in_full():
    least = "0.000000000000000001"
    assert range_text(parse_range(f"[{least}]AA@{least}[/{least}]")) == "AA:0." + "0" * 39 + "1"


def test_the_complement_plays_each_hand_as_often_as_the_range_does_not():
    assert range_text(parse_range("random,AA:0.25,KK-22:0").complement) == "AA:0.75,KK-22"


def test_frequencies_are_by_class_unless_its_combos_differ():
    played = parse_range("AA:0.25,AsKs,AhKh:0.5").frequencies()
    assert {name: often for name, often in played.items() if often} == {"AA": F(1, 4), "AsKs": 1, "AhKh": F(1, 2)}
    assert (played["AcKc"], played["72o"], len(played)) == (0, 0, 168 + 4)


def test_the_grid_has_suited_hands_above_the_diagonal():
    assert CLASSES[:2] + CLASSES[13:15] + CLASSES[-1:] == ("AA", "AKs", "AKo", "KK", "22")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AA, KZs", 'unknown token "KZs" at position 5'),
        ("AAs", "position 1"),
        ("As Ks", 'unknown token "As"'),
        ("AQs-K8s", "position 1"),
        ("AQs-A8o", "position 1"),
        ("AA-A2", "position 1"),
        ("AQs-AZs", "position 1"),
        ("AZs-AQs", "position 1"),
        ("AA 15%", "list them"),
        ("AA:2", "more than the whole"),
        ("AA@150", "more than the whole"),
        ("AA:-1", "position 1"),
        ("AKs:0,25", "position 4 could be a weight"),
        ("50% AKs", "list them"),
        ("[50]AA", "never closed"),
        ("AA)", "position 3"),
        ("0.5(0.5(AA))", "position 5"),
        ("AsAs", "As is used twice"),
        ("AA," * 20_000, "longer than"),
        (22, "must be text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_ranges(text, message):
    with pytest.raises(InputError, match=message):
        parse_range(text)


def shares(hands):
    return {combo: F(weight, hands.scale) for combo, weight in hands.weights.items()}


@given(st.dictionaries(st.sampled_from(CLASSES), st.integers(1, 4)), st.sets(st.sampled_from(COMBOS), max_size=5))
def test_the_canonical_form_reads_back(classes, combos):
    whole = parse_range(",".join(f"{name}@{25 * weight}" for name, weight in classes.items()))
    hands = Range(whole.weights | dict.fromkeys(combos, whole.scale), whole.scale)
    assert shares(parse_range(range_text(hands))) == shares(hands)


@given(st.text("AKT92sohx+-,:@[]/()%.05 "))
def test_any_text_gives_a_range_or_our_own_error(text):
    try:
        assert 0 <= parse_range(text).combos <= 1326
    except InputError as error:
        assert str(error).startswith("the range")  # noqa: PT017


def test_cards():
    assert parse_cards("As 10d,2♣", "") == parse_cards(["as", "Td", "2C"], "") == (51, 33, 0)
    with pytest.raises(InputError, match='"1x" at position 3 is not a card'):
        parse_cards("As1x", "the board")
