"""A played history as a claim. Values are worked by hand, or come from the reference or from published figures."""

import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import pytest

from icmref import InputError, engine, reference, verify
from icmref.verify import PassedOver, PlayedDecision, Reason, played_values
from tests.formats.histories import played

SMALL_BLIND, BIG_BLIND = 50, 100
# The published share of the pot that two aces take from a random hand.
ACES_AGAINST_ANY_TWO = 0.852037
EXAMPLE = "docs/examples/final-hands.txt"


def hand(stacks, hero, cards, *actions, name="1", tournament="7", ante=0, bounty=None, player="P{}"):
    """A PokerStars hand that stops after these actions. Seats are in acting order.

    An action is a seat and either `fold`, or the total that it then has in front.
    """
    names = [player.format(seat) for seat in range(len(stacks))]
    count = len(stacks)
    head = f", ${bounty} bounty" if bounty else ""
    lines = [
        f"PokerStars Hand #{name}: Tournament #{tournament}, $9+$1 USD Hold'em No Limit - Level V (50/100) - 2025",
        f"Table '7 1' 9-max Seat #{max(1, count - 2)} is the button",
        *(f"Seat {seat + 1}: {names[seat]} ({stacks[seat]} in chips{head})" for seat in range(count)),
        *(f"{each}: posts the ante {ante}" for each in names if ante),
        f"{names[-2]}: posts small blind {SMALL_BLIND}",
        f"{names[-1]}: posts big blind {BIG_BLIND}",
        "*** HOLE CARDS ***",
    ]
    if hero is not None:
        lines.append(f"Dealt to {names[hero]} [{cards[:2]} {cards[2:]}]")
    in_front = [0] * (count - 2) + [SMALL_BLIND, BIG_BLIND]
    for seat, total in actions:
        level = max(in_front)
        if total == "fold":
            lines.append(f"{names[seat]}: folds")
            continue
        if total > level:
            lines.append(f"{names[seat]}: raises {total - level} to {total}")
        else:
            lines.append(f"{names[seat]}: calls {total - in_front[seat]}")
        in_front[seat] = total
    return "\n".join(lines) + "\n\n"


FOLDS_ACES = hand([120, 1000], 1, "AsAh", (0, 120), (1, "fold"))
PUSHES_ACES = hand([1000, 1000], 0, "AsAh", (0, 1000), name="2")
DEEP = hand([5000, 5000], 0, "7s2h", (0, "fold"), name="3")
DAMAGED = hand([1000, 1000], 0, "AsAh", (0, 4000), name="4")


@pytest.fixture
def written(tmp_path):
    def write(*hands, name="hands.txt"):
        path = tmp_path / name
        path.write_text("".join(hands), encoding="utf-8")
        return path

    return write


def only(verdict):
    (entry,) = verdict.entries
    return entry


def test_folding_aces_to_any_two_loses_their_share_of_the_pot(written):
    # With 120 chips, even 32o takes more of the pot than the 70 that a fold keeps. So the small blind always pushes.
    verdict = verify.played(written(FOLDS_ACES))
    decision = only(verdict)
    called = 880 + 240 * ACES_AGAINST_ANY_TWO
    assert decision.values == pytest.approx({"push": called, "fold": 900}, abs=1e-3)
    assert (decision.decision, decision.action, decision.best) == ("BB vs SB", "fold", "push")
    assert verdict.loss == pytest.approx(called - 900, abs=1e-3)
    assert (verdict.status, verdict.unit, verdict.costliest) == ("disagrees", "chips", (decision,))


def test_a_tolerance_passes_a_loss_and_still_counts_it(written):
    verdict = verify.played(written(FOLDS_ACES), unit="bb", tolerance=1.85)
    assert (verdict.status, round(verdict.loss, 3)) == ("agrees", 1.845)
    assert verify.played(written(FOLDS_ACES), unit="bb", tolerance=1.84).status == "disagrees"


