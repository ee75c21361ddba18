"""Adapters to start from, one for each language, and one for an HTTP endpoint."""

from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError


class Template(NamedTuple):
    """An adapter's file, the command that runs it, any command that compiles it first, and what its user must do."""

    file: str
    run: str
    build: str | None = None
    task: str = "It passes as it is; put your own code in its icm, pushfold or nash function"


LANGUAGES = {
    "python": Template("adapter.py", run="python3 adapter.py"),
    "javascript": Template("adapter.js", run="node adapter.js"),
    "java": Template("Adapter.java", build="javac Adapter.java", run="java Adapter"),
    "rust": Template("adapter.rs", build="rustc -O adapter.rs", run="./adapter"),
    "cpp": Template("adapter.cpp", build="c++ -O2 -std=c++17 -o adapter adapter.cpp", run="./adapter"),
    "http": Template(
        "http_adapter.py",
        run="python3 http_adapter.py URL",
        task="Fit its to_request and from_response functions to your API",
    ),
}


def write(language: str) -> str:
    """Write the adapter into the current folder, and return what to do next."""
    template = LANGUAGES[language]
    path = Path(template.file)
    if path.exists():
        raise InputError(f"{path} exists already; move it, or run this in another folder")
    source = files("icmref.conformance.checker") / "adapters" / f"{template.file}.txt"
    write_atomically(path, source.read_bytes())
    steps = f"icmref check -- {template.run}"
    if template.build:
        steps = f"{template.build} && {steps}"
    return f"Wrote {path}. {template.task}, and run:\n  {steps}"
