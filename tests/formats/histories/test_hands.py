"""The traps of real hand histories, and what the commands make of a hand. Names and values are invented."""

# ruff: noqa: E501

import io
import json
import zipfile
from fractions import Fraction as F
from pathlib import Path

import pytest

import icmref
from icmref import InputError, engine, reference
from icmref.formats import reading
from icmref.formats.histories.hand import Hand, Refusal
from icmref.formats.histories.sources import hands_in
from icmref.formats.sheet import Hints
from tests.formats.histories import played

EXAMPLE = Path(__file__).parents[3] / "docs/examples/final-hands.txt"
MIN_RAISE, WALK = EXAMPLE.read_text().split("\n\n")
BLINDS = "Cy: posts small blind 50\nDi: posts big blind 100\n"


def stars(body=BLINDS, stacks=(1000, 2000, 3000, 4000), game="$1+$1 Hold'em No Limit", level="50/100", bounty=""):
    """Ada, Bo on the button, Cy and Di."""
    seats = zip(("Ada", "Bo", "Cy", "Di"), stacks, strict=True)
    lines = "".join(f"Seat {at}: {name} ({chips} in chips{bounty})\n" for at, (name, chips) in enumerate(seats, 1))
    return f"PokerStars Hand #7: Tournament #2, {game} - Level I ({level}) - 2025\nTable '2' Seat #2 is the button\n{lines}{body}"


def spot_of(text, decision=None):
    return reading.parse(text).as_spot({"decision": decision})


def notes_of(text, pick=None):
    return " ".join(reading.parse(text, Hints(pick=pick)).notes)


def antes(*paid):
    return "".join(
        f"{name}: posts the ante {ante}\n" for name, ante in zip(("Ada", "Bo", "Cy", "Di"), paid, strict=True)
    )


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


# What was posted.


@pytest.mark.parametrize(
    ("body", "stacks", "level", "keys"),
    [
        # The header shows the next level.
        (BLINDS, (900, 900, 900, 900), "60/120(15)", {}),
        # So does this one, and the big blind is short with no mark, or has nothing left after the ante.
        ("Cy: posts small blind 50\nDi: posts big blind 70", (900, 900, 900, 70), "60/120", {}),
        (antes(10, 10, 10, 4) + "Cy: posts small blind 50\nDi: posts big blind 0", (900, 900, 900, 4), "60/120", {"ante": 10}),
        # Both blinds are short, and a limp shows the level.
        ("Cy: posts small blind 9\nDi: posts big blind 7\nAda: calls 100", (900, 900, 9, 7), "50/100", {}),
        # The small blind's ante took all its chips, so it is not dead.
        (antes(10, 10, 6, 10) + "Di: posts big blind 100", (900, 900, 6, 900), "50/100", {"ante": 10}),
        # A short big blind pays the table's ante after its blind, or before.
        (BLINDS + "Di: posts the ante 30", (900, 900, 900, 130), "50/100(100)", {"bb_ante": 100}),
        ("Di: posts the ante 100\nCy: posts small blind 50\nDi: posts big blind 30", (900, 900, 900, 130), "50/100", {"bb_ante": 100, "bb_ante_order": "ante first"}),
    ],
)  # fmt: skip
def test_the_stakes_are_those_that_were_posted(body, stacks, level, keys):
    assert reading.parse(stars(body, stacks, level=level)).spot == {"blinds": [50, 100], **keys}


def test_with_a_dead_small_blind_the_button_keeps_its_name():
    spot = spot_of(stars("Cy: posts big blind 100"), "BTN")
    assert dict(zip(spot.seats, spot.names, strict=True)) == {"HJ": "Di", "CO": "Ada", "BTN": "Bo", "BB": "Cy"}
    assert (spot.posted, spot.decision.seat) == ((0, 0, 0, 100), 2)


