"""A table's equities under every model, its place chances and its bubble factors.

Under gambler's ruin, the walk from 2/1/1 gives the leader 1/2, 5/14 and 1/7 (Diaconis and Ethier, 2022). Under ICM
the leader has 1/2, 1/3 and 1/6, and the others 1/4, 1/3 and 5/12.
"""

import json

import pytest

from icmref import InputError, engine, verify

T = "--stacks 5000,3000,2000 --payouts 50,30,20"
UNDER_ICM = ["38.39", "32.75", "28.86"]
UNDER_RUIN = ["38.63", "32.76", "28.61"]
TABLE = {"stacks": [5000, 3000, 2000], "payouts": [50, 30, 20]}
SMALL = {"stacks": [2, 1, 1], "payouts": [50, 30, 20]}
ICM_PLACES = [["0.500", "0.333", "0.167"], ["0.250", "0.333", "0.417"], ["0.250", "0.333", "0.417"]]


def explained(verdict):
    return verdict.status, [cause.name for cause in verdict.causes]


@pytest.mark.parametrize(
    ("model", "claims", "expected"),
    [
        ("ruin", UNDER_RUIN, ("agrees", [])),
        ("ruin", UNDER_ICM, ("disagrees", ["icm"])),
        (None, UNDER_RUIN, ("disagrees", ["ruin"])),
        ("chips", ["50.00", "30.00", "20.00"], ("agrees", [])),
        ("weitzman", UNDER_ICM, ("disagrees", ["icm"])),
    ],
)
def test_a_flag_a_key_a_batch_and_python_take_the_model_alike(cli, model, claims, expected):
    key = {"model": model} if model else {}
    flag = f"--model {model}" if model else ""
    (item,) = verify.batch([{"input": TABLE | key, "claim": claims}])
    verdicts = [
        item.verdict,
        verify.judge(TABLE | key | {"claimed": claims}),
        verify.icm(*TABLE.values(), claims, **key),
    ]
    assert list(map(explained, verdicts)) == [expected] * 3
    by_flag = json.loads(cli(f"verify {T} --json {flag} --claim {','.join(claims)}").out)
    in_a_batch = cli(f"verify - --json {flag}", json.dumps({"input": TABLE, "claim": claims})).out.splitlines()[0]
    assert by_flag["status"] == json.loads(in_a_batch)["status"] == expected[0]


def test_weitzman_is_judged_exactly_where_the_claim_is_exact():
    # By hand: the leader busts first with chance 1/5, and otherwise wins two times in three.
    assert verify.judge(SMALL, ["116/3", "92/3", "92/3"], model="weitzman").accuracy == "exact"
    assert verify.judge(SMALL, ["116/3", "92/3", "92/3"], model="weitzman").agrees


def test_the_published_ruin_values_of_a_real_table_agree(cli):
    """The last three of the 2019 WSOP Main Event, in big blinds (Diaconis and Ethier, 2022)."""
    line = (
        "verify --stacks 169,301,817 --payouts 10M,6M,4M --model ruin --method conformal --claim 5.270M,6.293M,8.437M"
    )
    assert cli(line).status == 0


def test_the_bet_chooses_the_game_and_a_coarse_lattice_is_named():
    thousands = {"stacks": [2000, 1000, 1000], "payouts": [50, 30, 20]}
    leader = ["38.57143"]  # 50/2 + 30 * 5/14 + 20/7
    assert verify.judge(thousands, leader, model="ruin", bet=1000).agrees
    (cause,) = verify.judge(thousands, leader, model="ruin", method="conformal").causes
    assert (cause.name, "--bet 1000" in cause.description) == ("ruin-coarse-lattice", True)


def test_fgs_values_the_table_before_the_hands_that_it_plays(cli):
    spot = {"stacks": [1000, 600], "blinds": [50, 100], "payouts": [65, 35]}
    claims = ",".join(f"{equity:.4f}" for equity in engine.nash(spot).equities)
    line = f"verify --stacks 1000,600 --payouts 65,35 --model fgs --claim {claims}"
    assert [cli(line + more).status for more in (" --blinds 50,100", " --blinds 100,200", "")] == [0, 1, 2]


def test_sampled_ruin_is_undecided_at_fine_digits_and_decided_at_coarse_ones():
    equal = {"stacks": [1000] * 5, "payouts": [50, 30, 20]}
    options = {"model": "ruin", "method": "sampled", "error": 0.005}
    statuses = [verify.judge(equal, [claim], **options).status for claim in ("20", "20.00001", "22.00001")]
    assert statuses == ["agrees", "undecided", "disagrees"]


# Places.


