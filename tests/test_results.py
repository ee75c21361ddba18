"""`compare --results`. The expected figures are worked by hand from the two tables of CLEAN, in % of the pool.

event  stacks  won       ICM                  its misses         chip EV     its misses
A      2 1 1   50 30 20  115/3 185/6 185/6    -35/3 5/6 65/6     50 25 25    0 -5 5
B      3 1     40 60     55 45                15 -15             75 25       35 -35

So the squares sum to 1525/6 and 450 under ICM, and to 50 and 2450 under chip EV.
"""

import csv
import io
import json
import math

import numpy as np
import openpyxl
import pytest

import icmref
from icmref.compare.means import mean_by_table
from icmref.model.answer import Answer
from icmref.model.models import MODELS, Model

HEADER = "event,chips,place,prize\n"
A = "A,2000,1,5000\nA,1000,2,3000\nA,1000,3,2000\n"
B = "B,3000,2,4000\nB,1000,1,6000\n"
CLEAN = HEADER + A + B
ICM_MSE = (1525 / 6 + 450) / 5 / 100**2


@pytest.fixture
def scored(cli):
    def call(data=CLEAN, flags="--model chips"):
        run = cli(f"compare --results - --json {flags}", data)
        assert run.status == 0, run.err
        return json.loads(run.out)

    return call


def test_errors_are_means_over_players_with_each_table_as_one_observation(scored):
    found = scored()
    chips = found["models"]["chips"]
    assert (found["tables"], found["players"], list(found["models"])) == (2, 5, ["icm", "chips"])
    assert found["models"]["icm"]["mse"] == chips["icm_mse"] == pytest.approx(ICM_MSE)
    assert found["models"]["icm"]["difference"] == found["models"]["icm"]["difference_error"] == 0
    assert chips["mse"] == pytest.approx(0.05)
    # The differences sum to -1225/6 and 2000, which lie 7690/6 to either side of 3 and 2 times their mean.
    assert chips["difference"] == pytest.approx(2155 / 6 / 100**2)
    assert chips["difference_error"] == pytest.approx(math.sqrt(2 * 2) * 7690 / 6 / 5 / 100**2)
    assert (found["lead"]["best"], found["lead"]["difference"]) == ("icm", pytest.approx(-2155 / 6 / 100**2))


def test_bias_goes_by_multiples_of_the_average_stack(scored):
    # The stacks are 1.5, 0.75 and 0.75 times the average at A, and 1.5 and 0.5 times it at B.
    short, large = scored()["models"]["icm"]["bias"]
    assert (short["stack_from"], short["stack_under"], short["players"]) == (0.5, 1, 3)
    assert short["bias"] == pytest.approx((5 / 6 + 65 / 6 - 15) / 3 / 100)
    assert (large["stack_from"], large["stack_under"], large["players"]) == (1, 2, 2)
    assert (large["bias"], large["bias_error"]) == pytest.approx((5 / 300, 40 / 300))


def test_an_interval_covers_the_truth_though_the_players_of_a_table_move_together():
    random = np.random.default_rng(1)
    tables = np.repeat(np.arange(40), random.integers(2, 11, 40))
    means = [mean_by_table(random.normal(size=40)[tables], np.zeros(1), tables) for _ in range(2000)]
    # 5% is promised. With each player as one observation it would be about 45%.
    assert 0.03 < np.mean([mean.differs_from_zero for mean in means]) < 0.08


def test_every_model_that_looks_at_stacks_alone_is_scored(scored):
    models = scored(flags="")["models"]
    assert set(models) == {"icm", "chips", "weitzman", "weitzman-shared", "ruin"}
    # It gives 38, 31 and 31 at A, and ICM's values heads-up.
    assert models["weitzman-shared"]["mse"] == pytest.approx((144 + 1 + 121 + 450) / 5 / 100**2)


def test_models_that_agree_heads_up_are_not_ranked_by_their_rounding(cli):
    rows = "".join(f"{event},{event + 7},1,65\n{event},3,2,35\n" for event in range(30))
    out = cli("compare --results - --model weitzman", HEADER + rows).out
    assert "0  the same" in out
    assert "share the least mse" in out


def even_split_of_three(stacks, prizes):
    """A model that refuses heads-up, and claims to be sampled to 1% of a pool of 10,000."""
    if stacks.shape[1] != 3:
        raise icmref.UnsupportedError("it takes three")
    return Answer(np.full(stacks.shape, prizes.mean()), "guess", "sampled", 100.0)


