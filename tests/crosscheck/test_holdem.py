"""Showdowns, pots and trees: the engine against the reference."""

from fractions import Fraction as F
from itertools import combinations
from pkgutil import resolve_name

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from icmref import InputError, engine, reference
from icmref.engine.showdowns import counts, enumeration, orders, tables, type_triples
from icmref.engine.tree.endings import valued
from icmref.model.cards import CLASSES
from icmref.model.models import ICM
from icmref.model.showdown import Matchup
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import End
from icmref.reference import pots as reference_pots
from icmref.reference import showdowns
from tests import strategies

fewer = settings(max_examples=max(1, settings().max_examples // 4))


def both(question, *arguments, **keywords):
    """Each side's answer. They must refuse alike."""
    try:
        true = getattr(reference, question)(*arguments, **keywords)
    except InputError:
        with pytest.raises(InputError):
            getattr(engine, question)(*arguments, **keywords)
        reject()
    return getattr(engine, question)(*arguments, **keywords), true


@given(strategies.matchups())
def test_showdowns_in_a_small_deck(matchup):
    found, true = both("showdown", **matchup)
    assert (found.orderings, found.equities) == (true.orderings, true.equities)
    assert sum(true.equities) == 1


@fewer
@given(st.permutations(strategies.CARDS), st.integers(2, 6))
def test_known_hands_on_every_board(cards, players):
    found, true = both("showdown", ["".join(cards[2 * player : 2 * player + 2]) for player in range(players)])
    assert found.orderings == true.orderings


def test_suit_symmetry_changes_no_count(monkeypatch):
    question = {"ranges": ["AK", "QQ+", "JTs"], "board": "Qh Th 3c 3d"}
    reduced = reference.showdown(**question)
    monkeypatch.setattr(showdowns, "symmetries", lambda matchup: [(0, 1, 2, 3)])
    assert reduced == reference.showdown(**question)


weighted_classes = st.lists(
    st.tuples(st.sampled_from(CLASSES[:42]), st.sampled_from(["", "@30", ":0.123456789"])).map("".join),
    min_size=1,
    max_size=2,
).map(",".join)


@given(
    st.lists(weighted_classes, min_size=1, max_size=2),
    st.one_of(weighted_classes, st.just("AsKh,QdJd:0.5")),
    st.integers(0, 2),
)
def test_the_tables_equal_enumeration(ranges, odd_one, seat):
    matchup = Matchup.parse([*ranges[:seat], odd_one, *ranges[seat:]])
    counts.table_for(len(matchup.ranges)).counts()
    found, method = counts.counts(matchup)
    assert (method, found.tolist()) == ("table", enumeration.counts(matchup).tolist())


def test_the_tables_hold_every_deal_and_board():
    tables.THREE_WAY.counts()
    assert sum(engine.showdown(["random"] * 2).orderings.values()) == 1326 * 1225 * 1_712_304
    everyone = engine.showdown(["random"] * 3)
    assert (sum(everyone.orderings.values()), everyone.equities) == (1326 * 1225 * 1128 * 1_370_754, [F(1, 3)] * 3)


def test_summing_out_the_third_player_gives_the_heads_up_table():
    # Each heads-up board leaves C(43, 2) hands for a third player.
    three, two = engine.showdown(["TT+,AQs+", "76s,22", "random"]), engine.showdown(["TT+,AQs+", "76s,22"])
    assert sum(n for (a, b, _), n in three.orderings.items() if a < b) == two.orderings[1, 2] * 903


@pytest.mark.slow
@pytest.mark.parametrize(("table", "players", "samples"), [(tables.HEADS_UP, 2, 150), (tables.THREE_WAY, 3, 40)])
def test_a_fresh_build_matches_its_digest_and_the_reference(table, players, samples):
    built, random = table.make(), np.random.default_rng(players)
    assert (built == table.counts()).all()
    for sample in range(samples):
        # Every other sample is from the aces and kings, where hands share ranks.
        classes = sorted(random.integers(0, 169 if sample % 2 else 28, players).tolist())
        true = showdowns.orderings(Matchup.parse([CLASSES[index] for index in classes]))
        row = built[tuple(classes)] if players == 2 else built[type_triples.table_row(*classes)]
        assert row.tolist() == [true.get(places, 0) for places in orders.orders(players)]


@given(strategies.tables((2, 6)))
def test_every_ending_conserves_chips_and_prizes_and_both_sides_settle_alike(keys):
    spot = parse_spot(keys)
    seats = range(len(spot.stacks))
    known = valued(spot, [End.all_in(all_in) for size in (1, 2, 3) for all_in in combinations(seats, size)])
    for number, ((end, places), stacks) in enumerate(zip(known.endings, known.stacks, strict=True)):
        by_seat = dict(zip(end.players, places, strict=True))
        assert stacks == reference_pots.settle(spot, end, by_seat)
        assert (sum(stacks), min(stacks) >= 0) == (sum(spot.stacks), True)
        assert spot.odd_chip == "split" or all(stack.denominator == 1 for stack in stacks)
        if number % 7 == 0:
            true = reference_pots.values(spot, end, by_seat, resolve_name(spot.valuation.reference or ICM.reference))
            assert known.equities.values[number] == pytest.approx(true, abs=known.equities.error + 1e-13, rel=0)
            assert spot.other_stacks or sum(true) == (spot.pool if spot.payouts else sum(spot.stacks))


@given(strategies.spots())
def test_whole_trees_in_a_small_deck(question):
    found, true = both("push_fold", *question)
    assert [vars(leaf) | {"equities": 0} for leaf in found.leaves] == [
        vars(leaf) | {"equities": 0} for leaf in true.leaves
    ]
    for name, value in true.hands.items():
        if value is None:
            assert found.hands[name] is None
            continue
        for action in (True, False):
            assert sum(c for c, leaf in zip(value.chances, true.leaves, strict=True) if leaf.push == action) == 1
        assert found.hands[name].chances == pytest.approx(value.chances, abs=1e-14)
        assert abs(F(found.hands[name].push) - value.push) <= found.error
        assert abs(F(found.hands[name].fold) - value.fold) <= found.error


def test_a_four_seat_tree_from_the_tables():
    ranges = {"open": "KK", "call": "AKs@40", "overcall": "AA"}
    spot = {"stacks": [900, 1400, 600, 1100], "blinds": [50, 100], "payouts": [50, 30, 20], "ranges": ranges}
    tables.THREE_WAY.counts()
    found, true = engine.push_fold(spot), reference.push_fold(spot, ["AQs"])
    assert found.hands["AQs"].chances == pytest.approx(true.hands["AQs"].chances, rel=1e-12, abs=0)
    assert found.hands["AQs"].difference == pytest.approx(true.hands["AQs"].difference, abs=2 * found.error)


@pytest.mark.parametrize("decision", [pytest.param("CO", marks=pytest.mark.slow), "SB vs CO"])
def test_sampled_full_card_removal_covers_the_reference(decision):
    deck = ["As", "Ah", "Ad", "Ks", "Kh", "Kd", "Qs", "Qh", "Js", "Jh", "Ts", "9s", "2c"]
    spot = {
        "stacks": [900, 1400, 600, 1100],
        "blinds": [50, 100],
        "payouts": [50, 30, 20],
        "decision": decision,
        "card_removal": "full",
        "dead": "".join(card for card in strategies.CARDS if card not in deck),
        "ranges": {"open": "AK,KK,AQ@50", "call": "AA,AJ,KQ", "overcall": "AK,QQ"},
    }
    found, true = engine.push_fold(spot, ["AsKs"], samples=400_000), reference.push_fold(spot, ["AsKs"])
    assert (found.accuracy, found.error < 0.2) == ("sampled", True)
    assert found.hands["AsKs"].push == pytest.approx(true.hands["AsKs"].push, abs=found.error)
    assert found.hands["AsKs"].fold == pytest.approx(true.hands["AsKs"].fold, abs=found.error)
    assert found.hands["AsKs"].chances == pytest.approx(true.hands["AsKs"].chances, abs=4e-3)