@pytest.mark.parametrize(
    "claim",
    [
        "0.500,0.333,0.167",
        "0.5",
        "50.0,33.3,16.7,25.0,33.3,41.7",
        "0.500,0.333,0.167; 0.250,0.333,0.417",
        "0.500,0.333; 0.250,0.333; 0.250,0.333",
        "[[0.500, 0.333, 0.167], [0.250, 0.333, 0.417]]",
        "0,500; 0,333; 0,167",
        "1/2; 1/3; 1/6",
        "_,_,16.7%",
    ],
)
def test_places_are_typed_row_by_row(cli, claim):
    assert cli(["verify", "--stacks", "2,1,1", "--of", "places", "--claim", claim]).status == 0


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"result": {"places": [[0.5, 0.333, 0.167]]}}),
        "0.500 0.333 0.167\n0.250 0.333 0.417\n",
        "player,1st,2nd,3rd\nAda,0.500,0.333,0.167\nBo,0.250,0.333,0.417\n",
        "seat;1;2;3\n1;50,0;33,3;16,7\n2;25,0;33,3;41,7\n",
        "| | 1st % | 2nd % |\n|---|---|---|\n| Ada | 50.0 | 33.3 |\n",
    ],
)
def test_places_come_from_a_file(cli, text):
    assert cli("verify --stacks 2,1,1 --of places --claim -", text).status == 0
    assert cli("verify --stacks 3,1,1 --of places --claim -", text).status == 1


def test_places_may_stand_beside_the_chips(cli):
    text = "chips,1st,2nd,3rd\n2,0.500,0.333,0.167\n1,0.250,0.333,0.417\n1,0.250,0.333,0.999\n"
    checks = json.loads(cli("verify - --of places --json", text).out)["checks"]
    assert [(check["seat"], check["column"]) for check in checks if check["outcome"] == "wrong"] == [(3, 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.5 0.3 0.1 0.1\n", "row 1 has 4 claims"),
        ("0.5\n" * 4, "4 rows of claims"),
        ("[0.5, 0.333, 0.167, 0.25]", "no whole rows"),
        ('{"equities": [1]}', 'has no "places"'),
    ],
)
def test_a_matrix_of_doubtful_shape_is_refused(cli, tmp_path, text, message):
    (tmp_path / "table.csv").write_text("player,chips\nAda,2\nBo,1\nCy,1\n")
    assert message in cli(["verify", tmp_path / "table.csv", "--of", "places", "--claim", "-"], text).err


@pytest.mark.parametrize(
    ("model", "rows", "cause"),
    [
        ("icm", [["0.500", "0.357", "0.143"]], "ruin"),
        ("icm", [["0.50000", "0.35714", "0.14286"]], "ruin-coarse-lattice"),
        ("ruin", ICM_PLACES, "icm-as-ruin"),
        ("icm", list(zip(*ICM_PLACES, strict=True)), "places-transposed"),
        ("icm", [row[::-1] for row in ICM_PLACES], "places-reversed"),
    ],
)
def test_wrong_places_are_explained(model, rows, cause):
    assert explained(verify.judge(SMALL, rows, of="places", model=model)) == ("disagrees", [cause])


def test_a_batch_takes_the_operations_places_and_ruin():
    cases = [
        {"op": "places", "input": {"stacks": [2, 1, 1]}, "claim": ICM_PLACES},
        {"op": "ruin", "input": {"stacks": [2, 1, 1]}, "claim": [["1/2", "5/14", "1/7"]]},
        {"op": "ruin", "input": {"stacks": [20, 10, 10], "bet": 10}, "claim": ["1/2", "5/14", "1/7"]},
        {"op": "ruin", "input": SMALL, "claim": ["270/7"]},
        {"op": "ruin", "input": {"stacks": [2, 1, 1]}, "claim": ICM_PLACES},
    ]
    assert [item.status for item in verify.batch(cases)] == ["agrees"] * 4 + ["disagrees"]


def test_places_under_a_model_that_has_none_are_refused():
    with pytest.raises(InputError, match="places are judged under"):
        verify.judge(SMALL, ICM_PLACES, of="places", model="weitzman")


# Bubble factors. Three equal stacks for 50/30/20 are each worth 100/3. The loser gets 20, and the winner 130/3.

EQUAL = {"stacks": [1, 1, 1], "payouts": [50, 30, 20]}


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ([[None, "1.333", "1.333"]], ("agrees", 2, 2)),
        ([[-1, "1.333", "1.333"], ["1.333", -1, "1.333"]], ("agrees", 4, 4)),
        ([[None, "4/3"]], ("agrees", 1, 1)),
        (["1.333"] * 6, ("agrees", 6, 6)),
        ([["1.333", "1.333"]], ("agrees", 2, 2)),
        ([["7.000", "1.333", "1.333"]], ("agrees", 2, 3)),
        ([[0, "1.333", "1.335"]], ("disagrees", 2, 2)),
        ([[0]], ("undecided", 0, 0)),
    ],
)
def test_bubble_factors_are_judged_off_the_diagonal(claim, expected):
    verdict = verify.judge(EQUAL, claim, of="bubble-factors")
    assert (verdict.status, verdict.coverage.judged, verdict.coverage.claimed) == expected


def test_transposed_bubble_factors_are_named():
    factors = engine.bubble_factors(*TABLE.values()).T
    rows = [[None if row == column else f"{factors[row, column]:.3f}" for column in range(3)] for row in range(3)]
    assert explained(verify.judge(TABLE, rows, of="bubble-factors")) == ("disagrees", ["factors-transposed"])
