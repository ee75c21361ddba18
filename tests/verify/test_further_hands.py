"""The commands under the models that play further hands.

A verdict is held to claims whose source is known: the solver's answer for a stated depth, which tests/future checks
against linear programs, or a game that is worked by hand.
"""

import json
from dataclasses import replace
from functools import cache

import pytest

from icmref import InputError, engine, verify
from icmref.compare import decisions
from icmref.engine.future import simulation
from icmref.model.spot_keys import parse_spot
from icmref.support import jobs
from icmref.support.errors import UnsupportedError
from icmref.verify import further_hands
from tests.verify.test_played import FOLDS_ACES, PUSHES_ACES

SHORT = {"stacks": [400, 200], "blinds": [50, 100], "payouts": [65, 35]}
FLAGS = "--stacks 400,200 --blinds 50,100 --payouts 65,35"
TOURNAMENT = SHORT | {"model": "tournament"}
RANGES = {"ranges": {"open": "22+,Ax,Kx", "call": "22+,Ax,Kx,Qx"}}


def fgs(depth):
    return SHORT | {"model": "fgs", "depth": depth}


@cache
def solved(depth):
    return engine.nash(fgs(depth))


def printed(values, digits=5):
    return [f"{value:.{digits}f}" for value in values]


def explained(verdict):
    return verdict.status, [cause.name for cause in verdict.causes]


def noted(verdict, words):
    return any(words in note for note in verdict.notes)


@pytest.fixture(autouse=True)
def _few_depths(monkeypatch):
    monkeypatch.setattr(further_hands, "_DEEPEST_OFFERED", 2)


@pytest.fixture
def rough(monkeypatch):
    """FGS states an error of 0.5, unless it is told to solve every hand."""
    worked_out = simulation._worked_out

    def roughly(spot, positions):
        found = worked_out(replace(spot, every_hand=True), positions)
        if spot.every_hand:
            jobs.admit("playing", 1, "wait")
        return found if spot.every_hand else replace(found, error=0.5)

    monkeypatch.setattr("icmref.model.spot._QUICK_DEPTHS", {})
    monkeypatch.setattr(simulation, "_worked_out", roughly)


# The solved tournament.


def test_the_tournament_is_not_taken_for_icm(cli):
    by_icm = ["55.000", "45.000"]  # 35 each, and 30 by chips.
    true = printed(engine.nash(TOURNAMENT).equities, 3)
    assert explained(verify.judge(TOURNAMENT, true)) == ("agrees", [])
    assert "icm" in explained(verify.judge(TOURNAMENT, by_icm))[1]
    lines = "\n".join(json.dumps(SHORT | {"claimed": claims}) for claims in (true, by_icm))
    *verdicts, _ = cli("verify - --json --model tournament", lines).out.splitlines()
    assert [json.loads(line)["status"] for line in verdicts] == ["agrees", "disagrees"]


def test_a_tournament_of_forced_all_ins_is_worth_its_chips():
    # The blinds put one player all in at every hand, so each is a fair bet.
    forced = TOURNAMENT | {"stacks": [200, 100], "blinds": [100, 100], "levels": [[300, 300, 0]]}
    assert verify.judge(forced, ["55.000", "45.000"], tolerance=0.001).agrees


@pytest.mark.parametrize("keys", [{}, {"levels": [[200, 400, 0]]}])
def test_a_table_on_the_lattice_is_judged_closely_and_as_its_own_hand_is_solved(keys):
    three = {"stacks": [300, 400, 200], "blinds": [100, 200], "payouts": [50, 30, 20], "model": "tournament"} | keys
    claims = printed(engine.nash(three).equities, 1)
    assert [verify.judge(three, each).status for each in (claims, claims[1:] + claims[:1])] == ["agrees", "disagrees"]


def test_nash_gives_the_certificate_in_every_form(cli, tmp_path):
    line = f"nash {FLAGS} --model tournament"
    shown = cli([*line.split(), "--html", tmp_path / "page.html"]).out
    assert "Tournament exploitability: " in shown
    assert "11 states with a unit of 50 chips" in shown
    assert "interpolating on the lattice is estimated to cost" in shown
    assert "Values are in money, from the solved tournament" in shown
    assert "Tournament exploitability: " in (tmp_path / "page.html").read_text(encoding="utf-8")
    served = json.loads(cli("serve", json.dumps({"id": 1, "op": "nash", "input": TOURNAMENT})).out)["result"]
    as_json = json.loads(cli(f"{line} --json").out)
    assert 0 <= served["tournament_exploitability"] == as_json["tournament_exploitability"] < 1e-4
    assert "tournament_exploitability" not in json.loads(cli(f"nash {FLAGS} --json").out)


def test_values_and_strategies_are_judged_under_the_tournament():
    spot = TOURNAMENT | RANGES
    true, by_icm = (engine.push_fold(keys, ["AA"]).hands["AA"].push for keys in (spot, SHORT | RANGES))
    assert [verify.push_fold(spot, {"AA": f"{value:.4f}"}).status for value in (true, by_icm)] == [
        "agrees",
        "disagrees",
    ]
    assert verify.strategy(TOURNAMENT, engine.nash(TOURNAMENT).strategy).agrees


def test_compare_takes_the_tournament(cli):
    found = json.loads(cli(f"compare {FLAGS} --model tournament --json").out)
    assert found["other"]["equities"] == pytest.approx(engine.nash(TOURNAMENT).equities)
    assert "tournament_exploitability" in found["other"]


