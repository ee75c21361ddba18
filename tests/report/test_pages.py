"""The pages of `pushfold` and `nash`: their size, their layout at 1366 px, and the figures that their script draws."""

import json

import pytest

from icmref.report.packing import packed
from tests.report.pages import in_a_browser, needs_a_browser, table_after
from tests.report.test_trees import BOARDS, LIMPED, TIES, WINS

NINE_SEATS = "--stacks 91000,82000,73000,64000,55000,46000,37000,95000,120000 --blinds 5000,10000 --payouts 50,30,20"
MOST_BYTES = 3_000_000
OPEN_ALL = """
for (let closed; (closed = document.querySelector('td button[aria-expanded="false"]')); ) closed.click();
"""
LAYOUT = """
const box = (id) => document.getElementById(id).getBoundingClientRect();
const isBeside = box("tree").left > box("grid").right && box("hand").top < box("grid").top;
const fits = box("tree").right <= box("pane").right + 1 && document.documentElement.scrollWidth <= innerWidth;
"""


def test_numbers_are_packed_in_the_bits_that_their_range_needs():
    # Over the least, they are 000 101 010, which Base64 reads as 000101 010000 0000.
    assert packed([10.2, 15.0, 11.9]) == (10, 3, "FQA")
    assert packed([7, 7]) == (7, 0, "")


@needs_a_browser
def test_a_page_shows_a_tree_of_three_actions_and_keeps_names_as_text(cli, tmp_path):
    page = tmp_path / "page.html"
    name = "</script><img src=x>$title"
    cli(["pushfold", "-", "--html", page], json.dumps(LIMPED | {"players": [name, "b"]}))
    shown = in_a_browser(
        page,
        """
        const aces = document.querySelector("[data-hand=AA]");
        aces.click();
        const rows = rowsOf("tree");
        const footer = document.querySelector("footer").textContent;
        return { rows, footer, cell: aces.textContent, images: document.images.length };
        """,
    )
    assert (name in shown["footer"], shown["images"], shown["cell"]) == (True, 0, "AAP?")
    # Of the six combos of aces, one shares no suit with the kings, four share one, and one shares both.
    wins = (1_388_072 + 4 * WINS + 1_410_336) / (6 * BOARDS)
    ties = (6538 + 4 * TIES + 9308) / (6 * BOARDS)
    assert [row[:2] + row[3:4] for row in shown["rows"][1:]] == [
        ["push", "100.0000", "1,100.00"],
        ["SB folds: BB takes the pot", "100.0000", "1,100.00"],
        ["raise to 300", "100.0000", "1,100.00"],
        ["SB folds: BB takes the pot", "100.0000", "1,100.00"],
        ["check: checked down", "100.0000", f"{900 + 200 * wins + 100 * ties:,.2f}"],
        ["SB = BB", f"{100 * ties:.4f}", "1,000.00"],
        ["SB > BB", f"{100 * (1 - wins - ties):.4f}", "900.00"],
        ["BB > SB", f"{100 * wins:.4f}", "1,100.00"],
    ]


@needs_a_browser
@pytest.mark.slow
def test_a_sampled_page_draws_the_rows_of_the_terminal(cli, tmp_path):
    page = tmp_path / "page.html"
    line = "pushfold --stacks 9,8,7,6 --blinds 1,2 --max-all-in 4 --range other=random:0.5 --samples 1000"
    cli(f"{line} --html {page}")
    drawn = in_a_browser(page, f"document.querySelector('[data-hand=T5o]').click(); {OPEN_ALL} return rowsOf('tree');")
    printed = table_after(cli(f"{line} --hand T5o --rows 1000").out, "of parent %")
    assert [row[:5] for row in drawn[1:] if len(row) > 1] == [row[:5] for row in printed]


def test_an_equilibrium_of_nine_seats_is_small_and_fits_a_laptop(cli, tmp_path):
    page = tmp_path / "page.html"
    cli(f"nash {NINE_SEATS} --steps 3 --html {page}")
    assert page.stat().st_size < MOST_BYTES
    if needs_a_browser.args[0]:
        pytest.skip("the layout needs Chromium")
    shown = in_a_browser(
        page,
        f"""
        document.querySelector("[data-hand=AA]").click();
        for (const row of [2, 3]) document.getElementById("tree").rows[row].querySelector("button").click();
        {LAYOUT}
        const rows = rowsOf("tree");
        const menu = document.getElementById("decision");
        menu.value = "BB vs BTN SB";
        menu.dispatchEvent(new Event("change"));
        return {{ isBeside, fits, rows, decisions: menu.length, last: rowsOf("tree") }};
        """,
    )
    assert (shown["isBeside"], shown["fits"]) == (True, True)
    assert shown["decisions"] == 8 + 36 + 84  # The first in, a call of one seat, and a call of two.
    tie = shown["rows"].index(next(row for row in shown["rows"] if row[0] == "UTG = UTG+1 = UTG+2"))
    assert shown["rows"][tie + 1][0].startswith("UTG\xa096,000 · UTG+1\xa087,000 · UTG+2\xa078,000")
    assert sum(" = " in row[0] or " > " in row[0] for row in shown["last"]) == 13 + 3  # After a call and a fold.


@pytest.mark.slow
def test_the_page_of_a_huge_tree_is_small_and_says_what_it_leaves_out(cli, tmp_path):
    page = tmp_path / "page.html"
    cli(f"pushfold {NINE_SEATS} --max-all-in 9 --range other=random:0.3 --samples 2000 --html {page}")
    assert page.stat().st_size < MOST_BYTES
    assert "endings have no row" in page.read_text(encoding="utf-8")
