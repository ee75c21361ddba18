"""Every line and cell of a table is used, named in a note, or refused."""

import io

import openpyxl
import pytest

from icmref import InputError, load
from icmref.formats import reading
from icmref.formats.sheet import Hints
from icmref.model.notes import WarningNote

LIST = "Ida 700\nJon 400\nKai 900\n"
TABLE = "player,chips\nIda,700\nJon,400\nKai,900\n"
STACKS = [700, 400, 900]


def rows_left_out(sheet):
    return [int(note.split()[1].rstrip(",")) for note in sheet.notes if note.endswith("and left out")]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Owl Open $22\n\n" + LIST, [1]),
        ("Buy-in: $22\nEntries: 310\n\n" + LIST, [1, 2]),
        ("# Saved: 2031-01-02\n" + LIST, [1]),
        (LIST + "\nBig blind 50\n", [5]),
        (LIST + "=====\n2000\n", [5]),
        (LIST + "*Total* 2,000\n", [4]),
        (LIST + "Sum 2000\n", [4]),
        (LIST + "\nWhat would be fair here, do you think?\n", [5]),
        ("Owl Open\n\n" + TABLE + "**Total**,2000\n", [1, 7]),
        (TABLE + "\nBig blind,50\n", [6]),
        (TABLE + ",2000\n\nAverage,667\n", [5, 7]),
        ("no,player,chips\n1,Ida,700\n2,Jon,400\n3,Kai,900\nMedian,,700\n", [5]),
        ("Chips, by seat\n" + LIST, [1]),
        ("Player,Ida,Jon,Kai\nChips,700,400,900\n", [1]),
    ],
)
def test_a_line_with_two_signs_is_left_out_and_named(text, rows):
    sheet = reading.parse(text)
    assert (list(sheet.stacks), rows_left_out(sheet)) == (STACKS, rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Owl Open $22\n" + LIST, 'row 1: "Owl Open $22" could be a title or an entry'),
        ("Owl Open 2031\n\n" + LIST, "could be a title or an entry, since it stands apart"),
        (LIST + "\nLia 300\n", 'row 5: "Lia 300" could be a footer or an entry'),
        (LIST + "Next break: 15\n", "another mark stands before its number"),
        (LIST + "\nLia 3OO\n", "does not end in a number"),
        (LIST + "Ante 25\n", '"Ante" could be a figure of the tournament or an entry'),
        (LIST + "-----\n2100\n", "the total is not the sum"),
        (LIST + "\nIda 34\nJon 27\nKai 39\n", "could be more players or something else"),
        ("700\n400\n900\n\n60\n40\n", "could be more players or something else"),
        ("Rake $4\nIda: 700\n", "only one other line holds a stack"),
        (TABLE + "\nNext break,15\n", "could be a summary or an entry"),
        ("chips\n700\n400\n\n1100\n", "could be a total or an entry"),
        ("Ida,700,600\nJon,400,250\n", 'the stack could be "700,600" or "700"'),
        ("Seat 1 700 000\nSeat 2 400 000\n", 'the stack could be "1 700 000" or "700 000"'),
        ("Ida 14bb $600\nJon 8bb $250\n", 'the stack could be "$600" or "14bb"'),
        ("CO=700 BTN=400\n", 'the stack could be "400" or "700"'),
        ("1 700\n2 400\n", "could be one number, or a rank and a stack"),
        ("Ida 2,750M\nJon 900k\n", "could be 2750000000 or 2750000; pass --decimal"),
    ],
)
def test_two_plausible_readings_are_refused_with_both_named(text, message):
    with pytest.raises(InputError) as caught:
        reading.parse(text)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "Ida 700\nJon: 400\nKai 900\n",
        "Ida 700\nJon 400\n\nKai 900\nLia 300\n",
        "Ida 700\n\nJon 400\n\nKai 900\n",
        "player,chips\nIda,700\nJon,400\n\nKai,900\n",
        "player,chips\nIda,700\n,400\nKai,900\n",
        "Ante 700\nJon 400\nSum 900\n",
        "player,chips\nSum,700\nJon,400\nAnte,900\n",
    ],
)
def test_a_player_of_another_shape_or_block_is_never_one_in_silence(text):
    sheet = reading.parse(text)
    assert list(sheet.stacks)[:3] == STACKS
    assert any(isinstance(note, WarningNote) for note in sheet.notes)


def test_a_year_above_grouped_stacks_gets_a_warning():
    (warning,) = reading.parse("Owl Open 2031\nIda 7,000\nJon 4,000\n").notes
    assert "row 1 is read as a player, though its number, 2031, is not written like the others" in warning


@pytest.mark.parametrize(
    "text",
    [
        "1. Ida 700\n2. 9lives Cat 400\n3. Kai 900",
        "1) 700\n2) 400\n3) 900",
        "#1 Ante 700\n#2 Tom Day 400\n#3 Sum 900",
        "Average Joe 700\nAnte 400\nTotally 900",
        "Button: 700\nSmall blind: 400\nBig blind: 900",
        "Seat 2: Ida (700 in chips)\nSeat 5: Jon (400 in chips)\nSeat 6: Kai (900 in chips)",
        "1\nIda\n700\n2\nJon\n400\n3\nKai\n900",
        "Ida\n700\nJon\n400\nKai\n900",
        "Ida.....700\nJon.....400\nKai.....900",
        "[\n  700,\n  400,\n  900\n]",
        "Stacks: 700, 400, 900",
    ],
)
def test_entries_of_one_shape_need_no_note(text):
    sheet = reading.parse(text)
    assert (list(sheet.stacks), list(sheet.notes)) == (STACKS, [])