def test_a_played_hand_is_valued_by_the_tournament(cli, tmp_path):
    path = tmp_path / "hands.txt"
    path.write_text(PUSHES_ACES.replace("1000", "300").replace("900", "200"), encoding="utf-8")
    (entry,) = verify.played(path, [65, 35], model="tournament").entries
    # After a fold the hero has 250 chips, and is the big blind.
    after = engine.nash(TOURNAMENT | {"stacks": [350, 250]}).equities[1]
    assert entry.values["fold"] == pytest.approx(after, abs=1e-4)
    path.write_text(PUSHES_ACES + FOLDS_ACES, encoding="utf-8")
    assert "choose one with --pick" in cli(["verify", path, "--model", "fgs", "--levels", "100/200"]).err


@pytest.mark.parametrize("changes", [{"stacks": [400] * 4}, {"bounties": [5, 5]}, {"depth": 2}])
def test_verify_refuses_what_the_tournament_does_not_take(changes):
    with pytest.raises(InputError):
        verify.judge(TOURNAMENT | changes, ["55.0"])


# Levels.


def test_a_tables_first_hand_is_at_its_own_blinds():
    rising = {"levels": [[100, 200, 0]]}
    one_hand = printed(solved(0).equities)
    assert verify.judge(fgs(1) | rising, one_hand).agrees
    two_hands = printed(engine.nash(fgs(1) | rising).equities)
    assert [verify.judge(fgs(2) | keys, two_hands).status for keys in (rising, {})] == ["agrees", "disagrees"]


# The depth behind wrong claims.


@pytest.mark.parametrize("keys", [SHORT, fgs(1), TOURNAMENT])
def test_the_depth_of_a_tables_equities_is_named(keys):
    verdict = verify.judge(keys, printed(solved(1).equities))
    assert explained(verdict) == ("disagrees", ["fgs-depth-2"])
    assert noted(verdict, "at depths 0 to 2")


def test_the_depth_of_a_hands_values_is_named():
    hands = engine.push_fold(fgs(2) | RANGES, ["AA", "T5o"]).hands
    claims = {name: f"{value.push:.5f}" for name, value in hands.items()}
    assert explained(verify.push_fold(SHORT | RANGES, claims)) == ("disagrees", ["fgs-depth-2"])


def test_the_depth_of_a_strategy_and_of_a_range_is_named():
    deeper = {"stacks": [900, 500]}
    found = engine.nash(fgs(2) | deeper)
    assert explained(verify.strategy(fgs(1) | deeper, found.strategy, tolerance=1e-7)) == ("disagrees", ["fgs-depth-2"])
    facing = deeper | {"decision": "BB vs SB", "ranges": {"open": "22+,Ax,Kx,Q2s+,Q8o+,J8s+,JTo"}}
    hands = engine.push_fold(fgs(2) | facing).hands
    best = ",".join(name for name, value in hands.items() if value.push > value.fold)
    assert explained(verify.push_range(fgs(1) | facing, best)) == ("disagrees", ["fgs-depth-2"])


def test_no_depth_is_named_for_claims_that_none_gives():
    first, second = solved(1).equities
    verdict = verify.judge(SHORT, printed([first + 0.003, second - 0.003]))
    assert explained(verdict) == ("disagrees", [])
    assert noted(verdict, "at depths 0 to 2")


def test_no_depth_is_tried_without_blinds_or_without_time(monkeypatch):
    claims = printed(solved(1).equities)
    assert not noted(verify.icm([400, 200], [65, 35], claims), "FGS")
    monkeypatch.setattr(further_hands, "_SECONDS_FOR_DEPTHS", 0)
    verdict = verify.judge(SHORT, claims)
    assert explained(verdict) == ("disagrees", [])
    assert not noted(verdict, "0 to 2")


def test_a_budget_refuses_the_job_that_would_overdraw_it():
    with jobs.within(5):
        jobs.admit("one", 3, "wait")
        with pytest.raises(UnsupportedError, match="another would take"):
            jobs.admit("another", 3, "wait")
    jobs.admit("another", 6, "wait")


# The model's own error.


@pytest.mark.usefixtures("rough")
def test_an_open_claim_is_decided_by_solving_every_hand():
    first, second = engine.nash(fgs(1) | {"every_hand": True}).equities
    claims = printed([first, second]), printed([first + 0.003, second - 0.003])
    assert [verify.judge(fgs(2), each).status for each in claims] == ["agrees", "disagrees"]


@pytest.mark.usefixtures("rough")
def test_nothing_agrees_that_the_models_error_cannot_judge(monkeypatch):
    monkeypatch.setattr(further_hands, "_SECONDS_IN_FULL", 0)
    found = engine.nash(fgs(1))
    push = engine.push_fold(fgs(1) | RANGES, ["AA"]).hands["AA"].push
    verdicts = [
        verify.judge(fgs(2), printed(found.equities)),
        verify.push_fold(fgs(1) | RANGES, {"AA": f"{push:.4f}"}),
        verify.strategy(fgs(1), found.strategy),
    ]
    assert [(each.status, noted(each, "--every-hand removes it")) for each in verdicts] == [("undecided", True)] * 3


# One question.


def test_a_question_plays_each_position_once_and_the_next_question_again(monkeypatch):
    asked = []
    worked_out = simulation._worked_out

    def counted(spot, positions):
        asked.extend((spot.depth, position.stacks) for position in positions)
        return worked_out(spot, positions)

    monkeypatch.setattr(simulation, "_worked_out", counted)
    decisions.changes_from_icm(parse_spot(SHORT), "fgs")
    once = len(asked)
    assert once == len(set(asked)) > 0
    decisions.changes_from_icm(parse_spot(SHORT), "fgs")
    assert len(asked) == 2 * once
