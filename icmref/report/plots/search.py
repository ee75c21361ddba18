"""A scan by search: how far the models are apart for each stack at the tables that were tried."""

from pathlib import Path
from typing import Any

import numpy as np

from icmref.engine.arrays import Floats
from icmref.model.ruin import Extreme, Gap, Scan
from icmref.report.plots import canvas
from icmref.report.scans import NO_PROOF, size_text, state_text

_TRIED_STYLE = {"fmt": "o", "color": canvas.BLUE, "markersize": 2, "markeredgewidth": 0, "elinewidth": 0.4}
_WORST_STYLE = {"fmt": "D", "color": "black", "markerfacecolor": canvas.ORANGE, "markersize": 6, "capsize": 5}
# Of the many points, so that it shows where they crowd.
_OPACITY = 0.55
# The axis of stacks is linear up to this share of the chips and logarithmic after, since short stacks matter most.
_LINEAR_SHARE = 0.05
_PERCENT_TICKS = (0, 2, 5, 10, 20, 50, 100)


def _draw_tried(axes: Any, percents: Floats, differences: Floats, errors: Floats) -> None:
    axes.errorbar(percents, differences, yerr=errors, alpha=_OPACITY, label="a stack at a table tried", **_TRIED_STYLE)
    axes.axhline(0, color="black", linewidth=0.8)
    axes.yaxis.set_major_formatter(canvas.tick_text)
    axes.grid()


def _draw_worst(axes: Any, extreme: Extreme, gap: Gap, chips: int) -> None:
    percent = 100 * extreme.stacks[0] / chips
    label = "the largest found, valued afresh"
    axes.errorbar([percent], [gap.difference], yerr=gap.error, label=label, zorder=3, **_WORST_STYLE)
    title = f"Largest in {extreme.measure}: {size_text(extreme)}, at {state_text(extreme)}"
    axes.set_title(title, loc="left", fontsize=canvas.SMALL_FONT, wrap=True)


def _draw_chances(axes: Any, scan: Scan, percents: Floats, errors: Floats) -> None:
    """Draw each state's difference in the place where that is largest."""
    differences = scan.icm - scan.ruin
    places = np.abs(differences).argmax(axis=1)
    _draw_tried(axes, percents, differences[np.arange(len(places)), places], errors)
    axes.set_ylabel("ICM minus ruin: chance of\nthe place that differs most")


def _draw_stacks(axes: Any, chips: int) -> None:
    """Mark the stack in chips, and as a percentage of them all."""
    axes.set_xscale("symlog", linthresh=100 * _LINEAR_SHARE, linscale=0.5)
    labels = [f"{canvas.tick_text(chips * percent / 100)}\n{percent}%" for percent in _PERCENT_TICKS]
    axes.set_xticks(_PERCENT_TICKS, labels)
    axes.set_xlim(-0.3, 100)
    axes.set_xlabel(f"the player's stack (chips, and share of all {chips:,}; logarithmic above {_LINEAR_SHARE:.0%})")


def _caption(scan: Scan, tables: int, seed: int) -> str:
    prizes = "/".join(f"{prize:,.10g}" for prize in scan.prizes)
    return (
        f"Prizes {prizes}. Gambler's ruin is the limit of small bets, at {tables:,} tables (seed {seed}). "
        f"Error bars are 99.9% confidence intervals from sampling; some are smaller than their marks. {NO_PROOF}"
    )


def tables_tried(scan: Scan, path: Path) -> None:
    """Draw ICM minus ruin against the player's stack: in a chance, and above that in equity if it differs."""
    search = scan.search
    assert search is not None
    percents = 100 * scan.stacks[:, 0].astype(float) / search.chips
    extremes = {extreme.measure: extreme for extreme in scan.extremes}
    panels = 2 if "equity" in extremes else 1

    with canvas.picture(path, 6.8, 1.8 + 2.3 * panels) as figure:
        column = figure.subplots(panels, sharex=True, squeeze=False)[:, 0]
        top = column[0]
        bottom = column[-1]
        if "equity" in extremes:
            _draw_tried(top, percents, (scan.icm - scan.ruin) @ scan.prizes, search.equity_errors)
            _draw_worst(top, extremes["equity"], extremes["equity"].equity, search.chips)
            top.set_ylabel("ICM minus ruin:\nequity (prize money)")
        _draw_chances(bottom, scan, percents, search.errors)
        worst = extremes["chance"]
        _draw_worst(bottom, worst, max(worst.places, key=lambda gap: abs(gap.difference)), search.chips)
        _draw_stacks(bottom, search.chips)
        figure.suptitle(f"How far ICM is from gambler's ruin with {len(scan.prizes)} players")
        top.legend(fontsize=canvas.SMALL_FONT)
        canvas.caption(figure, _caption(scan, search.tables, search.seed))
