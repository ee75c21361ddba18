"""A toy kind of claim, added as docs/architecture.md says: one function, and one entry of KINDS.

It judges each player's share of the chips. `python -m tests.extension.toy_kind` reads Python expressions as a JSON
list, and prints their values as one. It runs apart so that the toy reaches no other test.
"""

import json
import sys
from fractions import Fraction

from icmref.model.answer import Answer
from icmref.verify.case import Judgement
from icmref.verify.claims import parse_claims
from icmref.verify.figures import judge_figures
from icmref.verify.judging import KINDS, Kind
from icmref.verify.precision import Rule
from icmref.verify.question import Question, Truth
from tests.extension.toy_model import command


def judge_shares(case):
    stacks = case.table(needs_payouts=False).stacks
    claims = parse_claims(case.listed_claims([1]), len(stacks), "players", percent=False)
    truth = Truth.of(Answer([stack / sum(stacks) for stack in stacks], "division", "exact"))
    rule = Rule(whole=Fraction(1), typical=Fraction(1, len(stacks)), tolerance=case.margin(False))
    verdict, _ = judge_figures(Question(claims, len(stacks), rule, [lambda wanted: truth]))
    return Judgement(verdict)


if __name__ == "__main__":
    KINDS["shares"] = Kind(judge_shares, ("chip-shares",), is_about_a_table=True, units=())
    import icmref

    expressions = json.load(sys.stdin)
    names = {"verify": icmref.verify, "command": command}
    json.dump([eval(expression, names) for expression in expressions], sys.stdout)
