"""The solved tournament, its certificate and its cache."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from icmref import engine
from icmref.engine.solver.game import first_guess
from icmref.engine.solver.plan import plan_of
from icmref.engine.tournament import solution, valuation
from icmref.engine.tournament.certificate import Process
from icmref.engine.tournament.states import States
from icmref.engine.tree.responses import best_responses
from icmref.engine.valuation.positions import Position
from icmref.model import lattice
from icmref.model.betting import decisions
from icmref.model.cards import CLASSES
from icmref.model.ranges import Range
from icmref.model.spot_keys import parse_spot
from icmref.support import progress
from icmref.support.errors import UnsupportedError
from tests.future.programs import chances, one_hand_earlier

TWO = {"stacks": [5, 4], "blinds": [1, 2], "payouts": [1], "model": "tournament"}
THREE = {"stacks": [2, 3, 2], "blinds": [1, 2], "payouts": [50, 30, 20], "model": "tournament"}
PUBLISHED = THREE | {"stacks": [4500] * 3, "blinds": [300, 600]}


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    engine.nash({"stacks": [9, 9], "blinds": [1, 2]})  # The card table is read from the usual folder.
    monkeypatch.setenv("ICMREF_CACHE", str(tmp_path))
    return tmp_path


def for_ever(total, level):
    """By backward induction, over so many hands that it has settled."""
    values = np.arange(total + 1) / total
    while np.abs((earlier := one_hand_earlier(values, level)) - values).max() > 1e-8:
        values = earlier
    return earlier


def small_blinds(found):
    return found.values[np.argsort(found.states.units[:, 0]), 0]


@pytest.mark.parametrize(
    ("total", "ante"),
    [(7, 0), pytest.param(30, 0, marks=pytest.mark.slow), pytest.param(16, 0.25, marks=pytest.mark.slow)],
)
def test_heads_up_agrees_with_backward_induction_by_linear_programs(total, ante):
    found = solution.solution_of(parse_spot(TWO | {"stacks": [total - 1, 1], "ante": ante}))
    assert small_blinds(found) == pytest.approx(for_ever(total, (1, 2, ante)), abs=2e-7)
    assert found.exploitability < 2e-7


def test_blinds_rise_and_then_stay():
    levels = [(1, 2, 0), (1, 3, 0), (2, 4, 0), (2, 4, 0)]
    true = one_hand_earlier(one_hand_earlier(for_ever(9, levels[2]), levels[1]), levels[0])
    assert small_blinds(solution.solution_of(parse_spot(TWO | {"levels": levels}))) == pytest.approx(true, abs=2e-7)
    found = engine.nash(TWO | {"levels": levels})
    assert found.equities[0] == pytest.approx(one_hand_earlier(true, (1, 2, 0))[5], abs=2e-7)
    assert 0 <= found.tournament_exploitability < 1e-6


def test_the_certificate_finds_the_best_response_to_poor_play():
    """Both always go all in. A best response is found here by value iteration, hand class by hand class."""
    total = 9
    states = States(parse_spot(TWO))
    values, gains = Process(states, states.stakes[0], np.ones((len(states), 2, 169), np.float32)).for_ever()

    by_hand = chances().sum(axis=1)  # [hand][tie, win, loss]
    best = np.tile(np.arange(total + 1) / total, (2, 1))  # [small blind, big blind][own chips]
    for _ in range(200):
        for seat, blind in enumerate((1, 2)):
            then = best[1 - seat]
            for chips in range(1, total):
                stake = min(chips, total - chips)
                all_in = by_hand @ then[[chips, chips + stake, chips - stake]]
                folded = by_hand.sum(axis=1) * then[chips - blind] if stake > blind else all_in
                best[seat, chips] = np.maximum(all_in, folded).sum()
    inner = states.units.min(axis=1) > 0
    true = np.array([best[seat, states.units[inner, seat]] for seat in range(2)]).T
    assert (values + gains)[inner] == pytest.approx(true, abs=1e-7)
    assert gains.max() > 1e-3


@pytest.mark.parametrize("rules", [{}, {"card_removal": "full", "bb_ante": 1}])
def test_the_certificate_of_one_hand_is_its_audit(rules):
    """With ICM to follow, and stacks that stay on the lattice but for ties, whose ICM is interpolated."""
    spot = parse_spot(THREE | {"stacks": [4, 4, 4], "blinds": [2, 2], "payouts": [1]} | rules)
    states = States(spot)
    hands = [states.stakes[0].hand(stacks) for stacks in states.hands.stacks]
    strategies = np.zeros((len(states), 6, 169), np.float32)
    for row, hand in zip(strategies, hands, strict=True):
        guess = first_guess(hand, plan_of(hand).choices)
        row[: len(guess)] = 0.75 * guess
    values, gains = Process(states, states.stakes[0], strategies).one_hand(states.icm, np.zeros(states.icm.shape))
    for units in ([2, 2, 2], [3, 1, 2], [1, 2, 3]):
        state = states.units.tolist().index(units)
        ranges = {
            decision: Range.of_classes(dict(zip(CLASSES, map(Fraction, row.tolist()), strict=True)))
            for decision, row in zip(decisions(hands[state]), strategies[state], strict=False)
        }
        audit = best_responses(replace(hands[state].under("icm"), ranges=ranges))
        assert gains[state] == pytest.approx(audit.gains, abs=1e-10)
        assert values[state] == pytest.approx(audit.equities, abs=1e-10)
        assert max(audit.gains) > 1e-3


@pytest.mark.slow
def test_three_players_get_what_deep_fgs_gives_without_a_lattice():
    found = engine.nash(THREE | {"blinds": [1, 1]})
    deep = engine.nash(THREE | {"blinds": [1, 1], "model": "fgs", "depth": 12})
    assert found.equities == pytest.approx(deep.equities, abs=0.05)
    under_icm = engine.nash(THREE | {"blinds": [1, 1], "model": "icm"})
    assert np.abs(np.subtract(found.equities, under_icm.equities)).max() > 0.2
    assert (sum(found.equities), found.tournament_exploitability < 1e-3) == (pytest.approx(100), True)


def test_interpolation_keeps_a_share_of_the_chips():
    states = States(parse_spot(THREE | {"payouts": [7]}))
    stacks = np.random.default_rng(0).dirichlet([0.5] * 3, 200) * 7
    stacks = np.vstack([stacks, [[0, 2.5, 4.5], [7, 0, 0], [1, 2, 4]]])
    assert states.onward(stacks, np.zeros(stacks.shape)).equities(states.units * 1.0) == pytest.approx(stacks)


def test_a_last_speck_of_a_chip_is_worth_more_than_the_last_prize():
    """The next small blind has a speck, and the others go all in. It comes second if it wins, and one of them busts."""
    spot = parse_spot(THREE | {"blinds": [1, 1]})
    found = valuation.values(spot, [Position((3000, 1, 3999), 1000, ())])
    assert 21 < found.values[0, 1] < 30


@pytest.mark.parametrize(
    ("keys", "coarse"),
    [
        (TWO | {"stacks": [20, 20]}, 13),
        pytest.param(THREE | {"stacks": [10, 10, 10]}, 13, marks=pytest.mark.slow),
        pytest.param(THREE | {"stacks": [10, 10, 10], "payouts": [65, 35], "ante": 0.2}, 21, marks=pytest.mark.slow),
    ],
)
def test_the_stated_error_covers_what_a_coarse_lattice_costs(keys, coarse, monkeypatch):
    spot = parse_spot(keys)
    fine = solution.solution_of(spot)
    whole = (fine.states.units > 0).all(axis=1)
    positions = [Position(tuple(units), 1, ()) for units in fine.states.units[whole].tolist()]
    true, _ = valuation.at_positions(fine, positions)
    monkeypatch.setitem(lattice._MOST_UNITS, len(spot.stacks), coarse)
    found, error = valuation.at_positions(solution.solution_of(spot), positions)
    assert error / 10 < np.abs(found - true).max() < error
    assert "coarser than the small blind" in " ".join(engine.nash(spot).notes)


@pytest.mark.parametrize(
    ("keys", "units", "is_coarse"),
    [
        (PUBLISHED, 45, False),
        (PUBLISHED | {"stacks": [4500, 4500, 4550]}, 46, False),
        (PUBLISHED | {"blinds": [0, 600]}, 45, False),
        (PUBLISHED | {"blinds": [50, 100]}, 90, True),
        (PUBLISHED | {"blinds": [225, 450], "levels": [[450, 900], [900, 1800]]}, 60, False),
        (PUBLISHED | {"blinds": [900, 1800], "levels": [[450, 900], [900, 1800]]}, 30, False),
        (PUBLISHED | {"levels": [[300, 600 + hand] for hand in range(100)]}, 23, True),
        (PUBLISHED | {"stacks": [200, 200, 200]}, 6, False),
    ],
)
def test_the_unit_is_the_small_blind_unless_a_limit_needs_more(keys, units, is_coarse):
    found = lattice.lattice_of(parse_spot(keys))
    assert (found.units, found.is_coarse, found.units * found.unit) == (units, is_coarse, sum(keys["stacks"]))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"stacks": [5] * 4}, "2 or 3 players"),
        ({"other_stacks": [5]}, "2 or 3 players"),
        ({"bounties": [1, 1, 1]}, "no bounties"),
        ({"max_all_in": 2}, "max_all_in is 2"),
        ({"payouts": [20, 30, 50]}, "pays more"),
        ({"levels": [[1, 2 + hand] for hand in range(101)]}, "100 hands"),
    ],
)
def test_what_cannot_be_solved_is_refused(changes, cause):
    with pytest.raises(UnsupportedError, match=cause):
        engine.nash(THREE | changes)


def test_equal_prizes_leave_nothing_to_play_for():
    found = engine.nash(TWO | {"payouts": [4, 4]})
    assert (found.equities, found.tournament_exploitability) == (pytest.approx([4, 4]), pytest.approx(0, abs=1e-12))


def counting_solves(monkeypatch):
    solves = []
    plain = solution._by_level
    monkeypatch.setattr(solution, "_by_level", lambda states: solves.append(1) or plain(states))
    return solves


def test_a_game_is_solved_once_for_any_stacks_with_its_total(empty_cache, monkeypatch):
    solves = counting_solves(monkeypatch)
    for same in ({}, {"stacks": [2, 7]}, {"stacks": [500, 400], "blinds": [100, 200]}):
        engine.nash(TWO | same)
    assert len(solves) == 1
    for other in ({"payouts": [2]}, {"ante": 0.5}, {"bb_ante": 0.5}, {"levels": [[1, 2], [1, 3]]}, {"stacks": [5, 5]}):
        engine.nash(TWO | other)
    assert len(solves) == len(list(empty_cache.iterdir())) == 6


def test_a_damaged_or_misplaced_file_is_solved_again(empty_cache):
    true = engine.nash(TWO).equities
    (file,) = empty_cache.iterdir()
    sound = file.read_bytes()
    engine.nash(TWO | {"payouts": [2]})
    (other,) = set(empty_cache.iterdir()) - {file}
    for data in (b"", sound[:-8], sound[:300] + b"\x7f" * 8 + sound[308:], other.read_bytes()):
        file.write_bytes(data)
        assert (engine.nash(TWO).equities, file.read_bytes()) == (true, sound)


def test_without_a_writable_cache_a_question_still_solves_once(empty_cache, monkeypatch):
    (empty_cache / "file").touch()
    monkeypatch.setenv("ICMREF_CACHE", str(empty_cache / "file" / "folder"))
    solves = counting_solves(monkeypatch)
    remarks = []
    with progress.heard_by(progress.Listener(remark=remarks.append)):
        engine.nash(TWO)
    assert (len(solves), "was not kept" in remarks[0]) == (1, True)


@pytest.mark.slow
def test_the_published_game_is_certified_to_0_001():
    found = engine.nash(PUBLISHED)
    assert found.tournament_exploitability < 0.001
    solved = solution.solution_of(parse_spot(PUBLISHED))
    # The exact solver, given the values after a hand, comes back to the values before it.
    assert found.equities == pytest.approx(solved.values[solved.states.units.tolist().index([15] * 3)], abs=0.01)
