"""`nash`, and the audits of `verify` and `check`, as a user meets them."""

import json
import re
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from icmref import InputError, engine, verify
from icmref.conformance.checker.judging import judge_reply
from icmref.conformance.checker.questions import fresh
from icmref.engine.valuation import icm
from icmref.model.betting import decisions
from icmref.model.cards import CLASSES
from icmref.model.spot_keys import parse_spot
from icmref.protocol.grading import Tolerance

FLAGS = "--stacks 2000,1500,1000 --blinds 50,100 --payouts 65,35"
THREE = {"stacks": [2000, 1500, 1000], "blinds": [50, 100], "payouts": [65, 35]}


def test_the_json_is_the_protocols_result_and_verifies(cli):
    printed = cli(f"nash {FLAGS} --json").out
    assert (
        json.loads(printed)
        == json.loads(cli("serve", json.dumps({"id": 1, "op": "nash", "input": THREE})).out)["result"]
    )
    assert cli(f"verify {FLAGS} --strategy -", printed).status == 0
    assert cli(f"verify {FLAGS} --model chips --strategy -", printed).status == 1


def test_the_printed_ranges_pass_and_so_do_whole_hands():
    found = engine.nash(THREE)
    assert verify.strategy(THREE | {"ranges": found.ranges}, tolerance=1e-6).agrees
    pure = verify.strategy(
        THREE, {name: {hand: round(x) for hand, x in each.items()} for name, each in found.strategy.items()}
    )
    assert (pure.agrees, pure.exploitability > 1e-6) == (True, True)


def test_leaks_add_up_to_the_gains_and_scale_with_the_unit():
    ranges = {"open": "22+,Ax", "call": "random", "overcall": "AA"}
    money, percent = (verify.strategy(THREE | {"payouts": [650, 350]}, ranges, unit=unit) for unit in (None, "percent"))
    assert sum(leak.loss for leak in money.leaks if leak.decision.startswith("BB")) == pytest.approx(money.gains[2])
    assert [leak.loss for leak in money.leaks] == sorted((leak.loss for leak in money.leaks), reverse=True)
    assert (money.agrees, money.tolerance, percent.tolerance) == (
        False,
        pytest.approx(10 * percent.tolerance),
        pytest.approx(0.007, abs=0.002),
    )
    assert percent.gains == pytest.approx([gain / 10 for gain in money.gains])
    assert percent.leaks[0].loss == pytest.approx(money.leaks[0].loss / 10)
    assert verify.strategy(THREE, ranges, tolerance=percent.exploitability * 1.001).agrees
    assert not verify.strategy(THREE, ranges, tolerance=percent.exploitability * 0.999).agrees


def test_certain_prizes_and_unmatched_chips_do_not_widen_the_tolerance():
    def tolerance(keys):
        return verify.strategy(keys, dict.fromkeys(("open", "call", "overcall"), "none")).tolerance

    assert tolerance(THREE | {"payouts": [1065, 1035, 1000]}) == pytest.approx(tolerance(THREE))
    heads_up = [tolerance({"stacks": stacks, "blinds": [1, 2]}) for stacks in ([20, 20], [10**6, 20], [10**6, 10**6])]
    assert heads_up == pytest.approx([40e-4, 40e-4, 300e-4])


def test_a_model_too_rough_to_judge_by_passes_nothing(monkeypatch):
    def rough(stacks, prizes):
        return replace(icm.equities(stacks, prizes), accuracy="estimated", error=0.5)

    monkeypatch.setattr("icmref.ruin.valuation.equities", rough)
    keys = THREE | {"model": "ruin"}
    audit = verify.strategy(keys, engine.nash(THREE | {"payouts": []}).strategy)
    assert (audit.status, audit.coverage.judged) == ("undecided", 0)
    found = engine.nash(keys)
    assert "solves only its estimated values" in "".join(found.notes)
    assert "could also fail" in verify.strategy(keys, found.strategy).notes[-1]


def test_a_hand_that_cannot_occur_has_no_value(cli):
    run = cli(f'nash {FLAGS} --lock BTN=AA --lock "SB vs BTN=AA" --decision "BB vs BTN SB"')
    assert run.out.count("n/a") == 25
    assert "BB vs SB is never met" in cli("nash --stacks 9,9 --blinds 1,2 --lock SB=none").out


def test_a_strategy_must_keep_to_the_locks_and_have_something_free():
    keys = THREE | {"locks": {"BTN": "AA"}}
    with pytest.raises(InputError, match='"BTN" is not the range that it is locked to'):
        verify.strategy(keys, engine.nash(THREE).strategy)
    with pytest.raises(InputError, match="every decision is locked"):
        verify.strategy(THREE | {"locks": dict.fromkeys(("open", "call", "overcall"), "AA")})


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({"BTN": "AA"}, 'the range for "SB vs BTN" is missing'),
        ({"BTN": {"AA": 1.2}}, "AA, is not a chance from 0 to 1"),
        ({"BTN": {"AsAh": 1}}, '"AsAh" is not one of the 169 hands'),
        ({"BTN": {"AA": "often"}}, "is not a number"),
        ({"UTG+1": "AA"}, "unknown decision"),
        ({"open": "AsKs"}, "tells suits apart"),
        (["AA"], "a strategy must map decisions"),
    ],
)
def test_a_bad_strategy_is_named(claim, message):
    with pytest.raises(InputError, match=message):
        verify.strategy(THREE, claim)


