"""The report of `icmref compare --model`."""

from collections.abc import Sequence
from dataclasses import asdict
from fractions import Fraction
from typing import Any

from icmref.compare.decisions import Change, Changes
from icmref.engine.arrays import Floats
from icmref.model.answer import Answer
from icmref.model.equilibrium import Equilibrium
from icmref.model.models import ICM, Model
from icmref.model.range_notation import parse_range
from icmref.model.range_text import range_text
from icmref.model.spot import Spot
from icmref.model.table import Table
from icmref.model.units import in_unit
from icmref.protocol.operations.icm import ICM_OP
from icmref.protocol.operations.nash import NASH_OP
from icmref.report import icm, text
from icmref.report.nash import Solved, percent_played
from icmref.support.wording import counted


def _how(model: Model, answer: Answer[Floats]) -> str:
    title = model.title[0].upper() + model.title[1:]
    return f"{title} is {text.accuracy(answer.method, answer.accuracy, answer.error)}."


def of_table(table: Table, model: Model, by_icm: Answer[Floats], other: Answer[Floats]) -> str:
    """Each player's equity under ICM and under the other model."""
    labels = text.labels(table.names, len(table.stacks))
    decimals = text.equity_decimals(table.pool, len(labels))
    rows = []
    for label, stack, ours, theirs in zip(labels, table.stacks, by_icm.values, other.values, strict=True):
        difference = text.supported(ours - theirs, by_icm.error + other.error, decimals)
        figures = [
            text.supported(ours, by_icm.error, decimals),
            text.supported(theirs, other.error, decimals),
            difference if difference.startswith("-") else f"+{difference}",
        ]
        rows.append([label, text.given(stack), *figures])
    return text.paragraphs(
        text.columns(["player", "chips", "ICM", model.title, f"ICM - {model.title}"], rows),
        [_how(ICM, by_icm), _how(model, other), icm.payouts(table), *text.notes(table.notes())],
    )


def table_json(model: Model, by_icm: Answer[Floats], other: Answer[Floats]) -> dict[str, Any]:
    """Both answers as protocol results."""
    return {"model": model.name, "icm": ICM_OP.result(by_icm), "other": ICM_OP.result(other)}


def _solved(spot: Spot, found: Equilibrium) -> Solved:
    return Solved(spot, found, Fraction(1), in_unit(spot, None).title, spot.names)


def _hands(names: Sequence[str]) -> str:
    return range_text(parse_range(",".join(names)))


def _change_row(change: Change, found: Changes) -> list[str]:
    differences = []
    if change.added:
        differences.append(f"adds {_hands(change.added)}")
    if change.dropped:
        differences.append(f"drops {_hands(change.dropped)}")
    before = percent_played(found.icm.strategy[change.decision])
    after = percent_played(found.other.strategy[change.decision])
    return [change.decision, before, after, "; ".join(differences)]


def _count_of_changes(found: Changes) -> list[str]:
    lines = [
        f"{len(found.changes):,} of {len(found.icm.strategy):,} decisions change. "
        "A hand counts where it goes all in at least half the time."
    ]
    if found.too_close:
        hands = sum(len(change.added) + len(change.dropped) for change in found.too_close)
        decisions = counted(len(found.too_close), "decision")
        lines.append(
            f"Too close to call, and not counted: {counted(hands, 'hand')} at {decisions}, "
            "where the model's own error could make the difference. --json lists them."
        )
    return lines


def _cost_text(cost: float, found: Changes, other: Solved) -> str:
    """A seat's cost or, where its error could be all of it, the most that it can be."""
    if cost <= found.cost_error and not text.is_zero(other.equity_text(found.cost_error)):
        return f"under {text.rounded_up(cost + found.cost_error, 2)}"
    return other.equity_text(cost)


def of_spot(found: Changes) -> str:
    """The decisions that change, and both equilibria's equities."""
    plain = _solved(found.icm_spot, found.icm)
    other = _solved(found.other_spot, found.other)
    title = other.spot.model_title
    changes = [_change_row(change, found) for change in found.changes]
    players = []
    for before, after, cost in zip(plain.players(), other.players(), found.cost, strict=True):
        players.append([*before[:3], after[2], _cost_text(cost, found, other)])
    change_header = ["decision", "ICM %", f"{title} %", f"{title}, against ICM"]
    return text.paragraphs(
        other.heading(),
        text.columns(change_header, changes, left=(0, 3)) if changes else "",
        _count_of_changes(found),
        text.columns(["seat", "chips", "ICM", title, "cost of ICM's ranges"], players),
        [
            f"Equities are at each model's equilibrium. The cost is what a best response to ICM's gains under {title}.",
            plain.footer()[0],
            *other.footer(),
        ],
        [f"{each.spot.model_title}: {each.conclusion()}" for each in (plain, other)],
    )


def spot_json(found: Changes) -> dict[str, Any]:
    """The changes, and both equilibria as protocol results."""
    return {
        "model": found.other_spot.model,
        "changes": [asdict(change) for change in found.changes],
        "too_close": [asdict(change) for change in found.too_close],
        "cost": found.cost,
        "cost_error": found.cost_error,
        "icm": NASH_OP.result(found.icm) | {"notes": found.icm.notes},
        "other": NASH_OP.result(found.other) | {"notes": found.other.notes},
    }
