"""Every number that an input offers is judged, or is counted and named as not judged."""

import json
from fractions import Fraction as F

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
    line = (
        "verify --stacks 5,4,3,2,1 --payouts 50000,30000,20000 --model ruin --method sampled --error 0.02 --claim 1.00"
    )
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