def test_stopping_short_is_said_plainly(cli):
    run = cli(f"nash {FLAGS} --steps 15")
    assert (run.status, "NOT SOLVED: after 15 steps" in run.out) == (1, True)
    run = cli(f"nash {FLAGS} --steps 15 --json")
    assert (json.loads(run.out)["converged"], "NOT SOLVED" in run.err) == (False, True)


def test_a_bare_lock_takes_the_spots_range(cli):
    run = cli('nash docs/examples/button-aces.toml --lock "BB vs BTN" --lock SB=random --json')
    assert [json.loads(run.out)["ranges"][name] for name in ("BB vs BTN", "SB")] == ["66+,A8s+,A9o+", "random"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"nash {FLAGS} --lock BTN", "the spot has no such range"),
        (f"nash {FLAGS} --lock BTN=AA --lock button=KK", "given twice"),
        (f"nash {FLAGS} --decision BB", "nothing to call"),
        (f"nash {FLAGS} --chart", "--chart is heads-up"),
        (f"nash {FLAGS} --model ruin --unit bb", "are chip EV"),
        (f"nash {FLAGS} --model fgs --unit bb", "are chip EV"),
        (f"nash {FLAGS} --tolerance 1%", "add --unit percent"),
        ("nash --stacks 1,2 --blinds 1,2 --html page.html", "no page to write"),
        ("nash --chart --steps 5", "--chart is heads-up"),
        (f"compare {FLAGS} --decision SB", "takes no --decision"),
        ("nash --chart --ante 25", "needs the blinds"),
        ("nash --chart --blinds 1,2 --ante 50", "take all of 20 big blinds"),
        ("compare --stacks 1,2,3 --payouts 2,1 --model fgs", "needs their blinds"),
        (f"compare {FLAGS} --method markov", "without blinds"),
        ("verify docs/examples/button-aces.toml", 'audited, but the range for "BTN" is missing'),
    ],
)
def test_flags_that_contradict(cli, line, message):
    run = cli(line)
    assert (run.status, message in run.err) == (2, True), run.err


def test_the_page_holds_each_decision_and_keeps_names_as_text(cli, tmp_path):
    spot = json.dumps(THREE | {"players": ["<script>x</script>", "b", "c"]})
    assert cli(["nash", "-", "--html", tmp_path / "page.html"], spot).status == 0
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    data = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
    assert [each["name"] for each in data["decisions"]] == list(engine.nash(THREE).strategy)
    assert ("<script>x" in page, "&lt;script&gt;x" in page) == (False, True)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_prints_the_best_strategy_so_far():
    code = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell may have started the tests with it ignored.
