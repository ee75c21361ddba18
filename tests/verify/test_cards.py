import json
import tomllib
from pathlib import Path

import pytest

from icmref import InputError, engine, verify

EXAMPLE = Path(__file__).parents[2] / "docs/examples/button-aces.toml"
ACES = tomllib.loads(EXAMPLE.read_text())
CALL = {"stacks": [1000] * 4, "blinds": [50, 100], "payouts": [50, 30, 20], "decision": "BB vs SB"}


def names(verdict):
    return [cause.name for cause in verdict.causes]


# AcAs against KhKd wins 1,388,072 boards, loses 317,694 and ties 6,538: a share of 0.812555.
@pytest.mark.parametrize(
    ("claim", "agrees", "causes"),
    [
        (["81.26"], True, []),
        (["0.8126", "0.1874"], True, []),
        ([None, "18.74%"], True, []),
        (["81.06", "18.55"], False, ["ties-ignored"]),
        (["81.45"], False, ["ties-as-wins"]),
        (["18.74", "81.26"], False, ["seats-out-of-order"]),
        (["82.64"], False, []),
    ],
)
def test_a_claimed_pot_share(claim, agrees, causes):
    verdict = verify.showdown(["AcAs", "KhKd"], claim)
    assert (verdict.agrees, names(verdict)) == (agrees, causes)


def test_faults_with_weights_dead_cards_and_three_way_ties():
    unweighted = f"{float(engine.showdown(['AA', 'QQ,22']).equities[0]):.5f}"
    assert names(verify.showdown(["AA", "QQ@1,22"], [unweighted])) == ["weights-ignored"]
    assert names(verify.showdown(["AcAs", "KhKd"], ["81.26"], dead="Ks")) == ["dead-cards-ignored"]
    assert names(verify.showdown(["2c3c", "2d3d", "2h3h"], ["50.0"], board="AsKsQsJsTs")) == ["ties-halved"]


def test_the_articles_values(cli):
    assert cli(["verify", EXAMPLE, "--hand", "AA", "--claim", "44.30"]).status == 0
    assert cli(["verify", EXAMPLE, "--hand", "AA", "--claim", "44.30%", "--payouts", "650,350"]).status == 0
    assert cli(["verify", EXAMPLE, "--hand", "AA", "--claim", "44.32"]).status == 1
    assert cli("verify - --hand AA --of difference --range SB=none --claim 3.48", EXAMPLE.read_text()).status == 0
    assert verify.push_fold(CALL | {"ranges": {"SB": "random"}}, {"KQo": "9.000"}, of="fold", unit="bb")


@pytest.mark.parametrize(
    ("spot", "claim", "of", "cause"),
    [
        (ACES, {"AA": "40.82"}, "fold", "walk-after-fold"),
        (ACES, {"AA": "44.2980"}, "push", "other-card-removal"),
        (ACES | {"payouts": [650, 350]}, {"AA": "44.30"}, "push", "percent-of-pool"),
        (CALL | {"ranges": {"SB": "AdKc"}}, {"AsKh": "19.167"}, "push", "tie-as-half-a-win"),
        (CALL | {"ranges": {"SB": "AdKc"}, "ante": 10}, {"AsKh": "23.34392"}, "fold", "antes-ignored"),
        (
            CALL | {"ranges": {"SB": "AdKc"}, "other_stacks": [500]},
            {"AsKh": "24.74647"},
            "push",
            "other-tables-ignored",
        ),
        (CALL | {"ranges": {"SB": "KhKd"}, "payouts": []}, {"AcAs": "374.89"}, "push", "wins-and-losses-swapped"),
    ],
)
def test_a_wrong_value_names_its_cause(spot, claim, of, cause):
    assert cause in names(verify.push_fold(spot, claim, of=of))


# Against the aces alone, at no pot odds to speak of, only the other aces call.
AGAINST_ACES = {"stacks": [1000, 1000], "blinds": [5, 10], "decision": "BB vs SB", "ranges": {"SB": "AA"}}


def test_a_range_is_judged_by_what_its_hands_lose():
    assert verify.push_range(AGAINST_ACES, "AA").best == "AA"
    assert verify.push_range(AGAINST_ACES, "AA")
    kings, aces = verify.push_range(AGAINST_ACES, "KK,AA:0.5").mistakes
    assert (kings.hand, aces.hand, aces.loss) == ("KK", "AA", pytest.approx(5))
    assert verify.push_range(AGAINST_ACES, "AA:0.5", tolerance=5)
    assert verify.push_range(AGAINST_ACES, "AA:0.5", tolerance="0.5", unit="bb")
    assert [mistake.hand for mistake in verify.push_range(AGAINST_ACES, "AA,7s2h").mistakes] == ["7s2h"]


def test_a_chip_ev_range_is_named(cli):
    spot = CALL | {"ranges": {"SB": "random"}}
    in_chips = verify.push_range(spot, "", unit="chips").best
    run = cli(["verify", "-", "--claim-range", in_chips, "--json"], json.dumps(spot))
    assert (run.status, json.loads(run.out)["causes"][0]["name"]) == (1, "chip-ev")


@pytest.mark.parametrize(
    ("claim", "message"), [({"AK": "1"}, "more than one hand"), ({"AsKs": "1"}, "cannot occur"), (["1"], "map hands")]
)
def test_bad_claims(claim, message):
    with pytest.raises(InputError, match=message):
        verify.push_fold(AGAINST_ACES | {"ranges": {"SB": "AsAh"}}, claim)
