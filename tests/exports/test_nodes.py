"""The verdict on an export's nodes. The example's values come from the plain sampler, and not from the engine's."""

import json
import re
from copy import deepcopy
from dataclasses import replace

import pytest

from icmref import verify
from icmref.formats import reading
from icmref.formats.hrc import nodes as node_reader
from icmref.model.cards import CLASS_COMBOS
from icmref.model.spot_keys import parse_spot
from icmref.report import conclusion
from tests.exports import writing
from tests.exports.example import PATH, plainly

SOUND = writing.read(PATH)
NODES = 20
# A fold's value is no claim. The button has two other actions when it is first in.
VALUES = 169 * (NODES + 1)
EQUITIES = 4
CUTOFF, BUTTON, SMALL_BLIND, BIG_BLIND = range(4)


@pytest.fixture
def files():
    return deepcopy(SOUND)


def name_of(files, player, actions):
    """The path of the node at which this player acts after actions of these types."""

    def fits(node):
        return node["player"] == player and "".join(step["type"] for step in node["sequence"]) == actions

    return next(name for name, node in files.items() if name.startswith("nodes/") and fits(node))


def number(name):
    return int(name.removeprefix("nodes/").removesuffix(".json"))


def judged(files, tmp_path, samples=30_000, **options):
    return verify.judge(str(writing.write(files, tmp_path / "export.zip")), samples=samples, **options)


def change_values(node, change):
    for entry in node["hands"].values():
        entry["evs"] = [entry["evs"][0], *map(change, entry["evs"][1:])]


def share_folded(node):
    return sum(entry["played"][0] * len(CLASS_COMBOS[hand]) for hand, entry in node["hands"].items()) / 1326


def test_a_sound_export_agrees_and_its_json_gives_every_node_in_its_unit_and_order(cli):
    run = cli(["verify", PATH, "--samples", 150_000, "--json"])
    result = json.loads(run.out)
    assert (run.status, result["status"], result["audit"]["status"]) == (0, "agrees", "agrees")
    assert result["audit"]["lower"] <= result["audit"]["exploitability"] <= result["audit"]["upper"]
    assert [node["node"] for node in result["nodes"]] == list(range(NODES))
    assert {node["status"] for node in result["nodes"]} == {"agrees"}
    assert sum(node["coverage"]["judged"] for node in result["nodes"]) == VALUES

    first, button = result["nodes"][0], result["nodes"][number(name_of(SOUND, BUTTON, "F"))]
    assert (first["decision"], first["reach"]) == ("CO", 1)
    assert (button["decision"], button["order"]) == ("BTN", ["fold", "push", "200"])
    assert button["reach"] == pytest.approx(share_folded(SOUND["nodes/0.json"]), abs=0.002)
    for node in result["nodes"]:
        claimed = SOUND[f"nodes/{node['node']}.json"]["hands"]
        # The plain sampler's 30,000 deals a hand have a standard error of at most 0.1.
        for hand, values in node["evs"].items():
            assert values == pytest.approx(claimed[hand]["evs"], abs=0.45 + node["error"])


def test_a_shift_of_three_tenths_or_two_in_one_hand_disagrees_at_that_node_alone(files, tmp_path):
    shifted, one_hand = name_of(files, BIG_BLIND, "FFR"), name_of(files, SMALL_BLIND, "FF")
    change_values(files[shifted], lambda value: value + 0.3)
    files[one_hand]["hands"]["J7s"]["evs"][1] -= 2
    verdict = judged(files, tmp_path, samples=120_000)
    wrong = {node.node: node for node in verdict.nodes if node.status == "disagrees"}
    assert verdict.status == "disagrees"
    assert wrong.keys() == {number(shifted), number(one_hand)}
    assert min(node.reach for node in wrong.values()) > 0.05
    assert wrong[number(shifted)].worst.shift == pytest.approx(0.3, abs=0.1)
    assert (wrong[number(one_hand)].wrong, wrong[number(one_hand)].worst.worst_hand) == (1, "J7s")
    assert verdict.causes == ()


@pytest.mark.slow
def test_values_in_money_are_named_as_such(files, tmp_path):
    for name in files.keys() - {"settings.json", "equity.json"}:
        change_values(files[name], lambda value: value * 10)  # The prizes are 1,000 in all.
    assert [cause.name for cause in judged(files, tmp_path).causes] == ["money-not-percent"]


def test_noise_at_a_rare_node_agrees_and_costs_its_loss_times_its_reach(files, tmp_path):
    rare = name_of(files, BIG_BLIND, "RRC")
    sound = SOUND[rare]["hands"]
    misled = [hand for hand, entry in sound.items() if -8 < entry["evs"][1] < -2]
    worst = max(misled, key=lambda hand: sound[hand]["evs"][1])
    files[rare]["hands"][worst]["evs"][1] = 0.1
    node = judged(files, tmp_path).nodes[number(rare)]
    assert (node.status, node.worst.worst_hand) == ("agrees", worst)
    assert node.reach < 0.002
    assert 0 < node.cost < node.reach * -sound[worst]["evs"][1]


def test_values_that_depend_on_a_missing_node_are_not_judged(files, tmp_path):
    del files[name_of(files, BIG_BLIND, "FFR")]
    pushing = name_of(files, SMALL_BLIND, "FF")
    verdict = judged(files, tmp_path, samples=80_000)
    node = next(node for node in verdict.nodes if node.node == number(pushing))
    assert (node.status, node.actions[0].bracketed) == ("undecided", 169)
    assert any("leaves out" in each.what and each.count >= 169 for each in verdict.unjudged)
    assert not any(node.wrong for node in verdict.nodes)
    assert re.search(r"does not cover [\d,]+ frequencies whose values depend on play", conclusion.lines(verdict)[0])


