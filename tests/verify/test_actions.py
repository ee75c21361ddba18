"""Values and ranges at a decision with any actions, worked by hand in chips.

Two stacks of 1,000 play blinds of 50 and 100. The big blind folds to a push and goes all in over anything less, and
the small blind then folds. So each of its hands has 1,100 after a push, 800 after a raise to 200, 900 after a call and
950 after a fold.
"""

import json

import pandas as pd
import pytest

from icmref import InputError, verify

ANSWERS = {"BB vs SB:200": "100%", "BB vs SB:100": "100%", "other": "none"}


def spot(small_blind, decision="SB"):
    return {"stacks": [1000, 1000], "blinds": [50, 100], "decision": decision, "ranges": {"SB": small_blind} | ANSWERS}


FOUR = spot({"push": "QQ", "200": "KK", "call": "JJ"})
RAISE_OR_FOLD = spot({"200": "KK"})
PUSH_OR_FOLD = {"stacks": [1000, 1000], "blinds": [50, 100], "ranges": {"BB vs SB": "none"}}
# The other two aces win half of any showdown, and fold to a push.
LIMPED = spot({"call": "AcAd"}, "BB vs SB:100")
RAISED = spot({"200": "AcAd"}, "BB vs SB:200")
PUSHED = spot({"push": "AcAd", "200": "KK"}, "BB vs SB")


@pytest.fixture
def run(cli, tmp_path):
    def call(game, flags, text=""):
        (tmp_path / "spot.json").write_text(json.dumps(game))
        return cli(["verify", tmp_path / "spot.json", *flags.split()], text)

    return call


def outcome(run):
    """The status, and the counts of the numbers judged and claimed."""
    verdict = json.loads(run.out)
    return verdict["status"], verdict["coverage"]["judged"], verdict["coverage"]["claimed"]


@pytest.mark.parametrize(
    ("game", "text", "expected"),
    [
        (FOUR, "hand,fold,call,200,push\nAA,950,900,800,1100", ("agrees", 4, 4)),
        (FOUR, "hand fold call 200 push\nAA 950 900 800 1100", ("agrees", 4, 4)),
        (FOUR, "hand,fold,call,200,push\nAA,950,800,900,1100", ("disagrees", 4, 4)),
        (FOUR, "hand;EV (call);Raise to 200 (chips);EV (all in)\nAA;900;800;1100", ("agrees", 3, 3)),
        (FOUR, "hand,EV (200)\nAA,800", ("agrees", 1, 1)),
        (FOUR, "hand,raise,push\nAA,800,1100", ("agrees", 2, 2)),
        (FOUR, "hand,1000\nAA,1100", ("agrees", 1, 1)),
        (FOUR, "hand,call\nAA,1100", ("disagrees", 1, 1)),
        (FOUR, "Raise to 200\nAA 800", ("agrees", 1, 1)),
        (FOUR, "200\nAA 1100", ("disagrees", 1, 1)),
        (FOUR, "hand,55,88,fold\nAA,1,1,950", ("agrees", 1, 3)),
        (FOUR, "hand,push,300,check,raise 3x\nAA,1100,800,950,800", ("agrees", 1, 4)),
        (FOUR, "hand,push,fold,diff\nAA,1100,950,150", ("agrees", 2, 3)),
        (FOUR, '{"hands": {"AA": {"fold": 950, "call": 900, "200": 800, "push": 1100}, "KK": null}}', ("agrees", 4, 4)),
        (FOUR, '{"AA": {"200.0": 802, "push": 1100}}', ("disagrees", 2, 2)),
        (FOUR, '{"AA": {"300": 800, "push": 1100, "difference": 150}}', ("agrees", 1, 3)),
        (RAISE_OR_FOLD, "AA 800", ("agrees", 1, 1)),
        (RAISE_OR_FOLD, "AA 1100", ("disagrees", 1, 1)),
        (RAISE_OR_FOLD, "hand,200,fold,diff\nAA,800,950,-150", ("agrees", 3, 3)),
        (RAISE_OR_FOLD, "hand,push,fold,diff\nAA,800,950,-150", ("agrees", 1, 3)),
        (RAISE_OR_FOLD, "hand,200,push minus fold\nAA,800,-150", ("agrees", 1, 2)),
        (LIMPED, "hand,check,push,diff\nAsAh,1000,1100,100", ("agrees", 3, 3)),
        (LIMPED, "hand,fold,push\nAsAh,1000,1100", ("agrees", 1, 2)),
        (RAISED, "hand,call,fold\nAsAh,1200,900", ("agrees", 1, 2)),
        (PUSHED, "hand,call,fold\nAsAh,1000,900", ("agrees", 2, 2)),
        (PUSH_OR_FOLD, "hand,raise\nAA,1100", ("agrees", 1, 1)),
        (PUSH_OR_FOLD, "10\nAA 1100", ("agrees", 1, 1)),
        (PUSH_OR_FOLD, "hand,push,call,200\nAA,1100,0.3,7", ("agrees", 1, 3)),
    ],
)
def test_each_column_is_judged_as_its_own_action_or_counted_as_not_judged(run, game, text, expected):
    assert outcome(run(game, "--claim - --json", text)) == expected