def test_a_mixed_hand_loses_nothing_either_way(written):
    pushes = engine.nash({"stacks": [1000, 1000], "blinds": [50, 100]}).strategy["SB"]
    mixed = next(name for name, often in pushes.items() if 0.01 < often < 0.99)
    cards = f"{mixed[0]}s{mixed[1]}{'s' if mixed.endswith('s') else 'h'}"
    both = [hand([1000, 1000], 0, cards, (0, action)) for action in (1000, "fold")]
    verdict = verify.played(written(*both))
    assert (verdict.status, verdict.decisions, verdict.loss) == ("agrees", 2, 0)


def test_a_fold_is_worth_the_icm_of_the_stacks_that_it_leaves(written):
    path = written(hand([900, 700, 1400], 2, "7s2h", (0, 890), (1, "fold"), (2, "fold"), ante=10))
    after = [900 + 170, 700 - 60, 1400 - 110]
    assert only(verify.played(path, [65, 35])).values["fold"] == pytest.approx(float(reference.icm(after, [65, 35])[2]))
    in_a_field = only(verify.played(path, [50, 30, 15, 5], other_stacks=[500, 2500]))
    assert in_a_field.values["fold"] == pytest.approx(float(reference.icm([*after, 500, 2500], [50, 30, 15, 5])[2]))


def test_a_bounty_comes_from_the_hand(written):
    def gain(**bounty):
        values = only(verify.played(written(hand([120, 1000], 1, "AsAh", (0, 120), (1, 120), **bounty)), [100])).values
        return values["push"] - values["fold"]

    # Heads-up, the winner takes both bounties, so 20 more is shared by chips.
    assert gain(bounty=10) == pytest.approx(gain() * 120 / 100)


def test_the_real_size_of_a_raise_is_what_is_faced(written):
    # The hero raises to 230 and folds to a push, which leaves 1,500 less 230. Aces never fold there.
    path = written(hand([1500, 1200, 1300], 0, "AsAh", (0, 230), (1, "fold"), (2, 1300), (0, "fold")))
    raised, folded = verify.played(path).entries
    assert raised.reason is Reason.NOT_ALL_IN
    assert (folded.decision, folded.stack, folded.is_mistake) == ("BTN vs BTN:230 BB", 13, True)
    assert folded.values["fold"] == pytest.approx(1270)


def test_cards_that_the_equilibrium_never_raises_are_still_valued_afterwards(written):
    path = written(hand([1500, 1200, 1300], 0, "7s2h", (0, 600), (1, "fold"), (2, 1300), (0, "fold")))
    assert verify.played(path).entries[1].values["fold"] == pytest.approx(900)


def test_a_big_blind_that_pushes_over_a_limp_could_have_checked(written):
    decision = only(verify.played(written(hand([1000, 1000], 1, "AsAh", (0, 100), (1, 1000)))))
    assert (set(decision.values), decision.checked_down) == ({"push", "check"}, pytest.approx(1))


def test_a_call_that_keeps_chips_back_is_valued_beside_the_push(written):
    decision = only(verify.played(written(hand([400, 1800, 1800], 1, "7s2h", (0, 400), (1, 400)))))
    assert (decision.action, decision.best, set(decision.values)) == ("call", "fold", {"push", "call", "fold"})


def test_replies_to_a_fold_that_no_hand_makes_are_solved_too(written):
    # On the bubble the button covers both blinds and pushes any two, so its fold is never met.
    table = {"stacks": [6000, 700, 700], "blinds": [50, 100], "payouts": [65, 35]}
    assert min(engine.nash(table).strategy["BTN"].values()) > 0.999
    blinds_alone = engine.nash(table | {"locks": {"BTN": "none"}})
    after_a_fold = engine.push_fold(table | {"ranges": blinds_alone.ranges}, ["7s2h"]).hands["7s2h"].fold
    decision = only(verify.played(written(hand([6000, 700, 700], 0, "7s2h", (0, "fold"))), [65, 35]))
    assert decision.values["fold"] == pytest.approx(after_a_fold, abs=1e-4)
    assert "as if every hand did" in decision.notes[0]


