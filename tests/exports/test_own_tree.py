"""An export's own tree, solved, with its strategy beside the solution."""

import json
import re
from dataclasses import replace

import pytest

from icmref import engine
from icmref.formats import reading
from icmref.model.betting import decisions
from icmref.model.cards import CLASSES
from icmref.model.lines import turn_at
from icmref.model.plays import actions_of
from icmref.model.spot_keys import parse_spot
from icmref.model.strategy import whole_game
from icmref.verify.contest import Contest, Exploitability, contest, sides
from tests.exports import writing
from tests.exports.example import PATH

# Winner takes all, so a chip is worth 1/30 and a point is 30 chips. The big blind covers the others.
TABLE = {"stacks": [900, 900, 1200], "blinds": [50, 100], "payouts": [100], "card_removal": "full"}
CHIP = 1 / 30
# The button goes all in or raises with nothing, so the raise is in the tree and no hand takes it.
EVERYONE_FOLDS = {"BTN": {"200": "none", "push": "none"}, "other": "none"}
# The button always raises, and both blinds always call. Their only other action is a fold.
ALWAYS_A_FLOP = {"BTN": {"200": "random"}, "other": {"call": "random"}}


def no_values(spot):
    """Values of 0 for every action. They make it an export with full card removal, and play no other part."""
    return {branch.action: [0] * len(CLASSES) for branch in turn_at(spot).branches}


def export_of(ranges, tmp_path, without=None):
    """The path of an export with this strategy. It has no node for the decision `without`."""
    spot = parse_spot(TABLE | {"ranges": ranges})
    files = writing.documents(spot, no_values)
    if without:
        del files[f"nodes/{decisions(spot).index(spot.parse_decision(without))}.json"]
    return writing.write(files, tmp_path / "export.zip")


def tree_in(path):
    return reading.read(str(path)).printed.tree().spot


def test_against_seats_that_always_fold_the_button_gains_the_blinds(tmp_path):
    exported = tree_in(export_of(EVERYONE_FOLDS, tmp_path))
    found = engine.nash(exported)
    both = contest(exported, found)
    # The button would win 150 chips, and the small blind 150 more than it keeps by folding. No flop can change that.
    assert both.export.estimate == pytest.approx(150 * CHIP)
    assert both.certain == pytest.approx(150 * CHIP)
    assert (both.left_out, both.missing, both.deals, both.point) == (0, (), 0, pytest.approx(1))
    assert both.ours.estimate == pytest.approx(found.exploitability, abs=1e-8)
    assert both.lower == "ours"


def test_a_gain_that_rests_on_checking_down_is_not_certain(tmp_path):
    exported = tree_in(export_of(ALWAYS_A_FLOP, tmp_path))
    both = contest(exported, engine.nash(exported))
    assert both.left_out == pytest.approx(1)
    # Checked down, the button pays 200 for a pot of 600, so it gains by folding what wins under a third of the time.
    assert both.export.seat == 0
    assert both.export.least > CHIP
    # After a flop, even the worst hand might win it all.
    assert both.certain == 0
    assert both.from_play_left_out == both.export.most


def test_at_a_missing_node_both_are_locked_to_the_same_play(tmp_path):
    exported = tree_in(export_of(EVERYONE_FOLDS, tmp_path, without="BB vs SB"))
    found = engine.nash(exported)
    export, ours = sides(exported, found)
    missing = exported.parse_decision("BB vs SB")
    assert export.locks == ours.locks
    assert list(export.locks) == [missing]
    assert actions_of(export.play_for(missing))["push"].frequencies()["AA"] == pytest.approx(1, abs=1e-3)
    assert export.ranges == exported.ranges
    assert contest(exported, found).missing == ("BB vs SB",)


def test_the_solved_tree_reopens_the_betting_where_the_export_does():
    keys = {"stacks": [5000, 1199, 5000], "blinds": [100, 200]}
    ranges = {"BTN": {700: "AA"}, "BB vs BTN:700 SB": {"call": "AA"}, "other": "KK"}
    by_the_rules = parse_spot(keys | {"ranges": ranges, "decision": "BTN vs BTN:700 SB BB:1199"})
    exported = replace(by_the_rules, leaves_out_play=True)
    assert turn_at(whole_game(by_the_rules)).branches[0].action == "call"
    # The command makes the game, and the solver then makes it again.
    assert turn_at(whole_game(whole_game(exported))).branches[0].action == "push"


@pytest.mark.parametrize(
    ("ours", "lower"), [((0, 1, 1.9), "ours"), ((0, 1, 2), "cannot tell"), ((4.1, 5, 6), "export")]
)
def test_one_is_the_lower_only_if_the_intervals_are_apart(ours, lower):
    both = Contest(Exploitability(2, 3, 4, 0), Exploitability(*ours, 0), 0.5, 0.1, (), 1, 1000)
    assert (both.lower, both.from_play_left_out) == (lower, 3.5)


def test_the_command_solves_the_exports_tree_only_when_it_is_asked_to(cli, tmp_path):
    path = export_of(EVERYONE_FOLDS, tmp_path)
    plain = json.loads(cli(["nash", path, "--json"]).out)
    run = cli(["nash", path, "--own-tree", "--json"])
    result = json.loads(run.out)
    assert (set(plain["actions"]["BTN"]), "own_tree" in plain) == ({"push", "fold"}, False)
    assert set(result["actions"]["BTN"]) == {"push", "200", "fold"}
    assert result["own_tree"]["export"]["exploitability"] == pytest.approx(150 * CHIP)
    assert (run.status, result["own_tree"]["less_exploitable"]) == (0, "ours")


def test_the_report_gives_both_figures_and_names_what_is_missing(cli, tmp_path):
    run = cli(["nash", export_of(EVERYONE_FOLDS, tmp_path, without="BB vs SB"), "--own-tree"])
    assert re.search(r"^the export's +BTN +5 +5$", run.out, re.MULTILINE)
    assert "The export has no node for 1 decision (BB vs SB)." in run.out
    assert run.out.endswith("OURS IS THE LOWER exploitability in this game.\n")


def test_a_few_deals_at_four_seats_cannot_tell_two_good_strategies_apart(cli):
    run = cli(["nash", PATH, "--own-tree", "--samples", 4096, "--tolerance", 5, "--steps", 48, "--json"])
    both = json.loads(run.out)["own_tree"]
    assert (both["deals"], both["less_exploitable"]) == (4096, "cannot tell")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([PATH, "--own-tree", "--payouts", "65,35"], "no flag may change its table or spot"),
        ([PATH, "--own-tree", "--raises", "2"], "no flag may change its table or spot"),
        ([PATH, "--own-tree", "--unit", "bb"], "--unit bb sets the payouts aside"),
        ([PATH, "--own-tree", "--samples", "5"], "samples"),
        ([PATH, "--samples", "5000"], "--samples goes with --own-tree"),
        ([PATH.with_name("hrc-export"), "--own-tree"], "needs a HoldemResources export that has its nodes"),
    ],
)
def test_what_would_not_be_the_exports_game_is_refused(cli, arguments, message):
    run = cli(["nash", *arguments])
    assert run.status == 2
    assert message in run.err
