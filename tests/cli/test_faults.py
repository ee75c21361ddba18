"""A full disk, a closed pipe and a fault of our own each end in their own way."""

import os
import subprocess
import sys
import threading

import pytest

ICM = "icm --stacks 3,1 --payouts 70,30"
# Any line gets a reply, and this one needs no engine.
REQUEST = "{}\n"

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full, and pipes as Linux has them")


def process(line, stdout, stderr=subprocess.PIPE):
    """The finished run. It is a process of its own, since Python flushes its streams once more at exit."""
    words = [sys.executable, "-m", "icmref", *line.split()]
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    return subprocess.run(words, input=REQUEST, stdout=stdout, stderr=stderr, env=buffered, text=True, check=False)


@on_linux
@pytest.mark.parametrize("line", [ICM, "serve", "--version"])
def test_a_full_disk_under_standard_output_is_one_line(line):
    with open("/dev/full", "w") as full:
        run = process(line, full)
    assert (run.returncode, run.stderr) == (2, "error: cannot write the output: No space left on device\n")


@on_linux
def test_the_status_stands_where_even_the_error_cannot_be_written():
    with open("/dev/full", "w") as full:
        assert process("--version", full, full).returncode == 2


@on_linux
@pytest.mark.parametrize("line", [ICM, "--version"])
def test_a_closed_pipe_is_quiet(line):
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    run = process(line, writing_end)
    os.close(writing_end)
    assert (run.returncode, run.stderr) == (141, "")


@on_linux
def test_a_file_on_a_full_device_is_named(cli, tmp_path):
    path = tmp_path / "rows.csv"
    path.symlink_to("/dev/full")
    run = cli(f"{ICM} --csv {path}")
    assert (run.status, run.err) == (2, f"error: cannot write {path}: No space left on device\n")


@on_linux
def test_a_named_pipe_is_written_to_and_not_replaced(cli, tmp_path):
    path = tmp_path / "pipe"
    os.mkfifo(path)
    received = []
    reader = threading.Thread(target=lambda: received.append(path.read_text()), daemon=True)
    reader.start()
    assert cli(f"{ICM} --csv {path}").status == 0
    assert path.is_fifo()
    reader.join()
    assert received == [cli(f"{ICM} --csv -").out]


@pytest.mark.parametrize(
    ("error", "status", "said"),
    [
        (KeyboardInterrupt(), 130, ""),
        (EOFError("Ran out of input"), 3, "EOFError: Ran out of input"),
        (PermissionError(13, "Permission denied", "folder"), 2, "error: folder: Permission denied"),
        (OSError(5, "Input/output error"), 2, "error: input or output failed: Input/output error"),
    ],
)
def test_only_ctrl_c_reads_as_an_interruption(cli, monkeypatch, error, status, said):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("icmref.cli.icm.command.callback", fail)
    run = cli(ICM)
    assert (run.status, run.err.splitlines()[-1]) == (status, said)
