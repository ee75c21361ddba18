"""A claimed matrix is read as its labels say, or is refused.

Under ICM, 5/3/2 finish first with 0.5, 0.3 and 0.2. The leader is second with 0.3 * 5/7 + 0.2 * 5/8 = 0.339.
"""

import json
import math

import pytest

from icmref import InputError, engine, verify

ADA, BO, CY = "0.500,0.339,0.161", "0.300,0.375,0.325", "0.200,0.286,0.514"
FIRST, SECOND, THIRD = "0.500,0.300,0.200", "0.339,0.375,0.286", "0.161,0.325,0.514"
NAMED = "player,chips,prize\nAda,5,50\nBo,3,30\nCy,2,20\n"
UNNAMED = "chips,prize\n5,50\n3,30\n2,20\n"


@pytest.fixture
def judge(cli, tmp_path):
    """The status and the count of judged numbers, or the error, for a file whose lines are parted by slashes."""

    def call(lines, of="places", table=NAMED):
        (tmp_path / "table.csv").write_text(table)
        run = cli(["verify", tmp_path / "table.csv", "--of", of, "--claim", "-", "--json"], lines.replace("/", "\n"))
        if run.status == 2:
            return run.err
        verdict = json.loads(run.out)
        return verdict["status"], verdict["coverage"]["judged"]

    return call


@pytest.mark.parametrize(
    ("lines", "judged"),
    [
        (f"place,Ada,Bo,Cy/1st,{FIRST}/2nd,{SECOND}/3rd,{THIRD}", 9),
        (f"Ada,Bo,Cy/{FIRST}/{SECOND}", 6),
        (f"place,1,2,3/1,{FIRST}/2,{SECOND}", 6),
        (f"third,{THIRD}", 3),
        ("name,third,second,first/Ada,0.161,0.339,0.500", 3),
        ("name,3rd/Bo,0.325", 1),
        ("2nd/0.339/0.375", 2),
        (f"seat,1st,2nd,3rd/Player 3,{CY}/Player 2,{BO}/Player 1,{ADA}", 9),
        (f"bo,{BO}/ada,{ADA}", 6),
        (f"3,{CY}/1,{ADA}", 6),
        ("1st,2nd,3rd/Ada,0.500,0.339", 2),
        (f"who,1st,2nd,3rd,/Ada,{ADA},", 3),
        (f",0,1,2/0,{ADA}/1,{BO}/2,{CY}", 9),
        (f"0,1,2/{ADA}/{BO}/{CY}", 9),
        ("player  place 1  place 2/Ada     0.500    0.339", 2),
        ("0.500  0.339 0.161/0.300  0.375 0.325", 6),
        (f"{ADA}/- - -/{CY}", 6),
        (f",,/{BO}/-,-,-/-,-,-", 3),
        (f"{ADA}/-----/{BO}", 6),
        ("|1st|2nd|/|-|-|/|0.500|0.339|", 2),
    ],
)
def test_labels_that_are_understood_are_followed(judge, lines, judged):
    assert judge(lines) == ("agrees", judged)


@pytest.mark.parametrize(
    "lines",
    [
        f"place,Ada,Bo,Cy/1st,{ADA}/2nd,{BO}/3rd,{CY}",
        f"name,third,second,first/Ada,{ADA}",
        f"seat,1st,2nd,3rd/Player 3,{ADA}/Player 2,{BO}/Player 1,{CY}",
        f"{ADA}/- - -/{BO}",
        "Ada,1/Bo,0.300",
    ],
)
def test_the_right_numbers_under_the_wrong_labels_disagree(judge, lines):
    assert judge(lines)[0] == "disagrees"