@pytest.mark.parametrize("evaluator", [reference, engine])
@pytest.mark.parametrize(("is_dead", "chips"), [(True, 10), (False, 11)])
def test_with_a_dead_small_blind_the_odd_chip_goes_to_the_big_blind(evaluator, is_dead, chips):
    """The first seat folds and leaves its ante, so two stacks of 10 split 21."""
    seat = "BTN" if is_dead else "SB"
    spot = {"stacks": [10] * 3, "blinds": [0, 2], "ante": 1, "odd_chip": "whole", "dead_small_blind": is_dead}
    spot |= {"decision": seat, "ranges": {f"BB vs {seat}": "AdKc"}, "dead": "2c2d2h2s3c3d3h3s4c4d4h4s5c5d5h5s6c6d6h6s7c7d7h7s8c8d8h8s9c9d9h9s"}  # fmt: skip
    leaves = evaluator.push_fold(spot, ["AsKh"]).leaves
    assert [leaf.stacks[1] for leaf in leaves if tuple(leaf.places) == (1, 1)] == [chips]


def test_old_partypoker_shows_a_dead_small_blind_only_by_who_acts_first():
    seats = "".join(f"Seat {at}: {name} ( 1,000 )\n" for at, name in enumerate(("Ada", "Bo", "Cy"), 1))
    text = f"***** Hand History for Game 1 *****\nNL Texas Hold'em Trny:2 Blinds(50/100)\nSeat 1 is the button\n{seats}"
    data = f"{text}Cy folds\nAda raises [200]\nBo folds\nAda wins 300 chips\n\0".encode()
    assert (spot_of(data).names, spot_of(data).blinds) == (("Cy", "Ada", "Bo"), (0, 100))


def test_a_seat_that_is_not_dealt_in_is_named():
    text = stars(BLINDS + "Bo: folds\nCy: folds\nDi collected 100 from pot")
    assert (spot_of(text).names, 'nor acted, and left out: "Ada"' in notes_of(text)) == (("Bo", "Cy", "Di"), True)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (BLINDS + "Ada: raises 1000 to 1100", '"Ada" puts in 1100, but has 1000'),
        (BLINDS + "Ada: raises 800 to 900 and is all-in", '"Ada" puts in 900 to be all in, but has 1000'),
        (BLINDS + "Ada: checks", '"Ada" puts in 0, where there is 100 to call'),
        (BLINDS + "Ada: calls 101", '"Ada" puts in 101, where there is 100 to call'),
        (BLINDS + "Bo: folds", '"Bo" acts when it is the turn of "Ada"'),
        (BLINDS + "Ada: folds\nAda: calls 100", '"Ada" acts after folding'),
        (BLINDS + "Ada: calls 100\n*** FLOP *** [2c 3c 4c]\nDi: checks", '"Bo" has yet to act'),
        (BLINDS + "Ada: folds\nBo: folds\nCy: folds\nTotal pot 110 | Rake 0", "the total pot is 110, but the bets come to 100"),
        (BLINDS + "Ada: folds\nBo: folds\nCy: folds\nDi collected 99 from pot", "what is won is 99"),
        (BLINDS + "Ed: calls 100", '"Ed" puts in chips, but has no seat'),
        ("Cy: posts small blind 50\nDi: posts big blind 5000", '"Di" posts a blind of 5000 from 4000 chips'),
        ("Seat 2: Ed (5 in chips)", "seat 2 is listed 2 times"),
        ("Seat 5: Ada (5 in chips)", '"Ada" has two seats'),
        ("Seat 5: Ed (lots)", "cannot read the seat"),
    ],
)  # fmt: skip
def test_a_hand_that_does_not_add_up_is_refused(body, message):
    with pytest.raises(InputError, match=f"^hand 7: .*{message}"):
        reading.parse(stars(body))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (stars(game="$1+$1 Hold'em Limit"), "is Limit hold'em"),
        (stars(game="$1+$1 Mixed Hold'em (Hold'em Limit)"), "is Limit hold'em"),
        (stars(game="$1+$1 Hold'em Pot Limit Pre-Flop, No Limit Post-Flop"), "is Pot Limit hold'em"),
        (stars(game="No Limit Hold'em Fans $5 Omaha Pot Limit"), "is Omaha"),
        (stars(game="$1+$1 6+ Hold'em No Limit"), r"is 6\+"),
        ("variant = 'PO'\nstarting_stacks = [5, 6]", "is Omaha"),
        (stars(BLINDS + "Ada: straddle 200"), "it has a straddle"),
        (stars(antes(10, 10, 20, 10) + BLINDS), "its antes are neither equal nor the big blind's alone"),
    ],
)
def test_another_game_is_named_and_is_only_a_table(text, message):
    assert reading.parse(text).stacks
    with pytest.raises(InputError, match=message):
        spot_of(text)