def test_a_fold_that_no_hand_makes_does_not_hide_what_follows(written):
    # The small blind has 10 chips left to win 220, so any two call. It folds all the same.
    path = written(hand([900, 60, 1000], 2, "7s2h", (0, 900), (1, "fold"), (2, "fold")))
    decision = only(verify.played(path))
    assert (decision.decision, decision.best, decision.values["fold"]) == ("BB vs BTN", "fold", pytest.approx(900))
    assert "hardly any hand folds at SB vs BTN" in decision.notes[0]


@pytest.mark.slow
def test_the_cap_rises_to_let_in_a_fourth_who_really_came(written):
    """Slow because the deals are sampled."""
    path = written(hand([200, 200, 200, 300], 3, "AsAh", (0, 200), (1, 200), (2, 200), (3, "fold")))
    decision = only(verify.played(path))
    assert (decision.max_all_in, decision.is_sampled, decision.is_mistake) == (4, True, True)
    assert decision.values["fold"] == pytest.approx(200)


def test_a_fourth_who_faces_three_deep_all_ins_is_met_too_seldom_to_sample(written):
    path = written(hand([2000] * 4, 3, "7s2h", (0, 2000), (1, 2000), (2, 2000), (3, "fold")))
    entry = only(verify.played(path, [50, 30, 20]))
    assert (entry.reason, "too few for a sampled solve" in entry.detail) == (Reason.NEVER_MET, True)


def test_a_search_that_stops_short_calls_nothing_a_loss(written, monkeypatch):
    for effort in ("QUICK", "CAREFUL", "UTMOST"):
        monkeypatch.setattr(played_values, effort, played_values.Effort(1e-10, steps=2))
    verdict = verify.played(written(hand([1000, 1000], 0, "7s5s", (0, "fold"))))
    assert (verdict.status, verdict.loss, only(verdict).reason) == ("undecided", 0, Reason.NOT_SOLVED)


def test_the_cap_is_warned_of_where_it_keeps_a_seat_out(written):
    verdict = verify.played(written(hand([500, 600, 700, 800], 2, "AsAh", (0, 500), (1, 600), (2, 700))))
    assert only(verdict).capped == pytest.approx(1)
    assert any(note.startswith("warning: at 1 decision the cap") for note in verdict.notes)


def test_what_is_not_judged_is_counted_by_reason(written):
    no_hero = hand([1000, 1000], None, "", (0, "fold"), name="5")
    walk = hand([1000, 1000], 1, "7s2h", (0, "fold"), name="6")
    omaha = PUSHES_ACES.replace("Hold'em No Limit", "Omaha Pot Limit")
    path = written(DAMAGED, DEEP, no_hero, walk, omaha, PUSHES_ACES)
    verdict = verify.played(path)
    reasons = (Reason.BAD_HAND, Reason.TOO_DEEP, Reason.NO_HERO, Reason.NO_DECISION, Reason.OTHER_GAME)
    assert verdict.reasons == dict.fromkeys(reasons, 1)
    assert (verdict.status, verdict.coverage, verdict.hands) == ("agrees", verify.Coverage(6, 1), 6)
    assert verify.played(path, strict=True).status == "undecided"


def test_nothing_judged_is_undecided(written, cli):
    run = cli(["verify", written(DEEP)])
    assert (run.status, run.out.splitlines()[0]) == (
        1,
        "UNDECIDED: no decision could be judged. Judged: 0 of 1 decision.",
    )
    assert cli(["verify", written(DEEP), "--max-stack", "50"]).status == 0


def test_the_effective_stack_leaves_out_those_who_have_folded(written):
    assert only(verify.played(written(hand([9000, 8000, 2000], 1, "AsAh", (0, "fold"), (1, 8000))))).stack == 20
    assert only(verify.played(written(hand([2000, 8000, 2001], 1, "AsAh", (0, "fold"), (1, 8000))))) == PassedOver(
        "1", "", Reason.TOO_DEEP
    )


