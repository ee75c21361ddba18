"""A report prints only the digits that an error supports: those down to the error's own first digit."""

import json
import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction as F

import pytest

from icmref.engine.valuation import icm
from icmref.report import text

# Frequencies that are the same for every hand make the chances of the betting plain products.
SAMPLED = (
    "pushfold --stacks 9000,7000,15000,8000 --blinds 500,1000 --card-removal full"
    " --range open=random:0.5 --range call=random:0.25 --range overcall=random:0.02"
)
ROUGH = "--stacks 2000,1500,1000 --blinds 50,100 --payouts 650000,350000 --model ruin"


def number(shown):
    return F(shown.replace(",", ""))


def tree_rows(printed):
    """Each row of the one tree in a report, as its cells."""
    (tree,) = [part for part in printed.split("\n\n") if "of parent %" in part]
    return [re.split(r" {2,}", line.strip()) for line in tree.splitlines()[2:]]


def page_data(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', path.read_text(encoding="utf-8"))[1])["decisions"][0]


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (0, "12,345.6789"),
        (1e-9, "12,345.6789"),
        (0.001, "12,345.679"),
        (F(1, 100), "12,345.68"),
        (F(99, 1000), "12,345.68"),
        (Decimal("0.1"), "12,345.7"),
        (9.9, "12,346"),
        (1000.0, "12,000"),
        (2e5, "0"),
    ],
)
def test_the_last_digit_shown_is_the_errors_first(error, shown):
    assert text.supported(12_345.6789, error, 4) == shown


def test_a_sign_is_dropped_only_where_the_error_hides_it():
    assert [text.signed(-0.001, error, 2) for error in (0, 1e-9, 0.5)] == ["-0.00", "-0.00", "0.0"]
    assert [text.signed(value, 300, 2) for value in (-160, -40, 1260)] == ["-200", "0", "+1,300"]


def test_an_error_of_thousands_leaves_whole_thousands(cli, monkeypatch):
    # Even the smallest sample is far closer than that, so its interval is widened by 2% of the prizes' range.
    monkeypatch.setattr("fem.tallies._ROOM_FOR_STEPS", 0.02)
    table = "--stacks 300,200,100,300,900 --payouts 200000,120000,80000,40000 --error 0.05"
    result = json.loads(cli(f"ruin {table} --json").out)
    assert 1000 <= result["equity_error"] < 10_000
    thousands = [round(equity, -3) for equity in result["equities"]]
    assert thousands != result["equities"]
    assert [number(line.split()[-1]) for line in cli(f"ruin {table}").out.splitlines()[1:6]] == thousands

    rows = [line.split() for line in cli(f"compare {table}").out.splitlines() if ") " in line and "equity" in line]
    assert [number(row[4]) for row in rows] == thousands
    assert all(number(row[5]) % 1000 == 0 for row in rows)
    assert all(re.fullmatch(r"~|-|[+-]?\d+%", row[6]) for row in rows)


@pytest.mark.parametrize(
    ("stacks", "payouts"),
    [
        ("300,300,300,300,900", "2000000,1200000,800000,400000"),
        ("300,300,300,200,900", "2000000,1200000,800000,400055"),
        ("300,300,300,300,300,0", "2000000,1200000,800000,400000,7,3"),
    ],
)
def test_a_deal_under_sampled_ruin_adds_up_in_supported_steps_and_pays_equal_stacks_alike(cli, stacks, payouts):
    table = f"--stacks {stacks} --payouts {payouts} --error 0.02"
    printed = cli(f"deal {table} --unit 1").out
    *paid, total = [number(line.split()[-1]) for line in printed.split("\n\n")[0].splitlines()[1:]]
    assert "in steps of 100" in printed
    assert sum(paid) == total == sum(map(int, payouts.split(",")))
    assert paid == pytest.approx(json.loads(cli(f"ruin {table} --json").out)["equities"], abs=101)

    by_stack = {}
    for stack, amount in zip(stacks.split(","), paid, strict=True):
        by_stack.setdefault(stack, []).append(amount)
    assert by_stack.pop("0", [3]) == [3]  # A bust's prize has no error.
    assert all(max(amounts) - min(amounts) <= 1 for amounts in by_stack.values())
    assert sum(amounts[0] % 100 != 0 for amounts in by_stack.values()) <= 1


