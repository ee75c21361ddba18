import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from icmref.cli import icm, main

EXAMPLE = Path(__file__).parents[2] / "docs/examples/final-table.csv"
TABLE = "--stacks 50,30,20 --payouts 70,30"


def test_the_misprinted_stacks_disagree_and_the_right_ones_agree(cli):
    assert cli("verify --stacks 1975,2875,4150 --payouts 65,35 --claim 24.68").status == 1
    assert cli("verify --stacks 2000,2875,4125 --payouts 65,35 --claim 24.68").status == 0


def test_a_real_final_table_verifies_from_a_file_or_a_pipe(cli):
    run = cli(["verify", EXAMPLE])
    assert (run.status, run.out.splitlines()[-1]) == (0, "AGREES: every claim matches (8 checked).")
    assert cli("verify -", EXAMPLE.read_bytes()) == run


def test_flags_replace_the_files_columns(cli):
    assert cli(["verify", EXAMPLE, "--payouts", "100", "--claim", "22.16"]).status == 0


def test_verify_as_json(cli):
    run = cli(f"verify {TABLE} --claim 50.0,30.0 --json")
    output = json.loads(run.out)
    assert (run.status, output["agrees"], output["causes"][0]["name"]) == (1, False, "chip-share")
    assert output["checks"][1] == {
        "seat": 2,
        "claimed": "30.0",
        "true": "129/4",
        "difference": "-9/4",
        "percent": False,
        "outcome": "wrong",
    }


def test_icm_as_json(cli):
    exact, fast = (json.loads(cli(f"icm {TABLE} --json {flag}").out) for flag in ("--exact", ""))
    assert exact["equities"] == ["1265/28", "129/4", "158/7"]
    assert (exact["bubble_factors"][1][0], exact["risk_premiums"][1][0]) == ("43/25", "9/68")
    assert fast["equities"] == pytest.approx([1265 / 28, 129 / 4, 158 / 7], rel=1e-14)
    assert fast["risk_premiums"][1][:2] == [pytest.approx(9 / 68), None]
    assert (exact["accuracy"], fast["accuracy"]) == ("exact", "bounded")


def test_exact_output_passes_the_limit_on_int_digits(cli):
    stacks = ",".join(str(10**17 + 7**seat) for seat in range(9))
    equities = json.loads(cli(f"icm --stacks {stacks} --payouts 90,61,37,23,13,7,4,2,1 --exact --seats 1 --json").out)[
        "equities"
    ]
    assert len(equities[0]) > 4300
    assert (
        cli(["verify", "--stacks", stacks, "--payouts", "90,61,37,23,13,7,4,2,1", "--claim", " ".join(equities)]).status
        == 0
    )


def test_a_large_field_reports_an_estimate_and_bubble_factors_on_request(cli):
    run = cli("icm - --payouts 50,30,20 --seats 2-3,40", "chips\n" + "".join(f"{stack}\n" for stack in range(1, 101)))
    assert "Equities are estimated, error about" in run.out
    assert "Bubble factors" in run.out
    assert "Chance of each place" not in run.out


def test_names_cannot_steer_the_terminal(cli):
    run = cli("icm -", 'player,chips,prize\n"\x1b[2J[red]a\nb",3,1\n')
    assert "\\x1b[2J[red]a\\nb" in run.out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("icm --stacks 5,3,-2 --payouts 1", "stack 3 is negative"),
        ("icm --stacks -5,3 --payouts 1", "stack 1 is negative"),
        ("icm --stacks 5,NaN --payouts 1", "stack 2 is not a finite number"),
        ("icm --stacks 0,0 --payouts 1", "no player has any chips"),
        ("icm --stacks 5,abc --payouts 1", 'stack 2 is not a number: "abc"'),
        ("icm --stacks 5,,3 --payouts 1", "stack 2 is not a number"),
        ("icm --stacks 5,1e999999999 --payouts 1", "stack 2 is out of range"),
        (f"icm --exact --stacks {','.join(map(str, range(1, 31)))} --payouts {'1,' * 20}", "too large for the exact"),
        ("icm --symbolic --stacks a,b,c,d,e,f,g --payouts 1", "at most 6 players"),
        ("icm --stacks 5,3", "there are no payouts"),
        ("icm", "give a table"),
        ("icm missing.csv", "missing.csv: No such file"),
        (f"icm {EXAMPLE} {TABLE}", "not both"),
        (f"icm {TABLE} --seats 4", "from 1 to 3"),
        (f"icm {TABLE} --digits 0", "digits must be"),
        (f"icm {TABLE} --exact --symbolic", "choose one"),
        (f"icm {TABLE} --wrong", "No such option"),
        (f"verify {TABLE}", "nothing to verify"),
        (f"verify {TABLE} --claim 1 --tolerance -1", "the tolerance is negative"),
        ("golden verify nowhere", "manifest.json: No such file"),
        ("bingo", "No such command"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, line, message):
    run = cli(line)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert message in run.err


def test_a_crash_is_never_taken_for_a_disagreement(cli, monkeypatch):
    monkeypatch.setattr(icm, "survey", lambda *given, **named: 1 / 0)
    assert cli(f"icm {TABLE}").status == 3


@pytest.mark.parametrize("command", ["", *main.COMMANDS])
def test_help_has_an_example(cli, command):
    run = cli(f"{command} --help")
    assert (run.status, "Example:" in run.out) == (0, True)


def test_a_final_table_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "icmref", "icm", EXAMPLE]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in report.splitlines()}
    assert loaded & {"numpy", "numba", "scipy", "sympy", "mpmath", "flint"} == {"numpy"}


def test_a_terminal_without_unicode_still_gets_the_answer():
    command = [sys.executable, "-m", "icmref", "icm", "-"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = subprocess.run(command, input="player,chips,prize\n李,3,1\n".encode(), capture_output=True, env=environment)
    assert (run.returncode, b"\\u674e" in run.stdout) == (0, True)


@pytest.mark.parametrize(
    ("command", "model", "way_out"),
    [
        ("icm", "ruin", "`icmref ruin FILE` takes it"),
        ("icm --json", "weitzman", "`icmref compare FILE --model weitzman` takes it"),
        ("icm --symbolic", "fgs", "`icmref nash FILE` takes it"),
        ("ruin", "icm", "`icmref icm FILE` takes it"),
        ("ruin", "riun", "the models are chips, icm"),
        ("deal", "chips", "`icmref compare FILE --model chips` takes it"),
        ("compare", "weitzman", "`icmref compare FILE --model weitzman` takes it"),
        ("compare --model chips", "ruin", "`icmref ruin FILE` takes it"),
    ],
)
def test_a_files_model_is_never_dropped_in_silence(cli, command, model, way_out):
    table = {"stacks": [2, 1, 1], "payouts": [50, 30, 20]}
    run = cli(f"{command} -", json.dumps(table | {"model": model}))
    assert run.err.startswith(f'Note: the file\'s model "{model}" is not used')
    assert way_out in run.err
    assert (run.status, run.out) == (0, cli(f"{command} -", json.dumps(table)).out)


@pytest.mark.parametrize(
    ("command", "model"), [("icm", "icm"), ("ruin", "ruin"), ("deal", "ruin"), ("compare", "ruin"), ("compare", "icm")]
)
def test_a_commands_own_model_needs_no_note(cli, command, model):
    assert cli(f"{command} -", json.dumps({"stacks": [2, 1, 1], "payouts": [5, 3], "model": model})).err == ""