@pytest.mark.slow
def test_a_value_that_no_play_could_give_is_wrong_however_wide_its_bracket(files, tmp_path):
    del files[name_of(files, BIG_BLIND, "FFR")]
    pushing = name_of(files, SMALL_BLIND, "FF")
    files[pushing]["hands"]["AA"]["evs"][1] = 40  # More than the first prize is above a fold.
    assert [node.node for node in judged(files, tmp_path, samples=5000).nodes if node.wrong] == [number(pushing)]


def test_nodes_from_another_hand_are_counted_and_not_judged(cli, files, tmp_path):
    files["nodes/90.json"] = files["nodes/91.json"] = deepcopy(files[name_of(files, BIG_BLIND, "FFR")])
    result = json.loads(cli(["verify", writing.write(files, tmp_path / "e.zip"), "--samples", 2000, "--json"]).out)
    strays = [(node["node"], node["status"]) for node in result["nodes"] if node["decision"] is None]
    assert strays == [(90, "undecided"), (91, "undecided")]
    assert [each["count"] for each in result["unjudged"] if "another hand" in each["what"]] == [2 * 169]


def test_a_strategy_has_one_tolerance_with_or_without_flags_and_its_worst_mistake_is_named(cli, files, tmp_path):
    facing_the_small_blind = files[name_of(files, BIG_BLIND, "FFR")]["hands"]["AA"]
    facing_the_small_blind["played"] = [1, 0]
    line = ["verify", writing.write(files, tmp_path / "export.zip"), "--samples", 20_000, "--json"]
    for audit in json.loads(cli(line).out)["audit"], json.loads(cli([*line, "--ante", 10]).out):
        assert audit["tolerance"] == pytest.approx(0.2)  # 0.02% of the prizes.
        leak = audit["costliest"]
        assert (leak["decision"], leak["hand"]) == ("BB vs SB", "AA")
        assert 0 < leak["least_cost"] < 10 * facing_the_small_blind["evs"][1]


@pytest.mark.slow
def test_a_cause_that_would_spoil_the_sound_nodes_is_not_named(files, tmp_path):
    exported = reading.read(PATH).printed.tree().spot
    in_chips = replace(exported.under("chips"), decision=exported.parse_decision("BB vs SB"))
    entries = files[name_of(files, BIG_BLIND, "FFR")]["hands"].values()
    for entry, value in zip(entries, plainly(in_chips)["push"], strict=True):
        entry["evs"][1] = 100 * value / float(sum(exported.stacks))
    verdict = judged(files, tmp_path)
    assert [node.decision for node in verdict.nodes if node.wrong] == ["BB vs SB"]
    assert verdict.causes == ()


def raise_too_little(files):
    files[name_of(files, BUTTON, "F")]["actions"][2] = {"type": "R", "amount": 15_000}


def raise_more_than_the_stack(files):
    files["nodes/0.json"]["actions"][1] = {"type": "R", "amount": 900_000}


def call_the_wrong_amount(files):
    files[name_of(files, BIG_BLIND, "RFF")]["actions"][1]["amount"] = 50_000


def play_too_often(files):
    files["nodes/0.json"]["hands"]["KQs"]["played"] = [0.5, 0.7]


def leave_out_aces(files):
    del files["nodes/0.json"]["hands"]["AA"]


def swap_two_nodes(files):
    first, second = name_of(files, BUTTON, "F"), name_of(files, SMALL_BLIND, "FF")
    files[first], files[second] = files[second], files[first]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (raise_too_little, 'a raise to 150 is not allowed at "BTN": the least raise is to 200'),
        (raise_more_than_the_stack, "nodes/0.json: a raise to 9,000 is illegal: CO has only 2,390"),
        (call_the_wrong_amount, "a call of 500 is illegal: there is 1,590 to call"),
        (play_too_often, 'nodes/0.json: the frequencies of "KQs" sum to 1.2'),
        (leave_out_aces, "nodes/0.json: it has no entry for AA, which gets there"),
        (swap_two_nodes, "it does not belong to the tree"),
    ],
)
def test_a_spoilt_tree_is_refused_with_its_file_and_its_fault(cli, files, tmp_path, spoil, message):
    spoil(files)
    run = cli(["verify", writing.write(files, tmp_path / "export.zip")])
    assert run.status == 2
    assert "nodes/" in run.err
    assert message.replace(",", "") in run.err.replace(",", "")


def test_a_tree_past_the_limit_is_counted_and_not_judged(files, tmp_path, monkeypatch):
    monkeypatch.setattr(node_reader, "MAX_EXPORT_NODES", NODES - 1)
    verdict = judged(files, tmp_path)
    assert (verdict.coverage.claimed, verdict.coverage.judged) == (EQUITIES + VALUES, EQUITIES)
    assert any("it has 20 nodes, and the limit is 19" in note for note in verdict.notes)


@pytest.mark.slow
def test_a_multi_table_export_is_in_percent_of_its_own_tables_equity(tmp_path):
    keys = {"stacks": [1500, 900, 2200], "blinds": [50, 100], "other_stacks": [800, 4000, 2500, 1200]}
    spot = parse_spot(keys | {"payouts": [40, 25, 15, 12, 8], "card_removal": "full", "ranges": {"other": "22+,Ax"}})
    verdict = judged(writing.documents(spot, plainly), tmp_path)
    assert [(node.status, node.judged) for node in verdict.nodes] == [("agrees", 169)] * 6