def test_a_cash_game_is_named():
    assert "warning: the hand is from a cash game" in notes_of(stars().replace("Tournament #2, $1+$1", ""))


@pytest.mark.parametrize(
    "text",
    [
        "Owl Poker Game #12: 10/20\nSeat 1: Ada (500)\nSeat 2: Bo (700)\nAda posts the small blind of 10\n",
        '<HISTORY ID="3"><ACTION TYPE="HAND_BLINDS" VALUE="10"/></HISTORY>',
    ],
)
def test_an_unknown_site_is_named_as_such(text):
    with pytest.raises(InputError, match=r"hand history from an unknown site.*PokerStars, GGPoker, Winamax"):
        reading.parse(text)


def test_a_spot_may_quote_its_hand_in_a_comment():
    quoted = "".join(f"# {line}\n" for line in stars().split("\n"))
    assert list(reading.parse(quoted + "stacks = [5, 6]").stacks) == [5, 6]


@pytest.mark.parametrize("brand", ["Full Tilt", "Run It Once Poker", "PokerStars Zoom", "Cy: PokerStars"])
def test_another_brand_and_a_header_after_a_line_that_was_cut_off(brand):
    second = stars(stacks=(7, 200, 300, 400)).replace("PokerStars Hand #7", f"{brand} Hand #8")
    assert reading.parse(stars() + "Ada: folds\n" + second, Hints(pick="8")).stacks[0] == 7


def test_xml_with_entities_is_refused():
    text = played.written(played.ipoker, played.play(1)).replace("<session", '<!DOCTYPE s [<!ENTITY a "b">]><session')
    with pytest.raises(InputError, match="declares entities"):
        reading.parse(text)


def test_an_ipoker_session_that_is_still_in_play_has_no_end():
    hand = played.play(1)
    assert sorted(reading.parse(played.written(played.ipoker, hand).replace("</session>", "")).names) == sorted(
        hand.names
    )


def test_an_open_hand_historys_raise_is_whichever_adds_up():
    def read(*actions):
        moves = [("Post SB", 1), ("Post BB", 2), *actions]
        listed = [{"player_id": at % 2, "action": word, "amount": chips} for at, (word, chips) in enumerate(moves)]
        players = [{"id": at, "seat": at + 1, "starting_stack": 100} for at in (0, 1)]
        hand = {"game_type": "Holdem", "players": players, "rounds": [{"street": "Preflop", "actions": listed}]}
        found = reading.parse(json.dumps({"ohh": hand})).hand
        return found.actions[0].total, len(found.notes)

    assert [read(("Raise", 6), ("Call", 4)), read(("Raise", 6), ("Call", 5))] == [(6, 0), (7, 0)]
    assert read(("Raise", 6), ("Fold", 0)) == (7, 1)


# Bounties.


@pytest.mark.parametrize("game", ["$4+$1+$0.50 Hold'em No Limit", "Mystery Owl $5 Hold'em No Limit"])
def test_a_knockout_without_its_bounties_gets_a_warning(game):
    assert "warning: this knockout prints no bounties" in notes_of(stars(game=game))
    assert "knockout" not in notes_of(stars(game=game, bounty=", $1 bounty"))


