"""A calculator's table of hands, in the shapes that people copy it in."""

import json
import tomllib
from pathlib import Path

import pytest

from icmref import InputError, engine
from icmref.formats.hand_values import read_hand_values
from icmref.model.cards import CLASSES

SPOT = "docs/examples/button-aces.toml"


def read(tmp_path, text, of="push"):
    (tmp_path / "table.txt").write_text(text, encoding="utf-8")
    found = read_hand_values(str(tmp_path / "table.txt"), of, None, [65])
    return {hand: claim for hand, claim in zip(found.hands, found.columns[of], strict=True) if claim is not None}


@pytest.mark.parametrize(
    "text",
    [
        "AKs 1.50\n99 -22\n",
        "My table\n\nAKs: 1.50\n99: −22\n",
        "AKs,1.50\n99,-22\n",
        "99 -22\tAKs 1.50\n",
        "Hand;EV fold;EV push\naks;9;1,50\n99;9;-22\n72o;9;\n",
        'push , hand , note\n$1.50 , AKs , "a, b"\n-22 , 99 ,\n',
        "| hand | EV |\n|---|---|\n| AKs | 1.50 |\n| 99 | -22 |\n",
        "Hand  EV Fold  EV Push\nAKs   9        1.50\n99    9        -22\n",
        "hand,EV (fold),EV (push)\nAKs,9,1.50\nhand,EV (fold),EV (push)\n99,9,-22\n",
        "Values for all hands at this table\nAKs: 1.50, 99: -22 , A2s: -\n",
        '{"AKs": 1.50, "99": "-22"}',
        '{"result": {"hands": {"AKs": {"push": 1.50, "fold": 0}, "99": {"push": -22}}}}',
    ],
)
def test_rows(tmp_path, text):
    assert read(tmp_path, text) == {"AKs": "1.50", "99": "-22"}


@pytest.mark.parametrize(("separator", "labels"), [(" ", False), ("\t", True), (",", True), (";", False)])
def test_a_grid_has_suited_hands_above_the_diagonal(tmp_path, separator, labels):
    ranks = list("AKQJT98765432")
    rows = [[rank] * labels + [str(13 * row + column) for column in range(13)] for row, rank in enumerate(ranks)]
    found = read(tmp_path, "\n".join(map(separator.join, [["", *ranks]] * labels + rows)))
    assert (len(found), found["AKs"], found["AKo"], found["22"]) == (169, "1", "13", "168")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AKs 1 2\n", "row 1 is not one hand and one value"),
        ("AKs 1 22 3\n", "row 1 is not one hand and one value"),
        ("AA 1\nAK 2\n", 'row 2: "AK" is not one hand'),
        ("AA 1\naa 2\n", "row 2: AA is listed twice"),
        ("hand,a,b\nAA,1,2\n", "head exactly one column"),
        ("hand,push\nAA,1,500\n", "the header's 2 cells"),
        ("hand,push\nAA,high\n", "row 2, AA is not a number"),
        ("1 " * 13, "this has 1 such rows"),
        (("K " + "1 " * 13 + "\n") * 13, "after the rank A"),
        ('{"AA": {"call": 1}}', "no hand has a value"),
        ("AA 1\n" * 3001, "at most 3,000 rows"),
        ("Hand EV Push\nAA 44.30\n", "the header's 3 cells"),
        ("hand  push  fold\nAA          41.65\n", "the header's 3 cells"),
        ("AK 43.27\nAA 44.30\n", 'row 1: "AK" is not one hand'),
        ("1. AA 99.99\nKK 1\n", "row 1 is not one hand"),
        ("AA=99.99\nKK 1\n", "row 1 is not one hand"),
        ("AA 99.99\nhand,push\nKK,1\n", 'row 2: "hand" is not one hand'),
        ("hand,push\nAA,1\nhand,fold\nKK,1\n", 'row 3: "hand" is not one hand'),
        ("hand,push\n", "it holds no values"),
        ("", "neither rows"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_unclear_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_our_own_grid_verifies_and_the_wrong_quantity_is_named(cli):
    grid = cli(f"pushfold {SPOT}").out
    assert "every claim matches (169 checked)" in cli(f"verify {SPOT} --claim - --of difference", grid).out
    assert "other-quantity" in cli(f"verify {SPOT} --claim -", grid).out


def test_the_one_wrong_hand_in_a_whole_table_comes_first(cli):
    hands = engine.push_fold(tomllib.loads(Path(SPOT).read_text())).hands
    table = "\n".join(f"{hand} {hands[hand].push + 0.02 * (hand == 'J4o'):.2f}" for hand in CLASSES)
    run = cli(f"verify {SPOT} --claim -", table)
    assert (run.status, run.out.split("\n")[1].split()[0], "1 of 169 claims is wrong" in run.out) == (1, "J4o", True)
    checks = json.loads(cli(f"verify {SPOT} --claim - --json", table).out)["checks"]
    assert [check["hand"] for check in checks if check["outcome"] == "wrong"] == ["J4o"]


def test_a_decimal_comma_and_a_percent_sign_in_the_header(tmp_path, cli):
    assert read(tmp_path, "hand;push\nAA;44,296\n") == {"AA": "44.296"}
    assert read(tmp_path, "hand,push (%)\nAA,44.30\nKK,\n") == {"AA": "44.30%"}
    assert cli(f"verify {SPOT} --hand AA --claim 44,30 --decimal ,").status == 0


@pytest.mark.parametrize("labels", [False, True])
def test_empty_cells_at_the_edges_of_a_grid_shift_nothing(tmp_path, labels):
    rows = [[rank] * labels + ["", *[str(at)] * 11, ""] for at, rank in enumerate("AKQJT98765432")]
    found = read(tmp_path, "\n".join(map("\t".join, rows)))
    assert (len(found), found["K9o"], "A9o" in found, "92s" in found) == (143, "5", False, False)


def test_a_transposed_grid_is_named(cli):
    hands = engine.push_fold(tomllib.loads(Path(SPOT).read_text())).hands
    grid = "\n".join(" ".join(f"{hands[hand].push / 10:.4f}" for hand in CLASSES[row::13]) for row in range(13))
    assert "suits-swapped" in cli(f"verify {SPOT} --claim - --payouts 6.5,3.5 --unit money", grid).out
    percent = "\n".join(f"{hand} {hands[other].push:.3f}%" for hand, other in (("AKs", "AKo"), ("AKo", "AKs")))
    assert "suits-swapped" in cli(f"verify {SPOT} --claim - --payouts 650,350", percent).out
