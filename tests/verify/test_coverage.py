"""Every number that an input offers is judged, or is counted and named as not judged."""

import json
from fractions import Fraction as F
from pathlib import Path

import pytest

from icmref import InputError, engine, verify

T = "--stacks 5000,3000,2000 --payouts 50,30,20"
ROWS = ["5000,50", "3000,30", "2000,20"]
RIGHT = ["38.39", "32.75", "28.86"]
SPOT = "docs/examples/button-aces.toml"


def table(**columns):
    rows = zip(ROWS, *columns.values(), strict=True)
    return "\n".join([",".join(["chips", "prize", *columns]), *map(",".join, rows)])


def found(run):
    verdict = json.loads(run.out)
    assert run.status == (0 if verdict["agrees"] else 1)
    assert verdict["agrees"] == (verdict["status"] == "agrees")
    return verdict["status"], verdict["coverage"]["judged"], verdict["coverage"]["claimed"]


def test_a_second_column_of_claims_is_counted_and_named(cli):
    two = table(claimed=RIGHT, ICM=["90", "5", "5"])
    assert found(cli("verify - --json", two)) == ("agrees", 3, 6)
    assert found(cli("verify - --json --strict", two)) == ("undecided", 3, 6)
    assert cli("verify -", two).out.splitlines()[-2:] == [
        "AGREES: every claim that was judged matches. Judged: 3 of 6 numbers.",
        'Not judged: 3 in the column "ICM", which is not read.',
    ]


def test_a_deal_is_taken_from_its_own_column(cli):
    both = table(ICM=RIGHT, deal=["40", "32", "28"])
    assert found(cli("verify - --json", both)) == ("agrees", 3, 6)
    assert found(cli("verify - --json --deal", both)) == ("disagrees", 3, 6)


def test_a_misspelt_column_is_named_by_every_command(cli):
    misspelt = table(claimed=RIGHT, bouny=["5", "5", "5"], seat=["1", "2", "3"])
    assert json.loads(cli("verify - --json", misspelt).out)["notes"] == ['the column "bouny" is not read']
    assert cli("icm -", misspelt).err == 'Note: the column "bouny" is not read.\n'


def test_a_files_own_claims_are_counted_where_a_flag_replaces_them(cli):
    assert found(cli("verify - --json --claim 38.39", table(claimed=["90", "5", "5"]))) == ("agrees", 1, 4)


def test_ranges_beside_claimed_equities_are_counted():
    spot = {"stacks": [9, 9], "blinds": [1, 2], "payouts": [2], "ranges": {"open": "none", "call": "none"}}
    assert verify.judge(spot | {"claimed": [1, 1]}).coverage == verify.Coverage(2 + 2 * 169, 2)


@pytest.mark.parametrize("heading", ["ICM $ after", "myEquity", "cEV", "claim 2", "deal B"])
def test_a_heading_with_a_claims_word_in_it_is_of_a_claim(cli, heading):
    assert found(cli("verify - --json", table(claimed=RIGHT, **{heading: ["1", "2", "3"]}))) == ("agrees", 3, 6)


def test_a_claim_in_a_row_of_totals_is_counted_and_named(cli):
    text = "player,chips,prize,claimed\nAda,3,50,45\nBo,1,30,35\nTotal,4,80,250"
    assert found(cli("verify - --json --strict", text)) == ("undecided", 2, 3)
    assert "Not judged: 1 in row 4, which is a total" in cli("verify -", text).out


def test_the_numbers_beside_a_matrix_are_counted_but_not_those_that_describe_it(cli):
    reply = {"id": 7, "result": {"places": [["3/4", "1/4"]], "equities": [90, "5/2"], "error": 0, "method": "exact"}}
    run = cli("verify --stacks 3,1 --of places --claim - --strict --json", json.dumps(reply))
    assert found(run) == ("undecided", 2, 4)
    assert json.loads(run.out)["unjudged"] == [{"count": 2, "what": 'under the key "equities", which is not read'}]


def test_an_exports_unknown_figures_are_counted(cli, tmp_path):
    for file in Path("docs/examples/hrc-export").iterdir():
        document = json.loads(file.read_text())
        more = {"postHandEquity": [90, 5, 5]} if file.name == "equity.json" else {}
        (tmp_path / file.name).write_text(json.dumps(document | more))
    assert found(cli(["verify", tmp_path, "--json", "--strict"])) == ("undecided", 9, 12)