def test_an_award_in_any_hand_of_the_tournament_shows_the_progressive_share():
    plain = stars(bounty=", $9.19 bounty")
    award = plain + "Bo wins $4.60 for eliminating Ada and their own bounty increases by $4.59 to $13.78\n"
    texts = [plain, plain + award, plain + award.replace("Tournament #2", "Tournament #3")]
    assert [reading.parse(text, Hints(pick="1")).progressive for text in texts] == [0, F(1, 2), 0]
    assert "unless --progressive" in notes_of(plain)


# Decisions.


def test_hero_opens_the_hand_after_the_real_raise_with_the_heros_cards(cli):
    line = "pushfold - --decision hero --json"
    assert 'add --range "BTN to 200=…"' in cli(line, MIN_RAISE).err
    assert 'as in --range "BB vs BTN:200 SB=…"' in cli(f'{line} --range "BTN to 200=22+"', MIN_RAISE).err
    ranges = '--range "BTN to 200=22+" --range other=QQ+'
    found = json.loads(cli(f"{line} {ranges}", MIN_RAISE).out)
    typed = f'pushfold --stacks 4000,1500,3500 --blinds 50,100 --decision "SB vs BTN:200" --hand AhJs --json {ranges}'
    assert found["hands"] == json.loads(cli(typed).out)["hands"]
    assert "in the hand, SB goes all in here" in found["notes"]
    assert list(json.loads(cli(f"{line} {ranges} --hand KK", MIN_RAISE).out)["hands"]) == ["KK"]


@pytest.mark.parametrize(
    ("body", "player", "decision"),
    [
        ("Ada: calls 100\nBo: raises 200 to 300\nCy: folds\nDi: folds", "di", "BB vs CO:100 BTN:300"),
        ("Ada: raises 900 to 1000 and is all-in\nBo: calls 1000", "Cy", "SB vs CO BTN:1000"),
        # A raise of all that anyone can match is a push, though it leaves a chip behind.
        ("Ada: folds\nBo: folds\nCy: raises 3900 to 4000", "Di", "BB vs SB"),
        ("", "Ada", "CO"),
    ],
)
def test_a_name_opens_the_hand_at_that_players_first_decision(body, player, decision):
    spot = spot_of(stars(BLINDS + body, stacks=(1000, 2000, 4001, 4000)), player)
    assert spot.name(spot.decision) == decision


def test_three_real_all_ins_lift_the_cap():
    body = "Ada: raises 900 to 1000 and is all-in\nBo: raises 1000 to 2000 and is all-in\nCy: raises 1000 to 3000"
    assert spot_of(stars(BLINDS + body), "Di").max_all_in == 4


@pytest.mark.parametrize(
    ("text", "player", "message"),
    [
        (WALK, "Ada", "everyone folds to the big blind"),
        (stars(), "Cy", 'stops before the turn of "Cy"'),
        (stars(stacks=(900, 900, 900, 100)), "Di", "being all in from posting"),
        (stars(), "hero", "does not show whose it is"),
        (stars(), "Ed", 'its players are "Ada", "Bo", "Cy", "Di"'),
    ],
)
def test_a_player_without_a_decision(text, player, message):
    with pytest.raises(InputError, match=message):
        spot_of(text, player)


@pytest.mark.parametrize(
    ("text", "decision", "note"),
    [
        (MIN_RAISE, None, "the real action differs: BTN raises to 200, SB goes all in;"),
        (MIN_RAISE, "SB vs BTN", "the real action differs: BTN raises to 200"),
        (MIN_RAISE, "Ada", 'BTN raises to 200 here, which is valued only with --range "BTN to 200=…"'),
        (WALK, "BB vs SB", "the real action differs: everyone folds"),
    ],
)
def test_a_note_says_where_the_real_action_differs(text, decision, note):
    (found,) = spot_of(text, decision).source_notes
    assert note in found


def test_a_hand_of_folds_and_pushes_needs_no_note():
    assert spot_of(WALK).source_notes == ()


def test_a_lone_claim_is_of_the_heros_cards(cli):
    line = "verify - --decision hero --range other=QQ+ --claim 1900 --tolerance 1000 --json"
    assert json.loads(cli(line, WALK).out)["checks"] == json.loads(cli(f"{line} --hand 7d2c", WALK).out)["checks"]


