"""HRC's settings for what is posted: `skipSb` and the types of ante."""

import json

import pytest

from icmref import InputError, engine
from icmref.formats import reading
from icmref.model.spot_keys import parse_spot
from tests.exports import writing


def settings(ante=400, model="icm", **keys):
    hand = {"stacks": [500_000, 300_000, 50_000], "blinds": [40_000, 20_000, 100 * ante], **keys}
    return json.dumps({"handdata": hand, "eqmodel": {"id": model, "structure": {"prizes": {"1": 7, "2": 3}}}})


@pytest.mark.parametrize(
    ("text", "posted", "dead"),
    [
        (settings(0, skipSb=True), (0, 0, 400), 0),
        (settings(0, skipSb=False, anteType="OTHER"), (0, 200, 400), 0),
        (settings(anteType="BB_ANTE_ANTE_FIRST"), (0, 200, 100), 400),
        (settings(anteType="BB_ANTE_BLIND_FIRST"), (0, 200, 400), 100),
        (settings(anteType="BB_ANTE_BLINDS_FIRST"), (0, 200, 400), 100),
    ],
)
def test_what_a_big_blind_with_500_chips_posts(text, posted, dead):
    spot = reading.parse(text).as_spot()
    assert (spot.posted, spot.dead_ante) == (posted, dead)


def test_an_unknown_type_of_ante_takes_the_flag_that_it_asks_for(cli):
    line = "pushfold - --range other=AA --hand AA"
    assert "pass --ante or --bb-ante" in cli(line, settings(anteType="OTHER")).err
    assert cli(f"{line} --bb-ante 50", settings(anteType="OTHER")).status == 0
    assert "straddle" in cli(f"{line} --bb-ante 50", settings(anteType="OTHER", straddleType="UTG")).err


def test_skip_sb_is_true_or_false():
    with pytest.raises(InputError, match="true or false"):
        reading.parse(settings(skipSb="no"))


def test_malmuth_harville_is_icm():
    assert reading.parse(settings(model="malmuthharvil")).printed.model == "icm"


def test_the_nodes_of_an_export_are_judged_under_its_posting(cli, tmp_path):
    keys = {"stacks": [900, 700], "blinds": [0, 100], "bb_ante": 100, "payouts": [7, 3]}
    spot = parse_spot(keys | {"ranges": {"SB": "22+,Ax", "BB vs SB": "66+,AT+"}})

    def values_at(decision):
        values = engine.push_fold(decision).hands.values()
        return {"fold": [0] * len(values), "push": [value.push - value.fold for value in values]}

    files = writing.documents(spot, values_at)

    def statuses(**keys):
        files["settings.json"]["handdata"] |= {"blinds": [10_000, 5000, 10_000], **keys}
        verdict = json.loads(cli(["verify", writing.write(files, tmp_path / "hand.zip"), "--json"]).out)
        return [node["status"] for node in verdict["nodes"]]

    assert statuses(skipSb=True, anteType="BB_ANTE_ANTE_FIRST") == ["agrees", "agrees"]
