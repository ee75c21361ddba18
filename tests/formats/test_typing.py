"""Flags as people type them: loose lists, repeats, big blinds and a field from a lobby."""

import json
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from icmref import InputError, reference
from icmref.formats import lists, lobby, reading
from icmref.formats.flags import SpotFlags, TableFlags

PAID = "--payouts 50,30,20"


def table(**flags):
    return TableFlags(**{"payouts": "1", **flags}).sheet().table()


def spot(stacks, **flags):
    return SpotFlags(**flags).over(TableFlags(stacks=stacks).sheet(), None)


@pytest.mark.parametrize(
    ("text", "stacks"),
    [
        ("14 500, 9 250", [14_500, 9_250]),
        ("14 000, 900", [14_000, 900]),
        ("(700, 400)", [700, 400]),
        ("1.5B,900M", [1_500_000_000, 900_000_000]),
        ("2x700,400", [700, 700, 400]),
        ("2 x 1,500; 1×4k", [1500, 1500, 4000]),
        ("7 bb, 2x4.5BB", [7, F(9, 2), F(9, 2)]),
    ],
)
def test_stacks(text, stacks):
    assert list(table(stacks=text).stacks) == stacks


@pytest.mark.parametrize(
    "text",
    ["1) $1200 2) $300", "1st $1,200 (80%), 2nd $300 (20%)", "1.200,- €, 300,- €", "1200 € 300 €", "$ 1200 $ 300"],
)
def test_payouts(text):
    assert list(table(stacks="2,1", payouts=text).payouts) == [1200, 300]


@pytest.mark.parametrize(
    ("text", "message"),
    [("700 400, 900", "one number or several"), ("0x5", "not a number"), ("999999x1,2x1", "more than 1,000,000")],
)
def test_bad_lists(text, message):
    with pytest.raises(InputError, match=message):
        table(stacks=text)


def test_repeats_stand_in_claims_documents_and_python():
    assert lists.read_claims("2x25.0,_", "--claim", None, [50]) == ["25.0", "25.0", None]
    sheet = reading.parse('{"stacks": ["2x700", 400], "claimed": ["2x35", 30]}')
    assert (list(sheet.stacks), list(sheet.claims)) == ([700, 700, 400], ["35", "35", "30"])
    assert list(reference.icm(["3x5"], ["2x6"])) == [4, 4, 4]


@pytest.mark.parametrize("flags", ["--stacks 9,8,7 --payouts 2,400,800", "--stacks '2 400 3 800' --payouts 5"])
def test_a_list_that_may_have_cut_a_number_warns_first(cli, flags):
    run = cli(f"icm {flags}")
    assert (run.status, run.err.startswith("Warning:"), "may mean 2,400" in run.err) == (0, True, True)


@pytest.mark.parametrize("flags", ["--stacks 25,50,100 --payouts 500,300,200", "--stacks 80,700,1500 --payouts 5"])
def test_an_ordinary_list_does_not_warn(cli, flags):
    assert cli(f"icm {flags}").err == ""


@pytest.mark.parametrize("typed", ["--stacks 700 400 900", "--stacks=700 400 900", "--stacks 700, 400, 900"])
def test_a_list_needs_no_quotes(cli, typed):
    assert cli(f"icm {typed} --payouts 60 40").out == cli("icm --stacks 700,400,900 --payouts 60,40").out != ""


def test_a_file_after_a_list_is_no_part_of_it(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "2031").write_text("3\n1\n")
    assert json.loads(cli("icm --json --payouts 60 40 2031").out)["equities"] == pytest.approx([55, 45])


def test_big_blinds_become_chips_where_the_blinds_are_known():
    found = spot("10bb,900", blinds="100,200", ante="0.1bb", other_stacks="2x5bb")
    assert (found.stacks, found.ante, found.other_stacks) == ((2000, 900), 20, (1000, 1000))
    from_a_file = reading.parse('stacks = ["10bb", 900]\nblinds = [100, 200]\npayouts = [1]')
    assert from_a_file.table().stacks == from_a_file.as_spot().stacks == (2000, 900)


@pytest.mark.parametrize("text", ["Ida 10bb\nJon 4.5 BB", "player,stack (bb)\nIda,10\nJon,4.5", "name,BB\nI,10\nJ,4.5"])
def test_a_file_may_count_big_blinds(text):
    assert reading.parse(text).as_spot({"blinds": [100, 200]}).stacks == (2000, 900)


def test_big_blinds_alone_need_no_blinds():
    found = spot("10bb,7bb", bb_ante="1bb")
    assert (found.stacks, found.blinds, found.bb_ante) == ((10, 7), (F(1, 2), 1), 1)
    assert "the small blind is half of one" in found.source_notes[0]


