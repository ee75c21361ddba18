"""`icmref check` with real processes and files."""

import csv
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from icmref import engine

ONE = ["--case", "icm/third-place"]
RIGHT = 'print(json.dumps({"id": id, "result": {"equities": ["115/3", 185 / 6, "30.83333333333"]}}), flush=True)'


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def program(body):
    """A child that runs `body` for each request."""
    loop = "import json, os, sys, time, subprocess\nfor line in sys.stdin:\n r = json.loads(line); id = r['id']\n"
    return ["--", sys.executable, "-c", f"{loop} {body}"]


def check(cli, *words):
    run = cli(["check", "--json", *words])
    assert run.status in (0, 1), run.err
    return json.loads(run.out)


def reply(text):
    return f"print('{{\"id\": %d, {text}}}' % id, flush=True)"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        (RIGHT, "right"),
        (f"print('loading...'); print('{{\"level\": 1}}'); print('x' * 10**6, file=sys.stderr); {RIGHT}", "right"),
        (reply('"result": {"equities": [38, 31, 31]}'), "wrong"),
        (reply('"result": {"equities": [null, 1, 1]}'), "not a number"),
        (reply('"result": {"equities": [-nan, inf, NaN]}'), "not a number"),
        (reply('"result": {"equities": [1e999999999, 1, 1]}'), "not a number"),
        ("1 / 0", "crashed"),
        ("os.close(1); time.sleep(60)", "crashed"),
        ("time.sleep(60)", "timed out"),
        ("while True: sys.stdout.write('x' * 10**5)", "malformed reply"),
        ("while True: print('chatter' * 1000)", "malformed reply"),
        ("print('working', flush=True); time.sleep(60)", "timed out"),
        (f"print(json.dumps(dict(cache=dict(result='miss')))); {RIGHT}", "right"),
        (reply('"result": {"equities": [1, 2]}'), "malformed reply"),
        (reply('"result": {"equities": [1, 2, true]}'), "malformed reply"),
        (reply('"result": [1, 2, 3]'), "malformed reply"),
        (reply('"result": {,'), "malformed reply"),
        (f"id += 1; {RIGHT}", "malformed reply"),
        (reply('"rejected": "no"'), "refused a valid case"),
        (reply('"unsupported": "no"'), "unsupported"),
    ],
)
def test_verdicts_stay_apart(cli, body, verdict):
    summary = check(cli, *ONE, "--timeout", "0.4", *program(body))
    assert (summary["counts"], summary["passed"]) == ({"icm": {verdict: 1}}, verdict == "right")


def test_a_program_that_never_reads_cannot_block_a_large_request(cli):
    words = ["--case", "icm/10000-equal", "--timeout", "0.1", "--", sys.executable, "-c", "import time; time.sleep(60)"]
    assert check(cli, *words)["counts"] == {"icm": {"timed out": 1}}


ADAPTER = """
import json, sys, time
from icmref.reference import icm

def answer(op, given):
    if op != "icm" or "bounties" in given or len(given["stacks"]) > 12:
        return {"unsupported": "no"}
    stacks, payouts = given["stacks"], given["payouts"]
    if min(stacks + payouts, default=0) < 0 or not any(stacks):
        return {"rejected": "no"}
    pass
    return {"result": {"equities": [float(each) for each in icm(stacks, [abs(each) for each in payouts])]}}

for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps({"id": request["id"], **answer(request["op"], request["input"])}), flush=True)
"""


def adapter(change=lambda text: text):
    Path("adapter.py").write_text(change(ADAPTER))
    return ["--", sys.executable, "adapter.py"]


def inserted(statement):
    return lambda text: text.replace("    pass", f"    {statement}")


def test_code_too_slow_for_large_fields_costs_a_few_time_outs(cli):
    slow = adapter(lambda text: inserted("len(stacks) > 8 and time.sleep(60)")(text).replace("> 12", "> 10**6"))
    summary = check(cli, "--op", "icm", "--cases", "0", "--timeout", "1", *slow)
    assert 1 <= summary["counts"]["icm"]["timed out"] <= 2
    assert (summary["problems"][0]["cause"]["name"], summary["largest_field"]) == ("too-slow", 8)


def test_a_crash_is_restarted_shrunk_and_replayed(cli):
    summary = check(cli, "--op", "icm", "--cases", "20", *adapter(inserted("1 / min(stacks)")))
    (problem,) = summary["problems"]
    assert (problem["cause"]["name"], sorted(problem["input"]["stacks"])) == ("zero-stack", [0, 1])
    assert "ZeroDivisionError" in problem["got"]
    assert summary["counts"]["icm"]["right"] > 700
    assert check(cli, *shlex.split(problem["replay"])[2:])["counts"] == {"icm": {"crashed": 1}}


