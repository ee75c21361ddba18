"""Pasted lists, workbooks, HRC exports and hand histories. Names and values are invented."""

# ruff: noqa: E501

import io
import json
import zipfile
from fractions import Fraction as F
from pathlib import Path

import openpyxl
import pokerkit
import pytest
from hypothesis import given
from hypothesis import strategies as st

from icmref import InputError, reference
from icmref.formats import archives, reading
from icmref.formats.sheet import Hints

EXPORT = Path(__file__).parents[2] / "docs/examples/hrc-export"
STARS = """PokerStars Hand #71: Tournament #2, $1+$1+$0.20 USD Hold'em No Limit - Level VI (200/400) - 2025/01/02 7:05:11 ET
Table '2 1' 6-max Seat #3 is the button
Seat 1: 李 (x) (5000 in chips, $1 bounty) is sitting out
Seat 3: ada f (1260 in chips, $1.76 bounty)
Seat 4: moved (900 in chips, $1 bounty) out of hand (moved from another table into small blind)
Seat 5: [b]o: b (7000 in chips, $2.50 bounty)
Seat 6: cy (30 in chips, $1 bounty)
ada f: posts the ante 50
cy: posts the ante 30 and is all-in
[b]o: b: posts small blind 200
*** HOLE CARDS ***
*** SUMMARY ***
Seat 3: ada f (button) folded before Flop
"""
GG = """Poker Hand #TM1: Tournament #2, Owl Daily $5 Hold'em No Limit - Level17(2,500/5,000(600)) - 2026/04/30 19:08:52
Table '' 8-max Seat #2 is the button
Seat 2: 9a8b7c6d (26,167 in chips)
Seat 7: Hero (1,000,500 in chips)
9a8b7c6d: posts the ante 600
Hero: posts the ante 600
9a8b7c6d: posts small blind 2,500
Hero: posts big blind 5,000
"""


@pytest.mark.parametrize(
    "text",
    [
        "Ada Finch – 97,250,000\nBo 2 – 850,000\n",
        "- Ada Finch: 97,250,000\n- Bo 2: 850,000\n",
        "Final table, day 7\n\n1. Ada Finch: 97.250.000 (97 BB)\n2. Bo 2: 850k (1 BB)\nTotal 98.100.000\n",
        "Chip counts\nAda Finch\t97 250 000\nBo 2\t850 000\n",
        "Ada Finch,97.25M\nBo 2, 850'000\n",
        "Player       Chips        BB\nAda Finch    97,250,000   97\nBo 2         850,000      1\n",
        "```\nSeat | Player | Country | Chip Count | Big Blinds\n1 | Ada Finch | Norway | 97,250,000 | 18,7\n2 | Bo 2 | Peru | 850,000 | 0,2\n```",
    ],
)
def test_pasted_chip_counts(text):
    sheet = reading.parse(text)
    assert (list(sheet.names), list(sheet.stacks)) == (["Ada Finch", "Bo 2"], [97_250_000, 850_000])


@pytest.mark.parametrize(
    "text",
    [
        "5000\n3000\n",
        "Sunday Million 2025\n\nAda – 5000\nBo – 3000",
        "1\tAda\t5000\n2\tBo\t3000",
        "5000,3000",
        "5,000 3,000\n",
        "Chips\n5,000\n3,000",
    ],
)
def test_bare_numbers(text):
    assert list(reading.parse(text).stacks) == [5000, 3000]


@pytest.mark.parametrize(
    "text", ["Ada,5000,70\nBo,3000,30", "Ada 5000 70\nBo 3000 30", "Ada|5000|70\nBo|3000|30", "Ada;5000;70\nBo;3000;30"]
)
def test_several_numbers_without_a_header_need_their_columns_named(text):
    with pytest.raises(InputError, match=r"row 1 may hold more than one number.*--columns"):
        reading.parse(text)
    sheet = reading.parse(text, Hints(columns="player,chips,prize"))
    assert (list(sheet.stacks), list(sheet.payouts)) == ([5000, 3000], [70, 30])