def test_more_paid_than_seated_asks_for_the_field(written, cli):
    run = cli(["verify", written(PUSHES_ACES), "--payouts", "50,30,20", "--json"])
    assert (run.status, run.out) == (2, "")
    assert "3 places are paid and 2 players are seated; give the field with --field" in run.err
    run = cli(["verify", written(PUSHES_ACES), "--payouts", "50,30,20", "--field", "5", "--average", "1000"])
    assert (run.status, "the field is assumed: 3 other players" in run.out) == (0, True)


def test_a_table_that_has_lost_players_and_no_chips_needs_no_field(written):
    three_left = hand([700, 600, 700], 0, "7s2h", (0, "fold"))
    fewer_chips = hand([900, 900], 0, "AsAh", (0, 900), name="3")
    verdict = verify.played(written(three_left, PUSHES_ACES, fewer_chips), [50, 30, 20])
    assert (verdict.decisions, verdict.reasons) == (2, {Reason.NO_FIELD: 1})
    assert any("the table is taken as the whole field" in note for note in verdict.notes)
    assert any(note.startswith("warning: the chips at the table change") for note in verdict.notes)


def test_several_tournaments_under_one_list_of_payouts_are_warned_of(written, cli):
    path = written(PUSHES_ACES, PUSHES_ACES.replace("Tournament #7", "Tournament #8"))
    assert 'Warning: these hands are from 2 tournaments ("7", "8")' in cli(["verify", path, "--payouts", "65,35"]).out


def test_a_zip_a_folder_many_files_and_a_pipe_give_the_same_decisions(written, tmp_path, cli):
    files = [written(FOLDS_ACES, name="a.txt"), written(PUSHES_ACES, name="b.txt")]

    def found(*sources, stdin=""):
        output = json.loads(cli(["verify", *sources, "--json"], stdin).out)
        return [(entry["hand"], entry["loss"]) for entry in output["entries"]], output["status"], output["coverage"]

    in_a_folder = found(tmp_path)
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        for path in files:
            archive.write(path, path.name)
    assert in_a_folder == found(tmp_path / "both.zip") == found(*files) == found("-", stdin=FOLDS_ACES + PUSHES_ACES)
    assert in_a_folder[1:] == ("disagrees", {"claimed": 2, "judged": 2})


def test_open_hand_history_with_a_hand_on_each_line_is_no_batch(written, cli):
    line = json.dumps(json.loads("\n".join(played.ohh(played.play(1)))))
    output = json.loads(cli(["verify", written(f"{line}\n{line}\n", name="two.ohh"), "--max-stack", "0", "--json"]).out)
    assert output["hands"] == 2


def test_one_hand_may_be_picked_and_another_player_named(written, cli):
    run = cli(["verify", written(FOLDS_ACES, PUSHES_ACES), "--pick", "2", "--json"])
    assert (run.status, [entry["hand"] for entry in json.loads(run.out)["entries"]]) == (0, ["2"])
    assert only(verify.played(written(FOLDS_ACES), player="p0")).reason is Reason.NO_CARDS


def test_python_and_batches_reach_the_same_verdict(written):
    path = written(FOLDS_ACES)
    (item,) = verify.batch([path])
    assert verify.judge(path).entries == item.verdict.entries == verify.played(path).entries


def test_a_claim_beside_a_history_is_still_about_its_table(cli):
    run = cli(f"verify {EXAMPLE} --pick 1001 --payouts 100 --claim 44.44")
    assert (run.status, "AGREES: every claim matches (1 checked)." in run.out) == (0, True)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--blinds 1,2", "takes no --blinds"),
        ("--raises 2", "takes no --raises"),
        ("--bounties 1,2,3", "--bounties needs --pick"),
        ("--exact", "no --exact"),
        ("--samples 5000", "--samples goes with"),
        ("--unit money", "values in money need payouts"),
        ("--pick 1 --payouts 1 --claim 0.4 --max-stack 9", "--max-stack goes with"),
    ],
)
def test_flags_that_do_not_fit_are_refused(flags, message, cli):
    run = cli(f"verify {EXAMPLE} {flags}")
    assert (run.status, run.out, message in run.err) == (2, "", True)