def grid(aces):
    rows = [[rank, *["-"] * 13] for rank in "AKQJT98765432"]
    rows[0][1] = aces
    return "\n".join(map(",".join, [["", *"AKQJT98765432"], *rows])) + "\n"


@pytest.mark.parametrize(
    ("text", "claimed"),
    [
        (grid("44.30"), 1),
        (f"push\n{grid('44.30')}fold\n{grid('99').replace('-', '99')}", 1 + 169),
        (f"fold\n{grid('41.65')}push\n{grid('99')}", 2),
        (grid("44.30") + "AA,99.99", 2),
        (grid("44.30") + "99,1.5", 2),
        (grid("44.30") + "AA=99.99 KK=1", 3),
        (grid("44.30") + "7.5 8.5", 3),
    ],
    ids=range(7),
)
def test_the_values_around_a_grid_are_counted(cli, text, claimed):
    assert found(cli(f"verify {SPOT} --json --claim -", text)) == ("agrees", 1, claimed)


def test_a_grid_whose_columns_run_the_other_way_is_refused(cli):
    text = grid("44.30").replace(",".join("AKQJT98765432"), ",".join("23456789TJQKA"))
    assert "must run from A down to 2" in cli(f"verify {SPOT} --claim -", text).err


def test_a_range_beside_a_strategy_is_refused_unless_a_lock_names_it(cli):
    line = "verify --stacks 10,10 --blinds 0.5,1 --strategy - --range SB=AA"
    strategy = json.dumps({"SB": "AA", "BB vs SB": "AA"})
    assert "takes no --range" in cli(line, strategy).err
    assert cli(f"{line} --lock SB", strategy).err == ""


def test_a_depth_without_its_model_is_refused_unless_a_flag_replaces_the_model(cli):
    deep = {"stacks": [3, 1], "payouts": [4], "claimed": [3, 1], "blinds": [1, 2], "depth": 2}
    assert '"depth" goes with a model' in cli("verify -", json.dumps(deep)).err
    assert cli("verify - --model icm", json.dumps(deep | {"model": "fgs"})).status == 0


@pytest.mark.parametrize(("unit", "status"), [("money", "agrees"), ("bb", "bad"), ("furlongs", "bad"), ([1], "bad")])
def test_a_tables_equities_are_in_money(cli, unit, status):
    (item,) = verify.batch([{"input": {"stacks": [3, 1], "payouts": [4]}, "claim": [3, 1], "unit": unit}])
    assert item.status == status
    assert cli(f"verify {T} --claim 38.39 --unit {unit}").status == (0 if status == "agrees" else 2)


def test_a_deal_with_two_units_is_refused():
    asked = {"stacks": [3, 1], "payouts": [4], "unit": 1}
    (item,) = verify.batch([{"op": "deal", "input": asked, "claim": [3, 1], "unit": 2}])
    assert "given twice" in item.error


def test_a_batchs_line_has_the_notes_that_cast_doubt_and_no_others(cli, tmp_path):
    (tmp_path / "a.csv").write_text(table(claimed=["38.39", "32.75", "28.85"], bouny=["5", "5", "5"]))
    (tmp_path / "b.csv").write_text("chips,prize,claimed\n1,1,2\n1,3,2")
    first, second, *_ = cli(["verify", tmp_path / "a.csv", tmp_path / "b.csv"]).out.splitlines()
    assert first.endswith('(3 checked). Note: the column "bouny" is not read.')
    assert "(2 checked). Warning: place 2 pays more" in second


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ({"claimed": [44.9, 35.1], "tolerance": 0.1}, "agrees"),
        ({"claimed": [56.25, 43.75], "percent": True}, "agrees"),
        ({"claimed": [[0.75, 0.25]], "of": "places"}, "agrees"),
        ({"claimed": [45, 35], "of": None, "unit": "money"}, "agrees"),
        ({"claimed": [45, 35], "ranges": {"open": "AA"}, "strict": True}, "undecided"),
    ],
)
def test_a_table_in_a_batch_takes_the_settings_that_a_request_does(keys, status):
    (item,) = verify.batch([{"stacks": [3, 1], "payouts": [50, 30], **keys}])
    assert item.status == status


