"""What `pushfold` prints of a betting tree. Ranges that take every hand alike make each chance a plain product."""

import json
import re

import pytest

from tests.report.pages import table_after

# Aces against kings that share one suit with them: the boards that each wins, and the ties, of 1,712,304.
WINS, LOSSES, TIES = 1_399_204, 305_177, 7923
BOARDS = WINS + LOSSES + TIES

# The big blind folds to any bet, but for a quarter of the time, when it re-shoves over the smaller raise.
STEAL = {
    "stacks": [1000, 1000],
    "blinds": [50, 100],
    "ranges": {
        "SB": {"200": "KK", "300": "QQ", "push": "JJ"},
        "BB vs SB:200": "random:0.25",
        "other": "none",
    },
}
LIMPED = {
    "stacks": [1000, 1000],
    "blinds": [50, 100],
    "decision": "BB vs SB:100",
    "ranges": {"SB": {"call": "KhKd"}, "BB vs SB:100": {"300": "QQ", "push": "JJ"}, "other": "none"},
}
FIVE_WAY = "pushfold --stacks 100,200,300,400,500 --blinds 5,10 --max-all-in 5 --range other=random:0.5 --samples 4000"


def run(cli, spot, *flags):
    done = cli(["pushfold", "-", *flags], json.dumps(spot))
    assert done.status == 0, done.err
    return done.out


def branches_of(tree):
    for branch in tree:
        yield branch
        yield from branches_of(branch["branches"])


def test_a_tree_follows_the_decider_to_a_later_fold(cli):
    printed = run(cli, STEAL, "--hand", "72o")
    # A steal wins the big blind, and a fold to the re-shove loses the raise: 0.75 * 1,100 + 0.25 * 800.
    assert "72o: push = 1,100.00; raise to 300 = 1,100.00; raise to 200 = 1,025.00; fold = 950.00." in printed
    assert "Too close to call between push and raise to 300" in printed
    assert [row[:2] + row[5:] for row in table_after(printed, "of parent %")] == [
        ["push: SB takes the pot", "100.0000", "1,100", "900"],
        ["raise to 300: SB takes the pot", "100.0000", "1,100", "900"],
        ["raise to 200", "100.0000"],
        ["BB all in", "25.0000"],
        ["SB folds: BB takes the pot", "25.0000", "800", "1,200"],
        ["the rest fold: SB takes the pot", "75.0000", "1,100", "900"],
        ["fold: BB takes the pot", "100.0000", "950", "1,050"],
    ]


def test_a_grid_names_the_best_action_and_its_lead(cli):
    ranges = STEAL["ranges"] | {"SB": {"200": "KK", "300": "QQ"}}
    printed = run(cli, STEAL | {"ranges": ranges})
    _, _, *rows, legend = printed.split("\n\n")[1].splitlines()
    assert {cell for row in rows for cell in row.split()[1:]} == {"R2+75"}  # 1,100 against 1,025.
    assert legend == "R2 = raise to 300, R1 = raise to 200, F = fold, ? = too close to call"
    assert "Raise to 300 with: random (1,326 combos, 100.0%)\nRaise to 200 with: none" in printed
    assert "Go all in" not in printed


def test_a_grid_of_two_actions_is_their_difference(cli):
    printed = run(cli, STEAL | {"ranges": STEAL["ranges"] | {"SB": {"200": "KK"}}})
    title, _, *rows = printed.split("\n\n")[1].splitlines()
    assert title.startswith("Raise to 200 minus fold;")
    assert {cell for row in rows for cell in row.split()[1:]} == {"+75"}  # 1,025 against 950.


def test_a_free_check_is_checked_down(cli):
    printed = run(cli, LIMPED, "--hand", "AsAh")
    checked = 900 + 200 * (WINS + TIES / 2) / BOARDS
    assert f"check = {checked:,.2f}." in printed
    assert "Checked down: 100.0000% after check." in printed
    assert [row[:2] for row in table_after(printed, "of parent %")[-4:]] == [
        ["check: checked down", "100.0000"],
        ["SB = BB", f"{100 * TIES / BOARDS:.4f}"],
        ["SB > BB", f"{100 * LOSSES / BOARDS:.4f}"],
        ["BB > SB", f"{100 * WINS / BOARDS:.4f}"],
    ]


