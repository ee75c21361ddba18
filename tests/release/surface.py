"""Everything that is promised to keep working, one item a line: python -m tests.release.surface"""

import contextlib
import dataclasses
import inspect
import io
import json
import shlex
import sys
from importlib import import_module

import click

from icmref.cli import main
from icmref.conformance import golden
from icmref.conformance.checker.settings import convention_names
from icmref.conformance.golden.flags import FLAGS
from icmref.model.spot_keys import OPTIONAL_KEYS

MODULES = ("icmref", "icmref.reference", "icmref.engine", "icmref.verify", "icmref.ruin", "icmref.conformance.testing")
TABLE, SPOT = "--stacks 3,2,1 --payouts 50,30,20", "--stacks 9,7 --blinds 1,2 --range open=22+ --range call=TT+"
# One of each shape of JSON that a command prints.
COMMANDS = {
    "icm": f"icm {TABLE}",
    "verify": f"verify {TABLE} --claim 50,33.33,16.67",
    "verify --hand": f"verify {SPOT} --hand AA --claim 1",
    "verify --claim-range": f"verify {SPOT} --claim-range AA",
    "verify a strategy": f"verify {SPOT}",
    "deal": f"deal {TABLE}",
    "ruin": f"ruin {TABLE} --orders",
    "compare": f"compare {TABLE}",
    "compare --scan": "compare --scan --chips 9 --payouts 50,30,20",
    "compare --scan --model": "compare --scan --model tournament --stacks 3,2 --blinds 1,2 --payouts 2,1 --depth 1",
    "compare --model": f"compare {TABLE} --model weitzman",
    "compare --results": "compare --results docs/examples/finishes.csv --model chips",
    "compare --blinds": f"compare {SPOT} --payouts 5,3,2 --other-stacks 1",
    "equity": "equity AsKs QhQd --board 2c3c4c",
    "pushfold": f"pushfold {SPOT} --hand AA",
    "nash": f"nash {SPOT}",
    "nash --chart": "nash --chart --top 2",
    "check": "check --python builtins:max --case icm/third-place",
}
# Objects whose keys are the user's hands, decisions, orders or operations, and no fields.
KEYED = {"hands", "strategy", "actions", "ranges", "reach", "orders", "orderings", "counts"}


def _python():
    for module in map(import_module, MODULES):
        for name in module.__all__:
            value, title = getattr(module, name), f"python {module.__name__}.{name}"
            yield title
            if inspect.isfunction(value):
                for at, each in enumerate(inspect.signature(value).parameters.values()):
                    position = "keyword" if each.kind is each.KEYWORD_ONLY else at
                    yield f"{title}({each.name}) {position}{' optional' * (each.default is not each.empty)}"
            elif dataclasses.is_dataclass(value):
                properties = [key for key, _ in inspect.getmembers(value, lambda each: isinstance(each, property))]
                yield from (f"{title}.{key}" for key in [*value.__dataclass_fields__, *properties])


def _flags(name, command):
    yield f"command {name}"
    for flag in command.params:
        for spelling in flag.opts if isinstance(flag, click.Option) else ():
            yield f"command {name} {spelling}"
            yield from (f"command {name} {spelling} {choice}" for choice in getattr(flag.type, "choices", ()))
    for part in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from _flags(f"{name} {part}", command.get_command(None, part))


def _fields(value, path, keyed=False):
    for key, item in (
        value.items() if isinstance(value, dict) else [("", each) for each in value] if isinstance(value, list) else ()
    ):
        if key and not keyed:
            yield f"{path}.{key}"
        inner = keyed and path.endswith(("strategy", "counts", "actions", "actions.*"))
        if key not in ("branches", "input", "expected", "got"):
            yield from _fields(
                item,
                f"{path}.{'*' if keyed else key}" if key else path,
                inner or key in KEYED or (key in ("push", "call") and "chart" in path),
            )


def _json():
    for name, line in COMMANDS.items():
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            main.run([*shlex.split(line), "--json"])
        yield from _fields(json.loads(printed.getvalue()), f"json {name}: ")


def surface():
    names = {"spot key": OPTIONAL_KEYS, "convention": convention_names(), "golden flag": FLAGS}
    listed = [f"{kind} {name}" for kind, each in names.items() for name in each]
    files = [f"golden file {path.name}" for path in golden.locate().iterdir()]
    return sorted({*_python(), *_flags("icmref", main.icmref), *_json(), *listed, *files})


if __name__ == "__main__":
    sys.stdout.write("".join(f"{line}\n" for line in surface()))
