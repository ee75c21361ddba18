"""The report of `icmref compare --model`."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from icmref.compare.decisions import Changes
from icmref.model.answer import Answer
from icmref.model.models import MODELS
from icmref.model.range_notation import parse_range
from icmref.model.range_text import range_text
from icmref.model.table import Table
from icmref.protocol.operations import nash_result, result
from icmref.report import icm, text
from icmref.report.nash import Solved, percent_played
from icmref.support.wording import fixed_text


def of_table(table: Table, labels: Sequence[str], model: str, answers: Sequence[Answer[Any]]) -> str:
    """Each player's equity under both."""
    decimals, names = text.equity_decimals(table.pool, len(labels)), ("ICM", MODELS[model].title)
    rows = [
        [
            label,
            text.given(stack),
            *(f"{value:,.{decimals}f}" for value in pair),
            f"{pair[0] - pair[1]:+z,.{decimals}f}",
        ]
        for label, stack, *pair in zip(labels, table.stacks, *(answer.values for answer in answers), strict=True)
    ]
    how = [
        f"{name[0].upper()}{name[1:]} is {text.accuracy(answer.method, answer.accuracy, answer.error)}."
        for name, answer in zip(names, answers, strict=True)
    ]
    body = text.columns(["player", "chips", *names, f"ICM - {names[1]}"], rows)
    return text.paragraphs(body, [*how, icm.payouts(table), *text.notes(table.notes())])


def table_json(model: str, answers: Sequence[Answer[Any]]) -> dict[str, Any]:
    """Both as protocol results."""
    return {"model": model, "icm": result("equities", answers[0]), "other": result("equities", answers[1])}


def of_spot(plain: Solved, other: Solved, found: Changes) -> str:
    """The decisions that change, and both equilibria's equities."""
    name = other.spot.model_title

    def hands(names: Sequence[str]) -> str:
        return range_text(parse_range(",".join(names)))

    rows = [
        [
            change.decision,
            *(percent_played(each.found.strategy[change.decision]) for each in (plain, other)),
            "; ".join(
                f"{verb} {hands(some)}" for verb, some in (("adds", change.added), ("drops", change.dropped)) if some
            ),
        ]
        for change in found.changes
    ]
    players = [
        [*before[:3], after[2], fixed_text(Fraction(cost), other.decimals + 2, grouped=True)]
        for before, after, cost in zip(plain.players(), other.players(), found.cost, strict=True)
    ]
    return text.paragraphs(
        other.heading(),
        text.columns(["decision", "ICM %", f"{name} %", f"{name}, against ICM"], rows, left=(0, 3)) if rows else "",
        f"{len(rows):,} of {len(plain.found.strategy):,} decisions change. "
        "A hand counts where it goes all in at least half the time.",
        text.columns(["seat", "chips", "ICM", name, "cost of ICM's ranges"], players),
        [
            f"Equities are at each model's equilibrium. The cost is what a best response to ICM's gains under {name}.",
            plain.footer()[0],
            *other.footer(),
        ],
        [f"{each.spot.model_title}: {each.conclusion()}" for each in (plain, other)],
    )


def spot_json(model: str, found: Changes) -> dict[str, Any]:
    """The changes, and both equilibria as protocol results."""
    both = {"icm": nash_result(found.icm), "other": nash_result(found.other)}
    return {"model": model, "changes": list(map(vars, found.changes)), "cost": found.cost, **both}
