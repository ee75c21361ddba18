import json
import subprocess
import sys
from fractions import Fraction

import pytest

from icmref.protocol import server

GOOD = '{"id": 1, "op": "icm", "input": {"stacks": [50, 30, 20], "payouts": [70, 30]}}\n'


def replies(cli, text, side="reference"):
    run = cli(f"serve --with {side}", text)
    assert (run.status, run.err) == (0, "")
    return [json.loads(line) for line in run.out.splitlines()]


def test_the_reference_answers_in_fractions_and_the_engine_in_floats(cli):
    assert replies(cli, GOOD)[0]["result"]["equities"] == ["1265/28", "129/4", "158/7"]
    result = replies(cli, GOOD, "engine")[0]["result"]
    assert result["equities"] == pytest.approx([1265 / 28, 129 / 4, 158 / 7], abs=result["error"], rel=0)
    assert result["accuracy"] == "bounded"


def test_numbers_never_pass_through_a_float(cli):
    line = '{"id": "a", "op": "places", "input": {"stacks": [0.10000000000000000001, "0.89999999999999999999"]}}'
    (reply,) = replies(cli, line)
    assert (reply["id"], reply["result"]["places"][0][0]) == ("a", f"{10**19 + 1}/{10**20}")


@pytest.mark.parametrize("side", ["engine", "reference"])
@pytest.mark.parametrize(
    ("line", "reply"),
    [
        (b"nonsense", {"id": None, "rejected": "not valid JSON"}),
        (b"\xff\xfe", {"id": None, "rejected": "not UTF-8"}),
        (b"[1]", {"id": None, "rejected": "a request is an object"}),
        (b"[" * 100_000, {"id": None, "rejected": "nested"}),
        (b'{"id": 2, "op": ["icm"], "input": {}}', {"id": 2, "rejected": "a request is an object"}),
        (b'{"id": 2, "op": "icm", "input": {"stacks": [1]}}', {"id": 2, "rejected": '"payouts" is missing'}),
        (b'{"id": 2, "op": "places", "input": {"stacks": [5, 3, -2]}}', {"id": 2, "rejected": "stack 3 is negative"}),
        (b'{"id": 2, "op": "places", "input": {"stacks": [NaN]}}', {"id": 2, "rejected": "not a finite number"}),
        (b'{"id": 2, "op": "places", "input": {"stacks": [1e999999999]}}', {"id": 2, "rejected": "out of range"}),
        (b'{"id": 2, "op": "places", "input": {"stacks": [1], "x": 1}}', {"id": 2, "rejected": "unknown key"}),
        (b'{"id": 2, "op": "bingo", "input": {}}', {"id": 2, "unsupported": "unknown op"}),
        (b'{"id": 2, "op": "places", "input": {"stacks": [1%s]}}' % (b",1" * 2000), {"id": 2, "unsupported": "2,000"}),
    ],
    ids=lambda value: repr(value)[:50],
)
def test_a_bad_line_gets_a_reply_and_the_process_goes_on(cli, side, line, reply):
    first, second = replies(cli, line + b"\n\n" + GOOD.encode(), side)
    (kind,) = reply.keys() - {"id"}
    assert first.keys() == reply.keys()
    assert first["id"] == reply["id"]
    assert reply[kind] in first[kind]
    assert "result" in second


def test_a_ruin_request_takes_a_long_decimal_and_notes_its_table(cli):
    prize = "1." + "37" * 70
    request = {"id": 1, "op": "ruin", "input": {"stacks": [3, 1], "payouts": [prize]}}
    result = replies(cli, json.dumps(request))[0]["result"]
    # Heads-up, the chance of winning is the share of the chips.
    assert Fraction(result["equities"][1]) == Fraction(prize) / 4
    assert result["notes"] == ["there are fewer prizes than players: places after 1 get nothing"]


def test_an_overlong_line_gets_one_reply(cli, monkeypatch):
    monkeypatch.setattr(server, "MAX_BYTES", 100)
    assert [list(reply)[1] for reply in replies(cli, "x" * 1000 + "\n" + GOOD)] == ["rejected", "result"]


def test_a_reply_comes_before_the_input_ends():
    command = [sys.executable, "-m", "icmref", "serve", "--with", "reference"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.stdin.write(GOOD)
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["id"] == 1
    assert process.returncode == 0
