"""The models beside the solved tournament: how far each is from it, and at which stacks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from icmref.model.models import FGS, ICM, RUIN
from icmref.model.tournament_scan import Distance, ModelFit, TournamentScan
from icmref.report.plots import canvas
from icmref.report.tournament_scans import game_text

# In inches: the lower panels, the titles and captions, and one model's bar.
_LOWER_HEIGHT = 2.6
_MARGINS = 1.7
_BAR_HEIGHT = 0.22
_BAND = "0.85"
# For ICM, ruin, the shallowest FGS and the deepest.
_LINES = (
    {"color": "black", "linestyle": "solid"},
    {"color": "0.4", "linestyle": "dotted"},
    {"color": "#d9730d", "linestyle": "dashed"},
    {"color": canvas.BLUE, "linestyle": "dashdot"},
)


def _draw_bars(axes: Any, fits: Sequence[ModelFit], distances: Sequence[Distance], title: str) -> None:
    sizes = [distance.size for distance in distances]
    errors = [distance.error for distance in distances]
    colours = [canvas.ORANGE if fit.depth is None else "#9ebfe3" for fit in fits]
    axes.barh([fit.title for fit in fits], sizes, xerr=errors, color=colours, error_kw={"capsize": 2, "linewidth": 0.8})
    axes.set(title=title, xlabel="prize money", xlim=(0, None))
    axes.xaxis.set_major_formatter(canvas.tick_text)
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="x")


def _with_lines(found: TournamentScan) -> list[ModelFit]:
    """The models that the lower panels show. More lines could not be told apart."""
    by_depth = [fit for fit in found.fits if fit.model == FGS.name]
    return [found.fit(ICM.name), found.fit(RUIN.name), *by_depth[:1], *by_depth[1:][-1:]]


def _draw_seat(axes: Any, found: TournamentScan, seat: int) -> None:
    """Each model minus the solved game, as the mean over the states in which the seat has each stack."""
    stacks = np.unique(found.stacks[:, seat])
    with_each = [found.stacks[:, seat] == stack for stack in stacks]
    for fit, style in zip(_with_lines(found), _LINES, strict=False):
        differences = [fit.values[states, seat] - found.solved[states, seat] for states in with_each]
        axes.plot(stacks, [each.mean() for each in differences], label=fit.title, linewidth=1.2, **style)
        if fit.model == ICM.name and found.lattice.players > 2:
            least = [each.min() for each in differences]
            most = [each.max() for each in differences]
            axes.fill_between(stacks, least, most, color=_BAND, linewidth=0, label="ICM's range")
    axes.axhline(0, color="black", linewidth=0.5)
    axes.set(xlabel=f"chips of {found.spot.seats[seat]}")
    axes.xaxis.set_major_formatter(canvas.tick_text)
    axes.yaxis.set_major_formatter(canvas.tick_text)
    axes.locator_params(axis="x", nbins=4)
    axes.grid()


def _caption(found: TournamentScan) -> str:
    sentences = [
        game_text(found),
        f"The bars are over {len(found.stacks):,} states and all seats.",
        "Their error bars are the estimated errors of the solved game and of the model.",
    ]
    if found.lattice.players > 2:
        sentences.append("A line is the mean over the ways in which the other two can share the rest of the chips.")
    else:
        sentences.append("For two players, only FGS differs from ICM.")
    return " ".join(sentences)


def against_tournament(found: TournamentScan, path: Path) -> None:
    """Draw each model's mean and largest error, and below them each seat's error by its stack."""
    upper_height = _BAR_HEIGHT * len(found.fits)
    with canvas.picture(path, 7.5, upper_height + _LOWER_HEIGHT + _MARGINS) as figure:
        upper, lower = figure.subfigures(2, 1, height_ratios=[upper_height + _MARGINS / 2, _LOWER_HEIGHT])
        left, right = upper.subplots(1, 2, sharey=True)
        _draw_bars(left, found.fits, [fit.mean for fit in found.fits], "Mean error")
        _draw_bars(right, found.fits, [fit.largest for fit in found.fits], "Largest error")
        left.invert_yaxis()

        panels = lower.subplots(1, found.lattice.players, sharey=True)
        for seat, axes in enumerate(panels):
            _draw_seat(axes, found, seat)
        panels[0].set_ylabel("model minus solved game")
        handles, labels = panels[0].get_legend_handles_labels()
        lower.legend(handles, labels, loc="outside upper center", ncols=len(labels), fontsize=canvas.SMALL_FONT)
        figure.suptitle("How far each model is from the solved tournament")
        canvas.caption(figure, _caption(found))