def test_a_column_that_is_not_judged_is_named_with_the_actions(run):
    printed = run(FOUR, "--claim - --strict", "hand,200,300\nAA,800,700")
    assert printed.status == 1
    assert printed.out.splitlines()[1].split()[:3] == ["AA", "200", "800"]
    assert 'Not judged: 1 in the column "300", since the actions here are push, 200, call and fold.' in printed.out


@pytest.mark.parametrize(
    ("game", "flags", "text", "message"),
    [
        (FOUR, "--hand AA --claim 1100", "", "the actions here are push, 200, call and fold; say with --of"),
        (FOUR, "--claim -", "hand,EV\nAA,1100", "say with --of"),
        (FOUR, "--claim -", '{"AA": 1100}', "say with --of"),
        (FOUR, "--claim-range 100%", "", "say with --of"),
        (FOUR, "--hand AA --claim 150 --of difference", "", "the actions here are push, 200, call and fold"),
        (FOUR, "--hand AA --claim 800 --of 300", "", '"300" cannot be claimed at this decision'),
        (FOUR, "--hand AA --claim 800 --of limp", "", "is not one of"),
        (FOUR, "--claim -", "hand,300\nAA,800", "no column that can be judged"),
        (FOUR, "--claim -", "check\nAA 950", '"check" cannot be claimed'),
        (FOUR, "--claim -", "hand,200,raise to 200\nAA,800,1", "which column is the 200"),
        (FOUR, "--claim -", '{"AA": {"200": 800, "200.0": 1}}', "two claims of 200"),
        (FOUR, "--claim -", "hand,EV (200)\nAA,800\nhand,EV (300)\nKK,800", '"hand" is not one hand'),
        (FOUR, "--claim-range AA --of difference", "", "cannot be of difference"),
        (spot({"200": "KK", "300": "QQ"}), "--claim -", "hand,raise\nAA,800", "no column that can be judged"),
        (RAISE_OR_FOLD, "--hand AA --claim 800 --of push", "", "the actions here are 200 and fold"),
        (RAISE_OR_FOLD, "--claim-range none --of push", "", "the actions here are 200 and fold"),
        (LIMPED, "--hand AsAh --claim 1000 --of fold", "", "the actions here are push and check"),
        (PUSH_OR_FOLD, "--claim -", "hand,200\nAA,1100", "the actions here are push and fold"),
    ],
)
def test_a_claim_of_no_one_action_is_refused(run, game, flags, text, message):
    refused = run(game, flags, text)
    assert refused.status == 2
    assert message in refused.err


@pytest.mark.parametrize(
    ("game", "flags", "text", "expected"),
    [
        (FOUR, "--hand AA --claim 800 --of 200", "", ("agrees", 1, 1)),
        (FOUR, "--hand AA --claim 900 --of call", "", ("agrees", 1, 1)),
        (FOUR, "--claim - --of 200.0", "hand,200,push\nAA,800,1", ("agrees", 1, 2)),
        (RAISE_OR_FOLD, "--claim - --of difference", "hand,200,fold\nAA,-150,0", ("agrees", 1, 2)),
        (RAISE_OR_FOLD, "--claim - --tolerance 5", "hand,200,fold,diff\nAA,804,946,-150", ("disagrees", 3, 3)),
    ],
)
def test_of_names_an_action(run, game, flags, text, expected):
    assert outcome(run(game, f"{flags} --json", text)) == expected


