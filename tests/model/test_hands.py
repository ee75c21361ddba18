"""The hands that values are asked for: a class, a combo or a range of them."""

import pytest

from icmref.model.hands import parse_hands
from icmref.support.errors import InputError


def sizes(hands):
    return {name: hand.combos for name, hand in parse_hands(hands).items()}


def test_by_default_all_169_classes_are_asked_for():
    found = sizes(None)
    assert (len(found), sum(found.values())) == (169, 1326)
    assert (found["22"], found["T9s"], found["72o"]) == (6, 4, 12)


def test_a_range_stands_for_its_classes():
    assert sizes(["QQ+", "ak"]) == {"AA": 6, "KK": 6, "QQ": 6, "AKs": 4, "AKo": 12}


def test_one_text_need_not_be_in_a_list():
    assert sizes("AKs") == {"AKs": 4}


def test_part_of_a_class_is_asked_for_combo_by_combo():
    assert sizes(["22,AsKs,KhAh"]) == {"22": 6, "AsKs": 1, "AhKh": 1}


@pytest.mark.parametrize(("text", "name"), [("AsKh", "AsKh"), ("KhAs", "KhAs"), ("khas", "AsKh"), ("A♠K♥", "AsKh")])
def test_a_combo_keeps_the_order_of_its_cards_if_they_are_spelt_as_usual(text, name):
    found = parse_hands([text])
    assert {key: hand.weights for key, hand in found.items()} == {name: {(51, 46): 1}}


@pytest.mark.parametrize("text", ["AA:0.5", "AA,KK@50", "none"])
def test_a_weighted_or_empty_range_is_not_a_hand(text):
    with pytest.raises(InputError, match="is not a hand or a plain range of hands"):
        parse_hands([text])


@pytest.mark.parametrize("hands", [[], 22, {"AA"}])
def test_hands_come_as_a_list_with_something_in_it(hands):
    with pytest.raises(InputError, match="hands must be a list"):
        parse_hands(hands)
