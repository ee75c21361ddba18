"""What makes the package pleasant in a notebook: `load`, tables and spots as values, and short reprs."""

import pickle
from dataclasses import replace
from fractions import Fraction as F

import pytest

import icmref
from icmref import engine, reference, ruin, verify

FINAL_TABLE, ACES = "docs/examples/final-table.csv", "docs/examples/button-aces.toml"


def test_a_file_without_blinds_is_a_table():
    table = icmref.load(FINAL_TABLE)
    assert (type(table), len(table.stacks), table.names[0]) == (icmref.Table, 9, "Stack 1")
    assert round(reference.icm(table.stacks, table.payouts)[0]) == 4_089_787  # As published.


def test_a_file_with_blinds_is_a_spot_that_every_function_takes():
    spot = icmref.load(ACES)
    assert (type(spot), spot.blinds) == (icmref.Spot, (100, 200))
    assert round(engine.push_fold(spot, ["AA"]).hands["AA"].push, 2) == 44.30  # As ICMIZER's article has it.
    assert verify.push_fold(spot, {"AA": "44.30"})
    assert verify.judge(spot, {"AA": "44.30"})
    assert verify.strategy(spot, engine.nash(spot).strategy)


def test_an_export_is_a_spot():
    assert type(icmref.load("docs/examples/hrc-export")) is icmref.Spot


def test_payouts_may_be_missing_or_come_from_elsewhere(tmp_path):
    (chips := tmp_path / "chips.txt").write_text("Ada 3\nBo 1\n")
    (prizes := tmp_path / "prizes.txt").write_text("1st 70\n2nd 30\n")
    assert (icmref.load(chips).stacks, icmref.load(chips).payouts) == ((3, 1), ())
    assert icmref.load(chips, payouts=[70, 30]) == icmref.load(chips, payouts=prizes) == icmref.Table((3, 1), (70, 30))


def test_a_tables_payouts_do_not_hold_its_bounties(tmp_path):
    (path := tmp_path / "knockout.csv").write_text("chips,prize,bounty\n3,70,10\n1,30,10\n")
    table = icmref.load(path)
    assert reference.icm(table.stacks, table.payouts, bounties=table.bounties) == [75, 45]
    assert verify.judge(table, ["75.00", "45.00"])


def test_a_spot_that_is_built_by_hand_is_checked_like_a_file():
    spot = icmref.Spot(stacks=[15.5, 15.5], blinds=[0.1, 0.2], decision="BB vs SB", ranges={"SB": "KhKd"})
    assert reference.push_fold(spot, ["AcAs"]).hands["AcAs"].fold == F("15.3")
    with pytest.raises(icmref.InputError, match="ante is negative"):
        engine.push_fold(replace(spot, ante=-1))
    with pytest.raises(icmref.UnsupportedError, match="2 to 10 seats"):
        engine.push_fold(replace(spot, stacks=[1] * 11))


def test_no_further_hands_is_not_taken_for_the_default_of_one():
    spot = icmref.load(ACES).under("fgs", 0)
    assert round(engine.push_fold(spot, ["AA"]).hands["AA"].push, 2) == 44.30


@pytest.mark.parametrize(
    "make",
    [
        lambda: engine.push_fold(icmref.load(ACES)),
        lambda: engine.push_fold(icmref.load(ACES)).hands["AA"],
        lambda: engine.nash(icmref.load(ACES)),
        lambda: engine.nash_chart(top=2),
        lambda: engine.showdown(["AsKs", "QhQd", "7h6h", "2c2d"]),
        lambda: engine.icm_answer(range(1, 5000), [3, 2, 1]),
        lambda: icmref.load(ACES),
        lambda: icmref.Table.parse(range(1, 5000), [3, 2, 1]),
        lambda: verify.judge(FINAL_TABLE),
        lambda: verify.strategy({"stacks": [9, 9], "blinds": [1, 2]}, {"SB": "22+", "BB vs SB": "22+"}),
        lambda: verify.push_range(icmref.load(ACES), "72o"),
        lambda: ruin.solve([9, 8, 7]),
        lambda: ruin.scan(3, 30, [2, 1]),
    ],
)
def test_a_repr_fits_a_few_lines(make):
    found = make()
    assert repr(found).startswith(f"{type(found).__name__}(")
    assert len(repr(found)) < 700


def test_a_warning_is_text_that_keeps_its_kind_between_processes():
    (warning,) = icmref.Table.parse([1, 1], [1, 2]).notes()
    copy = pickle.loads(pickle.dumps(warning))
    assert (copy, copy.reason) == (
        f"warning: {warning.reason}",
        "place 2 pays more than place 1; prizes are taken by position",
    )
