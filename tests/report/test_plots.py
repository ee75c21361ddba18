"""What the pictures say, read from their SVG, and where the triangle's ticks stand."""

from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

from icmref.report.plots import triangle

RESULTS = "event,chips,place,prize\nA,2,1,5\nA,1,2,3\nA,1,3,2\nB,3,2,4\nB,1,1,6\n"


@pytest.fixture
def drawn(cli, tmp_path):
    """Gives all the words of a command's picture, and whether it has error bars."""

    def call(line, stdin=""):
        path = tmp_path / "picture.svg"
        run = cli([*line.split(), path], stdin)
        assert (run.status, run.err) == (0, "")
        texts = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
        return " ".join(each.text for each in texts), "LineCollection" in path.read_text(encoding="utf-8")

    return call


def test_exact_bars_show_names_and_chips_and_no_error_bars(drawn):
    words, has_error_bars = drawn("compare - --bet 1000 --plot", "player,chips,prize\n$x$ <b>,2000,5\n李,1000,3\n")
    for expected in ("1 $x$ <b> 2,000 chips", "2 李 1,000 chips", "% of the pool", "no error bars", "the models agree"):
        assert expected in words
    assert not has_error_bars


def test_sampled_bars_say_what_their_error_bars_are(drawn):
    words, has_error_bars = drawn("compare --stacks 1,2,3,4,5 --payouts 5,3,2 --method sampled --error 0.1 --plot")
    assert "99.9% confidence intervals" in words
    assert has_error_bars


def test_scores_say_what_their_error_bars_are(drawn):
    words, has_error_bars = drawn("compare --results - --model chips --plot", RESULTS)
    for expected in ("95% confidence intervals", "each table as one observation", "chip EV, 2 tables", "0.5 to 1"):
        assert expected in words
    assert has_error_bars


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF")])
def test_one_table_is_drawn_in_the_format_of_the_name(cli, tmp_path, name, start):
    line = ["compare", "--results", "-", "--model", "icm", "--max-players", "2", "--plot", tmp_path / name]
    assert cli(line, RESULTS).status == 0
    picture = (tmp_path / name).read_bytes()
    assert picture.startswith(start)
    assert b"/Type3" not in picture


def test_each_tick_of_the_triangle_stands_where_its_player_has_those_chips():
    axes = Figure().subplots()
    triangle.draw(axes, 200, "ABC", "abc", has_grid=False)
    height = 3**0.5 / 2
    found = []
    for label in axes.texts:
        if label.get_text().isdigit():
            x, y = label.get_position()
            first = y / height
            third = x - first / 2
            found.append((int(label.get_text()), [first, 1 - first - third, third]))
    assert [chips for chips, _ in found] == [50, 100, 150] * 3
    for index, (chips, shares) in enumerate(found):
        assert 200 * shares[index // 3] == pytest.approx(chips)