def test_a_verdict_on_nothing_does_not_say_that_it_matches(cli):
    last = cli("verify --stacks 5 --payouts 5 --of bubble-factors --claim 1").out.splitlines()[-1]
    assert last == "UNDECIDED: no claim could be judged."


def test_a_repeated_claim_is_refused_and_another_repeated_flag_is_warned_of(cli):
    assert cli(f"verify {T} --claim 99 --claim 38.39").status == 2
    run = cli(f"verify --payouts 1 {T} --claim 38.39")
    assert (run.status, run.err) == (0, "Warning: --payouts is given 2 times, and only the last counts.\n")


@pytest.mark.parametrize(
    "flags",
    [
        f"{T} --claim 38.39 --bet 1000",
        f"{T} --claim 38.39 --samples 1000",
        f"{T} --claim 38.39 --model ruin --method fem --exact",
        f"{T} --claim 0.5 --of places --deal",
        "--range AA --range KK --claim 0.82 --bounties 5,5",
        "--range AA --range KK --claim 0.82 --deal",
        "docs/examples/hrc-export --model weitzman",
        "docs/examples/hrc-export --unit money",
        "docs/examples/final-table.csv --unit bb",
        f"{T} --claim 38.39% --unit money",
        f"{T} --claim 0.5 --of places --unit money",
        "--range AA --range KK --claim 0.82 --unit money",
    ],
)
def test_a_flag_that_would_be_ignored_is_refused(cli, flags):
    assert cli(f"verify {flags}").status == 2


def test_a_batch_counts_the_three_verdicts_apart(cli):
    asked = {"stacks": [3, 1], "payouts": [50, 30]}
    cases = [{"claim": [45, 35]}, {"claim": [35, 45]}, {"claim": [35, 45], "tolerance": 80}]
    lines = [json.dumps({"input": asked, **case}) for case in cases]
    assert cli("verify -", "\n".join(lines)).out.endswith("1 agree, 1 disagree, 1 undecided, 0 could not be read.\n")
    run = cli("verify - --json", "\n".join([lines[0], lines[2]]))
    summary = json.loads(run.out.splitlines()[-1])["summary"]
    assert (run.status, summary) == (1, {"agree": 1, "disagree": 0, "undecided": 1, "bad": 0})


def test_a_switch_in_a_batch_must_be_true_or_false():
    (item,) = verify.batch([{"input": {"stacks": [3, 1], "payouts": [4]}, "claim": [75, 25], "percent": "no"}])
    assert "true or false" in item.error


# A spot's columns. Aces are worth 44.30 if they push and 41.65 if they fold.


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        ("hand,push,fold\nAA,44.30,41.65", "", ("agrees", 2, 2)),
        ("hand,push,fold\nAA,44.30,99.99", "", ("disagrees", 2, 2)),
        ("hand,push,fold\nAA,44.30,99.99", "--of push", ("agrees", 1, 2)),
        ("hand,push,fold\nAA,54.30,51.65", "--of difference", ("agrees", 1, 2)),
        ("hand,push,fold\nAA,44.30,41.60", "--of difference", ("disagrees", 1, 2)),
        ("hand,push,fold,diff\nAA,44.30,41.65,2.64", "", ("agrees", 3, 3)),
        ("hand,push,fold,diff\nAA,44.30,41.65,2.75", "--tolerance 0.2", ("disagrees", 3, 3)),
        ("hand,push,fold\nAA,3.54,0", "--of difference", ("disagrees", 1, 2)),
        ("hand,push,fold\nAA,2.64,0", "--of difference", ("agrees", 1, 2)),
        ("hand,push,fold\nAA,2.64,0\n72o,-0.291,0", "--of difference", ("agrees", 2, 4)),
        ("hand,push,fold\nAA,3.54,0\n72o,100,100", "--of difference", ("disagrees", 2, 4)),
        ('{"hands": {"AA": 44.30}, "fold": {"AA": 99}, "ev": 3, "error": 0.1}', "", ("agrees", 1, 3)),
        ("EV fold\nAA 44.30", "", ("disagrees", 1, 1)),
        ("EV fold\nAA 41.65", "", ("agrees", 1, 1)),
        ("Push\nAA 2.64", "--of difference", ("agrees", 1, 1)),
        ("Blinds,100,200\nhand,push\nAA,44.30", "", ("agrees", 1, 3)),
        ("hand,push,played\nAA,44.30,1", "", ("agrees", 1, 2)),
        ('{"AA": {"push": 44.30, "fold": 99.99}}', "", ("disagrees", 2, 2)),
    ],
)
def test_each_column_of_a_spot_is_judged(cli, text, flags, expected):
    assert found(cli(f"verify {SPOT} --json --claim - {flags}", text)) == expected