from icmref.cli.main import main
from icmref.engine.solver import equilibrium
equilibrium._report = lambda search: search.steps == 20 and print("searching", file=sys.stderr, flush=True)
main()"""
    line = [
        "nash",
        "--stacks",
        "900,1700,600,1300,1100,800",
        "--blinds",
        "50,100",
        "--payouts",
        "65,35",
        "--tolerance",
        "0",
        "--steps",
        "10000000",
    ]
    with subprocess.Popen(
        [sys.executable, "-c", code, *line], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        assert run.stderr.readline() == "searching\n"
        time.sleep(0.05)
        run.send_signal(signal.SIGINT)
        out, err = run.communicate(timeout=60)
    assert (run.returncode, err, "BB vs BTN SB" in out) == (130, "", True)
    assert "INTERRUPTED: this is the best strategy so far under ICM. Its exploitability is" in out


def export(folder, keys, strategy, change=lambda nodes: None):
    """An invented HRC export of this strategy, whose later all-ins are calls where a call is all in."""
    spot, nodes = parse_spot(keys), []
    for decision in decisions(spot):
        seat, all_in = decision.seat, [bet.seat for bet in decision.bets]
        sequence = [{"player": other, "type": "R" if other in all_in else "F", "amount": 0} for other in range(seat)]
        amount = int(100 * (spot.stacks[seat] - spot.ante))
        actions = [{"type": "F", "amount": 0}, {"type": "C" if seat == 2 else "R", "amount": amount}]
        played = strategy[spot.name(decision)]
        hands = {
            hand: {"weight": 1, "played": [round(1 - played[hand], 4), round(played[hand], 4)]} for hand in CLASSES
        }
        nodes.append({"player": seat, "street": 0, "sequence": sequence, "actions": actions, "hands": hands})
    change(nodes)
    hand = {"stacks": [100 * stack for stack in keys["stacks"]], "blinds": [10_000, 5000, 100 * keys.get("ante", 0)]}
    (folder / "nodes").mkdir()
    model = {"id": "icm", "structure": {"prizes": {"1": 65, "2": 35}}}
    (folder / "settings.json").write_text(json.dumps({"handdata": hand, "eqmodel": model}))
    for number, node in enumerate(nodes):
        (folder / f"nodes/{number}.json").write_text(json.dumps(node))


def with_equities(folder):
    equities = engine.icm(THREE["stacks"], THREE["payouts"]).round(5).tolist()
    (folder / "equity.json").write_text(json.dumps({"equityUnit": "TABLE_EQUITY_PERCENT", "preHandEquity": equities}))


@pytest.mark.parametrize("changes", [{"ante": 10}, {"max_all_in": 2}])
def test_an_exported_equilibrium_passes(cli, tmp_path, changes):
    export(tmp_path, THREE | changes, engine.nash(THREE | changes).strategy)
    found = json.loads(cli(["verify", tmp_path, "--json"]).out)
    assert (found["agrees"], found["exploitability"] < 1e-6) == (True, True)


def test_an_export_with_right_equities_and_a_wrong_strategy_fails(cli, tmp_path):
    export(tmp_path, THREE, engine.nash(THREE | {"payouts": []}).strategy)
    with_equities(tmp_path)
    run = cli(["verify", tmp_path])
    assert (
        run.status,
        "other figures match" in run.out and "AGREES" not in run.out.replace("DISAGREES", ""),
        "convention chip-ev" in run.out,
    ) == (
        1,
        True,
        True,
    )
    assert cli(["verify", tmp_path, tmp_path]).out.count("DISAGREES: the strategy's") == 2
    found = json.loads(cli(["verify", tmp_path, "--json"]).out)
    assert (found["agrees"], found["audit"]["agrees"]) == (False, False)
    gap = found["audit"]["exploitability"]
    assert [cli(["verify", tmp_path, "--tolerance", f"{gap * factor:.6f}"]).status for factor in (0.99, 1.01)] == [1, 0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda nodes: nodes[0]["actions"][1].update(amount=20_000), 'there is no decision "SB vs BTN"'),
        (lambda nodes: nodes[0]["actions"][1].update(amount=15_000), "the least raise is to 200"),
        (lambda nodes: nodes[3].update(street=1), 'there is no node for "BB vs BTN"'),
        (lambda nodes: nodes.pop(2), 'there is no node for "SB vs BTN"'),
    ],
)
def test_a_tree_that_cannot_be_audited_is_reported_as_unchecked(cli, tmp_path, change, message):
    export(tmp_path, THREE, engine.nash(THREE).strategy, change)
    with_equities(tmp_path)
    run = cli(["verify", tmp_path])
    assert (run.status, message in run.out, "best response" in run.out) == (0, True, False)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda nodes: nodes[2].pop("hands"), 'nodes/2.json: "hands" does not say'),
        (lambda nodes: nodes[2]["hands"]["AA"].update(played=[1, 1]), 'the frequencies of "AA" sum to 2'),
        (lambda nodes: nodes.append(nodes[0]), "has two nodes"),
        (lambda nodes: nodes.append({}), "it offers no action"),
    ],
)
def test_damaged_nodes_stop_an_audit_and_nothing_else(cli, tmp_path, change, message):
    export(tmp_path, THREE, engine.nash(THREE).strategy, change)
    with_equities(tmp_path)
    run = cli(["verify", tmp_path])
    assert (run.status, message in run.err, cli(["icm", tmp_path]).status) == (2, True, 0)


def test_an_exported_strategy_takes_the_audits_flags(cli, tmp_path):
    export(tmp_path, THREE, engine.nash(THREE | {"payouts": []}).strategy)
    assert [cli(["verify", tmp_path, *flags]).status for flags in ([], ["--unit", "bb"], ["--model", "chips"])] == [
        1,
        0,
        0,
    ]


def test_a_batch_audits_strategies(cli):
    cases = [
        {"op": "nash", "input": THREE, "claim": engine.nash(keys).ranges} for keys in (THREE, THREE | {"payouts": []})
    ]
    assert "1 agree, 1 disagree" in cli("verify -", "\n".join(map(json.dumps, cases))).out


def test_check_judges_a_reply_by_what_it_loses():
    question, found = fresh("nash", THREE), engine.nash(THREE)

    def kind(tolerance=Tolerance(), **result):  # noqa: B008
        return judge_reply(question, {"result": {"strategy": found.ranges} | result}, tolerance).kind

    loose = found.ranges | {"SB": "22+"}
    assert [kind(), kind(equities=list(found.equities)), kind(strategy=loose)] == ["right", "right", "wrong"]
    assert kind(Tolerance(of_pool=0.05), strategy=loose) == "right"
    assert [kind(equities=found.equities[::-1]), kind(equities=[None] * 3)] == ["wrong", "not a number"]
    assert {kind(strategy={"BTN": "AA"}), kind(strategy=None), kind(equities=[1])} == {"malformed reply"}