@pytest.mark.parametrize(
    "text",
    [
        "Ada 2 500\nBo 3 750",
        "Ada: 500\nBo\nCy: 300",
        "Ada: 1.500\nBo: 800",
        "Ada -5\nBo 3",
        "Day 7\nAda 5\nBo 3",
        "1\tAda Finch\tNorway\t22,475,000\t18\n2\tBo\tUSA\t1,000,000\t1",
        "Ada 5,000 - 25\nBo 3,000 - 15",
        "Ada: 5000, Bo: 3000, Cy: 2000",
        "Ada 5000 (chip leader)\nBo 3000\nCy 2000",
        "Blinds: 1000/2000\nAda: 5000\nBo: 3000",
        "Ada: 5000\nBo: 3000\nChips in play: 8000",
        "Ada: 1.2M\nBo: 850k\nTotal chips: 2.1M",
        "Player,Chips\nAda,5000\nBo,3000\nTotal,8000\nAverage,4000",
        'Player\tChips\n"Ace\t5000\nBo\t3000\nCy "K"\t2000\nDi\t1000',
        "Player,Chips,Bounty ($k)\nA,5000,1",
    ],
)
def test_a_doubtful_line_is_refused(text):
    with pytest.raises(InputError, match="row"):
        reading.parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "1st 30.00%\n2nd 20.00%\n3rd-5th 1.40%\n",
        "Payouts\n1. $30\n2. $20\n3 - 5: $1.40\nTotal: $54.20\n",
        "Place;Prize\n3–5;1,40 €\n1;30 €\n2;20 €\n",
        "30\n20\n1.4\n1.4\n1.4\n",
        "payouts = [30, 20, 1.4, 1.4, 1.4]",
        '{"folders": [{"structures": [{"name": "Owl", "chips": null, "prizes": {"1": 30, "2": 20, "3": 1.4, "5": 1.4}}]}], "structures": []}',
    ],
)
def test_payouts_by_place(text):
    assert list(reading.parse(text, needed="prize").payouts) == [30, 20, *[F(7, 5)] * 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1st 50\n3rd 20", "place 2 is missing"),
        ("1st 50\n1-2 20", "place 1 is paid twice"),
        ("1st 50\n2-999999999 1", "more than 1,000,000"),
        ("1 500\n2 300", "could be a place and a prize"),
        ("1,500\n2,300", "could be a place and a prize"),
        ("$500 (winner)\n$300\n$200", "could be a title or an entry"),
        ("Prize\n500\n300\n200\n1000", "is the sum of the prizes"),
        ("1st 50\n2-3 20\nTotal 70", "the total is not the sum"),
    ],
)
def test_bad_payouts(text, message):
    with pytest.raises(InputError, match=message):
        reading.parse(text, needed="prize")


def test_a_payout_file_and_a_structure_picked_by_name(cli, tmp_path):
    prizes = {"1": 500, "2": 300, "4": 120, "6": 120}
    structures = [
        {"name": "A", "prizes": {"1": 1}},
        {"name": "Owl", "bountyType": "PKO", "progressiveFactor": 0.5, "prizes": prizes},
    ]
    (tmp_path / "s.json").write_text(json.dumps({"name": "/", "folders": [], "structures": structures}))
    line = ["icm", "--stacks", "1,1,1,1,1,1,1", "--payouts"]
    assert '2 structures ("A", "Owl"); pass --pick' in cli([*line, tmp_path / "s.json"]).err
    assert "Prizes: 500 / 300 / 300 / 120 / 120 / 120." in cli([*line, f"{tmp_path}/s.json#Owl"]).out
    assert "No such file" in cli([*line, "missing.csv"]).err


def test_blank_bounties_and_a_prize_total_under_an_unpaid_place():
    sheet = reading.parse("Player,Chips,Prize,Bounty\nAda,5000,50,10\nBo,3000,30,\nCy,2000,,4\n,,80,\n")
    assert (list(sheet.payouts), list(sheet.bounties)) == ([50, 30], [10, 0, 4])


def test_columns_name_those_of_a_payout_file(cli):
    assert "Prizes: 500 / 300." in cli("icm --stacks 2,1 --payouts - --columns place,prize", "1,500\n2,300\n").out


def test_percentages_are_never_added_to_bounties(cli):
    assert "give the payouts in money" in cli("icm - --payouts 65%,35%", STARS).err


