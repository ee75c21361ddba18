"""A toy model, added as docs/architecture.md says: one file, and one entry of the registry.

The seats finish in order of their stacks, and equal stacks share. `python -m tests.extension.toy_model` reads Python
expressions as a JSON list, and prints their values as one. It runs apart so that the toy reaches no other test.
"""

import contextlib
import io
import json
import shlex
import sys
from fractions import Fraction

import numpy as np

from icmref.model.answer import Answer
from icmref.model.models import MODELS, Model


def equities(stacks, prizes):
    ahead = (stacks[:, None, :] > stacks[:, :, None]).sum(axis=2)
    level = (stacks[:, None, :] == stacks[:, :, None]).sum(axis=2)
    paid_before = np.cumsum([0, *prizes])
    return Answer((paid_before[ahead + level] - paid_before[ahead]) / level, "ranking", "bounded", 1e-12)


def exact_equities(table):
    ranked = sorted(table.stacks, reverse=True)
    shared = {stack: [p for s, p in zip(ranked, table.prizes, strict=True) if s == stack] for stack in ranked}
    return [sum(shared[stack], Fraction(0)) / len(shared[stack]) for stack in table.stacks]


def command(line, stdin=""):
    from icmref.cli.main import run

    sys.stdin = io.TextIOWrapper(io.BytesIO(stdin.encode()))
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        run(shlex.split(line))
    return printed.getvalue()


if __name__ == "__main__":
    home = "tests.extension.toy_model"
    MODELS["ranked"] = Model(
        "ranked", "the ranking", f"{home}:equities", f"{home}:exact_equities", "the largest stack is taken to win"
    )
    import icmref

    expressions = json.load(sys.stdin)
    names = {"icmref": icmref, "command": command, "json": json}
    json.dump([eval(expression, names) for expression in expressions], sys.stdout, default=float)
