"""The report and the page of an export, in which known gaps have been planted.

The export is heads-up in chip EV, with 1,000 chips each, so a value of 1 is 20 chips. The big blind never calls, so a
push is worth 150 chips more than a fold to any hand. The play after a limp is left out.
"""

import json
import re

import pytest

from icmref.model.cards import CLASSES
from icmref.report import text
from tests.report.pages import in_a_browser, needs_a_browser, table_after

STEAL = 7.5
# A call with aces, which win 85.2037% of the pot against any two cards, against keeping 900 chips.
ACES_CALL = (0.852037 * 2000 - 900) / 20


def export(folder, *, pushes=1.0, claims=None, aces_call=ACES_CALL, other_calls=None):
    """Writes the export. The small blind pushes any hand so often, and `claims` replace some of its pushes' values."""
    fold = {"type": "F", "amount": 0}
    push = {"type": "R", "amount": 100_000}
    opening = {
        hand: {"played": [1 - pushes, 0, pushes], "evs": [0, 2, (claims or {}).get(hand, STEAL)]} for hand in CLASSES
    }
    calling = {hand: {"played": [1, 0]} for hand in CLASSES}
    for hand, value in {"AA": aces_call, **(other_calls or {})}.items():
        calling[hand]["evs"] = [0, value]
    nodes = [
        {"player": 0, "sequence": [], "actions": [fold, {"type": "C", "amount": 5000}, push], "hands": opening},
        {
            "player": 1,
            "sequence": [{"player": 0, **push}],
            "actions": [fold, {"type": "C", "amount": 90_000}],
            "hands": calling,
        },
    ]
    settings = {"handdata": {"stacks": [100_000] * 2, "blinds": [10_000, 5000, 0]}, "eqmodel": {"id": "chipev"}}
    files = {
        "settings.json": settings,
        "equity.json": {"equityUnit": "TABLE_EQUITY_PERCENT", "preHandEquity": [50, 50]},
        **{f"nodes/{number}.json": node for number, node in enumerate(nodes)},
    }
    (folder / "nodes").mkdir(parents=True)
    for name, document in files.items():
        (folder / name).write_text(json.dumps(document))
    return folder


def test_the_report_opens_with_the_verdict_and_lists_the_worst_hands(cli, tmp_path):
    printed = cli(["verify", export(tmp_path, claims={"72o": STEAL + 2, "KK": STEAL - 1, "QQ": STEAL + 0.5})]).out
    verdict, *_ = printed.splitlines()
    assert verdict.startswith("DISAGREES: ")
    # Two equities, 169 pushes and one call are judged, and 169 limps are not.
    assert "2 of 172 claims are wrong" in verdict
    assert "Judged: 172 of 341 numbers" in verdict
    assert "2 nodes: 1 agree, 1 disagree." in printed
    assert table_after(printed, "mean gap")[0] == ["0", "SB", "100%", "169", "2", "push", "+0.009", "0.15", "WRONG"]
    assert [row[3:] for row in table_after(printed, "claimed    true")[:3]] == [
        ["72o", "9.500", "7.500", "+2.000", "0.75", "WRONG"],
        ["KK", "6.500", "7.500", "-1.000", "0.75", "WRONG"],
        ["QQ", "8.000", "7.500", "+0.500", "0.75", "ok"],
    ]
    assert "Equities and bubble factors: 2 of 2 match." in printed
    assert not re.search(r"\de\+\d", printed)


def test_a_shift_of_a_whole_action_is_explained(cli, tmp_path):
    printed = cli(["verify", export(tmp_path, claims=dict.fromkeys(CLASSES, STEAL + 0.3))]).out
    assert table_after(printed, "mean gap")[0][4:] == ["169", "push", "+0.300", "0.15", "WRONG"]
    assert "A hand is also wrong where its action's mean gap is more than is allowed." in printed


def test_a_fault_is_named_beneath_the_verdict(cli, tmp_path):
    printed = cli(["verify", export(tmp_path, claims=dict.fromkeys(CLASSES, -STEAL), aces_call=-ACES_CALL)]).out
    assert printed.splitlines()[1].startswith("Reproduced by the fault signs-flipped")


