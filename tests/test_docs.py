"""The examples in the README and docs/ run as they are shown. `...` stands for anything."""

import doctest
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def run_examples(examples, cli):
    for example in examples:
        line, _, shown = example.partition("\n")
        piped, command = re.fullmatch(r"(?:echo '(.*)' \| )?icmref (.*)", line).groups()
        run = cli(command, piped or "")
        printed = run.out + run.err
        assert doctest.OutputChecker().check_output(shown.strip(), printed.strip(), FLAGS), f"$ {line}\n{printed}"


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name)
@pytest.mark.usefixtures("checkout")
def test_commands_print_what_the_docs_show(page, cli):
    run_examples("".join(blocks(page, "console")).removeprefix("$ ").split("\n$ "), cli)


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
