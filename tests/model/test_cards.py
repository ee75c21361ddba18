"""Cards, combos and the 169 classes."""

from collections import Counter
from itertools import combinations

import pytest

from icmref.model import cards
from icmref.support.errors import InputError
from tests.strategies import CARDS


def test_cards_are_numbered_by_rank_and_then_by_suit():
    assert [cards.cards_text((card,)) for card in cards.DECK] == CARDS
    assert cards.parse_cards(CARDS, "") == tuple(range(52))


def test_a_combo_is_any_two_cards_with_the_higher_first():
    assert sorted(cards.COMBOS) == [(high, low) for high in range(52) for low in range(high)]


def test_there_are_13_pairs_of_6_combos_78_suited_hands_of_4_and_78_offsuit_hands_of_12():
    kinds = Counter((name[2:], len(combos)) for name, combos in cards.CLASS_COMBOS.items())
    assert kinds == {("", 6): 13, ("s", 4): 78, ("o", 12): 78}


def test_a_combo_belongs_to_the_class_that_its_ranks_and_suits_spell():
    for (low, low_text), (high, high_text) in combinations(enumerate(CARDS), 2):
        name = high_text[0] + low_text[0]
        if high_text[0] != low_text[0]:
            name += "s" if high_text[1] == low_text[1] else "o"
        assert cards.CLASSES[cards.class_of((high, low))] == name
        assert (high, low) in cards.CLASS_COMBOS[name]


@pytest.mark.parametrize("text", ["AsTd", "  as, 10D ", "A♠T♦", "A♠\ufe0f 10♦\ufe0f", ("As", "Td")])
def test_cards_may_be_written_in_several_ways(text):
    assert cards.parse_cards(text, "") == (51, 33)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("As Kx Qd", 'the board: "Kx" at position 4 is not a card'),
        ("As K", 'the board: "K" at position 4 is not a card'),
        ("As Kd as", "the board: As is used twice"),
        (["As", 7], "the board must be cards as text"),
        (51, "the board must be cards as text"),
    ],
)
def test_bad_cards_are_refused_with_their_place(text, message):
    with pytest.raises(InputError, match=message):
        cards.parse_cards(text, "the board")