def test_the_json_tree_names_each_action_and_marks_what_is_checked_down(cli):
    hand = json.loads(run(cli, LIMPED, "--hand", "AsAh", "--json"))["hands"]["AsAh"]
    assert [(each["action"], each["equity"]) for each in hand["tree"]] == [
        ("push", pytest.approx(1100)),
        ("300", pytest.approx(1100)),
        ("check", pytest.approx(900 + 200 * (WINS + TIES / 2) / BOARDS)),
    ]
    marked = [each["label"] for each in branches_of(hand["tree"]) if each.get("checked_down")]
    assert marked == ["SB = BB", "SB > BB", "BB > SB"]


@pytest.mark.slow
def test_exact_values_are_fractions_for_each_action(cli):
    ranges = {"SB": {"200": "KhKd"}, "BB vs SB:200": {"600": "QQ", "push": "JJ"}, "other": "none"}
    printed = run(cli, STEAL | {"decision": "BB vs SB:200", "ranges": ranges}, "--hand", "AsAh", "--exact")
    assert "\npush = 1200\nraise to 600 = 1200\nfold = 900\n" in printed


def test_a_sampled_showdown_of_five_names_the_winner_of_each_pot(cli):
    (push, _) = json.loads(cli(f"{FIVE_WAY} --hand 72o --json").out)["hands"]["72o"]["tree"]
    five_way = push
    for seat in ("CO", "BTN", "SB", "BB"):
        five_way = five_way["branches"][0]
        assert five_way["label"] == f"{seat} all in"
    assert five_way["chance"] == pytest.approx(1 / 16, abs=0.02)
    stacks = {each["label"]: " ".join(each["stacks"]) for each in five_way["branches"]}
    assert len(stacks) == len(five_way["branches"])
    # The pots hold 500, 400, 300 and 200, and the big blind gets 100 back.
    assert stacks["BB wins"] == "0 0 0 0 1500"
    assert stacks["SB wins"] == "0 0 0 1400 100"
    assert stacks["HJ wins; side pots: BTN, BB"] == "500 0 700 0 300"
    assert stacks["CO wins; side pot: SB"] == "0 900 0 500 100"


@pytest.mark.parametrize(("flag", "most"), [("", 60), ("--rows 12", 12)])
def test_a_large_tree_is_abridged_and_still_adds_up(cli, flag, most):
    printed = cli(f"{FIVE_WAY} --hand AA {flag}").out
    rows = table_after(printed, "of parent %")
    # Branches that are equally likely are shown or summed together, so the rows come in steps.
    assert most / 2 <= len(rows) <= most
    tree = json.loads(cli(f"{FIVE_WAY} --hand AA --json").out)["hands"]["AA"]["tree"]
    endings = sum(each["stacks"] is not None for each in branches_of(tree))
    summed = sum(int(count) for count in re.findall(r"\((\d+) endings\)", printed))
    shown = sum(len(row) > 5 for row in rows)
    assert shown + summed == endings
    assert f"{summed} of {endings} endings have no row" in printed


def test_summed_branches_keep_their_chance(cli):
    seats = "--stacks 900,900,900,900,900,900 --blinds 50,100 --max-all-in 2"
    printed = cli(f"pushfold {seats} --decision LJ --range open=none --range call=random:0.1 --hand AA --rows 6").out
    chances = {row[0]: row[1] for row in table_after(printed, "of parent %")}
    assert chances["the rest fold: LJ takes the pot"] == f"{100 * 0.9**5:.4f}"
    assert chances["HJ all in (3 endings)"] == "10.0000"
    assert chances["CO all in (3 endings)"] == "9.0000"
    assert chances["the others (9 endings)"] == f"{100 * (0.9**2 - 0.9**5):.4f}"


def test_a_bust_that_no_deal_met_is_not_called_impossible(cli):
    """The button covers both who are all in, and can bust only if the small blind comes in, once in a billion deals."""
    ranges = "--range other=random --range 'SB vs HJ CO BTN=AA:0.0000001' --range 'BB vs HJ CO BTN=none'"
    ranges += " --range 'SB vs HJ CO=none' --range 'BB vs HJ CO=KK'"
    line = f"pushfold --stacks 5,5,9,20,5 --blinds 1,2 --max-all-in 4 --decision 'BTN vs HJ CO' {ranges}"
    rows = table_after(cli(f"{line} --hand JJ --samples 1000").out, "of parent %")
    busts = {row[0]: row[4] for row in rows}
    assert (busts["push"][0], busts["fold"]) == ("<", "0.0000")


@pytest.mark.parametrize("flags", ["--rows 5", "--rows 5 --hand AA --json"])
def test_rows_go_with_a_printed_tree(cli, flags):
    done = cli(f"{FIVE_WAY} {flags}")
    assert (done.status, "--rows goes with --hand" in done.err) == (2, True)
