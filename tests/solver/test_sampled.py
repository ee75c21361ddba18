"""Equilibria on sampled deals, held to exact counts where those apply, and otherwise to a second audit."""

from dataclasses import replace

import numpy as np
import pytest

from icmref import InputError, Interrupted, engine, verify
from icmref.engine.solver import sampled
from icmref.engine.tree.responses import Effort, best_responses
from icmref.engine.tree.stakes import at_stake
from icmref.model.strategy import whole_game, with_strategy
from icmref.support import progress

THREE = {"stacks": [2000, 1500, 1000], "blinds": [50, 100], "payouts": [65, 35], "card_removal": "full"}
FOUR = {"stacks": [900, 1500, 700, 1200], "blinds": [50, 100], "payouts": [50, 30, 20], "max_all_in": 4}
BOUNTIES = {
    "stacks": [500, 600, 700, 3000, 3000],
    "blinds": [100, 200],
    "bounties": [50] * 5,
    "payouts": [100, 60, 40],
    "max_all_in": 5,
    "card_removal": "full",
}


def worst_hand(game, found, **sampling):
    """The most that a hand is known to give up at a decision that is met in 1% of hands."""
    played = with_strategy(game, found.actions)
    worst = 0
    for name in (name for name, chance in found.reach.items() if chance >= 0.01):
        values = engine.push_fold(replace(played, decision=played.parse_decision(name)), **sampling)
        for hand, value in values.hands.items():
            if value and not played.lock_for(played.parse_decision(name)):
                gets = sum(by_hand[hand] * value.actions[action] for action, by_hand in found.actions[name].items())
                worst = max(worst, max(value.actions.values()) - gets - value.error)
    return worst


@pytest.mark.slow
def test_exact_counts_confirm_a_sampled_solve_of_three_seats():
    game = whole_game(THREE | {"locks": {"BTN": {"200": "77+,AT+,KQ,T9s", "push": "22-66,A2s-A9s"}}})
    found = sampled.solve(game, None, 1000, seed=0)
    assert found.converged
    assert verify.strategy(game, found.actions).exploitability <= 2e-4 * at_stake(game)
    assert worst_hand(game, found) <= 2e-3 * at_stake(game)


def test_four_all_in_are_solved_and_pass_a_second_audit():
    found = engine.nash(FOUR, tolerance=0.1)
    assert (found.converged, found.accuracy) == (True, "sampled")
    assert found.interval[0] <= found.exploitability <= found.interval[1] <= 0.1
    assert found.actions["BB vs CO BTN SB"]["push"]["AA"] == found.actions["BB vs CO BTN SB"]["fold"]["72o"] == 1
    audit = verify.strategy(FOUR, found.actions, tolerance=0.1)
    assert audit.agrees
    assert audit.equities == pytest.approx(found.equities, abs=found.error + audit.equity_error)
    true = engine.push_fold(with_strategy(FOUR | {"decision": "BB vs CO"}, found.actions), samples=20_000)
    for hand, value in true.hands.items():
        error = found.value_errors["BB vs CO"] + 2 * value.error
        assert found.advantages["BB vs CO"][hand] == pytest.approx(value.difference, abs=error)


def test_a_search_that_stops_short_says_so_and_depends_on_its_seed_alone(monkeypatch):
    first, other = (engine.nash(FOUR | {"card_removal": "full"}, steps=2, seed=seed) for seed in (0, 1))
    assert (first.converged, first.steps) == (False, 2)
    assert first.interval[0] > first.tolerance
    assert any("it is not shown" in note for note in first.notes)
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    assert engine.nash(FOUR | {"card_removal": "full"}, steps=2) == first != other


def test_a_hand_that_gives_up_too_much_is_mended(monkeypatch):
    """Folding aces to one push costs little in all, since aces are rare. So only the check of hands sees it."""
    game = whole_game(THREE)
    solved = engine.nash(game).strategy
    strategy = np.array([list(by_hand.values()) for by_hand in solved.values()])
    strategy[list(solved).index("BB vs BTN"), list(solved["BTN"]).index("AA")] = 0.9
    monkeypatch.setattr(sampled.Learning, "round", lambda *arguments: strategy)
    found = sampled.solve(game, None, 1, seed=0)
    assert found.converged
    assert 0.99 < found.strategy["BB vs BTN"]["AA"] < 1
    assert worst_hand(game, found) <= 2e-3 * at_stake(game)


def test_ctrl_c_gives_the_strategy_so_far_with_its_audit():
    def interrupt(task, done):
        if task.startswith("Solving") and done > 0.05:
            raise KeyboardInterrupt

    with progress.heard_by(progress.Listener(interrupt)), pytest.raises(Interrupted) as stop:
        engine.nash(FOUR)
    assert not stop.value.best.converged
    assert stop.value.best.interval[1] > 0


def test_with_nothing_at_stake_any_play_will_do():
    assert engine.nash(FOUR | {"payouts": [7] * 4}, steps=2).converged


def test_a_tree_too_large_to_sample_is_refused_with_its_size():
    with pytest.raises(InputError, match=r"about [\d,]+ nodes, and a solve on sampled deals takes .*set max_all_in"):
        engine.nash({"stacks": [3000] * 10, "blinds": [50, 100], "raises": [[2, 3]]})


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        BOUNTIES,
        FOUR | {"raises": [2], "card_removal": "full"},
        FOUR | {"stacks": [900, 1500, 700, 1200, 2000, 1100], "raises": [2], "max_all_in": 6},
        FOUR | {"stacks": [900, 1500, 700, 1200, 2000, 1100, 800, 1900, 600, 1300], "max_all_in": 10},
        FOUR | {"model": "ruin"},
    ],
)
def test_a_default_solve_meets_both_bounds_on_other_deals(keys):
    found = engine.nash(keys)
    stake = at_stake(whole_game(keys))
    assert found.converged
    assert max(best_responses(with_strategy(keys, found.actions), Effort([300_000])).least) <= 2e-4 * stake
    assert worst_hand(whole_game(keys), found, samples=300_000) <= 2e-3 * stake