@pytest.mark.parametrize(
    "text",
    [
        LIST + "\n1st $60\n2nd-3rd $20 each\n",
        LIST + "Payouts:\n60\n20\n20\n",
        "Prizes: 60/20/20\n" + LIST,
        "Stacks: 700 400 900\nPayouts: $60, 2x$20\n",
        TABLE + "\nPlace,Prize\n1,60\n2-3,20\n",
        "Place,Prize\n1,60\n2-3,20\n\n" + TABLE,
    ],
)
def test_prizes_above_or_below_the_players_are_the_payouts(text):
    sheet = reading.parse(text)
    assert (list(sheet.stacks), list(sheet.payouts)) == (STACKS, [60, 20, 20])
    assert sheet.notes[0].startswith("read the prizes from row")


@pytest.mark.parametrize(
    "text",
    [
        "Pos,Prize\n1,90\n2-3,40\n4-5,10\n",
        "Sija,Prize\n1,90\n2-3,40\n4-5,10\n",
        "Prize,To,From\n90,1,1\n40,3,2\n10,5,4\n",
        "Place,Prize\n1,90\n2-3,40\n2-3,40\n4-5,10\n4-5,10\n",
        "Rank,Player,Chips,Finish,Possible prize\n1,A,5,1,90\n2,B,4,2-3,40\n3,C,3,4-5,10\n4,D,2,,\n",
        "1) $90\n2-3) $40 each\n4-5) $10 each\n",
        "1st $90 (47.4%)\n2nd-3rd $40 (21.1%)\n4th-5th $10 (5.3%)\n",
        "1st 47.4% $90\n2nd-3rd 21.1% $40\n4th-5th 5.3% $10\n",
        "Winner: 90,- €\n2-3: 40,- €\n4-5: 10,- €\n",
        "1st $90, 2nd - 3rd $40, 4th to 5th $10",
        "1st\n$90\n2nd-3rd\n$40\n4th-5th\n$10\n",
        "90\n2x40\n2 x 10\n-----\n190\n",
    ],
)
def test_places_are_known_by_their_cells(text):
    assert list(reading.parse(text, needed="prize").payouts) == [90, 40, 40, 10, 10]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("chips,place,prize\n5,1,90\n4,2-Mar,40\n", '"2-Mar" is a date where a place should be'),
        ("From,Prize\n1,90\n2,40\n4,10\n", 'the column "From" could hold the places'),
        ("Place,Finish,Prize\n1,1,90\n2-3,2-4,40\n", 'the columns "Place" and "Finish" could both'),
        ("1st $90\n2nd $40\n\n3rd and 4th $10\n", '"3rd and 4th" is not a place'),
        ("1st $90 + ticket\n2nd $40\n", "has a place, and does not end in a prize"),
        ("$90\n$40 each\n", "names no places"),
        ("90\n40\n10\n140\n", "is the sum of the prizes above it"),
    ],
)
def test_places_that_are_in_doubt_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        reading.parse(text, needed="prize")


def test_seats_beside_ranks_are_no_range_of_places():
    sheet = reading.parse("rank,seat,chips,prize\n1,1,900,60\n2,2,700,30\n3,7,400,10\n")
    assert list(sheet.payouts) == [60, 30, 10]


def test_each_column_that_is_not_read_is_named():
    sheet = reading.parse("no,player,country,chips,age\n1,Ida,Peru,700,31\n2,Jon,Chad,400,45\n")
    notes = [*sheet.notes, *(column.note for column in sheet.other_columns)]
    assert notes == ['the column "country" is not read', 'the column "age" is not read']
    prizes = reading.parse("place,prize,points\n1,90,12\n2,40,7\n", needed="prize")
    assert prizes.notes == ['the column "points" is not read']


def test_notes_past_twenty_are_counted():
    notes = reading.parse("Some words\n" * 25 + LIST).notes
    assert (len(notes), notes[-1]) == (21, "5 more rows left out, from row 21 to 25")


def test_the_decimal_flag_settles_millions():
    assert list(reading.parse("Ida 2,750M\nJon 900k\n", Hints(",")).stacks) == [2_750_000, 900_000]


def workbook(last_prize, merge=None):
    book = openpyxl.Workbook()
    for row in (["player", "chips", "prize"], ["Ida", 700, 60], ["Jon", 400, 20], ["Kai", 900, last_prize]):
        book.active.append(row)
    book.active.append(["Total", "=SUM(B2:B4)"])
    if merge:
        book.active.merge_cells(merge)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def test_a_merged_prize_is_paid_in_each_of_its_rows():
    sheet = reading.parse(workbook(None, merge="C3:C4"))
    assert (list(sheet.payouts), rows_left_out(sheet)) == ([60, 20, 20], [5])


def test_a_formula_that_was_never_worked_out_is_refused_by_its_cell():
    with pytest.raises(InputError, match="cell C4 holds a formula with no saved value"):
        reading.parse(workbook("=C3/2"))


def test_python_and_batches_name_what_is_left_out(cli, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("player,chips,prize,claimed\nIda,3,60,55\nJon,1,40,45\n\nBig blind,1\n")
    note = 'row 5, "Big blind, 1", was taken for a summary and left out'
    assert note in load(path).notes()
    assert cli(["verify", path, path]).out.count(note) == 2


def test_a_player_called_ante_may_sit_at_the_second_table():
    assert list(reading.parse(TABLE + "\nAnte,600\nLia,300\n").stacks) == [*STACKS, 600, 300]


def test_a_remark_beside_a_place_does_not_make_its_row_a_summary():
    sheet = reading.parse("Sija,Prize,Remark\n1,90,Guaranteed\n2-3,40,\n", needed="prize")
    assert list(sheet.payouts) == [90, 40, 40]