@pytest.fixture
def toy_model(monkeypatch):
    monkeypatch.setitem(MODELS, "even", Model("even", "an even split", f"{__name__}:even_split_of_three"))


@pytest.mark.usefixtures("toy_model")
def test_a_new_model_is_compared_with_icm_on_the_tables_that_it_takes(scored, cli):
    found = scored(flags="")
    even = found["models"]["even"]
    assert (even["tables"], even["players"], even["difference_error"]) == (1, 3, None)
    assert even["mse"] == pytest.approx((2500 + 100 + 1600) / 9 / 3 / 100**2)
    assert even["icm_mse"] == pytest.approx(1525 / 6 / 3 / 100**2)
    assert even["difference"] == pytest.approx(even["mse"] - even["icm_mse"])
    assert even["noise"] == pytest.approx((0.01 / 3.2905) ** 2, rel=1e-4)
    assert (found["refusals"], found["lead"]["tables"]) == ({"even": "it takes three"}, 1)
    out = cli("compare --results -", CLEAN).out
    assert "Not scored under an even split: 1 table; it takes three." in out
    assert "Sampling adds at most 9.3e-6 to its mse" in out


@pytest.mark.usefixtures("toy_model")
def test_a_model_that_takes_no_table_has_a_reason_and_no_score(scored):
    found = scored(flags="--max-players 2")
    assert (found["tables"], found["too_large"], "even" in found["models"]) == (1, 1, False)
    assert found["models"]["icm"]["mse"] == pytest.approx(0.15**2)
    assert found["refusals"] == {"even": "it takes three"}


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("C,5,1,9\nC,4,3,1", "place 2 is missing"),
        ("C,5,2,9\nC,4,3,1", "place 1 is missing"),
        ("C,5,1,9\nC,4,1,1", "place 1 is repeated, in rows 7 and 8"),
        ("C,5,T1,5\nC,4,1-2,5", "place 1 is repeated, in rows 7 and 8"),
        ("C,5,1,9\nC,4,,1", "row 8 has no place"),
        ("C,5,1,9", "it has only one player"),
        ("C,5,1,9\nC,0,2,1", "row 8 has no chips"),
        ("C,,1,9\nC,4,2,1", "row 7 has no chips"),
        ("C,5,1,0\nC,4,2,", "no place is paid"),
        ("C,5,1,\nC,4,2,1", "row 7 has no prize, though a worse place is paid"),
        ("C,5bb,1,9\nC,4000,2,1", "row 7 counts big blinds, and others count chips"),
    ],
)
def test_an_unusable_table_is_named_and_left_out(scored, cli, rows, reason):
    found = scored(CLEAN + rows)
    assert found["left_out"] == [{"event": "C", "reason": reason}]
    assert found["models"]["icm"]["mse"] == pytest.approx(ICM_MSE)
    line = f'Left out event "C": {reason}.'
    assert line in cli("compare --results - --model icm", CLEAN + rows).out
    assert line in cli("compare --results - --model icm --csv -", CLEAN + rows).err


def test_a_blank_last_prize_is_nothing(scored):
    assert scored(HEADER + "C,3,1,10\nC,1,2,\n")["models"]["icm"]["mse"] == pytest.approx(0.25**2)


def test_doubtful_tables_are_scored_with_a_warning(scored):
    found = scored(HEADER + "C,3,1,40\nC,1,2,60\nD,1,2,60\nD,3,1,40\n")
    # The large stack is worth 45, and won 40.
    assert found["models"]["icm"]["mse"] == pytest.approx(0.05**2)
    assert found["rising_prizes"] == ["C", "D"]
    assert ["pays more" in found["notes"][0], '"D" repeats "C"' in found["notes"][1]] == [True, True]


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["About"])
    sheet = book.create_sheet("Results")
    for row in csv.reader(CLEAN.splitlines()):
        sheet.append([int(cell) if cell.isdigit() else cell for cell in row])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


