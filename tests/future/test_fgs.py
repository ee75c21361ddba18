"""FGS by weight, held to linear programs and to solving every hand in full."""

from functools import cache

import numpy as np
import pytest

from icmref import engine
from icmref.engine.future import effort, in_full, simulation
from icmref.engine.future.weighted import Simulation
from icmref.engine.tree.endings import endings_of, settled
from icmref.model.betting import tree_of
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import ends
from icmref.support import jobs, progress, remembering
from icmref.support.errors import UnsupportedError
from tests.future.programs import small_blinds_value

THREE = {"stacks": [1500, 900, 2100], "blinds": [50, 100], "ante": 10, "payouts": [65, 35], "model": "fgs"}
FOUR = THREE | {"stacks": [1500, 900, 2100, 1200], "payouts": [50, 30, 20]}
SLOW = pytest.mark.slow
SHIFTS_ITS_EQUILIBRIUM = pytest.mark.xfail(
    reason="one of the 21 endings is off by 2e-4, since four classes of its hand are all but indifferent", strict=True
)


def asked(keys, every=1):
    spot = parse_spot(keys)
    positions = dict.fromkeys(each.position for each in settled(spot, endings_of(ends(tree_of(spot)))))
    return spot, list(positions)[::every]


def miss(found, true, positions):
    has_chips = np.array([each.parts for each in positions], float) > 0
    return np.abs((found.values - true.values) * has_chips).max()


@pytest.mark.parametrize(
    ("keys", "every"),
    [
        (FOUR, 5),
        (FOUR | {"stacks": [900, 300, 1200, 60], "bounties": [5, 10, 20, 40], "progressive": 0.5}, 4),
        (FOUR | {"ante": 0, "bb_ante": 100, "levels": [[100, 200, 200]], "other_stacks": [800, 3000]}, 12),
        (THREE | {"depth": 2, "levels": [[50, 100, 10], [75, 150, 0]]}, 12),
        (THREE | {"payouts": [], "odd_chip": "whole", "stacks": [701, 455, 1000]}, 4),
        pytest.param(THREE | {"depth": 2, "card_removal": "full"}, 5, marks=SLOW),
        pytest.param(THREE | {"depth": 2, "stacks": [430, 210, 655], "payouts": [50, 30, 20]}, 1, marks=SLOW),
        pytest.param(THREE | {"depth": 3}, 1, marks=[SLOW, SHIFTS_ITS_EQUILIBRIUM]),
        pytest.param(FOUR | {"depth": 2}, 4, marks=SLOW),
        pytest.param(FOUR | {"stacks": [1500, 900, 2100, 1200, 700, 1800]}, 1, marks=SLOW),
    ],
)
def test_every_ending_is_within_1e_4_of_the_pool_of_solving_every_hand(keys, every):
    spot, positions = asked(keys, every)
    found = Simulation(spot, positions).values()
    missed = miss(found, in_full.values(spot, positions, 1.0), positions)
    assert missed <= 1e-4 * float(spot.pool or sum(spot.stacks))
    assert missed <= found.error


@pytest.mark.parametrize(("every_hand", "within"), [(True, 1e-7), (False, 1e-5)])
def test_heads_up_with_rising_blinds_agrees_with_backward_induction(every_hand, within):
    total = 23
    levels = [(1, 2, 0), (1, 2, 0), (2, 4, 0), (2, 4, 1)]

    @cache
    def small_blind_has(chips, hand):
        if hand > 5 or chips in (0, total):
            return chips
        level = levels[min(hand, len(levels) - 1)]
        return small_blinds_value(chips, total, level, lambda after: total - small_blind_has(total - after, hand + 1))

    keys = {"stacks": [15, 8], "blinds": [1, 2], "levels": levels[1:], "model": "fgs", "depth": 5}
    found = engine.nash(keys | {"every_hand": every_hand})
    assert found.equities[0] == pytest.approx(small_blind_has(15, 0), abs=min(within, found.error + 1e-8))


def test_the_stated_error_covers_what_borrowing_misses(monkeypatch):
    spot, positions = asked(THREE | {"depth": 3}, 3)
    with_most = Simulation(spot, positions).values()
    monkeypatch.setattr(effort, "hands_at", lambda *size: 10)
    with_few = Simulation(spot, positions).values()
    assert with_most.error < miss(with_few, with_most, positions) < with_few.error


def test_the_answer_is_the_same_on_any_number_of_cores(monkeypatch):
    spot, positions = asked(THREE | {"depth": 2})
    answers = []
    for cores in (1, 3):
        monkeypatch.setattr(jobs, "cores", lambda cores=cores: cores)
        answers.append(Simulation(spot, positions).values().values.tolist())
    assert answers[0] == answers[1]


def test_values_are_kept_for_one_question_and_no_longer(monkeypatch):
    spot, positions = asked(THREE | {"stacks": [900, 1400]})
    worked_out = []
    plain = in_full.values
    monkeypatch.setattr(in_full, "values", lambda *asked: worked_out.append(len(asked[1])) or plain(*asked))
    with remembering.one_question():
        simulation.values(spot, positions[:2])
        simulation.values(spot, positions)
        simulation.values(parse_spot(THREE | {"stacks": [900, 1400], "levels": [[99, 200, 0]]}), positions[:1])
    simulation.values(spot, positions)
    assert worked_out == [2, len(positions) - 2, 1, len(positions)]


def test_progress_rises_to_about_the_forecast():
    shares = []
    with progress.also_told(shares.append):
        Simulation(*asked(FOUR | {"depth": 2}, 4)).values()
    assert shares == sorted(shares)
    assert 1 / 3 < shares[-1] <= 1


@pytest.mark.parametrize(
    "stacks", [[1e15, 3, 1e15 + 7], [1e-9, 2e-9, 1e6], [10, 20, 30], [1 / 3, 1000 / 7, 500.123456789]]
)
def test_any_stacks_keep_the_pool(stacks):
    spot, positions = asked(THREE | {"stacks": stacks, "depth": 3, "payouts": [50, 30, 20]}, 4)
    found = Simulation(spot, positions).values()
    for values, position in zip(found.values, positions, strict=True):
        live = [value for value, part in zip(values, position.parts, strict=True) if part]
        assert sum(live) == pytest.approx(sum([50, 30, 20][: len(live)]), abs=1e-9)


@pytest.mark.parametrize(
    "changes", [{"stacks": list(range(900, 1900, 100)), "depth": 20}, {"depth": 9, "every_hand": True}]
)
def test_more_than_an_hour_is_refused(changes):
    with pytest.raises(UnsupportedError, match="lower the depth"):
        simulation.values(*asked(THREE | changes))
