"""How an equilibrium of a tree is shown, passed on and compared."""

import json
import re
from dataclasses import replace
from fractions import Fraction

import pandas
import pytest

from icmref import engine, verify
from icmref.compare.decisions import Switch, differences
from icmref.engine.solver import disturbed, equilibrium, sampled
from icmref.model.betting import decisions
from icmref.model.cards import CLASSES
from icmref.model.conventions import Events, conventions
from icmref.model.equilibrium import Equilibrium, Interrupted, rounded_ranges
from icmref.model.played import Played
from icmref.model.spot_keys import parse_spot
from icmref.model.strategy import whole_game
from icmref.report.nash import Solved

DUEL_FLAGS = "--stacks 1500,1500 --blinds 50,100 --raises 2 --calls"
DUEL = {"stacks": [1500, 1500], "blinds": [50, 100], "raises": [2], "calls": True}
RE_SHOVE = "docs/examples/re-shove.toml"
FOUR_FLAGS = "--stacks 500,600,700,800 --blinds 50,100 --payouts 65,35 --max-all-in 4"
# Its decisions have these bets beside the fold: SB pushes or raises, and the three others can only push.
ONE_RAISE = {"stacks": [1500, 1500], "blinds": [50, 100], "raises": [2]}


def by_hand(default, **hands):
    return dict.fromkeys(CLASSES, default) | hands


def made_up(game, opening=None, opening_values=None, **fields):
    """An equilibrium in which every hand folds and every bet loses 1, but for what is given of the first decision."""
    names = [game.name(decision) for decision in decisions(game)]
    actions = {name: {"push": by_hand(0.0), "fold": by_hand(1.0)} for name in names}
    values = {name: {"push": by_hand(-1.0), "fold": by_hand(0.0)} for name in names}
    actions[names[0]] = opening or actions[names[0]]
    values[names[0]] = opening_values or values[names[0]]
    found = Equilibrium(
        strategy={name: play["push"] for name, play in actions.items()},
        equities=[25.0] * len(game.stacks),
        gains=[0.002] * len(game.stacks),
        advantages={name: play["push"] for name, play in values.items()},
        reach=dict.fromkeys(names, 1.0),
        tolerance=0.01,
        steps=7,
        method="made up",
        accuracy="estimated",
        error=0.001,
        notes=[],
        actions=actions,
        values=values,
    )
    return replace(found, **fields)


def aces_take(action, lead):
    """The heads-up tree and an equilibrium in which only aces bet, and their bet leads the other one by so much."""
    game = whole_game(ONE_RAISE)
    opening = {"push": by_hand(0.0), "200": by_hand(0.0), "fold": by_hand(1.0, AA=0.0)}
    opening[action] = by_hand(0.0, AA=1.0)
    values = {"push": by_hand(-1.0, AA=5.0), "200": by_hand(-1.0, AA=5.0), "fold": by_hand(0.0)}
    values[action]["AA"] += lead
    return game, made_up(game, opening, values)


