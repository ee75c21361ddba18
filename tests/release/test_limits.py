"""Under a cap on memory and time: input past each limit is refused quickly, large input costs what it must, and a kill
loses nothing. Each command is a process of its own, so these are slow."""

import json
import os
import subprocess
import sys
import time
import zipfile

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="it caps resources as Linux does")]

SPOT = "--blinds 50,100 --range open=22+,Ax --range call=88+ --range overcall=KK+"


def listing(count, step=7):
    return ",".join(str(1000 + step * at) for at in range(count))


def capped(line, folder, seconds, gigabytes):
    """Processor seconds, so that a busy machine fails nothing."""

    def cap():
        import resource

        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_DATA, (int(gigabytes * 2**30),) * 2)

    words, quiet = [sys.executable, "-m", "icmref", *line.split()], os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(words, cwd=folder, env=quiet, preexec_fn=cap, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    texts = {
        "crowd.csv": "chips\n" + "1000\n" * 1_000_002,
        "crowd.txt": "Ada: 1000\n" * 1_000_020,
        "crowd.json": json.dumps({"stacks": [1] * 1_000_001, "payouts": [1]}),
        "deep.json": '{"stacks":' + "[" * 100_000,
        "dots.toml": "stacks = [1]\n" + "a." * 30_000 + "a = 1",
        "unlike.json": json.dumps({"stacks": [f"1/{10**6 + at}" for at in range(20_000)], "payouts": [1]}),
        "long.txt": "Ada: 1\n" + "Bob " * 10**6 + "2\n",
        "digits.json": '{"payouts": [1], "stacks": [1, ' + "9" * 10**7 + "]}",
        "claim.json": '{"payouts": [1], "stacks": [1, 2], "claimed": ["0.' + "3" * 10**7 + '"]}',
        "range.json": json.dumps({"stacks": [9, 9], "blinds": [1, 2], "ranges": {"call": "AA," * 10**6}}),
        "hands.txt": "AA 1\n" * 10**6,
        "field.csv": "chips,prize\n" + "".join(f"{1000 + 7 * at},{max(0, 15_000 - at)}\n" for at in range(100_000)),
        "others.json": json.dumps({"stacks": [900] * 9, "other_stacks": list(range(1, 10**6)), "payouts": [1] * 1000}),
        "mtt.json": json.dumps(
            {"stacks": [900, 700, 1500], "other_stacks": list(range(500, 10_500)), "payouts": [1] * 1500}
        ),
        "cases.jsonl": '{"input": {"stacks": [3, 1], "payouts": [4]}, "claim": [3, 1]}\n' * 20_000,
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    with open(folder / "huge.csv", "wb") as file:
        file.truncate(2**32)
    with zipfile.ZipFile(folder / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("settings.json", " " * 2**28)
    # Compiling and building the tables happen once, and are not what is being capped.
    for line in (
        f"nash --stacks {listing(4)} {SPOT} --payouts 1 --other-stacks {listing(40)} --html page.html",
        "compare --stacks 1,2,3,4,500 --payouts 1",
        "compare --stacks 20,30,40 --payouts 1",
        "equity AA KK --dead 2c",
        "icm field.csv",
    ):
        assert capped(line, folder, 600, 4).returncode == 0
    return folder


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("icm crowd.csv --payouts 1", "more than 1,000,000"),
        ("icm crowd.txt --payouts 1", "more than 1,000,000"),
        ("icm crowd.json", "more than 1,000,000"),
        ("icm huge.csv", "larger than 128 MB"),
        ("verify huge.csv", "larger than 128 MB"),
        ("verify export.zip", "more than 128 MB"),
        ("icm deep.json", "nested more than 32"),
        ("icm dots.toml", "nested more than 32"),
        ("icm unlike.json", "common denominator"),
        ("icm long.txt --payouts 1", "row 2"),
        ("icm digits.json", "longer than 200"),
        ("verify claim.json", "longer than 250,000"),
        ("icm --stacks 1,1e31 --payouts 1", "out of range"),
        ("icm field.csv --places", "at most 2,000"),
        ("icm field.csv --seats 1-25", "24"),
        ("icm field.csv --exact", "too large for the exact reference"),
        ("icm field.csv --digits 20", "too large for the many-digit reference"),
        ("icm --stacks 1,2 --payouts 1 --digits 251", "from 1 to 250"),
        (f"icm --stacks {listing(7)} --payouts 1 --symbolic", "at most 6"),
        (f"ruin --stacks {listing(11)}", "at most 10"),
        ("ruin --stacks 1,1,79 --method exact", "to 80 chips"),
        ("ruin --stacks 1,1,2999 --method markov", "to 3,000 chips"),
        ("ruin --stacks 1,2,3 --digits 2001", "from 1 to 2,000"),
        (f"ruin --stacks {listing(10)} --error 1e-5", "at least 0.0001"),
        (f"ruin --stacks {listing(10)} --payouts 1,1,1,1,1 --equity-error 0.0001%", "would take"),
        ("compare --scan --chips 3001 --payouts 2,1", "from 3 to 3,000"),
        ("equity AA KK QQ JJ TT 99 88", "6"),
        ("equity random random random random", "would take"),
        ("equity random random random --exact", "would take"),
        ("pushfold range.json", "longer than 50,000"),
        (f"pushfold --stacks {listing(11)} {SPOT}", "2 to 10 seats"),
        (f"pushfold --stacks {listing(4)} {SPOT} --max-all-in 11", "from 2 to 10"),
        (f"pushfold --stacks {listing(4)} {SPOT} --samples 10000001", "10,000,000"),
        (
            "pushfold --stacks 9,9,9,9 --blinds 1,2 --range open=Tx+ --range call=Tx+ --range overcall=Tx+ --exact",
            "would take",
        ),
        (f"pushfold others.json {SPOT}", "more than 1,000,000"),
        (f"verify --stacks 900,900 {SPOT} --claim hands.txt", "a table of hands has at most"),
        (f"nash --stacks {listing(5)} {SPOT} --payouts 2,1 --model ruin --other-stacks {listing(6)}", "at most 10"),
        (f"nash mtt.json {SPOT} --model weitzman", "at most 14"),
        (f"nash --stacks {listing(6)} {SPOT} --model fgs --depth 3 --every-hand", "more than an hour"),
        (f"nash --stacks {listing(3)} {SPOT} --model fgs --depth 20 --every-hand", "more than an hour"),
        (f"nash --stacks {listing(10)} {SPOT} --model fgs --depth 20", "more than an hour"),
        (f"nash --stacks {listing(4)} {SPOT} --model tournament", "2 or 3"),
        ("nash --chart --top 201", "from 2 to 200"),
    ],
    ids=lambda value: value[:40],
)
def test_input_past_a_limit_is_refused_quickly(folder, line, message):
    run = capped(line, folder, 6, 1)
    assert (run.returncode, run.stderr.count("\n"), message in run.stderr) == (2, 1, True), run.stderr[-500:]


@pytest.mark.parametrize(
    ("line", "seconds"),
    [
        ("icm field.csv", 15),
        ("verify field.csv --claim 1 --tolerance 1e9", 15),
        ("deal field.csv", 20),
        ("verify cases.jsonl", 20),
        (f"pushfold mtt.json {SPOT}", 15),
        (f"nash mtt.json {SPOT}", 15),
        (f"nash --stacks {listing(10, 311)} {SPOT} --payouts 50,30,20 --html page.html", 40),
        ("nash --stacks 1000,1000 --blinds 0.5,1", 10),
        ("nash --chart --top 200", 40),
        ("compare --scan --chips 2000 --payouts 50,30,20", 30),
    ],
    ids=lambda value: str(value)[:40],
)
def test_ten_times_the_usual_size_fits_a_gigabyte(folder, line, seconds):
    run = capped(line, folder, seconds, 1)
    assert run.returncode == 0, run.stderr[-500:]


def test_a_kill_while_it_writes_leaves_the_old_file_whole(tmp_path):
    (tmp_path / "scan.csv").write_text("the old scan")
    line = [
        sys.executable,
        "-m",
        "icmref",
        *["compare", "--scan", "--chips", "1500", "--payouts", "50,30,20", "--csv", "scan.csv"],
    ]
    with subprocess.Popen(line, cwd=tmp_path) as run:
        while run.poll() is None and not any(part.stat().st_size for part in tmp_path.glob(".*.part")):
            time.sleep(0.01)
        run.kill()
    assert (run.returncode, (tmp_path / "scan.csv").read_text()) == (-9, "the old scan")
