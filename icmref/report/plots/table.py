"""One table under ICM and gambler's ruin, as bars."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from icmref.model.ruin import Comparison, Gap
from icmref.report import text
from icmref.report.plots import canvas

# In rows, of which each player has one.
_BAR_HEIGHT = 0.38
# What an error bar is, for the answers that have them. A proven bound is far thinner than a line.
_ERROR_BARS = {
    "sampled": "Error bars are 99.9% confidence intervals from sampling",
    "estimated": "Error bars are the method's estimate of its own error, which is no proven bound",
}
# A smaller error is written with an exponent.
_LEAST_PLAIN_ERROR = 1e-3
# An axis of amounts has at most this many steps between its ticks.
_MOST_STEPS = 5


def _caption(comparison: Comparison, pool: float) -> str:
    solution = comparison.solution
    largest = max(gap.error for gap in comparison.equities)
    error = text.rounded_up(largest, 2) if largest >= _LEAST_PLAIN_ERROR else text.error_text(largest)
    walk = "the limit of small bets" if solution.bet is None else f"the walk with bets of {text.given(solution.bet)}"
    subject = f"Amounts are in the prizes' unit, and the pool is {pool:,.12g}. Gambler's ruin is {walk}"
    if solution.accuracy in _ERROR_BARS:
        errors = f"{_ERROR_BARS[solution.accuracy]}: ±{error} at most."
    elif solution.accuracy == "exact":
        errors = "It is exact, so there are no error bars."
    else:
        errors = f"Its error is at most {error}, too small for error bars."
    return f"{subject} (method: {solution.method}). {errors}"


def _draw_equities(axes: Any, gaps: Sequence[Gap]) -> None:
    rows = np.arange(len(gaps))
    outline = {"height": _BAR_HEIGHT, "edgecolor": "black", "linewidth": 0.5}
    axes.barh(rows - _BAR_HEIGHT / 2, [gap.icm for gap in gaps], label="ICM", color=canvas.BLUE, **outline)
    by_ruin = [gap.ruin for gap in gaps]
    axes.barh(rows + _BAR_HEIGHT / 2, by_ruin, label="gambler's ruin", color=canvas.ORANGE, **outline)
    axes.set_xlabel("equity (prize money)")


def _draw_differences(axes: Any, gaps: Sequence[Gap], has_error_bars: bool, pool: float) -> None:
    rows = np.arange(len(gaps))
    differences = [gap.difference for gap in gaps]
    if not has_error_bars:
        # What lies within the bound is rounding, which the axis would otherwise blow up to its full width.
        differences = [gap.difference if abs(gap.difference) > gap.error else 0.0 for gap in gaps]
    axes.barh(rows, differences, height=1.5 * _BAR_HEIGHT, color="0.75", edgecolor="black", linewidth=0.5)
    if has_error_bars:
        errors = [gap.error for gap in gaps]
        axes.errorbar(differences, rows, xerr=errors, fmt="none", ecolor="black", elinewidth=0.9, capsize=3)
    elif not any(differences):
        axes.set_xlim(-pool / 100, pool / 100)
        axes.text(0.5, 0.5, "the models agree", transform=axes.transAxes, ha="center", backgroundcolor="white")
    axes.axvline(0, color="black", linewidth=0.8, zorder=1)
    axes.use_sticky_edges = False
    axes.set_xlabel("ICM minus ruin (prize money)")


def _draw_ticks(axes: Any, pool: float) -> None:
    """Mark amounts below the axes, and the same as percentages of the pool above them."""
    axes.grid(axis="x")
    percent = axes.secondary_xaxis(
        "top", functions=(lambda amount: 100 * amount / pool, lambda share: share * pool / 100)
    )
    percent.set_xlabel("% of the pool")
    for each in (axes, percent):
        each.locator_params(axis="x", nbins=_MOST_STEPS)
        each.xaxis.set_major_formatter(canvas.tick_text)


def bars(comparison: Comparison, labels: Sequence[str], path: Path) -> None:
    """Draw each player's equity under both models, and beside it the difference with its error."""
    gaps = comparison.equities
    pool = sum(gap.icm for gap in gaps)
    # Where nothing is paid, the axes still need a scale.
    scale = pool or 1.0
    players = []
    for label, stack in zip(labels, comparison.solution.stacks, strict=True):
        name = label.strip()
        if name.isdigit():
            name = f"player {name}"
        unit = "chip" if stack == 1 else "chips"
        players.append(f"{name}\n{text.given(stack)} {unit}")

    with canvas.picture(path, 7.5, 2.2 + 0.42 * len(gaps)) as figure:
        left, right = figure.subplots(1, 2, sharey=True)
        _draw_equities(left, gaps)
        _draw_differences(right, gaps, comparison.solution.accuracy in _ERROR_BARS, scale)
        left.set_yticks(range(len(gaps)), players, fontsize=canvas.SMALL_FONT)
        left.set_ylim(len(gaps) - 0.5, -0.5)
        for axes in (left, right):
            _draw_ticks(axes, scale)
        figure.legend(loc="outside upper center", ncols=2)
        canvas.caption(figure, _caption(comparison, pool))
