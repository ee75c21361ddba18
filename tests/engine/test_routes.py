"""Which route a showdown takes. The cost of a question is its forecast, so nothing here reads a clock."""

from collections import defaultdict
from math import prod

import numpy as np
import pytest

from icmref import engine, reference
from icmref.engine.showdowns import counts, enumeration, tables
from icmref.model.range_notation import parse_range
from icmref.model.showdown import Matchup
from icmref.support.cache import Stored

PAIRS = ["AA", "KK", "QQ"]


@pytest.fixture
def unbuilt(monkeypatch, tmp_path):
    """An empty cache, where a table costs ten questions. Its build hands over the real counts."""
    real = {2: tables.HEADS_UP, 3: tables.THREE_WAY}
    for table in real.values():
        table.counts()
    empty = {size: Stored(table.name, table.digest, table.shape, table.counts, 10) for size, table in real.items()}
    monkeypatch.setenv("ICMREF_CACHE", str(tmp_path))
    monkeypatch.setattr(counts, "_TABLES", empty)
    monkeypatch.setattr(tables, "HEADS_UP", empty[2])
    monkeypatch.setattr(counts, "_spent_without", defaultdict(float))
    monkeypatch.setattr(enumeration, "seconds", lambda matchup: 1.0)
    return empty


@pytest.mark.parametrize("players", [2, 3])
def test_a_loop_takes_the_table_once_it_has_cost_as_much_as_the_build(unbuilt, players):
    found = [engine.showdown(PAIRS[:players]) for _ in range(12)]
    assert [each.method for each in found] == ["enumeration"] * 9 + ["table"] * 3
    assert found[0].orderings == found[-1].orderings


def test_the_table_that_a_loop_builds_is_kept(unbuilt):
    for _ in range(10):
        assert not unbuilt[2].path.exists()
        engine.showdown(PAIRS[:2])
    assert unbuilt[2].path.exists()


def test_a_loop_of_push_fold_questions_builds_it_too(unbuilt):
    for _ in range(10):
        engine.push_fold({"stacks": [1000, 1000], "blinds": [50, 100], "ranges": {"call": "KK"}}, ["AA"])
    assert unbuilt[2].at_hand()


def test_one_costly_question_builds_it_at_once(unbuilt, monkeypatch):
    monkeypatch.setattr(enumeration, "seconds", lambda matchup: 3.0)
    assert engine.showdown(PAIRS[:2]).method == "table"


@pytest.mark.parametrize(
    "question",
    [
        {"ranges": ["AA", "KK"], "board": "2c3d4h"},
        {"ranges": ["AA", "KK"], "dead": "2c"},
        {"ranges": ["AsKs,QQ", "JhTh,99"]},
        {"ranges": ["AsKs", "QhQd"]},
        {"ranges": PAIRS},
    ],
)
def test_questions_that_a_table_cannot_answer_do_not_count_towards_it(unbuilt, question):
    for _ in range(9):
        engine.showdown(**question)
    assert [engine.showdown(PAIRS[:2]).method for _ in range(9)] == ["enumeration"] * 9


def test_known_hands_keep_their_weights():
    question = {"ranges": ["AsKs:0.3", "QhQd:0.123456789012345678"], "board": "2s3s4h"}
    assert engine.showdown(**question).orderings == reference.showdown(**question).orderings


def test_known_hands_that_share_a_card_have_no_deal():
    assert not counts.in_doubles((parse_range("AsKs"), parse_range("AsQd")), ()).any()
    assert not counts.in_doubles((parse_range("2c3c"), parse_range("AsQd")), dead=(0,)).any()


@pytest.mark.parametrize("others", [["AsKs,QhQd:0.3,JJ"], ["KK", "AsKs,QhQd:0.3"]])
def test_classes_against_specific_combos_equal_the_enumeration(others):
    counts.table_for(1 + len(others)).counts()
    hands = [parse_range(text) for text in ("AA", "AKo", "QJs")]
    ranges = tuple(map(parse_range, others))
    scale = prod(each.scale for each in ranges)
    true = [enumeration.counts(Matchup((hand, *ranges))) / scale for hand in hands]
    np.testing.assert_allclose(counts.by_hand(hands, ranges, ()), np.array(true, float), rtol=1e-14)
