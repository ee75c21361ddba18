from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from icmref import InputError
from icmref.formats import files, lists
from icmref.formats.reading import parse as parse_table
from icmref.formats.reading import read as read_table
from icmref.formats.sheet import Hints
from icmref.support.atomic import write_atomically

CLEAN = "player,chips,prize,claimed\nZoë,74600,800.50,612.30\nBo,6150,100,\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", "\t").encode(),
        ("Final table, day 7\n\n" + CLEAN + "\n,,,\nTotal,80750,900.50,\n").encode(),
        (CLEAN + ",80750,900.50,\n").encode(),
        "sep=;\nName;Chip Count;Payout (€);ICM\nZoë;74.600;800,50 €;612,30\nBo;6.150;100 €;\n".encode(),
        'Seat,PLAYER,Stack,Prize,Equity\n1,Zoë,"74,600",$800.50,$612.30\n2,Bo,"6,150",$100,-\n'.encode(),
        "|player|chips|prize|claimed|\n|--|--|--|--|\n|Zoë|74.6k|800.5|612.30|\n|Bo|6.15k|100||\n".encode(),
        "player;chips;prize;claimed\nZoë;74’600;800.50;612.30\nBo;6\u202f150;100;\n".encode(),
        '{"players": ["Zoë", "Bo"], "stacks":[74600,6150], "payouts":[800.50,100], "claimed":[612.30,null]}'.encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    sheet = parse_table(files.decode(data))
    assert list(sheet.stacks) == [74600, 6150]
    assert list(sheet.payouts) == [Fraction(1601, 2), 100]
    assert list(sheet.claims) == ["612.30", None]
    assert list(sheet.names) == ["Zoë", "Bo"]


@pytest.mark.parametrize(
    "text",
    ["chips\n0.1\n0.20\n", '{"stacks": [0.1, 2e-1]}', "stacks = [0.1, 0.2] # chips", '{"stacks": ["1/10", "0.2"]}'],
)
def test_a_tenth_in_a_file_is_a_tenth(text):
    assert list(parse_table(text).stacks) == [Fraction(1, 10), Fraction(1, 5)]


def test_prizes_may_run_past_the_players_or_stop_short():
    assert list(parse_table("chips,prize\n3,50\n1,30\n,20\n").payouts) == [50, 30, 20]
    assert list(parse_table("chips,prize\n3,50\n1\n").payouts) == [50]


def test_a_player_whose_stack_is_the_sum_of_the_others_is_no_total():
    assert list(parse_table("player,chips\nA,1\nB,1\nC,2\n").stacks) == [1, 1, 2]
    assert list(parse_table("chips\n1\n1\n2\n").stacks) == [1, 1, 2]


@pytest.mark.parametrize("mark", [".", ","])
def test_three_decimals_in_a_claim_are_not_thousands_when_the_prizes_are_small(mark):
    assert parse_table(f"chips;prize;claimed\n5;50;38{mark}393\n").claims == ["38.393"]


def test_a_percent_header_makes_the_claims_percent():
    assert parse_table("chips,prize,equity %\n5,50000,38.393\n").claims == ["38.393%"]


