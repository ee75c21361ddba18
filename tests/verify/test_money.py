"""Bounties, deals and batches."""

import json
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F
from itertools import count, islice
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from icmref import InputError, engine, reference, verify
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import End
from icmref.reference import pots
from tests import strategies

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
KNOCKOUT = {"stacks": [17_280_000, 9_600_000, 74_240_000], "payouts": [566, 566, 429], "bounties": [188, 134, 328]}


@pytest.mark.parametrize("side", [reference, engine])
def test_a_holdem_resources_knockout(side):
    percent = np.array(side.icm(**KNOCKOUT), float) / 22.11
    np.testing.assert_allclose(percent, [28.52117, 24.52818, 46.95064], atol=5e-6, rtol=0)
    printed = [[np.nan, 0.703, 1.519], [1.029, np.nan, 1.294], [0.94, 0.861, np.nan]]
    np.testing.assert_allclose(np.array(side.bubble_factors(**KNOCKOUT, progressive=0.5), float), printed, atol=5e-4)


@given(strategies.stacks(2, 5), strategies.payouts(), st.data())
def test_both_sides_value_bounties_alike(stacks, payouts, data):
    bounties = [data.draw(st.integers(0, 99)) for _ in stacks]
    np.testing.assert_allclose(
        *(np.array(side.icm(stacks, payouts, bounties=bounties), float) for side in (engine, reference)), 1e-12
    )
    found, true = (
        np.array(side.bubble_factors(stacks, payouts, bounties=bounties), float) for side in (engine, reference)
    )
    np.testing.assert_allclose(found[~np.isnan(found)], true[~np.isnan(found)], 1e-6, 1e-6)


@pytest.mark.parametrize(
    ("places", "cash"),
    [
        ({0: 1, 1: 3, 2: 2}, [0, 0, 20]),
        ({0: 3, 1: 1, 2: 1}, [0, 15, 15]),
        ({0: 3, 1: 2, 2: 1}, [0, 0, 50]),
        ({0: 2, 1: 1, 2: 3}, [0, 30, 0]),
    ],
)
def test_a_bounty_goes_to_the_winners_of_its_owners_last_pot(places, cash):
    spot = parse_spot({"stacks": [500, 900, 2000], "blinds": [1, 2], "payouts": [1], "bounties": [30, 20, 50]})
    assert pots.bounties_won(spot, End.all_in(places), places) == cash


def test_leaving_out_the_bounties_is_named():
    verdict = verify.icm([5, 3, 2], [50, 30, 20], ["38.39", "32.75"], bounties=[10, 10, 10])
    assert [cause.name for cause in verdict.causes] == ["bounties-ignored"]


@given(strategies.stacks(), strategies.payouts(), st.sampled_from(["0.01", "0.25", 1]), st.integers(0, 4))
def test_a_deal_adds_up_and_stays_within_a_unit_of_icm(stacks, payouts, unit, quarters):
    keep = payouts[0] * quarters // 4
    amounts, true = (
        verify.deal_amounts(stacks, payouts, keep=keep, unit=unit).values,
        reference.icm(stacks, [payouts[0] - keep, *payouts[1:]]),
    )
    assert sum(amounts) == sum(true)
    assert all(
        amount % F(unit) == 0 and abs(amount - share) < F(unit) for amount, share in zip(amounts, true, strict=True)
    )


def test_the_deal_command_and_operation(cli):
    # ICM is 1075/28, 131/4 and 202/7.
    printed = json.loads(cli("deal --stacks 5,3,2 --payouts 50,30,20 --json").out)
    served = cli("serve", '{"id": 1, "op": "deal", "input": {"stacks": [5, 3, 2], "payouts": [50, 30, 20]}}')
    assert (printed["amounts"], json.loads(served.out)["result"]) == (["38.39", "32.75", "28.86"], printed)
    assert "There is no ruin column" in cli(f"deal --stacks {'1,' * 11} --payouts 5").out


def test_a_deal_that_does_not_add_up(cli):
    line = "verify --stacks 1,1,1 --payouts 50,30,20 --claim 33.34,33.34,33.34"
    assert "as a deal, the claims do not add up: they miss the pool by +0.02" in cli(line).out
    run = cli(f"{line} --deal")
    assert (run.status, "It pays 0.02 more than is shared" in run.out) == (1, True)
    assert cli("verify --stacks 1,1,1 --payouts 60,30,20 --keep 10 --claim 33.34,33.33,33.33").status == 0
    assert cli("verify --stacks 5,3,2 --payouts 500,300,200 --keep 50 --unit 5 --claim 360,310,280").status == 0


@pytest.mark.parametrize(
    ("options", "message"), [({"keep": 71}, "more than the first prize"), ({"unit": 3}, "finer unit")]
)
def test_bad_deals(options, message):
    with pytest.raises(InputError, match=message):
        verify.deal_amounts([3, 1], [70, 30], **options)


LINES = """{"id": "good", "op": "icm", "input": {"stacks": [3, 1], "payouts": [50, 30]}, "claim": [45.00, 35.00]}
nonsense

{"stacks": [3, 1], "payouts": [50, 30], "claimed": [60.00, 20.00]}
{"op": "showdown", "input": {"ranges": ["AcAs", "KhKd"]}, "claim": ["81.26%"]}
"""


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_goes_on_past_bad_items_in_order(cli, tmp_path, jobs):
    (tmp_path / "cases").write_text(LINES)
    run = cli(
        [
            "verify",
            EXAMPLES / "final-table.csv",
            tmp_path / "cases",
            "missing.csv",
            EXAMPLES / "hrc-export",
            "--jobs",
            jobs,
            "--json",
        ]
    )
    *items, last = map(json.loads, run.out.splitlines())
    assert [item.get("agrees") for item in items] == [True, True, None, False, True, None, True]
    assert (items[1]["name"], items[3]["name"][-7:]) == ("good", "cases:4")
    assert (run.status, last) == (2, {"summary": {"agree": 4, "disagree": 1, "undecided": 0, "bad": 2}})


def test_cases_stream_from_standard_input(cli):
    run = cli("verify -", LINES.replace("nonsense", LINES.splitlines()[0]))
    assert (run.status, run.out.splitlines()[-1]) == (1, "3 agree, 1 disagree, 0 could not be read.")
    assert "Reproduced by chip-share" in run.out


def test_an_endless_batch_streams_through_any_executor():
    cases = ({"stacks": [stack, 1], "payouts": [stack + 1], "claimed": [stack, 1]} for stack in count(1))
    with ThreadPoolExecutor(2) as pool:
        items = list(islice(verify.batch(cases, executor=pool), 300))
    assert [item.verdict.checks[0].true for item in items] == list(range(1, 301))


@pytest.mark.slow
def test_a_batch_on_a_local_dask_cluster():
    distributed = pytest.importorskip("distributed")
    cases = [{"stacks": [stack, 1], "payouts": [stack + 1], "claimed": [stack, 1]} for stack in range(1, 200)]
    with distributed.Client(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1") as client:
        items = list(verify.batch([*cases, EXAMPLES / "final-table.csv"], executor=client.get_executor()))
    assert [bool(item.verdict) for item in items] == [True] * 200
