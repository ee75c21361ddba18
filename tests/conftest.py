import io
import os
import shlex
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, Phase, settings

from icmref.cli.main import run

# Seeded, so that a run is repeatable. ICMREF_EXAMPLES=5000 draws more, and other, examples.
settings.register_profile(
    "icmref",
    max_examples=int(os.environ.get("ICMREF_EXAMPLES", 50)),
    derandomize="ICMREF_EXAMPLES" not in os.environ,
    database=None,
    deadline=None,
    # Mutation testing needs to know only that an example fails.
    phases=[Phase.explicit, Phase.generate] if "ICMREF_MUTATION" in os.environ else list(Phase),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("icmref")


def pytest_configure(config):
    """Tests keep their tables apart from the user's, and from run to run."""
    os.environ["ICMREF_CACHE"] = str(config.rootpath / ".pytest_cache" / "tables")


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    """Build the card tables before any workers start, since each of them would otherwise build its own."""
    if session.config.pluginmanager.has_plugin("dsession"):
        from icmref.budgeted.cards import HEADS_UP_TABLE
        from icmref.engine.showdowns import tables
        from icmref.support.atomic import write_atomically

        tables.HEADS_UP.counts()
        tables.THREE_WAY.counts()
        # The reference takes most of a minute to build the same counts. A slow test holds the two to each other.
        if not HEADS_UP_TABLE.at_hand():
            write_atomically(HEADS_UP_TABLE.path, tables.HEADS_UP.counts().astype("<u4").tobytes())


@dataclass
class Run:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command line in this process."""

    def call(line, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        status = run(shlex.split(line) if isinstance(line, str) else [str(word) for word in line])
        return Run(status, *capsys.readouterr())

    return call