def test_load_takes_a_decision():
    spot = icmref.load(EXAMPLE, pick=1001, decision="hero")
    assert spot.name(spot.decision) == "SB vs BTN:200"


# Zips and folders.


def test_every_hand_of_a_folder_is_yielded_or_refused(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/1.txt").write_text(stars(BLINDS + "Bo: folds\n") + WALK, encoding="utf-16")
    (tmp_path / "a/2.zip").write_bytes(zipped({"x.txt": MIN_RAISE, "__MACOSX/._x.txt": "\0\1", "read me.txt": "Hi"}))
    (tmp_path / "a/3.zip").write_bytes(b"PK\x03\x04")
    ohh = played.written(played.ohh, played.play(1))
    (tmp_path / "a/4.ohh").write_text(ohh[:200] + "\n\n" + ohh)
    assert [(type(each), each.source, each.name) for each in hands_in(tmp_path)] == [
        (Refusal, "a/1.txt", "7"),
        (Hand, "a/1.txt", "1002"),
        (Hand, "a/2.zip/x.txt", "1001"),
        (Refusal, "a/3.zip", None),
        (Refusal, "a/4.ohh", "5"),
        (Hand, "a/4.ohh", "5"),
    ]
    sheet = reading.read(tmp_path, Hints(pick="1001"))
    assert (sheet.stacks[0], "1 file could not be read, such as a/3.zip" in sheet.notes[-1]) == (4000, True)
    with pytest.raises(InputError, match=r"a/1\.txt: hand 7: its chips do not add up"):
        reading.read(tmp_path, Hints(pick="7"))


def test_a_zip_holds_a_hand_and_its_summary():
    data = zipped({"hand.txt": WALK, "summary.txt": summary("$65.00 (65%)", "$35.00 (35%)", "")})
    assert (reading.parse(data).stacks[0], reading.parse(data, needed="prize").payouts) == (1800, [65, 35])
    with pytest.raises(InputError, match="no hand history"):
        reading.parse(zipped({"read me.txt": "Hi"}))


# Summaries.


def summary(*awards, pool="$100.00 USD", more=""):
    places = "".join(f"  {place}: Ada, {place} [2] (Peru), {award}\n" for place, award in enumerate(awards, 1))
    return f"PokerStars Tournament #2, No Limit Hold'em\nBuy-In: $20/$2 USD\nTotal Prize Pool: {pool}\n{more}{places}"


def test_a_ticket_is_worth_its_buy_in():
    ticket = " (qualified for the target tournament)"
    text = summary(ticket, ticket, "$12.00 (12%)", more="Target Tournament #3 Buy-In: $40.00/4.00 USD\n")
    assert reading.parse(text, needed="prize").payouts == [44, 44, 12]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (summary("still playing", "$35.00 (35%)"), "unfinished"),
        (summary("$65.00 (65%)"), r"the prizes sum to 65, but the prize pool is \$100.00"),
        (summary("Owl ticket"), 'no value for "Owl ticket"'),
        (summary("$65", "$35").replace("  2:", "  3:"), "place 2 is missing"),
        ("Tournament #2, Owl $5, Hold'em No Limit\nBuy-in: $4.6+$0.4\n2nd : Hero, $12\n", "only one prize"),
        ("Winamax Poker - Tournament summary : Owl(2)\nPlayer : Ada\nBuy-In : 1€\nYou won 2€\n", "only one prize"),
    ],
)
def test_a_summary_that_lacks_a_prize_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        reading.parse(text, needed="prize")


def test_a_hand_that_a_word_processor_has_touched():
    touched = MIN_RAISE.replace(" - ", " – ").replace("'", "’").replace(" ", "\xa0")
    assert reading.parse(touched).hand == reading.parse(MIN_RAISE).hand


def test_an_action_that_open_hand_history_lacks_is_refused():
    with pytest.raises(InputError, match='the action "posts" is unknown'):
        reading.parse(played.written(played.ohh, played.play(1)).replace("Post SB", "Posts"))