def test_a_workbook_keeps_its_numbers_and_the_zeros_that_it_shows():
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Final")
    for row in (
        ["Day 7"],
        [],
        ["Player", "Chips", "Prize", "ICM"],
        ["Ada", 1.125, 0.65, 38.4],
        ["Bo", "2,500", 0.35, 1.234],
    ):
        sheet.append(row)
    sheet["D4"].number_format, sheet["C4"].number_format, sheet["C5"].number_format = "#,##0.00", "0%", "0.0%"
    book.save(data)
    found = reading.parse(data.getvalue())
    assert (list(found.stacks), list(found.payouts)) == ([F(9, 8), 2500], [65, 35])
    assert (found.claims, found.notes[0]) == (["38.40e0", "1.234e0"], 'read the sheet "Final"')


def zipped(**changes):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("settings", "equity"):
            document = json.loads((EXPORT / f"{name}.json").read_text())
            archive.writestr(f"hand/{name}.json", json.dumps(changes.get(name, dict)(document)))
        archive.writestr("hand/nodes/0.json", '{"actions": [{"type": "F"}]}')
    return data.getvalue()


def test_an_export_verifies_as_a_folder_and_as_a_zip(cli):
    assert "AGREES: every claim matches (9 checked)" in cli(["verify", EXPORT]).out
    run = cli("verify -", zipped())
    assert (run.status, "not checked: the strategies and EVs in its nodes (there is no node" in run.out) == (
        0,
        True,
    )
    # 0.94 in JSON stands for 0.940, so it may not pass for anything that rounds to 0.94.
    assert cli("verify -", zipped(equity=lambda old: old | {"preHandEquity": [28.5, 24.52818, 46.95064]})).status == 1


def test_an_export_is_a_spot_and_a_table_too(cli):
    out = cli(["pushfold", EXPORT, "--decision", "BB vs SB", "--range", "SB=KK", "--hand", "AA"]).out
    assert "Stacks: BTN 172,800, SB 96,000, BB 742,400. Blinds: 4,000 / 8,000, ante 1,000." in out
    assert "Bounties: 650. Pool: 2,211." in cli(["icm", EXPORT]).out


def test_a_multi_table_export_is_judged_against_the_truth(cli):
    def with_others(old):
        return old | {
            "eqmodel": old["eqmodel"] | {"id": "mtticm", "otherstacks": [50_000, 300_000], "otheravgbounty": 100}
        }

    true = reference.icm(
        [172_800, 96_000, 742_400, 50_000, 300_000], [566, 566, 429], bounties=[188, 134, 328, 100, 100]
    )
    run = cli("verify - --json", zipped(settings=with_others))
    assert (run.status, json.loads(run.out)["checks"][0]["true"]) == (1, str(100 * true[0] / sum(true[:3])))
    assert "it is off by as much as" in cli("verify -", zipped(settings=with_others)).out

    def status(off, flags=""):
        shares = [round(float(100 * equity / sum(true[:3])), 5) for equity in true[:3]]
        figures = {"preHandEquity": [shares[0] + off, shares[1] - off, shares[2]], "bubbleFactors": []}
        return cli(f"verify - {flags}", zipped(settings=with_others, equity=lambda old: old | figures)).status

    assert [status(0.0019), status(0.0021), status(0.0021, "--tolerance 0.01")] == [0, 1, 0]
    assert status(0.0019, "--tolerance 0.001") == 1


def test_exports_that_cannot_be_used(cli, monkeypatch):
    other_model = zipped(settings=lambda old: old | {"eqmodel": old["eqmodel"] | {"id": "fgs"}})
    assert '"fgs" cannot be verified' in cli("verify -", other_model).err
    assert "the zip cannot be read" in cli("verify -", zipped()[:200]).err
    monkeypatch.setattr(archives, "MAX_BYTES", 100)
    assert "unpacks to more than" in cli("verify -", zipped()).err


def test_a_pokerstars_hand():
    sheet = reading.parse(STARS)
    assert list(sheet.names) == ["李 (x)", "ada f", "[b]o: b", "cy"]
    assert (list(sheet.stacks), list(sheet.bounties)) == ([5000, 1260, 7000, 30], [1, F(176, 100), F(5, 2), 1])
    assert sheet.spot == {"blinds": [200, 400], "ante": 50}


@pytest.mark.parametrize("text", [GG, GG.replace("(600)", "")])
def test_a_ggpoker_hand_heads_up(text):
    sheet = reading.parse(text)
    assert (list(sheet.stacks), sheet.spot) == ([26_167, 1_000_500], {"blinds": [2500, 5000], "ante": 600})