FORMS = {
    "byte order mark": (CLEAN.replace("\n", "\r\n").encode("utf-8-sig"), ""),
    "UTF-16 with tabs": (CLEAN.replace(",", "\t").encode("utf-16"), ""),
    "European": (CLEAN.replace(",", ";").replace("000\n", ".000,00 €\n").replace("000;", ".000;"), ""),
    "a doubtful mark": (CLEAN.replace(",", ";").replace("000", ".000"), "--decimal ,"),
    "aligned with spaces": (CLEAN.replace(",", "   "), ""),
    "no header": (A + B, "--columns event,chips,place,prize"),
    "title, repeated header and total": (f"My results\n\n{HEADER}{A}{HEADER}{B}Total,8000,,20000\nSee notes\n", ""),
    "each event named once": (HEADER + "A,2,1,5\n,1,2,3\n,1,3,2\nB,3,2,4\n,1,1,6\n", ""),
    "an event spelled in several ways": (HEADER + "Café,2,1,5\nCAFÉ.,1,2,3\nCafe\u0301,1,3,2\n" + B, ""),
    "a total of the places too": (CLEAN + "Total,8000,9,20000\n", ""),
    "places as floats": (HEADER + "A,2,1.0,5\nA,1,2.0,3\nA,1,3.0,2\nB,3,2.0,4\nB,1,1.0,6\n", ""),
    "other names and order, beside a rank in chips": (
        'Rank,Winnings,Player,Finish,Stack,Tournament\n2,"$6,000",Al,1st,1k,B\n1,"$5,000",Bo,1st,2k,A\n'
        '1,"$4,000",Cy,2nd,3k,B\n3,"$2,000",Di,3rd,1k,A\n2,"$3,000",Ed,2nd,1k,A\n',
        "",
    ),
    "doubtful names alone": ("table,chips,position,cash\n" + A + B, ""),
    "workbook": (workbook(), ""),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(scored, form):
    data, flags = FORMS[form]
    found = scored(data, f"--model icm {flags}")
    assert (found["players"], found["left_out"]) == (5, [])
    assert found["models"]["icm"]["mse"] == pytest.approx(ICM_MSE)


@pytest.mark.parametrize(
    ("data", "flags", "message"),
    [
        ("", "", "it is empty"),
        (HEADER, "", "no players under the header"),
        (A, "", "no column is headed chips"),
        ("event,chips,prize\nA,1,2\n", "", "row 1: no column is headed place"),
        (A, "--columns event,chips,_,prize", "--columns does not name place"),
        (CLEAN + "C,lots,1,5\n", "", 'row 7, chips is not a number: "lots"'),
        (CLEAN + "C,5,1,-5\n", "", "row 7, prize is negative"),
        (CLEAN + "C,5,DNF,5\n", "", "row 7, place is not a place"),
        (CLEAN + "C,5,0,5\n", "", "row 7, place is not a place"),
        (CLEAN + "C,5,1,$1,234\n", "", "row 7 has more cells than the header"),
        (HEADER + ",5,1,5\n", "", "row 2, event is empty"),
        (HEADER + "C,1.500,1,5\nC,900,2,3\n", "", "pass --decimal"),
        (HEADER + "C,5,1,5\n", "", 'none can be scored; at event "C", it has only one player'),
        (HEADER + A, "--max-players 2", "the smallest has 3"),
        (CLEAN, "--max-players 1", "from 2 to"),
        (CLEAN, "--model fgs", "plays hands"),
        (CLEAN, "--payouts 5,3", "goes only with"),
        (CLEAN, "--blinds 1,2", "goes only with"),
        (CLEAN, "--scan", "takes no --scan"),
        (CLEAN, "--plot x.gif", "ends in .png"),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, data, flags, message):
    run = cli(f"compare --results - {flags}", data)
    assert run.status == 2
    assert message in run.err


def test_rows_never_replace_the_results(cli, tmp_path):
    path = tmp_path / "results.csv"
    path.write_text(CLEAN)
    assert cli(["compare", "--results", path, "--csv", path]).status == 2
    assert path.read_text() == CLEAN


def test_python_gives_the_rows_of_the_command_and_reports_progress(cli, tmp_path):
    path = tmp_path / "results.csv"
    path.write_text(CLEAN)
    shares = []
    scores = icmref.score_results(path, model="chips", progress=shares.append)
    assert shares == [0, 0.5]
    # Student's t with one degree of freedom is Cauchy's distribution.
    assert scores.models["chips"].difference.margin == pytest.approx(math.tan(0.475 * math.pi) * 1538 / 3 / 100**2)
    scores.to_csv(tmp_path / "rows.csv")
    printed = cli("compare --results - --model chips --csv -", CLEAN).out
    assert printed == (tmp_path / "rows.csv").read_text()
    values = {(row["model"], row["quantity"]): float(row["value"]) for row in csv.DictReader(printed.splitlines())}
    assert (values["chips", "mse"], values["chips", "icm_mse"]) == pytest.approx((0.05, ICM_MSE))
