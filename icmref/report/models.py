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
from icmref.report.nash import RARELY, Solved, met_text, percent_played
from icmref.report.view import action_title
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


def _label(spot: Spot) -> str:
    """The model's title as the head of a column or a line."""
    return spot.model_title.removeprefix("the ")


def _hands(names: Sequence[str]) -> str:
    return range_text(parse_range(",".join(names)))


def _also_too_close(change: Change, found: Changes) -> list[str]:
    """Words for the other hands that differ at this decision, if there are any."""
    count = sum(close.count for close in found.too_close if close.decision == change.decision)
    return [f"{counted(count, 'more hand')} too close to call"] if count else []


def _change_row(change: Change, found: Changes) -> list[str]:
    differences = []
    if change.added:
        differences.append(f"adds {_hands(change.added)}")
    if change.dropped:
        differences.append(f"drops {_hands(change.dropped)}")
    before = percent_played(found.icm.strategy[change.decision])
    after = percent_played(found.other.strategy[change.decision])
    return [change.decision, before, after, "; ".join([*differences, *_also_too_close(change, found)])]


def _switch_rows(change: Change, found: Changes) -> list[list[str]]:
    """A row for each pair of actions at a decision of a tree. The first names the decision."""
    rows = [
        ["", "", action_title(each.before), action_title(each.after), _hands(each.hands)] for each in change.switches
    ]
    rows += [["", "", "", "", words] for words in _also_too_close(change, found)]
    rows[0][:2] = [change.decision, met_text(found.other.reach[change.decision])]
    return rows


def _change_columns(listed: Sequence[Change], found: Changes) -> str:
    """The table of these changes. Nothing if there are none."""
    if not listed:
        return ""
    title = _label(found.other_spot)
    if found.other_spot.is_push_fold:
        header = ["decision", "ICM %", f"{title} %", f"{title}, against ICM"]
        return text.columns(header, [_change_row(change, found) for change in listed], left=(0, 3))
    rows = [row for change in listed for row in _switch_rows(change, found)]
    return text.columns(["decision", "met %", "ICM", title, "hands"], rows, left=(0, 2, 3, 4))


def _count_of_changes(found: Changes, other: Solved, unlisted: int) -> list[str]:
    rule = "A hand counts by the action that it takes most often."
    if other.spot.is_push_fold:
        rule = "A hand counts where it goes all in at least half the time."
    lines = [f"{len(found.changes):,} of {len(found.icm.strategy):,} decisions change. {rule}"]
    if unlisted:
        lines.append(f"Left out: {unlisted:,} of them, each met in under {RARELY:.1%} of hands. --json lists them.")
    if found.too_close:
        hands = sum(change.count for change in found.too_close)
        decisions = counted(len(found.too_close), "decision")
        doubt = "the model's own error" if other.is_counted_push_fold else "the solves' own error and tolerance"
        lines.append(
            f"Too close to call, and not counted: {counted(hands, 'hand')} at {decisions}, "
            f"where {doubt} could make the difference. --json lists them."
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
    worth_listing = {*plain.worth_listing(), *other.worth_listing()}
    listed = [change for change in found.changes if change.decision in worth_listing]
    players = []
    for before, after, cost in zip(plain.players(), other.players(), found.cost, strict=True):
        players.append([*before[:3], after[2], _cost_text(cost, found, other)])
    return text.paragraphs(
        other.heading(),
        _change_columns(listed, found),
        _count_of_changes(found, other, len(found.changes) - len(listed)),
        text.columns(["seat", "chips", "ICM", _label(other.spot), "cost of ICM's ranges"], players),
        [
            f"Equities are at each model's equilibrium. The cost is what a best response to ICM's gains under {title}.",
            *other.certificate(),
            plain.footer()[0],
            *other.footer(),
        ],
        [f"{_label(each.spot)}: {each.conclusion()}" for each in (plain, other)],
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
