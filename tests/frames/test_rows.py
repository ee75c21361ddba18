"""Answers as rows, in pandas and in CSV. The expected values are worked by hand for the stacks 2, 1, 1."""

import csv
import io
import json
import pickle
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from icmref import InputError, engine, ruin

STACKS = [2, 1, 1]
PRIZES = [50, 30, 20]
TABLE = "--stacks 2,1,1 --payouts 50,30,20"
TEXT_COLUMNS = {"quantity", "in_full", "model", "method", "accuracy", "order"}

# Each command line, with the call that gives its answer.
ANSWERS = {
    f"icm {TABLE}": lambda: engine.places(STACKS, PRIZES),
    f"ruin {TABLE} --orders": lambda: ruin.solve(STACKS, payouts=PRIZES, orders=True),
    "ruin --stacks 2,1,1 --method conformal": lambda: ruin.solve(STACKS, "conformal"),
    f"compare {TABLE}": lambda: ruin.compare(STACKS, PRIZES),
    "compare --scan --chips 6 --payouts 50,30,20": lambda: ruin.scan(3, 6, PRIZES),
}


def read(text):
    return list(csv.DictReader(io.StringIO(text)))


def only(answer, query):
    (row,) = pd.DataFrame(answer).query(query).to_dict("records")
    return row


@pytest.mark.parametrize(("line", "make"), ANSWERS.items(), ids=ANSWERS)
def test_pandas_python_and_the_command_give_the_same_numeric_rows(cli, tmp_path, line, make):
    answer = make()
    frame = pd.DataFrame(answer)
    pd.testing.assert_frame_equal(frame, pd.DataFrame(answer.rows()))
    assert {type(cell) for row in answer.rows() for cell in row.values()} == {int, float, str}
    numbers = frame.select_dtypes("number")
    assert set(frame) - set(numbers) <= TEXT_COLUMNS
    assert {"method", "accuracy", "error"} <= set(frame)

    answer.to_csv(str(tmp_path / "python.csv"))
    written = pd.read_csv(tmp_path / "python.csv")
    pd.testing.assert_frame_equal(written[numbers.columns], numbers, rtol=1e-12, atol=0)
    assert cli(f"{line} --csv -").out == (tmp_path / "python.csv").read_text()
    assert cli(f"{line} --csv {tmp_path / 'flag.csv'}").out == cli(line).out
    assert (tmp_path / "flag.csv").read_bytes() == (tmp_path / "python.csv").read_bytes()


def test_icm_has_a_row_for_each_chance_and_equity():
    found = engine.places(STACKS, PRIZES)
    assert [row["quantity"] for row in found] == ["chance"] * 9 + ["equity"] * 3
    chance = only(found, "seat == 2 and place == 3")
    assert (chance["stack"], chance["value"], chance["model"]) == (1, pytest.approx(5 / 12), "icm")
    equity = only(found, "seat == 1 and quantity == 'equity'")
    assert (equity["value"], equity["error"]) == (pytest.approx(115 / 3), found.equities.error)
    assert len(engine.places(STACKS).rows()) == 9


def test_icms_rows_follow_the_tables_conventions():
    found = engine.places([3, 1, 0], PRIZES, zero_stacks="paid", bounties=[2, 2, 2])
    assert [row["value"] for row in found if row["quantity"] == "equity"] == pytest.approx([45 + 3, 35 + 1, 0])
    with pytest.raises(InputError, match="need payouts"):
        engine.places(STACKS, bounties=[1, 1, 1])


def test_a_solution_keeps_its_fractions_and_orders():
    found = ruin.solve([20, 10, 10], payouts=PRIZES, bet=10, orders=True)
    chance = only(found, "seat == 1 and place == 2")
    assert (chance["stack"], chance["value"], chance["in_full"], chance["bet"]) == (20, 5 / 14, "5/14", 10)
    assert only(found, "seat == 1 and quantity == 'equity'")["in_full"] == "270/7"
    assert only(found, "order == '1 2 3'")["in_full"] == "1/14"


def test_digits_are_kept_and_their_error_is_not_rounded_to_zero():
    found = ruin.solve(STACKS, "markov", payouts=PRIZES, digits=400)
    chance = only(found, "seat == 1 and place == 3")
    assert chance["in_full"].startswith("0." + "142857" * 66)
    assert chance["error"] > 0


def test_an_equity_has_its_own_error():
    found = ruin.solve(STACKS, "markov", payouts=PRIZES)
    assert {(row["quantity"], row["error"]) for row in found} == {
        ("chance", found.error),
        ("equity", found.equity_error),
    }


def test_a_comparison_has_its_derived_fields():
    found = ruin.compare(STACKS, PRIZES)
    fields = ["icm", "ruin", "difference", "relative"]
    chance = only(found, "seat == 1 and place == 3")
    assert [chance[field] for field in fields] == pytest.approx([1 / 6, 1 / 7, 1 / 42, 1 / 6])
    equity = pytest.approx([115 / 3, 270 / 7, -5 / 21, -1 / 162])
    assert [only(found, "seat == 1 and quantity == 'equity'")[field] for field in fields] == equity
    assert pd.DataFrame(found.equities).loc[0, fields].tolist() == equity


def test_a_relative_difference_that_is_withheld_is_blank(cli):
    rows = read(cli("compare --stacks 1,0 --payouts 1 --csv -").out)
    assert [row["relative"] for row in rows if row["seat"] == "1"] == ["0.0", "", "0.0"]


