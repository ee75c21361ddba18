"""`check` on a solver's raise trees, and on its ties."""

from functools import cache

import pytest

from icmref import engine
from icmref.conformance.checker.judging import judge_reply
from icmref.conformance.checker.notes import on_trials
from icmref.conformance.checker.questions import fresh, golden_questions
from icmref.conformance.checker.replies import NoReplyError
from icmref.conformance.checker.runner import Runner
from icmref.conformance.checker.settings import Settings
from icmref.protocol.grading import Tolerance
from icmref.protocol.solver_spots import SOLVER_SPOTS, TREE_SPOTS
from tests.conformance import wrong

QUESTIONS = {question.id.removeprefix("nash/"): question for question in golden_questions() if question.op == "nash"}
TREES = [QUESTIONS[spot.name] for spot in TREE_SPOTS]
TRIAL = TREES[0]
PUSH_FOLD = QUESTIONS["heads-up-10-blinds"]


@cache
def solved(name):
    return engine.nash(QUESTIONS[name].input)


def judged(question, **result):
    return judge_reply(question, {"result": result}, Tolerance())


@pytest.mark.parametrize("name", [spot.name for spot in TREE_SPOTS])
def test_a_solution_of_each_tree_is_right_and_raises(name):
    found = solved(name)
    assert judged(QUESTIONS[name], actions=found.actions, equities=list(found.equities)).kind == "right"
    first = next(iter(found.actions.values()))
    assert any(action.isdigit() and max(hands.values()) > 0.5 for action, hands in first.items())


def test_the_pushes_alone_are_no_answer_to_a_tree():
    finding = judged(TRIAL, strategy=solved("heads-up-min-raise").strategy)
    assert (finding.kind, finding.detail) == ("malformed reply", 'the result has no "actions" object')


def test_a_best_response_takes_the_raise_that_a_reply_leaves_out():
    pushes = engine.nash({"stacks": [1800, 1800], "blinds": [50, 100]}).strategy
    finding = judged(TRIAL, actions=pushes | {"BB vs SB:200": "none", "SB vs SB:200 BB": "AA"})
    assert (finding.kind, "a best response beats" in finding.detail) == ("wrong", True)
    assert 'the range for "BB vs SB:200" is missing' in judged(TRIAL, actions=pushes).detail


def test_a_reply_cannot_choose_its_tree():
    actions = solved("heads-up-min-raise").actions
    larger = actions | {"SB": actions["SB"] | {"300": "none"}, "other": "random"}
    assert "another tree" in judged(TRIAL, actions=larger).detail
    push_fold = {"stacks": [1800, 1800], "blinds": [50, 100]}
    listed = fresh("nash", push_fold | {"ranges": {"SB": {"200": "none", "push": "none"}}})
    smaller = judged(listed, actions=engine.nash(push_fold).actions)
    assert smaller.kind == "wrong"
    assert 'no strategy of this tree: the range for "BB vs SB:200" is missing' in smaller.detail
    assert judged(listed, actions=actions).kind == "right"


def run(on_a_tree, **settings):
    """The kind of each finding and the notes, for a solver that is sound in push/fold."""

    def ask(question):
        if "raises" in question.input:
            return on_a_tree(question)
        return {"result": {"strategy": solved("heads-up-10-blinds").strategy}}

    runner = Runner(ask, Settings(["nash"], count=0, **settings))
    kinds = [finding.kind for finding in runner.of_one_op("nash", [*TREES, PUSH_FOLD])]
    return kinds, list(on_trials(runner))


def crash(question):
    raise NoReplyError("crashed", "KeyError")


@pytest.mark.parametrize(
    "on_a_tree",
    [
        lambda question: {"result": {"strategy": solved("heads-up-10-blinds").strategy}},
        lambda question: {"rejected": "unknown key"},
        crash,
    ],
    ids=["ignores the keys", "refuses them", "crashes"],
)
def test_a_solver_that_knows_nothing_of_trees_passes_with_a_note(on_a_tree):
    kinds, (note,) = run(on_a_tree)
    assert kinds == ["right", *["unsupported"] * len(TREES)]
    assert "raise trees count as unsupported" in note


def test_trees_are_declined_or_skipped_without_a_note():
    assert run(lambda question: {"unsupported": "no"}) == (["right", *["unsupported"] * len(TREES)], [])
    assert run(crash, skip=frozenset(["raise"])) == (["right", *["skipped"] * len(TREES)], [])


def test_any_actions_for_the_trial_have_every_tree_judged():
    def on_a_tree(question):
        return {"result": {"actions": {"SB": "AA"}} if question is TRIAL else {"strategy": {}}}

    assert run(on_a_tree) == (["right", "wrong", *["malformed reply"] * (len(TREES) - 1)], [])


@pytest.mark.parametrize("name", [spot.name for spot in SOLVER_SPOTS if "ties" in spot.flags])
def test_a_tie_valued_as_half_a_win_fails_and_is_named(name):
    question = QUESTIONS[name]
    finding = judged(question, **wrong.solves_with_equity_as_the_chance_to_win(question.input))
    assert finding.kind == "wrong"
    assert "tie-as-half-a-win" in [cause.name for cause in finding.causes]
    assert judged(question, strategy=solved(name).strategy).kind == "right"


@pytest.mark.slow
def test_no_other_push_fold_spot_catches_that_fault():
    others = [QUESTIONS[spot.name] for spot in SOLVER_SPOTS if spot.flags.isdisjoint(["ties", "invalid"])]
    assert {judged(each, **wrong.solves_with_equity_as_the_chance_to_win(each.input)).kind for each in others} == {
        "right"
    }
