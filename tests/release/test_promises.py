"""Programs written against a release keep working, and files stored with one still open. Never edit v1/."""

import json
import re
import shlex
import shutil
from collections import defaultdict
from hashlib import sha256
from pathlib import Path

import click
import pytest

import icmref
from icmref.cli import main
from icmref.conformance.checker.questions import golden_questions
from icmref.formats import exact_json
from tests.release.surface import surface

HERE = Path(__file__).parent
V1 = HERE / "v1"


def test_the_public_names_flags_and_fields_are_those_that_were_promised():
    promised, found = set((HERE / "surface.txt").read_text().splitlines()), set(surface())
    assert sorted(promised - found) == [], "these were released, and must keep working"
    assert sorted(found - promised) == [], "add these to surface.txt, if they are meant to be public for good"


def test_an_id_always_means_the_same_question():
    digests = {
        each.id: sha256(exact_json.dumps([each.op, each.input]).encode()).hexdigest()[:8] for each in golden_questions()
    }
    released = dict(line.split() for line in (V1 / "questions.txt").read_text().splitlines())
    assert {name: digests.get(name) for name in released} == released


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("verify spot.toml --hand AA --claim 44.30", "AGREES"),
        ("nash every-key.json", "SOLVED"),
        ("verify table.json", "AGREES"),
        ("verify cases.jsonl", "5 agree, 0 disagree"),
        ("verify spot.toml --strategy strategy.json", "AGREES"),
        ("golden verify golden", "regenerate byte for byte"),
        ("check --answers answers.jsonl", "PASSED"),
        ("check --answers answers.csv --tolerance 0.005 --known-failures known.json", "Known failures: 1."),
    ],
)
def test_files_in_version_1_still_open(cli, monkeypatch, line, shown):
    monkeypatch.chdir(V1)
    run = cli(line)
    assert (run.status, shown in run.out) == (0, True), run.err


@pytest.mark.parametrize("command", ["icm", "pushfold", "verify"])
def test_a_later_version_is_refused_as_such(cli, command):
    run = cli(f"{command} -", json.dumps({"novelty": 1, "version": 2, "stacks": [3, 1]}))
    assert (run.status, "a newer icmref may read it" in run.err) == (2, True)


def commands(command=main.icmref, name="icmref"):
    yield pytest.param(command, id=name)
    for part in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(None, part), part)


@pytest.mark.parametrize("command", list(commands()))
def test_help_explains_every_flag_and_its_examples_run(cli, command, tmp_path, monkeypatch):
    assert [flag.name for flag in command.params if isinstance(flag, click.Option) and not flag.help] == []
    examples = re.findall(r"^ +(?:echo '(.*)' \| )?icmref (.*)", command.help.partition("Example:")[2], re.MULTILINE)
    assert examples
    shutil.copytree("docs/examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)
    # A whole search takes many seconds, so that example runs from fewer tables, climbs once, and ends roughly.
    monkeypatch.setattr("icmref.compare.search._RANDOM_TABLES", defaultdict(int))
    monkeypatch.setattr("icmref.compare.search._FACTORS", [2.0])
    monkeypatch.setattr("icmref.compare.search._TIGHTENING", 1)
    # Those of check and golden verify take long, and have tests of their own.
    for piped, line in (each for each in examples if not each[1].startswith(("check", "golden verify"))):
        run = cli(shlex.split(line), piped)
        assert (run.status in (0, 1), bool(run.out)) == (True, True), run.err


def test_the_parts_load_on_first_use():
    assert icmref.__getattr__("reference").icm([1, 1], [2]) == [1, 1]
    assert not hasattr(icmref, "nothing")