def test_a_big_blind_ante_and_a_dead_small_blind():
    text = GG.replace("9a8b7c6d: posts the ante 600\n", "").replace("9a8b7c6d: posts small blind 2,500\n", "")
    assert reading.parse(text).spot == {"blinds": [0, 5000], "bb_ante": 600}


def test_one_of_many_hands_is_picked(cli):
    assert '2 hands ("71", "TM1"); pass --pick' in cli("icm - --payouts 1", STARS + "\n\n" + GG).err
    for pick in ("2", "TM1"):
        run = cli(f"pushfold - --pick {pick} --range call=KK --hand AA", STARS + "\n\ufeff" + GG)
        assert ("Players: SB 9a8b7c6d, BB Hero." in run.out, "read hand TM1" in run.err) == (True, True)


@pytest.mark.parametrize("seats", [2, 3, 5])
def test_phh_seats_post_what_pokerkit_has_them_post(seats):
    rest = [0] * (seats - 2)
    text = f"variant = 'NT'\nmin_bet = 20\nactions = []\nantes = {[0, 7, *rest]}\nblinds_or_straddles = {[10, 20, *rest]}\n"
    text += f"ante_trimming_status = false\nstarting_stacks = {[100 * seat for seat in range(1, seats + 1)]}"
    state, sheet = pokerkit.HandHistory.loads(text).create_state(), reading.parse(text)
    posted = {start: start - now for start, now in zip(state.starting_stacks, state.stacks, strict=True)}
    assert [posted[stack] for stack in sheet.stacks] == [*rest, 10, 27]
    assert (sheet.spot, sheet.stacks[0]) == ({"blinds": [10, 20], "bb_ante": 7}, 200 if seats == 2 else 300)


STYLES = [str, "{:,}".format, lambda n: f"{n:,}".replace(",", "'"), "${:,}".format]


@given(
    st.lists(st.integers(0, 10**12), min_size=2, max_size=6),
    st.sampled_from(STYLES),
    st.sampled_from(["{} – {}", "- {}: {}", "{}\t{}"]),
)
def test_pasted_lists_round_trip(stacks, style, form):
    assert (
        list(
            reading.parse("\n".join(form.format("Ada " + "x" * (n + 1), style(s)) for n, s in enumerate(stacks))).stacks
        )
        == stacks
    )


@given(st.lists(st.integers(1, 10**9), min_size=2, max_size=9), st.integers(0, 8))
def test_hand_histories_round_trip(stacks, button):
    seats = "".join(f"Seat {seat}: p {seat} ({stack:,} in chips)\n" for seat, stack in enumerate(stacks, 1))
    button %= len(stacks)
    text = f"Poker Hand #1: Hold'em (1/2)\nTable Seat #{button + 1} is the button\n{seats}"
    first = button if len(stacks) == 2 else (button + 3) % len(stacks)
    assert list(reading.parse(text).stacks) == stacks[first:] + stacks[:first]


@given(st.lists(st.integers(1, 5), min_size=1, max_size=8))
def test_sparse_structures_round_trip(prizes):
    sparse = {str(n): prize for n, prize in enumerate(prizes, 1) if n in (1, len(prizes)) or prize != prizes[n - 2]}
    assert list(reading.parse(json.dumps({"prizes": sparse}), needed="prize").payouts) == prizes


SAMPLES = [
    STARS,
    GG,
    (EXPORT / "settings.json").read_text(),
    "Ada – 5,000\nBo: 3k",
    "1st 5%\n2-3 1%",
    "place,prize\n1,5\n2-3,1",
]
SAMPLES += ["starting_stacks = [5, 6]\nantes = [0, 1]\nplayers = ['a', 'b']", '{"structures": [{"prizes": {"1": 5}}]}']


@given(
    st.sampled_from(SAMPLES),
    st.integers(0, 600),
    st.integers(0, 12),
    st.text('019,.-"[]{}:\n %é²x', max_size=5),
    st.booleans(),
)
def test_any_damage_gives_a_sheet_or_our_own_error(text, at, cut, added, for_prizes):
    at %= len(text)
    try:
        sheet = reading.parse(text[:at] + added + text[at + cut :], needed="prize" if for_prizes else "chips")
    except InputError:
        return
    assert min(sheet.payouts if for_prizes else sheet.stacks) >= 0