def test_a_file_with_no_readable_hand_is_bad_input(written):
    with pytest.raises(InputError, match="hand 4"):
        verify.played(written(DAMAGED))
    with pytest.raises(InputError, match="holds no hand history"):
        verify.played("docs/examples/final-table.csv")


def test_entries_come_in_order_and_are_not_kept_if_a_function_takes_them(written):
    path = written(FOLDS_ACES, DEEP, DAMAGED, PUSHES_ACES)
    heard = []
    with ThreadPoolExecutor(1) as executor:
        verdict = verify.played(path, executor=executor, each=heard.append)
    assert [entry.hand for entry in heard] == ["1", "3", "4", "2"]
    assert (tuple(heard), verdict.entries) == (verify.played(path).entries, ())


@pytest.mark.slow
def test_the_output_is_the_same_for_any_number_of_jobs(written, cli):
    """Slow because each process loads the engine."""
    path = written(*[FOLDS_ACES, DEEP, DAMAGED, PUSHES_ACES] * 5)
    assert cli(["verify", path, "--json", "--jobs", "2"]) == cli(["verify", path, "--json"])


def test_ctrl_c_prints_what_was_judged(written, cli, monkeypatch):
    solve = engine.nash

    def interrupted_at_the_second_hand(spot, **options):
        if spot.stacks[0] == 1000:
            raise KeyboardInterrupt
        return solve(spot, **options)

    monkeypatch.setattr(engine, "nash", interrupted_at_the_second_hand)
    run = cli(["verify", written(FOLDS_ACES, PUSHES_ACES, DEEP), "--json"])
    output = json.loads(run.out)
    assert (run.status, len(output["entries"]), output["coverage"]) == (130, 1, {"claimed": 3, "judged": 1})
    assert [each["reason"] for each in output["unjudged"]] == ["interrupted"]


def test_the_report_has_a_row_the_total_and_the_costliest(written, cli):
    run = cli(["verify", written(PUSHES_ACES, DAMAGED, FOLDS_ACES)])
    assert run.status == 1
    assert re.search(r"^1 +BB +AsAh +1\.2 +fold +184 +push 1,084\.49, fold 900\.00 +SB$", run.out, re.MULTILINE)
    assert re.search(r"^costliest.*\n1 +BB vs SB +AsAh +fold +push +184$", run.out, re.MULTILINE)
    assert "Total loss: 184 over 2 decisions in 3 hands" in run.out
    assert "Not judged: hand 4: " in run.out
    assert "values are chip EV" in run.out


class _Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.seen = []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.seen.append((tag, dict(attrs)))


def test_names_stay_text_in_the_terminal_and_on_the_page(written, tmp_path, cli):
    player = '<b>"\x1b[31m{}'
    sound = hand([120, 1000], 1, "AsAh", (0, 120), (1, "fold"), player=player)
    damaged = hand([1000, 1000], 0, "AsAh", (0, 4000), player=player)
    written(sound, damaged, name="<i>\x1b.txt")
    page = tmp_path / "page.html"
    run = cli(["verify", tmp_path, "--html", page])
    text = page.read_text(encoding="utf-8")
    tags = _Tags(text).seen
    assert "\x1b" not in run.out + text
    assert {"b", "i", "script"}.isdisjoint(tag for tag, _ in tags)
    rows = [attributes["class"] for tag, attributes in tags if tag == "tr" and attributes]
    assert rows == ["mistake", "mistake", "passed"]
    assert "DISAGREES: 1 of 1 decision loses" in text


@pytest.mark.slow
def test_random_hands_are_judged_or_passed_over_for_a_reason_of_their_own(written):
    """Slow because it solves tables of up to nine seats."""
    hands = ["\n".join(played.pokerstars(played.play(seed))) + "\n\n" for seed in range(120)]
    verdict = verify.played(written(*hands), max_all_in=3)
    judged = [entry for entry in verdict.entries if isinstance(entry, PlayedDecision)]
    assert len(judged) > 20
    for entry in judged:
        gap = max(entry.values.values()) - entry.values[entry.action]
        assert entry.loss == (pytest.approx(gap) if gap > entry.error else 0)