@pytest.mark.parametrize(
    ("lines", "table", "message"),
    [
        ("name,1st,2nd,ITM/Ada,0.500,0.339,0.839", NAMED, '"ITM" is no place'),
        (f"name,a,b,c/Ada,{ADA}", UNNAMED, '"a" is no place'),
        (f"Ada,0.9,0.05,NaN/Ada,{ADA}/Bo,{BO}", NAMED, '"Ada" is there twice'),
        (f"0.9,0.05,NaN/{BO}", NAMED, "not a finite number"),
        (f"0.9,0.05,oops/{ADA}", NAMED, "not a number"),
        (f"oops,0.339,0.161/{BO}", UNNAMED, '"0.300" is no place'),
        (f"Dee,{ADA}", NAMED, '"Dee" is no place and no player'),
        (f"Ada,{ADA}/Total,{BO}", UNNAMED, '"Total" is no place'),
        (f"Ada,{ADA}/Player 1,{ADA}", NAMED, "names no further one"),
        (f"Player 4,{ADA}", NAMED, "names no further one"),
        (f"Ada,{ADA}/2nd,{BO}", NAMED, "not of one kind"),
        (f",1st,2nd,3rd/1st,{ADA}", NAMED, "places where players are expected"),
        (f",Ada,Bo,Cy/Ada,{ADA}", NAMED, "players where places are expected"),
        (f"name,1st,2nd/Ada,{ADA}", NAMED, "more claims than there are headings"),
        (f"Ada,{ADA}/- - -/Cy,{BO}", UNNAMED, "a row of blanks has no label"),
    ],
)
def test_any_other_label_is_refused(judge, lines, table, message):
    assert message in judge(lines, table=table)


def test_any_names_will_do_for_a_table_without_them_and_namesakes_may_come_in_order(judge):
    assert judge(f"place,Dee,Ed,Flo/1st,{FIRST}", table=UNNAMED) == ("agrees", 3)
    assert judge(f"Ada,{ADA}/Ada,{BO}", table=NAMED.replace("Bo", "Ada")) == ("agrees", 6)


def test_a_tables_own_columns_of_places_come_in_any_order(cli):
    assert cli("verify - --of places", "chips,second,1st\n3,0.25,0.75\n1,0.75,0.25").status == 0


# Bubble factors. Ada has 38.393, and against Bo falls to 29.5 or rises to 46: a factor of 8.893 / 7.607 = 1.169.


@pytest.mark.parametrize(
    ("lines", "judged"),
    [
        ("nan,1.169,1.089/1.545,NaN,1.115", 4),
        ("[[NaN, 1.169, 1.089]]", 2),
        ("vs,Cy,Bo/Ada,1.089,1.169", 2),
        ("Bo,1.545,1.115", 2),
        ("| |1.169|1.089|/|1.545| |1.115|", 4),
        ("1.169 1.089/- -/1.348 1.167", 4),
    ],
)
def test_bubble_factors_are_read_by_their_labels_too(judge, lines, judged):
    assert judge(lines, "bubble-factors") == ("agrees", judged)


def test_unknown_names_must_be_in_one_order_on_both_sides(judge):
    assert judge(",Dee,Ed/Dee,-,1.169", "bubble-factors", UNNAMED) == ("agrees", 1)
    assert "different orders" in judge(",Dee,Ed/Ed,-,1.169", "bubble-factors", UNNAMED)


# A stack of 20 hardly matters to the others, so every factor is near 1 but that of the third against the first.
LOPSIDED = "verify --stacks 10000,20,5000 --payouts 50,30,20 --of bubble-factors --claim"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("1.00,1.00; 1.00,7.77; 2.49,1.00", "DISAGREES: 1 of 6"),
        ("1.00,1.00,1.00,7.77,2.49,1.00", "DISAGREES: 1 of 6"),
        ("1.000,1.002; 1.004,1.001; 2.488,1.000", "matches (6 checked)"),
        ("1.000,1.002,1.004,1.001,2.488,1.000", "matches (6 checked)"),
        ("1.00,1.00; 1.00,1.00; 2.49,1.00", "matches (6 checked)"),
        ("1.000,1.002; 1.004,1.000", "not clear whether these rows hold the diagonal"),
        ("_,1.000; 1.004,_", "matches (2 checked)"),
    ],
)
def test_the_whole_diagonal_says_whether_it_is_there(cli, claim, expected):
    run = cli([*LOPSIDED.split(), claim])
    assert expected in run.out + run.err


@pytest.mark.parametrize(("stacks", "payouts"), [([5, 3, 2], [50, 30, 20]), ([5, 3, 2, 0], [50, 30, 20])])
def test_nan_stands_where_there_is_no_factor(stacks, payouts):
    verdict = verify.icm(stacks, payouts, engine.bubble_factors(stacks, payouts), of="bubble-factors", strict=True)
    assert (verdict.status, verdict.coverage.judged) == ("agrees", 6)


def test_nan_is_refused_where_there_is_a_factor():
    with pytest.raises(InputError, match="claim 2 is not a finite number"):
        verify.icm([5, 3, 2], [50, 30, 20], [[math.nan, math.nan, 1.089]], of="bubble-factors")