# Sampled truths. Nobody calls, so a push wins the blinds, and a fold is a walk: both values are known by hand.

FOUR = {"stacks": [3000] * 4, "blinds": [100, 200], "card_removal": "full"}
UNCALLED = FOUR | {"ranges": {"open": "none", "call": "none", "overcall": "none"}}
CALLED = FOUR | {"ranges": {"open": "none", "call": "TT+,AQ+", "overcall": "none"}}


def test_a_sampled_claim_that_our_interval_cannot_decide_is_not_judged():
    rough = engine.push_fold(CALLED, ["A2o"], samples=2000).hands["A2o"].push
    verdict = verify.push_fold(CALLED, {"A2o": f"{rough:.2f}"}, samples=2000)
    assert (verdict.status, verdict.coverage, verdict.checks[0].outcome) == (
        "undecided",
        verify.Coverage(1, 0),
        "undecided",
    )
    assert verify.push_fold(UNCALLED, {"A2o": "3300"}, samples=100_000).agrees


def test_sampling_goes_on_until_a_claim_is_decided():
    first = engine.push_fold(CALLED, ["A2o"]).hands["A2o"]
    claim = {"A2o": f"{first.push + 0.95 * first.error:.2f}"}
    assert [verify.push_fold(CALLED, claim, samples=n).status for n in (200_000, 800_000)] == ["undecided", "disagrees"]


def test_a_sampled_claims_outcome_does_not_depend_on_its_company():
    alone = verify.push_fold(CALLED, {"A2o": "2900.00"}, samples=2000).checks[0]
    among = verify.push_fold(CALLED, {"A2o": "2900.00", "AA": "1.00", "72o": "2900.00"}, samples=2000).checks[0]
    assert alone == among


def test_a_sampled_truth_shows_only_the_digits_that_it_supports(cli):
    line = "verify --stacks 5,4,3,2,1 --payouts 500k,300k,200k --model ruin --method sampled --error 0.02 --claim 1.00"
    claimed, true = cli(line).out.splitlines()[1].split()[2:4]
    assert (claimed, true[-2:], "." in true) == ("1.00", "00", False)


# Audits.

THREE = {"stacks": [1000, 1000, 1000], "blinds": [50, 100], "payouts": [65, 35]}


def test_an_audits_line_names_the_costliest_decision_however_rare(cli, tmp_path):
    strategy = engine.nash(THREE | {"locks": {"BB vs BTN SB": "none"}}).strategy
    (tmp_path / "strategy.json").write_text(json.dumps({"strategy": strategy, "equities": [1, 2, 3]}))
    line = f"verify - --strategy {tmp_path / 'strategy.json'} --tolerance 1"
    *_, verdict, not_judged = cli(line, json.dumps(THREE)).out.splitlines()
    assert verdict.startswith("AGREES")
    assert "The costliest decision is folding AA at BB vs BTN SB" in verdict
    assert not_judged == "Not judged: 3 that the solver gives beside its strategy (equities)."


def test_a_tolerance_never_exceeds_what_can_be_won():
    heads_up = {"stacks": [10, 10], "blinds": [0.5, 1]}
    audit = verify.strategy(heads_up, {"SB": "none", "BB vs SB": "none"}, tolerance=10**6)
    assert (audit.status, audit.tolerance) == ("undecided", 20)
    assert verify.push_range(heads_up | {"ranges": {"call": "AA"}}, "none", tolerance=10**6).status == "undecided"


def test_a_verdict_is_true_only_if_it_agrees():
    undecided = verify.icm([3, 1], [4], [F(1), F(3)], tolerance=4)
    assert (bool(undecided), repr(undecided)[:26]) == (False, "Verdict(status='undecided'")
    with pytest.raises(InputError, match="cannot be claimed"):
        verify.judge({"stacks": [3, 1]}, [1], of="chances")
