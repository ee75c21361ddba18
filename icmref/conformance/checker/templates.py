"""Adapters to start from, one for each language."""

from importlib.resources import files
from pathlib import Path

from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError

# The file, the command that compiles it if any, and the command that runs it.
LANGUAGES = {
    "python": ("adapter.py", "", "python3 adapter.py"),
    "javascript": ("adapter.js", "", "node adapter.js"),
    "java": ("Adapter.java", "javac Adapter.java", "java Adapter"),
    "rust": ("adapter.rs", "rustc -O adapter.rs", "./adapter"),
    "cpp": ("adapter.cpp", "c++ -O2 -std=c++17 -o adapter adapter.cpp", "./adapter"),
}


def write(language: str) -> str:
    """Write the adapter into the current folder, and return what to do next."""
    name, build, run = LANGUAGES[language]
    if Path(name).exists():
        raise InputError(f"{name} exists already; move it, or run this in another folder")
    write_atomically(Path(name), files("icmref.conformance.checker").joinpath("adapters", f"{name}.txt").read_bytes())
    steps = " && ".join(filter(None, [build, f"icmref check -- {run}"]))
    return f"Wrote {name}. It passes as it is; put your own code in its icm function, and run:\n  {steps}"