def test_the_decimal_flag_settles_an_ambiguous_value():
    assert parse_table("chips\n1.500\n800\n", Hints(",")).stacks == [1500, 800]
    assert parse_table("chips\n1.500\n800\n", Hints(".")).stacks == [Fraction(3, 2), 800]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("chips\n800\n\n1.500\n", 'row 4, chips: "1.500" could be 1500 or 1.5; pass --decimal'),
        ("chips;prize\n1,5;1\n2.5;1\n", 'row 3, chips: "2.5" does not use the same decimal mark as "1,5"'),
        ("player,chips\nA,74,600\n", "row 2 has more cells than the header"),
        ("player,chips\nA,many\n", 'row 2, chips is not a number: "many"'),
        ("player,chips\nA,-5\n", "row 2, chips is negative"),
        ("player,chips\nA,1e999999999\n", "row 2, chips is out of range"),
        ("player,chips\nA,\nB,5\n", "row 2, chips is empty"),
        ("player,chips\nA,5\nB,\n", "row 3, chips is empty"),
        ("chips,prize\n5,50\n3,\n2,20\n", "row 3, prize is empty"),
        ("chips,prize\n5,50%\n3,30\n", "is a percentage, and others are not"),
        ("player,chips\nA,5\nB,3\nTotal,9\n", "row 4: the total is not the sum"),
        ("chips,chips\n1,2\n", "columns 1 and 2 could both be chips"),
        ("player,stack (bb),chips (start)\nA,1,2\n", "columns 2 and 3 could both be chips"),
        ("player,chips,prize,claimed\nA,5,000,50\n", 'row 2, prize: "000" looks like the end of a number'),
        ("chips,prize (k)\n5,50\n", "has a scale"),
        ("chips\n5\u00b2\n", "row 2, chips is not a number"),
        ("hello\nworld\n", "no header row"),
        ("player,chips\n", "no chip counts"),
        ("", "it is empty"),
        ('{"stacks": [1], "payout": [1]}', 'unknown key "payout"'),
        ('{"stacks": [1], "stacks": [2]}', "appears twice"),
        ('{"stacks": [1,]}', "not valid JSON at line 1"),
        ('{"stacks": ' + "[" * 10_000, "nested more than 32 deep"),
        ("stacks = [1", "not valid TOML"),
    ],
)
def test_a_bad_file_is_named_with_the_place_and_cause(tmp_path, text, message):
    path = tmp_path / "table.csv"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=r"table\.csv") as caught:
        read_table(path)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "4000,3000",
        "4,000 3,000",
        "4000/3000",
        "4000 / 3000",
        "4 000; 3 000",
        "4000, 3000",
        "[4000, 3000]",
        "4k,3k,",
        "$4,000/$3,000",
    ],
)
def test_list_flags(text):
    assert lists.read_amounts(text, "--stacks", "stack", None) == [4000, 3000]


@pytest.mark.parametrize("text", ["4,000,3,000", "5000,3000, 2000", "500,300, 200", "5000,3000 2000", "1/3,1/3,1/3"])
def test_a_comma_that_could_part_values_or_belong_to_one_is_refused(text):
    with pytest.raises(InputError, match="not clear where the values part"):
        lists.read_amounts(text, "--stacks", "stack", None)


def test_decimal_commas_in_a_flag():
    assert lists.read_amounts("1,5; 2", "--stacks", "stack", None) == [Fraction(3, 2), 2]
    assert lists.read_amounts("1,5 2", "--stacks", "stack", ",") == [Fraction(3, 2), 2]


def test_one_slash_makes_a_fraction_only_where_two_claims_cannot_be_meant():
    assert lists.read_claims("1265/28", "--claim", None, [70, 30]) == ["1265/28"]
    assert lists.read_claims("65/35", "--claim", None, [70, 30]) == ["65", "35"]


@pytest.mark.parametrize("text", ["player,chips\nA,5\nB,3\nTotal pool,8\n", "chips,prize\n5,70\n3,30\n8,100\n"])
def test_a_totals_row_is_known_by_its_sums(text):
    assert list(parse_table(text).stacks) == [5, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Total 10\n", "row 1 is a total with no prizes above it"),
        ("Prizes\n\nTotal 10\n", "row 3 is a total with no prizes above it"),
        ("---\n---\n", "there are no values"),
    ],
)
def test_a_list_of_prizes_without_any_is_bad_input(cli, text, message):
    run = cli("icm --stacks 2,1 --payouts -", text)
    assert (run.status, message in run.err) == (2, True), run.err


def test_claims_keep_their_zeros_and_may_skip_seats():
    assert lists.read_claims("38.390,_,28.8%", "--claim", None, [50]) == ["38.390", None, "28.8%"]
    assert lists.read_claims("1265/28 129/4", "--claim", None, [50]) == ["1265/28", "129/4"]


@given(
    st.sampled_from(["", "chips,prize,claimed\n", "player;chips\n", "{", "stacks="]),
    st.text('0123456789.,;-e%k/ \n"[]Total'),
)
def test_any_text_gives_a_table_or_our_own_error(start, rest):
    try:
        stacks = parse_table(start + rest).stacks
    except InputError:
        return
    assert min(stacks) >= 0


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    path = tmp_path / "kept"
    path.write_bytes(b"old")

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(path, b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("kept", b"old")]