def page_data(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', path.read_text(), re.DOTALL)[1])


# The terminal.


def test_each_action_has_its_share_and_range_and_rare_decisions_are_counted(cli):
    line = 'nash --stacks 1500,1500 --blinds 50,100 --lock "SB to 200=AA,AKo" --lock "SB=KK"'
    shown = cli(line).out
    # 6, 18 and 1,302 of the 1,326 combos.
    assert re.search(r"SB +100.00 +push +0.5 +KK\n +raise to 200 +1.4 +AA,AKo\n +fold +98.2 +the rest\n", shown)
    assert "P = push, R = raise to 200, F = fold" in shown
    assert "Left out: 2 decisions of 4, each met in under 0.5% of hands. --all lists them" in shown
    every = cli(f"{line} --all").out
    assert ("Left out" in every, bool(re.search(r"\nBB vs SB +0.45 ", every))) == (False, True)


def test_a_seat_that_acts_again_shows_only_the_hands_that_it_brings(cli):
    locks = '--lock "SB to 200=AA,72o" --lock "BB vs SB:200=KK"'
    shown = cli(f'nash --stacks 1500,1500 --blinds 50,100 {locks} --decision "SB vs SB:200 BB"').out
    # Aces are 6 of the 18 combos that raise, and seven-deuce has no price against kings.
    assert re.search(r"SB vs SB:200 BB +0.01 +push +33.3 +AA\n", shown)
    assert shown.count("n/a") == 167 + 1


def test_a_tree_names_what_it_offers_and_shows_mixes_in_one_grid(cli):
    shown = cli(f"nash {DUEL_FLAGS}").out
    assert "Offered beside a push: raise 1 to 2 times the big blind; limps and calls." in shown
    assert shown.count("suited hands are above") == 1
    assert re.search(r" [PC]:\d\d% ", shown)
    assert "-0" not in shown.partition("seat  chips")[0]


def test_a_decision_puts_its_raise_in_the_tree_and_says_how_to_meet_it(cli):
    run = cli('nash --stacks 500,500 --blinds 50,100 --decision "BB vs SB:200" --lock "BB vs SB:200=random"')
    assert (run.status, "raise to 200" in run.out) == (0, True)
    assert 'pass --lock "BTN to 200=…"' in cli(f"nash {RE_SHOVE}").out
    assert cli('nash --stacks 1500,1500 --blinds 50,100 --decision "BB vs SB:150"').status == 2


def test_a_trees_grid_is_in_the_unit(cli):
    line = 'nash --stacks 1500,1500 --blinds 50,100 --lock "SB to 200=AA" --lock "other=none" --decision SB --unit bb'
    # A raise that is always folded to wins both blinds.
    assert re.search(r"\nA +R\+1\.50* ", cli(line).out)


def test_ctrl_c_prints_the_best_strategy_of_a_tree(cli, monkeypatch):
    def interrupted(spot, *limits):
        raise Interrupted(aces_take("200", 1)[1], spot.model)

    monkeypatch.setattr(equilibrium, "solve", interrupted)
    run = cli("nash --stacks 1500,1500 --blinds 50,100 --raises 2")
    assert (run.status, "INTERRUPTED" in run.out) == (130, True)
    assert re.search(r"raise to 200 +0.5 +AA\n", run.out)


@pytest.mark.parametrize(
    ("interval", "start", "relation"),
    [
        ((0.001, 0.004), "SOLVED: ", "within"),
        ((0.001, 0.04), "NOT SOLVED: after 7 steps", "not known to be within"),
        ((0.02, 0.04), "NOT SOLVED: after 7 steps", "above"),
    ],
)
def test_a_sampled_conclusion_gives_its_interval(interval, start, relation):
    game = whole_game(ONE_RAISE)
    line = Solved(game, made_up(game, interval=interval), Fraction(1), "chips").conclusion()
    assert line.startswith(start)
    assert f"({interval[0]} to {interval[1]} at 99.9% confidence, as audited on fresh deals), {relation} the" in line


def test_a_search_that_misses_only_a_hands_bound_says_so():
    game = whole_game(ONE_RAISE)
    found = made_up(game, interval=(0.001, 0.004), is_within_hand_bound=False)
    line = Solved(game, found, Fraction(1), "chips").conclusion()
    assert re.match("NOT SOLVED.*within the tolerance of 0.01, but a single hand may give up more", line)


@pytest.mark.parametrize(
    ("error", "start"), [(0.026, "SOLVED for the model's estimated values only"), (0.001, "SOLVED:")]
)
def test_a_models_error_above_the_tolerance_limits_the_conclusion(error, start):
    game = whole_game({"stacks": [900] * 5, "blinds": [50, 100], "payouts": [65, 35], "model": "ruin"})
    assert Solved(game, made_up(game, error=error), Fraction(1), "money").conclusion().startswith(start)


@pytest.mark.parametrize(("keys", "is_noted"), [({}, False), ({"raises": [2]}, True), ({"max_all_in": 4}, True)])
def test_further_hands_that_are_a_smaller_game_get_a_note(keys, is_noted):
    spot = parse_spot({"stacks": [900] * 4, "blinds": [50, 100], "model": "fgs"} | keys)
    notes = conventions(spot, Events(False, False, False, False, False))
    assert ("the further hands are pure push/fold, with at most 3 all in" in notes) == is_noted


# Pages, and sampled deals.


def test_a_trees_page_opens_at_its_decision_with_the_endings(cli, tmp_path):
    assert cli(f"nash {RE_SHOVE} --lock BTN --html {tmp_path / 'page.html'}").status == 0
    first, *others = page_data(tmp_path / "page.html")["decisions"]
    assert (first["name"], bool(first["tree"])) == ("SB vs BTN:200", True)
    assert re.fullmatch(r"AA: push 100% \(\+[\d.]+\), fold 0%", first["titles"][0])
    assert "BB vs BTN:200" in [decision["name"] for decision in others]


@pytest.fixture
def seeds(monkeypatch):
    """Puts a made-up answer in the place of the sampled solver's, and lists the seeds that it is given."""
    given = []

    def solve(spot, tolerance, steps, seed):
        given.append(seed)
        return made_up(spot, interval=(0.001, 0.004), accuracy="sampled")

    monkeypatch.setattr(sampled, "solve", solve)
    return given


def test_a_sampled_page_holds_the_most_met_decisions_and_counts_nothing(cli, tmp_path, seeds):
    page = tmp_path / "page.html"
    assert cli(f"nash --stacks 7x900 --blinds 50,100 --max-all-in 7 --html {page}").status == 0
    held = page_data(page)["decisions"]
    assert (len(held), any(decision["tree"] for decision in held)) == (60, False)
    assert f"{2**7 - 2 - 60} decisions" in page.read_text()


def test_the_seed_goes_in_and_the_interval_comes_out(cli, seeds):
    assert json.loads(cli(f"nash {FOUR_FLAGS} --seed 5 --json").out)["interval"] == [0.001, 0.004]
    asked = {"stacks": [900] * 4, "blinds": [50, 100], "max_all_in": 4, "seed": 6}
    assert "interval" in json.loads(cli("serve", json.dumps({"id": 1, "op": "nash", "input": asked})).out)["result"]
    assert seeds == [5, 6]
    assert cli(f"nash {DUEL_FLAGS} --seed -1").status == cli("nash --chart --seed 1").status == 2
    assert "rejected" in json.loads(cli("serve", json.dumps({"id": 1, "op": "nash", "input": DUEL | {"seed": -1}})).out)


# Passing it on.


def test_a_trees_json_is_audited_by_its_actions(cli):
    printed = cli(f"nash {DUEL_FLAGS} --json").out
    result = json.loads(printed)
    assert "interval" not in result
    run = cli(f"verify {DUEL_FLAGS} --strategy -", printed)
    assert run.status == 0
    assert "beside its strategy (equities, " in run.out
    assert cli(f"verify {DUEL_FLAGS} --strategy -", json.dumps({"id": 1, "result": result})).status == 0
    assert cli(f"verify {DUEL_FLAGS} --strategy -", json.dumps(result["strategy"])).status == 1
    result["strategy"]["SB"]["AA"] = 0.123
    assert "beside its strategy (strategy, " in cli(f"verify {DUEL_FLAGS} --strategy -", json.dumps(result)).out


def test_every_frequency_of_a_tree_is_judged_or_counted():
    found = engine.nash(DUEL)
    audit = verify.strategy(DUEL, found.actions)
    bets = sum(len(play) - 1 for play in found.actions.values())
    assert audit.frequencies + sum(each.count for each in audit.unjudged) == 169 * bets


def test_a_trees_ranges_are_a_spots_ranges_and_its_rows_hold_every_action():
    found = engine.nash(DUEL)
    assert list(found.ranges["SB"]) == ["push", "200", "call"]
    assert verify.strategy(DUEL | {"ranges": found.ranges}, tolerance=1e-3).agrees
    totals = pandas.DataFrame(found).groupby(["decision", "hand"])["frequency"].sum()
    assert totals.tolist() == pytest.approx([1] * 169 * len(found.actions))


def test_rounded_weights_never_add_up_to_more_than_one():
    ranges = rounded_ranges({"push": {"AA": 0.336}, "200": {"AA": 0.336}, "call": {"AA": 0.328}}, 2)
    assert [100 * hands.frequencies()["AA"] for hands in ranges.values()] == [34, 33, 33]


# Comparing models.


def test_a_change_is_named_by_its_actions_and_keeps_the_fields_of_a_push():
    (change,), too_close = differences(*aces_take("push", 0.5), *aces_take("200", 0.5))
    assert (change.decision, change.added, change.dropped, too_close) == ("SB", [], ["AA"], [])
    assert change.switches == [Switch("push", "200", ["AA"])]
    assert Played(*aces_take("200", 0.5), "SB vs SB:200 BB").hands == ["AA"]


@pytest.mark.parametrize(("lead", "reach", "changes"), [(0.012, 1, 1), (0.010, 1, 0), (0.012, 0.5, 0)])
def test_a_difference_within_the_errors_and_tolerances_is_no_change(lead, reach, changes):
    # Each solve has an error of 0.001 and a tolerance of 0.01.
    game, before = aces_take("push", lead)
    _, after = aces_take("200", lead)
    clear, too_close = differences(game, before, game, replace(after, reach=dict.fromkeys(after.reach, reach)))
    assert (len(clear), len(too_close)) == (changes, 1 - changes)


@pytest.mark.parametrize(("lead", "changes"), [(0.03, 1), (0.02, 0)])
def test_two_models_values_are_compared_on_one_scale(lead, changes):
    game, before = aces_take("push", lead)
    _, after = aces_take("200", 0)
    in_chips = replace(after, equities=[2500.0, 2500.0], error=0.1, tolerance=1.0)
    assert len(differences(game, before, game, in_chips)[0]) == changes


def test_a_decisions_own_error_sets_its_digits_and_what_is_too_close():
    game, before = aces_take("push", 0.5)
    after = replace(aces_take("200", 0.5)[1], value_errors={"SB": 2.0})
    assert differences(game, before, game, after)[0] == []
    assert Solved(game, after, Fraction(1), "chips").at("SB").cell("72o") == "F+1"


def test_sampled_deals_are_not_solved_again_and_a_models_error_still_counts(monkeypatch):
    monkeypatch.delattr(disturbed, "disturbed_strategies")
    game = whole_game({"stacks": [900] * 4, "blinds": [50, 100], "payouts": [65, 35], "max_all_in": 4})
    opening = {"push": by_hand(0.0, AA=1.0, KK=1.0), "fold": by_hand(1.0, AA=0.0, KK=0.0)}
    values = {"push": by_hand(-1.0, AA=0.3, KK=0.1), "fold": by_hand(0.0)}
    other = made_up(game, opening, values, error=0.2)
    (change,), (close,) = differences(game, made_up(game), game.under("ruin"), other)
    assert (change.added, close.added) == (["AA"], ["KK"])


def test_compare_shows_a_trees_changes_by_action(cli):
    line = "compare --stacks 2000,1500,1000 --blinds 50,100 --payouts 65,35 --raises 2 --model chips"
    shown = cli(line).out
    # Chip EV has no premium on survival, so the big blind calls a push with more hands.
    assert re.search(r"\nBB vs SB +[\d.]+ +fold +push +\w", shown)
    assert "A hand counts by the action that it takes most often." in shown
