from collections import Counter
from itertools import combinations
from math import comb

import numpy as np
import pokerfast.equity
import pokerkit
import pytest
from hypothesis import given
from hypothesis import strategies as st

from icmref.model.cards import COMBOS, cards_text, parse_cards
from icmref.reference import boards, ranking

# The usual frequencies of poker hands, from high card to straight flush.
FIVE_CARD_CENSUS = [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 40]
SEVEN_CARD_CENSUS = [23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184, 224_848, 41_584]

decks = st.sampled_from([range(52), range(28, 52), [*range(16), *range(48, 52)], [c for c in range(52) if c % 4 < 2]])


@pytest.mark.slow
def test_the_census_of_five_card_hands():
    ranks = Counter(map(ranking.score_five, combinations(range(52), 5)))
    assert len(ranks) == len(boards.strengths()) == 7462
    assert [sum(n for rank, n in ranks.items() if rank[0] == category) for category in range(9)] == FIVE_CARD_CENSUS


@pytest.mark.slow
def test_the_census_of_seven_card_hands():
    category = np.array([0, *(rank[0] for rank in boards.strengths())])
    everything, tally = boards.all_boards((), ()), np.zeros(7463, int)
    for hand in COMBOS:
        tally += np.bincount(everything.without(hand).strength(hand), minlength=7463)
    assert (np.bincount(category, tally) / comb(7, 2)).tolist() == SEVEN_CARD_CENSUS
    assert np.count_nonzero(tally) == 4824


@given(decks.flatmap(lambda deck: st.permutations(list(deck))))
def test_every_board_at_once_equals_the_best_of_21(cards):
    hand, live = tuple(sorted(cards[:2], reverse=True)), sorted(cards[2:10])
    found = boards.all_boards((), tuple(set(range(52)) - set(live))).strength(hand)
    assert found.tolist() == [
        boards.strengths()[ranking.score_best([*hand, *board])] for board in combinations(live, 5)
    ]


def test_all_7462_ranks_are_in_the_order_of_two_outside_evaluators():
    examples = {}
    for ranks in boards._RANK_SETS:
        for suits in ([0, 1, 2, 3, 0], [0] * 5)[: 1 + (len(set(ranks)) == 5)]:
            cards = tuple(4 * rank + suit for rank, suit in zip(ranks, suits, strict=True))
            examples[ranking.score_five(cards)] = cards_text(cards)
    rising = [examples[rank] for rank in boards.strengths()]
    assert (np.diff([pokerkit.StandardHighHand(hand).entry.index for hand in rising]) > 0).all()
    if pokerfast.equity.available():
        assert (np.diff(pokerfast.equity.evaluate(rising)) > 0).all()


def test_strengths_run_from_1_for_seven_high_to_7462_for_a_royal_flush():
    boards.strengths.cache_clear()  # So that the numbering runs here, whichever test came first.
    weakest, strongest = (ranking.score_five(parse_cards(hand, "")) for hand in ("7c5d4c3c2c", "AsKsQsJsTs"))
    assert (boards.strengths()[weakest], boards.strengths()[strongest]) == (1, 7462)


def test_a_straight_is_ranked_by_its_top_card_and_the_wheel_by_its_five():
    tops = [ranking.score_ranks(ranks, False) for ranks in ([12, 0, 1, 2, 3], [0, 1, 2, 3, 4], [8, 9, 10, 11, 12])]
    assert tops == [(ranking.STRAIGHT, 3), (ranking.STRAIGHT, 4), (ranking.STRAIGHT, 12)]