def test_a_failure_that_needs_earlier_requests_is_marked(cli):
    Path("memo.py").write_text(
        "from icmref.reference import icm\nseen = {}\nf = lambda s, p: seen.setdefault(str(s), icm(s, p))"
    )
    summary = check(cli, "--python", "memo:f", "--cases", "0", "--max-players", "3")
    assert any("passes in a fresh process" in note for note in summary["notes"])


def test_a_replay_is_held_to_the_declared_convention_too(cli):
    Path("plain.py").write_text("from icmref.reference import finish_probabilities as f")
    options = ["--op", "places", "--convention", "places-transposed", "--cases", "0", "--max-players", "3"]
    summary = check(cli, "--python", "plain:f", *options)
    assert summary["counts"]["places"]["wrong"] > 0
    assert [note for note in summary["notes"] if "fresh process" in note] == []


def one_reply(cli, op, asked, reply):
    """The counts for one request, to which a program gives this reply."""
    case = json.dumps({"op": op, "input": asked})
    return check(cli, "--case", case, *program(f"print(json.dumps({{'id': id, **{reply}}}), flush=True)"))["counts"][op]


@pytest.mark.parametrize(("equities", "kind"), [(["2/9", "1/9"], "right"), (["1/9", "2/9"], "wrong")])
def test_a_case_may_pay_a_fraction(cli, equities, kind):
    asked = {"stacks": [2, 1], "payouts": ["1/3"]}
    assert one_reply(cli, "icm", asked, {"result": {"equities": equities}}) == {kind: 1}


ALWAYS_ALL_IN = {"result": {"strategy": {"SB": "22+,Ax,Kx,Qx,Jx,Tx,9x,8x,7x,6x,5x,4x,3x", "BB vs SB": "22+,Ax"}}}


@pytest.mark.parametrize(
    ("limits", "reply", "kind"),
    [
        ({"steps": 500}, {"rejected": "no"}, "refused a valid case"),
        ({"steps": 500}, ALWAYS_ALL_IN, "wrong"),
        ({"tolerance": 1e-3}, ALWAYS_ALL_IN, "wrong"),
        ({"tolerance": 5}, ALWAYS_ALL_IN, "right"),  # No sane range gives away half a stack.
        ({"steps": 0}, {"rejected": "no"}, "right"),
        ({"tolerance": -1}, ALWAYS_ALL_IN, "accepted an invalid one"),
    ],
)
def test_a_nash_case_may_say_when_to_stop(cli, limits, reply, kind):
    assert one_reply(cli, "nash", {"stacks": [10, 10], "blinds": [1, 2], **limits}, reply) == {kind: 1}


def test_code_that_knows_nothing_of_bounties_passes_with_a_warning(cli):
    plain = adapter(lambda text: text.replace('"bounties" in given or ', ""))
    summary = check(cli, "--op", "icm", "--cases", "0", "--max-players", "4", *plain)
    assert (summary["passed"], summary["counts"]["icm"]["unsupported"]) == (True, 4)
    assert "leave out the bounties" in summary["notes"][0]


def test_a_program_that_cannot_start_is_bad_input(cli):
    run = cli(["check", "--", sys.executable, "-c", "import no_such_module"])
    assert (run.status, "ends before it is asked anything" in run.err, "No module named" in run.err) == (2, True, True)


@pytest.mark.skipif(not shutil.which("java"), reason="needs java")
def test_a_missing_java_class_is_bad_input(cli):
    run = cli("check -- java Missing")
    assert (run.status, "ClassNotFoundException" in run.err) == (2, True)


def test_a_program_that_crashes_on_every_request_is_given_up_on(cli):
    summary = check(cli, "--op", "icm", *program("1 / 0"))
    assert (summary["counts"]["icm"]["crashed"], len(summary["problems"])) == (4, 1)


def test_a_function_that_cannot_be_loaded_is_bad_input(cli):
    run = cli("check --python no_such_module:icm")
    assert (run.status, "No module named 'no_such_module'" in run.err) == (2, True)


def test_supporting_nothing_is_no_pass(cli):
    run = cli(["check", *program(reply('"unsupported": "no"'))])
    assert (run.status, run.out.splitlines()[-1]) == (1, "FAILED: no valid case was answered.")


def running(pid):
    status = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False).stdout
    return bool(status.strip()) and not status.strip().startswith("Z")


@pytest.mark.skipif(not shutil.which("ps"), reason="needs ps")
@pytest.mark.parametrize("ending", [None, signal.SIGTERM])
def test_nothing_is_left_running(ending):
    body = "p = subprocess.Popen(['sleep', '60']); open('p', 'w').write(f'{os.getpid()} {p.pid}')"
    body += "; os.rename('p', 'pids'); p.wait()"
    timeout = "60" if ending else "0.5"
    with subprocess.Popen(
        [sys.executable, "-m", "icmref", "check", *ONE, "--timeout", timeout, *program(body)]
    ) as checker:
        while not os.path.exists("pids") and checker.poll() is None:
            time.sleep(0.05)
        if ending:
            checker.send_signal(ending)
    time.sleep(0.2)
    assert [running(pid) for pid in Path("pids").read_text().split()] == [False, False]