@pytest.mark.parametrize("claim", ["949", "951", "950.01"])
def test_a_claim_that_is_a_whole_digit_from_a_round_value_does_not_pass_on_our_error(claim):
    verdict = verify.push_fold(PUSH_OR_FOLD, {"AsAh": claim}, of="fold")
    assert verdict.status == "undecided"
    assert verdict.unjudged[0].what.startswith("a whole last digit off")
    assert verify.push_fold(PUSH_OR_FOLD, {"AsAh": claim}, of="fold", exact=True).status == "disagrees"


def test_the_value_of_another_action_is_named_as_that(run):
    printed = run(FOUR, "--hand AA --claim 800 --of call").out
    assert "other-quantity: the values are of another of push, 200, call and fold" in printed


def test_two_names_for_one_bet_are_both_judged_and_are_one_choice():
    both = PUSHED | {"ranges": PUSHED["ranges"] | {"BB vs SB": {"call": "KK", "push": "QQ"}}}
    claims = {"call": 1000, "push": 1000, "fold": 900, "difference": 100}
    assert verify.push_fold(both, {"AsAh": claims}, strict=True).agrees
    assert not verify.push_fold(both, {"AsAh": claims | {"push": 1002}}).agrees
    assert verify.push_fold(both, {"AsAh": 1000}).agrees
    assert verify.push_range(both, "none", of="push").mistakes[0].loss == pytest.approx(100)


def test_python_and_batches_take_an_action_as_a_number():
    assert verify.push_fold(FOUR, {"AA": {200: 800, "fold": 950}}, strict=True).agrees
    assert verify.push_fold(FOUR, pd.DataFrame({200: [800], "call": [900]}, ["AA"]), strict=True).agrees
    assert verify.push_fold(FOUR, pd.DataFrame({200: [800]}, ["AA"])).agrees
    with pytest.raises(InputError, match="cannot be claimed"):
        verify.push_fold(RAISE_OR_FOLD, pd.DataFrame({"call": [800]}, ["AA"]))
    (item,) = verify.batch([{"op": "pushfold", "input": FOUR, "claim": {"AA": 800}, "of": 200}])
    assert item.status == "agrees"


@pytest.mark.parametrize(
    ("game", "hands", "of", "mistakes", "loss"),
    [
        (FOUR, "100%", "push", 0, None),
        (FOUR, "none", "200", 0, None),
        (FOUR, "AA", "push", 168, 1100 - 950),
        (FOUR, "AA", "200", 1, 1100 - 800),
        (FOUR, "AA:0.5", "call", 1, (1100 - 900) / 2),
        (RAISE_OR_FOLD, "none", None, 0, None),
        (RAISE_OR_FOLD, "AA,KK", None, 2, 950 - 800),
    ],
)
def test_a_range_is_held_against_the_best_other_action(game, hands, of, mistakes, loss):
    verdict = verify.push_range(game, hands, of=of)
    assert (verdict.agrees, verdict.coverage.judged) == (not mistakes, 169)
    assert [mistake.loss for mistake in verdict.mistakes] == pytest.approx([loss] * mistakes)


def test_a_sample_too_rough_to_tell_a_fault_from_the_truth_names_none(run):
    ranges = {"CO": {"200": "TT+,Ax", "push": "22"}, "other": {"call": "77+", "push": "AK"}}
    game = {"stacks": [900, 1000, 150, 800], "blinds": [50, 100], "payouts": [5, 3, 2], "ranges": ranges}
    verdict = json.loads(run(game, "--claim-range TT+ --of 200 --samples 5000 --json").out)
    assert (verdict["accuracy"], verdict["status"], verdict["causes"]) == ("sampled", "disagrees", [])


def test_a_ranges_report_names_its_action_and_what_is_not_judged(run):
    printed = run(FOUR, "--claim-range AA --of 200").out
    assert printed.splitlines()[0] == "hand  claimed 200  200 minus the best other    loses"
    assert "which of push, call and fold the others take is not judged" in printed
    assert json.loads(run(RAISE_OR_FOLD, "--claim-range none --json").out)["action"] == "200"