@pytest.mark.parametrize(
    "line",
    [
        f"icm --stacks 10bb,900 {PAID}",
        f"icm --stacks 10bb,9bb --field 5 --average 900 {PAID}",
        "pushfold --stacks 10bb,9bb --ante 25",
    ],
)
def test_mixed_units_without_blinds_are_refused(cli, line):
    run = cli(line)
    assert (run.status, "some amounts are in big blinds and others in chips" in run.err) == (2, True)


def test_other_stacks_may_come_from_a_file(tmp_path):
    (tmp_path / "rest.txt").write_text("Table two\nIda 700\nJon 400\n")
    found = spot("900,800", blinds="50,100", other_stacks=str(tmp_path / "rest.txt"))
    assert (found.other_stacks, "row 1" in found.source_notes[1]) == ((700, 400), True)


def test_the_field_has_the_documented_shape():
    # Ten others share 12 x 1,000 - 2,000 chips, in fifths of 3 : 6 : 8 : 11 : 22.
    found = table(stacks="500,1500", field="12", average="1k")
    assert found.stacks[2:] == (300, 300, 600, 600, 800, 800, 1100, 1100, 2200, 2200)


@given(st.integers(3, 300), st.fractions(2, 10**6, max_denominator=100))
def test_a_field_has_exactly_its_players_and_its_chips(players, average):
    others = lobby.other_stacks(lobby.Lobby(players, average), [F(2), F(0), F(3)])
    assert (len(others) + 2, sum(others) + 5) == (players, players * average)
    assert (others == sorted(others), others[0] > 0, len(set(others)) <= 6) == (True, True, True)


@pytest.mark.parametrize("command", ["icm", "deal", "ruin --error 0.1", "compare --model chips", "verify --claim 30"])
@pytest.mark.parametrize("form", ["", "--json"])
def test_every_command_says_that_the_field_is_assumed(cli, command, form):
    run = cli(f"{command} {form} --stacks 3bb,2bb --field 3 --average 2bb {PAID}")
    assert "the field is assumed: 1 other player, with 1," in run.out


@pytest.mark.parametrize("command", ["ruin", "ruin --json", "ruin --csv -", "verify --of places --claim 0.5,0.3,0.2"])
def test_the_field_is_said_to_be_assumed_without_payouts_too(cli, command):
    run = cli(f"{command} --stacks 3,2 --field 3 --average 2")
    assert "the field is assumed" in run.out + run.err


def test_a_spot_takes_a_field(cli):
    line = f"pushfold --json --stacks 900,800 --blinds 50,100 --range call=KK --hand AA {PAID}"
    assumed = json.loads(cli(f"{line} --field 3 --average 700").out)
    assert assumed["hands"] == json.loads(cli(f"{line} --other-stacks 400").out)["hands"]
    assert "the field is assumed" in assumed["notes"][0]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--field 9", "--field and --average go together"),
        ("--field 2 --average 900", "must be more than the 2"),
        ("--field 3 --average 100", "have 1,100 already"),
        ("--field 9 --average 900 --other-stacks 5", "or --field, not both"),
    ],
)
def test_a_field_that_cannot_be(cli, flags, message):
    run = cli(f"verify --stacks 700,400 --claim 1 {PAID} {flags}")
    assert (run.status, message in run.err) == (2, True), run.err


@pytest.mark.parametrize(
    ("flags", "warning"),
    [
        ("--stacks 5000,3000,2000 --payouts 50,25x2", "25 values of 2, since the count comes first"),
        ("--stacks 50x3,200 --payouts 50,30", "for 3 of 50, write 3x50"),
        ("--stacks 3x5000,200 --payouts 50,2x25", None),
        ("--stacks 30x2k,20x1.5k --payouts 50,30", None),
    ],
)
def test_a_repeat_whose_count_may_be_last_gets_a_warning(cli, flags, warning):
    run = cli(f"icm {flags}")
    printed = run.out + run.err
    assert run.status == 0
    assert warning in printed if warning else "count comes first" not in printed


@pytest.mark.parametrize(("header", "mark"), [("player,chips\n", ","), ("", " ")])
def test_a_last_player_who_could_be_the_total_gets_a_warning_whatever_the_name(cli, header, mark):
    rows = "Ada|5000\nBo|3000\nCy|2000\nCombined|10000\n".replace("|", mark)
    run = cli("verify - --payouts 50,30,20 --claim 38.39,32.75,28.86", header + rows)
    assert "is read as a player, though it is the sum of the others" in run.out + run.err