def test_noise_at_a_rare_node_is_not_among_the_worst(cli, tmp_path):
    # Against any two cards 76s wins 45.37% of the pot, so its call is worth 0.37. This claim would have it fold.
    printed = cli(["verify", export(tmp_path, pushes=0.00001, other_calls={"76s": 0.37 - 1.05})]).out
    assert [row[0] for row in table_after(printed, "mean gap")] == ["0"]
    assert "Noise: at 1 rarely met node, values are off by as much as 1. Playing by them costs" in printed
    assert table_after(printed, "costs %")[0][:3] == ["1", "BB vs SB", "1 in 100,000"]


@needs_a_browser
def test_the_page_shows_claimed_minus_true_with_the_worst_node_first(cli, tmp_path):
    page = tmp_path / "page.html"
    folder = export(tmp_path / "export", claims={"QQ": STEAL - 0.5}, aces_call=ACES_CALL + 2)
    assert cli(["verify", folder, "--html", page]).status == 1
    assert not re.search(r"https?:|src=|href=", page.read_text(encoding="utf-8"))
    shown = in_a_browser(
        page,
        """
        const cells = (hand) => [...document.querySelectorAll(`[data-hand="${hand}"]`)];
        const texts = (hand) => cells(hand).map((cell) => cell.lastChild.textContent);
        const first = [...texts("AA"), ...texts("KK"), cells("AA")[0].title];
        document.getElementById("nodes").rows[2].click();
        const fits = document.documentElement.scrollWidth <= innerWidth;
        return { list: rowsOf("nodes"), first, queens: texts("QQ"), limp: cells("QQ")[0].title, fits };
        """,
    )
    assert shown["list"][1:] == [["1", "BB vs SB", "100%", "disagrees"], ["0", "SB", "100%", "agrees"]]
    assert shown["first"] == ["+2.000!", "n/a", "AA: claimed 42.204, true 40.204, gap +2.000. Wrong."]
    limp, push = shown["queens"]
    assert (limp[0], limp[-1], push, shown["fits"]) == ("[", "]", "-0.500", True)
    assert re.fullmatch(r"QQ: claimed 2.000, true between -?\d+ and \d+. Not judged.", shown["limp"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--stacks 3,1 --payouts 50,30 --claim 45", "none were judged here"),
        ("docs/examples/hrc-export", "none were judged here"),
        ("docs/examples/hrc-export docs/examples/final-table.csv", "this is a batch"),
    ],
)
def test_a_page_needs_one_export_with_values_at_its_nodes(cli, tmp_path, monkeypatch, request, line, message):
    monkeypatch.chdir(request.config.rootpath)
    done = cli(f"verify {line} --html {tmp_path}/page.html")
    assert (done.status, message in done.err, list(tmp_path.iterdir())) == (2, True, [])


def test_a_lower_and_an_upper_figure_are_rounded_outwards():
    assert [text.rounded_down(value, 2) for value in (0.0008499, 119.9, 0.1, 0)] == ["0.00084", "110", "0.1", "0"]
    assert [text.rounded_up(value, 2) for value in (0.0008401, 12_001.0, 0.1)] == ["0.00085", "13,000", "0.1"]


@pytest.mark.slow
def test_a_sampled_audit_prints_an_interval_and_no_exponents(cli):
    spot = "--stacks 90000,70000,150000,80000 --blinds 5000,10000 --card-removal full --range other=random:0.5"
    printed = cli(f"verify {spot} --samples 2000").out
    found = json.loads(cli(f"verify {spot} --samples 2000 --json").out)
    lower, upper = (int(each.replace(",", "")) for each in re.search(r"between (\S+) and (\S+),", printed).groups())
    assert 0.9 * found["lower"] < lower <= found["lower"] <= found["upper"] <= upper < 1.1 * found["upper"]
    for row, leak in zip(table_after(printed, "push minus fold"), found["leaks"], strict=False):
        assert leak["error"] >= 100
        assert re.fullmatch(r"[+-][\d,]+00", row[3])