def test_each_figure_of_a_sampled_tree_has_the_digits_of_its_own_interval(cli):
    printed = cli(f"{SAMPLED} --hand AA --samples 20000").out
    assert re.search(r"AA: push [\d,]+0, fold 9,000, difference \+[\d,]+0\n", printed)
    push, called, overcalled, *endings = tree_rows(printed)
    assert push[1:3] == ["100.0000", "100.0000"]
    # At 99.9%, a chance of 25% in 20,000 deals is known to about 1 point, and one of 0.5% to 0.2.
    assert re.fullmatch(r"2[456]", called[1])
    assert re.fullmatch(r"0\.[3-7]", overcalled[1])
    # That is about 100 deals, so a share of them is known to some tens of points.
    assert all(re.fullmatch(r"[<>]?\d+0", row[2]) for row in endings[:3])
    # An ending's equity is its stack, whatever the sample.
    assert number(endings[0][3]) == number(endings[0][5])


def test_a_sampled_grid_and_its_page_show_the_same_few_digits(cli, tmp_path):
    page = tmp_path / "page.html"
    grid = cli(f"{SAMPLED} --samples 1000 --html {page}").out.split("\n\n")[1].splitlines()[2:]
    assert all(re.fullmatch(r"0|[+-]\d,000", cell) for line in grid for cell in line.split()[1:])
    rows = page_data(page)["hands"]["AA"]["rows"]
    assert "?" in {cell for row in rows for cell in row}
    assert rows == [row[1:5] for row in tree_rows(cli(f"{SAMPLED} --samples 1000 --hand AA").out)]


def test_a_rough_model_cuts_the_digits_of_every_report(cli, tmp_path, monkeypatch):
    def rough(stacks, prizes):
        return replace(icm.equities(stacks, prizes), accuracy="estimated", error=200.0)

    def in_hundreds(cells):
        return bool(cells) and all(number(cell) % 100 == 0 for cell in cells if not cell.endswith("%"))

    monkeypatch.setattr("icmref.ruin.valuation.equities", rough)
    page = tmp_path / "page.html"
    _, _, grid, players, *_ = cli(f"nash {ROUGH} --html {page}").out.split("\n\n")
    assert in_hundreds([cell for line in grid.splitlines()[2:] for cell in line.split()[1:]])
    assert in_hundreds([line.split()[2] for line in players.splitlines()[1:]])
    assert page_data(page)["decimals"] == -2

    (compared,) = [part for part in cli(f"compare {ROUGH}").out.split("\n\n") if part.startswith("seat")]
    rows = [re.split(r" {2,}", line) for line in compared.splitlines()[1:]]
    assert in_hundreds([row[3] for row in rows])
    found = json.loads(cli(f"compare {ROUGH} --json").out)
    for row, cost in zip(rows, found["cost"], strict=True):
        if cost > found["cost_error"]:
            assert in_hundreds([row[4]])
        else:  # It is shown as a bound, rounded up to two digits.
            most = cost + found["cost_error"]
            assert row[4].startswith("under ")
            assert most <= number(row[4].removeprefix("under ")) <= 1.1 * most
    assert all(re.fullmatch(r"[\d,]+\.\d{4}", row[2]) for row in rows)  # ICM keeps its digits.

    tree = tree_rows(cli(f"pushfold {ROUGH} --decision SB --range call=QQ+ --hand AA").out)
    assert in_hundreds([row[3] for row in tree])
    assert tree[1][1] == f"{100 * 13 / 1225:.4f}"  # Chances are still counted.
