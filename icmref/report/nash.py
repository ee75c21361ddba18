"""The report of `icmref nash` for the terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from icmref.model.cards import CLASSES, COMBOS
from icmref.model.equilibrium import Chart, Equilibrium, shown_range
from icmref.model.spot import Spot
from icmref.report import text
from icmref.report.pushfold import Paint, describe_table, hand_grid, locks_of
from icmref.support.wording import fixed_text


def percent_played(frequencies: Any) -> str:
    """The share of all combos that go all in."""
    return fixed_text(100 * shown_range(frequencies).combos / len(COMBOS), 1)


def mixed_cell(often: float) -> str | None:
    """How a hand that mixes is shown in a grid."""
    return f"{min(99, max(1, round(100 * often)))}%" if 0 < round(often, 4) < 1 else None


@dataclass(frozen=True)
class Solved:
    """An equilibrium in the unit that it is shown in."""

    spot: Spot
    found: Equilibrium
    scale: Fraction
    unit: str
    names: Sequence[str] = ()
    interrupted: bool = False

    @cached_property
    def decimals(self) -> int:
        return text.equity_decimals(Fraction(sum(self.found.equities)) * self.scale, len(self.spot.stacks))

    def size(self, value: float) -> str:
        return text.error_text(value * self.scale) if value else "0"

    def heading(self) -> list[str]:
        return [*describe_table(self.spot, self.names), *locks_of(self.spot)]

    def players(self) -> list[list[str]]:
        """Rows under `PLAYER_COLUMNS`."""
        rows = zip(self.spot.seats, self.spot.stacks, self.found.equities, self.found.gains, strict=True)
        return [
            [seat, text.given(stack), fixed_text(equity * self.scale, self.decimals + 2, grouped=True), self.size(gain)]
            for seat, stack, equity, gain in rows
        ]

    def footer(self) -> list[str]:
        how = text.accuracy(self.found.method, self.found.accuracy, self.found.error * self.scale)
        return [f"Values are {self.spot.model_title} in {self.unit}, and are {how}.", *text.notes(self.found.notes)]

    def conclusion(self) -> str:
        found = self.found
        gap, tolerance = self.size(found.exploitability), f"the tolerance of {found.tolerance * self.scale:.2g}"
        side = "within" if found.converged else "above"
        stands = f"exploitability is {gap} (error {self.size(found.error)}), {side} {tolerance}"
        if self.interrupted:
            return f"INTERRUPTED: this is the best strategy so far under {self.spot.model_title}. Its {stands}."
        if found.converged:
            return f"SOLVED: the {stands}."
        return f"NOT SOLVED: after {found.steps:,} steps the {stands}; --steps searches for longer."


PLAYER_COLUMNS = ("seat", "chips", "equity", "best response gains")


def _grid(solved: Solved, name: str, paint: Paint) -> list[str]:
    def cell(hand: str) -> tuple[str, str]:
        often, advantage = solved.found.strategy[name][hand], solved.found.advantages[name][hand]
        if advantage is None:
            return "n/a", "white"
        if mixed := mixed_cell(often):
            return mixed, "yellow"
        return f"{advantage * solved.scale:+,.{max(0, solved.decimals - 2)}f}", "green" if often > 0.5 else "red"

    if not solved.found.reach[name]:
        return [f"{name} is never met, so its hands have no values."]
    title = f"{name}: push minus fold, or how often a mixed hand goes all in; suited hands are above the diagonal"
    return [title, *hand_grid(list(map(cell, CLASSES)), paint)]


def equilibrium(solved: Solved, grids: Sequence[str], paint: Paint) -> str:
    """Every range, the grids of these decisions, and each seat's equity."""
    found = solved.found
    rows = [
        [name, fixed_text(100 * found.reach[name], 2) if found.reach[name] else "never", percent_played(played), hands]
        for (name, played), hands in zip(found.strategy.items(), found.ranges.values(), strict=True)
    ]
    return text.paragraphs(
        solved.heading(),
        text.columns(["decision", "met %", "all in %", "range"], rows, left=(0, 3)) if rows else "",
        *(_grid(solved, name, paint) for name in grids),
        text.columns(PLAYER_COLUMNS, solved.players()),
        solved.footer(),
        solved.conclusion(),
    )


def _chart_part(found: Chart, title: str, runs: Any, paint: Paint) -> Iterator[list[str]]:
    def has_gaps(hand: str) -> bool:
        return bool(runs[hand]) and (len(runs[hand]) > 1 or runs[hand][0][0] > found.stacks[0])

    def cell(hand: str) -> tuple[str, str]:
        if not runs[hand]:
            return "- ", "red"
        top = runs[hand][-1][1]
        shown = f"{top:g}+" if top == found.stacks[-1] else f"{top:.1f}"
        return (f"{shown}*", "yellow") if has_gaps(hand) else (f"{shown} ", "green" if "+" in shown else "reset")

    yield [title, *hand_grid(list(map(cell, CLASSES)), paint)]
    yield [
        f"* {hand}: " + ", ".join(f"{least:.1f}" + f" to {most:.1f}" * (most > least) for least, most in runs[hand])
        for hand in filter(has_gaps, CLASSES)
    ]


def chart(found: Chart, paint: Paint) -> str:
    """Both tables, each with its gaps."""
    return text.paragraphs(
        *_chart_part(
            found, "SB pushes up to this many big blinds; suited hands are above the diagonal", found.push, paint
        ),
        *_chart_part(found, "BB calls up to this many big blinds", found.call, paint),
        [
            f"Chip EV, solved at every 0.1 from {found.stacks[0]:g} to {found.stacks[-1]:g} big blinds before posting.",
            "A hand counts where it goes all in at least half the time; * marks one with gaps.",
            f"The largest exploitability is {found.exploitability:.2g} big blinds (estimated).",
        ],
    )