def test_a_gap_is_still_built_and_compared_by_three_values():
    gap = ruin.Gap(3.0, 2.0, 0.0)
    assert repr(gap) == "Gap(icm=3.0, ruin=2.0, error=0.0)"
    assert {gap, pickle.loads(pickle.dumps(gap))} == {ruin.Gap(icm=3.0, ruin=2.0, error=0.0)}
    assert (replace(gap, icm=5.0).difference, replace(gap, error=1.0).relative) == (3.0, None)


def test_a_solution_that_is_built_without_stacks_is_equal_and_has_rows():
    built = ruin.Solution([[0.75, 0.25], [0.25, 0.75]], "exact", "exact", 0.0, 1)
    assert built == ruin.solve([3, 1])
    assert pd.DataFrame(built)["stack"].isna().all()


def test_a_scan_has_a_row_for_each_state_that_opens_with_the_released_columns():
    found = ruin.scan(3, 4, PRIZES)
    released = "stack_1,stack_2,stack_3,icm_place_1,icm_place_2,icm_place_3,ruin_place_1,ruin_place_2,ruin_place_3"
    assert ",".join(found.rows()[0]).startswith(f"{released},icm_equity,ruin_equity,")
    row = only(found, "stack_1 == 2")
    derived = ["difference_place_3", "relative_place_3", "difference_equity", "relative_equity"]
    assert [row[column] for column in derived] == pytest.approx([1 / 42, 1 / 6, -5 / 21, -1 / 162])
    assert row["equity_error"] == 100 * row["error"] > 0


def test_rows_that_come_in_pieces_are_all_there(monkeypatch, tmp_path):
    monkeypatch.setattr("icmref.model.rows._STATES_AT_ONCE", 4)
    monkeypatch.setattr("icmref.support.csv_files._ROWS_AT_ONCE", 3)
    found = ruin.scan(3, 9, PRIZES)
    found.to_csv(tmp_path / "scan.csv")
    written = pd.read_csv(tmp_path / "scan.csv")
    assert len(written) == 4 + 3 + 3 + 2 + 2 + 1 + 1
    pd.testing.assert_frame_equal(written, pd.DataFrame(found.columns()), rtol=1e-12, atol=0)


def test_another_model_has_a_row_for_each_equity(cli):
    first, *others = read(cli(f"compare {TABLE} --model weitzman-shared --csv -").out)
    assert (first["model"], len(others)) == ("weitzman-shared", 2)
    found = [float(first[column]) for column in ("icm", "other", "difference", "relative")]
    assert found == pytest.approx([115 / 3, 38, 1 / 3, 1 / 114])


def test_a_large_field_has_chances_only_if_they_are_asked_for(cli):
    line = f"icm --stacks {','.join(['5'] * 11)} --payouts 11 --exact --csv -"
    assert [(row["quantity"], row["in_full"]) for row in read(cli(line).out)] == [("equity", "1")] * 11
    assert len(read(cli(f"{line} --places").out)) == 11 * 11 + 11


@pytest.mark.parametrize("command", ["icm", "ruin", "compare", "compare --model weitzman"])
def test_no_name_becomes_a_formula(cli, command):
    names = {
        "=1+1": "'=1+1",
        "+1": "'+1",
        "-Bo-": "'-Bo-",
        "@Cy": "'@Cy",
        " =2": "' =2",
        'Zoë, "Z"\r=3': 'Zoë, "Z"\\r=3',
    }
    table = {"players": list(names), "stacks": [1, 1, 0, 0, 0, 0], "payouts": [1]}
    rows = read(cli(f"{command} - --csv -", json.dumps(table)).out)
    assert [row["name"] for row in rows if row["quantity"] == "equity"] == list(names.values())


def test_notes_go_to_standard_error_where_rows_replace_the_report(cli):
    run = cli("icm --stacks 1,0 --payouts 70,30 --csv -")
    assert (len(read(run.out)), "has just busted" in run.err) == (6, True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"ruin {TABLE} --csv - --json", "would both print"),
        (f"icm {TABLE} --csv - --symbolic", "takes no --symbolic"),
        (f"icm {TABLE} --csv - --seats 1-2", "no bubble factors"),
        (f"compare {TABLE} --blinds 1,2 --csv -", "a hand with blinds"),
        ("icm table.csv --csv ./table.csv", "would replace a file that is read"),
        (f"icm {TABLE} --csv table.csv/rows.csv", "cannot write"),
    ],
)
def test_rows_that_cannot_be_written_are_refused(cli, tmp_path, monkeypatch, line, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text("chips,prize\n2,1\n")
    run = cli(line)
    assert (run.status, message in run.err, run.out) == (2, True, "")
    assert (tmp_path / "table.csv").read_text() == "chips,prize\n2,1\n"


def test_rows_need_no_pandas(tmp_path):
    script = (
        "import sys; from icmref import engine, ruin, verify; from icmref.cli.main import run;"
        "verify.icm([2, 1], [1], ['0.667']); engine.places([2, 1]).rows(); ruin.solve([2, 1]).to_csv(sys.argv[1]);"
        f"assert run('compare {TABLE} --csv -'.split()) == 0; assert 'pandas' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "rows.csv"], check=True, capture_output=True)


def test_an_equilibriums_rows_have_each_hands_value_over_a_fold():
    # The big blind is all in from posting, so the small blind risks 1 more to win 3, whenever aces hold.
    rows = pd.DataFrame(engine.nash({"stacks": [10, 2], "blinds": [1, 2]}).rows()).set_index(["hand", "action"])
    assert rows.loc[("AA", "fold"), "value"] == 0
    assert rows.loc[("AA", "push"), "value"] == pytest.approx(4 * 0.852 - 1, abs=0.002)
