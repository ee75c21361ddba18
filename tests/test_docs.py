"""The examples in the README and docs/ run as they are shown. `...` stands for anything."""

import doctest
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import icmref

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GALLERY = ROOT / "docs/gallery.md"
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    """Each command of the page's console blocks, with the output that follows it."""
    return "".join(blocks(page, "console")).removeprefix("$ ").split("\n$ ")


def assert_shown(shown, printed, line):
    assert doctest.OutputChecker().check_output(shown.strip(), printed.strip(), FLAGS), f"$ {line}\n{printed}"


def run_examples(examples, cli):
    for example in examples:
        line, _, shown = example.partition("\n")
        piped, command = re.fullmatch(r"(?:echo '(.*)' \| )?icmref (.*)", line).groups()
        run = cli(command, piped or "")
        assert_shown(shown, run.out + run.err, line)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console") and page != GALLERY], ids=lambda page: page.name
)
@pytest.mark.usefixtures("checkout")
def test_commands_print_what_the_docs_show(page, cli):
    run_examples(commands(page), cli)


@pytest.mark.parametrize("example", commands(GALLERY), ids=lambda example: example.partition("\n")[0].split("/")[-1])
@pytest.mark.usefixtures("checkout")
def test_gallery_scripts_print_what_the_page_shows(example, capsys):
    line, _, shown = example.partition("\n")
    program, *flags, script = line.split()
    if program == "pytest":
        # A copy, so that it runs as in a user's project, without our settings.
        copy = shutil.copy(ROOT / script, ".")
        command = [sys.executable, "-m", "pytest", *flags, copy]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    else:
        runpy.run_path(str(ROOT / script), run_name="__main__")
        printed = capsys.readouterr().out
    assert_shown(shown, printed, line)


def test_the_gallery_runs_every_script():
    run = {example.partition("\n")[0].split("/")[-1] for example in commands(GALLERY)}
    assert run == {script.name for script in (ROOT / "docs/gallery").glob("*.py")}


def test_the_citation_is_of_this_version():
    assert f'version: "{icmref.__version__}"' in (ROOT / "CITATION.cff").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name)
@pytest.mark.usefixtures("checkout")
def test_python_examples(page):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.slow
@pytest.mark.usefixtures("checkout")
def test_the_tutorial_on_the_npm_package(cli):
    """Slow because it downloads the package."""
    (session,) = blocks(ROOT / "docs/check.md", "shell-session")
    install, *examples = session.removeprefix("$ ").split("\n$ ")
    subprocess.run([*install.split(), "--prefix", ".", "--ignore-scripts"], check=True)
    run_examples(examples, cli)
