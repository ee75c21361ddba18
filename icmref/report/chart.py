"""The report of `icmref nash --chart`: the stacks at which each hand pushes or calls, heads-up."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from icmref.model.cards import CLASSES
from icmref.model.equilibrium import Chart
from icmref.report import text
from icmref.report.grid import Cell, Paint, hand_grid

# The unbroken runs of stacks at which one hand goes all in, as (least, most) big blinds, from the shortest up.
_Runs: TypeAlias = Sequence[tuple[float, float]]


def _has_gaps(found: Chart, runs: _Runs) -> bool:
    """Whether the hand folds at some stack below the largest at which it goes all in."""
    if not runs:
        return False
    least, _ = runs[0]
    return len(runs) > 1 or least > found.stacks[0]


def _cell(found: Chart, runs: _Runs) -> Cell:
    """The largest stack at which the hand goes all in. A star follows it, or a space that keeps the column straight."""
    if not runs:
        return Cell("- ", "red")
    _, most = runs[-1]
    reaches_top = most == found.stacks[-1]
    shown = f"{most:g}+" if reaches_top else f"{most:.1f}"
    if _has_gaps(found, runs):
        return Cell(f"{shown}*", "yellow")
    return Cell(f"{shown} ", "green" if reaches_top else "reset")


def _run_text(least: float, most: float) -> str:
    if most > least:
        return f"{least:.1f} to {most:.1f}"
    return f"{least:.1f}"


def _table(found: Chart, title: str, runs: Mapping[str, _Runs], paint: Paint) -> str:
    """One seat's grid, and then the runs of each hand that has gaps."""
    cells = {hand: _cell(found, runs[hand]) for hand in CLASSES}
    footnotes = []
    for hand in CLASSES:
        if _has_gaps(found, runs[hand]):
            stacks = ", ".join(_run_text(least, most) for least, most in runs[hand])
            footnotes.append(f"* {hand}: {stacks}")
    return text.paragraphs([title, *hand_grid(cells, paint)], footnotes)


def chart(found: Chart, paint: Paint) -> str:
    """The small blind's table and the big blind's, and how they were solved."""
    push_title = "SB pushes up to this many big blinds; suited hands are above the diagonal"
    call_title = "BB calls up to this many big blinds"
    footer = [
        f"Chip EV, solved at every 0.1 from {found.stacks[0]:g} to {found.stacks[-1]:g} big blinds before posting.",
        "A hand counts where it goes all in at least half the time; * marks one with gaps.",
        f"The largest exploitability is {found.exploitability:.2g} big blinds (estimated).",
    ]
    return text.paragraphs(
        _table(found, push_title, found.push, paint),
        _table(found, call_title, found.call, paint),
        footer,
    )