def test_a_python_function_may_print_and_take_its_arguments_in_any_order(cli):
    Path("mine.py").write_text(
        "from icmref import reference\ndef icm(p, s):\n print('hello')\n return reference.icm(s, p)"
    )
    assert check(cli, *ONE, "--python", "mine:icm", "--args", "payouts,stacks")["passed"]
    assert not check(cli, *ONE, "--python", "mine:icm")["passed"]


def test_known_failures_are_lived_with_until_they_pass(cli):
    options = [
        "--op",
        "icm",
        "--cases",
        "10",
        "--max-players",
        "4",
        "--known-failures",
        "known.json",
        "--junit",
        "out.xml",
    ]
    lax = adapter(lambda text: text.replace("min(stacks + payouts, default=0)", "min(stacks, default=0)"))
    assert cli(["check", *options, *lax]).status == 2
    assert check(cli, *options, "--update", *lax)["passed"]
    assert json.loads(Path("known.json").read_text())["failures"] == {
        "icm/negative-prize": {"verdict": "accepted an invalid one"}
    }
    assert check(cli, *options, *lax)["known_failures"] == ["icm/negative-prize"]
    assert ElementTree.parse("out.xml").findall(".//failure") == []
    os.remove("adapter.py")
    summary = check(cli, *options, *adapter())
    assert (summary["passed"], summary["now_passing"]) == (False, ["icm/negative-prize"])


def test_a_programs_words_stay_text_in_xml_and_on_the_terminal(cli):
    run = cli(
        [
            "check",
            *ONE,
            "--junit",
            "out.xml",
            *program("print(json.dumps({'id': id, 'rejected': '<b>&\\x1b[2J'}), flush=True)"),
        ]
    )
    (failure,) = ElementTree.parse("out.xml").findall("testsuite[@name='icmref.icm']//failure")
    assert ("<b>&\\x1b[2J" in failure.text, "\x1b" in run.out) == (True, False)


def test_offline_through_json_lines(cli):
    assert cli("check --export q.jsonl --op places").status == 0
    assert cli("check --export q.jsonl").status == 2
    answers = cli("serve", Path("q.jsonl").read_text()).out
    Path("a.jsonl").write_text(answers)
    assert check(cli, "--answers", "a.jsonl")["passed"]
    Path("a.jsonl").write_text(answers.replace("0.5", "0.51", 1))
    assert check(cli, "--answers", "a.jsonl")["counts"]["places"]["wrong"] == 1


@pytest.mark.parametrize(
    ("separator", "mark", "encoding"), [(",", ".", "utf-8"), (";", ",", "utf-8-sig"), ("\t", ".", "utf-16")]
)
def test_offline_through_a_spreadsheet(cli, separator, mark, encoding):
    cli("check --export q.csv")
    header, *rows = csv.reader(Path("q.csv").read_text().splitlines())
    for row in rows[:30]:
        values = engine.icm(*([cell for cell in cells if cell] for cells in (row[2:12], row[12:22])))
        row[22 : 22 + len(values)] = [f"{value:.2f}".replace(".", mark) for value in values]
    rows[29][22] = "#DIV/0!"
    with open("a.csv", "w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["My answers"], header, *rows])
    counts = check(cli, "--answers", "a.csv", "--tolerance", "0.005")["counts"]["icm"]
    assert (counts["right"], counts["not a number"]) == (29, 1)
    assert check(cli, "--answers", "a.csv")["problems"][0]["cause"]["name"] == "rounded"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("check", "give one of"),
        ("check -- ./missing", 'cannot run "./missing"'),
        ("check --op bingo -- x", "unknown op"),
        ("check --skip typo -- x", "unknown flag"),
        ("check --convention chip-chop -- x", "unknown convention"),
        ("check --case icm/none -- x", "neither a golden id"),
        ("check --python os.system", "MODULE:FUNCTION"),
        ("check --python a:b --args chips", "not an input of icm"),
        ("check --interpreter python3 -- x", "goes with --python"),
        ("check --sampled --answers a.csv", "needs a command or --python"),
        ("check --hero --op pushfold -- x", "a value for each seat"),
        ("check --corpus 99 -- x", "there is no corpus 99"),
        ("check --update -- x", "goes with --known-failures"),
        ("check --answers -", "neither JSON Lines nor a table"),
    ],
)
def test_bad_flags(cli, line, message):
    run = cli(line)
    assert (run.status, message in run.err) == (2, True)
